"""From punt tracking to where to aim. The tracking models read no play-by-play, so new games retrain none of them."""

from typing import Any

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ep.model import MODEL_FILE, EpModel
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.orchestration.partitions import SEASONS
from footy_assets.pipeline.inputs import InputContext, file_input, model_input, select_completed_seasons, table_input
from footy_assets.pipeline.source_inputs import previous_table_input, tracking_input
from footy_assets.punting import stored
from footy_assets.punting.conditions import PuntConditions
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.landings import LandingTable
from footy_assets.punting.play_by_play import CONDITION_SEASON_COUNT, PLAY_COLUMNS, RECENT_SEASON_COUNT
from footy_assets.sources.punt_tracking import PUNT_TRACKING_CHECKS, PuntFiles, ingest_punts, list_punt_files
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables import punting as tables
from footy_assets.tables.common import MODEL_SCORES, REJECTED_PLAYS

PUNTS_INPUT = table_input("punts")
POSITIONS_INPUT = table_input("punt_positions", asset="punts")
PLAYS_INPUT = table_input("punt_plays", asset="punt_tracking")
EXECUTION_INPUT = model_input("punter_legs", ExecutionModel, stored.EXECUTION_FILE)
CONDITIONS_INPUT = model_input("punt_conditions", PuntConditions, stored.CONDITIONS_FILE)


def _plot_arrivals(store: ArtifactStore, season: None) -> dict[str, Any]:
    from footy_assets.charts.punting import plot_simulated_arrivals

    return {"Simulated positions at arrival": plot_simulated_arrivals(store.read_table("punt_draws"))}


def _plot_legs(store: ArtifactStore, season: None) -> dict[str, Any]:
    from footy_assets.charts.punting import plot_punter_legs

    return {"Legs": plot_punter_legs(store.read_table("punter_legs"))}


def _plot_aims(store: ArtifactStore, season: None) -> dict[str, Any]:
    from footy_assets.api.aim import load_aim_model
    from footy_assets.charts.punting import plot_paper_figures

    return plot_paper_figures(load_aim_model(store))


def _select_condition_seasons(context: InputContext) -> list[int]:
    return select_completed_seasons(context)[-CONDITION_SEASON_COUNT:]


def _select_recent_seasons(context: InputContext) -> list[int]:
    return sorted(context.store.list_seasons("raw_pbp"))[-RECENT_SEASON_COUNT:]


@validated_asset(
    group_name="punting",
    kinds=["duckdb"],
    partitions_def=SEASONS,
    ins={
        "files": tracking_input("punt_tracking", list_punt_files),
        "stored_moments": previous_table_input("punt_moments", ["old_game_id"], asset="punt_tracking"),
    },
    tables=[tables.PUNT_PLAYS, tables.PUNT_MOMENTS],
    checks=PUNT_TRACKING_CHECKS,
)
def punt_tracking(season: int, files: PuntFiles, stored_moments: pd.DataFrame | None) -> AssetOutput:
    """Big Data Bowl 2022 files from FOOTY_PUNT_TRACKING, reduced to the key moments of each punt."""
    return ingest_punts(season, files, stored_moments)


@validated_asset(
    group_name="punting",
    partitions_def=SEASONS,
    ins={"plays": PLAYS_INPUT, "moments": table_input("punt_moments", asset="punt_tracking")},
    tables=[tables.PUNTS, tables.PUNT_POSITIONS, REJECTED_PLAYS],
    checks={stored.USABLE_CHECK: "At most a quarter of the kicked punts are rejected."},
    warning_checks={
        stored.COVERAGE_CHECK: "Every kind of result has tracked punts, so that weights can stand in for the rest."
    },
)
def punts(season: int, plays: pd.DataFrame, moments: pd.DataFrame) -> AssetOutput:
    """Each tracked punt's snap, landing spot, hang time, result, return and roll, and the players' positions."""
    from footy_assets.punting.punts import build_punts

    return build_punts(season, plays, moments)


@validated_asset(
    group_name="punting",
    kinds=["python", "xgboost"],
    ins={"punts": PUNTS_INPUT, "positions": POSITIONS_INPUT},
    tables=[MODEL_SCORES],
    skip_reason="No punt aims: they need Big Data Bowl 2022 tracking in FOOTY_PUNT_TRACKING, and a backfill of its "
    "seasons.",
)
def punt_outcome_models(punts: pd.DataFrame, positions: pd.DataFrame) -> AssetOutput:
    """Fair catch, return or lands; yards returned; yards rolled. Each is scored before the snap and at arrival."""
    from footy_assets.punting.outcomes import train_outcome_models

    return train_outcome_models(punts, positions)


@validated_asset(
    group_name="punting",
    kinds=["pytorch", "xgboost"],
    ins={"punts": PUNTS_INPUT, "positions": POSITIONS_INPUT},
    tables=[MODEL_SCORES, tables.PUNT_DRAWS],
    plots=_plot_arrivals,
)
def punt_arrival_models(punts: pd.DataFrame, positions: pd.DataFrame) -> AssetOutput:
    """Where everyone is when the ball comes down: XGBoost for the returner, an autoencoder for the others."""
    from footy_assets.punting.arrivals import train_arrival_models

    return train_arrival_models(punts, positions)


@validated_asset(
    group_name="punting",
    kinds=["python", "xgboost"],
    ins={
        "punts": PUNTS_INPUT,
        "positions": POSITIONS_INPUT,
        "plays": PLAYS_INPUT,
        "outcome_models": file_input("punt_outcome_models", stored.MODELS_FILE),
        "arrival_models": file_input("punt_arrival_models", stored.MODELS_FILE),
    },
    tables=[tables.PUNT_FORECASTS, MODEL_SCORES],
)
def punt_simulation(
    punts: pd.DataFrame,
    positions: pd.DataFrame,
    plays: pd.DataFrame,
    outcome_models: bytes,
    arrival_models: bytes,
) -> AssetOutput:
    """The lookup table: the chance of each outcome, and the mean return and roll, by landing spot and hang time."""
    from footy_assets.punting.simulation import simulate_punts

    return simulate_punts(punts, positions, plays, outcome_models, arrival_models)


@validated_asset(
    group_name="punting",
    ins={"punts": PUNTS_INPUT, "plays": PLAYS_INPUT},
    tables=[tables.PUNTER_LEGS],
    plots=_plot_legs,
)
def punter_legs(punts: pd.DataFrame, plays: pd.DataFrame) -> AssetOutput:
    """How far and how consistently the league kicks, by field position, and each punter, pooled toward the league."""
    from footy_assets.punting.legs import measure_legs

    return measure_legs(punts, plays)


@validated_asset(
    group_name="punting",
    ins={"plays": table_input("plays", PLAY_COLUMNS, seasons=_select_condition_seasons), "execution": EXECUTION_INPUT},
    tables=[MODEL_SCORES],
)
def punt_conditions(plays: pd.DataFrame, execution: ExecutionModel) -> AssetOutput:
    """The effects of weather and of the rush, and the rates of blocks, fumbles and penalties, in completed seasons."""
    from footy_assets.punting.condition_fitting import fit_conditions

    return fit_conditions(plays, execution)


@validated_asset(
    group_name="punting",
    ins={
        "plays": table_input("plays", PLAY_COLUMNS, seasons=_select_recent_seasons),
        "players": table_input("players", ["gsis_id", "nfl_id", "display_name"], optional=True),
        "tracked_legs": table_input("punter_legs"),
        "execution": EXECUTION_INPUT,
        "conditions": CONDITIONS_INPUT,
    },
    tables=[tables.RECENT_PUNTER_LEGS, MODEL_SCORES],
)
def recent_punter_legs(
    plays: pd.DataFrame,
    players: pd.DataFrame,
    tracked_legs: pd.DataFrame,
    execution: ExecutionModel,
    conditions: PuntConditions,
) -> AssetOutput:
    """The legs of today's punters, estimated from the play-by-play of the latest three seasons."""
    from footy_assets.punting.recent_legs import estimate_recent_legs

    return estimate_recent_legs(plays, players, tracked_legs, execution, conditions.weather)


@validated_asset(
    group_name="punting",
    ins={
        "punts": PUNTS_INPUT,
        "forecasts": table_input("punt_forecasts", asset="punt_simulation"),
        "table": model_input("punt_simulation", LandingTable, stored.TABLE_FILE),
        "execution": EXECUTION_INPUT,
        "conditions": model_input("punt_conditions", PuntConditions, stored.CONDITIONS_FILE, optional=True),
        "ep_model": model_input("ep_model", EpModel, MODEL_FILE, optional=True),
    },
    tables=[tables.PUNT_AIMS, MODEL_SCORES],
    warning_checks={
        stored.VALUE_CHECK: "On held-out games, predicted EPA is within two standard errors of the real one."
    },
    plots=_plot_aims,
)
def punt_aims(
    punts: pd.DataFrame,
    forecasts: pd.DataFrame,
    table: LandingTable,
    execution: ExecutionModel,
    conditions: PuntConditions | None,
    ep_model: EpModel | None,
) -> AssetOutput:
    """The best aim from every yard line and hash, at four levels of precision."""
    from footy_assets.punting.aims import build_aims

    if conditions is None or ep_model is None:
        return AssetOutput(note="Punt aims need a completed season of play-by-play, as in `footy backfill 2024`.")
    return build_aims(punts, forecasts, table, execution, conditions, ep_model)
