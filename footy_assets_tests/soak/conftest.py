import pytest

from footy_assets.storage.home import Home
from footy_assets_tests.cli_runner import run_footy


@pytest.fixture(scope="session")
def one_season(tmp_path_factory, small_league):
    """The small league's 2023, loaded by the command. Backfilling 2024 turns it into `small_home`."""
    home = Home(tmp_path_factory.mktemp("one_season"))
    result = run_footy("backfill", 2023, home=home, nflverse=small_league)
    assert result.returncode == 0, result.stderr
    return home
