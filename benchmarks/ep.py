"""The EP model compared with nflfastR's: the model that it ships, and its recipe refitted on our seasons.

`python -m benchmarks.ep DATA` prints the comparison of accuracy that docs/expected-points.md quotes.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import jinja2
import numpy as np
import pandas as pd
import xgboost as xgb

from benchmarks.timing import Result, measure_median_seconds, measure_seconds
from footy_assets.ep.monotonicity import list_boundary_contexts, measure_monotonicity_violation, sample_contexts
from footy_assets.ep.outcomes import OUTCOMES, VALUES, compute_expected_points, encode_outcomes
from footy_assets.ep.play_values import PLAY_COLUMNS
from footy_assets.ep.snaps import KEY, select_training_snaps
from footy_assets.ep.states import DEFAULTS
from footy_assets.ep.train import train_model, train_stages
from footy_assets.field.seasons import FIRST_SEASON
from footy_assets.stats.scores import compute_log_losses
from footy_assets.storage.code_version import DBT_PROJECT

TRAIN_SEASONS, TEST_SEASON = (2020, 2021, 2022, 2023), 2024
# From data-raw/MODELS.R in nflfastR.
RECIPE = {
    "objective": "multi:softprob",
    "num_class": 7,
    "eta": 0.025,
    "gamma": 1,
    "subsample": 0.8,
    "colsample_bytree": 0.8,
    "max_depth": 5,
    "min_child_weight": 1,
}
RECIPE_ROUNDS = 525
ERA_START_SEASONS = (2002, 2006, 2014, 2018)  # of nflfastR's eras, after the first
NFLFASTR_OUTCOMES = ("td", "opp_td", "fg", "opp_fg", "safety", "opp_safety", "no_score")
_SOURCE_COLUMNS = [
    *(name for name in PLAY_COLUMNS if name != "play_order"),
    *("defteam", "td_team", "field_goal_result", "safety", "posteam_score", "posteam_score_post"),
    *("drive", "score_differential", "epa"),
]


def run(data: Path) -> Iterator[Result]:
    train_snaps, test_snaps = load_snaps(data, TRAIN_SEASONS), load_snaps(data, (TEST_SEASON,))
    yield Result(
        "Train EP on four seasons",
        measure_median_seconds(lambda: train_model(train_snaps), repeats=3),
        "nflfastR's recipe",
        measure_seconds(lambda: fit_recipe(train_snaps)),
        goal=4,
    )
    model, shipped, inputs = train_model(train_snaps), load_shipped_model(data), build_nflfastr_inputs(test_snaps)
    yield Result(
        "Predict EP for a season",
        measure_median_seconds(lambda: model.predict_probabilities(test_snaps)),
        "nflfastR's model",
        measure_median_seconds(lambda: shipped.predict(xgb.DMatrix(inputs), validate_features=False), repeats=3),
        goal=10,
    )


def load_season(data: Path, season: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the plays of `season`, and their `next_scores` from the dbt model's own SQL."""
    plays = pd.read_parquet(
        data / "nflverse_history" / "pbp" / f"play_by_play_{season}.parquet", columns=_SOURCE_COLUMNS
    )
    plays["play_order"] = plays.groupby("game_id").cumcount() + 1
    sql = jinja2.Template((DBT_PROJECT / "models" / "marts" / "next_scores.sql").read_text()).render(
        ref="raw_{}".format
    )
    with duckdb.connect() as connection:
        return plays, connection.register("raw_plays", plays).sql(sql).df()


def load_snaps(data: Path, seasons: tuple[int, ...]) -> pd.DataFrame:
    """Return the training snaps of `seasons`, with the recipe's weighting columns `lead` and `drives`."""
    parts = []
    for season in seasons:
        plays, labels = load_season(data, season)
        plays = plays.merge(labels[[*KEY, "is_scoring_play"]], on=KEY, sort=True)
        scoring_drive = plays.drive.where(plays.is_scoring_play).groupby([plays.game_id, plays.game_half]).bfill()
        gaps = plays[KEY].assign(drives=(scoring_drive - plays.drive).fillna(0), lead=plays.score_differential.abs())
        parts.append(select_training_snaps(plays, labels).merge(gaps, on=KEY))
    return pd.concat(parts, ignore_index=True)


def build_nflfastr_inputs(states: pd.DataFrame) -> np.ndarray:
    era = np.searchsorted(ERA_START_SEASONS, states.season, side="right")
    columns = [
        states.half_seconds_remaining,
        states.yardline_100,
        (states.posteam_type == "home") & (states.location != "Neutral"),
        states.roof.isin(["open", "closed"]),
        states.roof == "dome",
        states.roof == "outdoors",
        states.ydstogo,
        *(era == number for number in range(len(ERA_START_SEASONS) + 1)),
        *(states.down == down for down in (1, 2, 3, 4)),
        states.posteam_timeouts_remaining,
        states.defteam_timeouts_remaining,
    ]
    return np.column_stack(columns).astype(np.float32)


def load_shipped_model(data: Path) -> xgb.Booster:
    return xgb.Booster(model_file=data / "nflfastr_models" / "ep_model.ubj")


def fit_recipe(snaps: pd.DataFrame, weighted: bool = True) -> xgb.Booster:
    def scale_to_unit(values: pd.Series) -> pd.Series:
        return (values - values.min()) / (values.max() - values.min())

    weights = scale_to_unit(scale_to_unit(-snaps.drives) + scale_to_unit(-snaps.lead.fillna(0))) if weighted else None
    labels = pd.Categorical(snaps.next_score, NFLFASTR_OUTCOMES).codes
    return xgb.train(RECIPE, xgb.DMatrix(build_nflfastr_inputs(snaps), labels, weight=weights), RECIPE_ROUNDS)


def wrap_booster(booster: xgb.Booster) -> Callable[[pd.DataFrame], np.ndarray]:
    order = [NFLFASTR_OUTCOMES.index(outcome) for outcome in OUTCOMES]
    return lambda states: booster.predict(xgb.DMatrix(build_nflfastr_inputs(states)), validate_features=False)[:, order]


def compare_accuracy(
    test_snaps: pd.DataFrame, predictions: dict[str, np.ndarray], resample_count: int = 2000
) -> pd.DataFrame:
    """Return each model's scores, and their excess over "final" with a 90% interval from a bootstrap of games."""
    labels, games = encode_outcomes(test_snaps), pd.factorize(test_snaps.game_id)[0]
    count = games.max() + 1
    # The first row counts each game once.
    game_weights = np.vstack(
        [np.ones(count), np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), resample_count)]
    )

    def compute_bootstrap_means(losses: np.ndarray) -> np.ndarray:
        return game_weights @ np.bincount(games, losses) / (game_weights @ np.bincount(games))

    scores = {
        name: {
            "log_loss": compute_bootstrap_means(compute_log_losses(labels, probabilities)),
            "rmse": compute_bootstrap_means((VALUES[labels] - compute_expected_points(probabilities)) ** 2) ** 0.5,
        }
        for name, probabilities in predictions.items()
    }
    rows = {}
    for name, metrics in scores.items():
        for metric, values in metrics.items():
            excess = values - scores["final"][metric]
            rows[metric, name] = (values[0], excess[0], *np.quantile(excess[1:], [0.05, 0.95]))
    return pd.DataFrame(rows, ["value", "excess", "low", "high"]).T.sort_index(level=0, sort_remaining=False)


def measure_timeout_violation(predict_points: Callable[[pd.DataFrame], np.ndarray]) -> float:
    """Return the most EP that one more timeout costs its owner, on a grid that includes the last two minutes."""
    axes: dict[str, Any] = {
        "down": [1, 2, 3, 4],
        "ydstogo": [1, 10],
        "yardline_100": [1, 10, 25, 40, 60, 80, 99],
        "half_seconds_remaining": [0, 3, 15, 30, 60, 120, 300, 600],
        "game_half": ["Half1", "Half2", "Overtime"],
        "posteam_timeouts_remaining": range(4),
        "defteam_timeouts_remaining": range(4),
    }
    states = pd.MultiIndex.from_product(list(axes.values()), names=list(axes)).to_frame(index=False)
    states["ydstogo"] = states.ydstogo.clip(upper=states.yardline_100)
    states = states.assign(season=TRAIN_SEASONS[-1], posteam_type="home", location="Home", roof="outdoors")
    points = predict_points(states).reshape(-1, 4, 4)
    return max(0.0, float(-np.diff(points, axis=1).min()), float(np.diff(points, axis=2).max()))


def main(data: Path) -> None:
    train_snaps, test_snaps = load_snaps(data, TRAIN_SEASONS), load_snaps(data, (TEST_SEASON,))
    stages = train_stages(train_snaps)
    history_model = train_model(load_snaps(data, tuple(range(FIRST_SEASON, TEST_SEASON))))
    predictors = {
        "final": stages.final.predict_probabilities,
        "since_1999": history_model.predict_probabilities,
        "shipped": wrap_booster(load_shipped_model(data)),
    }
    contexts = list_boundary_contexts(TRAIN_SEASONS) + sample_contexts(TRAIN_SEASONS, 50)
    for name, predict in predictors.items():

        def predict_points(states: pd.DataFrame, predict: Callable = predict) -> np.ndarray:
            return compute_expected_points(predict(states))

        violation = max(measure_monotonicity_violation(predict_points, DEFAULTS | context) for context in contexts)
        timeout_violation = measure_timeout_violation(predict_points)
        print(f"{name}: monotonicity violation {violation:.3f}, timeout violation {timeout_violation:.3f} points")

    predictors["recipe"] = wrap_booster(fit_recipe(train_snaps))
    predictors["recipe_unweighted"] = wrap_booster(fit_recipe(train_snaps, weighted=False))
    predictions = {name: predict(test_snaps) for name, predict in predictors.items()}
    print(f"{len(test_snaps)} snaps of {TEST_SEASON}")
    print(compare_accuracy(test_snaps, stages.predict_probabilities(test_snaps) | predictions).round(4))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
