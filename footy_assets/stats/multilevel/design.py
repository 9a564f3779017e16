"""The arrays that the solver reads, built from a formula and a data frame."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from footy_assets.errors import InputError
from footy_assets.stats.multilevel import columns
from footy_assets.stats.multilevel.columns import Factor, Variable
from footy_assets.stats.multilevel.formula import Formula
from footy_assets.stats.multilevel.groups import Group, build_group
from footy_assets.stats.multilevel.terms import Terms, create_expression, create_terms


@dataclass(frozen=True)
class Design:
    """The complete rows of a frame, and the builders that encode new rows in the same way."""

    formula: Formula
    response: np.ndarray
    matrix: np.ndarray  # of the fixed terms
    offset: np.ndarray
    weights: np.ndarray
    groups: dict[str, Group]
    rows_left_out: int
    fixed_terms: Terms
    offset_terms: list[Terms]
    random_terms: dict[str, list[Terms]]
    categories: dict[str, pd.Index]  # the levels of each categorical covariate

    def build_matrix(self, terms: Terms, data: pd.DataFrame) -> np.ndarray:
        """Return the matrix of `terms` for the new rows `data`. A row with a missing covariate is all NaN."""
        columns.check_columns_exist(data, terms.variable_names)
        variables = {name: self._encode_as_fitted(data[name]) for name in terms.variable_names}
        is_complete = columns.find_complete_rows(variables.values(), len(data))
        matrix = np.full((len(data), len(terms.column_names)), np.nan)
        if is_complete.any():
            for name, variable in variables.items():
                is_factor = isinstance(variable, Factor)
                variables[name] = Factor(variable[0][is_complete], variable[1]) if is_factor else variable[is_complete]
            matrix[is_complete] = terms.build_matrix(variables, int(is_complete.sum()))
        return matrix

    def _encode_as_fitted(self, column: pd.Series) -> Variable:
        if column.name not in self.categories:
            return columns.read_numeric(column, "a covariate that was fitted as a number")
        levels = self.categories[column.name]
        codes = columns.recode_factor(columns.encode_factor(column), levels)
        unseen = column[(codes < 0) & column.notna()]
        if len(unseen):
            known = ", ".join(map(str, levels[:10]))
            raise InputError(f"{column.name} is {unseen.iloc[0]!r} in a new row, but the fitted levels are {known}.")
        return Factor(codes, levels)


def build_design(formula: Formula, data: pd.DataFrame, weights: ArrayLike | str | None) -> Design:
    """Encode `data` for `formula`, without rows that have a weight of zero or a missing value in a used column."""
    fixed_terms = create_terms(formula.fixed_terms, data.columns)
    offset_terms = [create_expression(text, data.columns) for text in formula.offsets]
    random_terms = {
        name: [create_terms(term.terms, data.columns) for term in terms] for name, terms in formula.random_terms.items()
    }
    all_terms = [fixed_terms, *offset_terms, *(terms for group in random_terms.values() for terms in group)]
    variable_names = list(dict.fromkeys(name for terms in all_terms for name in terms.variable_names))
    groupings = {name: terms[0].columns for name, terms in formula.random_terms.items()}
    columns.check_columns_exist(data, [*variable_names, *(name for names in groupings.values() for name in names)])

    response, row_weights = _read_response(formula.response, data), _read_weights(weights, data)
    variables = {name: columns.read_variable(data[name]) for name in variable_names}
    factors = {name: columns.encode_grouping(data, names) for name, names in groupings.items()}
    rows = _select_fitted_rows(formula, {formula.response: response, **variables, **factors}, row_weights)
    variables = {name: columns.select_rows(variable, rows) for name, variable in variables.items()}
    response = response[rows]
    _check_finite([formula.response], response[:, None])

    def fit_matrix(terms: Terms) -> np.ndarray:
        matrix = terms.fit_matrix(variables, len(response))
        _check_finite(terms.column_names, matrix)
        return matrix

    offset = np.zeros(len(response))
    for text, terms in zip(formula.offsets, offset_terms, strict=True):
        offset += _get_single_column(fit_matrix(terms), f"The offset {text}")
    groups = {}
    for name, group_terms in random_terms.items():
        matrix = np.hstack([fit_matrix(terms) for terms in group_terms])
        block_sizes = []
        for term, terms in zip(formula.random_terms[name], group_terms, strict=True):
            block_sizes += [len(terms.column_names)] if term.is_correlated else [1] * len(terms.column_names)
        term_names = [column for terms in group_terms for column in terms.column_names]
        groups[name] = build_group(name, factors[name].select_rows(rows), term_names, matrix, block_sizes)
    return Design(
        formula=formula,
        response=response,
        matrix=fit_matrix(fixed_terms),
        offset=offset,
        weights=row_weights[rows],
        groups=groups,
        rows_left_out=len(data) - len(response),
        fixed_terms=fixed_terms,
        offset_terms=offset_terms,
        random_terms=random_terms,
        categories={name: variable.levels for name, variable in variables.items() if isinstance(variable, Factor)},
    )


def _select_fitted_rows(formula: Formula, variables: dict[str, Variable], weights: np.ndarray) -> np.ndarray | slice:
    is_fitted = columns.find_complete_rows(variables.values(), len(weights)) & (weights > 0)
    if not is_fitted.any():
        empty = [name for name, variable in variables.items() if len(weights) and columns.is_missing(variable).all()]
        cause = f"{', '.join(empty)} is always missing" if empty else "none is complete with a weight above zero"
        raise InputError(f"There are no rows to fit {formula.text!r} on: {cause}.")
    return slice(None) if is_fitted.all() else np.flatnonzero(is_fitted)


def _read_response(text: str, data: pd.DataFrame) -> np.ndarray:
    name = text.strip("`")
    if name in data.columns or name.isidentifier():
        columns.check_columns_exist(data, [name])
        return columns.read_numeric(data[name], "a response")
    if text.startswith("cbind"):
        raise InputError(f"The response {text} is not supported. Use the proportion, with the trials as weights=.")
    terms = create_expression(text, data.columns)
    columns.check_columns_exist(data, terms.variable_names)
    variables = {name: columns.read_variable(data[name]) for name in terms.variable_names}
    is_complete = columns.find_complete_rows(variables.values(), len(data))
    variables = {name: columns.select_rows(variable, is_complete) for name, variable in variables.items()}
    matrix = terms.fit_matrix(variables, int(is_complete.sum()))
    response = np.full(len(data), np.nan)
    response[is_complete] = _get_single_column(matrix, f"The response {text}")
    return response


def _read_weights(weights: ArrayLike | str | None, data: pd.DataFrame) -> np.ndarray:
    if weights is None:
        return np.ones(len(data))
    if isinstance(weights, str):
        columns.check_columns_exist(data, [weights])
        weights = data[weights]
    if isinstance(weights, pd.Series) and not weights.index.equals(data.index):
        if not (weights.index.is_unique and data.index.isin(weights.index).all()):
            raise InputError("The index of weights does not match the data's. Pass an array to match by position.")
        weights = weights.loc[data.index]
    if np.shape(weights) != (len(data),):
        raise InputError(f"There are {np.size(weights):,} weights for {len(data):,} rows. Pass one for each row.")
    values = columns.read_numeric(pd.Series(weights, name="weights"), "each weight")
    if (values < 0).any() or np.isinf(values).any():
        raise InputError("Some weights are negative or infinite. Each must be a finite number, zero or more.")
    return values


def _get_single_column(matrix: np.ndarray, description: str) -> np.ndarray:
    if matrix.shape[1] != 1:
        raise InputError(f"{description} must be one number for each row.")
    return matrix[:, 0]


def _check_finite(column_names: list[str], matrix: np.ndarray) -> None:
    is_finite = np.isfinite(matrix).all(axis=0)
    if not is_finite.all():
        name = column_names[np.argmin(is_finite)]
        raise InputError(f"{name} is infinite or undefined in some rows. Remove those rows, or change the term.")
