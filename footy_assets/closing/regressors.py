"""The paper's three regression models, and their out-of-fold predictions.

Their hyperparameters were fixed beforehand, and are not tuned on the held-out scores.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

SEED = 0
_MAX_ROWS_PER_TREE = 20_000  # over twice a season's sample; a tree's cost is superlinear in its rows
# Maps training features, training targets and test features to test predictions.
Regressor = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def predict_mean(features: np.ndarray, target: np.ndarray, test_features: np.ndarray) -> np.ndarray:
    """Return the mean of `target` for each row of `test_features`."""
    return np.full(len(test_features), target.mean())


def predict_linear(features: np.ndarray, target: np.ndarray, test_features: np.ndarray) -> np.ndarray:
    """Return the predictions for `test_features` of a least-squares fit of `target` to `features`."""
    from statsmodels.regression.linear_model import OLS

    train_design, test_design = np.insert(features, 0, 1, axis=1), np.insert(test_features, 0, 1, axis=1)
    # Some files copy `dir` into `o`, or have no heights: such a column is linearly dependent on earlier ones.
    is_independent = np.abs(np.linalg.qr(train_design).R.diagonal()) > 1e-6
    return OLS(target, train_design[:, is_independent]).fit().predict(test_design[:, is_independent])


def predict_random_forest(features: np.ndarray, target: np.ndarray, test_features: np.ndarray) -> np.ndarray:
    """Return the predictions for `test_features` of a random forest fitted to `features` and `target`."""
    from sklearn.ensemble import RandomForestRegressor

    sample_fraction = min(0.4, _MAX_ROWS_PER_TREE / len(target))
    forest = RandomForestRegressor(
        50, min_samples_leaf=3, max_features=0.6, max_samples=sample_fraction, random_state=SEED
    )
    return forest.fit(features, target).predict(test_features)


def predict_xgboost(features: np.ndarray, target: np.ndarray, test_features: np.ndarray) -> np.ndarray:
    """Return the predictions for `test_features` of boosted trees fitted to `features` and `target`."""
    import xgboost as xgb

    parameters = {"max_depth": 5, "eta": 0.1, "min_child_weight": 10, "max_bin": 128, "nthread": 1, "seed": SEED}
    trees = xgb.train(parameters, xgb.DMatrix(features, target, nthread=1), num_boost_round=150)
    return trees.inplace_predict(test_features)


REGRESSORS: dict[str, Regressor] = {
    "linear": predict_linear,
    "random_forest": predict_random_forest,
    "xgboost": predict_xgboost,
}


def predict_out_of_fold(
    regressor: Regressor, features: np.ndarray, target: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Return each row's prediction by `regressor`, fitted to the rows of the other `folds`."""

    def predict_fold(fold: int) -> np.ndarray:
        return regressor(features[folds != fold], target[folds != fold], features[folds == fold])

    predicted = np.empty(len(target))
    # One thread for each fit, so that the numbers do not depend on the number of cores.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for fold, values in zip(np.unique(folds), pool.map(predict_fold, np.unique(folds)), strict=True):
            predicted[folds == fold] = values
    return predicted
