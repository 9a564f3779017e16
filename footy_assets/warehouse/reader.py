"""Read the published warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import duckdb

from footy_assets.errors import FootyError, InputError, NotBuiltError
from footy_assets.storage.home import Home
from footy_assets.tables.catalog import get_published_tables
from footy_assets.tables.schema import Table
from footy_assets.text import quote_literal


@contextmanager
def connect(home: Home) -> Iterator[duckdb.DuckDBPyConnection]:
    """Yield a read-only connection to the warehouse of `home`. Raises NotBuiltError if it has none.

    The file is attached to a new in-memory database, because `duckdb.connect(path)` would return the file from before
    a refresh while this process has it open.
    """
    if not home.warehouse.exists():
        has_demo = home.get_demo_home().warehouse.exists()
        demo_hint = "Put --demo after `footy` to read the simulated league" if has_demo else "Or try `footy demo`"
        raise NotBuiltError(
            f"{home.warehouse} does not exist yet. Load a season with `footy backfill 2024`. {demo_hint}."
        )
    with duckdb.connect() as connection:
        try:
            connection.execute(f"attach {quote_literal(home.warehouse)} as warehouse (read_only); use warehouse")
            connection.execute("set enable_progress_bar = false")
        except duckdb.Error as error:
            raise FootyError(
                f"Cannot open {home.warehouse}: {error}. Close any program that has it open for writing, "
                "or delete it and run `footy rebuild`."
            ) from None
        yield connection


def find_table(name: str) -> Table:
    """Return the published table called `name`, in any case. Raises InputError with the nearest name otherwise."""
    tables, normalized_name = get_published_tables(), name.strip().lower().replace("-", "_").replace(" ", "_")
    if normalized_name in tables:
        return tables[normalized_name]
    suggestions = get_close_matches(normalized_name, tables, n=1) or [t for t in tables if normalized_name in t]
    hint = f"Did you mean {suggestions[0]}? " if suggestions else ""
    raise InputError(f"There is no table {name!r}. {hint}`footy show` lists them.")


def list_tables(connection: duckdb.DuckDBPyConnection) -> set[str]:
    """Return the names of the tables and views that `connection` can query."""
    return {name for (name,) in connection.sql("show tables").fetchall()}


def open_table(connection: duckdb.DuckDBPyConnection, table: Table) -> duckdb.DuckDBPyRelation:
    """Return the rows of `table`. Raises NotBuiltError if the warehouse does not have it."""
    if table.name not in list_tables(connection):
        raise NotBuiltError(
            f"The table {table.name} is not built yet. Run `footy rebuild`, or load data with `footy backfill 2024`."
        )
    return connection.table(table.name)


def fetch_records(connection: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    """Return each row of `query` as a dictionary by column name, without importing pandas."""
    relation = connection.sql(query)
    columns = relation.columns
    return [dict(zip(columns, row, strict=True)) for row in relation.fetchall()]
