"""When Dagster's automation materializes an asset."""

import json
from dataclasses import dataclass
from typing import Any

import dagster as dg

from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning
from footy_assets.pipeline.staleness import get_asset_state
from footy_assets.storage.home import Home

MAX_REQUESTS_PER_CACHE_KEY = 3  # bounds the retries of a run that is killed before it can record a failure
Condition = dg.AutomationCondition


@dataclass(frozen=True)
class OutOfDateCondition(Condition):
    """True for the partitions whose cache key differs from the stored one.

    Dagster's own conditions react to events, so they lose a change whose run was interrupted or abandoned, and they
    request every season when the schedule changes. This one compares states, and is never true of an unloaded season.
    """

    declaration: AssetDeclaration

    @property
    def name(self) -> str:
        return "out_of_date"

    def evaluate(self, context: dg.AutomationContext) -> dg.AutomationResult:
        previous_counts = json.loads(context.cursor or "{}")
        subset, request_counts = context.get_empty_subset(), {}
        for season, cache_key in get_asset_state(self.declaration, Home.open()).stale_keys.items():
            candidate = _select_season(context, season)
            request_counts[cache_key] = previous_counts.get(cache_key, 0)
            if not candidate.is_empty and request_counts[cache_key] < MAX_REQUESTS_PER_CACHE_KEY:
                subset = subset.compute_union(candidate)
                request_counts[cache_key] += 1
        return dg.AutomationResult(context, subset, cursor=json.dumps(request_counts))


@dataclass(frozen=True)
class HasInputsCondition(OutOfDateCondition):
    """True if the asset's required inputs have data."""

    @property
    def name(self) -> str:
        return "has_inputs"

    def evaluate(self, context: dg.AutomationContext) -> dg.AutomationResult:
        has_inputs = get_asset_state(self.declaration, Home.open()).has_inputs
        return dg.AutomationResult(context, context.candidate_subset if has_inputs else context.get_empty_subset())


@dataclass(frozen=True)
class SeasonRequestedCondition(Condition):
    """True if this tick requests a season of a partitioned dependency, which cannot share a run with the asset."""

    @property
    def name(self) -> str:
        return "any_season_requested"

    def evaluate(self, context: dg.AutomationContext) -> dg.AutomationResult:
        requests = (context.request_subsets_by_key.get(key) for key in context.asset_graph.get(context.key).parent_keys)
        is_requested = any(subset is not None and subset.is_partitioned and not subset.is_empty for subset in requests)
        return dg.AutomationResult(context, context.candidate_subset if is_requested else context.get_empty_subset())


def build_condition(declaration: AssetDeclaration) -> Condition | None:
    """Return the automation condition of an asset. Source assets have none, so nothing is loaded unrequested."""
    if declaration.is_source:
        return None
    is_idle: Any = ~Condition.in_progress() & ~Condition.any_deps_in_progress()
    is_due: Any = OutOfDateCondition(declaration)
    if declaration.partitioning is not Partitioning.PARTITIONED:
        # Also a cache hit is materialized after its upstream changes, or the UI would keep showing it as stale.
        has_new_data = Condition.any_deps_match(Condition.data_version_changed()).since_last_handled()
        is_due |= has_new_data & HasInputsCondition(declaration)
        is_idle &= ~SeasonRequestedCondition()
        is_due |= Condition.any_deps_match(Condition.will_be_requested())
    return is_idle & is_due


def _select_season(context: dg.AutomationContext, season: int | None) -> Any:
    candidates = context.candidate_subset
    return candidates.compute_intersection_with_partition_keys({str(season)}) if season else candidates
