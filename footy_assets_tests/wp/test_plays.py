import numpy as np
import pandas as pd
import pytest

from footy_assets.wp.evaluate import compute_calibration
from footy_assets.wp.gains import GAINS, fit_gain_effects, predict_gain_probabilities
from footy_assets.wp.play_outcomes import Result, compute_play_outcomes
from footy_assets.wp.play_probabilities import compute_play_win_probabilities
from footy_assets.wp.plays import PLAY_COLUMNS, select_live_plays
from footy_assets.wp.states import Phase

COLUMNS = "game_half half_seconds_remaining posteam play_type down ydstogo yardline_100 posteam_score defteam_score"
ROWS = [
    ("Half1", 1800, "AWAY", "kickoff", None, 0, 35, 0, 0),
    ("Half1", 1800, "AWAY", "run", 1, 10, 75, 0, 0),
    ("Half1", 1765, "AWAY", "no_play", 2, 6, 71, 0, 0),  # a false start
    ("Half1", 1760, "AWAY", "no_play", 2, 11, 76, 0, 0),  # defensive holding
    ("Half1", 1755, "AWAY", "pass", 1, 10, 71, 0, 0),  # intercepted
    ("Half1", 1747, "HOME", "run", 1, 10, 99, 0, 0),  # a safety
    ("Half1", 1742, "AWAY", "kickoff", None, 0, 20, 2, 0),
    ("Half2", 3, None, None, None, 0, None, None, None),
    ("Half2", 3, "HOME", "qb_kneel", 1, 10, 80, 2, 2),
    ("Overtime", 900, "AWAY", "kickoff", None, 0, 35, 2, 2),
    ("Overtime", 895, "AWAY", "punt", 4, 10, 80, 2, 2),
    ("Overtime", 885, "HOME", "field_goal", 1, 10, 20, 2, 2),
    ("Overtime", 880, None, None, None, 0, None, None, None),
]
GAMES = pd.DataFrame({"game_id": ["game"], "result": 3, "spread_line": 2.5})


@pytest.fixture
def plays():
    frame = pd.DataFrame(ROWS, columns=COLUMNS.split())
    frame = frame.assign(
        game_id="game", season=2005, play_order=frame.index + 1, posteam_type=frame.posteam.str.lower()
    )
    return frame.reindex(columns=list(PLAY_COLUMNS))


def compute_table(plays, games, model):
    return compute_play_win_probabilities(plays, games, model).tables["play_win_probabilities"]


def test_live_plays_take_their_context_from_the_game(plays):
    live = select_live_plays(plays.iloc[::-1], GAMES).set_index("play_order")
    assert live.index.tolist() == [1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12]
    assert live.phase[[1, 2, 7, 10]].tolist() == [Phase.KICKOFF, Phase.SNAP, Phase.SAFETY_KICK, Phase.KICKOFF]
    columns = ["posteam_spread", "receive_2h_ko", "outcome"]
    assert live.loc[[5, 6], columns].to_numpy().tolist() == [[-2.5, 0, 0], [2.5, 1, 1]]
    assert live.overtime_possession[[10, 11, 12]].tolist() == [1, 1, 2]


def test_play_outcomes_are_read_from_the_next_state(plays):
    outcomes = compute_play_outcomes(select_live_plays(plays, GAMES)).head(5)
    assert outcomes.yards.tolist() == [4, -5, 5, 70, -1]
    assert outcomes.result.tolist() == [*Result, Result.YARDAGE]
    assert outcomes.keeps_clock_running.tolist() == [True, False, False, False, False]


def test_gain_model_recovers_a_planted_distribution_despite_touchdowns():
    rng = np.random.default_rng(0)
    yardline, gain = rng.integers(1, 60, 40_000), rng.geometric(0.15, 40_000) - 1
    plays = pd.DataFrame({"yardline_100": yardline, "yards": np.minimum(gain, yardline), "weight": 1.0})
    effects = fit_gain_effects(plays.assign(strategy=0, down=1, ydstogo=10))
    open_field, goal_line = predict_gain_probabilities(effects, 0, *np.array([[1, 1], [10, 10], [55, 10]]))
    assert open_field[GAINS >= 10].sum() == pytest.approx(0.85**10, abs=0.02)
    assert goal_line[GAINS == 10].item() == pytest.approx(0.85**10, abs=0.02)
    assert goal_line.sum() == pytest.approx(1)


def test_wpa_of_a_game_sums_to_its_result_less_the_opening_probability(league, model):
    plays, games = league
    table = compute_table(plays, games, model).merge(plays[["game_id", "play_order", "posteam_type"]])
    results = (1 + np.sign(games.set_index("game_id").result.dropna())) / 2
    for name in ("wp", "vegas_wp"):
        totals = (table[f"own_{name}a"] * table.posteam_type.map({"home": 1, "away": -1})).groupby(table.game_id).sum()
        expected = results - table.groupby("game_id")[f"own_home_{name}"].first()
        assert totals.to_dict() == pytest.approx(expected.to_dict())


def test_coin_toss_is_credited_to_the_kickoff_and_markers_have_no_wpa(plays, model):
    table = compute_table(plays, GAMES, model).set_index("play_order")
    assert abs(table.own_wpa[9]) < 0.02
    assert table.own_wp[10] == pytest.approx(0.5, abs=0.05)
    assert table.own_wp[12] + table.own_wpa[12] == pytest.approx(1)
    assert table.own_wpa[[8, 13]].isna().all()
    assert table.own_home_wp[[8, 13]].tolist() == [table.own_home_wp[9], 1]
    assert table.own_home_vegas_wp[1] > 0.5


def test_game_without_a_result_or_a_spread_has_probabilities_but_no_last_wpa(plays, model):
    table = compute_table(plays, GAMES.iloc[:0, :2], model).set_index("play_order")
    assert table.own_vegas_wp.equals(table.own_wp)
    assert table.own_wp.notna()[12]
    assert table.own_wpa.isna()[12]


def test_season_without_live_plays_gives_null_probabilities(plays, model):
    assert compute_table(plays[plays.posteam.isna()], GAMES, model).own_wp.isna().tolist() == [True, True]


def test_calibration_interval_counts_games_and_not_snaps():
    snaps = pd.DataFrame({"game_id": np.repeat(np.arange(20), 50), "outcome": np.repeat([1.0] * 15 + [0.0] * 5, 50)})
    (band,) = compute_calibration(snaps, {"with_spread": np.full(len(snaps), 0.72)}).itertuples()
    # Wilson's 90% interval for 15 successes of 20.
    assert (band.band, band.observed, band.low, band.high) == pytest.approx((0.7, 0.75, 0.5678, 0.8726), abs=1e-4)
