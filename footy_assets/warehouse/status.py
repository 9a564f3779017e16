"""What a home contains, how fresh it is, and what has failed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import duckdb

from footy_assets.errors import DamagedFileError
from footy_assets.field.seasons import MAX_REFRESH_AGE, is_off_season
from footy_assets.storage.files import read_json
from footy_assets.storage.home import MARKER_FILE, Home
from footy_assets.storage.integrity import find_damaged_files, is_partition_intact
from footy_assets.warehouse.contents import (
    WAREHOUSE_ASSET,
    build_parquet_scan,
    is_warehouse_current,
    is_warehouse_unmodified,
    verify_warehouse,
)

MAX_OFF_SEASON_REFRESH_AGE = timedelta(days=15)  # allows one missed run of a weekly cron job


@dataclass(frozen=True)
class HomeStatus:
    """The output of `footy status`. Any of `problems` makes it exit with 1; `warnings` do not."""

    home: str
    simulated: bool
    last_refresh: str | None
    published_at: str | None
    seasons: list[dict[str, Any]]
    models: list[dict[str, Any]]
    warnings: list[str]
    problems: list[str]


def get_status(home: Home, now: datetime, check_digests: bool = False) -> HomeStatus:
    """Return the status of `home` at the time `now`. File sizes are always checked, and digests if `check_digests`."""
    store, manifests = home.store, home.store.list_manifests()
    problems = list(map(str, find_damaged_files(store, check_digests)))
    if home.is_marker_damaged:
        problems.append(str(DamagedFileError(home.path / MARKER_FILE, "is missing or damaged")))
    problems += [f"{f.asset} ({f.partition_key}) failed at {f.failed_at}: {f.message}" for f in store.list_failures()]
    seasons = _read_rows(home, "season_coverage", "*", problems)
    if not (seasons or store.list_seasons("raw_pbp", "raw_pbp")):
        problems.append("No season is loaded. Run `footy refresh`, or `footy backfill 2024`.")
    else:
        problems += _check_warehouse(home, check_digests)
    if refreshed_at := (read_json(home.last_refresh) or {}).get("at"):
        gamedays = (row["gameday"] for row in _read_rows(home, "games", "distinct gameday", problems))
        max_age = MAX_OFF_SEASON_REFRESH_AGE if is_off_season(gamedays, now.date()) else MAX_REFRESH_AGE
        if now - datetime.fromisoformat(refreshed_at) > max_age:
            problems.append(f"No refresh has finished since {refreshed_at}. Check cron or `footy ui`.")
    models = [
        manifest.metadata | {"model": manifest.asset, "version": manifest.directory, "built_at": manifest.built_at}
        for manifest in manifests
        if manifest.asset.endswith(("_model", "_models")) and manifest.digests
    ]
    warnings = [result.message for manifest in manifests for result in manifest.check_results if not result.passed]
    published = store.get_manifest(WAREHOUSE_ASSET)
    published_at = published.built_at if published else None
    problems = list(dict.fromkeys(problems))
    return HomeStatus(str(home.path), home.simulated, refreshed_at, published_at, seasons, models, warnings, problems)


def _check_warehouse(home: Home, check_digests: bool) -> list[str]:
    try:
        if home.warehouse.exists():
            verify_warehouse(home.warehouse, read_all=check_digests and not is_warehouse_unmodified(home))
    except DamagedFileError as error:
        return [str(error)]
    if is_warehouse_current(home):
        return []
    return ["The warehouse is behind the stored seasons. Unless a run is in progress, run `footy rebuild`."]


def _read_rows(home: Home, table: str, selection: str, problems: list[str]) -> list[dict[str, Any]]:
    """Return `selection` of the undamaged partitions of `table`, and append any digest mismatch to `problems`."""
    store, paths = home.store, []
    for manifest in store.list_manifests():
        if table in manifest.row_counts and is_partition_intact(store, manifest.asset, manifest.partition_key):
            try:
                paths.append(store.get_file(manifest, f"{table}.parquet").verify())
            except DamagedFileError as error:
                problems.append(str(error))
    if not paths:
        return []
    with duckdb.connect() as connection:
        rows = connection.sql(f"select {selection} from {build_parquet_scan(paths)}")
        return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]
