"""The weighted cross-products of a design. The cost of solving from them does not depend on the row count."""

from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise, product

import numpy as np
from scipy import sparse

from footy_assets.errors import InputError
from footy_assets.stats.multilevel.design import Design
from footy_assets.stats.multilevel.groups import Group
from footy_assets.stats.multilevel.limits import MAX_DENSE_COLUMNS
from footy_assets.stats.multilevel.terms import INTERCEPT

_SPARSE_THRESHOLD = 60_000_000  # multiplications in a dense product with the border, above which sparse is faster
_COLLINEARITY_TOLERANCE = 1e-11  # fraction of a column's variance that earlier columns must leave unexplained
_CONSTANT_TOLERANCE = 1e-12  # a column's SD relative to its mean, below which the SD is rounding error


@dataclass(frozen=True)
class CrossProducts:
    """[Z R]'W[Z R], where Z is the largest group's design and R = [other groups, fixed terms, response].

    Z'WZ is block diagonal, which is why the largest group is separate. A group's columns are ordered by level,
    then by term.
    """

    diagonal: np.ndarray  # the blocks of Z'WZ, with shape (levels, terms, terms)
    border: np.ndarray | sparse.csr_array  # Z'WR
    corner: np.ndarray  # R'WR
    spans: list[slice]  # each other group's columns in R
    shapes: list[tuple[int, int]]  # every group's numbers of levels and terms, the largest first
    row_count: int
    log_weight_sum: float

    @property
    def random_count(self) -> int:
        """The number of R's columns that are random effects."""
        return self.spans[-1].stop if self.spans else 0

    @property
    def fixed_span(self) -> slice:
        """The fixed terms' columns in R."""
        return slice(self.random_count, len(self.corner) - 1)

    def get_level_blocks(self, group_index: int) -> np.ndarray:
        """Return each level's block of Z'WZ for any group, with shape (levels, terms, terms)."""
        if group_index == 0:
            return self.diagonal
        span = self.spans[group_index - 1]
        return get_diagonal_blocks(self.corner[span, span], self.shapes[group_index][1])


class ModelMatrices:
    """A design in the solver's form: groups in descending size, and fixed terms of full rank.

    With an intercept, the other fixed terms are centred, so that a covariate such as the season loses no precision.
    """

    def __init__(self, design: Design) -> None:
        self.group_names = sorted(design.groups, key=lambda name: -np.prod(design.groups[name].shape))
        self.groups = [design.groups[name] for name in self.group_names]
        edges = np.cumsum([0, *(np.prod(group.shape) for group in self.groups[1:])]).tolist()
        self.spans = [slice(start, stop) for start, stop in pairwise(edges)]
        if (column_count := edges[-1] + design.matrix.shape[1]) > MAX_DENSE_COLUMNS:
            raise InputError(
                f"Apart from its largest group, {self.group_names[0]}, the model has {column_count:,} effects;"
                f" the limit is {MAX_DENSE_COLUMNS:,}. Fit fewer seasons at once, or remove a group."
            )

        columns = np.vstack([design.matrix.T, design.response - design.offset])
        centres = np.zeros(len(columns))
        if design.fixed_terms.column_names[:1] == [INTERCEPT]:
            centres[1:] = columns[1:] @ design.weights / design.weights.sum()
            columns -= centres[:, None]
        gram = (columns * design.weights) @ columns.T
        self.kept_columns = _find_independent_columns(gram, centres**2 * design.weights.sum(), len(design.weights))
        self.fixed = columns[self.kept_columns]  # shape (terms, rows)
        self.fixed_centres = centres[self.kept_columns]
        self.centred_response, self.response_centre = columns[-1], float(centres[-1])  # less the offset

    def compute_cross_products(self, response: np.ndarray, weights: np.ndarray) -> CrossProducts:
        """Return the cross-products with `response` as the last column and W = diag(`weights`)."""
        largest, *others = self.groups
        columns = np.vstack([self.fixed, response])
        weighted = columns * weights

        def multiply_columns(group: Group) -> np.ndarray:
            return np.array([group.sum_by_level(column).ravel() for column in weighted]).T

        random_count = self.spans[-1].stop if others else 0
        corner = np.zeros((random_count + len(columns),) * 2)
        corner[random_count:, random_count:] = weighted @ columns.T
        for (first, rows), (second, span) in combinations_with_replacement(zip(others, self.spans, strict=True), 2):
            corner[rows, span] = _multiply_groups(first, second, weights)
            corner[span, rows] = corner[rows, span].T
        for group, span in zip(others, self.spans, strict=True):
            corner[span, random_count:] = multiply_columns(group)
            corner[random_count:, span] = corner[span, random_count:].T

        terms = range(largest.shape[1])
        diagonal = np.stack([largest.sum_by_level(largest.multiply_by_term(term, weights)) for term in terms], axis=1)
        if not others or np.prod(largest.shape) * len(corner) ** 2 < _SPARSE_THRESHOLD:
            blocks = [_multiply_groups(largest, group, weights) for group in others]
            border = np.hstack([*blocks, multiply_columns(largest)])
        else:
            blocks = [_multiply_groups_sparse(largest, group, weights) for group in others]
            border = sparse.hstack([*blocks, sparse.csr_array(multiply_columns(largest))], format="csr")
        shapes = [group.shape for group in self.groups]
        return CrossProducts(diagonal, border, corner, self.spans, shapes, len(weights), float(np.log(weights).sum()))

    def expand_to_rows(self, effects: list[np.ndarray]) -> np.ndarray:
        """Return the sum over groups of Zb, for each group's whitened `effects` b."""
        return np.sum([group.expand_to_rows(values) for group, values in zip(self.groups, effects, strict=True)], 0)


def get_diagonal_blocks(matrix: np.ndarray, block_size: int) -> np.ndarray:
    """Return the diagonal blocks of a square `matrix`, with shape (blocks, `block_size`, `block_size`)."""
    indices = np.arange(len(matrix)).reshape(-1, block_size)
    return matrix[indices[:, :, None], indices[:, None, :]]


def _multiply_groups(first: Group, second: Group, weights: np.ndarray) -> np.ndarray:
    """Return Z₁'WZ₂ as a dense matrix."""
    (first_levels, first_terms), (second_levels, second_terms) = first.shape, second.shape
    cells = first.factor.codes * second_levels + second.factor.codes
    result = np.empty((*first.shape, *second.shape))
    for first_term, second_term in product(range(first_terms), range(second_terms)):
        values = first.multiply_by_term(first_term, second.multiply_by_term(second_term, weights))
        sums = np.bincount(cells, values, first_levels * second_levels)
        result[:, first_term, :, second_term] = sums.reshape(first_levels, second_levels)
    return result.reshape(first_levels * first_terms, -1)


def _multiply_groups_sparse(first: Group, second: Group, weights: np.ndarray) -> sparse.csr_array:
    """Return Z₁'WZ₂ as a sparse matrix."""
    first_terms, second_terms = first.shape[1], second.shape[1]
    pairs = list(product(range(first_terms), range(second_terms)))
    values = np.concatenate([first.multiply_by_term(i, second.multiply_by_term(j, weights)) for i, j in pairs])
    rows = np.concatenate([first.factor.codes * first_terms + i for i, _ in pairs])
    columns = np.concatenate([second.factor.codes * second_terms + j for _, j in pairs])
    return sparse.csr_array((values, (rows, columns)))


def _find_independent_columns(gram: np.ndarray, squared_centres: np.ndarray, row_count: int) -> np.ndarray:
    """Return the indices of a full-rank subset of columns. As in lme4, the earlier of two collinear ones is kept.

    The last column of `gram` is the response.
    """
    tolerances = np.maximum(_COLLINEARITY_TOLERANCE * np.diag(gram), _CONSTANT_TOLERANCE**2 * squared_centres)
    remainder, kept_columns = gram.copy(), []
    for column in range(len(gram) - 1):
        if remainder[column, column] > tolerances[column]:
            kept_columns.append(column)
            remainder -= np.outer(remainder[column], remainder[column] / remainder[column, column])
    if remainder[-1, -1] <= tolerances[-1] or row_count <= len(kept_columns):
        raise InputError(
            "The response is constant, or the fixed terms fit it exactly, so no variance can be estimated."
            " Use more rows or fewer terms."
        )
    return np.array(kept_columns, dtype=int)
