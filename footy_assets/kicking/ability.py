"""A filter of each kicker's effect on the log odds, from season to season.

The effect is a stationary AR(1) process about a newcomer's mean. Each season's kicks update it by the Laplace
approximation. The constants were chosen by one-season-ahead log loss on 2011 to 2020.
"""

import numpy as np
import pandas as pd

from footy_assets.kicking.kicks import KICKER
from footy_assets.kicking.model import compute_probabilities

ABILITY_SD = 0.25  # log odds, among all kickers
PERSISTENCE = 0.7  # the effect's correlation between consecutive seasons
_NEWTON_ITERATIONS = 8
_CENTRING_ITERATIONS = 6  # each removes over half of the mean effect that remains


def update_abilities(
    means: np.ndarray, sds: np.ndarray, kicker_indices: np.ndarray, log_odds: np.ndarray, is_good: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each kicker's posterior mode and SD, from his normal prior (`means`, `sds`) and his kicks.

    For each kick, `kicker_indices` indexes the prior, `log_odds` is the average kicker's, and `is_good` is 0 or 1.
    The mode θ solves Σ(y − p(θ)) = (θ − mean) / sd², and its precision is 1 / sd² + Σp(1 − p).
    """
    modes, prior_precisions = means.copy(), sds**-2.0
    for _ in range(_NEWTON_ITERATIONS):
        probabilities = compute_probabilities(log_odds + modes[kicker_indices])
        scores = np.bincount(kicker_indices, is_good - probabilities, len(means)) - (modes - means) * prior_precisions
        precisions = np.bincount(kicker_indices, probabilities * (1 - probabilities), len(means)) + prior_precisions
        modes += np.clip(scores / precisions, -1, 1)
    return modes, precisions**-0.5


def filter_abilities(
    kicks: pd.DataFrame, log_odds: np.ndarray, seasons: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sorted kicker ids, and the means and SDs of their effects before each of the consecutive `seasons`.

    The two matrices have a row for each id, then one for a newcomer. `log_odds` is the average kicker's for each of
    `kicks`. Kicks that name no kicker are ignored. A newcomer's mean is the one at which the preseason effects
    average zero over all kicks. It is negative, because the kickers who keep their jobs are the better ones.
    """
    is_named = kicks[KICKER].notna().to_numpy()
    kicker_indices, ids = pd.factorize(kicks.loc[is_named, KICKER], sort=True)
    season_indices = kicks["season"].to_numpy(dtype=int)[is_named] - seasons[0]
    log_odds, is_good = log_odds[is_named], kicks["is_good"].to_numpy()[is_named]
    rows_by_season = [np.flatnonzero(season_indices == index) for index in range(len(seasons))]
    means, sds = np.zeros((len(ids) + 1, len(seasons))), np.full((len(ids) + 1, len(seasons)), ABILITY_SD)
    for _ in range(_CENTRING_ITERATIONS):
        newcomer_mean = means[-1, 0] - means[kicker_indices, season_indices].sum() / max(len(is_good), 1)
        means[:, 0] = newcomer_mean
        for index, rows in enumerate(rows_by_season[:-1]):
            prior = means[:, index], sds[:, index]
            mean, sd = update_abilities(*prior, kicker_indices[rows], log_odds[rows], is_good[rows])
            means[:, index + 1] = newcomer_mean + PERSISTENCE * (mean - newcomer_mean)
            sds[:, index + 1] = np.sqrt(ABILITY_SD**2 + PERSISTENCE**2 * (sd**2 - ABILITY_SD**2))
    return ids.to_numpy(dtype=str), means, sds
