"""The suite that every stored table passes, generated from its declaration."""

import sys
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import pandas as pd

from footy_assets.asset_output import CheckResult
from footy_assets.quality import expectations
from footy_assets.quality.validate import list_failed_expectations
from footy_assets.tables.schema import Column, Table

_KEY_COLUMN = "_key"


def check_table(frame: pd.DataFrame, table: Table) -> CheckResult:
    """Return the blocking result of validating `frame` against the columns, key and constraints of `table`."""
    names = [column.name for column in table.columns]
    text_columns = [column.name for column in table.columns if column.type == "VARCHAR"]
    if missing := [name for name in (*table.key, *names) if name not in frame]:
        violations = [f"it lacks the columns {', '.join(missing)}"]
    elif frame.empty:
        violations = []
    else:
        # Great Expectations hashes the frame, and copies it for each rule, so it gets no more than it needs.
        constrained_columns = [
            column.name for column in table.columns if column.required or column.between or column.one_of
        ]
        checked = frame[list(dict.fromkeys([*table.key, *constrained_columns, *chain(*table.ascending)]))]
        checked = checked.astype(
            dict.fromkeys(checked.select_dtypes(object).columns.intersection(text_columns), "category")
        )
        if table.key:
            # One integer for each key: the compound expectation builds a tuple for every row.
            checked = checked.assign(
                **{_KEY_COLUMN: checked.groupby(list(table.key), dropna=False, observed=True).ngroup()}
            )
        violations = list_failed_expectations(checked, list(_build_expectations(table)), table.key)
    message = f"{table.name} failed its checks and was not stored: {'. '.join(violations)}. Look at those rows' inputs."
    return CheckResult(table.check, not violations, message if violations else "", blocking=True)


def _build_expectations(table: Table) -> Iterator[Any]:
    if table.key:
        unique = f"{', '.join(table.key)} must be unique"
        yield expectations.ExpectUnique(column=_KEY_COLUMN, description=unique)
    for column in table.columns:
        yield from _build_column_expectations(column, required=column.required or column.name in table.key)
    for ordered in table.ascending:
        for low, high in pairwise(ordered):
            yield expectations.ExpectGreater(
                column_A=high,
                column_B=low,
                or_equal=True,
                ignore_row_if="either_value_is_missing",
                description=f"{low} must be at most {high}",
            )


def _build_column_expectations(column: Column, required: bool) -> Iterator[Any]:
    """Yield an expectation for each constraint of `column`."""
    name = column.name
    if required:
        yield expectations.ExpectNotNull(column=name, description=f"{name} must be filled")
    if column.between:
        low, high = column.between
        rule = f"at least {low}" if high is None else f"at most {high}" if low is None else f"from {low} to {high}"
        yield expectations.ExpectBetween(
            column=name,
            min_value=-sys.float_info.max if low is None else low,
            max_value=sys.float_info.max if high is None else high,
            description=f"{name} must be {rule}",
        )
    if column.one_of:
        rule = f"{name} must be one of {', '.join(column.one_of)}"
        yield expectations.ExpectInSet(column=name, value_set=column.one_of, description=rule)
