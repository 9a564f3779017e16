from itertools import islice
from typing import Annotated

import typer

from footy_assets.cli.output import Format, FormatOption, print_rows, print_simulated_notice, print_to_stderr
from footy_assets.storage.home import Home

TERMINAL_ROWS = 1000


def run_command(
    query: Annotated[str, typer.Argument(help="One SELECT statement, in DuckDB's dialect.")],
    format: FormatOption = Format.table,
) -> None:
    """Run a read-only query of the warehouse."""
    # Imported here so that other commands do not load DuckDB.
    from footy_assets.warehouse.user_query import run_user_query

    home = Home.open()
    with run_user_query(home, query) as (columns, rows):
        print_simulated_notice(home.simulated)
        print_rows(_deduplicate(columns), islice(rows, TERMINAL_ROWS if format is Format.table else None), format)
        if next(rows, None) is not None:
            print_to_stderr(f"Only the first {TERMINAL_ROWS:,} rows are shown. --format csv gives every row.")


def _deduplicate(columns: list[str]) -> list[str]:
    """Suffix repeated names, as in `team` and `team_1`, so that a JSON object keeps every column."""
    names: list[str] = []
    for column in columns:
        name, repeat_count = column, 0
        while name in names:
            repeat_count += 1
            name = f"{column}_{repeat_count}"
        names.append(name)
    return names
