import numpy as np
import pandas as pd
import pytest

from footy_assets.wp import transitions
from footy_assets.wp.states import OVERTIME, SECOND_HALF, Phase, build_states, create_states

SUDDEN_DEATH, MODIFIED, BOTH_POSSESS = 2005, 2020, 2025  # a season of each regular-season format


def get_fields(states, *names):
    return tuple(getattr(states.flatten(), name).item() for name in names)


def get_result(states):
    """Return the final result of the team that started in possession, or None if the game goes on."""
    phase, side, lead = get_fields(states, "phase", "side", "lead")
    return (1 + np.sign(side * lead)) / 2 if phase == Phase.FINAL else None


def score_seven(states):
    return transitions.finish_try(transitions.score_touchdown(states), 1)


def apply_punt(states):
    return transitions.change_possession(states, 80)


def apply_pick_six(states):
    return transitions.change_possession(states, 0)


@pytest.mark.parametrize(
    ("down", "yards", "flags", "expected"),
    [
        (2, 3, {}, (1, 3, 2, 9)),
        (2, -4, {}, (1, 3, 9, 16)),
        (2, 5, {}, (1, 1, 7, 7)),
        (4, 4, {}, (-1, 1, 10, 92)),
        (4, -5, {"repeats_down": True}, (1, 4, 10, 17)),
        (4, 1, {"is_first_down": True}, (1, 1, 10, 11)),
    ],
)
def test_gain_yards_sets_the_next_down(down, yards, flags, expected):
    after = transitions.gain_yards(create_states(down=down, ydstogo=5, yardline_100=12), yards, **flags)
    assert get_fields(after, "side", "down", "ydstogo", "yardline_100") == expected


def test_gain_yards_scores_at_either_goal_line():
    states = create_states(down=4, yardline_100=97, lead=1)
    assert get_fields(transitions.gain_yards(states, 97), "phase", "side", "lead") == (Phase.TRY, 1, 7)
    assert get_fields(transitions.gain_yards(states, -3), "phase", "side", "lead") == (Phase.SAFETY_KICK, -1, 1)


def test_change_of_possession_mirrors_every_team_field():
    states = create_states(lead=4, timeouts=1, opp_timeouts=2, spread=3.5, home=1, receives_kickoff=-1)
    after = transitions.change_possession(transitions.run_clock(states, 6, keeps_running=True), 104)
    names = ("lead", "timeouts", "opp_timeouts", "spread", "home", "receives_kickoff", "yardline_100")
    assert get_fields(after, *names, "is_clock_running") == (-4, 2, 1, -3.5, -1, 1, 80, False)


def test_missed_field_goal_returns_to_the_spot_of_the_kick_or_the_20():
    after = transitions.miss_field_goal(create_states(yardline_100=[5, 35]))
    assert after.yardline_100.tolist() == [80, 57]


def test_clock_stops_at_the_two_minute_warning_and_expires_at_zero():
    after = transitions.run_clock(create_states(seconds=[130, 123, 120, 4]), 6, keeps_running=True).flatten()
    assert after.is_clock_running.tolist()[:3] == [True, False, True]
    assert after.is_expired.tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("season", "possession", "lead", "event", "expected"),
    [
        (SUDDEN_DEATH, 1, 0, transitions.score_field_goal, 1),
        (MODIFIED, 1, 0, transitions.score_field_goal, None),
        (MODIFIED, 1, 0, transitions.score_touchdown, 1),
        (MODIFIED, 2, 0, transitions.score_field_goal, 1),
        (MODIFIED, 2, -3, transitions.score_field_goal, None),
        (MODIFIED, 2, -3, transitions.score_touchdown, 1),
        (MODIFIED, 2, -3, apply_punt, 0),
        (MODIFIED, 2, -3, transitions.miss_field_goal, 0),
        (BOTH_POSSESS, 1, 0, score_seven, None),
        (BOTH_POSSESS, 1, 0, apply_punt, None),
        (BOTH_POSSESS, 1, 0, apply_pick_six, 0),
        (BOTH_POSSESS, 1, 0, transitions.concede_safety, 0),
        (BOTH_POSSESS, 2, -7, transitions.score_field_goal, 0),
        (BOTH_POSSESS, 2, -7, score_seven, None),
        (BOTH_POSSESS, 2, -8, score_seven, 0),
        (BOTH_POSSESS, 2, -6, score_seven, 1),
        (BOTH_POSSESS, 3, 0, score_seven, 1),
    ],
)
def test_overtime_ends_by_the_format_of_its_season(season, possession, lead, event, expected):
    states = create_states(half=OVERTIME, season=season, overtime_possession=possession, lead=lead)
    assert get_result(event(states)) == expected


def test_final_state_keeps_its_result():
    lost = apply_punt(create_states(half=OVERTIME, overtime_possession=2, lead=-3))
    assert get_result(score_seven(apply_punt(lost))) == 0


@pytest.mark.parametrize(("half", "lead", "expected"), [(2, 1, 1), (2, -1, 0), (2, 0, None), (3, 0, 0.5), (3, -3, 0)])
@pytest.mark.parametrize("receives", [True, False])
def test_expired_clock_ends_the_game_unless_regulation_is_tied(half, lead, expected, receives):
    assert get_result(transitions.start_next_period(create_states(half=half, lead=lead), receives)) == expected


def test_next_period_resets_the_clock_and_the_timeouts():
    names = ("phase", "half", "seconds", "timeouts", "opp_timeouts", "lead")
    halftime = transitions.start_next_period(create_states(timeouts=0, lead=3), receives=False)
    assert get_fields(halftime, *names) == (Phase.KICKOFF, SECOND_HALF, 1800, 3, 3, -3)
    overtime = transitions.start_next_period(create_states(half=SECOND_HALF, season=2020), receives=True)
    assert get_fields(overtime, *names) == (Phase.KICKOFF, OVERTIME, 600, 2, 2, 0)
    playoff = create_states(half=OVERTIME, is_playoff=True, lead=-3, timeouts=1, overtime_possession=2)
    assert get_fields(transitions.start_next_period(playoff, False), *names) == (Phase.SNAP, OVERTIME, 900, 1, 3, -3)


def test_overtime_defaults_follow_the_season_and_the_lead():
    frame = pd.DataFrame({"season": [2016, None, 2023], "season_type": [None, "REG", "POST"], "game_half": "Overtime"})
    states = build_states(frame.assign(score_differential=[0, -3, None]), default_season=2024)
    assert states.seconds.tolist() == [900, 600, 900]
    assert states.timeouts.tolist() == [2, 2, 3]
    assert states.overtime_possession.tolist() == [1, 2, 1]
