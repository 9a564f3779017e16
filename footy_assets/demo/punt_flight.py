"""Simulation of one punt, from the punter's aim to the end of the play.

Distances are yards past the line of scrimmage. `across` is yards from the middle of the field, to the punter's right.
"""

import math
from dataclasses import dataclass
from random import Random

from footy_assets.demo.players import SKILL_DISTRIBUTIONS
from footy_assets.field.geometry import HASH_OFFSET, MIDDLE
from footy_assets.punting.rules import KICK_DEPTH

OPERATION_TIME = 2.1  # seconds from the snap to the kick
COVERAGE_SPEED = 6.0  # yards a second, from the snap, of the nearest coverage player
POOCH_TARGET = 10  # the yard line aimed at when a full swing would carry past it
LATERAL_AIMS = {"L": -15.0, "C": 0.0, "R": 15.0}
FULL_SWING_SD, POOCH_SD, ACROSS_SD = 6.5, 3.8, 7.5

# The Big Data Bowl's results for punt plays with no ball flight.
BLOCKED, FAKE = "Blocked Punt", "Non-Special Teams Result"


@dataclass
class PuntFlight:
    snap_across: float
    intended: str
    is_pooch: bool
    distance: float  # where the ball comes down, in bounds or not
    across: float
    hang_time: float
    gap: float  # yards from the landing spot to the nearest coverage player, at landing
    result: str = ""  # the Big Data Bowl's `specialTeamsResult`
    bounces: bool = False
    end_distance: float = 0.0  # where the kick ends: the catch, the end of the roll, or the boundary
    end_across: float = 0.0
    return_yards: int = 0


def simulate_flight(rng: Random, yardline: int, leg: float, spread: float) -> PuntFlight:
    """Return the flight and result of a punt from `yardline` (`yardline_100`).

    `leg` is the punter's mean distance in yards on a full swing, and `spread` multiplies the league's standard
    deviations.
    """
    aim = min(leg, yardline - POOCH_TARGET)
    is_pooch = aim < leg
    intended = rng.choice("LLCRR")
    distance = max(12.0, rng.gauss(aim, spread * (POOCH_SD if is_pooch else FULL_SWING_SD)))
    hang_time = rng.gauss(
        4.35 + 0.03 * (leg - SKILL_DISTRIBUTIONS["leg"].mean) + 0.025 * (distance - aim), 0.3 * spread
    )
    flight = PuntFlight(
        snap_across=rng.choice((-1, -1, 0, 1, 1)) * HASH_OFFSET,
        intended=intended,
        is_pooch=is_pooch,
        distance=distance,
        across=rng.gauss(LATERAL_AIMS[intended], spread * ACROSS_SD),
        hang_time=round(hang_time, 2),
        gap=math.hypot(1.5, max(0.0, rng.gauss(distance - COVERAGE_SPEED * (OPERATION_TIME + hang_time) + 2, 4))),
    )
    if not _move_ball(flight, yardline, (-KICK_DEPTH, flight.snap_across), (flight.distance, flight.across)):
        _simulate_landing(rng, flight, yardline)
    return flight


def _simulate_landing(rng: Random, flight: PuntFlight, yardline: int) -> None:
    # A bounce is more likely near the goal line, near a sideline, or far short of the returner.
    bounce_logit = (
        0.4 * max(0, 13 - (yardline - flight.distance))
        + 0.5 * max(0, abs(flight.across) - 19)
        + 0.3 * max(0, min(41, yardline - 15) - flight.distance)
    )
    if rng.random() < _apply_logistic(bounce_logit - 2.6):
        flight.bounces = True
        roll_end = (flight.distance + rng.gauss(6, 6), flight.across + rng.gauss(0.12 * flight.across, 3.5))
        if not _move_ball(flight, yardline, (flight.distance, flight.across), roll_end):
            flight.result = "Downed"
    elif rng.random() < 0.03:
        flight.result = "Muffed"
    elif rng.random() < _apply_logistic((7 - flight.gap) / 1.6):
        flight.result = "Fair Catch"
    else:
        flight.result = "Return"
        breakaway = rng.expovariate(1 / 35) if rng.random() < 0.04 else 0
        flight.return_yards = round(0.6 * flight.gap + rng.gammavariate(2, 3) - 6 + breakaway)


def _move_ball(flight: PuntFlight, yardline: int, start: tuple[float, float], end: tuple[float, float]) -> bool:
    """Move the ball from `start` to `end`, stopping at the goal line or a sideline. Return whether it reached one."""
    downfield, across = end[0] - start[0], end[1] - start[1]
    goal_fraction = (yardline - start[0]) / downfield if end[0] >= yardline else math.inf
    sideline_fraction = (math.copysign(MIDDLE, end[1]) - start[1]) / across if abs(end[1]) >= MIDDLE else math.inf
    fraction = min(goal_fraction, sideline_fraction, 1.0)
    flight.end_distance, flight.end_across = start[0] + fraction * downfield, start[1] + fraction * across
    if min(goal_fraction, sideline_fraction) > 1:
        return False
    flight.result = "Touchback" if goal_fraction <= sideline_fraction else "Out of Bounds"
    return True


def _apply_logistic(x: float) -> float:
    return 1 / (1 + math.exp(-x))
