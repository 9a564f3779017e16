"""What belongs in warehouse.duckdb, and whether the file is intact and up to date."""

from collections.abc import Collection, Iterable
from pathlib import Path

import duckdb

from footy_assets.errors import DamagedFileError
from footy_assets.storage.files import compute_digest, compute_file_digest
from footy_assets.storage.home import Home
from footy_assets.storage.integrity import is_partition_intact
from footy_assets.storage.reference import StoredFile, TableReference
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.catalog import get_published_tables
from footy_assets.text import quote_identifier, quote_literal

WAREHOUSE_ASSET = "warehouse"


def list_source_tables() -> list[str]:
    """Return the names of the published tables, and of those that are joined to them."""
    tables = get_published_tables().values()
    return [*(table.name for table in tables), *(table.joined_table for table in tables if table.joined_table)]


def collect_references(store: ArtifactStore, assets: Collection[str] | None = None) -> dict[str, TableReference]:
    """Return the files of each source table, from the undamaged partitions of `assets` (all if None)."""
    files: dict[str, list[StoredFile]] = {name: [] for name in list_source_tables()}
    for manifest in store.list_manifests():
        is_declared = assets is None or manifest.asset in assets
        if is_declared and is_partition_intact(store, manifest.asset, manifest.partition_key):
            for name in files.keys() & manifest.row_counts.keys():
                files[name].append(store.get_file(manifest, f"{name}.parquet"))
    return {name: TableReference(tuple(table_files)) for name, table_files in files.items()}


def compute_contents_digest(references: dict[str, TableReference]) -> str:
    """Return a hash that changes when any of the files in `references` does."""
    return compute_digest([(name, reference.digests) for name, reference in references.items() if reference.files])


def is_warehouse_current(home: Home) -> bool:
    """Return whether the warehouse exists and was published from what the store now holds."""
    manifest = home.store.get_manifest(WAREHOUSE_ASSET)
    if not (manifest and home.warehouse.exists()):
        return False
    is_from_version_1 = not manifest.code_version  # whose digest is computed differently
    return is_from_version_1 or manifest.metadata["contents"] == compute_contents_digest(collect_references(home.store))


def is_warehouse_unmodified(home: Home) -> bool:
    """Return whether the warehouse has the digest that it was published with."""
    manifest = home.store.get_manifest(WAREHOUSE_ASSET)
    return bool(manifest and home.warehouse.exists()) and (
        compute_file_digest(home.warehouse) == (manifest and manifest.metadata.get("digest"))
    )


def is_warehouse_intact(home: Home) -> bool:
    """Return whether the warehouse exists and has its published size or, failing that, passes `verify_warehouse`."""
    manifest = home.store.get_manifest(WAREHOUSE_ASSET)
    if not (manifest and home.warehouse.exists()):
        return False
    try:
        if home.warehouse.stat().st_size != manifest.metadata.get("bytes"):
            verify_warehouse(home.warehouse)
    except DamagedFileError:
        return False
    return True


def verify_warehouse(path: Path, read_all: bool = False) -> None:
    """Raise DamagedFileError unless the DuckDB file at `path` opens and has all of its blocks.

    With `read_all`, every table is read, so that DuckDB checks each block's checksum. A file that another process has
    open for writing passes.
    """
    try:
        with duckdb.connect() as connection:
            connection.execute("set enable_progress_bar = false")
            connection.execute(f"attach {quote_literal(path)} as checked (read_only)")
            query = "select block_size * used_blocks from pragma_database_size() where database_name = 'checked'"
            if path.stat().st_size < connection.sql(query).fetchall()[0][0]:
                raise DamagedFileError(path, "is truncated")
            query = "select schema_name, table_name from duckdb_tables() where database_name = 'checked'"
            for names in connection.sql(query).fetchall() if read_all else ():
                connection.execute(
                    f"select sum(hash(columns(*))) from checked.{'.'.join(map(quote_identifier, names))}"
                )
    except duckdb.Error as error:
        if not is_lock_conflict(error):
            raise DamagedFileError(path, f"is damaged ({str(error).splitlines()[0].rstrip('.')})") from None


def is_lock_conflict(error: duckdb.Error) -> bool:
    """Return whether DuckDB raised `error` because another connection has the file open for writing."""
    return any(phrase in str(error) for phrase in ("Could not set lock", "Unique file handle conflict"))


def build_parquet_scan(paths: Iterable[Path]) -> str:
    """Return a SQL table function that reads `paths`, whose columns may differ."""
    return f"read_parquet([{', '.join(map(quote_literal, paths))}], union_by_name = true, hive_partitioning = false)"
