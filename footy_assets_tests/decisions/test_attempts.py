"""The decision and the result that are read from real play-by-play."""

import numpy as np
import pandas as pd
import pytest

from footy_assets.decisions.attempts import PLAY_COLUMNS, Result, label_attempts
from footy_assets.decisions.grading import select_fourth_downs
from footy_assets.wp.states import Phase

FOURTH_DOWN = {
    "game_id": "game",
    "game_half": "Half1",
    "phase": Phase.SNAP,
    "posteam": "A",
    "down": 4,
    "ydstogo": 3,
    "yardline_100": 40,
    "half_seconds_remaining": 600,
    "posteam_timeouts_remaining": 3,
    "defteam_timeouts_remaining": 3,
    "score_differential": 0,
    "defteam_score": 0,
    "defteam_score_post": 0,
}
OWN_FIRST_DOWN = {"down": 1, "yardline_100": 25}
OPPONENT_FIRST_DOWN = {"posteam": "B", "down": 1, "yardline_100": 90}
TRY = {"phase": Phase.TRY, "down": None}


def label_play(play, next_play):
    rows = [FOURTH_DOWN | play, FOURTH_DOWN | {"play_type": "qb_kneel", "half_seconds_remaining": 590} | next_play]
    return label_attempts(pd.DataFrame(rows).reindex(columns=[*PLAY_COLUMNS, "phase", "score_differential"]))


@pytest.mark.parametrize(
    ("play_type", "description", "expected"),
    [
        ("punt", "P.One punts 30 yards.", "punt"),
        ("field_goal", "K.One 58 yard field goal is GOOD.", "field_goal"),
        ("pass", "Q.One pass short left to R.One.", "go"),
        ("run", "(Punt formation) Direct snap to R.One. R.One left end.", "go"),
        ("run", "(Punt formation) P.One FUMBLES (Aborted) at A 45.", "punt"),
        ("run", "(Field Goal formation) H.One FUMBLES (Aborted) at B 48.", "field_goal"),
        ("run", "Q.One FUMBLES (Aborted) at B 42.", "go"),
        ("no_play", "Q.One pass incomplete. PENALTY on B, Defensive Pass Interference - No Play.", "go"),
        ("no_play", "P.One punts 30 yards. PENALTY on B, Roughing the Kicker - No Play.", "punt"),
        ("no_play", "K.One 58 yard field goal is No Good. PENALTY on B, Leverage - No Play.", "field_goal"),
        ("no_play", "(Punt formation) PENALTY on B, Encroachment - No Play.", None),
        ("no_play", "PENALTY on B, Defensive Pass Interference, 15 yards - No Play.", None),
        ("qb_kneel", "Q.One kneels.", None),
    ],
)
def test_decision_is_the_option_that_the_team_chose(play_type, description, expected):
    labelled = label_play({"play_type": play_type, "desc": description}, OWN_FIRST_DOWN)
    assert list(labelled.decision) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("play", "next_play", "result", "end_yardline", "is_converted"),
    [
        ({}, OWN_FIRST_DOWN, Result.FIRST_DOWN, 25, 1),
        # The runner gained the line and then lost a fumble.
        ({"yards_gained": 30}, OPPONENT_FIRST_DOWN, Result.STOPPED, 10, 0),
        ({}, {"yardline_100": 50}, Result.REPLAY, 50, np.nan),
        ({"touchdown": 1, "td_team": "A"}, TRY, Result.TOUCHDOWN, np.nan, 1),
        ({"touchdown": 1, "td_team": "B"}, TRY, Result.OPPONENT_TOUCHDOWN, np.nan, 0),
        ({"defteam_score_post": 2}, {"phase": Phase.SAFETY_KICK}, Result.SAFETY, np.nan, 0),
        ({"yards_gained": 3}, {"game_half": "Half2", "down": 1}, Result.UNKNOWN, np.nan, 1),
        # The punting team recovered a muff.
        ({"play_type": "punt"}, OWN_FIRST_DOWN, Result.FIRST_DOWN, 25, np.nan),
    ],
)
def test_result_is_read_from_the_next_play(play, next_play, result, end_yardline, is_converted):
    row = label_play({"play_type": "run"} | play, next_play).iloc[0]
    assert [row.result, row.end_yardline, row.is_converted] == pytest.approx(
        [result, end_yardline, is_converted], nan_ok=True
    )


@pytest.mark.parametrize(("description", "expected_count"), [("P.One punts 30", 0), ("Q.One pass short", 1)])
def test_repeated_kick_is_not_graded_twice(description, expected_count):
    play = {"play_type": "no_play", "desc": f"{description}. PENALTY on A, Offensive Holding - No Play."}
    assert len(select_fourth_downs(label_play(play, {"yardline_100": 50}))) == expected_count


@pytest.mark.parametrize(("lead", "expected_count"), [(5, 0), (2, 1), (-5, 1)])
def test_deliberate_safety_is_not_graded(lead, expected_count):
    clock = {"game_half": "Half2", "half_seconds_remaining": 12}
    play = clock | {"play_type": "run", "defteam_score_post": 2, "score_differential": lead}
    assert len(select_fourth_downs(label_play(play, clock | {"phase": Phase.SAFETY_KICK}))) == expected_count


@pytest.mark.parametrize(
    ("yardline", "description", "expected"),
    [
        (2, "(Pass formation) TWO-POINT CONVERSION ATTEMPT. Q.One rushes. Fumbled snap.", "go"),
        (2, "(Kick formation) TWO-POINT CONVERSION ATTEMPT. H.One rushes left end.", "go"),
        (2, "(Kick formation) TWO-POINT CONVERSION ATTEMPT. H.One rushes. Fumbled snap.", "kick"),
        (15, "(Kick formation) TWO-POINT CONVERSION ATTEMPT. H.One rushes left end.", "kick"),
    ],
)
def test_fumbled_extra_point_is_a_decision_to_kick(yardline, description, expected):
    play = TRY | {"play_type": "run", "two_point_conv_result": "failure", "yardline_100": yardline, "desc": description}
    assert list(label_play(play, {"phase": Phase.KICKOFF, "down": None}).decision) == [expected]
