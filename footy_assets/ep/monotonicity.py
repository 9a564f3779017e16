"""Monotonicity constraints: a timeout must not hurt its owner, nor EP increase with down, distance or yard line.

The first holds exactly, in every state. The second is a penalty, in regulation with more than five minutes left in the
half. Later, a longer drive can be worth more, since it leaves the opponent no time.
"""

from collections.abc import Callable, Sequence
from itertools import product
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from footy_assets.ep.basis import MAX_DISTANCE, TIMEOUT_FUNCTION_COUNT, compute_basis
from footy_assets.ep.logit import Penalty
from footy_assets.ep.outcomes import VALUES, softmax
from footy_assets.ep.states import CURRENT_ERA_SEASONS, build_model_inputs

MONOTONICITY_TOLERANCE = 0.05  # points; the sum of the increases along any one line of the grid
_MARGIN = 0.002  # points of decrease required at each step, since a squared penalty leaves small violations
_HESSIAN_SAMPLE_SIZE = 1000  # violated pairs; the Hessian sets only the search direction, so a sample is enough

# EP should decrease along every axis of this grid.
_DOWN, _DISTANCE, _YARDLINE = np.meshgrid(
    np.arange(1, 5), [*range(1, 21), 24, 28, 33, MAX_DISTANCE], np.arange(1, 100), indexing="ij"
)
_IS_VALID = _DISTANCE <= _YARDLINE

Context = dict[str, Any]  # a state's columns other than down, ydstogo and yardline_100


def build_timeout_constraints(basis_size: int) -> np.ndarray:
    """Return A such that A · weights.ravel() ≥ 0 makes EP non-decreasing in each timeout function of the basis.

    The derivative of EP in a basis function is the covariance of its weight and the points, over the outcomes. That is
    non-negative under any probabilities if the weights are in the order of the points, which is what A requires.
    """
    adjacent_differences = np.diff(np.eye(len(VALUES))[np.argsort(VALUES)], axis=0)
    return np.kron(adjacent_differences, np.eye(basis_size)[-TIMEOUT_FUNCTION_COUNT:])


def list_boundary_contexts(seasons: Sequence[int]) -> list[Context]:
    """Return the default context, then those on the boundary of the constrained range, where violations are largest."""
    # Timeouts matter only near the end of a half, and `seasons` only if they span more than one era.
    clocks = [(301, *timeouts) for timeouts in product((0, 3), repeat=2)] + [(600, 3, 3), (1800, 3, 3)]
    spans_eras = max(seasons) - min(seasons) >= CURRENT_ERA_SEASONS
    return [{"season": max(seasons)}] + [
        {
            "half_seconds_remaining": seconds,
            "posteam_timeouts_remaining": timeouts,
            "defteam_timeouts_remaining": opp_timeouts,
            "game_half": half,
            "posteam_type": side,
            "roof": roof,
            "season": season,
        }
        for (seconds, timeouts, opp_timeouts), half, (side, roof), season in product(
            clocks,
            ("Half1", "Half2"),
            product(("home", "away"), ("dome", "outdoors")),
            (min(seasons), max(seasons)) if spans_eras else (max(seasons),),
        )
    ]


def sample_contexts(seasons: Sequence[int], count: int) -> list[Context]:
    """Return `count` seeded random contexts in `seasons`, from the whole constrained range."""
    choices: dict[str, Sequence[Any]] = {
        "half_seconds_remaining": np.geomspace(301, 1800, 10).round().tolist(),
        "posteam_timeouts_remaining": range(4),
        "defteam_timeouts_remaining": range(4),
        "game_half": ("Half1", "Half2"),
        "posteam_type": ("home", "away", None),
        "roof": ("dome", "outdoors"),
        "season": seasons,
    }
    rng = Random(0)
    return [{name: rng.choice(values) for name, values in choices.items()} for _ in range(count)]


def build_state_grid(context: Context) -> pd.DataFrame:
    """Return states in `context` for every down and yard line, every distance to 20 yards and some longer ones."""
    return pd.DataFrame(
        {"down": _DOWN[_IS_VALID], "ydstogo": _DISTANCE[_IS_VALID], "yardline_100": _YARDLINE[_IS_VALID], **context}
    )


def measure_monotonicity_violation(predict_points: Callable[[pd.DataFrame], np.ndarray], context: Context) -> float:
    """Return the largest sum of increases in `predict_points` along one line of the grid of `context`, in points."""
    points = np.full(_IS_VALID.shape, np.nan)
    points[_IS_VALID] = predict_points(build_state_grid(context))
    return max(float(np.fmax(np.diff(points, axis=axis), 0).sum(axis=axis).max()) for axis in range(points.ndim))


def build_monotonicity_penalty(strength: float, contexts: Sequence[Context], seasons: Sequence[int]) -> Penalty:
    """Return the penalty strength/2 · Σ max(increase in EP + margin, 0)² over adjacent grid states of `contexts`.

    `seasons` are the model's training seasons.
    """
    inputs = build_model_inputs(pd.concat(map(build_state_grid, contexts)), seasons)
    basis = np.ascontiguousarray(compute_basis(inputs).T)
    better, worse = _list_adjacent_pairs(len(contexts))

    def evaluate_penalty(weights: np.ndarray) -> tuple[float, Callable[[], tuple[np.ndarray, np.ndarray]]]:
        probabilities = softmax(weights.astype(np.float32) @ basis.T)
        points = VALUES @ probabilities
        increases = points[worse] - points[better] + _MARGIN
        violated = np.flatnonzero(increases > 0)

        def compute_derivatives() -> tuple[np.ndarray, np.ndarray]:
            points_by_logit = (probabilities * (VALUES[:, None] - points)).T  # ∂EP/∂logit, for each state
            loss_by_points = np.bincount(worse[violated], increases[violated], len(points))
            loss_by_points -= np.bincount(better[violated], increases[violated], len(points))
            active = np.flatnonzero(loss_by_points)
            gradient = (points_by_logit[active] * loss_by_points[active, None]).T @ basis[active]

            stride = 1 + len(violated) // _HESSIAN_SAMPLE_SIZE
            better_jacobian, worse_jacobian = (
                (points_by_logit[rows, :, None] * basis[rows, None, :]).reshape(len(rows), weights.size).astype(float)
                for rows in (better[violated[::stride]], worse[violated[::stride]])
            )
            jacobian = worse_jacobian - better_jacobian
            return strength * gradient.ravel(), strength * stride * (jacobian.T @ jacobian)

        return strength * float((increases[violated] ** 2).sum()) / 2, compute_derivatives

    return evaluate_penalty


def _list_adjacent_pairs(grid_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the row indices of each state and of the next one along an axis, in `grid_count` concatenated grids."""
    indices = np.full((grid_count, *_IS_VALID.shape), -1)
    indices[:, _IS_VALID] = np.arange(grid_count * _IS_VALID.sum()).reshape(grid_count, -1)
    better = np.concatenate([np.delete(indices, -1, axis).ravel() for axis in (1, 2, 3)])
    worse = np.concatenate([np.delete(indices, 0, axis).ravel() for axis in (1, 2, 3)])
    is_valid_pair = (better >= 0) & (worse >= 0)
    return better[is_valid_pair], worse[is_valid_pair]
