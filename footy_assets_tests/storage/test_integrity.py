"""Any damaged file in a home is named by `footy status --verify`, causes no traceback, and is restored."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from footy_assets.cli.main import app
from footy_assets.errors import FootyError
from footy_assets.warehouse.status import get_status
from footy_assets_tests.home_helpers import backfill, hash_tables, query, rebuild

DAMAGE_KINDS = ("flip", "truncate", "delete")
RAW_ASSETS = ("raw_pbp", "raw_rosters", "games", "teams", "players")
READ_COMMANDS = (
    "status",
    "show passer_ratings",
    "ep --down 1 --distance 10 --yardline 50",
    "wp --down 1 --distance 10 --yardline 50",
)


def corrupt_file(path, kind, fraction):
    content = bytearray(path.read_bytes())
    bit_index = int(fraction * len(content) * 8)
    content[bit_index // 8] ^= 1 << bit_index % 8
    path.unlink()
    if kind != "delete":
        path.write_bytes(content if kind == "flip" else content[: bit_index // 8])


def list_stored_files(home):
    return sorted(path for path in home.store.root.rglob("*") if path.is_file())


def list_problems(home, check_digests=True):
    return "\n".join(get_status(home, datetime.now(UTC), check_digests).problems)


def run_in_process(command):
    """Return the exit status. Any exception that the entry point would print as a traceback propagates."""
    with suppress(FootyError):
        return app(command.split(), standalone_mode=False) or 0
    return 1


def test_damage_to_each_stored_file_is_named(loaded_home):
    assert list_problems(loaded_home) == ""
    for index, path in enumerate(list_stored_files(loaded_home)):
        content, kind = path.read_bytes(), DAMAGE_KINDS[index % 3]
        corrupt_file(path, kind, index * 0.618 % 1)
        assert str(path) in list_problems(loaded_home, check_digests=kind == "flip"), kind
        path.write_bytes(content)


@settings(max_examples=12, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 2**32))
def test_any_damaged_file_is_reported_and_restored(loaded_home, small_home, capsys, seed):
    random = Random(seed)
    path = random.choice(list_stored_files(loaded_home))
    corrupt_file(path, random.choice(DAMAGE_KINDS), random.random())
    assert run_in_process("status --verify") == 1
    assert str(path) in capsys.readouterr().out
    for command in READ_COMMANDS:
        run_in_process(command)
    is_raw = path.relative_to(loaded_home.store.root).parts[0] in RAW_ASSETS
    assert (backfill(loaded_home, 2023, 2024) if is_raw else rebuild(loaded_home)).failures == []
    assert hash_tables(loaded_home) == hash_tables(small_home)
    assert run_in_process("status --verify") == 0


@pytest.mark.parametrize("pattern", ["2023.json", "2023-*/raw_pbp.parquet"])
def test_rebuild_names_damaged_raw_data_and_keeps_its_season(loaded_home, small_home, pattern):
    [path] = (loaded_home.store.root / "raw_pbp").glob(pattern)
    corrupt_file(path, "flip", 0.5)
    assert any(str(path) in failure and "backfill" in failure for failure in rebuild(loaded_home).failures)
    assert query(loaded_home, "select distinct season from plays order by 1") == [(2023,), (2024,)]
    assert backfill(loaded_home, 2023).failures == []
    assert hash_tables(loaded_home) == hash_tables(small_home)
    assert list_problems(loaded_home) == ""


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("footy.json", "truncate"),
        ("footy.json", "delete"),
        ("warehouse.duckdb", "truncate"),
        ("warehouse.duckdb", "flip"),
    ],
)
def test_damaged_marker_or_warehouse_is_named_and_rebuilt(loaded_home, small_home, name, kind):
    corrupt_file(loaded_home.path / name, kind, 0.5)
    assert str(loaded_home.path / name) in list_problems(loaded_home, check_digests=kind == "flip")
    assert rebuild(loaded_home).failures == []
    assert hash_tables(loaded_home) == hash_tables(small_home)
    assert list_problems(loaded_home) == ""


def test_output_of_an_undeclared_asset_is_pruned_and_never_published(loaded_home, small_home):
    shutil.copytree(loaded_home.store.root / "team_ratings", loaded_home.store.root / "old_team_ratings")
    loaded_home.warehouse.unlink()
    assert rebuild(loaded_home).failures == []
    assert hash_tables(loaded_home) == hash_tables(small_home)
    assert not (loaded_home.store.root / "old_team_ratings").exists()
