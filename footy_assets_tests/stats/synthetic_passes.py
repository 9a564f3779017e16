"""Synthetic passes for the solver's tests."""

import numpy as np
import pandas as pd


def simulate_passes(seed=0, row_count=600, passer_sd=0.6, defense_sd=0.4, passer_count=14):
    rng = np.random.default_rng(seed)
    passer = rng.choice(passer_count, row_count, p=rng.dirichlet(np.full(passer_count, 3)))
    defense, receiver = rng.integers(6, size=row_count), rng.integers(3, size=row_count)
    air_yards, weight = rng.gamma(2, 4, row_count), rng.uniform(0.3, 3, row_count)
    random_effects = rng.normal(0, passer_sd, passer_count)[passer] + rng.normal(0, defense_sd, 6)[defense]
    random_effects += rng.normal(0, passer_sd / 2, (passer_count, 3))[passer, receiver]
    return pd.DataFrame(
        {
            "epa": 0.03 * air_yards + random_effects + rng.normal(0, weight**-0.5),
            "air_yards": air_yards,
            "side": rng.choice(["left", "middle", "right"], row_count),
            "down": rng.integers(1, 5, row_count),
            "shotgun": rng.random(row_count) < 0.7,
            "passer": [f"P{index:02d}" for index in passer],
            "receiver": [f"R{index}" for index in receiver],
            "defense": [f"D{index}" for index in defense],
            "weight": weight,
        }
    )
