import json
from datetime import UTC, datetime

import pytest

from footy_assets.storage.files import write_json
from footy_assets.warehouse.status import get_status


def test_a_healthy_home_exits_with_zero_and_counts_its_games(small_home, footy):
    result = footy("status", "--format", "json", home=small_home)
    status = json.loads(result.stdout)
    assert result.returncode == 0
    assert [(s["season"], s["games_held"] == s["games_played"]) for s in status["seasons"]] == [
        (2023, True),
        (2024, True),
    ]
    assert "ep_model" in [model["model"] for model in status["models"]]


def test_an_empty_home_needs_attention(footy):
    assert footy("status").returncode == 1


def test_a_truncated_file_fails_the_command_plainly_and_shows_in_the_status(loaded_home, source, footy):
    before = loaded_home.warehouse.read_bytes()
    source.get_pbp_path(2024).write_bytes(source.get_pbp_path(2024).read_bytes()[:9000])
    for result in (footy("backfill", "2024"), footy("status")):
        assert result.returncode == 1
        assert "play_by_play_2024.parquet is truncated" in result.stdout + result.stderr
        assert "Traceback" not in result.stderr
    assert loaded_home.warehouse.read_bytes() == before


@pytest.mark.parametrize(
    ("last", "today", "stale"), [("09-18", "09-19", False), ("09-15", "09-19", True), ("06-15", "06-19", False)]
)
def test_refreshes_that_have_stopped_are_a_problem(loaded_home, last, today, stale):
    write_json(loaded_home.last_refresh, {"at": f"2024-{last}T10:00:00+00:00"})
    assert bool(get_status(loaded_home, datetime.fromisoformat(f"2024-{today}T12:00:00+00:00")).problems) == stale


def test_a_missing_warehouse_is_a_problem(loaded_home):
    loaded_home.warehouse.unlink()
    assert "footy rebuild" in get_status(loaded_home, datetime.now(UTC)).problems[0]


def test_verdict_is_the_first_line(small_home, footy):
    assert footy("status", home=small_home).stdout.startswith("No problems.")
