"""The lookup table of outcome forecasts by landing spot and hang time. It is independent of expected points."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from footy_assets.punting.bounce import BounceModel
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

# The knots are densest where the outcome probabilities change fastest: near the goal line and the sidelines.
TO_GOAL_KNOTS = np.array([0.5, 3, 5.5, 8, 10.5, 13, 16, 20, 26, 34, 45, 60, 80])
DISTANCE_KNOTS = np.array([15, 25, 32, 37, 42, 47, 52, 58, 65, 75.0])
ACROSS_KNOTS = np.array([-26.5, -24, -20.5, -15, -8, 0, 8, 15, 20.5, 24, 26.5])
HANG_TIME_KNOTS = np.array([2.5, 3.3, 3.8, 4.2, 4.6, 5.0, 5.6])
FORECAST_COLUMNS = ("fair_catch", "return", "lands", "runback", "roll")


@dataclass(frozen=True)
class LandingTable:
    """Forecasts at the knots, and the distributions around them."""

    forecasts: np.ndarray  # axes: hash (left, middle), to_goal, distance, across, hang time, FORECAST_COLUMNS
    runback_errors: np.ndarray  # equally likely differences from the mean runback, of returns that do not score
    bounce: BounceModel
    muffs_per_catch: float
    muffs_lost: float  # the share that the kicking team recovers
    real_punts: np.ndarray  # yardline_100, distance and across of each tracked punt
    return_touchdown_rate: float = 0.0  # per return

    def to_bytes(self) -> bytes:
        return serialize_arrays(asdict(self))

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "LandingTable":
        return cls(**arrays | {"bounce": BounceModel(**arrays["bounce"])})

    @classmethod
    def from_bytes(cls, content: bytes) -> "LandingTable":
        return cls.from_arrays(deserialize_arrays(content))

    def predict(self, yardline: int, hash: str, distances: np.ndarray, lateral_offsets: np.ndarray) -> np.ndarray:
        """Return forecasts from `yardline` and `hash`, interpolated at `distances` and `lateral_offsets` (yards).

        The axes are distance, lateral offset, HANG_TIME_KNOTS and FORECAST_COLUMNS.
        """
        table = self.forecasts[int(hash == "middle")]
        downfield_weights = (
            compute_interpolation_weights(yardline - distances, TO_GOAL_KNOTS)[:, :, None]
            * compute_interpolation_weights(distances, DISTANCE_KNOTS)[:, None, :]
        )
        rows = np.tensordot(downfield_weights.astype(np.float32), table, 2)
        lateral_weights = compute_interpolation_weights(
            -lateral_offsets if hash == "right" else lateral_offsets, ACROSS_KNOTS
        ).astype(np.float32)
        return (lateral_weights @ rows.reshape(*rows.shape[:2], -1)).reshape(
            len(distances), len(lateral_offsets), *rows.shape[2:]
        )


def compute_interpolation_weights(points: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Return the linear interpolation weight of each of `points` on each of `knots`, constant beyond the ends."""
    return np.column_stack([np.interp(points, knots, unit) for unit in np.eye(len(knots))])


def compute_quantile_means(values: np.ndarray, bin_count: int) -> np.ndarray:
    """Return the mean of `values` in each of `bin_count` equally likely bins, which keeps the mean and the tails."""
    return np.sort(values).repeat(bin_count).reshape(bin_count, -1).mean(axis=1)
