"""Win probability of any game states, by a home's stored model."""

from pathlib import Path

import numpy as np
import pandas as pd

from footy_assets.api.state_schema import WP_SCHEMA
from footy_assets.api.states import add_result_columns, validate_frame
from footy_assets.storage.home import Home
from footy_assets.wp.model import MODEL_FILE, WpModel
from footy_assets.wp.states import build_states


def predict_win_probability(frame: pd.DataFrame, home: Path | str | None = None) -> pd.DataFrame:
    """Return a copy of `frame` with the offense's `wp`, counting a tie as half, and `tie_prob`, by the model in `home`.

    `frame` has the columns of `expected_points`, and may have `score_differential` (the offense's lead; 0 if not),
    `posteam_spread` (points by which it was favoured; even teams), `receive_2h_ko` (1 or 0; unknown) and
    `overtime_possession` (1, or 2 if trailing). Its own `wp` is kept as `wp_input`. An impossible state raises an
    InputError that names its row.
    """
    states = validate_frame(frame, "predict_win_probability", WP_SCHEMA)
    return add_result_columns(frame, compute_wp_columns(states, home))


def compute_wp_columns(states: pd.DataFrame, home: Path | str | None = None) -> dict[str, np.ndarray]:
    """Return the columns that `predict_win_probability` adds, for `states` that are already validated."""
    model = WpModel.from_bytes(Home.open(home).store.read_file("wp_model", MODEL_FILE))
    snaps = build_states(states, model.latest_season)
    return {"wp": model.predict_wp(snaps), "tie_prob": model.predict_tie_probability(snaps)}
