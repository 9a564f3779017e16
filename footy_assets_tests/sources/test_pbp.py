"""Reading and validating a play-by-play file, on a simulated season."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from footy_assets.errors import InputError
from footy_assets.quality.pbp import COMPLETE_GAMES_CHECK, SEASON_FILE_CHECK
from footy_assets.sources import pbp
from footy_assets.sources.nflverse_files import PRINTABLE_TEXT_CHECK
from footy_assets_tests.sources.ingestion_helpers import (
    PBP_FILE_NAME,
    SEASON,
    clear_columns,
    get_failures,
    ingest_season,
    read_stored_table,
)


@pytest.mark.parametrize("season", [2023, 2024])
def test_valid_season_passes_every_declared_check(source, season):
    output = ingest_season(season=season)
    assert {result.check: result.passed for result in output.check_results} == dict.fromkeys(pbp.PBP_CHECKS, True)
    assert list(output.tables) == [table.name for table in pbp.PBP_TABLES]


def test_distinct_plays_with_same_id_are_kept_in_file_order(source, source_plays):
    source.edit(
        SEASON, lambda plays: plays.assign(play_id=plays["play_id"].mask(plays.index == 9, plays["play_id"][3]))
    )
    assert ingest_season().tables["raw_pbp"]["desc"].tolist() == source_plays["desc"].tolist()


@pytest.mark.parametrize(
    "change",
    [
        lambda plays: pd.concat([plays, plays[5:9]]).sort_index(kind="stable"),
        lambda plays: pd.concat([plays, plays]),
        lambda plays: plays.reindex(range(-2, len(plays) + 2)),
        lambda plays: plays.astype({"play_id": "float32", "season": "float64", "week": str, "old_game_id": str}),
        lambda plays: plays.assign(shotgun=plays["shotgun"].astype("boolean"), down=plays["down"].astype("Int8")),
        lambda plays: plays.assign(posteam=plays["posteam"].fillna("").str.lower()),
        lambda plays: plays.assign(game_date=pd.to_datetime(plays["game_date"]).dt.date),
        lambda plays: plays.astype({"play_type": "category"}),
        lambda plays: plays.rename(columns=str.upper),
    ],
    ids=["repeats", "doubled", "empty rows", "ids", "flags", "blank teams", "dates", "factors", "capitals"],
)
def test_equivalent_encodings_give_equal_plays(source, stored_plays, tmp_path, change):
    source.edit(SEASON, change)
    pd.testing.assert_frame_equal(read_stored_table(ingest_season(stored_plays), "raw_pbp", tmp_path), stored_plays)


@pytest.mark.parametrize("value", [True, 1, 1.0, "1"])
def test_undeclared_column_has_stable_type(source, tmp_path, value):
    source.edit(SEASON, lambda plays: plays.assign(goal_to_go=value))
    assert read_stored_table(ingest_season(), "raw_pbp", tmp_path)["goal_to_go"].dtype == "float64"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda play: {"posteam": play["defteam"]}, "the offense is also the defense"),
        (lambda play: {"posteam": "XXX"}, "the offense is not a team of this game"),
        (lambda play: {"posteam": None}, "a run or pass has no offense"),
        (lambda play: {"posteam": play["defteam"], "defteam": play["posteam"]}, "plays for the other team"),
        (lambda play: {"down": 7}, "down is impossible"),
        (lambda play: {"yardline_100": 140}, "yardline_100 is impossible"),
        (lambda play: {"epa": float("inf")}, "epa is impossible"),
        (lambda play: {"game_id": None}, "game_id is empty"),
        (lambda play: {"week": play["week"] + 1}, "differ from the rest of the game"),
    ],
)
def test_invalid_play_is_rejected_with_reason(source, source_plays, stored_plays, change, reason):
    label = source_plays.index[(source_plays["play_type"] == "pass") & source_plays["down"].notna()][7]
    for column, value in change(source_plays.loc[label]).items():
        source_plays.loc[label, column] = value
    source_plays.to_parquet(source.get_pbp_path(SEASON))
    output = ingest_season(stored_plays)
    assert len(output.tables["raw_pbp"]) == len(source_plays) - 1
    [rejected] = output.tables["rejected_plays"].itertuples()
    assert rejected.play_id == source_plays["play_id"][label]
    assert reason in rejected.reason
    assert list(get_failures(output)) == [pbp.NO_REJECTIONS_CHECK]


def test_only_required_columns_are_needed(source):
    source.edit(SEASON, lambda plays: plays.drop(columns=list(pbp.OPTIONAL_COLUMN_NAMES), errors="ignore"))
    output = ingest_season()
    assert get_failures(output) == {}
    assert output.tables["raw_pbp"][list(pbp.OPTIONAL_COLUMN_NAMES)].isna().all(axis=None)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda plays: plays.assign(season=2019), "must be of season 2023"),
        (lambda plays: pd.concat([plays, plays[:50].assign(season=2022)]), "must be of season 2023"),
        (lambda plays: plays.assign(yardline_100=plays["yardline_100"] + 100), "yardline_100 is impossible on"),
        (lambda plays: plays.assign(epa=None), "epa must be filled"),
        (lambda plays: plays.assign(passer_player_id=None), "passer_player_id must be filled"),
        (lambda plays: plays[:0], "has none"),
    ],
)
def test_invalid_season_is_blocked_on_first_load(source, change, cause):
    source.edit(SEASON, change)
    output = ingest_season()
    assert output.is_blocked
    assert PBP_FILE_NAME in get_failures(output)[SEASON_FILE_CHECK]
    assert cause in get_failures(output)[SEASON_FILE_CHECK]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda plays: plays.drop(columns="epa"), "missing the column epa"),
        (lambda plays: plays.assign(epa="n/a"), "wrong type in column epa"),
        (lambda plays: plays.assign(play_id=plays["play_id"] + 0.5), "wrong type in column play_id"),
    ],
)
def test_schema_error_names_file_and_column(source, change, cause):
    source.edit(SEASON, change)
    with pytest.raises(InputError, match=f"{PBP_FILE_NAME}.*{cause}"):
        ingest_season()


def test_truncated_file_error_names_file(source):
    source.get_pbp_path(SEASON).write_bytes(source.get_pbp_path(SEASON).read_bytes()[:5000])
    with pytest.raises(InputError, match=f"{PBP_FILE_NAME} is truncated"):
        ingest_season()


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda plays, is_game: clear_columns(plays, ["epa"], is_game), "epa is missing"),
        (lambda plays, is_game: plays.assign(epa=plays["epa"].mask(is_game, 0)), "epa is missing"),
        (lambda plays, is_game: clear_columns(plays, ["play_type"], is_game), "play_type is missing"),
        (lambda plays, is_game: clear_columns(plays, ["receiver_player_id"], is_game), "receiver_player_id is missing"),
        (lambda plays, is_game: plays[~is_game | (plays["qtr"] < 4)], "plays are missing"),
    ],
)
def test_incomplete_game_warns_by_name_on_first_load(source, source_plays, change, problem):
    game_id = source_plays["game_id"][0]
    source.edit(SEASON, lambda plays: change(plays, plays["game_id"] == game_id))
    output = ingest_season()
    assert not output.is_blocked
    assert f"{problem} in 1 game ({game_id})" in get_failures(output)[COMPLETE_GAMES_CHECK]


@pytest.mark.parametrize("column", ["desc", "undeclared_note"])
@pytest.mark.parametrize(
    ("encoded", "expected"),
    [(b"Bernab\xe9u", "Bernab\ufffdu"), (b"Jo\x0bDoe", "Jo Doe"), ("Jo\x85Peña".encode(), "Jo Peña")],
)
def test_unprintable_text_is_replaced_with_warning(source, source_plays, tmp_path, column, encoded, expected):
    cells = pa.array([encoded, *["Peña".encode()] * (len(source_plays) - 1)]).view(pa.string())
    rows = pa.Table.from_pandas(source_plays.drop(columns=column, errors="ignore")).append_column(column, cells)
    pq.write_table(rows, source.get_pbp_path(SEASON))
    output = ingest_season()
    assert set(read_stored_table(output, "raw_pbp", tmp_path)[column]) == {expected, "Peña"}
    assert f"{column} ({source_plays['game_id'][0]})" in get_failures(output)[PRINTABLE_TEXT_CHECK]
