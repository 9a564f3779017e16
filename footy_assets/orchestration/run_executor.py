"""Execute the runs of a RunQueue in this process and a worker, and summarize them."""

import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache

import dagster as dg

from footy_assets.orchestration import jobs
from footy_assets.orchestration.events import NO_DATA_DESCRIPTION
from footy_assets.orchestration.instance import COMMAND_TAG, open_instance
from footy_assets.pipeline.inputs import list_step_assets
from footy_assets.pipeline.run_queue import RunQueue, RunSpec
from footy_assets.storage.home import Home
from footy_assets.warehouse.dbt import load_manifest

_INTERRUPT_CLASSES = ("DagsterExecutionInterruptedError", "KeyboardInterrupt")
_definitions: list[dg.Definitions] = []  # built once in each process; the home is passed to each run as config


@dataclass
class RunSummary:
    """Messages for the user, and the steps that changed their data or were abandoned."""

    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    changed_names: set[str] = field(default_factory=set)
    abandoned_names: set[str] = field(default_factory=set)


def execute_queue(
    queue: RunQueue,
    home: Home,
    instance: dg.DagsterInstance,
    accept_lost_games: bool,
    pool: ProcessPoolExecutor | None,
) -> list[RunSummary]:
    """Execute every run of `queue` in this process and the worker of `pool`, if any, and return their summaries."""
    summaries: list[RunSummary] = []

    def execute_worker_runs(pool: ProcessPoolExecutor) -> None:
        try:
            if pool.submit(_prepare_worker, home).exception():  # this process stopped the pool, or will fail alike
                return
            while queue.has_worker and (run := queue.take(is_worker=True)):
                summaries.append(summary := execute_worker_run(pool, run))
                queue.finish(run, summary.changed_names, summary.abandoned_names)
        except BrokenExecutor:
            return  # the worker died while it was importing
        finally:
            queue.detach_worker()

    def execute_worker_run(pool: ProcessPoolExecutor, run: RunSpec) -> RunSummary:
        try:
            return pool.submit(_execute_in_worker, run, home, accept_lost_games).result()
        except Exception as error:
            queue.detach_worker()
            return RunSummary([f"footy's worker process failed ({error}). Check the free memory, and rerun."])

    if pool:
        queue.attach_worker()
        threading.Thread(target=execute_worker_runs, args=(pool,), daemon=True).start()
    try:
        while run := queue.take():
            summaries.append(summary := _execute_run(run, home, instance, accept_lost_games))
            queue.finish(run, summary.changed_names, summary.abandoned_names)
    finally:
        queue.cancel()
    return summaries


@cache
def _open_worker_instance(home: Home) -> dg.DagsterInstance:
    return open_instance(home)


def _prepare_worker(home: Home) -> None:
    _open_worker_instance(home)
    _load_definitions(home)
    load_manifest(home)


def _load_definitions(home: Home) -> dg.Definitions:
    if not _definitions:
        _definitions.append(jobs.build_definitions(home))
    return _definitions[0]


def _execute_in_worker(run: RunSpec, home: Home, accept_lost_games: bool) -> RunSummary:
    return _execute_run(run, home, _open_worker_instance(home), accept_lost_games)


def _execute_run(run: RunSpec, home: Home, instance: dg.DagsterInstance, accept_lost_games: bool) -> RunSummary:
    source_names = [name for name in run.names if jobs.load_declarations()[name].is_source]
    job_name = jobs.LOAD_SEASON if run.season else jobs.LOAD_REFERENCE if source_names else jobs.BUILD_LEADERBOARDS
    ingest_config = {"config": {"accept_lost_games": accept_lost_games, "offline": run.offline}}
    run_config = {
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
        "resources": {"store": {"config": {"home": str(home.path)}}},
        "ops": dict.fromkeys(source_names, ingest_config),
    }
    old_versions = _list_data_versions(home, run)
    job = _load_definitions(home).resolve_job_def(job_name)
    result = job.execute_in_process(
        run_config,
        instance=instance,
        partition_key=str(run.season) if run.season else None,
        asset_selection=list(map(dg.AssetKey, list_step_assets(run.names))),
        tags={COMMAND_TAG: "true"},
        raise_on_error=False,
    )
    summary = _summarize_result(result, run)
    summary.changed_names = {name for name, new in _list_data_versions(home, run).items() if new != old_versions[name]}
    return summary


def _list_data_versions(home: Home, run: RunSpec) -> dict[str, list[str]]:
    return {name: [m.data_version for m in home.store.list_manifests(name, run.season or "*")] for name in run.names}


def _summarize_result(result: dg.ExecuteInProcessResult, run: RunSpec) -> RunSummary:
    errors = (getattr(event.event_specific_data, "error", None) for event in result.all_events if event.is_failure)
    if any(error and error.cls_name in _INTERRUPT_CLASSES for error in errors):
        raise KeyboardInterrupt  # Dagster reports Ctrl-C as one run's failure, but it must stop the later runs too
    summary = RunSummary()
    for event in result.all_events:
        label = f"{run.season} ({event.step_key})" if run.season else event.step_key
        if event.is_step_materialization:
            note = event.step_materialization_data.materialization.metadata.get("note")
            summary.notes += str(note.value).splitlines() if note else []
        elif event.is_asset_observation:
            observation = event.asset_observation_data.asset_observation
            is_note = not observation.metadata and observation.description != NO_DATA_DESCRIPTION
            summary.notes += [str(observation.description)] if is_note else []
        elif event.is_step_failure:
            failure, error = event.step_failure_data.user_failure_data, event.step_failure_data.error
            message = failure.description if failure else error and (error.cause or error).message.strip()
            summary.failures.append(f"{label}: {message}")
    if summary.failures:
        summary.abandoned_names = set(run.names) - {e.step_key for e in result.all_events if e.is_step_start}
    elif not result.success:
        summary.failures.append(f"{result.job_def.name}: the run was stopped; the Dagster UI has its log.")
    return summary
