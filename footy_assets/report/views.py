"""Temporary views of the warehouse, with the same columns whatever the loaded seasons and built tables have."""

import duckdb

from footy_assets.text import quote_identifier
from footy_assets.warehouse.reader import list_tables

_PLAY_KEY = {"season": "bigint", "game_id": "varchar", "play_order": "bigint"}
_PLAY_COLUMNS = {
    **_PLAY_KEY,
    **dict.fromkeys(("week", "play_id"), "bigint"),
    **dict.fromkeys(("season_type", "game_date", "home_team", "away_team", "posteam", "defteam"), "varchar"),
    **dict.fromkeys(("play_type", "desc", "td_team", "field_goal_result", "pass_location"), "varchar"),
    **dict.fromkeys(("dropback_player_id", "receiver_player_id", "rusher_player_id"), "varchar"),
    **dict.fromkeys(("is_pass", "is_dropback", "is_designed_run", "is_success", "is_two_point_try"), "boolean"),
    **dict.fromkeys(("qtr", "half_seconds_remaining", "down", "ydstogo", "yardline_100", "yards_gained"), "int"),
    **dict.fromkeys(("posteam_score", "defteam_score", "posteam_score_post", "defteam_score_post"), "int"),
    **dict.fromkeys(("home_score", "away_score", "sack", "safety", "shotgun", "complete_pass", "penalty"), "int"),
    **dict.fromkeys(("interception", "fumble", "fumble_lost"), "int"),
    **dict.fromkeys(("epa", "wp", "cpoe", "air_yards", "xpass"), "double"),
}
_DECISION_COLUMNS = {
    **_PLAY_KEY,
    **dict.fromkeys(("team", "coach", "decision", "recommendation", "grade"), "varchar"),
    "is_toss_up": "boolean",
    **dict.fromkeys(("go_wp", "fg_wp", "punt_wp", "kick_wp", "confidence", "wp_lost"), "double"),
}
_WIN_PROBABILITY_COLUMNS = {**_PLAY_KEY, "own_wp": "double", "own_wpa": "double"}

# Each view's source table and column types.
_VIEWS = {
    "report_plays": ("plays", _PLAY_COLUMNS),
    "report_win_probabilities": ("play_win_probabilities", _WIN_PROBABILITY_COLUMNS),
    "report_fourth_downs": ("fourth_downs", _DECISION_COLUMNS),
    "report_tries": ("two_point_tries", _DECISION_COLUMNS),
}


def create_views(connection: duckdb.DuckDBPyConnection) -> None:
    """Create the `report_*` views. A column that its table lacks is null, and an absent table has no rows."""
    tables = list_tables(connection)
    for view, (table, column_types) in _VIEWS.items():
        available = connection.table(table).columns if table in tables else []
        columns = [
            f"{quote_identifier(name) if name in available else 'null'}::{sql_type} as {quote_identifier(name)}"
            for name, sql_type in column_types.items()
        ]
        source = f"from {table}" if table in tables else "limit 0"
        connection.execute(f"create or replace temp view {view} as select {', '.join(columns)} {source}")
