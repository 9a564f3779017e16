"""Every asset, and the jobs that select among them."""

import pkgutil
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module

import dagster as dg

from footy_assets.orchestration import assets
from footy_assets.orchestration.dbt import build_dbt_assets
from footy_assets.orchestration.decorators import ValidatedAsset
from footy_assets.orchestration.publishing import build_publishing_assets
from footy_assets.orchestration.refresh import source_updates
from footy_assets.orchestration.resources import SourcesResource, StoreResource
from footy_assets.pipeline.dbt_step import DBT_DECLARATION
from footy_assets.pipeline.declaration import AssetDeclaration
from footy_assets.storage.home import Home

LOAD_REFERENCE, LOAD_SEASON, LOAD_TRACKING = "load_schedule_and_players", "load_season", "load_tracking"
BUILD_LEADERBOARDS, REFRESH = "build_leaderboards", "refresh"


@cache
def load_python_assets() -> list[ValidatedAsset]:
    """Return the assets in the `assets` package, and the two that publish them."""
    modules = (import_module(f"{assets.__name__}.{module.name}") for module in pkgutil.iter_modules(assets.__path__))
    found = {
        value.key: value for module in modules for value in vars(module).values() if isinstance(value, ValidatedAsset)
    }
    loaded = list(found.values())
    return [*loaded, *build_publishing_assets([DBT_DECLARATION, *(asset.declaration for asset in loaded)])]


@cache
def load_declarations() -> dict[str, AssetDeclaration]:
    """Return every step's declaration by name, upstream first. A mistake in one raises ValueError."""
    declarations = {d.name: d for d in [DBT_DECLARATION, *(asset.declaration for asset in load_python_assets())]}
    for declaration in declarations.values():
        declaration.validate(declarations)
    order = TopologicalSorter({name: sorted(d.upstream_steps) for name, d in declarations.items()}).static_order()
    return {name: declarations[name] for name in order}


def build_definitions(home: Home) -> dg.Definitions:
    """Return the assets, jobs and resources. `home` caches the parsed dbt project."""
    load_declarations()
    home.claim()
    all_assets = [*load_python_assets(), build_dbt_assets(home)]
    seasonal = dg.AssetSelection.assets(*(asset for asset in all_assets if asset.partitions_def))
    reference = dg.AssetSelection.assets("games", "teams", "players")
    jobs = {
        LOAD_SEASON: (seasonal | reference, "Fetch, check and store one season, or backfill several."),
        LOAD_REFERENCE: (reference, "Fetch the schedule, teams and players."),
        LOAD_TRACKING: (seasonal - dg.AssetSelection.groups("play_by_play"), "Read one season's tracking."),
        BUILD_LEADERBOARDS: (
            dg.AssetSelection.assets(*all_assets) - seasonal - reference,
            "Fit the models and ratings on the stored seasons, and publish the warehouse and the report.",
        ),
        REFRESH: (
            reference | dg.AssetSelection.assets(source_updates),
            "Find what has changed at the source. A run follows for each changed season, and then the leaderboards.",
        ),
    }
    return dg.Definitions(
        assets=[*all_assets, source_updates],
        jobs=[dg.define_asset_job(name, selection, description=text) for name, (selection, text) in jobs.items()],
        resources={"store": StoreResource(), "sources": SourcesResource()},
    )
