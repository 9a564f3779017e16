"""Printing of the results for game states."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from footy_assets.cli.output import Format, print_rows, print_simulated_notice, print_to_stderr
from footy_assets.cli.state_request import StateRequest
from footy_assets.field.clock import describe_clock
from footy_assets.field.yard_lines import describe_yardline
from footy_assets.text import replace_control_characters

if TYPE_CHECKING:
    import pandas as pd

_MAX_TABLE_ROWS = 1000  # laying out more takes many seconds
_CHUNK_ROWS = 10_000  # converted to Python objects at a time

Row = Mapping[str, Any]


def describe_down(row: Row) -> str:
    """Return the down, distance and yard line of `row`, such as "3rd and 26 at own 14"."""
    down = ("1st", "2nd", "3rd", "4th")[row["down"] - 1]
    distance = "goal" if row["ydstogo"] == row["yardline_100"] else f"{row['ydstogo']:g}"
    return f"{down} and {distance} at {describe_yardline(row['yardline_100'])}"


def describe_score_and_clock(row: Row) -> str:
    """Return the lead of `row`, and its clock if it has one, such as "down 4, Q4 1:45"."""
    lead = row.get("score_differential") or 0
    score = f"{'up' if lead > 0 else 'down'} {abs(lead)}" if lead else "tied"
    if (seconds := row.get("half_seconds_remaining")) is None:
        return f"{score}, OT" if row.get("game_half") == "Overtime" else score
    return f"{score}, {describe_clock(row.get('game_half') or 'Half1', seconds)}"


def describe_game_state(row: Row) -> str:
    """Return `describe_down`, where `row` has a down, and `describe_score_and_clock`."""
    return (f"{describe_down(row)}, " if "down" in row else "") + describe_score_and_clock(row)


def describe_game_assumptions(states: pd.DataFrame) -> str:
    """Return a comma-separated description of the defaults that change the win probability of one of `states`."""
    columns = states.reindex(columns=["game_half", "season_type", "score_differential"])
    is_overtime, is_first_half = columns.game_half.eq("Overtime"), ~columns.game_half.isin(["Half2", "Overtime"])
    defaults = [
        ("score_differential", True, "a tied game"),
        ("game_half", True, "first half"),
        ("half_seconds_remaining", ~is_overtime, "15:00 left in the half"),
        ("half_seconds_remaining", is_overtime, "a full overtime period"),
        ("posteam_timeouts_remaining", True, "all timeouts"),
        ("defteam_timeouts_remaining", True, "all timeouts for the defense"),
        ("posteam_spread", True, "even teams"),
        ("posteam_type", True, "neither team at home"),
        ("receive_2h_ko", is_first_half, "either team may receive the second half's kickoff"),
        ("season", is_overtime, "the overtime rules of the latest season trained on"),
        ("season_type", is_overtime, "regular season"),
        ("overtime_possession", is_overtime & ~(columns.score_differential < 0), "overtime's first possession"),
    ]
    return ", ".join(
        text for name, applies, text in defaults if (states.reindex(columns=[name])[name].isna() & applies).any()
    )


def print_results(
    results: pd.DataFrame,
    request: StateRequest,
    print_state: Callable[[Row], None],
    summary_columns: Sequence[str] | Mapping[str, str],
    describe_state: Callable[[Row], str] = describe_game_state,
    assumptions: str = "",
) -> None:
    """Print `results` in the format of `request`, after the simulated-data notice and the `assumptions`.

    CSV and JSON have every row and column. The table of a single state is printed by `print_state`. The table of a
    file has `describe_state` and the `summary_columns`, which may map each column to a shorter header.
    """
    from footy_assets.storage.home import Home

    print_simulated_notice(Home.open().simulated)
    if assumptions:
        print_to_stderr(f"Assumed where not given: {assumptions}.")
    format = request.format or (Format.csv if request.path and not sys.stdout.isatty() else Format.table)
    columns = list(results.columns)
    if format is Format.json:
        print_rows(columns, _iterate_rows(results), format)
    elif format is Format.csv:
        print_rows(_clean_cells(columns), map(_clean_cells, _iterate_rows(results)), format)
    elif request.path:
        headers = summary_columns.values() if isinstance(summary_columns, Mapping) else summary_columns
        displayed = results.head(_MAX_TABLE_ROWS)
        rows = (dict(zip(columns, cells, strict=True)) for cells in _iterate_rows(displayed))
        lines = [
            [number, describe_state(row), *(row[name] for name in summary_columns)]
            for number, row in zip(displayed.index.tolist(), rows, strict=True)
        ]
        print_rows(["row", "state", *headers], lines, Format.table)
        truncation = f"These are the first {_MAX_TABLE_ROWS:,} rows. " if len(results) > _MAX_TABLE_ROWS else ""
        print_to_stderr(f"{truncation}--format csv has every row and column.")
    else:
        print_state(dict(zip(columns, next(_iterate_rows(results)), strict=True)))


def _iterate_rows(frame: pd.DataFrame) -> Iterator[list[Any]]:
    """Yield each row as Python values, with None for a null."""
    for start in range(0, len(frame), _CHUNK_ROWS):
        chunk = frame.iloc[start : start + _CHUNK_ROWS]
        yield from chunk.astype(object).where(chunk.notna(), None).to_numpy().tolist()


def _clean_cells(cells: list[Any]) -> list[Any]:
    return [replace_control_characters(cell) if isinstance(cell, str) else cell for cell in cells]
