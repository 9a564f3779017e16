from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.aim import compute_z_scores
from footy_assets.field.geometry import MIDDLE
from footy_assets.punting import landings
from footy_assets.punting.aiming import MAX_AIM_ACROSS, Punter
from footy_assets.punting.descriptions import describe_aim, describe_landing_outside
from footy_assets.punting.execution import CELL_ACROSS, CELL_DISTANCE, convolve
from footy_assets.punting.landing_values import LandingEvaluator
from footy_assets.punting.rules import SNAP_ACROSS, compute_sideline_crossing
from footy_assets.punting.state_values import YARD_LINES
from footy_assets_tests.punting.synthetic_data import POINTS_PER_YARD, make_evaluator, make_situation

MIXED = make_evaluator((0.3, 0.4, 0.3), muffs=0.04, saves=0.2, errors=(-8, -2, 10), drift=6)
WITH_BLOCKS = make_evaluator((0.3, 0.4, 0.3), muffs=0.04, saves=0.2, drift=6, block_rate=0.01, rush_block_rate=0.02)


def evaluate_landing(evaluator, yardline, distance, across=0.0):
    """The yard line that the receivers' start is worth, and the chances."""
    forecast = evaluator.table.forecasts[0, 0, 0, 0, 0]
    epa, chances = evaluator.evaluate(yardline, 0.0, np.array(distance, float), np.array(across, float), forecast)
    return -epa / POINTS_PER_YARD, chances


def test_a_fair_catch_is_worth_its_spot_and_a_return_its_end():
    assert evaluate_landing(make_evaluator((1, 0, 0)), 70, 44.5)[0] == pytest.approx(25.5)
    assert evaluate_landing(make_evaluator((0.5, 0.5, 0), runback=9), 70, 44.5)[0] == pytest.approx(30)


def test_a_return_touchdown_costs_seven_points():
    assert evaluate_landing(make_evaluator((0, 1, 0), runback=8, errors=(-8, 90)), 70, 44.5)[0] == pytest.approx(
        (25.5 + 7 / POINTS_PER_YARD) / 2
    )


def test_the_return_touchdown_rate_applies_from_any_landing_spot():
    evaluator = make_evaluator((0, 1, 0), runback=8)
    table = replace(evaluator.table, return_touchdown_rate=0.01)
    line, _ = evaluate_landing(LandingEvaluator(table, evaluator.state_values), 50, 44.5)
    assert line == pytest.approx(0.99 * 13.5 + 0.01 * 7 / POINTS_PER_YARD)


def test_a_punt_into_the_end_zone_comes_out_to_the_20():
    line, chances = evaluate_landing(MIXED, 40, 43)
    assert (line, chances["touchback"]) == pytest.approx((20, 1))


def test_a_punt_out_of_bounds_is_spotted_where_it_crossed_even_if_it_flies_past_the_goal_line():
    line, chances = evaluate_landing(MIXED, 40, 50, MIDDLE * 1.5)  # two thirds of the way along a flight of 60 yards
    assert (line, chances["out_of_bounds"]) == pytest.approx((10, 1))


def test_a_roll_is_valued_over_its_spread_and_not_at_its_mean():
    line, chances = evaluate_landing(make_evaluator((0, 0, 1), roll=5), 40, 31.5)
    stop = NormalDist(3.5, 6)
    assert chances["touchback"] == pytest.approx(stop.cdf(0), abs=0.01)
    assert line == pytest.approx(20 * stop.cdf(0) + 3.5 * (1 - stop.cdf(0)) + 36 * stop.pdf(0), abs=0.2)


def test_the_coverage_saves_its_share_of_touchbacks():
    unsaved, saved = (
        evaluate_landing(make_evaluator((0, 0, 1), saves=share), 40, 35.5)[1]["touchback"] for share in (0, 0.25)
    )
    assert saved == pytest.approx(0.75 * unsaved)


def test_a_lost_muff_gives_the_kicking_team_the_ball():
    line, chances = evaluate_landing(make_evaluator(muffs=0.25), 70, 44.5)
    assert chances["muff"] == pytest.approx(0.2)
    assert line == pytest.approx(0.9 * 25.5 - 0.1 * 4 / POINTS_PER_YARD)


@given(st.integers(1, 99), st.floats(1, 80), st.floats(-45, 45))
def test_every_punt_ends_in_exactly_one_way(yardline, distance, across):
    chances = np.array(list(evaluate_landing(WITH_BLOCKS, yardline, distance, across)[1].values()))
    assert chances.sum() == pytest.approx(1, abs=1e-5) and chances.min() > -1e-9


def test_convolution_gives_the_moments_of_the_normal():
    distance, across, hang = np.meshgrid(CELL_DISTANCE, CELL_ACROSS, landings.HANG_TIME_KNOTS, indexing="ij")
    cells = np.stack([distance, (distance - 45) ** 2, (across - 7) ** 2, (distance - 45) * (hang - 4.1)], axis=-1)
    covariance = np.array([[25, 0, 0.75], [0, 49, 0], [0.75, 0, 0.09]])
    moments = convolve(cells, covariance, np.array([45.0]), np.array([7.0]), np.array([4.1]))
    assert moments.ravel() == pytest.approx([45, 25, 49, 0.75], rel=0.01)


def test_convolution_agrees_with_the_papers_sampling_within_its_error():
    evaluator = make_evaluator((0.3, 0.4, 0.3), drift=6)
    evaluator.table.forecasts[..., 3] = (
        30 - 5 * landings.HANG_TIME_KNOTS
    )  # so that hang time, and its correlation, matter
    aims = (np.linspace(25, 50, 10), np.linspace(-30, 30, 10), np.linspace(3.5, 5, 8))
    errors = compute_z_scores(
        make_situation(LandingEvaluator(evaluator.table, evaluator.state_values), 45, "left"), aims
    )
    assert abs(errors.mean()) < 0.15 and 0.9 < errors.std() < 1.1


def test_a_perfect_punt_goes_out_at_the_half_yard_line():
    aim = make_situation(make_evaluator((0, 1, 0)), 40).find_best_aim(Punter(47, 4.4, epsilon=0))
    assert (aim.distance, aim.across, aim.chances["out_of_bounds"]) == (39.5, MIDDLE, 1)
    assert describe_aim(aim, 40, "middle") == "out of bounds to the right at opp 0.5"


def test_higher_epsilon_gives_a_shorter_aim_and_lower_epa():
    steady, wild = (
        make_situation(make_evaluator(), 40).find_best_aim(Punter(47, 4.4, epsilon)) for epsilon in (0.2, 1.5)
    )
    assert wild.distance < steady.distance and wild.epa < steady.epa


def test_aim_is_limited_by_leg_and_hang_time():
    aim = make_situation(MIXED, 90).find_best_aim(Punter(43.2, 4.1))
    assert aim.flight_length == pytest.approx(43.2, abs=0.011) and aim.hang_time <= 4.1


@pytest.mark.parametrize(("yards_a_second", "hang_time"), [(0.5, 4.4), (5, 3.8)])
def test_a_low_punt_is_advised_only_for_a_clear_gain(yards_a_second, hang_time):
    evaluator = make_evaluator((0, 1, 0))
    evaluator.table.forecasts[..., 3] = yards_a_second * (landings.HANG_TIME_KNOTS - 3)
    assert make_situation(evaluator, 80).find_best_aim(Punter(47, 4.4)).hang_time == hang_time


def test_the_right_hash_is_the_mirror_image_of_the_left():
    evaluator = make_evaluator((0, 1, 0))
    evaluator.table.forecasts[0, ..., 3] += landings.ACROSS_KNOTS[:, None] / 4  # returns are shorter on the near side
    left, right = (make_situation(evaluator, 80, side).find_best_aim(Punter(47, 4.4)) for side in ("left", "right"))
    assert left.across == -right.across < 0 and left.epa == pytest.approx(right.epa, abs=1e-5)
    assert left.middle_cost > 0.1


def test_nearby_punts_are_from_a_like_yard_line_and_either_side():
    evaluator = make_evaluator((0, 1, 0))
    evaluator.table.forecasts[:, :, :, [2, 8], :, 3] = -4  # 20.5 yards from the middle, the returner loses ground
    aim = make_situation(evaluator, 40).find_best_aim(Punter(35, 4.4, epsilon=0.01))
    assert (abs(aim.across), aim.nearby_punts) == (pytest.approx(20.5, abs=1), 2)


@pytest.mark.parametrize(
    ("yardline", "block_rate", "dead_ball_line"), [(70, 0.01, 82), (97, 0.02, 2 / POINTS_PER_YARD)]
)
def test_a_block_is_a_touchdown_a_loss_or_a_safety_and_the_rush_adds_to_its_rate(yardline, block_rate, dead_ball_line):
    events = {"block_rate": 0.01, "rush_block_rate": 0.02, "block_touchdown_rate": 0.25}
    line, chances = evaluate_landing(make_evaluator(**events, block_losses=np.array([12.0])), yardline, 44.5)
    block_line = 0.25 * 7 / POINTS_PER_YARD + 0.75 * dead_ball_line
    assert chances["blocked"] == pytest.approx(block_rate)
    assert line == pytest.approx((1 - block_rate) * (yardline - 44.5) + block_rate * block_line)


def test_the_rush_shortens_the_leg_and_lengthens_returns_only_inside_the_own_5():
    evaluator = make_evaluator((0, 1, 0), runback=8, rush_return_yards=4, rush_flight_yards=-2)
    assert [evaluate_landing(evaluator, line, 44.5)[0] - line for line in (95, 99)] == pytest.approx([-36.5, -32.5])
    assert [make_situation(evaluator, line).get_leg(Punter(47, 4.4)) for line in (95, 99)] == [47, 45]


def test_return_fumbles_and_first_down_penalties_give_the_kicking_team_the_ball():
    for rate_name in ("return_fumble_rate", "first_down_penalty_rate"):
        line, _ = evaluate_landing(make_evaluator((0, 1, 0), runback=8, **{rate_name: 0.1}), 70, 44.5)
        assert line == pytest.approx(0.9 * 33.5 - 0.1 * 4 / POINTS_PER_YARD)


@pytest.mark.parametrize(("chances", "yardline", "expected"), [((0, 1, 0), 70, 31.5), ((1, 0, 0), 51, 6.5 - 0.325)])
def test_penalties_move_the_spot_at_their_own_rate_and_at_most_half_the_distance(chances, yardline, expected):
    events = {"penalty_rates": np.array([0.1, 0.2]), "penalty_yards": np.full((2, 1), -10.0)}
    line, _ = evaluate_landing(make_evaluator(chances, runback=8, **events), yardline, 44.5)
    assert line == pytest.approx(expected)


def test_a_straight_punt_gains_the_full_leg_and_an_angled_one_less():
    situation = make_situation(MIXED, 90, "left")
    offsets = SNAP_ACROSS["left"] + np.array([0, 24, -24.0])
    assert situation.compute_max_distances(Punter(41, 4.4), offsets) == pytest.approx([41, 35, 35])  # 24, 45, 51
    costly = make_situation(MIXED, 90, "left", direction_cost=0.25)
    assert costly.compute_max_distances(Punter(47, 4.4), offsets) == pytest.approx([47, 35, 35])


def test_from_a_hash_the_near_sideline_wins_when_both_are_equally_good():
    evaluator = make_evaluator((0, 1, 0))
    evaluator.table.forecasts[..., 3] = 16 - np.abs(landings.ACROSS_KNOTS[:, None]) / 2
    assert make_situation(evaluator, 80, "left").find_best_aim(Punter(47, 4.4)).across < -10


@pytest.mark.parametrize("epsilon", [0, 0.1, 1])
@pytest.mark.parametrize(("yardline", "leg"), [(1, 47), (3, 25), (12, 47), (28, 47), (36, 47), (55, 25), (99, 52)])
def test_no_aim_is_behind_the_line_beyond_the_leg_or_at_the_edge_of_the_grid(yardline, leg, epsilon):
    aim = make_situation(MIXED, yardline, "left").find_best_aim(Punter(leg, 4.4, epsilon))
    assert compute_sideline_crossing(SNAP_ACROSS["left"], aim.distance, aim.across) > 0
    assert np.hypot(aim.distance + 10, aim.across - SNAP_ACROSS["left"]) <= leg + 10 + 1e-6
    assert abs(aim.across) < MAX_AIM_ACROSS


def test_spread_grows_with_the_share_of_the_leg_that_an_aim_uses():
    covariances = np.stack([np.diag([sd**2, 1, 0.09]) for sd in (3, 5, 7)])
    situation = make_situation(make_evaluator(), 45, covariances=covariances)

    def get_touchback_probability(leg):
        aim = np.array([[36.0], [0.0], [4.4]])
        return situation.compute_expectations(["touchback"], Punter(leg, 4.4), *aim)["touchback"].item()

    tails = [NormalDist(0, sd).cdf(-9) for sd in (3, 5, 7)]
    actual = [get_touchback_probability(leg) for leg in (60, 36 / 0.95, 36)]
    assert actual == pytest.approx([tails[0], (tails[1] + tails[2]) / 2, tails[2]], abs=0.001)


def test_an_aim_out_of_bounds_is_described_by_its_crossing_and_its_landing():
    aim = replace(make_situation(MIXED, 45).find_best_aim(Punter(47, 4.4)), distance=44, across=30)
    assert describe_aim(aim, 45, "middle") == "out of bounds to the right at opp 7"
    assert describe_landing_outside(aim, 45).endswith("3 yards outside, level with opp 1.")
    assert describe_landing_outside(replace(aim, across=20), 45) == ""


def _replace_wp_values(situation, receiving, touchdown):
    values = replace(situation.evaluator.state_values, snap=receiving, receiving=receiving, touchdown=touchdown)
    return replace(situation, wp_evaluator=LandingEvaluator(situation.evaluator.table, values))


def test_win_probability_gives_up_yards_when_only_a_return_touchdown_can_lose():
    situation = make_situation(make_evaluator((0, 1, 0), runback=0, errors=(0,) * 49 + (99,)), 80)
    for_points = situation.find_best_aim(Punter(47, 4.4))
    for_wins = _replace_wp_values(situation, np.ones(99), 0).find_best_aim(Punter(47, 4.4))
    assert for_points.chances["return"] > 0.9 and for_points.wp is None
    assert for_wins.chances["out_of_bounds"] > 0.6 and for_wins.epa < for_points.epa
    assert for_wins.wp == pytest.approx(1 - 0.02 * for_wins.chances["return"], abs=1e-4)
    assert for_wins.middle_wp_cost == pytest.approx(for_wins.wp - 0.98, abs=1e-3)


def test_a_full_swing_is_kept_when_field_position_is_worth_almost_nothing():
    situation = _replace_wp_values(make_situation(make_evaluator(), 80), 1 - YARD_LINES * 1e-5, 0)
    assert situation.find_best_aim(Punter(47, 4.4)).distance == 47


def test_in_a_decided_game_points_rank_the_aims():
    situation = make_situation(make_evaluator(), 45)
    for_points = situation.find_best_aim(Punter(47, 4.4))
    for_wins = _replace_wp_values(situation, np.zeros(99), 0).find_best_aim(Punter(47, 4.4))
    assert (for_wins.distance, for_wins.across, for_wins.wp) == (for_points.distance, for_points.across, 0)
