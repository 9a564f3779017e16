"""Field coordinates and plane geometry, in the tracking files' conventions.

x runs from 0 to 120 along the field, end zones included, and y from 0 to 53.3 across it. A heading (`dir`, `o`) is in
degrees clockwise from the +y axis, so 90 points along +x. After normalization, the team with the ball moves toward
+x, and its right hand is toward y = 0.
"""

import numpy as np
from numpy.typing import ArrayLike

LENGTH = 120.0
WIDTH = 160 / 3
END_ZONE = 10.0
MIDDLE = WIDTH / 2
HASH_OFFSET = 18.5 / 3 / 2  # yards from the middle; the hash marks are 18 feet 6 inches apart
FRAMES_PER_SECOND = 10


def normalize_position(x: ArrayLike, y: ArrayLike, leftward: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return `x` and `y` in yards, rotated 180° about the field's centre where `leftward` is true."""
    x, y = _to_float_array(x), _to_float_array(y)
    return np.where(leftward, LENGTH - x, x), np.where(leftward, WIDTH - y, y)


def normalize_heading(heading: ArrayLike, leftward: ArrayLike) -> np.ndarray:
    """Return `heading` in degrees, rotated 180° where `leftward` is true."""
    return (_to_float_array(heading) + np.where(leftward, 180, 0)) % 360


def reflect_y(y: ArrayLike) -> np.ndarray:
    """Return `y` in yards, reflected about the middle of the field."""
    return WIDTH - _to_float_array(y)


def reflect_heading(heading: ArrayLike) -> np.ndarray:
    """Return `heading` in degrees, reflected as `reflect_y` reflects positions."""
    return (180 - _to_float_array(heading)) % 360


def compute_lateral_offset(y: ArrayLike) -> np.ndarray:
    """Return the yards from the middle of the field to `y`, positive to the right of the team with the ball."""
    return MIDDLE - _to_float_array(y)


def compute_yardline_100(x: ArrayLike) -> np.ndarray:
    """Return the yards from `x` to the goal line that the team with the ball attacks."""
    return LENGTH - END_ZONE - _to_float_array(x)


def compute_heading(dx: ArrayLike, dy: ArrayLike) -> np.ndarray:
    """Return the heading of the displacement (`dx`, `dy`), in degrees from 0 to 360."""
    return np.degrees(np.arctan2(_to_float_array(dx), _to_float_array(dy))) % 360


def compute_components(length: ArrayLike, heading: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the x and y components of a vector with this `length` and `heading` (degrees)."""
    radians = np.radians(_to_float_array(heading))
    return _to_float_array(length) * np.sin(radians), _to_float_array(length) * np.cos(radians)


def compute_angle_between(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """Return the smaller angle between the headings `first` and `second`, from 0 to 180 degrees."""
    return np.abs((_to_float_array(first) - _to_float_array(second) + 180) % 360 - 180)


def compute_distance(x: ArrayLike, y: ArrayLike, to_x: ArrayLike, to_y: ArrayLike) -> np.ndarray:
    """Return the Euclidean distance from (`x`, `y`) to (`to_x`, `to_y`)."""
    return np.hypot(_to_float_array(to_x) - _to_float_array(x), _to_float_array(to_y) - _to_float_array(y))


def compute_projection_fraction(
    x: ArrayLike, y: ArrayLike, from_x: ArrayLike, from_y: ArrayLike, to_x: ArrayLike, to_y: ArrayLike
) -> np.ndarray:
    """Return the projection of (`x`, `y`) onto a line: 0 at `from`, 1 at `to`, and 0 if those coincide."""
    dx, dy = _to_float_array(to_x) - _to_float_array(from_x), _to_float_array(to_y) - _to_float_array(from_y)
    dot = (_to_float_array(x) - _to_float_array(from_x)) * dx + (_to_float_array(y) - _to_float_array(from_y)) * dy
    return dot / np.maximum(dx**2 + dy**2, np.finfo(float).tiny)


def compute_distance_to_segment(
    x: ArrayLike, y: ArrayLike, from_x: ArrayLike, from_y: ArrayLike, to_x: ArrayLike, to_y: ArrayLike
) -> np.ndarray:
    """Return the distance from (`x`, `y`) to the nearest point of the segment between `from` and `to`."""
    fraction = compute_projection_fraction(x, y, from_x, from_y, to_x, to_y).clip(0, 1)
    nearest_x = _to_float_array(from_x) + fraction * (_to_float_array(to_x) - _to_float_array(from_x))
    nearest_y = _to_float_array(from_y) + fraction * (_to_float_array(to_y) - _to_float_array(from_y))
    return compute_distance(x, y, nearest_x, nearest_y)


def _to_float_array(values: ArrayLike) -> np.ndarray:
    return np.asarray(values, dtype=float)
