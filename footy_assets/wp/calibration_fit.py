"""Estimation of the calibration's coefficients, and their refits on resampled games.

Most terms are fitted to games' results. Possession and field position are fitted to the win probability at the start
of the next possession (least-squares temporal differences), which is far less noisy. A fourth-down decision turns on
those two values, so they must agree with what drives go on to achieve.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from footy_assets.wp.calibration import KNOT_SECONDS, REFIT_COUNT, TERMS, build_design, get_game_seconds
from footy_assets.wp.logistic import compute_hessian, compute_sigmoid, fit_logistic
from footy_assets.wp.states import OVERTIME, GameStates


class _Prior(NamedTuple):
    opening_mean: float  # at the opening kickoff; it decays with the cube root of the time left
    sd: float
    lower_bound: float = -np.inf  # keeps win probability monotone


_PRIORS = {
    "spread": _Prior(1.0, 0.12, 0),
    "home": _Prior(0, 0.06),
    "central_logit": _Prior(0, 0.1, -0.5),
    "tail_logit": _Prior(0, 0.1, -0.5),
    "receives_kickoff": _Prior(0.1, 0.05),
    "possession": _Prior(0, 0.08),
    "field_position": _Prior(0, 0.08, 0),
}
_HOME_WITHOUT_SPREAD = _Prior(0.2, 0.06)  # a spread already includes the home team's advantage
_PRIOR_CORRELATION = 0.9  # between a term's coefficients at adjacent knots
_OVERTIME_KNOT = 4  # overtime's coefficients resemble those of a fourth quarter
_IS_DRIVE_TERM = np.tile(np.isin(TERMS, ["possession", "field_position"]), len(KNOT_SECONDS))
_SECONDS_PER_STRIDE = (
    240  # between two knots this far apart every snap is used, and between others proportionally fewer
)


def fit_calibration(snaps: GameStates, logits: np.ndarray, labels: pd.DataFrame, uses_spread: bool) -> np.ndarray:
    """Return coefficients with a row for each column of the design: the fit, then `REFIT_COUNT` bootstrap refits.

    `snaps` are in game order, and `logits` are their solved logits. `labels` has each one's `game` and `team` as
    integers from 0, its `outcome`, and its `result_weight` and `drive_weight` in the two kinds of fit. A refit
    resamples the games and takes one Newton step from the fit.
    """
    game, team, outcome = (labels[name].to_numpy() for name in ("game", "team", "outcome"))
    rows, sample_weights = _sample_snaps(snaps, game)
    mean, precision, lower_bounds = _build_prior(uses_spread)
    game_count = game.max() + 1
    draws = np.random.default_rng(0).multinomial(game_count, np.full(game_count, 1 / game_count), REFIT_COUNT)
    game_weights = np.vstack([np.ones(game_count), draws]).T[game[rows]]
    coefficients = np.zeros((len(mean), 1 + REFIT_COUNT))
    design = build_design(snaps[rows], logits[rows])

    terms, weights = ~_IS_DRIVE_TERM, sample_weights * labels.result_weight.to_numpy()[rows]
    inputs, penalty = design[:, terms], precision[np.ix_(terms, terms)]
    fitted = fit_logistic(inputs, outcome[rows], weights, mean[terms], penalty, lower_bounds[terms], logits[rows])
    wp = compute_sigmoid(logits[rows] + inputs @ fitted)
    gradients = inputs.T @ ((game_weights - 1) * (weights * (outcome[rows] - wp))[:, None])
    coefficients[terms] = fitted[:, None] + np.linalg.solve(compute_hessian(inputs, wp, weights) + penalty, gradients)

    following = _find_next_possessions(game, team)[rows]
    next_design = build_design(snaps[following], logits[following])
    next_wp = compute_sigmoid(logits[following] + next_design @ coefficients[:, 0])
    has_next = following >= 0
    errors = np.where(has_next, 1 - next_wp, outcome[rows]) - wp
    terms, weights = _IS_DRIVE_TERM, sample_weights * labels.drive_weight.to_numpy()[rows]
    weighted_inputs = design[:, terms].T * weights
    slopes = design[:, terms].T * (wp * (1 - wp)) + next_design[:, terms].T * (next_wp * (1 - next_wp) * has_next)
    jacobian = weighted_inputs @ slopes.T + precision[np.ix_(terms, terms)]
    moments = weighted_inputs @ (game_weights * errors[:, None])
    # The refits are not bounded, so that they vary on both sides of a coefficient that is at its bound.
    deviations = np.linalg.solve(jacobian, moments - moments[:, :1])
    coefficients[terms] = _solve_bounded(jacobian, moments[:, 0], lower_bounds[terms] == 0)[:, None] + deviations
    return coefficients


def _solve_bounded(matrix: np.ndarray, vector: np.ndarray, is_nonnegative: np.ndarray) -> np.ndarray:
    """Solve `matrix` · x = `vector`, fixing at 0 each unknown that `is_nonnegative` and would be negative."""
    is_free = np.ones(len(vector), bool)
    while True:
        solution = np.zeros(len(vector))
        solution[is_free] = np.linalg.solve(matrix[np.ix_(is_free, is_free)], vector[is_free])
        if not (is_violated := is_nonnegative & (solution < 0)).any():
            return solution
        is_free &= ~is_violated


def _sample_snaps(snaps: GameStates, game: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows to fit, and weights by which a game counts as about one observation between two knots."""
    interval = np.searchsorted(KNOT_SECONDS, get_game_seconds(snaps)).clip(1, len(KNOT_SECONDS) - 1)
    stride = np.maximum(np.diff(KNOT_SECONDS)[interval - 1] // _SECONDS_PER_STRIDE, 1)
    rows = np.flatnonzero(np.arange(len(game)) % stride == 0)
    by_interval = pd.Series(game[rows]).groupby(np.where(snaps.half == OVERTIME, 0, interval)[rows])
    return rows, (by_interval.transform("nunique") / by_interval.transform("size")).to_numpy()


def _find_next_possessions(game: np.ndarray, team: np.ndarray) -> np.ndarray:
    """Return the index of the opponent's next snap after each snap, or -1 if the game has none."""
    is_start = (np.diff(team, prepend=-1) != 0) | (np.diff(game, prepend=-1) != 0)
    following = np.append(np.flatnonzero(is_start), -1)[np.cumsum(is_start)]
    return np.where(game[following] == game, following, -1)


def _build_prior(uses_spread: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the coefficients' prior mean, prior precision and lower bounds."""
    priors = _PRIORS if uses_spread else _PRIORS | {"home": _HOME_WITHOUT_SPREAD}
    opening_mean, sd, lower_bounds = np.array([priors[name] for name in TERMS]).T
    decay = np.cbrt(np.array([600, *KNOT_SECONDS[1:]]) / KNOT_SECONDS[-1])
    knots = np.array([_OVERTIME_KNOT, *range(1, len(KNOT_SECONDS))])
    distance = np.abs(knots[:, None] - knots)
    distance[0, 1:] += 1
    distance[1:, 0] += 1
    precision = np.kron(np.linalg.inv(_PRIOR_CORRELATION**distance), np.diag(sd**-2.0))
    return np.outer(decay, opening_mean).ravel(), precision, np.tile(lower_bounds, len(KNOT_SECONDS))
