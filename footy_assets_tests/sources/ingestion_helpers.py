"""Run ingestion on files in a test's source directory, without a store."""

import pandas as pd

from footy_assets.settings import Settings
from footy_assets.sources import pbp
from footy_assets.sources.download import SourceFile, fetch_source_file
from footy_assets.storage.parquet import write_table
from footy_assets.tables.catalog import get_all_tables

SEASON = 2023
PBP_FILE_NAME = f"play_by_play_{SEASON}.parquet"


def fetch_file(name):
    return fetch_source_file(name, Settings())


def ingest_season(stored_plays=None, season=SEASON):
    return pbp.ingest_plays(fetch_file(f"pbp/play_by_play_{season}.parquet"), season, stored_plays)


def store_table(output, name, directory):
    """Write table `name` of `output` as the store does, and return the file."""
    path = directory / f"{name}.parquet"
    write_table(output.tables[name], get_all_tables()[name], path)
    return SourceFile("", path, str(path))


def read_stored_table(output, name, directory):
    assert not output.is_blocked, get_failures(output)
    return pd.read_parquet(store_table(output, name, directory).path)


def get_failures(output):
    return {result.check: result.message for result in output.check_results if not result.passed}


def clear_columns(plays, columns, row_mask):
    return plays.assign(**{name: plays[name].mask(row_mask) for name in columns})
