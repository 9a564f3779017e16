"""Whether a rating repeats, and whether it measures the player rather than his situation."""

from typing import Literal

import numpy as np
import pandas as pd

from footy_assets.stats.scores import Score
from footy_assets.stats.splits import assign_game_folds

METRICS = ("yards_closed_over_expected", "ctve_pct")
SITUATION_COLUMNS = ("flight_time", "start_distance")
MIN_FLIGHTS_PER_HALF = 20
SPLIT_COUNT = 20  # one split's correlation varies by about .04
MIN_PLAYER_COUNT = 10


def compute_reliability_scores(flights: pd.DataFrame, season: int) -> list[Score]:
    """Return each metric's split-half reliability and correlations with the situation, on `season`'s `flights`."""
    scores = []

    def add_score(
        metric: str, name: str, split: str, value: float, n: int, better: Literal["higher", "neither"]
    ) -> None:
        if np.isfinite(value):
            scores.append(Score("closing_ratings", metric, name, f"{season} {split}", value, n, better=better))

    for metric in METRICS:
        rated = flights.dropna(subset=[metric, "position_group"])
        if rated.empty:
            continue
        add_score(
            metric,
            "split_half_reliability",
            "halves of the games",
            *compute_split_half_reliability(rated, metric),
            "higher",
        )
        for name in SITUATION_COLUMNS:
            correlation = rated[[metric, name]].corr().iloc[0, 1]
            add_score(
                metric, f"correlation_with_{name}", "held-out games, all flights", correlation, len(rated), "neither"
            )
    return scores


def compute_split_half_reliability(flights: pd.DataFrame, metric: str) -> tuple[float, int]:
    """Return the within-group correlation of players' mean `metric` in two halves of the games, and their count.

    Both are averaged over random splits. The correlation is NaN if any split has too few players.
    """
    correlations, players = [], []
    for seed in range(SPLIT_COUNT):
        half = assign_game_folds(flights.old_game_id, 2, seed)
        halves = flights.groupby([flights.position_group, flights.nfl_id, half])[metric].agg(["mean", "size"])
        means = halves["mean"].where(halves["size"] >= MIN_FLIGHTS_PER_HALF).unstack().reindex(columns=[0, 1]).dropna()
        if len(means) < MIN_PLAYER_COUNT:
            return np.nan, 0
        correlations.append((means - means.groupby(level=0).transform("mean")).corr().iloc[0, 1])
        players.append(len(means))
    return float(np.mean(correlations)), round(np.mean(players))
