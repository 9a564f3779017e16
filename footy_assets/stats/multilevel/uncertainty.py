"""Ratings and their errors, including the uncertainty of the group's variance.

Thirty-two defenses say little about the variance among defenses, and REML often estimates zero, which would give
intervals of zero width. So a rating's error is integrated over the variance, weighted by the likelihood. The prior
is flat in the variance: one flat in the standard deviation favours zero, and its 90% intervals covered only 86% to
88% in simulation. In a group with slopes, the integration is over the variance of the rated combination of terms,
given the others. All other variances stay at their estimates.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from footy_assets.stats.multilevel.equations import MIN_RATIO, Equations
from footy_assets.stats.scores import Z90

_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(7)
_HALF_WIDTH = 3.0  # of the integration range, in standard errors of the variance

Moments = tuple[np.ndarray, np.ndarray]  # a mean and a variance for each level
Quadrature = tuple[list[Equations], np.ndarray]  # the equations at each node, and the nodes' probabilities


def integrate_ratings(
    estimate: Equations | None, quadrature: Quadrature, compute_moments: Callable[[Equations], Moments]
) -> pd.DataFrame:
    """Return each level's `rating`, its root mean squared error `sd`, and a 90% interval from `low` to `high`.

    The rating is that of the equations `estimate`, or if that is None, its mean over `quadrature`.
    """
    nodes, probabilities = quadrature
    means, variances = np.swapaxes([compute_moments(equations) for equations in nodes], 0, 1)
    rating = probabilities @ means if estimate is None else compute_moments(estimate)[0]
    sd = np.sqrt(probabilities @ (np.maximum(variances, 0) + (means - rating) ** 2))
    return pd.DataFrame({"rating": rating, "sd": sd, "low": rating - Z90 * sd, "high": rating + Z90 * sd})


def compute_prediction_moments(
    equations: Equations, group_index: int, loadings: np.ndarray, fixed_terms: np.ndarray, constant: np.ndarray
) -> Moments:
    """Return the moments of z'b + x'β + `constant`, with z and x each level's row of `loadings` and `fixed_terms`."""
    span = equations.products.fixed_span
    mean, covariance, fixed_covariance = equations.compute_effects(group_index)
    variance = np.einsum("li,lij,lj->l", loadings, covariance, loadings)
    cross_terms = 2 * np.einsum("li,lij->lj", loadings, fixed_covariance)
    variance += ((cross_terms + fixed_terms @ equations.covariance[span, span]) * fixed_terms).sum(axis=1)
    prediction = (loadings * mean).sum(axis=1) + fixed_terms @ equations.coefficients[span] + constant
    return prediction, equations.residual_variance * variance


def compute_peer_contrast_moments(
    equations: Equations, group_index: int, loading: np.ndarray, peer_codes: np.ndarray, level_weights: np.ndarray
) -> Moments:
    """Return the moments of each level's z'b, less its weighted mean over the levels with the same peer code."""
    shares = (peer_codes[:, None] == np.arange(peer_codes.max() + 1)) * level_weights[:, None]
    shares /= shares.sum(axis=0)
    effects = equations.compute_effects(group_index)
    mean, variance = effects.mean @ loading, effects.covariance @ loading @ loading
    with_peer_mean = multiply_level_covariance(equations, group_index, loading, shares)
    variance -= 2 * with_peer_mean[np.arange(len(peer_codes)), peer_codes]
    variance += (shares * with_peer_mean).sum(axis=0)[peer_codes]
    return mean - (mean @ shares)[peer_codes], equations.residual_variance * variance


def multiply_level_covariance(
    equations: Equations, group_index: int, loading: np.ndarray, matrix: np.ndarray
) -> np.ndarray:
    """Return the error covariance matrix of the levels' z'b, for z = `loading`, times `matrix`, in units of σ²."""
    product = equations.multiply_error_covariance(group_index, np.kron(matrix, loading[:, None]))
    return loading @ product.reshape(len(matrix), len(loading), matrix.shape[1])


def build_variance_quadrature(estimate: Equations, group_index: int, loading: np.ndarray) -> Quadrature:
    """Return Gauss-Legendre nodes for the posterior of the variance of z'b, for z = `loading`."""
    products, ratio = estimate.products, estimate.ratios[group_index]
    direction = loading / (loading @ loading)
    eigenvalues, eigenvectors = np.linalg.eigh(ratio)
    # The largest multiple of direction × direction' whose removal leaves the ratio positive semidefinite.
    variance = 1 / np.sum((direction @ eigenvectors) ** 2 / np.maximum(eigenvalues, MIN_RATIO))
    sizes = products.get_level_blocks(group_index) @ direction @ direction
    # The variance is about normal in log(γ + 1/n), with the standard error that it would have in a one-way model.
    error = np.sqrt(2 / np.sum((sizes / (1 + (loading @ ratio @ loading) * sizes)) ** 2))
    shifted = error * np.sqrt(len(sizes) / 2)
    bounds = variance + shifted * np.expm1(np.array([-_HALF_WIDTH, _HALF_WIDTH]) * error / shifted)
    low, high = np.sqrt(np.maximum(bounds, 0))
    roots, nodes = low + (high - low) * (_NODES + 1) / 2, []
    for root in roots:
        ratios = list(estimate.ratios)
        ratios[group_index] = ratio + (root**2 - variance) * np.outer(direction, direction)
        nodes.append(Equations(products, ratios, estimate.likelihood))
    criteria = np.array([equations.criterion for equations in nodes])
    probabilities = _NODE_WEIGHTS * roots * np.exp((criteria.min() - criteria) / 2)
    return nodes, probabilities / probabilities.sum()
