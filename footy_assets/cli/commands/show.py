from typing import Annotated, Any

import typer

from footy_assets.cli.output import (
    Format,
    FormatOption,
    infer_number_format,
    print_records,
    print_rows,
    print_simulated_notice,
    print_to_stderr,
)
from footy_assets.storage.home import Home
from footy_assets.tables.catalog import get_published_tables

TERMINAL_ROWS = 20
_DESCRIPTION_COLUMNS = ("desc", "description")  # a play in words, which gets lines of its own in a terminal


def run_command(
    table: Annotated[str | None, typer.Argument(help="Leave it out to list the tables.")] = None,
    season: Annotated[int | None, typer.Option(help="Default: every season; in a table, the latest.")] = None,
    week: Annotated[int | None, typer.Option(help="A week of the season.")] = None,
    team: Annotated[str | None, typer.Option(help="A team's code or name.")] = None,
    player: Annotated[str | None, typer.Option(help="A player's id, or any part of his name.")] = None,
    metric: Annotated[str | None, typer.Option(help="Of passer_ratings: epa (the default), wpa and so on.")] = None,
    role: Annotated[str | None, typer.Option(help="Of player_ratings: passer, receiver, rusher and so on.")] = None,
    where: Annotated[list[str] | None, typer.Option(help="Such as position=WR or 'epa>=2'. Repeatable.")] = None,
    min_plays: Annotated[int | None, typer.Option(min=0, help="Keep rows with at least this many plays.")] = None,
    sort: Annotated[list[str] | None, typer.Option(help="Such as epa (highest first), or epa:asc. Repeatable.")] = None,
    columns: Annotated[list[str] | None, typer.Option(help="The columns to print, separated by commas.")] = None,
    top: Annotated[int | None, typer.Option(min=1, help=f"Default: all; in a table, {TERMINAL_ROWS}.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Print a table, best first, or list the tables."""
    if table is None:
        print_rows(["table", "description"], [(t.name, t.description) for t in get_published_tables().values()], format)
        return
    # Imported here so that other commands do not load DuckDB.
    from footy_assets.warehouse.lookup import TableQuery
    from footy_assets.warehouse.reader import connect, find_table

    schema, home, is_terminal = find_table(table), Home.open(), format is Format.table
    with connect(home) as connection:
        query = TableQuery(connection, schema)
        query.apply_filters({"season": season, "week": week, "metric": metric, "role": role}, where or [])
        shows_one_leaderboard = is_terminal and player is None
        query.apply_default_filters(None if shows_one_leaderboard else ["metric"])
        if team is not None:
            query.apply_team(team)
        if player is not None:
            query.apply_player(player)
        if shows_one_leaderboard:
            query.apply_latest()
        if min_plays is not None:
            query.apply_min_plays(min_plays)
        query.apply_sort(_split_commas(sort))
        selected_columns = _split_commas(columns) or (query.list_summary_columns() if is_terminal else None)
        result = query.fetch(selected_columns, top or (TERMINAL_ROWS if is_terminal else None))
        is_table_empty = query.is_table_empty
    print_simulated_notice(home.simulated)
    title = ", ".join([schema.name, *query.descriptions, *(["simulated"] if home.simulated else [])])
    _print_result(result.columns, result.rows, format, title)
    if is_table_empty:
        print_to_stderr(
            "No rows. This table is empty: `footy status` says what is loaded, and docs/data.md how to get more."
        )
    elif not result.rows:
        print_to_stderr("No rows. Try fewer filters.")
    elif is_terminal and len(result.rows) < result.total_row_count:
        print_to_stderr(
            f"{len(result.rows)} of {result.total_row_count:,} rows. "
            "--top shows more, and --format csv gives every column."
        )


def _split_commas(options: list[str] | None) -> list[str]:
    return [item.strip().lower() for option in options or [] for item in option.split(",") if item.strip()]


def _print_result(columns: list[str], rows: list[tuple[Any, ...]], format: Format, title: str) -> None:
    detail_key = next((name for name in _DESCRIPTION_COLUMNS if name in columns), "")
    if format is not Format.table or not detail_key or len(columns) == 1:
        print_rows(columns, rows, format, title)
        return
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    formats = {name: (name, infer_number_format(r[name] for r in records)) for name in columns if name != detail_key}
    print_records(title, records, formats, detail_key)
