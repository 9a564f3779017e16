"""A kick's distance and conditions as the field goal model's features. This module imports NumPy only."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.field.rules import get_extra_point_yardline

SNAP_TO_KICK_YARDS = 18  # the end zone's 10, and 8 from the line of scrimmage to the hold
TYPICAL_WIND = 8.0  # mph, outdoors
TYPICAL_TEMP = 60.0  # °F, outdoors
DENVER_ALTITUDE = 5280.0  # feet
INDOOR_ROOFS = ("dome", "closed")
FEATURE_NAMES = ("log_distance", "indoors", "wind", "temp", "altitude", "extra_point", "short_extra_point")

_MEXICO_CITY_STADIUM, _MEXICO_CITY_ALTITUDE = "MEX00", 7200.0
_REFERENCE_DISTANCE = 40.0
_MIN_DISTANCE = 17.0
_SHORT_EXTRA_POINT_DISTANCE = 28.0  # separates the tries before 2015 from the later ones
_WIND_RANGE = (0.0, 40.0)  # the data has a few recording errors above it
_TEMP_RANGE = (-20.0, 90.0)
_LONG_RANGE_START = 50.0  # yards; from here, some kicks fall short
_RANGE_LIMIT_START = 58.0  # yards; from here, attempts are too few and too selected to estimate from
_RANGE_GAIN_IN_DENVER = 0.05  # fraction of a kick's carry


class Features(NamedTuple):
    """The terms of a kick's log odds, for kicks of any array shape."""

    linear: np.ndarray  # the last axis is `FEATURE_NAMES`
    long_range: np.ndarray  # ((distance − 50)₊ / 10)²
    range_limit: np.ndarray  # ((distance at sea level − 58)₊ / 10)²


def build_features(
    kick_distance: ArrayLike,
    roof: ArrayLike | None = None,
    wind: ArrayLike | None = None,
    temp: ArrayLike | None = None,
    altitude: ArrayLike | None = None,
    extra_point: ArrayLike = False,
) -> Features:
    """Return the features of kicks. Arguments broadcast together, and `FieldGoalModel.predict` gives their units."""
    distance = np.maximum(fill_missing(kick_distance, np.nan), _MIN_DISTANCE)
    is_indoors = np.isin(np.asarray(roof).astype(str), INDOOR_ROOFS)
    is_extra_point = np.asarray(extra_point, dtype=bool)
    relative_altitude = np.clip(fill_missing(altitude, 0.0), 0, _MEXICO_CITY_ALTITUDE) / DENVER_ALTITUDE
    columns = np.broadcast_arrays(
        np.log(distance / _REFERENCE_DISTANCE),
        is_indoors,
        ~is_indoors * (np.clip(fill_missing(wind, TYPICAL_WIND), *_WIND_RANGE) - TYPICAL_WIND) / 10,
        ~is_indoors * (np.clip(fill_missing(temp, TYPICAL_TEMP), *_TEMP_RANGE) - TYPICAL_TEMP) / 10,
        relative_altitude,
        is_extra_point,
        is_extra_point & (distance < _SHORT_EXTRA_POINT_DISTANCE),
    )
    sea_level_distance = distance / (1 + _RANGE_GAIN_IN_DENVER * relative_altitude)
    return Features(
        np.stack(columns, axis=-1),
        (np.maximum(distance - _LONG_RANGE_START, 0) / 10) ** 2,
        (np.maximum(sea_level_distance - _RANGE_LIMIT_START, 0) / 10) ** 2,
    )


def get_altitude(
    home_team: ArrayLike, location: ArrayLike | None = None, stadium_id: ArrayLike | None = None
) -> np.ndarray:
    """Return each game's altitude in feet: that of Denver or Mexico City, or else 0.

    The arguments are nflverse's columns. A game whose `location` is "Neutral" is not in its `home_team`'s city.
    """
    is_denver = (np.asarray(home_team).astype(str) == "DEN") & (np.asarray(location).astype(str) != "Neutral")
    is_mexico_city = np.asarray(stadium_id).astype(str) == _MEXICO_CITY_STADIUM
    return np.where(is_mexico_city, _MEXICO_CITY_ALTITUDE, is_denver * DENVER_ALTITUDE)


def get_extra_point_distance(season: ArrayLike) -> np.ndarray:
    """Return the distance of an extra point in `season`, in yards."""
    return get_extra_point_yardline(season) + SNAP_TO_KICK_YARDS


def fill_missing(values: ArrayLike | None, default: float) -> np.ndarray:
    """Return `values` as floats, with `default` in place of None and NaN."""
    numbers = np.asarray(values, dtype=float)
    return np.where(np.isnan(numbers), default, numbers)
