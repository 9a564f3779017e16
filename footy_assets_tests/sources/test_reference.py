"""The schedule, teams, players and rosters."""

from functools import partial

import pandas as pd
import pytest

from footy_assets.sources import reference
from footy_assets_tests.sources.ingestion_helpers import (
    PBP_FILE_NAME,
    SEASON,
    clear_columns,
    fetch_file,
    get_failures,
    ingest_season,
    read_stored_table,
    store_table,
)

FILE_NAMES = {
    "games": "schedules/games.parquet",
    "teams": "teams/teams_colors_logos.parquet",
    "players": "players/players.parquet",
    "raw_rosters": f"rosters/roster_{SEASON}.parquet",
}
INGESTORS = {
    "games": reference.ingest_schedule,
    "teams": reference.ingest_teams,
    "players": reference.ingest_players,
    "raw_rosters": lambda file, stored=None: reference.ingest_roster(file, SEASON, stored),
}
CHECKS = {
    "games": reference.SCHEDULE_CHECKS,
    "teams": reference.TEAM_CHECKS,
    "players": reference.PLAYER_CHECKS,
    "raw_rosters": reference.ROSTER_CHECKS,
}


def ingest_table(name, stored_rows=None):
    return INGESTORS[name](fetch_file(FILE_NAMES[name]), stored_rows)


@pytest.mark.parametrize("name", FILE_NAMES)
def test_stored_table_is_ingested_unchanged_and_passes_declared_checks(source, tmp_path, name):
    first = ingest_table(name)
    expected = read_stored_table(first, name, tmp_path)
    second = INGESTORS[name](store_table(first, name, tmp_path), expected)
    pd.testing.assert_frame_equal(read_stored_table(second, name, tmp_path), expected)
    assert {result.check: result.passed for result in second.check_results} == dict.fromkeys(CHECKS[name], True)


@pytest.mark.parametrize(
    ("name", "change", "loss"),
    [
        ("games", lambda games: games[1:], "the results of 1 stored game"),
        ("games", lambda games: clear_columns(games, ["result"], games.index == 0), "the results of 1 stored game"),
        ("games", lambda games: games.drop(columns="spread_line"), "values of spread_line"),
        ("teams", lambda teams: teams[1:], "1 stored team"),
        ("players", lambda players: players.head(5), "stored players"),
        ("players", lambda players: players.assign(position=None), "values of position"),
        ("raw_rosters", lambda roster: roster.head(5), "stored players"),
        ("raw_rosters", lambda roster: roster.assign(position=""), "values of position"),
    ],
)
def test_shrunken_file_is_blocked_unless_accepted(source, tmp_path, name, change, loss):
    stored_rows = read_stored_table(ingest_table(name), name, tmp_path)
    source.edit(FILE_NAMES[name], change)
    output = ingest_table(name, stored_rows)
    assert output.is_blocked
    assert any(FILE_NAMES[name] in message and loss in message for message in get_failures(output).values())
    assert not ingest_table(name).is_blocked


def test_rescheduled_game_and_withdrawn_player_pass(source, tmp_path):
    store = partial(read_stored_table, directory=tmp_path)
    games, players = store(ingest_table("games"), "games"), store(ingest_table("players"), "players")
    unplayed_id = games["game_id"][games["result"].isna()].iloc[0]
    source.edit(FILE_NAMES["games"], lambda rows: rows.replace({"game_id": {unplayed_id: "2024_99_A_B"}}))
    source.edit(FILE_NAMES["players"], lambda rows: rows[1:])
    assert get_failures(ingest_table("games", games)) == get_failures(ingest_table("players", players)) == {}


def test_truncated_roster_warns_on_first_load(source):
    source.edit(FILE_NAMES["raw_rosters"], lambda roster: roster.head(5))
    assert "fewer than 11 players" in get_failures(ingest_table("raw_rosters"))[reference.FULL_ROSTERS_CHECK]


@pytest.mark.parametrize(("old", "new"), [("SD", "LAC"), ("STL", "LA"), ("OAK", "LV"), ("AZ", "ARI"), ("JAC", "JAX")])
def test_team_codes_are_normalized_in_every_file(source, source_plays, old, new):
    for file_name in (f"pbp/{PBP_FILE_NAME}", FILE_NAMES["games"], FILE_NAMES["raw_rosters"]):
        source.edit(file_name, lambda rows: rows.replace(source_plays["home_team"][0], old))
    tables = {"raw_pbp": ingest_season(), "games": ingest_table("games"), "raw_rosters": ingest_table("raw_rosters")}
    for name, output in tables.items():
        cells = output.tables[name].astype(str)
        assert cells.isin([new]).any(axis=None)
        assert not cells.isin([old]).any(axis=None)


def test_duplicate_roster_rows_resolve_to_latest_week(source):
    source.edit(FILE_NAMES["raw_rosters"], lambda roster: pd.concat([roster[:1].assign(week=30, team="NEW"), roster]))
    source_rows = pd.read_parquet(source.directory / FILE_NAMES["raw_rosters"])
    roster = ingest_table("raw_rosters").tables["raw_rosters"].set_index("gsis_id")
    assert len(roster) == len(source_rows) - 1
    assert roster["team"][source_rows["gsis_id"].iloc[0]] == "NEW"


def test_invalid_team_color_becomes_null(source):
    source.edit(FILE_NAMES["teams"], lambda teams: teams.assign(team_color="url(picture.png)", team_color2="#00ff7F"))
    teams = ingest_table("teams").tables["teams"]
    assert teams["team_color"].isna().all()
    assert set(teams["team_color2"]) == {"#00ff7F"}
