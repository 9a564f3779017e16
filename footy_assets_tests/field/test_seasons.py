from datetime import date

import pandas as pd
import pytest

from footy_assets.errors import InputError
from footy_assets.field.seasons import get_current_season, list_started_seasons, parse_seasons

TODAY = date(2025, 10, 1)


def test_seasons_are_years_ranges_or_lists():
    assert parse_seasons(["2020-2022", "2024,", "1999,2021"], TODAY) == [1999, 2020, 2021, 2022, 2024]


@pytest.mark.parametrize("word", ["1998", "2026", "2020-9999", "24", "last"])
def test_a_season_that_cannot_exist_is_refused_before_any_request(word):
    with pytest.raises(InputError, match=word[-4:]):
        parse_seasons([word], TODAY)


def test_a_season_begins_with_its_first_game_day_even_on_a_wednesday():
    games = pd.DataFrame({"season": [2025, 2026], "gameday": ["2026-02-08", "2026-09-09"], "result": [3, None]})
    assert get_current_season(games) == 2025
    assert list_started_seasons(games, date(2026, 9, 8)) == {2025}
    assert list_started_seasons(games, date(2026, 9, 9)) == {2025, 2026}
