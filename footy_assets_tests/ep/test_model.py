from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from benchmarks.ep import measure_timeout_violation
from footy_assets.ep.evaluate import compute_calibration
from footy_assets.ep.fit import fit_ep_model
from footy_assets.ep.logit import fit_logit
from footy_assets.ep.model import MODEL_FILE, EpModel
from footy_assets.ep.monotonicity import MONOTONICITY_TOLERANCE, list_boundary_contexts, measure_monotonicity_violation
from footy_assets.ep.outcomes import compute_expected_points, softmax
from footy_assets.ep.snaps import LABEL_COLUMNS, SNAP_COLUMNS, select_training_snaps
from footy_assets.ep.states import build_model_inputs
from footy_assets.ep.train import sample_snaps, train_model, train_stages
from footy_assets.errors import NotBuiltError
from footy_assets.stats.scores import compute_rmse
from footy_assets.stats.serialization import serialize_arrays
from footy_assets_tests.ep.synthetic_snaps import simulate_snaps


def split_into_games(snaps, game_count):
    """Return `snaps` as plays and labels, divided among `game_count` games."""
    rows = snaps.assign(
        game_id=(snaps.index % game_count).astype(str), play_order=snaps.index, play_type="run", is_scoring_play=False
    )
    return rows.reindex(columns=SNAP_COLUMNS), rows[["game_id", "play_order", *LABEL_COLUMNS]]


def test_model_recovers_planted_expected_points(model):
    states, probabilities = simulate_snaps(5000, seed=1)
    assert compute_expected_points(probabilities).std() > 2
    unbounded = replace(model, kick_weights=None)  # the planted probabilities have no last-play field goal
    assert compute_rmse(compute_expected_points(probabilities), unbounded.predict_expected_points(states)) < 0.2


def test_logit_matches_scikit_learn():
    snaps, _ = simulate_snaps(5000, seed=2)
    snaps = snaps[~snaps.next_score.str.contains("safety")]
    inputs = snaps[["down", "yardline_100", "half_seconds_remaining"]].to_numpy() / [4, 100, 1800]
    basis = np.vstack([np.ones(len(snaps)), inputs.T]).astype(np.float32)
    weights = fit_logit(basis, pd.get_dummies(snaps.next_score).to_numpy(np.float32).T, ridge=4)
    expected = LogisticRegression(C=1 / 4, tol=1e-8, max_iter=1000).fit(inputs, snaps.next_score).predict_proba(inputs)
    assert pytest.approx(expected, abs=0.005) == softmax(weights @ basis).T


@pytest.mark.slow
def test_final_model_is_monotonic_on_non_monotonic_data():
    snaps, _ = simulate_snaps(10_000, seed=3)
    snaps.loc[snaps.yardline_100.between(55, 65) & (snaps.index % 3 == 0), "next_score"] = "td"
    stages, context = train_stages(snaps), {"half_seconds_remaining": 1000}
    assert measure_monotonicity_violation(stages.logit.predict_expected_points, context) > 0.3
    assert measure_monotonicity_violation(stages.final.predict_expected_points, context) < MONOTONICITY_TOLERANCE


def test_boundary_contexts_cover_each_side_and_roof():
    covered = {(context["posteam_type"], context["roof"]) for context in list_boundary_contexts([2024])[1:]}
    assert covered == {("home", "dome"), ("home", "outdoors"), ("away", "dome"), ("away", "outdoors")}


def test_monotonicity_violation_sums_increases_along_a_line():
    assert measure_monotonicity_violation(lambda states: 0.01 * states.yardline_100.to_numpy(), {}) == pytest.approx(
        0.98
    )


def test_prediction_does_not_depend_on_batch(model):
    states, _ = simulate_snaps(9000, seed=4)
    single_predictions = [model.predict_expected_points(states.iloc[[row]])[0] for row in (0, 77, 8999)]
    assert single_predictions == pytest.approx(model.predict_expected_points(states)[[0, 77, 8999]], abs=1e-12)


def test_season_is_clipped_to_training_range(model):
    states = pd.DataFrame({"down": 1, "ydstogo": 10, "yardline_100": 75, "season": [1999, 2020, 2040]})
    assert np.ptp(model.predict_expected_points(states)) == 0


@pytest.mark.slow
def test_single_season_fit_ignores_row_order_and_scores_held_out_games():
    plays, labels = split_into_games(simulate_snaps(1500, seed=5)[0], game_count=10)
    output = fit_ep_model(plays, labels, unsound_games=[])
    assert output.files == fit_ep_model(plays[::-1], labels.sample(frac=1, random_state=0), []).files
    stored = EpModel.from_bytes(output.files[MODEL_FILE])
    assert (stored.seasons, stored.metadata["snaps"]) == ((2020,), 1500)
    scores = output.tables["model_scores"].query("metric == 'log_loss'").set_index("variant")
    assert set(scores.n) == {300}
    assert scores.value["final"] < scores.value[["base_rate", "down_and_yardline"]].min()


def test_too_few_games_give_a_note_and_no_model():
    output = fit_ep_model(*split_into_games(simulate_snaps(100, seed=6)[0], game_count=5), unsound_games=["0"])
    assert not output.files
    assert "4 usable games" in output.note


def test_training_excludes_kneels_and_unsound_games():
    plays, labels = split_into_games(simulate_snaps(4, seed=7)[0], game_count=2)
    plays.loc[0, "play_type"] = "qb_kneel"
    assert select_training_snaps(plays, labels, unsound_games=["1"]).play_order.tolist() == [2]


def test_true_probabilities_are_calibrated():
    bands = compute_calibration(*simulate_snaps(50_000, seed=8)).query("snaps > 2000 and outcome != 'points'")
    assert len(bands) > 20
    assert bands.observed.to_numpy() == pytest.approx(bands.predicted.to_numpy(), abs=0.03)


@pytest.mark.slow
def test_timeout_never_hurts_its_owner_even_if_the_data_says_so():
    snaps, _ = simulate_snaps(6000, seed=9)
    rng = np.random.default_rng(0)
    snaps.loc[::2, "half_seconds_remaining"] //= 6
    snaps["game_half"] = rng.choice(["Half1", "Half2"], len(snaps))
    snaps["posteam_timeouts_remaining"], snaps["defteam_timeouts_remaining"] = rng.integers(0, 4, (2, len(snaps)))
    # Late touchdowns follow the offense's last timeout in the second half, and its full set in the first.
    has_planted_score = snaps.posteam_timeouts_remaining == np.where(snaps.game_half == "Half2", 0, 3)
    snaps.loc[has_planted_score & (snaps.half_seconds_remaining < 120), "next_score"] = "td"
    model = train_model(snaps)
    assert measure_timeout_violation(model.predict_expected_points) < 1e-5
    states = pd.DataFrame({"down": 1, "ydstogo": 10, "yardline_100": 50, "posteam_timeouts_remaining": [0, 3]})
    assert np.diff(model.predict_expected_points(states.assign(half_seconds_remaining=60))) > 1
    late_states = states.assign(half_seconds_remaining=60, game_half="Half2")
    adjusted = model.predict_probabilities(late_states)
    unadjusted = replace(model, dispersion_weights=None).predict_probabilities(late_states)
    assert adjusted[0, 0] > unadjusted[0, 0] + 0.05  # the planted touchdowns show in the probabilities, but not in EP
    assert compute_expected_points(adjusted) == pytest.approx(compute_expected_points(unadjusted), abs=1e-6)


def test_constrained_logit_matches_the_fit_without_the_violating_feature():
    rng = np.random.default_rng(0)
    basis = np.vstack([np.ones(2000), rng.normal(size=(2, 2000))]).astype(np.float32)
    is_first = rng.random(2000) < softmax(np.array([basis[1] - basis[2], np.zeros(2000)]))[0]
    targets = np.array([is_first, ~is_first], dtype=np.float32)
    weights = fit_logit(basis, targets, ridge=1, constraints=np.array([[0, 1, 0, 0, -1, 0], [0, 0, 1, 0, 0, -1.0]]))
    expected = fit_logit(basis[:2], targets, ridge=1)
    assert weights[0] - weights[1] == pytest.approx([*(expected[0] - expected[1]), 0], abs=0.005)


@pytest.mark.slow
def test_last_play_of_first_half_is_worth_at_least_the_planted_field_goal():
    snaps, _ = simulate_snaps(10_000, seed=10)  # late snaps mostly end in no score, whatever the yard line
    make_rate = 1 / (1 + np.exp(4 * np.log((snaps.yardline_100 + 18) / 19) - 4))
    is_made = np.random.default_rng(0).random(len(snaps)) < make_rate
    model = train_model(snaps.assign(is_kick_made=is_made.astype(float).where(snaps.yardline_100 < 38)))
    states = pd.DataFrame({"down": 4, "ydstogo": 1, "yardline_100": [1, 20], "half_seconds_remaining": 3})
    probabilities = model.predict_probabilities(states)
    assert compute_expected_points(probabilities) == pytest.approx([2.946, 2.320], abs=0.12)
    assert probabilities.min() >= 0 and probabilities.sum(axis=1) == pytest.approx(1)
    assert model.predict_expected_points(states.assign(game_half="Half2")).max() < 2


def test_snaps_with_a_stuck_clock_are_flagged_but_not_those_after_a_penalty():
    plays, labels = split_into_games(simulate_snaps(6, seed=11)[0], game_count=1)
    plays["half_seconds_remaining"] = [900, 900, 900, 900, 700, 700]
    plays["play_type"] = ["run", "pass", "no_play", "run", "no_play", "run"]
    assert select_training_snaps(plays, labels).is_clock_stuck.tolist() == [False, True, True, True, False, False]


def test_sample_drops_stuck_clocks_and_halves_every_six_years_before_the_current_era():
    snaps = pd.DataFrame({"season": np.repeat([2008, 2014, 2020, 2023], 4000), "is_clock_stuck": False})
    snaps.loc[15_000:, "is_clock_stuck"] = True
    assert sample_snaps(snaps).groupby("season").size().tolist() == pytest.approx([1000, 2000, 4000, 3000], abs=80)


def test_only_season_keeps_its_snaps_with_stuck_clocks():
    assert len(sample_snaps(pd.DataFrame({"season": 1999, "is_clock_stuck": [False, True, True]}))) == 3


@pytest.mark.parametrize(
    ("season", "season_type", "seconds", "sudden_death", "both_possess"),
    [
        (2011, "REG", 900, 1, 0),
        (2011, "POST", 1800, 0, 0),
        (2016, "REG", 900, 0, 0),
        (2023, "REG", 600, 0, 0),
        (2023, "POST", 1800, 0, 1),
        (2025, "REG", 600, 0, 1),
    ],
)
def test_overtime_takes_its_seasons_rules(season, season_type, seconds, sudden_death, both_possess):
    states = pd.DataFrame({"game_half": "Overtime", "season": season, "posteam_timeouts_remaining": [None, 2, 0]})
    inputs = build_model_inputs(states.assign(season_type=season_type), training_seasons=[2020])
    assert [inputs[name][0] for name in ("seconds", "sudden_death", "both_possess")] == [
        seconds,
        sudden_death,
        both_possess,
    ]
    assert inputs["timeouts_used"].tolist() == [0, 0, 2]


def test_model_file_of_another_layout_asks_for_a_rebuild():
    with pytest.raises(NotBuiltError, match="footy rebuild"):
        EpModel.from_bytes(serialize_arrays({"weights": np.zeros((7, 111)), "seasons": [2020], "about": "{}"}))
