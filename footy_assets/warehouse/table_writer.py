"""Bring footy's tables in an open DuckDB database up to date, and leave every other object as it is."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count, zip_longest

import duckdb

from footy_assets.errors import CheckError
from footy_assets.storage.files import compute_digest
from footy_assets.storage.reference import TableReference
from footy_assets.tables.catalog import get_all_tables, get_published_tables, get_storage_location
from footy_assets.tables.schema import Table
from footy_assets.text import quote_identifier, quote_literal
from footy_assets.warehouse.contents import build_parquet_scan

# Lists the tables that footy owns, each with the version of its declaration and the digests of its files.
CATALOG_TABLE = "_footy.published_tables"


def write_tables(
    connection: duckdb.DuckDBPyConnection, references: dict[str, TableReference], code_version: str, is_unmodified: bool
) -> list[str]:
    """Write the published tables that have changed, drop obsolete ones, and return notes for the user.

    Args:
        references: The stored files of each table.
        code_version: The version of the publishing code. A table written by another version is written again.
        is_unmodified: No one has edited the database since footy published it, so unchanged tables can be kept.
    """
    states: dict[str, list[str]] = {}
    unchanged_counts: dict[Table, int] = {}
    published_states, notes = _read_catalog(connection), []
    for name, table in get_published_tables().items():
        if not references[get_storage_location(name)[0]].files and not table.columns:
            continue  # a mart takes its columns from its first season
        if name not in published_states:
            notes += _rename_user_object(connection, name)
        if table.subset_of:
            states[name] = []
            continue
        joined_digests = table.joined_table and references[table.joined_table].digests
        states[name] = [compute_digest((code_version, table, joined_digests)), *references[name].digests]
        old_state = published_states.get(name, []) if is_unmodified else []
        if old_state != states[name]:
            pairs = zip_longest(old_state, states[name])
            unchanged_counts[table] = next(index for index, (old, new) in enumerate(pairs) if old != new) - 1
    # Replacing a table keeps its old blocks until the commit, which would leave the file twice its size.
    if _drop_objects(connection, {table.name for table, file_count in unchanged_counts.items() if file_count < 0}):
        connection.execute("checkpoint")
    _write_changed_tables(connection, unchanged_counts, references)
    views = [table for table in get_published_tables().values() if table.subset_of and table.name in states]
    _drop_objects(connection, {table.name for table in views} | (published_states.keys() - states.keys()))
    for table in views:
        connection.execute("create view {} as from {} where {}".format(table.name, *get_storage_location(table.name)))
        connection.execute(f"comment on view {table.name} is {quote_literal(table.description)}")
    connection.execute(f"create schema if not exists {CATALOG_TABLE.partition('.')[0]}")
    connection.execute(f"create or replace table {CATALOG_TABLE} (name varchar, state varchar)")
    rows = ", ".join(f"({quote_literal(name)}, {quote_literal(json.dumps(state))})" for name, state in states.items())
    connection.execute(f"insert into {CATALOG_TABLE} values {rows}")
    return notes


def _read_catalog(connection: duckdb.DuckDBPyConnection) -> dict[str, list[str]]:
    try:
        return {name: json.loads(state) for name, state in connection.sql(f"from {CATALOG_TABLE}").fetchall()}
    except duckdb.CatalogException:  # format version 1 has no catalog, but commented on each of its tables
        query = "select table_name from duckdb_tables() where schema_name = 'main' and comment like 'One row for each%'"
        return {name: [] for (name,) in connection.sql(query).fetchall() if name in get_published_tables()}


def _list_object_kinds(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """Return "table" or "view" for each lower-case name in the main schema."""
    query = """
        select lower(table_name), 'table' from duckdb_tables() where schema_name = 'main'
        union all select lower(view_name), 'view' from duckdb_views() where schema_name = 'main' and not internal
    """
    return dict(connection.sql(query).fetchall())


def _rename_user_object(connection: duckdb.DuckDBPyConnection, name: str) -> list[str]:
    """Rename a user's table or view that has the `name` of a new table of footy's, and return a note if one did."""
    kinds = _list_object_kinds(connection)
    if name not in kinds:
        return []
    new_name = next(candidate for index in count(1) if (candidate := f"{name}_user_{index}") not in kinds)
    connection.execute(f"alter {kinds[name]} {name} rename to {new_name}")
    return [f"footy now publishes a table named {name}, so yours in the warehouse was renamed to {new_name}."]


def _drop_objects(connection: duckdb.DuckDBPyConnection, names: set[str]) -> set[str]:
    """Drop the tables and views among `names` that exist, and return their names."""
    kinds = _list_object_kinds(connection)
    for name in (existing_names := names & kinds.keys()):
        connection.execute(f"drop {kinds[name]} {quote_identifier(name)}")
    return existing_names


def _write_changed_tables(
    connection: duckdb.DuckDBPyConnection, unchanged_counts: dict[Table, int], references: dict[str, TableReference]
) -> None:
    """Write two tables at a time, the largest first: DuckDB compresses each 122,880 rows on a single thread."""
    [(database,)] = connection.sql("select current_database()").fetchall()

    def write_table(table: Table) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"set enable_progress_bar = false; use {database}; begin")
            if not _replace_changed_seasons(cursor, table, references[table.name], unchanged_counts[table]):
                _create_table(cursor, table, references)
            _check_key(cursor, table)
            cursor.execute("commit")

    tables = sorted(unchanged_counts, key=lambda table: -sum(file.size for file in references[table.name].files))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write_table, tables))


def _replace_changed_seasons(
    connection: duckdb.DuckDBPyConnection, table: Table, reference: TableReference, unchanged_count: int
) -> bool:
    """Replace the rows that follow the first `unchanged_count` files. Return False if `table` must be created again."""
    if table.joined_table or not 0 < unchanged_count < len(reference.files):
        return False
    paths, name = reference.paths, quote_identifier(table.name)
    published, stored = connection.table(table.name), connection.sql(f"from {build_parquet_scan(paths)}")
    if "season" not in stored.columns or (published.columns, published.types) != (stored.columns, stored.types):
        return False
    query = f"select count(*), coalesce(max(season), 0) from {build_parquet_scan(paths[:unchanged_count])}"
    [(row_count, last_season)] = connection.sql(query).fetchall()
    if published.filter(f"season <= {last_season}").count("*").fetchall() != [(row_count,)]:
        return False  # a changed file has rows of those seasons too
    connection.execute(f"delete from {name} where season > {last_season} or season is null")
    connection.execute(f"insert into {name} by name from {build_parquet_scan(paths[unchanged_count:])}")
    return True


def _create_table(connection: duckdb.DuckDBPyConnection, table: Table, references: dict[str, TableReference]) -> None:
    query, name, key = _build_query(table, references), quote_identifier(table.name), ", ".join(table.key)
    if table.joined_table:
        joined_query = _build_query(get_all_tables()[table.joined_table], references)
        query = f"from ({query}) left join ({joined_query}) using ({key}) order by {key}"
    connection.execute(f"create or replace table {name} as {query}")
    connection.execute(f"comment on table {name} is {quote_literal(table.description)}")


def _build_query(table: Table, references: dict[str, TableReference]) -> str:
    if paths := references[table.name].paths:
        return f"from {build_parquet_scan(paths)}"
    return f"select {', '.join(f'null::{c.type} as {quote_identifier(c.name)}' for c in table.columns)} limit 0"


def _check_key(connection: duckdb.DuckDBPyConnection, table: Table) -> None:
    """Raise CheckError if the key repeats, as it can across partitions that each passed their own check."""
    key = ", ".join(map(quote_identifier, table.key))
    query = f"select {key} from {quote_identifier(table.name)} group by all having count(*) > 1 order by all limit 3"
    if table.key and (duplicates := connection.sql(query).fetchall()):
        examples = "; ".join(" ".join(map(str, row)) for row in duplicates)
        raise CheckError(
            f"{table.name} was not published, and the warehouse is unchanged: its key ({', '.join(table.key)}) "
            f"repeats across assets or seasons, as in {examples}. Make each of them write different rows."
        )
