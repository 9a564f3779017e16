"""Builders of design matrices, which encode the fitted rows and new rows identically."""

from typing import Protocol

import numpy as np
import pandas as pd

from footy_assets.stats.multilevel.columns import Factor, Variable
from footy_assets.stats.multilevel.limits import check_category_count, check_matrix_size

INTERCEPT = "Intercept"


class Terms(Protocol):
    """A list of formula terms that read the columns `variable_names`."""

    variable_names: list[str]
    column_names: list[str]  # set by `fit_matrix`

    def fit_matrix(self, variables: dict[str, Variable], row_count: int) -> np.ndarray:
        """Return the design matrix of the fitted rows."""

    def build_matrix(self, variables: dict[str, Variable], row_count: int) -> np.ndarray:
        """Return the design matrix of new rows, whose factors have the fitted rows' levels."""


class PlainTerms:
    """Untransformed columns, encoded as formulaic would, without its overhead, which exceeds the cost of a fit."""

    def __init__(self, variable_names: list[str], has_intercept: bool = True) -> None:
        self.variable_names = variable_names
        self.column_names: list[str] = []
        self._has_intercept = has_intercept

    def fit_matrix(self, variables: dict[str, Variable], row_count: int) -> np.ndarray:
        """Return the design matrix of the fitted rows, and set `column_names`."""
        column_count = int(self._has_intercept)
        for name in self.variable_names:
            variable = variables[name]
            width = len(variable.levels) if isinstance(variable, Factor) else 1
            check_category_count(name, width)
            column_count += width
        check_matrix_size(row_count, column_count)
        return self.build_matrix(variables, row_count)

    def build_matrix(self, variables: dict[str, Variable], row_count: int) -> np.ndarray:
        """Return the design matrix. Without an intercept, the first factor has a column for every level."""
        columns = {INTERCEPT: np.ones(row_count)} if self._has_intercept else {}
        spans_intercept = self._has_intercept
        for name in self.variable_names:
            variable = variables[name]
            if not isinstance(variable, Factor):
                columns[name] = variable
                continue
            for code, level in enumerate(variable.levels):
                if code or not spans_intercept:
                    columns[f"{name}[{'T.' * spans_intercept}{level}]"] = variable.codes == code
            spans_intercept = True
        self.column_names = list(columns)
        return np.array(list(columns.values()), dtype=float).reshape(len(columns), row_count).T


def create_terms(terms: tuple[str, ...], column_names: pd.Index) -> Terms:
    """Return the builder for `terms` on a frame with `column_names`. The intercept is implicit, as in R."""
    intercept_terms = [term for term in terms if term in ("1", "0", "-1")]
    names = list(dict.fromkeys(term.strip("`") for term in terms if term not in intercept_terms))
    if all(name in column_names or name.isidentifier() for name in names):
        return PlainTerms(names, has_intercept=intercept_terms[-1:] in ([], ["1"]))
    # Importing formulaic takes longer than most fits, so only formulas that need it pay for it.
    from footy_assets.stats.multilevel.transforms import FormulaicTerms

    return FormulaicTerms(" ".join(["1", *(term if term.startswith("-") else f"+ {term}" for term in terms)]))


def create_expression(text: str, column_names: pd.Index) -> Terms:
    """Return the builder of the single column that `text`, a response or an offset, evaluates to."""
    is_column = text.strip("`") in column_names or text.isidentifier()
    return create_terms(("0", text if is_column else f"I({text})"), column_names)
