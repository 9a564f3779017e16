"""What each real snap led to, read from the state at the next live play."""

from enum import IntEnum

import numpy as np
import pandas as pd

from footy_assets.wp.clock import get_strategy
from footy_assets.wp.states import Phase, build_states

RETURN_TOUCHDOWN_YARDS = -100
_MAX_STOPPED_SECONDS = 11  # from snap to snap, when a play without a gain stops the clock


class Result(IntEnum):
    """How a snap changed the down or the possession."""

    YARDAGE = 0  # the yards alone decide the next down
    REPEATED_DOWN = 1
    AUTOMATIC_FIRST_DOWN = 2
    TURNOVER = 3


def compute_play_outcomes(live_plays: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each snap of `live_plays`, as `select_live_plays` returns them, with what followed it.

    `yards` is the ball's movement toward the offense's goal, with penalties and returns. `result` is a `Result`.
    Both are meaningful only where `has_next_play`: not on the last play of a half.
    """
    states = build_states(live_plays, default_season=0)
    following = states[np.roll(np.arange(len(live_plays)), -1)]
    game = live_plays.game_id.factorize()[0]
    team = live_plays.posteam.factorize()[0]
    keeps_ball = np.roll(team, -1) == team
    is_touchdown, is_safety = following.phase == Phase.TRY, following.phase == Phase.SAFETY_KICK
    yards = np.select(
        [is_touchdown & keeps_ball, is_touchdown, is_safety, keeps_ball],
        [
            states.yardline_100,
            RETURN_TOUCHDOWN_YARDS,
            states.yardline_100 - 100,
            states.yardline_100 - following.yardline_100,
        ],
        states.yardline_100 - (100 - following.yardline_100),
    )
    is_short = yards < states.ydstogo
    fails_on_downs = (states.down == 4) & is_short & (yards > -15)
    result = np.select(
        [
            is_safety | (keeps_ball & ~is_short) | (~keeps_ball & fails_on_downs),
            ~keeps_ball,
            following.down == states.down + 1,
            (following.down == states.down) & (following.ydstogo == states.ydstogo - yards),
            following.down == 1,
        ],
        [Result.YARDAGE, Result.TURNOVER, Result.YARDAGE, Result.REPEATED_DOWN, Result.AUTOMATIC_FIRST_DOWN],
        Result.REPEATED_DOWN,
    )
    elapsed = states.seconds - following.seconds
    uses_timeout = following.timeouts + following.opp_timeouts < states.timeouts + states.opp_timeouts
    is_same_half = (np.roll(game, -1) == game) & (following.half == states.half)
    outcomes = pd.DataFrame(
        {
            "game": game,
            "season": states.season,
            "play_type": live_plays.play_type.to_numpy(),
            "strategy": get_strategy(states.half, states.seconds, states.lead),
            "down": states.down.astype(int),
            "ydstogo": states.ydstogo.clip(1, None).astype(int),
            "yardline_100": states.yardline_100.clip(1, 99).astype(int),
            "half": states.half,
            "seconds": states.seconds,
            "lead": states.lead,
            "points": (live_plays.posteam_score_post - live_plays.posteam_score).to_numpy(float),
            "has_next_play": is_same_half & (following.phase != Phase.KICKOFF),
            "keeps_ball": keeps_ball,
            "yards": yards.astype(int),
            "result": result,
            "keeps_clock_running": uses_timeout | (elapsed > _MAX_STOPPED_SECONDS + yards / 10),
        }
    )
    return outcomes[states.phase == Phase.SNAP]
