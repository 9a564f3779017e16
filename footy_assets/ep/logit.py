"""Fit a multinomial logit to labels or to another model's probabilities, by Newton's method."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.optimize import nnls

from footy_assets.ep.outcomes import softmax

# Maps the weights to an additional loss, and to a function that computes its gradient and Hessian.
Penalty = Callable[[np.ndarray], tuple[float, Callable[[], tuple[np.ndarray, np.ndarray]]]]

_HESSIAN_SAMPLE_SIZE = 12_000  # states; the Hessian sets only the search direction, so a sample is enough
_MAX_ITERATIONS = 20
_CONVERGENCE_TOLERANCE = 1e-5  # decrease in mean loss from one iteration
_HESSIAN_REFRESH_THRESHOLD = 0.002  # the Hessian is reused after a smaller decrease in mean loss
_INTERCEPT_RIDGE = 0.1


def fit_logit(
    basis: np.ndarray,
    targets: np.ndarray,
    ridge: float,
    initial_weights: np.ndarray | None = None,
    penalty: Penalty | None = None,
    constraints: np.ndarray | None = None,
    offsets: np.ndarray | float = 0.0,
) -> np.ndarray:
    """Return the weights that minimize Σ cross-entropy + ridge/2 · |weights − initial_weights|² + penalty(weights).

    `basis` has shape (basis functions, states), and its first row is the intercept, which has almost no ridge penalty.
    `targets` has shape (outcomes, states). The default `initial_weights` predict the base rates. The result
    satisfies `constraints @ weights.ravel() >= 0`, which `initial_weights` must satisfy too. `offsets`, shaped as
    `targets`, are added to the logits.
    """
    state_count = basis.shape[1]
    base_rate_weights = np.zeros((len(targets), len(basis)))
    base_rate_weights[:, 0] = np.log((targets.sum(axis=1) + 1) / state_count)
    weights = prior_mean = base_rate_weights if initial_weights is None else initial_weights
    ridges = np.full(weights.shape, float(ridge))
    ridges[:, 0] = _INTERCEPT_RIDGE

    def evaluate_loss(weights: np.ndarray) -> tuple[float, np.ndarray, Callable | None]:
        probabilities = softmax(weights.astype(np.float32) @ basis + offsets)
        penalty_loss, compute_derivatives = penalty(weights) if penalty else (0.0, None)
        cross_entropy = -(targets * np.log(probabilities + 1e-30)).sum(dtype=float)
        loss = cross_entropy + (ridges * (weights - prior_mean) ** 2).sum() / 2 + penalty_loss
        return loss, probabilities, compute_derivatives

    loss, probabilities, compute_derivatives = evaluate_loss(weights)
    loss_decrease = np.inf
    for _ in range(_MAX_ITERATIONS):
        if loss_decrease > _HESSIAN_REFRESH_THRESHOLD:
            data_hessian = _compute_hessian(basis, probabilities) + np.diag(ridges.ravel())
        gradient = ((probabilities - targets) @ basis.T + ridges * (weights - prior_mean)).ravel()
        hessian = data_hessian
        if compute_derivatives:
            penalty_gradient, penalty_hessian = compute_derivatives()
            gradient, hessian = gradient + penalty_gradient, hessian + penalty_hessian
        step = _solve_newton_step(hessian, gradient, weights.ravel(), constraints).reshape(weights.shape)
        for step_size in 0.5 ** np.arange(12):
            candidate = evaluate_loss(weights - step_size * step)
            if candidate[0] < loss:
                break
        else:
            break
        loss_decrease = (loss - candidate[0]) / state_count
        weights, (loss, probabilities, compute_derivatives) = weights - step_size * step, candidate
        if loss_decrease < _CONVERGENCE_TOLERANCE * step_size:
            break
    return weights


def _solve_newton_step(
    hessian: np.ndarray, gradient: np.ndarray, weights: np.ndarray, constraints: np.ndarray | None
) -> np.ndarray:
    """Return the step s that minimizes ½·sᵀHs − gᵀs subject to A(weights − s) ≥ 0, where A is `constraints`."""
    factor = cho_factor(hessian, check_finite=False)
    step = cho_solve(factor, gradient, check_finite=False)
    if constraints is None:
        return step
    # The dual problem, in one multiplier for each constraint, is a non-negative least squares problem.
    directions = cho_solve(factor, constraints.T, check_finite=False)
    root = cholesky(constraints @ directions)
    multipliers, _ = nnls(root, solve_triangular(root, constraints @ (step - weights), trans="T"))
    return step - directions @ multipliers


def _compute_hessian(basis: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return the cross-entropy's Hessian: the block of outcomes i ≠ j is −Σ pᵢpⱼ·xxᵀ, and block rows sum to zero."""
    stride = -(-basis.shape[1] // _HESSIAN_SAMPLE_SIZE)
    basis, square_roots = np.ascontiguousarray(basis[:, ::stride]), np.sqrt(probabilities[:, ::stride] + 1e-7)
    outcome_count = len(probabilities)
    blocks = np.zeros((outcome_count, len(basis), outcome_count, len(basis)))
    for i, j in combinations(range(outcome_count), 2):
        scaled = basis * (square_roots[i] * square_roots[j])
        block = stride * (scaled @ scaled.T)
        blocks[i, :, j] = blocks[j, :, i] = -block
        blocks[i, :, i] += block
        blocks[j, :, j] += block
    hessian = blocks.reshape(outcome_count * len(basis), -1)
    return hessian + 1e-5 * np.diag(hessian.diagonal())  # keeps it positive definite under float32 rounding
