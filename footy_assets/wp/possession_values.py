"""The solver's value of each way in which a possession ends, derived from the rules in `transitions`.

Value arrays have the axes (score situation, timeouts, opponent's timeouts, field state). The score situations are
`LEADS` in regulation and `OVERTIME_SITUATIONS` in overtime.
"""

from dataclasses import dataclass

import numpy as np

from footy_assets.field.rules import get_typical_kickoff_yardline
from footy_assets.wp import transitions
from footy_assets.wp.grid import (
    FIRST_DOWNS,
    LEADS,
    OVERTIME_SITUATIONS,
    YARDLINES,
    compute_node_weights,
    find_overtime_situations,
)
from footy_assets.wp.scoring_rates import ONSIDE_RECOVERY_RATE, ONSIDE_YARDLINE, TryRates
from footy_assets.wp.states import OVERTIME, SECOND_HALF, GameStates, Phase, create_states

SAFETY_KICK_YARDS = 10  # by which the receiver of a free kick after a safety starts ahead of a kickoff's


@dataclass(frozen=True)
class _PossessionChange:
    """The affine map from the opponent's values after an event to the offense's values before it."""

    constant: np.ndarray
    weights: np.ndarray

    @classmethod
    def from_states(cls, after: GameStates, half: int) -> "_PossessionChange":
        """`after` holds the opponent's state after the event, for each score situation."""
        after = after.flatten()
        if half == OVERTIME:
            weights = np.eye(len(after.lead))[find_overtime_situations(after)]
        else:
            weights = compute_node_weights(after.lead, LEADS)
        is_final = after.phase == Phase.FINAL
        constant = 1 - is_final * transitions.get_final_result(after)
        return cls(constant.astype(np.float32)[:, None], (weights * ~is_final[:, None]).astype(np.float32))

    def apply(self, opponent_values: np.ndarray) -> np.ndarray:
        flat = opponent_values.swapaxes(1, 2).reshape(len(opponent_values), -1)
        return (self.constant - self.weights @ flat).reshape(opponent_values.shape)


class PossessionValues:
    """Values the ends of a possession in one half, under the kickoff and extra point rules of `season`."""

    def __init__(self, half: int, season: int, try_rates: TryRates) -> None:
        situations = OVERTIME_SITUATIONS if half == OVERTIME else {"lead": LEADS}
        self.states = states = create_states(half=half, **situations)
        touchdown = transitions.score_touchdown(states)
        self._turnover = _PossessionChange.from_states(transitions.change_possession(states, 50), half)
        self._field_goal = _PossessionChange.from_states(transitions.score_field_goal(states), half)
        self._safety = _PossessionChange.from_states(transitions.concede_safety(states), half)
        self._tries = [_PossessionChange.from_states(transitions.finish_try(touchdown, n), half) for n in (0, 1, 2)]
        self._try_rates = float(try_rates.get_extra_point_rate(season)), try_rates.two_point
        start = float(get_typical_kickoff_yardline(season))
        spots = [start, start - SAFETY_KICK_YARDS, ONSIDE_YARDLINE, 100 - ONSIDE_YARDLINE]
        self._kickoff_weights = compute_node_weights(spots, YARDLINES).T
        self._allows_onside_kick = half == SECOND_HALF

    def evaluate_kickoff(self, values: np.ndarray) -> np.ndarray:
        """Return the receiving team's value of a deep kickoff, given the `values` of snaps at the same time."""
        return values[..., FIRST_DOWNS] @ self._kickoff_weights[:, :1]

    def evaluate_endings(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the offense's values of the ends of its possession, given the `values` of snaps at the same time.

        The first array has the successors of a `PlayModel` that follow the offense's own field states. The second is
        the value of a made field goal.
        """
        first_downs = values[..., FIRST_DOWNS]
        kickoff, safety_kick, onside, onside_recovery = np.split(first_downs @ self._kickoff_weights, 4, axis=-1)
        if self._allows_onside_kick:
            lost = self._turnover.apply(onside_recovery)
            kickoff = np.minimum(kickoff, onside + ONSIDE_RECOVERY_RATE * (lost - onside))
        six, seven, eight = (change.apply(kickoff) for change in self._tries)
        kick_rate, two_point_rate = self._try_rates
        touchdown = six + np.maximum(kick_rate * (seven - six), two_point_rate * (eight - six))
        endings = [
            self._turnover.apply(first_downs),
            touchdown,
            self._turnover.apply(touchdown),
            self._safety.apply(safety_kick),
        ]
        return np.concatenate(endings, axis=-1), self._field_goal.apply(kickoff)
