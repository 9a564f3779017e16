"""EP before each play, and EPA = the offense's points or EP after the play − EP before it."""

import numpy as np
import pandas as pd

from footy_assets.ep.kickoffs import build_first_down_states, estimate_receiving_yardlines
from footy_assets.ep.model import EpModel
from footy_assets.ep.outcomes import OUTCOMES, POINTS, PROBABILITIES, compute_expected_points
from footy_assets.ep.snaps import KEY, LABEL_COLUMNS, SNAP_COLUMNS
from footy_assets.ep.states import REQUIRED
from footy_assets.field.yard_lines import MIDFIELD

PLAY_COLUMNS = (
    *SNAP_COLUMNS,
    "play_id",
    "week",
    "posteam",
    "desc",
    "extra_point_result",
    "two_point_conv_result",
    "defteam_score",
    "defteam_score_post",
)
TWO_POINT_EP = 0.947  # nflfastR's
# Success rate of kicks by yard line, 2020 to 2023. Extra points are from the 15, or the 2 before 2015.
_KICK_SUCCESS_RATES = {5: 0.99, 15: 0.94, 20: 0.90, 30: 0.74, 40: 0.56}


def evaluate_plays(plays: pd.DataFrame, next_scores: pd.DataFrame, model: EpModel, is_complete: bool) -> pd.DataFrame:
    """Return `own_ep`, `own_epa` and the next score's probabilities for each of one season's `plays`.

    `plays` has `PLAY_COLUMNS`, and `next_scores` their labels. `is_complete` says whether the season has ended, which
    sets the kickoffs' sample. Marker rows, such as the end of a quarter, have null values.
    """
    plays = plays.merge(next_scores[[*KEY, *LABEL_COLUMNS]], how="left", on=KEY, sort=True)
    plays["half"] = plays.groupby(["game_id", "game_half"], dropna=False).ngroup()
    plays["half_seconds_remaining"] = plays.groupby("half").half_seconds_remaining.ffill()

    is_try = plays.extra_point_result.notna() | plays.two_point_conv_result.notna()
    is_no_play = plays.play_type.eq("no_play")
    is_timeout = is_no_play & plays.desc.astype("string").str.startswith("Timeout", na=False).astype(bool)
    is_live = plays.posteam.notna() & ~is_try & ~is_timeout
    is_kickoff = is_live & plays.play_type.eq("kickoff")
    is_snap = is_live & ~is_kickoff & plays[list(REQUIRED)].notna().all(axis=1)

    values = _evaluate_live_plays(plays[is_snap | is_kickoff], model, is_complete).reindex(plays.index)
    values.loc[is_try, ["own_ep", "own_epa"]] = _evaluate_tries(plays[is_try])
    # Timeouts, and penalties before a try or a kickoff, add nothing.
    values.loc[is_no_play & values.own_epa.isna(), "own_epa"] = 0.0
    return plays[["season", "game_id", "play_id", "play_order"]].join(values)


def _evaluate_live_plays(plays: pd.DataFrame, model: EpModel, is_complete: bool) -> pd.DataFrame:
    """Return the values of snaps and of kickoffs, whose offense is the receiving team."""
    is_kickoff = plays.play_type.eq("kickoff").to_numpy()
    probabilities = np.full((len(plays), len(OUTCOMES)), np.nan)
    probabilities[~is_kickoff] = model.predict_probabilities(plays[~is_kickoff])
    # A team that kneels in its own half is ending the half.
    probabilities[plays.play_type.eq("qb_kneel") & (plays.yardline_100 > MIDFIELD)] = np.array(OUTCOMES) == "no_score"

    kickoffs, points_after = (
        plays[is_kickoff],
        _compute_points_after(plays, compute_expected_points(probabilities))[is_kickoff],
    )
    probabilities[is_kickoff] = model.predict_probabilities(
        build_first_down_states(kickoffs, estimate_receiving_yardlines(kickoffs, points_after, model, is_complete))
    )
    ep_before = compute_expected_points(probabilities)
    values = pd.DataFrame(probabilities, plays.index, PROBABILITIES)
    return values.assign(own_ep=ep_before, own_epa=_compute_points_after(plays, ep_before) - ep_before)


def _compute_points_after(plays: pd.DataFrame, ep_before: np.ndarray) -> np.ndarray:
    """Return the play's score; else 0 if the half ends; else the next play's EP, signed by possession."""
    next_plays = plays[["half", "posteam"]].assign(ep=ep_before).shift(-1)
    return np.select(
        [plays.is_scoring_play.eq(True), next_plays.half != plays.half, next_plays.posteam == plays.posteam],
        [plays.next_score.map(POINTS).astype(float), 0.0, next_plays.ep],
        -next_plays.ep,
    )


def _evaluate_tries(tries: pd.DataFrame) -> np.ndarray:
    """Return the EP and EPA of `tries`, as two columns."""
    make_probability = np.interp(
        tries.yardline_100.astype(float).fillna(15), list(_KICK_SUCCESS_RATES), list(_KICK_SUCCESS_RATES.values())
    )
    ep_before = np.where(tries.two_point_conv_result.notna(), TWO_POINT_EP, make_probability)
    points_scored = np.select(
        [
            tries.extra_point_result.eq("good"),
            tries.two_point_conv_result.eq("success"),
            tries.defteam_score_post - tries.defteam_score == 2,
        ],
        [1, 2, -2],
    )
    return np.column_stack([ep_before, points_scored - ep_before])
