"""Write a simulated league's passes as the files of the Big Data Bowl 2026."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from footy_assets.demo.league import League
from footy_assets.demo.pass_motion import (
    DEFENSE_COUNT,
    MAX_FLIGHT_FRAMES,
    OFFENSE_COUNT,
    SimulatedThrows,
    simulate_throws,
)
from footy_assets.field.geometry import (
    END_ZONE,
    FRAMES_PER_SECOND,
    LENGTH,
    compute_heading,
    normalize_heading,
    normalize_position,
)

# How many of each position are on the field, from the top of the depth chart on most plays.
RECEIVER_COUNTS = {"WR": 3, "TE": 1, "RB": 1}
COVERAGE_COUNTS = {"CB": 3, "FS": 1, "SS": 1, "ILB": 1, "OLB": 1}
ROUTES_BY_MAX_AIR_YARDS = {
    0: ("SCREEN", "FLAT"),
    9: ("HITCH", "SLANT", "OUT"),
    19: ("IN", "CROSS", "OUT"),
    99: ("GO", "POST", "CORNER"),
}
ROLES = (
    "Passer",
    "Targeted Receiver",
    *["Other Route Runner"] * (OFFENSE_COUNT - 2),
    *["Defensive Coverage"] * DEFENSE_COUNT,
)


def closing_skills(league: League) -> pd.DataFrame:
    """Return the planted skills of `league`'s players, drawn independently and indexed by `nfl_id`.

    `reaction` is the delay in seconds before a defender turns to the ball, `speed` his top speed in yards per second,
    and `weave` the amplitude in degrees of his deviation from the straight line.
    """
    rng, count = np.random.default_rng([abs(league.seed), 1]), len(league.players)
    skills = {
        "reaction": rng.uniform(0.05, 0.55, count),
        "speed": rng.uniform(6.3, 9.3, count),
        "weave": rng.uniform(0, 45, count),
    }
    return pd.DataFrame(skills, index=league.players.nfl_id)


def write_pass_tracking(league: League, output_directory: Path, weeks: int = 8, frames_before: int = 2) -> None:
    """Write the first `weeks` of `league.tracked_season` to `output_directory`, for `FOOTY_PASS_TRACKING`.

    `frames_before` is the frame count before each throw. Kaggle's season has about 14,000 passes, with about 27 each.
    """
    season = league.tracked_season
    plays = league.plays[(league.plays.season == season) & (league.plays.season_type == "REG")]
    passes = plays[plays.week <= weeks].dropna(subset=["receiver_player_id", "air_yards", "pass_location"])
    rng, skills = np.random.default_rng([abs(league.seed), 2]), closing_skills(league)
    roster = league.rosters[league.rosters.season == season].set_index("nfl_id")

    (output_directory / "train").mkdir(parents=True, exist_ok=True)
    _write_csv(_build_supplementary_rows(passes, rng), output_directory / "supplementary_data.csv")
    for week, week_passes in passes.groupby("week"):
        lineups = _sample_lineups(week_passes, roster, rng)
        defender_skills = {
            name: values[lineups[:, OFFENSE_COUNT:].ravel()].to_numpy() for name, values in skills.items()
        }
        throws = simulate_throws(
            week_passes, {name: values.reshape(-1, DEFENSE_COUNT) for name, values in defender_skills.items()}, rng
        )
        players = _build_player_rows(week_passes, lineups, throws, roster)
        _write_csv(
            _build_input_frames(players, throws, frames_before, rng),
            output_directory / "train" / f"input_{season}_w{week:02d}.csv",
        )
        _write_csv(
            _build_output_frames(players, throws), output_directory / "train" / f"output_{season}_w{week:02d}.csv"
        )


def _sample_lineups(passes: pd.DataFrame, roster: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """Return each play's `nfl_id`s, in the order of `ROLES`."""
    depth_groups = roster.sort_values("depth").groupby(["team", "depth_chart_position"]).groups
    depth = {unit: ids.tolist() for unit, ids in depth_groups.items()}
    nfl_ids = dict(zip(roster.gsis_id, roster.index, strict=True))

    def select_players(team: str, counts: dict[str, int]) -> list[int]:
        is_starter_out = rng.random(len(counts)) < 0.25
        position_offsets = zip(counts.items(), is_starter_out.astype(int), strict=True)
        return [
            nfl_id
            for (position, count), offset in position_offsets
            for nfl_id in depth[team, position][offset : offset + count]
        ]

    lineups = []
    for play in passes[["posteam", "defteam", "passer_player_id", "receiver_player_id"]].itertuples():
        credited_ids = [nfl_ids[play.passer_player_id], nfl_ids[play.receiver_player_id]]
        other_ids = [nfl_id for nfl_id in select_players(play.posteam, RECEIVER_COUNTS) if nfl_id not in credited_ids]
        lineups.append([*credited_ids, *other_ids][:OFFENSE_COUNT] + select_players(play.defteam, COVERAGE_COUNTS))
    return np.array(lineups)


def _build_player_rows(
    passes: pd.DataFrame, lineups: np.ndarray, throws: SimulatedThrows, roster: pd.DataFrame
) -> pd.DataFrame:
    """Return the input file's columns that are constant within a play, with a row for each play and player."""
    roster_rows = roster.loc[lineups.ravel()]
    play, slot = np.divmod(np.arange(lineups.size), len(ROLES))
    is_leftward = (((passes.qtr % 2 == 0) ^ (passes.posteam_type == "home")).to_numpy())[play]
    ball_x, ball_y = normalize_position(throws.ball.real[play], throws.ball.imag[play], is_leftward)
    scrimmage_x, _ = normalize_position(LENGTH - END_ZONE - passes.yardline_100.to_numpy()[play], 0, is_leftward)
    return pd.DataFrame(
        {
            "game_id": passes.old_game_id.to_numpy(int)[play],
            "play_id": passes.play_id.to_numpy(int)[play],
            "player_to_predict": throws.is_tracked_in_flight.ravel(),
            "nfl_id": roster_rows.index,
            "play_direction": np.where(is_leftward, "left", "right"),
            "absolute_yardline_number": scrimmage_x,
            "player_name": roster_rows.full_name.to_numpy(),
            "player_height": [f"{inches // 12}-{inches % 12}" for inches in roster_rows.height],
            "player_weight": roster_rows.weight.to_numpy(),
            "player_birth_date": roster_rows.birth_date.to_numpy(),
            "player_position": roster_rows.depth_chart_position.to_numpy(),
            "player_side": np.where(slot < OFFENSE_COUNT, "Offense", "Defense"),
            "player_role": np.array(ROLES)[slot],
            "num_frames_output": throws.frames[play],
            "ball_land_x": ball_x.round(2),
            "ball_land_y": ball_y.round(2),
        }
    )


def _build_input_frames(
    players: pd.DataFrame, throws: SimulatedThrows, frames: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the `frames` frames up to the throw, in which every player has a constant velocity."""
    player, frame = np.divmod(np.arange(len(players) * frames), frames)
    rows, velocity = players.iloc[player], throws.velocity.ravel()[player]
    location = throws.path[..., 0].ravel()[player] - velocity * (frames - 1 - frame) / FRAMES_PER_SECOND
    heading = normalize_heading(compute_heading(velocity.real, velocity.imag), rows.play_direction == "left")
    return _assign_positions(rows, frame + 1, location).assign(
        s=np.abs(velocity).round(2),
        a=rng.gamma(3, 0.8, len(players))[player].round(2),
        dir=heading.round(2),
        o=((heading + rng.normal(0, 50, len(players))[player]) % 360).round(2),
    )


def _build_output_frames(players: pd.DataFrame, throws: SimulatedThrows) -> pd.DataFrame:
    is_in_air = np.arange(MAX_FLIGHT_FRAMES) < players.num_frames_output.to_numpy()[:, None]
    player, frame = np.nonzero(is_in_air & players.player_to_predict.to_numpy()[:, None])
    rows = _assign_positions(players.iloc[player], frame + 1, throws.path.reshape(len(players), -1)[player, frame + 1])
    return rows[["game_id", "play_id", "nfl_id", "frame_id", "x", "y"]]


def _assign_positions(rows: pd.DataFrame, frame_id: np.ndarray, location: np.ndarray) -> pd.DataFrame:
    x, y = normalize_position(location.real, location.imag, rows.play_direction == "left")
    return rows.assign(frame_id=frame_id, x=x.round(2), y=y.round(2))


def _build_supplementary_rows(passes: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    routes = [
        next(names for max_air_yards, names in ROUTES_BY_MAX_AIR_YARDS.items() if yards <= max_air_yards)
        for yards in passes.air_yards
    ]
    return pd.DataFrame(
        {
            "game_id": passes.old_game_id,
            "season": passes.season,
            "week": passes.week,
            "play_id": passes.play_id.astype(int),
            "play_description": passes.desc,
            "possession_team": passes.posteam,
            "defensive_team": passes.defteam,
            "pass_result": np.select([passes.complete_pass == 1, passes.interception == 1], ["C", "IN"], "I"),
            "pass_length": passes.air_yards,
            "route_of_targeted_receiver": [names[rng.integers(len(names))] for names in routes],
            "team_coverage_man_zone": rng.choice(["MAN_COVERAGE", "ZONE_COVERAGE"], len(passes), p=[0.3, 0.7]),
        }
    )


def _write_csv(rows: pd.DataFrame, path: Path) -> None:
    pyarrow.csv.write_csv(pa.Table.from_pandas(rows, preserve_index=False), path)
