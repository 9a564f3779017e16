"""The steps that a backfill, refresh or rebuild considers."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date

from footy_assets.field.seasons import list_possible_seasons
from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning
from footy_assets.pipeline.followed_seasons import get_coming_season
from footy_assets.pipeline.inputs import InputContext
from footy_assets.pipeline.run_queue import Step
from footy_assets.storage.home import Home
from footy_assets.storage.integrity import find_damaged_files, quarantine_file
from footy_assets.storage.store import UNPARTITIONED
from footy_assets.warehouse.contents import WAREHOUSE_ASSET, is_warehouse_unmodified

TRACKING_ASSETS = ("pass_tracking", "punt_tracking")


def list_steps(
    declarations: Mapping[str, AssetDeclaration],
    home: Home,
    seasons: Collection[int] | None,
    tracking_seasons: Collection[int] | None,
) -> dict[Step, InputContext]:
    """Return every step that may need a run with its context, upstream first. Those that fetch nothing are offline.

    Args:
        declarations: By name, upstream first.
        seasons: The seasons of play-by-play to fetch, with the schedule, teams and players; None fetches nothing.
        tracking_seasons: The seasons of tracking to read; all if None.
    """
    context = InputContext.from_home(home)
    all_seasons = list_possible_seasons(date.today())
    fetched_seasons = dict.fromkeys(TRACKING_ASSETS, all_seasons if tracking_seasons is None else tracking_seasons)
    if seasons:
        fetched_seasons["raw_rosters"] = [*seasons, get_coming_season(home, seasons) or 0]
    steps: dict[Step, InputContext] = {}
    for name, declaration in declarations.items():
        if declaration.partitioning is not Partitioning.PARTITIONED:
            steps[Step(name)] = replace(context, offline=declaration.is_source and seasons is None)
            continue
        fetched = fetched_seasons.get(name, seasons or ()) if declaration.is_source else ()
        upstream = {step.season for step in steps if step.season and step.name in declaration.upstream_steps}
        for season in sorted({*fetched, *upstream, *declaration.list_stored_seasons(context.store)}):
            steps[Step(name, season)] = replace(context, season=season, offline=season not in fetched)
    return steps


def quarantine_damaged_files(home: Home, check_warehouse: bool) -> list[str]:
    """Verify every stored digest, make each damaged partition count as missing, and return a note for each.

    With `check_warehouse`, a warehouse that differs from the published one is marked for publication too.
    """
    errors = find_damaged_files(home.store, check_digests=True)
    for error in errors:
        quarantine_file(error)
    if check_warehouse and not is_warehouse_unmodified(home):
        home.store.delete_partition(WAREHOUSE_ASSET, UNPARTITIONED)
    return [f"{error.path} was damaged or lost, and was treated as missing." for error in errors]
