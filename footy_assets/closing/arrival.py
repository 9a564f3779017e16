"""A defender's arrival time at the landing spot, observed or extrapolated."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from footy_assets.closing.movement import DECIMALS
from footy_assets.field.geometry import FRAMES_PER_SECOND
from footy_assets.tables.closing import FLIGHT

ARRIVAL_RADIUS = 2.20  # yards; the paper's mean distance from a completed pass to its receiver
# Most flights end with the defender still turning or already slowing, so maximum effort is a high quantile.
ACCELERATION_QUANTILE = 0.9
TOP_SPEED_QUANTILE = 0.99


class SprintModel(NamedTuple):
    """Constant acceleration up to a top speed: a defender's motion at maximum effort."""

    acceleration: float  # yards a second squared
    top_speed: float  # yards a second

    def compute_seconds(self, yards: ArrayLike, speed: ArrayLike) -> np.ndarray:
        """Return the time to cover `yards` from `speed`, in yards a second toward the spot (negative if away)."""
        yards, speed = np.asarray(yards, dtype=float), np.asarray(speed, dtype=float)
        final_speed = np.minimum(np.sqrt(speed**2 + 2 * self.acceleration * yards), np.maximum(self.top_speed, speed))
        acceleration_seconds = (final_speed - speed) / self.acceleration
        return acceleration_seconds + (yards - acceleration_seconds * (speed + final_speed) / 2) / final_speed


def estimate_sprint_model(steps: pd.DataFrame) -> SprintModel | None:
    """Return the league's sprint from `steps` (see `compute_steps`), or None if its acceleration is not positive."""
    by_flight = steps.dropna(subset="step").groupby(FLIGHT)
    speed_gain = (by_flight.gain.last() - by_flight.gain.first()) * FRAMES_PER_SECOND
    acceleration = (speed_gain / (by_flight.time.last() - by_flight.time.first())).quantile(ACCELERATION_QUANTILE)
    top_speed = by_flight.step.max().quantile(TOP_SPEED_QUANTILE) * FRAMES_PER_SECOND
    sprint = SprintModel(round(float(acceleration), 2), round(float(top_speed), 2))
    return sprint if sprint.acceleration > 0 else None


def compute_arrivals(steps: pd.DataFrame, sprint: SprintModel | None) -> pd.DataFrame:
    """Return `approached`, `arrival_time` (seconds) and `arrival_observed` by flight, from `compute_steps`' rows.

    A defender who ends outside `ARRIVAL_RADIUS` is extrapolated with `sprint`, from his last speed toward the spot.
    """
    by_flight = steps.groupby(FLIGHT)
    start, end = by_flight.distance.first(), by_flight[["time", "distance", "gain"]].last()
    approached = end.distance < start
    has_arrival = approached & (start > ARRIVAL_RADIUS)

    # Interpolate between the frames on either side of the radius.
    first_inside = steps[steps.distance <= ARRIVAL_RADIUS].drop_duplicates(FLIGHT).set_index(FLIGHT)
    observed = (
        first_inside.time - (ARRIVAL_RADIUS - first_inside.distance) / first_inside.gain / FRAMES_PER_SECOND
    ).reindex(start.index)
    remaining_yards = (end.distance - ARRIVAL_RADIUS).where(end.distance > ARRIVAL_RADIUS)
    extrapolated = end.time + (
        sprint.compute_seconds(remaining_yards, end.gain * FRAMES_PER_SECOND) if sprint else np.nan
    )
    return pd.DataFrame(
        {
            "approached": approached,
            "arrival_time": observed.fillna(extrapolated).where(has_arrival).round(DECIMALS),
            "arrival_observed": has_arrival & observed.notna(),
        }
    )
