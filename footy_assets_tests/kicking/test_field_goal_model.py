"""The field goal model against planted effects, its properties, and nflverse's `fg_prob`."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit

from footy_assets.charts.kicking import plot_field_goal_probability
from footy_assets.errors import NotBuiltError
from footy_assets.kicking.conditions import get_altitude
from footy_assets.kicking.evaluation import BASELINE, FULL_MODEL, predict_held_out_kicks, train_field_goal_model
from footy_assets.kicking.kicks import PLAY_COLUMNS, select_kicks
from footy_assets.kicking.model import MODEL_FILE, FieldGoalModel
from footy_assets.kicking.training import fit_field_goal_model
from footy_assets.stats.serialization import serialize_arrays
from footy_assets_tests.kicking.synthetic_kicks import compute_true_log_odds, simulate_kicks

PLAYS = simulate_kicks()
DISTANCES = np.arange(0, 120)


@pytest.fixture(scope="module")
def model():
    return fit_field_goal_model(PLAYS)


@pytest.mark.parametrize(
    ("conditions", "planted"),
    [
        ({"season": 2024}, {}),
        ({"season": 2019}, {"season": 2019}),
        ({"season": 2024, "wind": 20}, {"wind": 20}),
        ({"season": 2024, "altitude": 5280}, {"is_denver": True}),
    ],
)
def test_model_recovers_planted_probabilities(model, conditions, planted):
    distances = np.array([25, 35, 45])
    expected = expit(compute_true_log_odds(distances, **planted))
    assert model.predict(distances, **conditions) == approx(expected, abs=0.03)


def test_long_range_probability_is_corrected_for_selection_of_kickers(model):
    long_kicks = select_kicks(PLAYS).query("kick_distance >= 50")
    expected = expit(compute_true_log_odds(long_kicks["kick_distance"], long_kicks["season"])).mean()
    predicted = model.predict(long_kicks["kick_distance"], long_kicks["season"]).mean()
    assert long_kicks["is_good"].mean() > expected + 0.04
    assert predicted == approx(expected, abs=0.025)


@given(
    season=st.integers(1990, 2040),
    roof=st.sampled_from([None, "outdoors", "open", "dome", "closed"]),
    wind=st.none() | st.floats(-10, 200),
    temp=st.none() | st.floats(-60, 130),
    altitude=st.none() | st.floats(-500, 30_000),
    kicker_player_id=st.sampled_from([None, "K00", "K23", "unseen"]),
)
def test_probability_falls_monotonically_to_zero(model, **conditions):
    probabilities = model.predict(DISTANCES, **conditions)
    assert probabilities[20] > 0.6
    assert probabilities[82] < 0.005
    assert (np.diff(np.vstack([probabilities, model.predict_draws(DISTANCES, 5, **conditions)])) <= 0).all()


def test_missing_conditions_take_defaults(model):
    expected = model.predict(45, 2025, "outdoors", 8, 60, 0).item()
    missing = pd.DataFrame({"roof": [None, pd.NA], "kicker_player_id": [np.nan, pd.NA]}).astype("string")
    numbers = {name: pd.Series([np.nan, None], dtype="Float64") for name in ("season", "wind", "temp", "altitude")}
    assert model.predict(45, **missing, **numbers) == approx([expected] * 2)
    assert model.predict(45).item() == model.predict(45, season=2031).item() == approx(expected)
    assert model.predict(45, roof="dome", wind=30, temp=0) == model.predict(45, roof="dome")
    assert np.isnan(model.predict(np.nan))
    assert model.predict(np.array([])).shape == (0,)


def test_kicker_effect_uses_only_earlier_seasons(model):
    first_season = model.predict(50, 2019, kicker_player_id=["K00", "K23", "unseen"])
    assert np.ptp(first_season) == 0
    worst, best = model.predict(50, 2020, kicker_player_id=["K00", "K23"])
    assert worst < model.predict(50, 2020) < best


def test_preseason_kicker_effects_average_zero():
    # The worse half of the kickers lose their jobs, so newcomers are below average.
    plays = PLAYS[(PLAYS["season"] == 2019) | (PLAYS["kicker_player_id"] >= "K12")]
    model = fit_field_goal_model(plays)
    effects = [model.get_kicker_priors(rows["kicker_player_id"], season)[0] for season, rows in plays.groupby("season")]
    assert np.concatenate(effects).mean() == approx(0, abs=0.002)


def test_extra_point_distance_follows_season(model):
    assert model.predict_extra_point(2024) == model.predict(33, 2024, extra_point=True)
    assert model.predict_extra_point(2024) == approx(expit(compute_true_log_odds(33) + 0.3), abs=0.015)
    assert model.predict_extra_point(2014) == model.predict(20, 2014, extra_point=True)


def test_draws_are_centred_and_consistent_between_calls(model):
    draws = model.predict_draws([30, 50, 64], 400, kicker_player_id="K05")
    assert np.median(draws, axis=0) == approx(model.predict([30, 50, 64], kicker_player_id="K05"), abs=0.01)
    assert model.predict_draws(50, 400, kicker_player_id="K05")[:, 0] == approx(draws[:, 1])
    assert 0 < model.predict_draws(50, 400).std() < draws[:, 1].std()


def test_serialization_round_trip(model):
    restored = FieldGoalModel.from_bytes(model.to_bytes())
    assert restored.to_bytes() == model.to_bytes() == fit_field_goal_model(PLAYS).to_bytes()
    assert restored.predict(48, kicker_player_id="K03") == model.predict(48, kicker_player_id="K03")
    for content, remedy in ((None, "footy backfill"), (serialize_arrays({"weights": [1.0]}), "footy rebuild")):
        with pytest.raises(NotBuiltError, match=remedy):
            FieldGoalModel.from_bytes(content)


def test_prediction_imports_only_numpy():
    code = "import sys, footy_assets.kicking.model; sys.exit(bool({'scipy', 'pandas', 'formulaic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("kick_count", [1, 6, 60])
def test_tiny_league_without_kicker_ids_or_misses_gives_plausible_model(kick_count):
    plays = simulate_kicks([2024], kick_count).drop(columns=["kicker_player_id", "wind", "roof"])
    output = train_field_goal_model(plays.assign(field_goal_result="made", extra_point_result="good"))
    short, long, hopeless = FieldGoalModel.from_bytes(output.files[MODEL_FILE]).predict([25, 52, 75])
    assert (short > 0.95, 0.5 < long < 0.9, hopeless < 0.01) == (True, True, True)


def test_plays_without_kicks_give_note():
    output = train_field_goal_model(PLAYS.assign(play_type="run"))
    assert (output.files, "place kicks" in output.note) == ({}, True)


def test_good_kick_with_impossible_yard_line_is_omitted(model):
    misrecorded = PLAYS.query("extra_point_result == 'good'").head(1).assign(yardline_100=70.0)
    assert fit_field_goal_model(pd.concat([PLAYS, misrecorded])).to_bytes() == model.to_bytes()


def test_altitude_is_that_of_venue():
    altitudes = get_altitude(["DEN", "DEN", "KC", "LA"], ["Home", "Neutral", None, "Neutral"], [None] * 3 + ["MEX00"])
    assert altitudes.tolist() == [5280, 0, 0, 7200]


def test_held_out_predictions_do_not_depend_on_held_out_outcomes():
    kicks = select_kicks(PLAYS.query("season >= 2023"))
    flipped = kicks.assign(is_good=kicks["is_good"].where(kicks["season"] < 2024, 1 - kicks["is_good"]))
    columns = [BASELINE, FULL_MODEL]
    pd.testing.assert_frame_equal(predict_held_out_kicks(flipped)[columns], predict_held_out_kicks(kicks)[columns])


def test_chart_has_curve_for_each_scenario(model):
    assert plot_field_goal_probability(model).data.groupby("conditions").size().tolist() == [58] * 4


def test_held_out_field_goals_beat_nflverse(real_data):
    paths = sorted((real_data / "nflverse_history" / "pbp").glob("*.parquet"))
    filters = [("play_type", "in", ["field_goal", "extra_point"])]
    plays = pd.concat(pq.read_table(path, columns=[*PLAY_COLUMNS], filters=filters).to_pandas() for path in paths)
    scores = train_field_goal_model(plays).tables["model_scores"].set_index(["variant", "metric"])
    log_loss = scores.loc[(FULL_MODEL, "log_loss")]
    assert (log_loss["n"], log_loss["split"]) == (4454, "2021 to 2024, from earlier seasons")
    assert log_loss["value"] < 0.3591  # that of nflverse's fg_prob on the same kicks
    assert abs(scores.loc[(FULL_MODEL, "bias_from_50_yards"), "value"]) < 0.03
