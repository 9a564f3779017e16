"""Go, field goal or punt: advice for a list of fourth downs."""

from functools import partial

import pandas as pd

from footy_assets.decisions.attempts import FIELD_GOAL, GO, PUNT
from footy_assets.decisions.confidence import summarize_advice
from footy_assets.decisions.models import DecisionModels, iter_batches
from footy_assets.decisions.options import OptionValues, compute_option_values
from footy_assets.wp.states import build_states

OPTIONS = (GO, FIELD_GOAL, PUNT)


def evaluate_fourth_down_states(
    frame: pd.DataFrame, models: DecisionModels, decisions: pd.Series | None = None
) -> pd.DataFrame:
    """Return the advice for each row of `frame`, a valid state with nflverse's column names, on the same index.

    The columns are those of `summarize_fourth_downs`. With `decisions`, one of `OPTIONS` for each row, they also
    include `decision`, `wp_lost` and `grade`.
    """
    batches = []
    for rows in iter_batches(len(frame)):
        batch = frame.iloc[rows]
        states = build_states(batch, models.wp.latest_season)
        predict_make = partial(models.predict_kick, conditions=batch)
        states = states[:, None, None]
        values = compute_option_values(models, states, states.yardline_100, states.ydstogo, predict_make)
        batches.append(summarize_fourth_downs(values, None if decisions is None else decisions.iloc[rows]))
    return pd.concat(batches).set_axis(frame.index)


def summarize_fourth_downs(values: OptionValues, decisions: pd.Series | None = None) -> pd.DataFrame:
    """Return a row for each state of `values`, in row-major order.

    The columns are `go_wp`, `fg_wp`, `punt_wp`, `first_down_prob`, `fg_make_prob` and those of `summarize_advice`, to
    which `decisions` is passed.
    """
    estimates = {
        "go_wp": values.go,
        "fg_wp": values.field_goal,
        "punt_wp": values.punt,
        "first_down_prob": values.first_down_probability,
        "fg_make_prob": values.make_probability,
    }
    options = dict(zip(OPTIONS, (values.go, values.field_goal, values.punt), strict=True))
    return summarize_advice(estimates, options, decisions)
