"""Partial pooling of unpooled estimates, under a prior that several seasons estimate together.

For one role and peer group, with `unpooled` and `usage` centred within each season:

    unpooled_i ~ Normal(skill_i, unpooled_sd_i²)
    skill_i    ~ Normal(slope × usage_i, v_i),  v_i = skill_sd² + (0.2 × usage_i)²

`slope` has a normal hyperprior and is integrated out exactly. `skill_sd` has a log-normal one and is integrated on a
grid. The hyperpriors keep the scale stable in a home that holds one season, or two weeks of one.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from footy_assets.stats.scores import Z90


class Hyperprior(NamedTuple):
    """The centre of a peer group's hyperprior, in the unit of the estimates."""

    slope: float  # for each unit of `usage`
    skill_sd: float


_SLOPE_SD = 0.3  # of the slope's hyperprior
_LOG_SKILL_SD_SD = 0.35  # of the hyperprior of log(skill_sd)
# Little-used players vary more, since they include injured starters. Chosen by likelihood on 1999 to 2014.
_USAGE_EFFECT_SD = 0.2
_GRID_Z_SCORES = np.linspace(-4, 4, 81)


def pool_estimates(rows: pd.DataFrame, hyperprior: Hyperprior) -> pd.DataFrame:
    """Return the posterior of each of `rows`, which have `season`, `unpooled`, `unpooled_sd` and `usage`.

    The result has the index of `rows`, and these columns, each averaged over `skill_sd`:

    prior        slope × usage
    reliability  v / (v + unpooled_sd²)
    rating       prior + reliability × (unpooled − prior), with its `sd` and a 90% interval from `low` to `high`
    """
    skill_sds = hyperprior.skill_sd * np.exp(_LOG_SKILL_SD_SD * _GRID_Z_SCORES)
    unpooled, unpooled_sd, usage = rows[["unpooled", "unpooled_sd", "usage"]].to_numpy(dtype=float).T
    error_variance = unpooled_sd**2

    # Two-dimensional arrays have a row for each grid value and a column for each of `rows`.
    skill_variances = skill_sds[:, None] ** 2 + (_USAGE_EFFECT_SD * usage) ** 2
    weights = 1 / (skill_variances + error_variance)
    residuals = unpooled - hyperprior.slope * usage
    slope_variances = 1 / (weights @ usage**2 + _SLOPE_SD**-2)
    slope_shifts = slope_variances * (weights @ (usage * residuals))
    deviances = weights @ residuals**2 - slope_shifts**2 / slope_variances
    deviances += _GRID_Z_SCORES**2 - np.log(weights).sum(axis=1) - np.log(slope_variances)
    # REML's term for each season's mean, which centring has removed.
    deviances += np.log(weights @ pd.get_dummies(rows["season"], dtype=float).to_numpy()).sum(axis=1)
    probabilities = np.exp((deviances.min() - deviances) / 2)
    probabilities /= probabilities.sum()

    priors = np.outer(hyperprior.slope + slope_shifts, usage)
    reliabilities = skill_variances / (skill_variances + error_variance)
    means = priors + reliabilities * (unpooled - priors)
    variances = reliabilities * error_variance + slope_variances[:, None] * ((1 - reliabilities) * usage) ** 2
    rating = probabilities @ means
    sd = np.sqrt(probabilities @ (variances + (means - rating) ** 2))
    columns = {"prior": probabilities @ priors, "reliability": probabilities @ reliabilities, "rating": rating}
    return pd.DataFrame(columns | {"sd": sd, "low": rating - Z90 * sd, "high": rating + Z90 * sd}, rows.index)
