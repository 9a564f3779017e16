"""Formats that the states reader and the tracking reader both accept, and the limits of a states file."""

import gzip
import io

import pandas as pd
import pytest

from footy_assets.errors import InputError
from footy_assets.sources import saved_tables, states_file
from footy_assets.sources.player_heights import parse_heights
from footy_assets.sources.tracking_files import TrackingSource

TEXT = "note,down,x\nPeña’s drive,1,-2.5\nGoal line,4,3\n"
EXPECTED_ROWS = [["Peña’s drive", 1, -2.5], ["Goal line", 4, 3]]


def build_workbook():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        pd.DataFrame({"About": ["Exported on Monday"]}).to_excel(writer, sheet_name="Notes")
        pd.read_csv(io.StringIO(TEXT)).to_excel(writer, sheet_name="Data", index=False, startrow=2)
    return content.getvalue()


FILES = {
    "windows": ("plays.csv", TEXT.replace("\n", "\r\n").encode("cp1252")),
    "european": ("plays.csv", TEXT.replace(",", ";").replace(".", ",").encode("cp1252")),
    "utf-16": ("plays.txt", TEXT.replace(",", "\t").encode("utf-16")),
    "carriage returns": ("plays.csv", TEXT.replace("\n", "\r").encode("utf-8-sig")),
    "repeated header": ("plays.csv", TEXT.replace("Goal", "note,down,x\nGoal").encode()),
    "gzip": ("plays.csv.gz", gzip.compress(TEXT.encode())),
    "workbook": ("plays.xlsx", build_workbook()),
}


def read_as_states(path):
    return states_file.read_states(path, ["down"], ["down", "x"], ["down", "x"]).astype({"down": int, "x": float})


def read_as_tracking(path):
    columns = {"note": "VARCHAR", "down": "BIGINT", "x": "DOUBLE"}
    return TrackingSource(path.parent, "SETTING").get_file("plays").read(columns)


@pytest.mark.parametrize("read_rows", [read_as_states, read_as_tracking])
@pytest.mark.parametrize(("file_name", "content"), FILES.values(), ids=FILES)
def test_saved_formats_give_equal_rows(tmp_path, read_rows, file_name, content):
    (tmp_path / file_name).write_bytes(content)
    assert read_rows(tmp_path / file_name).to_numpy().tolist() == EXPECTED_ROWS


@pytest.mark.parametrize("read_rows", [read_as_states, read_as_tracking])
@pytest.mark.parametrize(
    ("file_name", "content", "cause"),
    [
        ("plays.xlsx", FILES["workbook"][1][:900], "not a readable workbook"),
        ("plays.csv.gz", FILES["gzip"][1][:-12], "cannot be read"),
        ("plays.csv", FILES["workbook"][1], "not a text file"),
    ],
    ids=["workbook", "gzip", "binary"],
)
def test_corrupt_file_error_names_file_and_cause(tmp_path, read_rows, file_name, content, cause):
    (tmp_path / file_name).write_bytes(content)
    with pytest.raises(InputError, match=f"{file_name}.*{cause}"):
        read_rows(tmp_path / file_name)


@pytest.mark.parametrize("format_name", ["repeated header", "gzip"])
def test_file_over_text_limit_is_streamed_as_tracking_and_rejected_as_states(tmp_path, monkeypatch, format_name):
    monkeypatch.setattr(saved_tables, "MAX_TEXT_MB", 0)
    file_name, content = FILES[format_name]
    (tmp_path / file_name).write_bytes(content)
    assert read_as_tracking(tmp_path / file_name).to_numpy().tolist() == EXPECTED_ROWS
    with pytest.raises(InputError, match=r"over the limit of \d+ MB"):
        read_as_states(tmp_path / file_name)


@pytest.mark.parametrize("cell", ["-2,5", "−2.5", "(2.5)", "2,5-", "-25e-1"])
def test_negative_number_formats_in_states_file(tmp_path, cell):
    (tmp_path / "states.csv").write_text(f"down;x\n1;{cell}\n", encoding="utf-8")
    assert read_as_states(tmp_path / "states.csv")["x"].tolist() == [-2.5]


@pytest.mark.parametrize(("limit_name", "limit"), [("MAX_ROW_COUNT", 1), ("MAX_CELL_COUNT", 5)])
def test_states_file_over_size_limit_is_rejected(tmp_path, monkeypatch, limit_name, limit):
    monkeypatch.setattr(states_file, limit_name, limit)
    (tmp_path / "states.csv").write_text(TEXT, encoding="utf-8")
    with pytest.raises(InputError, match=r"states\.csv is over the limit of .* rows or .* cells"):
        read_as_states(tmp_path / "states.csv")


@pytest.mark.parametrize(
    "heights",
    [
        ["6-2", "6'5\"", "71", "6-0"],
        ["2-Jun", "5-Jun", "11-May", "Jun-00"],
        ["06-Feb", "06-May", "05-Nov", "Jun-00"],
        ["2025-06-02 00:00:00", "2025-06-05 00:00:00", "2025-05-11 00:00:00", "2000-06-01 00:00:00"],
    ],
    ids=["text", "month first", "day first", "workbook"],
)
def test_heights_are_parsed_even_from_dates(heights):
    assert parse_heights(pd.Series(heights), "file").tolist() == [74, 77, 71, 72]


@pytest.mark.parametrize("height", ["5-Jun", "2-Jan", "tall", "188"])
def test_ambiguous_or_impossible_height_is_rejected(height):
    with pytest.raises(InputError, match=f"file: player_height has '{height}'"):
        parse_heights(pd.Series([height, "6-2"]), "file")
