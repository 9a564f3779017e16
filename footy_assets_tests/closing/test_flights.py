"""Single flights, against closed-form values and the paper's figures."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footy_assets.closing.arrival import SprintModel, compute_arrivals, estimate_sprint_model
from footy_assets.closing.features import compute_flight_features
from footy_assets.closing.movement import compute_closing_factors, compute_steps

SPRINT = SprintModel(acceleration=4, top_speed=8)
IDS = {"old_game_id": 1, "play_id": 1}


def build_frames(positions):
    return pd.DataFrame(positions, columns=["x", "y"], dtype=float).assign(
        **IDS, nfl_id=1, frame_id=range(len(positions))
    )


def measure_flight(positions, ball=(10, 0)):
    steps = compute_steps(build_frames(positions).assign(ball_x=ball[0], ball_y=ball[1]))
    return compute_closing_factors(steps).join(compute_arrivals(steps, SPRINT)).iloc[0]


def build_straight_path(speed, steps, start=0):
    return [(start + speed * step / 10, 0) for step in range(steps + 1)]


def test_arrival_time_is_interpolated_at_the_radius():
    flight = measure_flight(build_straight_path(5, 18))
    assert flight.arrival_observed and flight.arrival_time == pytest.approx((10 - 2.2) / 5)
    assert (flight.reaction_score, flight.speed, flight.excess_yards, flight.yards_closed) == (1, 5, 0, 9)


def test_unobserved_arrival_is_extrapolated_from_last_frame():
    # 3.8 yards are left at 4 yards a second: 4t + 2t² = 3.8.
    flight = measure_flight(build_straight_path(4, 10))
    assert not flight.arrival_observed and flight.arrival_time == pytest.approx(1 + (np.sqrt(16 + 8 * 3.8) - 4) / 4)


@pytest.mark.parametrize(("yards", "speed", "seconds"), [(16, 0, 3), (9, 9, 1), (6, -4, 3)])
def test_sprint_is_capped_at_top_speed_and_handles_negative_speed(yards, speed, seconds):
    assert SPRINT.compute_seconds(yards, speed) == pytest.approx(seconds)


def test_sprint_model_is_estimated_from_flights():
    positions = [(1.5 * (step / 10) ** 2, 0) for step in range(21)]
    assert estimate_sprint_model(compute_steps(build_frames(positions).assign(ball_x=50, ball_y=0))) == pytest.approx(
        (3, 5.85)
    )


@pytest.mark.parametrize(
    ("positions", "approached"), [(build_straight_path(-3, 5), False), (build_straight_path(1, 5, start=8.5), True)]
)
def test_running_away_or_starting_at_the_ball_gives_no_arrival_time(positions, approached):
    flight = measure_flight(positions)
    assert flight.approached == approached and np.isnan(flight.arrival_time) and not flight.arrival_observed


@pytest.mark.parametrize(("stationary_frames", "score"), [(0, 1), (1, 0.9), (9, 0.1), (10, 0), (14, 0)])
def test_reaction_score_falls_a_tenth_per_frame(stationary_frames, score):
    # The ball lies along +y, the heading that a step of no length would be given.
    assert measure_flight(
        [(0, 0)] * (stationary_frames + 1) + [(0, 0.5)], ball=(0, 10)
    ).reaction_score == pytest.approx(score)


def test_two_sides_of_a_triangle_are_excess_over_the_third():
    flight = measure_flight([(0, 0), (0, 0.6), (0.8, 0.6)])
    assert (flight.path_yards, flight.excess_yards, flight.excess_pct) == pytest.approx((1.4, 0.4, 100 * 0.4 / 1.4))


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), min_size=2, max_size=20))
def test_every_yard_run_is_excess_off_line_or_closed(steps):
    flight = measure_flight(np.cumsum(steps, axis=0))
    assert flight.excess_yards + flight.off_line_yards + flight.yards_closed == pytest.approx(
        flight.path_yards, abs=1e-4
    )


def test_features_count_players_in_path_and_near_ball():
    positions = {
        "himself": (0, 0),
        "in the way": (4, 1.9),
        "wide": (4, 2.1),
        "behind": (-1, 0),
        "past the ball": (14, 0),
    }
    release = pd.DataFrame(positions.values(), columns=["x", "y"]).assign(
        **IDS, nfl_id=range(1, 6), position="FS", s=3.0, a=1.0, is_defender=True, dir=45.0, o=270.0
    )
    passes = pd.DataFrame([{**IDS, "ball_x": 10, "ball_y": 0, "pass_length": 8, "coverage": "man"}])
    output = compute_flight_features(passes, release, build_frames(build_straight_path(5, 5)).assign(is_defender=True))
    row = output.tables["closing_features"].iloc[0]
    assert (row.players_in_path, row.players_near_ball) == (1, 1)
    assert (row.movement_angle, row.orientation_angle, row.start_distance, row.position_group) == (45, 180, 10, "S")


def test_example_plays_match_the_paper(real_data):
    names = {"game_id": "old_game_id", "ball_land_x": "ball_x", "ball_land_y": "ball_y"}
    rows = pd.read_csv(real_data / "bdb2026_example_plays" / "flights.csv").rename(columns=names)
    hilton, johnson, austin = compute_closing_factors(compute_steps(rows)).itertuples()
    assert (hilton.path_yards, hilton.excess_yards) == pytest.approx((8.38, 0.83), abs=0.005)
    assert johnson.reaction_time == 0.3
    assert austin.speed == pytest.approx(6.8, abs=0.05)
