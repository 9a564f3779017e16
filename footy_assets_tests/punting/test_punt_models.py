import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from footy_assets.punting import features
from footy_assets.punting.arrivals import compute_energy_scores
from footy_assets.punting.autoencoder import unwarp_positions, warp_positions
from footy_assets.punting.batches import PuntBatch, iter_training_masks, mirror_positions
from footy_assets.punting.boosting import TrainingSample, fit_boosted
from footy_assets.punting.legs import estimate_zone_covariances, fit_execution_model
from footy_assets.punting.outcomes import train_outcome_models
from footy_assets.punting.returner import ReturnerModel
from footy_assets_tests.punting.synthetic_data import make_punt, read_download, write_download


def make_random_batch(count, seed=0):
    rng = np.random.default_rng(seed)
    flight = rng.uniform([50, -3, 30, -25, 3.5], [95, 3, 50, 25, 5], (count, 5)).astype(np.float32)
    return PuntBatch(*flight.T, rng.normal(0, 8, (count, 22, 2)).astype(np.float32)), rng


def make_sample(inputs, target, weights=None, censored=None):
    count = len(target)
    weights = np.ones(count) if weights is None else weights
    censored = np.zeros(count, bool) if censored is None else censored
    return TrainingSample(inputs.astype(np.float32), target, weights, np.arange(count) // 8, censored)


def test_censored_regression_recovers_the_uncensored_mean_and_sd():
    rng = np.random.default_rng(0)
    roll, room = rng.normal(9, 7, 800), rng.uniform(2, 20, 800)
    model = fit_boosted("censored", make_sample(room[:, None], np.minimum(roll, room), censored=roll > room))
    assert np.minimum(roll, room).mean() < 7
    assert (model.predict(room[:, None]).mean(), model.scale) == pytest.approx((9, 7), abs=0.7)


def test_weights_undo_a_sample_that_favours_returns():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(4000, 2)).astype(np.float32)
    truth = softmax(inputs @ [[1, -1, 0], [0, 0, 1]], axis=1)
    outcome = (rng.random((4000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    kept = (outcome == 1) | (rng.random(4000) < 0.25)
    model = fit_boosted("multiclass", make_sample(inputs, outcome, np.where(outcome == 1, 1.0, 4.0))[kept])
    assert np.abs(model.predict(inputs) - truth).mean() < 0.03


def test_sampled_returner_distance_is_bimodal():
    batch, rng = make_random_batch(600)
    is_unfielded = np.abs(batch.across) > 18
    arrivals = np.repeat(batch.landing[:, None], 22, axis=1)
    arrivals[:, -1, 0] += np.where(is_unfielded, 9, 0.5)
    returner = ReturnerModel.fit(batch, arrivals, np.ones(600), np.arange(600) // 8)
    gaps = np.linalg.norm(returner.draw(batch, rng.random(600)) - batch.landing, axis=1)
    assert set(gaps.round(1)) <= {0.5, 9, 2} and np.mean((gaps > 5) == is_unfielded) > 0.9


def test_features_are_invariant_under_reflection():
    batch, rng = make_random_batch(20)
    players = rng.normal(20, 10, (20, 22, 2)).astype(np.float32)
    values = features.compute_arrival_features(
        batch.append_mirror_images(), np.concatenate([players, mirror_positions(players)])
    )
    assert values[:20] == pytest.approx(values[20:], abs=1e-4)


@given(st.floats(0, 15), st.integers(0, 99))
def test_unwarp_inverts_warp(warp_yards, seed):
    batch, rng = make_random_batch(3, seed)
    players = batch.landing[:, None] + rng.normal(0, 10, (3, 21, 2))
    assert unwarp_positions(batch, warp_positions(batch, players, warp_yards), warp_yards) == pytest.approx(
        players, abs=1e-3
    )


def test_the_energy_score_of_a_normal_is_its_known_crps():
    draws = np.random.default_rng(0).normal(size=(1, 200_000, 1))
    assert compute_energy_scores(draws, np.zeros((1, 1)))[0] == pytest.approx((2**0.5 - 1) / np.pi**0.5, abs=0.005)


def test_each_game_is_in_exactly_one_fold():
    punts = pd.DataFrame({"old_game_id": np.arange(90) % 23})
    held_out = pd.DataFrame({fit: ~values for fit, values in iter_training_masks(punts)})
    assert (held_out.sum(axis=1) == 1).all() and (held_out.groupby(punts.old_game_id).nunique() == 1).all().all()


def test_spread_is_measured_around_the_intent_and_by_field_position():
    rng = np.random.default_rng(0)
    line, side = rng.integers(35, 95, 4000), rng.integers(0, 3, 4000)
    punts = pd.DataFrame(
        {
            "yardline_100": line,
            "intended": np.array(["left", "middle", "right"])[side],
            "snap_across": rng.choice([-3, 0, 3], 4000),
            "distance": np.where(line <= 50, rng.normal(line - 10, 4), rng.normal(47, 7, 4000)),
            "across": rng.normal(16 * (side - 1), 6),
            "hang_time": rng.normal(4.3, 0.3, 4000),
            "weight": 1.0,
        }
    )
    sds = np.sqrt(np.diagonal(estimate_zone_covariances(punts), axis1=1, axis2=2))
    assert sds[[0, -1]] == pytest.approx(np.array([[4, 6, 0.3], [7, 6, 0.3]]), rel=0.06)


def test_too_few_punts_give_a_note_and_no_model(tmp_path):
    tables = read_download(write_download(tmp_path, [make_punt(), make_punt("Fair Catch")])).tables
    output = train_outcome_models(tables["punts"], tables["punt_positions"])
    assert not output.files and "2 tracked punts are too few" in output.note


@pytest.mark.parametrize(("planted_cost", "expected_cost", "expected_leg"), [(0.2, 0.2, 48), (-0.1, 0, 49.15)])
def test_leg_is_measured_in_yards_flown_and_direction_never_adds_length(planted_cost, expected_cost, expected_leg):
    rng = np.random.default_rng(0)
    side, snap = rng.integers(0, 3, 6000), rng.choice([-3, 0, 3], 6000)
    lateral = 16 * (side - 1) - snap
    punts = pd.DataFrame(
        {
            "old_game_id": 1,
            "play_id": range(6000),
            "result": "Return",
            "yardline_100": rng.integers(61, 95, 6000),
            "intended": np.array(["left", "middle", "right"])[side],
            "snap_across": snap,
            "distance": rng.normal(np.sqrt((58 - planted_cost * abs(lateral)) ** 2 - lateral**2) - 10, 4),
            "across": rng.normal(snap + lateral, 6),
            "hang_time": rng.normal(4.3, 0.3, 6000),
            "weight": 1.0,
        }
    )
    plays = punts[["old_game_id", "play_id"]].assign(season=2020, kick_length=punts.distance)
    model = fit_execution_model(punts, plays)
    assert model.leg == pytest.approx(expected_leg, abs=0.4)
    assert model.direction_cost == pytest.approx(expected_cost, abs=0.03)
    assert punts.distance.mean() - model.official_excess["Return"] == pytest.approx(model.leg, abs=0.06)
