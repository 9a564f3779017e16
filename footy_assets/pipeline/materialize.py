"""Build an asset's partitions, validate them, and store only those that pass."""

import io
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field

import pyarrow.parquet as pq

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.errors import CheckError, DamagedFileError, FootyError, NotPublishedError
from footy_assets.pipeline.declaration import AssetDeclaration, PartitionPlan
from footy_assets.pipeline.inputs import InputContext
from footy_assets.storage.integrity import quarantine_file
from footy_assets.storage.manifest import PartitionManifest
from footy_assets.storage.parquet import count_rows, write_table
from footy_assets.storage.store import UNPARTITIONED, ArtifactStore
from footy_assets.tables.schema import Table

logger = logging.getLogger(__name__)


class BlockingCheckError(CheckError):
    """Carries every check result of an output that failed a blocking check."""

    def __init__(self, check_results: list[CheckResult]) -> None:
        super().__init__(" ".join(r.message for r in check_results if r.blocking and not r.passed))
        self.check_results = check_results


@dataclass
class StepResult:
    """The outcome of one asset's step.

    Attributes:
        manifests: The partitions that are now stored and current.
        rebuilt_keys: The keys of those that this step computed, rather than found in the store.
        errors: The exception of each partition that failed, by key.
    """

    manifests: list[PartitionManifest] = field(default_factory=list)
    rebuilt_keys: list[str] = field(default_factory=list)
    check_results: list[CheckResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    errors: dict[str, Exception] = field(default_factory=dict)


def materialize_asset(declaration: AssetDeclaration, context: InputContext) -> StepResult:
    """Bring each partition of one step up to date. A partition that fails keeps its output and stops no other."""
    home, result, start = context.home, StepResult(), time.perf_counter()
    label = f"{declaration.name} {context.season or ''}".strip()
    logger.debug(label)
    # Planning under the lock prevents a slow run from storing the result of older inputs after a newer run.
    with home.lock(f"step-{declaration.name}-{context.season or UNPARTITIONED}"):
        for plan in declaration.plan(context):
            try:
                with home.lock_partition(declaration.name, plan.partition_key):
                    manifest = _materialize_partition(declaration, plan, context.store)
            except Exception as error:
                result.errors[plan.partition_key] = error
                result.check_results += getattr(error, "check_results", [])
                _record_failure(context.store, declaration.name, plan, error)
                continue
            if manifest:
                result.manifests.append(manifest)
                result.check_results += manifest.check_results
                result.rebuilt_keys += [] if plan.is_current or plan.values is None else [plan.partition_key]
            result.notes += filter(None, [plan.skip_reason, manifest.note if manifest else ""])
    if result.rebuilt_keys:
        logger.info("  %-32s%5.1f s", label, time.perf_counter() - start)
    return result


def describe_error(error: BaseException) -> str:
    """Return the message of `error`, prefixed with its class unless it was written for users."""
    return str(error) if isinstance(error, FootyError) else f"{type(error).__name__}: {error}"


def _materialize_partition(
    declaration: AssetDeclaration, plan: PartitionPlan, store: ArtifactStore
) -> PartitionManifest | None:
    name, partition_key = declaration.name, plan.partition_key
    if plan.error:
        raise plan.error
    if plan.values is None:
        if not plan.is_current:
            store.delete_partition(name, partition_key)
    elif not plan.is_current:
        output, tables = declaration.call(plan), {table.name: table for table in declaration.tables}
        _validate_output(name, output, tables)
        with store.create_staging_directory(name, partition_key) as directory:
            for table_name, frame in output.tables.items():
                write_table(frame, tables[table_name], directory / f"{table_name}.parquet")
            for file_name, content in output.files.items():
                (directory / file_name).write_bytes(content)
            store.commit(
                name,
                partition_key,
                directory,
                cache_key=plan.cache_key,
                code_version=declaration.code_version,
                row_counts=count_rows(directory),
                check_results=output.check_results,
                note=output.note,
                metadata=output.metadata,
            )
    if plan.needs_run:
        store.clear_failure(name, partition_key)
    return store.get_manifest(name, partition_key)


def _validate_output(asset: str, output: AssetOutput, tables: dict[str, Table]) -> None:
    """Add each table's check result to `output`, and raise BlockingCheckError if a blocking check failed."""
    parquet_files = {name.removesuffix(".parquet"): c for name, c in output.files.items() if name.endswith(".parquet")}
    if undeclared := sorted({*output.tables, *parquet_files} - set(tables)):
        raise ValueError(f"Asset {asset} returned {', '.join(undeclared)}. Add each table to its `tables`.")
    if (output.tables or parquet_files) and not output.is_blocked:
        from footy_assets.quality.tables import check_table  # Great Expectations takes seconds to import

        frames = dict(output.tables)
        for name, content in parquet_files.items():
            columns = {*tables[name].key, *(column.name for column in tables[name].columns)}
            frames[name] = pq.ParquetFile(io.BytesIO(content)).read(sorted(columns)).to_pandas()
        output.check_results += [check_table(frame, tables[name]) for name, frame in frames.items()]
    if output.is_blocked:
        raise BlockingCheckError(output.check_results)


def _record_failure(store: ArtifactStore, asset: str, plan: PartitionPlan, error: Exception) -> None:
    with suppress(OSError):  # on a full disk, the first error is the one to report
        if isinstance(error, DamagedFileError):
            quarantine_file(error)
        if isinstance(error, NotPublishedError) and not store.get_manifest(asset, plan.partition_key):
            store.clear_failure(asset, plan.partition_key)  # a season that never existed is no lasting problem
        else:
            # Repairing a damaged input does not change the cache key, so that failure is recorded without one.
            cache_key = "" if isinstance(error, DamagedFileError) else plan.cache_key
            store.record_failure(asset, plan.partition_key, describe_error(error), cache_key)
