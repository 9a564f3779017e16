"""The fitted distributions of what follows each option, which predict with NumPy alone."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.decisions.conversion import ConversionModel
from footy_assets.decisions.field_position import MAX_DISTANCE
from footy_assets.errors import NotBuiltError
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

MODEL_FILE = "model.npz"
FOUL_YARDS = 10  # offensive holding and pass interference, the usual fouls that nullify a fourth-down play
DURATION_QUANTILES = (1 / 6, 1 / 2, 5 / 6)  # the midpoints of three equally likely ranges
FIRST_TRY_RETURN_SEASON = 2015  # the first in which the defense can score on a try
_LAYOUT_VERSION = 1


@dataclass(frozen=True)
class OutcomeModel:
    """Outcome distributions. The `_results` tables are described in `field_position`."""

    conversion: ConversionModel
    conversion_results: np.ndarray
    failure_results: np.ndarray
    punt_results: np.ndarray
    seasons: np.ndarray  # consecutive, from the first season trained on to the last
    # The `DURATION_QUANTILES` of each option's play, in seconds.
    go_seconds: np.ndarray
    field_goal_seconds: np.ndarray
    punt_seconds: np.ndarray
    stopped_clock_rates: (
        np.ndarray
    )  # by `wp.clock.Strategy`: the share of conversions that stop the clock without a timeout
    foul_rate: float  # the share of fourth-down plays that an offensive foul nullifies
    field_goal_return_rate: float  # the share of field-goal attempts that the defense returns for a touchdown
    try_return_rate: float  # the share of failed tries that the defense returns for two points, where it may

    def get_conversion_results(self, ydstogo: np.ndarray, yardline: np.ndarray) -> np.ndarray:
        """Return the result distribution, along a last axis, of converting `ydstogo` yards from `yardline`."""
        line_to_gain = _to_index(np.ceil(yardline - ydstogo), 0, 99)
        return self.conversion_results[line_to_gain, _to_index(ydstogo, 1, MAX_DISTANCE) - 1]

    def get_failure_results(self, ydstogo: np.ndarray, yardline: np.ndarray) -> np.ndarray:
        """Return the result distribution, along a last axis, of failing to gain `ydstogo` yards from `yardline`."""
        return self.failure_results[_to_index(yardline, 1, 99), _to_index(ydstogo, 1, MAX_DISTANCE) - 1]

    def get_punt_results(self, yardline: np.ndarray, season: np.ndarray) -> np.ndarray:
        """Return the result distribution, along a last axis, of a punt from `yardline` in `season`."""
        return self.punt_results[
            _to_index(yardline, 1, 99), _to_index(season - self.seasons[0], 0, len(self.seasons) - 1)
        ]

    def to_bytes(self) -> bytes:
        """Serialize the model."""
        return serialize_arrays({**vars(self), "conversion": vars(self.conversion), "layout_version": _LAYOUT_VERSION})

    @classmethod
    def from_bytes(cls, content: bytes | None) -> "OutcomeModel":
        """Deserialize `content`. Raises NotBuiltError if it is None or has another layout."""
        if content is None:
            raise NotBuiltError(
                "There is no decision model yet, because it needs a completed season. "
                "Load one, as in `footy backfill 2020-2024`, or try `footy demo`."
            )
        stored = deserialize_arrays(content)
        if stored.pop("layout_version", None) != _LAYOUT_VERSION or set(stored) != {
            field.name for field in fields(cls)
        }:
            raise NotBuiltError("The stored decision model is from another version of footy. Run `footy rebuild`.")
        return cls(**{**stored, "conversion": ConversionModel(**stored["conversion"])})


def _to_index(values: ArrayLike, minimum: int, maximum: int) -> np.ndarray:
    return np.clip(np.rint(values), minimum, maximum).astype(np.intp)
