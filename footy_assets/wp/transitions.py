"""The rules by which one game state leads to the next.

Every function is pure, and its array arguments broadcast against the states. A state in `Phase.FINAL` keeps its result.
"""

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.field.rules import (
    PUNT_TOUCHBACK_YARDLINE,
    TIMEOUTS_PER_HALF,
    TWO_MINUTE_WARNING_SECONDS,
    OvertimeFormat,
    get_overtime_format,
    get_overtime_seconds,
    get_overtime_timeouts,
)
from footy_assets.wp.states import (
    FIRST_HALF,
    HALF_SECONDS,
    MAX_OVERTIME_POSSESSION,
    OVERTIME,
    SECOND_HALF,
    GameStates,
    Phase,
)

FIELD_GOAL_HOLD_YARDS = 8  # from the line of scrimmage to the spot of the kick


def select_states(condition: ArrayLike, if_true: GameStates, if_false: GameStates) -> GameStates:
    """Return `if_true` where `condition` holds and `if_false` elsewhere."""
    pairs = zip(vars(if_true).values(), vars(if_false).values(), strict=True)
    return GameStates(*(first if first is second else np.where(condition, first, second) for first, second in pairs))


def run_clock(states: GameStates, seconds: ArrayLike, keeps_running: ArrayLike = False) -> GameStates:
    """Return `states` after a play that lasts `seconds`.

    `keeps_running` marks a play that ends in bounds. The time until the next snap is then the teams' choice, which the
    model values, so `seconds` must not include it.
    """
    remaining = np.maximum(states.seconds - np.asarray(seconds, np.float32), 0)
    reaches_warning = (states.seconds > TWO_MINUTE_WARNING_SECONDS) & (remaining <= TWO_MINUTE_WARNING_SECONDS)
    is_running = np.logical_and(keeps_running, ~reaches_warning)
    return states.replace(seconds=remaining, is_expired=remaining == 0, is_clock_running=is_running)


def gain_yards(
    states: GameStates, yards: ArrayLike, is_first_down: ArrayLike = False, repeats_down: ArrayLike = False
) -> GameStates:
    """Return the states after the offense gains `yards`, which may be negative.

    The result is a touchdown, a safety, a first down, the next down or a turnover on downs. `is_first_down` marks an
    automatic first down, and `repeats_down` a penalty after which the down is replayed.
    """
    yards = np.asarray(yards, np.float32)
    yardline = states.yardline_100 - yards
    converts = np.logical_or(yards >= states.ydstogo, is_first_down)
    advanced = states.replace(
        down=np.where(converts, 1, states.down + np.logical_not(repeats_down)),
        ydstogo=np.where(converts, np.minimum(yardline, 10), states.ydstogo - yards),
        yardline_100=yardline,
    )
    result = advanced
    if (is_turnover := advanced.down > 4).any():
        result = select_states(is_turnover, _reset_downs(_end_possession(advanced), 100 - yardline), result)
    if (is_safety := yardline >= 100).any():
        result = select_states(is_safety, concede_safety(advanced), result)
    if (is_touchdown := yardline <= 0).any():
        result = select_states(is_touchdown, score_touchdown(advanced), result)
    return result


def change_possession(states: GameStates, yardline_100: ArrayLike) -> GameStates:
    """Return the states after the defense takes the ball at its own `yardline_100`.

    A `yardline_100` of 0 or less is a return for a touchdown, and one of 100 or more is a touchback.
    """
    yardline = np.asarray(yardline_100, np.float32)
    result = _reset_downs(_end_possession(states), np.where(yardline >= 100, PUNT_TOUCHBACK_YARDLINE, yardline))
    if (is_touchdown := yardline <= 0).any():
        result = select_states(is_touchdown, score_touchdown(result), result)
    return result


def miss_field_goal(states: GameStates) -> GameStates:
    """Return the states after a miss: the defense takes over at the better of the kick's spot and its own 20."""
    spot = 100 - states.yardline_100 - FIELD_GOAL_HOLD_YARDS
    return change_possession(states, np.clip(spot, 1, PUNT_TOUCHBACK_YARDLINE))


def score_field_goal(states: GameStates) -> GameStates:
    """Return the states after the offense makes a field goal: the opponent receives, unless the game is over."""
    return _set_phase(_end_possession(_add_points(states, 3)), Phase.KICKOFF)


def score_touchdown(states: GameStates) -> GameStates:
    """Return the states after the team in possession scores six points: its try, unless the game is over."""
    scored = _set_phase(_add_points(states, 6), Phase.TRY)
    opponent_responds = (states.overtime_possession == 1) & (
        get_overtime_format(states.season, states.is_playoff) == OvertimeFormat.BOTH_POSSESS
    )
    return _mark_game_final(scored, (states.half == OVERTIME) & (scored.lead > 0) & ~opponent_responds)


def concede_safety(states: GameStates) -> GameStates:
    """Return the states after the offense concedes a safety: the opponent receives, unless the game is over."""
    return _set_phase(_end_possession(_add_points(states, -2)), Phase.SAFETY_KICK)


def finish_try(states: GameStates, points: ArrayLike) -> GameStates:
    """Return the states after a try worth `points`: 0, 1, 2, or -2 if the defense returns it."""
    return _set_phase(_end_possession(_add_points(states, points)), Phase.KICKOFF)


def receive_kickoff(states: GameStates, yardline_100: ArrayLike) -> GameStates:
    """Return the receiving team's first down at `yardline_100`."""
    return _reset_downs(states, np.asarray(yardline_100, np.float32))


def start_next_period(states: GameStates, receives: ArrayLike) -> GameStates:
    """Return the states after the clock expires: the kickoff of the second half or of overtime, or the final result.

    The team in possession receives that kickoff where `receives` is true. A playoff overtime period does not end the
    game, so play continues from the same state.
    """
    is_first_half = states.half == FIRST_HALF
    timeouts = np.where(is_first_half, TIMEOUTS_PER_HALF, get_overtime_timeouts(states.is_playoff))
    restarted = states.replace(
        seconds=np.where(is_first_half, HALF_SECONDS, get_overtime_seconds(states.season, states.is_playoff)),
        is_expired=False,
        is_clock_running=False,
    )
    kickoff = _set_phase(select_states(receives, restarted, switch_sides(restarted)), Phase.KICKOFF).replace(
        half=np.where(is_first_half, SECOND_HALF, OVERTIME),
        timeouts=timeouts,
        opp_timeouts=timeouts,
        overtime_possession=1,
    )
    is_over = (states.half == OVERTIME) | (~is_first_half & (states.lead != 0))
    return select_states((states.half == OVERTIME) & states.is_playoff, restarted, _mark_game_final(kickoff, is_over))


def get_final_result(states: GameStates) -> np.ndarray:
    """Return 1, 0.5 or 0 as the team in possession would win, tie or lose if the game ended in `states`."""
    return (1 + np.sign(states.lead)) / 2


def switch_sides(states: GameStates) -> GameStates:
    """Return the same scores, timeouts and strengths from the opponent's side."""
    return states.replace(
        side=-states.side,
        lead=-states.lead,
        timeouts=states.opp_timeouts,
        opp_timeouts=states.timeouts,
        spread=-states.spread,
        home=-states.home,
        receives_kickoff=-states.receives_kickoff,
    )


def _end_possession(states: GameStates) -> GameStates:
    """Give the opponent the ball. In overtime the game ends if the score differs and no possession is still owed."""
    opponent_responds = (
        (states.lead > 0)
        & (states.overtime_possession == 1)
        & (get_overtime_format(states.season, states.is_playoff) != OvertimeFormat.SUDDEN_DEATH)
    )
    ended = _mark_game_final(states, (states.half == OVERTIME) & (states.lead != 0) & ~opponent_responds)
    possession = np.minimum(states.overtime_possession + 1, MAX_OVERTIME_POSSESSION)
    return switch_sides(ended).replace(overtime_possession=possession, is_clock_running=False)


def _reset_downs(states: GameStates, yardline_100: np.ndarray) -> GameStates:
    first_down = states.replace(down=np.int8(1), ydstogo=np.minimum(yardline_100, 10), yardline_100=yardline_100)
    return _set_phase(first_down, Phase.SNAP)


def _add_points(states: GameStates, points: ArrayLike) -> GameStates:
    return states.replace(lead=states.lead + np.asarray(points, np.int16) * (states.phase != Phase.FINAL))


def _set_phase(states: GameStates, phase: Phase) -> GameStates:
    return states.replace(phase=np.where(states.phase == Phase.FINAL, states.phase, np.int8(phase)))


def _mark_game_final(states: GameStates, is_over: np.ndarray) -> GameStates:
    return states.replace(phase=np.where(is_over, np.int8(Phase.FINAL), states.phase))
