"""Find the best aim for one punt, and the expected value of every other. NumPy only, for a fast start-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from footy_assets.field.geometry import END_ZONE, MIDDLE
from footy_assets.punting.execution import CELL_ACROSS, CELL_DISTANCE, ExecutionModel, convolve
from footy_assets.punting.landing_values import LandingEvaluator
from footy_assets.punting.landings import HANG_TIME_KNOTS, compute_interpolation_weights
from footy_assets.punting.rules import KICK_DEPTH, SNAP_ACROSS, compute_flight_length, compute_rush
from footy_assets.tables.punting import ENDINGS

EPSILONS = (0.0, 0.1, 0.5, 1.0)  # the precisions in `punt_aims`
NEARBY_YARDS = 5
MIN_NEARBY_PUNTS = 10  # with fewer, an aim is flagged as an extrapolation
MAX_AIM_ACROSS = 36  # yards from the middle; the leg and _MAX_AIM_ANGLE limit an aim before this does
_MAX_AIM_ANGLE = np.radians(32)  # from straight downfield; 99% of tracked punts are within it
_MIN_AIM_DISTANCE = 20
_MIN_HANG_TIME = 3.8  # a lower punt is nearly always a mis-hit, so the data does not show the result of aiming for one
_HANG_TIME_STEP = 0.2
_LOW_PUNT_MARGIN = 0.05  # points, about the models' standard error, that a lower hang time than usual must gain
# Points per yard. The surface is flat near its optimum, and of aims that differ by much less than the models' standard
# error, the shorter and the straighter is preferred. The last breaks the exact tie of left and right.
_FLIGHT_PENALTY, _LATERAL_PENALTY, _LEFT_PENALTY = 2e-3, 2e-4, 1e-6
_TIE_BREAK_WP_PER_POINT = 1e-4  # in a decided game all aims have almost the same win probability, and EPA ranks them
_TOUCHDOWN_POINTS = 7
_TYPICAL_FIELD_POINTS = 5  # a first down at one goal line against one at the other, with time left


@dataclass(frozen=True)
class Punter:
    """A punter's limits and precision: the paper's δ and ε."""

    leg: float  # yards flown on a full swing; see `rules.compute_flight_length`
    hang_time: float  # seconds, on a full swing
    epsilon: float = 1.0  # multiplies the league's Σ0
    name: str = ""
    source: str = ""  # the data that a named punter's figures come from


@dataclass(frozen=True)
class Aim:
    """A landing spot and hang time to aim for, with its expected results."""

    distance: float  # yards past the line of scrimmage
    across: float  # yards from the middle, positive to the punter's right
    hang_time: float
    flight_length: float  # yards flown, on the scale of the leg
    epa: float  # expected, for the kicking team
    epa_se: float  # standard error of the models' mean EPA in this third of the field
    middle_cost: float  # EPA lost by the best aim down the middle
    chances: dict[str, float]  # probability of each of ENDINGS
    nearby_punts: int  # tracked punts from about this yard line that landed near the aim or its mirror image
    wp: float | None = None  # the kicking team's win probability after the punt, if that is the objective
    middle_wp_cost: float | None = None  # win probability lost by the best aim down the middle

    def to_dict(self) -> dict[str, float]:
        """Return the figures under the column names of `punt_aims`, plus the win probabilities if there are any."""
        figures = {name: value for name, value in vars(self).items() if name != "chances" and value is not None}
        return figures | {f"{name}_prob": probability for name, probability in self.chances.items()}

    def __getitem__(self, name: str) -> float:
        return self.to_dict()[name]


@dataclass(frozen=True)
class PuntSituation:
    """A yard line and hash in one game state. The objective is win probability if `wp_evaluator` is set, else EPA."""

    evaluator: LandingEvaluator  # in expected points
    execution: ExecutionModel
    yardline: int
    hash: str
    epa_se: float = 0.0
    wp_evaluator: LandingEvaluator | None = None

    def find_best_aim(self, punter: Punter, hang_time: float | None = None) -> Aim:
        """Return the best feasible aim for `punter`, at `hang_time` seconds or else at the best one within reach."""
        offsets = np.sort([*np.arange(-MAX_AIM_ACROSS, MAX_AIM_ACROSS + 1.0), -MIDDLE, MIDDLE])
        # Whole yards, plus the two boundaries where an optimum can lie: the half-yard line and the limit of the leg.
        limits = np.floor(100 * self.compute_max_distances(punter, offsets) + 1e-6) / 100
        regular_distances = [*self.list_distances(punter), self.yardline - 0.5]
        distances = np.unique([*regular_distances, *limits])
        distances = distances[(distances > 0) & (distances <= limits.max())]
        lower_hang_times = np.arange(_MIN_HANG_TIME, punter.hang_time, _HANG_TIME_STEP).round(1)
        hang_times = np.unique([*lower_hang_times, punter.hang_time] if hang_time is None else [hang_time])

        names = ["epa", "wpa"] if self.wp_evaluator else ["epa"]
        values = self.compute_expectations(names, punter, distances, offsets, hang_times)
        scores = self._convert_to_points(values) - _LOW_PUNT_MARGIN * (hang_times < hang_times[-1])
        snap_across = SNAP_ACROSS[self.hash]
        flights = compute_flight_length(snap_across, distances[:, None], offsets)
        lateral_penalties = _LATERAL_PENALTY * np.abs(offsets - snap_across) + _LEFT_PENALTY * (offsets < 0)
        scores -= (self._compute_flight_penalty() * flights + lateral_penalties)[..., None]
        is_candidate = np.isin(distances, regular_distances)[:, None] | (distances[:, None] == limits)
        scores[~(is_candidate & self.is_feasible(punter, distances, offsets))] = -np.inf
        best = np.unravel_index(scores.argmax(), scores.shape)
        middle = np.unravel_index(np.where((offsets == 0)[:, None], scores, -np.inf).argmax(), scores.shape)
        middle_costs = {name: max(float(surface[best] - surface[middle]), 0.0) for name, surface in values.items()}

        target = distances[[best[0]]], offsets[[best[1]]], hang_times[[best[2]]]
        distance, across, hang = (float(axis[0]) for axis in target)
        probabilities = self.compute_expectations(ENDINGS, punter, *target)
        wp = None
        if self.wp_evaluator:
            wp = float(
                np.clip(self.wp_evaluator.state_values.get_snap_value(self.yardline) + values["wpa"][best], 0, 1)
            )
        return Aim(
            distance,
            across,
            hang,
            flight_length=float(flights[best[:2]]),
            epa=float(values["epa"][best]),
            epa_se=self.epa_se,
            middle_cost=middle_costs["epa"],
            chances={name: probability.clip(0, 1).item() for name, probability in probabilities.items()},
            nearby_punts=self._count_nearby_punts(distance, across),
            wp=wp,
            middle_wp_cost=middle_costs.get("wpa"),
        )

    def get_leg(self, punter: Punter) -> float:
        """Return the leg of `punter` from this yard line, in yards, less what the rush near his own goal costs."""
        return punter.leg + float(compute_rush(self.yardline)) * self.evaluator.events.rush_flight_yards

    def get_spread(self, punter: Punter) -> float:
        """Return the SD of the distance of a full swing by `punter`, in yards."""
        return self.execution.spread * float(np.sqrt(punter.epsilon))

    def compute_max_distances(self, punter: Punter, lateral_offsets: np.ndarray) -> np.ndarray:
        """Return the longest aim of `punter` at each of `lateral_offsets`, in yards past the line of scrimmage."""
        reach = self.execution.compute_max_distance(self.get_leg(punter), lateral_offsets - SNAP_ACROSS[self.hash])
        return np.minimum(reach, self.yardline + END_ZONE / 2)

    def list_distances(self, punter: Punter) -> np.ndarray:
        """Return the candidate aims of `punter` in whole yards past the line of scrimmage, to his longest."""
        max_distance = self.compute_max_distances(punter, np.array([SNAP_ACROSS[self.hash]]))[0]
        return np.arange(
            min(_MIN_AIM_DISTANCE, self.yardline // 3 + 1, max_distance // 2), max_distance + 1e-9, dtype=float
        )

    def is_feasible(self, punter: Punter, distances: np.ndarray, lateral_offsets: np.ndarray) -> np.ndarray:
        """Return whether each aim on the grid is within the leg of `punter`, at an angle that real punts take."""
        angles = np.arctan2(np.abs(lateral_offsets - SNAP_ACROSS[self.hash]), distances[:, None] + KICK_DEPTH)
        is_in_reach = distances[:, None] <= self.compute_max_distances(punter, lateral_offsets) + 1e-7
        return is_in_reach & (angles <= _MAX_AIM_ANGLE)

    def compute_expectations(
        self,
        names: Sequence[str],
        punter: Punter,
        distances: np.ndarray,
        lateral_offsets: np.ndarray,
        hang_times: np.ndarray,
    ) -> dict[str, np.ndarray]:
        """Return the expectation over the errors of `punter` for each of `names`: "epa", "wpa" or one of ENDINGS.

        Each result has an element for every aim on the grid of `distances`, `lateral_offsets` and `hang_times`.
        """
        landings = self.cells if punter.epsilon else self._evaluate_landings(distances, lateral_offsets)
        stacked = np.stack([landings[name] for name in names], axis=-1, dtype=np.float32)
        if punter.epsilon:
            flights = compute_flight_length(SNAP_ACROSS[self.hash], distances[:, None], lateral_offsets)
            mixture = self.execution.compute_mixture_weights(flights / self.get_leg(punter))
            expected = np.zeros((*flights.shape, len(hang_times), len(names)))
            for covariance, weights in zip(self.execution.covariances, np.moveaxis(mixture, -1, 0), strict=True):
                if (rows := weights.any(axis=1)).any():
                    means = convolve(stacked, punter.epsilon * covariance, distances[rows], lateral_offsets, hang_times)
                    expected[rows] += weights[rows, :, None, None] * means
        else:
            expected = compute_interpolation_weights(hang_times, HANG_TIME_KNOTS) @ stacked
        return dict(zip(names, np.moveaxis(expected, -1, 0), strict=True))

    @cached_property
    def cells(self) -> dict[str, np.ndarray]:
        """The values and ending probabilities of each landing cell and hang time knot: the paper's lookup table."""
        return self._evaluate_landings(CELL_DISTANCE, CELL_ACROSS)

    def _evaluate_landings(self, distances: np.ndarray, lateral_offsets: np.ndarray) -> dict[str, np.ndarray]:
        forecast = self.evaluator.table.predict(self.yardline, self.hash, distances, lateral_offsets)
        flights = (self.yardline, SNAP_ACROSS[self.hash], distances[:, None, None], lateral_offsets[:, None], forecast)
        epa, probabilities = self.evaluator.evaluate(*flights)
        wpa = {"wpa": self.wp_evaluator.evaluate(*flights)[0]} if self.wp_evaluator else {}
        return {"epa": epa, **wpa, **probabilities}

    def _convert_to_points(self, values: dict[str, np.ndarray]) -> np.ndarray:
        """Return the objective on the scale of points, on which the margins for ties and low punts are defined."""
        if not self.wp_evaluator:
            return values["epa"]
        state_values = self.wp_evaluator.state_values
        wp_per_point = max(state_values.receiving.max() - state_values.touchdown, 0) / _TOUCHDOWN_POINTS
        return (values["wpa"] + _TIE_BREAK_WP_PER_POINT * values["epa"]) / (wp_per_point + _TIE_BREAK_WP_PER_POINT)

    def _compute_flight_penalty(self) -> float:
        """Return _FLIGHT_PENALTY, reduced where field position is worth little, so that it never outweighs a yard."""
        values = {"epa": self.evaluator.state_values.receiving}
        if self.wp_evaluator:
            values["wpa"] = self.wp_evaluator.state_values.receiving.astype(float)
        return _FLIGHT_PENALTY * min(float(np.ptp(self._convert_to_points(values))) / _TYPICAL_FIELD_POINTS, 1)

    def _count_nearby_punts(self, distance: float, across: float) -> int:
        yardlines, distances, offsets = self.evaluator.table.real_punts.T
        separation = np.hypot((yardlines - distances) - (self.yardline - distance), np.abs(offsets) - abs(across))
        return int(((np.abs(yardlines - self.yardline) <= NEARBY_YARDS) & (separation <= NEARBY_YARDS)).sum())
