"""The Dagster instance, which is kept in the home."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from filelock import Timeout

from footy_assets.orchestration.partitions import register_seasons
from footy_assets.storage.files import write_text
from footy_assets.storage.home import DAGSTER_CONFIG_HEADER, Home

MAX_CONCURRENT_RUNS = 2
MAX_RUN_SECONDS = 2 * 3600
RETAINED_RUN_COUNT = 200
PRUNED_RUN_BATCH_SIZE = 50
UPDATE_LOCK = "update"
COMMAND_TAG = "footy/under_lock"  # on the runs of a command that holds UPDATE_LOCK; none is alive once it is free
INTERRUPTED_TAG = "footy/interrupted"
PARTITION_TAG = "dagster/partition"
_ACTIVE_STATUSES = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
FINISHED_STATUSES = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


def prepare_instance(home: Home) -> Path:
    """Create the instance of `home`, select it for this process and its children, and return its directory."""
    home.claim()
    directory = home.path / "dagster"
    os.environ.update(FOOTY_HOME=str(home.path), DAGSTER_HOME=str(directory), DAGSTER_DISABLE_TELEMETRY="1")
    if url := home.load_settings().postgres_url:  # SQLAlchemy's default driver is not the one that Dagster installs
        os.environ["FOOTY_POSTGRES_URL"] = f"postgresql+psycopg2://{url.split('://', 1)[-1]}"
    text = DAGSTER_CONFIG_HEADER + yaml.safe_dump(_build_configuration(home))
    with home.lock("dagster"):
        path = directory / "dagster.yaml"
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            write_text(path, text)
        if not (directory / "ready").exists():  # Dagster cannot finish SQLite files that a killed process began
            for name in ("history", "schedules"):
                shutil.rmtree(directory / name, ignore_errors=True)
            with dg.DagsterInstance.get() as instance:
                instance.get_runs_count(), instance.all_asset_keys(), instance.all_instigator_state()
            (directory / "ready").touch()
    return directory


def open_instance(home: Home) -> dg.DagsterInstance:
    """Return the instance of `home`, with a partition for each season."""
    prepare_instance(home)
    instance = dg.DagsterInstance.get()
    register_seasons(instance, date.today())
    return instance


def release_runs(instance: dg.DagsterInstance, of_commands: bool) -> None:
    """Fail the active runs of commands, or else of the UI. A killed process leaves them holding slots in the queue."""
    for run in instance.get_runs(dg.RunsFilter(statuses=_ACTIVE_STATUSES)):
        if (COMMAND_TAG in run.tags) == of_commands:
            instance.add_run_tags(run.run_id, {INTERRUPTED_TAG: "true"})
            instance.report_run_failed(run, "The process that ran this was stopped. Nothing stored was lost.")


def release_runs_of_dead_commands(instance: dg.DagsterInstance, home: Home) -> None:
    """Fail the active runs of commands, unless a command is still running on `home`."""
    with suppress(Timeout), home.lock(UPDATE_LOCK).acquire(blocking=False):
        release_runs(instance, of_commands=True)


def prune_run_history(instance: dg.DagsterInstance) -> None:
    """Delete finished runs beyond the latest RETAINED_RUN_COUNT, except those with an asset's latest events."""
    finished_runs = dg.RunsFilter(statuses=FINISHED_STATUSES)
    if instance.get_runs_count(finished_runs) <= RETAINED_RUN_COUNT + PRUNED_RUN_BATCH_SIZE:
        return
    latest_run_ids = set()
    for key in instance.get_asset_keys():
        ids = list(instance.get_latest_storage_id_by_partition(key, dg.DagsterEventType.ASSET_MATERIALIZATION).values())
        latest = instance.fetch_materializations(dg.AssetRecordsFilter(key, storage_ids=ids or None), len(ids) or 1)
        latest_run_ids |= {record.run_id for record in (*latest.records, *instance.fetch_observations(key, 1).records)}
    run_ids = [run.run_id for run in instance.get_runs(finished_runs)]
    _delete_runs(instance, set(run_ids[RETAINED_RUN_COUNT:]) - latest_run_ids)


def delete_partition_runs(instance: dg.DagsterInstance, keys: Collection[dg.AssetKey], season: int) -> None:
    """Delete the runs that materialized `keys` for `season`, so that the UI shows the partition as missing."""
    filters = (dg.AssetRecordsFilter(key, asset_partitions=[str(season)]) for key in keys)
    _delete_runs(instance, {r.run_id for f in filters for r in instance.fetch_materializations(f, 1000).records})
    instance.wipe_asset_cached_status(list(keys))


def _delete_runs(instance: dg.DagsterInstance, run_ids: Collection[str]) -> None:
    for run_id in filter(None, run_ids):
        instance.delete_run(run_id)
        for path in Path(instance.root_directory).glob(f"history/runs/{run_id}.db*"):
            path.unlink()  # Dagster empties a run's SQLite file, but leaves it


def _build_configuration(home: Home) -> dict[str, Any]:
    one_run_per_season = {"key": PARTITION_TAG, "value": {"applyLimitPerUniqueValue": True}, "limit": 1}
    runs = {"max_concurrent_runs": MAX_CONCURRENT_RUNS, "tag_concurrency_limits": [one_run_per_season]}
    configuration: dict[str, Any] = {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        "concurrency": {"runs": runs},
        "run_queue": {"dequeue_interval_seconds": 1},
        "python_logs": {"python_log_level": "WARNING"},  # or each event is also printed in the UI's terminal
        "run_monitoring": {"enabled": True, "max_runtime_seconds": MAX_RUN_SECONDS},
        "retention": {name: {"purge_after_days": {"skipped": 1, "success": 30}} for name in ("sensor", "schedule")},
        # Capturing each step's output starts two helper processes, and footy's steps print nothing.
        "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
    }
    if home.load_settings().postgres_url:
        configuration["storage"] = {"postgres": {"postgres_url": {"env": "FOOTY_POSTGRES_URL"}}}
    else:
        configuration["event_log_storage"] = {
            "module": "footy_assets.orchestration.event_log",
            "class": "PooledEventLogStorage",
            "config": {"base_dir": str(home.path / "dagster" / "history" / "runs")},
        }
    return configuration
