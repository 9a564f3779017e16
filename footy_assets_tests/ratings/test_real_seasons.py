"""Ratings built by the pipeline from the real seasons 2020 to 2025."""

import pytest
from pytest import approx

from footy_assets.charts import ratings as charts
from footy_assets.charts.render import render_png
from footy_assets.tables.ratings import ROLES


@pytest.fixture(scope="module")
def table(real_home):
    return lambda name, season=2024: real_home.store.read_table(name).query("season == @season")


@pytest.fixture(scope="module")
def scores(real_home):
    return (
        real_home.store.read_table("model_scores")
        .set_index(["model", "split", "metric", "variant"])["value"]
        .sort_index()
    )


def test_jackson_and_goff_lead_2024s_passers(table):
    passers = table("passer_ratings").query("metric == 'epa'").sort_values("rank")
    assert passers["name"].head(2).tolist() == ["Lamar Jackson", "Jared Goff"]
    assert passers["passes"].sum() == 17_740


def test_2024s_dropbacks_and_targets_are_all_credited(table):
    plays = table("player_ratings").groupby("role")["plays"].sum()
    assert plays["passer"] == plays["pass_defense"] == 20_116
    assert plays["passer"] - plays["receiver"] == 3_103


def test_2024s_two_mvp_candidates_lead_in_war_and_points_per_win_is_about_36(table):
    assert table("player_war").nlargest(2, "war")["name"].tolist() == ["Lamar Jackson", "Josh Allen"]
    assert table("replacement_levels")["points_per_win"].to_numpy() == approx(35.6, abs=0.5)


def test_after_week_4_projections_beat_the_lectures_model_by_8_percent(scores):
    rmse = scores["passer_projections per pass", "2021-2024 after week 4", "rmse"]
    expected = {
        "raw mean": 0.231,
        "league mean": 0.137,
        "lecture's pooled model": 0.1355,
        "sampling noise alone": 0.089,
    }
    assert rmse[list(expected)].to_dict() == approx(expected, abs=0.001)
    assert rmse["projection"] < 0.92 * rmse["lecture's pooled model"]


@pytest.mark.parametrize("basis", ["pass", "dropback"])
def test_after_week_9_projections_are_within_one_percent_of_the_lectures_model(scores, basis):
    week_9 = scores[f"passer_projections per {basis}", "2021-2024 after week 9"]
    assert week_9["rmse", "projection"] < 1.01 * week_9["rmse", "lecture's pooled model"]
    assert 0.86 < week_9["coverage_90", "projection"] < 0.94


@pytest.mark.parametrize("role", ROLES)
def test_a_rating_predicts_next_season_better_than_the_raw_mean(scores, role):
    role_scores = scores[f"player_ratings {role}", "2020-2024, each season to the next"]
    assert role_scores["rmse", "rating"] < role_scores["rmse", "raw mean"]
    assert min(role_scores["correlation", "rating"], role_scores["correlation", "raw mean"]) > 0


def test_adjusted_wpa_follows_adjusted_epa(scores):
    assert scores["passer_ratings", "2024, 100 passes or more", "correlation"].item() > 0.8


@pytest.mark.parametrize("season", [2024, 2025])
def test_charts_render_for_complete_and_two_week_seasons(table, season):
    passers = table("passer_ratings", season)
    for chart in (
        charts.plot_shrinkage(passers),
        charts.plot_shrinkage(passers, adjusted=True),
        charts.plot_wpa_against_epa(passers),
    ):
        assert len(render_png(chart)) > 20_000  # empty axes take far less


def test_the_best_receiver_rating_varies_less_than_twofold_between_seasons(table):
    best = [table("player_ratings", season).query("role == 'receiver'")["rating"].max() for season in range(2020, 2025)]
    assert max(best) < 2 * min(best)


def test_after_two_weeks_war_separates_passers_by_quality(table):
    passers = table("player_ratings", 2025).query("role == 'passer' and plays >= 50").set_index("id")
    war = table("player_war", 2025).set_index("player_id")["passing_war"]
    assert passers["raw"].corr(war) > 0.8


def test_a_retired_quarterback_is_not_projected(table):
    names = set(table("passer_projections", 2025)["name"])
    assert "Josh Allen" in names and "Derek Carr" not in names


def test_receiver_projections_beat_the_position_mean_and_cover_the_outcomes(scores):
    preseason = scores["player_projections receiver", "2021-2024 preseason"]
    assert preseason["rmse", "projection"] < 0.98 * preseason["rmse", "position mean"]
    assert 0.86 < preseason["coverage_90", "projection"] < 0.94
