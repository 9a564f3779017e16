"""Compute `StateValues` in expected points."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from footy_assets.ep.model import EpModel
from footy_assets.ep.outcomes import POINTS
from footy_assets.punting.rules import DEFAULT_STATE, PUNT_SECONDS
from footy_assets.punting.state_values import YARD_LINES, StateValues
from footy_assets.wp.states import build_states

_FIRST_DOWN_YARDS = 10
_OPPOSITE_COLUMNS = {
    "posteam_timeouts_remaining": "defteam_timeouts_remaining",
    "defteam_timeouts_remaining": "posteam_timeouts_remaining",
}
_OPPOSITE_SIDES = {"home": "away", "away": "home"}


def compute_ep_values(model: EpModel, state: Mapping[str, Any] = DEFAULT_STATE) -> StateValues:
    """Return the kicking team's expected points under `model`, before and after a punt from each yard line.

    `state` maps nflverse's column names to the kicking team's values, and has at least the keys of DEFAULT_STATE.
    """

    def predict_points(columns: Mapping[str, Any], yardlines: np.ndarray) -> np.ndarray:
        ydstogo = np.minimum(columns["ydstogo"], yardlines)
        return model.predict_expected_points(pd.DataFrame({**columns, "yardline_100": yardlines, "ydstogo": ydstogo}))

    seconds = float(build_states(pd.DataFrame([state]), max(model.seasons)).seconds[0])

    def predict_first_down(columns: Mapping[str, Any], yardlines: np.ndarray) -> np.ndarray:
        """Return the mean over PUNT_SECONDS of the points after the punt, which are 0 if the half has ended."""
        first_down = {**columns, "down": 1, "ydstogo": _FIRST_DOWN_YARDS}
        total = np.zeros(len(yardlines))
        for duration in (duration for duration in PUNT_SECONDS if duration < seconds):
            total += predict_points(first_down | {"half_seconds_remaining": seconds - duration}, yardlines)
        return total / len(PUNT_SECONDS)

    opponent = {_OPPOSITE_COLUMNS.get(name, name): value for name, value in state.items()}
    opponent["posteam_type"] = _OPPOSITE_SIDES.get(state.get("posteam_type", ""))
    return StateValues(
        snap=predict_points(state, YARD_LINES),
        receiving=-predict_first_down(opponent, 100 - YARD_LINES),
        recovery=predict_first_down(state, YARD_LINES),
        touchdown=-float(POINTS["td"]),
        safety=-float(POINTS["safety"]),
    )
