"""Where the targeted receiver lined up, from the offense's positions in the play's first frame."""

import numpy as np
import pandas as pd

from footy_assets.closing.movement import DECIMALS
from footy_assets.tables.closing import FLIGHT, PLAY

# Depths are yards behind the most forward receiver, who is taken to be on the line of scrimmage.
MAX_ON_LINE_DEPTH = 0.6
MIN_BACKFIELD_DEPTH = 3
CORE_HALF_WIDTH = 6  # yards each side of the quarterback, which takes in a tight end beside the tackle


def classify_target_alignments(release: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """Return `PLAY` and `target_alignment` for each of `targets`, from `snap_x` and `snap_y` in `release`.

    The widest receiver on a side is X if he is on the line, and Z if he is off it. Any other is in the slot, except
    those near the quarterback: the backfield, and a tight end (anyone but a WR). A play without first-frame positions
    or without a quarterback has no row.
    """
    offense = release[~release.is_defender].reindex(columns=[*FLIGHT, "position", "snap_x", "snap_y"])
    is_quarterback = offense.position.eq("QB")
    centres = offense[is_quarterback].groupby(PLAY).snap_y.mean().rename("centre_y")
    receivers = offense[~is_quarterback].join(centres, on=PLAY).dropna(subset=["snap_x", "snap_y", "centre_y"])

    offset = (receivers.snap_y - receivers.centre_y).round(DECIMALS)
    depth = (receivers.groupby(PLAY).snap_x.transform("max") - receivers.snap_x).round(DECIMALS)
    width = offset.abs()
    is_widest = width == width.groupby([*(receivers[name] for name in PLAY), np.sign(offset)]).transform("max")
    is_in_core = width <= CORE_HALF_WIDTH
    alignments = {
        "backfield": is_in_core & (depth >= MIN_BACKFIELD_DEPTH),
        "tight end": is_in_core & receivers.position.ne("WR"),
        "slot": ~is_widest,
        "X": depth <= MAX_ON_LINE_DEPTH,
    }
    receivers = receivers.assign(target_alignment=np.select(list(alignments.values()), list(alignments), "Z"))
    return receivers.merge(targets[FLIGHT])[[*PLAY, "target_alignment"]]
