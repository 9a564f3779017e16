"""Scores that span seasons: how well ratings, WAR and projections predict what follows."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.backtest import format_season_range, score_trials
from footy_assets.ratings.player_backtest import score_player_trials
from footy_assets.ratings.plays import QUALIFYING_PLAYS
from footy_assets.ratings.war_scores import score_war
from footy_assets.stats.scores import Score, compute_rmse

FIRST_SCORED_SEASON = 2015  # the defaults of ratings, WAR and player projections were chosen on earlier seasons
_MIN_PAIRS = 10
# These ratings are within a position, while their raw means also repeat just because a player keeps his position.
_POSITION_RELATIVE_ROLES = ("receiver", "rusher")
_WITHIN_POSITION_VARIANT = "raw mean within position"


def score_across_seasons(
    ratings: pd.DataFrame,
    unpooled: pd.DataFrame,
    war: pd.DataFrame,
    levels: pd.DataFrame,
    games: pd.DataFrame,
    passer_trials: pd.DataFrame,
    player_trials: pd.DataFrame,
) -> AssetOutput:
    """Return `model_scores` for the seasons from `FIRST_SCORED_SEASON`.

    The arguments hold every season of `player_ratings`, `unpooled_ratings`, `player_war`, `replacement_levels`,
    `games`, `projection_trials` and `player_projection_trials`.
    """
    ratings, war, passer_trials, player_trials = (
        rows[rows["season"] >= FIRST_SCORED_SEASON] for rows in (ratings, war, passer_trials, player_trials)
    )
    scores = [
        *score_year_to_year(ratings),
        *score_war(war, ratings, unpooled, levels, games),
        *score_trials(passer_trials),
        *score_player_trials(player_trials),
    ]
    if not scores:
        return AssetOutput(note=f"Ratings are scored once a completed season from {FIRST_SCORED_SEASON} on is loaded.")
    return AssetOutput({"model_scores": pd.DataFrame(scores)})


def score_year_to_year(ratings: pd.DataFrame) -> list[Score]:
    """Return for each role of `ratings` the year-to-year correlation, and the RMSE for the next season's raw mean."""
    rows = ratings[ratings["plays"] >= ratings["role"].map(QUALIFYING_PLAYS)]
    rows = rows.assign(above=rows["raw"] - rows["average"])
    paired = rows.merge(rows.assign(season=rows["season"] - 1), on=["season", "role", "id"], suffixes=("", "_next"))
    scores = []
    for role, pairs in paired.groupby("role"):
        if len(pairs) < _MIN_PAIRS:
            continue
        model, count = f"player_ratings {role}", len(pairs)
        split = f"{format_season_range(pd.concat([pairs['season'], pairs['season'] + 1]))}, each season to the next"
        variants: dict[str, tuple[str, str | None]] = {"raw mean": ("raw", None), "rating": ("rating", "raw mean")}
        if role in _POSITION_RELATIVE_ROLES:
            variants |= {_WITHIN_POSITION_VARIANT: ("above", None), "rating": ("rating", _WITHIN_POSITION_VARIANT)}
        for variant, (column, baseline) in variants.items():
            correlation = pairs[column].corr(pairs[f"{column}_next"])
            scores.append(Score(model, variant, "correlation", split, correlation, count, baseline, "higher"))
        predictions = {"league mean": 0, "raw mean": pairs["above"], "rating": pairs["rating"]}
        for variant, prediction in predictions.items():
            error = compute_rmse(pairs["above_next"], prediction, pairs["plays_next"])
            baseline = "league mean" if variant == "rating" else None  # the raw mean is far easier to beat
            scores.append(Score(model, variant, "rmse", split, error, count, baseline))
    return [score for score in scores if pd.notna(score.value)]
