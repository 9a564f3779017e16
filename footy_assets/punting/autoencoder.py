"""A conditional variational autoencoder of the arrival positions of the 21 players other than the returner.

It models the residuals of a ridge regression with one small network shared by all players, so a few hundred punts
suffice. Training runs in a subprocess, because torch and XGBoost in one process can crash on macOS. Sampling needs only
NumPy.
"""

import subprocess
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from footy_assets.errors import FootyError
from footy_assets.punting.batches import PuntBatch
from footy_assets.punting.features import compute_ball_distances
from footy_assets.punting.formation import COVERAGE, RETURNER
from footy_assets.punting.linear_positions import KICK_FEATURE_COUNT, LinearGaussian
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays
from footy_assets.stats.splits import assign_game_folds

LATENT_SIZE = 15
COORDINATE_COUNT = 2 * RETURNER
_WARP_CANDIDATES = (0.0, 2.0, 4.0, 6.0, 9.0, 13.0)
_VALIDATION_FOLDS = 6  # one of these folds is the validation set for early stopping


def decode(weights: dict[str, Any], conditions: Any, latent: Any) -> Any:
    """Return the mean residuals (punt, player, 2) for per-player `conditions` and per-punt `latent` vectors.

    `weights` are the decoder parameters. Accepts torch tensors in training and NumPy arrays in sampling.
    """
    hidden = conditions @ weights["conditions"] + weights["slot"] + (latent @ weights["latent"])[:, None]
    return (latent @ weights["loadings"]).reshape(len(conditions), -1, 2) + hidden.clip(min=0) @ weights["output"]


def warp_positions(batch: PuntBatch, players: np.ndarray, warp_yards: float) -> np.ndarray:
    """Return `players` relative to the landing spots of `batch`, with each radius r mapped to √(r² + 2·warp_yards·r).

    Gunners stop within two yards of the ball. Normal errors in unwarped yards seldom put them there, so the simulation
    would have too few fair catches.
    """
    yards = np.maximum(compute_ball_distances(batch, players), 1e-3)
    return (players - batch.landing[:, None]) * np.sqrt(1 + 2 * warp_yards / yards)[..., None]


def unwarp_positions(batch: PuntBatch, warped: np.ndarray, warp_yards: float) -> np.ndarray:
    """Return the field positions of `warped`: the inverse of `warp_positions` for the same `batch` and `warp_yards`."""
    squared = warped[..., 0] ** 2 + warped[..., 1] ** 2 + 1e-9
    return (
        batch.landing[:, None]
        + warped * (np.sqrt(squared) / (np.sqrt(squared + warp_yards**2) + warp_yards))[..., None]
    )


@dataclass(frozen=True)
class Autoencoder:
    """A trained decoder, with the regression whose residuals it generates."""

    warp_yards: float
    linear: LinearGaussian  # of the warped positions
    decoder: dict[str, np.ndarray]

    def draw(self, batch: PuntBatch, noise: np.ndarray) -> np.ndarray:
        """Return positions (punt, 21, 2) for `batch`. `noise` has LATENT_SIZE + COORDINATE_COUNT normals per punt."""
        expected = self.linear.predict(batch)
        residuals = decode(self.decoder, _build_player_conditions(self.linear, batch, expected), noise[:, :LATENT_SIZE])
        residuals += np.exp(self.decoder["log_sd"]) * noise[:, LATENT_SIZE:].reshape(residuals.shape)
        return unwarp_positions(batch, expected + residuals * self.linear.sd, self.warp_yards)


def fit_autoencoders(
    batch: PuntBatch, players: np.ndarray, weights: np.ndarray, games: np.ndarray, training_masks: dict[str, np.ndarray]
) -> dict[str, Autoencoder]:
    """Return an autoencoder of `players` (punt, 21, 2) given `batch` for each of `training_masks`, by name.

    `weights` are sample weights, and `games` the game ids that define the validation set.
    """
    base_models, jobs = {}, {}
    for name, rows in training_masks.items():
        warp_yards, linear = base_models[name] = _fit_base_model(batch[rows], players[rows], weights[rows])
        expected = linear.predict(batch[rows])
        jobs[name] = {
            "conditions": _build_player_conditions(linear, batch[rows], expected),
            "residuals": (warp_positions(batch[rows], players[rows], warp_yards) - expected) / linear.sd,
            "weights": (weights[rows] / weights[rows].mean()).astype(np.float32),
            "is_validation": assign_game_folds(games[rows], _VALIDATION_FOLDS, seed=2) == 0,
        }
    command = [sys.executable, "-P", "-m", "footy_assets.punting.autoencoder_training"]
    process = subprocess.run(command, input=serialize_arrays(jobs), capture_output=True, check=False)
    if process.returncode:
        cause = (
            process.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"exit status {process.returncode}"
        )
        raise FootyError(f"Training the punt autoencoder failed ({cause}). Check that torch imports, then run again.")
    return {
        name: Autoencoder(*base_models[name], decoder) for name, decoder in deserialize_arrays(process.stdout).items()
    }


def _fit_base_model(batch: PuntBatch, players: np.ndarray, weights: np.ndarray) -> tuple[float, LinearGaussian]:
    """Return the warp and regression whose samples best match the nearest coverage player's mean log distance."""
    noise = np.random.default_rng(0).standard_normal((len(batch), COORDINATE_COUNT), dtype=np.float32)
    fits = {
        warp_yards: LinearGaussian.fit(batch, warp_positions(batch, players, warp_yards), weights)
        for warp_yards in _WARP_CANDIDATES
    }

    def measure_nearest_coverage(positions: np.ndarray) -> float:
        return float(weights @ np.log1p(compute_ball_distances(batch, positions)[:, COVERAGE].min(axis=1)))

    observed = measure_nearest_coverage(players)
    warp_yards = min(
        fits,
        key=lambda warp_yards: abs(
            measure_nearest_coverage(unwarp_positions(batch, fits[warp_yards].draw(batch, noise), warp_yards))
            - observed
        ),
    )
    return warp_yards, fits[warp_yards]


def _build_player_conditions(linear: LinearGaussian, batch: PuntBatch, expected: np.ndarray) -> np.ndarray:
    """Return each player's decoder inputs, scaled to order one: the kick, his snap position and `expected`."""
    conditions = np.empty((len(batch), RETURNER, KICK_FEATURE_COUNT + 5), dtype=np.float32)
    conditions[..., :KICK_FEATURE_COUNT] = linear.standardize(batch)[:, None, :KICK_FEATURE_COUNT]
    conditions[..., -5] = batch.formation[:, :RETURNER, 0] / 4
    conditions[..., -4] = (batch.formation[:, :RETURNER, 1] - batch.snap_across[:, None]) / 8
    conditions[..., -3] = np.abs(conditions[..., -4]) - 1
    conditions[..., -2] = expected[..., 0] / 12 + 3
    conditions[..., -1] = expected[..., 1] / 12
    return conditions
