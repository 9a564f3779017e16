"""Train in three stages: a spline logit, XGBoost trees on its logits, and a distillation back into the logit.

The trees recover structure that the first logit's ridge penalty removed, but they are step functions and are not
monotonic. The distillation keeps that structure, under the monotonicity penalty.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xgboost as xgb
from threadpoolctl import threadpool_limits

from footy_assets.ep.basis import compute_basis
from footy_assets.ep.dispersion import compute_dispersion_basis
from footy_assets.ep.last_play import PRIOR_KICK_WEIGHTS, compute_kick_basis
from footy_assets.ep.logit import fit_logit
from footy_assets.ep.model import EpModel
from footy_assets.ep.monotonicity import (
    MONOTONICITY_TOLERANCE,
    build_monotonicity_penalty,
    build_timeout_constraints,
    list_boundary_contexts,
    measure_monotonicity_violation,
)
from footy_assets.ep.outcomes import OUTCOMES, encode_outcomes, softmax
from footy_assets.ep.states import ModelInputs, build_model_inputs, compute_season_age

# Chosen on held-out seasons before 2024.
HALF_LIFE_YEARS = 6  # of an older season's sampling rate
RIDGE = 30.0
TREE_PARAMETERS = {"max_depth": 3, "learning_rate": 0.1, "min_child_weight": 300, "max_bin": 64}
BOOSTING_ROUNDS = 8
DISTILLATION_RIDGE = 10.0
DISTILLATION_SAMPLE_SIZE = 40_000  # the trees' probabilities have no label noise, so a sample of the snaps is enough
PENALTY_STRENGTH = 0.03  # per distillation state
KICK_RIDGE = 4.0
_MAX_DISTILLATION_ROUNDS = 6


@dataclass(frozen=True)
class TrainingStages:
    """The result of each stage. Only `final` is stored."""

    logit: EpModel
    trees: xgb.Booster
    final: EpModel

    def predict_probabilities(self, states: pd.DataFrame) -> dict[str, np.ndarray]:
        """Return each stage's probabilities for `states`, keyed by its `variant` in `model_scores`."""
        logit = self.logit.predict_probabilities(states)
        features = np.column_stack(list(build_model_inputs(states, self.logit.seasons).values()))
        trees = self.trees.inplace_predict(features, base_margin=np.log(logit + 1e-30))
        return {"smooth_logit": logit, "logit_and_trees": trees, "final": self.final.predict_probabilities(states)}


def train_model(snaps: pd.DataFrame) -> EpModel:
    """Return the final model of `snaps`, the result of `select_training_snaps`."""
    return train_stages(snaps).final


def train_stages(snaps: pd.DataFrame) -> TrainingStages:
    """Return all three stages, fitted to `snaps`, the result of `select_training_snaps`."""
    seasons = tuple(sorted(int(season) for season in snaps.season.unique()))
    snaps = sample_snaps(snaps)
    inputs, labels = build_model_inputs(snaps, seasons), encode_outcomes(snaps)
    basis = compute_basis(inputs)
    # One BLAS thread makes the sums independent of the core count, and these matrices are too narrow to gain from more.
    with threadpool_limits(1, user_api="blas"):
        targets = np.eye(len(OUTCOMES), dtype=np.float32)[:, labels]
        weights = fit_logit(basis, targets, RIDGE, constraints=build_timeout_constraints(len(basis)))
        margins = (weights.astype(np.float32) @ basis).T
        matrix = xgb.DMatrix(np.column_stack(list(inputs.values())), labels, base_margin=margins, nthread=2)
        objective = {"objective": "multi:softprob", "num_class": len(OUTCOMES), "nthread": 2}
        trees = xgb.train(TREE_PARAMETERS | objective, matrix, BOOSTING_ROUNDS)
        sample = np.sort(np.random.default_rng(0).permutation(len(snaps))[:DISTILLATION_SAMPLE_SIZE])
        teacher_probabilities = softmax(np.ascontiguousarray(trees.predict(matrix, output_margin=True)[sample].T))
        logit = EpModel(weights, seasons)
        final = _fit_monotonic_model(logit, basis[:, sample], teacher_probabilities)
        kick_weights = _fit_kick_weights(inputs, snaps.is_kick_made.to_numpy(np.float32))
        dispersion_weights = _fit_dispersion_weights(inputs, targets, final.weights.astype(np.float32) @ basis)
    final = replace(final, kick_weights=kick_weights, dispersion_weights=dispersion_weights)
    return TrainingStages(logit, trees, final)


def sample_snaps(snaps: pd.DataFrame) -> pd.DataFrame:
    """Return the `snaps` to fit: none with a stuck clock, and each other with probability ½^(age / half-life).

    Snaps of one drive share their label, so sampling loses little against weighting, and it bounds the training time.
    """
    season = snaps.season.to_numpy(int)
    sampling_rate = 0.5 ** (compute_season_age(season, np.unique(season).tolist()) / HALF_LIFE_YEARS)
    is_sampled = np.random.default_rng(0).random(len(snaps)) < sampling_rate
    # If most clocks are stuck, as with 1999 alone, the rest are the drives' first downs, too few to fit the others.
    return snaps[is_sampled & (~snaps.is_clock_stuck | (snaps.is_clock_stuck.mean() > 0.5))]


def _fit_kick_weights(inputs: ModelInputs, is_made: np.ndarray) -> np.ndarray:
    """Return the weights of the field goal logit. `is_made` is NaN for a state of `inputs` that had no attempt."""
    rows = np.flatnonzero(~np.isnan(is_made))
    if not len(rows):
        return PRIOR_KICK_WEIGHTS
    basis = compute_kick_basis({name: values[rows] for name, values in inputs.items()})
    return fit_logit(basis, np.array([is_made[rows], 1 - is_made[rows]]), KICK_RIDGE, PRIOR_KICK_WEIGHTS)


def _fit_dispersion_weights(inputs: ModelInputs, targets: np.ndarray, logits: np.ndarray) -> np.ndarray | None:
    """Return the weights of a logit of `targets` with `logits` as offsets; None if no state of `inputs` is adjusted."""
    rows, basis = compute_dispersion_basis(inputs)
    if not len(rows):
        return None
    return fit_logit(basis, targets[:, rows], RIDGE, np.zeros((len(targets), len(basis))), offsets=logits[:, rows])


def _fit_monotonic_model(model: EpModel, basis: np.ndarray, teacher_probabilities: np.ndarray) -> EpModel:
    """Refit `model` to `teacher_probabilities`. Each round doubles the penalty and adds the two worst contexts."""
    contexts = list_boundary_contexts(model.seasons)
    penalized_contexts, constraints = contexts[:2], build_timeout_constraints(len(basis))
    for round_index in range(_MAX_DISTILLATION_ROUNDS):
        strength = PENALTY_STRENGTH * basis.shape[1] * 2**round_index
        penalty = build_monotonicity_penalty(strength, penalized_contexts, model.seasons)
        weights = fit_logit(basis, teacher_probabilities, DISTILLATION_RIDGE, model.weights, penalty, constraints)
        model = replace(model, weights=weights)
        violations = np.array(
            [measure_monotonicity_violation(model.predict_expected_points, context) for context in contexts]
        )
        if violations.max() < MONOTONICITY_TOLERANCE / 4:  # leaves a margin for contexts inside the boundary
            break
        penalized_contexts += [contexts[index] for index in np.argsort(-violations, kind="stable")[:2]]
    return model
