"""Simulated punts as the rows of a Big Data Bowl 2022 tracking file."""

import numpy as np
import pandas as pd
import pyarrow as pa

from footy_assets.demo.punt_flight import BLOCKED, FAKE
from footy_assets.demo.punt_formation import PLAYERS_PER_TEAM
from footy_assets.demo.punt_motion import (
    BALL,
    FRAMES_AFTER_WHISTLE,
    KICK_FRAME,
    SNAP_FRAME,
    compute_key_frames,
    simulate_positions,
)
from footy_assets.field import geometry

# The arrival event and the final event for each result. The arrival event of a bounce is `punt_land`.
EVENTS = {
    "Return": ("punt_received", "tackle"),
    "Fair Catch": ("fair_catch", "None"),
    "Muffed": ("punt_muffed", "tackle"),
    "Downed": ("None", "punt_downed"),
    "Out of Bounds": ("None", "out_of_bounds"),
    "Touchback": ("None", "touchback"),
    BLOCKED: ("punt_blocked", "tackle"),
    FAKE: ("run", "tackle"),
}
MISSING_KICK_RATE = 0.007  # the real files lack the `punt` event about this often


def build_tracking_table(punts: pd.DataFrame, lineups: pd.DataFrame, rng: np.random.Generator) -> pa.Table:
    """Return tracking rows for `punts`, ordered by punt, player and frame, with noise from `rng`.

    `lineups` has 22 consecutive rows for each punt, in the order of the formation's slots.
    """
    frame_counts = compute_key_frames(punts)[1] + FRAMES_AFTER_WHISTLE + 1
    punt, frame = _expand_groups(frame_counts)
    positions = simulate_positions(punts, punt, frame, rng)
    is_leftward = punts.is_leftward.to_numpy()[punt, None]
    x = geometry.LENGTH - geometry.END_ZONE - punts.yardline_100.to_numpy()[punt, None] + positions.real
    x, y = geometry.normalize_position(x, geometry.MIDDLE - positions.imag, is_leftward)
    step = np.diff(x + 1j * y, axis=0, prepend=0) * (frame > 0)[:, None]
    distance = np.abs(step)
    step_change = np.abs(np.diff(distance, axis=0, prepend=0)) * (frame > 0)[:, None]
    # A stationary player faces the other team.
    facing = np.where(is_leftward == (np.arange(BALL + 1) < PLAYERS_PER_TEAM), -1, 1)
    heading = geometry.compute_heading(np.where(distance > 0, step.real, facing), step.imag)
    heading[:, BALL] = np.nan

    # A track is one player's, or the ball's, frames of one punt.
    track, row_frame = _expand_groups(np.repeat(frame_counts, BALL + 1))
    row_punt, slot = np.divmod(track, BALL + 1)
    frame_index = (np.cumsum(frame_counts) - frame_counts)[row_punt] + row_frame
    flat_index = frame_index * (BALL + 1) + slot
    player = np.where(slot == BALL, len(lineups), track - row_punt)
    participants = pd.concat([lineups, pd.DataFrame({"full_name": ["football"], "venue": ["football"]})])

    def select_measurements(values: np.ndarray) -> pa.Array:
        return pa.array(values.ravel()[flat_index].round(2), from_pandas=True)

    direction = select_measurements(heading)
    times = punts.snapped_at.to_numpy("datetime64[ms]")[punt] + (frame - SNAP_FRAME) * np.timedelta64(100, "ms")
    return pa.table(
        {
            "time": _encode_text(np.datetime_as_string(times), frame_index),
            "x": select_measurements(x),
            "y": select_measurements(y),
            "s": select_measurements(distance * geometry.FRAMES_PER_SECOND),
            "a": select_measurements(step_change * geometry.FRAMES_PER_SECOND**2),
            "dis": select_measurements(distance),
            "o": direction,
            "dir": direction,
            "event": _encode_text(_label_events(punts, punt, frame, rng), frame_index),
            "nflId": pa.array(participants.nfl_id, pa.int32()).take(player),
            "displayName": _encode_text(participants.full_name, player),
            "jerseyNumber": pa.array(participants.jersey_number, pa.int32()).take(player),
            "position": _encode_text(participants.depth_chart_position, player),
            "team": _encode_text(participants.venue, player),
            "frameId": (row_frame + 1).astype("int32"),
            "gameId": punts.old_game_id.to_numpy()[row_punt],
            "playId": punts.play_id.to_numpy("int32")[row_punt],
            "playDirection": _encode_text(np.where(punts.is_leftward, "left", "right"), row_punt),
        }
    )


def _label_events(punts: pd.DataFrame, punt: np.ndarray, frame: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    arrival, end_frame = compute_key_frames(punts)
    is_fake = punts.result == FAKE
    arrival_event, final_event = np.array([EVENTS[result] for result in punts.result]).T
    frame_events = [
        (SNAP_FRAME, np.where(is_fake, "snap_direct", "ball_snap")),
        (KICK_FRAME, np.where(is_fake | (rng.random(len(punts)) < MISSING_KICK_RATE), "None", "punt")),
        (arrival[punt], np.where(punts.bounces, "punt_land", arrival_event)),
        (end_frame[punt], np.where(punts.touchdown == 1, "touchdown", final_event)),
    ]
    return np.select(
        [frame == event_frame for event_frame, _ in frame_events], [event[punt] for _, event in frame_events], "None"
    )


def _expand_groups(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For consecutive groups of sizes `counts`, return each item's group index and its index within the group."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def _encode_text(values: np.ndarray | pd.Series, rows: np.ndarray) -> pa.Array:
    return pa.array(values, from_pandas=True).dictionary_encode().take(rows)
