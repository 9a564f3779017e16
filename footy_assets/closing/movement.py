"""The paper's reaction, speed and path, from a defender's frames while the ball is in the air."""

import numpy as np
import pandas as pd

from footy_assets.field.geometry import FRAMES_PER_SECOND, compute_angle_between, compute_distance, compute_heading
from footy_assets.tables.closing import FLIGHT

REACTION_ANGLE = 45  # degrees from the ball within which he is moving toward it
REACTION_PENALTY = 0.1  # of the score, for each frame after the first
# Rotating or reflecting the field changes a float's last bits, which must not cross a threshold or a tree's split.
DECIMALS = 6


def compute_steps(frames: pd.DataFrame) -> pd.DataFrame:
    """Return `frames`, which has `ball_x` and `ball_y`, sorted and with the step that ends at each frame.

    Adds `time` (seconds), `distance` (yards to the landing spot), `step` (yards run), `gain` (yards closed) and `angle`
    (degrees between the step and the spot, from the step's end). A first frame has no step; a zero step has no angle.
    """
    rows = frames.sort_values([*FLIGHT, "frame_id"], ignore_index=True)
    rows["time"] = rows.frame_id / FRAMES_PER_SECOND
    rows["distance"] = compute_distance(rows.x, rows.y, rows.ball_x, rows.ball_y).round(DECIMALS)
    delta = rows.groupby(FLIGHT)[["x", "y", "distance"]].diff()
    rows["step"] = np.hypot(delta.x, delta.y).round(DECIMALS)
    rows["gain"] = -delta.distance
    angle = compute_angle_between(
        compute_heading(delta.x, delta.y), compute_heading(rows.ball_x - rows.x, rows.ball_y - rows.y)
    )
    rows["angle"] = np.where(rows.step > 0, angle.round(DECIMALS), np.nan)
    return rows


def compute_closing_factors(steps: pd.DataFrame) -> pd.DataFrame:
    """Return each flight's distances, reaction, speed and path, indexed by `FLIGHT`, from `compute_steps`' rows.

    Every yard that he runs is spent on a curve, is aimed away from the spot, or closes on it:
    `path_yards = excess_yards + off_line_yards + yards_closed`.
    """
    by_flight = steps.assign(toward_frame=steps.frame_id.where(steps.angle <= REACTION_ANGLE)).groupby(FLIGHT)
    endpoint_columns = ["x", "y", "time", "distance"]
    first, last = by_flight[endpoint_columns].first(), by_flight[endpoint_columns].last()
    reaction_frame = by_flight.toward_frame.min()

    flights = (last.time - first.time).to_frame("flight_time")
    flights["start_distance"], flights["end_distance"] = first.distance, last.distance
    flights["yards_closed"] = first.distance - last.distance
    flights["reaction_time"] = reaction_frame / FRAMES_PER_SECOND
    flights["reaction_score"] = (1 - REACTION_PENALTY * (reaction_frame - 1)).clip(lower=0).fillna(0)
    flights["path_yards"] = by_flight.step.sum()
    flights["speed"] = flights.path_yards / flights.flight_time
    flights["excess_yards"] = (flights.path_yards - compute_distance(first.x, first.y, last.x, last.y)).clip(lower=0)
    flights["off_line_yards"] = (flights.path_yards - flights.excess_yards - flights.yards_closed).clip(lower=0)
    # The denominator is the path, since the straight line has zero length if he ends where he began.
    flights["excess_pct"] = (100 * flights.excess_yards / flights.path_yards).fillna(0)
    return flights.round(DECIMALS)
