"""Synthetic place kicks with planted effects."""

import numpy as np
import pandas as pd
from scipy.special import expit

KICKER_COUNT = 24
KICKER_EFFECTS = np.linspace(-0.5, 0.5, KICKER_COUNT)  # log odds


def compute_true_log_odds(distance, season=2024, wind=8.0, is_denver=False):
    """Return the planted log odds of the average kicker outdoors. They differ from the model's priors."""
    conditions = 0.06 * (season - 2024) - 0.03 * (wind - 8) + 0.5 * is_denver
    return 1.4 - 3.6 * np.log(distance / 40) - 0.7 * (np.maximum(distance - 50, 0) / 10) ** 2 + conditions


def simulate_kicks(seasons=range(2019, 2025), kicks_per_season=2000, seed=0):
    """Return plays that are all place kicks. Only the better half of the kickers attempt 50 yards or more."""
    generator = np.random.default_rng(seed)
    season = np.repeat(list(seasons), kicks_per_season)
    count = len(season)
    kicker, week = generator.integers(KICKER_COUNT, size=count), generator.integers(1, 18, count)
    is_extra_point, is_denver = generator.random(count) < 0.2, generator.random(count) < 0.1
    distance = np.where(is_extra_point, 33, generator.integers(19, np.where(KICKER_EFFECTS[kicker] > 0, 59, 50)))
    wind = generator.uniform(0, 20, count)
    log_odds = compute_true_log_odds(distance, season, wind, is_denver) + KICKER_EFFECTS[kicker] + 0.3 * is_extra_point
    is_good = generator.random(count) < expit(log_odds)
    return pd.DataFrame(
        {
            "season": season,
            "season_type": "REG",
            "week": week,
            "game_id": [f"{year}_{number}" for year, number in zip(season, week, strict=True)],
            "home_team": np.where(is_denver, "DEN", "KC"),
            "posteam": [f"T{index}" for index in kicker],
            "play_type": np.where(is_extra_point, "extra_point", "field_goal"),
            "yardline_100": distance - 18.0,
            "field_goal_result": np.where(is_extra_point, None, np.where(is_good, "made", "missed")),
            "extra_point_result": np.where(is_extra_point, np.where(is_good, "good", "failed"), None),
            "roof": "outdoors",
            "wind": wind,
            "kicker_player_id": [f"K{index:02d}" for index in kicker],
        }
    )
