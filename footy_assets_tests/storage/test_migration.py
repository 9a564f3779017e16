"""A home that a released version built opens in this one."""

import json
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from footy_assets.storage.home import Home
from footy_assets.storage.migrations import FORMAT_VERSION
from footy_assets.warehouse.status import get_status
from footy_assets_tests.cli_runner import COMMAND, build_environment
from footy_assets_tests.home_helpers import query, rebuild

RELEASE_COMMITS = {1: "84d1111"}
RAW_TABLES = ("raw_pbp", "raw_rosters", "games", "teams", "players")


@pytest.fixture(scope="module", params=RELEASE_COMMITS)
def released_home(request, tmp_path_factory, small_league):
    checkout = tmp_path_factory.mktemp("release")
    archive = ["git", "archive", RELEASE_COMMITS[request.param], "footy_assets", "dbt_project"]
    exported = subprocess.run(archive, cwd=Path(__file__).parents[2], capture_output=True)
    if exported.returncode:
        pytest.skip("needs the git history")
    subprocess.run(["tar", "-x"], input=exported.stdout, cwd=checkout, check=True)
    environment = build_environment(checkout / "home", nflverse=small_league) | {"PYTHONPATH": str(checkout)}
    subprocess.run([*COMMAND, "backfill", "2023", "2024"], cwd=checkout, env=environment, check=True)
    assert json.loads((checkout / "home/footy.json").read_text())["format_version"] == request.param
    return Home(checkout / "home")


def test_released_home_is_read_without_being_written(released_home, footy):
    before = {path: path.stat().st_mtime_ns for path in released_home.path.rglob("*")}
    for command in ("status --verify", "show passer_ratings", "show passes"):
        result = footy(*command.split(), home=released_home)
        assert result.returncode == 0, result.stdout + result.stderr
    assert "footy rebuild" in footy("ep", "--down", 1, "--distance", 10, "--yardline", 50, home=released_home).stderr
    assert {path: path.stat().st_mtime_ns for path in released_home.path.rglob("*")} == before


def test_released_home_migrates_without_a_source_and_keeps_its_data(released_home, small_home, tmp_path):
    home = Home(shutil.copytree(released_home.path, tmp_path / "home"))
    with duckdb.connect(home.warehouse) as connection:
        connection.execute("create table notes as select 'mine' as text")
    assert rebuild(home).failures == []
    assert json.loads((home.path / "footy.json").read_text())["format_version"] == FORMAT_VERSION
    for table in RAW_TABLES:
        stored = released_home.store.read_table(table)
        pd.testing.assert_frame_equal(home.store.read_table(table)[list(stored)], stored, check_dtype=False)
    ratings = (
        "select season, metric, player_id, round(adjusted, 6) from passer_ratings where metric = 'epa' order by all"
    )
    assert query(home, ratings) == query(small_home, ratings)
    assert query(home, "from notes") == [("mine",)]
    assert not query(home, "from duckdb_tables() where table_name like '%user%'")
    assert get_status(home, datetime.now(UTC), check_digests=True).problems == []
