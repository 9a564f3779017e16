import pytest
from hypothesis import given
from hypothesis import strategies as st

from footy_assets.field import geometry

positions = st.tuples(st.integers(0, 120), st.integers(0, 53))


def test_headings_run_clockwise_from_the_far_sideline():
    assert geometry.compute_heading([0, 1, 0, -1], [1, 0, -1, 0]).tolist() == [0, 90, 180, 270]
    assert geometry.compute_components(2, 90) == pytest.approx((2, 0))


def test_angle_between_headings_wraps_at_360():
    assert geometry.compute_angle_between([350, 10, 0], [10, 350, 180]).tolist() == [20, 20, 180]


def test_leftward_position_is_normalized_to_yardline_and_offset():
    x, y = geometry.normalize_position(90, 50, leftward=True)
    assert geometry.compute_yardline_100(x) == 80
    assert geometry.compute_lateral_offset(y) == pytest.approx(23.33, abs=0.01)


@given(positions, positions)
def test_headings_rotate_and_reflect_with_positions(start, end):
    (x, to_x), (y, to_y) = zip(start, end, strict=True)
    if start != end:
        heading = geometry.compute_heading(to_x - x, to_y - y)
        xs, ys = geometry.normalize_position([x, to_x], [y, to_y], leftward=True)
        rotated, reflected = (
            geometry.compute_heading(xs[1] - xs[0], ys[1] - ys[0]),
            geometry.compute_heading(to_x - x, geometry.reflect_y(to_y) - geometry.reflect_y(y)),
        )
        assert geometry.compute_angle_between(rotated, geometry.normalize_heading(heading, True)) < 1e-6
        assert geometry.compute_angle_between(reflected, geometry.reflect_heading(heading)) < 1e-6


def test_distance_to_segment_is_clamped_to_endpoints():
    assert geometry.compute_distance_to_segment([5, 13], [2, 4], 0, 0, 10, 0).tolist() == [2, 5]
    assert geometry.compute_distance_to_segment(3, 4, 0, 0, 0, 0) == 5
