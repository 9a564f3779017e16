"""The outcome models of the paper's Table 1: fair catch, return or lands; yards returned; yards rolled."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from footy_assets.asset_output import AssetOutput
from footy_assets.punting import features
from footy_assets.punting.batches import FINAL_FIT, SPLIT, PuntBatch, get_positions, iter_training_masks
from footy_assets.punting.boosting import BoostedModel, TargetKind, TrainingSample, fit_boosted
from footy_assets.punting.bounce import BounceModel, fit_bounce_model
from footy_assets.punting.stored import MODELS_FILE
from footy_assets.stats.scores import Score, compute_log_loss, compute_rmse
from footy_assets.stats.serialization import serialize_arrays
from footy_assets.tables.punting import CHOICES

BASE_RATE, PRE_SNAP, AT_ARRIVAL = "base rate", "pre-snap", "at arrival"
TARGET_KINDS: dict[str, TargetKind] = {
    "punt_outcome": "multiclass",
    "punt_return": "regression",
    "punt_roll": "censored",
}
_MIN_GAMES, _MIN_UNCENSORED_ROLLS = 15, 7


def describe_insufficient_data(punts: pd.DataFrame) -> str:
    """Return the reason that `punts` are too few to train the models, or "" if they suffice."""
    games = punts[punts.outcome.isin(CHOICES)].groupby("outcome").old_game_id.nunique().reindex(CHOICES, fill_value=0)
    uncensored_count = int((punts.is_roll_censored.dropna() == 0).sum())
    if games.min() >= _MIN_GAMES and uncensored_count >= _MIN_UNCENSORED_ROLLS:
        return ""
    return (
        f"{len(punts)} tracked punts are too few to say where to aim. That needs {_MIN_GAMES} games each with a "
        f"fair catch, a return and a punt that lands, and {_MIN_UNCENSORED_ROLLS} rolls that stop by themselves."
    )


def encode_outcomes(punts: pd.DataFrame) -> np.ndarray:
    """Return the index in CHOICES of each of `punts`, or -1 for a muff or a flight out of the field."""
    return pd.Index(CHOICES).get_indexer(punts.outcome)


def compute_runback(punts: pd.DataFrame) -> np.ndarray:
    """Return the yards from the landing spot of each of `punts` to the end of the play, including any bounce."""
    return (punts.end_to_goal - (punts.yardline_100 - punts.distance)).to_numpy()


@threadpool_limits.wrap(1, "blas")  # a fixed summation order makes the fit independent of the core count
def train_outcome_models(punts: pd.DataFrame, positions: pd.DataFrame) -> AssetOutput:
    """Fit the outcome models for each training mask to the tables `punts` and `positions` (`punt_positions`).

    Returns the at-arrival models as a file and the held-out `model_scores` of each feature set, or only a note if there
    are too few punts.
    """
    if note := describe_insufficient_data(punts):
        return AssetOutput(note=note)
    batch = PuntBatch.from_tables(punts, positions)
    feature_sets = {
        PRE_SNAP: features.compute_pre_snap_features(batch),
        AT_ARRIVAL: features.compute_arrival_features(batch, get_positions("arrival", punts, positions)),
    }
    weights, games = punts.weight.to_numpy(), punts.old_game_id.to_numpy()
    # A backward roll out of bounds is not a lower bound on the forward roll.
    censored = ((punts.is_roll_censored == 1) & (punts.roll >= 0)).to_numpy(bool)
    targets = {
        "punt_outcome": (encode_outcomes(punts), encode_outcomes(punts) >= 0),
        "punt_return": (compute_runback(punts), (punts.outcome == "return").to_numpy()),
        "punt_roll": (punts.roll.to_numpy(), (punts.outcome == "lands").to_numpy()),
    }
    arrays: dict[str, Any] = {name: {} for name, _ in iter_training_masks(punts)}
    scores = []
    for model, (target, is_applicable) in targets.items():
        kind = TARGET_KINDS[model]
        predicted = {
            name: np.zeros((len(punts), 3) if kind == "multiclass" else len(punts))
            for name in (BASE_RATE, *feature_sets)
        }
        for fit, is_training in iter_training_masks(punts):
            train, test = is_training & is_applicable, ~is_training & is_applicable
            outcomes = np.eye(len(CHOICES))[target[train]] if kind == "multiclass" else target[train]
            predicted[BASE_RATE][test] = np.average(outcomes, axis=0, weights=weights[train])
            for variant in [AT_ARRIVAL] if fit == FINAL_FIT else feature_sets:
                sample = TrainingSample(feature_sets[variant], target, weights, games, censored & (kind == "censored"))
                fitted = fit_boosted(kind, sample[train])
                if test.any():
                    predicted[variant][test] = fitted.predict(feature_sets[variant][test])
                    if model == "punt_roll":
                        bounce = fit_bounce_model(punts[is_training], fitted.scale)
                        predicted[variant][test] = _compute_censored_roll(bounce, batch[test], predicted[variant][test])
            arrays[fit][model] = asdict(fitted)
        metric, score = ("log_loss", compute_log_loss) if kind == "multiclass" else ("rmse", compute_rmse)
        for variant, values in predicted.items():
            value = score(target[is_applicable], values[is_applicable], weights[is_applicable])
            scores.append(
                Score(
                    model,
                    variant,
                    metric,
                    SPLIT,
                    value,
                    is_applicable.sum(),
                    None if variant == BASE_RATE else BASE_RATE,
                )
            )
    metadata = {f"{s.model} {s.metric}, {s.variant}": round(s.value, 3) for s in scores}
    return AssetOutput(
        {"model_scores": pd.DataFrame(scores)}, {MODELS_FILE: serialize_arrays(arrays)}, metadata=metadata
    )


def load_models(arrays: dict[str, Any]) -> dict[str, BoostedModel]:
    """Return the at-arrival models by name from `arrays`, one fit of the deserialized model file."""
    return {name: BoostedModel(**arrays[name]) for name in TARGET_KINDS}


def _compute_censored_roll(bounce: BounceModel, batch: PuntBatch, uncensored_roll: np.ndarray) -> np.ndarray:
    """Return the mean roll after truncation by the sidelines and goal line, which is comparable to an observed roll."""
    stop, _, probability = bounce.compute_stops(batch.to_goal, batch.across, uncensored_roll)
    return batch.to_goal - np.maximum(stop, 0) @ probability
