"""Each defender's situation at the throw, and his movement while the ball is in the air."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.closing.alignment import classify_target_alignments
from footy_assets.closing.arrival import compute_arrivals, estimate_sprint_model
from footy_assets.closing.assignment import compute_assignment_features, select_targets
from footy_assets.closing.movement import DECIMALS, compute_closing_factors, compute_steps
from footy_assets.field.geometry import (
    MIDDLE,
    compute_angle_between,
    compute_components,
    compute_distance,
    compute_distance_to_segment,
    compute_heading,
    compute_lateral_offset,
    compute_projection_fraction,
)
from footy_assets.tables.closing import FLIGHT, PLAY
from footy_assets.text import format_truncated_list

PATH_HALF_WIDTH = 2  # yards each side of his straight line to the spot
NEAR_BALL_RADIUS = 5  # yards

LINE_POSITIONS = ("EDGE", "DE", "DT", "NT", "DL")
POSITION_GROUPS = {
    **dict.fromkeys(("CB", "NB"), "CB"),
    **dict.fromkeys(("S", "SAF", "FS", "SS", "DB"), "S"),
    # A lineman who drops into coverage does a linebacker's job.
    **dict.fromkeys(("LB", "ILB", "MLB", "OLB", *LINE_POSITIONS), "LB"),
}
MAX_UNGROUPED_FRACTION = 0.01  # of flights; a receiver sometimes plays defense on a Hail Mary


def compute_flight_features(passes: pd.DataFrame, release: pd.DataFrame, frames: pd.DataFrame) -> AssetOutput:
    """Return `closing_features` from a season's `tracked_passes`, `release_positions` and `flight_frames`."""
    steps = compute_steps(frames[frames.is_defender].merge(passes[[*PLAY, "ball_x", "ball_y"]]))
    sprint = estimate_sprint_model(steps)
    flights = compute_closing_factors(steps).join(compute_arrivals(steps, sprint)).reset_index()
    flights = flights.merge(release, on=FLIGHT).merge(passes[[*PLAY, "ball_x", "ball_y", "pass_length", "coverage"]])

    bearing = compute_heading(flights.ball_x - flights.x, flights.ball_y - flights.y)
    flights["orientation_angle"] = compute_angle_between(flights.o, bearing).round(DECIMALS)
    flights["movement_angle"] = compute_angle_between(flights.dir, bearing).round(DECIMALS)
    flights["approach_speed"] = (flights.s * np.cos(np.radians(flights.movement_angle))).round(DECIMALS)
    flights["downfield_speed"] = np.round(compute_components(flights.s, flights.dir)[0], DECIMALS)
    flights["downfield_distance"] = (flights.ball_x - flights.x).round(DECIMALS)
    flights["sideline_distance"] = np.round(MIDDLE - np.abs(compute_lateral_offset(flights.ball_y)), DECIMALS)
    flights["position_group"] = _assign_position_groups(flights)
    flights = flights.join(_count_nearby_players(flights, release), on=FLIGHT)
    targets = select_targets(release, frames)
    flights = flights.join(compute_assignment_features(flights, release, targets), on=FLIGHT)
    flights = flights.merge(classify_target_alignments(release, targets), on=PLAY, how="left")
    return AssetOutput(
        {"closing_features": flights.rename(columns={"s": "release_speed", "a": "release_acceleration"})},
        check_results=[_check_position_groups(flights)],
        metadata=sprint._asdict() if sprint else {},
    )


def _count_nearby_players(flights: pd.DataFrame, release: pd.DataFrame) -> pd.DataFrame:
    """Return `players_in_path` and `players_near_ball` by flight, counting the other players of both teams."""
    others = release[[*FLIGHT, "x", "y"]]
    pairs = flights[[*FLIGHT, "x", "y", "ball_x", "ball_y"]].merge(others, on=PLAY, suffixes=("", "_other"))
    other, ball = (pairs.x_other, pairs.y_other), (pairs.ball_x, pairs.ball_y)
    is_other = pairs.nfl_id != pairs.nfl_id_other
    projection = compute_projection_fraction(*other, pairs.x, pairs.y, *ball).round(DECIMALS)
    is_near_line = compute_distance_to_segment(*other, pairs.x, pairs.y, *ball).round(DECIMALS) <= PATH_HALF_WIDTH
    pairs["players_in_path"] = is_other & is_near_line & (projection > 0) & (projection < 1)
    pairs["players_near_ball"] = is_other & (compute_distance(*other, *ball).round(DECIMALS) <= NEAR_BALL_RADIUS)
    return pairs.groupby(FLIGHT)[["players_in_path", "players_near_ball"]].sum()


def _assign_position_groups(flights: pd.DataFrame) -> pd.Series:
    """Return each flight's position group, which is the player's most frequent one in the season."""
    grouped = flights.assign(group=flights.position.map(POSITION_GROUPS))
    return flights.nfl_id.map(compute_player_mode(grouped, "group"))


def compute_player_mode(flights: pd.DataFrame, column: str) -> pd.Series:
    """Return the most frequent value of `column` by `nfl_id`. Ties go to the first in alphabetical order."""
    counts = flights.groupby(["nfl_id", column]).size().sort_values(ascending=False, kind="stable").reset_index()
    return counts.drop_duplicates("nfl_id").set_index("nfl_id")[column]


def _check_position_groups(flights: pd.DataFrame) -> CheckResult:
    ungrouped = flights.position[flights.position_group.isna()].fillna("empty")
    if len(ungrouped) <= MAX_UNGROUPED_FRACTION * len(flights):
        return CheckResult("defenders_have_positions", True)
    message = (
        f"{len(ungrouped)} flights are left off the leaderboard, since player_position is "
        f"{format_truncated_list(sorted(set(ungrouped)), max_count=5)}. Use one of {', '.join(POSITION_GROUPS)}."
    )
    return CheckResult("defenders_have_positions", False, message)
