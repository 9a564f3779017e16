"""`footy game`, and the queries that the game page shares with it."""

import pytest

from footy_assets.errors import InputError
from footy_assets.report.game_margin import summarize_games
from footy_assets.report.views import create_views
from footy_assets.warehouse.reader import connect
from footy_assets_tests.synthetic_warehouse import (
    GAME_ID,
    HOME_BALL,
    RUN,
    build_kick,
    run_for_json,
    run_in_process,
    write_warehouse,
)

SECOND_HALF = {"qtr": 3.0}
PLAYS = [
    build_kick("kickoff", down=None, epa=0.25),
    {"epa": 2.0, "yardline_100": 75.0, "yards_gained": 25.0, "complete_pass": 1.0, "dropback_player_id": "p1"},
    build_kick("no_play", epa=-0.5, penalty=1.0),
    build_kick("no_play", down=None, desc="Timeout."),
    {"epa": -4.0, "yardline_100": 55.0, "interception": 1.0, "dropback_player_id": "p1"},
    HOME_BALL | RUN | {"epa": 3.0, "yards_gained": 50.0, "td_team": "BBB", "fumble": 1.0, "desc": "recovered by BBB"},
    HOME_BALL | RUN | {"epa": 1.0, "down": None, "is_two_point_try": True, "is_designed_run": False},
    build_kick("punt", down=4.0, epa=3.5, fumble=1.0, desc="MUFFS catch, RECOVERED by AAA."),
    {"epa": -1.0, "down": 4.0, "yards_gained": 9.0, "half_seconds_remaining": 905.0},
    HOME_BALL | {"epa": 0.5, "yards_gained": 3.0},
    HOME_BALL | SECOND_HALF | RUN | {"epa": -5.0, "fumble": 1.0, "desc": "FUMBLES, RECOVERED by AAA."},
    SECOND_HALF | build_kick("field_goal", down=4.0, epa=-2.0, field_goal_result="missed"),
    HOME_BALL | {"qtr": 5.0, "half_seconds_remaining": 570.0},
]


@pytest.fixture(scope="module")
def home_path(tmp_path_factory):
    """AAA loses 0-8. The largest swings are on the kickoff, the try and the timeout, and nflverse's differ."""
    swings = {1: 0.3, 4: 0.9, 7: -0.4}
    key = {"season": 2020, "game_id": GAME_ID}
    probabilities = [key | {"play_order": i, "own_wp": 0.75, "own_wpa": swings.get(i, 0.01)} for i in range(1, 14)]
    decision = key | {"team": "AAA", "recommendation": "go", "grade": "mistake", "wp_lost": 0.032}
    return write_warehouse(
        tmp_path_factory.mktemp("game"),
        [play | {"wpa": 0.01 * index} for index, play in enumerate(PLAYS)],
        score=(0, 8),
        play_win_probabilities=probabilities,
        fourth_downs=[decision | {"play_order": 8, "decision": "punt"}],
        two_point_tries=[decision | {"play_order": 7, "team": "BBB", "decision": "go", "grade": "toss_up"}],
    )


@pytest.fixture(scope="module")
def review(home_path):
    return run_for_json(home_path, "game", GAME_ID)


def test_each_play_counts_in_one_part_and_parts_sum_to_the_margin(review):
    points = {part["part"]: part["points"] for part in review["parts"]}
    expected = {"rushing": 4.0, "special_teams": 1.75, "penalties": 0.5, "passing": -0.5, "turnovers": -4.5}
    assert points == expected | {"other": 8 - sum(expected.values())}
    assert list(points) == [*expected, "other"]
    assert review["headline"] == "Rushing was worth 4.0 points to BBB: +4.0 EPA against AAA's 0.0."


def test_muffed_punt_is_the_receiving_teams_turnover(review):
    [turnovers] = (part for part in review["parts"] if part["part"] == "turnovers")
    assert (turnovers["leader_plays"], turnovers["leader_epa"], turnovers["trailer_plays"]) == (2, -8.5, 1)


def test_drives_end_at_changes_of_possession_muffs_and_halves(review):
    assert [(drive["team"], drive["plays"], drive["yards"], drive["result"]) for drive in review["drives"]] == [
        ("AAA", 2, 20, "Interception"),
        ("BBB", 1, 50, "Touchdown"),
        ("AAA", 0, 0, "Punt"),
        ("AAA", 1, 9, "Downs"),
        ("BBB", 1, 3, "End of half"),
        ("BBB", 1, 0, "Fumble"),
        ("AAA", 0, 0, "Missed field goal"),
        ("BBB", 1, 0, "End of game"),
    ]
    assert [review["drives"][index]["clock"] for index in (0, 3, 7)] == ["Q1 15:00", "Q1 0:05", "OT 9:30"]


def test_biggest_plays_use_own_wpa_and_include_tries_and_kickoffs_but_not_timeouts(review):
    first, second, *_ = review["biggest_plays"]
    assert [(play["play_order"], play["team"], play["swing"]) for play in (first, second)] == [
        (7, "AAA", 0.4),
        (1, "AAA", 0.3),
    ]


def test_win_probability_is_the_home_teams_by_elapsed_minute(review):
    first, *_, last = review["win_probability"]
    assert [(point["minute"], point["home_wp"]) for point in (first, last)] == [(0, 0.25), (60.5, 0.75)]


def test_passer_totals(review):
    [passer] = review["players"]
    columns = ("name", "role", "plays", "completions", "yards", "interceptions", "epa")
    assert [passer[name] for name in columns] == ["Pat Quill", "passer", 2, 1, 25, 1, -2.0]


def test_table_fits_a_terminal_and_grades_each_decision(home_path):
    lines = run_in_process(home_path, "game", "otters").splitlines()
    assert lines[0] == "AAA 0 at BBB 8, week 1 of 2020, 2020-09-13"
    assert max(map(len, lines)) <= 80
    assert [line.split("  ")[-1].strip() for line in lines if ", try" in line or " punt " in line] == [
        "toss-up",
        "go: -3.2%",
    ]


def test_absent_win_probability_and_grades_are_stated(tmp_path):
    output = run_in_process(write_warehouse(tmp_path / "home", PLAYS), "game", GAME_ID)
    assert "This game has no win probability" in output
    assert "No fourth down or try of this game is graded" in output


@pytest.mark.parametrize("arguments", [["2020_1_aaa_bbb"], ["herons"], ["BBB", "--season", "2020", "--week", "1"]])
def test_game_is_found_by_id_or_team(home_path, arguments):
    assert run_for_json(home_path, "game", *arguments)["game_id"] == GAME_ID


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2020_02_AAA_BBB"], "No plays of game 2020_02_AAA_BBB"),
        (["x' or '1'='1_"], "No plays of game"),
        (["AAA", "--week", "2"], "week 2 of 2020. The weeks are: 1"),
        (["AAA", "--season", "2019"], "The seasons are: 2020"),
    ],
)
def test_unknown_game_raises_with_the_alternatives(home_path, arguments, message):
    with pytest.raises(InputError, match=message):
        run_in_process(home_path, "game", *arguments)


def test_detroit_lost_its_2024_playoff_game_on_five_turnovers(real_home):
    first_part = run_for_json(real_home.path, "game", "2024_20_WAS_DET")["parts"][0]
    assert (first_part["part"], first_part["trailer_plays"], round(first_part["points"])) == ("turnovers", 5, 23)


def test_named_parts_explain_most_of_real_margins(real_home):
    with connect(real_home) as connection:
        create_views(connection)
        games = summarize_games(connection, "season = 2024")
    assert len(games) == 285
    assert sum(abs(game["parts"][-1]["points"]) for game in games) < 0.4 * sum(game["margin"] for game in games)
