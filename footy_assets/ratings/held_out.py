"""Cross-validation of one season's ratings, with folds of whole games."""

from collections.abc import Callable, Mapping

import pandas as pd

from footy_assets.stats.scores import Score, compute_rmse
from footy_assets.stats.splits import assign_game_folds

FOLD_COUNT = 4
_MIN_GAMES = 32  # about two weeks; with fewer, most teams of a held-out game are in no other
BASELINE = "raw mean"

Predictor = Callable[[pd.DataFrame, pd.DataFrame], Mapping[str, pd.Series]]


def score_held_out_games(
    model: str, season: int, plays: pd.DataFrame, predict: Predictor, response: str = "epa", baseline: str = BASELINE
) -> list[Score]:
    """Return the held-out RMSE of `response` in `plays` for each variant of `model`; empty under `_MIN_GAMES` games.

    `predict(train, test)` returns each variant's predictions for `test`, the variant `baseline` among them. A
    "league mean" variant is always added.
    """
    if plays["game_id"].nunique() < _MIN_GAMES:
        return []
    folds = assign_game_folds(plays["game_id"], FOLD_COUNT)
    splits = ((plays[folds != fold], plays[folds == fold]) for fold in range(FOLD_COUNT))
    predicted = pd.concat(
        pd.DataFrame({"league mean": train[response].mean(), **predict(train, test)}) for train, test in splits
    ).loc[plays.index]
    return [
        Score(
            model,
            variant,
            "rmse",
            f"{season}, {FOLD_COUNT} folds by game",
            compute_rmse(plays[response], values),
            len(plays),
            baseline=None if variant in (baseline, "league mean") else baseline,
        )
        for variant, values in predicted.items()
    ]
