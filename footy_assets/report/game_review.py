"""One game's review, for `footy game`."""

from typing import Any

import duckdb

from footy_assets.errors import InputError
from footy_assets.field.teams import FRANCHISES
from footy_assets.report import game_queries
from footy_assets.report.game_margin import summarize_games
from footy_assets.report.views import create_views
from footy_assets.text import format_truncated_list, quote_literal
from footy_assets.warehouse.names import find_team
from footy_assets.warehouse.reader import fetch_records

BIGGEST_PLAY_COUNT = 8


def build_section_queries(condition: str) -> dict[str, str]:
    """Return the query of each section of a review, for the games that `condition` selects."""
    return {
        "biggest_plays": game_queries.build_biggest_plays_query(condition, BIGGEST_PLAY_COUNT),
        "decisions": game_queries.build_decisions_query(condition),
        "players": game_queries.build_players_query(condition),
        "drives": game_queries.build_drives_query(condition),
        "win_probability": game_queries.build_win_probability_query(condition),
    }


def load_game_review(connection: duckdb.DuckDBPyConnection, season: int, game_id: str) -> dict[str, Any]:
    """Return the game's row of `summarize_games`, with a list of records for each of `build_section_queries`."""
    create_views(connection)
    condition = f"season = {season:d} and game_id = {quote_literal(game_id)}"
    [game] = summarize_games(connection, condition)
    return game | {name: fetch_records(connection, query) for name, query in build_section_queries(condition).items()}


def find_game(
    connection: duckdb.DuckDBPyConnection, text: str, season: int | None, week: int | None
) -> tuple[int, str]:
    """Return the season and id of the loaded game that `text` names.

    `text` is a game id, or a team, whose latest game in `season` and `week` (None for any) is chosen. Raises InputError
    if there is no such game, or it has no plays.
    """
    games = connection.sql("select distinct season, week, game_id from team_games order by all").fetchall()
    is_game_id = "_" in text or text.strip().isdigit()
    if is_game_id:
        subject = f"game {text.strip()}"
        games = [game for game in games if _normalize_game_id(game[2]) == _normalize_game_id(text)]
    else:
        team = find_team(connection, text)
        subject = f"game of {team}"
        query = f"select distinct season, week, game_id from team_games where {quote_literal(team)} in (team, opponent)"
        games = sorted(connection.sql(query).fetchall())
    if season is None and games:
        season = games[-1][0]
    if matches := [game for game in games if game[0] == season and week in (None, game[1])]:
        return matches[-1][0], matches[-1][2]
    if not games:
        raise InputError(
            f"No plays of {subject} are loaded. Give an id like 2024_20_WAS_DET, or a team with --season and --week; "
            "`footy show game_coverage` lists the games, and `footy backfill` loads a season."
        )
    if weeks := [str(game[1]) for game in games if game[0] == season]:
        raise InputError(f"No {subject} is loaded for week {week} of {season}. The weeks are: {', '.join(weeks)}.")
    seasons = format_truncated_list(sorted({str(game[0]) for game in games}))
    raise InputError(f"No {subject} is loaded for {season}. The seasons are: {seasons}.")


def _normalize_game_id(game_id: str) -> list[str]:
    """Return the id's parts in upper case, with each franchise's current code and no leading zero in the week."""
    return [FRANCHISES.get(part, part).lstrip("0") for part in game_id.strip().upper().split("_")]
