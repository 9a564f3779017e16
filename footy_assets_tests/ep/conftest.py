import pytest

from footy_assets.asset_output import AssetOutput
from footy_assets.ep.model import MODEL_FILE
from footy_assets.ep.train import train_model
from footy_assets.storage.home import Home
from footy_assets_tests.ep.synthetic_snaps import simulate_snaps
from footy_assets_tests.home_helpers import store_output


@pytest.fixture(scope="session")
def model():
    return train_model(simulate_snaps(20_000, seed=0)[0])


@pytest.fixture
def home(model):
    """The test's own home, holding that model."""
    home = Home.open()
    store_output(home, "ep_model", AssetOutput(files={MODEL_FILE: model.to_bytes()}))
    return home
