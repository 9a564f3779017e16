"""From pass tracking to the defenders' closing leaderboard. Each season has its own models."""

from typing import Any

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.orchestration.partitions import SEASONS
from footy_assets.pipeline.inputs import InputContext, table_input
from footy_assets.pipeline.source_inputs import previous_table_input, tracking_input
from footy_assets.sources.pass_tracking import SeasonFiles, ingest_passes, list_season_files
from footy_assets.sources.pass_validation import PASS_TRACKING_CHECKS
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables import closing as tables
from footy_assets.tables.common import MODEL_SCORES, REJECTED_PLAYS


@validated_asset(
    group_name="closing",
    kinds=["duckdb"],
    partitions_def=SEASONS,
    ins={
        "files": tracking_input("pass_tracking", list_season_files),
        "stored": previous_table_input("tracked_passes", ["old_game_id"], asset="pass_tracking"),
    },
    tables=[tables.TRACKED_PASSES, tables.RELEASE_POSITIONS, tables.FLIGHT_FRAMES, REJECTED_PLAYS],
    checks=PASS_TRACKING_CHECKS,
)
def pass_tracking(season: int, files: SeasonFiles, stored: pd.DataFrame | None) -> AssetOutput:
    """Big Data Bowl 2026 files from FOOTY_PASS_TRACKING, reduced to each throw and the ball's flight."""
    return ingest_passes(season, files, stored)


@validated_asset(
    group_name="closing",
    per_season=True,
    ins={
        "passes": table_input("tracked_passes", asset="pass_tracking"),
        "release": table_input("release_positions", asset="pass_tracking"),
        "frames": table_input("flight_frames", asset="pass_tracking"),
    },
    tables=[tables.CLOSING_FEATURES],
    warning_checks={"defenders_have_positions": "Nearly every defender is a cornerback, a safety or a linebacker."},
    skip_reason="No pass tracking is loaded, so defenders are not rated. Download Kaggle's NFL Big Data Bowl 2026 "
    "Analytics data, set FOOTY_PASS_TRACKING to its directory or zip, and run `footy backfill 2023`.",
)
def closing_features(passes: pd.DataFrame, release: pd.DataFrame, frames: pd.DataFrame) -> AssetOutput:
    """Each defender's situation at the throw, his arrival time, and his reaction, speed and path."""
    from footy_assets.closing.features import compute_flight_features

    return compute_flight_features(passes, release, frames)


def _plot_residuals(store: ArtifactStore, season: int) -> dict[str, Any]:
    from footy_assets.charts.closing import plot_residuals

    errors = store.read_table("closing_expectations", season, ["season", "ctve"]).dropna()
    return {"Held-out errors": plot_residuals(errors)} if len(errors) else {}


@validated_asset(
    group_name="closing",
    kinds=["xgboost", "scikitlearn"],
    per_season=True,
    ins={"flights": table_input("closing_features")},
    tables=[tables.CLOSING_EXPECTATIONS, MODEL_SCORES],
    plots=_plot_residuals,
)
def arrival_models(season: int, flights: pd.DataFrame) -> AssetOutput:
    """Linear, random forest and XGBoost models of arrival time, compared on held-out games, and yards closed."""
    from footy_assets.closing.expectations import compute_closing_expectations

    return compute_closing_expectations(flights, season)


def _select_tracked(rows: pd.DataFrame, context: InputContext) -> pd.DataFrame:
    """Keep the rows whose first column is an id in the season's flights, so that the others rebuild nothing."""
    id_column = rows.columns[0]
    flights = context.store.get_reference("closing_features", context.season, [id_column], "closing_features").read()
    return rows[rows[id_column].isin(flights[id_column])]


@validated_asset(
    group_name="closing",
    per_season=True,
    ins={
        "expectations": table_input("closing_expectations", asset="arrival_models"),
        "features": table_input("closing_features"),
        "passes": table_input("tracked_passes", asset="pass_tracking"),
        "games": table_input("games", ["old_game_id", "game_id", "game_type"], optional=True, where=_select_tracked),
        "plays": table_input("plays", ["game_id", "play_id", "play_order"], optional=True),
        "players": table_input("players", ["nfl_id", "gsis_id"], optional=True, where=_select_tracked),
    },
    tables=[tables.CLOSING_PLAYS],
)
def closing_plays(
    expectations: pd.DataFrame,
    features: pd.DataFrame,
    passes: pd.DataFrame,
    games: pd.DataFrame,
    plays: pd.DataFrame,
    players: pd.DataFrame,
) -> AssetOutput:
    """Every defender on every tracked pass: CTvE, yards closed over expected and their factors, linked to nflverse."""
    from footy_assets.closing.links import link_flights

    return link_flights(features, expectations, passes, games, plays, players)


def _plot_leaders(store: ArtifactStore, season: int) -> dict[str, Any]:
    from footy_assets.charts.closing import plot_closing_leaders

    leaderboard = store.read_table("closing_leaderboard", season)
    return {"Best closers": plot_closing_leaders(leaderboard)} if leaderboard["rank"].notna().any() else {}


@validated_asset(
    group_name="closing",
    per_season=True,
    ins={"flights": table_input("closing_plays")},
    tables=[tables.CLOSING_LEADERBOARD, tables.CLOSING_SPLITS, tables.CLOSING_PROFILE_SPLITS, MODEL_SCORES],
    plots=_plot_leaders,
)
def closing_leaderboard(season: int, flights: pd.DataFrame) -> AssetOutput:
    """Defenders by position group: pooled ratings with intervals, profiles, and splits by kind of pass."""
    from footy_assets.closing.leaderboard import rate_defenders

    return rate_defenders(flights, season)
