import pandas as pd
import pytest

from footy_assets.sources import pbp
from footy_assets.sources.download import SourceFile
from footy_assets_tests.sources.ingestion_helpers import PBP_FILE_NAME, SEASON, read_stored_table


@pytest.fixture(scope="session")
def stored_plays(small_league, tmp_path_factory):
    """raw_pbp of the small league's unmodified season. Tests only read it."""
    output = pbp.ingest_plays(SourceFile("", small_league / "pbp" / PBP_FILE_NAME, PBP_FILE_NAME), SEASON)
    return read_stored_table(output, "raw_pbp", tmp_path_factory.mktemp("stored"))


@pytest.fixture
def source_plays(source):
    """The rows of the season's source file."""
    return pd.read_parquet(source.get_pbp_path(SEASON))
