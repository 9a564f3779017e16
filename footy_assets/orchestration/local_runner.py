"""The command line's updates. Only out-of-date assets become Dagster runs, and a failure stops no other asset."""

import logging
import shutil
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

import dagster as dg
from filelock import Timeout

from footy_assets.orchestration.instance import UPDATE_LOCK, delete_partition_runs, prune_run_history, release_runs
from footy_assets.orchestration.jobs import load_declarations
from footy_assets.orchestration.partitions import register_seasons
from footy_assets.orchestration.refresh import source_updates
from footy_assets.orchestration.run_executor import execute_queue
from footy_assets.pipeline.followed_seasons import (
    list_followed_seasons,
    list_unpublished_seasons,
    record_refresh,
    record_removed_season,
)
from footy_assets.pipeline.inputs import DBT_STEP, InputContext, list_step_assets
from footy_assets.pipeline.run_queue import RunQueue
from footy_assets.pipeline.source_inputs import cache_fetches
from footy_assets.pipeline.update_plan import list_steps, quarantine_damaged_files
from footy_assets.storage.home import Home
from footy_assets.storage.integrity import prune_store

logger = logging.getLogger(__name__)


@dataclass
class LocalRunner:
    """Updates `home`, records its runs in `instance`, and collects their failures and notes.

    The worker in `pool`, if any, shares the runs.
    """

    home: Home
    instance: dg.DagsterInstance
    accept_lost_games: bool = False
    pool: ProcessPoolExecutor | None = None
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    run_count: int = 0

    def backfill(self, seasons: Collection[int]) -> None:
        """Fetch `seasons` with their tracking, and build everything that is out of date."""
        self._update(seasons, tracking_seasons=seasons)

    def refresh(self) -> None:
        """Fetch the followed seasons and all tracking, and build everything that is out of date."""
        context = InputContext.from_home(self.home)
        seasons = list_followed_seasons(context)
        unpublished_seasons = list_unpublished_seasons(context, seasons)
        self.notes += [f"{season} is not published yet, and was skipped." for season in sorted(unpublished_seasons)]
        self._update(set(seasons) - unpublished_seasons, tracking_seasons=None)
        if not self.home.store.list_seasons("plays", DBT_STEP) and not self.failures:
            self.failures.append("The source has no schedule or no play-by-play to load. Check FOOTY_NFLVERSE.")
        record_refresh(self.home)
        self.instance.report_runless_asset_event(dg.AssetMaterialization(source_updates.key, "`footy refresh`"))

    def rebuild(self) -> None:
        """Build everything that is out of date or damaged from the stored raw data, reading no source."""
        self._update(None, tracking_seasons=())

    def remove(self, source_names: Collection[str], season: int | None = None) -> None:
        """Delete the raw data of the assets `source_names`, for `season` or all, and rebuild without it."""
        store, declarations = self.home.store, load_declarations()
        for name in source_names:
            for key in [str(season)] if season else store.list_partition_keys(name):
                with self.home.lock_partition(name, key):
                    store.delete_partition(name, key)
                steps = [name, *(other for other, d in declarations.items() if name in d.upstream_steps)]
                delete_partition_runs(self.instance, list(map(dg.AssetKey, list_step_assets(steps))), int(key))
        if season and "raw_pbp" in source_names:
            record_removed_season(self.home, season)
        self.rebuild()
        if not store.list_seasons("plays", DBT_STEP):
            shutil.rmtree(self.home.report, ignore_errors=True)
        self.instance.wipe_assets([dg.AssetKey(name) for name in declarations if not store.list_manifests(name)])

    def _update(self, seasons: Collection[int] | None, tracking_seasons: Collection[int] | None) -> None:
        declarations = load_declarations()
        self.notes += quarantine_damaged_files(self.home, check_warehouse=seasons is None)
        steps = list_steps(declarations, self.home, seasons, tracking_seasons)
        queue = RunQueue(declarations, steps)
        if queue.has_work():
            register_seasons(self.instance, date.today(), filter(None, (step.season for step in steps)))
            for summary in execute_queue(queue, self.home, self.instance, self.accept_lost_games, self.pool):
                self.failures += summary.failures
                self.notes += summary.notes
                self.run_count += 1
            prune_run_history(self.instance)
        self.notes += queue.notes
        prune_store(self.home, declarations)


@contextmanager
def lock_runner(
    home: Home, instance: dg.DagsterInstance, accept_lost_games: bool = False, pool: ProcessPoolExecutor | None = None
) -> Iterator[LocalRunner]:
    """Yield a runner for `home` once no other command is updating it."""
    home.claim()
    lock = home.lock(UPDATE_LOCK)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        logger.info("Waiting for another footy run on %s to finish", home.path)
        lock.acquire()
    try:
        release_runs(instance, of_commands=True)
        with cache_fetches():
            yield LocalRunner(home, instance, accept_lost_games, pool)
    finally:
        lock.release()
