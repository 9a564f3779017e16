"""What play-by-play adds to the tracking models: weather, the rush, blocks, fumbles and penalties. NumPy only."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

INDOOR_ROOFS = ("dome", "closed")
INDOOR_TEMPERATURE = 70.0  # °F
MAX_MODELED_WIND = 30.0  # mph; stronger readings are rare, and some are gusts or entry errors
MODELED_TEMPERATURES = (0.0, 100.0)  # °F
_WIND_SCALE, _TEMPERATURE_SCALE = 10.0, 30.0  # scale the features to order one, so that one ridge penalty suits all


@dataclass(frozen=True)
class WeatherModel:
    """Linear effects of wind speed, temperature and a roof on the mean and the variance of a full swing.

    Play-by-play has no wind direction, so the wind effects average over headwinds, tailwinds and crosswinds.
    """

    typical_wind: float = 0.0  # mph, outdoors
    typical_temperature: float = INDOOR_TEMPERATURE  # °F, outdoors
    center: np.ndarray = field(default_factory=lambda: np.zeros(3))  # the features of the average punt
    slopes: np.ndarray = field(default_factory=lambda: np.zeros((3, 2)))  # feature; yards, square yards

    def compute_features(self, is_indoors: ArrayLike, wind: ArrayLike, temperature: ArrayLike) -> np.ndarray:
        """Return the features on a new last axis. A NaN `wind` (mph) or `temperature` (°F) is typical for the roof."""
        wind, temperature = np.asarray(wind, dtype=float), np.asarray(temperature, dtype=float)
        wind = np.where(np.isnan(wind), self.typical_wind, wind).clip(0, MAX_MODELED_WIND)
        temperature = np.where(np.isnan(temperature), self.typical_temperature, temperature).clip(*MODELED_TEMPERATURES)
        columns = [
            np.where(is_indoors, 0, wind) / _WIND_SCALE,
            np.where(is_indoors, INDOOR_TEMPERATURE, temperature) / _TEMPERATURE_SCALE,
            np.asarray(is_indoors, dtype=float),
        ]
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

    def predict(self, is_indoors: ArrayLike, wind: ArrayLike, temperature: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Return the change from average conditions in the mean flight (yards) and in its variance (square yards)."""
        changes = (self.compute_features(is_indoors, wind, temperature) - self.center) @ self.slopes
        return changes[..., 0], changes[..., 1]


@dataclass(frozen=True)
class EventModel:
    """Rates and sizes of the events that the tracking models leave out. The defaults are no events.

    A `rush_` field is the change at the own 1, and scales with `rules.compute_rush`. An array of yards holds equally
    likely values.
    """

    block_rate: float = 0.0
    block_touchdown_rate: float = 0.0  # per block
    block_losses: np.ndarray = field(default_factory=lambda: np.zeros(1))  # yards behind the line, for other blocks
    rush_block_rate: float = 0.0
    rush_flight_yards: float = 0.0  # at most 0
    rush_return_yards: float = 0.0  # per return
    return_fumble_rate: float = 0.0  # fumbles that the kicking team recovers, per return
    first_down_penalty_rate: float = 0.0  # the kicking team keeps the ball, as after roughing the kicker
    first_down_penalty_yards: float = 0.0
    # Penalties that move the receiving team's start. Index 0 is punts with no return, and 1 is returns.
    penalty_rates: np.ndarray = field(default_factory=lambda: np.zeros(2))
    penalty_yards: np.ndarray = field(default_factory=lambda: np.zeros((2, 1)))  # positive for the receiving team


@dataclass(frozen=True)
class PuntConditions:
    """The stored result of the asset `punt_conditions`."""

    weather: WeatherModel = field(default_factory=WeatherModel)
    events: EventModel = field(default_factory=EventModel)

    def to_bytes(self) -> bytes:
        return serialize_arrays(asdict(self))

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "PuntConditions":
        return cls(WeatherModel(**arrays["weather"]), EventModel(**arrays["events"]))

    @classmethod
    def from_bytes(cls, content: bytes) -> "PuntConditions":
        return cls.from_arrays(deserialize_arrays(content))
