"""The value of a landing spot and hang time, averaged over its outcomes."""

import numpy as np

from footy_assets.field.geometry import MIDDLE
from footy_assets.punting.conditions import EventModel
from footy_assets.punting.landings import LandingTable
from footy_assets.punting.rules import compute_rush, compute_sideline_crossing
from footy_assets.punting.state_values import YARD_LINES, StateValues

_TO_GOAL = np.arange(100) + 0.5
_TO_SIDELINE = np.arange(27) + 0.5
_RUNBACKS = np.linspace(-4, 28, 9)
_ROLLS = np.linspace(-2, 19, 4)


class LandingEvaluator:
    """Precomputes values averaged over returns, rolls and blocks, so that evaluating a landing spot is a lookup."""

    def __init__(self, table: LandingTable, state_values: StateValues, events: EventModel | None = None) -> None:
        self.table, self.state_values, self.events = table, state_values, events or EventModel()
        events = self.events
        self._unreturned, returned = map(state_values.apply_penalties, events.penalty_rates, events.penalty_yards)

        ends = np.maximum(_TO_GOAL[:, None, None] + _RUNBACKS[:, None] + table.runback_errors, 1)
        kept, fumbled = returned.get_receiving_value(ends), state_values.get_recovery_value(ends)
        tackled = (kept + events.return_fumble_rate * (fumbled - kept)).mean(axis=-1)
        self._return_values = tackled + table.return_touchdown_rate * (state_values.touchdown - tackled)

        across = (MIDDLE - _TO_SIDELINE)[:, None]
        stops, is_out, probabilities = table.bounce.compute_stops(_TO_GOAL[:, None, None], across, _ROLLS)
        self._roll_tables = [
            values @ probabilities for values in (self._unreturned.get_receiving_value(stops), is_out, stops <= 0)
        ]

        spots = np.maximum(YARD_LINES[:, None] + events.block_losses, 1)
        dead_ball = np.where(spots < 100, state_values.get_receiving_value(spots), state_values.safety).mean(axis=1)
        self._block_values = dead_ball + events.block_touchdown_rate * (state_values.touchdown - dead_ball)

    def evaluate(
        self,
        yardline: np.ndarray | int,
        snap_across: np.ndarray | float,
        distance: np.ndarray,
        across: np.ndarray,
        forecast: np.ndarray,
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Return the value added, and the probability of each ending, for a flight to (`distance`, `across`) yards.

        `forecast` has FORECAST_COLUMNS as its last axis; its other axes broadcast with the other arguments. The results
        include the punts that are blocked before they can take that flight.
        """
        events, rush = self.events, compute_rush(yardline)
        fair_catch, returned, lands, runback, roll = np.moveaxis(forecast, -1, 0)
        to_goal = yardline - distance
        crossing = yardline - compute_sideline_crossing(snap_across, distance, across)
        is_playable = (np.abs(across) < MIDDLE) & (to_goal > 0)
        flies_out = (np.abs(across) >= MIDDLE) & (crossing > 0)

        block = events.block_rate + rush * events.rush_block_rate
        muff = self.table.muffs_per_catch * (fair_catch + returned)
        scale = (1 - block) * is_playable / (1 + muff)
        fair_catch, returned, lands, muff = (probability * scale for probability in (fair_catch, returned, lands, muff))
        row = to_goal.clip(0, len(_TO_GOAL) - 1).astype(int)
        column = (MIDDLE - np.abs(across)).clip(0, len(_TO_SIDELINE) - 1).astype(int)
        roll_value, rolls_out, rolls_in = _interpolate_tables(self._roll_tables, (row, column), roll, _ROLLS)
        runback = runback + rush * events.rush_return_yards
        [return_value] = _interpolate_tables([self._return_values], (row,), runback, _RUNBACKS)
        catch_value = self._unreturned.get_receiving_value(to_goal)
        muff_value = catch_value + self.table.muffs_lost * (self.state_values.get_recovery_value(to_goal) - catch_value)
        value = (
            fair_catch * catch_value
            + returned * return_value
            + lands * roll_value
            + muff * muff_value
            + (1 - block) * ~is_playable * self._unreturned.get_receiving_value(crossing)
            + block * np.interp(yardline, YARD_LINES, self._block_values)
        )
        first_down_value = self.state_values.get_recovery_value(np.subtract(yardline, events.first_down_penalty_yards))
        value += events.first_down_penalty_rate * (first_down_value - value)
        return value - self.state_values.get_snap_value(yardline), {
            "fair_catch": fair_catch,
            "return": returned,
            "muff": muff,
            "downed": lands * (1 - rolls_out - rolls_in),
            "out_of_bounds": lands * rolls_out + (1 - block) * flies_out,
            "touchback": lands * rolls_in + (1 - block) * (~is_playable & ~flies_out),
            "blocked": np.broadcast_to(block, value.shape),
        }


def _interpolate_tables(
    tables: list[np.ndarray], cell: tuple[np.ndarray, ...], mean: np.ndarray, knots: np.ndarray
) -> list[np.ndarray]:
    """Return each of `tables` at `cell`, interpolated at `mean` along its last axis of evenly spaced `knots`."""
    position = ((mean - knots[0]) / (knots[1] - knots[0])).clip(0, len(knots) - 1.001)
    lower_index = position.astype(int)
    fraction = position - lower_index
    flat_index = np.ravel_multi_index(cell, tables[0].shape[:-1]) * len(knots) + lower_index
    return [table.take(flat_index) * (1 - fraction) + table.take(flat_index + 1) * fraction for table in tables]
