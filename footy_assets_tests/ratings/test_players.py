"""Player ratings, team ratings and WAR on leagues whose skills are known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from footy_assets.ratings.player_projections import project_players
from footy_assets.ratings.replacement import DEFAULT_LEVELS, estimate_replacement_levels, is_replacement
from footy_assets.ratings.teams import rate_teams
from footy_assets.ratings.unpooled import estimate_unpooled_ratings
from footy_assets.ratings.war import compute_war, estimate_points_per_win
from footy_assets.ratings.war_scores import score_war
from footy_assets.ratings.weeks import sum_player_weeks
from footy_assets.tables.ratings import ROLES
from footy_assets_tests.ratings.leagues import NO_TEAM_NAMES, measure_coverage, rate_seasons, simulate_season

STARTER = "T00-00"


@pytest.fixture(scope="module")
def season():
    return simulate_season(0)


@pytest.fixture(scope="module")
def ratings(season):
    return rate(season, season.plays)


def rate(season, plays):
    return rate_seasons({2024: plays}, season.players)[0]


@pytest.mark.slow
def test_90_percent_intervals_cover_the_truth_in_every_role_and_for_war():
    coverage = measure_coverage(league_count=8)
    assert set(coverage.index) == {*ROLES, "war"}
    assert coverage.between(0.86, 0.94).all(), coverage


def test_adjusted_teams_are_closer_to_the_truth_than_raw_means_on_an_uneven_schedule():
    errors = []
    for seed in range(3):
        plays = simulate_season(seed, is_uneven=True).plays
        rated = rate_teams(2024, plays).tables["team_ratings"].query("season_type == 'REG'").set_index("team")
        offense, defense = plays.groupby("posteam"), plays.groupby("defteam")
        raw = pd.DataFrame({"off_rating": offense["epa"].mean(), "def_rating": -defense["epa"].mean()})
        truth = pd.DataFrame({"off_rating": offense["unit"].mean(), "def_rating": defense["faced"].mean()})
        errors.append(pd.DataFrame({"raw": (raw - truth).var(), "adjusted": (rated[raw.columns] - truth).var()}))
    total = sum(errors)
    assert (total["adjusted"] < total["raw"]).all(), total


def test_a_receivers_extra_yards_are_not_counted_again_for_his_passer(season, ratings):
    is_targeted = season.plays["receiver_player_id"] == "T00-07"
    boosted = rate(season, season.plays.assign(epa=season.plays["epa"] + is_targeted))
    gain = ((boosted["rating"] - ratings["rating"]) * ratings["plays"]).groupby(ratings["role"])
    points = gain.apply(lambda role: role[ratings["team"] == "T00"].sum())
    assert points["receiver"] > 0.1 * is_targeted.sum()
    assert 0.7 * is_targeted.sum() < points["receiver"] + points["passer"] < is_targeted.sum()


def test_sacks_do_not_change_receiver_ratings(season, ratings):
    is_sack = season.plays["is_dropback"] & ~season.plays["is_pass"]
    worse = rate(season, season.plays.assign(epa=season.plays["epa"] - 3 * is_sack))
    pd.testing.assert_frame_equal(worse.query("role == 'receiver'"), ratings.query("role == 'receiver'"))


def test_a_fumbled_snap_is_not_a_designed_run(season, ratings):
    runs = season.plays[season.plays["is_designed_run"]].head(3)
    fumbled = runs.assign(rusher_player_id=STARTER, epa=-5.0, desc="12-A.Fern FUMBLES (Aborted) at T00 20.")
    pd.testing.assert_frame_equal(rate(season, pd.concat([season.plays, fumbled])), ratings)


def test_a_traded_player_is_one_row_under_his_last_team(season):
    plays = season.plays.copy()
    plays.loc[(plays["week"] > 8) & (plays["dropback_player_id"] == STARTER), "dropback_player_id"] = "T00-01"
    plays.loc[(plays["week"] > 8) & (plays["dropback_player_id"] == "T05-00"), "dropback_player_id"] = STARTER
    rows = rate(season, plays.sample(frac=1, random_state=0)).query("id == @STARTER")
    assert rows[["team", "plays"]].to_numpy().tolist() == [["T05", (plays["dropback_player_id"] == STARTER).sum()]]


def test_a_season_that_names_receivers_only_on_catches_rates_none(season):
    named = season.plays["receiver_player_id"].mask(season.plays["complete_pass"] == 0)
    output = estimate_unpooled_ratings(
        2005, season.plays.assign(receiver_player_id=named), season.players, NO_TEAM_NAMES
    )
    assert set(output.tables["unpooled_ratings"]["role"]) == set(ROLES) - {"receiver"}
    assert "receivers" in output.note


def test_replacement_level_is_not_shrunk(season, ratings):
    levels = estimate_replacement_levels(ratings[is_replacement(ratings)]).set_index(["role", "position"])
    backs = levels.loc["rusher", "RB"]
    assert backs["level"] == approx(-0.15, abs=2 * backs["error"])


def test_replacement_level_moves_from_the_default_to_the_data_as_plays_grow(ratings):
    replacements = ratings[is_replacement(ratings)].assign(unpooled=-1.0)
    assert estimate_replacement_levels(replacements.head(0))["level"].tolist() == approx(list(DEFAULT_LEVELS.values()))
    levels = estimate_replacement_levels(pd.concat([replacements] * 100)).query("plays > 0")
    assert levels["level"].to_numpy() == approx(-1, abs=0.03)


def test_more_seasons_narrow_a_starters_war(season, ratings):
    def get_starter_war(years):
        war = compute_war(pd.concat([ratings.assign(season=y) for y in years], ignore_index=True), season.games)
        return war.tables["player_war"].set_index(["season", "player_id"]).loc[2024, STARTER]

    alone, pooled = get_starter_war([2024]), get_starter_war(range(2020, 2025))
    assert pooled["war"] == approx(alone["war"], abs=alone["sd"])
    assert pooled["sd"] < 0.9 * alone["sd"]


def test_replacement_players_sum_to_about_zero_war(season, ratings):
    war = compute_war(ratings, season.games).tables["player_war"].set_index("player_id")
    backs = ratings[is_replacement(ratings) & (ratings["role"] == "rusher")]
    assert abs(war.loc[backs["id"], "rushing_war"].mean()) < 0.02
    assert war["war"].to_numpy() == approx(war[["passing_war", "receiving_war", "rushing_war"]].sum(axis=1))


def test_points_per_win_is_twenty_when_every_margin_is_ten(season):
    games = season.games.assign(result=10 * np.sign(season.games["result"]))
    unfinished = games.assign(season=2025, result=[50] * 16 + [None] * (len(games) - 16)).astype({"result": float})
    assert estimate_points_per_win(pd.concat([games, unfinished], ignore_index=True)) == approx((20, 0), abs=1e-9)


def test_new_games_change_only_their_own_seasons_ratings_and_war(season):
    earlier = simulate_season(0, 2023, weeks=6)
    games = pd.concat([earlier.games, season.games.assign(result=np.nan)], ignore_index=True)

    def build_tables(last_week):
        plays = {2023: earlier.plays, 2024: season.plays[season.plays["week"] <= last_week]}
        ratings, _ = rate_seasons(plays, season.players)
        return ratings, *compute_war(ratings, games).tables.values()

    for before, after in zip(build_tables(2), build_tables(3), strict=True):
        pd.testing.assert_frame_equal(before.query("season == 2023"), after.query("season == 2023"), check_exact=True)
        assert not before.equals(after)


def test_passers_keep_their_scale_when_two_weeks_show_no_variance(season):
    plays = season.plays[season.plays["week"] <= 2].copy()
    is_dropback = plays["is_dropback"]
    plays.loc[is_dropback, "epa"] -= plays.groupby("dropback_player_id")["epa"].transform("mean")[is_dropback]
    starters = plays["dropback_player_id"].value_counts().index[:2]
    plays["epa"] += plays["dropback_player_id"].map(dict(zip(starters, (0.4, -0.11), strict=True))).fillna(0)
    ratings, unpooled = rate_seasons({2023: simulate_season(0, 2023).plays, 2024: plays}, season.players)
    assert unpooled.query("season == 2024 and role == 'passer'")["one_season_reliability"].max() == 0
    better, worse = (
        compute_war(ratings, season.games)
        .tables["player_war"]
        .query("season == 2024")
        .set_index("player_id")
        .loc[starters]
        .itertuples()
    )
    assert better.skill_war > 1.2 * worse.skill_war
    assert better.war > 2 * worse.war


def test_little_used_players_are_pooled_toward_a_lower_prior(season, ratings):
    rows = ratings.join(season.skills.rename("skill"), on=["role", "id"]).query(
        "role == 'receiver' and position == 'WR'"
    )
    rows["truth"] = rows["skill"] - np.average(rows["skill"], weights=rows["plays"])
    backups = rows[rows["plays"] < 20]
    assert backups["rating"].mean() == approx(backups["truth"].mean(), abs=0.06)
    assert backups["prior"].max() < -0.05 < 0 < rows.loc[rows["plays"] > 100, "prior"].min()


def test_war_is_negative_for_a_regular_whose_targets_fail(season):
    is_targeted = season.plays["receiver_player_id"] == "T00-09"
    plays = season.plays.assign(epa=season.plays["epa"].mask(is_targeted, -0.6))
    war = compute_war(rate(season, plays), season.games).tables["player_war"].set_index("player_id").loc["T00-09"]
    assert war["plays"] >= 50
    assert war["war"] < min(0, war["skill_war"])


def test_a_player_with_one_play_keeps_his_row_and_has_no_rank(season):
    trick_play = season.plays[season.plays["is_pass"]].head(1).assign(dropback_player_id="punter", epa=6.0)
    passers = rate(season, pd.concat([season.plays, trick_play])).query("role == 'passer'").set_index("id")
    assert pd.isna(passers.loc["punter", "rank"])
    assert passers["rank"].notna().equals(passers["plays"] >= 100)
    assert passers["rank"].dropna().sort_values().tolist() == list(range(1, (passers["plays"] >= 100).sum() + 1))


def test_war_explains_team_wins_better_than_plays_alone(season):
    seasons = {2023: simulate_season(0, 2023), 2024: season}
    ratings, unpooled = rate_seasons({year: value.plays for year, value in seasons.items()}, season.players)
    games = pd.concat([value.games for value in seasons.values()], ignore_index=True)
    war, levels = compute_war(ratings, games).tables.values()
    scores = pd.DataFrame(score_war(war, ratings, unpooled, levels, games)).set_index(["model", "variant"])
    r_squared = scores.loc["player_war", "value"]
    assert r_squared["plays alone"] < 0.1 < 0.25 < r_squared["one-season pooling"] < r_squared["WAR"]
    assert set(scores.loc["player_war WR", "metric"]) == {"correlation"}


def test_players_without_positions_are_rated_and_not_projected(season):
    players = season.players.assign(position=None, is_rostered=False)
    ratings, _ = rate_seasons({2024: season.plays}, players)
    assert set(ratings["role"]) == set(ROLES)
    weeks = sum_player_weeks(2024, season.plays, players).tables["player_weeks"]
    assert "no positions" in project_players(2024, weeks, players).note
