"""Scores and calibration of the EP model on held-out games."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from footy_assets.ep.outcomes import OUTCOMES, VALUES, compute_expected_points, encode_outcomes
from footy_assets.stats.scores import Score, compute_log_loss, compute_rmse
from footy_assets.stats.splits import assign_game_folds

MODEL_NAME = "expected_points"
_PRIOR_SNAP_COUNT = 20  # pseudo-counts at the base rate, added to each cell of the baseline's table


def select_test_snaps(snaps: pd.DataFrame) -> tuple[np.ndarray, str]:
    """Return a mask of the `snaps` to hold out, and the split's name.

    The latest season is held out, or a fifth of the games if there is only one season.
    """
    latest_season = snaps.season.max()
    if snaps.season.min() < latest_season:
        return (snaps.season == latest_season).to_numpy(), f"season {latest_season}"
    return assign_game_folds(snaps.game_id, 5) == 0, f"a fifth of {latest_season}'s games"


def compute_scores(
    train_snaps: pd.DataFrame, test_snaps: pd.DataFrame, predictions: Mapping[str, np.ndarray], split: str
) -> Iterator[Score]:
    """Yield the log loss and the RMSE of EP on `test_snaps`, as rows of `model_scores` named `split`.

    `predictions` has each variant's probabilities for `test_snaps`. Two baselines fitted to `train_snaps` are added.
    """
    labels = encode_outcomes(test_snaps)
    for variant, probabilities in {**_predict_baselines(train_snaps, test_snaps), **predictions}.items():
        baseline = "down_and_yardline" if variant in predictions else None
        metrics = {
            "log_loss": compute_log_loss(labels, probabilities),
            "rmse": compute_rmse(VALUES[labels], compute_expected_points(probabilities)),
        }
        for metric, value in metrics.items():
            yield Score(MODEL_NAME, variant, metric, split, value, len(test_snaps), baseline)


def compute_calibration(test_snaps: pd.DataFrame, probabilities: np.ndarray) -> pd.DataFrame:
    """Return `ep_calibration`: the mean predicted and observed values in bins of each probability and of EP."""
    labels = encode_outcomes(test_snaps)
    bins = {
        outcome: _aggregate_bins(probabilities[:, index], labels == index, bins_per_unit=20)
        for index, outcome in enumerate(OUTCOMES)
    }
    bins["points"] = _aggregate_bins(compute_expected_points(probabilities), VALUES[labels], bins_per_unit=2)
    return pd.concat(bins, names=["outcome"]).reset_index()


def _aggregate_bins(predicted: np.ndarray, observed: np.ndarray, bins_per_unit: int) -> pd.DataFrame:
    rows = pd.DataFrame({"predicted": predicted, "observed": observed.astype(float)})
    by_bin = rows.groupby(pd.Series(np.floor(predicted * bins_per_unit) / bins_per_unit, name="band"))
    return by_bin.mean().assign(snaps=by_bin.size())


def _predict_baselines(train_snaps: pd.DataFrame, test_snaps: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return the outcomes' frequencies in `train_snaps`: overall, and by down and five-yard bin of the field."""

    def get_cell_indices(snaps: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return snaps.down.to_numpy(int).clip(1, 4) - 1, snaps.yardline_100.to_numpy(int).clip(0, 99) // 5

    counts = np.zeros((4, 20, len(OUTCOMES)))
    np.add.at(counts, (*get_cell_indices(train_snaps), encode_outcomes(train_snaps)), 1)
    base_rates = (counts.sum(axis=(0, 1)) + 1) / (len(train_snaps) + len(OUTCOMES))
    cell_rates = (counts + _PRIOR_SNAP_COUNT * base_rates) / (counts.sum(axis=2, keepdims=True) + _PRIOR_SNAP_COUNT)
    return {
        "base_rate": np.tile(base_rates, (len(test_snaps), 1)),
        "down_and_yardline": cell_rates[get_cell_indices(test_snaps)],
    }
