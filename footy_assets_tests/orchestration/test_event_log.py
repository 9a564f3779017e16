import subprocess
import sys
import time
from pathlib import Path
from queue import Queue

import dagster as dg
import pytest

from footy_assets.orchestration.event_log import PooledEventLogStorage
from footy_assets.orchestration.instance import open_instance
from footy_assets.storage.home import Home


@pytest.fixture
def instance(tmp_path, monkeypatch):
    monkeypatch.setenv("DAGSTER_HOME", "")  # restored afterwards, since opening an instance sets it
    with open_instance(Home(tmp_path / "home")) as instance:
        assert isinstance(instance.event_log_storage, PooledEventLogStorage)
        yield instance


def test_events_are_readable_by_dagsters_own_storage(instance):
    instance.report_runless_asset_event(dg.AssetMaterialization("plays", "planted"))
    Path(instance.root_directory, "dagster.yaml").write_text("telemetry: {enabled: false}")
    with dg.DagsterInstance.get() as stock_instance:
        assert not isinstance(stock_instance.event_log_storage, PooledEventLogStorage)
        event = stock_instance.get_latest_materialization_event(dg.AssetKey("plays"))
    assert event.asset_materialization.description == "planted"


def test_watcher_of_a_run_receives_each_event_at_once(instance):
    def log(message):
        instance.store_event(dg.EventLogEntry(None, "info", message, "run", time.time()))

    messages = Queue()
    log("first")
    instance.watch_event_logs("run", None, lambda event, cursor: messages.put(event.user_message))
    log("second")
    assert [messages.get(timeout=20), messages.get(timeout=20)] == ["first", "second"]


@pytest.mark.slow
def test_daemon_looks_for_backfills_every_two_seconds():
    program = """
import dagster._daemon.controller as controller
before = controller.DEFAULT_DAEMON_INTERVAL_SECONDS
import footy_assets.orchestration.event_log
print(before, controller.DEFAULT_DAEMON_INTERVAL_SECONDS)"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["30", "2"]
