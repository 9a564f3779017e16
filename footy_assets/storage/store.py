"""The store: every asset's validated output, as Parquet tables and model files.

An asset has one partition for each season, or a single partition named "all". A partition's files are in a directory
named after their digest, and its manifest, `<asset>/<partition_key>.json`, points to that directory. Replacing the
manifest is the only operation that changes what readers see.
"""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footy_assets.errors import DamagedFileError
from footy_assets.storage.files import (
    compute_digest,
    compute_file_digest,
    create_working_directory,
    flush_file,
    get_timestamp,
    read_json,
    write_json,
)
from footy_assets.storage.manifest import PartitionManifest, read_manifest, write_manifest
from footy_assets.storage.migrations import FORMAT_VERSION
from footy_assets.storage.reference import StoredFile, TableReference
from footy_assets.tables.catalog import get_storage_location

if TYPE_CHECKING:
    import pandas as pd

UNPARTITIONED = "all"
STAGING_SUFFIX = "pending"

Seasons = int | Iterable[int] | None


@dataclass(frozen=True)
class FailureRecord:
    """Why the last attempt at a partition stored nothing. `cache_key` is empty if its inputs could not be resolved."""

    asset: str
    partition_key: str
    message: str = "The record of this failure is unreadable. Run `footy rebuild`."
    failed_at: str = ""
    cache_key: str = ""


@dataclass(frozen=True)
class ArtifactStore:
    """Reads and writes the partitions under `root`. An `asset` or `partition_key` of "*" matches all."""

    root: Path
    format_version: int = FORMAT_VERSION

    def get_manifest(self, asset: str, partition_key: int | str = UNPARTITIONED) -> PartitionManifest | None:
        """Return the partition's manifest, or None if it is absent or damaged."""
        try:
            return read_manifest(self.root / asset / f"{partition_key}.json", self.format_version)
        except (FileNotFoundError, DamagedFileError):
            return None

    def list_manifests(self, asset: str = "*", partition_key: int | str = "*") -> list[PartitionManifest]:
        """Return the readable manifests, ordered by asset and partition key."""
        paths = sorted(map(_split_record_path, self.root.glob(f"{asset}/{partition_key}.json")))
        return [manifest for name, key in paths if (manifest := self.get_manifest(name, key))]

    def list_partition_keys(self, asset: str) -> list[str]:
        """Return the keys for which `asset` has any trace: a manifest, readable or not, files or a failure record."""
        names = (path.name for path in (self.root / asset).glob("[!.]*") if not path.name.endswith(STAGING_SUFFIX))
        return sorted({name.partition(".")[0].partition("-")[0] for name in names})

    def list_seasons(self, table: str, asset: str = "*") -> list[int]:
        """Return the seasons that have a partition with `table`, in ascending order."""
        table, _ = get_storage_location(table)
        return sorted({m.season for m in self.list_manifests(asset) if m.season and table in m.row_counts})

    def get_file(self, manifest: PartitionManifest, name: str) -> StoredFile:
        """Return a lazy reference to the file `name` of a partition."""
        path = self.root / manifest.asset / manifest.directory / name
        return StoredFile(path, manifest.digests[name], manifest.sizes[name], manifest.partition_key)

    def get_reference(
        self, table: str, seasons: Seasons = None, columns: Sequence[str] | None = None, asset: str = "*"
    ) -> TableReference:
        """Return a lazy reference to `columns` of `table` for `seasons` (all partitions if None)."""
        if seasons is None:
            manifests = self.list_manifests(asset)
        else:
            keys = sorted(set(seasons)) if isinstance(seasons, Iterable) else [seasons]
            manifests = [manifest for key in keys for manifest in self.list_manifests(asset, key)]
        table, filter_column = get_storage_location(table)
        files = tuple(self.get_file(m, f"{table}.parquet") for m in manifests if table in m.row_counts)
        return TableReference(files, None if columns is None else tuple(columns), filter_column)

    def read_table(self, table: str, seasons: Seasons = None, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Return `columns` of `table` for `seasons` (all if None); an empty frame if nothing is stored."""
        return self.get_reference(table, seasons, columns).read()

    def read_file(self, asset: str, name: str, partition_key: int | str = UNPARTITIONED) -> bytes | None:
        """Return the verified contents of the file `name` that `asset` stored, or None if it stored none."""
        manifest = self.get_manifest(asset, partition_key)
        return self.get_file(manifest, name).read() if manifest and name in manifest.digests else None

    def create_staging_directory(self, asset: str, partition_key: str) -> AbstractContextManager[Path]:
        """Yield an empty directory for a partition's next files. The caller must hold the asset's lock."""
        return create_working_directory(self.root / asset / f"{partition_key}-{STAGING_SUFFIX}")

    def commit(self, asset: str, partition_key: str, staging_directory: Path, **fields: Any) -> PartitionManifest:
        """Make the files in `staging_directory` the partition's contents. `fields` are the manifest's other fields.

        The superseded directory remains for concurrent readers until `prune_store` deletes it.
        """
        paths = sorted(staging_directory.iterdir())
        for path in paths:
            flush_file(path)
        digests = {path.name: compute_file_digest(path) for path in paths}
        sizes = {path.name: path.stat().st_size for path in paths}
        directory = self.root / asset / f"{partition_key}-{compute_digest(digests)}"
        directory.mkdir(exist_ok=True)
        for path in paths:
            path.replace(directory / path.name)
        manifest = PartitionManifest(
            asset, partition_key, directory.name, digests=digests, sizes=sizes, built_at=get_timestamp(), **fields
        )
        write_manifest(self.root / asset / f"{partition_key}.json", manifest)
        return manifest

    def delete_partition(self, asset: str, partition_key: int | str) -> None:
        """Delete a partition's manifest, files and failure record."""
        (self.root / asset / f"{partition_key}.json").unlink(missing_ok=True)
        for directory in (self.root / asset).glob(f"{partition_key}-*"):
            shutil.rmtree(directory)
        self.clear_failure(asset, partition_key)

    def record_failure(self, asset: str, partition_key: str, message: str, cache_key: str = "") -> None:
        """Record why a partition could not be built, until `clear_failure` is called."""
        record = FailureRecord(asset, partition_key, message, get_timestamp(), cache_key)
        write_json(self.root / asset / f"{partition_key}.failed", asdict(record))

    def clear_failure(self, asset: str, partition_key: int | str) -> None:
        """Delete a partition's failure record, if any."""
        (self.root / asset / f"{partition_key}.failed").unlink(missing_ok=True)

    def get_failure(self, asset: str, partition_key: str) -> FailureRecord | None:
        """Return a partition's failure record, or None."""
        if not (path := self.root / asset / f"{partition_key}.failed").exists():
            return None
        saved = read_json(path) or {}
        fields = {name: saved[name] for name in ("message", "failed_at", "cache_key") if name in saved}
        return FailureRecord(asset, partition_key, **fields)

    def list_failures(self) -> list[FailureRecord]:
        """Return the failure records, ordered by asset and partition key."""
        paths = sorted(map(_split_record_path, self.root.glob("*/*.failed")))
        return [record for asset, key in paths if (record := self.get_failure(asset, key))]


def _split_record_path(path: Path) -> tuple[str, str]:
    return path.parent.name, path.stem
