import shutil
import signal
import subprocess

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

from footy_assets import load_table
from footy_assets.ratings import teams
from footy_assets.storage.home import Home
from footy_assets_tests.cli_runner import COMMAND
from footy_assets_tests.home_helpers import backfill, hash_tables, open_runner, query, rebuild, refresh
from footy_assets_tests.source_helpers import SCHEDULE, ReleaseServer


def drop_last_game(plays):
    return plays[plays["game_id"] != plays["game_id"].iloc[-1]]


def test_a_second_backfill_changes_nothing(loaded_home):
    before = loaded_home.warehouse.stat().st_mtime_ns
    assert backfill(loaded_home, 2023, 2024).run_count == 0
    assert loaded_home.warehouse.stat().st_mtime_ns == before


def test_seasons_loaded_in_another_order_give_the_same_warehouse(small_home, source):
    home = Home.open()
    backfill(home, 2024)
    backfill(home, 2023)
    assert hash_tables(home) == hash_tables(small_home)


def test_a_backfill_continues_after_failed_seasons_and_names_them(source):
    source.edit(2023, lambda plays: plays.drop(columns="posteam"))
    home = Home.open()
    missing, broken = backfill(home, 2022, 2023, 2024).failures
    assert "play_by_play_2022.parquet does not exist" in missing
    assert "play_by_play_2023.parquet is missing the column posteam" in broken
    assert query(home, "select distinct season from plays") == [(2024,)]


def test_a_failed_season_leaves_the_warehouse_as_it_was(loaded_home, source):
    before = loaded_home.warehouse.read_bytes()
    source.edit(2024, lambda plays: plays.assign(down=9))
    assert "down is impossible" in backfill(loaded_home, 2024).failures[0]
    assert loaded_home.warehouse.read_bytes() == before


def test_a_correction_rebuilds_only_its_season_and_reaches_past_an_open_reader(loaded_home, source):
    play = "from plays where season = 2024 and is_pass order by game_id, play_order limit 1"
    [(game, play_id, epa)] = query(loaded_home, f"select game_id, play_id, epa {play}")
    values = load_table("play_values", columns=["own_ep"])
    before = {(r.asset, r.partition_key): r for r in loaded_home.store.list_manifests()}
    source.edit(2024, lambda p: p.assign(epa=p["epa"].mask((p["game_id"] == game) & (p["play_id"] == play_id), 5.0)))
    with duckdb.connect(loaded_home.warehouse, read_only=True) as notebook:
        assert refresh(loaded_home).failures == []
        assert notebook.sql(f"select epa {play}").fetchall() == [(epa,)]
        assert query(loaded_home, f"select epa {play}") == [(5.0,)]
    rebuilt = {
        (r.asset, r.partition_key)
        for r in loaded_home.store.list_manifests()
        if r != before.get((r.asset, r.partition_key))
    }
    assert ("passer_ratings", "2024") in rebuilt
    assert not rebuilt & {("raw_pbp", "2023"), ("dbt_models", "2023"), ("passer_ratings", "2023"), ("ep_model", "all")}
    pd.testing.assert_frame_equal(load_table("play_values", columns=["own_ep"]), values)
    for table in ("plays", "passes"):
        stored = loaded_home.store.read_table(table, columns=["game_id", "play_order", "epa"])
        pd.testing.assert_frame_equal(load_table(table, columns=list(stored)), stored, check_dtype=False)


def test_metadata_only_change_does_not_rebuild_downstream_assets(loaded_home, source):
    marts = loaded_home.store.get_manifest("dbt_models", 2024)
    pq.write_table(
        pq.read_table(source.get_pbp_path(2024)).replace_schema_metadata({"timestamp": "later"}),
        source.get_pbp_path(2024),
    )
    refresh(loaded_home)
    assert loaded_home.store.get_manifest("dbt_models", 2024) == marts


def test_lost_games_block_until_they_are_accepted(loaded_home, source):
    [(game_count,)] = query(loaded_home, "select count(distinct game_id) from plays")
    lost = pd.read_parquet(source.get_pbp_path(2024))["game_id"].iloc[-1]
    source.edit(2024, drop_last_game)
    [failure] = refresh(loaded_home).failures
    assert lost in failure
    assert "--accept-lost-games" in failure
    assert query(loaded_home, "select count(distinct game_id) from plays") == [(game_count,)]
    assert refresh(loaded_home, accept_lost_games=True).failures == []
    assert query(loaded_home, "select count(distinct game_id) from plays") == [(game_count - 1,)]
    [warning] = [
        result for result in loaded_home.store.get_manifest("dbt_models", 2024).check_results if not result.passed
    ]
    assert f"1 games have a result and no plays: {lost}" in warning.message


def test_a_schedule_that_has_lost_stored_games_is_rejected(loaded_home, source):
    source.edit(SCHEDULE, lambda games: games[games["season"] == 2024])
    [failure] = refresh(loaded_home).failures
    assert "games.parquet has lost" in failure


def test_a_new_season_is_skipped_until_it_is_published_and_an_unchanged_refresh_downloads_nothing(source, tmp_path):
    home, unpublished = Home.open(), shutil.move(source.get_pbp_path(2024), tmp_path)
    with ReleaseServer(source.directory) as server:
        first = refresh(home, nflverse=server.address)
        assert first.failures == []
        assert "2024 is not published yet, and was skipped." in first.notes
        assert home.store.list_seasons("plays") == [2023]
        shutil.move(unpublished, source.get_pbp_path(2024))
        refresh(home, nflverse=server.address)
        assert home.store.list_seasons("plays") == [2023, 2024]
        assert len(server.bodies) == len(set(server.bodies))
        server.bodies.clear()
        assert refresh(home, nflverse=server.address).run_count == 0
        assert server.bodies == []


def test_requests_stop_after_three_unreachable_files_and_nothing_is_lost(loaded_home, source):
    before = hash_tables(loaded_home)
    with ReleaseServer(source.directory) as server:
        server.faults = [500] * 100
        failures = refresh(loaded_home, nflverse=server.address, download_backoff_seconds=0).failures
    assert "500 Internal Server Error" in failures[0]
    assert server.requests == 12
    assert hash_tables(loaded_home) == before


def test_everything_is_rebuilt_from_the_raw_data_without_a_source(loaded_home, small_home, source):
    shutil.rmtree(source.directory)
    loaded_home.warehouse.unlink()
    for asset in loaded_home.store.root.iterdir():
        if asset.name not in ("raw_pbp", "raw_rosters", "games", "teams", "players"):
            shutil.rmtree(asset)
    assert rebuild(loaded_home).failures == []
    assert hash_tables(loaded_home) == hash_tables(small_home)


def test_a_game_whose_score_does_not_add_up_warns_by_name(loaded_home, source):
    game_id = pd.read_parquet(source.get_pbp_path(2024))["game_id"].iloc[0]
    source.edit(SCHEDULE, lambda games: games.assign(home_score=games["home_score"] + (games["game_id"] == game_id)))
    assert backfill(loaded_home, 2024).failures == []
    assert query(loaded_home, "select game_id from game_coverage where has_plays and not is_score_sound") == [
        (game_id,)
    ]
    [warning] = [r for r in loaded_home.store.get_manifest("dbt_models", 2024).check_results if not r.passed]
    assert game_id in warning.message


def test_touchdown_credited_to_the_wrong_team_changes_no_rating(loaded_home, source):
    before = hash_tables(loaded_home)
    plays = pd.read_parquet(source.get_pbp_path(2024))
    score = plays[plays["td_team"] == plays["posteam"]].dropna(subset="td_team").iloc[0]
    source.edit(2024, lambda p: p.assign(td_team=p["td_team"].mask(p.index == score.name, score["defteam"])))
    assert backfill(loaded_home, 2024).failures == []
    assert query(loaded_home, "select distinct game_id from repaired_plays") == [(score["game_id"],)]
    assert hash_tables(loaded_home)["passer_ratings"] == before["passer_ratings"]


def test_play_by_play_alone_is_enough_for_ratings(source):
    for name in ("schedules", "players", "teams", "rosters"):
        shutil.rmtree(source.directory / name)
    home = Home.open()
    assert backfill(home, 2023).failures == []
    assert load_table("passer_ratings")["name"].notna().sum() > 4


def test_ctrl_c_stops_the_backfill_and_not_just_one_season(source, monkeypatch):
    monkeypatch.setattr("footy_assets.sources.pbp.ingest_plays", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        backfill(Home.open(), 2023, 2024)
    assert Home.open().store.list_manifests("raw_rosters", 2024) == Home.open().store.list_failures() == []


def test_asset_that_fails_for_one_season_holds_back_nothing_else(loaded_home, source, monkeypatch):
    def rate_or_raise(season, *arguments, rate_teams=teams.rate_teams):
        if season == 2023:
            raise ZeroDivisionError("planted")
        return rate_teams(season, *arguments)

    monkeypatch.setattr(teams, "rate_teams", rate_or_raise)
    loaded_home.store.delete_partition("team_ratings", 2023)
    loaded_home.store.delete_partition("team_ratings", 2024)
    assert rebuild(loaded_home).failures == ["team_ratings: 2023: ZeroDivisionError: planted"]
    rated_seasons = "select distinct season from team_efficiency where off_rating is not null order by 1"
    assert query(loaded_home, rated_seasons) == [(2024,)]


def test_removed_season_leaves_every_table_and_no_refresh_loads_it_again(loaded_home, source):
    refresh(loaded_home)
    with open_runner(loaded_home) as runner:
        runner.remove(["raw_pbp", "raw_rosters"], 2023)
    assert runner.failures == refresh(loaded_home).failures == []
    assert not loaded_home.store.list_manifests(partition_key=2023)
    for table in ("plays", "passer_ratings", "player_war", "play_values"):
        assert (2023,) not in query(loaded_home, f"select distinct season from {table}")
    assert query(loaded_home, "select count(*) from ep_curves") == [(0,)]  # 2023 was the only completed season


def test_remove_asks_first_and_names_what_is_stored(loaded_home, footy):
    assert "It has 2023, 2024." in footy("remove", "--season", 2020).stderr
    assert "has no pass tracking" in footy("remove", "--pass-tracking").stderr
    declined = subprocess.run([*COMMAND, "remove", "--season", "2023"], input=b"n\n", capture_output=True)
    assert (declined.returncode, b"Delete the play-by-play of 2023" in declined.stderr) == (1, True)
    assert loaded_home.store.list_seasons("raw_pbp") == [2023, 2024]
