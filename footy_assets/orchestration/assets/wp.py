"""The win probability model, and every play's probability by it."""

from typing import Any

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.pipeline.inputs import InputContext, model_input, select_completed_seasons, table_input
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.tables.wp import PLAY_WIN_PROBABILITIES, WP_CALIBRATION
from footy_assets.wp.model import MODEL_FILE, WpModel
from footy_assets.wp.play_probabilities import compute_play_win_probabilities
from footy_assets.wp.plays import GAME_COLUMNS, PLAY_COLUMNS


def _select_finished_games(games: pd.DataFrame, context: InputContext) -> pd.DataFrame:
    """Return the results and spreads of the season being built, or of the completed seasons.

    The spreads of future games move daily, and must not rebuild anything.
    """
    seasons = [context.season] if context.season else select_completed_seasons(context)
    finished = games[games.season.isin(seasons) & games.result.notna()]
    return finished.reindex(columns=list(GAME_COLUMNS)).reset_index(drop=True)


FINISHED_GAMES = table_input("games", where=_select_finished_games)


def _plot_model(store: ArtifactStore, season: None) -> dict[str, Any]:
    from footy_assets.charts.wp import plot_wp_calibration

    calibration = store.read_table("wp_calibration")
    return {
        "Calibration with the spread": plot_wp_calibration(calibration, "with_spread"),
        "Calibration between even teams": plot_wp_calibration(calibration, "without_spread"),
    }


@validated_asset(
    group_name="win_probability",
    ins={
        "plays": table_input("plays", PLAY_COLUMNS, seasons=select_completed_seasons),
        "games": FINISHED_GAMES,
        "coverage": table_input("game_coverage", ["game_id", "is_score_sound"], seasons=select_completed_seasons),
    },
    tables=[WP_CALIBRATION, MODEL_SCORES],
    plots=_plot_model,
    skip_reason="No win probability model: it needs a completed season. Load one, as in `footy backfill 2024`.",
)
def wp_model(plays: pd.DataFrame, games: pd.DataFrame, coverage: pd.DataFrame) -> AssetOutput:
    """The probability of winning from any game state, with or without a point spread, through overtime.

    It is trained on the completed seasons, so a night's new games do not refit it.
    """
    from footy_assets.wp.fit import fit_wp_model

    return fit_wp_model(plays, games, sorted(coverage.game_id[coverage.is_score_sound.eq(False)]))


@validated_asset(
    group_name="win_probability",
    per_season=True,
    ins={
        "plays": table_input("plays", PLAY_COLUMNS),
        "games": FINISHED_GAMES,
        "model": model_input("wp_model", WpModel, MODEL_FILE),
    },
    tables=[PLAY_WIN_PROBABILITIES],
)
def play_win_probabilities(plays: pd.DataFrame, games: pd.DataFrame, model: WpModel) -> AssetOutput:
    """Win probability before every play, and the probability it added, by footy's own model."""
    return compute_play_win_probabilities(plays, games, model)
