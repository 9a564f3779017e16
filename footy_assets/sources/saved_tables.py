"""The reader for tables that people save: CSV in any common encoding and delimiter, gzipped or not, or a workbook.

States files and tracking files both pass through here, so they share encodings, header detection and null markers.
"""

import csv
import gzip
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import charset_normalizer
import pandas as pd

from footy_assets.errors import InputError

MAX_TEXT_MB = 200  # a spreadsheet's 1,048,576 rows of tracking take about 140
MAX_WORKBOOK_MB = 50  # compressed; reading one takes about 2 s for each MB
NULL_MARKERS = ("", "na", "n/a", "#n/a", "nan", "null", "-")  # in lower case
SAVE_AS_CSV = 'Save it from your spreadsheet as "CSV UTF-8" or as .xlsx'
# The encodings that spreadsheets save. A table is not prose, and language statistics would misread its "ñ" or "−",
# so the sample is minimal and the first encoding that decodes the file is chosen.
_DECODING_OPTIONS: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": float("inf"),
    "preemptive_behaviour": False,
}
_DELIMITERS = ",;\t|"
_MAX_HEADER_LINES = 50  # titles and notes may precede the header
_HEADER_SEARCH_CHARACTERS = 1 << 18


@dataclass(frozen=True)
class Header:
    """A table's header row."""

    names: list[str]
    delimiter: str
    line_index: int  # from 0
    match_count: int  # of the expected columns


def normalize_column_name(name: str) -> str:
    """Return `name` without case or punctuation, so that `gameId`, `game_id` and `Game ID` are equal."""
    return re.sub(r"[\W_]", "", name).lower()


def read_table_text(path: Path, label: str, expected_columns: Collection[str]) -> str | None:
    """Return the table in `path` as delimited text with "\\n" line endings, or None if it is over MAX_TEXT_MB.

    Of a workbook's sheets, the first that names the most `expected_columns` is read. `label` names the file in errors.
    """
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _read_workbook(path, label, expected_columns)
    max_bytes = MAX_TEXT_MB * 10**6
    if path.stat().st_size > max_bytes:
        return None
    with _open_file(path, label, "rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        return None
    match = charset_normalizer.from_bytes(content, **_DECODING_OPTIONS).best()
    if match is None:
        raise InputError(f"{label} is not a text file. {SAVE_AS_CSV}.")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_leading_text(path: Path, label: str) -> str:
    """Return enough of a UTF-8 file that is too large for `read_table_text` to find its header."""
    with _open_file(path, label, "rt", encoding="utf-8-sig", errors="replace") as file:
        return file.read(_HEADER_SEARCH_CHARACTERS)


def find_header(text: str, expected_columns: Collection[str]) -> Header:
    """Return the first line and delimiter of `text` that name the most `expected_columns`."""
    expected_keys = set(map(normalize_column_name, expected_columns))
    candidates = []
    for line_index, line in enumerate(text[:_HEADER_SEARCH_CHARACTERS].split("\n")[:_MAX_HEADER_LINES]):
        for delimiter in _DELIMITERS:
            names = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
            match_count = len(expected_keys.intersection(map(normalize_column_name, names)))
            candidates.append(Header(names, delimiter, line_index, match_count))
    return max(candidates, key=lambda header: header.match_count)


def _read_workbook(path: Path, label: str, expected_columns: Collection[str]) -> str:
    if path.stat().st_size > MAX_WORKBOOK_MB * 10**6:
        raise InputError(f"{label} is over the limit of {MAX_WORKBOOK_MB} MB for a workbook. Save it as CSV.")
    try:
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except (zipfile.BadZipFile, zlib.error, ParseError, KeyError, ValueError, OSError) as error:
        raise InputError(f"{label} is not a readable workbook ({error}). {SAVE_AS_CSV}, without a password.") from None
    texts = [sheet.to_csv(header=False, index=False, lineterminator="\n") for sheet in sheets.values()]
    return max(texts, key=lambda text: find_header(text, expected_columns).match_count, default="")


@contextmanager
def _open_file(path: Path, label: str, mode: str, **options: Any) -> Iterator[IO[Any]]:
    open_function: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with open_function(path, mode, **options) as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{label} cannot be read ({error}). Check its permissions, or copy it again.") from None
