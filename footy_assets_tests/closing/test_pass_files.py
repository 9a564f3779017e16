import shutil

import pandas as pd
import pytest

from footy_assets.closing.expectations import compute_closing_expectations
from footy_assets.errors import InputError
from footy_assets.field import geometry
from footy_assets.sources.pass_tracking import OPTIONAL_COLUMNS, list_season_files
from footy_assets.sources.tracking_files import TrackingSource
from footy_assets.tables.closing import CLOSING_FEATURES
from footy_assets_tests.closing.tracking_helpers import SEASON, compute_features, ingest_tracking, write_week


def compute_declared_features(source):
    return compute_features(source)[[column.name for column in CLOSING_FEATURES.columns]]


def reflect_field(week):
    before, after = week["input"], week["output"]
    for rows, column in ((before, "y"), (before, "ball_land_y"), (after, "y")):
        rows[column] = geometry.reflect_y(rows[column])
    before[["dir", "o"]] = geometry.reflect_heading(before[["dir", "o"]])


def rotate_field(week):
    before = week["input"]
    for rows, x, y in ((before, "x", "y"), (before, "ball_land_x", "ball_land_y"), (week["output"], "x", "y")):
        rows[x], rows[y] = geometry.normalize_position(rows[x], rows[y], True)
    before[["dir", "o"]] = geometry.normalize_heading(before[["dir", "o"]], True)
    before["play_direction"] = before.play_direction.map({"left": "right", "right": "left"})


def shuffle_and_duplicate(week):
    week.update({kind: pd.concat([rows, rows.head(50)]).sample(frac=1, random_state=0) for kind, rows in week.items()})


def drop_optional_columns(week):
    week.update({kind: rows.drop(columns=list(OPTIONAL_COLUMNS), errors="ignore") for kind, rows in week.items()})


def convert_spelling(week):
    before = week["input"]
    before["player_height"] = [int(feet) * 12 + int(inches) for feet, inches in before.player_height.str.split("-")]
    for column in ("play_direction", "player_side", "player_position"):
        before[column] = before[column].str.swapcase()


@pytest.mark.parametrize(
    "change", [reflect_field, rotate_field, shuffle_and_duplicate, drop_optional_columns, convert_spelling]
)
def test_features_are_invariant_to_file_representation(week, tmp_path, change):
    original = compute_declared_features(write_week(week, tmp_path / "original"))
    change(week)
    if change is drop_optional_columns:
        original["coverage"] = None
    pd.testing.assert_frame_equal(
        compute_declared_features(write_week(week, tmp_path / "changed")), original, check_exact=True
    )


def select_first_play(rows, week):
    game, play = week["plays"][["game_id", "play_id"]].iloc[0]
    return (rows.game_id == game) & (rows.play_id == play)


@pytest.mark.parametrize(
    ("kind", "corrupt", "reason"),
    [
        ("output", lambda rows: rows.assign(x=rows.x + 3 * (rows.frame_id == 2)), "jumps"),
        ("output", lambda rows: rows[rows.frame_id != 2], "missing frames"),
        ("output", lambda rows: rows[rows.frame_id < rows.frame_id.max()], "missing frames"),
        ("output", lambda rows: rows.assign(y=None), "position is empty"),
        ("output", lambda rows: pd.concat([rows, rows.assign(x=rows.x + 0.1)]), "two positions at once"),
        ("output", lambda rows: rows[rows.nfl_id != rows.nfl_id.iloc[-1]], "no frames"),
        ("input", lambda rows: rows.head(0), "no row at the throw"),
        ("input", lambda rows: rows.assign(ball_land_x=400), "landing spot"),
        ("input", lambda rows: rows.assign(play_direction="up"), "play_direction"),
        ("input", lambda rows: rows.assign(dir=float("nan")), "dir or o is empty"),
        ("plays", lambda rows: rows.head(0), "not in supplementary_data"),
    ],
)
def test_corrupt_play_is_rejected_with_reason_and_others_are_kept(week, tmp_path, kind, corrupt, reason):
    plays, rows = week["plays"].query("week == 1"), week[kind]
    is_first_play = select_first_play(rows, week)
    week[kind] = pd.concat([rows[~is_first_play], corrupt(rows[is_first_play]).dropna(axis=1, how="all")])
    output = ingest_tracking(write_week(week, tmp_path))
    (rejected,) = output.tables["rejected_plays"].itertuples()
    assert rejected.play_id == plays.play_id.iloc[0] and reason in rejected.reason
    assert len(output.tables["tracked_passes"]) == len(plays) - 1 and not output.is_blocked


def test_a_season_of_mostly_corrupt_plays_is_blocked(week, tmp_path):
    week["output"] = week["output"].head(len(week["output"]) // 2)
    output = ingest_tracking(write_week(week, tmp_path))
    assert output.is_blocked and not output.tables and "a flight has no frames" in output.check_results[0].message


def test_files_that_have_lost_a_stored_game_are_blocked(week, tmp_path):
    output = ingest_tracking(
        write_week(week, tmp_path), stored_passes=pd.DataFrame({"old_game_id": [week["plays"].game_id.max()]})
    )
    assert output.is_blocked and "--accept-lost-games" in output.check_results[1].message


def test_heights_converted_to_ambiguous_dates_are_rejected(week, tmp_path):
    week["input"]["player_height"] = "5-Jun"
    with pytest.raises(InputError, match=r"input_2023_w01\.csv: player_height has '5-Jun'"):
        ingest_tracking(write_week(week, tmp_path))


def test_a_week_needs_both_its_files_and_another_season_needs_none(week, tmp_path):
    (write_week(week, tmp_path) / "output_2023_w01.csv").unlink()
    assert list_season_files(TrackingSource(tmp_path, "X"), 2022) is None
    with pytest.raises(InputError, match=r"has no output_2023_w01\.csv"):
        ingest_tracking(tmp_path)


def test_one_real_game_zipped_or_not_has_168_flights_and_no_models(real_data, tmp_path):
    shutil.make_archive(tmp_path / "kaggle", "zip", real_data, "bdb2026_one_game")
    flights = compute_declared_features(real_data / "bdb2026_one_game")
    pd.testing.assert_frame_equal(compute_declared_features(tmp_path / "kaggle.zip"), flights)
    assert flights[["orientation_angle", "reaction_score", "speed", "excess_pct"]].count().tolist() == [168] * 4
    skipped = compute_closing_expectations(flights, SEASON)
    assert "too few games" in skipped.note and skipped.tables["closing_expectations"].ctve.isna().all()
