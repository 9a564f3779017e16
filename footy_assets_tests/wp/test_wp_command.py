import json

import pandas as pd
import pytest
from typer.testing import CliRunner

from footy_assets import predict_win_probability
from footy_assets.cli.main import app
from footy_assets.errors import NotBuiltError
from footy_assets.storage.home import Home
from footy_assets.wp.states import SECOND_HALF, create_states
from footy_assets_tests.home_helpers import store_output

STATE = {"down": 2, "ydstogo": 7, "yardline_100": 38, "game_half": "Half2", "half_seconds_remaining": 105}
STATES = pd.DataFrame([STATE] * 2).assign(score_differential=-4, posteam_spread=[3.0, None])
OPTIONS = ["--down", 2, "--distance", 7, "--yardline", "opp 38", "--quarter", 4, "--clock", "1:45", "--lead", -4]


def run_footy_wp(*arguments):
    return CliRunner().invoke(app, ["wp", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def stored_home(tmp_path_factory, model_output):
    """A home with the model, whose tables have passed their checks."""
    home = Home(tmp_path_factory.mktemp("wp_home"))
    store_output(home, "wp_model", model_output)
    return home


@pytest.fixture
def home(stored_home, monkeypatch):
    monkeypatch.setenv("FOOTY_HOME", str(stored_home.path))


def test_frame_options_and_file_give_the_model_prediction(home, model, tmp_path):
    fields = {"down": 2, "ydstogo": 7, "yardline_100": 38, "half": SECOND_HALF, "seconds": 105, "lead": -4}
    expected = model.predict_wp(create_states(**fields, spread=STATES.posteam_spread)).tolist()
    assert predict_win_probability(STATES).wp.tolist() == pytest.approx(expected)

    (row,) = json.loads(run_footy_wp(*OPTIONS, "--point-spread", 3, "--format", "json").stdout)
    assert row["wp"] == pytest.approx(expected[0])
    assert 0 < row["tie_prob"] < 0.01

    STATES.to_csv(path := tmp_path / "states.csv", index=False)
    rows = json.loads(run_footy_wp("--states", path, "--format", "json").stdout)
    assert [row["wp"] for row in rows] == pytest.approx(expected)


def test_table_names_the_state_and_the_assumptions(home):
    result = run_footy_wp(*OPTIONS)
    assert "2nd and 7 at opp 38, down 4, Q4 1:45: win probability" in result.stdout
    assert "even teams" in result.stderr
    assert "kickoff" not in result.stderr


def test_input_wp_is_kept(home):
    assert predict_win_probability(STATES.assign(wp=0.25)).wp_input.tolist() == [0.25, 0.25]


def test_missing_model_error_names_the_remedy():
    with pytest.raises(NotBuiltError, match="footy backfill"):
        predict_win_probability(STATES)
