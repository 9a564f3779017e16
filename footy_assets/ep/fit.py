"""Build the `ep_model` asset's output: a model of all completed seasons, and the scores of a held-out fit."""

import hashlib
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy
import xgboost

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.ep.evaluate import compute_calibration, compute_scores, select_test_snaps
from footy_assets.ep.model import MODEL_FILE, EpModel
from footy_assets.ep.monotonicity import MONOTONICITY_TOLERANCE, measure_monotonicity_violation, sample_contexts
from footy_assets.ep.snaps import select_training_snaps
from footy_assets.ep.train import train_model, train_stages

MIN_GAME_COUNT = 5  # so that a fifth of the games can be held out


def fit_ep_model(plays: pd.DataFrame, next_scores: pd.DataFrame, unsound_games: Collection[str]) -> AssetOutput:
    """Return the model file, `ep_curves`, `ep_calibration` and `model_scores`; or a note if games are too few.

    `plays` has `snaps.SNAP_COLUMNS`, and `next_scores` their labels. The game ids in `unsound_games` are excluded.
    """
    snaps = select_training_snaps(plays, next_scores, unsound_games)
    if (game_count := snaps.game_id.nunique()) < MIN_GAME_COUNT:
        return AssetOutput(
            note=f"No EP model: the completed seasons have {game_count} usable games, and it needs {MIN_GAME_COUNT}."
        )

    is_held_out, split = select_test_snaps(snaps)
    train_snaps, test_snaps = snaps[~is_held_out], snaps[is_held_out]
    predictions = train_stages(train_snaps).predict_probabilities(test_snaps)

    metadata = {
        "snaps": len(snaps),
        "libraries": {library.__name__: library.__version__ for library in (np, scipy, xgboost)},
        "fingerprint": hashlib.sha256(pd.util.hash_pandas_object(snaps, index=False).to_numpy()).hexdigest()[:16],
    }
    model = replace(train_model(snaps), metadata=metadata)
    return AssetOutput(
        tables={
            "ep_curves": _compute_curves(model),
            "ep_calibration": compute_calibration(test_snaps, predictions["final"]).assign(split=split),
            "model_scores": pd.DataFrame(compute_scores(train_snaps, test_snaps, predictions, split)),
        },
        files={MODEL_FILE: model.to_bytes()},
        check_results=[_check_monotonicity(model)],
        metadata={"seasons": list(model.seasons), **metadata},
    )


def _compute_curves(model: EpModel) -> pd.DataFrame:
    states = pd.MultiIndex.from_product([range(1, 5), range(1, 100)], names=["down", "yardline_100"]).to_frame(False)
    states["ydstogo"] = states.yardline_100.clip(upper=10)
    return states.assign(ep=model.predict_expected_points(states))


def _check_monotonicity(model: EpModel) -> CheckResult:
    violation = max(
        measure_monotonicity_violation(model.predict_expected_points, context)
        for context in sample_contexts(model.seasons, 50)
    )
    if violation <= MONOTONICITY_TOLERANCE:
        return CheckResult("ep_makes_sense", passed=True)
    message = (
        f"EP is not monotonic in down, ydstogo or yardline_100: the largest violation is {violation:.2f} points "
        f"(tolerance {MONOTONICITY_TOLERANCE}). Load more completed seasons, as in `footy backfill 2020-2024`."
    )
    return CheckResult("ep_makes_sense", passed=False, message=message)
