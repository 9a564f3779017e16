"""Compare a season's new play-by-play with the stored one, game by game."""

import pandas as pd

from footy_assets.asset_output import CheckResult
from footy_assets.sources.stored_comparison import (
    NO_GAMES_LOST_CHECK,
    NO_VALUES_LOST_CHECK,
    check_no_data_lost,
    describe_column_losses,
    describe_loss,
    list_missing_ids,
    list_reduced_games,
)

# Columns in which a zero carries no information, so that zeroing one is a loss.
_NONZERO_COLUMNS = [
    *("epa", "wp", "wpa", "cpoe", "yards_gained", "air_yards", "down", "ydstogo", "yardline_100", "qtr"),
    *("half_seconds_remaining", "qb_dropback", "qb_scramble", "sack", "touchdown", "complete_pass", "interception"),
    *("fumble", "penalty", "kick_distance"),
]
_NON_NULL_COLUMNS = [
    *("posteam", "defteam", "posteam_type", "play_type", "desc", "game_half", "game_seconds_remaining", "drive"),
    *("posteam_timeouts_remaining", "defteam_timeouts_remaining", "posteam_score", "defteam_score"),
    *("posteam_score_post", "defteam_score_post", "score_differential", "safety", "two_point_attempt", "td_team"),
    *("field_goal_result", "extra_point_result", "two_point_conv_result", "pass_location", "shotgun", "no_huddle"),
    *("qb_hit", "passer_player_id", "receiver_player_id", "rusher_player_id", "punter_player_id", "old_game_id"),
    "kicker_player_id",
]
COMPARED_COLUMNS = ["game_id", "home_score", "away_score", *_NONZERO_COLUMNS, *_NON_NULL_COLUMNS]


def compare_plays(plays: pd.DataFrame, stored_plays: pd.DataFrame | None, origin: str) -> list[CheckResult]:
    """Return blocking results that fail if `plays` lacks games, plays or values that `stored_plays` has.

    The COMPARED_COLUMNS are compared. With no `stored_plays`, both results pass. `origin` names the file in messages.
    """
    game_losses, value_losses = [], []
    if stored_plays is not None and not stored_plays.empty:
        counts, stored_counts = _count_values(plays), _count_values(stored_plays.reindex(columns=COMPARED_COLUMNS))
        shortened = {*list_reduced_games(counts["rows"], stored_counts["rows"]), *_list_cut_games(plays, stored_plays)}
        game_losses = describe_loss("", list_missing_ids(plays, stored_plays, "game_id"))
        game_losses += describe_loss("plays of", shortened)
        counts = counts.drop(index=list(shortened), columns="rows")
        value_losses = describe_column_losses(
            {name: list_reduced_games(counts[name], stored_counts[name]) for name in counts}
        )
    return [
        check_no_data_lost(NO_GAMES_LOST_CHECK, origin, game_losses),
        check_no_data_lost(NO_VALUES_LOST_CHECK, origin, value_losses),
    ]


def _count_values(plays: pd.DataFrame) -> pd.DataFrame:
    """Return, for each game, the number of `rows` and of informative values in each compared column."""
    is_nonzero = plays[_NONZERO_COLUMNS].astype(float).fillna(0) != 0
    return is_nonzero.join(plays[_NON_NULL_COLUMNS].notna()).assign(rows=True).groupby(plays["game_id"]).sum()


def _list_cut_games(plays: pd.DataFrame, stored_plays: pd.DataFrame) -> list[str]:
    """Return the games whose stored plays reach the final score while the new ones stop short of it."""
    points, stored_points = (
        (rows["posteam_score_post"] + rows["defteam_score_post"])
        .where(rows["posteam"].notna())
        .groupby(rows["game_id"])
        .max()
        for rows in (plays, stored_plays)
    )
    final_points = (stored_plays["home_score"] + stored_plays["away_score"]).groupby(stored_plays["game_id"]).max()
    is_cut = (stored_points == final_points) & (points.reindex(stored_points.index) < stored_points)
    return list(is_cut.index[is_cut])
