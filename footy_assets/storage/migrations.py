"""Conversions from each released storage format to the next.

A change to the stored format increments FORMAT_VERSION and adds a function to _MANIFEST_MIGRATIONS. Reads migrate in
memory, so a read-only home of any version opens. `Home.claim` rewrites the manifests before the first write.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

FORMAT_VERSION = 2

ManifestFields = dict[str, Any]


def migrate_manifest(fields: ManifestFields, format_version: int, asset_directory: Path) -> ManifestFields:
    """Return the manifest `fields`, stored in `asset_directory` in `format_version`, in the current format."""
    for version in range(format_version, FORMAT_VERSION):
        fields = _MANIFEST_MIGRATIONS[version](fields, asset_directory)
    return fields


def _migrate_version_1(fields: ManifestFields, asset_directory: Path) -> ManifestFields:
    """Version 2 renames six fields, and adds file sizes and the code version."""
    renamed_fields = {
        "part": "partition_key",
        "folder": "directory",
        "fingerprint": "cache_key",
        "rows": "row_counts",
        "findings": "check_results",
        "facts": "metadata",
    }
    paths = {name: asset_directory / fields["folder"] / name for name in fields["digests"]}
    sizes = {name: path.stat().st_size if path.exists() else 0 for name, path in paths.items()}
    return {renamed_fields.get(name, name): value for name, value in fields.items()} | {
        "code_version": "",
        "sizes": sizes,
    }


_MANIFEST_MIGRATIONS: dict[int, Callable[[ManifestFields, Path], ManifestFields]] = {1: _migrate_version_1}
