"""One point or two: advice for the try after a touchdown."""

import numpy as np
import pandas as pd

from footy_assets.decisions.attempts import GO, KICK
from footy_assets.decisions.confidence import summarize_advice
from footy_assets.decisions.conversion import AttemptType
from footy_assets.decisions.models import DecisionModels, iter_batches
from footy_assets.decisions.outcomes import FIRST_TRY_RETURN_SEASON
from footy_assets.kicking.conditions import get_extra_point_distance
from footy_assets.wp import transitions
from footy_assets.wp.states import Phase, build_states

OPTIONS = (GO, KICK)
TWO_POINT_YARDLINE = 2
_TRY_POINTS = np.array([2, 1, 0, -2])


def evaluate_two_point_states(
    frame: pd.DataFrame, models: DecisionModels, decisions: pd.Series | None = None
) -> pd.DataFrame:
    """Return the advice for each row of `frame`, a valid state whose `score_differential` counts the touchdown.

        go_wp = p × wp(+2) + (1 − p) × wp(failed)        kick_wp = m × wp(+1) + (1 − m) × wp(failed)

    p is `two_point_prob`, and m is `extra_point_prob`. wp(failed) includes the defense's returns for two points. The
    other columns are those of `summarize_advice`. `decisions` has one of `OPTIONS` for each row; a real two-point
    attempt is then valued from its own `yardline_100`, which a penalty can move.
    """
    batches = []
    for rows in iter_batches(len(frame)):
        batch, chosen = frame.iloc[rows], None if decisions is None else decisions.iloc[rows]
        states = transitions.run_clock(build_states(batch, models.wp.latest_season, Phase.TRY), 0)
        results = models.predict_wp(transitions.finish_try(states[:, None], _TRY_POINTS))
        after_two, after_one, after_none, after_return = results.swapaxes(0, 1)
        return_rate = models.outcomes.try_return_rate * (states.season >= FIRST_TRY_RETURN_SEASON)[:, None]
        after_failure = after_none + return_rate * (after_return - after_none)

        yardline = np.full(len(batch), float(TWO_POINT_YARDLINE))
        if chosen is not None:
            yardline = np.where((chosen == GO) & batch.yardline_100.notna(), batch.yardline_100, yardline)
        conversion = models.predict_conversion(AttemptType.TWO_POINT_TRY, states, yardline, yardline)
        make = models.predict_kick(get_extra_point_distance(states.season), batch, is_extra_point=True)
        go = after_failure + conversion * (after_two - after_failure)
        kick = after_failure + make * (after_one - after_failure)
        estimates = {"go_wp": go, "kick_wp": kick, "two_point_prob": conversion, "extra_point_prob": make}
        batches.append(summarize_advice(estimates, {GO: go, KICK: kick}, chosen))
    return pd.concat(batches).set_axis(frame.index)
