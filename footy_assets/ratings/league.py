"""A group's mean EPA per play across the league, estimated from the plays up to each week."""

from typing import Any

import numpy as np
import pandas as pd

SUM_COLUMNS = ["plays", "total", "squares"]
_MIN_PLAY_VARIANCE = 0.1  # far under any real value; it keeps the gain finite in a group with a single play
_PRIOR_PLAY_COUNT = 4000  # weight of last season in this season's mean, which moves by about 0.025 a year


def estimate_league_by_week(
    cumulative: pd.DataFrame, earlier: pd.DataFrame, default_moments: tuple[float, float]
) -> pd.DataFrame:
    """Return by week the `league` mean EPA, its error variance `league_variance`, and a play's variance `noise`.

    `cumulative` has each player's sums up to each week. The prior is the last season of the weekly sums `earlier`,
    weighted as at most `_PRIOR_PLAY_COUNT` plays, or else the mean and variance in `default_moments`.
    """
    (mean, noise), prior_plays = default_moments, _PRIOR_PLAY_COUNT / 4  # twice the error of last season's mean
    if len(earlier):
        last = earlier.loc[earlier["season"] == earlier["season"].max(), SUM_COLUMNS].sum()
        (mean, noise), prior_plays = compute_moments(*last), min(last["plays"], _PRIOR_PLAY_COUNT)
    sums = cumulative.groupby("week")[SUM_COLUMNS].sum() + prior_plays * np.array([1, mean, noise + mean**2])
    league, noise = compute_moments(sums["plays"], sums["total"], sums["squares"])
    return pd.DataFrame({"league": league, "league_variance": noise / sums["plays"], "noise": noise})


def compute_moments(plays: Any, total: Any, squares: Any) -> tuple[Any, Any]:
    """Return the mean and variance of a play's EPA from the count `plays`, the sum `total` and the sum of `squares`."""
    mean = total / plays
    return mean, np.maximum(squares / plays - mean**2, _MIN_PLAY_VARIANCE)
