import pandas as pd
import pytest

from footy_assets.closing.expectations import compute_closing_expectations
from footy_assets.closing.links import link_flights
from footy_assets.demo.league import simulate_league
from footy_assets.demo.pass_tracking import write_pass_tracking
from footy_assets.tables.closing import CLOSING_FEATURES
from footy_assets_tests.closing.tracking_helpers import SEASON, compute_features, ingest_tracking, read_week


@pytest.fixture(scope="session")
def small_league():
    return simulate_league(seasons=[SEASON], teams=6, weeks=14)


@pytest.fixture(scope="session")
def tracking(small_league, tmp_path_factory):
    directory = tmp_path_factory.mktemp("pass_tracking")
    write_pass_tracking(small_league, directory, weeks=14)
    return directory


@pytest.fixture
def week(tracking):
    return read_week(tracking)


@pytest.fixture(scope="session")
def features(tracking):
    return compute_features(tracking)[[column.name for column in CLOSING_FEATURES.columns]]


@pytest.fixture(scope="session")
def expectations_output(features):
    return compute_closing_expectations(features, SEASON)


@pytest.fixture(scope="session")
def flights(tracking, features, expectations_output, small_league):
    """closing_plays, linked to the simulated league."""
    plays = small_league.plays[["game_id", "play_id"]].assign(play_order=pd.RangeIndex(len(small_league.plays)))
    return link_flights(
        features,
        expectations_output.tables["closing_expectations"],
        ingest_tracking(tracking).tables["tracked_passes"],
        small_league.games[["old_game_id", "game_id", "game_type"]],
        plays,
        small_league.players[["nfl_id", "gsis_id"]],
    ).tables["closing_plays"]
