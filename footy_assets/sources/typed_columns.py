"""Query typed columns of a tracking file with DuckDB. A cell that does not convert to its type raises an error."""

import glob
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd

from footy_assets.errors import InputError
from footy_assets.sources.saved_tables import (
    NULL_MARKERS,
    SAVE_AS_CSV,
    find_header,
    normalize_column_name,
    read_leading_text,
    read_table_text,
)
from footy_assets.tables.schema import SqlType
from footy_assets.text import quote_identifier, quote_literal

_MIN_PARALLEL_BYTES = 16 << 20  # below this one thread is as fast, and only it can read line breaks inside quotes
_TYPE_DESCRIPTIONS = {"BIGINT": "an integer", "DOUBLE": "a number", "BOOLEAN": "TRUE or FALSE"}
_ERROR_PREFIX = "footy: "  # marks the errors that the query itself raises


@dataclass(frozen=True)
class ColumnQuery:
    """The columns and rows to read. `TrackingFile.read` describes the fields."""

    columns: Mapping[str, SqlType]
    optional: Collection[str]
    non_null: Collection[str]
    where: str
    key_filter: pd.DataFrame | None
    qualify: str


def read_columns(path: Path, label: str, query: ColumnQuery, scratch_directory: Path) -> pd.DataFrame:
    """Return the result of `query` on the file at `path`, which `label` names in errors."""
    if not path.stat().st_size:
        raise InputError(f"{label} is empty. Download it again.")
    is_parquet = path.suffix.lower() == ".parquet"
    try:
        with duckdb.connect(config={"temp_directory": str(scratch_directory / "spill")}) as connection:
            connection.execute("SET enable_progress_bar = false")
            if is_parquet:
                names, source = _build_parquet_source(connection, path)
            else:
                names, source = _build_csv_source(path, label, query.columns, scratch_directory)
            aliases = _map_column_aliases(names, query, label)
            casts = ", ".join(
                _build_cast(aliases.get(name, "NULL"), name, sql_type, name in query.non_null)
                + f" AS {quote_identifier(name)}"
                for name, sql_type in query.columns.items()
            )
            sql = f"SELECT * FROM (SELECT {casts} FROM {source})"
            if query.key_filter is not None:
                connection.register("key_filter", query.key_filter)
                sql += f" SEMI JOIN key_filter USING ({', '.join(map(quote_identifier, query.key_filter.columns))})"
            sql += f" WHERE {query.where}" + (f" QUALIFY {query.qualify}" if query.qualify else "")
            return connection.execute(sql).df()
    except (duckdb.BinderException, duckdb.ParserException, duckdb.OutOfMemoryException):
        raise  # not caused by the file
    except duckdb.Error as error:
        _, prefix, cause = str(error).partition(_ERROR_PREFIX)
        if prefix:
            raise InputError(f"{label}: {cause}") from None
        details = [line for line in str(error).split("\n\n")[0].splitlines() if not line.startswith("Original Line")]
        remedy = "Download it again" if is_parquet else f"{SAVE_AS_CSV}, or download it again"
        raise InputError(f"{label} cannot be read ({' '.join(details)[:300]}). {remedy}.") from None


def _build_parquet_source(connection: duckdb.DuckDBPyConnection, path: Path) -> tuple[list[str], str]:
    """Return the file's column names, and a FROM clause that aliases them as c0, c1 and so on."""
    table = f"read_parquet({quote_literal(glob.escape(str(path)))}, hive_partitioning = false)"
    names = connection.sql(f"FROM {table}").columns
    return names, f"{table} AS cells({', '.join(f'c{index}' for index in range(len(names)))})"


def _build_csv_source(
    path: Path, label: str, expected_columns: Collection[str], scratch_directory: Path
) -> tuple[list[str], str]:
    """As `_build_parquet_source`, for a saved table. The clause skips blank rows and raises on ragged ones."""
    text = read_table_text(path, label, expected_columns)
    if text is None:
        text = read_leading_text(path, label)  # larger than a spreadsheet can save, so as published: stream it
    else:
        path = scratch_directory / "decoded.csv"
        path.write_text(text, encoding="utf-8", newline="")
    header = find_header(text, expected_columns)
    names = list(header.names)
    while names and not names[-1].strip():
        names.pop()

    # An empty cell is read as '' and an absent one as null, so one extra column reveals both short and long rows.
    last_cell, extra_cell = f"c{len(names) - 1}", f"c{len(names)}"
    cell_types = ", ".join(f"'c{index}': 'VARCHAR'" for index in range(len(names) + 1))
    table = f"""read_csv(
        {quote_literal(glob.escape(str(path)))}, columns = {{{cell_types}}}, delim = {quote_literal(header.delimiter)},
        skip = {header.line_index + 1}, header = false, auto_detect = false, quote = '"', escape = '"',
        nullstr = '\\N', null_padding = true, strict_mode = false, hive_partitioning = false,
        parallel = {path.stat().st_size > _MIN_PARALLEL_BYTES})"""
    expected_keys = set(map(normalize_column_name, expected_columns))
    cells = {
        f"c{index}": name
        for index, name in enumerate(names)
        if index == 0 or normalize_column_name(name) in expected_keys
    }
    is_blank = " AND ".join(f"coalesce(trim({cell}), '') = ''" for cell in cells)
    is_header = " AND ".join(f"{cell} = {quote_literal(name)}" for cell, name in cells.items())
    row = "the row that starts '"
    short_error = _build_error(row, "c0", "' is truncated. Download the file again, or remove that row.")
    long_error = _build_error(row, "c0", "' has more cells than the header. Quote cells that contain the delimiter.")
    source = f"""{table} WHERE CASE
        WHEN ({is_blank}) OR ({is_header}) THEN false
        WHEN {last_cell} IS NULL THEN {short_error}
        WHEN trim({extra_cell}) <> '' THEN {long_error}
        ELSE true END"""
    return names, source


def _map_column_aliases(names: list[str], query: ColumnQuery, label: str) -> dict[str, str]:
    """Return the alias (c0, c1, ...) of each column of `query` that is among the file's column `names`."""
    file_keys = list(map(normalize_column_name, names))
    keys = {name: normalize_column_name(name) for name in query.columns}
    if missing := [name for name, key in keys.items() if key not in file_keys and name not in query.optional]:
        raise InputError(
            f"{label} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}. "
            "It needs a header row with the Big Data Bowl's names: add them, or download the file again."
        )
    if duplicates := [name for name, key in keys.items() if file_keys.count(key) > 1]:
        raise InputError(f"{label} has two columns named {duplicates[0]}. Remove one.")
    return {name: f"c{file_keys.index(key)}" for name, key in keys.items() if key in file_keys}


def _build_cast(cell: str, name: str, sql_type: SqlType, is_required: bool) -> str:
    """Return SQL that converts `cell` to `sql_type`. The plain cast comes first, since nearly every cell passes it."""
    text = f"trim({cell}::VARCHAR)"
    null_result = _build_error(f"a row has no {name}. Fill it in, or remove that row.") if is_required else "NULL"
    null_markers = ", ".join(map(quote_literal, NULL_MARKERS))
    null_case = f"WHEN {cell} IS NULL OR lower({text}) IN ({null_markers}) THEN {null_result}"
    if sql_type == "VARCHAR":
        printable = rf"regexp_replace(nfc_normalize({text}), '[\x00-\x1f\x7f-\x{{a0}}]', ' ', 'g')"
        return f"CASE {null_case} ELSE {printable} END::VARCHAR"
    type_error = _build_error(
        f"{name} has '", f"left({text}, 40)", f"', which is not {_TYPE_DESCRIPTIONS[sql_type]}. Correct that cell."
    )
    if sql_type == "BOOLEAN":
        return f"CASE {null_case} ELSE coalesce(try_cast({text} AS BOOLEAN), {type_error}) END::BOOLEAN"
    # Only ids reach a thousand, and they are integers, so a comma in any other number is a decimal comma.
    plain, localized = f"try_cast({cell} AS DOUBLE)", f"try_cast(translate({text}, ',−', '.-') AS DOUBLE)"
    is_valid = "isfinite({0})" if sql_type == "DOUBLE" else "abs({0}) < 1e15 AND {0} = trunc({0})"
    return (
        f"CASE WHEN {is_valid.format(plain)} THEN {plain} {null_case} "
        f"WHEN {is_valid.format(localized)} THEN {localized} ELSE {type_error} END::{sql_type}"
    )


def _build_error(prefix: str, value_sql: str = "''", suffix: str = "") -> str:
    return f"error(concat({quote_literal(_ERROR_PREFIX + prefix)}, {value_sql}, {quote_literal(suffix)}))"
