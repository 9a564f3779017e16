"""The game state before each real play, and the result that followed."""

import numpy as np
import pandas as pd

from footy_assets.wp.states import MAX_OVERTIME_POSSESSION, Phase

PLAY_KEY = ["game_id", "play_order"]
PLAY_COLUMNS = (
    *PLAY_KEY,
    "season",
    "season_type",
    "play_id",
    "play_type",
    "desc",
    "posteam",
    "posteam_type",
    "location",
    "game_half",
    "half_seconds_remaining",
    "down",
    "ydstogo",
    "yardline_100",
    "posteam_timeouts_remaining",
    "defteam_timeouts_remaining",
    "posteam_score",
    "defteam_score",
    "posteam_score_post",
    "extra_point_result",
    "two_point_conv_result",
)
GAME_COLUMNS = ("game_id", "result", "spread_line")


def select_live_plays(plays: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Return the snaps, kickoffs and tries of `plays` in game order, with the columns that `build_states` reads.

    `plays` needs `PLAY_COLUMNS`, and keeps its index and other columns. `games` needs `GAME_COLUMNS`, of which
    `spread_line` may be absent. The added columns are `phase`, `score_differential`, `posteam_spread`, `receive_2h_ko`,
    `overtime_possession` and `outcome`: 1 if `posteam` won, 0.5 for a tie, 0 if it lost, and NaN without a result.
    """
    plays = plays.sort_values(PLAY_KEY)
    seconds = plays.groupby(["game_id", "game_half"], dropna=False).half_seconds_remaining.ffill()
    is_try = plays.extra_point_result.notna() | plays.two_point_conv_result.notna()
    is_kickoff = plays.play_type.eq("kickoff")
    is_timeout = plays.play_type.eq("no_play") & plays.desc.astype("string").str.startswith("Timeout", na=False)
    is_snap = plays[["play_type", "down", "ydstogo", "yardline_100"]].notna().all(axis=1) & ~is_timeout
    has_state = plays[["posteam", "posteam_type", "game_half", "posteam_score", "defteam_score"]].notna().all(axis=1)
    live = plays.assign(
        phase=np.select([is_try, is_kickoff], [Phase.TRY, Phase.KICKOFF], Phase.SNAP),
        half_seconds_remaining=seconds,
        score_differential=plays.posteam_score - plays.defteam_score,
    )[(is_try | is_kickoff | is_snap) & has_state & seconds.notna()]

    by_game = live.groupby("game_id")
    # The team that concedes a safety kicks, so the receiver is two points better off than on the previous play.
    follows_safety = (by_game.phase.shift() == Phase.SNAP) & (
        live.score_differential + by_game.score_differential.shift() == 2
    )
    is_safety_kick = (live.phase == Phase.KICKOFF) & follows_safety & (live.posteam != by_game.posteam.shift())
    is_safety_kick &= live.game_half == by_game.game_half.shift()
    schedule = games.reindex(columns=list(GAME_COLUMNS)).set_index("game_id").astype(float).reindex(live.game_id)
    home_sign = np.where(live.posteam_type == "home", 1, -1)
    return live.assign(
        phase=live.phase.mask(is_safety_kick, int(Phase.SAFETY_KICK)),
        posteam_spread=home_sign * schedule.spread_line.to_numpy(),
        receive_2h_ko=((live.game_half == "Half1") & (live.posteam != by_game.posteam.transform("first"))).astype(int),
        overtime_possession=_count_overtime_possessions(live),
        outcome=(1 + np.sign(home_sign * schedule.result.to_numpy())) / 2,
    )


def _count_overtime_possessions(live: pd.DataFrame) -> np.ndarray:
    """Return each play's possession number in overtime, and 1 in regulation."""
    is_overtime = (live.game_half == "Overtime").to_numpy()
    overtime = live[is_overtime]
    starts_possession = overtime.posteam != overtime.groupby("game_id").posteam.shift()
    possessions = np.ones(len(live), int)
    possessions[is_overtime] = starts_possession.groupby(overtime.game_id.to_numpy()).cumsum()
    return possessions.clip(max=MAX_OVERTIME_POSSESSION)
