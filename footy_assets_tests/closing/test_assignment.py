"""Assignment features and the target's alignment, on formations with known answers."""

import pandas as pd
import pytest

from footy_assets.closing.alignment import classify_target_alignments
from footy_assets.closing.assignment import compute_assignment_features, select_targets

IDS = {"old_game_id": 1, "play_id": 1}
# Position, x and y in the first frame, and the expected alignment. The line of scrimmage is at x = 30.
FORMATION = [
    ("QB", 25, 27, None),
    ("WR", 29.5, 45, "X"),
    ("WR", 28.4, 37, "slot"),
    ("WR", 28.3, 10, "Z"),
    ("TE", 29.3, 22.5, "tight end"),
    ("RB", 24.5, 25, "backfield"),
]


def build_formation():
    release = pd.DataFrame(FORMATION, columns=["position", "snap_x", "snap_y", "expected"])
    return release.assign(**IDS, nfl_id=release.index, is_defender=False)


@pytest.mark.parametrize("target_id", range(1, len(FORMATION)))
def test_target_alignment_follows_the_formation(target_id):
    release = build_formation()
    alignments = classify_target_alignments(release, release.loc[[target_id]])
    assert alignments.target_alignment.tolist() == [release.expected[target_id]]


def test_tracking_stored_without_the_first_frame_has_no_alignment():
    release = build_formation().drop(columns=["snap_x", "snap_y"])
    assert classify_target_alignments(release, release.loc[[1]]).empty


def compute_features(followed_ids):
    players = [("QB", 9, 0), ("WR", 13, 4), ("WR", 10, -2), ("CB", 10, 0), ("CB", 14, 4), ("FS", 30, 0)]
    release = pd.DataFrame(players, columns=["position", "x", "y"]).assign(**IDS, nfl_id=range(6))
    release["is_defender"] = release.nfl_id >= 3
    targets = select_targets(release, release.loc[followed_ids])
    return compute_assignment_features(release.loc[[3]].assign(ball_x=25, ball_y=4), release, targets).iloc[0]


def test_assignment_features_measure_the_target_and_the_nearest_other_receiver():
    assert compute_features(followed_ids=[1, 3]).to_dict() == {
        "target_distance": 5,
        "target_ball_distance": 12,
        "other_receiver_distance": 2,
        "defenders_nearer_target": 1,
        "defenders_nearer_ball": 2,
    }


@pytest.mark.parametrize("followed_ids", [[3], [1, 2, 3]])
def test_play_without_a_single_followed_receiver_has_no_target_features(followed_ids):
    features = compute_features(followed_ids)
    assert features[["target_distance", "target_ball_distance", "defenders_nearer_target"]].isna().all()
    assert features.defenders_nearer_ball == 2
