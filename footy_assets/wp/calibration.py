"""The regression that turns the solved game's logit into a forecast for two real teams.

logit(wp) = z + Σ_j β_j(t) · x_j, where z is the solved logit, x the `TERMS`, and β_j is piecewise linear in the game
clock t. Every β_j is 0 at the end of the game, where z alone is right. `calibration_fit` keeps the sum monotone.
"""

import numpy as np

from footy_assets.field.rules import TWO_MINUTE_WARNING_SECONDS
from footy_assets.wp.clock import get_effective_seconds
from footy_assets.wp.grid import compute_node_weights
from footy_assets.wp.states import FIRST_HALF, HALF_SECONDS, OVERTIME, SECOND_HALF, GameStates

REFIT_COUNT = 20
KNOT_SECONDS = np.array([0, 40, 120, 420, 900, 1800, 3600])  # left in regulation; overtime has one more coefficient
_OVERTIME_RAMP_SECONDS = 300  # overtime's coefficients fall to 0 over this many seconds
_CENTRAL_LOGIT = 1.5
TERMS = ("spread", "home", "central_logit", "tail_logit", "receives_kickoff", "possession", "field_position")


def depends_on_overtime(snaps: GameStates) -> np.ndarray:
    """Return whether each snap is tied so late that it takes part of overtime's spread and home effects."""
    return (snaps.half == SECOND_HALF) & (snaps.lead == 0) & (snaps.seconds < KNOT_SECONDS[1])


def build_design(snaps: GameStates, logits: np.ndarray) -> np.ndarray:
    """Return a row for each of `snaps`, whose solved `logits` are given, and a column for each knot and term."""
    is_overtime, seconds = snaps.half == OVERTIME, get_effective_seconds(snaps)
    knot_weights = compute_node_weights(get_game_seconds(snaps), KNOT_SECONDS)
    # The first knot has no coefficients, so its column holds overtime's.
    final_weight = knot_weights[:, 0] * depends_on_overtime(snaps)
    knot_weights[:, 0] = 0
    knot_weights[is_overtime] = 0
    knot_weights[is_overtime, 0] = np.minimum(seconds[is_overtime] / _OVERTIME_RAMP_SECONDS, 1)

    central = np.clip(logits, -_CENTRAL_LOGIT, _CENTRAL_LOGIT)
    time_to_score = np.minimum(seconds / TWO_MINUTE_WARNING_SECONDS, 1)
    terms = {
        "spread": np.nan_to_num(snaps.spread) / 7,
        "home": snaps.home,
        "central_logit": central,
        "tail_logit": logits - central,
        "receives_kickoff": snaps.receives_kickoff * (snaps.half == FIRST_HALF),
        "possession": time_to_score,
        "field_position": time_to_score * (75 - snaps.yardline_100) / 50,
    }
    values = np.stack([terms[name] for name in TERMS], dtype=float)
    design = knot_weights.T.astype(float, order="C")[:, None] * values
    design[0, :2] += final_weight * values[:2]  # spread and home
    return design.reshape(-1, len(logits)).T


def get_game_seconds(states: GameStates) -> np.ndarray:
    """Return the seconds left in regulation, or in overtime."""
    return states.seconds + HALF_SECONDS * (states.half == FIRST_HALF)
