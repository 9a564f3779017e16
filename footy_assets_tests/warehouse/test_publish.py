import subprocess
import sys

import duckdb
import pandas as pd
import pytest

from footy_assets.asset_output import AssetOutput
from footy_assets.errors import CheckError, FootyError
from footy_assets.stats.scores import Score
from footy_assets.warehouse.contents import collect_references
from footy_assets.warehouse.publish import publish_warehouse
from footy_assets_tests.home_helpers import hash_tables, query, store_output


def publish(home):
    output = publish_warehouse(collect_references(home.store), home)
    store_output(home, "warehouse", output)
    return output


def edit_warehouse(home, statements):
    with duckdb.connect(home.warehouse) as connection:
        connection.execute(statements)


def test_edit_to_a_published_table_is_reverted(loaded_home, small_home):
    edit_warehouse(loaded_home, "delete from plays where season = 2023 and week = 1")
    publish(loaded_home)
    assert hash_tables(loaded_home) == hash_tables(small_home)


def test_objects_that_a_user_created_survive_each_publication(loaded_home):
    edit_warehouse(
        loaded_home,
        """create table notes as select 'mine' as text; create macro twice(x) as 2 * x;
        create schema club; create view club.seasons as select distinct season from plays""",
    )
    publish(loaded_home)
    loaded_home.store.delete_partition("dbt_models", 2023)
    publish(loaded_home)
    assert query(loaded_home, "select text, twice(season) from notes, club.seasons") == [("mine", 4048)]


def test_changes_still_in_the_write_ahead_log_survive(loaded_home):
    program = (
        "import duckdb, os, sys; c=duckdb.connect(sys.argv[1]); c.sql('create table notes as select 1'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, loaded_home.warehouse], check=True)
    assert (loaded_home.path / "warehouse.duckdb.wal").exists()
    publish(loaded_home)
    assert query(loaded_home, "from notes") == [(1,)]


def test_open_writer_blocks_publication_rather_than_losing_its_changes(loaded_home):
    program = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", program, loaded_home.warehouse]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        with pytest.raises(FootyError, match="open for writing"):
            publish(loaded_home)
        writer.communicate(b"\n")


def test_user_table_with_the_name_of_a_new_table_is_renamed(loaded_home):
    edit_warehouse(
        loaded_home,
        """delete from _footy.published_tables where name = 'player_war';
        create or replace table player_war as select 'mine' as text""",
    )
    assert "renamed to player_war_user_1" in publish(loaded_home).note
    assert query(loaded_home, "from player_war_user_1") == [("mine",)]
    assert query(loaded_home, "select count(war) > 0 from player_war") == [(True,)]


def test_table_that_is_no_longer_declared_is_dropped(loaded_home, small_home):
    edit_warehouse(
        loaded_home, "create table old as select 1; insert into _footy.published_tables values ('old', '[]')"
    )
    publish(loaded_home)
    assert hash_tables(loaded_home) == hash_tables(small_home)


def test_key_that_repeats_across_assets_blocks_publication(loaded_home):
    before = loaded_home.warehouse.read_bytes()
    for asset in ("first", "second"):
        store_output(loaded_home, asset, AssetOutput({"model_scores": pd.DataFrame([Score("a", "b", "c", "d", 1, 1)])}))
    with pytest.raises(CheckError, match=r"model_scores was not published.*a b c d"):
        publish(loaded_home)
    assert loaded_home.warehouse.read_bytes() == before


@pytest.mark.parametrize(("removed", "remaining"), [(2023, 2024), (2024, 2023)])
def test_season_that_has_left_the_store_leaves_the_warehouse(loaded_home, removed, remaining):
    loaded_home.store.delete_partition("dbt_models", removed)
    publish(loaded_home)
    assert query(loaded_home, "select distinct season from plays") == [(remaining,)]


def test_rewriting_every_table_reuses_the_space_of_the_old_ones(loaded_home, monkeypatch):
    size = loaded_home.warehouse.stat().st_size
    monkeypatch.setattr("footy_assets.warehouse.publish.compute_code_version", lambda name: "upgraded")
    publish(loaded_home)
    assert loaded_home.warehouse.stat().st_size < 1.3 * size


@pytest.mark.parametrize("old_season", [2023, 2024], ids=["earlier season's row", "own season's row"])
def test_changed_partition_replaces_its_rows_whatever_their_season(loaded_home, old_season):
    def store_rejection(partition, season, play_id):
        row = {"source": "test", "season": season, "game_id": "g", "old_game_id": "1", "play_id": play_id}
        output = AssetOutput({"rejected_plays": pd.DataFrame([row | {"reason": "planted"}])})
        store_output(loaded_home, "zz_last", output, partition)

    store_rejection(2023, 2023, 1)
    store_rejection(2024, old_season, 2)
    publish(loaded_home)
    store_rejection(2024, 2024, 3)
    publish(loaded_home)
    assert query(loaded_home, "select season, play_id from rejected_plays order by 2") == [(2023, 1), (2024, 3)]
