import os
import zipfile

import pandas as pd
import pytest

from footy_assets.errors import InputError
from footy_assets.sources.pass_tracking import INPUT_COLUMNS, ingest_passes, list_season_files
from footy_assets.sources.tracking_files import TrackingSource

COLUMNS = {"gameId": "BIGINT", "name": "VARCHAR", "x": "DOUBLE"}
CLEAN = 'gameId,name,x,event\n1,"Moss, Jr.",1.5,None\n2,NA,-2.25,None\n'
ROWS = [[1, "Moss, Jr.", 1.5], [2, None, -2.25]]


def write_source(directory, content):
    (directory / "plays.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return TrackingSource(directory, "FOOTY_PUNT_TRACKING")


def read_rows(source, **options):
    return source.get_file("plays").read(COLUMNS, **options).sort_values("gameId").to_numpy().tolist()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Exported plays\n\n" + CLEAN,
        CLEAN.replace("None\n", "None\n\n,,,\n  \n"),
        CLEAN.replace("gameId,name,x", " Game ID ,NAME,X").rstrip(),
        CLEAN.replace("\n", ",\n"),
        "sep=;\nx;name;game_id\n1,5;Moss, Jr.;1.0\n−2,25;;2.0\n",
        "gameId\tname\tx\n1\t Moss, Jr. \t1.5\n2\tNA\t-2.25\n",
    ],
)
def test_csv_dialects_give_equal_rows(tmp_path, content):
    assert read_rows(write_source(tmp_path, content)) == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (CLEAN.replace(",x,", ",z,"), "lacks the column x"),
        (CLEAN.replace("event", "X"), "two columns named x"),
        (CLEAN[:-8], "starts '2' is truncated"),
        (CLEAN.replace("1.5", "1,5"), "more cells than the header"),
        (CLEAN.replace("1.5", "about 2"), "x has 'about 2'"),
        (CLEAN.replace("1.5", "inf"), "x has 'inf'"),
        (CLEAN.replace("\n2,", "\n2.5,"), "not an integer"),
        (CLEAN.replace("\n2,", "\n,"), "a row has no gameId"),
    ],
)
def test_malformed_file_error_names_file_and_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"plays\.csv.*{cause}"):
        read_rows(write_source(tmp_path, content), non_null=["gameId"])


def test_nested_zip_member_is_read_without_leaving_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "kaggle.zip", "w") as archive:
        archive.writestr("bowl/data/Plays.CSV", CLEAN)
        archive.writestr("__MACOSX/bowl/data/._Plays.CSV", "junk")
    assert read_rows(TrackingSource(tmp_path / "kaggle.zip", "X")) == ROWS
    assert [path.name for path in tmp_path.iterdir()] == ["kaggle.zip"]


def test_parquet_takes_precedence_over_csv_in_path_with_glob_characters(tmp_path):
    directory = tmp_path / "x=9" / "coach's [data]*"
    directory.mkdir(parents=True)
    pd.DataFrame(ROWS, columns=["game_id", "name", "x"]).to_parquet(directory / "plays.parquet")
    assert read_rows(write_source(directory, "stale")) == ROWS


def test_filters_select_matching_rows(tmp_path):
    source = write_source(tmp_path, CLEAN)
    assert read_rows(source, where="x > 0") == ROWS[:1]
    assert read_rows(source, key_filter=pd.DataFrame({"gameId": [2, 2, 3]})) == ROWS[1:]


def test_invalid_source_errors_name_cause(tmp_path):
    with pytest.raises(InputError, match=r"SETTING names .* does not exist"):
        TrackingSource(tmp_path / "nowhere", "SETTING").list_files("*")
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match=r"cut\.zip is neither a directory nor a readable zip"):
        TrackingSource(tmp_path / "cut.zip", "SETTING").list_files("*")
    with pytest.raises(InputError, match=r"has no games\.csv"):
        write_source(tmp_path, CLEAN).get_file("games")
    (tmp_path / "copy").mkdir()
    write_source(tmp_path / "copy", CLEAN + "3,a,1,None\n")
    with pytest.raises(InputError, match="two different files of one name"):
        write_source(tmp_path, CLEAN).get_file("plays")


def test_repr_changes_with_modification_time(tmp_path):
    before = repr(write_source(tmp_path, CLEAN).list_files("*"))
    assert repr(TrackingSource(tmp_path, "X").list_files("*")) == before
    os.utime(tmp_path / "plays.csv", (1, 1))
    assert repr(TrackingSource(tmp_path, "X").list_files("*")) != before


def test_zip_inside_directory_is_read_unless_already_extracted(tmp_path):
    with zipfile.ZipFile(tmp_path / "kaggle.zip", "w") as archive:
        archive.writestr("plays.csv", CLEAN.replace("1.5", "9"))
    (tmp_path / "other.zip").write_bytes(b"PK\x03\x04")
    assert read_rows(TrackingSource(tmp_path, "X"))[0][2] == 9
    assert read_rows(write_source(tmp_path, CLEAN)) == ROWS
    with pytest.raises(InputError, match=r"has no games\.csv.*other\.zip is neither"):
        TrackingSource(tmp_path, "X").get_file("games")


@pytest.mark.parametrize("file_name", ["plays (1).csv", "plays copy.csv", "plays - Copy (2).csv"])
def test_copy_marker_is_ignored_alone_or_beside_equal_original(tmp_path, file_name):
    (tmp_path / file_name).write_text(CLEAN)
    assert read_rows(TrackingSource(tmp_path, "X")) == ROWS
    assert read_rows(write_source(tmp_path, CLEAN)) == ROWS


def test_prediction_download_and_renamed_season_errors_name_cause(tmp_path):
    row = dict.fromkeys(INPUT_COLUMNS, 1) | {"game_id": 2024010700, "player_height": "6-2"}
    for prefix in ("input", "output"):
        pd.DataFrame([row]).to_csv(tmp_path / f"{prefix}_2024_w18.csv", index=False)
    with pytest.raises(InputError, match=r"Prediction competition.*Analytics"):
        list_season_files(TrackingSource(tmp_path, "X"), 2024)
    (tmp_path / "supplementary_data.csv").touch()
    with pytest.raises(InputError, match=r"input_2024_w18\.csv has game 2024010700, of the 2023 season, not 2024"):
        ingest_passes(2024, list_season_files(TrackingSource(tmp_path, "X"), 2024))
