"""Fits the field goal model: a binomial mixed model with normal priors on its fixed effects.

Long kicks are attempted by good kickers in good weather. The kicker's random effects and the weather terms absorb
that selection, so the distance curve is that of one kicker in constant conditions.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from footy_assets.errors import InputError
from footy_assets.kicking.ability import filter_abilities
from footy_assets.kicking.conditions import FEATURE_NAMES, Features
from footy_assets.kicking.kicks import KICKER, PLAY_COLUMNS, build_kick_features, select_kicks
from footy_assets.kicking.model import RANGE_LIMIT_PENALTY, FieldGoalModel
from footy_assets.stats.multilevel import MultilevelFit, fit_multilevel

__all__ = ["PLAY_COLUMNS", "fit_field_goal_model", "fit_kicks"]

# Means and SDs in log odds. The means are rounded estimates from 1999 to 2020, and matter only with few seasons.
_FEATURE_PRIORS = {
    "log_distance": (-4.0, 0.5),
    "indoors": (0.25, 0.1),
    "wind": (-0.2, 0.07),  # per 10 mph
    "temp": (0.06, 0.03),  # per 10 °F
    "altitude": (0.3, 0.15),  # per mile
    "extra_point": (0.2, 0.2),
    "short_extra_point": (0.2, 0.2),
}
# The last season's value, its trend per season, and the SD of its random walk's step per season.
_LEVEL_PRIORS = ((1.8, 0.5), (0.03, 0.02), 0.03)
_FALLOFF_PRIORS = ((0.5, 0.3), (-0.02, 0.03), 0.05)
_KNOT_SPACING = 3  # seasons; the random walks are linear between knots
_KICKER_VARIANCES = {"kicker[is_kick]": 0.19**2, "kicker:season[is_kick]": 0.19**2}
_PRIOR_TRIAL_COUNT = 10_000  # of a pseudo-observation; with this many, its likelihood is normal


def fit_field_goal_model(plays: pd.DataFrame) -> FieldGoalModel:
    """Return the model of the place kicks in `plays`, which has `PLAY_COLUMNS`."""
    return fit_kicks(select_kicks(plays))


def fit_kicks(kicks: pd.DataFrame) -> FieldGoalModel:
    """Return the model of `kicks`, a result of `select_kicks`. Raises InputError if it is empty."""
    if kicks.empty:
        raise InputError("The plays have no field goal or extra point attempts. Load a completed season.")
    training_seasons = tuple(sorted(map(int, kicks["season"].unique())))
    seasons = np.arange(training_seasons[0], training_seasons[-1] + 2)
    season_indices = kicks["season"].to_numpy(dtype=int) - seasons[0]
    features = build_kick_features(kicks)

    # The parameters are independent standard normals, and coefficients = prior_mean + prior_root @ parameters.
    feature_means, feature_sds = np.transpose([_FEATURE_PRIORS[name] for name in FEATURE_NAMES])
    level_mean, level_root = _build_era_prior(seasons, *_LEVEL_PRIORS)
    falloff_mean, falloff_root = _build_era_prior(seasons, *_FALLOFF_PRIORS)
    prior_mean = np.concatenate([feature_means, level_mean, falloff_mean])
    prior_root = block_diag(np.diag(feature_sds), level_root, falloff_root)
    matrix = _build_design_matrix(features, season_indices, len(seasons))
    offset = matrix @ prior_mean - RANGE_LIMIT_PENALTY * features.range_limit
    fit, kicker_effects = _fit_with_standard_priors(kicks, matrix @ prior_root, offset)

    # Kickers who keep their jobs are better than the mean of all kickers, which is what the fit's zero stands for.
    average_effect = float(kicker_effects.mean())
    coefficients = prior_mean + prior_root @ fit.fixed["estimate"].to_numpy()
    coefficients[len(FEATURE_NAMES) : len(FEATURE_NAMES) + len(seasons)] += average_effect
    no_kickers = np.array([], dtype=str), np.zeros((1, len(seasons))), np.zeros((1, len(seasons)))
    model = FieldGoalModel(training_seasons, coefficients, prior_root @ np.linalg.cholesky(fit.covariance), *no_kickers)
    log_odds = model.compute_log_odds(features, kicks["season"])
    ids, means, sds = filter_abilities(kicks, log_odds, seasons)
    return replace(model, kicker_ids=ids, kicker_means=means, kicker_sds=sds)


def _build_era_prior(
    seasons: np.ndarray, value: tuple[float, float], trend: tuple[float, float], step_sd: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and a covariance root, over `seasons`, of a random walk with drift.

    `value` and `trend` are the mean and SD of its value in the last training season, and of its drift.
    """
    elapsed = seasons - seasons[-2]
    knots = np.arange(0, -elapsed[0], _KNOT_SPACING)
    ramps = np.clip((-elapsed[:, None] - knots) / _KNOT_SPACING, 0, 1) * step_sd * np.sqrt(_KNOT_SPACING)
    next_step = step_sd * (elapsed > 0)
    return value[0] + trend[0] * elapsed, np.column_stack(
        [np.full(len(seasons), value[1]), trend[1] * elapsed, ramps, next_step]
    )


def _build_design_matrix(features: Features, season_indices: np.ndarray, season_count: int) -> np.ndarray:
    """Return the matrix whose columns multiply `FieldGoalModel.coefficients`."""
    indicators = np.eye(season_count)[season_indices]
    return np.hstack([features.linear, indicators, -features.long_range[:, None] * indicators])


def _fit_with_standard_priors(
    kicks: pd.DataFrame, matrix: np.ndarray, offset: np.ndarray
) -> tuple[MultilevelFit, np.ndarray]:
    """Return the mixed model with a standard normal prior on each column of `matrix`, and each kick's kicker effect.

    A prior is a pseudo-observation: n trials, half of them successes, whose only nonzero term is 2/√n.
    """
    names = [f"parameter_{index}" for index in range(matrix.shape[1])]
    rows = pd.DataFrame(matrix, columns=names).assign(
        is_good=kicks["is_good"],
        prior_log_odds=offset,
        # Where a season names no kickers, the team stands in for its kicker.
        kicker=kicks[KICKER].where(kicks[KICKER].notna(), kicks["posteam"].astype(str)),
        season=kicks["season"],
        is_kick=1.0,
        trials=1,
    )
    priors = pd.DataFrame(np.eye(len(names)) * 2 / np.sqrt(_PRIOR_TRIAL_COUNT), columns=names).assign(
        is_good=0.5, prior_log_odds=0.0, kicker="prior", season=0, is_kick=0.0, trials=_PRIOR_TRIAL_COUNT
    )
    random_terms = "(0 + is_kick|kicker) + (0 + is_kick|kicker:season)"
    formula = f"is_good ~ 0 + {' + '.join(names)} + offset(prior_log_odds) + {random_terms}"
    fit = fit_multilevel(formula, pd.concat([rows, priors]), "trials", "binomial", variances=_KICKER_VARIANCES)
    fixed_part = offset + matrix @ fit.fixed["estimate"].to_numpy()
    return fit, fit.predict(rows, scale="link").to_numpy() - fixed_part
