"""What a defender's position at the throw shows of his assignment: whether the target or another receiver is his."""

import numpy as np
import pandas as pd

from footy_assets.closing.movement import DECIMALS
from footy_assets.field.geometry import compute_distance
from footy_assets.tables.closing import FLIGHT, PLAY


def select_targets(release: pd.DataFrame, frames: pd.DataFrame) -> pd.DataFrame:
    """Return the `release` row of each play's targeted receiver: the only offensive player that `frames` follows.

    A play that follows none, or several, has no row.
    """
    followed = frames.loc[~frames.is_defender, FLIGHT].drop_duplicates()
    return release.merge(followed.drop_duplicates(PLAY, keep=False), on=FLIGHT)


def compute_assignment_features(flights: pd.DataFrame, release: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """Return distances in yards and counts at the throw, indexed by `FLIGHT`.

    `flights` has each defender's `x`, `y`, `ball_x` and `ball_y`. `release` has every player's position, and `targets`
    is from `select_targets`. A value that needs the target is null on a play without one.
    """
    target_positions = targets[[*FLIGHT, "x", "y"]].set_axis([*PLAY, "target_id", "target_x", "target_y"], axis=1)
    defenders = flights[[*FLIGHT, "x", "y", "ball_x", "ball_y"]].merge(target_positions, on=PLAY, how="left")
    others = release[[*FLIGHT, "x", "y", "is_defender", "position"]]
    pairs = defenders.merge(others, on=PLAY, suffixes=("", "_other"))

    def measure_distance(start: str, end: str) -> pd.Series:
        """Return the distances between two points of `pairs`, each given as its columns' name with {} for x or y."""
        coordinates = (pairs[point.format(axis)] for point in (start, end) for axis in "xy")
        return pd.Series(np.round(compute_distance(*coordinates), DECIMALS), pairs.index)

    target_distance = measure_distance("{}", "target_{}")
    is_other_receiver = ~pairs.is_defender & pairs.position.ne("QB") & pairs.nfl_id_other.ne(pairs.target_id)
    is_nearer_target = pairs.is_defender & (measure_distance("{}_other", "target_{}") < target_distance)
    is_nearer_ball = pairs.is_defender & (measure_distance("{}_other", "ball_{}") < measure_distance("{}", "ball_{}"))
    by_flight = (
        pairs[FLIGHT]
        .assign(
            target_distance=target_distance,
            target_ball_distance=measure_distance("target_{}", "ball_{}"),
            other_receiver_distance=measure_distance("{}", "{}_other").where(is_other_receiver),
            defenders_nearer_target=is_nearer_target.astype(float).where(target_distance.notna()),
            defenders_nearer_ball=is_nearer_ball,
        )
        .groupby(FLIGHT)
    )
    distances = by_flight[["target_distance", "target_ball_distance", "other_receiver_distance"]].min()
    return distances.join(by_flight[["defenders_nearer_target", "defenders_nearer_ball"]].sum(min_count=1))
