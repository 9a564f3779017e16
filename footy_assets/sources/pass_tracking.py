"""Ingest a season of Big Data Bowl 2026 files: positions at the throw, and frames while the ball is in the air."""

from dataclasses import dataclass

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.errors import InputError
from footy_assets.field.geometry import normalize_heading, normalize_position
from footy_assets.field.teams import normalize_team_codes
from footy_assets.sources.pass_validation import PASS_GAMES_CHECK, check_rejected_fraction, find_invalid_passes
from footy_assets.sources.player_heights import parse_heights
from footy_assets.sources.stored_comparison import (
    check_no_data_lost,
    describe_loss,
    list_missing_ids,
    list_reduced_games,
)
from footy_assets.sources.tracking_files import TrackingFile, TrackingSource
from footy_assets.tables.closing import FLIGHT, PLAY
from footy_assets.tables.schema import SqlType

_PLAY_KEY_TYPES: dict[str, SqlType] = {"game_id": "BIGINT", "play_id": "BIGINT"}
_FRAME_KEY_TYPES: dict[str, SqlType] = {**_PLAY_KEY_TYPES, "nfl_id": "BIGINT", "frame_id": "BIGINT"}
OUTPUT_COLUMNS: dict[str, SqlType] = {**_FRAME_KEY_TYPES, "x": "DOUBLE", "y": "DOUBLE"}
INPUT_COLUMNS: dict[str, SqlType] = {
    **OUTPUT_COLUMNS,
    **dict.fromkeys(("s", "a", "dir", "o", "ball_land_x", "ball_land_y"), "DOUBLE"),
    **dict.fromkeys(("play_direction", "player_name", "player_height", "player_position", "player_side"), "VARCHAR"),
    "player_to_predict": "BOOLEAN",
    "num_frames_output": "BIGINT",
}
_LABEL_COLUMNS = {
    "play_description": "description",
    "pass_result": "pass_result",
    "route_of_targeted_receiver": "route",
    "team_coverage_man_zone": "coverage",
}
SUPPLEMENTARY_COLUMNS: dict[str, SqlType] = {
    **_PLAY_KEY_TYPES,
    "week": "BIGINT",
    "defensive_team": "VARCHAR",
    "pass_length": "DOUBLE",
    **dict.fromkeys(_LABEL_COLUMNS, "VARCHAR"),
}
OPTIONAL_COLUMNS = ("player_to_predict", "num_frames_output", *_LABEL_COLUMNS)
_EXPECTED_DOWNLOAD = "Kaggle's NFL Big Data Bowl 2026 Analytics download"


@dataclass(frozen=True)
class SeasonFiles:
    """One season's files: an input and an output file for each week, and supplementary_data."""

    inputs: list[TrackingFile]
    outputs: list[TrackingFile]
    supplementary: TrackingFile


def list_season_files(source: TrackingSource, season: int) -> SeasonFiles | None:
    """Return the files of `season` in `source`, or None if it has only other seasons."""
    if not source.list_files("input_[0-9][0-9][0-9][0-9]_w*"):
        raise source.build_missing_file_error("files named like input_2023_w01.csv", _EXPECTED_DOWNLOAD)
    weeks = sorted({file.name.partition("_")[2] for file in source.list_files(f"*put_{season}_w*")})
    if not weeks:
        return None
    if not source.list_files("supplementary_data"):
        raise source.build_missing_file_error(
            "supplementary_data.csv, which the Prediction competition's download lacks", _EXPECTED_DOWNLOAD
        )
    inputs, outputs = ([source.get_file(f"{prefix}_{week}") for week in weeks] for prefix in ("input", "output"))
    return SeasonFiles(inputs, outputs, source.get_file("supplementary_data"))


def ingest_passes(season: int, files: SeasonFiles, stored_passes: pd.DataFrame | None = None) -> AssetOutput:
    """Return tracked_passes, release_positions, flight_frames and rejected_plays of `season`, read from `files`.

    The output is blocked if the files have lost games or plays of `stored_passes`, the stored tracked_passes.
    """
    release = _concatenate_weeks([_read_release(file, season) for file in files.inputs])
    frames = _concatenate_weeks([_read_file(file, OUTPUT_COLUMNS) for file in files.outputs])
    context = _read_file(files.supplementary, SUPPLEMENTARY_COLUMNS).drop_duplicates().rename(columns=_LABEL_COLUMNS)

    rejected = find_invalid_passes(release, frames, context)
    valid_plays = release[PLAY].drop_duplicates().merge(rejected, how="left").query("reason.isna()")[PLAY]
    source_path = files.inputs[0].path if files.inputs[0].member else files.inputs[0].path.parent
    check_results = [
        check_rejected_fraction(rejected, len(valid_plays), season, source_path),
        check_no_data_lost(PASS_GAMES_CHECK, source_path, _describe_losses(release, valid_plays, stored_passes)),
    ]
    if (checks_only := AssetOutput(check_results=check_results)).is_blocked:
        return checks_only

    release = release.merge(valid_plays).dropna(subset=["x", "y"])
    frames = _prepend_release_frame(frames.merge(valid_plays), release)
    if not frames.is_defender.any():
        raise InputError(
            f"The output files in {source_path} have no frames of a defender. Add the defenders' frames to them."
        )
    tables = {
        "tracked_passes": _build_passes(release, context),
        "release_positions": _normalize_direction(release),
        "flight_frames": _normalize_direction(frames),
        "rejected_plays": rejected.assign(source="pass_tracking", game_id=None),
    }
    return AssetOutput(
        {name: table.assign(season=season) for name, table in tables.items()},
        check_results=check_results,
        metadata={
            "games": int(valid_plays.old_game_id.nunique()),
            "plays": len(valid_plays),
            "rejected": len(rejected),
        },
    )


def _describe_losses(release: pd.DataFrame, valid_plays: pd.DataFrame, stored_passes: pd.DataFrame | None) -> list[str]:
    if stored_passes is None:
        return []
    counts = valid_plays.old_game_id.value_counts().reindex(release.old_game_id.unique(), fill_value=0)
    reduced_game_ids = list_reduced_games(counts, stored_passes.old_game_id.value_counts())
    missing_game_ids = list_missing_ids(release, stored_passes, "old_game_id")
    return describe_loss("", missing_game_ids) + describe_loss("plays of", reduced_game_ids)


def _build_passes(release: pd.DataFrame, context: pd.DataFrame) -> pd.DataFrame:
    plays = release.drop_duplicates(PLAY)[[*PLAY, "play_direction", "ball_land_x", "ball_land_y"]].merge(context)
    ball_x, ball_y = normalize_position(plays.ball_land_x, plays.ball_land_y, plays.play_direction == "left")
    return plays.assign(
        ball_x=ball_x,
        ball_y=ball_y,
        team=normalize_team_codes(plays.defensive_team),
        route=plays.route.str.lower(),
        coverage=plays.coverage.str.lower().str.extract("(man|zone)", expand=False),
        pass_result=plays.pass_result.str.upper(),
    )


def _prepend_release_frame(frames: pd.DataFrame, release: pd.DataFrame) -> pd.DataFrame:
    """Return `frames` with each player's position at the throw added as frame 0."""
    tracked = release[[*FLIGHT, "x", "y", "play_direction", "is_defender"]].merge(frames[FLIGHT].drop_duplicates())
    return pd.concat([tracked.assign(frame_id=0), frames.merge(tracked.drop(columns=["x", "y"]))], ignore_index=True)


def _normalize_direction(rows: pd.DataFrame) -> pd.DataFrame:
    """Return `rows` rotated so that the offense moves toward +x."""
    is_leftward = rows.play_direction == "left"
    x, y = normalize_position(rows.x, rows.y, is_leftward)
    headings = {name: normalize_heading(rows[name], is_leftward) for name in ("dir", "o") if name in rows}
    if "snap_x" in rows:
        snap_x, snap_y = normalize_position(rows.snap_x, rows.snap_y, is_leftward)
        rows = rows.assign(snap_x=snap_x, snap_y=snap_y)
    return rows.assign(x=x, y=y, **headings)


def _read_file(file: TrackingFile, columns: dict[str, SqlType], qualify: str = "") -> pd.DataFrame:
    rows = file.read(columns, optional=OPTIONAL_COLUMNS, non_null=_FRAME_KEY_TYPES, qualify=qualify)
    if rows.empty:
        raise InputError(f"{file} has a header but no rows. Download it again, or remove that week's files.")
    # An all-null text column would otherwise have a numeric dtype.
    text_types = {name: "object" for name, sql_type in columns.items() if sql_type == "VARCHAR"}
    return rows.astype(text_types).rename(columns={"game_id": "old_game_id"})


def _read_release(file: TrackingFile, season: int) -> pd.DataFrame:
    """Return each play's last frame before the throw, with each player's first position as `snap_x`, `snap_y`."""
    window = "OVER (PARTITION BY game_id, play_id)"
    rows = _read_file(file, INPUT_COLUMNS, qualify=f"frame_id IN (min(frame_id) {window}, max(frame_id) {window})")
    _validate_season(rows.old_game_id, season, file)
    frame_ids = rows.groupby(PLAY).frame_id
    snaps = rows.loc[rows.frame_id == frame_ids.transform("min"), [*FLIGHT, "x", "y"]]
    snaps = snaps.sort_values(["x", "y"]).drop_duplicates(FLIGHT).rename(columns={"x": "snap_x", "y": "snap_y"})
    rows = rows[rows.frame_id == frame_ids.transform("max")].merge(snaps, on=FLIGHT, how="left")
    return rows.assign(
        name=rows.player_name,
        position=rows.player_position.str.upper(),
        height=parse_heights(rows.player_height, str(file)),
        play_direction=rows.play_direction.str.lower(),
        player_side=rows.player_side.str.lower(),
        is_defender=rows.player_side.str.lower() == "defense",
    )


def _validate_season(game_ids: pd.Series, season: int, file: TrackingFile) -> None:
    """Raise if one of `game_ids`, which start with the game's date as YYYYMMDD, is of a season other than `season`."""
    dates = pd.to_datetime(game_ids.drop_duplicates().astype(str).str[:8], format="%Y%m%d", errors="coerce").dropna()
    seasons = dates.dt.year - (dates.dt.month < 7)
    if len(other_seasons := seasons[seasons != season]):
        raise InputError(
            f"{file} has game {game_ids[other_seasons.index[0]]}, of the {other_seasons.iloc[0]} season, not {season}. "
            f"Restore the files' original names, and load {other_seasons.iloc[0]}."
        )


def _concatenate_weeks(weeks: list[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate the weekly frames, drop exact duplicates and sort by flight and frame."""
    return pd.concat(weeks, ignore_index=True).drop_duplicates().sort_values([*FLIGHT, "frame_id"], ignore_index=True)
