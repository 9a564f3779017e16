"""The record of one stored partition, and its checksummed file format."""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from footy_assets.asset_output import CheckResult
from footy_assets.errors import DamagedFileError
from footy_assets.storage.files import DIGEST_LENGTH, compute_digest, get_file_signature, write_text
from footy_assets.storage.migrations import FORMAT_VERSION, migrate_manifest

_TEMPLATE = '{{"checksum": "{checksum}", "manifest": {body}}}'
_BODY_OFFSET = _TEMPLATE.format(checksum="0" * DIGEST_LENGTH, body="\0").index("\0")


@dataclass(frozen=True)
class PartitionManifest:
    """What one partition of an asset contains, and what produced it.

    Attributes:
        partition_key: A season, or "all" for an asset that is not stored by season.
        directory: The name of the directory with the files, beside the manifest.
        cache_key: A hash of `code_version` and the inputs.
        digests: The digest of each file, by name.
        sizes: The size of each file in bytes, by name.
        row_counts: The number of rows of each table, by name.
    """

    asset: str
    partition_key: str
    directory: str
    cache_key: str
    code_version: str
    digests: dict[str, str]
    sizes: dict[str, int]
    row_counts: dict[str, int]
    check_results: list[CheckResult]
    note: str
    metadata: dict[str, Any]
    built_at: str

    @property
    def data_version(self) -> str:
        """A hash of the files' contents, or the cache key of an asset that writes outside the store."""
        return compute_digest(self.digests) if self.digests else self.cache_key

    @property
    def season(self) -> int | None:
        """The partition's season, or None for "all"."""
        return int(self.partition_key) if self.partition_key.isdigit() else None


def write_manifest(path: Path, manifest: PartitionManifest) -> None:
    """Write `manifest` to `path` atomically, in the current format."""
    write_text(path, _add_checksum(json.dumps(asdict(manifest))))


def read_manifest(path: Path, format_version: int) -> PartitionManifest:
    """Return the manifest in `path`, migrated in memory from the home's `format_version`.

    Raises:
        FileNotFoundError: There is no such file.
        DamagedFileError: The file cannot be parsed, or fails its checksum.
    """
    return _parse_manifest(path, format_version, get_file_signature(path))


@lru_cache(maxsize=8192)
def _parse_manifest(path: Path, format_version: int, signature: tuple[int, int, int]) -> PartitionManifest:
    try:
        text = path.read_text(encoding="utf-8")
        fields = json.loads(text)
        # An interrupted migration leaves both formats in a home of the older version.
        if format_version == FORMAT_VERSION or "checksum" in fields:
            if text != _add_checksum(text[_BODY_OFFSET:-1]):
                raise ValueError("checksum mismatch")
            fields = fields["manifest"]
        else:
            fields = migrate_manifest(fields, format_version, path.parent)
        check_results = [CheckResult(**result) for result in fields["check_results"]]
        return PartitionManifest(**fields | {"asset": path.parent.name, "check_results": check_results})
    except (ValueError, KeyError, TypeError):
        raise DamagedFileError(path, "is a damaged manifest") from None


def _add_checksum(body: str) -> str:
    return _TEMPLATE.format(checksum=compute_digest(body), body=body)
