"""Pooling matches a brute-force posterior, and learns its prior from many rows."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy.stats import norm

from footy_assets.ratings.pooling import Hyperprior, pool_estimates


def simulate_estimates(row_count, slope, skill_sd):
    rng = np.random.default_rng(0)
    usage, unpooled_sd = rng.uniform(-0.5, 0.5, row_count), rng.uniform(0.05, 0.3, row_count)
    skill = rng.normal(slope * usage, np.hypot(skill_sd, 0.2 * usage))
    return pd.DataFrame(
        {
            "season": 2024,
            "usage": usage,
            "unpooled_sd": unpooled_sd,
            "unpooled": rng.normal(skill, unpooled_sd),
            "skill": skill,
        }
    )


def test_the_posterior_matches_importance_sampling_from_the_prior():
    rows, rng = simulate_estimates(3, 0.8, 0.15), np.random.default_rng(1)
    slopes, skill_sds = rng.normal(0.5, 0.3, (400_000, 1)), rng.lognormal(np.log(0.1), 0.35, (400_000, 1))
    skills = rng.normal(slopes * rows["usage"].to_numpy(), np.hypot(skill_sds, 0.2 * rows["usage"].to_numpy()))
    weights = norm.pdf(rows["unpooled"], skills, rows["unpooled_sd"]).prod(axis=1)
    variances = skill_sds**2 + ((0.2 * rows["usage"]) ** 2 + rows["unpooled_sd"] ** 2).to_numpy()
    weights /= np.sqrt((1 / variances).sum(axis=1))  # REML's term for the season's mean
    mean = np.average(skills, axis=0, weights=weights)
    pooled = pool_estimates(rows, Hyperprior(0.5, 0.1))
    assert pooled["rating"].to_numpy() == approx(mean, abs=0.003)
    assert pooled["sd"].to_numpy() == approx(
        np.average((skills - mean) ** 2, axis=0, weights=weights) ** 0.5, abs=0.003
    )


def test_many_rows_override_a_wrong_hyperprior():
    rows = simulate_estimates(4000, -0.2, 0.16)
    pooled = pool_estimates(rows, Hyperprior(0.5, 0.07))
    assert (pooled["prior"] / rows["usage"]).to_numpy() == approx(-0.2, abs=0.04)
    assert rows["skill"].between(pooled["low"], pooled["high"]).mean() == approx(0.9, abs=0.02)
