"""The Decisions page."""

import shlex

import pytest

from footy_assets_tests.synthetic_warehouse import run_for_json

MAX_GRID_BYTES = 30e6


@pytest.mark.parametrize(
    "parameters",
    [
        "clock=q1-450&lead=0&yardline_100=40&distance=2",
        "clock=q3-300&lead=10&yardline_100=3&distance=3",
        "clock=q4-120&lead=-3&timeouts=1&opponent_timeouts=2&yardline_100=75&distance=15",
    ],
)
def test_calculator_and_card_equal_the_command_that_the_page_shows(report_page, demo_home, parameters):
    page = report_page.open(demo_home, f"decisions.html#{parameters}", phone=True)
    assert page.inner_text("#notices") == ""
    [advice] = run_for_json(demo_home.path, *shlex.split(page.inner_text("#command"))[1:])
    assert f"yardline_100={advice['yardline_100']:g}&distance={advice['ydstogo']:g}" in parameters
    expected = ["–" if advice[name] is None else f"{advice[name]:.1%}" for name in ("go_wp", "fg_wp", "punt_wp")]
    assert page.locator("#options b").all_inner_texts() == expected
    assert page.inner_text("#recommendation").startswith("Toss-up") == advice["is_toss_up"]
    symbol = advice["recommendation"][0]
    assert page.inner_text("#fourth-down-card .selected") == (symbol if advice["is_toss_up"] else symbol.upper())


def test_two_point_chart_equals_the_command(report_page, demo_home):
    page = report_page.open(demo_home, "decisions.html#clock=q4-120&timeouts=0&opponent_timeouts=2")
    column = page.locator("#two-point-chart thead th").all_text_contents().index("Q4 2:00")
    for lead, label in {-2: "Down 2", 0: "Tied", 9: "Up 9"}.items():
        options = ("--quarter", 4, "--clock", "2:00", "--lead", lead, "--timeouts", 0, "--opp-timeouts", 2)
        [advice] = run_for_json(demo_home.path, "two-point", *options)
        symbol = "2" if advice["recommendation"] == "go" else "1"
        cell = page.locator(f"#two-point-chart tr:has(th:text-is('{label}')) > *").nth(column)
        assert cell.inner_text() == (f"({symbol})" if advice["is_toss_up"] else symbol)


def test_cards_print_on_one_sheet_with_their_situation(report_page, demo_home):
    page = report_page.open(demo_home, "decisions.html#clock=q4-300&lead=-4")
    assert report_page.count_printed_sheets() == 1
    assert page.text_content("#print-filters") == "Clock: Q4 5:00 · Your lead: Down 4 · Your timeouts: 3 · Theirs: 3"


def test_leaderboards_follow_their_tables(report_page, demo_home, query_demo, season):
    report_page.open(demo_home, f"decisions.html#season={season}")
    coaches = query_demo(f"select coach from coach_decisions where season = {season} order by wp_lost_per_game, team")
    assert report_page.get_column("coaches", "Coach")[:5] == [coach for (coach,) in coaches[:5]]
    kickers = query_demo(f"select name from kicker_ratings where season = {season} order by rank nulls last, player_id")
    assert report_page.get_column("kickers", "Player")[:5] == [name for (name,) in kickers[:5]]


def test_grid_is_within_its_size_limit(demo_home):
    assert 0 < sum(path.stat().st_size for path in demo_home.report.glob("data/fourth-down-*")) < MAX_GRID_BYTES
