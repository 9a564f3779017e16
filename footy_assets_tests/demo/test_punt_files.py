"""The demo's Big Data Bowl 2022 files, read with pandas alone."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from footy_assets.demo.punt_tracking import write_punt_tracking

KEY = ["gameId", "playId"]
ARRIVALS = ["punt_received", "fair_catch", "punt_muffed", "punt_land"]


@pytest.fixture(scope="module")
def files(league, tmp_path_factory):
    directory = tmp_path_factory.mktemp("punts")
    write_punt_tracking(league, directory)
    plays = pd.read_csv(directory / "plays.csv").merge(pd.read_csv(directory / "PFFScoutingData.csv"))
    events = pd.read_parquet(directory / "tracking2024.parquet", filters=[("event", "!=", "None")]).merge(plays)
    forward = np.where(events.playDirection == "right", 1, -1)
    events["downfield"] = forward * (events.x - events.absoluteYardlineNumber)
    events["rightward"] = forward * (160 / 6 - events.y)
    return SimpleNamespace(directory=directory, plays=plays, events=events, ball=events[events.team == "football"])


@pytest.mark.parametrize("name", ["plays.csv", "games.csv", "players.csv", "PFFScoutingData.csv"])
def test_csv_files_have_the_real_columns(files, real_data, name):
    assert set(pd.read_csv(files.directory / name)) == set(pd.read_csv(real_data / "bdb2022" / name, nrows=1))


def test_the_tracking_has_the_real_columns_types_and_events(files, real_data):
    real = real_data / "bdb2022" / "tracking2020.parquet"
    assert pq.read_schema(files.directory / "tracking2024.parquet").equals(pq.read_schema(real))
    assert set(files.events.event) <= set(pq.read_table(real, columns=["event"])["event"].unique().to_pylist())


def test_tracked_punts_match_play_by_play(files, league):
    kicked = files.plays.dropna(subset="kickerId").set_index(KEY)
    punts = league.plays[(league.plays.play_type == "punt") & league.plays.old_game_id.isin(files.plays.gameId)]
    assert 700 <= len(punts) <= 900
    assert list(kicked.index) == list(zip(punts.old_game_id, punts.play_id, strict=True))
    assert list(kicked.kickerId) == list(punts.punter_player_id.map(league.players.set_index("gsis_id").nfl_id))
    assert list(kicked.kickLength.fillna(0)) == list(punts.kick_distance)
    assert list(kicked.specialTeamsResult == "Touchback") == list(punts.touchback == 1)
    assert kicked.specialTeamsResult.nunique() == 7


def test_each_team_has_eleven_players_onside_at_the_snap(files):
    snap = files.events[(files.events.event == "ball_snap") & (files.events.team != "football")]
    is_kicking = (snap.nflId == snap.kickerId).groupby([snap.gameId, snap.playId, snap.team]).transform("any")
    assert (snap.groupby([*KEY, "team"]).nflId.nunique() == 11).all()
    assert snap.downfield[is_kicking].max() < 0.3
    assert snap.downfield[~is_kicking].min() > -0.3
    assert 0.4 < (snap.playDirection == "left").mean() < 0.6


def test_a_catch_is_tracked_at_the_official_length_after_the_hang_time(files):
    caught = files.ball[files.ball.event.isin(["punt_received", "fair_catch"])]
    assert (caught.downfield - caught.kickLength).abs().max() < 1
    flights = caught.merge(files.ball[files.ball.event == "punt"][[*KEY, "frameId"]], on=KEY, suffixes=("", "_kick"))
    assert ((flights.frameId - flights.frameId_kick) / 10 - flights.hangTime).abs().max() < 0.06


def test_a_return_or_a_roll_ends_at_the_net_yards(files):
    ends = files.ball[files.ball.event.isin(["tackle", "punt_downed", "touchdown"])]
    assert (ends.downfield - ends.playResult).abs().max() < 1


def test_kick_direction_is_relative_to_the_punter(files):
    sides = files.ball[files.ball.event.isin(ARRIVALS)].groupby(["kickDirectionIntended", "playDirection"]).rightward
    assert sides.mean()["L"].max() < -10
    assert sides.mean()["R"].min() > 10


def test_a_punt_that_flies_out_or_into_the_end_zone_has_no_arrival_event(files):
    unfielded = files.ball[files.ball.kickContactType.isin(["OOB", "DEZ"])]
    assert set(unfielded.event) == {"ball_snap", "punt", "out_of_bounds", "touchback"}


def test_near_coverage_forces_fair_catches_and_shortens_returns(files):
    catch = files.events[files.events.event.isin(["punt_received", "fair_catch"])]
    coverage = catch[(catch.nflId == catch.kickerId).groupby([catch.gameId, catch.playId, catch.team]).transform("any")]
    pairs = coverage.merge(catch[catch.team == "football"][[*KEY, "x", "y"]], on=KEY, suffixes=("", "_ball"))
    pairs["gap"] = np.hypot(pairs.x - pairs.x_ball, pairs.y - pairs.y_ball)
    nearest = pairs.loc[pairs.groupby(KEY).gap.idxmin()]
    assert (nearest.event[nearest.gap < 4] == "fair_catch").mean() > 0.85
    assert (nearest.event[nearest.gap > 12] == "fair_catch").mean() < 0.1
    assert nearest.gap.corr(nearest.kickReturnYardage, method="spearman") > 0.3


def test_player_speed_is_under_11_yards_per_second(files):
    speeds = pd.read_parquet(
        files.directory / "tracking2024.parquet", columns=["s"], filters=[("team", "!=", "football")]
    )
    assert speeds.s.max() < 11
