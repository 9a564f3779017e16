"""Everything that computing an aim needs, stored as one file by the asset `punt_aims`. NumPy only."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np

from footy_assets.punting.aiming import Punter, PuntSituation
from footy_assets.punting.conditions import INDOOR_ROOFS, PuntConditions
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.landing_values import LandingEvaluator
from footy_assets.punting.landings import LandingTable
from footy_assets.punting.state_values import YARD_LINES, StateValues
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

_MIN_WEATHER_VARIANCE_RATIO = 0.5  # bounds a linear extrapolation from a small sample


@dataclass(frozen=True)
class AimModel:
    """The fitted punting models, with the values of one game state. `dataclasses.replace` gives another state's."""

    table: LandingTable
    execution: ExecutionModel
    conditions: PuntConditions
    epa_standard_errors: np.ndarray  # at each of YARD_LINES
    ep_values: StateValues  # as stored, of the default state
    wp_values: StateValues | None = None  # makes win probability the objective; never stored

    def to_bytes(self) -> bytes:
        return serialize_arrays({name: value for name, value in asdict(self).items() if name != "wp_values"})

    @classmethod
    def from_bytes(cls, content: bytes) -> "AimModel":
        arrays = deserialize_arrays(content)
        return cls(
            LandingTable.from_arrays(arrays["table"]),
            ExecutionModel(**arrays["execution"]),
            PuntConditions.from_arrays(arrays["conditions"]),
            arrays["epa_standard_errors"],
            StateValues(**arrays["ep_values"]),
        )

    def create_situation(self, yardline: int, hash: str) -> PuntSituation:
        """Return the situation at `yardline` (as in `yardline_100`) and `hash`: left, middle or right."""
        epa_se = float(np.interp(yardline, YARD_LINES, self.epa_standard_errors))
        return PuntSituation(self._ep_evaluator, self.execution, yardline, hash, epa_se, self._wp_evaluator)

    def create_league_punter(self, epsilon: float = 1.0) -> Punter:
        """Return a punter with the league's leg and hang time, and `epsilon` times its variance."""
        return Punter(self.execution.leg, self.execution.hang_time, epsilon)

    def apply_weather(self, punter: Punter, roof: str | None, wind: float | None, temperature: float | None) -> Punter:
        """Return `punter` with his leg and variance under `roof`, in `wind` (mph) and `temperature` (°F).

        With all three None he is unchanged, which is the league's average conditions. Otherwise a missing roof is
        outdoors, and a missing reading is typical for the roof. The ratio of variances that the weather model gives for
        distance applies to all of Σ0.
        """
        if roof is None and wind is None and temperature is None:
            return punter
        readings = np.array([wind, temperature], dtype=float)
        yards, variance = self.conditions.weather.predict(roof in INDOOR_ROOFS, readings[0], readings[1])
        ratio = max(1 + float(variance) / self.execution.spread**2, _MIN_WEATHER_VARIANCE_RATIO)
        return replace(punter, leg=round(punter.leg + float(yards), 1), epsilon=punter.epsilon * ratio)

    @cached_property
    def _ep_evaluator(self) -> LandingEvaluator:
        return LandingEvaluator(self.table, self.ep_values, self.conditions.events)

    @cached_property
    def _wp_evaluator(self) -> LandingEvaluator | None:
        return LandingEvaluator(self.table, self.wp_values, self.conditions.events) if self.wp_values else None
