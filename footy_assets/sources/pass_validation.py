"""Find tracked passes whose recorded values are impossible or incomplete."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from footy_assets.asset_output import CheckResult
from footy_assets.field.geometry import FRAMES_PER_SECOND, LENGTH, WIDTH, compute_distance
from footy_assets.tables.closing import FLIGHT, PLAY
from footy_assets.text import format_truncated_list

MAX_FLIGHT_SECONDS = 5  # a Hail Mary hangs for about 4
MAX_SPEED = 15  # yards per second; the fastest players reach about 11
MAX_YARDS_OUT_OF_BOUNDS = 20
MAX_REJECTED_FRACTION = 0.1  # of a season's plays; above this the files themselves must be wrong

VALID_PASSES_CHECK = "pass_tracking_is_sound"
PASS_GAMES_CHECK = "pass_tracking_keeps_games"
PASS_TRACKING_CHECKS = {
    VALID_PASSES_CHECK: "Corrupt plays are rejected with a warning, and too many of them block the season.",
    PASS_GAMES_CHECK: "The files still have every stored game.",
}


def find_invalid_passes(release: pd.DataFrame, frames: pd.DataFrame, context: pd.DataFrame) -> pd.DataFrame:
    """Return the key of each corrupt play, with the first `reason` that applies.

    `release` has a row for each player at the throw, `frames` the ball-in-air frames, sorted within each flight, and
    `context` the rows of supplementary_data.
    """
    violations = [rows[PLAY].assign(reason=reason) for reason, rows in _find_violations(release, frames, context)]
    return pd.concat(violations).drop_duplicates(PLAY).sort_values(PLAY, ignore_index=True)


def check_rejected_fraction(rejected: pd.DataFrame, valid_count: int, season: int, source_path: Path) -> CheckResult:
    """Return a warning if any play is `rejected`, or a blocking failure above MAX_REJECTED_FRACTION of all plays."""
    if rejected.empty:
        return CheckResult(VALID_PASSES_CHECK, True)
    play_count = len(rejected) + valid_count
    blocking = len(rejected) > MAX_REJECTED_FRACTION * play_count
    examples = {
        reason: format_truncated_list([f"{game}/{play}" for game, play in plays[PLAY].to_numpy()], 3)
        for reason, plays in rejected.groupby("reason")
    }
    causes = "; ".join(f"{reason} ({plays})" for reason, plays in examples.items())
    outcome = (
        f"That is over {MAX_REJECTED_FRACTION:.0%}, so none was stored. "
        f"Download the files in {source_path} again, or correct them."
        if blocking
        else "They are listed in rejected_plays."
    )
    message = f"{len(rejected)} of {season}'s {play_count} tracked passes are corrupt: {causes}. {outcome}"
    return CheckResult(VALID_PASSES_CHECK, False, message, blocking)


def _find_violations(
    release: pd.DataFrame, frames: pd.DataFrame, context: pd.DataFrame
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each rule's rejection reason with the rows that violate it."""
    flights = frames.groupby(FLIGHT, as_index=False).frame_id.agg(first="min", last="max", frame_count="size")
    players = release.merge(flights, on=FLIGHT, how="outer", indicator="join_side")
    tracked = players[players.join_side == "both"]
    plays = release[PLAY].drop_duplicates().merge(context, how="left", indicator="join_side")

    yield "a player has two positions at once", release[release.duplicated(FLIGHT)]
    yield "a player has two positions at once", frames[frames.duplicated([*FLIGHT, "frame_id"])]
    yield "a player has no row at the throw", players[players.join_side == "right_only"]
    expects_frames = players.player_to_predict.astype("boolean").fillna(False)
    has_no_flight = players.groupby(PLAY).frame_count.transform("count") == 0
    yield "a flight has no frames", players[has_no_flight | (expects_frames & players.frame_count.isna())]
    yield "not in supplementary_data", plays[plays.join_side == "left_only"]
    yield "twice in supplementary_data", plays[plays.duplicated(PLAY)]
    yield "pass_length or defensive_team is empty", plays[plays.pass_length.isna() | plays.defensive_team.isna()]
    yield "play_direction is not left or right", release[~release.play_direction.isin(["left", "right"])]
    yield "player_side is not Offense or Defense", release[~release.player_side.isin(["offense", "defense"])]
    throws = release[[*PLAY, "play_direction", "ball_land_x", "ball_land_y"]].drop_duplicates()
    is_landing_valid = _is_near_field(throws.ball_land_x, throws.ball_land_y)
    yield "the landing spot is empty or far off the field", throws[~is_landing_valid]
    yield "the play has two landing spots or directions", throws[throws.duplicated(PLAY)]

    last_frame = tracked.groupby(PLAY)["last"].transform("max")
    expected_count = tracked.num_frames_output.astype(float).fillna(last_frame)
    is_contiguous = (tracked["first"] == 1) & (tracked.frame_count == tracked["last"])
    yield "a flight has missing frames", tracked[~(is_contiguous & (tracked.frame_count == expected_count))]
    is_too_long = last_frame > MAX_FLIGHT_SECONDS * FRAMES_PER_SECOND
    yield f"the ball is in the air for over {MAX_FLIGHT_SECONDS} s", tracked[is_too_long]

    defenders = tracked[tracked.player_side == "defense"]
    has_motion = defenders[["s", "a", "dir", "o"]].notna().all(axis=1) & defenders.s.between(0, MAX_SPEED)
    yield "a defender's s, a, dir or o is empty or impossible", defenders[~has_motion]
    positions = pd.concat([tracked[[*FLIGHT, "x", "y"]], frames[[*FLIGHT, "x", "y"]]], ignore_index=True)
    yield "a position is empty or far off the field", positions[~_is_near_field(positions.x, positions.y)]
    previous = positions.groupby(FLIGHT)[["x", "y"]].shift()
    speed = np.round(compute_distance(previous.x, previous.y, positions.x, positions.y) * FRAMES_PER_SECOND, 6)
    yield f"a player jumps at over {MAX_SPEED} yards a second", positions[speed > MAX_SPEED]


def _is_near_field(x: pd.Series, y: pd.Series) -> pd.Series:
    margin = MAX_YARDS_OUT_OF_BOUNDS
    return x.between(-margin, LENGTH + margin) & y.between(-margin, WIDTH + margin)
