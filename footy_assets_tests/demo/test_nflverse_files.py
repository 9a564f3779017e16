import pandas as pd
import pytest

from footy_assets.demo.league import simulate_league
from footy_assets.demo.nflverse_files import write_nflverse
from footy_assets.demo.punt_tracking import write_punt_tracking

PLAYS_FILE = "pbp/play_by_play_2024.parquet"
REFERENCE_FILES = (
    "rosters/roster_2024.parquet",
    "players/players.parquet",
    "schedules/games.parquet",
    "teams/teams_colors_logos.parquet",
)


@pytest.fixture(scope="module")
def nflverse_directory(league, tmp_path_factory):
    nflverse_directory = tmp_path_factory.mktemp("nflverse")
    write_nflverse(league, nflverse_directory)
    return nflverse_directory


@pytest.fixture(scope="module")
def simulated_and_real(nflverse_directory, real_data):
    simulated = pd.read_parquet(nflverse_directory / PLAYS_FILE)
    return simulated, pd.read_parquet(real_data / "nflverse_history" / PLAYS_FILE, columns=list(simulated))


def classify_rows(plays):
    markers = plays.desc.str.extract(r"^(GAME|END GAME|END QUARTER [12]|Timeout)")[0]
    return markers.fillna(plays.play_type).mask(plays.two_point_attempt == 1, "two_point")


def test_file_bytes_are_determined_by_the_seed(tmp_path):
    def write_and_read_files(name, seed):
        small_league = simulate_league(seed, seasons=[2023, 2024], teams=4, weeks=3)
        write_nflverse(small_league, tmp_path / name)
        write_punt_tracking(small_league, tmp_path / name)
        return {path.name: path.read_bytes() for path in (tmp_path / name).rglob("*.*")}

    first = write_and_read_files("first", 1)
    assert first == write_and_read_files("again", 1)
    assert first["play_by_play_2023.parquet"] != write_and_read_files("other", 2)["play_by_play_2023.parquet"]


def test_plays_have_the_real_columns(simulated_and_real, real_data):
    simulated, real = simulated_and_real
    # The reduced file has every column that footy requires, and the full file has the optional ones.
    expected_types = {**real.dtypes, **pd.read_parquet(real_data / "nflverse" / PLAYS_FILE).dtypes}
    assert {name: dtype.kind for name, dtype in simulated.dtypes.items()} == {
        name: dtype.kind for name, dtype in expected_types.items()
    }


@pytest.mark.parametrize("name", REFERENCE_FILES)
def test_reference_files_have_the_real_text_columns(nflverse_directory, real_data, name):
    simulated, real = pd.read_parquet(nflverse_directory / name), pd.read_parquet(real_data / "nflverse" / name)
    assert list(simulated.select_dtypes(object)) == list(real[simulated.columns].select_dtypes(object))


def test_null_pattern_matches_real_data_by_row_type(simulated_and_real):
    simulated, real = (plays.notna().groupby(classify_rows(plays)).mean().stack() for plays in simulated_and_real)
    assert list(simulated[real[real == 0].index].loc[lambda non_null_fraction: non_null_fraction > 0].index) == []
    assert list(simulated[real[real == 1].index].loc[lambda non_null_fraction: non_null_fraction < 1].index) == []


def test_constant_flags_match_real_data_by_row_type(simulated_and_real):
    real = simulated_and_real[1]
    flag_columns = [name for name in real.select_dtypes("number") if real[name].dropna().isin([0, 1]).all()]
    simulated, real = (plays[flag_columns].groupby(classify_rows(plays)).mean().stack() for plays in simulated_and_real)
    constant_flags = real[real.isin([0, 1])]
    assert list(constant_flags[simulated[constant_flags.index] != constant_flags].index) == []


def test_team_and_player_ids_are_disjoint_from_real_ones(league, real_data):
    assert set(league.teams.team_abbr).isdisjoint(
        pd.read_parquet(real_data / "nflverse" / REFERENCE_FILES[3]).team_abbr
    )
    players = pd.read_parquet(real_data / "nflverse" / REFERENCE_FILES[1])
    for column in ("gsis_id", "nfl_id", "display_name"):
        assert set(league.players[column].astype(str)).isdisjoint(players[column])
