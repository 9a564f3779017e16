"""Where a punt stops after it lands: a normal roll and drift, truncated by a sideline or the goal line."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from footy_assets.field.geometry import MIDDLE
from footy_assets.punting.rules import SAVE_ZONE_YARDS

if TYPE_CHECKING:
    import pandas as pd

_PATH_COUNT = 89  # of a Fibonacci lattice, which covers the two dimensions evenly
_LATTICE_STEP = 55
_MAX_DRIFT = 25  # yards; a larger value is a player carrying the dead ball


@dataclass(frozen=True)
class BounceModel:
    """The distribution of the roll (downfield) and drift (across) around their means, in yards."""

    roll_sd: float
    drift_sd: float
    save_share: float  # of the balls that would reach the end zone, those that the coverage downs short of it

    def compute_stops(
        self, to_goal: np.ndarray, across: np.ndarray, mean_roll: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return yards to the goal line at the stop, whether the ball went out of bounds, and the path probabilities.

        `to_goal` and `across` give the landing spot, and `mean_roll` the uncensored mean, in yards. The results have a
        new last axis of paths. A stop at zero or less is a touchback.
        """
        normal = np.array(
            [NormalDist().inv_cdf((path + 0.5) / _PATH_COUNT) for path in range(_PATH_COUNT)], dtype=np.float32
        )
        drift = self.drift_sd * normal[np.arange(_PATH_COUNT) * _LATTICE_STEP % _PATH_COUNT]
        to_sideline = np.maximum(MIDDLE - np.abs(across), 0)[..., None]
        in_bounds_fraction = np.minimum(to_sideline / np.maximum(drift, 1e-9), 1)
        stop = to_goal[..., None] - (mean_roll[..., None] + self.roll_sd * normal) * in_bounds_fraction
        is_out = (in_bounds_fraction < 1) & (stop > 0)
        # Each path appears twice: with and without a save by the coverage.
        saved = np.where(stop > 0, stop, SAVE_ZONE_YARDS / 2)
        probabilities = np.repeat([self.save_share, 1 - self.save_share], _PATH_COUNT) / _PATH_COUNT
        return np.concatenate([saved, stop], axis=-1), np.concatenate([is_out, is_out], axis=-1), probabilities


def fit_bounce_model(punts: pd.DataFrame, roll_sd: float) -> BounceModel:
    """Return the model with `roll_sd` (yards), and the drift and save rate of the `punts` that landed."""
    landed = punts[punts.outcome == "lands"]
    # The drift is uncensored only for a ball that landed far from the sidelines.
    drifts = landed[landed.roll_across.abs() < _MAX_DRIFT].assign(to_sideline=lambda rows: MIDDLE - rows.across.abs())
    drifts = drifts[drifts.to_sideline >= drifts.to_sideline.median()]
    saves = ((landed.result == "Downed") & (landed.end_to_goal <= SAVE_ZONE_YARDS)).sum()
    touchbacks = (landed.result == "Touchback").sum()
    return BounceModel(
        roll_sd,
        float(np.sqrt(np.average(drifts.roll_across**2, weights=drifts.weight))),
        float((saves + 0.5) / (saves + touchbacks + 1)),
    )
