"""The distribution of yards gained on a run or pass, as a discrete hazard model.

The hazard h(k) is the probability that a play that reached yard k ends there, so a touchdown is a censored gain:
P(gain = k) = h(k) · Π_{j<k} (1 − h(j)). Its logit is a sum of categorical effects with a ridge penalty.
"""

import numpy as np
import pandas as pd

from footy_assets.wp.logistic import compute_sigmoid

GAINS = np.arange(-10, 100)  # yards; a larger loss counts as 10
_PRIOR_LOGITS = np.interp(GAINS, [-10, -3, -1, 0, 1, 4, 20], [-5.5, -4.5, -3.5, -1.0, -2.5, -1.9, -2.3])
_RIDGE = 10.0
_BACKFITTING_PASSES = 8
_CATEGORY_COUNT = 256  # an upper bound for every effect
_STATE_COLUMNS = ["strategy", "down", "ydstogo", "yardline_100"]


def fit_gain_effects(plays: pd.DataFrame) -> np.ndarray:
    """Return the hazard's effects, a row for each categorical term.

    `plays` has `strategy`, `down`, `ydstogo`, `yardline_100`, `yards` and a `weight`.
    """
    grouped = plays.groupby(_STATE_COLUMNS)
    cells = grouped.size().index.to_frame(index=False).to_numpy()
    counts = np.zeros((len(cells), len(GAINS)))
    np.add.at(counts, (grouped.ngroup(), plays.yards.clip(GAINS[0], GAINS[-1]) - GAINS[0]), plays.weight)
    at_risk = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
    cell, gain = np.nonzero((at_risk > 0) & (cells[:, -1:] > GAINS))
    ended, at_risk = counts[cell, gain], at_risk[cell, gain]

    terms = _encode_terms(GAINS[gain], *cells[cell].T)
    effects = np.zeros((len(terms), _CATEGORY_COUNT))
    logits = _PRIOR_LOGITS[gain]
    for _ in range(_BACKFITTING_PASSES):
        for effect, categories in zip(effects, terms, strict=True):
            hazard = compute_sigmoid(logits)
            gradient = np.bincount(categories, ended - at_risk * hazard, _CATEGORY_COUNT) - _RIDGE * effect
            curvature = np.bincount(categories, at_risk * hazard * (1 - hazard), _CATEGORY_COUNT) + _RIDGE
            step = np.clip(gradient / curvature, -1, 1)
            effect += step
            logits += step[categories]
    return effects


def predict_gain_probabilities(
    effects: np.ndarray, strategy: int, down: np.ndarray, ydstogo: np.ndarray, yardline_100: np.ndarray
) -> np.ndarray:
    """Return a row for each state and a column for each of `GAINS`. A touchdown is a gain of `yardline_100`."""
    terms = _encode_terms(GAINS, np.asarray(strategy), down[:, None], ydstogo[:, None], yardline_100[:, None])
    logits = _PRIOR_LOGITS + sum(effect[categories] for effect, categories in zip(effects, terms, strict=True))
    hazard = np.where(yardline_100[:, None] > GAINS, compute_sigmoid(logits), 1)
    survival = np.cumprod(1 - hazard, axis=1)
    return -np.diff(survival, axis=1, prepend=1)


def _encode_terms(
    gain: np.ndarray, strategy: np.ndarray, down: np.ndarray, ydstogo: np.ndarray, yardline_100: np.ndarray
) -> list[np.ndarray]:
    """Return each term's category, below `_CATEGORY_COUNT`."""
    gain_bin = np.digitize(gain, [*range(-9, 12), 13, 16, 21, 31])
    gain_class = np.digitize(gain, [-4, 0, 1, 3, 6, 11, 21])
    is_late_down = down >= 3
    return [
        gain_bin,
        gain_class + 8 * (down - 1 + 4 * strategy),
        gain_class + 8 * strategy,
        gain_class + 8 * (np.digitize(ydstogo, [2, 3, 5, 8, 11, 16]) + 7 * (down - 1)),
        gain_class + 8 * np.digitize(yardline_100, [2, 3, 5, 8, 13, 21, 36, 90, 97]),
        np.clip(gain - ydstogo, -4, 2) + 4 + 7 * (is_late_down.astype(int) + (down == 4)),
        np.digitize(yardline_100 - gain, [2, 3, 4, 6, 11, 21]),
    ]
