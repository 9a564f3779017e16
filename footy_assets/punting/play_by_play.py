"""Punts as play-by-play records them: how each ended, the next snap, and an estimate of the yards flown."""

import numpy as np
import pandas as pd

from footy_assets.punting.conditions import INDOOR_ROOFS
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.rules import MIN_FULL_SWING_YARDLINE

CONDITION_SEASON_COUNT = 10  # the latest completed seasons; each has about 12 blocks and 10 punts from inside the own 3
RECENT_SEASON_COUNT = 3  # the latest loaded seasons, including one in progress
PUNTER = "punter_player_id"
PLAY_COLUMNS = (
    *("season", "game_id", "play_order", "week", "game_half", "play_type", "desc", "posteam", "down", "yardline_100"),
    *(PUNTER, "punter_player_name", "punt_blocked", "touchback", "kick_distance", "return_yards"),
    *("penalty", "touchdown", "td_team", "safety", "roof", "wind", "temp"),
)
# The first phrase that a description contains gives its result. A punt with none of them was returned.
_RESULT_PHRASES = {
    "Muffed": "MUFFS",
    "Fair Catch": "fair catch",
    "Downed": "downed by",
    "Out of Bounds": ", out of bounds",
}
_FULL_SWING_RANGE = (5, 90)  # official yards; anything else is a tipped punt or an entry error


def select_punts(plays: pd.DataFrame) -> pd.DataFrame:
    """Return the punts among `plays` (PLAY_COLUMNS), including those that a penalty nullified.

    Adds `result` in the tracking files' words; the flags `is_blocked`, `is_nullified` and `is_indoors`; and of the next
    snap of the half, `next_down`, `next_to_goal` (yards from the receiving team's goal line) and `keeps_ball`. The
    first two are null if a score or the end of the half comes first.
    """
    snaps = plays[plays.down.notna() | plays.play_type.eq("kickoff")].sort_values(["game_id", "play_order"])
    following = snaps.groupby(["game_id", "game_half"])[["posteam", "down", "yardline_100"]].shift(-1)
    is_nullified = snaps.play_type.eq("no_play") & snaps.desc.str.contains(" punts ", regex=False, na=False)
    is_punt = ((snaps.play_type.eq("punt") | is_nullified) & snaps.yardline_100.between(1, 99)).to_numpy(bool)
    punts, following = snaps[is_punt], following[is_punt]
    has_next_snap = following.down.notna()
    keeps_ball = has_next_snap & following.posteam.eq(punts.posteam)
    is_touchback = punts.touchback.eq(1)
    has_phrase = [punts.desc.str.contains(phrase, regex=False, na=False) for phrase in _RESULT_PHRASES.values()]
    return punts.assign(
        result=np.select([is_touchback, *has_phrase], ["Touchback", *_RESULT_PHRASES], "Return"),
        kick_distance=punts.kick_distance.mask(is_touchback, punts.yardline_100),  # older files leave it empty
        return_yards=punts.return_yards.fillna(0),
        is_blocked=punts.punt_blocked.eq(1),
        is_nullified=is_nullified[is_punt],
        is_indoors=punts.roof.isin(INDOOR_ROOFS),
        next_down=following.down,
        next_to_goal=following.yardline_100.where(keeps_ball, 100 - following.yardline_100).where(has_next_snap),
        keeps_ball=keeps_ball,
    ).reset_index(drop=True)


def select_full_swings(punts: pd.DataFrame, execution: ExecutionModel) -> pd.DataFrame:
    """Return the kicked `punts` from behind the own 40, with `flight`: estimated yards flown, on the scale of a leg.

    flight = official length − the mean excess of official length over flight for that result in the tracking, which
    `execution` holds. Using caught punts alone would drop the mis-hits, which wind makes more common.
    """
    is_kicked = ~punts.is_blocked & ~punts.is_nullified & punts.kick_distance.between(*_FULL_SWING_RANGE)
    swings = punts[is_kicked & (punts.yardline_100 >= MIN_FULL_SWING_YARDLINE) & punts[PUNTER].notna()]
    return swings.assign(flight=swings.kick_distance - swings.result.map(execution.official_excess).astype(float))
