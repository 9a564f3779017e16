"""Ingest Big Data Bowl 2022 files: each punt's play data, and positions at its snap, kick, arrival and stop."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.errors import InputError
from footy_assets.field import geometry
from footy_assets.field.teams import normalize_team_codes
from footy_assets.sources.stored_comparison import check_no_data_lost, describe_loss, list_missing_ids
from footy_assets.sources.tracking_files import TrackingFile, TrackingSource
from footy_assets.tables.punting import PUNT_KEY, RESULTS
from footy_assets.tables.schema import SqlType
from footy_assets.text import format_truncated_list

PUNT_GAMES_CHECK = "punt_tracking_keeps_games"
PUNT_TRACKING_CHECKS = {PUNT_GAMES_CHECK: "The tracking file still has every stored game."}

_PLAY_KEY_TYPES: dict[str, SqlType] = {"gameId": "BIGINT", "playId": "BIGINT"}
_PLAY_COLUMNS: dict[str, SqlType] = _PLAY_KEY_TYPES | {
    "playDescription": "VARCHAR",
    "possessionTeam": "VARCHAR",
    "specialTeamsPlayType": "VARCHAR",
    "specialTeamsResult": "VARCHAR",
    "kickerId": "BIGINT",
    "yardlineSide": "VARCHAR",
    "yardlineNumber": "BIGINT",
    "kickLength": "DOUBLE",
    "kickReturnYardage": "DOUBLE",
}
_GAME_COLUMNS: dict[str, SqlType] = {"gameId": "BIGINT", "season": "BIGINT"}
_SCOUTING_COLUMNS: dict[str, SqlType] = _PLAY_KEY_TYPES | {"hangTime": "DOUBLE", "kickDirectionIntended": "VARCHAR"}
_FRAME_KEY_TYPES: dict[str, SqlType] = _PLAY_KEY_TYPES | {"frameId": "BIGINT"}
_POSITION_COLUMNS: dict[str, SqlType] = _FRAME_KEY_TYPES | {
    "nflId": "BIGINT",
    "team": "VARCHAR",
    "playDirection": "VARCHAR",
    "x": "DOUBLE",
    "y": "DOUBLE",
}
_COLUMN_RENAMES = {
    "gameId": "old_game_id",
    "playId": "play_id",
    "frameId": "frame",
    "kickerId": "nfl_id",
    "nflId": "nfl_id",
    "displayName": "name",
    "hangTime": "hang_time",
    "kickLength": "kick_length",
    "kickReturnYardage": "return_yards",
}
_PLAY_TYPES = ("Punt", "Kickoff", "Field Goal", "Extra Point")
_DIRECTIONS = {"L": "left", "C": "middle", "R": "right"}

_SNAP_EVENTS = ("ball_snap", "snap_direct")
_KICK_EVENTS = ("punt",)
_ARRIVAL_EVENTS = (
    "punt_land",
    "punt_received",
    "fair_catch",
    "punt_muffed",
    "punt_downed",
    "kick_received",
    "kickoff_land",
)
_STOP_EVENTS = ("punt_downed", "out_of_bounds", "touchback")
_ARRIVAL_TOLERANCE_FRAMES = (
    5  # an arrival event further than this from PFF's hang time marks a later bounce, or is a mistake
)
_SNAP_TO_KICK_FRAMES = 21  # the league's usual operation time


@dataclass(frozen=True)
class PuntFiles:
    """One season's tracking file, and the four files that cover all seasons."""

    tracking: TrackingFile
    plays: TrackingFile
    games: TrackingFile
    players: TrackingFile
    scouting: TrackingFile


def list_punt_files(source: TrackingSource, season: int) -> PuntFiles | None:
    """Return the files of `season` in `source`, or None if it has only other seasons."""
    if not source.list_files("tracking20[0-9][0-9]"):
        raise source.build_missing_file_error(
            "files named like tracking2020.csv", "Kaggle's NFL Big Data Bowl 2022 download"
        )
    if not source.list_files(f"tracking{season}"):
        return None
    return PuntFiles(*map(source.get_file, (f"tracking{season}", "plays", "games", "players", "PFFScoutingData")))


def ingest_punts(season: int, files: PuntFiles, stored_moments: pd.DataFrame | None = None) -> AssetOutput:
    """Return punt_plays for every season in `files`, and punt_moments for the tracked punts of `season`.

    The output is blocked if the files lack an `old_game_id` of `stored_moments`, the stored punt_moments.
    """
    punts = _read_punt_plays(files.plays, files.games, files.players, files.scouting)
    moments = _read_moments(files.tracking, punts[punts.season == season])
    tracked_count = len(moments.drop_duplicates(PUNT_KEY))
    losses = describe_loss("", list_missing_ids(moments, stored_moments, "old_game_id"))
    return AssetOutput(
        {"punt_plays": punts, "punt_moments": moments},
        check_results=[check_no_data_lost(PUNT_GAMES_CHECK, files.tracking, losses)],
        metadata={"punts listed": int((punts.season == season).sum()), "punts tracked": tracked_count},
    )


def _read_punt_plays(
    plays: TrackingFile, games: TrackingFile, players: TrackingFile, scouting: TrackingFile
) -> pd.DataFrame:
    punts = plays.read(_PLAY_COLUMNS, non_null=[*_PLAY_KEY_TYPES, "specialTeamsPlayType", "yardlineNumber"])
    punts = punts[_normalize_labels(punts.specialTeamsPlayType, _PLAY_TYPES, plays) == "Punt"]
    if punts.empty:
        raise InputError(f"{plays} lists no punts under specialTeamsPlayType. Use the Big Data Bowl 2022 file.")
    punts = _drop_duplicate_rows(punts, list(_PLAY_KEY_TYPES), plays)
    for file, columns, key in (
        (games, _GAME_COLUMNS, ["gameId"]),
        (scouting, _SCOUTING_COLUMNS, list(_PLAY_KEY_TYPES)),
    ):
        punts = punts.merge(_drop_duplicate_rows(file.read(columns, non_null=key), key, file), on=key, how="left")
    if missing_games := sorted(set(punts.gameId[punts.season.isna()].astype(str))):
        raise InputError(
            f"{games} lacks games that {plays} has: {format_truncated_list(missing_games, 3)}. "
            "Take both from one download."
        )
    if punts.hangTime.isna().all():
        raise InputError(f"{scouting} has a hangTime for none of the punts in {plays}. Take both from one download.")
    player_names = _drop_duplicate_rows(
        players.read({"nflId": "BIGINT", "displayName": "VARCHAR"}, non_null=["nflId"]), ["nflId"], players
    )
    team, side = (normalize_team_codes(punts[name].str.upper()) for name in ("possessionTeam", "yardlineSide"))
    for game, codes in pd.concat([team, side]).dropna().groupby(punts.gameId).unique().items():
        if len(codes) > 2:
            raise InputError(
                f"{plays}: possessionTeam and yardlineSide name {format_truncated_list(sorted(codes))} "
                f"in game {game}, "
                "so the yard line of a punt is ambiguous. Spell each team one way."
            )
    is_own_side = (side == team).fillna(False)
    return punts.assign(
        displayName=punts.kickerId.map(player_names.set_index("nflId").displayName),
        team=team,
        yardline_100=np.where(is_own_side, 100 - punts.yardlineNumber, punts.yardlineNumber),
        result=_normalize_labels(punts.specialTeamsResult, RESULTS, plays),
        intended=_normalize_labels(punts.kickDirectionIntended, _DIRECTIONS, scouting).map(_DIRECTIONS),
        # The league's play descriptions put a recovery in capitals only when the ball changes hands.
        is_turned_over=punts.playDescription.str.contains("RECOVERED by", na=False),
    ).rename(columns=_COLUMN_RENAMES)


def _read_moments(tracking: TrackingFile, punts: pd.DataFrame) -> pd.DataFrame:
    """Return positions at the snap, kick, arrival and stop of `punts`, with the kicking team moving toward +x.

    The file is read twice, first for the ball's events and then for those frames, to bound memory use.
    """
    ids = punts[PUNT_KEY].set_axis(list(_PLAY_KEY_TYPES), axis=1)
    columns = _FRAME_KEY_TYPES | {"team": "VARCHAR", "event": "VARCHAR"}
    ball = tracking.read(columns, non_null=list(_FRAME_KEY_TYPES), where="lower(team) = 'football'", key_filter=ids)
    if ball.empty:
        raise InputError(
            f"{tracking} has the ball for none of the punts that plays and games list for the season in its name. "
            "Take all the files from one Big Data Bowl 2022 download, under their original names."
        )
    frames = _find_moment_frames(ball.rename(columns=_COLUMN_RENAMES), punts.set_index(PUNT_KEY).hang_time)
    frame_keys = frames[[*PUNT_KEY, "frame"]].drop_duplicates().set_axis(list(_FRAME_KEY_TYPES), axis=1)
    positions = tracking.read(_POSITION_COLUMNS, non_null=["team", "playDirection"], key_filter=frame_keys)
    positions = (
        _drop_duplicate_rows(positions, [*_FRAME_KEY_TYPES, "nflId"], tracking)
        .rename(columns=_COLUMN_RENAMES)
        .merge(frames, on=[*PUNT_KEY, "frame"])
    )
    direction = _normalize_labels(positions.playDirection, ("left", "right"), tracking)
    x, y = geometry.normalize_position(positions.x, positions.y, direction == "left")
    positions = positions.assign(
        side=positions.team.str.lower(),
        to_goal=geometry.compute_yardline_100(x),
        across=geometry.compute_lateral_offset(y),
    )
    positions = positions[(positions.side == "football") | positions.moment.isin(["snap", "arrival"])]
    return positions.sort_values([*PUNT_KEY, "moment", "side", "nfl_id"], ignore_index=True)


def _find_moment_frames(ball: pd.DataFrame, hang_time: pd.Series) -> pd.DataFrame:
    """Return the frame of each punt and moment, from the events in `ball` and PFF's `hang_time` in seconds.

    Most punts that fly out of bounds or into the end zone have no arrival event, so the hang time gives the arrival.
    """
    ball = ball.assign(event=ball.event.astype("string").str.lower()).set_index(PUNT_KEY)
    frame_range = ball.frame.astype(float).groupby(PUNT_KEY).agg(["min", "max"])

    def find_first_frame(events: tuple[str, ...]) -> pd.Series:
        return ball.frame[ball.event.isin(events)].astype(float).groupby(PUNT_KEY).min().reindex(frame_range.index)

    flight_frames = (hang_time.reindex(frame_range.index) * geometry.FRAMES_PER_SECOND).round()
    event_arrival = find_first_frame(_ARRIVAL_EVENTS)
    kick = (
        find_first_frame(_KICK_EVENTS)
        .fillna(event_arrival - flight_frames)
        .fillna(find_first_frame(_SNAP_EVENTS) + _SNAP_TO_KICK_FRAMES)
    )
    estimated_arrival = kick + flight_frames
    moments = {
        "snap": find_first_frame(_SNAP_EVENTS)
        .fillna((kick - _SNAP_TO_KICK_FRAMES).clip(lower=frame_range["min"]))
        .fillna(frame_range["min"]),
        "kick": kick,
        "arrival": event_arrival.where(
            (event_arrival - estimated_arrival).abs() <= _ARRIVAL_TOLERANCE_FRAMES, estimated_arrival
        ).fillna(event_arrival),
        "stop": find_first_frame(_STOP_EVENTS).fillna(frame_range["max"]),
    }
    frames = pd.DataFrame(moments).reset_index().melt(PUNT_KEY, var_name="moment", value_name="frame")
    return frames.dropna().astype({"frame": "int64"})


def _normalize_labels(labels: pd.Series, allowed: Collection[str], file: TrackingFile) -> pd.Series:
    """Map `labels` to `allowed`, ignoring case. Any other label raises, since it would bias the sampling weights."""
    spellings = {label.lower(): label for label in allowed}
    if invalid := sorted({label for label in labels.dropna().unique() if label.lower() not in spellings}):
        raise InputError(
            f"{file} has {format_truncated_list(invalid, 3)} under {labels.name}. "
            f"Correct it to one of: {', '.join(allowed)}."
        )
    return labels.map(lambda label: spellings[label.lower()], na_action="ignore").astype(object)


def _drop_duplicate_rows(rows: pd.DataFrame, key: list[str], file: TrackingFile) -> pd.DataFrame:
    """Drop exact duplicates from `rows`, and raise if two different rows share `key`."""
    rows = rows.drop_duplicates()
    if (is_duplicate := rows.duplicated(key)).any():
        example = ", ".join(f"{name} {rows[name][is_duplicate].iloc[0]}" for name in key)
        raise InputError(f"{file} has two different rows for {example}. Remove one, or download the file again.")
    return rows
