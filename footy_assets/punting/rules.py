"""Rules and geometry of a punt. `to_goal` is always yards to the receiving team's goal line."""

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.field.geometry import HASH_OFFSET, MIDDLE

TOUCHBACK_YARD_LINE = 20.0
SAVE_ZONE_YARDS = 2.0  # a ball downed within this distance of the goal line counts as stopped by the coverage
KICK_DEPTH = 10.0  # yards behind the line of scrimmage at which the ball leaves the foot
MIN_FULL_SWING_YARDLINE = 61  # behind the own 40, the end zone does not limit the distance
SNAP_ACROSS = {"left": -HASH_OFFSET, "middle": 0.0, "right": HASH_OFFSET}
PUNT_SECONDS = (7, 9, 11)  # equally likely amounts of game clock that a punt uses
DEFAULT_STATE = {"down": 4, "ydstogo": 10}  # with the default clock of 15:00, the paper's game state
_MAX_FULL_DEPTH_YARDLINE = 95  # the punter lines up 15 yards deep, and the end zone is 10 yards deep


def compute_sideline_crossing(snap_across: ArrayLike, distance: ArrayLike, across: ArrayLike) -> np.ndarray:
    """Return the yards past the line of scrimmage at which a straight flight crosses a sideline.

    The flight runs from (-KICK_DEPTH, `snap_across`) to (`distance`, `across`), in yards. Returns `distance` if it
    lands in bounds.
    """
    snap, distance, across = (np.asarray(values, dtype=float) for values in (snap_across, distance, across))
    snap_offset = snap * np.sign(across)
    in_bounds_fraction = (MIDDLE - snap_offset) / (np.maximum(np.abs(across), MIDDLE) - snap_offset)
    return distance - (1 - in_bounds_fraction) * (distance + KICK_DEPTH)


def compute_flight_length(snap_across: ArrayLike, distance: ArrayLike, across: ArrayLike) -> np.ndarray:
    """Return the yards flown to (`distance`, `across`), less KICK_DEPTH so that it equals `distance` when straight."""
    return np.hypot(np.add(distance, KICK_DEPTH), np.subtract(across, snap_across)) - KICK_DEPTH


def compute_rush(yardline: ArrayLike) -> np.ndarray:
    """Return how far the end line shortens the snap from `yardline`: 0 from the own 5 out, rising to 1 at the own 1."""
    return np.interp(np.asarray(yardline, dtype=float), (_MAX_FULL_DEPTH_YARDLINE, 99), (0, 1))


def classify_hash(snap_across: ArrayLike) -> np.ndarray:
    """Return "left", "middle" or "right" for snaps `snap_across` yards from the middle: the nearest of SNAP_ACROSS."""
    offsets = np.asarray(snap_across, dtype=float)
    return np.select([offsets < -HASH_OFFSET / 2, offsets > HASH_OFFSET / 2], ["left", "right"], "middle")
