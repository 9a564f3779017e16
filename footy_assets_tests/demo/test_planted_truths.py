import numpy as np
import pandas as pd
import pytest


def get_true_skills(league, plays, role, ids):
    skills = league.skills[league.skills.role == role].set_index(["season", "id"]).skill
    return skills.reindex(pd.MultiIndex.from_arrays([plays.season, ids])).fillna(0).to_numpy()


def assert_slopes_are_one(epa, *skills):
    design = np.column_stack([np.ones(len(epa)), *skills])
    slopes = np.linalg.lstsq(design, epa)[0][1:]
    errors = epa.std() * np.sqrt(np.diag(np.linalg.inv(design.T @ design)))[1:]
    assert (errors < 0.2).all()
    assert (np.abs(slopes - 1) < 3 * errors).all()


def test_passing_skills_are_in_epa_per_play(league):
    plays = league.plays.query("qb_dropback == 1 and two_point_attempt == 0")
    assert_slopes_are_one(
        plays.epa,
        get_true_skills(league, plays, "passer", plays.passer_player_id.fillna(plays.rusher_player_id)),
        get_true_skills(league, plays, "receiver", plays.receiver_player_id),
        -get_true_skills(league, plays, "pass_defense", plays.defteam),
    )


def test_running_skills_are_in_epa_per_play(league):
    plays = league.plays.query("rush == 1 and play_type == 'run'")
    assert_slopes_are_one(
        plays.epa,
        get_true_skills(league, plays, "rusher", plays.rusher_player_id),
        -get_true_skills(league, plays, "rush_defense", plays.defteam),
    )


def test_passer_skill_is_autocorrelated_across_seasons(league):
    passers = league.skills[league.skills.role == "passer"].pivot(index="id", columns="season", values="skill")
    assert 0.7 < passers[2023].corr(passers[2024]) < 0.95


def test_mean_full_swing_distance_equals_planted_leg(league):
    punts = league.punts.merge(league.plays[["game_id", "play_id", "punter_player_id"]])
    swings = punts[~punts.is_pooch].groupby("punter_player_id").distance.mean()
    for leg in (53, 41):
        (punter,) = set(league.punters.player_id[league.punters.leg == leg])
        assert swings[punter] == pytest.approx(leg, abs=1.5)


def test_every_season_has_rookies_backups_and_a_traded_passer(league):
    for season, plays in league.plays.groupby("season"):
        assert (league.rosters.rookie_year[league.rosters.season == season] == season).any()
        assert (plays.groupby("posteam").passer_player_id.nunique() > 1).sum() > 8
        assert (plays.groupby("passer_player_id").posteam.nunique() == 2).sum() == 2


def test_every_credited_player_is_on_the_season_roster(league):
    assert league.players.gsis_id.is_unique
    assert league.players.nfl_id.is_unique
    assert not league.rosters.duplicated(["season", "team", "jersey_number"]).any()
    for season, plays in league.plays.groupby("season"):
        credited_ids = set(plays.filter(like="player_id").stack())
        assert credited_ids <= set(league.rosters.gsis_id[league.rosters.season == season])


def test_epa_telescopes_over_touchdown_drives(league):
    """EPA telescopes, so seven less the rest of the drive's EPA is the EP of the state, whatever came next."""
    plays = league.plays.dropna(subset="down")
    drive = [plays.game_id, plays.drive]
    touchdown_drives = plays[(plays.td_team == plays.posteam).groupby(drive).transform("any")]
    ep = 7 - touchdown_drives.epa[::-1].groupby([touchdown_drives.game_id, touchdown_drives.drive]).cumsum()
    states = ep.groupby(
        [
            touchdown_drives.down,
            touchdown_drives.ydstogo,
            touchdown_drives.yardline_100,
            touchdown_drives.half_seconds_remaining,
        ]
    )
    assert (states.size() > 1).sum() > 20
    assert (states.max() - states.min()).max() < 1e-9


def test_win_probability_is_calibrated(league):
    plays = league.plays.dropna(subset="down")
    has_won = (np.sign(plays.result.where(plays.posteam_type == "home", -plays.result)) + 1) / 2
    assert (has_won - plays.wp).groupby(pd.cut(plays.wp, 5), observed=True).mean().abs().max() < 0.05


def test_game_wpa_sums_to_the_result(league):
    plays = league.plays.groupby("game_id").filter(lambda game: "qb_kneel" not in set(game.play_type))
    games = plays.assign(wpa=plays.wpa.mask(plays.posteam_type == "away", -plays.wpa)).groupby("game_id")
    assert games.ngroups > 20
    assert np.allclose(games.wp.first() + games.wpa.sum(), (np.sign(games.result.first()) + 1) / 2)


def test_xpass_is_the_probability_of_a_dropback(league):
    plays = league.plays[league.plays.play_type.isin(["pass", "run"])].dropna(subset="xpass")
    assert plays.pass_oe.groupby(pd.cut(plays.xpass, 3), observed=True).mean().abs().max() < 2
