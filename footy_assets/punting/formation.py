"""Assign the 22 players of a punt to slots that have the same role on every punt."""

import pandas as pd

from footy_assets.tables.punting import PUNT_KEY

PLAYER_COUNT = 22
PUNTER, RETURNER = 0, 21
COVERAGE, BLOCKERS = slice(1, 11), slice(11, 21)  # each from left to right at the snap, so gunners come first and last
MIRRORED_SLOTS = [PUNTER, *range(10, 0, -1), *range(20, 10, -1), RETURNER]


def order_by_role(players: pd.DataFrame, punts: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `punt_positions` for the `punts` with 11 players a side at the snap and the arrival.

    `players` holds the player rows of `punt_moments`. The returner is the deepest receiving player at the snap, because
    the source lists a returner only for caught punts.
    """
    players = players.dropna(subset=["nfl_id", "to_goal", "across"])
    snap, arrival = (players[players.moment == moment] for moment in ("snap", "arrival"))
    rows = snap.merge(arrival, on=[*PUNT_KEY, "nfl_id", "side"], suffixes=("_snap", "_arrival"))
    rows = rows.merge(punts[[*PUNT_KEY, "yardline_100", "nfl_id"]].rename(columns={"nfl_id": "punter"}))
    is_punter = (rows.nfl_id == rows.punter).fillna(False)
    rows["is_kicking"] = is_punter.groupby([rows[name] for name in (*PUNT_KEY, "side")]).transform("any")
    returner_indices = rows[~rows.is_kicking].groupby(PUNT_KEY).to_goal_snap.idxmin()
    rows["role"] = (
        rows.is_kicking.map({True: 1, False: 2}).mask(is_punter, 0).mask(rows.index.isin(returner_indices), 3)
    )
    is_kicking_by_punt = rows.groupby(PUNT_KEY).is_kicking
    rows = rows[
        (is_kicking_by_punt.transform("size") == PLAYER_COUNT)
        & (is_kicking_by_punt.transform("sum") == PLAYER_COUNT // 2)
    ]
    rows = rows.sort_values([*PUNT_KEY, "role", "across_snap", "nfl_id"])
    return rows[PUNT_KEY].assign(
        slot=rows.groupby(PUNT_KEY).cumcount(),
        snap_downfield=rows.yardline_100 - rows.to_goal_snap,
        snap_across=rows.across_snap,
        arrival_downfield=rows.yardline_100 - rows.to_goal_arrival,
        arrival_across=rows.across_arrival,
    )
