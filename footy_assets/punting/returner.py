"""The returner's position at arrival.

His distance from the ball is bimodal (he fields the punt or he does not), so its mean is unrepresentative. A classifier
gives the probability of each distance band, and the distance is sampled from the band's empirical quantiles.
"""

from dataclasses import dataclass

import numpy as np

from footy_assets.punting import features
from footy_assets.punting.batches import PuntBatch
from footy_assets.punting.boosting import BoostedModel, TrainingSample, fit_boosted
from footy_assets.punting.formation import RETURNER

_BAND_EDGES = (2.0, 4.0)  # yards from the ball
_QUANTILE_COUNT = 20


@dataclass(frozen=True)
class ReturnerModel:
    """A classifier of distance bands, and the quantiles of the distance within each."""

    bands: BoostedModel
    gaps: np.ndarray  # band, quantile

    @classmethod
    def fit(cls, batch: PuntBatch, arrivals: np.ndarray, weights: np.ndarray, games: np.ndarray) -> "ReturnerModel":
        """Return the model of `arrivals` (punt, 22, 2) given `batch`, with sample `weights` and game ids `games`."""
        gap = features.compute_ball_distances(batch, arrivals)[:, RETURNER]
        band = np.digitize(gap, _BAND_EDGES)
        levels = (np.arange(_QUANTILE_COUNT) + 0.5) / _QUANTILE_COUNT
        gaps = [
            np.quantile(gap[rows], levels, weights=weights[rows], method="inverted_cdf")
            if (rows := band == index).any()
            else np.full(_QUANTILE_COUNT, edge)
            for index, edge in enumerate((0, *_BAND_EDGES))
        ]
        sample = TrainingSample(
            features.compute_returner_features(batch), band, weights, games, np.zeros(len(band), dtype=bool)
        )
        return cls(fit_boosted("multiclass", sample), np.array(gaps, dtype=np.float32))

    def draw(self, batch: PuntBatch, uniform: np.ndarray) -> np.ndarray:
        """Return a position for each punt in `batch`, by inverse transform of `uniform`.

        The position is on the line from the landing spot to his position at the snap.
        """
        probabilities = self.bands.predict(features.compute_returner_features(batch))
        cumulative = probabilities.cumsum(axis=1)
        rows, band = np.arange(len(batch)), (uniform[:, None] > cumulative[:, :-1]).sum(axis=1)
        band_quantile = 1 - (cumulative[rows, band] - uniform) / np.maximum(probabilities[rows, band], 1e-9)
        gap = self.gaps[band, (band_quantile * _QUANTILE_COUNT).clip(0, _QUANTILE_COUNT - 1).astype(int)]
        downfield, across = (batch.formation[:, RETURNER] - batch.landing).T
        angle = np.arctan2(across, downfield)
        return batch.landing + gap[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
