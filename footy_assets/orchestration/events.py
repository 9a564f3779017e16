"""The Dagster events of a step: materializations with their metadata, skips, check results and failures."""

from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg
from dagster._core.definitions.source_asset import SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION

from footy_assets.asset_output import CheckResult
from footy_assets.errors import FootyError
from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning
from footy_assets.pipeline.materialize import StepResult, describe_error
from footy_assets.pipeline.plots import PlotFunction, render_plots
from footy_assets.pipeline.preview import render_preview, select_display_manifest
from footy_assets.storage.cache_key import compute_cache_key
from footy_assets.storage.home import Home
from footy_assets.storage.manifest import PartitionManifest
from footy_assets.text import escape_markdown

NO_DATA_DESCRIPTION = "Skipped, because its inputs have no data."


def build_step_events(
    context: dg.AssetExecutionContext,
    declaration: AssetDeclaration,
    result: StepResult,
    home: Home,
    plots: PlotFunction | None,
) -> Iterator[Any]:
    """Yield an event for each selected asset and check of a step, and then raise if any partition failed."""
    has_data = any(manifest.digests or manifest.metadata for manifest in result.manifests)
    dependencies = {spec.key: [dep.asset_key for dep in spec.deps] for spec in context.assets_def.specs}
    for key in TopologicalSorter(dependencies).static_order():
        if key not in context.selected_asset_keys:
            continue
        if has_data:
            manifest = select_display_manifest(home.store, result.manifests)
            metadata = _build_metadata(key.path[-1], declaration, result, manifest, home)
            if plots and manifest.digests:
                metadata |= _record_new_images(context, key, render_plots(home, manifest, plots))
            yield dg.MaterializeResult(key, metadata, data_version=_compute_data_version(key.path[-1], result))
        elif not result.errors:
            description = " ".join(result.notes) or NO_DATA_DESCRIPTION
            partition = context.partition_key if context.has_partition_key else None
            context.log_event(dg.AssetObservation(key, description, partition=partition))
            # Without an output, Dagster would skip every dependent, the warehouse included. This key, which Dagster
            # sets on its own observations, yields one without recording a materialization.
            metadata = {SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION: True}
            yield dg.Output(None, context.assets_def.get_output_name_for_asset_key(key), metadata)
    yield from build_check_results(context, result.check_results)
    if result.errors:
        is_per_season = declaration.partitioning is Partitioning.PER_SEASON
        messages = [f"{f'{key}: ' if is_per_season else ''}{describe_error(e)}" for key, e in result.errors.items()]
        cause = next((error for error in result.errors.values() if not isinstance(error, FootyError)), None)
        raise dg.Failure("\n".join(messages), allow_retries=False) from cause


def build_check_results(context: dg.AssetExecutionContext, results: Sequence[CheckResult]) -> Iterator[Any]:
    """Yield one result for each selected check among `results`, which may cover several seasons."""
    for key in sorted(context.selected_asset_check_keys):
        if matching := [result for result in results if result.check == key.name]:
            failed = [result for result in matching if not result.passed]
            yield dg.AssetCheckResult(
                asset_key=key.asset_key,
                check_name=key.name,
                passed=not failed,
                severity=dg.AssetCheckSeverity("ERROR" if any(result.blocking for result in failed) else "WARN"),
                description=" ".join(escape_markdown(result.message) for result in failed) or None,
            )


def _compute_data_version(asset: str, result: StepResult) -> dg.DataVersion:
    """A mart is versioned by its own file, so that a change to one does not make the others' dependents stale."""
    is_mart = any(manifest.asset != asset for manifest in result.manifests)
    versions = [
        (is_mart and manifest.digests.get(f"{asset}.parquet")) or manifest.data_version for manifest in result.manifests
    ]
    return dg.DataVersion(compute_cache_key(versions))


def _build_metadata(
    asset: str, declaration: AssetDeclaration, result: StepResult, manifest: PartitionManifest, home: Home
) -> dict[str, Any]:
    table = declaration.get_main_table(asset)
    metadata: dict[str, Any] = {name: dg.MetadataValue.text(str(value)) for name, value in manifest.metadata.items()}
    metadata["rebuilt"] = ", ".join(result.rebuilt_keys) or "nothing"
    if declaration.partitioning is Partitioning.PER_SEASON:
        metadata["seasons"] = ", ".join(stored.partition_key for stored in result.manifests)
    if result.errors:
        metadata["failed"] = ", ".join(result.errors)
    if result.notes:
        metadata["note"] = "\n".join(dict.fromkeys(result.notes))
    if home.simulated:
        metadata["data"] = "Simulated: these teams and players are fictional."
    if table and (preview := render_preview(home.store, manifest, table)):
        other_counts = (other.row_counts.get(table.name, 0) for other in result.manifests if other is not manifest)
        metadata |= {"preview": dg.MetadataValue.md(preview[0]), "dagster/row_count": preview[1] + sum(other_counts)}
    return metadata


def _record_new_images(context: dg.AssetExecutionContext, key: dg.AssetKey, images: dict[str, str]) -> dict[str, Any]:
    """Return `images` as metadata, and record them as an observation, unless the latest observation has them.

    An asset's page shows its latest observation, so unchanged images need not add megabytes to every refresh.
    """
    metadata: dict[str, Any] = {title: dg.MetadataValue.md(image) for title, image in images.items()}
    latest = context.instance.fetch_observations(key, limit=1).records
    if not metadata or (latest and latest[0].asset_event.metadata == metadata):
        return {}
    context.log_event(dg.AssetObservation(key, "Plots", metadata))
    return metadata
