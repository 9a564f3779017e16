"""The grid of states on which the game is solved, and the interpolation weights of states between its nodes."""

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.field.rules import OvertimeFormat, get_overtime_format
from footy_assets.wp.states import GameStates, create_states

DISTANCES = np.array([1, 3, 6, 10, 16, 30])
# Closer together where a yard matters most: beside either goal line, and at the edge of field goal range.
YARDLINES = np.array([1, 3, 6, 10, 17, 25, 32, 38, 44, 50, 59, 70, 80, 89, 95, 99])
FIELD_SHAPE = (4, len(DISTANCES), len(YARDLINES))  # down, ydstogo, yardline_100
FIELD_SIZE = int(np.prod(FIELD_SHAPE))
FIRST_DOWNS = slice(3 * len(YARDLINES), 4 * len(YARDLINES))  # flat indices of first and 10, or goal
TIMEOUT_COUNTS = 4

_LARGE_LEADS = np.array([21, 25, 31, 40, 60])
LEADS = np.concatenate([-_LARGE_LEADS[::-1], np.arange(-17, 18), _LARGE_LEADS])

# Overtime replaces the axis of leads by these situations: a second possession that trails by 8, 7, 6 or 3, sudden
# death, and a first possession under the modified and the both-possess format (represented by a season that has each).
OVERTIME_SITUATIONS = {
    "lead": np.array([-8, -7, -6, -3, 0, 0, 0]),
    "overtime_possession": np.array([2, 2, 2, 2, 3, 1, 1]),
    "season": np.array([2025, 2025, 2025, 2025, 2025, 2012, 2025]),
}
SUDDEN_DEATH_SITUATION = 4


def find_grid_cells(values: ArrayLike, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the index of the node at or below each of `values`, and the linear weight of the node above it.

    Values outside the ascending `nodes` are clipped to them.
    """
    position = np.interp(np.asarray(values), nodes, np.arange(len(nodes)))
    index = np.minimum(position.astype(np.intp), len(nodes) - 2)
    return index, (position - index).astype(np.float32)


def compute_node_weights(values: ArrayLike, nodes: np.ndarray) -> np.ndarray:
    """Return linear interpolation weights, with a row for each of `values` and a column for each of `nodes`."""
    index, weight = find_grid_cells(np.atleast_1d(values), nodes)
    weights = np.zeros((len(index), len(nodes)), np.float32)
    rows = np.arange(len(index))
    weights[rows, index], weights[rows, index + 1] = 1 - weight, weight
    return weights


def find_field_corners(states: GameStates) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the flat field index and the weight of the four nodes around each state's distance and yard line.

    The interpolation is linear in `yardline_100` and in the logarithm of `ydstogo`.
    """
    distance, distance_weight = find_grid_cells(np.log(np.maximum(states.ydstogo, 1)), np.log(DISTANCES))
    yardline, yardline_weight = find_grid_cells(states.yardline_100, YARDLINES)
    first = ((states.down.clip(1, 4).astype(np.intp) - 1) * len(DISTANCES) + distance) * len(YARDLINES) + yardline
    return [
        (first + distance_offset + yardline_offset, distance_share * yardline_share)
        for distance_offset, distance_share in ((0, 1 - distance_weight), (len(YARDLINES), distance_weight))
        for yardline_offset, yardline_share in ((0, 1 - yardline_weight), (1, yardline_weight))
    ]


def find_overtime_situations(states: GameStates) -> np.ndarray:
    """Return each overtime state's index in `OVERTIME_SITUATIONS`."""
    overtime_format = get_overtime_format(states.season, states.is_playoff)
    tied = SUDDEN_DEATH_SITUATION + np.where(
        states.overtime_possession == 1, overtime_format, OvertimeFormat.SUDDEN_DEATH
    )
    return np.where(states.lead < 0, np.searchsorted([-8, -7, -4], states.lead), tied)


def create_field_states() -> GameStates:
    """Return the `FIELD_SIZE` nodes in flat order. A distance beyond the goal line becomes goal to go."""
    down, distance, yardline = (axis.ravel() for axis in np.meshgrid([1, 2, 3, 4], DISTANCES, YARDLINES, indexing="ij"))
    return create_states(down=down, ydstogo=np.minimum(distance, yardline), yardline_100=yardline)
