"""Vectorized positions of the 22 players and the ball in every frame of simulated punts.

A position is a complex number: yards past the line of scrimmage, plus `1j` times yards to the punter's right of the
middle of the field. Arrays have a row for each punt, and a column for each slot of the formation and then the ball.
"""

import numpy as np
import pandas as pd

from footy_assets.demo import punt_formation as slots
from footy_assets.demo.punt_flight import BLOCKED, FAKE, LATERAL_AIMS, OPERATION_TIME, POOCH_TARGET
from footy_assets.field.geometry import END_ZONE, FRAMES_PER_SECOND, MIDDLE
from footy_assets.punting.rules import KICK_DEPTH

BALL = len(slots.FORMATION)
# Frame indices start at 0 here.
SNAP_FRAME = 10
KICK_FRAME = SNAP_FRAME + round(OPERATION_TIME * FRAMES_PER_SECOND)
SNAP_FLIGHT_FRAMES = 8
FRAMES_AFTER_WHISTLE = 5
SPRINT_SPEED = 8.0  # yards a second: the maximum mean speed from the snap to the ball's arrival
PURSUIT_SPEED = 5.5  # yards a second, once the ball is down
FIELDED_RESULTS = ("Return", "Fair Catch", "Muffed")


def compute_key_frames(punts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each row of `punts`, the frame of the ball's arrival and the frame in which the play ends."""
    flight = punts.hang_time.mask(punts.result.isin([BLOCKED, FAKE]), 1.0)
    is_carried = punts.result.isin(["Return", BLOCKED, FAKE])
    return_seconds = 1.2 + (punts.net_yards - _compute_arrival_spot(punts).real).abs() / 6.5
    seconds_after_arrival = np.select(
        [is_carried, punts.result == "Fair Catch", punts.bounces], [return_seconds, 0.1, 2.5], 1.5
    )
    arrival = KICK_FRAME + (flight.to_numpy() * FRAMES_PER_SECOND).round().astype(int)
    return arrival, arrival + (seconds_after_arrival * FRAMES_PER_SECOND).round().astype(int)


def simulate_positions(
    punts: pd.DataFrame, punt: np.ndarray, frame: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return every slot's position in each frame, given as a row index `punt` of `punts` and a frame number `frame`."""
    arrival, end_frame = compute_key_frames(punts)
    at_snap = _sample_snap_positions(punts, rng)
    at_arrival = _sample_arrival_positions(punts, at_snap, rng)
    at_end = _sample_end_positions(punts, at_arrival, (end_frame - arrival) / FRAMES_PER_SECOND, rng)

    # Gunners and vises leave at the snap. The rest block first, and the punter stays until he has kicked.
    release = np.full(BALL + 1, SNAP_FRAME + 14)
    release[[*slots.GUNNERS, *slots.VISES]] = SNAP_FRAME
    release[[slots.RETURNER, BALL]] = KICK_FRAME
    release[slots.PUNTER] = SNAP_FRAME + SNAP_FLIGHT_FRAMES
    flight_progress = ((frame[:, None] - release) / (arrival[punt, None] - release)).clip(0, 1)
    flight_progress[:, :BALL] **= 1.2  # players start from rest
    return_progress = ((frame - arrival[punt]) / (end_frame - arrival)[punt]).clip(0, 1)[:, None]
    positions = (
        at_snap[punt] + flight_progress * (at_arrival - at_snap)[punt] + return_progress * (at_end - at_arrival)[punt]
    )

    depth = np.where(punts.result == FAKE, 0.4, 1)[punt] * np.interp(
        frame,
        [SNAP_FRAME, SNAP_FRAME + SNAP_FLIGHT_FRAMES, KICK_FRAME],
        [0, slots.FORMATION[slots.PUNTER].downfield, -KICK_DEPTH],
    )
    positions[:, BALL] += depth * (1 - flight_progress[:, BALL])
    own_end_line = punts.yardline_100.to_numpy()[punt, None] - 100 - END_ZONE
    return np.maximum(positions.real, own_end_line + 0.5) + 1j * positions.imag


def _sample_snap_positions(punts: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    formation = np.array([complex(slot.downfield, slot.across) for slot in slots.FORMATION] + [0])
    positions = formation + 1j * punts.snap_across.to_numpy()[:, None]
    positions[:, :BALL] += _sample_offsets(rng, (len(punts), BALL), 0.15, 0.2)
    outside = [*slots.GUNNERS, *slots.VISES]
    splits = np.tile(rng.normal(0, 1.5, (len(punts), 2)), 2)
    positions[:, outside] = formation[outside] + 1j * splits + _sample_offsets(rng, splits.shape, 0.15, 0.3)
    returner_spot = np.minimum(punts.leg, punts.yardline_100 - POOCH_TARGET) + 0.4j * punts.intended.map(LATERAL_AIMS)
    positions[:, slots.RETURNER] = returner_spot + _sample_offsets(rng, len(punts), 1.5, 3)
    return positions


def _compute_arrival_spot(punts: pd.DataFrame) -> np.ndarray:
    depth = np.where(punts.result == BLOCKED, -slots.BLOCK_DEPTH, slots.FORMATION[slots.PROTECTOR].downfield)
    has_no_flight = punts.result.isin([BLOCKED, FAKE])
    return np.where(has_no_flight, depth + 1j * punts.snap_across, punts.distance + 1j * punts.across)


def _sample_arrival_positions(punts: pd.DataFrame, at_snap: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return positions at the ball's arrival. The gunner on its side of the field is `gap` yards from it."""
    punt_count = len(punts)
    ball, gap = _compute_arrival_spot(punts)[:, None], punts.gap.to_numpy()[:, None]
    positions = at_snap.copy()

    gunners = at_snap[:, slots.GUNNERS]
    is_far_side = gunners.imag * ball.imag < 0
    distance = gap + is_far_side * rng.gamma(3, 2.5, (punt_count, 1))
    positions[:, slots.GUNNERS] = ball + distance * (gunners - ball) / np.abs(gunners - ball)
    positions[:, slots.VISES] = positions[:, slots.GUNNERS] + _sample_offsets(rng, (punt_count, 2), 2, 1.5)

    lanes = (at_snap[:, slots.INTERIOR] - at_snap[:, [BALL]]).imag
    interior_positions = 4.4 * punts.hang_time.to_numpy()[:, None] + 1j * (0.4 * ball.imag + 2.8 * lanes)
    interior_positions += _sample_offsets(rng, lanes.shape, 4.5, 2.5)
    positions[:, slots.INTERIOR] = (
        np.minimum(interior_positions.real, ball.real - gap - 1) + 1j * interior_positions.imag
    )
    positions[:, slots.BOX] = positions[:, slots.INTERIOR] - 2 + _sample_offsets(rng, lanes.shape, 3.5, 2)
    positions[:, slots.PUNTER] += 8 + _sample_offsets(rng, punt_count, 2, 1.5)

    toward_start = at_snap[:, slots.RETURNER] - ball[:, 0]
    standoff = ~punts.result.isin(FIELDED_RESULTS).to_numpy() * rng.uniform(4, 9, punt_count)
    positions[:, slots.RETURNER] = ball[:, 0] + standoff * toward_start / np.abs(toward_start)

    has_no_flight = punts.result.isin([BLOCKED, FAKE]).to_numpy()
    positions[has_no_flight] = (at_snap + 0.1 * (positions - at_snap))[has_no_flight]
    positions = _move_toward(at_snap, positions, SPRINT_SPEED * (OPERATION_TIME + punts.hang_time.to_numpy()))
    return _set_ball_position(punts, _clip_to_field(punts, positions), ball[:, 0])


def _sample_end_positions(
    punts: pd.DataFrame, at_arrival: np.ndarray, seconds: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return positions at the end of the play, after `seconds` of pursuit toward the ball's final spot."""
    ball = at_arrival[:, BALL]
    return_end = punts.net_yards + 1j * (ball.imag + rng.normal(0, 2 * seconds.clip(max=3))).clip(
        1 - MIDDLE, MIDDLE - 1
    )
    roll_end = punts.end_distance + 1j * punts.end_across
    end = np.select([punts.result.isin(["Return", BLOCKED, FAKE]), punts.bounces], [return_end, roll_end], ball)
    positions = _move_toward(
        at_arrival, end[:, None] + _sample_offsets(rng, at_arrival.shape, 1.5, 1.5), PURSUIT_SPEED * seconds
    )
    return _set_ball_position(punts, _clip_to_field(punts, positions), end)


def _move_toward(start: np.ndarray, target: np.ndarray, max_yards: np.ndarray) -> np.ndarray:
    distance = max_yards[:, None]
    return start + (target - start) * distance / np.maximum(np.abs(target - start), distance)


def _set_ball_position(punts: pd.DataFrame, positions: np.ndarray, ball: np.ndarray) -> np.ndarray:
    """Set the position of the ball, and of the player who holds it, to `ball`."""
    cases = [punts.result.isin(FIELDED_RESULTS), punts.result == BLOCKED, punts.result == FAKE]
    carrier_slot = np.select(cases, [slots.RETURNER, slots.BLOCKER, slots.PROTECTOR], BALL)
    positions[np.arange(len(punts)), carrier_slot] = positions[:, BALL] = ball
    return positions


def _clip_to_field(punts: pd.DataFrame, positions: np.ndarray) -> np.ndarray:
    end_line = punts.yardline_100.to_numpy()[:, None] + END_ZONE
    return np.minimum(positions.real, end_line) + 1j * positions.imag.clip(-MIDDLE, MIDDLE)


def _sample_offsets(
    rng: np.random.Generator, shape: int | tuple[int, ...], downfield: float, across: float
) -> np.ndarray:
    return rng.normal(0, downfield, shape) + 1j * rng.normal(0, across, shape)
