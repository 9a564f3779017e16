"""Trained on 2020 to 2023, and scored on 2024."""

from itertools import product

import pandas as pd
import pytest

from benchmarks import ep as peer
from footy_assets.ep.monotonicity import MONOTONICITY_TOLERANCE, measure_monotonicity_violation
from footy_assets.ep.play_values import PLAY_COLUMNS, evaluate_plays
from footy_assets.ep.snaps import KEY, select_training_snaps
from footy_assets.ep.train import train_model


@pytest.fixture(scope="module")
def model(real_data):
    return train_model(peer.load_snaps(real_data, peer.TRAIN_SEASONS))


@pytest.fixture(scope="module")
def season(real_data):
    return peer.load_season(real_data, peer.TEST_SEASON)


@pytest.fixture(scope="module")
def plays(season, model):
    plays, labels = season
    return plays.merge(evaluate_plays(plays[list(PLAY_COLUMNS)], labels, model, True)[[*KEY, "own_ep", "own_epa"]])


def test_2024_has_its_known_count_of_each_next_score(season):
    assert select_training_snaps(*season).next_score.value_counts().to_dict() == {
        **{"td": 14_786, "fg": 11_352, "safety": 150, "no_score": 5_026},
        **{"opp_td": 5_856, "opp_fg": 3_788, "opp_safety": 88},
    }


def test_model_beats_nflfastr_on_held_out_season(real_data, season, model):
    snaps, shipped = select_training_snaps(*season), peer.wrap_booster(peer.load_shipped_model(real_data))
    scores = peer.compare_accuracy(snaps, {"final": model.predict_probabilities(snaps), "shipped": shipped(snaps)})
    assert scores.value["log_loss", "shipped"] == pytest.approx(1.2984, abs=0.0001)
    assert scores.value["log_loss", "final"] <= 1.2886
    assert scores.low["log_loss", "shipped"] > 0
    assert scores.excess["rmse", "shipped"] > -0.005


def test_ep_is_monotonic_with_more_than_five_minutes_left(model):
    names = ("half_seconds_remaining", "game_half", "posteam_timeouts_remaining", "defteam_timeouts_remaining")
    names += ("posteam_type", "roof")
    contexts = product(
        (301, 450, 900, 1800), ("Half1", "Half2"), (0, 3), (0, 3), ("home", "away"), ("dome", "outdoors")
    )
    assert (
        max(
            measure_monotonicity_violation(model.predict_expected_points, dict(zip(names, values, strict=True)))
            for values in contexts
        )
        <= MONOTONICITY_TOLERANCE
    )


def test_own_epa_correlates_with_nflverse_on_runs_and_passes(plays):
    scrimmage = plays[plays.play_type.isin(["run", "pass"])]
    assert scrimmage.own_epa.notna().all()
    assert scrimmage.own_epa.corr(scrimmage.epa) >= 0.98


def test_herberts_touchdown_to_mcconkey_is_among_the_five_biggest_plays(plays):
    assert plays.nlargest(5, "own_epa").desc.str.contains("McConkey for 86 yards").any()


def test_mean_kickoff_epa_is_zero_under_2024_rules(plays):
    assert abs(plays.own_epa[plays.play_type == "kickoff"].mean()) < 0.05


def test_timeout_never_hurts_its_owner(model):
    assert peer.measure_timeout_violation(model.predict_expected_points) < 1e-5


def test_last_play_of_first_half_is_worth_at_least_a_short_field_goal(model):
    states = pd.DataFrame({"down": 4, "ydstogo": 1, "yardline_100": [1, 2, 5], "half_seconds_remaining": 3})
    assert model.predict_expected_points(states).min() > 2.94  # kicks from there were made 98% of the time
