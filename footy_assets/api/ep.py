"""Expected points of any game states, by a home's stored model."""

from pathlib import Path

import numpy as np
import pandas as pd

from footy_assets.api.state_schema import EP_SCHEMA
from footy_assets.api.states import add_result_columns, validate_frame
from footy_assets.ep.model import MODEL_FILE, EpModel
from footy_assets.ep.outcomes import PROBABILITIES, compute_expected_points
from footy_assets.storage.home import Home


def expected_points(frame: pd.DataFrame, home: Path | str | None = None) -> pd.DataFrame:
    """Return a copy of `frame` with `ep` and the seven probabilities of the next score, by the model in `home`.

    `frame` has nflverse's column names. It needs `down`, `ydstogo` and `yardline_100`. It may have
    `half_seconds_remaining` (900 if not), `game_half` (Half1), `posteam_timeouts_remaining` and
    `defteam_timeouts_remaining` (3), `posteam_type` (neither side), `location` (Home), `roof` (outdoors), `season`
    (the latest trained on) and `season_type` (REG). Its own `ep` is kept as `ep_input`, and likewise for any other
    added column. An impossible state raises an InputError that names its row.
    """
    states = validate_frame(frame, "expected_points", EP_SCHEMA)
    return add_result_columns(frame, compute_ep_columns(states, home))


def compute_ep_columns(states: pd.DataFrame, home: Path | str | None = None) -> dict[str, np.ndarray]:
    """Return the columns that `expected_points` adds, for `states` that are already validated."""
    model = EpModel.from_bytes(Home.open(home).store.read_file("ep_model", MODEL_FILE))
    probabilities = model.predict_probabilities(states)
    return {"ep": compute_expected_points(probabilities), **dict(zip(PROBABILITIES, probabilities.T, strict=True))}
