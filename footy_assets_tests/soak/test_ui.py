import shutil

import psutil
import pytest

from benchmarks.dagster_ui import start_ui, wait_until
from footy_assets.storage.home import Home
from footy_assets_tests.cli_runner import COMMAND, build_environment
from footy_assets_tests.home_helpers import hash_tables

pytestmark = pytest.mark.soak


def test_a_killed_ui_restarts_with_an_empty_run_queue(source, small_home):
    home = Home.open()
    with start_ui(COMMAND, build_environment(home)) as ui:
        ui.backfill(2023, 2024)
        wait_until(lambda: ui.list_run_statuses("load_season") == ["STARTED", "STARTED"])
        ui.kill_all_processes()
    with start_ui(COMMAND, build_environment(home)) as ui:
        ui.backfill(2023, 2024)
        assert ui.wait_for_runs("load_season", 4) == ["SUCCESS", "SUCCESS", "FAILURE", "FAILURE"]
        wait_until(lambda: home.warehouse.exists() and hash_tables(home) == hash_tables(small_home))


def test_the_ui_listens_on_loopback_alone_and_dies_with_its_command(source, one_season, tmp_path):
    home = Home(shutil.copytree(one_season.path, tmp_path / "home"))
    with start_ui(COMMAND, build_environment(home)) as ui:
        ui.backfill(2024)
        wait_until(lambda: ui.list_run_statuses("load_season")[:1] == ["STARTED"])
        children = ui.list_descendants()
        sockets = [connection for child in children for connection in child.net_connections()]
        assert {connection.laddr.ip for connection in sockets} == {"127.0.0.1"}
        ui.process.kill()
        wait_until(lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children), 90)


def test_the_refresh_job_fills_an_empty_home(source, small_home):
    home = Home.open()
    with start_ui(COMMAND, build_environment(home)) as ui:
        ui.launch_job("refresh")
        wait_until(lambda: home.store.get_manifest("report") and hash_tables(home) == hash_tables(small_home))
        assert set(ui.wait_for_runs(None)) == {"SUCCESS"}
