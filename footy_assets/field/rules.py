"""Playing rules that differ by season. Every function takes scalars or arrays and returns an array."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

TIMEOUTS_PER_HALF = 3
PUNT_TOUCHBACK_YARDLINE = 80
TWO_POINT_YARDLINE = 2
TWO_MINUTE_WARNING_SECONDS = 120


class OvertimeFormat(IntEnum):
    """Which scores on the first possession of overtime end the game."""

    SUDDEN_DEATH = 0  # any score
    MODIFIED = 1  # a touchdown, but not a field goal
    BOTH_POSSESS = 2  # only a score by the defense


def get_overtime_format(season: ArrayLike, is_playoff: ArrayLike) -> np.ndarray:
    """Return the `OvertimeFormat` value of a regular-season or playoff game in `season`."""
    is_modified = np.asarray(season) >= np.where(is_playoff, 2010, 2012)
    both_possess = np.asarray(season) >= np.where(is_playoff, 2022, 2025)
    return is_modified.astype(np.int8) + both_possess


def get_overtime_seconds(season: ArrayLike, is_playoff: ArrayLike) -> np.ndarray:
    """Return the length in seconds of an overtime period. Playoff games add periods until one team wins."""
    return np.where(np.logical_or(is_playoff, np.asarray(season) < 2017), 900, 600)


def get_overtime_timeouts(is_playoff: ArrayLike) -> np.ndarray:
    """Return each team's timeouts at the start of overtime."""
    return np.where(is_playoff, TIMEOUTS_PER_HALF, 2)


def get_touchback_yardline(season: ArrayLike) -> np.ndarray:
    """Return the receiving team's `yardline_100` after a touchback on a kickoff in `season`."""
    return np.array([80, 75, 70, 65])[np.searchsorted([2016, 2024, 2025], season, side="right")]


def get_typical_kickoff_yardline(season: ArrayLike) -> np.ndarray:
    """Return the receiving team's approximate mean `yardline_100` after a kickoff in `season`, returns included.

    The kick moved from the 30 to the 35 in 2011; the other changes are those of `get_touchback_yardline`.
    """
    return np.array([72, 77, 75, 70, 69])[np.searchsorted([2011, 2016, 2024, 2025], season, side="right")]


def get_extra_point_yardline(season: ArrayLike) -> np.ndarray:
    """Return the `yardline_100` from which an extra point is snapped in `season`."""
    return np.where(np.asarray(season) >= 2015, 15, 2)
