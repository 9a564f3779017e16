"""How teams use the clock: their tempo by score and time, and the runoff between plays."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.field.rules import TWO_MINUTE_WARNING_SECONDS
from footy_assets.wp.states import FIRST_HALF, OVERTIME, SECOND_HALF, GameStates

PLAY_SECONDS = 6
TYPICAL_RUNOFF_SECONDS = 32  # between plays on a running clock, when neither team is managing it
MAX_RUNOFF_SECONDS = 36  # with PLAY_SECONDS, a kneel and the 40-second play clock
TWO_MINUTE_RUNOFF_SECONDS = 12
NO_HUDDLE_RUNOFF_SECONDS = 18
_ENDGAME_SECONDS = 420
_END_OF_HALF_SECONDS = 180


class Strategy(IntEnum):
    """How an offense calls its plays."""

    NORMAL = 0
    TWO_MINUTE = 1
    CATCH_UP = 2
    PROTECT_LEAD = 3


def get_effective_seconds(states: GameStates) -> np.ndarray:
    """Return the seconds left in the half: infinite in playoff overtime, which continues until a team wins."""
    return np.where((states.half == OVERTIME) & states.is_playoff, np.inf, states.seconds)


def get_managed_seconds(half: ArrayLike) -> np.ndarray:
    """Return the seconds left in `half` from which teams manage the clock."""
    return np.where(np.equal(half, FIRST_HALF), _END_OF_HALF_SECONDS, _ENDGAME_SECONDS)


def get_strategy(half: ArrayLike, seconds: ArrayLike, lead: ArrayLike) -> np.ndarray:
    """Return the `Strategy` of an offense with `lead` points and `seconds` left in `half`."""
    is_endgame = np.not_equal(half, FIRST_HALF) & np.less_equal(seconds, _ENDGAME_SECONDS)
    return np.select(
        [
            is_endgame & np.greater(lead, 0),
            np.less_equal(seconds, TWO_MINUTE_WARNING_SECONDS),
            is_endgame & np.equal(half, SECOND_HALF) & np.less(lead, 0),
        ],
        [Strategy.PROTECT_LEAD, Strategy.TWO_MINUTE, Strategy.CATCH_UP],
        Strategy.NORMAL,
    )


def evaluate_running_clock(seconds: Any, evaluate_snap: Callable[[Any, int, int], np.ndarray]) -> np.ndarray:
    """Return the offense's win probability after a play that leaves the clock running at `seconds`.

    The offense takes the best of hurrying, using the whole play clock, snapping at the last second and calling a
    timeout. The defense calls its own timeout if that leaves the offense less.
    `evaluate_snap(seconds, timeouts_used, opp_timeouts_used)` values the next snap. It must treat negative seconds as
    an expired clock, and return NaN where a team has no timeout to use.
    """
    is_before_warning = seconds >= TWO_MINUTE_WARNING_SECONDS
    floor = np.where(is_before_warning, TWO_MINUTE_WARNING_SECONDS, -np.inf)
    min_runoff = np.where(is_before_warning, NO_HUDDLE_RUNOFF_SECONDS, TWO_MINUTE_RUNOFF_SECONDS)
    earliest, latest = np.maximum(seconds - min_runoff, floor), np.maximum(seconds - MAX_RUNOFF_SECONDS, floor)
    best = np.maximum(evaluate_snap(earliest, 0, 0), evaluate_snap(latest, 0, 0))
    if np.any(latest < 0):
        best = np.maximum(best, evaluate_snap(np.clip(0, latest, earliest), 0, 0))
    return np.fmin(np.fmax(best, evaluate_snap(seconds, 1, 0)), evaluate_snap(seconds, 0, 1))
