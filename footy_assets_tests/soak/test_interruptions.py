"""A backfill that is killed, runs out of disk or meets another leaves the old warehouse or the new one."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from footy_assets.storage.home import Home
from footy_assets_tests.cli_runner import COMMAND, build_environment
from footy_assets_tests.home_helpers import hash_tables

pytestmark = pytest.mark.soak
KILL_COUNT = 20


@pytest.fixture
def home(one_season, source, tmp_path):
    return Home(shutil.copytree(one_season.path, tmp_path / "home"))


@pytest.fixture(scope="module")
def usual_seconds(one_season, small_league, tmp_path_factory):
    home, start = Home(shutil.copytree(one_season.path, tmp_path_factory.mktemp("timed") / "home")), time.monotonic()
    assert start_backfill(home, nflverse=small_league).wait() == 0
    return time.monotonic() - start


def start_backfill(home, **settings):
    command = [*COMMAND, "backfill", "2024"]
    return subprocess.Popen(command, env=build_environment(home, **settings), start_new_session=True)


def assert_the_next_run_finishes(footy, home, small_home):
    result = footy("backfill", 2024, home=home)
    assert result.returncode == 0, result.stderr
    assert hash_tables(home) == hash_tables(small_home)
    assert footy("status", home=home).returncode == 0


@pytest.mark.parametrize("kill_index", range(KILL_COUNT))
def test_a_backfill_killed_at_any_moment_needs_no_repair(
    footy, home, one_season, small_home, usual_seconds, kill_index
):
    delay_seconds = usual_seconds * (kill_index + random.Random(kill_index).random()) / KILL_COUNT
    while (process := start_backfill(home)) and has_exited(process, delay_seconds):  # it beat the kill: retry earlier
        shutil.rmtree(home.path)
        shutil.copytree(one_season.path, home.path)
        delay_seconds *= 0.8
    os.killpg(process.pid, signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL
    assert hash_tables(home) in (hash_tables(one_season), hash_tables(small_home))
    assert_the_next_run_finishes(footy, home, small_home)


def has_exited(process, timeout_seconds):
    with suppress(subprocess.TimeoutExpired):
        process.wait(timeout_seconds)
    return process.poll() is not None


def test_two_backfills_at_once_both_succeed(home, small_home):
    assert [process.wait() for process in [start_backfill(home), start_backfill(home)]] == [0, 0]
    assert hash_tables(home) == hash_tables(small_home)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("free_mb", [0, 0.3, 1, 2, 4, 8])
def test_a_full_disk_is_named_and_needs_no_repair(footy, source, one_season, small_home, small_disk, free_mb):
    home = Home(shutil.copytree(one_season.path, small_disk / "home"))
    (filler_file := small_disk / "filler_file").write_bytes(
        bytes(shutil.disk_usage(small_disk).free - int(free_mb * 2**20))
    )
    result = footy("backfill", 2024, home=home)
    assert result.returncode == 1
    assert "disk is full" in result.stderr
    assert "Traceback" not in result.stderr
    assert hash_tables(home) in (hash_tables(one_season), hash_tables(small_home))
    filler_file.unlink()
    assert_the_next_run_finishes(footy, home, small_home)
