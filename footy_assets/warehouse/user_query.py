"""Run a user's SQL on the warehouse without letting it write a file, read another file or use the network."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from footy_assets.errors import InputError
from footy_assets.storage.home import Home
from footy_assets.warehouse.reader import connect

_RESTRICTIONS = """
    set temp_directory = '';
    set autoinstall_known_extensions = false;
    set autoload_known_extensions = false;
    set python_enable_replacements = false;
    set enable_external_access = false;
    set lock_configuration = true;
"""
_BATCH_SIZE = 10_000


@contextmanager
def run_user_query(home: Home, query: str) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """Yield the column names of `query` and an iterator over its rows.

    Raises InputError if `query` is not one SELECT statement (which includes DESCRIBE, SHOW and SUMMARIZE), or fails.
    """
    with connect(home) as connection:
        connection.execute(_RESTRICTIONS)
        try:
            _check_statements(connection.extract_statements(query))
            connection.execute(query)
            yield [column[0] for column in connection.description], _iter_rows(connection)
        except duckdb.PermissionException as error:
            raise InputError(f"`footy sql` reads the warehouse and no other file. {error}") from None
        except duckdb.Error as error:
            raise InputError(f"The query failed. {error}\n`footy show` lists the tables.") from None


def _check_statements(statements: list[duckdb.Statement]) -> None:
    # A read-only attachment is not enough: COPY may overwrite the attached file even without external access.
    if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
        types = ", ".join(statement.type.name for statement in statements) or "empty"
        raise InputError(f"`footy sql` is read-only and runs one SELECT statement, but this query is {types}.")


def _iter_rows(connection: duckdb.DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    while rows := connection.fetchmany(_BATCH_SIZE):
        yield from rows
