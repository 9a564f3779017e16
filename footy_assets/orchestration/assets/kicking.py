"""The field goal model and kicker ratings."""

from typing import Any

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.kicking.kicks import PLAY_COLUMNS
from footy_assets.kicking.model import MODEL_FILE, FieldGoalModel
from footy_assets.kicking.ratings import rate_kickers
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.pipeline.inputs import model_input, select_completed_seasons, table_input
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.tables.kicking import KICKER_RATINGS


def _plot_model(store: ArtifactStore, season: None) -> dict[str, Any]:
    from footy_assets.charts.kicking import plot_field_goal_probability

    model = FieldGoalModel.from_bytes(store.read_file("field_goal_model", MODEL_FILE))
    return {"Probability by distance": plot_field_goal_probability(model)}


def _plot_leaders(store: ArtifactStore, season: int) -> dict[str, Any]:
    from footy_assets.charts.kicking import plot_kicker_leaders

    return {"Leaders": plot_kicker_leaders(store.read_table("kicker_ratings", season))}


@validated_asset(
    group_name="kicking",
    ins={"plays": table_input("plays", PLAY_COLUMNS, seasons=select_completed_seasons)},
    tables=[MODEL_SCORES],
    plots=_plot_model,
    skip_reason="No field goal model: it needs a completed season. Load one, as in `footy backfill 2024`.",
)
def field_goal_model(plays: pd.DataFrame) -> AssetOutput:
    """The probability of a field goal or extra point, from the distance, era, weather, altitude and kicker.

    It is trained on the completed seasons, so a night's new games do not refit it.
    """
    from footy_assets.kicking.evaluation import train_field_goal_model

    return train_field_goal_model(plays)


@validated_asset(
    group_name="kicking",
    per_season=True,
    ins={
        "plays": table_input("plays", PLAY_COLUMNS),
        "players": table_input("season_players", ["player_id", "name"]),
        "model": model_input("field_goal_model", FieldGoalModel, MODEL_FILE),
    },
    tables=[KICKER_RATINGS],
    plots=_plot_leaders,
)
def kicker_ratings(season: int, plays: pd.DataFrame, players: pd.DataFrame, model: FieldGoalModel) -> AssetOutput:
    """Each kicker's field goal probability above the average kicker's, pooled with his earlier seasons."""
    return rate_kickers(season, plays, players, model)
