"""The expected points model, and every play's value by it."""

from typing import Any

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ep.model import EpModel
from footy_assets.ep.play_values import PLAY_COLUMNS, evaluate_plays
from footy_assets.ep.snaps import SNAP_COLUMNS
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.pipeline.inputs import model_input, select_completed_seasons, table_input
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.tables.ep import EP_CALIBRATION, EP_CURVES, PLAY_VALUES


def _plot_model(store: ArtifactStore, season: None) -> dict[str, Any]:
    from footy_assets.charts.ep import plot_ep_by_yard_line, plot_outcome_calibration, plot_points_calibration

    calibration = store.read_table("ep_calibration")
    return {
        "EP by yard line": plot_ep_by_yard_line(store.read_table("ep_curves")),
        "Calibration of EP": plot_points_calibration(calibration),
        "Calibration of each next score": plot_outcome_calibration(calibration),
    }


@validated_asset(
    group_name="expected_points",
    kinds=["python", "xgboost"],
    ins={
        "plays": table_input("plays", SNAP_COLUMNS, seasons=select_completed_seasons),
        "next_scores": table_input("next_scores", seasons=select_completed_seasons),
        "games": table_input("game_coverage", ["game_id", "is_score_sound"], seasons=select_completed_seasons),
    },
    tables=[EP_CURVES, EP_CALIBRATION, MODEL_SCORES],
    warning_checks={
        "ep_makes_sense": "EP never falls as the offense moves forward, nor rises with the down or the distance."
    },
    plots=_plot_model,
    skip_reason="No EP model: it needs a completed season. Load one, as in `footy backfill 2024`.",
)
def ep_model(plays: pd.DataFrame, next_scores: pd.DataFrame, games: pd.DataFrame) -> AssetOutput:
    """The probabilities of a half's seven next scores, from the down, distance, yard line and clock.

    It is trained on the completed seasons, so a night's new games do not refit it.
    """
    from footy_assets.ep.fit import fit_ep_model

    return fit_ep_model(plays, next_scores, sorted(games.game_id[games.is_score_sound.eq(False)]))


@validated_asset(
    group_name="expected_points",
    per_season=True,
    ins={
        "plays": table_input("plays", PLAY_COLUMNS),
        "next_scores": table_input("next_scores"),
        "coverage": table_input("season_coverage", ["is_complete"]),
        "model": model_input("ep_model", EpModel),
    },
    tables=[PLAY_VALUES],
)
def play_values(plays: pd.DataFrame, next_scores: pd.DataFrame, coverage: pd.DataFrame, model: EpModel) -> AssetOutput:
    """Expected points before every play, and the points it added, by footy's own model."""
    is_complete = bool(coverage.is_complete.eq(True).any())
    return AssetOutput({"play_values": evaluate_plays(plays, next_scores, model, is_complete)})
