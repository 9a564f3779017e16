"""Henderson's mixed model equations at given covariance ratios: the likelihood, the effects and their errors.

A group's ratio Γ is the covariance matrix of one level's effects over the residual variance, so the response has
covariance σ²V with V = W⁻¹ + Σₖ Zₖ(I ⊗ Γₖ)Zₖ'. The largest group is eliminated in closed form, which leaves the
dense Schur complement S = R'WR − B'AB. Here D and B are the cross-products' diagonal and border, and
A = Γ(I + DΓ)⁻¹ level by level. With Λ holding a square root of Γ for each level and 1 for each fixed term, one
Cholesky factorization of M = Λ'SΛ + I (the identity on random effects only) gives everything else.

Every variance and covariance here is in units of the residual variance σ².
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from footy_assets.stats.multilevel.cross_products import CrossProducts, get_diagonal_blocks

MIN_RATIO = 1e-40  # replaces zero, so that a derivative can be divided by the ratio


class Likelihood(NamedTuple):
    """Which likelihood the equations evaluate."""

    is_reml: bool
    residual_variance: float | None = None  # None: estimated


class GroupEffects(NamedTuple):
    """One group's whitened effects and their prediction errors."""

    mean: np.ndarray  # (levels, terms)
    covariance: np.ndarray  # (levels, terms, terms), including the error of the fixed effects
    fixed_covariance: np.ndarray  # (levels, terms, fixed terms): with the errors of the centred fixed effects


class RandomSolution(NamedTuple):
    """Random effects at given fixed effects."""

    effects: list[np.ndarray]  # by group, with shape (levels, terms)
    spherical: np.ndarray  # u with effects = Λu, so that |u|² is the penalty


class Equations:
    """The factorized equations of `products` at `ratios`, one matrix for each group.

    `criterion` is −2 log `likelihood`, and is infinite if the factorization fails.
    """

    def __init__(self, products: CrossProducts, ratios: list[np.ndarray], likelihood: Likelihood) -> None:
        self.products, self.ratios, self.likelihood = products, ratios, likelihood
        self._roots = [_compute_square_root(ratio) for ratio in ratios]
        # `retention` is (I + DΓ)⁻¹: the fraction of a level's residual that remains after its effect is subtracted.
        self.retention, level_roots, log_determinant = _eliminate_levels(products.diagonal, ratios[0], self._roots[0])
        self.level_covariance = level_roots @ level_roots.mT  # A
        scaled_border = multiply_block_diagonal(level_roots.mT, products.border)
        self.schur = products.corner - convert_to_dense(scaled_border.T @ scaled_border)

        system = self._apply_roots(self._apply_roots(self.schur, transpose=True).T, transpose=True)
        random = np.arange(products.random_count)
        system[random, random] += 1
        self._cholesky, status = lapack.dpotrf(system[:-1, :-1], lower=True)
        self._residual_sum_of_squares = system[-1, -1]  # r'V⁻¹r
        if len(self._cholesky) and not status:
            self._residual_sum_of_squares -= np.sum(lapack.dtrtrs(self._cholesky, system[-1, :-1], lower=True)[0] ** 2)
        if status or (self._residual_sum_of_squares <= 0 and likelihood.residual_variance is None):
            self.criterion = self.residual_variance = self.log_determinant = np.inf
            return
        self._pivots = np.diag(self._cholesky)
        self.log_determinant = log_determinant + 2 * np.log(self._pivots[random]).sum()  # log|VW|
        self.residual_variance = self._estimate_residual_variance(likelihood.is_reml)
        self.criterion = self.compute_criterion(likelihood.is_reml)

    def count_degrees_of_freedom(self, is_reml: bool) -> int:
        """Return the row count, less the number of fixed terms if `is_reml`."""
        return self.products.row_count - is_reml * len(self._pivots[self.products.fixed_span])

    def compute_criterion(self, is_reml: bool) -> float:
        """Return log|V| + ν log(2πσ²) + r'V⁻¹r / σ² on ν degrees of freedom, plus log|X'V⁻¹X| if `is_reml`."""
        variance = self._estimate_residual_variance(is_reml)
        criterion = self.log_determinant - self.products.log_weight_sum + self._residual_sum_of_squares / variance
        criterion += is_reml * 2 * np.log(self._pivots[self.products.fixed_span]).sum()
        return float(criterion + self.count_degrees_of_freedom(is_reml) * np.log(2 * np.pi * variance))

    @cached_property
    def covariance(self) -> np.ndarray:
        """ΛM⁻¹Λ': the error covariance of the other groups' effects and the fixed effects."""
        return self._invert_leading_block(len(self._cholesky))

    @cached_property
    def conditional_covariance(self) -> np.ndarray:
        """The error covariance of the other groups' effects, given the fixed effects."""
        return self._invert_leading_block(self.products.random_count)

    @cached_property
    def coefficients(self) -> np.ndarray:
        """The other groups' effects, then the fixed effects."""
        return self.covariance @ self.schur[-1, :-1]

    @property
    def fixed_information(self) -> np.ndarray:
        """X'V⁻¹X."""
        lower = self._cholesky[self.products.fixed_span, self.products.fixed_span]
        return lower @ lower.T

    def compute_scores(self) -> list[np.ndarray]:
        """Return Zₖ'V⁻¹r for each group k, with shape (levels, terms). The group's effects are Γₖ times these."""
        residual_weights = np.append(-self.coefficients, 1)
        largest = multiply_block_diagonal(self.retention, self.products.border @ residual_weights)
        return self._split_by_group(largest, self.schur @ residual_weights)

    def solve_random_effects(self, largest_sums: np.ndarray, other_sums: np.ndarray) -> RandomSolution:
        """Solve (Z'WZ + Γ⁻¹)b = s over all groups, with s split into the largest group's part and the others'."""
        count, border = self.products.random_count, self.products.border
        spherical, others = np.zeros(0), np.zeros(border.shape[1])
        if count:
            reduced = other_sums - (multiply_block_diagonal(self.level_covariance, largest_sums) @ border)[:count]
            spherical, _ = lapack.dpotrs(
                self._cholesky[:count, :count], self._apply_roots(reduced, transpose=True), lower=True
            )
            others[:count] = self._apply_roots(spherical)
        scores = multiply_block_diagonal(self.retention, largest_sums - border @ others)
        scores = scores.reshape(self.products.shapes[0])
        effects = self._split_by_group(scores @ self.ratios[0], others)
        return RandomSolution(effects, np.append(scores @ self._roots[0], spherical))

    def compute_effects(self, group_index: int) -> GroupEffects:
        """Return the best linear unbiased predictions of one group's effects, with their errors."""
        products, shape = self.products, self.products.shapes[group_index]
        if group_index:
            span = products.spans[group_index - 1]
            effects = GroupEffects(
                self.coefficients[span].reshape(shape),
                get_diagonal_blocks(self.covariance[span, span], shape[1]),
                self.covariance[span, products.fixed_span].reshape(*shape, -1),
            )
            has_variance = np.diag(self.ratios[group_index]) > 0  # exact zeros in place of MIN_RATIO's traces
            mask = has_variance[:, None]
            return GroupEffects(effects[0] * has_variance, effects[1] * mask * has_variance, effects[2] * mask)
        covariance, cross_covariance = self.compute_largest_covariances(self.covariance)
        fixed_covariance = cross_covariance[:, products.fixed_span].reshape(*shape, -1)
        return GroupEffects(self.compute_scores()[0] @ self.ratios[0], covariance, fixed_covariance)

    def compute_largest_covariances(self, covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the largest group's error covariance within each level, and with the effects in `covariance`.

        For C = `covariance`, which covers the leading columns of R, these are A + ABCB'A and −ABC.
        """
        term_count = self.products.shapes[0][1]
        loadings = multiply_block_diagonal(self.level_covariance, self.products.border[:, : len(covariance)])
        cross_covariance = -(loadings @ covariance)
        within_level = self.level_covariance.copy()
        for row, column in np.ndindex(term_count, term_count):
            products = loadings[row::term_count] * cross_covariance[column::term_count]
            within_level[:, row, column] -= products.sum(axis=1)
        return within_level, cross_covariance

    def multiply_error_covariance(self, group_index: int, matrix: np.ndarray) -> np.ndarray:
        """Return the full error covariance of one group's effects times `matrix`, which has a row for each effect."""
        if group_index:
            span = self.products.spans[group_index - 1]
            return self.covariance[span, span] @ matrix
        border = self.products.border[:, :-1]
        coupled = border @ (self.covariance @ (border.T @ multiply_block_diagonal(self.level_covariance, matrix)))
        return multiply_block_diagonal(self.level_covariance, matrix + coupled)

    def _estimate_residual_variance(self, is_reml: bool) -> float:
        known_variance = self.likelihood.residual_variance
        return known_variance or float(self._residual_sum_of_squares / self.count_degrees_of_freedom(is_reml))

    def _split_by_group(self, largest: np.ndarray, others: np.ndarray) -> list[np.ndarray]:
        parts = [largest, *(others[span] for span in self.products.spans)]
        return [part.reshape(shape) for part, shape in zip(parts, self.products.shapes, strict=True)]

    def _apply_roots(self, matrix: np.ndarray, transpose: bool = False) -> np.ndarray:
        """Return Λ or Λ' times `matrix`, whose rows are the leading columns of R."""
        result = matrix.copy(order="K")
        for root, span, shape in zip(self._roots[1:], self.products.spans, self.products.shapes[1:], strict=True):
            if len(root) == 1:
                result[span] *= root.item()
            else:
                by_level = (root.T if transpose else root) @ matrix[span].reshape(*shape, -1)
                result[span] = by_level.reshape(result[span].shape)
        return result

    def _invert_leading_block(self, size: int) -> np.ndarray:
        if size == 0:
            return np.zeros((0, 0))
        lower, _ = lapack.dpotri(self._cholesky[:size, :size], lower=True)
        inverse = lower + lower.T
        np.fill_diagonal(inverse, np.diag(lower))
        return self._apply_roots(self._apply_roots(inverse).T)


def multiply_block_diagonal(blocks: np.ndarray, matrix: np.ndarray | sparse.csr_array) -> np.ndarray | sparse.csr_array:
    """Return blockdiag(`blocks`) @ `matrix`, for `blocks` of shape (count, size, size) and a vector or a matrix."""
    count, size, _ = blocks.shape
    if sparse.issparse(matrix):
        return sparse.bsr_array((blocks, np.arange(count), np.arange(count + 1))).tocsr() @ matrix
    by_block = matrix.reshape(count, size, matrix.size // (count * size))
    return (blocks * by_block if size == 1 else blocks @ by_block).reshape(matrix.shape)


def convert_to_dense(matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
    """Return `matrix` as a NumPy array."""
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def _compute_square_root(ratio: np.ndarray) -> np.ndarray:
    """Return F with FF' = `ratio`, which may be singular."""
    if len(ratio) == 1:
        return np.sqrt(np.maximum(ratio, MIN_RATIO))
    eigenvalues, eigenvectors = np.linalg.eigh(ratio)
    return eigenvectors * np.sqrt(np.maximum(eigenvalues, 0))


def _eliminate_levels(
    diagonal: np.ndarray, ratio: np.ndarray, root: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Return (I + DΓ)⁻¹ and a square root of A for each level, and the sum of log|I + DΓ|."""
    if len(ratio) == 1:
        retention = 1 / (1 + ratio * diagonal)
        return retention, np.sqrt(ratio * retention), -np.log(retention).sum()
    identity = np.eye(len(ratio))
    lower = np.linalg.cholesky(identity + root.T @ diagonal @ root)
    log_determinant = 2 * np.log(np.diagonal(lower, axis1=1, axis2=2)).sum()
    return np.linalg.inv(identity + diagonal @ ratio), root @ np.linalg.inv(lower).mT, log_determinant
