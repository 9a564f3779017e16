"""The seven possible next scores of a half, from the offense's side."""

import numpy as np
import pandas as pd

# A touchdown counts 7, as in Yurko, Ventura and Horowitz (2019).
POINTS = {"td": 7, "fg": 3, "safety": 2, "no_score": 0, "opp_td": -7, "opp_fg": -3, "opp_safety": -2}
OUTCOMES = tuple(POINTS)
PROBABILITIES = tuple(f"{outcome}_prob" for outcome in OUTCOMES)  # nflfastR's column names
VALUES = np.array(list(POINTS.values()), dtype=np.float32)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return exp(logits) / Σ exp(logits). `logits` and the result have shape (outcomes, states)."""
    odds = np.exp(logits - logits.max(axis=0))
    return odds / odds.sum(axis=0)


def encode_outcomes(snaps: pd.DataFrame) -> np.ndarray:
    """Return the index in `OUTCOMES` of each snap's `next_score`."""
    return pd.Categorical(snaps.next_score, OUTCOMES).codes.astype(int)


def compute_expected_points(probabilities: np.ndarray) -> np.ndarray:
    """Return EP = Σ probability · points, from `probabilities` of shape (states, outcomes)."""
    return (probabilities * VALUES).sum(axis=1)
