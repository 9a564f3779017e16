"""Read a file of game states into a frame of text."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from footy_assets.errors import InputError
from footy_assets.sources.saved_tables import (
    MAX_TEXT_MB,
    NULL_MARKERS,
    SAVE_AS_CSV,
    Header,
    find_header,
    normalize_column_name,
    read_table_text,
)
from footy_assets.text import format_truncated_list

MAX_ROW_COUNT = 500_000  # ten seasons of plays
MAX_CELL_COUNT = 25_000_000  # a season of plays with all of nflverse's columns has 19 million
_NULL_MARKERS = (*NULL_MARKERS, "none")
_THOUSANDS_COLUMNS = ("half_seconds_remaining", "game_seconds_remaining", "season")


def read_states(path: Path, required: Sequence[str], known: Collection[str], numeric: Collection[str]) -> pd.DataFrame:
    """Return the cells of the CSV file or workbook at `path` as text, indexed by their spreadsheet row numbers.

    Args:
        required: Columns that the header must have.
        known: Columns that get this spelling of their name, and null for a blank. Any other is returned as written.
        numeric: The `known` columns whose decimal commas and thousands separators are normalized.
    """
    if not path.exists() or path.is_dir():
        raise InputError(f"There is no file at {path}. Give --states a CSV or .xlsx file with a row for each state.")
    text = read_table_text(path, str(path), required)
    if text is None:
        raise _build_limit_error(path, f"{MAX_TEXT_MB} MB")
    header = find_header(text, required)
    known_names = {normalize_column_name(name): name for name in (*known, *required)}
    names = [known_names.get(normalize_column_name(name), name.strip()) for name in header.names]
    _validate_column_names(names, required, path)

    rows = _parse_rows(text, header, path)
    states = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    states = states[[index for index, name in enumerate(names) if name or states[index].str.strip().any()]]
    states.columns = [names[index] or f"column_{index + 1}" for index in states.columns]
    for name in states.columns.intersection(list(known)):
        # A state column has few distinct values, so each is converted once.
        cells = states[name].drop_duplicates()
        values = cells.str.strip().mask(lambda stripped: stripped.str.lower().isin(_NULL_MARKERS))
        values = _normalize_numbers(values.dropna(), path).reindex(cells.index) if name in numeric else values
        states[name] = states[name].map(dict(zip(cells, values, strict=True))).astype(object)
    return states


def _validate_column_names(names: list[str], required: Sequence[str], path: Path) -> None:
    if missing := [name for name in required if name not in names]:
        raise InputError(
            f"{path} has no column named {format_truncated_list(missing)}. It needs a header row with "
            f"{format_truncated_list(list(required))}, separated by commas, semicolons or tabs. {SAVE_AS_CSV}."
        )
    if duplicates := sorted(name for name, count in Counter(names).items() if name and count > 1):
        raise InputError(
            f"{path} has more than one column named {format_truncated_list(duplicates)}. Keep one, or rename the rest."
        )


def _parse_rows(text: str, header: Header, path: Path) -> dict[int, list[str]]:
    """Return the rows below `header` by row number, padded to its width, without blank rows and repeated headers."""
    column_count = len(header.names)
    lines = (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))
    records = csv.reader(
        islice(lines, header.line_index + 1, None), delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    rows: dict[int, list[str]] = {}
    row_number = header.line_index + 1
    try:
        for row_number, cells in enumerate(records, start=header.line_index + 2):
            if not "".join(cells).strip() or cells == header.names:
                continue
            if "".join(cells[column_count:]).strip():
                raise InputError(
                    f"{path}, row {row_number}: there are more cells than the header's {column_count}. "
                    "Put quotation marks around a cell that contains the delimiter."
                )
            if len(rows) >= min(MAX_ROW_COUNT, MAX_CELL_COUNT // column_count):
                raise _build_limit_error(path, f"{MAX_ROW_COUNT:,} rows or {MAX_CELL_COUNT:,} cells")
            rows[row_number] = [*map(sys.intern, cells[:column_count]), *[""] * (column_count - len(cells))]
    except csv.Error as error:
        raise InputError(
            f"{path}, row {row_number + 1}: malformed CSV ({error}). Look for a stray quotation mark."
        ) from None
    if not rows:
        raise InputError(f"{path} has a header but no states. Add a row for each state.")
    return rows


def _build_limit_error(path: Path, limit: str) -> InputError:
    return InputError(f"{path} is over the limit of {limit}. Split it, or pass a frame to footy's Python interface.")


def _normalize_numbers(cells: pd.Series, path: Path) -> pd.Series:
    """Return `cells` with decimal points, and leading minus signs in place of `(3)` or `3-`.

    Clocks and seasons are integers, so in them 1,800 and 1.800 have a thousands separator. Only 1,000 is ambiguous.
    """
    if cells.name in _THOUSANDS_COLUMNS:
        if (is_ambiguous := cells.str.fullmatch(r"[123][.,]000")).any():
            row_number = is_ambiguous.idxmax()
            digit = cells[row_number][0]
            raise InputError(
                f'{path}, row {row_number}: {cells.name} "{cells[row_number]}" could be {digit} or {digit}000. '
                "Write it as one of those."
            )
        cells = cells.str.replace(r"^([123])[.,'’\s](\d{3})(?=$|[.,]0+$)", r"\1\2", regex=True)
    cells = cells.str.replace("−", "-").str.replace(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True)
    return cells.str.replace(r"^([+-]?\d*),(\d+(?:[eE][+-]?\d+)?)$", r"\1.\2", regex=True)
