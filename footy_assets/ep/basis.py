"""The basis functions of a game state. Each of the seven logits is a weighted sum of them."""

import numpy as np

from footy_assets.ep.states import HALF_SECONDS, ModelInputs

MAX_DISTANCE = 40  # yards to go; about one snap a season has more
_MIN_PLAY_SECONDS = 3  # with this much time or less, untimed downs included, there is exactly one play left
TIMEOUT_FUNCTION_COUNT = 8  # the last rows of the basis; no other row depends on timeouts


def compute_basis(inputs: ModelInputs) -> np.ndarray:
    """Return the basis of `inputs`, with shape (basis functions, states). The first row is the intercept.

    Each function's scale sets its prior variance, since they share one ridge penalty.
    """
    yardline, seconds = inputs["yardline"], np.maximum(inputs["seconds"], _MIN_PLAY_SECONDS)
    # Down and distance matter only while there is time for another play.
    has_next_play = 1 - np.exp(-((seconds / 8) ** 2))
    first, second, third, fourth = (has_next_play * (inputs["down"] == down) for down in (1, 2, 3, 4))
    down_fraction = has_next_play * (inputs["down"] - 1) / 3
    distance = has_next_play * np.log(np.clip(inputs["distance"], 1, MAX_DISTANCE) / 8)
    field_position = (50 - yardline) / 50
    # A yard matters most beside either goal line, so the spline knots are densest there.
    warped_yardline = 0.5 * yardline / 100 + 0.5 * np.log((yardline + 2) / (108 - yardline) * 54) / np.log(
        np.float32(688.5)
    )
    fine_splines, coarse_splines = _compute_splines(warped_yardline, 10), _compute_splines(warped_yardline, 5)
    kick_range = 1 / (1 + np.exp((yardline - 38) / 4))
    goal_line = np.exp(-yardline / 6)
    goal_to_go = np.exp(-np.maximum(yardline - inputs["distance"], 0) / 3)
    # Exponential decays in the time left, named by their time constants.
    decay_8s, decay_25s, decay_70s, decay_180s, decay_450s = (np.exp(-seconds / s) for s in (8, 25, 70, 180, 450))
    elapsed = 1 - seconds / HALF_SECONDS
    # Yards outside field goal range per second left, with 3 s added to avoid dividing by zero.
    required_pace = np.log1p(np.maximum(yardline - 38, 0) / (seconds + 3))
    first_half, second_half, overtime = inputs["first_half"], inputs["second_half"], inputs["overtime"]
    # Signed so that a higher value favours the offense.
    timeout_advantages = [-2 / 3 * inputs["timeouts_used"], 2 / 3 * inputs["opp_timeouts_used"]]
    one = np.ones_like(field_position)

    interactions = [
        ([one], [one, 3 * field_position, *fine_splines, goal_to_go, 0.3 * inputs["home"], 0.3 * inputs["indoors"]]),
        ([np.exp((yardline - 100) / 4)], [8 * one, 5 * down_fraction]),
        ([3 * goal_line], [one, distance, down_fraction, fourth]),
        ([3 * fourth], [inputs["distance"] <= 1, np.exp(-(((yardline - 36) / 4) ** 2))]),
        ([first, second, third, fourth], [one, distance, distance**2 / 2]),
        ([down_fraction, distance, down_fraction * distance, fourth, fourth * distance], coarse_splines),
        ([third, 3 * third * distance, 3 * fourth, 3 * fourth * distance], [kick_range]),
        ([10 * decay_8s, 10 * decay_25s, 10 * decay_70s, 10 * decay_180s, 10 * decay_450s, 10 * elapsed], [one]),
        (
            [3 * decay_8s, 3 * decay_25s, 3 * decay_70s, 3 * decay_180s],
            [field_position, kick_range, goal_line, down_fraction],
        ),
        ([decay_70s, decay_450s], [fourth, fourth * kick_range, down_fraction * distance]),
        ([decay_450s, elapsed], [field_position, down_fraction]),
        ([5 * first_half * decay_8s, 5 * first_half * decay_25s], [kick_range, goal_line, np.exp(-yardline / 2)]),
        ([10 * first_half * decay_8s], [one, required_pace]),
        ([second_half], [one, 2 * decay_25s, 2 * decay_180s, decay_450s, 2 * decay_180s * field_position]),
        ([second_half * decay_180s], [fourth, 2 * kick_range]),
        ([overtime], [2 * one, field_position, kick_range, decay_180s, 2 * goal_line, 2 * decay_450s * kick_range]),
        # Few games have these rules, and the snaps of one overtime share a label, so the scales are small.
        ([inputs["sudden_death"], 0.15 * inputs["both_possess"]], [2 * one, 2 * kick_range, field_position]),
        ([0.3 * inputs["playoff_overtime"]], [one]),
        ([10 * required_pace], [one]),
        ([inputs["age"]], [one, field_position, fourth * kick_range, inputs["home"]]),
        ([inputs["age"]], [2 * decay_70s, 2 * decay_180s, decay_450s, second_half * decay_180s]),
        (timeout_advantages, [first_half * decay_25s, first_half * decay_180s]),
        (timeout_advantages, [(1 - first_half) * decay_25s, (1 - first_half) * decay_180s]),
    ]
    pairs = [(left, right) for lefts, rights in interactions for left in lefts for right in rights]
    basis = np.empty((len(pairs), len(field_position)), dtype=np.float32)
    for row, (left, right) in zip(basis, pairs, strict=True):
        np.multiply(left, right, out=row)
    return basis


def _compute_splines(position: np.ndarray, count: int) -> list[np.ndarray]:
    """Return `count` cubic B-splines of `position`, with centres evenly spaced from 0 to 1."""
    knot_distances = np.abs(position * (count - 1) - np.arange(count, dtype=np.float32)[:, None])
    outer, inner = np.maximum(2 - knot_distances, 0), np.maximum(1 - knot_distances, 0)
    return list((outer * outer * outer - 4 * inner * inner * inner) / 4)
