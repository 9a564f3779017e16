import pandas as pd
import pytest

from footy_assets.api.state_schema import EP_SCHEMA, WP_SCHEMA, StateSchema
from footy_assets.api.state_validation import find_misnamed_columns, validate_states
from footy_assets.cli.state_request import StateRequest
from footy_assets.errors import InputError
from footy_assets.field.clock import describe_clock

FIRST_DOWN = {"down": 1, "distance": 10, "yardline": "own 25"}


def load_state(schema=WP_SCHEMA, **options):
    _, states = StateRequest.from_options(FIRST_DOWN | options).load(schema)
    return states.iloc[0]


@pytest.mark.parametrize(
    ("quarter", "clock", "game_half", "seconds"),
    [
        ("1", "10:00", "Half1", 1500),
        ("2", "0:30", "Half1", 30),
        ("3", "15:00", "Half2", 1800),
        ("4", "15:00", "Half2", 900),
    ],
)
def test_quarter_clock_converts_to_half_clock_and_back(quarter, clock, game_half, seconds):
    state = load_state(quarter=quarter, clock=clock)
    assert (state.game_half, state.half_seconds_remaining) == (game_half, seconds)
    assert describe_clock(game_half, seconds) == f"Q{quarter} {clock}"


def test_quarter_without_a_clock_is_its_start():
    assert load_state(quarter="3").half_seconds_remaining == 1800
    assert "half_seconds_remaining" not in load_state(quarter="OT")


def test_game_options_map_to_their_columns():
    state = load_state(lead=-4, point_spread=3.5, receives_kickoff=False, playoff=True)
    columns = ["score_differential", "posteam_spread", "receive_2h_ko", "season_type"]
    assert state[columns].tolist() == [-4, 3.5, 0, "POST"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quarter": "6"}, "1, 2, 3, 4 or OT"),
        ({"quarter": "4", "half": "2"}, "not both"),
        ({"quarter": "4", "clock": "15:01"}, "at most 15:00"),
        ({"clock": "90"}, "--clock .* not a time"),
        ({"distance": None}, "Missing --distance"),
        ({"states": "states.csv"}, "as columns: down"),
        ({"lead": 200}, "--lead is 200"),
        ({"point_spread": float("inf")}, "--point-spread is inf"),
        ({"half": "OT", "lead": 3}, "--lead is 3, but must be from -8 to 0"),
        ({"half": "OT", "lead": -7, "season": 2020}, "from -3 to 0"),
        ({"half": "OT", "lead": -3, "season": 2005}, "must be 0"),
        ({"half": "OT", "lead": -3, "overtime_possession": 1}, "--overtime-possession is 1, but must be 2"),
    ],
)
def test_invalid_option_error_names_the_option(options, message):
    with pytest.raises(InputError, match=message):
        load_state(**options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score_differential": [-1, 6, -3]}, "2: score_differential is -3"),
        ({"score_differential": [-1, 6, 3]}, "2: score_differential is 3"),
        ({"overtime_possession": [2, 2, 2]}, "1: score_differential is 6"),
        ({"season": [2025, 2025, 2024]}, "2: season is 2024"),
    ],
)
def test_try_after_a_touchdown_that_ends_overtime_is_rejected(change, message):
    rows = pd.DataFrame({"score_differential": [-1, 6, 0], "game_half": "Overtime"})
    with pytest.raises(InputError, match=message):
        validate_states(rows.assign(**change), StateSchema((), WP_SCHEMA.optional), str)


def test_negative_timeouts_are_read_as_zero():
    rows = pd.DataFrame({"down": [1], "ydstogo": 10, "yardline_100": 75, "posteam_timeouts_remaining": -1})
    assert validate_states(rows, EP_SCHEMA, str).posteam_timeouts_remaining.tolist() == [0]


def test_misnamed_columns_are_reported_only_when_the_real_one_is_absent():
    rows = pd.DataFrame(columns=["half_seconds_remainig", "timeouts", "qtr", "note", "posteam"])
    suggested = [message.split()[-1] for message in find_misnamed_columns(rows, WP_SCHEMA)]
    assert suggested == ["half_seconds_remaining?", "posteam_timeouts_remaining?", "game_half?"]
    assert find_misnamed_columns(pd.DataFrame(columns=["qtr", "game_half"]), WP_SCHEMA) == []


def test_file_without_a_defaulted_column_takes_the_default(tmp_path):
    (path := tmp_path / "states.csv").write_text("ydstogo,yardline_100\n2,40\n")
    rows, _ = StateRequest({}, path, None).load(WP_SCHEMA, defaults={"down": 4})
    assert rows.down.tolist() == [4]
