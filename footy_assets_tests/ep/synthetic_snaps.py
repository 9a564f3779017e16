"""Snaps drawn from a known model of the next score."""

import numpy as np
import pandas as pd

from footy_assets.ep.outcomes import OUTCOMES


def simulate_snaps(count, seed):
    """Return `count` synthetic snaps, and the true probabilities from which their next scores were labels."""
    rng = np.random.default_rng(seed)
    yardline, down, seconds = rng.integers(1, 100, count), rng.integers(1, 5, count), rng.integers(1, 1801, count)
    distance = np.minimum(rng.integers(1, 16, count), yardline)
    advantage = (55 - yardline) / 40 - 0.25 * (down - 1) - 0.03 * distance
    safety_logit = np.full(count, -5.0)
    odds = np.exp(
        np.column_stack(
            [
                1 + advantage,
                0.7 + advantage / 2,
                safety_logit,
                3 - seconds / 150,
                -advantage / 2,
                -0.4 - advantage / 2,
                safety_logit,
            ]
        )
    )
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    labels = (probabilities.cumsum(axis=1) < rng.random((count, 1))).sum(axis=1)
    snaps = {"down": down, "ydstogo": distance, "yardline_100": yardline, "half_seconds_remaining": seconds}
    return pd.DataFrame(
        {
            **snaps,
            "season": 2020,
            "is_kick_made": np.nan,
            "is_clock_stuck": False,
            "next_score": np.array(OUTCOMES)[labels],
        }
    ), probabilities
