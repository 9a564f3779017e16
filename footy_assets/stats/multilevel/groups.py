"""The random terms of one grouping factor."""

from dataclasses import dataclass

import numpy as np

from footy_assets.errors import InputError
from footy_assets.stats.multilevel.columns import Factor
from footy_assets.stats.multilevel.limits import MAX_GROUP_TERMS
from footy_assets.stats.multilevel.terms import INTERCEPT

_COLLINEARITY_TOLERANCE = 1e-6  # norm of a term's part that earlier terms leave unexplained, relative to its own


@dataclass(frozen=True)
class Group:
    """A factor whose levels each have an effect for each of `term_names`.

    The solver works on whitened terms: those of a block are orthonormal over the rows, so that neither the units
    nor the mean of a slope's covariate affect conditioning. With T = `whitening`, a row's whitened terms are T'z,
    and whitened effects b correspond to effects Tb on the terms as written.
    """

    factor: Factor
    term_names: list[str]
    blocks: list[slice]  # terms are correlated within a block, and independent between blocks
    values: np.ndarray  # whitened terms, with shape (terms, rows)
    whitening: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of levels and of terms."""
        return len(self.factor.levels), len(self.term_names)

    @property
    def is_intercept_only(self) -> bool:
        return self.term_names == [INTERCEPT]

    def multiply_by_term(self, term: int, row_values: np.ndarray) -> np.ndarray:
        """Return `row_values`, whose last axis is rows, times the whitened term of index `term`."""
        return row_values if self.is_intercept_only else row_values * self.values[term]

    def sum_by_level(self, row_values: np.ndarray) -> np.ndarray:
        """Return Z'v for v = `row_values`, with shape (levels, terms)."""
        weighted = (self.multiply_by_term(term, row_values) for term in range(len(self.term_names)))
        return np.array([np.bincount(self.factor.codes, values) for values in weighted]).T

    def expand_to_rows(self, effects: np.ndarray) -> np.ndarray:
        """Return Zb for whitened `effects` b with shape (levels, terms)."""
        by_term = (self.multiply_by_term(term, column[self.factor.codes]) for term, column in enumerate(effects.T))
        return sum(by_term, np.zeros(len(self.factor.codes)))


def build_group(name: str, factor: Factor, term_names: list[str], matrix: np.ndarray, block_sizes: list[int]) -> Group:
    """Validate and whiten the random terms of the group `name`.

    `matrix` has a column for each of `term_names`, and `block_sizes` partitions them into correlated blocks.
    """
    _check_identifiable(name, factor, term_names, block_sizes)
    edges = np.cumsum([0, *block_sizes]).tolist()
    blocks = [slice(start, start + size) for start, size in zip(edges, block_sizes, strict=False)]
    whitening = np.eye(len(term_names))
    if term_names == [INTERCEPT]:
        return Group(factor, term_names, blocks, matrix.T, whitening)
    for block in blocks:
        upper = np.linalg.qr(matrix[:, block], mode="r") / np.sqrt(len(matrix))
        is_collinear = np.abs(np.diag(upper)) <= _COLLINEARITY_TOLERANCE * np.linalg.norm(upper, axis=0)
        if is_collinear.any():
            raise InputError(
                f"The random slope {term_names[block][np.argmax(is_collinear)]} of {name} is constant, or collinear"
                " with the group's other terms. Remove it, or centre it."
            )
        whitening[block, block] = np.linalg.inv(upper)
    return Group(factor, term_names, blocks, whitening.T @ matrix.T, whitening)


def _check_identifiable(name: str, factor: Factor, term_names: list[str], block_sizes: list[int]) -> None:
    if not block_sizes or not all(block_sizes):
        raise InputError(f"A random term of {name} has neither an intercept nor a slope. Write (1|{name}).")
    if len(term_names) > MAX_GROUP_TERMS:
        raise InputError(
            f"{name} has {len(term_names):,} random terms; the limit is {MAX_GROUP_TERMS}."
            f" For a categorical slope, write (1|{name}:column)."
        )
    if repeated := [term for term in term_names if term_names.count(term) > 1]:
        raise InputError(f"{name} has the random term {repeated[0]} twice. Write a second term as (0 + x|{name}).")
    if len(factor.levels) < 2:
        raise InputError(f"{name} has one level, so its variance cannot be estimated. Remove it from the formula.")
