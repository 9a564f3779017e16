"""A ridge regression of 21 players' arrival positions with normal errors: the autoencoder's base model and baseline."""

from dataclasses import dataclass

import numpy as np

from footy_assets.punting.batches import PuntBatch

KICK_FEATURE_COUNT = 5  # the leading columns of the design matrix; the rest are the formation
_FORMATION_PENALTY = 0.03  # ridge penalty per punt, on standardized columns
_FORMATION_SD_OFFSET = 2  # yards added to each SD, so that near-constant positions are not amplified


def _build_design_matrix(batch: PuntBatch) -> np.ndarray:
    kick = [batch.yardline, batch.snap_across, batch.distance, batch.across, batch.hang_time]
    return np.column_stack([*kick, batch.formation.reshape(len(batch), -1)])


@dataclass(frozen=True)
class LinearGaussian:
    """positions ~ N(mean + ((x − center) / spread) @ slopes, covariance), where x is the kick and the formation."""

    center: np.ndarray
    spread: np.ndarray
    slopes: np.ndarray
    mean: np.ndarray
    covariance: np.ndarray

    @classmethod
    def fit(cls, batch: PuntBatch, players: np.ndarray, weights: np.ndarray) -> "LinearGaussian":
        """Return the regression of `players` (punt, player, 2) on `batch`, with sample `weights`."""
        design, targets, normalized_weights = (
            _build_design_matrix(batch),
            players.reshape(len(batch), -1),
            weights / weights.sum(),
        )
        center, mean = normalized_weights @ design, normalized_weights @ targets
        is_kick = np.arange(len(center)) < KICK_FEATURE_COUNT
        spread = np.sqrt(normalized_weights @ (design - center) ** 2) + np.where(is_kick, 1e-3, _FORMATION_SD_OFFSET)
        standardized = (design - center) / spread
        penalty = np.where(is_kick, 1e-3, _FORMATION_PENALTY)
        weighted = standardized.T * normalized_weights
        slopes = np.linalg.solve(weighted @ standardized + np.diag(penalty), weighted @ (targets - mean))
        residuals = targets - mean - standardized @ slopes
        covariance = (residuals.T * normalized_weights) @ residuals + 1e-2 * np.eye(len(mean))
        return cls(*(values.astype(np.float32) for values in (center, spread, slopes, mean, covariance)))

    def standardize(self, batch: PuntBatch) -> np.ndarray:
        """Return the standardized design matrix of `batch`."""
        return (_build_design_matrix(batch) - self.center) / self.spread

    def predict(self, batch: PuntBatch) -> np.ndarray:
        """Return the mean positions for `batch`, with shape (punt, player, 2)."""
        return (self.standardize(batch) @ self.slopes + self.mean).reshape(len(batch), -1, 2)

    @property
    def sd(self) -> np.ndarray:
        return np.sqrt(np.diag(self.covariance)).reshape(-1, 2)

    def draw(self, batch: PuntBatch, noise: np.ndarray) -> np.ndarray:
        """Return sampled positions for `batch`, using the trailing standard normals in each row of `noise`."""
        residuals = noise[:, -len(self.mean) :] @ np.linalg.cholesky(self.covariance).T
        return self.predict(batch) + residuals.reshape(len(batch), -1, 2)
