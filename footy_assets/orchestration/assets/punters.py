"""Punter ratings, which need no tracking."""

from typing import Any

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ep.model import MODEL_FILE
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.pipeline.inputs import file_input, table_input
from footy_assets.ratings.columns import NAMES, PUNT_COLUMNS
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.tables.punters import PUNTER_RATINGS


def _plot_leaders(store: ArtifactStore, season: int) -> dict[str, Any]:
    from footy_assets.charts.ratings import plot_leaders

    ratings = store.read_table("punter_ratings", season)
    return {"Leaders": plot_leaders(ratings, "rating", "points saved per punt", "Points per punt above par")}


@validated_asset(
    group_name="punting",
    per_season=True,
    ins={
        "plays": table_input("plays", PUNT_COLUMNS),
        "players": table_input("season_players", NAMES),
        "model": file_input("ep_model", MODEL_FILE),
    },
    tables=[PUNTER_RATINGS, MODEL_SCORES],
    plots=_plot_leaders,
)
def punter_ratings(season: int, plays: pd.DataFrame, players: pd.DataFrame, model: bytes) -> AssetOutput:
    """The points that each punter's kicks saved, against what is expected from their yard lines, pooled."""
    from footy_assets.ratings.punters import rate_punters

    return rate_punters(season, plays, players, model)
