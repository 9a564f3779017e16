"""Build the next warehouse.duckdb from the store, and replace the current file atomically.

The next file starts as a copy of the current one, so whatever users created in it is kept. Readers keep the file that
they opened, so they neither block a publication nor see a partial one.
"""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb

from footy_assets.asset_output import AssetOutput
from footy_assets.errors import DamagedFileError, FootyError
from footy_assets.storage.code_version import compute_code_version
from footy_assets.storage.files import (
    compute_file_digest,
    flush_file,
    get_file_signature,
    get_timestamp,
    replace_atomically,
)
from footy_assets.storage.home import Home
from footy_assets.storage.reference import TableReference
from footy_assets.text import quote_literal
from footy_assets.warehouse.contents import (
    compute_contents_digest,
    is_lock_conflict,
    is_warehouse_unmodified,
    verify_warehouse,
)
from footy_assets.warehouse.table_writer import write_tables

STORAGE_VERSION = "v1.0.0"  # the oldest DuckDB that can open the file
MEMORY_LIMIT = "1500MB"


def publish_warehouse(references: dict[str, TableReference], home: Home) -> AssetOutput:
    """Publish the tables in `references` to the warehouse of `home`, and return the file's size and digest."""
    is_unmodified, notes = is_warehouse_unmodified(home), []
    if home.warehouse.exists() and not is_unmodified:
        notes += _rename_if_damaged(home.warehouse)
    with home.create_scratch_directory("warehouse") as scratch:
        staged_path = scratch / home.warehouse.name
        config: dict = {"memory_limit": MEMORY_LIMIT, "temp_directory": str(scratch / "spill")}
        with _copy_and_lock(home.warehouse, staged_path):
            try:
                with duckdb.connect(config=config) as connection:
                    connection.execute("set enable_progress_bar = false")
                    options = f"storage_version '{STORAGE_VERSION}'" if not staged_path.exists() else "type duckdb"
                    connection.execute(f"attach {quote_literal(staged_path)} as warehouse ({options}); use warehouse")
                    notes += write_tables(connection, references, compute_code_version(__name__), is_unmodified)
                    connection.execute("checkpoint warehouse")  # closing would too, but would hide a full disk
            except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
                raise FootyError(f"Could not write {home.warehouse}, which is unchanged: {error}") from None
            with ThreadPoolExecutor(1) as pool:
                flushed = pool.submit(flush_file, staged_path)  # waits for the disk while the file is hashed
                metadata = {"digest": compute_file_digest(staged_path), "bytes": staged_path.stat().st_size}
                flushed.result()
            replace_atomically(staged_path, home.warehouse)
            _get_log_path(home.warehouse).unlink(missing_ok=True)  # its changes are in the new file
    metadata |= {"path": str(home.warehouse), "contents": compute_contents_digest(references)}
    return AssetOutput(note=" ".join(notes), metadata=metadata)


def _rename_if_damaged(path: Path) -> list[str]:
    """Rename the warehouse at `path` if DuckDB cannot read all of it, and return a note that says so."""
    try:
        verify_warehouse(path, read_all=True)
    except DamagedFileError:
        backup_path = path.with_name(f"warehouse-damaged-{get_timestamp()[:19].replace(':', '')}.duckdb")
        path.rename(backup_path)
        if _get_log_path(path).exists():
            _get_log_path(path).rename(_get_log_path(backup_path))
        return [f"{path} was damaged and has been rebuilt. Any tables of your own are in {backup_path}."]
    return []


@contextmanager
def _copy_and_lock(path: Path, staged_path: Path) -> Iterator[None]:
    """Copy the warehouse at `path` and its write-ahead log, and keep writers out of it for the rest of the block."""
    if not path.exists():
        yield
        return
    conflict = FootyError(
        f"Could not publish to {path}: another program has it open for writing, and its changes would be lost. "
        "Close that connection or open it with read_only=True, then run `footy rebuild`."
    )
    sources = [source for source in (path, _get_log_path(path)) if source.exists()]
    signatures = list(map(get_file_signature, sources))
    for source in sources:  # before the lock is taken, since closing any descriptor of a file releases POSIX locks
        shutil.copyfile(source, staged_path.with_name(source.name))
    with duckdb.connect() as connection:
        try:
            connection.execute(f"attach {quote_literal(path)} as locked (read_only)")
        except duckdb.Error as error:
            raise conflict if is_lock_conflict(error) else error from None
        if signatures != [get_file_signature(source) for source in (path, _get_log_path(path)) if source.exists()]:
            raise conflict
        yield


def _get_log_path(path: Path) -> Path:
    return Path(f"{path}.wal")
