"""Ratings partially pooled toward a position group's mean, overall and by split."""

import pandas as pd

from footy_assets.closing.splits import assign_splits
from footy_assets.stats.multilevel import fit_multilevel

RATING_METRIC = "yards_closed_over_expected"
RATING_COLUMNS = ["rating", "low", "high"]
MIN_PLAYER_COUNT = 5
MIN_REPEAT_COUNT = 100  # flights beyond each player's first; with fewer, one outlier is estimated as skill
FLIGHT_TIME_BINS = 5
PRIOR_FLIGHT_COUNT = 50  # pseudo-observations at the mean, which shrink a player's mean on his other flights


def fit_ratings(flights: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Return `rating`, `low` and `high` by `nfl_id`, from `metric ~ 1 + (1|nfl_id)` on one group's `flights`.

    The result is empty if there are too few players or flights.
    """
    rated = flights.dropna(subset=metric)
    if not _can_pool(rated, metric):
        return pd.DataFrame(columns=RATING_COLUMNS, dtype=float)
    # Residual variance grows with flight time. One inverse-variance weight for all of a player's flights allows for
    # that, and leaves his own mean unchanged.
    time_bins = pd.qcut(rated.flight_time.rank(method="first"), FLIGHT_TIME_BINS, labels=False)
    residual_variance = ((rated[metric] - rated[metric].mean()) ** 2).groupby(time_bins).transform("mean")
    weights = residual_variance.mean() / residual_variance.groupby(rated.nfl_id).transform("mean")
    fit = fit_multilevel(f"{metric} ~ 1 + (1|nfl_id)", rated[[metric, "nfl_id"]], weights)
    return fit.ratings("nfl_id", average_over_variance=True)[RATING_COLUMNS]


def fit_split_ratings(flights: pd.DataFrame) -> pd.DataFrame:
    """Return a rating for each player, split and value, from one group's `flights`. Rare values are omitted."""
    rated = flights[["nfl_id", RATING_METRIC]]
    return pd.concat(
        _fit_split_value(inside, rated.drop(inside.index)).assign(split=split, value=value)
        for split, values in assign_splits(flights).items()
        for value, inside in rated.groupby(values)
    ).reset_index()


def _fit_split_value(inside: pd.DataFrame, outside: pd.DataFrame) -> pd.DataFrame:
    """Rate the flights `inside` one split value. Each has its own model, since residual variances differ severalfold.

    A player's shrunken mean on the flights `outside` it is a fixed effect, so he is pooled toward its prediction.
    """
    players = inside.groupby("nfl_id")[RATING_METRIC].agg(plays="size", raw="mean")
    if not _can_pool(inside, RATING_METRIC):
        return players.head(0).reindex(columns=[*players, *RATING_COLUMNS])
    outside_by_player = (outside[RATING_METRIC] - outside[RATING_METRIC].mean()).groupby(outside.nfl_id)
    outside_mean = (outside_by_player.sum() / (outside_by_player.size() + PRIOR_FLIGHT_COUNT)).reindex(
        players.index, fill_value=0.0
    )
    fit = fit_multilevel(
        f"{RATING_METRIC} ~ outside_mean + (1|nfl_id)", inside.assign(outside_mean=inside.nfl_id.map(outside_mean))
    )
    at = fit.build_terms(outside_mean[fit.effects["nfl_id"].index].to_frame("outside_mean"))
    return players.join(fit.ratings("nfl_id", at, average_over_variance=True)[RATING_COLUMNS])


def _can_pool(flights: pd.DataFrame, metric: str) -> bool:
    repeats = (flights.groupby("nfl_id")[metric].nunique() - 1).clip(lower=0)
    return len(repeats) >= MIN_PLAYER_COUNT and repeats.sum() >= MIN_REPEAT_COUNT
