"""`footy scout`, and the figures behind it."""

import statistics

import duckdb
import pytest

from footy_assets.errors import InputError
from footy_assets.report.filters import SITUATION_FILTERS, PlayFilter
from footy_assets.report.measures import MEASURES
from footy_assets.report.scouting import compute_team_figures
from footy_assets.report.views import create_views
from footy_assets_tests.home_helpers import query
from footy_assets_tests.synthetic_warehouse import (
    GAME_ID,
    HOME_BALL,
    RUN,
    create_tables,
    run_for_json,
    run_in_process,
    write_warehouse,
)


def compute_figures(plays, weeks=None, **ranges):
    """Return AAA's figures by side and measure."""
    with duckdb.connect() as connection:
        create_tables(connection, plays)
        create_views(connection)
        figures = compute_team_figures(connection, "AAA", PlayFilter(2020, weeks, ranges), MEASURES.values())
    return {(figure.side, figure.measure): figure for figure in figures}


def test_rank_one_is_the_best_on_offense_and_defense():
    figures = compute_figures([{"epa": 1.0}, HOME_BALL | {"epa": -1.0, "sack": 1.0}])
    ranks = [figures[side, name].rank for side in ("offense", "defense") for name in ("epa_per_play", "sack_rate")]
    assert ranks == [1] * 4
    assert (
        figures["offense", "early_dropback_rate"].rank == figures["defense", "early_dropback_rate"].rank == 1
    )  # a tie


@pytest.mark.parametrize(
    ("ranges", "expected_count"),
    [
        ({}, 9),
        ({"wp": (10, 90)}, 7),
        ({"wp": (0, 100)}, 9),
        ({"downs": (1, 2)}, 8),
        ({"weeks": (1, 19)}, 10),
        ({"weeks": (19, 19)}, 1),
        ({"distance": (1, 3)}, 1),
        ({"yardline_100": (1, 20)}, 1),
        ({"quarters": (5, 5)}, 1),
        ({"lead": (-8, -1)}, 1),
        ({"lead": (0, 0), "downs": (1, 1)}, 7),
    ],
)
def test_filters_include_their_bounds_and_exclude_playoffs_by_default(ranges, expected_count):
    plays = [{"wp": 0.1}, {"wp": 0.9}, {"wp": 0.901}, {"wp": None}, {"down": 3.0}, {"week": 19, "season_type": "POST"}]
    plays += [{"ydstogo": 3.0}, {"yardline_100": 20.0}, {"qtr": 6.0}, {"defteam_score": 8.0}]
    assert compute_figures(plays, **ranges)["offense", "epa_per_play"].plays == expected_count


def test_interval_uses_the_league_standard_deviation():
    figures = compute_figures([{"epa": 1.0}] * 4 + [HOME_BALL | {"epa": -2.0, "sack": 1.0}] * 2)
    margin = 1.645 * statistics.pstdev([1] * 4 + [-2] * 2) / 2
    epa, sacks = figures["offense", "epa_per_play"], figures["offense", "sack_rate"]
    assert (epa.low, epa.high, epa.league) == pytest.approx((1 - margin, 1 + margin, 0), abs=1e-3)
    assert sacks.low == sacks.value == 0 < sacks.high


def test_unrecorded_measures_are_omitted():
    assert not {("offense", "cpoe"), ("offense", "pass_rate_over_expected")} & set(compute_figures([{}]))


def test_pass_rate_over_expected_is_dropback_rate_less_xpass():
    figures = compute_figures([{"xpass": 0.6}, {"xpass": 0.9}, RUN | {"xpass": 0.2}, {"xpass": None}])
    assert figures["offense", "pass_rate_over_expected"].value == pytest.approx((0.4 + 0.1 - 0.2) / 3)


@pytest.fixture(scope="module")
def home_path(tmp_path_factory):
    """p1 has one target for AAA and three for BBB. AAA has three graded fourth downs, and BBB one."""
    deep_left = {"air_yards": 20.0, "pass_location": "left"}
    plays = [{"receiver_player_id": "p1"}, *[{"receiver_player_id": "p2", "down": 4.0, "ydstogo": 2.0}] * 3]
    plays += [HOME_BALL | deep_left | {"receiver_player_id": "p1", "epa": epa} for epa in (1.0, 2.0, 6.0)]
    plays += [RUN | {"rusher_player_id": "p1"}] * 16
    decision = {"season": 2020, "game_id": GAME_ID, "team": "AAA", "coach": "Lee Moss", "recommendation": "go"}
    decision |= {"is_toss_up": False, "decision": "go", "grade": "correct", "wp_lost": 0.0}
    fourth_downs = [
        decision | {"play_order": 2},
        decision | {"play_order": 3, "decision": "punt", "grade": "mistake", "wp_lost": 0.03},
        decision | {"play_order": 4, "decision": "punt", "grade": "toss_up", "wp_lost": 0.001, "is_toss_up": True},
        decision | {"play_order": 5, "team": "BBB"},
    ]
    games = [
        {"game_id": f"g{week}", "season": 2020, "week": week, "gameday": "", "away_team": away, "home_team": home}
        for week, away, home in [(1, "AAA", "BBB"), (2, "BBB", "CCC"), (3, "CCC", "AAA"), (4, "AAA", "DDD")]
    ]
    return write_warehouse(tmp_path_factory.mktemp("scout"), plays, fourth_downs=fourth_downs, games=games)


def test_target_share_counts_only_plays_for_that_team_under_the_filters(home_path):
    def get_shares(*arguments):
        rows = run_for_json(home_path, "scout", *arguments, "--section", "targets")
        return [(row["name"], row["plays"], row["share"]) for row in rows]

    assert get_shares("otters") == [("p2", 3, 0.75), ("Pat Quill", 1, 0.25)]
    assert get_shares("otters", "--distance", "4-10") == [("Pat Quill", 1, 1.0)]
    assert get_shares("herons") == [("Pat Quill", 3, 1.0)]


def test_pass_defense_is_split_by_depth_and_side(home_path):
    rows = run_for_json(home_path, "scout", "AAA", "--section", "pass-defense")
    assert [(row["measure"], row["value"], row["plays"]) for row in rows] == [("deep_left", 3.0, 3)]


def test_fourth_down_tendencies_are_grouped_by_the_model_call(home_path):
    rows = run_for_json(home_path, "scout", "AAA", "--section", "fourth-downs", "--downs", "1")
    columns = ("model_call", "decisions", "go_rate", "league_go_rate", "wp_lost")
    assert [tuple(row[name] for name in columns) for row in rows] == [
        ("go", 2, 0.5, 2 / 3, 0.03),
        ("toss-up", 1, 0, 0, 0),
    ]


def test_next_game_skips_a_bye(home_path):
    [game] = run_for_json(home_path, "scout", "AAA", "--section", "next-game")
    assert (game["week"], game["opponent"], game["is_home"]) == (3, "CCC", True)


def test_table_fits_a_terminal_states_its_filters_and_withholds_small_sample_ranks(home_path):
    lines = run_in_process(
        home_path, "scout", "aaa", "--weeks", "1-14", "--lead", "-8..8", "--wp", "10%-90%"
    ).splitlines()
    assert lines[0] == "AAA, 2020, weeks 1-14, offense's lead -8 to 8, win probability 10-90%"
    assert max(map(len, lines)) <= 80
    offense, defense = (line for line in lines if line.startswith("EPA per play"))
    assert "2 of 2" in offense  # on 20 plays
    assert "few plays" in defense


@pytest.mark.parametrize(
    ("text", "expected"), [("3", (3, 3)), ("-8-8", (-8, 8)), ("-9--1", (-9, -1)), ("-3 to +4", (-3, 4))]
)
def test_range_bounds_may_be_negative(text, expected):
    assert SITUATION_FILTERS["lead"].parse(text) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--weeks", "14-10"), "like 10-14"),
        (("--weeks", "1 2"), "like 10-14"),
        (("--distance", "1,3"), "like 1-3"),
        (("--yardline-100", "0-20"), "--yardline-100 '0-20'"),
        (("--downs", "5"), "from 1 up to 4"),
        (("--wp", "0.1-0.9"), "like 10-90"),
        (("--wp", "50"), "two percentages"),
        (("--season", "1999"), "not loaded"),
        (("--weeks", "29"), "no runs or dropbacks"),
    ],
)
def test_invalid_filter_raises_with_the_remedy(home_path, options, message):
    with pytest.raises(InputError, match=message):
        run_in_process(home_path, "scout", "AAA", *options)


@pytest.mark.parametrize(("fixture", "text", "team"), [("demo_home", "squids", "INK"), ("real_home", "chiefs", "KC")])
@pytest.mark.slow
def test_unfiltered_figures_equal_team_efficiency(request, fixture, text, team):
    home = request.getfixturevalue(fixture)
    [(season, *expected)] = query(
        home,
        f"""
        select season, off_epa, dropback_epa, rush_epa, success_rate, def_epa,
            rank() over (partition by season order by def_epa)
        from team_efficiency where season_type = 'REG' qualify team = '{team}' order by season limit 1
        """,
    )
    figures = {(row["side"], row["measure"]): row for row in run_for_json(home.path, "scout", text, "--season", season)}
    offense = [
        figures["offense", name]["value"] for name in ("epa_per_play", "dropback_epa", "rush_epa", "success_rate")
    ]
    defense = figures["defense", "epa_per_play"]
    assert [*offense, defense["value"], defense["rank"]] == pytest.approx(expected)
