"""Run the closing study's steps without a store, and read and write tracking files."""

import pandas as pd

from footy_assets.closing.features import compute_flight_features
from footy_assets.sources.pass_tracking import ingest_passes, list_season_files
from footy_assets.sources.tracking_files import TrackingSource

SEASON = 2023


def ingest_tracking(source, **options):
    return ingest_passes(SEASON, list_season_files(TrackingSource(source, "FOOTY_PASS_TRACKING"), SEASON), **options)


def compute_features(source):
    tables = ingest_tracking(source).tables
    stored = (tables[name] for name in ("tracked_passes", "release_positions", "flight_frames"))
    return compute_flight_features(*stored).tables["closing_features"]


def read_week(source):
    """Return the first week's three files as frames, for `write_week`."""
    paths = {"input": "train/input_2023_w01.csv", "output": "train/output_2023_w01.csv"}
    return {kind: pd.read_csv(source / path) for kind, path in (paths | {"plays": "supplementary_data.csv"}).items()}


def write_week(week, directory):
    directory.mkdir(exist_ok=True)
    week["plays"].to_csv(directory / "supplementary_data.csv", index=False)
    for kind in ("input", "output"):
        week[kind].to_csv(directory / f"{kind}_2023_w01.csv", index=False)
    return directory
