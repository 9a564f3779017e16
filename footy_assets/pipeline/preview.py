"""The first rows of a stored table, as Markdown for the Dagster UI."""

from collections.abc import Sequence
from typing import Any

import duckdb

from footy_assets.pipeline.inputs import list_completed_seasons
from footy_assets.storage.manifest import PartitionManifest
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.schema import Table
from footy_assets.text import escape_markdown, quote_identifier

PREVIEW_ROW_COUNT = 8
PREVIEW_COLUMN_COUNT = 10


def select_display_manifest(store: ArtifactStore, manifests: Sequence[PartitionManifest]) -> PartitionManifest:
    """Return the partition to preview and plot: of those with files, the latest completed season, or the latest."""
    completed_seasons = list_completed_seasons(store) if len(manifests) > 1 else []
    return max(manifests, key=lambda m: (bool(m.digests), m.season in completed_seasons, m.partition_key))


def render_preview(store: ArtifactStore, manifest: PartitionManifest, table: Table) -> tuple[str, int] | None:
    """Return the top rows of `table` in the partition `manifest` as Markdown, and its row count; None if absent."""
    reference = store.get_reference(table.name, manifest.season, asset=manifest.asset)
    if not reference.files:
        return None
    with duckdb.cursor() as connection:
        rows = connection.read_parquet(str(reference.paths[0])).filter(reference.filter_column or "true")
        [(row_count,)] = rows.count("*").fetchall()
        names = [name for name in table.summary_columns if name in rows.columns] or rows.columns[:PREVIEW_COLUMN_COUNT]
        if not manifest.season and "season" in rows.columns and "season" not in names:
            names.insert(0, "season")
        ordered = rows.order(table.order_by) if table.order_by else rows
        top_rows = ordered.select(", ".join(map(quote_identifier, names))).limit(PREVIEW_ROW_COUNT).fetchall()
    lines = [names, ["---"] * len(names), *(list(map(_format_cell, row)) for row in top_rows)]
    heading = f"Season {manifest.season}\n\n" if manifest.season else ""
    return heading + "\n".join(f"| {' | '.join(line)} |" for line in lines), row_count


def _format_cell(value: Any) -> str:
    return "" if value is None else f"{round(value, 3):g}" if isinstance(value, float) else escape_markdown(str(value))
