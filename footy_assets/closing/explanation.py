"""A text explanation of one flight."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_assets.closing.arrival import ARRIVAL_RADIUS

_FACTOR_PHRASES = {
    "reaction": ("turning toward the ball more than expected", "turning toward the ball less than expected"),
    "speed": ("running faster than expected", "running slower than expected"),
    "path": ("taking a straighter line than expected", "taking a wider line than expected"),
}
_MIN_EXPLAINED_YARDS = 0.05


@dataclass(frozen=True)
class Explanation:
    """One defender's flight, with the context that describes it."""

    flight: pd.Series  # a row of closing_plays
    frames: pd.DataFrame  # the play's rows of flight_frames
    group_means: pd.Series  # reaction_score and speed of his position group that season
    other_defenders: list[str]  # the play's other tracked defenders

    @property
    def factor(self) -> str | None:
        """The factor with the largest effect in the direction of his yards over expected; None if those are zero."""
        over_expected = self.flight.yards_closed_over_expected
        if pd.isna(over_expected) or abs(over_expected) < _MIN_EXPLAINED_YARDS:
            return None
        return max(_FACTOR_PHRASES, key=lambda name: self.flight[f"{name}_effect"] * over_expected)

    @property
    def factor_rows(self) -> list[tuple[str, float, float, float]]:
        """For each factor: its measure's label, actual value and expected value, and its effect in yards."""
        flight = self.flight
        expected_off_line = flight.off_line_yards + flight.reaction_effect
        expected_speed = flight.speed - flight.speed_effect / flight.flight_time
        expected_excess = flight.excess_yards + flight.path_effect
        return [
            (
                "reaction, yards off line",
                flight.off_line_yards,
                np.maximum(expected_off_line, 0),
                flight.reaction_effect,
            ),
            ("speed, yards a second", flight.speed, expected_speed, flight.speed_effect),
            ("path, excess yards", flight.excess_yards, expected_excess, flight.path_effect),
        ]

    @property
    def sentence(self) -> str:
        """His arrival and its main cause, in two sentences."""
        return f"{self.flight['name']} {self._describe_arrival()}. {self._describe_cause()}"

    def _describe_arrival(self) -> str:
        flight = self.flight
        if flight.start_distance <= ARRIVAL_RADIUS:
            return f"began within {ARRIVAL_RADIUS} yards of the landing spot, so he has no CTvE"
        if not flight.approached:
            return "ended no closer to the landing spot than he began, so he has no CTvE"
        if pd.isna(flight.arrival_time):
            return f"ended {flight.end_distance:.1f} yards from the landing spot"
        verb = "reached" if flight.arrival_observed else "was on course to reach"
        reached = f"{verb} the landing spot in {flight.arrival_time:.2f} s"
        if pd.isna(flight.ctve):
            return reached
        return f"{reached}, {abs(flight.ctve):.2f} s {'sooner' if flight.ctve < 0 else 'later'} than expected"

    def _describe_cause(self) -> str:
        over_expected = self.flight.yards_closed_over_expected
        if pd.isna(over_expected):
            return "The season has too few tracked games to say what was expected of him."
        if not self.factor:
            return "He ended as near the ball as expected, so no factor made a difference."
        effect = self.flight[f"{self.factor}_effect"]
        return (
            f"When the ball came down he was {abs(over_expected):.1f} yards "
            f"{'nearer to' if over_expected > 0 else 'farther from'} it than expected, "
            f"and {self.factor} made the difference: {_FACTOR_PHRASES[self.factor][int(over_expected < 0)]} "
            f"{'gained' if over_expected > 0 else 'cost'} him {abs(effect):.1f} yards."
        )
