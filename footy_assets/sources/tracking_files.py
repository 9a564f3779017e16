"""Find the tables in a Big Data Bowl download, which is a directory or a zip, and read their columns.

source = TrackingSource(settings.punt_tracking, "FOOTY_PUNT_TRACKING")
plays = source.get_file("plays").read({"gameId": "BIGINT", "playId": "BIGINT"}, where="playId > 0")
"""

import filecmp
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath

import pandas as pd

from footy_assets.errors import InputError
from footy_assets.sources.typed_columns import ColumnQuery, read_columns
from footy_assets.tables.schema import SqlType

_SUFFIXES = (".parquet", ".csv", ".csv.gz", ".tsv", ".xlsx", ".txt")  # of files with one name, the first kind is read
_COPY_MARKER_PATTERN = re.compile(r"( ?\(\d+\)|( -)? copy( \d+)?)+$")  # added by browsers, Finder and Explorer
_MAX_SEARCH_DEPTH = 4  # directory levels, so that a setting that names a disk's root fails quickly
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, PermissionError)


@dataclass(frozen=True)
class TrackingFile:
    """One table of a download. Its repr identifies the content without reading it, and serves in cache keys."""

    name: str  # in lower case, without directory, copy marker or suffix
    suffix: str
    size: int
    version: int  # the modification time or, in a zip, the CRC
    path: Path = field(repr=False)  # the file, or the zip that contains it
    member: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.member} in {self.path}" if self.member else str(self.path)

    def read(
        self,
        columns: Mapping[str, SqlType],
        *,
        optional: Collection[str] = (),
        non_null: Collection[str] = (),
        where: str = "true",
        key_filter: pd.DataFrame | None = None,
        qualify: str = "",
    ) -> pd.DataFrame:
        """Return `columns` under these names and types, in no particular row order. Text is trimmed.

        Args:
            columns: SQL types by name. Case and punctuation may differ in the file's header.
            optional: Columns that are null if the file lacks them.
            non_null: Columns in which an empty cell is an error.
            where: A SQL condition on the typed columns.
            key_filter: If given, only rows that equal one of its rows on its columns are returned.
            qualify: A SQL condition with window functions, applied last.
        """
        query = ColumnQuery(columns, optional, non_null, where, key_filter, qualify)
        with tempfile.TemporaryDirectory(prefix="footy-") as scratch_directory:
            path = self._extract(Path(scratch_directory)) if self.member else self.path
            return read_columns(path, str(self), query, Path(scratch_directory))

    def has_same_content(self, other: "TrackingFile") -> bool:
        """Compare with `other`: by CRC if either is in a zip, and otherwise byte by byte."""
        if self.member or other.member:
            return self.version == other.version and self.size == other.size
        return filecmp.cmp(self.path, other.path, shallow=False)

    def _extract(self, scratch_directory: Path) -> Path:
        if self.size > shutil.disk_usage(scratch_directory).free:
            raise InputError(
                f"{self} needs {self.size / 1e9:.1f} GB to extract, more than {scratch_directory.parent} has free. "
                "Unzip it elsewhere and name that directory, or set TMPDIR to a larger disk."
            )
        path = scratch_directory / f"table{self.suffix}"
        with _open_archive(self.path) as archive, archive.open(str(self.member)) as member, path.open("wb") as file:
            shutil.copyfileobj(member, file, 1 << 20)
        return path


@dataclass(frozen=True)
class TrackingSource:
    """A Big Data Bowl download: a zip, or a directory that has its files or the zip."""

    path: Path
    setting: str  # the environment variable that named `path`, for messages

    def list_files(self, pattern: str) -> list[TrackingFile]:
        """Return the tables whose names match the glob `pattern`, such as `input_2023_w*`, sorted by name.

        Case and suffixes are ignored. Zips in a directory are searched only if none of its own files matches.
        """
        matches = [file for file in self._files if fnmatchcase(file.name, pattern.lower())]
        matches = matches or [file for file in self._archived_files[0] if fnmatchcase(file.name, pattern.lower())]
        selected: dict[str, TrackingFile] = {}
        for file in sorted(matches, key=lambda file: (file.name, _SUFFIXES.index(file.suffix), len(str(file)))):
            first = selected.setdefault(file.name, file)
            if first is not file and first.suffix == file.suffix and not first.has_same_content(file):
                raise InputError(
                    f"{self.setting} has two different files of one name: {first} and {file}. "
                    "Remove one, or name the directory or zip of the one that you mean."
                )
        return list(selected.values())

    def get_file(self, name: str) -> TrackingFile:
        """Return the table called `name`, or raise `InputError`."""
        if not (files := self.list_files(name)):
            raise self.build_missing_file_error(f"{name}.csv or {name}.parquet", "the complete Big Data Bowl download")
        return files[0]

    def build_missing_file_error(self, missing: str, expected_download: str) -> InputError:
        """Return an error that says that the source has no `missing` file, and should be `expected_download`."""
        message = f"{self.path} has no {missing}. Set {self.setting} to {expected_download}, as a directory or a zip."
        return InputError(" ".join([message, *self._archived_files[1]]))

    @cached_property
    def _files(self) -> list[TrackingFile]:
        if not self.path.exists():
            raise InputError(
                f"{self.setting} names {self.path}, which does not exist. "
                "Set it to the Big Data Bowl directory or zip, or unset it to keep what is already loaded."
            )
        if not self.path.is_dir():
            return _list_archive(self.path)
        paths = (path for depth in range(_MAX_SEARCH_DEPTH) for path in sorted(self.path.glob("*/" * depth + "*.*")))
        return [
            TrackingFile(*parsed, path.stat().st_size, path.stat().st_mtime_ns, path)
            for path in paths
            if (parsed := _parse_file_name(path.relative_to(self.path).as_posix())) and path.is_file()
        ]

    @cached_property
    def _archived_files(self) -> tuple[list[TrackingFile], list[str]]:
        """The tables in the zips at the top of the directory, and an error message for each unreadable zip."""
        files, errors = [], []
        for path in filter(Path.is_file, sorted(self.path.glob("[!.]*.[zZ][iI][pP]"))):
            try:
                files += _list_archive(path)
            except InputError as error:
                errors.append(str(error))
        return files, errors


def _parse_file_name(relative_path: str) -> tuple[str, str] | None:
    """Return a table's name and suffix, or None for other files and hidden ones (macOS's and Jupyter's copies)."""
    path = PurePosixPath(relative_path.lower())
    suffix = next(filter(path.name.endswith, _SUFFIXES), None)
    if suffix is None or any(part.startswith(".") for part in path.parts):
        return None
    return _COPY_MARKER_PATTERN.sub("", path.name.removesuffix(suffix)), suffix


def _list_archive(path: Path) -> list[TrackingFile]:
    with _open_archive(path) as archive:
        return [
            TrackingFile(*parsed, member.file_size, member.CRC, path, member.filename)
            for member in archive.infolist()
            if (parsed := _parse_file_name(member.filename))
        ]


@contextmanager
def _open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _ZIP_ERRORS as error:
        raise InputError(
            f"{path} is neither a directory nor a readable zip ({error}). "
            "Download it again, or name the directory that has the files."
        ) from None
