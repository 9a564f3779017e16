import pytest

from footy_assets.errors import InputError
from footy_assets.field.yard_lines import describe_yardline, parse_yardline


@pytest.mark.parametrize(
    ("text", "yardline_100"),
    [("own 14", 86), ("opp 40", 40), ("50", 50), ("Midfield", 50), (" OWN14 ", 86), ("opp. 1", 1), ("own 50", 50)],
)
def test_parse_yardline_counts_from_the_opponent_goal_line(text, yardline_100):
    assert parse_yardline(text) == yardline_100


def test_describe_and_parse_yardline_round_trip():
    assert [parse_yardline(describe_yardline(yard)) for yard in range(1, 100)] == list(range(1, 100))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("40", "either side"), ("own 60", "1 to 50"), ("opp 0", "1 to 50"), ("KC 30", "not a yard line"), ("", "not a")],
)
def test_ambiguous_or_impossible_yardline_raises_input_error(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_yardline(text)
