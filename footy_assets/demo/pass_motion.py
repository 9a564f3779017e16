"""Simulated player motion during a pass. Positions and velocities are complex, x + iy; the offense moves to +x."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_assets.field.geometry import END_ZONE, FRAMES_PER_SECOND, LENGTH, MIDDLE, WIDTH

# Player indices in a play: the passer, the target, four more receivers, and then the defenders.
PASSER, TARGET, OFFENSE_COUNT, DEFENSE_COUNT = 0, 1, 6, 7
MAX_FLIGHT_FRAMES = 36
_FRAME_SECONDS = 1 / FRAMES_PER_SECOND
_TURN_RATE = 3.5  # radians a second
_ACCELERATION_RATE = 1.3  # fraction of the difference from the target speed that is closed per second
_WEAVE_RATE = 4.5  # radians of the weave's cycle a second
_TRACKING_RADIUS = 12  # yards from the landing spot, beyond which only the nearest defender is tracked in flight


@dataclass(frozen=True)
class SimulatedThrows:
    """Arrays indexed by play and then by player, in yards and yards per second."""

    ball: np.ndarray  # the landing spot
    frames: np.ndarray  # frame count of the flight
    velocity: np.ndarray  # at the throw
    path: np.ndarray  # with a third axis of frames; the throw is frame 0
    is_tracked_in_flight: np.ndarray  # has frames in the output file


def simulate_throws(passes: pd.DataFrame, skills: dict[str, np.ndarray], rng: np.random.Generator) -> SimulatedThrows:
    """Return the motion of the ball and the players for each row of `passes`, with noise from `rng`.

    `skills` maps `reaction`, `speed` and `weave` to arrays of shape (plays, defenders).
    """
    play_count, scrimmage_x = len(passes), LENGTH - END_ZONE - passes.yardline_100.to_numpy()
    lateral_sign = passes.pass_location.map({"left": 1, "middle": 0, "right": -1}).to_numpy()
    ball = (
        scrimmage_x + passes.air_yards.to_numpy() + 1j * (MIDDLE + 16 * lateral_sign + rng.uniform(-8, 8, play_count))
    )
    passer = scrimmage_x - 7 + 1j * (MIDDLE + rng.normal(0, 2, play_count))
    seconds = np.abs(ball - passer) / rng.normal(21, 2, play_count)
    frames = (seconds * FRAMES_PER_SECOND).round().clip(5, MAX_FLIGHT_FRAMES).astype(int)

    velocity = rng.uniform(2, 7, (play_count, OFFENSE_COUNT + DEFENSE_COUNT)) * _sample_unit_vectors(
        rng, (play_count, OFFENSE_COUNT + DEFENSE_COUNT)
    )
    start = scrimmage_x[:, None] + rng.uniform(0, 18, velocity.shape) + 1j * rng.uniform(3, WIDTH - 3, velocity.shape)
    start[:, PASSER], velocity[:, PASSER] = passer, velocity[:, PASSER] / 5
    velocity[:, TARGET] = np.abs(velocity[:, TARGET]) * np.exp(1j * rng.normal(lateral_sign * 0.6, 0.5))
    receiver_end = ball + np.where(passes.complete_pass == 1, 0.5, 1.8) * _sample_unit_vectors(rng, play_count)
    start[:, TARGET] = receiver_end - velocity[:, TARGET] * frames * _FRAME_SECONDS
    start_distance = 1 + rng.gamma(2.5, 5, (play_count, DEFENSE_COUNT)) + 0.3 * frames[:, None]
    start[:, OFFENSE_COUNT:] = ball[:, None] + start_distance * _sample_unit_vectors(rng, start_distance.shape)
    start = start.real.clip(0.5, LENGTH - 0.5) + 1j * start.imag.clip(0.5, WIDTH - 0.5)

    to_ball = ball[:, None] - start[:, OFFENSE_COUNT:]
    heading_error = rng.vonmises(0, 1.2, start_distance.shape)
    velocity[:, OFFENSE_COUNT:] = np.abs(velocity[:, OFFENSE_COUNT:]) * np.exp(1j * (np.angle(to_ball) + heading_error))
    path = start[..., None] + velocity[..., None] * np.arange(MAX_FLIGHT_FRAMES + 1) * _FRAME_SECONDS
    path[:, OFFENSE_COUNT:] = _simulate_pursuit(
        start[:, OFFENSE_COUNT:], velocity[:, OFFENSE_COUNT:], ball[:, None], skills, rng
    )

    is_tracked_in_flight = np.zeros(start.shape, dtype=bool)
    is_tracked_in_flight[:, TARGET] = True
    is_tracked_in_flight[:, OFFENSE_COUNT:] = np.abs(to_ball) <= np.abs(to_ball).min(axis=1, keepdims=True).clip(
        _TRACKING_RADIUS
    )
    return SimulatedThrows(ball, frames, velocity, path, is_tracked_in_flight)


def _simulate_pursuit(
    position: np.ndarray,
    velocity: np.ndarray,
    ball: np.ndarray,
    skills: dict[str, np.ndarray],
    rng: np.random.Generator,
) -> np.ndarray:
    """Return defenders' paths: a constant heading until the reaction time, then a sinusoidal course to `ball`."""
    delay = skills["reaction"] * rng.lognormal(0, 0.35, position.shape)
    top_speed = skills["speed"] * rng.normal(1, 0.07, position.shape)
    phase = rng.uniform(0, 2 * np.pi, position.shape)
    speed, heading, path = np.abs(velocity), np.angle(velocity), [position]
    for time in np.arange(1, MAX_FLIGHT_FRAMES + 1) * _FRAME_SECONDS:
        has_reacted = time > delay
        target_heading = np.angle(ball - position) + np.radians(skills["weave"]) * np.sin(phase + _WEAVE_RATE * time)
        turn = np.angle(np.exp(1j * (target_heading - heading)))
        heading = heading + has_reacted * turn.clip(-_TURN_RATE * _FRAME_SECONDS, _TURN_RATE * _FRAME_SECONDS)
        # The target speed falls with the turn angle and near the landing spot.
        target_speed = np.minimum(top_speed * np.cos(turn / 3) ** 2, 2.5 * np.abs(ball - position))
        speed = speed + (target_speed - speed) * _ACCELERATION_RATE * _FRAME_SECONDS
        position = position + speed * np.exp(1j * heading) * _FRAME_SECONDS
        path.append(position)
    return np.stack(path, axis=-1)


def _sample_unit_vectors(rng: np.random.Generator, shape: int | tuple[int, ...]) -> np.ndarray:
    return np.exp(2j * np.pi * rng.random(shape))
