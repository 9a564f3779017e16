"""A lower bound on EP at the end of the first half: the offense can always kick, and time then runs out.

A smooth logit averages over nearby clocks and over teams that pass up the kick, so it can fall below that bound.
"""

import numpy as np

from footy_assets.ep.outcomes import OUTCOMES, POINTS, VALUES, compute_expected_points, softmax
from footy_assets.ep.states import ModelInputs

_KICK_SECONDS = 5  # the duration of a field goal attempt
# Deducted for each second that the kick leaves the opponent. It overstates the cost, so the bound stays a lower one.
_POINTS_PER_SECOND_LEFT = 0.03
_LAST_PLAY_SECONDS = 10
# The prior mean of the log odds of a make, for each row of `compute_kick_basis`: about 99% from the 1, 87% from the 23
# and 50% from the 43. The second row is the reference class, a miss.
PRIOR_KICK_WEIGHTS = np.array([[4.6, -3.5, -0.7, 0, 0], [0, 0, 0, 0, 0]])


def compute_kick_basis(inputs: ModelInputs) -> np.ndarray:
    """Return the basis of a field goal's log odds from the states in `inputs`, with shape (functions, states)."""
    yardline = inputs["yardline"]
    log_distance = np.log((yardline + 18) / 19)
    beyond_range = (np.maximum(yardline - 38, 0) / 5) ** 2
    # Other long kicks are tried only by good kickers in good weather, so last plays have a slope of their own. They
    # are few, and its small scale shrinks it more.
    is_last_play = inputs["first_half"] * (inputs["seconds"] <= _LAST_PLAY_SECONDS)
    last_play_slope = 0.3 * is_last_play * log_distance
    return np.array([np.ones_like(yardline), log_distance, beyond_range, last_play_slope, inputs["age"]])


def apply_field_goal_bound(probabilities: np.ndarray, inputs: ModelInputs, kick_weights: np.ndarray) -> None:
    """Raise EP in place to at least 3 · P(make) − the cost of the time left, in the first-half states of `inputs`.

    `probabilities` has shape (states, outcomes). The same fraction of each outcome that is worth less than a field goal
    is moved to the field goal. P(make) = softmax(`kick_weights` · basis)[0].
    """
    time_cost = _POINTS_PER_SECOND_LEFT * np.maximum(inputs["seconds"] - _KICK_SECONDS, 0)
    rows = np.flatnonzero((inputs["first_half"] > 0) & (time_cost < POINTS["fg"]))
    basis = compute_kick_basis({name: values[rows] for name, values in inputs.items()})
    make_probability = softmax((kick_weights[:, :, None] * basis).sum(axis=1))[0]
    bound = POINTS["fg"] * make_probability - time_cost[rows]
    deficit = bound - compute_expected_points(probabilities[rows])
    # Out of range, the offense is not assumed to reach the end of the half without risk.
    is_below = (deficit > 0) & (make_probability > 0.01)
    rows, deficit = rows[is_below], deficit[is_below]

    gains = np.maximum(POINTS["fg"] - VALUES, 0)
    movable = probabilities[rows] * (gains > 0)
    moved = movable * (deficit / (movable * gains).sum(axis=1))[:, None]
    probabilities[rows] -= moved
    probabilities[rows, OUTCOMES.index("fg")] += moved.sum(axis=1)
