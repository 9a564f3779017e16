"""Build one season's dbt models in a scratch database, and export the marts if their tests pass."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.storage.home import Home
from footy_assets.storage.parquet import write_sorted, write_table
from footy_assets.storage.reference import TableReference
from footy_assets.tables.catalog import get_all_tables
from footy_assets.text import format_truncated_list, quote_identifier, quote_literal
from footy_assets.warehouse.dbt import DATABASE_FILE, run_dbt

MAX_NAMED_ROWS = 32  # a season has at most 32 teams, and has lacked as many as 29 games
RawTables = Mapping[str, TableReference | pd.DataFrame]


def build_marts(season: int, raw_tables: RawTables, home: Home) -> AssetOutput:
    """Return the marts of `season` as Parquet files, with dbt's test results. `raw_tables` are dbt's sources."""
    with home.create_scratch_directory(f"dbt-{season}") as scratch:
        database = create_database(raw_tables, scratch)
        # Unit tests do not depend on a season's data; the test suite runs them.
        results = run_dbt(home, ["build", "--exclude-resource-type=unit_test"], database)
        executed = [result for result in results if result.status != "skipped"]
        with duckdb.connect(database, config={"threads": 1}) as connection:
            connection.execute("set enable_progress_bar = false")
            check_results = [
                _convert_result(result, season, connection)
                for result in executed
                if result.node.resource_type == "test" or result.status == "error"
            ]
            output = AssetOutput(check_results=sorted(check_results, key=lambda result: result.check))
            if not output.is_blocked:
                for name in sorted(get_all_tables().keys() & {result.node.name for result in executed}):
                    if not get_all_tables()[name].subset_of:
                        output.files[f"{name}.parquet"] = _export_mart(connection, name)
    return output


def create_database(raw_tables: RawTables, directory: Path) -> Path:
    """Create a DuckDB file in `directory` with a view `raw.<name>` of each table, and return its path.

    A declared column that an earlier version of footy did not store is null.
    """
    database = directory / DATABASE_FILE
    with duckdb.connect(database) as connection:
        connection.execute("create schema raw")
        for name, source in raw_tables.items():
            table = get_all_tables()[name]
            if isinstance(source, TableReference) and source.files:
                [path] = source.paths
            else:
                frame = source.read() if isinstance(source, TableReference) else source
                path = directory / f"raw-{name}.parquet"
                write_table(frame.assign(**{c.name: None for c in table.columns if c.name not in frame}), table, path)
            stored_names = connection.read_parquet(str(path)).columns
            nulls = [
                f"null::{c.type} as {quote_identifier(c.name)}" for c in table.columns if c.name not in stored_names
            ]
            selection = ", ".join(["*", *nulls])
            connection.execute(f"create view raw.{name} as select {selection} from read_parquet({quote_literal(path)})")
    return database


def _convert_result(result: Any, season: int, connection: duckdb.DuckDBPyConnection) -> CheckResult:
    node = result.node
    if result.status == "pass":
        return CheckResult(node.name, True)
    if result.status == "error":
        message = f"{season}: dbt could not run {node.name}: {result.message}"
        return CheckResult(node.name, False, message, blocking=True)
    rows = connection.sql(node.compiled_code)
    id_columns = [name for name in ("game_id", "play_id", "team", "player_id") if name in rows.columns]
    labels = [" ".join(map(str, row)) for row in rows.select(*id_columns or rows.columns[:3]).order("all").fetchall()]
    summary = node.config.meta.get("says", f"rows fail the dbt test {node.name}")
    advice = node.config.meta.get("advice", "Look at those rows in the source file.")
    message = f"{season}: {len(labels)} {summary}: {format_truncated_list(labels, MAX_NAMED_ROWS)}. {advice}"
    return CheckResult(node.name, False, message, blocking=result.status == "fail")


def _export_mart(connection: duckdb.DuckDBPyConnection, name: str) -> bytes:
    """Arrow sorts and writes the 400 columns of `plays` in half of DuckDB's time."""
    rows = connection.table(name).to_arrow_table()
    # DuckDB's sums of integers arrive as decimals, which pandas would read as Python objects.
    schema = pa.schema(
        field.with_type(pa.float64()) if pa.types.is_decimal(field.type) else field for field in rows.schema
    )
    content = io.BytesIO()
    write_sorted(rows.cast(schema), get_all_tables()[name].key, content)
    return content.getvalue()
