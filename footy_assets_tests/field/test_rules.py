import pytest

from footy_assets.field import rules
from footy_assets.field.rules import OvertimeFormat


@pytest.mark.parametrize(("is_playoff", "modified_from", "both_from"), [(False, 2012, 2025), (True, 2010, 2022)])
def test_overtime_format_changes_in_the_documented_seasons(is_playoff, modified_from, both_from):
    formats = rules.get_overtime_format([modified_from - 1, modified_from, both_from - 1, both_from], is_playoff)
    sudden_death, modified, both_possess = OvertimeFormat
    assert formats.tolist() == [sudden_death, modified, modified, both_possess]


def test_overtime_is_ten_minutes_only_in_regular_seasons_from_2017():
    assert rules.get_overtime_seconds([2016, 2017, 2017], [False, False, True]).tolist() == [900, 600, 900]
    assert rules.get_overtime_timeouts([False, True]).tolist() == [2, 3]


def test_kick_spots_change_in_the_documented_seasons():
    assert rules.get_touchback_yardline([2015, 2016, 2023, 2024, 2025]).tolist() == [80, 75, 75, 70, 65]
    assert rules.get_extra_point_yardline([2014, 2015]).tolist() == [2, 15]
