"""The value of every way that a punt can end in one game state, in expected points or win probability. NumPy only."""

from dataclasses import dataclass, replace

import numpy as np

from footy_assets.punting.rules import TOUCHBACK_YARD_LINE

YARD_LINES = np.arange(1, 100)


@dataclass(frozen=True)
class StateValues:
    """Values for the kicking team. Arrays are indexed by YARD_LINES, from the receiving team's goal line."""

    snap: np.ndarray  # before a punt from there
    receiving: np.ndarray  # the receiving team has a first down there
    recovery: np.ndarray  # the kicking team has a first down there
    touchdown: float  # the receiving team scores a touchdown
    safety: float  # the kicking team concedes a safety

    def get_snap_value(self, yardline: np.ndarray | int) -> np.ndarray:
        """Return the value before a punt from `yardline`."""
        return np.interp(yardline, YARD_LINES, self.snap)

    def get_receiving_value(self, to_goal: np.ndarray) -> np.ndarray:
        """Return the value if the receivers take over at `to_goal`. Zero or less is a touchback; 100 a touchdown."""
        half_yard_value = 1.5 * self.receiving[0] - 0.5 * self.receiving[1]
        yard_line = np.where(to_goal > 0, to_goal, TOUCHBACK_YARD_LINE)
        values = np.interp(yard_line, [0.5, *YARD_LINES], [half_yard_value, *self.receiving])
        return np.where(yard_line < 100, values, self.touchdown)

    def get_recovery_value(self, to_goal: np.ndarray) -> np.ndarray:
        """Return the value if the kicking team has a first down at `to_goal`."""
        return np.interp(to_goal, YARD_LINES, self.recovery)

    def apply_penalties(self, rate: float, yards: np.ndarray) -> "StateValues":
        """Return these values with the receiving team's start moved, with probability `rate`, by one of `yards`.

        A penalty moves the ball at most half the distance to either goal line.
        """
        lines = YARD_LINES[:, None]
        penalized = self.get_receiving_value(np.clip(lines + yards, lines / 2, (lines + 100) / 2)).mean(axis=1)
        return replace(self, receiving=(1 - rate) * self.receiving + rate * penalized)
