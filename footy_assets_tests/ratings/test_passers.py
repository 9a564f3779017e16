"""Passer ratings, including seasons with missing columns or few games."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

from footy_assets.quality.tables import check_table
from footy_assets.ratings import columns
from footy_assets.ratings.passer_projections import project_passers
from footy_assets.ratings.passer_skills import rate_passer_skills
from footy_assets.ratings.passers import rate_passers
from footy_assets.ratings.player_projections import project_players
from footy_assets.ratings.players import rate_players
from footy_assets.ratings.teams import rate_teams
from footy_assets.ratings.unpooled import estimate_unpooled_ratings
from footy_assets.ratings.war import compute_war
from footy_assets.ratings.weeks import sum_player_weeks
from footy_assets.tables.catalog import get_all_tables
from footy_assets_tests.ratings.leagues import NO_TEAM_NAMES, simulate_season

SEASON = simulate_season(0, weeks=3)
NO_OWN_VALUES = pd.DataFrame(columns=columns.OWN_VALUES)


def build_passes(plays):
    passes = plays[plays["is_pass"]]
    air_yards = passes["yardline_100"] / 4 + 10 * (passes["posteam"] == "T00")
    return passes.assign(
        passer_player_id=passes["dropback_player_id"],
        air_yards=air_yards,
        qb_hit=passes["play_order"] % 9 == 0,
        pass_location=np.array(["left", "middle", "right"])[passes["play_order"] % 3],
        epa=passes["epa"] + 0.05 * air_yards,
        wpa=passes["epa"] / 40,
    )


def rate(passes, own_values=NO_OWN_VALUES, own_win_probabilities=NO_OWN_VALUES):
    return rate_passers(2024, passes, own_values, own_win_probabilities, SEASON.players).tables["passer_ratings"]


def test_every_estimate_shares_the_raw_means_scale():
    rated = rate(build_passes(SEASON.plays)).query("metric == 'epa'")
    means = [np.average(rated[name], weights=rated["passes"]) for name in ("raw", "unpooled", "pooled", "adjusted")]
    assert means == approx([means[0]] * 4)


def test_a_passer_is_not_credited_for_throwing_deep():
    passes = build_passes(SEASON.plays)
    steeper_depth_slope = passes.assign(epa=passes["epa"] + 0.1 * (passes["air_yards"] - passes["air_yards"].mean()))
    before, after = (
        rate(p).set_index(["metric", "player_id"]).loc["epa", "T00-00"] for p in (passes, steeper_depth_slope)
    )
    assert after["raw"] > before["raw"] + 0.5
    assert (after["unpooled"], after["adjusted"]) == approx((before["unpooled"], before["adjusted"]), abs=1e-6)


def test_missing_covariates_are_skipped_without_dropping_passes():
    passes = build_passes(SEASON.plays).assign(air_yards=np.nan, pass_location=None, qb_hit=0.0, wpa=np.nan)
    passes.loc[passes.index[::20], "shotgun"] = np.nan
    rated = rate(passes)
    assert set(rated["adjusted_for"]) == {"home, shotgun"}
    assert rated.groupby("metric")["passes"].sum().to_dict() == {"epa": len(passes)}


def test_footys_own_epa_and_wpa_are_rated_where_they_exist():
    passes = build_passes(SEASON.plays)
    own = passes[["game_id", "play_order"]].assign(own_epa=2 * passes["epa"]).iloc[::-1]
    own_wpa = passes[["game_id", "play_order"]].assign(own_wpa=-passes["wpa"])
    rated = rate(passes, own, own_wpa).pivot(index="player_id", columns="metric", values="adjusted")
    assert rated["own_epa"].to_numpy() == approx(2 * rated["epa"], abs=1e-5)
    assert rated["own_wpa"].to_numpy() == approx(-rated["wpa"], abs=1e-5)


def test_passers_do_not_tie_when_reml_variance_is_zero():
    passes = build_passes(SEASON.plays)
    passes["epa"] -= 0.9 * passes.groupby("passer_player_id")["epa"].transform("mean")
    rated = rate(passes.assign(air_yards=np.nan)).query("metric == 'epa'")
    assert rated["rank"].dropna().is_unique
    assert rated["adjusted"].std() > 1e-4


@pytest.mark.parametrize("games", [0, 1, 2, 16])
def test_a_seasons_first_games_give_valid_tables_or_a_note(games):
    plays = SEASON.plays[SEASON.plays["game_id"].astype(int) < games]
    outputs = [
        rate_passers(2024, build_passes(plays), NO_OWN_VALUES, NO_OWN_VALUES, SEASON.players),
        rate_teams(2024, plays),
        rate_passer_skills(2024, build_passes(plays), SEASON.players),
        estimate_unpooled_ratings(2024, plays, SEASON.players, NO_TEAM_NAMES),
    ]
    assert all(bool(output.tables) == (games > 1) != bool(output.note) for output in outputs)
    if games > 1:
        outputs.append(rate_players(2024, *outputs[-1].tables.values()))
        outputs.append(compute_war(outputs[-1].tables["player_ratings"], SEASON.games.head(0)))
    outputs.append(sum_player_weeks(2024, plays, SEASON.players))
    outputs.append(project_players(2024, outputs[-1].tables["player_weeks"], SEASON.players))
    outputs.append(project_passers(2024, plays, pd.DataFrame(columns=columns.PASSER_WEEKS), SEASON.players))
    for name, rows in (table for output in outputs for table in output.tables.items()):
        assert check_table(rows, get_all_tables()[name]).message == ""


def test_the_minimum_for_a_rank_is_prorated_by_games_played():
    passes = build_passes(SEASON.plays)
    trick_play = passes.head(1).assign(passer_player_id="punter", epa=6.0, play_order=-1)
    rated = rate(pd.concat([passes, trick_play])).query("metric == 'epa'").set_index("player_id")
    assert pd.isna(rated.loc["punter", "rank"])
    assert rated["rank"].notna().equals(rated["passes"] >= 19)  # 100 × 3 / 16, rounded up


@pytest.mark.parametrize("scale", [1, 4])
def test_planted_completion_and_depth_skills_are_recovered(scale):
    season, rng = simulate_season(1), np.random.default_rng(1)
    passes = build_passes(season.plays)
    ids = passes["passer_player_id"].unique()
    accuracy, slope = (pd.Series(rng.normal(0, scale * sd, len(ids)), ids) for sd in (0.15, 0.042))
    passes["air_yards"] = rng.gamma(1.5, 8, len(passes)) - 4 + 3 * (passes["play_order"] // 60 % 2)
    depth = (passes["air_yards"] - passes["air_yards"].mean()) / 10
    probability = expit(0.7 - 0.6 * depth + passes["passer_player_id"].map(accuracy))
    passes["complete_pass"] = 1.0 * (rng.random(len(passes)) < probability)
    passes["epa"] = depth * (0.2 + passes["passer_player_id"].map(slope))
    passes["epa"] += rng.normal(0, 1.235 * np.sqrt(1 + passes["air_yards"].clip(lower=0) / 16))

    skills = rate_passer_skills(2024, passes, season.players).tables["passer_skills"].set_index(["skill", "player_id"])
    for skill, planted in {
        "completion": accuracy * (probability * (1 - probability)).mean(),
        "deep_slope": slope,
    }.items():
        rows = skills.loc[skill]
        truth = planted[rows.index] - np.average(planted[rows.index], weights=rows["passes"])
        if scale == 1:
            assert 0.8 < truth.between(rows["low"], rows["high"]).mean() < 0.98
        else:  # at their real spread, one season says too little about these skills to test the order
            assert rows["rating"][rows["passes"] > 300].corr(truth) > 0.75


def test_a_season_without_air_yards_has_no_deep_slope():
    output = rate_passer_skills(2003, build_passes(SEASON.plays).assign(air_yards=np.nan), SEASON.players)
    assert set(output.tables["passer_skills"]["skill"]) == {"completion"}
