"""Select the snaps that the EP model trains on."""

from collections.abc import Collection

import pandas as pd

from footy_assets.ep.states import REQUIRED, STATE_COLUMNS

KEY = ["game_id", "play_order"]
SNAP_COLUMNS = (*KEY, "play_type", *STATE_COLUMNS)
LABEL_COLUMNS = ("next_score", "is_scoring_play")
# Kneels are excluded: a team that kneels is not trying to score.
_PLAY_TYPES = ("pass", "run", "punt", "field_goal", "no_play", "qb_spike")


def select_training_snaps(
    plays: pd.DataFrame, next_scores: pd.DataFrame, unsound_games: Collection[str] = ()
) -> pd.DataFrame:
    """Return the state and `next_score` of each snap in `plays`, in game order, except in `unsound_games`.

    `is_kick_made` is 1 or 0 on a field goal attempt, and NaN otherwise. `is_clock_stuck` marks a snap that has the
    clock of an earlier play that took time: in 1999 and part of 2000, every snap has the clock of its drive's start.
    """
    is_usable = (
        plays.play_type.isin(_PLAY_TYPES)
        & plays[[*REQUIRED, "half_seconds_remaining"]].notna().all(axis=1)
        & ~plays.game_id.isin(unsound_games)
    )
    snaps = plays.loc[is_usable, list(SNAP_COLUMNS)].merge(next_scores[[*KEY, *LABEL_COLUMNS]], on=KEY, sort=True)
    is_kick_made = snaps.is_scoring_play & snaps.next_score.eq("fg")
    halves = snaps.groupby(["game_id", "game_half"], dropna=False).ngroup()
    timed_play_clock = snaps.half_seconds_remaining.where(snaps.play_type.ne("no_play"))
    previous_clock = timed_play_clock.groupby(halves).ffill().groupby(halves).shift()
    return snaps.drop(columns=["play_type", "is_scoring_play"]).assign(
        is_kick_made=is_kick_made.astype(float).where(snaps.play_type.eq("field_goal")),
        is_clock_stuck=snaps.half_seconds_remaining.eq(previous_clock),
    )
