"""Option values against a second implementation, and endgames that have one right answer."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from footy_assets.decisions import field_position
from footy_assets.decisions.fourth_down import evaluate_fourth_down_states
from footy_assets.decisions.grid import (
    DISTANCES,
    YARDLINES,
    ClockPoint,
    compute_fourth_down_grid,
    compute_two_point_grid,
)
from footy_assets.decisions.two_point import evaluate_two_point_states
from footy_assets.field.rules import get_typical_kickoff_yardline
from footy_assets.wp.clock import TYPICAL_RUNOFF_SECONDS
from footy_assets.wp.states import build_states


def build_endgame(seconds, lead, ydstogo=10, yardline=50, timeouts=0, **columns):
    state = {
        "game_half": "Half2",
        "half_seconds_remaining": seconds,
        "score_differential": lead,
        "ydstogo": ydstogo,
        "yardline_100": yardline,
        "posteam_timeouts_remaining": timeouts,
        "defteam_timeouts_remaining": timeouts,
    }
    return pd.DataFrame([state | columns])


def evaluate_fourth_down(models, *arguments, **columns):
    return evaluate_fourth_down_states(build_endgame(*arguments, **columns), models).iloc[0]


@pytest.mark.parametrize(
    ("seconds", "lead", "ydstogo", "yardline", "expected"),
    [
        (3, -2, 5, 15, "field_goal"),
        (0, -1, 3, 25, "field_goal"),
        (3, 0, 1, 20, "field_goal"),
        (3, -3, 10, 15, "field_goal"),
        (3, -4, 10, 15, "go"),
        (3, -5, 2, 45, "go"),
        (70, -7, 10, 75, "go"),
        (70, -1, 12, 80, "go"),
        (25, 1, 10, 80, "punt"),
        (60, 2, 15, 60, "punt"),
        (25, 0, 10, 80, "punt"),
        (100, 6, 8, 10, "field_goal"),
    ],
)
def test_endgame_has_the_one_right_answer(models, seconds, lead, ydstogo, yardline, expected):
    advice = evaluate_fourth_down(models, seconds, lead, ydstogo, yardline)
    assert (advice.recommendation, advice.is_toss_up) == (expected, False)


@pytest.mark.parametrize(
    ("lead", "wp_if_made", "wp_if_missed"), [(-2, 1, 0), (-3, 0.5, 0), (-4, 0, 0), (0, 1, 0.5), (7, 1, 1)]
)
def test_last_kick_is_worth_what_the_arithmetic_gives(models, lead, wp_if_made, wp_if_missed):
    advice = evaluate_fourth_down(models, 2, lead, 5, 25)
    expected = advice.fg_make_prob * wp_if_made + (1 - advice.fg_make_prob) * wp_if_missed
    assert advice.fg_wp == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize(("lead", "expected"), [(2, 1), (0, 0.5)])
def test_offense_can_run_out_the_last_seconds(models, lead, expected):
    assert evaluate_fourth_down(models, 6, lead, 9, 73).go_wp == pytest.approx(expected, abs=0.03)


def test_clock_runs_out_for_the_team_that_has_the_ball(models):
    """With 70 seconds left and no timeouts, whichever team leads with a first down kneels to win."""
    leader, trailer = (evaluate_fourth_down(models, 70, lead, 1, 50) for lead in (1, -1))
    assert leader.go_wp > leader.first_down_prob * 0.97
    assert trailer.go_wp < trailer.first_down_prob
    assert trailer.punt_wp < 0.03 < 0.6 < leader.punt_wp


@pytest.mark.parametrize(
    ("season", "possession", "lead", "wins_outright"),
    [(2005, 1, 0, True), (2020, 1, 0, False), (2020, 3, 0, True), (2025, 2, 0, True), (2020, 2, -3, False)],
)
def test_overtime_field_goal_follows_the_rules_of_the_season(models, season, possession, lead, wins_outright):
    advice = evaluate_fourth_down(
        models, 400, lead, 5, 5, 2, game_half="Overtime", season=season, overtime_possession=possession
    )
    assert (advice.fg_wp >= advice.fg_make_prob) == wins_outright


def test_overtime_punt_by_the_trailing_team_loses(models):
    advice = evaluate_fourth_down(models, 400, -3, 15, 80, 2, game_half="Overtime", overtime_possession=2)
    assert advice.recommendation == "go"
    assert advice.punt_wp < 0.02


def test_option_values_equal_a_direct_average_of_next_snaps(models):
    """Planted outcomes are valued by writing each next snap out by hand, without the transitions."""

    def set_play_result(table, results, yardline):
        planted = np.zeros_like(table)
        planted[..., results.start + field_position.KNOTS.tolist().index(yardline)] = 1
        return planted

    def predict_first_down(seconds, lead, yardline, is_opponent):
        sign, timeouts = (-1, (1, 2)) if is_opponent else (1, (2, 1))
        columns = {"posteam_timeouts_remaining": timeouts[0], "defteam_timeouts_remaining": timeouts[1]}
        snap = build_endgame(seconds, sign * lead, 10, yardline, down=1, posteam_spread=sign * 3, **columns)
        wp = models.wp.predict_wp(build_states(snap, 2024))[0]
        return 1 - wp if is_opponent else wp

    own, opponent, outcomes = field_position.OWN_FIRST_DOWNS, field_position.OPPONENT_FIRST_DOWNS, models.outcomes
    planted = replace(
        outcomes,
        conversion_results=set_play_result(outcomes.conversion_results, own, 25),
        failure_results=set_play_result(outcomes.failure_results, opponent, 70),
        punt_results=set_play_result(outcomes.punt_results, opponent, 89),
        go_seconds=np.full(3, 6),
        field_goal_seconds=np.full(3, 4),
        punt_seconds=np.full(3, 10),
        foul_rate=0.0,
        field_goal_return_rate=0.0,
    )
    columns = {"posteam_timeouts_remaining": 2, "defteam_timeouts_remaining": 1, "posteam_spread": 3}
    advice = evaluate_fourth_down(replace(models, outcomes=planted), 1000, 1, 4, 32, **columns)
    converted = predict_first_down(994 - TYPICAL_RUNOFF_SECONDS, 1, 25, False)
    made = predict_first_down(996, 4, float(get_typical_kickoff_yardline(2024)), True)
    expected = [
        advice.first_down_prob * converted + (1 - advice.first_down_prob) * predict_first_down(994, 1, 70, True),
        advice.fg_make_prob * made + (1 - advice.fg_make_prob) * predict_first_down(996, 1, 60, True),
        predict_first_down(990, 1, 89, True),
    ]
    assert [advice.go_wp, advice.fg_wp, advice.punt_wp] == pytest.approx(expected, abs=1e-3)
    assert advice.go_boost == pytest.approx(100 * (advice.go_wp - max(advice.fg_wp, advice.punt_wp)), abs=1e-4)


def test_fouls_lower_the_value_of_going(models):
    def predict_go_wp(foul_rate):
        adjusted = replace(models, outcomes=replace(models.outcomes, foul_rate=foul_rate))
        return evaluate_fourth_down(adjusted, 1000, 0, 1, 50).go_wp

    replayed = evaluate_fourth_down(replace(models, outcomes=replace(models.outcomes, foul_rate=0.0)), 1000, 0, 11, 60)
    assert predict_go_wp(0.25) == pytest.approx(0.75 * predict_go_wp(0.0) + 0.25 * replayed.punt_wp, abs=1e-5)


def test_kicks_out_of_range_are_not_options(models):
    deep, near = evaluate_fourth_down(models, 900, 0, 5, 80), evaluate_fourth_down(models, 900, 0, 5, 20)
    assert pd.isna([deep.fg_wp, deep.punt_wp, near.fg_wp, near.punt_wp]).tolist() == [True, False, False, True]


def test_wind_changes_only_the_kick(models):
    calm, windy = (evaluate_fourth_down(models, 900, 0, 5, 33, wind=wind) for wind in (0, 30))
    assert windy.fg_make_prob < calm.fg_make_prob
    assert windy.fg_wp < calm.fg_wp
    assert (windy.punt_wp, windy.first_down_prob) == (calm.punt_wp, calm.first_down_prob)


@pytest.mark.parametrize(
    ("seconds", "lead", "expected"),
    [(0, -2, "go"), (0, 0, "kick"), (30, -2, "go"), (30, 0, "kick"), (60, 1, "go"), (60, 5, "go"), (60, 8, "kick")],
)
def test_late_try_has_the_one_right_answer(models, seconds, lead, expected):
    assert evaluate_two_point_states(build_endgame(seconds, lead, timeouts=2), models).recommendation[0] == expected


def test_try_with_no_time_left_is_worth_what_the_arithmetic_gives(models):
    advice = evaluate_two_point_states(build_endgame(0, -1), models).iloc[0]
    assert [advice.go_wp, advice.kick_wp] == pytest.approx([advice.two_point_prob, advice.extra_point_prob / 2])


@pytest.mark.parametrize("clock_point", [ClockPoint(3, 300), ClockPoint(4, 20, (0, 2)), ClockPoint(4, 5, (1,))])
def test_grid_equals_the_advice_for_each_state(models, clock_point):
    clock = {"game_half": "Half2", "half_seconds_remaining": clock_point.seconds + 900 * (clock_point.quarter == 3)}
    grid = compute_fourth_down_grid(models, clock_point, leads=[-4, 0, 2])
    cell_count = sum(ydstogo <= yardline for yardline in YARDLINES for ydstogo in DISTANCES)
    assert len(grid) == 3 * len(clock_point.timeout_counts) ** 2 * cell_count
    tries = compute_two_point_grid(models, clock_point, leads=[-4, 0, 2])
    for rows, evaluate in (
        (grid.sample(60, random_state=0), evaluate_fourth_down_states),
        (tries, evaluate_two_point_states),
    ):
        expected = evaluate(rows.assign(**clock), models)
        clear = expected.index[~expected.is_toss_up]
        pd.testing.assert_frame_equal(rows.loc[clear, expected.columns], expected.loc[clear], atol=1e-3)
        assert list(rows.go_wp) == pytest.approx(list(expected.go_wp), abs=1e-5)


@pytest.mark.parametrize("evaluate", [evaluate_fourth_down_states, evaluate_two_point_states])
def test_no_states_give_no_rows_and_every_column(models, evaluate):
    state = build_endgame(900, 0)
    advice = evaluate(state.iloc[:0], models)
    assert advice.empty
    assert list(advice) == list(evaluate(state, models))
