import json
import subprocess
import sys

import numpy as np
import pytest

from footy_assets import best_aim, load_table
from footy_assets.api.aim import load_aim_model
from footy_assets.demo.players import PLANTED_LEGS
from footy_assets.errors import InputError, NotBuiltError
from footy_assets.punting.aim_maps import build_compact_maps
from footy_assets.punting.arrivals import train_arrival_models
from footy_assets.punting.outcomes import train_outcome_models


@pytest.fixture(scope="module")
def planted(demo_home):
    legs = demo_home.store.read_table("punter_legs").set_index("team")
    return legs.loc["ANV"], legs.loc["BRM"]


def test_the_planted_strong_and_weak_legs_are_recovered(demo_home, planted):
    strong, weak = planted
    league = load_aim_model(demo_home.store).execution.leg
    assert weak.high < league < strong.low
    # Some 30 full swings measure a leg to about 1.2 yards, and pooling then draws the extremes in.
    assert [strong.leg, weak.leg] == pytest.approx(PLANTED_LEGS, abs=3.5)


def test_the_strong_leg_is_aimed_further_and_is_worth_more(demo_home, planted):
    strong, weak = (best_aim("own 20", punter=punter["name"], home=demo_home.path) for punter in planted)
    assert strong.distance > weak.distance + 6 and strong.epa > weak.epa + 0.2


def test_leg_and_spread_options_define_a_punter(demo_home):
    league = load_aim_model(demo_home.store).execution
    tight = best_aim("own 20", leg=52, spread=league.spread / 2, home=demo_home.path)
    assert tight.flight_length == pytest.approx(52, abs=0.011)
    assert tight.epa == pytest.approx(best_aim("own 20", leg=52, epsilon=0.25, home=demo_home.path).epa)


def test_the_table_the_command_and_python_give_one_answer(demo_home, footy):
    aims = load_table("punt_aims", home=demo_home.path).set_index(["yardline_100", "hash", "epsilon"])
    assert len(aims.xs(1.0, level="epsilon")) == 99 * 3
    result = footy("aim", "--yardline", "own 25", "--hash", "right", "--format", "json", home=demo_home)
    answer, expected = json.loads(result.stdout), best_aim(75, "right", home=demo_home.path).to_dict()
    assert {name: answer[name] for name in expected} == pytest.approx(expected)
    assert aims.loc[(75, "right", 1.0)].to_dict() == pytest.approx(expected, abs=1e-5)
    assert "Simulated" in result.stderr


def test_a_vanishing_epsilon_is_perfect_execution(demo_home):
    assert best_aim(40, epsilon=1e-320, home=demo_home.path) == best_aim(40, epsilon=0, home=demo_home.path)


def test_giving_up_a_shorter_fourth_down_costs_more(demo_home):
    long, short = (best_aim("opp 40", ydstogo=yards, home=demo_home.path) for yards in (10, 1))
    assert short.epa < long.epa - 0.3 and short.distance == long.distance


def test_the_command_draws_the_map_and_warns_where_real_punts_are_few(demo_home, footy, tmp_path):
    result = footy("aim", "--yardline", "opp 15", "--plot", tmp_path / "aim.svg", home=demo_home)
    assert "From opp 15" in result.stdout and "Few tracked punts" in result.stderr
    assert "Simulated data" in (tmp_path / "aim.svg").read_text()


@pytest.mark.parametrize(
    "options",
    [
        ("--yardline", "opp 5", "--distance", 10),
        ("--yardline", "own 5", "--distance", 0),
        ("--half", "OT", "--clock", "20:00"),
    ],
)
def test_the_command_rejects_the_states_that_ep_rejects(demo_home, footy, options):
    state = ("--down", 4, "--distance", 3, "--yardline", 50, *options)
    ep, aim = (footy(command, *state, home=demo_home) for command in ("ep", "aim"))
    assert aim.returncode == 1 and "Impossible state" in aim.stderr and aim.stderr == ep.stderr


def test_a_lead_makes_win_probability_the_objective(demo_home):
    state = {"game_half": "Half2", "half_seconds_remaining": 300, "home": demo_home.path}
    ahead, behind = (best_aim("own 30", score_differential=lead, **state) for lead in (7, -7))
    assert behind.wp < 0.3 and ahead.wp > 0.7
    for_points = best_aim("own 30", score_differential=7, objective="ep", **state)
    assert for_points.wp is None and for_points.epa > ahead.epa - 0.01


def test_the_command_says_when_a_punt_is_the_wrong_call(demo_home, footy):
    late = ("--quarter", 4, "--clock", "1:30", "--lead", -4, "--distance", 2, "--yardline", "opp 45")
    assert footy("aim", *late, home=demo_home).stdout.startswith("A punt is the wrong call here: go for it")
    deep = ("--distance", 20, "--yardline", "own 15", "--format", "json")
    assert json.loads(footy("aim", *deep, home=demo_home).stdout)["recommendation"] == "punt"


def test_play_by_play_recovers_the_planted_legs(demo_home):
    legs = demo_home.store.read_table("recent_punter_legs").sort_values("full_swings").groupby("team").leg.last()
    assert legs[["ANV", "BRM"]].tolist() == pytest.approx(PLANTED_LEGS, abs=3.5)


def test_an_aim_loads_no_slow_library(demo_home):
    code = "import sys, footy_assets; footy_assets.best_aim(40, home=sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, demo_home.path], capture_output=True, text=True, check=True)
    assert not {"pandas", "scipy", "xgboost", "torch", "dagster", "duckdb"} & set(loaded.stdout.split())


def test_the_compact_maps_hold_the_cost_of_each_aim(demo_home):
    maps = build_compact_maps(load_aim_model(demo_home.store))
    [one] = [m for m in maps["maps"] if (m["yardline_100"], m["hash"], m["epsilon"]) == (80, "left", 1)]
    cost = np.array(one["cost"], dtype=float)
    assert cost.shape == (len(one["distances"]), len(maps["lateral_offsets"]))
    assert np.nanmin(cost[-1]) < 10 and np.nanmin(cost[0]) > 50 and np.isnan(cost[-1, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"yardline": "40"}, "either side"),
        ({"yardline": 0}, "from 1 to 99"),
        ({"hash": "up"}, "left, middle or right"),
        ({"epsilon": -1}, "epsilon must be"),
        ({"epsilon": float("nan")}, "epsilon must be"),
        ({"hang": 44}, "in seconds"),
        ({"leg": 150}, "in yards"),
        ({"down": 5}, "1, 2, 3 or 4"),
        ({"yardline": "opp 5", "ydstogo": 10}, "at most yardline_100"),
        ({"game_half": "Overtime", "half_seconds_remaining": 1200}, "in overtime"),
        ({"wind": -3}, "miles an hour"),
        ({"lead": 3}, "score_differential"),
        ({"objective": "yards"}, "objective must be"),
        ({"leg": "long"}, "must be a number"),
        ({"punter": "Nobody At All"}, "give his leg and spread"),
        ({"punter": "a"}, "could be"),
        ({"punter": "a", "leg": 50}, "not both"),
    ],
)
def test_invalid_options_raise_an_error_with_the_remedy(demo_home, options, message):
    with pytest.raises(InputError, match=message):
        best_aim(**{"yardline": "opp 40", "home": demo_home.path} | options)


def test_missing_tracking_error_names_the_setting(tmp_path):
    with pytest.raises(NotBuiltError, match="FOOTY_PUNT_TRACKING"):
        best_aim("opp 40", home=tmp_path)


@pytest.mark.parametrize(
    ("asset", "train"), [("punt_outcome_models", train_outcome_models), ("punt_arrival_models", train_arrival_models)]
)
def test_training_is_deterministic(demo_home, asset, train):
    store = demo_home.store
    again = train(store.read_table("punts"), store.read_table("punt_positions"))
    assert again.files["models.npz"] == store.read_file(asset, "models.npz")
