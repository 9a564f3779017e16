"""The asset that records each refresh, and finds the seasons whose files have changed."""

from dataclasses import replace
from datetime import date

import dagster as dg

from footy_assets.field.seasons import MAX_REFRESH_AGE
from footy_assets.orchestration.assets.nflverse import raw_pbp, raw_rosters
from footy_assets.orchestration.partitions import register_seasons
from footy_assets.orchestration.resources import SourcesResource, StoreResource, build_input_context
from footy_assets.pipeline.followed_seasons import (
    get_coming_season,
    list_followed_seasons,
    list_unpublished_seasons,
    record_refresh,
)
from footy_assets.pipeline.source_inputs import cache_fetches

CHANGES_KEY = "changed files"


@dg.asset(group_name="reference", kinds={"python"}, freshness_policy=dg.FreshnessPolicy.time_window(MAX_REFRESH_AGE))
def source_updates(
    context: dg.AssetExecutionContext, store: StoreResource, sources: SourcesResource
) -> dg.MaterializeResult:
    """The seasons whose files had changed at the last refresh. It fails its freshness policy when refreshes stop."""
    input_context = build_input_context(store, sources)
    changes: dict[str, list[str]] = {}
    with cache_fetches():
        seasons = list_followed_seasons(input_context)
        seasons = sorted(set(seasons) - list_unpublished_seasons(input_context, seasons))
        roster_seasons = [*seasons, *filter(None, [get_coming_season(input_context.home, seasons)])]
        for asset, asset_seasons in ((raw_pbp, seasons), (raw_rosters, roster_seasons)):
            for season in asset_seasons:
                # A failed request counts as a change, so that the season's own run reports it on the asset.
                if any(plan.needs_run for plan in asset.declaration.plan(replace(input_context, season=season))):
                    changes.setdefault(str(season), []).append(asset.declaration.name)
    register_seasons(context.instance, date.today(), map(int, changes))
    record_refresh(input_context.home)
    return dg.MaterializeResult(metadata={CHANGES_KEY: changes}, data_version=dg.DataVersion(str(changes)))
