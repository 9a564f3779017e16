"""The commands, the Python functions and the tables, on a built home."""

import io
import json

import pandas as pd
import pytest

from footy_assets import evaluate_fourth_downs, evaluate_two_point_tries
from footy_assets.api.decisions import find_kicker
from footy_assets.errors import InputError, NotBuiltError

ENDGAME = ("--quarter", "4", "--clock", "0:03", "--lead", "-2")
FOURTH_DOWN = ("fourth-down", "--distance", "5", "--yardline", "opp 15")
STATE = {"game_half": "Half2", "half_seconds_remaining": 3, "score_differential": -2}


def test_fourth_down_command_agrees_with_the_function(footy, small_home):
    kicker = small_home.store.read_table("kicker_ratings").iloc[0]
    options = ("--wind", "20", "--kicker", kicker["name"], "--format", "json")
    (row,) = json.loads(footy(*FOURTH_DOWN, *ENDGAME, *options, home=small_home).stdout)
    state = STATE | {"ydstogo": 5, "yardline_100": 15, "wind": 20, "kicker_player_id": kicker.player_id}
    expected = evaluate_fourth_downs(pd.DataFrame([state]), small_home.path).iloc[0].dropna().to_dict()
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert (row["recommendation"], row["punt_wp"]) == ("field_goal", None)


@pytest.mark.parametrize(
    ("command", "expected"),
    [(FOURTH_DOWN, "4th and 5 at opp 15, down 2, Q4 0:03: field goal"), (["two-point"], "go for two")],
)
def test_one_state_prints_the_advice_and_its_confidence(footy, small_home, command, expected):
    result = footy(*command, *ENDGAME, home=small_home)
    assert expected in result.stdout.splitlines()[0]
    assert "100% of refits agree" in result.stdout
    assert "a league-average kicker" in result.stderr


def test_states_file_keeps_its_own_columns(footy, small_home, tmp_path):
    (tmp_path / "states.csv").write_text("note,ydstogo,yardline_100,go_wp\nshort,1,45,x\nlong,18,85,y\n")
    rows = pd.read_csv(io.StringIO(footy("fourth-down", "--states", tmp_path / "states.csv", home=small_home).stdout))
    assert rows[["note", "go_wp_input", "recommendation"]].to_numpy().tolist() == [
        ["short", "x", "go"],
        ["long", "y", "punt"],
    ]


def test_card_draws_every_distance_and_yard_line(footy, small_home, tmp_path):
    result = footy("fourth-down", *ENDGAME, "--card", tmp_path / "card.svg", "--format", "csv", home=small_home)
    cells = pd.read_csv(io.StringIO(result.stdout)).set_index(["yardline_100", "ydstogo"])
    assert len(cells) == 99 * 15 - sum(range(15))
    assert cells.recommendation[15, 5] == "field_goal"
    assert "Down 2, Q4 0:03" in (tmp_path / "card.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*FOURTH_DOWN, "--card"), "Leave out --distance"),
        ((*FOURTH_DOWN, "states.csv"), "--states to read a file"),
        ((*FOURTH_DOWN, "--down", "3"), "down is 3, but must be 4"),
        (("fourth-down", "--distance", "5"), "Missing --yardline"),
    ],
)
def test_invalid_options_name_the_remedy(footy, small_home, arguments, message):
    result = footy(*arguments, home=small_home)
    assert result.returncode == 1
    assert message in result.stderr


def test_functions_keep_the_index_and_name_an_invalid_row(small_home):
    frame = pd.DataFrame({"score_differential": [-2, 0], "game_half": "Half2", "half_seconds_remaining": 0}, ["a", "a"])
    assert list(evaluate_two_point_tries(frame, small_home.path).recommendation.items()) == [("a", "go"), ("a", "kick")]
    with pytest.raises(InputError, match="Row 1: down is 2"):
        evaluate_fourth_downs(pd.DataFrame({"down": [4, 2], "ydstogo": 1, "yardline_100": 50}), small_home.path)


def test_home_without_models_names_the_remedy(tmp_path):
    with pytest.raises(NotBuiltError, match="footy backfill"):
        evaluate_two_point_tries(pd.DataFrame([STATE]), tmp_path)


def test_kicker_is_found_by_id_or_name_and_never_guessed(small_home):
    kicker = small_home.store.read_table("kicker_ratings").iloc[0]
    for query in (kicker.player_id, kicker["name"].upper()):
        assert find_kicker(small_home.store, query) == (kicker.player_id, kicker["name"])
    with pytest.raises(InputError, match=f"Did you mean {kicker['name']}"):
        find_kicker(small_home.store, kicker["name"] + "zz")
    with pytest.raises(InputError, match="Give the full name or the id"):
        find_kicker(small_home.store, "e")


def test_tables_grade_the_season_in_progress_too(small_home):
    fourth_downs, tries, coaches = map(
        small_home.store.read_table, ("fourth_downs", "two_point_tries", "coach_decisions")
    )
    decisions = pd.concat([fourth_downs, tries])
    assert coaches.groupby("season").size().to_dict() == {2023: 4, 2024: 4}
    assert coaches.decisions.sum() == len(decisions)
    assert coaches.wp_lost.sum() == pytest.approx(decisions.wp_lost[decisions.grade == "mistake"].sum())


def test_real_advice_agrees_with_nfl4th_where_its_call_is_clear(real_home, real_data):
    peer = pd.read_parquet(real_data / "peers" / "nfl4th_2014_2023.parquet", columns=["game_id", "play_id", "go_boost"])
    peer = peer[peer.go_boost.abs() > 2].astype({"play_id": int})
    rows = real_home.store.read_table("fourth_downs").merge(peer, on=["game_id", "play_id"], suffixes=("", "_peer"))
    assert len(rows) > 5000
    assert ((rows.go_boost > 0) == (rows.go_boost_peer > 0)).mean() >= 0.9
