import numpy as np
import pandas as pd
import pytest

from footy_assets.charts import closing as charts
from footy_assets.charts.render import render_png
from footy_assets.closing.explanation import Explanation
from footy_assets.closing.leaderboard import rate_defenders
from footy_assets.closing.pooling import RATING_METRIC, fit_ratings, fit_split_ratings
from footy_assets.closing.profiles import assign_profiles, compute_profile_splits
from footy_assets.closing.regressors import REGRESSORS, predict_out_of_fold
from footy_assets.closing.reliability import compute_split_half_reliability
from footy_assets.demo.pass_tracking import closing_skills
from footy_assets.tables.closing import EFFECT_COLUMNS
from footy_assets_tests.closing.tracking_helpers import SEASON


@pytest.fixture(scope="module")
def rating_tables(flights):
    return rate_defenders(flights, SEASON).tables


@pytest.fixture(scope="module")
def with_skills(rating_tables, small_league):
    leaderboard = rating_tables["closing_leaderboard"].query("plays >= 60")
    return leaderboard.join(closing_skills(small_league).add_prefix("true_"), on="nfl_id")


@pytest.mark.parametrize("regressor", REGRESSORS.values())
def test_out_of_fold_predictions_ignore_their_own_targets(regressor):
    rng = np.random.default_rng(0)
    features, folds = rng.normal(size=(200, 3)), np.arange(200) % 2
    target = features.sum(axis=1)
    original, perturbed = (
        predict_out_of_fold(regressor, features, y, folds) for y in (target, target + 100 * (folds == 0))
    )
    assert np.array_equal(original[folds == 0], perturbed[folds == 0]) and (perturbed[folds == 1] > 50).all()


def test_ctve_comes_from_the_model_with_the_lowest_held_out_error(flights, expectations_output):
    scores = expectations_output.tables["model_scores"].query("model == 'arrival_time' and metric == 'rmse'")
    errors = scores[scores.split.str.endswith("all flights")].set_index("variant").value
    assert np.sqrt((flights.ctve**2).mean()) == pytest.approx(errors[list(REGRESSORS)].min())
    assert errors[list(REGRESSORS)].max() < errors["mean"]
    assert set(scores.variant[scores.split.str.endswith("observed")]) == set(errors.index)


def test_every_flight_has_yards_over_expected_and_only_those_that_approach_have_ctve(flights):
    assert flights.ctve.notna().equals(flights.approached & (flights.start_distance > 2.2))
    effects = flights.reaction_effect + flights.speed_effect + flights.path_effect
    assert effects.to_numpy() == pytest.approx(flights[RATING_METRIC].to_numpy())


def test_a_defender_already_moving_to_the_ball_has_anticipated(flights):
    assert (
        flights.anticipation[flights.movement_angle < 30].mean()
        > 0
        > flights.anticipation[flights.movement_angle > 90].mean()
    )


@pytest.mark.parametrize(
    ("skill", "factor", "sign"), [("reaction", "reaction_score", -1), ("speed", "speed", 1), ("weave", "excess_pct", 1)]
)
def test_each_planted_skill_shows_most_in_its_own_factor(with_skills, skill, factor, sign):
    correlations = with_skills[["reaction_score", "speed", "excess_pct"]].corrwith(with_skills[f"true_{skill}"])
    assert correlations.abs().idxmax() == factor and sign * correlations[factor] > 0.4


def test_both_ratings_correlate_with_planted_skill(with_skills):
    truth = with_skills.filter(like="true_").apply(lambda skill: (skill - skill.mean()) / skill.std())
    combined_skill = truth.true_speed - truth.true_reaction - truth.true_weave
    assert with_skills.rating.corr(combined_skill) > 0.8 and with_skills.ctve_rating.corr(combined_skill) < -0.8


def test_three_quarters_of_a_group_qualify_and_the_best_of_them_ranks_first(rating_tables):
    for _, group in rating_tables["closing_leaderboard"].groupby("position_group"):
        ranked = group[group.qualified]
        assert 0.7 <= group.qualified.mean() < 0.9 and group["rank"].count() == len(ranked)
        assert ranked.rating.idxmax() == ranked["rank"].idxmin()
        assert ranked.ctve_rating.idxmin() == ranked.ctve_rank.idxmin()


def test_coverage_and_location_splits_partition_each_players_flights(rating_tables):
    counts = rating_tables["closing_splits"].groupby(["nfl_id", "split"]).plays.sum().unstack()
    assert list(counts) == ["alignment", "coverage", "depth", "location", "route"]
    plays = rating_tables["closing_leaderboard"].set_index("nfl_id").plays
    assert counts[["coverage", "location"]].eq(plays, axis=0).all(axis=None)


def test_rare_route_with_an_outlier_is_not_rated():
    flights, _ = simulate_flights(players=40)
    flights.loc[::50, "route"] = "wheel"
    flights.loc[0, RATING_METRIC] = 12
    assert set(fit_split_ratings(flights).query("split == 'route'").value) == {"go"}


def test_playoff_flights_are_left_out_of_the_ratings(flights):
    early = flights.assign(game_type=np.where(flights.week <= 2, "REG", "WC"))
    assert rate_defenders(early, SEASON).tables["closing_leaderboard"].plays.sum() == (flights.week <= 2).sum()


def test_few_flights_give_means_but_no_rating_or_profile(flights):
    leaderboard = rate_defenders(flights.head(40), SEASON).tables["closing_leaderboard"]
    assert (
        leaderboard.speed.notna().all()
        and leaderboard.rating.isna().all()
        and set(leaderboard.profile) == {"too few plays"}
    )


def test_a_profile_names_the_top_and_bottom_thirds():
    leaderboard = pd.DataFrame({"reaction_effect": [1, 0, -1], "speed_effect": [-1, 0, 1], "path_effect": [1, 0, -1]})
    assert assign_profiles(leaderboard).tolist() == [
        "strong reaction, strong path, weak speed",
        "balanced",
        "strong speed, weak reaction, weak path",
    ]


def test_profile_never_opposes_the_sign_of_its_effect():
    leaderboard = pd.DataFrame({"reaction_effect": [1, 2, 3], "speed_effect": [-1, -2, -3], "path_effect": 0})
    assert assign_profiles(leaderboard).tolist() == ["balanced", "balanced", "strong reaction, weak speed"]


@pytest.mark.parametrize(("skill", "factor", "sign"), [("speed", "speed", 1), ("weave", "path", -1)])
def test_planted_skill_shows_in_its_effect(with_skills, skill, factor, sign):
    assert sign * with_skills[f"{factor}_effect"].corr(with_skills[f"true_{skill}"]) > 0.4


def test_explanation_figures_agree_with_the_sign_of_each_effect(flights):
    for _, flight in flights.head(300).iterrows():
        rows = Explanation(flight, pd.DataFrame(), pd.Series(), []).factor_rows
        gains = [
            (actual - expected) * yards_per_unit
            for (_, actual, expected, _), yards_per_unit in zip(rows, (-1, flight.flight_time, -1), strict=True)
        ]
        assert gains == pytest.approx(flight[list(EFFECT_COLUMNS.values())].tolist(), abs=1e-4)


@pytest.mark.parametrize(("linebacker_counts", "expected"), [((20, 30, 40, 50, 60), 30), ((2, 5, 14, 15, 60), 15)])
def test_qualifying_takes_15_flights_and_linemen_do_not_set_the_cut(flights, linebacker_counts, expected):
    counts = [*linebacker_counts, *[2] * 20]
    nfl_id = np.repeat(range(len(counts)), counts)
    rows = flights.head(len(nfl_id)).assign(
        nfl_id=nfl_id, position_group="LB", position=np.where(nfl_id < len(linebacker_counts), "ILB", "DE")
    )
    leaderboard = rate_defenders(rows, SEASON).tables["closing_leaderboard"]
    assert leaderboard.plays[leaderboard.qualified].min() == expected


def compute_speed_profile_splits(flights):
    """Return the profile splits of `flights`, with all of the yards over expected as the speed effect."""
    flights = flights.assign(reaction_effect=0.0, path_effect=0.0, speed_effect=flights[RATING_METRIC])
    qualified = flights.groupby("nfl_id")[list(EFFECT_COLUMNS.values())].mean()
    return compute_profile_splits(flights, qualified).set_index(["profile", "split", "value"]).sort_index()


def test_profile_splits_recover_a_skill_that_shows_only_in_man_coverage():
    flights, _ = simulate_flights(skill=0)
    is_man = flights.old_game_id % 2 == 0
    flights["coverage"] = np.where(is_man, "man", "zone")
    flights[RATING_METRIC] += 3 * is_man * (flights.nfl_id % 3 - 1)
    cell = compute_speed_profile_splits(flights).loc["strong speed", "coverage", "man"]
    assert cell.difference == pytest.approx(3, abs=0.15)
    # 3,000 flights on each side, with a residual SD of 1.45: 1.66 · 1.45 · √(2 / 3000).
    assert cell.difference_high - cell.difference == pytest.approx(0.062, rel=0.2)


def test_profile_splits_do_not_credit_a_label_with_the_luck_that_earned_it():
    splits = compute_speed_profile_splits(simulate_flights(skill=0)[0])
    # Labels from the same flights would put these near +0.5 and -0.5.
    assert splits.rating.xs("deep", level="value")[["strong speed", "weak speed"]].abs().max() < 0.2


def simulate_flights(players=300, flights_per_player=60, skill=0.2):
    """Deep balls have four times the residual SD of short ones, and odd-numbered players have far more of them."""
    rng = np.random.default_rng(0)
    truth, nfl_id = rng.normal(0, skill, players), np.repeat(np.arange(players), flights_per_player)
    is_deep = rng.random(len(nfl_id)) < np.where(nfl_id % 2, 0.6, 0.05)
    rows = {"nfl_id": nfl_id, RATING_METRIC: rng.normal(truth[nfl_id], np.where(is_deep, 2.4, 0.6))}
    rows |= {
        "flight_time": 0.7 + 1.5 * is_deep,
        "pass_length": 5 + 25 * is_deep,
        "old_game_id": np.arange(len(nfl_id)) % flights_per_player,
    }
    return pd.DataFrame(rows).assign(
        position_group="S", coverage="man", route="go", sideline_distance=20, target_alignment="X"
    ), truth


def test_intervals_cover_the_truth_for_deep_and_short_defenders_alike():
    flights, truth = simulate_flights()
    ratings = fit_ratings(flights, RATING_METRIC)
    covered = (ratings.low <= truth) & (truth <= ratings.high)
    assert covered.groupby(covered.index % 2).mean().between(0.83, 0.96).all()


def test_intervals_cover_the_truth_on_deep_and_short_passes_alike():
    flights, truth = simulate_flights()
    splits = fit_split_ratings(flights).query("split == 'depth'")
    covered = (splits.low <= truth[splits.nfl_id]) & (truth[splits.nfl_id] <= splits.high)
    assert (covered.groupby(splits.value).mean() > 0.8).all()


def test_reliability_measures_skill_and_not_group_differences():
    skilled, unskilled = simulate_flights(skill=1)[0], simulate_flights(skill=0)[0]
    unskilled = unskilled.assign(
        position_group=np.where(unskilled.nfl_id < 150, "S", "CB"),
        **{RATING_METRIC: unskilled[RATING_METRIC] + 5 * (unskilled.nfl_id < 150)},
    )
    assert (
        compute_split_half_reliability(skilled, RATING_METRIC)[0] > 0.85
        and abs(compute_split_half_reliability(unskilled, RATING_METRIC)[0]) < 0.2
    )


def test_season_charts_render(rating_tables, flights):
    leaderboard = rating_tables["closing_leaderboard"]
    chart = charts.plot_closing_leaders(leaderboard, "ctve_rating") | charts.plot_profile(leaderboard, "CB")
    chart |= charts.plot_residuals(flights)
    assert render_png(chart).startswith(b"\x89PNG")


def test_flights_without_optional_labels_are_split_by_depth_and_location_only(flights):
    tables = rate_defenders(flights.assign(coverage=None, route=None, target_alignment=None), SEASON).tables
    assert set(tables["closing_splits"].split) == set(tables["closing_profile_splits"].split) == {"depth", "location"}
