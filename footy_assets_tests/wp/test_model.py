import numpy as np
import pytest

from benchmarks.wp_monotonicity import LINES, measure_violations, sample_states
from footy_assets.errors import NotBuiltError
from footy_assets.stats.serialization import serialize_arrays
from footy_assets.wp import transitions
from footy_assets.wp.fit import fit_wp_model
from footy_assets.wp.grid import YARDLINES
from footy_assets.wp.model import WpModel
from footy_assets.wp.play_outcomes import compute_play_outcomes
from footy_assets.wp.plays import select_live_plays
from footy_assets.wp.scoring_rates import fit_field_goal_rates
from footy_assets.wp.states import OVERTIME, SECOND_HALF, Phase, create_states


def create_late_states(**fields):
    return create_states(half=SECOND_HALF, **fields)


def test_wp_is_monotone_along_every_line(model):
    assert measure_violations(model.predict_wp, sample_states(300)) == pytest.approx(dict.fromkeys(LINES, 0), abs=1e-6)


def test_monotonicity_measure_finds_a_planted_violation():
    violations = measure_violations(lambda states: np.broadcast_to(states.down / 10, states.shape), sample_states(5))
    assert violations == pytest.approx(dict.fromkeys(LINES, 0) | {"down": 0.3})


@pytest.mark.parametrize(
    ("down", "opp_timeouts", "seconds"), [(1, 0, 120), (1, 1, 80), (1, 2, 40), (2, 0, 80), (2, 1, 40), (3, 0, 40)]
)
def test_leader_wins_exactly_when_it_can_kneel_out_the_clock(model, down, opp_timeouts, seconds):
    states = create_late_states(
        lead=1, down=down, opp_timeouts=opp_timeouts, seconds=[seconds, seconds + 40], spread=-7
    )
    can_kneel, cannot_kneel = model.predict_wp(states)
    assert can_kneel > 0.999
    assert cannot_kneel < 0.97


def test_kneel_is_not_safe_at_the_own_goal_line(model):
    assert model.predict_wp(create_late_states(lead=1, seconds=60, opp_timeouts=0, yardline_100=99)) < 0.995


def test_trailer_that_turns_the_ball_over_into_a_kneel_out_loses(model):
    failed = transitions.gain_yards(create_late_states(lead=-1, down=4, seconds=100, timeouts=0), 0)
    assert model.predict_wp(failed) < 0.001


def test_last_kick_is_worth_its_make_probability(model, league):
    outcomes = compute_play_outcomes(select_live_plays(*league)).assign(weight=1.0)
    make_rate = fit_field_goal_rates(outcomes)[YARDLINES == 25].item()
    wp = model.predict_wp(create_late_states(seconds=0, yardline_100=25, lead=[-2, -3, 0]))
    assert wp == pytest.approx([make_rate, make_rate / 2, (1 + make_rate) / 2], abs=0.002)


def test_last_try_takes_the_better_of_one_point_and_two(model):
    tries = create_late_states(phase=Phase.TRY, seconds=0, is_expired=True, season=2023, lead=[-3, -2, -1, 0, 1])
    kick, two_point = model.try_rates.long_extra_point, model.try_rates.two_point
    expected = [0, two_point / 2, max(kick / 2, two_point), (1 + kick) / 2, 1]
    assert model.predict_wp(tries) == pytest.approx(expected, abs=1e-6)


def test_clock_that_cannot_be_stopped_expires(model):
    states = create_late_states(lead=-2, yardline_100=10, seconds=5, is_clock_running=True, timeouts=[0, 1])
    without_timeout, with_timeout = model.predict_wp(states)
    assert without_timeout == 0
    assert with_timeout > 0.85


def test_halftime_is_worth_the_second_half_kickoff(model):
    expired = transitions.run_clock(create_states(seconds=3, lead=3, timeouts=0, receives_kickoff=[1, -1]), 6)
    receiving, kicking = model.predict_wp(create_late_states(phase=Phase.KICKOFF, seconds=1800, lead=[3, -3]))
    assert model.predict_wp(expired) == pytest.approx([receiving, 1 - kicking], abs=1e-6)


def test_favourite_keeps_its_advantage_into_overtime(model):
    last_snap = create_late_states(seconds=1, spread=7, yardline_100=90)
    assert model.predict_wp(last_snap) == pytest.approx(model.predict_wp(transitions.run_clock(last_snap, 6)), abs=0.02)
    assert model.predict_wp(last_snap) > 0.58


def test_first_overtime_possession_is_worth_less_under_each_newer_format(model):
    sudden_death, modified, both_possess = model.predict_wp(create_states(half=OVERTIME, season=[2005, 2015, 2025]))
    assert sudden_death > modified + 0.02 > both_possess + 0.04


def test_ties_need_a_regular_season_clock_that_can_expire(model):
    states = create_states(half=OVERTIME, overtime_possession=3, seconds=[600, 1, 1], is_playoff=[False, False, True])
    early, last_second, playoff = model.predict_tie_probability(states)
    assert 0.01 < early < 0.1
    assert last_second > 0.95
    assert playoff == 0


def test_tie_probability_is_consistent_with_wp(model):
    states = sample_states(500)
    wp, tie = model.predict_wp(states), model.predict_tie_probability(states)
    assert (tie >= 0).all()
    assert (tie / 2 <= np.minimum(wp, 1 - wp) + 1e-9).all()


def test_refits_scatter_around_the_fit(model):
    states = sample_states(200)
    estimates = model.predict_wp_with_refits(states)
    assert estimates[:, 0] == pytest.approx(model.predict_wp(states), abs=1e-6)
    deviations = estimates[:, 1:] - estimates[:, :1]
    assert abs(deviations.mean()) < deviations.std() / 2 < 0.02


def test_prediction_does_not_depend_on_the_batch(model):
    states = sample_states(20_000).replace(is_clock_running=True)
    assert model.predict_wp(states)[-50:].tolist() == model.predict_wp(states[-50:]).tolist()
    assert model.predict_wp(states[:0]).shape == (0,)


def test_missing_or_outdated_model_error_names_the_remedy():
    with pytest.raises(NotBuiltError, match="footy backfill"):
        WpModel.from_bytes(None)
    with pytest.raises(NotBuiltError, match="footy rebuild"):
        WpModel.from_bytes(serialize_arrays({"weights": [1.0]}))


def test_too_few_usable_games_give_a_note_and_no_model(league):
    plays, games = league
    output = fit_wp_model(plays, games, unsound_games=plays.game_id.unique()[3:])
    assert not output.files
    assert "3 usable games" in output.note
