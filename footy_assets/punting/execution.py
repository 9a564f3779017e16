"""The execution model: a punt is normal around its aim, so the expected value of an aim is a convolution."""

from dataclasses import asdict, dataclass, field
from functools import lru_cache

import numpy as np

from footy_assets.field.geometry import MIDDLE
from footy_assets.punting.landings import HANG_TIME_KNOTS, compute_interpolation_weights
from footy_assets.punting.rules import KICK_DEPTH
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

# Centers of cells whose edges fall on the goal line and the sidelines, where the value is discontinuous.
CELL_DISTANCE = np.arange(100) + 0.5
CELL_ACROSS = (np.arange(-60, 60) + 0.5) * MIDDLE / 27
_HANG_STEP = 0.005
_HANG_MEANS = np.arange(0, 10, _HANG_STEP)
_HANG_ERRORS = np.linspace(-4, 4, 33)
_MIN_LOG_WEIGHT = -20  # smaller weights are set to 0, because denormal floats slow the matrix products tenfold


@dataclass(frozen=True)
class ExecutionModel:
    """The league's leg and its errors around an aim.

    An aim's effort is its flight length divided by the punter's leg. Σ0 is known at three efforts, and between them the
    error is a mixture of the two nearest normals.
    """

    covariances: np.ndarray  # Σ0 of distance, across and hang time, at each of `efforts`
    efforts: np.ndarray  # increasing, to 1 for a full swing
    leg: float  # yards flown on a full swing; see `rules.compute_flight_length`
    hang_time: float  # seconds, on a full swing
    direction_cost: float = 0.0  # yards of flight lost per yard aimed sideways
    leg_se: float = 0.0  # standard error of `leg`
    official_excess: dict[str, float] = field(default_factory=dict)  # mean official length less flight, by result
    last_season: int = 0  # of the tracking files

    @property
    def spread(self) -> float:
        """The SD of a full swing's distance, in yards."""
        return float(np.sqrt(self.covariances[-1, 0, 0]))

    def compute_max_distance(self, leg: float, lateral_yards: np.ndarray) -> np.ndarray:
        """Return the yards past the line that `leg` reaches when aimed `lateral_yards` sideways from the snap."""
        radius = leg + KICK_DEPTH - self.direction_cost * np.abs(lateral_yards)
        return np.sqrt(np.maximum(radius**2 - lateral_yards**2, 0)) - KICK_DEPTH

    def compute_mixture_weights(self, efforts: np.ndarray) -> np.ndarray:
        """Return the weight of each of `covariances`, on a new last axis, for aims with `efforts`."""
        return compute_interpolation_weights(efforts.ravel(), self.efforts).reshape(*efforts.shape, -1)

    def to_bytes(self) -> bytes:
        return serialize_arrays(asdict(self))

    @classmethod
    def from_bytes(cls, content: bytes) -> "ExecutionModel":
        return cls(**deserialize_arrays(content))


def convolve(
    cells: np.ndarray,
    covariance: np.ndarray,
    distances: np.ndarray,
    lateral_offsets: np.ndarray,
    hang_times: np.ndarray,
) -> np.ndarray:
    """Return the expectation of `cells` for each aim on the grid of `distances`, `lateral_offsets` and `hang_times`.

    `cells` is indexed by CELL_DISTANCE, CELL_ACROSS and HANG_TIME_KNOTS; further axes are kept. The error is normal
    with `covariance`. The lateral error is independent of the rest, and hang time is conditioned on distance, so the
    convolution is two matrix products.
    """
    lateral_weights = _compute_normal_weights(CELL_ACROSS - lateral_offsets[:, None], covariance[1, 1])
    lateral_means = np.tensordot(cells.astype(np.float32, copy=False), lateral_weights, (1, 1))
    distance_errors = CELL_DISTANCE - distances[:, None]
    slope = covariance[0, 2] / covariance[0, 0]
    hang_sd = float(np.sqrt(max(covariance[2, 2] - slope * covariance[0, 2], 0)))
    mean_hang = hang_times[:, None] + slope * distance_errors[:, None, :]
    knot_weights = _compute_knot_weights(hang_sd).take((mean_hang / _HANG_STEP + 0.5).astype(int), axis=0, mode="clip")
    knot_weights *= _compute_normal_weights(distance_errors, covariance[0, 0])[:, None, :, None]
    return np.moveaxis(np.tensordot(knot_weights, lateral_means, 2), -1, 1)


def _compute_normal_weights(errors: np.ndarray, variance: float) -> np.ndarray:
    """Return normal weights that sum to 1 along the last axis. A tiny `variance` puts them on the nearest cells."""
    log_weights = -(errors**2) / (2 * variance)
    log_weights -= log_weights.max(axis=-1, keepdims=True)
    weights = np.where(log_weights > _MIN_LOG_WEIGHT, np.exp(np.maximum(log_weights, _MIN_LOG_WEIGHT)), 0)
    return (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)


@lru_cache(maxsize=32)
def _compute_knot_weights(sd: float) -> np.ndarray:
    """Return the mean interpolation weight of each hang time knot, for a normal with `sd` at each of _HANG_MEANS."""
    coarse_means = _HANG_MEANS[::10]
    weights = compute_interpolation_weights((coarse_means[:, None] + sd * _HANG_ERRORS).ravel(), HANG_TIME_KNOTS)
    smoothed = _compute_normal_weights(_HANG_ERRORS, 1) @ weights.reshape(len(coarse_means), len(_HANG_ERRORS), -1)
    return np.column_stack([np.interp(_HANG_MEANS, coarse_means, knot) for knot in smoothed.T]).astype(np.float32)
