"""Kicker ratings against planted effects and numerical integration."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

from footy_assets.charts.kicking import plot_kicker_leaders
from footy_assets.kicking.ability import update_abilities
from footy_assets.kicking.model import MODEL_FILE, FieldGoalModel
from footy_assets.kicking.ratings import rate_kickers
from footy_assets.kicking.training import fit_field_goal_model
from footy_assets.orchestration.assets import kicking
from footy_assets.tables.kicking import KICKER_RATINGS
from footy_assets_tests.kicking.synthetic_kicks import KICKER_EFFECTS, simulate_kicks

PLAYS = simulate_kicks()
SEASON = PLAYS.query("season == 2024")
PLAYERS = pd.DataFrame({"player_id": ["K23"], "name": ["Best Kicker"]})


@pytest.fixture(scope="module")
def model():
    return fit_field_goal_model(PLAYS.query("season < 2024"))


def compute_ratings(plays, model):
    return rate_kickers(2024, plays, PLAYERS, model).tables["kicker_ratings"].set_index("player_id")


def test_pooled_ratings_track_planted_effects_better_than_raw(model):
    ratings = compute_ratings(SEASON, model)
    rating, raw = (np.corrcoef(ratings[column], KICKER_EFFECTS)[0, 1] for column in ("rating", "raw"))
    assert rating > max(raw, 0.8)
    assert ((ratings["low"] < ratings["rating"]) & (ratings["rating"] < ratings["high"])).all()
    assert ratings.loc[["K00", "K23"], "name"].tolist() == ["K00", "Best Kicker"]
    assert ratings["made"].sum() == (SEASON["field_goal_result"] == "made").sum()
    assert ratings["attempts"].sum() + ratings["extra_points"].sum() == len(SEASON)


def test_update_matches_numerical_posterior():
    log_odds, is_good = np.linspace(0, 3, 40), (np.arange(40) % 3 > 0).astype(float)
    mode, sd = update_abilities(np.array([0.1]), np.array([0.25]), np.zeros(40, dtype=int), log_odds, is_good)
    effects = np.linspace(-2, 2, 4001)
    likelihoods = np.abs(1 - is_good - expit(log_odds + effects[:, None])).prod(axis=1)
    density = likelihoods * np.exp(-0.5 * ((effects - 0.1) / 0.25) ** 2)
    assert mode.item() == approx(effects[density.argmax()], abs=1e-3)
    assert sd.item() == approx(np.sqrt(np.cov(effects, aweights=density)), rel=0.01)


def test_kickers_with_few_attempts_keep_unranked_rows(model):
    long_kick = SEASON.query("field_goal_result == 'made'").nlargest(1, "yardline_100").assign(kicker_player_id="one")
    extra_point = SEASON.query("play_type == 'extra_point'").head(1).assign(kicker_player_id="punter")
    ratings = compute_ratings(pd.concat([SEASON, long_kick, extra_point]), model)
    assert ratings.index[ratings["rank"].isna()].tolist() == ["one", "punter"]
    assert ratings.loc["one", "raw"] > 0.4 > 0.01 > ratings.loc["one", "rating"]
    assert np.isnan(ratings.loc["punter", "raw"])
    assert "one" not in set(plot_kicker_leaders(ratings.reset_index().assign(season=2024)).data["name"])


def test_playoff_kicks_are_not_rated(model):
    playoffs = SEASON.head(200).assign(season_type="POST", week=19, field_goal_result="missed")
    pd.testing.assert_frame_equal(compute_ratings(pd.concat([SEASON, playoffs]), model), compute_ratings(SEASON, model))


def test_season_without_kicker_ids_gives_note(model):
    output = rate_kickers(2024, SEASON.assign(kicker_player_id=None), PLAYERS, model)
    assert (output.tables, "kicker_player_id" in output.note) == ({}, True)


def test_assets_return_their_declared_tables():
    trained = kicking.field_goal_model(PLAYS.query("season == 2023"))
    assert set(trained.tables["model_scores"]["split"]) == {"2023, from earlier weeks"}
    model = FieldGoalModel.from_bytes(trained.files[MODEL_FILE])
    ratings = kicking.kicker_ratings(2024, SEASON, PLAYERS, model).tables["kicker_ratings"]
    assert set(ratings.columns) == {column.name for column in KICKER_RATINGS.columns}
