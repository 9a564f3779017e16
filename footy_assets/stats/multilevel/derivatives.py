"""Derivatives of the criterion in the covariance ratios (Gilmour, Thompson and Cullis, 1995).

With P the REML projection and aₖ = Zₖ'Py the scores of group k, the gradient in its ratio matrix is the sum over
levels of Zₖ'PZₖ − aₖaₖ'/σ². For maximum likelihood, V⁻¹ replaces P in the first term.
"""

import numpy as np

from footy_assets.stats.multilevel.equations import MIN_RATIO, Equations, convert_to_dense, multiply_block_diagonal
from footy_assets.stats.multilevel.parameters import RatioParameters


def compute_traces(equations: Equations) -> list[np.ndarray]:
    """Return, for each group, the sum over levels of the diagonal blocks of Z'PZ (REML) or Z'V⁻¹Z (ML)."""
    products = equations.products
    covariance = equations.covariance if equations.likelihood.is_reml else equations.conditional_covariance
    size = len(covariance)
    border = multiply_block_diagonal(equations.retention, products.border[:, :size])
    trace = (equations.retention @ products.diagonal).sum(axis=0)
    term_count = len(trace)
    by_term = [border[term::term_count] for term in range(term_count)] if term_count > 1 else [border]
    for row, column in np.ndindex(trace.shape):
        trace[row, column] -= np.vdot(covariance, convert_to_dense(by_term[row].T @ by_term[column]))
    traces = [trace]
    for ratio, span, shape in zip(equations.ratios[1:], products.spans, products.shapes[1:], strict=True):
        schur = equations.schur[span, :size]
        if len(ratio) == 1:
            # Γ Z'PZ = CS on the group's block, which avoids a matrix product.
            traces.append(np.vdot(schur, covariance[span]) / np.maximum(ratio, MIN_RATIO))
        else:
            explained = ((schur @ covariance).reshape(*shape, size) @ schur.reshape(*shape, size).mT).sum(axis=0)
            traces.append(np.einsum("lilj->ij", schur[:, span].reshape(*shape, *shape)) - explained)
    return traces


def compute_average_information(
    equations: Equations, scores: list[np.ndarray], parameters: RatioParameters
) -> np.ndarray:
    """Return q'Pq for the working variates qⱼ = (∂V/∂θⱼ)Py, which approximates σ² times the Hessian."""
    products = equations.products
    largest = np.zeros((products.border.shape[0], len(parameters)))
    others = np.zeros((len(products.corner), len(parameters)))
    for index, (group_index, row, column) in enumerate(parameters.entries):
        direction = np.zeros(products.shapes[group_index])
        direction[:, row], direction[:, column] = scores[group_index][:, column], scores[group_index][:, row]
        if group_index:
            others[products.spans[group_index - 1], index] = direction.ravel()
        else:
            largest[:, index] = direction.ravel()

    from_largest = products.border.T @ multiply_block_diagonal(equations.retention.mT, largest)
    crossed = from_largest + equations.schur @ others
    information = others.T @ crossed + from_largest.T @ others
    information += largest.T @ multiply_block_diagonal(equations.retention @ products.diagonal, largest)
    return information - crossed[:-1].T @ equations.covariance @ crossed[:-1]
