"""Ingest nflverse's schedule, teams, players and rosters. Each function also accepts the file that it stored."""

import pandas as pd

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.errors import CheckError
from footy_assets.field.teams import normalize_team_codes
from footy_assets.sources.download import SourceFile
from footy_assets.sources.nflverse_files import TEXT_CHECKS, read_nflverse_file
from footy_assets.sources.stored_comparison import (
    NO_GAMES_LOST_CHECK,
    NO_ROWS_LOST_CHECK,
    NO_VALUES_LOST_CHECK,
    check_no_data_lost,
    describe_loss,
    list_missing_ids,
)
from footy_assets.tables.nflverse import GAMES, PLAYERS, RAW_ROSTERS, TEAM_FILE, TEAMS
from footy_assets.tables.pbp import GAME_CONTEXT_COLUMNS
from footy_assets.tables.schema import Table
from footy_assets.text import format_truncated_list

FULL_ROSTERS_CHECK = "rosters_are_complete"
_COMMON_CHECKS = {NO_VALUES_LOST_CHECK: "No stored column has been emptied.", **TEXT_CHECKS}
SCHEDULE_CHECKS = {NO_GAMES_LOST_CHECK: "The schedule still has every stored result.", **_COMMON_CHECKS}
TEAM_CHECKS = {NO_ROWS_LOST_CHECK: "The file still has every stored team.", **_COMMON_CHECKS}
PLAYER_CHECKS = {NO_ROWS_LOST_CHECK: "The file still has nearly every stored player.", **_COMMON_CHECKS}
ROSTER_CHECKS = {FULL_ROSTERS_CHECK: "Warns of teams with too few players to field a side.", **PLAYER_CHECKS}

MAX_LOST_UNPLAYED_GAMES = 16  # one week; a rescheduled game gets a new id
MAX_LOST_PLAYER_FRACTION = 0.02  # nflverse merges and withdraws a few ids
MAX_EMPTIED_COUNT, MAX_EMPTIED_FRACTION = 3, 0.1  # of a column's stored values; a loss must exceed both
MIN_ROSTER_SIZE = 11

_OPTIONAL_GAME_COLUMNS = ("old_game_id", "location", *(column.name for column in GAME_CONTEXT_COLUMNS))
_OPTIONAL_PLAYER_COLUMNS = ("nfl_id", "position", "birth_date", "rookie_season", "draft_year", "draft_pick")
_OPTIONAL_ROSTER_COLUMNS = ("status", "week", "years_exp", "rookie_year", "draft_number")
_COLOR_COLUMNS = ("team_color", "team_color2")


def ingest_schedule(file: SourceFile, stored_games: pd.DataFrame | None = None) -> AssetOutput:
    """Return `games` from `file`, blocked if it has lost results or many unplayed games that `stored_games` has."""
    games, text_check = read_nflverse_file(file, GAMES, _OPTIONAL_GAME_COLUMNS)
    games = _drop_rows_without_id(games, "game_id", file).drop_duplicates("game_id", keep="last")
    losses = []
    if stored_games is not None and not stored_games.empty:
        has_result = stored_games["result"].notna()
        lost_results = list_missing_ids(games.dropna(subset="result"), stored_games[has_result], "game_id")
        lost_unplayed = list_missing_ids(games, stored_games[~has_result], "game_id")
        losses = describe_loss("the results of", lost_results)
        losses += (
            describe_loss("", lost_unplayed, "unplayed game") if len(lost_unplayed) > MAX_LOST_UNPLAYED_GAMES else []
        )
    check_results = [
        check_no_data_lost(NO_GAMES_LOST_CHECK, file.origin, losses),
        _check_no_values_lost(file, GAMES, games, stored_games),
        text_check,
    ]
    return AssetOutput({GAMES.name: games}, check_results=check_results)


def ingest_teams(file: SourceFile, stored_teams: pd.DataFrame | None = None) -> AssetOutput:
    """Return `teams` from `file`, with one row for each franchise, blocked if it lacks any of `stored_teams`."""
    teams, text_check = read_nflverse_file(file, TEAM_FILE, ("team", "team_abbr", *_COLOR_COLUMNS))
    teams["team_abbr"] = teams["team_abbr"].where(teams["team_abbr"].notna(), teams["team"])
    teams = _drop_rows_without_id(teams, "team_abbr", file)
    teams["team"] = normalize_team_codes(teams["team_abbr"])
    # The file also lists former cities, such as Oakland. The row under the current code has the current name.
    teams = teams.sort_values("team_abbr", key=lambda codes: codes != teams["team"], kind="stable")
    for name in _COLOR_COLUMNS:
        teams[name] = teams[name].where(teams[name].astype(str).str.fullmatch(r"#[0-9A-Fa-f]{6}"))
    teams = teams.drop_duplicates("team")
    losses = describe_loss("", list_missing_ids(teams, stored_teams, "team"), "team")
    check_results = [
        check_no_data_lost(NO_ROWS_LOST_CHECK, file.origin, losses),
        _check_no_values_lost(file, TEAMS, teams, stored_teams),
        text_check,
    ]
    return AssetOutput({TEAMS.name: teams}, check_results=check_results)


def ingest_players(file: SourceFile, stored_players: pd.DataFrame | None = None) -> AssetOutput:
    """Return `players` from `file`, with unique ids, blocked if it has shrunk against `stored_players`."""
    players, text_check = read_nflverse_file(file, PLAYERS, _OPTIONAL_PLAYER_COLUMNS)
    players = _drop_rows_without_id(players, "gsis_id", file)
    players = players.sort_values(["gsis_id", "nfl_id", "display_name"]).drop_duplicates("gsis_id")
    players["nfl_id"] = players["nfl_id"].mask(players["nfl_id"].duplicated())
    check_results = [
        check_no_data_lost(NO_ROWS_LOST_CHECK, file.origin, _describe_lost_players(players, stored_players)),
        _check_no_values_lost(file, PLAYERS, players, stored_players),
        text_check,
    ]
    return AssetOutput({PLAYERS.name: players}, check_results=check_results)


def ingest_roster(file: SourceFile, season: int, stored_roster: pd.DataFrame | None = None) -> AssetOutput:
    """Return `raw_rosters` of `season` from `file`, blocked if it has shrunk against `stored_roster`."""
    roster, text_check = read_nflverse_file(file, RAW_ROSTERS, _OPTIONAL_ROSTER_COLUMNS)
    roster = _drop_rows_without_id(roster, "gsis_id", file)
    if other_seasons := sorted(set(roster["season"].dropna().astype(int)) - {season}):
        raise CheckError(f"{file.origin} has rows of season {other_seasons[0]}, not only {season}. Use the right file.")
    # A player who changed teams can have several rows. Keep the latest.
    roster = roster.sort_values(["week", "team", "full_name"], na_position="first")
    roster = roster.drop_duplicates("gsis_id", keep="last").assign(season=season)
    check_results = [
        check_no_data_lost(NO_ROWS_LOST_CHECK, file.origin, _describe_lost_players(roster, stored_roster)),
        _check_no_values_lost(file, RAW_ROSTERS, roster, stored_roster),
        _check_roster_sizes(file, roster),
        text_check,
    ]
    return AssetOutput({RAW_ROSTERS.name: roster}, check_results=check_results)


def _drop_rows_without_id(rows: pd.DataFrame, id_column: str, file: SourceFile) -> pd.DataFrame:
    if rows[id_column].isna().all():
        raise CheckError(f"{file.origin} has no rows with a {id_column}. Fetch it again. The stored data is unchanged.")
    return rows.dropna(subset=id_column).reset_index(drop=True)


def _describe_lost_players(players: pd.DataFrame, stored_players: pd.DataFrame | None) -> list[str]:
    lost_ids = list_missing_ids(players, stored_players, "gsis_id")
    is_tolerated = stored_players is None or len(lost_ids) <= MAX_LOST_PLAYER_FRACTION * len(stored_players)
    return [] if is_tolerated else describe_loss("", lost_ids, "player")


def _check_no_values_lost(
    file: SourceFile, table: Table, rows: pd.DataFrame, stored_rows: pd.DataFrame | None
) -> CheckResult:
    """Return a blocking result that fails if a declared column was emptied on the rows that both frames have."""
    losses = []
    if stored_rows is not None and not stored_rows.empty:
        [key] = table.key
        names = [column.name for column in table.columns if column.name != key and column.name in stored_rows]
        counts = rows.loc[rows[key].isin(stored_rows[key]), names].count()
        stored_counts = stored_rows.loc[stored_rows[key].isin(rows[key]), names].count()
        losses = [
            f"{loss:,} of {stored_counts[name]:,} stored values of {name}"
            for name, loss in (stored_counts - counts).items()
            if loss > max(MAX_EMPTIED_COUNT, MAX_EMPTIED_FRACTION * stored_counts[name])
        ]
    return check_no_data_lost(NO_VALUES_LOST_CHECK, file.origin, losses)


def _check_roster_sizes(file: SourceFile, roster: pd.DataFrame) -> CheckResult:
    sizes = roster["team"].value_counts()
    teams = sorted(sizes.index[sizes < MIN_ROSTER_SIZE])
    message = (
        f"{file.origin} has fewer than {MIN_ROSTER_SIZE} players for {format_truncated_list(teams)}. "
        "Positions of unlisted players come from the players file until the source is corrected."
    )
    return CheckResult(FULL_ROSTERS_CHECK, not teams, message if teams else "")
