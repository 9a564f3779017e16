"""Read an nflverse Parquet file, with one type for each column, one code for each franchise and printable text."""

import re
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from footy_assets.asset_output import CheckResult
from footy_assets.errors import InputError
from footy_assets.field.teams import normalize_team_codes
from footy_assets.sources.download import SourceFile
from footy_assets.tables.schema import SqlType, Table
from footy_assets.text import format_truncated_list

PRINTABLE_TEXT_CHECK = "text_is_printable"
TEXT_CHECKS = {PRINTABLE_TEXT_CHECK: "Warns of invalid UTF-8 and control characters, which are replaced."}

_TEAM_COLUMN_PATTERN = re.compile(r"(pos|def|.*_|)team|side_of_field")
_UNPRINTABLE_PATTERN = r"[\x00-\x1f\x7f-\x{9f}\x{fffe}\x{ffff}]"  # RE2 syntax
_NULL_TEXT = pa.scalar(None, pa.string())
_NULL_NUMBER = pa.scalar(None, pa.float64())


def read_nflverse_file(
    file: SourceFile, table: Table, optional: Collection[str] = ()
) -> tuple[pd.DataFrame, CheckResult]:
    """Return the rows of `file` with the column types of `table`, and a warning that names any text that was cleaned.

    A declared column in `optional` is null if the file lacks it. BIGINT columns are floats, so that they can be null.
    If `table` allows extra columns, the file's others are returned Arrow-backed, without a copy to NumPy.
    """
    source_columns = _read_columns(file)
    declared_types = {column.name: column.type for column in table.columns}
    if missing := [name for name in declared_types if name not in source_columns and name not in optional]:
        raise InputError(
            f"{file.origin} is missing the column{'s' * (len(missing) > 1)} {', '.join(missing)}. "
            "Use the file as nflverse publishes it. The stored data is unchanged."
        )
    null_column = pa.chunked_array([pa.nulls(len(next(iter(source_columns.values()))))])
    columns, cleaned_rows = {}, {}
    for name in {**source_columns, **declared_types} if table.allows_extra_columns else declared_types:
        try:
            values, cleaned_rows[name] = _clean_text(source_columns.get(name, null_column))
            values = _cast_column(name, values, declared_types.get(name))
        except (pa.ArrowException, ValueError) as error:
            raise InputError(f"{file.origin} has the wrong type in column {name}: {error}. Correct the file.") from None
        # to_pandas can return a read-only view, and repairs write to the declared columns.
        columns[name] = values.to_pandas().copy() if name in declared_types else pd.arrays.ArrowExtensionArray(values)
    rows = pd.DataFrame(columns, copy=False)
    return rows, _check_printable_text(file, rows[table.key[0]], cleaned_rows)


def _read_columns(file: SourceFile) -> dict[str, pa.ChunkedArray]:
    try:
        with pq.ParquetFile(file.path) as parquet_file:
            rows = parquet_file.read()
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise InputError(
            f"{file.origin} is truncated, corrupt or not a Parquet file. Fetch it again. The stored data is unchanged."
        ) from None
    return {name.lower(): values for name, values in zip(rows.column_names, rows.columns, strict=True)}


def _clean_text(values: pa.ChunkedArray) -> tuple[pa.ChunkedArray, list[int]]:
    """Replace invalid UTF-8 by U+FFFD and control characters by spaces. Also return the indices of changed rows."""
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if values.type not in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        return values, []
    encoded = values.cast(pa.binary())
    if all(map(_is_printable_ascii, encoded.chunks)):
        return encoded.cast(pa.string()), []
    decoded = [None if value is None else value.decode(errors="replace") for value in encoded.to_pylist()]
    text = pc.replace_substring_regex(pa.chunked_array([decoded], pa.string()), _UNPRINTABLE_PATTERN, " ")
    return text, pc.indices_nonzero(pc.not_equal(text.cast(pa.binary()), encoded)).to_pylist()


def _is_printable_ascii(values: pa.BinaryArray) -> bool:
    content = np.frombuffer(values.buffers()[2] or b"", np.uint8)
    return not content.size or (content.min() >= ord(" ") and content.max() <= ord("~"))


def _check_printable_text(file: SourceFile, ids: pd.Series, cleaned_rows: dict[str, list[int]]) -> CheckResult:
    locations = [
        f"{name} ({format_truncated_list(list(ids.iloc[indices].astype(str).unique()), 5)})"
        for name, indices in cleaned_rows.items()
        if indices
    ]
    message = f"{file.origin}: replaced invalid UTF-8 or control characters in {format_truncated_list(locations, 5)}."
    return CheckResult(PRINTABLE_TEXT_CHECK, not locations, message if locations else "")


def _cast_column(name: str, values: pa.ChunkedArray, sql_type: SqlType | None) -> pa.ChunkedArray:
    """Cast `values` to text or doubles: as `sql_type` declares or, if it is None, by their content."""
    if sql_type is None:
        values = _cast_extra_column(name, values)
    else:
        values = _cast_to_text(values) if sql_type == "VARCHAR" else _cast_to_double(values)
    if sql_type == "BIGINT":
        values.cast(pa.int64())  # raises on a fraction or an overflow
    if values.type == pa.string() and _TEAM_COLUMN_PATTERN.fullmatch(name):
        codes = pc.unique(values).drop_null()
        franchises = pa.array(normalize_team_codes(codes.to_pandas()), pa.string())
        values = pc.take(franchises, pc.index_in(values, codes))
    return values


def _cast_extra_column(name: str, values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return numbers as doubles, whichever type this season's file uses for them. Ids stay text."""
    if pa.types.is_null(values.type) or pa.types.is_nested(values.type):
        return values
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type) or pa.types.is_boolean(values.type):
        return _cast_to_double(values)
    values = _cast_to_text(values)
    if not name.endswith("id") and values.null_count < len(values):
        with suppress(pa.ArrowInvalid):
            pc.first(values).cast(pa.float64())  # a failing cast of the full column is slow
            return _cast_to_double(values)
    return values


def _cast_to_text(values: pa.ChunkedArray) -> pa.ChunkedArray:
    text = values.cast(pa.string())
    is_empty = pc.equal(text, "")
    return pc.if_else(is_empty, _NULL_TEXT, text) if pc.any(is_empty).as_py() else text


def _cast_to_double(values: pa.ChunkedArray) -> pa.ChunkedArray:
    numbers = (_cast_to_text(values) if values.type == pa.string() else values).cast(pa.float64())
    is_nan = pc.is_nan(numbers)
    return pc.if_else(is_nan, _NULL_NUMBER, numbers) if pc.any(is_nan).as_py() else numbers
