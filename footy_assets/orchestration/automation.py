"""What starts runs while the Dagster daemon is up."""

import logging
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

import dagster as dg
from dagster._core.definitions.sensor_definition import SensorExecutionData

from footy_assets.field.seasons import list_possible_seasons
from footy_assets.orchestration import jobs
from footy_assets.orchestration.instance import (
    FINISHED_STATUSES,
    INTERRUPTED_TAG,
    prune_run_history,
    release_runs_of_dead_commands,
)
from footy_assets.orchestration.partitions import register_seasons
from footy_assets.orchestration.refresh import CHANGES_KEY, source_updates
from footy_assets.orchestration.resources import SourcesResource, StoreResource, build_input_context
from footy_assets.pipeline.update_plan import TRACKING_ASSETS
from footy_assets.storage.cache_key import compute_cache_key

ENABLED = dg.DefaultSensorStatus.RUNNING
POLL_SECONDS = 2
MAX_IDLE_SECONDS = 60


class _DataVersionSensor(dg.AutomationConditionSensorDefinition):
    """Evaluating every asset takes most of a second, so it is skipped until a run ends or a minute passes."""

    last_state: tuple[int, int] | None = None

    def evaluate_tick(self, context: dg.SensorEvaluationContext) -> Any:
        finished_runs = dg.RunsFilter(statuses=FINISHED_STATUSES)
        state = (context.instance.get_runs_count(finished_runs), int(time.time() / MAX_IDLE_SECONDS))
        if state == self.last_state:
            return SensorExecutionData([], "No run has ended since the last evaluation.", context.cursor)
        context.log.setLevel(logging.WARNING)
        result, self.last_state = super().evaluate_tick(context), state
        return result


follow_data_versions = _DataVersionSensor(
    "follow_data_versions",
    target=dg.AssetSelection.all(),
    default_status=ENABLED,
    minimum_interval_seconds=POLL_SECONDS,
    use_user_code_server=True,
    description="Materializes the assets whose inputs or code have changed.",
)


# nflverse starts its rebuild at 09:00 UTC, and sometimes hours late. After a sleep, only the last missed tick runs.
@dg.schedule(
    job_name=jobs.REFRESH,
    cron_schedule="0 10,17 * * *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def nightly_refresh(store: StoreResource) -> dg.RunRequest | dg.SkipReason:
    """Checks the source at 10:00 and 17:00 UTC."""
    return dg.SkipReason("The simulated league has no new games.") if store.open_home().simulated else dg.RunRequest()


@dg.asset_sensor(
    source_updates.key, job_name=jobs.LOAD_SEASON, minimum_interval_seconds=POLL_SECONDS, default_status=ENABLED
)
def changed_season_files(context: dg.SensorEvaluationContext, event: dg.EventLogEntry) -> Iterator[dg.RunRequest]:
    """Loads each season whose files a refresh found changed."""
    changes = event.asset_materialization and event.asset_materialization.metadata.get(CHANGES_KEY)
    assert context.repository_def
    for season, names in (changes.data if isinstance(changes, dg.JsonMetadataValue) else {}).items():  # type: ignore
        selection = dg.AssetSelection.assets(*names).downstream() & dg.AssetSelection.groups("play_by_play")
        keys = selection.resolve(context.repository_def.asset_graph)
        yield dg.RunRequest(partition_key=season, asset_selection=sorted(keys))


@dg.sensor(job_name=jobs.LOAD_TRACKING, minimum_interval_seconds=60, default_status=ENABLED)
def new_tracking_files(
    context: dg.SensorEvaluationContext, store: StoreResource, sources: SourcesResource
) -> Iterator[dg.RunRequest]:
    """Loads each season whose files in FOOTY_PASS_TRACKING or FOOTY_PUNT_TRACKING are new or have changed."""
    input_context, declarations = build_input_context(store, sources), jobs.load_declarations()
    interrupted_runs = dg.RunsFilter(job_name=jobs.LOAD_TRACKING, tags={INTERRUPTED_TAG: "true"})
    interruption_count = context.instance.get_runs_count(interrupted_runs)
    for season in list_possible_seasons(date.today()):
        steps = (declarations[name] for name in TRACKING_ASSETS)
        plans = [plan for step in steps for plan in step.plan(replace(input_context, season=season))]
        for plan in filter(lambda plan: plan.error, plans):
            context.log.warning(str(plan.error))
        if cache_keys := [plan.cache_key for plan in plans if plan.values and not plan.is_current]:
            # The run key allows one attempt at each state of the files, and one more after an interruption.
            run_key = compute_cache_key((cache_keys, interruption_count))
            yield dg.RunRequest(run_key=run_key, partition_key=str(season))


@dg.sensor(minimum_interval_seconds=30, default_status=ENABLED)
def instance_maintenance(context: dg.SensorEvaluationContext, store: StoreResource) -> None:
    """Adds each new season's partition, ends the runs of killed commands, and deletes old runs."""
    register_seasons(context.instance, date.today())
    release_runs_of_dead_commands(context.instance, store.open_home())
    prune_run_history(context.instance)
