"""The closing study's tables and `footy explain`, in built homes."""

import json
import subprocess
import sys

import pytest

from footy_assets.api.closing import explain_flight
from footy_assets.errors import InputError
from footy_assets_tests.cli_runner import build_environment


def test_every_simulated_flight_links_to_its_play_and_its_player(demo_home):
    flights = demo_home.store.read_table("closing_plays")
    plays = demo_home.store.read_table("plays", columns=["game_id", "play_order", "desc"])
    assert flights.merge(plays).eval("desc == description").sum() == len(flights) > 0
    assert flights.gsis_id.notna().all()


def test_explain_takes_either_game_id_and_draws_three_pictures(demo_home, footy, tmp_path):
    worst = (
        demo_home.store.read_table("closing_plays")
        .dropna(subset="ctve")
        .nsmallest(1, "yards_closed_over_expected")
        .iloc[0]
    )
    result = footy(
        "explain", worst.old_game_id, worst.play_id, "--defender", worst.nfl_id, "--out", tmp_path, home=demo_home
    )
    assert f"{-worst.yards_closed_over_expected:.1f} yards farther" in result.stdout and "Simulated" in result.stderr
    assert [str(path) in result.stderr for path in tmp_path.glob("*.png")] == [True] * 3
    by_name = explain_flight(demo_home.store, worst.game_id.lower(), worst.play_id, worst["name"].upper())
    assert by_name.sentence in result.stdout
    assert by_name.factor == min(("reaction", "speed", "path"), key=lambda name: worst[f"{name}_effect"])


def test_explain_loads_no_modelling_library(demo_home, tmp_path):
    flight = demo_home.store.read_table("closing_plays").iloc[0]
    arguments = ["explain", flight.game_id, str(flight.play_id), "--format", "json", "--out", str(tmp_path)]
    command = [sys.executable, "-X", "importtime", "-m", "footy_assets", *arguments]
    result = subprocess.run(command, env=build_environment(demo_home), capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "altair" in loaded and not loaded & {"xgboost", "sklearn", "statsmodels", "dagster", "great_expectations"}
    assert json.loads(result.stdout)[0]["play_id"] == flight.play_id


def test_unknown_game_play_or_defender_lists_valid_values(demo_home):
    flight = demo_home.store.read_table("closing_plays").iloc[0]
    for arguments, expected_text in [
        (("1999_01_A_B", 1), str(flight.season)),
        ((flight.game_id, 99999), str(flight.play_id)),
        ((flight.game_id, flight.play_id, "nobody"), flight["name"]),
    ]:
        with pytest.raises(InputError, match=expected_text):
            explain_flight(demo_home.store, *arguments)


def test_explain_without_tracking_says_how_to_get_it(footy):
    result = footy("explain", "2023111202", "2221")
    assert result.returncode == 1 and "FOOTY_PASS_TRACKING" in result.stderr


def test_the_two_known_corrupt_real_plays_are_rejected(real_home):
    rejected = real_home.store.read_table("rejected_plays").query("source == 'pass_tracking'")
    assert {(2023091100, 3167), (2023122100, 1450)} <= set(zip(rejected.old_game_id, rejected.play_id, strict=True))
    assert len(rejected) < 10


def test_real_ratings_are_reliable_and_uncorrelated_with_situation(real_home):
    scores = (
        real_home.store.read_table("model_scores")
        .query("model == 'closing_ratings'")
        .set_index(["metric", "variant"])
        .value
    )
    assert scores["split_half_reliability", "yards_closed_over_expected"] >= 0.28
    assert (scores[["correlation_with_flight_time", "correlation_with_start_distance"]].abs() < 0.1).tolist() == [
        True
    ] * 4


def test_real_profiles_agree_with_their_effects_and_qualifiers_have_15_flights(real_home):
    qualified = real_home.store.read_table("closing_leaderboard").query("qualified")
    assert qualified.plays.min() >= 15
    for factor in ("reaction", "speed", "path"):
        effect = qualified[f"{factor}_effect"]
        assert effect[qualified.profile.str.contains(f"strong {factor}")].min() > 0
        assert effect[qualified.profile.str.contains(f"weak {factor}")].max() < 0


def test_the_papers_example_of_a_bad_path_has_a_negative_path_effect(real_home):
    explanation = explain_flight(real_home.store, "2023_10_HOU_CIN", 2221, "hilton")
    assert explanation.flight.path_effect < -0.3 and "straighter" not in explanation.sentence
