"""The demo league's `epa` and `wpa`: small formulas in place of nflfastR's models, applied by nflfastR's rules."""

from typing import Any

import numpy as np
import pandas as pd

EXTRA_POINT_RATE = 0.95
TWO_POINT_RATE = 0.4735
KICKOFF_YARDLINE = 75
FIELD_GOAL_RANGE = 37  # yards from the goal line
FIELD_GOAL_DEPTH = 8  # yards behind the line from which a field goal is kicked

# Expected points on first and 10, and the cost of each later down, at these distances from the goal line.
YARDLINES = (1, 10, 25, 50, 75, 99)
FIRST_DOWN_POINTS = (6.6, 5.4, 4.6, 2.7, 0.95, -0.7)
DOWN_COSTS = {
    2: (0.35, 0.5, 0.5, 0.55, 0.55, 0.4),
    3: (1.15, 1.25, 1.3, 1.5, 1.3, 1.1),
    4: (2.7, 2.3, 2.3, 3.0, 2.55, 2.4),
}
POINTS_PER_YARD_TO_GO = (0.05, 0.08, 0.095, 0.05)  # by down
FINAL_MARGIN_SD = 13.5


def compute_field_goal_probability(yardline: Any) -> Any:
    """Return the make probability from `yardline` (`yardline_100`): 1 / (1 + exp(0.105 × yardline − 4.3))."""
    return 1 / (1 + np.exp(0.105 * yardline - 4.3))


def compute_expected_points(down: Any, ydstogo: Any, yardline: Any, half_seconds: Any) -> np.ndarray:
    """Return EP by interpolation in `yardline`, less costs for `down` and `ydstogo`, decayed by `half_seconds`."""
    points = np.interp(yardline, YARDLINES, FIRST_DOWN_POINTS)
    for cost_down, costs in DOWN_COSTS.items():
        points -= (down == cost_down) * np.interp(yardline, YARDLINES, costs)
    extra_yards = np.minimum(ydstogo, 25) - np.minimum(yardline, 10)
    points -= np.interp(down, (1, 2, 3, 4), POINTS_PER_YARD_TO_GO) * extra_yards
    # As `half_seconds` approaches 0, EP approaches that of a field goal from `yardline`.
    time_weight = 1 - np.exp(-half_seconds / (25 + yardline))
    return time_weight * points + (1 - time_weight) * 3 * compute_field_goal_probability(yardline) * (
        yardline <= FIELD_GOAL_RANGE
    )


def compute_play_values(plays: pd.DataFrame) -> pd.DataFrame:
    """Return `epa`, `success`, `wp` and `wpa` for each row of `plays`, which holds complete games in play order."""
    live_plays = plays[plays.posteam.notna() & plays.play_type.notna()]
    home_sign = pd.Series(np.where(live_plays.posteam_type == "home", 1, -1), live_plays.index)
    is_try = live_plays.down.isna() & (live_plays.play_type != "kickoff")
    is_kneel = live_plays.play_type == "qb_kneel"
    ep = _compute_pre_play_ep(live_plays)

    next_ep = home_sign * (home_sign * ep).groupby([live_plays.game_id, live_plays.game_half]).shift(-1).fillna(0)
    points = live_plays.posteam_score_post - live_plays.defteam_score_post - live_plays.score_differential
    score_value = points + np.sign(points) * live_plays.touchdown
    epa = score_value.where((live_plays.sp == 1) | is_try, next_ep) - ep
    epa = epa.mask(is_kneel & (live_plays.yardline_100 > 50), 0).reindex(plays.index)
    ends_half = plays.desc.isin(["END QUARTER 2", "END QUARTER 4", "END GAME"])
    epa = epa.fillna(0).mask(ends_half)

    # After a try the other team gets the ball.
    margin = home_sign * (live_plays.score_differential + ep - is_try * FIRST_DOWN_POINTS[-2])
    margin_sd = FINAL_MARGIN_SD * np.sqrt((live_plays.game_seconds_remaining + 30) / 3600)
    home_wp = (1 / (1 + np.exp(-1.7 * margin / margin_sd))).reindex(plays.index)
    is_final = plays.desc == "END GAME"
    home_wp = home_wp.mask(is_final, (np.sign(plays.result) + 1) / 2).bfill()
    is_away = plays.posteam_type == "away"
    wpa = (home_wp.shift(-1) - home_wp) * np.where(is_away, -1, 1)
    return pd.DataFrame(
        {
            "epa": epa,
            "success": (epa > 0).astype(float).mask(ends_half),
            "wp": home_wp.mask(is_away, 1 - home_wp).mask(is_final),
            "wpa": wpa.mask(is_final | (plays.play_type == "qb_kneel")),
        }
    )


def _compute_pre_play_ep(live_plays: pd.DataFrame) -> pd.Series:
    yardline, seconds = live_plays.yardline_100.to_numpy(), live_plays.half_seconds_remaining.to_numpy()
    ones = np.ones(len(live_plays))
    make_probability = compute_field_goal_probability(yardline)
    ep_after_miss = compute_expected_points(ones, 10, np.clip(100 - yardline - FIELD_GOAL_DEPTH, 1, 80), seconds)
    cases = [
        (live_plays.play_type == "kickoff", compute_expected_points(ones, 10, KICKOFF_YARDLINE * ones, seconds)),
        (live_plays.play_type == "extra_point", EXTRA_POINT_RATE),
        (live_plays.two_point_attempt == 1, 2 * TWO_POINT_RATE),
        (live_plays.play_type == "field_goal", 3 * make_probability - (1 - make_probability) * ep_after_miss),
        ((live_plays.play_type == "qb_kneel") & (yardline > 50), 0.0),
    ]
    scrimmage_ep = compute_expected_points(live_plays.down.to_numpy(), live_plays.ydstogo.to_numpy(), yardline, seconds)
    return pd.Series(
        np.select([condition for condition, _ in cases], [value for _, value in cases], scrimmage_ep), live_plays.index
    )
