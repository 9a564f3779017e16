"""Confidence, grades and coaches' records."""

import numpy as np
import pandas as pd
import pytest

from footy_assets.decisions.coaches import DECISION_COLUMNS, summarize_coaches
from footy_assets.decisions.confidence import summarize_advice
from footy_assets.decisions.grading import grade_fourth_downs, grade_two_point_tries


def build_estimates(fit, high_count=0):
    """A fit and 20 refits equal to it, of which `high_count` are 0.1 higher."""
    return np.array([[fit] + [fit + 0.1] * high_count + [fit] * (20 - high_count)])


@pytest.mark.parametrize(
    ("field_goal", "decision", "expected"),
    [
        (build_estimates(0.47), "go", (1, False, 0, "correct")),
        (build_estimates(0.47), "field_goal", (1, False, 0.03, "mistake")),
        (build_estimates(0.47, 3), "field_goal", (0.85, False, 0.03, "mistake")),
        (build_estimates(0.47, 4), "field_goal", (0.8, True, 0.03, "toss_up")),
        (build_estimates(0.47, 4), "go", (0.8, True, 0, "toss_up")),
        (build_estimates(0.498), "field_goal", (1, True, 0.002, "toss_up")),
        # A toss-up between two options does not excuse the third.
        (build_estimates(0.47, 10), "punt", (0.5, True, 0.1, "mistake")),
        (build_estimates(np.nan), "punt", (1, False, 0.1, "mistake")),
        (build_estimates(np.nan), "field_goal", (1, False, np.nan, "toss_up")),
    ],
)
def test_confidence_and_grade_follow_the_refits(field_goal, decision, expected):
    options = {"go": build_estimates(0.5), "field_goal": field_goal, "punt": build_estimates(0.4)}
    row = summarize_advice({}, options, pd.Series([decision])).iloc[0]
    assert row.recommendation == "go"
    assert (row.confidence, bool(row.is_toss_up), row.wp_lost, row.grade) == pytest.approx(expected, nan_ok=True)


def test_coach_is_charged_only_for_mistakes():
    def build_decisions(*rows):
        return pd.DataFrame([(2024, "A", "Coach", *row) for row in rows], columns=DECISION_COLUMNS)

    fourth_downs = build_decisions(
        ("first", "go", "punt", False, "mistake", 0.04),
        ("first", "go", "punt", True, "toss_up", 0.01),
        ("second", "go", "go", False, "correct", 0),
        ("second", "punt", "punt", False, "correct", 0),
    )
    tries = build_decisions(("second", "go", "kick", False, "mistake", 0.02))
    row = summarize_coaches(fourth_downs, tries).tables["coach_decisions"].iloc[0]
    expected = {
        **{"games": 2, "decisions": 5, "confident_decisions": 4, "followed_share": 0.5, "mistakes": 2},
        **{"go_recommended": 2, "go_followed_share": 0.5, "wp_lost": 0.06, "wp_lost_per_game": 0.03},
        **{"wp_lost_per_game_low": 0.03 - 0.01645, "wp_lost_per_game_high": 0.03 + 0.01645},
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected, abs=1e-5)


def test_every_simulated_decision_is_graded_for_its_coach(decision_league, league_plays, models):
    plays = league_plays[(league_plays.season == 2024) & (league_plays.week <= 3)]
    fourth_downs = grade_fourth_downs(plays, decision_league.games, models).tables["fourth_downs"]
    tries = grade_two_point_tries(plays, decision_league.games, models).tables["two_point_tries"]
    play_types = plays.play_type[plays.down == 4].replace({"pass": "go", "run": "go"})
    assert fourth_downs.decision.value_counts().to_dict() == play_types.value_counts().drop("no_play").to_dict()
    assert tries.decision.value_counts().to_dict() == {
        "kick": plays.extra_point_result.count(),
        "go": plays.two_point_conv_result.count(),
    }
    values = fourth_downs[["go_wp", "fg_wp", "punt_wp"]].set_axis(["go", "field_goal", "punt"], axis=1)
    chosen = [values.at[index, decision] for index, decision in fourth_downs.decision.items()]
    assert list(fourth_downs.wp_lost) == pytest.approx(list(values.max(axis=1) - chosen), abs=1e-6)

    coaches = summarize_coaches(fourth_downs, tries).tables["coach_decisions"]
    assert coaches.decisions.sum() == len(fourth_downs) + len(tries)
    assert dict(zip(coaches.team, coaches.coach, strict=True)) == dict(
        zip(plays.home_team, plays.home_coach, strict=True)
    ) | dict(zip(plays.away_team, plays.away_coach, strict=True))


def test_source_without_coaches_kickers_or_weather_is_graded(decision_league, league_plays, models):
    plays = league_plays[league_plays.game_id == league_plays.game_id.iloc[0]]
    plays = plays.assign(home_coach=None, away_coach=None, roof=None).drop(columns=["kicker_player_id", "wind", "temp"])
    rows = grade_fourth_downs(plays, decision_league.games.drop(columns="spread_line"), models).tables["fourth_downs"]
    assert set(rows.coach) == {"Unknown"}
    assert rows.wp_lost.notna().all()


def test_season_without_decisions_has_empty_tables(decision_league, league_plays, models):
    plays = league_plays.head(2)
    fourth_downs = grade_fourth_downs(plays, decision_league.games, models).tables["fourth_downs"]
    tries = grade_two_point_tries(plays, decision_league.games, models).tables["two_point_tries"]
    assert fourth_downs.empty
    assert summarize_coaches(fourth_downs, tries).tables["coach_decisions"].empty
