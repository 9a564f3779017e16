"""The same assets on Celery, with Postgres, Redis and two workers on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from benchmarks.dagster_ui import find_free_port, start_ui, wait_until
from footy_assets.storage.home import Home
from footy_assets_tests.cli_runner import COMMAND, build_environment
from footy_assets_tests.home_helpers import hash_tables

pytestmark = pytest.mark.cluster


@contextmanager
def run_in_background(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.fixture
def postgres():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    assert initdb, "Install Postgres: apt-get install postgresql"
    bin_directory, port = Path(initdb).resolve().parent, str(find_free_port())
    with tempfile.TemporaryDirectory() as directory:
        owner = {"cwd": directory}
        if os.geteuid() == 0:  # which Postgres refuses
            shutil.chown(directory, "postgres")
            owner["user"] = "postgres"
        subprocess.run([bin_directory / "initdb", "-D", "data", "-U", "footy", "-A", "trust"], check=True, **owner)
        with run_in_background(
            bin_directory / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", directory, **owner
        ):
            wait_until(
                lambda: subprocess.run([bin_directory / "pg_isready", "-h", "127.0.0.1", "-p", port]).returncode == 0
            )
            yield f"postgresql://footy@127.0.0.1:{port}/postgres"


@pytest.fixture
def redis(tmp_path):
    assert shutil.which("redis-server"), "Install Redis: apt-get install redis-server"
    port = str(find_free_port())
    with run_in_background("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", cwd=tmp_path):
        yield f"redis://127.0.0.1:{port}/0"


def test_two_workers_share_a_backfill_and_build_the_same_warehouse(source, small_home, postgres, redis, tmp_path):
    home, logs = Home.open(), [tmp_path / f"worker-{number}.log" for number in (1, 2)]
    variables = build_environment(home, postgres_url=postgres, celery_broker=redis)
    with ExitStack() as stack:
        for log in logs:
            stack.enter_context(
                run_in_background(*COMMAND, "worker", env=variables, stderr=stack.enter_context(log.open("w")))
            )
        ui = stack.enter_context(start_ui(COMMAND, variables))
        ui.backfill(2023, 2024)
        assert ui.wait_for_runs("load_season", 2) == ["SUCCESS", "SUCCESS"]
        wait_until(lambda: home.store.get_manifest("report") and hash_tables(home) == hash_tables(small_home))
        assert set(ui.wait_for_runs(None)) == {"SUCCESS"}
    assert hash_tables(home) == hash_tables(small_home)
    assert all("succeeded" in log.read_text() for log in logs)
    assert not (home.path / "dagster" / "history").exists()
