"""The estimates from play-by-play, against planted values."""

import numpy as np
import pandas as pd
import pytest

from footy_assets.errors import InputError
from footy_assets.punting.condition_fitting import fit_conditions
from footy_assets.punting.conditions import PuntConditions, WeatherModel
from footy_assets.punting.play_by_play import select_full_swings, select_punts
from footy_assets.punting.recent_legs import estimate_recent_legs
from footy_assets.punting.roster import PunterRoster
from footy_assets.punting.stored import CONDITIONS_FILE, ROSTER_FILE
from footy_assets.tables.punting import KICKED_RESULTS
from footy_assets_tests.punting.synthetic_data import make_execution_model

EXECUTION = make_execution_model(official_excess=dict.fromkeys(KICKED_RESULTS, 0) | {"Downed": 7}, last_season=2020)
# From the own 30, 45 yards and a return of 5, so the receivers start at their 30.
DEFAULT_PUNT = {
    **dict.fromkeys(("punt_blocked", "touchback", "penalty", "touchdown", "safety"), 0.0),
    **{"season": 2024, "week": 1, "game_half": "Half1", "play_type": "punt", "posteam": "KC", "td_team": None},
    **{"punter_player_id": "P0", "punter_player_name": "A.Punter", "desc": "A.Punter punts 45 yards to LV 25."},
    **{"down": 4.0, "yardline_100": 70.0, "kick_distance": 45.0, "return_yards": 5.0},
    **{"roof": "outdoors", "wind": 5.0, "temp": 60.0},
    **{"next_posteam": "LV", "next_down": 1.0, "next_yardline_100": 70.0},
}


def make_plays(overrides):
    """Return plays with a punt for each of `overrides`, each followed by the snap that its `next_` columns give."""
    punts = pd.DataFrame([DEFAULT_PUNT | row for row in overrides])
    punts = punts.assign(game_id=punts.index // 8, play_order=2 * punts.index)
    following = {name: punts.pop(f"next_{name}") for name in ("posteam", "down", "yardline_100")}
    play_types = np.where(following["down"].isna(), "kickoff", "run")
    snaps = punts.assign(**following, play_type=play_types, desc="", play_order=punts.play_order + 1)
    return pd.concat([punts, snaps], ignore_index=True)


def fit(overrides):
    output = fit_conditions(make_plays(overrides), EXECUTION)
    return PuntConditions.from_bytes(output.files[CONDITIONS_FILE]), output.tables["model_scores"]


def test_results_are_read_from_descriptions_and_rolls_are_removed_from_flights():
    descriptions = {
        "Return": "punts 45 yards to LV 25, Center-B.Snap. C.Back pushed ob at LV 30. FUMBLES, ball out of bounds.",
        "Fair Catch": "punts 45 yards to LV 25, Center-B.Snap, fair catch by C.Back.",
        "Downed": "punts 45 yards to LV 25, Center-B.Snap, downed by KC-D.Gunner.",
        "Out of Bounds": "punts 45 yards to LV 25, Center-B.Snap, out of bounds.",
        "Muffed": "punts 45 yards to LV 25, Center-B.Snap. C.Back MUFFS catch, and recovers at LV 25.",
    }
    rows = [*({"desc": text} for text in descriptions.values()), {"touchback": 1, "kick_distance": np.nan}]
    swings = select_full_swings(select_punts(make_plays(rows)), EXECUTION)
    assert swings.result.tolist() == [*descriptions, "Touchback"]
    assert swings.flight.tolist() == [45, 45, 38, 45, 45, 70]


def test_event_rates_and_yards_are_counted_from_the_next_snap():
    block = {"punt_blocked": 1, "kick_distance": 0, "return_yards": 0, "desc": "punt is BLOCKED"}
    fair_catch = {"desc": "punts 45 yards, fair catch", "return_yards": 0, "next_yardline_100": 75}
    conditions, _ = fit(
        [{}] * 39
        + [{"penalty": 1, "next_yardline_100": 80}] * 10
        + [{"desc": "punts 45 yards. FUMBLES", "next_posteam": "KC", "next_yardline_100": 30}]
        + [fair_catch] * 45
        + [fair_catch | {"desc": "punts 45 yards. MUFFS catch", "next_posteam": "KC"}]
        + [block | {"next_yardline_100": 18}] * 3
        + [block | {"touchdown": 1, "td_team": "LV", "next_down": np.nan}]
        + [{"play_type": "no_play", "penalty": 1, "next_posteam": "KC", "next_yardline_100": 55}]
        + [{"play_type": "no_play", "penalty": 1, "next_posteam": "KC", "next_down": 4, "next_yardline_100": 75}]
    )
    events = conditions.events
    assert (events.block_rate, events.block_touchdown_rate, set(events.block_losses)) == (0.04, 0.25, {12})
    assert (events.return_fumble_rate, events.penalty_rates.tolist()) == (0.02, [0, 0.2])
    assert set(events.penalty_yards[1]) == {-10}
    assert (events.first_down_penalty_rate, events.first_down_penalty_yards) == (1 / 102, 15)


def test_planted_rush_effects_are_recovered():
    rushed = {"yardline_100": 99, "kick_distance": 42, "return_yards": 9}
    conditions, _ = fit([{"yardline_100": 85}] * 1000 + [rushed] * 950 + [rushed | {"punt_blocked": 1}] * 50)
    events = conditions.events
    effects = (events.rush_flight_yards, events.rush_return_yards, events.rush_block_rate)
    assert effects == pytest.approx((-3, 4, 0.05), rel=0.05)


def test_planted_weather_effects_are_recovered_and_a_dome_punters_leg_is_not_one():
    rng = np.random.default_rng(0)
    punter, wind, temp = rng.integers(0, 2, 8000), rng.uniform(0, 20, 8000), rng.uniform(20, 90, 8000)
    is_indoors = rng.random(8000) < np.where(punter, 0.7, 0.1)
    wind, temp = np.where(is_indoors, 0, wind), np.where(is_indoors, 70, temp)
    yards = rng.normal(42 + 5 * punter - 0.15 * wind + 0.08 * temp, np.sqrt(25 + 2 * wind))
    columns = {"punter_player_id": punter, "kick_distance": yards, "roof": np.where(is_indoors, "dome", "outdoors")}
    conditions, scores = fit(pd.DataFrame(columns).assign(wind=wind, temp=temp).to_dict("records"))
    means, variances = conditions.weather.predict([False, False, False, True], [0, 20, 0, 25], [70, 70, 30, 10])
    assert means[1:] - means[0] == pytest.approx([-3, -3.2, 0], abs=0.7)
    assert variances[1] - variances[0] == pytest.approx(40, abs=8)
    assert scores.value.is_monotonic_decreasing and len(scores) == 2


def test_wind_never_lengthens_the_mean_punt():
    conditions, _ = fit([{"wind": 0, "kick_distance": 44}, {"wind": 20, "kick_distance": 46}] * 20)
    assert conditions.weather.predict(False, 20, 60)[0] == 0


@pytest.mark.parametrize("overrides", [{"wind": np.nan}, {"roof": "dome"}, {"play_type": "run"}])
def test_plays_with_no_weather_or_no_punts_give_no_effects(overrides):
    conditions, _ = fit([overrides] * 3)
    assert conditions.weather.predict(False, 25, 10) == (0, 0) and conditions.events.block_rate == 0


@pytest.fixture(scope="module")
def recent_legs():
    rng = np.random.default_rng(0)
    seasons = (2024, 2024, 2020, 2024, 2024, 2024)
    rows = [
        {"punter_player_id": f"P{index}", "season": seasons[index], "kick_distance": rng.normal(leg, 6)}
        for _ in range(120)
        for index, leg in enumerate((52, 44, 48, 48, 46, 50))
    ]
    rows.append({"punter_player_id": "P9", "punter_player_name": "K.Icker", "kick_distance": 25})
    names = ["Al Strong", "Bo O'Weak", "Cy Old", "Di Strong-Leg", "Ed Short", "Flo Long"]
    players = pd.DataFrame({"gsis_id": [f"P{index}" for index in range(6)], "nfl_id": range(6), "display_name": names})
    tracked = pd.DataFrame({"nfl_id": [0, 2, 77], "name": ["Al Strong", "Cy Old", "Gil Retired"]})
    tracked = tracked.assign(leg=40.0, hang_time=4.8, spread=6.0)
    output = estimate_recent_legs(make_plays(rows), players, tracked, EXECUTION, WeatherModel())
    return output.tables["recent_punter_legs"].set_index("player_id"), PunterRoster.from_bytes(
        output.files[ROSTER_FILE]
    )


def test_planted_legs_are_recovered_and_one_punt_is_pooled_toward_the_league(recent_legs):
    legs, _ = recent_legs
    assert legs.leg[["P0", "P1"]].tolist() == pytest.approx([52, 44], abs=1.65)  # three standard errors
    assert legs.low["P0"] > legs.high["P1"] and legs.leg["P9"] > (25 + 48) / 2 and legs.name["P9"] == "K.Icker"
    assert legs.hang_time[["P0", "P1"]].tolist() == [4.8, EXECUTION.hang_time]


@pytest.mark.parametrize(
    ("query", "name", "source"),
    [
        ("al strong", "Al Strong", "play-by-play"),
        ("oweak", "Bo O'Weak", "play-by-play"),
        ("P2", "Cy Old", "tracking"),
        ("77", "Gil Retired", "tracking"),
    ],
)
def test_a_punter_is_found_once_with_his_latest_source(recent_legs, query, name, source):
    _, roster = recent_legs
    index = roster.find_index(query)
    assert (roster.name[index], roster.source[index]) == (name, source)


@pytest.mark.parametrize(("query", "message"), [("strong", "could be"), ("Retird", "Gil Retired"), (" ", "No punter")])
def test_an_ambiguous_or_unknown_punter_is_an_error(recent_legs, query, message):
    with pytest.raises(InputError, match=message):
        recent_legs[1].find_index(query)
