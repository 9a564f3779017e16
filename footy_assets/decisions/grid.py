"""Advice on a grid of states, for the fourth-down card, the two-point chart and the report's calculator."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from footy_assets.decisions.fourth_down import summarize_fourth_downs
from footy_assets.decisions.models import DecisionModels
from footy_assets.decisions.options import compute_option_values
from footy_assets.decisions.two_point import evaluate_two_point_states
from footy_assets.field.clock import QUARTER_SECONDS
from footy_assets.wp.states import build_states

_SITUATION_COLUMNS = ["posteam_timeouts_remaining", "defteam_timeouts_remaining", "score_differential"]
_SITUATIONS_PER_BATCH = 32  # keeps the arrays of a batch in the processor's cache


class ClockPoint(NamedTuple):
    """A time of the game, and the timeout counts that the grid covers for each team at that time."""

    quarter: int
    seconds: int  # left in the quarter
    timeout_counts: tuple[int, ...] = (3,)


CLOCK_POINTS = (
    ClockPoint(1, 450),
    *(ClockPoint(2, seconds) for seconds in (600, 240, 120, 30)),
    *(ClockPoint(3, seconds) for seconds in (720, 300)),
    *(ClockPoint(4, seconds) for seconds in (840, 600, 420)),
    *(ClockPoint(4, seconds, (0, 1, 2, 3)) for seconds in (300, 180, 120, 60, 20)),
)
LEADS = tuple(range(-17, 18))
YARDLINES = (*range(1, 61), *range(65, 96, 5), 99)
DISTANCES = (*range(1, 11), 15, 20)


def compute_fourth_down_grid(
    models: DecisionModels, clock_point: ClockPoint, leads: Sequence[int] = LEADS
) -> pd.DataFrame:
    """Return `compute_fourth_down_cards` for each pair of timeout counts of `clock_point` and each of `leads`.

    The teams are even, the site is neutral, and the season and the kicking conditions are the defaults.
    """
    return compute_fourth_down_cards(models, _list_situations(clock_point, leads), label_columns=_SITUATION_COLUMNS)


def compute_two_point_grid(
    models: DecisionModels, clock_point: ClockPoint, leads: Sequence[int] = LEADS
) -> pd.DataFrame:
    """Return the try's advice for each pair of timeout counts of `clock_point` and each of `leads`, after the six."""
    situations = _list_situations(clock_point, leads)
    return situations[_SITUATION_COLUMNS].join(evaluate_two_point_states(situations, models))


def compute_fourth_down_cards(
    models: DecisionModels,
    situations: pd.DataFrame,
    yardlines: Sequence[int] = YARDLINES,
    distances: Sequence[int] = DISTANCES,
    label_columns: Sequence[str] = (),
) -> pd.DataFrame:
    """Return the advice for each row of `situations`, each of `yardlines` and each possible one of `distances`.

    `situations` are valid states without a yard line or a distance. They must share their season, spread and kicking
    conditions. The result has their `label_columns`, `yardline_100`, `ydstogo` and the columns of
    `summarize_fourth_downs`.
    """
    yardline = np.array(yardlines, np.float32)[None, :, None]
    ydstogo = np.array(distances, np.float32)[None, None, :]
    all_states = build_states(situations, models.wp.latest_season)
    season, spread = all_states.season[0], all_states.spread[0]
    conditions = situations.iloc[np.zeros(len(yardlines), int)]
    make_by_distances: dict[bytes, np.ndarray] = {}

    def predict_make(kick_distance: np.ndarray) -> np.ndarray:
        if (key := kick_distance.tobytes()) not in make_by_distances:
            make_by_distances[key] = models.predict_kick(kick_distance, conditions)
        return make_by_distances[key]

    cells = pd.MultiIndex.from_product([yardlines, distances], names=["yardline_100", "ydstogo"]).to_frame(index=False)
    batches = []
    for start in range(0, len(situations), _SITUATIONS_PER_BATCH):
        states = all_states[start : start + _SITUATIONS_PER_BATCH, None, None].replace(season=season, spread=spread)
        batches.append(summarize_fourth_downs(compute_option_values(models, states, yardline, ydstogo, predict_make)))
    labels = situations[list(label_columns)].merge(cells, how="cross")
    rows = pd.concat([labels, pd.concat(batches, ignore_index=True)], axis=1)
    return rows[rows.ydstogo <= rows.yardline_100].reset_index(drop=True)


def _list_situations(clock_point: ClockPoint, leads: Sequence[int]) -> pd.DataFrame:
    axes = [clock_point.timeout_counts, clock_point.timeout_counts, leads]
    return (
        pd.MultiIndex.from_product(axes, names=_SITUATION_COLUMNS)
        .to_frame(index=False)
        .assign(
            game_half="Half1" if clock_point.quarter <= 2 else "Half2",
            half_seconds_remaining=clock_point.seconds + QUARTER_SECONDS * (clock_point.quarter % 2),
        )
    )
