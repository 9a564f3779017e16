"""Lazy references to stored files, which verify digests before any read."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from footy_assets.errors import DamagedFileError
from footy_assets.storage.files import compute_file_digest

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class StoredFile:
    """A file in the store, with the digest and size in bytes that its manifest records."""

    path: Path
    digest: str
    size: int
    partition_key: str

    def verify(self, check_digest: bool = True) -> Path:
        """Return the path, or raise DamagedFileError. Without `check_digest`, compare only the size."""
        if not self.path.is_file():
            raise DamagedFileError(self.path, "is missing")
        if (size := self.path.stat().st_size) != self.size:
            raise DamagedFileError(self.path, f"is damaged: it has {size:,} bytes, and {self.size:,} were stored")
        if check_digest and compute_file_digest(self.path) != self.digest:
            raise DamagedFileError(self.path, "is damaged: its digest differs from the stored one")
        return self.path

    def read(self) -> bytes:
        """Return the verified contents."""
        return self.verify().read_bytes()


@dataclass(frozen=True)
class TableReference:
    """The Parquet files of a table, the `columns` to read (all if None), and a Boolean column that selects rows."""

    files: tuple[StoredFile, ...]
    columns: tuple[str, ...] | None = None
    filter_column: str | None = None

    @property
    def digests(self) -> tuple[str, ...]:
        """The recorded digest of each file. Nothing is read."""
        return tuple(file.digest for file in self.files)

    @property
    def paths(self) -> tuple[Path, ...]:
        """The path of each file, verified."""
        return tuple(file.verify() for file in self.files)

    def read(self) -> pd.DataFrame:
        """Return the rows of all files, or an empty frame if there are none."""
        # `footy status` uses references without reading frames, and starts in half the time without pandas.
        import pandas as pd
        import pyarrow as pa
        import pyarrow.parquet as pq

        if not self.files:
            return pd.DataFrame(columns=self.columns)
        columns = self.columns and list(dict.fromkeys([*self.columns, *filter(None, [self.filter_column])]))
        rows = pa.concat_tables(
            [pq.ParquetFile(path).read(columns) for path in self.paths], promote_options="permissive"
        )
        if self.filter_column:
            rows = rows.filter(rows[self.filter_column]).select(self.columns or rows.column_names)
        frame = rows.to_pandas()
        del rows
        pa.default_memory_pool().release_unused()  # or Arrow keeps a second copy's worth of memory
        return frame
