"""The field goal and extra point attempts among plays."""

import numpy as np
import pandas as pd

from footy_assets.kicking.conditions import SNAP_TO_KICK_YARDS, Features, build_features, get_altitude

KICKER = "kicker_player_id"
_REQUIRED_COLUMNS = (
    *("season", "season_type", "week", "game_id", "home_team", "posteam", "play_type", "yardline_100"),
    *("field_goal_result", "extra_point_result"),
)
_OPTIONAL_COLUMNS = ("location", "stadium_id", "roof", "wind", "temp", KICKER, "kicker_player_name")
PLAY_COLUMNS = (*_REQUIRED_COLUMNS, *_OPTIONAL_COLUMNS)
# Yards. A longer good kick has a wrong yard line, as one try of 1999 does, and would dominate the long-range fit.
_MAX_GOOD_DISTANCE = 72
_OUTCOMES = {"made": 1.0, "good": 1.0, "missed": 0.0, "failed": 0.0, "blocked": 0.0}


def select_kicks(plays: pd.DataFrame) -> pd.DataFrame:
    """Return the place kicks in `plays`, with `is_good` (0 or 1), `extra_point`, `kick_distance` and `altitude`.

    The distance comes from the line of scrimmage, which is what is known before the snap. Aborted tries are omitted.
    """
    kicks = plays[plays["play_type"].isin(["field_goal", "extra_point"])].reindex(columns=PLAY_COLUMNS)
    is_extra_point = (kicks["play_type"] == "extra_point").to_numpy(dtype=bool)
    results = np.where(is_extra_point, kicks["extra_point_result"], kicks["field_goal_result"])
    kicks = kicks.astype({"wind": float, "temp": float, KICKER: object}).assign(
        is_good=pd.Series(results).map(_OUTCOMES).to_numpy(dtype=float),
        extra_point=is_extra_point,
        kick_distance=kicks["yardline_100"].astype(float) + SNAP_TO_KICK_YARDS,
        altitude=get_altitude(kicks["home_team"], kicks["location"], kicks["stadium_id"]),
    )
    is_misrecorded = (kicks["is_good"] == 1) & (kicks["kick_distance"] > _MAX_GOOD_DISTANCE)
    return kicks[~is_misrecorded].dropna(subset=["is_good", "kick_distance"]).reset_index(drop=True)


def build_kick_features(kicks: pd.DataFrame) -> Features:
    """Return the features of `kicks`, a result of `select_kicks`."""
    return build_features(
        *(kicks[name] for name in ("kick_distance", "roof", "wind", "temp", "altitude", "extra_point"))
    )
