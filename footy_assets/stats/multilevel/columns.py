"""Data frame columns as float arrays or integer-coded factors."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd

from footy_assets.errors import InputError

_NUMERIC_TYPES = ("floating", "integer", "mixed-integer-float")


class Factor(NamedTuple):
    """A categorical variable."""

    codes: np.ndarray  # each row's index in `levels`; -1 for a missing value
    levels: pd.Index

    def select_rows(self, rows: np.ndarray | slice) -> "Factor":
        """Return the factor at `rows`, which must have no missing value, without its unused levels."""
        codes = self.codes[rows]
        is_used = np.bincount(codes, minlength=len(self.levels)) > 0
        if is_used.all():
            return Factor(codes, self.levels)
        return Factor((np.cumsum(is_used) - 1)[codes], self.levels[is_used])


Variable = np.ndarray | Factor


def check_columns_exist(data: pd.DataFrame, names: Iterable[str]) -> None:
    """Raise `InputError` unless `data` has exactly one column for each of `names`."""
    for name in names:
        if name not in data.columns:
            matches = get_close_matches(name, [str(column) for column in data.columns], n=1)
            hint = f"Did you mean {matches[0]!r}?" if matches else "Add it, or remove it from the formula."
            raise InputError(f"The formula uses {name!r}, and the data has no such column. {hint}")
        if not data.columns.is_unique and list(data.columns).count(name) > 1:
            raise InputError(f"The data has more than one column named {name!r}. Keep one.")


def read_variable(column: pd.Series) -> Variable:
    """Return a numeric or boolean `column` as floats, and any other as a factor."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    factor = encode_factor(column)
    if column.dtype == object and factor.levels.inferred_type in _NUMERIC_TYPES:
        return np.append(factor.levels.to_numpy(dtype=float), np.nan)[factor.codes]
    return factor


def read_numeric(column: pd.Series, role: str) -> np.ndarray:
    """Return `column` as floats. `role` names its use in the error raised if it is not numeric."""
    try:
        return column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{column.name} is not numeric, and {role} must be. Convert it ({error}).") from error


def encode_factor(column: pd.Series) -> Factor:
    """Return `column` as a factor. Levels are sorted, except that a categorical column keeps its own order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Factor(column.cat.codes.to_numpy(dtype=np.intp), column.cat.categories)
    return Factor(*pd.factorize(column, sort=True))


def encode_grouping(data: pd.DataFrame, names: tuple[str, ...]) -> Factor:
    """Return a factor with a level for each combination of the columns `names`, labelled "a:b" if they are several."""
    combined = encode_factor(data[names[0]])
    for name in names[1:]:
        inner = encode_factor(data[name])
        is_present = (combined.codes >= 0) & (inner.codes >= 0)
        pair_codes = combined.codes * len(inner.levels) + inner.codes
        codes = np.full(len(data), -1)
        codes[is_present], pairs = pd.factorize(pair_codes[is_present], sort=True)
        left, right = np.divmod(pairs, max(len(inner.levels), 1))
        combined = Factor(codes, _format_labels(combined.levels)[left] + ":" + _format_labels(inner.levels)[right])
    return combined


def recode_factor(factor: Factor, levels: pd.Index) -> np.ndarray:
    """Return each row's index in `levels`, or -1 if its value is missing or not among them.

    A number matches its text, so that ids read as 7, 7.0, "7" or "007" are one level.
    """
    indices = levels.get_indexer(factor.levels)
    if (indices < 0).any() and any(index.inferred_type in _NUMERIC_TYPES for index in (levels, factor.levels)):
        known, new = (pd.to_numeric(index.astype(object), errors="coerce") for index in (levels, factor.levels))
        usable = np.flatnonzero(known.notna() & ~known.duplicated(keep=False))
        indices = np.append(usable, -1)[known[usable].get_indexer(new)]
    return np.append(indices, -1)[factor.codes]


def find_complete_rows(variables: Iterable[Variable], row_count: int) -> np.ndarray:
    """Return a mask of the rows in which none of `variables` is missing."""
    is_complete = np.ones(row_count, dtype=bool)
    for variable in variables:
        is_complete &= ~is_missing(variable)
    return is_complete


def is_missing(variable: Variable) -> np.ndarray:
    """Return a mask of the rows in which `variable` is missing."""
    return variable.codes < 0 if isinstance(variable, Factor) else np.isnan(variable)


def select_rows(variable: Variable, rows: np.ndarray | slice) -> Variable:
    """Return `variable` at `rows`; a factor loses its unused levels."""
    return variable.select_rows(rows) if isinstance(variable, Factor) else variable[rows]


def _format_labels(levels: pd.Index) -> pd.Index:
    """Give 2024 and 2024.0 the same label, since column types differ between nflverse's files."""
    labels = levels.astype(str)
    return labels.str.removesuffix(".0") if levels.dtype.kind == "f" else labels
