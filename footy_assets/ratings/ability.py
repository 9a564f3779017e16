"""A Kalman filter over players' season means, and the estimation of its parameters.

In a season, a player's EPA per play above his group's mean is

    ability + offense_weight × (his team's EPA per play above the league last season) + form + sampling noise

Form (health, line, teammates) lasts one season. Between seasons, ability decays toward a level that depends on
workload, since playing time reflects information that the player's own plays do not show.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from footy_assets.ratings.league import compute_moments

MIN_SEASONS = 3  # earlier seasons needed to estimate the parameters; the first of them only initializes the filter
_STARTER_SHARE = 0.6  # of the group's plays on an average team, from which a player counts fully as a starter
_LAST_FIRST_ROUND_PICK = 32


class FilterParameters(NamedTuple):
    """Levels and standard deviations are in EPA per play above the group's mean."""

    starter: float  # the level that a starter decays toward
    backup: float  # the level that a player with no plays last season decays toward
    newcomer: float  # the initial level of a player with no earlier play
    first_rounder: float  # the same, for a first-round draft pick
    ability_sd: float
    newcomer_sd: float
    form_sd: float
    carry: float  # fraction of ability retained from one season to the next
    offense_weight: float = 0.0


# Standard deviation of each parameter's normal prior, which regularizes an estimate from few seasons.
_PRIOR_SDS = np.array(FilterParameters(0.05, 0.05, 0.05, 0.05, 0.03, 0.03, 0.03, 0.15, 0.1))
_BOUNDS = np.array([*[(-1, 1)] * 4, *[(0.01, 1)] * 3, (0, 0.99), (0, 1)])


class AbilityEstimate(NamedTuple):
    """A normal distribution for each player."""

    mean: np.ndarray
    variance: np.ndarray


class _SeasonSums(NamedTuple):
    """One earlier season. Each array has an element for each player."""

    plays: np.ndarray
    excess_total: np.ndarray  # EPA above the group's mean, summed over the plays
    play_variance: float
    workload: np.ndarray  # 0 to 1
    offense_epa: np.ndarray  # 0 for a player with no plays


class AbilityFilter:
    """The earlier seasons of one group of players, such as wide receivers' targets."""

    def __init__(self, weeks: pd.DataFrame, season: int, current: pd.DataFrame) -> None:
        """Summarize `weeks`, the group's rows of `passer_weeks` or `player_weeks` from before `season`.

        `current` holds `years_exp` and `draft_number` for the players of `season`, indexed by id.
        """
        self._players = current.index.union(weeks["player_id"].unique())
        self._seasons = [*sorted(weeks["season"].unique()), season]
        self._sums = [self._sum_season(rows) for _, rows in weeks.groupby("season")]
        rosters = [*(rows.set_index("player_id") for _, rows in weeks.groupby("season")), current]
        self._is_rookie = [self._players.isin(rows.index[rows["years_exp"] == 0]) for rows in rosters]
        self._is_first_rounder = np.any(
            [self._players.isin(rows.index[rows["draft_number"] <= _LAST_FIRST_ROUND_PICK]) for rows in rosters], axis=0
        )

    def estimate_parameters(self, defaults: FilterParameters, min_plays: int = 1) -> FilterParameters:
        """Return the maximum a posteriori parameters, under a normal prior centred on `defaults`.

        The likelihood counts player-seasons of at least `min_plays`. With fewer than `MIN_SEASONS` earlier seasons
        the result is `defaults`.
        """
        if len(self._sums) < MIN_SEASONS:
            return defaults
        centre = np.array(defaults)

        def compute_objective(z_scores: np.ndarray) -> float:
            parameters = FilterParameters(*(centre + z_scores * _PRIOR_SDS))
            return self._run_filter(parameters, min_plays)[1] + z_scores @ z_scores

        bounds = (_BOUNDS - centre[:, None]) / _PRIOR_SDS[:, None]
        result = minimize(compute_objective, np.zeros(len(centre)), method="L-BFGS-B", bounds=bounds)
        # Rounded, so that the optimizer's last digits do not depend on who is on this season's roster.
        return FilterParameters(*np.round(centre + result.x * _PRIOR_SDS, 3).tolist())

    def predict_preseason(self, parameters: FilterParameters) -> pd.DataFrame:
        """Return by player the `mean` and `variance` of his level this season, form included, under `parameters`."""
        return pd.DataFrame(self._run_filter(parameters)[0]._asdict(), self._players)

    def _sum_season(self, rows: pd.DataFrame) -> _SeasonSums:
        mean, variance = compute_moments(rows["plays"].sum(), rows["total"].sum(), rows["squares"].sum())
        sums = rows[["plays", "total"]].assign(offense_total=rows["plays"] * rows.get("offense_epa", 0))
        sums = sums.groupby(rows["player_id"]).sum().reindex(self._players, fill_value=0)
        plays, total, offense_total = sums.to_numpy(dtype=float).T
        workload = np.minimum(plays * rows["team"].nunique() / plays.sum() / _STARTER_SHARE, 1)
        return _SeasonSums(plays, total - mean * plays, variance, workload, offense_total / plays.clip(1))

    def _run_filter(self, parameters: FilterParameters, min_plays: int = 1) -> tuple[AbilityEstimate, float]:
        """Return each player's level entering this season, and the deviance of the earlier seasons."""
        has_history = np.zeros(len(self._players), dtype=bool)
        ability, offset, deviance = self._get_initial_estimate(parameters, 0), np.zeros(len(self._players)), 0.0
        for index, (plays, excess_total, play_variance, workload, offense_epa) in enumerate(self._sums):
            # Written in sums, not means, so that a player with no plays needs no special case.
            scaled_variance = plays * (ability.variance + parameters.form_sd**2) + play_variance
            innovation = excess_total - plays * (ability.mean + offset)
            terms = np.log(scaled_variance) + innovation**2 / (plays.clip(1) * scaled_variance)
            deviance += terms[plays >= min_plays].sum()
            gain = ability.variance / scaled_variance
            mean, variance = ability.mean + gain * innovation, ability.variance * (1 - gain * plays)

            gap = self._seasons[index + 1] - self._seasons[index]
            carry = parameters.carry**gap
            level = parameters.backup + (parameters.starter - parameters.backup) * workload
            variance = carry**2 * variance + (1 - carry**2) * parameters.ability_sd**2
            has_history |= plays > 0
            initial = self._get_initial_estimate(parameters, index + 1)
            ability = AbilityEstimate(
                np.where(has_history, level + carry * (mean - level), initial.mean),
                np.where(has_history, variance, initial.variance),
            )
            offset = parameters.offense_weight * offense_epa * (gap == 1)
        return AbilityEstimate(ability.mean + offset, ability.variance + parameters.form_sd**2), deviance

    def _get_initial_estimate(self, parameters: FilterParameters, index: int) -> AbilityEstimate:
        """Return the prior without history: a newcomer's, unless an unloaded season may hold the player's plays."""
        is_consecutive = index > 0 and self._seasons[index] == self._seasons[index - 1] + 1
        is_newcomer = self._is_rookie[index] | is_consecutive
        newcomer_mean = np.where(self._is_first_rounder, parameters.first_rounder, parameters.newcomer)
        half_gap = (parameters.starter - parameters.backup) / 2  # a veteran may be a starter or a backup
        return AbilityEstimate(
            np.where(is_newcomer, newcomer_mean, parameters.backup + half_gap),
            np.where(is_newcomer, parameters.newcomer_sd**2, parameters.ability_sd**2 + half_gap**2),
        )
