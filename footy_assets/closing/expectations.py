"""Each flight's expected arrival time and yards closed, from models that were not trained on its game."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.closing.regressors import (
    REGRESSORS,
    Regressor,
    predict_linear,
    predict_mean,
    predict_out_of_fold,
    predict_xgboost,
)
from footy_assets.field.geometry import FRAMES_PER_SECOND
from footy_assets.stats.scores import Score, compute_mae, compute_r_squared, compute_rmse
from footy_assets.stats.splits import assign_game_folds
from footy_assets.tables.closing import CLOSING_EXPECTATIONS, FLIGHT

ANGLES = ["orientation_angle", "movement_angle"]
PAPER_FEATURES = [
    *("start_distance", *ANGLES, "release_speed", "release_acceleration"),
    *("players_in_path", "players_near_ball", "height", "pass_length"),
]
# Derived from the direction in which he is moving, so they are left out with the angles to measure anticipation.
VELOCITY_FEATURES = ["approach_speed", "downfield_speed"]
# The throw sets these. Without flight_time, a defender is blamed for a ball that hangs.
THROW_FEATURES = ["flight_time", "downfield_distance", "sideline_distance"]
# Without these, a defender is blamed for staying with his own receiver.
ASSIGNMENT_FEATURES = [
    *("is_man_coverage", "target_distance", "target_ball_distance", "other_receiver_distance"),
    *("defenders_nearer_target", "defenders_nearer_ball"),
]
FEATURES = [*PAPER_FEATURES, *VELOCITY_FEATURES, *THROW_FEATURES, *ASSIGNMENT_FEATURES]
# Height is part of the defender who is rated, and lets a model recognize him from his other games.
YARDS_FEATURES = [name for name in FEATURES if name != "height"]

FOLD_COUNT = 5
MIN_ARRIVAL_COUNT = 300
MIN_EXPECTED_TIME = 1 / FRAMES_PER_SECOND  # seconds; a lower bound on expected times, since CTvE% divides by them


def compute_closing_expectations(flights: pd.DataFrame, season: int) -> AssetOutput:
    """Return `closing_expectations` and `model_scores` from `flights`, the `closing_features` of `season`."""
    flights = flights.sort_values(FLIGHT, ignore_index=True)
    flights["is_man_coverage"] = flights.coverage.map({"man": 1.0, "zone": 0.0})
    features = flights[FEATURES].astype(float)
    # A missing value takes the season's median, and a column that is missing throughout is a constant.
    flights[FEATURES] = features.fillna(features.median()).fillna(0)
    arrivals = flights.dropna(subset="arrival_time")
    game_count = arrivals.old_game_id.nunique()
    if game_count < FOLD_COUNT or len(arrivals) < MIN_ARRIVAL_COUNT:
        return AssetOutput(
            {"closing_expectations": flights.reindex(columns=[column.name for column in CLOSING_EXPECTATIONS.columns])},
            note=f"{season} has too few games for the arrival models: {game_count} tracked, with {len(arrivals)} "
            f"arrivals, where they need {FOLD_COUNT} and {MIN_ARRIVAL_COUNT}. "
            "Its flights have factors, but no CTvE or ratings.",
        )
    times, time_scores, best_model = _compute_ctve(arrivals, season)
    yards, yard_scores = _compute_yards_over_expected(flights, season)
    return AssetOutput(
        {
            "closing_expectations": flights[["season", *FLIGHT]].join([times, yards]),
            "model_scores": pd.DataFrame(time_scores + yard_scores),
        },
        metadata={"model": best_model},
    )


def _compute_ctve(arrivals: pd.DataFrame, season: int) -> tuple[pd.DataFrame, list[Score], str]:
    """Return CTvE, scores and the name of the regressor with the lowest held-out RMSE, which also fits the subsets."""

    def predict(regressor: Regressor, features: list[str]) -> pd.Series:
        return _predict_held_out(regressor, arrivals, features, arrivals.arrival_time).clip(lower=MIN_EXPECTED_TIME)

    predicted = {name: predict(regressor, FEATURES) for name, regressor in {"mean": predict_mean, **REGRESSORS}.items()}
    best_model = min(REGRESSORS, key=lambda name: compute_rmse(arrivals.arrival_time, predicted[name]))
    feature_subsets = {
        "reduced": [name for name in FEATURES if name not in (*ANGLES, *VELOCITY_FEATURES)],
        "paper": PAPER_FEATURES,
        "paper_reduced": [name for name in PAPER_FEATURES if name not in ANGLES],
    }
    predicted |= {
        f"{best_model}_{name}": predict(REGRESSORS[best_model], features) for name, features in feature_subsets.items()
    }

    split = f"{season} held-out games, all flights"
    scores = _compute_scores(arrivals.arrival_time, predicted, split)
    for variant in (best_model, f"{best_model}_paper"):
        bias = (arrivals.arrival_time - predicted[variant]).corr(arrivals.flight_time)
        if np.isfinite(bias):
            metric = "error_correlation_with_flight_time"
            scores.append(Score("arrival_time", variant, metric, split, bias, len(arrivals), better="neither"))
    scores += _compute_scores(
        arrivals.arrival_time[arrivals.arrival_observed], predicted, f"{season} held-out games, observed"
    )
    expected = predicted[best_model]
    ctve = arrivals.arrival_time - expected
    times = {
        "expected_time": expected,
        "ctve": ctve,
        "ctve_pct": 100 * ctve / expected,
        "anticipation": predicted[f"{best_model}_reduced"] - expected,
    }
    return pd.DataFrame(times), scores, best_model


def _compute_yards_over_expected(flights: pd.DataFrame, season: int) -> tuple[pd.DataFrame, list[Score]]:
    """Return yards closed over expected with three effects that sum to it, and the models' scores."""

    def predict(regressor: Regressor, target: pd.Series) -> pd.Series:
        return _predict_held_out(regressor, flights, YARDS_FEATURES, target)

    # Trees approximate a product in steps, so they fit only the departure from his velocity at the throw.
    coasting_yards = flights.approach_speed * flights.flight_time
    predicted = {
        "mean": predict(predict_mean, flights.yards_closed),
        "linear": coasting_yards + predict(predict_linear, flights.yards_closed - coasting_yards),
        "xgboost": coasting_yards + predict(predict_xgboost, flights.yards_closed - coasting_yards),
    }
    expected_closed = predicted["xgboost"]
    expected_excess = predict(predict_xgboost, flights.excess_yards).clip(lower=0)
    expected_run = predict(predict_xgboost, flights.speed).clip(lower=0) * flights.flight_time
    # Expected off_line_yards is the remainder of the identity in `compute_closing_factors`, and cannot be negative.
    expected_run = expected_run.clip(lower=expected_closed + expected_excess)
    over_expected = flights.yards_closed - expected_closed
    speed_effect, path_effect = flights.path_yards - expected_run, expected_excess - flights.excess_yards
    yards = {
        "yards_closed_over_expected": over_expected,
        "reaction_effect": over_expected - speed_effect - path_effect,
        "speed_effect": speed_effect,
        "path_effect": path_effect,
    }
    return pd.DataFrame(yards), _compute_scores(
        flights.yards_closed, predicted, f"{season} held-out games, all flights"
    )


def _predict_held_out(regressor: Regressor, flights: pd.DataFrame, features: list[str], target: pd.Series) -> pd.Series:
    folds = assign_game_folds(flights.old_game_id, FOLD_COUNT)
    predicted = predict_out_of_fold(regressor, flights[features].to_numpy(float), target.to_numpy(float), folds)
    return pd.Series(predicted, index=flights.index)


def _compute_scores(actual: pd.Series, predicted: dict[str, pd.Series], split: str) -> list[Score]:
    if actual.nunique() < 2:
        return []
    scores = []
    for variant, values in predicted.items():
        pair = np.asarray(actual), np.asarray(values[actual.index])
        model, n, baseline = str(actual.name), len(actual), None if variant == "mean" else "mean"
        scores += [
            Score(model, variant, "mae", split, compute_mae(*pair), n, baseline),
            Score(model, variant, "rmse", split, compute_rmse(*pair), n, baseline),
            Score(model, variant, "r2", split, compute_r_squared(*pair), n, baseline, "higher"),
        ]
    return scores
