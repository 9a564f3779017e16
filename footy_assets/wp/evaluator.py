"""The win probability of a state in any phase, as an average or a choice over the snaps that can follow it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from footy_assets.field.rules import TWO_MINUTE_WARNING_SECONDS, get_typical_kickoff_yardline
from footy_assets.wp import transitions
from footy_assets.wp.calibration import build_design, depends_on_overtime
from footy_assets.wp.clock import (
    TYPICAL_RUNOFF_SECONDS,
    evaluate_running_clock,
    get_effective_seconds,
    get_managed_seconds,
)
from footy_assets.wp.logistic import compute_sigmoid
from footy_assets.wp.possession_values import SAFETY_KICK_YARDS
from footy_assets.wp.scoring_rates import ONSIDE_RECOVERY_RATE, ONSIDE_YARDLINE, TryRates
from footy_assets.wp.states import FIRST_HALF, SECOND_HALF, GameStates, Phase
from footy_assets.wp.value_table import ValueTable

_STATE_BATCH_SIZE = 400_000  # bounds memory; each batch has a fixed cost of some milliseconds
_SNAP_BATCH_SIZE = 8192  # one batch's design matrix fits in the CPU cache


@dataclass(frozen=True)
class StateEvaluator:
    """Values states. Every result has the states' shape, and a last axis for the sets of coefficients."""

    table: ValueTable
    try_rates: TryRates
    coefficients: np.ndarray  # axes: without and with a spread, column of the design, set

    def evaluate_states(self, states: GameStates) -> np.ndarray:
        """Return the win probability of the team whose `side` is +1."""
        shape, flat = states.shape, states.flatten()
        wp = self._map_batches(self._evaluate_batch, flat, _STATE_BATCH_SIZE)
        return wp.reshape(*shape, self.coefficients.shape[-1])

    def _map_batches(self, evaluate: Callable[[GameStates], np.ndarray], states: GameStates, size: int) -> np.ndarray:
        if 0 < len(states.side) <= size:
            return evaluate(states)
        wp = np.empty((len(states.side), self.coefficients.shape[-1]), np.float32)
        for start in range(0, len(wp), size):
            wp[start : start + size] = evaluate(states[start : start + size])
        return wp

    def _evaluate_batch(self, states: GameStates) -> np.ndarray:
        ignores_expiry = (states.phase == Phase.FINAL) | (states.phase == Phase.TRY)
        is_expired = states.is_expired & ~ignores_expiry
        is_snap = (states.phase == Phase.SNAP) & ~is_expired
        is_running = is_snap & states.is_clock_running
        is_managed = is_running & (get_effective_seconds(states) <= get_managed_seconds(states.half))
        groups: list[tuple[np.ndarray, Callable[[GameStates], np.ndarray]]] = [
            (states.phase == Phase.FINAL, self._evaluate_final),
            (states.phase == Phase.TRY, self._evaluate_try),
            (is_expired, self._evaluate_expired),
            (~(ignores_expiry | is_expired | is_snap), self._evaluate_kickoff),
            (is_managed, self._evaluate_managed_clock),
            (is_running & ~is_managed, self._evaluate_typical_runoff),
            (is_snap & ~is_running, self._evaluate_snap),
        ]
        wp = np.empty((len(is_snap), self.coefficients.shape[-1]), np.float32)
        for is_in_group, evaluate in groups:
            if len(rows := np.flatnonzero(is_in_group)):
                index = slice(None) if len(rows) == len(wp) else rows
                wp[index] = evaluate(states[index].replace(side=np.ones(len(rows), np.int8)))
        opponent_rows = np.flatnonzero(states.side < 0)
        wp[opponent_rows] = 1 - wp[opponent_rows]
        return wp

    def _evaluate_final(self, states: GameStates) -> np.ndarray:
        return transitions.get_final_result(states)[:, None]

    def _evaluate_try(self, states: GameStates) -> np.ndarray:
        missed, one_point, two_points = self.evaluate_states(transitions.finish_try(states, [[0], [1], [2]]))
        kick_rate = self.try_rates.get_extra_point_rate(states.season)[:, None]
        return missed + np.maximum(kick_rate * (one_point - missed), self.try_rates.two_point * (two_points - missed))

    def _evaluate_expired(self, states: GameStates) -> np.ndarray:
        receiving, kicking = self.evaluate_states(transitions.start_next_period(states, [[True], [False]]))
        receive_probability = np.where(states.half == FIRST_HALF, (1 + states.receives_kickoff) / 2, 0.5)
        return kicking + receive_probability[:, None] * (receiving - kicking)

    def _evaluate_kickoff(self, states: GameStates) -> np.ndarray:
        start = get_typical_kickoff_yardline(states.season) - SAFETY_KICK_YARDS * (states.phase == Phase.SAFETY_KICK)
        wp = self._evaluate_snap(transitions.receive_kickoff(states, start).flatten())
        if (may_kick_onside := (states.half == SECOND_HALF) & (states.lead > 0)).any():
            received = transitions.receive_kickoff(states[may_kick_onside], ONSIDE_YARDLINE)
            recovered = transitions.change_possession(received, 100 - ONSIDE_YARDLINE)
            kept, lost = self.evaluate_states(transitions.select_states([[True], [False]], received, recovered))
            wp[may_kick_onside] = np.minimum(wp[may_kick_onside], kept + ONSIDE_RECOVERY_RATE * (lost - kept))
        return wp

    def _evaluate_typical_runoff(self, states: GameStates) -> np.ndarray:
        seconds = np.maximum(states.seconds - TYPICAL_RUNOFF_SECONDS, TWO_MINUTE_WARNING_SECONDS)
        return self._evaluate_snap(states.replace(seconds=seconds))

    def _evaluate_managed_clock(self, states: GameStates) -> np.ndarray:
        def evaluate_next_snap(seconds: np.ndarray, timeouts_used: int, opp_timeouts_used: int) -> np.ndarray:
            timeouts, opp_timeouts = states.timeouts - timeouts_used, states.opp_timeouts - opp_timeouts_used
            snaps = states.replace(
                seconds=np.maximum(seconds, 0),
                is_expired=seconds < 0,
                is_clock_running=False,
                timeouts=np.maximum(timeouts, 0),
                opp_timeouts=np.maximum(opp_timeouts, 0),
            )
            return np.where((np.minimum(timeouts, opp_timeouts) >= 0)[:, None], self.evaluate_states(snaps), np.nan)

        return evaluate_running_clock(states.seconds, evaluate_next_snap)

    def _evaluate_snap(self, snaps: GameStates) -> np.ndarray:
        wp = self._map_batches(self._predict_snap, snaps, _SNAP_BATCH_SIZE)
        # Only a tied game takes overtime's effects, which must not carry it past a one-point lead or deficit.
        if (is_tied := depends_on_overtime(snaps)).any():
            tied = snaps[is_tied]
            lower, upper = self.evaluate_states(tied.replace(lead=[[-1], [1]], is_clock_running=False, side=1))
            wp[is_tied] = np.clip(wp[is_tied], lower, upper)
        return wp

    def _predict_snap(self, snaps: GameStates) -> np.ndarray:
        solved = self.table.interpolate_logits(snaps)
        design, has_spread = build_design(snaps, solved), ~np.isnan(snaps.spread)
        adjustment = design @ self.coefficients[int(has_spread[0])]
        if len(rows := np.flatnonzero(has_spread != has_spread[0])):
            adjustment[rows] = design[rows] @ self.coefficients[int(not has_spread[0])]
        # Multiplied in float64 and rounded to float32, so that a result does not depend on the rest of the batch.
        return compute_sigmoid(adjustment.astype(np.float32) + solved[:, None])
