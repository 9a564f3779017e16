import numpy as np
import pytest

from footy_assets import best_aim
from footy_assets.api.aim import load_aim_model
from footy_assets.field.geometry import MIDDLE
from footy_assets.punting.play_by_play import PLAY_COLUMNS, select_punts
from footy_assets.punting.rules import SNAP_ACROSS, compute_sideline_crossing


@pytest.fixture(scope="module")
def scores(real_home):
    return real_home.store.read_table("model_scores").set_index(["model", "metric", "variant"]).sort_index().value


def test_weighted_result_counts_match_the_season(real_home):
    punts, plays = real_home.store.read_table("punts"), real_home.store.read_table("punt_plays").query("season == 2020")
    weighted = punts.groupby("result").weight.sum()
    assert weighted.to_dict() == pytest.approx(plays.result.value_counts()[weighted.index].to_dict(), rel=0.03)


def test_the_outcome_models_beat_the_base_rate_on_games_they_never_saw(scores):
    loss, returns = scores["punt_outcome", "log_loss"], scores["punt_return", "rmse"]
    assert loss["pre-snap"] < 0.78 * loss["base rate"]
    assert loss["at arrival"] < 0.5 * loss["base rate"]  # the paper reaches 0.32 of it; see docs/punting.md
    assert returns["at arrival"] < returns["pre-snap"] < returns["base rate"]


def test_the_roll_has_none_of_the_accuracy_that_a_leak_of_the_official_length_gives(scores):
    rolls = scores["punt_roll", "rmse"]
    assert 5 < rolls["at arrival"] < rolls["base rate"]


def test_the_simulation_is_as_good_as_its_baselines(scores):
    energy, loss = scores["punt_positions", "energy_score"], scores["punt_outcome", "log_loss"]
    assert energy["autoencoder"] <= energy["linear-Gaussian"]
    assert loss["simulated"] <= loss["pre-snap"]


def test_predicted_value_matches_the_real_one_in_each_third_of_the_field(scores):
    errors = scores["punt_value", "bias_in_standard_errors"]
    assert len(errors) == 3 and errors.abs().max() < 2


def test_a_pooch_is_steadier_than_a_full_swing_of_49_yards(real_home):
    league = load_aim_model(real_home.store).execution
    assert (league.leg, league.covariances[0, 0, 0] ** 0.5, league.spread) == pytest.approx((48.8, 3.8, 7.1), abs=0.5)


def test_from_the_opponents_40_only_a_precise_punter_should_try_the_corner(real_home):
    perfect, precise, usual = (best_aim("opp 40", epsilon=epsilon, home=real_home.path) for epsilon in (0, 0.1, 1))
    assert (perfect.distance, abs(perfect.across)) == (39.5, MIDDLE)
    assert abs(precise.across) > MIDDLE and precise.chances["out_of_bounds"] > 0.8
    assert abs(usual.across) < 8 and 7 <= 40 - usual.distance <= 12


def test_from_the_own_20_it_is_a_full_swing_toward_the_sideline_and_hang_time_adds_little(real_home):
    aim = best_aim("own 20", home=real_home.path)
    assert aim.flight_length > 48 and abs(aim.across) > 9
    low, high = (best_aim("own 20", hang=seconds, home=real_home.path).epa for seconds in (4, 5))
    assert 0 < high - low < 0.15


def test_from_a_hash_most_deep_punts_are_aimed_at_the_near_sideline(real_home):
    aims = real_home.store.read_table("punt_aims").query("hash == 'left' and epsilon == 1 and yardline_100 > 60")
    assert (aims.across < -9).mean() > 0.75


def test_the_aim_from_the_own_45_gives_about_the_real_rate_of_touchbacks(real_home):
    assert best_aim("own 45", home=real_home.path).chances["touchback"] == pytest.approx(0.17, abs=0.06)


def test_aims_from_inside_the_own_3_are_worth_what_real_punts_from_there_were(real_home):
    model, aims = load_aim_model(real_home.store), real_home.store.read_table("punt_aims")
    plays = real_home.store.get_reference("plays", None, PLAY_COLUMNS, "dbt_models").read()
    punts = select_punts(plays).query("season >= 2015 and yardline_100 >= 98 and not is_nullified")
    values, is_touchdown = model.ep_values, punts.touchdown.eq(1) & punts.td_team.ne(punts.posteam)
    spots = punts.next_to_goal.mask(is_touchdown, 100)
    after = np.select(
        [punts.safety.eq(1), punts.keeps_ball, spots.notna()],
        [values.safety, values.get_recovery_value(spots), values.get_receiving_value(spots)],
        np.nan,
    )
    promised = aims.query("hash == 'middle' and epsilon == 1").set_index("yardline_100").epa
    errors = (punts.yardline_100.map(promised) - (after - values.get_snap_value(punts.yardline_100))).dropna()
    assert abs(errors.mean()) < 2 * errors.sem()


def test_no_stored_aim_is_behind_the_line_or_beyond_the_leg(real_home):
    aims = real_home.store.read_table("punt_aims")
    crossings = compute_sideline_crossing(aims.hash.map(SNAP_ACROSS), aims.distance, aims.across)
    assert crossings.min() > 0 and aims.flight_length.max() <= load_aim_model(real_home.store).execution.leg + 1e-6


def test_cold_shortens_a_punt_and_wind_scatters_it(real_home):
    mild, cold, windy = (
        best_aim("own 20", wind=wind, temp=temp, home=real_home.path) for wind, temp in ((3, 70), (3, 30), (20, 30))
    )
    assert 2 < mild.flight_length - cold.flight_length < 5 and cold.epa < mild.epa
    assert windy.flight_length < cold.flight_length + 0.02
    model = load_aim_model(real_home.store)
    calm, gusty = (model.apply_weather(model.create_league_punter(), None, wind, None) for wind in (3, 20))
    assert gusty.epsilon > 1.2 * calm.epsilon


def test_a_punter_who_entered_the_league_after_the_tracking_has_his_own_leg(real_home):
    assert best_aim("own 20", punter="Ryan Stonehouse", home=real_home.path).flight_length > 51
