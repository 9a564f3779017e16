"""The logistic mixed model, by the Laplace approximation that lme4's `glmer` uses.

The criterion is −2 log p(y | û) + |û|² + log|I + Λ'Z'WZΛ|, where û is the mode of the spherical random effects and
W = diag(nμ(1 − μ)). It is minimized over the covariances and the fixed effects together. At each of their values,
penalized iteratively reweighted least squares (PIRLS) finds û on the linear model's equations. The gradient is
analytic, and includes the dependence of W on the mode.
"""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln, logit

from footy_assets.errors import InputError
from footy_assets.stats.multilevel.cross_products import CrossProducts, ModelMatrices
from footy_assets.stats.multilevel.derivatives import compute_average_information, compute_traces
from footy_assets.stats.multilevel.design import Design
from footy_assets.stats.multilevel.equations import Equations, Likelihood
from footy_assets.stats.multilevel.optimizer import minimize_criterion
from footy_assets.stats.multilevel.parameters import RatioParameters
from footy_assets.stats.multilevel.solution import Solution

_LIKELIHOOD = Likelihood(is_reml=False, residual_variance=1.0)
_START_ITERATIONS = 3
_MAX_PIRLS_ITERATIONS = 50
_MAX_HALVINGS = 30
_PIRLS_TOLERANCE = 1e-8  # of the largest change in a row's log odds
_RELATIVE_ROUNDING_ERROR = 1e-12  # of the penalized deviance
_MIN_BERNOULLI_VARIANCE = 1e-13
_SEPARATION_VARIANCE = 1e5  # a row's log odds have a larger error variance only if an estimate is diverging


class _Linearization(NamedTuple):
    """The weighted linear model that approximates the likelihood at `log_odds`."""

    log_odds: np.ndarray
    probabilities: np.ndarray
    weights: np.ndarray  # nμ(1 − μ)
    residuals: np.ndarray  # n(y − μ)
    products: CrossProducts


@dataclass(frozen=True)
class _Problem:
    design: Design
    matrices: ModelMatrices
    parameters: RatioParameters

    def linearize(self, log_odds: np.ndarray) -> _Linearization:
        probabilities = expit(log_odds)
        weights = self.design.weights * np.maximum(probabilities * (1 - probabilities), _MIN_BERNOULLI_VARIANCE)
        residuals = self.design.weights * (self.design.response - probabilities)
        products = self.matrices.compute_cross_products(log_odds - self.design.offset + residuals / weights, weights)
        return _Linearization(log_odds, probabilities, weights, residuals, products)

    def solve_mode(self, equations: Equations, fixed_effects: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log odds and the spherical effects at the linearized model's mode, given `fixed_effects`."""
        products = equations.products
        combination = np.concatenate([np.zeros(products.random_count), -fixed_effects, [1]])
        other_sums = products.corner[: products.random_count] @ combination
        effects, spherical = equations.solve_random_effects(products.border @ combination, other_sums)
        log_odds = self.design.offset + fixed_effects @ self.matrices.fixed + self.matrices.expand_to_rows(effects)
        return log_odds, spherical

    def compute_penalized_deviance(self, log_odds: np.ndarray, spherical: np.ndarray) -> float:
        log_normalizers = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        losses = log_normalizers - self.design.response * log_odds
        return float(2 * self.design.weights @ losses + spherical @ spherical)


def solve_binomial(design: Design, matrices: ModelMatrices, parameters: RatioParameters) -> Solution:
    """Return the Laplace fit of `design`, whose response is a proportion of `design.weights` trials."""
    successes, trials = design.response * design.weights, design.weights
    _check_response(design, successes)
    problem = _Problem(design, matrices, parameters)
    log_odds = logit((successes + 0.5) / (trials + 1))
    for _ in range(_START_ITERATIONS):
        products = problem.linearize(log_odds).products
        reference = parameters.compute_reference(products)
        equations = Equations(products, parameters.unpack(reference / 2), _LIKELIHOOD)
        fixed_effects = equations.coefficients[products.fixed_span]
        log_odds, _ = problem.solve_mode(equations, fixed_effects)
    start = _LaplaceIterate(problem, np.append(reference / 2, fixed_effects), products)
    if not np.isfinite(start.criterion):
        raise InputError(
            f"The binomial fit of {design.formula.response} diverges from its starting values."
            " Check that any offset is in log odds, and remove extreme covariate values."
        )
    optimum = minimize_criterion(start, parameters, reference)

    # At the Laplace estimates X'n(y − μ) is not zero. Subtracting it makes them the linear equations' solution.
    products = optimum.linearization.products
    corner = products.corner.copy()
    corner[-1, products.fixed_span] -= matrices.fixed @ optimum.linearization.residuals
    corner[products.fixed_span, -1] = corner[-1, products.fixed_span]
    equations = Equations(replace(products, corner=corner), optimum.equations.ratios, Likelihood(True, 1.0))
    _check_separation(design, matrices, equations)
    is_mixed = (design.response > 0) & (design.response < 1)
    successes, trials = successes[is_mixed], trials[is_mixed]
    log_binomials = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(trials - successes + 1)
    return Solution("binomial", equations, 0.0, optimum.criterion - 2 * log_binomials.sum(), None, len(parameters))


class _LaplaceIterate:
    """The criterion at `vector`: the covariance parameters, then the fixed effects. PIRLS starts from `products`."""

    tolerance = 1e-7  # the estimates are then within about 3e-4 standard errors of the minimum
    secant_count = 8  # the approximate Hessian omits the dependence of W on the parameters
    max_secant_curvature = 10.0

    def __init__(self, problem: _Problem, vector: np.ndarray, products: CrossProducts) -> None:
        self._problem, self.vector, self.criterion = problem, vector, np.inf
        ratios, fixed_effects = problem.parameters.unpack(vector), vector[len(problem.parameters) :]
        log_odds, spherical = problem.solve_mode(Equations(products, ratios, _LIKELIHOOD), fixed_effects)
        deviance = problem.compute_penalized_deviance(log_odds, spherical)
        for _ in range(_MAX_PIRLS_ITERATIONS):
            self.linearization = problem.linearize(log_odds)
            self.equations = Equations(self.linearization.products, ratios, _LIKELIHOOD)
            if not np.isfinite(self.equations.criterion):
                return
            next_log_odds, next_spherical = problem.solve_mode(self.equations, fixed_effects)
            if np.abs(next_log_odds - log_odds).max() < _PIRLS_TOLERANCE:
                self.criterion = deviance + self.equations.log_determinant
                return
            for _ in range(_MAX_HALVINGS):
                next_deviance = problem.compute_penalized_deviance(next_log_odds, next_spherical)
                if next_deviance <= deviance * (1 + _RELATIVE_ROUNDING_ERROR):
                    break
                next_log_odds, next_spherical = (log_odds + next_log_odds) / 2, (spherical + next_spherical) / 2
            log_odds, spherical, deviance = next_log_odds, next_spherical, next_deviance

    def move_to(self, vector: np.ndarray) -> "_LaplaceIterate":
        return _LaplaceIterate(self._problem, vector, self.linearization.products)

    def compute_derivatives(self) -> tuple[np.ndarray, np.ndarray]:
        matrices, parameters, equations = self._problem.matrices, self._problem.parameters, self.equations
        _, probabilities, weights, residuals, _ = self.linearization
        # The log determinant's gradient in each row's log odds, less the part that a shift of the mode cancels.
        adjoint = weights * (1 - 2 * probabilities) * _compute_row_variances(matrices, equations)
        sums = np.concatenate([group.sum_by_level(adjoint).ravel() for group in matrices.groups])
        shift = equations.solve_random_effects(*np.split(sums, [equations.products.border.shape[0]]))
        adjoint -= weights * matrices.expand_to_rows(shift.effects)

        scores = [group.sum_by_level(residuals) for group in matrices.groups]
        ratio_gradients = [
            trace + (group.sum_by_level(adjoint) - score).T @ score
            for trace, score, group in zip(compute_traces(equations), scores, matrices.groups, strict=True)
        ]
        gradient = np.append(parameters.pack_gradient(ratio_gradients), matrices.fixed @ (adjoint - 2 * residuals))
        count = len(parameters)
        hessian = np.zeros((len(gradient),) * 2)
        hessian[:count, :count] = compute_average_information(equations, scores, parameters)
        hessian[count:, count:] = 2 * equations.fixed_information
        return gradient, hessian


def _compute_row_variances(matrices: ModelMatrices, equations: Equations) -> np.ndarray:
    """Return the diagonal of Z(Z'WZ + Γ⁻¹)⁻¹Z': the variance of each row's random part, given the fixed effects."""
    largest, *others = matrices.groups
    covariance = equations.conditional_covariance
    within_level, cross_covariance = equations.compute_largest_covariances(covariance)
    other_columns = [
        (span.start + group.factor.codes * group.shape[1] + term, values)
        for group, span in zip(others, matrices.spans, strict=True)
        for term, values in enumerate(group.values)
    ]
    variances = np.zeros(len(largest.factor.codes))
    for term, values in enumerate(largest.values):
        variances += values * largest.expand_to_rows(within_level[:, term])
        rows = largest.factor.codes * largest.shape[1] + term
        for columns, other_values in other_columns:
            variances += 2 * values * other_values * cross_covariance[rows, columns]
    for first, second in combinations_with_replacement(other_columns, 2):
        variances += (1 if first is second else 2) * first[1] * second[1] * covariance[first[0], second[0]]
    return variances


def _check_response(design: Design, successes: np.ndarray) -> None:
    name, response = design.formula.response, design.response
    is_count = (response == 0) | (response == 1) | (np.abs(successes - np.round(successes)) < 1e-3)
    is_valid = (response >= 0) & (response <= 1) & is_count
    if not is_valid.all():
        raise InputError(
            f"{name} is {response[np.argmin(is_valid)]:g} in a row, but family='binomial' needs 0 or 1, or a"
            " proportion with the number of trials as weights=."
        )
    if response.max() == 0 or response.min() == 1:
        raise InputError(f"The response {name} is constant, so its log odds are infinite. Use more rows.")


def _check_separation(design: Design, matrices: ModelMatrices, equations: Equations) -> None:
    """Raise `InputError` if a combination of fixed terms predicts some rows perfectly, so no estimate exists."""
    span = equations.products.fixed_span
    covariance = equations.covariance[span, span]
    if ((covariance @ matrices.fixed) * matrices.fixed).sum(axis=0).max() > _SEPARATION_VARIANCE:
        column = matrices.kept_columns[np.argmax(np.diag(covariance) * np.ptp(matrices.fixed, axis=1) ** 2)]
        raise InputError(
            f"{design.fixed_terms.column_names[column]} separates the outcomes of {design.formula.response}, so its"
            " estimate is infinite. Remove the term, merge its rare categories, or make it a group, as in (1|column)."
        )
