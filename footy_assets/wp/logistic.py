"""Logistic regression with a Gaussian prior, which keeps a fit on few games near known values."""

import numpy as np

_MAX_ITERATIONS = 25
_TOLERANCE = 1e-4


def compute_sigmoid(logits: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + exp(−`logits`)), without overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def fit_logistic(
    design: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    prior_mean: np.ndarray,
    prior_precision: np.ndarray,
    lower_bounds: np.ndarray | float = -np.inf,
    offset: np.ndarray | float = 0.0,
) -> np.ndarray:
    """Return the β ≥ `lower_bounds` that minimizes Σ weight · log loss + ½ (β − μ)ᵀ Λ (β − μ), by Newton's method.

    The logits are `offset` + `design` · β, and `targets` run from 0 to 1. μ is `prior_mean` and Λ the matrix
    `prior_precision`.
    """
    coefficients = prior_mean.astype(float)
    for _ in range(_MAX_ITERATIONS):
        predicted = compute_sigmoid(offset + design @ coefficients)
        gradient = design.T @ (weights * (predicted - targets)) + prior_precision @ (coefficients - prior_mean)
        hessian = compute_hessian(design, predicted, weights) + prior_precision
        is_free = (coefficients > lower_bounds) | (gradient < 0)
        step = np.zeros_like(coefficients)
        step[is_free] = np.linalg.solve(hessian[np.ix_(is_free, is_free)], gradient[is_free])
        previous, coefficients = coefficients, np.maximum(coefficients - step, lower_bounds)
        if np.abs(coefficients - previous).max() < _TOLERANCE:
            break
    return coefficients


def compute_hessian(design: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return Xᵀ diag(w p (1 − p)) X, the Hessian of the weighted log loss at the probabilities `predicted`."""
    scaled = design * np.sqrt(weights * predicted * (1 - predicted))[:, None]
    return scaled.T @ scaled
