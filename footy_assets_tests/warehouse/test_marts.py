"""dbt's models, built directly on the small league's ingested tables, and their figures on the real home."""

import io
import json

import pandas as pd
import pytest

from footy_assets.sources import pbp, reference
from footy_assets.sources.download import SourceFile
from footy_assets.storage.home import Home
from footy_assets.tables.catalog import get_all_tables
from footy_assets.tables.pbp import OPTIONAL_COLUMN_NAMES
from footy_assets.warehouse.dbt import parse_project, run_dbt
from footy_assets.warehouse.marts import build_marts, create_database
from footy_assets_tests.home_helpers import query

SEASON = 2023


@pytest.fixture(scope="module")
def dbt_home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("dbt_home"))
    home.claim()
    return home


@pytest.fixture(scope="module")
def raw_tables(small_league):
    def get_file(name):
        return SourceFile("", small_league / f"{name}.parquet", name)

    games = reference.ingest_schedule(get_file("schedules/games")).tables["games"]
    return {
        "raw_pbp": pbp.ingest_plays(get_file(f"pbp/play_by_play_{SEASON}"), SEASON).tables["raw_pbp"],
        **reference.ingest_roster(get_file(f"rosters/roster_{SEASON}"), SEASON).tables,
        **reference.ingest_players(get_file("players/players")).tables,
        "games": games[games["season"] == SEASON],
    }


@pytest.fixture(scope="module")
def marts(raw_tables, dbt_home):
    return read_marts(raw_tables, dbt_home)


def read_marts(raw_tables, home):
    output = build_marts(SEASON, raw_tables, home)
    assert [result.message for result in output.check_results if not result.passed] == []
    return {name.removesuffix(".parquet"): pd.read_parquet(io.BytesIO(data)) for name, data in output.files.items()}


def list_nodes(home, resource_type):
    nodes = json.loads((parse_project(home) / "manifest.json").read_text())["nodes"].values()
    return [node for node in nodes if node["resource_type"] == resource_type]


def test_dbt_unit_tests_pass(raw_tables, dbt_home, tmp_path):
    results = run_dbt(dbt_home, ["build", "--exclude-resource-type=test"], create_database(raw_tables, tmp_path))
    assert [(r.node.name, r.message) for r in results if r.status not in ("pass", "success")] == []
    assert sum(result.node.resource_type == "unit_test" for result in results) >= 7


def test_models_document_grain_and_columns(raw_tables, marts, dbt_home):
    for model in list_nodes(dbt_home, "model"):
        assert model["description"].startswith("One row for each"), model["name"]
        if model["name"] in marts:
            described = {name for name, column in model["columns"].items() if column["description"]}
            assert set(marts[model["name"]].columns) - set(raw_tables["raw_pbp"].columns) <= described, model["name"]


def test_every_mart_has_test_of_its_declared_key(marts, dbt_home):
    tested_keys = {
        node["attached_node"].rpartition(".")[2]: tuple(node["test_metadata"]["kwargs"]["columns"])
        for node in list_nodes(dbt_home, "test")
        if node["test_metadata"]["name"] == "unique_combination_of_columns"
    }
    assert tested_keys == {name: get_all_tables()[name].key for name in [*marts, "passes"]}


def test_team_efficiency_agrees_with_pandas(marts):
    plays = marts["plays"].query("season_type == 'REG'")
    snaps = plays[plays["play_type"].isin(["pass", "run"]) & plays["down"].notna()]
    teams = marts["team_efficiency"].query("season_type == 'REG'").set_index("team")
    assert teams["off_epa"].to_dict() == pytest.approx(snaps.groupby("posteam")["epa"].mean().to_dict())
    assert teams["def_epa"].to_dict() == pytest.approx(snaps.groupby("defteam")["epa"].mean().to_dict())
    assert teams["success_rate"].to_dict() == pytest.approx(
        (snaps["epa"] > 0).groupby(snaps["posteam"]).mean().to_dict()
    )


def test_play_by_play_alone_gives_complete_season_with_consistent_scores(raw_tables, dbt_home):
    absent_columns = dict.fromkeys(set(OPTIONAL_COLUMN_NAMES) - {"location"})
    plays_only = {name: rows[:0] for name, rows in raw_tables.items()}
    marts = read_marts(plays_only | {"raw_pbp": raw_tables["raw_pbp"].assign(**absent_columns)}, dbt_home)
    assert marts["season_coverage"]["is_complete"].tolist() == [True]
    assert marts["game_coverage"]["is_score_sound"].all()


def test_2024_row_counts_match_lecture(real_home):
    assert query(real_home, "select count(*) from plays where season = 2024") == [(49_492,)]
    assert query(real_home, "select count(*) from passes where season = 2024 and season_type = 'REG'") == [(17_740,)]


def test_2024_offense_ranking_matches_lecture(real_home):
    teams = "select team, round(all_plays_epa, 3) from team_efficiency where season = 2024 and season_type = 'ALL'"
    ranked = query(real_home, f"{teams} order by all_plays_epa desc")
    assert ranked[:5] == [("BAL", 0.143), ("BUF", 0.141), ("DET", 0.135), ("WAS", 0.115), ("TB", 0.103)]
    assert ranked[-1] == ("CLE", -0.151)


def test_2023_missing_games_warn_without_blocking(real_home):
    [warning] = [
        result for result in real_home.store.get_manifest("dbt_models", 2023).check_results if not result.passed
    ]
    assert "29 games have a result and no plays" in warning.message
    assert "2023_22_SF_KC" in warning.message
    assert query(real_home, "select season from season_coverage where not is_complete") == [(2025,)]
