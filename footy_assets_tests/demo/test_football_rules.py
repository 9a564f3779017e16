"""The rules of football, checked from the play-by-play alone."""

import numpy as np
import pandas as pd
import pytest

from footy_assets.demo.league import simulate_league


@pytest.fixture(scope="module")
def live_plays(league):
    """Rows on which the ball is in play, each with the next such row of its half."""
    plays = league.plays.dropna(subset=["posteam", "play_type"])
    columns = ["posteam", "down", "ydstogo", "yardline_100", "play_type", "two_point_attempt"]
    return plays.join(plays.groupby(["game_id", "game_half"])[columns].shift(-1).add_prefix("next_"))


def test_scoring_plays_sum_to_final_scores(league, live_plays):
    kicks = 3 * (live_plays.field_goal_result == "made") + (live_plays.extra_point_result == "good")
    scores = [
        (live_plays.td_team, 6 * live_plays.touchdown),
        (live_plays.defteam, 2 * live_plays.safety),
        (live_plays.posteam, kicks + 2 * (live_plays.two_point_conv_result == "success")),
    ]
    games = league.games.dropna(subset="result").set_index("game_id")
    for venue in ("home", "away"):
        points = sum(value * (team == live_plays[f"{venue}_team"]) for team, value in scores)
        assert points.groupby(live_plays.game_id).sum().to_dict() == games[f"{venue}_score"].to_dict()


def test_pre_play_score_equals_previous_post_play_score(live_plays):
    is_home = live_plays.posteam == live_plays.home_team
    for own, other in (("posteam", "defteam"), ("defteam", "posteam")):
        before = live_plays[f"{own}_score"].where(is_home, live_plays[f"{other}_score"])
        after = live_plays[f"{own}_score_post"].where(is_home, live_plays[f"{other}_score_post"])
        assert before.equals(after.groupby(live_plays.game_id).shift(fill_value=0))


def test_down_and_distance_follow_from_the_gain(live_plays):
    same_possession = live_plays[
        live_plays.play_type.isin(["pass", "run"])
        & (live_plays.next_posteam == live_plays.posteam)
        & live_plays.next_down.notna()
    ]
    assert (same_possession.next_yardline_100 == same_possession.yardline_100 - same_possession.yards_gained).all()
    converted = same_possession.yards_gained >= same_possession.ydstogo
    assert (same_possession.next_down == np.where(converted, 1, same_possession.down + 1)).all()
    assert (
        same_possession.next_ydstogo
        == same_possession.next_yardline_100.clip(upper=10).where(
            converted, same_possession.ydstogo - same_possession.yards_gained
        )
    ).all()


def test_down_distance_and_yardline_are_in_range(live_plays):
    snaps = live_plays.dropna(subset="down")
    assert snaps.down.between(1, 4).all()
    assert snaps.yardline_100.between(1, 99).all()
    assert snaps.ydstogo.between(1, snaps.yardline_100).all()


def test_failed_fourth_down_changes_possession(live_plays):
    attempts = live_plays[
        (live_plays.down == 4) & live_plays.play_type.isin(["pass", "run"]) & live_plays.next_down.notna()
    ]
    failed = attempts[attempts.yards_gained < attempts.ydstogo]
    assert len(failed) > 100
    assert (failed.next_posteam == failed.defteam).all()


def test_touchdown_is_followed_by_try_and_kickoff(live_plays):
    touchdowns = live_plays[(live_plays.touchdown == 1) & (live_plays.qtr <= 4)]
    assert (touchdowns.next_posteam == touchdowns.td_team).all()
    assert ((touchdowns.next_play_type == "extra_point") | (touchdowns.next_two_point_attempt == 1)).all()
    tries = live_plays[(live_plays.play_type == "extra_point") & live_plays.next_posteam.notna()]
    assert (tries.next_play_type == "kickoff").all()
    assert (tries.next_posteam == tries.defteam).all()


def test_each_team_receives_one_opening_kickoff(live_plays):
    first_plays = live_plays[live_plays.qtr <= 4].groupby(["game_id", "game_half"]).head(1)
    assert (first_plays.play_type == "kickoff").all()
    assert (first_plays.groupby("game_id").posteam.nunique() == 2).all()
    first_half = first_plays[first_plays.qtr == 1]
    assert (first_half.home_opening_kickoff == (first_half.posteam == first_half.home_team)).all()


def test_clock_and_timeouts_never_increase(live_plays):
    regulation = live_plays[live_plays.qtr <= 4]
    assert regulation.groupby("game_id").game_seconds_remaining.diff().max() == 0
    timeouts = regulation.posteam_timeouts_remaining
    assert timeouts.between(0, 3).all()
    assert timeouts.groupby([regulation.game_id, regulation.game_half, regulation.posteam]).diff().max() == 0


def test_only_a_tied_game_goes_to_overtime(league, live_plays):
    first_plays = live_plays[live_plays.game_half == "Overtime"].groupby("game_id").head(1)
    assert len(first_plays) == league.games.overtime.sum() > 0
    assert (first_plays.score_differential == 0).all()
    assert (league.games[league.games.result == 0].overtime == 1).all()


def test_playoffs_are_single_elimination(league):
    for season in (2022, 2023, 2024):
        games = league.games[(league.games.season == season) & (league.games.game_type != "REG")]
        assert list(games.game_type) == ["DIV"] * 4 + ["CON"] * 2 + ["SB"]
        assert (games.result != 0).all()
        winners = games.home_team.where(games.result > 0, games.away_team)
        subsequent_rounds = games[games.game_type != "DIV"]
        assert sorted([*subsequent_rounds.home_team, *subsequent_rounds.away_team]) == sorted(winners[:-1])


def test_the_last_season_is_in_progress(league):
    games = league.games[league.games.season == 2025]
    assert (games.result.notna() == (games.week <= 9)).all()
    assert games.week.max() == 14
    assert set(league.plays.game_id[league.plays.season == 2025]) == set(games.game_id[games.week <= 9])


@pytest.mark.parametrize(
    "condition",
    [
        "safety == 1",
        "interception == 1 and td_team == defteam",
        "play_type == 'punt' and td_team == defteam",
        "play_type == 'kickoff' and td_team == posteam",
        "sack == 1 and fumble == 1",
        "qb_scramble == 1",
        "two_point_conv_result == 'success'",
        "field_goal_result == 'missed'",
        "punt_blocked == 1",
        "play_type == 'qb_kneel'",
        "play_type == 'qb_spike'",
        "penalty == 1",
    ],
)
def test_league_includes_rare_play_types(live_plays, condition):
    assert len(live_plays.query(condition)) > 0


@pytest.mark.parametrize("seed", range(5))
def test_four_team_league_completes_a_season(seed):
    small_league = simulate_league(seed, seasons=[2024], teams=4, weeks=3)
    assert list(small_league.games.game_type) == ["REG"] * 6 + ["SB"]
    regular = small_league.games[small_league.games.game_type == "REG"]
    assert (pd.concat([regular.home_team, regular.away_team]).value_counts() == 3).all()
    assert small_league.plays.game_id.nunique() == 7


@pytest.mark.parametrize("arguments", [{"teams": 5}, {"teams": 18}, {"seasons": []}, {"weeks": 0}])
def test_invalid_league_size_raises_value_error(arguments):
    with pytest.raises(ValueError, match="A league needs"):
        simulate_league(**arguments)
