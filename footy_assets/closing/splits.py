"""The ways in which passes are divided for ratings by kind of pass."""

import numpy as np
import pandas as pd

# Yards past the line of scrimmage at which each depth begins.
DEPTH_THRESHOLDS = {"short": -np.inf, "intermediate": 10, "deep": 20}
SIDELINE_YARDS = 12  # from the sideline to the numbers


def assign_splits(flights: pd.DataFrame) -> pd.DataFrame:
    """Return a column for each split, with its value for each of `flights` (from `closing_plays`); null if unknown."""
    depth = pd.cut(
        flights.pass_length, [*DEPTH_THRESHOLDS.values(), np.inf], right=False, labels=list(DEPTH_THRESHOLDS)
    )
    return pd.DataFrame(
        {
            "coverage": flights.coverage,
            "route": flights.route,
            "depth": depth.astype(object),
            "location": np.where(flights.sideline_distance < SIDELINE_YARDS, "sideline", "middle"),
            "alignment": flights.target_alignment,
        }
    )
