"""The solved game as a table of logits, and its interpolation at any snap.

The table is monotone along every axis but the clock, and multilinear interpolation preserves that.
"""

from dataclasses import dataclass

import numpy as np

from footy_assets.field.rules import TWO_MINUTE_WARNING_SECONDS
from footy_assets.wp.clock import PLAY_SECONDS, get_effective_seconds
from footy_assets.wp.grid import (
    FIELD_SHAPE,
    FIELD_SIZE,
    LEADS,
    SUDDEN_DEATH_SITUATION,
    TIMEOUT_COUNTS,
    find_field_corners,
    find_grid_cells,
    find_overtime_situations,
)
from footy_assets.wp.states import FIRST_HALF, OVERTIME, SECOND_HALF, GameStates

SNAP_INTERVAL_SECONDS = 27  # the mean time from snap to snap, outside the last minutes of a half
MAX_LOGIT = 9.0
_LOGIT_SCALE = 3000  # logits are stored as 16-bit integers in units of 1 / _LOGIT_SCALE
_LAST_PLAY_SECONDS = 3  # with no more than this, there is time for one play only
_NODE_SIZE = TIMEOUT_COUNTS * TIMEOUT_COUNTS * FIELD_SIZE


def _list_node_seconds(managed: list[int], snap_counts: list[int]) -> np.ndarray:
    return np.array([*managed, *(managed[-1] + SNAP_INTERVAL_SECONDS * count for count in snap_counts)])


# The solver's steps that are stored, as seconds left in the half.
NODE_SECONDS = {
    FIRST_HALF: _list_node_seconds([0, 6, 12, 18, 30, 48, 78, 120, 180], [3, 8, 25, 60]),
    SECOND_HALF: _list_node_seconds([*range(0, 133, 6), 144, 162, 180, 210, 246, 294, 354, 420], [4, 10, 19, 32, 51]),
    OVERTIME: _list_node_seconds([*range(0, 31, 6), 42, 60, 84, 120, 180, 240, 324, 420], [7, 18]),
}


@dataclass(frozen=True)
class ValueTable:
    """Each half's scaled logits, with axes (node, score situation, timeouts, opponent's timeouts, field state)."""

    halves: dict[int, np.ndarray]

    def interpolate_logits(self, snaps: GameStates) -> np.ndarray:
        """Return the offense's logit of winning between equal teams, for one-dimensional `snaps`."""
        logits = np.empty(snaps.shape, np.float32)
        for half in self.halves:
            is_in_half = snaps.half == half
            if is_in_half.all():
                return self._interpolate_half(snaps, half)
            if is_in_half.any():
                logits[is_in_half] = self._interpolate_half(snaps[is_in_half], half)
        return logits

    def _interpolate_half(self, snaps: GameStates, half: int) -> np.ndarray:
        table = self.halves[half]
        seconds = get_effective_seconds(snaps)
        # Any snap just before the two-minute warning is followed by a stopped clock, as is one at the node above.
        node_above = TWO_MINUTE_WARNING_SECONDS + PLAY_SECONDS
        seconds = np.where(seconds > TWO_MINUTE_WARNING_SECONDS, np.maximum(seconds, node_above), seconds)
        node, node_weight = find_grid_cells(seconds, np.maximum(NODE_SECONDS[half], _LAST_PLAY_SECONDS))
        if half == OVERTIME:
            situation, lead_weight = find_overtime_situations(snaps), np.zeros(len(node), np.float32)
        else:
            situation, lead_weight = find_grid_cells(snaps.lead, LEADS)
        timeouts = (snaps.timeouts * TIMEOUT_COUNTS + snaps.opp_timeouts).astype(np.intp)
        offset = (node * table.shape[1] + situation) * _NODE_SIZE + timeouts * FIELD_SIZE
        corners = find_field_corners(snaps)
        flat = table.reshape(-1)

        def interpolate_rows(start: np.ndarray, rows: slice | np.ndarray) -> np.ndarray:
            lower, upper = np.zeros((2, len(start)), np.float32)
            for field_index, weight in corners:
                index = start + field_index[rows]
                lower += weight[rows] * flat[index]
                upper += weight[rows] * flat[table[0].size :][index]
            return lower + node_weight[rows] * (upper - lower)

        logits = interpolate_rows(offset, slice(None))
        if len(rows := np.flatnonzero(lead_weight)):  # only large leads lie between nodes
            logits[rows] += lead_weight[rows] * (interpolate_rows(offset[rows] + _NODE_SIZE, rows) - logits[rows])
        return logits / _LOGIT_SCALE


def encode_values(values: np.ndarray, half: int) -> np.ndarray:
    """Return one node of a `ValueTable` from the solver's win probabilities.

    A state that is worth less than a dominated one takes that state's value. Such reversals come from sampling noise,
    and from real exceptions such as first and 10 at the 11.
    """
    probabilities = np.clip(values, 1e-6, 1 - 1e-6)
    logits = np.clip(np.log(probabilities / (1 - probabilities)), -MAX_LOGIT, MAX_LOGIT)
    encoded = np.rint(logits * _LOGIT_SCALE).astype(np.int16).reshape(*values.shape[:3], *FIELD_SHAPE)
    ordered = encoded[: SUDDEN_DEATH_SITUATION + 1] if half == OVERTIME else encoded
    _accumulate_maximum(ordered)
    if half == OVERTIME:  # a first possession is worth no less than trailing by 3
        np.maximum(encoded[len(ordered) :], encoded[SUDDEN_DEATH_SITUATION - 1], out=encoded[len(ordered) :])
    _accumulate_maximum(encoded.swapaxes(0, 1))
    for axis in (2, 3, 4, 5):  # opponent's timeouts, down, distance and yard line, which are better when smaller
        _accumulate_maximum(encoded.swapaxes(0, axis)[::-1])
    shape = (len(values), TIMEOUT_COUNTS, TIMEOUT_COUNTS, FIELD_SIZE)
    return np.broadcast_to(encoded.reshape(values.shape), shape)


def _accumulate_maximum(values: np.ndarray) -> None:
    """Replace `values` by their running maximum along the first axis, faster than `np.maximum.accumulate` does."""
    for index in range(1, len(values)):
        np.maximum(values[index], values[index - 1], out=values[index])
