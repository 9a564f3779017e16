"""The projection assets cover the season after the last loaded one, from its roster alone."""

import pandas as pd
import pytest

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.assets.ratings import passer_projections, player_projections
from footy_assets.pipeline.inputs import DBT_STEP, InputContext
from footy_assets.pipeline.materialize import materialize_asset
from footy_assets.storage.home import Home
from footy_assets.tables.nflverse import RAW_ROSTERS
from footy_assets_tests.home_helpers import store_output
from footy_assets_tests.ratings.leagues import simulate_season


@pytest.mark.parametrize(("is_complete", "expected_seasons"), [(True, [2024, 2025]), (False, [2024])])
def test_the_next_season_is_projected_once_the_last_is_complete(tmp_path, is_complete, expected_seasons):
    home, players = Home(tmp_path / "home"), simulate_season(0, weeks=1).players.assign(draft_number=100.0)
    coverage = pd.DataFrame({"season": [2024], "is_complete": is_complete})
    marts = {"season_players": players.assign(season=2024), "season_coverage": coverage}
    store_output(home, DBT_STEP, AssetOutput(marts), 2024)
    roster = players.rename(columns={"player_id": "gsis_id", "name": "full_name"}).assign(season=2025)
    roster = roster.reindex(columns=[column.name for column in RAW_ROSTERS.columns])
    store_output(home, "raw_rosters", AssetOutput({"raw_rosters": roster}), 2025)

    for asset in (passer_projections, player_projections):
        assert not materialize_asset(asset.declaration, InputContext.from_home(home)).errors
        projections = home.store.read_table(asset.declaration.name)
        assert sorted(set(projections["season"])) == expected_seasons
        assert set(projections["week"]) == {0}
