"""Backtest of passer projections against rest-of-season EPA, with simpler baselines."""

import numpy as np
import pandas as pd

from footy_assets.ratings.plays import can_be_rated
from footy_assets.stats.multilevel import fit_multilevel
from footy_assets.stats.scores import Z90, Score, compute_rmse

CUTOFF_WEEKS = (4, 9)
MIN_REMAINING_PLAYS = 100
_POOLED_VARIANT = "lecture's pooled model"
# Each variant's column in `projection_trials`, and the variant that it should beat.
_VARIANTS = {
    "raw mean": ("raw", None),
    "league mean": ("league_mean", None),
    _POOLED_VARIANT: ("pooled", "raw mean"),
    "default settings": ("untuned", _POOLED_VARIANT),
    "projection": ("projection", _POOLED_VARIANT),
}


def build_trials(plays: pd.DataFrame, projections: pd.DataFrame) -> pd.DataFrame:
    """Return one season's rows of `projection_trials`, for each week in `CUTOFF_WEEKS`.

    `plays` holds one basis of the season's plays, and `projections` its projections by `player_id` and `week`. The raw
    mean of a passer with no plays before the cutoff is the league mean.
    """
    trials = []
    for week in CUTOFF_WEEKS:
        past, remaining = plays[plays["week"] <= week], plays[plays["week"] > week]
        rows = remaining.groupby("player_id")["epa"].agg(later_plays="size", actual="mean").reset_index()
        rows = rows[rows["later_plays"] >= MIN_REMAINING_PLAYS]
        if rows.empty or not can_be_rated(past, "player_id"):
            continue
        league_mean = past["epa"].mean()
        rows = rows.assign(
            week=week,
            raw=rows["player_id"].map(past.groupby("player_id")["epa"].mean()).fillna(league_mean),
            league_mean=league_mean,
            pooled=fit_multilevel("epa ~ (1|player_id)", past).predict(rows),
            noise_sd=remaining["epa"].std() / np.sqrt(rows["later_plays"]),
        )
        trials.append(rows.merge(projections, on=["player_id", "week"]))
    return pd.concat(trials) if trials else pd.DataFrame()


def score_trials(trials: pd.DataFrame) -> list[Score]:
    """Return scores for each basis and week of `trials` (`projection_trials`), weighted by remaining plays."""
    scores = []
    for (basis, week), rows in trials.groupby(["basis", "week"]):
        model, weights = f"passer_projections per {basis}", rows["later_plays"]
        split = f"{format_season_range(rows['season'])} after week {week}"
        for variant, (column, baseline) in _VARIANTS.items():
            error = compute_rmse(rows["actual"], rows[column], weights)
            scores.append(Score(model, variant, "rmse", split, error, len(rows), baseline))
        noise_rmse = compute_rmse(rows["noise_sd"], 0, weights)
        difference_se = compute_rmse_difference_se(rows, "pooled")
        scores += [
            Score(model, "projection", "se_of_gap", split, difference_se, len(rows), better="neither"),
            Score(model, "sampling noise alone", "rmse", split, noise_rmse, len(rows), better="neither"),
            Score(model, "projection", "coverage_90", split, compute_coverage(rows), len(rows), better="neither"),
        ]
    return scores


def compute_rmse_difference_se(rows: pd.DataFrame, baseline: str) -> float:
    """Return the delta-method standard error of RMSE(projection) − RMSE(column `baseline`) in the trials `rows`."""
    shares = rows["later_plays"] / rows["later_plays"].sum()
    projection_errors, baseline_errors = ((rows["actual"] - rows[column]) ** 2 for column in ("projection", baseline))
    differences = projection_errors - baseline_errors
    return float(
        np.linalg.norm(shares * (differences - shares @ differences))
        / (np.sqrt(shares @ projection_errors) + np.sqrt(shares @ baseline_errors))
    )


def compute_coverage(rows: pd.DataFrame) -> float:
    """Return the fraction of the trials `rows` that fall in the 90% interval, widened by their sampling noise."""
    return float(((rows["actual"] - rows["projection"]).abs() <= Z90 * np.hypot(rows["sd"], rows["noise_sd"])).mean())


def format_season_range(seasons: pd.Series) -> str:
    """Return the range of `seasons` as "2020-2024", or "2024" for one season."""
    return "-".join(map(str, sorted({seasons.min(), seasons.max()})))
