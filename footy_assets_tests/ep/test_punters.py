import numpy as np
import pandas as pd
import pytest

from footy_assets.ratings.columns import PUNT_COLUMNS
from footy_assets.ratings.punters import compute_receiving_spots, compute_spot_values, rate_punters

PLAYERS = pd.DataFrame({"player_id": ["p0"], "name": ["Weakest Leg"]})


def simulate_punts(mean_distances, seed=0, punt_count=70):
    """Each punter averages his entry of `mean_distances`, in yards. Half of them always punt from 15 yards deeper."""
    rng = np.random.default_rng(seed)
    punter = np.repeat(np.arange(len(mean_distances)), punt_count)
    punts = {
        "game_id": rng.integers(0, 100, len(punter)).astype(str),
        "punter_player_id": [f"p{number}" for number in punter],
        "yardline_100": rng.integers(62, 82, len(punter)) + 15.0 * (punter % 2),
        "kick_distance": rng.normal(np.asarray(mean_distances)[punter], 8).round().clip(max=60),
    }
    fixed = {"season_type": "REG", "week": 1, "play_type": "punt", "posteam": "A", "return_yards": 0.0}
    return pd.DataFrame(punts | fixed).reindex(columns=PUNT_COLUMNS)


def rate_by_punter(punts, model):
    return rate_punters(2020, punts, PLAYERS, model.to_bytes()).tables["punter_ratings"].set_index("player_id")


def test_the_receivers_spot_comes_from_the_kick_and_the_return():
    punts = pd.DataFrame(
        [(70, 45, 10, 0), (70, 45, None, 0), (40, 40, 0, 1), (40, None, 0, 1), (70, 45, 75, 0), (70, None, 0, 0)],
        columns=["yardline_100", "kick_distance", "return_yards", "touchback"],
    )
    assert compute_receiving_spots(punts).tolist() == pytest.approx([65, 75, 80, 80, 0, np.nan], nan_ok=True)


def test_a_return_touchdown_gives_up_seven_and_a_pin_less_than_a_touchback(model):
    touchdown, touchback, pinned = compute_spot_values(np.array([0.0, 80, 99]), 2020, model)
    assert touchdown == 7 > touchback > pinned


def test_planted_distances_are_recovered_regardless_of_field_position(model):
    mean_distances = np.linspace(39, 47, 32)
    table = rate_by_punter(simulate_punts(mean_distances), model).loc[[f"p{number}" for number in range(32)]]
    assert np.corrcoef(mean_distances, table.rating)[0, 1] > 0.85
    assert abs(table.rating[::2].mean() - table.rating[1::2].mean()) < 0.05
    assert table.rating.std() < table.raw.std()
    assert table.high["p0"] < 0 < table.low["p31"]
    assert table["name"].tolist()[:2] == ["Weakest Leg", "p1"]


def test_intervals_of_equal_punters_include_zero(model):
    table = rate_by_punter(simulate_punts([43] * 32), model)
    assert ((table.low < 0) & (table.high > 0)).all()


def test_blocks_and_playoff_punts_do_not_count(model):
    punts = simulate_punts([40, 43, 46])
    others = [punts[:9].assign(punt_blocked=1, kick_distance=0), punts[:9].assign(season_type="POST")]
    pd.testing.assert_frame_equal(rate_by_punter(pd.concat([punts, *others]), model), rate_by_punter(punts, model))


def test_a_season_of_a_few_punts_gets_a_note(model):
    assert "too few" in rate_punters(2020, simulate_punts([43, 44], punt_count=1), PLAYERS, model.to_bytes()).note


def test_a_punter_with_one_punt_has_a_rating_and_no_rank(model):
    punts = simulate_punts([40, 43, 46])
    table = rate_by_punter(pd.concat([punts, punts[:1].assign(punter_player_id="kicker", kick_distance=60)]), model)
    assert table["rank"].isna().to_dict() == {"kicker": True, "p0": False, "p1": False, "p2": False}
