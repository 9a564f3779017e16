import pytest

from footy_assets.demo.league import simulate_league


@pytest.fixture(scope="session")
def league():
    return simulate_league()
