"""Train and score the outcome model on completed seasons."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.decisions.attempts import label_attempts
from footy_assets.decisions.evaluate import score_outcome_model
from footy_assets.decisions.outcomes import MODEL_FILE
from footy_assets.decisions.train import train_outcome_model
from footy_assets.stats.scores import Score
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.wp.calibration import REFIT_COUNT
from footy_assets.wp.plays import select_live_plays


def fit_decision_model(plays: pd.DataFrame, games: pd.DataFrame) -> AssetOutput:
    """Return the `OutcomeModel` file of `plays` (`attempts.PLAY_COLUMNS`) and `games`, and its held-out scores."""
    attempts = label_attempts(select_live_plays(plays, games))
    if attempts.empty:
        return AssetOutput(note="No decision model: no completed game has a consistent score.")
    return AssetOutput(
        tables={MODEL_SCORES.name: pd.DataFrame(score_outcome_model(attempts), columns=Score._fields)},
        files={MODEL_FILE: train_outcome_model(attempts, REFIT_COUNT).to_bytes()},
    )
