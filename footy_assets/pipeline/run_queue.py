"""The order in which the command line executes out-of-date assets, shared by its processes."""

import threading
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning, PartitionPlan
from footy_assets.pipeline.inputs import DBT_STEP, InputContext

MAX_PLAYS_FOR_TWO_MODELS = 600_000  # with more, two models training at once could need over 4 GB
MAX_SHARED_STEPS = 6  # of a run beside another process; fewer would balance them better, but a run costs 0.15 s


class Step(NamedTuple):
    """An asset, with its season if it is partitioned in Dagster."""

    name: str
    season: int | None = None


@dataclass(frozen=True)
class RunSpec:
    """The steps of one Dagster run, all of one season. `offline` applies to those that read a source."""

    names: tuple[str, ...]
    season: int | None
    offline: bool


@dataclass
class RunQueue:
    """Yields runs of the steps that are out of date and whose upstream steps have finished, successfully or not.

    Attributes:
        pending: The context of each step that has not been started or skipped.
        notes: The skip reasons of the steps that were planned.
        has_worker: Another process also takes runs, so a run has only some of the ready unpartitioned steps.
    """

    declarations: Mapping[str, AssetDeclaration]
    pending: dict[Step, InputContext]
    notes: list[str] = field(default_factory=list)
    has_worker: bool = False
    _is_worker_idle: bool = False
    _running: dict[Step, InputContext] = field(default_factory=dict)
    _plans: dict[Step, list[PartitionPlan]] = field(default_factory=dict)
    _large_steps: set[Step] = field(default_factory=set)
    _changed_names: set[str] = field(default_factory=set)
    _condition: threading.Condition = field(default_factory=threading.Condition)

    def has_work(self) -> bool:
        """Return whether any step needs a run, skipping those that do not."""
        with self._condition:
            return bool(self._list_ready_steps())

    def attach_worker(self) -> None:
        """Start leaving runs for a worker process."""
        self.has_worker = self._is_worker_idle = True

    def detach_worker(self) -> None:
        """Stop leaving runs for the worker, which has finished or failed."""
        with self._condition:
            self.has_worker = self._is_worker_idle = False
            self._condition.notify_all()

    def take(self, is_worker: bool = False) -> RunSpec | None:
        """Block until a run can start, and return it; or return None when every step has finished.

        The worker takes from the end of the queue, and leaves the steps whose source failed, since it would request
        their files again. While it is idle, dbt's steps are left for it, because it has already imported dbt.
        """
        with self._condition:
            self._is_worker_idle |= is_worker
            while self.pending or self._running:
                steps = self._list_ready_steps()
                if self._large_steps & self._running.keys():
                    steps = [step for step in steps if step not in self._large_steps]
                if is_worker:
                    steps = [step for step in reversed(steps) if not self._has_error(step)]
                else:
                    steps = [step for step in steps if self._has_error(step) or not self._is_left_for_worker(step)]
                if steps:
                    self._is_worker_idle &= not is_worker
                    self._condition.notify_all()
                    return self._start_run(steps)
                if self.pending or self._running:
                    self._condition.wait()
            self._condition.notify_all()
            return None

    def finish(self, run: RunSpec, changed_names: Collection[str], abandoned_names: Collection[str]) -> None:
        """Record the end of `run`. Steps that Dagster abandoned after an upstream failure are planned again."""
        with self._condition:
            self._changed_names.update(changed_names)
            for step in (Step(name, run.season) for name in run.names):
                context = self._running.pop(step, None)
                if context and step.name in abandoned_names:
                    self.pending[step] = context
            self._condition.notify_all()

    def cancel(self) -> None:
        """Drop every remaining step, so that `take` returns None."""
        with self._condition:
            self.pending.clear()
            self._running.clear()
            self._condition.notify_all()

    def _has_error(self, step: Step) -> bool:
        return any(plan.error for plan in self._plans[step])

    def _is_left_for_worker(self, step: Step) -> bool:
        return self._is_worker_idle and step.name == DBT_STEP

    def _list_ready_steps(self) -> list[Step]:
        while True:
            unfinished = [*self.pending, *self._running]
            ready = [step for step in self.pending if not self._list_upstream(step, unfinished)]
            if not (skipped := [step for step in ready if not self._should_run(step)]):
                return ready
            for step in skipped:
                del self.pending[step]

    def _should_run(self, step: Step) -> bool:
        declaration = self.declarations[step.name]
        if step not in self._plans:
            self._plans[step] = declaration.plan(self.pending[step])
            self._large_steps |= {step} if self._is_memory_intensive(step) else set()
            self.notes += [plan.skip_reason for plan in self._plans[step] if plan.skip_reason]
        plans = self._plans[step]
        # An up-to-date asset is still materialized after its upstream changes, or the UI would show it as stale.
        has_new_upstream = step.season is None and not declaration.upstream_steps.isdisjoint(self._changed_names)
        return any(plan.needs_run or (has_new_upstream and plan.values is not None) for plan in plans)

    def _is_memory_intensive(self, step: Step) -> bool:
        """Return whether `step` will load the plays of many seasons at once, as a model does when it trains."""
        declaration, store = self.declarations[step.name], self.pending[step].store
        return (
            declaration.partitioning is Partitioning.NONE
            and "plays" in declaration.upstream_assets
            and not all(plan.is_current for plan in self._plans[step])
            and sum(m.row_counts.get("plays", 0) for m in store.list_manifests(DBT_STEP)) > MAX_PLAYS_FOR_TWO_MODELS
        )

    def _list_upstream(self, step: Step, candidates: Iterable[Step]) -> list[Step]:
        names = self.declarations[step.name].upstream_steps
        return [
            other
            for other in candidates
            if other.name in names and (None in (step.season, other.season) or step.season == other.season)
        ]

    def _start_run(self, ready: list[Step]) -> RunSpec:
        season, offline = ready[0].season, self.pending[ready[0]].offline
        job = self._get_job_key(ready[0])
        steps = [step for step in ready if self._get_job_key(step) == job and self.pending[step].offline == offline]
        is_balanced = self.has_worker and season is None
        if is_balanced:  # the longest chains start first, and the other process gets every second one
            steps = sorted(steps, key=lambda step: -self._count_dependents(step.name))[::2][: MAX_SHARED_STEPS // 2]
        # Dependents join the run if nothing else holds them back. A first build of an unpartitioned asset does not:
        # it may have no data, and short runs balance the two processes better.
        unfinished = [*self.pending, *self._running]
        for step, context in self.pending.items():
            upstream = self._list_upstream(step, unfinished)
            is_unblocked = upstream and set(upstream) <= set(steps) and self._get_job_key(step) == job
            is_full = is_balanced and len(steps) >= MAX_SHARED_STEPS
            if is_unblocked and not is_full and not self._is_left_for_worker(step):
                steps += [step] if season or context.store.list_manifests(step.name) else []
        for step in steps:
            self._running[step] = self.pending.pop(step)
            self._plans.pop(step, None)
        return RunSpec(tuple(step.name for step in steps), season, offline)

    def _count_dependents(self, name: str) -> int:
        names = {name}
        for other, declaration in self.declarations.items():  # upstream first
            names |= {other} if declaration.upstream_steps & names else set()
        return sum(step.name in names for step in self.pending)

    def _get_job_key(self, step: Step) -> tuple[int | None, bool]:
        """Steps can share a run if they are of one season, or are all reference files, or are all derived."""
        return step.season, step.season is None and self.declarations[step.name].is_source
