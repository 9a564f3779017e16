"""Describe an aim in football's terms."""

from footy_assets.field.geometry import MIDDLE
from footy_assets.field.yard_lines import describe_yardline
from footy_assets.punting.aiming import Aim
from footy_assets.punting.rules import SNAP_ACROSS, compute_sideline_crossing

_SIDELINE_REFERENCE_OFFSET = MIDDLE / 2  # a wider aim is measured from the sideline


def describe_aim(aim: Aim, yardline: int, hash: str) -> str:
    """Return the target of `aim` from `yardline` and `hash`, such as "opp 11, 2 yards left of the middle".

    For an aim out of bounds, it is the point where the ball crosses the sideline.
    """
    side, offset = "left" if aim.across < 0 else "right", abs(aim.across)
    spot = _describe_spot(yardline - float(compute_sideline_crossing(SNAP_ACROSS[hash], aim.distance, aim.across)))
    if offset >= MIDDLE:
        return f"out of bounds to the {side} at {spot}"
    if offset > _SIDELINE_REFERENCE_OFFSET:
        return f"{spot}, {_format_yards(MIDDLE - offset)} inside the {side} sideline"
    return f"{spot}, {_format_yards(offset)} {side} of the middle" if offset else f"{spot}, in the middle"


def describe_landing_outside(aim: Aim, yardline: int) -> str:
    """Return a sentence on where `aim` from `yardline` would land, if that is beyond a sideline; otherwise ""."""
    if abs(aim.across) <= MIDDLE:
        return ""
    outside, spot = _format_yards(max(abs(aim.across) - MIDDLE, 1)), _describe_spot(yardline - aim.distance)
    return f"The ball is spotted where it crosses the sideline. It would land {outside} outside, level with {spot}."


def _describe_spot(to_goal: float) -> str:
    if to_goal <= 0:
        return "the end zone" if to_goal else "the goal line"
    return describe_yardline(round(to_goal) or 0.5)


def _format_yards(yards: float) -> str:
    return "1 yard" if round(yards) == 1 else f"{yards:.0f} yards"
