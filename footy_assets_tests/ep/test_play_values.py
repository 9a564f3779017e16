import numpy as np
import pandas as pd
import pytest

from footy_assets.ep.play_values import PLAY_COLUMNS, evaluate_plays


class LinearEpModel:
    """EP is 0 at the own 20 and rises by 1 every 20 yards, so that expected values are simple arithmetic."""

    def predict_expected_points(self, states):
        return (80 - states.yardline_100.to_numpy(float)) / 20

    def predict_probabilities(self, states):
        probabilities = np.zeros((len(states), 7))
        probabilities[:, 0] = 0.5 + self.predict_expected_points(states) / 14
        probabilities[:, 4] = 1 - probabilities[:, 0]
        return probabilities


def build_snap(team, yardline, play_type="run", score=None, **overrides):
    return {
        "posteam": team,
        "yardline_100": yardline,
        "down": 1,
        "play_type": play_type,
        "next_score": score,
        **overrides,
    }


def build_kickoff(receiver, **overrides):
    return build_snap(receiver, 35, "kickoff", down=None, **overrides)


def build_try(**result):
    return build_snap("A", 15, "extra_point", down=None) | result


def evaluate_rows(*rows, is_complete=False):
    defaults = {"season": 2015, "week": 1, "game_id": "g", "game_half": "Half1", "ydstogo": 10, "next_score": None}
    plays = pd.DataFrame([defaults | row for row in rows]).rename_axis("play_order").reset_index()
    labels = plays[["game_id", "play_order", "next_score"]].assign(is_scoring_play=plays.next_score.notna())
    return evaluate_plays(plays.reindex(columns=PLAY_COLUMNS), labels, LinearEpModel(), is_complete)


TIMEOUT = {"play_type": "no_play", "desc": "Timeout #1 by A at 02:00."}
TRANSITIONS = {
    "a gain is the next snap's EP less this one's": ([build_snap("A", 60), build_snap("A", 40)], [1]),
    "a turnover costs the opponent's EP too": ([build_snap("A", 60, "pass"), build_snap("B", 40)], [-3]),
    "a punt is a change of possession": ([build_snap("A", 70, "punt"), build_snap("B", 90)], [0]),
    "an accepted penalty moves the ball": ([build_snap("A", 60, "no_play"), build_snap("A", 70)], [-0.5]),
    "a touchdown is 7": ([build_snap("A", 20, score="td"), build_kickoff("B")], [4]),
    "a pick six is -7": ([build_snap("A", 20, "pass", "opp_td"), build_kickoff("A")], [-10]),
    "a made field goal is 3": ([build_snap("A", 30, "field_goal", "fg"), build_kickoff("B")], [0.5]),
    "a missed field goal hands over the ball": ([build_snap("A", 30, "field_goal"), build_snap("B", 62)], [-3.4]),
    "a safety is -2": ([build_snap("A", 98, score="opp_safety"), build_kickoff("B")], [-1.1]),
    "the end of a half sets EP to 0": ([build_snap("A", 40), build_kickoff("B", game_half="Half2")], [-2]),
    "overtime does not carry on the fourth quarter": (
        [build_snap("A", 40, game_half="Half2"), build_snap("A", 20, game_half="Overtime")],
        [-2],
    ),
    "one game does not run into the next": ([build_snap("A", 40), build_snap("A", 20, game_id="h")], [-2]),
    "a timeout adds nothing and hides nothing": ([build_snap("A", 60), TIMEOUT, build_snap("A", 40)], [1, 0]),
    "nor does a timeout row that has a down": (
        [build_snap("A", 60), build_snap("B", 5) | TIMEOUT, build_snap("A", 40)],
        [1, 0],
    ),
    "the end of a quarter has no value": (
        [build_snap("A", 60), {"desc": "END QUARTER 1"}, build_snap("A", 40)],
        [1, np.nan],
    ),
    "a kneel in the own half is worth nothing": (
        [build_snap("A", 60, "qb_kneel"), build_snap("A", 61, "qb_kneel")],
        [0, 0],
    ),
    "a kickoff return counts from the season's typical start": ([build_kickoff("A"), build_snap("A", 57)], [1]),
    "a lost onside kick is a turnover": ([build_kickoff("A"), build_snap("B", 54)], [-1.45]),
    "a kickoff can be returned for 7, less its EP": ([build_kickoff("A", score="td"), build_kickoff("B")], [6.85]),
    "a penalty before a try adds nothing": ([build_try(play_type="no_play")], [0]),
    "an extra point is nearly sure": (
        [build_try(extra_point_result="good"), build_try(extra_point_result="failed")],
        [0.06, -0.94],
    ),
    "a long extra point is worth more": ([build_try(extra_point_result="good", yardline_100=30)], [0.26]),
    "a two-point try is 2": ([build_try(play_type="pass", two_point_conv_result="success")], [1.053]),
    "a returned try is -2": ([build_try(extra_point_result="blocked", defteam_score=0, defteam_score_post=2)], [-2.94]),
}


@pytest.mark.parametrize(("rows", "epa"), TRANSITIONS.values(), ids=TRANSITIONS)
def test_transition_has_expected_epa(rows, epa):
    assert evaluate_rows(*rows).own_epa.tolist()[: len(epa)] == pytest.approx(epa, nan_ok=True)


def build_returns(yardline, week):
    return [
        row | {"week": week, "game_id": f"g{week}"} for row in [build_kickoff("A"), build_snap("A", yardline)] * 300
    ]


def test_kickoff_ep_follows_the_seasons_mean_return():
    kickoffs = evaluate_rows(*build_returns(62, week=1), *build_returns(66, week=2), is_complete=True)[::2]
    assert kickoffs.own_ep.mean() == pytest.approx(0.8, abs=0.05)
    assert abs(kickoffs.own_epa.mean()) < 0.05


def test_new_week_does_not_change_earlier_values():
    first_two_weeks = [*build_returns(62, week=1), *build_returns(66, week=2)]
    before, after = evaluate_rows(*first_two_weeks), evaluate_rows(*first_two_weeks, *build_returns(85, week=3))
    pd.testing.assert_frame_equal(before, after[: len(before)])
    assert before.own_ep[600] == pytest.approx(0.9, abs=0.1)  # week 2 is estimated from week 1
