"""Projections use no future data, and the filter matches the equivalent multivariate normal model."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from footy_assets.ratings.ability import AbilityFilter
from footy_assets.ratings.passer_projections import DEFAULT_PARAMETERS, project_passers
from footy_assets.ratings.player_backtest import score_player_trials
from footy_assets.ratings.player_projections import project_players
from footy_assets.ratings.rosters import select_season_players
from footy_assets.ratings.weeks import sum_passer_weeks, sum_player_weeks
from footy_assets_tests.ratings.leagues import simulate_season

SEASON = simulate_season(0, weeks=10)
FULL_SEASON = simulate_season(1)


@pytest.fixture(scope="module")
def earlier():
    seasons = {year: simulate_season(0, year, weeks=6) for year in (2021, 2022, 2023)}
    return pd.concat(sum_passer_weeks(y, s.plays, s.players).tables["passer_weeks"] for y, s in seasons.items())


def project(earlier, plays=SEASON.plays, players=SEASON.players):
    rows = project_passers(2024, plays, earlier, players).tables["passer_projections"]
    columns = ["plays", "projection", "low", "high"]
    return rows.set_index(["week", "basis", "player_id"]).sort_index()[columns]


def test_projections_do_not_depend_on_subsequent_weeks(earlier):
    is_after_cutoff = SEASON.plays["week"] > 5
    changed = SEASON.plays.assign(epa=SEASON.plays["epa"].mask(is_after_cutoff, 1 - 3 * SEASON.plays["epa"]))
    changed.loc[is_after_cutoff & (changed["dropback_player_id"] == "T01-00"), "dropback_player_id"] = "signed late"
    before, after, truncated = (
        project(earlier),
        project(earlier, changed),
        project(earlier, SEASON.plays[~is_after_cutoff]),
    )
    pd.testing.assert_frame_equal(after.loc[:5], before.loc[:5], check_exact=True)
    pd.testing.assert_frame_equal(truncated, before.loc[:5], check_exact=True)
    assert (after.loc[6, "projection"] - before.loc[6, "projection"]).abs().min() > 0


def test_every_rostered_quarterback_is_projected_every_week_from_the_preseason(earlier):
    rookies = pd.DataFrame({"player_id": ["first pick", "undrafted"], "draft_number": [1, None], "years_exp": 0})
    rookies = rookies.assign(name="Rookie", position="QB", team="T00", is_rostered=True)
    players = pd.concat([SEASON.players.astype({"draft_number": float}), rookies])
    rows = project(earlier, players=players)
    assert len(rows) == 11 * 2 * (players["position"] == "QB").sum()
    preseason = rows.loc[0, "dropback"]
    assert preseason.loc["first pick", "projection"] > preseason.loc["undrafted", "projection"]
    width = rows["high"] - rows["low"]
    assert width[10, "pass", "T00-00"] < width[0, "pass", "T00-00"] < width[0, "pass", "undrafted"]


def simulate_careers(settings, seasons, passers, seed=0, plays=400, noise=2.5):
    """Starters who each have a team of their own, as rows of `passer_weeks`."""
    rng = np.random.default_rng(seed)
    ability, rows = rng.normal(0, settings.ability_sd, passers), []
    for season in seasons:
        mean = ability + rng.normal(0, np.sqrt(settings.form_sd**2 + noise / plays), passers)
        mean -= mean.mean()
        sums = {"plays": plays, "total": plays * mean, "squares": plays * noise}
        ids = {"player_id": np.arange(passers).astype(str), "team": np.arange(passers)}
        rows.append(pd.DataFrame({"season": season, **ids, **sums, "years_exp": 5, "draft_number": np.nan}))
        ability = rng.normal(settings.carry * ability, settings.ability_sd * np.sqrt(1 - settings.carry**2))
    weeks = pd.concat(rows, ignore_index=True)
    return weeks, AbilityFilter(weeks, 2024, rows[0].set_index("player_id"))


def test_the_filter_is_the_conditional_normal_of_a_career_with_a_gap():
    settings, seasons = DEFAULT_PARAMETERS._replace(starter=0, backup=0), np.array([2019, 2020, 2023, 2024])
    weeks, history = simulate_careers(settings, seasons[:-1], passers=3)
    covariance = settings.ability_sd**2 * settings.carry ** np.abs(seasons - seasons[:, None])
    covariance += settings.form_sd**2 * np.eye(4) + np.diag([2.5 / 400] * 3 + [0])
    weights = np.linalg.solve(covariance[:3, :3], covariance[:3, 3])
    means = weeks.loc[weeks["player_id"] == "0", "total"] / 400
    expected = [weights @ means, covariance[3, 3] - weights @ covariance[:3, 3]]
    assert history.predict_preseason(settings).loc["0"].tolist() == approx(expected)


def test_settings_are_recovered_from_enough_seasons_and_are_the_defaults_before():
    planted = DEFAULT_PARAMETERS._replace(ability_sd=0.16, form_sd=0.08, carry=0.6)
    estimated = simulate_careers(planted, range(2016, 2024), passers=2000)[1].estimate_parameters(DEFAULT_PARAMETERS)
    assert (estimated.ability_sd, estimated.form_sd) == approx((0.16, 0.08), abs=0.015)
    assert estimated.carry == approx(0.6, abs=0.06)
    assert (
        simulate_careers(planted, [2022, 2023], passers=50)[1].estimate_parameters(DEFAULT_PARAMETERS)
        == DEFAULT_PARAMETERS
    )


@pytest.fixture(scope="module")
def player_weeks():
    """Seasons 2022 to 2024 of one league, in which every player keeps his skill."""
    rng, seasons = np.random.default_rng(0), []
    for year in (2022, 2023, 2024):
        plays = FULL_SEASON.plays
        plays = plays.assign(epa=plays["unit"] + rng.normal(size=len(plays)) * np.where(plays["is_dropback"], 1.5, 1))
        seasons.append(sum_player_weeks(year, plays, FULL_SEASON.players).tables["player_weeks"])
    return pd.concat(seasons, ignore_index=True)


def project_receivers_and_rushers(weeks, season=2024, players=FULL_SEASON.players):
    rows = project_players(season, weeks, players).tables["player_projections"]
    return rows.set_index(["week", "role", "player_id"]).sort_index()[["plays", "projection", "low", "high"]]


def test_player_projections_do_not_depend_on_subsequent_weeks(player_weeks):
    is_future = (player_weeks["season"] == 2024) & (player_weeks["week"] > 5)
    changed = player_weeks.assign(
        total=player_weeks["total"].mask(is_future, 0),
        offense_epa=player_weeks["offense_epa"].mask(player_weeks["season"] == 2024, 1),
    )
    before, after = project_receivers_and_rushers(player_weeks), project_receivers_and_rushers(changed)
    pd.testing.assert_frame_equal(after.loc[:5], before.loc[:5], check_exact=True)
    assert not after.loc[6].equals(before.loc[6])
    preseason = project_receivers_and_rushers(player_weeks[player_weeks["season"] < 2024])
    pd.testing.assert_frame_equal(preseason, before.loc[:0], check_exact=True)


def test_player_projections_beat_the_position_mean_and_cover_the_outcomes(player_weeks):
    trials = project_players(2024, player_weeks, FULL_SEASON.players).tables["player_projection_trials"]
    scores = pd.DataFrame(score_player_trials(trials)).query("split == '2024 preseason'")
    for _, rows in scores.groupby("model"):
        values = rows.set_index(["metric", "variant"])["value"]
        assert values["rmse", "projection"] < 0.95 * values["rmse", "position mean"]
        assert 0.83 < values["coverage_90", "projection"] < 0.97
    assert scores["model"].nunique() == 2


def test_last_seasons_offense_raises_the_projection_by_its_weight(player_weeks):
    earlier = player_weeks[player_weeks["season"] == 2023]
    before, after = (project_receivers_and_rushers(earlier.assign(offense_epa=value)) for value in (0.0, 0.1))
    assert (after - before).loc[(0, "receiver", "T00-07"), "projection"] == approx(0.035)


def test_the_coming_season_is_projected_from_its_roster_without_departed_players(earlier, player_weeks):
    roster = SEASON.players.rename(columns={"player_id": "gsis_id", "name": "full_name"}).drop(columns="is_rostered")
    departed = {"T00-00": "RET", "T01-00": "CUT", "T00-07": "RET"}
    players = select_season_players(
        SEASON.players.head(0), roster.assign(status=roster["gsis_id"].map(departed).fillna("ACT"))
    )
    passers = project(earlier, SEASON.plays.head(0), players).loc[0, "dropback"]
    receivers = project_receivers_and_rushers(player_weeks, 2025, players).loc[0, "receiver"]
    assert {*passers.index, *receivers.index} == set(roster["gsis_id"]) - set(departed)


def test_a_passer_who_was_released_after_playing_is_still_projected(earlier):
    assert "T00-00" in project(earlier, players=SEASON.players.assign(status="CUT")).loc[0, "dropback"].index
