"""Win probability before each play, and WPA: the offense's win probability at the next play, less that."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.wp.model import WpModel
from footy_assets.wp.plays import PLAY_KEY, select_live_plays
from footy_assets.wp.states import OVERTIME, SECOND_HALF, Phase, build_states
from footy_assets.wp.transitions import select_states


def compute_play_win_probabilities(plays: pd.DataFrame, games: pd.DataFrame, model: WpModel) -> AssetOutput:
    """Return the table `play_win_probabilities`, with a row for each of `plays`. `games` has spreads and results.

    A row that is not a live play, such as a timeout, has the probability of the next live play and a WPA of 0. A
    game's WPA, signed for one team, therefore sums to that team's result less its opening probability.
    """
    plays = plays.sort_values(PLAY_KEY, ignore_index=True)
    live = select_live_plays(plays, games)
    states = build_states(live, model.latest_season)
    # Overtime's first kickoff is valued before the coin toss, so that regulation's last play is not credited with it.
    follows_toss = (states.half == OVERTIME) & (np.roll(states.half, 1) != OVERTIME) & (states.phase == Phase.KICKOFF)
    states = select_states(follows_toss, states.replace(half=SECOND_HALF, seconds=0, is_expired=True), states)
    home_sign = plays.posteam_type.map({"home": 1, "away": -1}).astype(float).where(plays.posteam.notna())

    def flip_team_perspective(wp: pd.Series) -> pd.Series:
        """Convert the offense's probability to the home team's, or back."""
        return wp.where(home_sign == 1, 1 - wp).where(home_sign.notna())

    def align_to_plays(values: np.ndarray | pd.Series) -> pd.Series:
        return pd.Series(np.asarray(values), live.index, dtype=float).reindex(plays.index)

    home_result = flip_team_perspective(align_to_plays(live.outcome)).groupby(plays.game_id).transform("first")
    table = plays[["season", "game_id", "play_id", "play_order"]].copy()
    for name, variant in {"wp": states.replace(spread=np.nan), "vegas_wp": states}.items():
        before = flip_team_perspective(align_to_plays(model.predict_wp(variant))).groupby(plays.game_id).bfill()
        before = before.fillna(home_result)
        after = before.groupby(plays.game_id).shift(-1).fillna(home_result)
        table[f"own_{name}"] = flip_team_perspective(before)
        table[f"own_{name}a"] = home_sign * (after - before) + 0.0  # adding 0.0 turns -0.0 into 0.0
        table[f"own_home_{name}"] = before
    tie = align_to_plays(model.predict_tie_probability(states)).groupby(plays.game_id).bfill()
    table["own_tie_prob"] = tie.fillna((home_result == 0.5).astype(float).where(home_result.notna()))
    return AssetOutput(tables={"play_win_probabilities": table})
