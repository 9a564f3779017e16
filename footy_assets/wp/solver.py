"""Backward induction over the clock: the win probability of every grid state between equal teams.

Value arrays have the axes (score situation, timeouts, opponent's timeouts, field state).
"""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from footy_assets.wp.clock import (
    MAX_RUNOFF_SECONDS,
    PLAY_SECONDS,
    Strategy,
    evaluate_running_clock,
    get_managed_seconds,
    get_strategy,
)
from footy_assets.wp.grid import FIELD_SHAPE, FIELD_SIZE, LEADS, TIMEOUT_COUNTS, YARDLINES, create_field_states
from footy_assets.wp.play_model import PlayModel
from footy_assets.wp.possession_values import PossessionValues
from footy_assets.wp.scoring_rates import TryRates
from footy_assets.wp.states import FIRST_HALF, OVERTIME, SECOND_HALF
from footy_assets.wp.transitions import get_final_result
from footy_assets.wp.value_table import NODE_SECONDS, SNAP_INTERVAL_SECONDS, ValueTable, encode_values

# Coaches kick more often than they should. The solver goes for it with a probability that rises from 0, where going is
# no better than kicking, to 1, where its advantage is this fraction of its advantage over a turnover on downs.
_CERTAIN_GO_ADVANTAGE = 0.6
_CAN_KNEEL = (create_field_states().yardline_100 < 99).astype(np.float32)  # at a team's own 1, a kneel is a safety


def solve_game(play_model: PlayModel, try_rates: TryRates, season: int) -> ValueTable:
    """Return the table of win probabilities that `play_model` implies under the kickoff rules of `season`."""
    tables = {}
    halftime = np.full(len(LEADS), 0.5)
    for half in (OVERTIME, SECOND_HALF, FIRST_HALF):
        possessions = PossessionValues(half, season, try_rates)
        expired = halftime if half == FIRST_HALF else get_final_result(possessions.states)
        nodes = []
        for seconds, values in _HalfSolver(play_model, possessions, half, expired).iterate_values():
            if seconds in NODE_SECONDS[half]:
                nodes.append(encode_values(values, half))
        tables[half] = np.stack(nodes)
        if half == SECOND_HALF:
            # Either team is as likely to receive. The calibration adds the effect of knowing which.
            receiving = possessions.evaluate_kickoff(values)[:, -1, -1, 0]
            halftime = (receiving + 1 - receiving[::-1]) / 2
    return ValueTable(tables)


class _HalfSolver:
    """Solves one half, given the offense's value in each score situation once the clock has `expired`."""

    def __init__(self, play_model: PlayModel, possessions: PossessionValues, half: int, expired: np.ndarray) -> None:
        self._plays, self._possessions, self._half = play_model, possessions, half
        shape = (len(expired), TIMEOUT_COUNTS, TIMEOUT_COUNTS, FIELD_SIZE)
        self._expired = np.broadcast_to(expired[:, None, None, None], shape).astype(np.float32, order="C")
        self._recent: dict[int, np.ndarray] = {}

    def iterate_values(self) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the seconds left and the values of a snap, from the end of the half to its start."""
        managed_seconds = int(get_managed_seconds(self._half))
        for seconds in range(0, managed_seconds + 1, PLAY_SECONDS):
            values = self._recent[seconds] = self._evaluate_managed_snap(seconds)
            self._recent.pop(seconds - MAX_RUNOFF_SECONDS - PLAY_SECONDS, None)
            yield seconds, values
        if self._half == FIRST_HALF:
            values = values[:, -1:, -1:]  # earlier in the first half, a timeout has too little value to track
        matrix = self._plays.stopped[Strategy.NORMAL].copy()
        matrix[:FIELD_SIZE] += self._plays.running[Strategy.NORMAL]
        while seconds < NODE_SECONDS[self._half][-1]:
            seconds += SNAP_INTERVAL_SECONDS
            successors, field_goal = self._evaluate_successors(values)
            values = self._add_kicks(_multiply(successors, matrix), successors, field_goal)
            yield seconds, values

    def _evaluate_managed_snap(self, seconds: int) -> np.ndarray:
        """Return the values of a snap late in the half, where the runoff and the timeouts are modelled."""
        stopped = self._get_recent_values(seconds - PLAY_SECONDS)
        running = evaluate_running_clock(seconds - PLAY_SECONDS, self._get_recent_values) if seconds else stopped
        successors, field_goal = self._evaluate_successors(stopped)

        values, start = np.empty_like(stopped), 0
        for strategy, group in groupby(get_strategy(self._half, seconds, self._possessions.states.lead)):
            rows = slice(start, start := start + len(list(group)))
            values[rows] = _multiply(successors[rows], self._plays.stopped[strategy])
            values[rows] += _multiply(running[rows], self._plays.running[strategy])

        down_size = FIELD_SIZE // 4
        kneel = running[..., down_size:] * _CAN_KNEEL[down_size:]
        np.maximum(values[..., :-down_size], kneel, out=values[..., :-down_size])
        if seconds == 0:
            touchdown = successors[..., FIELD_SIZE + len(YARDLINES), None]
            last_pass_rates = np.tile(self._plays.last_pass_rates, FIELD_SIZE // len(YARDLINES)).astype(np.float32)
            values = np.maximum(values, stopped + last_pass_rates * (touchdown - stopped))
        return self._add_kicks(values, successors, field_goal)

    def _get_recent_values(self, seconds: float, timeouts_used: int = 0, opp_timeouts_used: int = 0) -> np.ndarray:
        """Return the values at `seconds`, a multiple of `PLAY_SECONDS`; NaN where a team lacks the timeout to use."""
        values = self._expired if seconds < 0 else self._recent[int(seconds)]
        if not (timeouts_used or opp_timeouts_used):
            return values
        shifted = np.full_like(values, np.nan)
        shifted[:, timeouts_used:, opp_timeouts_used:] = values[
            :, : TIMEOUT_COUNTS - timeouts_used, : TIMEOUT_COUNTS - opp_timeouts_used
        ]
        return shifted

    def _evaluate_successors(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the values of a `PlayModel`'s successors and of a made field goal, given those of the next snap."""
        endings, field_goal = self._possessions.evaluate_endings(values)
        return np.concatenate([values, endings], axis=-1), field_goal

    def _add_kicks(self, values: np.ndarray, successors: np.ndarray, made: np.ndarray) -> np.ndarray:
        """Return the `values` of a run or pass, updated with a field goal on any down and a punt on fourth down."""
        kicks = np.hstack([self._plays.punt, self._plays.missed_field_goal, self._plays.turnover_on_downs])
        punt, missed, failed = np.split(_multiply(successors, kicks)[..., None, :], 3, axis=-1)
        field_goal = missed + self._plays.field_goal_rates.astype(np.float32) * (made[..., None] - missed)
        by_down = values.reshape(*values.shape[:3], *FIELD_SHAPE)
        kick, go = np.maximum(punt, field_goal), by_down[..., 3, :, :]
        advantage = np.maximum(go - kick, 0)
        go_rate = advantage / np.maximum(_CERTAIN_GO_ADVANTAGE * (go - failed), advantage + 1e-9)
        by_down[..., 3, :, :] = kick + go_rate * advantage
        return np.maximum(values, np.tile(field_goal[..., 0, :], FIELD_SIZE // len(YARDLINES)), out=values)


def _multiply(values: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Return `values @ matrix` as one two-dimensional product, which is several times faster than a stacked one."""
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)
