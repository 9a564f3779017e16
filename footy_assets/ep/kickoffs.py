"""The value of receiving a kickoff, estimated from the season's own kickoffs."""

import numpy as np
import pandas as pd

from footy_assets.ep.model import EpModel
from footy_assets.field.rules import get_typical_kickoff_yardline

_YARDLINE_GRID = np.arange(95, 45, -5)  # yardline_100, in increasing order of EP
_PRIOR_KICKOFF_COUNT = 30  # the weight of the prior yard line, which is the whole estimate in week 1


def build_first_down_states(kickoffs: pd.DataFrame, yardline_100: np.ndarray | float) -> pd.DataFrame:
    """Return the receiver's first and 10 at `yardline_100`, with the clock and timeouts of each of `kickoffs`."""
    return kickoffs.assign(down=1, ydstogo=10, yardline_100=yardline_100)


def estimate_receiving_yardlines(
    kickoffs: pd.DataFrame, points_after: np.ndarray, model: EpModel, is_complete: bool
) -> np.ndarray:
    """Return, for each of `kickoffs`, the `yardline_100` at which first and 10 is worth the mean of `points_after`.

    `points_after` is the receiver's EP or score after each kickoff, and NaN where it was kicked again. Unless the
    season `is_complete`, only earlier weeks are averaged, so that new games never change an earlier kickoff's value.
    """
    grid_points = np.column_stack(
        [model.predict_expected_points(build_first_down_states(kickoffs, float(line))) for line in _YARDLINE_GRID]
    )
    weeks, yardlines = kickoffs.week.to_numpy(), get_typical_kickoff_yardline(kickoffs.season).astype(float)
    for week in np.unique(weeks):
        in_sample = ~np.isnan(points_after) & (is_complete | (weeks < week))
        if count := in_sample.sum():
            estimate = np.interp(points_after[in_sample].mean(), grid_points[in_sample].mean(axis=0), _YARDLINE_GRID)
            yardlines[weeks == week] += (estimate - yardlines[weeks == week]) * count / (count + _PRIOR_KICKOFF_COUNT)
    return yardlines
