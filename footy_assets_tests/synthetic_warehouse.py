"""A warehouse of a few invented plays, and the commands run on it inside the test's process."""

import json

import duckdb
import pandas as pd
from typer.testing import CliRunner

from footy_assets.cli.main import app

GAME_ID = "2020_01_AAA_BBB"
AWAY_BALL, HOME_BALL = {"posteam": "AAA", "defteam": "BBB"}, {"posteam": "BBB", "defteam": "AAA"}
RUN = {"play_type": "run", "is_pass": False, "is_dropback": False, "is_designed_run": True}
_DEFAULT_PLAY = {
    **{"season": 2020, "season_type": "REG", "week": 1, "game_id": GAME_ID, "away_team": "AAA", "home_team": "BBB"},
    **AWAY_BALL,
    **{"qtr": 1.0, "half_seconds_remaining": 1800.0, "down": 1.0, "ydstogo": 10.0, "yardline_100": 50.0},
    **{"play_type": "pass", "is_pass": True, "is_dropback": True, "is_designed_run": False, "is_two_point_try": False},
    **{"desc": "A play.", "epa": 0.0, "wp": 0.5, "sack": 0.0, "yards_gained": 0.0},
    **{"posteam_score": 0.0, "defteam_score": 0.0},
}


def build_kick(play_type, **columns):
    """Return the columns of a play that is neither a run nor a dropback."""
    return {"play_type": play_type, "is_pass": False, "is_dropback": False, **columns}


def create_tables(connection, plays, score=(0, 0), **tables):
    """Create `plays` from rows of overrides to a first-down pass by AAA at BBB, whose final `score` is (away, home).

    `tables` are further tables, or replacements for the default ones, as lists of rows.
    """
    rows = [_DEFAULT_PLAY | {"play_order": i, "play_id": 10 * i} | row for i, row in enumerate(plays, start=1)]
    game = {"game_id": GAME_ID, "season": 2020, "week": 1, "gameday": "2020-09-13", "away_team": "AAA"}
    defaults = {
        "plays": [row | {"is_success": row["epa"] > 0} for row in rows],
        "games": [game | {"home_team": "BBB", "away_score": score[0], "home_score": score[1]}],
        "teams": [{"team": "AAA", "team_name": "Alder Bay Otters"}, {"team": "BBB", "team_name": "Birch Hill Herons"}],
        "season_players": [{"season": 2020, "player_id": "p1", "name": "Pat Quill", "position": "WR"}],
    }
    for name, table_rows in (defaults | tables).items():
        connection.from_df(pd.DataFrame(table_rows)).create(name)
    connection.execute(
        "create table team_games as "
        "select distinct season, week, game_id, posteam as team, defteam as opponent from plays"
    )


def write_warehouse(directory, plays, **options):
    """Write `create_tables(plays, **options)` as the warehouse of the home `directory`, and return `directory`."""
    directory.mkdir(exist_ok=True)
    with duckdb.connect(directory / "warehouse.duckdb") as connection:
        create_tables(connection, plays, **options)
    return directory


def run_in_process(home_path, *arguments):
    """Return the standard output of the command in an 80-column terminal. Its exception is raised."""
    result = CliRunner().invoke(app, ["--home", str(home_path), *map(str, arguments)], env={"COLUMNS": "80"})
    if result.exception:
        raise result.exception
    return result.stdout


def run_for_json(home_path, *arguments):
    return json.loads(run_in_process(home_path, *arguments, "--format", "json"))
