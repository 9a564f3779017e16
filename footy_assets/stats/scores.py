"""Scores of predictions, and their rows in `model_scores`."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z90 = 1.6448536269514722  # half-width of a 90% normal interval, in standard deviations


class Score(NamedTuple):
    """A row of `model_scores`; `pd.DataFrame(scores)` makes the table."""

    model: str
    variant: str
    metric: str
    split: str
    value: float
    n: int
    baseline: str | None = None
    better: Literal["lower", "higher", "neither"] = "lower"


def compute_rmse(actual: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Return √(Σw(actual − predicted)² / Σw), in the units of `actual`. `weights` default to 1."""
    return float(np.sqrt(_compute_mean(_compute_errors(actual, predicted) ** 2, weights)))


def compute_mae(actual: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Return Σw|actual − predicted| / Σw, in the units of `actual`. `weights` default to 1."""
    return _compute_mean(np.abs(_compute_errors(actual, predicted)), weights)


def compute_r_squared(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return 1 − mean((actual − predicted)²) / var(actual)."""
    return float(1 - compute_rmse(actual, predicted) ** 2 / np.var(np.asarray(actual, dtype=float)))


def compute_log_losses(classes: ArrayLike, probabilities: np.ndarray) -> np.ndarray:
    """Return −log p for each row, in nats. `classes` holds the observed class's column index in `probabilities`."""
    observed_probabilities = probabilities[np.arange(len(probabilities)), np.asarray(classes)]
    return -np.log(np.maximum(observed_probabilities.astype(float), 1e-15))


def compute_log_loss(classes: ArrayLike, probabilities: np.ndarray, weights: ArrayLike | None = None) -> float:
    """Return the mean of `compute_log_losses`, in nats. `weights` default to 1."""
    return _compute_mean(compute_log_losses(classes, probabilities), weights)


def _compute_errors(actual: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    return np.asarray(actual, dtype=float) - np.asarray(predicted, dtype=float)


def _compute_mean(values: np.ndarray, weights: ArrayLike | None) -> float:
    return float(np.average(values, weights=None if weights is None else np.asarray(weights, dtype=float)))
