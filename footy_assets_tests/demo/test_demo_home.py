"""The simulated files after ingestion by the production pipeline."""

import pytest

from footy_assets.demo.sources import NOTICE


def test_every_source_directory_is_labelled_as_simulated(demo_home):
    directories = sorted(demo_home.demo_sources.iterdir())
    assert [directory.name for directory in directories] == ["nflverse", "pass_tracking", "punt_tracking"]
    assert {(directory / "README.txt").read_text() for directory in directories} == {NOTICE}


def test_demo_passes_every_check_without_warnings(demo_home):
    check_results = [result for manifest in demo_home.store.list_manifests() for result in manifest.check_results]
    assert check_results
    assert [result for result in check_results if not result.passed] == []
    assert demo_home.store.list_failures() == []


def test_ingestion_keeps_every_play_and_validates_every_score(demo_home, league):
    assert len(demo_home.store.read_table("plays", columns=["play_id"])) == len(league.plays)
    games = demo_home.store.read_table("game_coverage")
    assert games[games.has_result].is_score_sound.all()
    seasons = demo_home.store.read_table("season_coverage").set_index("season")
    assert seasons.is_complete.to_dict() == {2022: True, 2023: True, 2024: True, 2025: False}


@pytest.mark.parametrize("role", ["passer", "receiver", "rusher", "pass_defense", "rush_defense"])
def test_ratings_correlate_with_planted_skills(demo_home, league, role):
    ratings = demo_home.store.read_table("player_ratings").merge(league.skills)
    qualified = ratings[(ratings.role == role) & (ratings.plays >= 50)]
    # Under independence the correlation has mean 0 and standard error 1 / sqrt(n).
    assert qualified.rating.corr(qualified.skill) > 3 / len(qualified) ** 0.5


def test_punt_reader_recovers_simulated_flights(demo_home, league):
    flights = league.punts.merge(league.games[["game_id", "old_game_id"]])
    punts = demo_home.store.read_table("punts").merge(flights, on=["old_game_id", "play_id"], suffixes=("", "_true"))
    assert len(punts) > 700
    for column in ("distance", "across", "hang_time"):
        assert list(punts[column]) == pytest.approx(list(punts[f"{column}_true"]), abs=0.02)
