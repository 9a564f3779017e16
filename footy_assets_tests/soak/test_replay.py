import shutil

import pandas as pd
import pytest

from footy_assets.storage.home import Home
from footy_assets_tests.home_helpers import backfill, hash_tables, refresh
from footy_assets_tests.source_helpers import SCHEDULE, ReleaseServer, SourceDirectory

pytestmark = pytest.mark.soak
CORRECTED_WEEK, CORRECTION_WEEK = 3, 6


def test_a_season_of_nights_ends_with_the_tables_of_one_backfill(real_data, tmp_path):
    source = SourceDirectory(
        shutil.copytree(real_data / "nflverse", tmp_path / "source", copy_function=shutil.copyfile)
    )
    for season in (2020, 2021, 2023, 2025):
        source.get_pbp_path(season).unlink()
    source.edit(SCHEDULE, lambda games: games[games["season"] <= 2024])
    plays, games = pd.read_parquet(source.get_pbp_path(2024)), pd.read_parquet(source.directory / SCHEDULE)
    corrected_index = plays.index[(plays["week"] == CORRECTED_WEEK) & (plays["play_type"] == "pass")][0]

    def publish(week):
        published = plays[plays["week"] <= week].copy()
        if CORRECTED_WEEK <= week < CORRECTION_WEEK:
            published.loc[corrected_index, "epa"] += 3
        published.to_parquet(source.get_pbp_path(2024), index=False)
        schedule = games.copy()
        schedule.loc[(games["season"] == 2024) & (games["week"] > week), ["result", "home_score", "away_score"]] = None
        schedule.to_parquet(source.directory / SCHEDULE, index=False)

    nightly, backfilled = Home(tmp_path / "nightly"), Home(tmp_path / "backfilled")
    with ReleaseServer(source.directory) as server:
        for week in sorted(plays["week"].unique()):
            publish(week)
            assert refresh(nightly, nflverse=server.address).failures == []
            assert nightly.store.read_table("season_coverage", 2024)["last_week"].item() == week
    assert backfill(backfilled, 2022, 2024, nflverse=source.directory).failures == []
    assert hash_tables(nightly) == hash_tables(backfilled)
