"""Convert the simulator's rows to nflverse's play-by-play columns, with its conventions for 0 and null."""

import numpy as np
import pandas as pd
import pyarrow as pa

from footy_assets.demo.game_state import Row
from footy_assets.demo.play_values import compute_play_values

PLAYER_ROLES = (
    *("passer", "receiver", "rusher", "punter", "interception", "sack", "qb_hit_1", "qb_hit_2", "solo_tackle_1"),
    *("solo_tackle_2", "assist_tackle_1", "assist_tackle_2", "pass_defense_1", "pass_defense_2", "kicker"),
)
TEXT_COLUMNS = (
    *("game_id", "posteam", "defteam", "posteam_type", "play_type", "desc", "pass_location", "td_team"),
    *("td_player_id", "two_point_conv_result", "field_goal_result", "extra_point_result"),
    *("penalty_team", "penalty_type"),
    *(f"{role}_player_{suffix}" for role in PLAYER_ROLES for suffix in ("id", "name")),
)
NUMERIC_COLUMNS = (
    *("play_id", "qtr", "half_seconds_remaining", "drive", "down", "ydstogo", "yardline_100", "posteam_score"),
    *("defteam_score", "posteam_score_post", "defteam_score_post", "posteam_timeouts_remaining"),
    *("defteam_timeouts_remaining", "air_yards", "yards_after_catch", "cp", "penalty_yards"),
    *("kick_distance", "xpass"),
)
ZERO_BY_DEFAULT = ("qb_scramble", "pass", "rush", "sp", "touchback", "shotgun", "no_huddle")
# These are null on the rows that mark the start of a game and the end of a quarter.
ZERO_ON_PLAYS = (
    *("yards_gained", "qb_dropback", "incomplete_pass", "interception", "penalty", "qb_hit", "rush_attempt"),
    *("pass_attempt", "sack", "touchdown", "pass_touchdown", "rush_touchdown", "fumble", "complete_pass"),
    *("fumble_lost", "punt_fair_catch", "punt_blocked", "return_yards", "safety", "two_point_attempt"),
)
SCHEDULE_COLUMNS = (
    *("game_id", "old_game_id", "season", "week", "home_team", "away_team", "home_score", "away_score", "result"),
    *("location", "spread_line", "total_line", "roof", "surface", "temp", "wind", "home_coach", "away_coach"),
)
ROW_TYPE = pa.struct(
    [(name, pa.string()) for name in TEXT_COLUMNS]
    + [(name, pa.float64()) for name in NUMERIC_COLUMNS + ZERO_BY_DEFAULT + ZERO_ON_PLAYS]
)


def build_play_by_play(rows: list[Row], games: pd.DataFrame) -> pd.DataFrame:
    """Return play-by-play for the simulator's `rows`, joined to the schedule `games`, with EPA and win probability."""
    plays = pa.Table.from_struct_array(pa.array(rows, ROW_TYPE)).to_pandas()
    is_play = plays.play_type.notna()
    game_columns = games[list(SCHEDULE_COLUMNS)].assign(
        game_date=games.gameday, season_type=np.where(games.game_type == "REG", "REG", "POST")
    )
    plays = plays.assign(
        **{name: plays[name].fillna(0) for name in ZERO_BY_DEFAULT},
        **{name: plays[name].fillna(0).where(is_play) for name in ZERO_ON_PLAYS},
        game_half=pd.cut(plays.qtr, [0, 2, 4, np.inf], labels=["Half1", "Half2", "Overtime"]).astype(object),
        game_seconds_remaining=plays.half_seconds_remaining + 1800 * (plays.qtr <= 2),
        score_differential=plays.posteam_score - plays.defteam_score,
        cpoe=100 * (plays.complete_pass.fillna(0) - plays.cp),
        pass_oe=100 * (plays["pass"].fillna(0) - plays.xpass),
        home_opening_kickoff=(plays.groupby("game_id").posteam_type.transform("first") == "home").astype(float),
    ).merge(game_columns, on="game_id", how="left")
    return pd.concat([plays, compute_play_values(plays)], axis=1)
