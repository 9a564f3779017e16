"""Adjust the probabilities late in the second half for what the timeouts reveal, at constant EP.

A team that has used its timeouts is usually behind, which changes how the game ends. As an effect on EP, that would
make a timeout hurt its owner, so only the dispersion of the next score is taken from it.
"""

import numpy as np

from footy_assets.ep.outcomes import VALUES, softmax
from footy_assets.ep.states import ModelInputs

_WINDOW_SECONDS = 900
_NEWTON_ITERATIONS = 8  # fixed, so that a state's result does not depend on the other states
_MAX_NEWTON_STEP = 0.3  # log odds per point


def compute_dispersion_basis(inputs: ModelInputs) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the states of `inputs` that are adjusted, and their basis of shape (functions, states)."""
    rows = np.flatnonzero((inputs["second_half"] > 0) & (inputs["seconds"] < _WINDOW_SECONDS))
    elapsed = 1 - inputs["seconds"][rows] / _WINDOW_SECONDS
    factors = (2, 2 / 3 * inputs["timeouts_used"][rows], 2 / 3 * inputs["opp_timeouts_used"][rows])
    return rows, np.array([elapsed**power * factor for power in (2, 7) for factor in factors])


def adjust_dispersion(probabilities: np.ndarray, inputs: ModelInputs, weights: np.ndarray) -> None:
    """Replace p with q ∝ p · exp(`weights` · basis + θ · points) in place, where θ leaves each state's EP unchanged.

    `probabilities` has shape (states, outcomes), for the states of `inputs`.
    """
    rows, basis = compute_dispersion_basis(inputs)
    original, points = np.ascontiguousarray(probabilities[rows].T), VALUES[:, None].astype(float)
    deviations = points - (original * points).sum(axis=0)
    logits = np.log(original + 1e-300) + sum(np.outer(*pair) for pair in zip(weights.T, basis, strict=True))
    for _ in range(_NEWTON_ITERATIONS):
        weighted = softmax(logits) * deviations
        step = weighted.sum(axis=0) / ((weighted * deviations).sum(axis=0) + 1e-300)
        logits -= points * step.clip(-_MAX_NEWTON_STEP, _MAX_NEWTON_STEP)
    probabilities[rows] = softmax(logits).T
