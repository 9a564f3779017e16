"""XGBoost for small samples: trees on the margin of a penalized linear model, tuned by cross-validation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import xgboost as xgb
from scipy import special, stats
from sklearn.linear_model import LogisticRegression, Ridge

from footy_assets.stats.splits import assign_game_folds

TargetKind = Literal["multiclass", "regression", "censored"]
CLASS_COUNT = 3
_INNER_FOLDS = 3
_DEPTHS = (1, 3)
_ROUNDS = (5, 15, 30, 60, 150)
_MIN_ROWS_FOR_MAX_ROUNDS = 2000
_PENALTIES = {"multiclass": (1.0, 10.0, 100.0), "regression": (30.0, 300.0, 3000.0), "censored": (0.0,)}
_TREE_PARAMETERS = {"eta": 0.06, "lambda": 10, "min_child_weight": 8, "max_bin": 32, "nthread": 1}
_OBJECTIVES: dict[TargetKind, dict[str, Any]] = {
    "multiclass": {"objective": "multi:softprob", "num_class": CLASS_COUNT},
    "regression": {"objective": "reg:squarederror", "min_child_weight": 30},
    # A normal failure time of exp(yards / SD) is a Tobit model of the yards.
    "censored": {"objective": "survival:aft", "aft_loss_distribution": "normal"},
}


@dataclass(frozen=True)
class TrainingSample:
    """Training rows, with their sample weights and the game ids that define the folds."""

    features: np.ndarray
    target: np.ndarray
    weights: np.ndarray
    games: np.ndarray
    censored: np.ndarray  # True where the target is a lower bound

    def __getitem__(self, rows: np.ndarray) -> "TrainingSample":
        return TrainingSample(**{name: values[rows] for name, values in vars(self).items()})


@dataclass(frozen=True)
class BoostedModel:
    """A linear base model plus boosted trees."""

    kind: TargetKind
    slopes: np.ndarray  # feature, output
    intercepts: np.ndarray
    scale: float  # yards in a unit of the model's output; for a censored target, the residual SD
    trees: np.ndarray  # XGBoost's UBJSON, as bytes

    def predict(self, features: np.ndarray) -> np.ndarray:
        """Return class probabilities (multiclass) or mean yards for each row of `features`."""
        margin = self._booster.inplace_predict(
            features, predict_type="margin", base_margin=self.compute_base_margin(features)
        )
        return special.softmax(margin, axis=1) if self.kind == "multiclass" else margin * self.scale

    def compute_base_margin(self, features: np.ndarray) -> np.ndarray:
        """Return the linear model's margin for `features`, with shape (row, output)."""
        return features @ self.slopes.astype(np.float32) + self.intercepts.astype(np.float32)

    @cached_property
    def _booster(self) -> xgb.Booster:
        return xgb.Booster(model_file=bytearray(self.trees))


def fit_boosted(kind: TargetKind, sample: TrainingSample) -> BoostedModel:
    """Return a model of target type `kind`, fitted to `sample`.

    The linear penalty is selected first, then the tree depth and round count, by cross-validation over the sample's
    games.
    """
    fold = assign_game_folds(sample.games, _INNER_FOLDS, seed=1)
    splits = [(sample[fold != k], sample[fold == k]) for k in np.unique(fold)]
    base_models = {
        penalty: [_fit_base_model(kind, train, penalty) for train, _ in splits] for penalty in _PENALTIES[kind]
    }

    def compute_base_loss(penalty: float) -> float:
        return sum(
            _compute_loss(model, test, model.compute_base_margin(test.features))
            for model, (_, test) in zip(base_models[penalty], splits, strict=True)
        )

    penalty = min(base_models, key=compute_base_loss)
    round_counts = _ROUNDS if len(sample.target) >= _MIN_ROWS_FOR_MAX_ROUNDS else _ROUNDS[:-1]
    losses = {(depth, rounds): 0.0 for depth in _DEPTHS for rounds in round_counts}
    for base_model, (train, test) in zip(base_models[penalty], splits, strict=True):
        test_matrix = xgb.DMatrix(test.features, base_margin=base_model.compute_base_margin(test.features), nthread=1)
        for depth in _DEPTHS:
            trees = _train_trees(base_model, train, depth, max(round_counts))
            for rounds in round_counts:
                margin = trees.predict(test_matrix, output_margin=True, iteration_range=(0, rounds))
                losses[depth, rounds] += _compute_loss(base_model, test, margin)
    base_model = _fit_base_model(kind, sample, penalty)
    trees = _train_trees(base_model, sample, *min(losses, key=losses.__getitem__))
    return BoostedModel(
        kind, base_model.slopes, base_model.intercepts, base_model.scale, np.frombuffer(trees.save_raw("ubj"), np.uint8)
    )


def _fit_base_model(kind: TargetKind, sample: TrainingSample, penalty: float) -> BoostedModel:
    center, feature_sd = sample.features.mean(axis=0), sample.features.std(axis=0) + 1e-3
    standardized, weights = (
        ((sample.features - center) / feature_sd).astype(float),
        sample.weights / sample.weights.mean(),
    )
    scale = 1.0
    if kind == "multiclass":
        # A low-weight pseudo-observation of each class keeps the column of a class that a small fold lacks.
        rows = np.vstack([standardized, np.zeros((CLASS_COUNT, len(center)))])
        fit = LogisticRegression(C=1 / penalty, solver="newton-cholesky")
        fit.fit(rows, np.r_[sample.target, range(CLASS_COUNT)], np.r_[weights, [0.1] * CLASS_COUNT])
        slopes, intercepts = fit.coef_.T, fit.intercept_
    elif kind == "regression":
        fit = Ridge(penalty).fit(standardized, sample.target, weights)
        slopes, intercepts = fit.coef_[:, None], np.array([fit.intercept_])
    else:
        mean, scale = _fit_censored_normal(sample.target, sample.censored)
        slopes, intercepts = np.zeros((len(center), 1)), np.array([mean / scale])
    slopes = slopes / feature_sd[:, None]
    return BoostedModel(kind, slopes, intercepts - center @ slopes, scale, np.zeros(0, np.uint8))


def _fit_censored_normal(values: np.ndarray, censored: np.ndarray) -> tuple[float, float]:
    """Return the maximum likelihood mean and SD of normal `values`, right-censored where `censored` is True."""
    mean, sd = stats.norm.fit(stats.CensoredData.right_censored(values, censored))
    return float(mean), max(float(sd), 1.0)


def _train_trees(base_model: BoostedModel, sample: TrainingSample, depth: int, rounds: int) -> xgb.Booster:
    labels = {"label": sample.target}
    if base_model.kind == "censored":
        lower_bound = np.exp(sample.target / base_model.scale)
        labels = {"label_lower_bound": lower_bound, "label_upper_bound": np.where(sample.censored, np.inf, lower_bound)}
    weights = sample.weights / sample.weights.mean()
    data = xgb.DMatrix(
        sample.features,
        weight=weights,
        base_margin=base_model.compute_base_margin(sample.features),
        nthread=1,
        **labels,
    )
    return xgb.train(_TREE_PARAMETERS | _OBJECTIVES[base_model.kind] | {"max_depth": depth}, data, rounds)


def _compute_loss(model: BoostedModel, test: TrainingSample, margin: np.ndarray) -> float:
    """Return the weighted negative log likelihood of `test` under `margin`, up to a constant."""
    if model.kind == "multiclass":
        return float(-test.weights @ special.log_softmax(margin, axis=1)[np.arange(len(margin)), test.target])
    error = test.target / model.scale - margin.ravel()
    return float(test.weights @ np.where(test.censored, -special.log_ndtr(-error), error**2 / 2))
