"""Backtest of receivers' and rushers' projections against the rest of the season, with simpler baselines."""

import numpy as np
import pandas as pd

from footy_assets.ratings.backtest import compute_coverage, compute_rmse_difference_se, format_season_range
from footy_assets.ratings.league import SUM_COLUMNS, compute_moments
from footy_assets.ratings.plays import QUALIFYING_PLAYS
from footy_assets.stats.scores import Score, compute_rmse

CUTOFF_WEEKS = (0, 9)
# The baseline is Σ decay^k × EPA above the position / (Σ decay^k × plays + prior plays), over k seasons back.
_BASELINE_DECAY = 0.7
_BASELINE_PRIOR_PLAYS = {"receiver": 230, "rusher": 600}  # chosen on 1999 to 2014
_POSITION_MEAN, _DECAYED_MEAN = "position mean", "decayed mean"


def build_player_trials(
    season: int, current: pd.DataFrame, earlier: pd.DataFrame, projections: pd.DataFrame
) -> pd.DataFrame:
    """Return the rows of `player_projection_trials` for `season`, without the `season` column.

    `current` and `earlier` are `player_weeks` of that season and of those before it, and `projections` is its
    `player_projections`. A trial is a returning player with `QUALIFYING_PLAYS` in the role after the cutoff week.
    """
    if current.empty or earlier.empty:
        return pd.DataFrame()
    trials = [
        _build_cutoff_trials(season, week, current, earlier).assign(counts_aborted_snaps=False) for week in CUTOFF_WEEKS
    ]
    # `plays.is_designed_run` includes aborted snaps, so the same rusher projections are also scored with them.
    all_runs = (rows[rows["role"] != "receiver"].assign(role="rusher") for rows in (current, earlier))
    trials.append(_build_cutoff_trials(season, 0, *all_runs).assign(counts_aborted_snaps=True))
    return pd.concat(trials).merge(projections[["week", "role", "player_id", "projection", "sd"]])


def _build_cutoff_trials(season: int, week: int, current: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    rows = _sum_above_position(current[current["week"] > week])
    rows = rows[rows["plays"] >= rows["role"].map(QUALIFYING_PLAYS)]
    rows = rows.merge(earlier[["role", "player_id"]].drop_duplicates())
    past = _sum_above_position(pd.concat([earlier, current[current["week"] <= week]]))
    rows = rows.join(_compute_decayed_means(past, season), on=["role", "player_id"])
    return rows.assign(
        week=week,
        later_plays=rows["plays"],
        actual=rows["excess_total"] / rows["plays"],
        noise_sd=np.sqrt(rows["play_variance"] / rows["plays"]),
    )


def score_player_trials(trials: pd.DataFrame) -> list[Score]:
    """Return scores for each role and week of `trials` (`player_projection_trials`), weighted by remaining plays."""
    scores = []
    groups = trials.assign(position_mean=0.0).groupby(["role", "week", "counts_aborted_snaps"])
    for (role, week, counts_aborted_snaps), rows in groups:
        model, weights, count = f"player_projections {role}", rows["later_plays"], len(rows)
        split = f"{format_season_range(rows['season'])} {f'after week {week}' if week else 'preseason'}"
        split += ", with aborted snaps" if counts_aborted_snaps else ""
        for variant, column, baseline in (
            (_POSITION_MEAN, "position_mean", None),
            (_DECAYED_MEAN, "decayed_mean", None),
            ("projection", "projection", _POSITION_MEAN),
        ):
            rmse = compute_rmse(rows["actual"], rows[column], weights)
            scores.append(Score(model, variant, "rmse", split, rmse, count, baseline))
        for variant, metric, value in (
            ("projection", "se_of_gap", compute_rmse_difference_se(rows, "position_mean")),
            ("projection", "coverage_90", compute_coverage(rows)),
            ("sampling noise alone", "rmse", compute_rmse(rows["noise_sd"], 0, weights)),
        ):
            scores.append(Score(model, variant, metric, split, value, count, better="neither"))
    return scores


def _sum_above_position(weeks: pd.DataFrame) -> pd.DataFrame:
    """Return by season, role and player his `plays`, their `excess_total` over his position, and a play's variance."""
    group = ["season", "role", "position"]
    rows = weeks.groupby([*group, "player_id"], as_index=False)[SUM_COLUMNS].sum()
    totals = rows.groupby(group)[SUM_COLUMNS].transform("sum")
    mean, variance = compute_moments(totals["plays"], totals["total"], totals["squares"])
    return rows.assign(excess_total=rows["total"] - rows["plays"] * mean, play_variance=variance)


def _compute_decayed_means(past: pd.DataFrame, season: int) -> pd.Series:
    weights = _BASELINE_DECAY ** (season - 1 - past["season"])
    sums = past[["excess_total", "plays"]].mul(weights, axis=0).groupby([past["role"], past["player_id"]]).sum()
    prior_plays = sums.index.get_level_values("role").map(_BASELINE_PRIOR_PLAYS).to_numpy()
    return (sums["excess_total"] / (sums["plays"] + prior_plays)).rename("decayed_mean")
