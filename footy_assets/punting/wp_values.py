"""Compute `StateValues` in win probability."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from footy_assets.punting.rules import PUNT_SECONDS
from footy_assets.punting.state_values import YARD_LINES, StateValues
from footy_assets.wp.model import WpModel
from footy_assets.wp.states import build_states
from footy_assets.wp.transitions import change_possession, concede_safety, run_clock


def compute_wp_values(model: WpModel, state: Mapping[str, Any]) -> StateValues:
    """Return the kicking team's win probability under `model`, before and after a punt from each yard line.

    `state` maps the game state's column names to the kicking team's values, and includes `down` and `ydstogo`.
    """
    frame = pd.DataFrame({**state, "yardline_100": YARD_LINES, "ydstogo": np.minimum(state["ydstogo"], YARD_LINES)})
    before = build_states(frame, model.latest_season)
    after = run_clock(before[:, None], np.array(PUNT_SECONDS))  # by yard line and duration
    receiving = change_possession(after, 100 - YARD_LINES[:, None])
    return StateValues(
        snap=model.predict_wp(before),
        receiving=model.predict_wp(receiving).mean(axis=1),
        recovery=model.predict_wp(change_possession(receiving, YARD_LINES[:, None])).mean(axis=1),
        touchdown=float(model.predict_wp(change_possession(after, 0)).mean()),
        safety=float(model.predict_wp(concede_safety(after)).mean()),
    )
