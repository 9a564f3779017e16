"""Results on standard output, and everything else on standard error."""

import csv
import json
import math
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

import typer

from footy_assets.report.formatting import format_number
from footy_assets.text import escape_spreadsheet_formula, replace_control_characters


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]


def print_to_stderr(message: str) -> None:
    """Print progress, a note or an error."""
    print(replace_control_characters(message), file=sys.stderr, flush=True)


def print_simulated_notice(simulated: bool) -> None:
    if simulated:
        print_to_stderr("Simulated data: these teams and players are fictional.")


def print_text(text: str, indent: int = 0) -> None:
    """Print `text` wrapped to the terminal's width, each line after `indent` spaces."""
    margin, width = " " * indent, max(shutil.get_terminal_size().columns, 40)
    print(textwrap.fill(replace_control_characters(text), width, initial_indent=margin, subsequent_indent=margin))


def print_json(value: Any) -> None:
    """Print `value` as one line of JSON. Non-finite numbers become null."""
    print(_to_json(value))


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: Format, title: str = "") -> None:
    """Print `rows` in `format`. CSV and JSON are streamed, and have no `title`."""
    if format is Format.json:
        sys.stdout.write("[")
        for index, row in enumerate(rows):
            sys.stdout.write((", " if index else "") + _to_json(dict(zip(columns, row, strict=True))))
        print("]")
    elif format is Format.csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(escape_spreadsheet_formula, columns))
        writer.writerows(map(escape_spreadsheet_formula, _normalize_numbers(list(row))) for row in rows)
    else:
        _print_wrapped_table(columns, [_normalize_numbers(list(row)) for row in rows], title)


def print_records(
    title: str, records: Sequence[Mapping[str, Any]], columns: Mapping[str, tuple[str, str]], detail_key: str = ""
) -> None:
    """Print `records` as an aligned table whose cells never wrap.

    Args:
        title: A line above the table, if not empty.
        columns: Each key's header and its number format, or "" for text.
        detail_key: The key of a long text, which is printed in full below its row.
    """
    header = [label for label, _ in columns.values()]
    rows = [[_format_cell(record[key], spec) for key, (_, spec) in columns.items()] for record in records]
    widths = [max(map(len, cells)) for cells in zip(header, *rows, strict=True)]
    aligners = [str.rjust if spec else str.ljust for _, spec in columns.values()]

    def print_line(cells: Sequence[str]) -> None:
        aligned = (align(cell, width) for align, cell, width in zip(aligners, cells, widths, strict=True))
        print(replace_control_characters("  ".join(aligned)).rstrip())

    if title:
        print_text(title)
    print_line(header)
    print("─" * (sum(widths) + 2 * (len(widths) - 1)))
    for record, row in zip(records, rows, strict=True):
        print_line(row)
        if record.get(detail_key):
            print_text(record[detail_key], indent=4)


def infer_number_format(values: Iterable[Any]) -> str:
    """Return the format for a column of `values`: ".0f" if all its numbers are whole, ".3f" if not, "" for text."""
    numbers = [value for value in values if isinstance(value, int | float) and not isinstance(value, bool)]
    if not numbers:
        return ""
    return ".0f" if all(isinstance(number, int) or number.is_integer() for number in numbers) else ".3f"


def _print_wrapped_table(columns: Sequence[str], rows: list[list[Any]], title: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=0)
    column_cells = []
    for index, name in enumerate(columns):
        values = [row[index] for row in rows]
        number_format = infer_number_format(values)
        column_cells.append([_format_cell(value, number_format) for value in values])
        # Only headers and text wrap; a number keeps its full width.
        table.add_column(
            Text(replace_control_characters(name)),
            justify="right" if number_format else "left",
            overflow="fold",
            min_width=max(map(len, column_cells[-1])) if number_format else None,
        )
    for row in zip(*column_cells, strict=True):
        table.add_row(*map(Text, row))
    console = Console(highlight=False)
    if title:
        console.print(Text(replace_control_characters(title), style="bold"))
    console.print(table, crop=False)


def _format_cell(value: Any, number_format: str) -> str:
    if number_format and isinstance(value, float) and math.isfinite(value):
        return format_number(value, number_format)
    if number_format not in ("", ".0f") and isinstance(value, int):
        return format_number(value, number_format)
    return "" if value is None else replace_control_characters(str(value))


def _to_json(value: Any) -> str:
    return json.dumps(_normalize_numbers(value), default=str, allow_nan=False)


def _normalize_numbers(value: Any) -> Any:
    """Return `value` with decimals as floats and non-finite numbers as None, in nested containers too."""
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _normalize_numbers(item) for key, item in value.items()}
    return [_normalize_numbers(item) for item in value] if isinstance(value, list | tuple) else value
