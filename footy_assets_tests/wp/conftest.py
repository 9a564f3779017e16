import pytest

from footy_assets.demo.league import simulate_league
from footy_assets.wp.fit import fit_wp_model
from footy_assets.wp.model import MODEL_FILE, WpModel


@pytest.fixture(scope="session")
def league():
    """The plays and the games of one simulated season of four teams."""
    simulated = simulate_league(seasons=(2023,), teams=4, weeks=6)
    plays = simulated.plays.assign(play_order=simulated.plays.groupby("game_id").cumcount() + 1)
    return plays, simulated.games


@pytest.fixture(scope="session")
def model_output(league):
    return fit_wp_model(*league)


@pytest.fixture(scope="session")
def model(model_output):
    return WpModel.from_bytes(model_output.files[MODEL_FILE])
