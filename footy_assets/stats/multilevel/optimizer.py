"""Newton's method over positive semidefinite covariance ratios.

The parameters are the variances and covariances themselves. In a Cholesky parametrization, a singular matrix is a
stationary point at which an optimizer can stop although the criterion still falls toward the interior.
"""

from collections import deque
from typing import Protocol, Self, TypeVar

import numpy as np
from scipy.optimize import nnls

from footy_assets.errors import InputError
from footy_assets.stats.multilevel.parameters import RatioParameters

_MAX_ITERATIONS = 200
_MAX_HALVINGS = 30
_MAX_CONE_ITERATIONS = 50
_CONE_TOLERANCE = 1e-9  # of the most negative eigenvalue of the quadratic model's gradient
_MIN_CURVATURE = 1e-6  # keeps a step finite if two groups are identical, or a fixed term already explains one
_RELATIVE_ROUNDING_ERROR = 1e-14  # of the criterion
_MAX_RELATIVE_RATIO = 1e10  # beyond this, rounding error exceeds the residual variance


class Iterate(Protocol):
    """A model evaluated at `vector`: the ratio parameters, then any unconstrained ones."""

    vector: np.ndarray
    criterion: float
    tolerance: float  # the predicted decrease of the criterion at which to stop
    secant_count: int  # how many of the latest steps correct the Hessian
    max_secant_curvature: float  # s'Hs of the longest step s that does

    def compute_derivatives(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the gradient of the criterion and a positive semidefinite approximation of its Hessian."""

    def move_to(self, vector: np.ndarray) -> Self:
        """Return the model evaluated at `vector`."""


IterateT = TypeVar("IterateT", bound=Iterate)


def minimize_criterion(current: IterateT, parameters: RatioParameters, reference: np.ndarray) -> IterateT:
    """Return the iterate at a minimum, starting from `current`. `reference` holds the ratios' typical sizes."""
    secants: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=current.secant_count)
    previous: tuple[np.ndarray, np.ndarray] | None = None
    max_ratios = _MAX_RELATIVE_RATIO * parameters.compute_scales(reference)
    for _ in range(_MAX_ITERATIONS):
        if not len(current.vector):
            return current
        gradient, hessian = current.compute_derivatives()
        if previous is not None:
            secants.append((current.vector - previous[0], gradient - previous[1]))
        for step, gradient_change in secants:
            hessian = _apply_bfgs_update(hessian, step, gradient_change, current.max_secant_curvature)
        step = _compute_newton_step(current.vector, gradient, hessian, parameters, reference)
        if -gradient @ step < current.tolerance or (improved := _search_line(current, step)) is None:
            return current
        previous, current = (current.vector, gradient), improved
        if (current.vector[: len(parameters)] > max_ratios).any():
            break
    raise InputError(
        "The variances do not converge: the groups and terms appear to fit the response exactly."
        " Use more rows for each level, or fewer groups."
    )


def _apply_bfgs_update(
    hessian: np.ndarray, step: np.ndarray, gradient_change: np.ndarray, max_curvature: float
) -> np.ndarray:
    """Make `hessian` agree with the curvature observed along `step`, if the step was short enough to be local."""
    predicted_change = hessian @ step
    predicted, observed = step @ predicted_change, step @ gradient_change
    if not (0 < predicted < max_curvature and observed > 0):
        return hessian
    removed = np.outer(predicted_change, predicted_change) / predicted
    return hessian - removed + np.outer(gradient_change, gradient_change) / observed


def _compute_newton_step(
    vector: np.ndarray, gradient: np.ndarray, hessian: np.ndarray, parameters: RatioParameters, reference: np.ndarray
) -> np.ndarray:
    """Return the step to the minimum of the quadratic model, subject to positive semidefinite ratios."""
    count = len(parameters)
    # The unconstrained parameters are eliminated: their step is affine in the ratios' step.
    affine = -np.linalg.solve(hessian[count:, count:], np.column_stack([hessian[count:, :count], gradient[count:]]))
    if count == 0:
        return affine[:, -1]
    reduced = np.column_stack([hessian[:count, :count], gradient[:count]]) + hessian[:count, count:] @ affine

    ratios = vector[:count]
    scales = parameters.compute_scales(ratios + reference)
    eigenvalues, eigenvectors = np.linalg.eigh(reduced[:, :-1] * scales * scales[:, None])
    roots = np.sqrt(np.maximum(eigenvalues, _MIN_CURVATURE))
    matrix = roots[:, None] * eigenvectors.T
    target = matrix @ (ratios / scales) - eigenvectors.T @ (reduced[:, -1] * scales) / roots
    step = _solve_cone_least_squares(matrix, target, parameters.blocks, ratios / scales) * scales - ratios
    return np.append(step, affine @ np.append(step, 1))


def _solve_cone_least_squares(
    matrix: np.ndarray, target: np.ndarray, blocks: list[np.ndarray], start: np.ndarray
) -> np.ndarray:
    """Minimize |`matrix` x − `target`| over x whose `blocks` are positive semidefinite, by column generation.

    Such a block is a non-negative sum of outer products vv'. Each iteration solves a non-negative least squares
    problem over the directions v found so far, then adds the eigenvectors of the solution and of the gradient.
    """
    if all(len(indices) == 1 for indices in blocks):
        return nnls(matrix, target)[0]

    def find_min_eigenvalue(vector: np.ndarray) -> float:
        return min(np.linalg.eigvalsh(vector[indices])[0] for indices in blocks)

    unconstrained = np.linalg.solve(matrix, target)
    if find_min_eigenvalue(unconstrained) >= 0:
        return unconstrained

    def build_generators(vector: np.ndarray) -> np.ndarray:
        generators = []
        for indices in blocks:
            for direction in np.linalg.eigh(vector[indices]).eigenvectors.T:
                generators.append(np.zeros(len(vector)))
                generators[-1][indices] = np.outer(direction, direction)
        return np.array(generators).T

    multiplicities = np.bincount(np.concatenate([indices.ravel() for indices in blocks]))
    generators = np.hstack([build_generators(start), build_generators(unconstrained)])
    for _ in range(_MAX_CONE_ITERATIONS):
        solution = generators @ nnls(matrix @ generators, target)[0]
        gradient = matrix.T @ (matrix @ solution - target) / multiplicities
        if find_min_eigenvalue(gradient) > -_CONE_TOLERANCE:
            break
        generators = np.hstack([generators, build_generators(solution), build_generators(gradient)])
    return solution


def _search_line(current: IterateT, step: np.ndarray) -> IterateT | None:
    """Halve `step` until the criterion decreases. Return None if it never does."""
    for halvings in range(_MAX_HALVINGS):
        trial = current.move_to(current.vector + step / 2**halvings)
        tolerance = 0 if halvings else _RELATIVE_ROUNDING_ERROR * abs(current.criterion)
        if trial.criterion < current.criterion + tolerance:
            return trial
    return None
