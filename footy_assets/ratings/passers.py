"""The lecture's passer ratings: the raw mean, the pooled estimate, and the estimate adjusted for each throw."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings import covariates
from footy_assets.ratings.held_out import score_held_out_games
from footy_assets.ratings.plays import (
    can_be_rated,
    count_games_per_team,
    get_player_names,
    rank_qualified,
    select_regular_season,
    summarize_players,
)
from footy_assets.stats.multilevel import MultilevelFit, fit_multilevel
from footy_assets.stats.scores import Score
from footy_assets.tables.ratings import METRICS, QUALIFYING_PASSES

PASSER = "passer_player_id"


def rate_passers(
    season: int,
    passes: pd.DataFrame,
    own_values: pd.DataFrame,
    own_win_probabilities: pd.DataFrame,
    players: pd.DataFrame,
) -> AssetOutput:
    """Return `passer_ratings` and its `model_scores` for `season`, or a note if there are too few `passes`.

    `own_values` holds `own_epa`, and `own_win_probabilities` holds `own_wpa`, by `game_id` and `play_order`; either
    may be empty. `players` supplies names. For each metric, `pooled` is from metric ~ (1|passer), and `adjusted` from
    metric ~ throw covariates + (1|passer).
    """
    passes = select_regular_season(passes).dropna(subset=PASSER)
    for values in (own_values, own_win_probabilities):
        if len(values):
            passes = passes.merge(values, on=["game_id", "play_order"], how="left")
    by_metric = {metric: passes.dropna(subset=metric) for metric in METRICS if metric in passes}
    by_metric = {m: rows for m, rows in by_metric.items() if can_be_rated(rows, PASSER) and np.ptp(rows[m]) > 0}
    if "epa" not in by_metric:
        return AssetOutput(note=f"{season} has too few regular-season passes to rate passers.")

    ratings = pd.concat(_rate_metric(rows, metric, players) for metric, rows in by_metric.items()).assign(season=season)
    scores = [*_score_held_out(season, by_metric["epa"]), *_compare_wpa_with_epa(season, ratings)]
    return AssetOutput(
        {"passer_ratings": ratings, "model_scores": pd.DataFrame(scores, columns=Score._fields)},
        metadata={"adjusted for": ratings["adjusted_for"].iloc[0]},
    )


def compute_unpooled_intercepts(values: pd.Series, passers: pd.Series, throws: pd.DataFrame) -> pd.Series:
    """Return each passer's intercept in a least squares regression of `values` on the covariates in `throws`.

    The slopes come from covariates centred within `passers`, which equals a fit with one indicator for each passer.
    """
    within = throws - throws.groupby(passers).transform("mean") if not throws.empty else throws
    within = within.loc[:, within.std() > 1e-9]  # after one week, each passer has been only at home or only away
    if not within.empty:
        values = values - throws[within.columns] @ np.linalg.lstsq(within, values)[0]
    return values.groupby(passers).mean()


def _rate_metric(passes: pd.DataFrame, metric: str, players: pd.DataFrame) -> pd.DataFrame:
    throws = covariates.build_throw_covariates(passes)
    rows = throws.join(passes[[metric, PASSER]])
    pooled = fit_multilevel(f"{metric} ~ (1|{PASSER})", rows)
    adjusted = fit_multilevel(" + ".join([pooled.formula, *throws]), rows)
    covariate_names = (name.removesuffix("_middle").removesuffix("_right") for name in adjusted.fixed.index[1:])
    table = summarize_players(passes, PASSER, metric).join(_get_ratings(adjusted))
    table = table.assign(
        metric=metric,
        name=get_player_names(table.index, players),
        unpooled=compute_unpooled_intercepts(rows[metric], rows[PASSER], throws - throws.mean()),
        pooled=_get_ratings(pooled)["rating"],
        rank=rank_qualified(table["rating"], table["plays"], QUALIFYING_PASSES, count_games_per_team(passes)),
        adjusted_for=", ".join(dict.fromkeys(covariate_names)) or "nothing",
    )
    return table.rename(columns={"plays": "passes", "rating": "adjusted"}).rename_axis("player_id").reset_index()


def _get_ratings(fit: MultilevelFit) -> pd.DataFrame:
    """Return lme4's estimates; where the REML variance is zero and all would tie, average over the variance."""
    return fit.ratings(PASSER, average_over_variance=fit.variances[PASSER] == 0)


def _score_held_out(season: int, passes: pd.DataFrame) -> list[Score]:
    """Score the ratings without covariates, since air yards and hits are not known before a pass."""
    throws = covariates.build_throw_covariates(passes)
    rows = throws.join(passes[["epa", PASSER, "game_id"]])

    def predict(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, pd.Series]:
        pooled = fit_multilevel(f"epa ~ (1|{PASSER})", train)
        adjusted = fit_multilevel(" + ".join([pooled.formula, *throws]), train)
        return {
            "raw mean": test[PASSER].map(train.groupby(PASSER)["epa"].mean()).fillna(train["epa"].mean()),
            "pooled": pooled.predict(test),
            "adjusted": adjusted.predict(test.assign(**train[throws.columns].mean())),
        }

    return score_held_out_games("passer_ratings", season, rows, predict)


def _compare_wpa_with_epa(season: int, ratings: pd.DataFrame) -> list[Score]:
    """Return the correlation and slope of adjusted WPA on adjusted EPA, among passers with `QUALIFYING_PASSES`."""
    qualified = ratings[ratings["passes"] >= QUALIFYING_PASSES]
    paired = qualified.pivot(index="player_id", columns="metric", values="adjusted").reindex(columns=["epa", "wpa"])
    paired = paired.dropna()
    if len(paired) < 3 or not (paired.std() > 1e-12).all():
        return []
    statistics = {
        "correlation": paired["epa"].corr(paired["wpa"]),
        "wpa_per_epa": np.polyfit(paired["epa"], paired["wpa"], 1)[0],
    }
    split = f"{season}, {QUALIFYING_PASSES} passes or more"
    return [
        Score("passer_ratings", "adjusted wpa against epa", metric, split, value, len(paired), better="neither")
        for metric, value in statistics.items()
    ]
