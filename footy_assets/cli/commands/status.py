import textwrap
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Annotated

import typer

from footy_assets.cli.output import Format, FormatOption, print_json, print_rows
from footy_assets.storage.home import Home
from footy_assets.text import replace_control_characters

SEASON_COLUMNS = ("season", "games_scheduled", "games_played", "games_held", "last_week", "is_complete")
MODEL_COLUMNS = ("model", "version", "built_at")
MAX_WARNING_LENGTH = 200  # characters in the table format; JSON has the full text


def run_command(
    verify: Annotated[bool, typer.Option("--verify", help="Also check the digest of every stored file.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Show what is loaded, how fresh it is and what failed.

    Exits with 1 if a build has failed, a file is damaged, nothing is loaded, or refreshes have stopped. Warnings alone
    exit with 0.
    """
    from footy_assets.warehouse.status import get_status

    status = get_status(Home.open(), datetime.now(UTC), check_digests=verify)
    seasons = [[season[column] for column in SEASON_COLUMNS] for season in status.seasons]
    if format is Format.json:
        print_json(asdict(status))
    elif format is Format.csv:
        print_rows(SEASON_COLUMNS, seasons, format)
    else:
        print("Needs attention." if status.problems else "No problems.")
        for problem in status.problems:
            print(replace_control_characters(f"Problem: {problem}"))
        print(f"\nHome: {status.home}{' (simulated data)' if status.simulated else ''}")
        print(f"Last refresh: {status.last_refresh or 'never'}\nLast published: {status.published_at or 'never'}\n")
        models = [[model[column] for column in MODEL_COLUMNS] for model in status.models]
        for columns, rows in ((SEASON_COLUMNS, seasons), (MODEL_COLUMNS, models)):
            if rows:
                print_rows(columns, rows, format)
                print()
        for warning in status.warnings:
            text = textwrap.shorten(warning, MAX_WARNING_LENGTH, placeholder=" ... (--format json has the rest)")
            print(replace_control_characters(f"Warning: {text}"))
    raise typer.Exit(1 if status.problems else 0)
