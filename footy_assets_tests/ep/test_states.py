import csv
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from typer.testing import CliRunner

from footy_assets import expected_points
from footy_assets.cli.main import app
from footy_assets.ep.outcomes import PROBABILITIES
from footy_assets.errors import InputError, NotBuiltError

STATES = pd.DataFrame(
    {
        "down": [3, 1],
        "ydstogo": [26, 10],
        "yardline_100": [86, 37.5],
        "half_seconds_remaining": [1650, 45],
        "game_half": ["Half1", "Half2"],
    }
)
HEADER = "down,ydstogo,yardline_100,half_seconds_remaining,game_half"
CLEAN_CSV = f"{HEADER}\n3,26,86,1650,Half1\n1,10,37.5,45,Half2\n"


def run_footy_ep(*arguments):
    return CliRunner().invoke(app, ["ep", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def write_states(tmp_path):
    def write_file(content):
        path = tmp_path / "states.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


def test_result_keeps_input_rows_and_probabilities_sum_to_ep(home):
    frame = STATES.assign(note=["a", "b"]).set_axis([7, 7])
    result = expected_points(frame, home.path)
    pd.testing.assert_frame_equal(result[frame.columns], frame)
    assert list(result.columns[6:]) == ["ep", *PROBABILITIES]
    assert result[list(PROBABILITIES)].sum(axis=1).tolist() == pytest.approx([1, 1])
    net = {score: result[f"{score}_prob"] - result[f"opp_{score}_prob"] for score in ("td", "fg", "safety")}
    assert result.ep.tolist() == pytest.approx((7 * net["td"] + 3 * net["fg"] + 2 * net["safety"]).tolist())


def test_empty_cell_takes_the_default(home):
    blank = STATES.assign(half_seconds_remaining=None, game_half=pd.Categorical([None, None], ["Half2"]))
    explicit = STATES.assign(half_seconds_remaining=900, game_half="Half1")
    assert expected_points(blank).ep.tolist() == expected_points(explicit).ep.tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"down": [1, 5]}, "down is 5"),
        ({"down": pd.array([1, None], "Int64")}, "down is empty"),
        ({"ydstogo": [1, 0]}, "ydstogo is 0"),
        ({"ydstogo": [1, 38]}, "at most yardline_100"),
        ({"yardline_100": [50, 100]}, "yardline_100 is 100"),
        ({"half_seconds_remaining": [0, 1801]}, "0 to 1800"),
        ({"half_seconds_remaining": [0, 901], "game_half": "Overtime"}, "900 in overtime"),
        ({"defteam_timeouts_remaining": [0, 4]}, "0, 1, 2 or 3"),
        ({"roof": ["dome", "tent"]}, 'roof is "tent"'),
    ],
)
def test_impossible_state_error_names_the_row(change, cause):
    with pytest.raises(InputError, match=f"Row 1: .*{cause}"):
        expected_points(STATES.assign(**change))


def test_missing_model_error_names_the_remedy():
    with pytest.raises(NotBuiltError, match="footy backfill"):
        expected_points(STATES)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN_CSV,
        "\ufeff" + CLEAN_CSV.replace("\n", "\r\n"),
        CLEAN_CSV.replace("\n", "\r"),
        CLEAN_CSV.replace(",", ";").replace(".", ",").replace("1650", "1.650"),
        CLEAN_CSV.replace(",", "\t"),
        CLEAN_CSV.replace("1650", '"1,650"'),
        CLEAN_CSV.replace(",", " , ").upper(),
        CLEAN_CSV.replace("_", " ").replace("Half", ""),
        "Fourth downs, week 3,,,\n\n" + CLEAN_CSV.replace("\n", ",\n,,,,\n"),
    ],
)
def test_csv_dialects_give_the_same_result(home, write_states, content):
    result = pd.DataFrame(json.loads(run_footy_ep("--states", write_states(content), "--format", "json").stdout))
    assert list(result.columns[:6]) == [*STATES.columns, "ep"]
    assert result.ep.tolist() == expected_points(STATES).ep.tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Title\n\n" + CLEAN_CSV.replace("1,10", "5,10"), "row 5: down"),
        (CLEAN_CSV.replace("37.5", "37,5"), "row 3: there are more cells"),
        (CLEAN_CSV.replace("1650", "1.000"), "row 2: .*1 or 1000"),
        (CLEAN_CSV.replace("1650", "2:00"), "row 2: .*number of seconds"),
        (CLEAN_CSV.replace("ydstogo", "distance"), "no column named ydstogo"),
        (CLEAN_CSV.replace("game_half", "Down"), "more than one column named down"),
        (CLEAN_CSV.replace("Half1", '"Half1'), "stray quotation mark"),
        (HEADER, "no states"),
    ],
)
def test_unreadable_file_error_names_the_cause(write_states, content, cause):
    with pytest.raises(InputError, match=f"states.csv.*{cause}"):
        run_footy_ep("--states", write_states(content))


def test_options_and_frame_give_the_same_result(home):
    options = ["--down", 3, "--distance", 26, "--yardline", "own 14", "--clock", "27:30"]
    ep = expected_points(STATES).ep[0]
    assert json.loads(run_footy_ep(*options, "--format", "json").stdout)[0]["ep"] == pytest.approx(ep)
    assert f"3rd and 26 at own 14: EP {ep:+.2f}" in run_footy_ep(*options).stdout


def test_impossible_option_error_names_the_option(home):
    with pytest.raises(InputError, match=r"--distance is 10.* at most --yardline"):
        run_footy_ep("--down", 1, "--distance", 10, "--yardline", "opp 5")


def test_extra_file_columns_are_echoed_as_text(home, write_states):
    result = run_footy_ep("--states", write_states("id,note,down,ydstogo,yardline_100\n007,=1+1,1,10,75\n"))
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert (row["id"], row["note"], row["yardline_100"]) == ("007", "'=1+1", "75")
    assert "15:00 left" in result.stderr


def test_table_of_states_fits_80_columns(home, write_states):
    lines = run_footy_ep("--states", write_states(CLEAN_CSV), "--format", "table").stdout.splitlines()
    assert "1st and 10 at opp 37.5" in lines[-1]
    assert max(map(len, lines)) <= 80


def test_prediction_imports_no_slow_library(home):
    script = (
        "import sys, pandas, footy_assets\n"
        "footy_assets.expected_points(pandas.DataFrame({'down': [1], 'ydstogo': 10, 'yardline_100': 75}))\n"
        "print(*{'xgboost', 'scipy', 'dagster'}.intersection(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""


def test_input_columns_named_like_results_are_kept(home, write_states):
    result = expected_points(STATES.assign(ep=[1.5, 2.5], td_prob=0.5, td_prob_input=0.25))
    assert result.ep_input.tolist() == [1.5, 2.5]
    assert (result.td_prob_input[0], result.td_prob_input_input[0]) == (0.25, 0.5)
    assert result.ep.tolist() == expected_points(STATES).ep.tolist()

    output = run_footy_ep("--states", write_states("down,ydstogo,yardline_100,ep\n1,10,75,1.234\n")).stdout
    (row,) = csv.DictReader(io.StringIO(output))
    assert row["ep_input"] == "1.234" != row["ep"]


def test_control_characters_in_a_file_do_not_reach_the_terminal(home, write_states):
    path = write_states("down,ydstogo,yardline_100,no\x1bte\n1,10,75,\x1b[2J\n")
    for output_format in ("csv", "json", "table"):
        assert "\x1b" not in run_footy_ep("--states", path, "--format", output_format).output


def test_misspelt_frame_column_warns(home):
    with pytest.warns(UserWarning, match="Did you mean half_seconds_remaining"):
        expected_points(STATES.rename(columns={"half_seconds_remaining": "half_seconds_remainig"}))
