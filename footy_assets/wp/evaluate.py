"""Scores and calibration of the win probability model on held-out games."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from footy_assets.stats.scores import Z90, Score
from footy_assets.wp.calibration import get_game_seconds
from footy_assets.wp.logistic import compute_sigmoid, fit_logistic
from footy_assets.wp.model import WpModel
from footy_assets.wp.states import FIRST_HALF, OVERTIME, SECOND_HALF, GameStates, build_states

MODEL_NAME = "win_probability"
_BIN_COUNT = 10


def compute_binary_log_losses(outcomes: np.ndarray, wp: np.ndarray) -> np.ndarray:
    """Return −y · log(wp) − (1 − y) · log(1 − wp) for each of the `outcomes` y, which are 1, 0.5 or 0."""
    wp = np.clip(wp, 1e-6, 1 - 1e-6)
    return -outcomes * np.log(wp) - (1 - outcomes) * np.log(1 - wp)


def predict_variants(model: WpModel, snaps: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return the win probability of `snaps`, which are live plays, with their spread and without it."""
    states = build_states(snaps, model.latest_season)
    return {"with_spread": model.predict_wp(states), "without_spread": model.predict_wp(states.replace(spread=np.nan))}


def select_periods(snaps: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return a mask of `snaps` for each part of a game in which calibration is reported."""
    states = build_states(snaps, default_season=0)
    is_last_two_minutes = (states.half == SECOND_HALF) & (states.seconds <= 120)
    return {
        "first half": states.half == FIRST_HALF,
        "second half to 2:00": (states.half == SECOND_HALF) & ~is_last_two_minutes,
        "last two minutes": is_last_two_minutes,
        "overtime": states.half == OVERTIME,
    }


def compute_scores(
    train_snaps: pd.DataFrame, test_snaps: pd.DataFrame, predictions: Mapping[str, np.ndarray], split: str
) -> Iterator[Score]:
    """Yield the log loss and Brier score on `test_snaps` of `predictions` and of baselines fitted to `train_snaps`."""
    baselines = {"with_spread": "lead_clock_and_spread", "without_spread": "lead_and_clock"}
    outcomes = test_snaps.outcome.to_numpy()
    for variant, baseline in baselines.items():
        baseline_wp = _predict_baseline(train_snaps, test_snaps, uses_spread=variant == "with_spread")
        for name, wp, compared in ((baseline, baseline_wp, None), (variant, predictions[variant], baseline)):
            losses = {"log_loss": compute_binary_log_losses(outcomes, wp), "brier": (outcomes - wp) ** 2}
            for metric, values in losses.items():
                yield Score(MODEL_NAME, name, metric, split, float(values.mean()), len(values), compared)


def compute_calibration(test_snaps: pd.DataFrame, predictions: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Return `wp_calibration`: the mean prediction and outcome in bins, with a 90% interval for the outcome.

    Snaps of one game share its result, so the interval is Wilson's for the bin's effective number of games,
    (Σ snaps)² / Σ snaps², summed over games.
    """
    periods = select_periods(test_snaps)
    rows = pd.concat(
        pd.DataFrame(
            {
                "variant": variant,
                "period": np.select(list(periods.values()), list(periods), ""),
                "band": np.minimum(np.floor(wp * _BIN_COUNT), _BIN_COUNT - 1) / _BIN_COUNT,
                "game_id": test_snaps.game_id.to_numpy(),
                "predicted": wp,
                "observed": test_snaps.outcome.to_numpy(),
            }
        )
        for variant, wp in predictions.items()
    )
    key = ["variant", "period", "band"]
    bins = rows.groupby(key).agg(
        predicted=("predicted", "mean"),
        observed=("observed", "mean"),
        snaps=("observed", "size"),
        games=("game_id", "nunique"),
    )
    effective_games = bins.snaps**2 / (rows.groupby([*key, "game_id"]).size() ** 2).groupby(key).sum()
    shrinkage = Z90**2 / (effective_games + Z90**2)
    center = bins.observed + shrinkage * (0.5 - bins.observed)
    margin = np.sqrt(shrinkage * ((1 - shrinkage) * bins.observed * (1 - bins.observed) + shrinkage / 4))
    return bins.assign(
        low=(center - margin).clip(0, bins.observed), high=(center + margin).clip(bins.observed, 1)
    ).reset_index()


def _predict_baseline(train_snaps: pd.DataFrame, test_snaps: pd.DataFrame, uses_spread: bool) -> np.ndarray:
    """A logit on home field, and on the lead, yard line and spread over the square root of the time left."""

    def build_design(states: GameStates) -> np.ndarray:
        time_left = (get_game_seconds(states) + 60) / 3600
        spread = np.nan_to_num(states.spread) * uses_spread
        points = [states.lead, (80 - states.yardline_100) / 15, spread * time_left, states.home * time_left]
        return np.column_stack(points) / np.sqrt(time_left)[:, None]

    train, test = (build_design(build_states(snaps, default_season=0)) for snaps in (train_snaps, test_snaps))
    term_count = train.shape[1]
    outcomes, weights = train_snaps.outcome.to_numpy(), np.full(len(train), 0.01)
    return compute_sigmoid(test @ fit_logistic(train, outcomes, weights, np.zeros(term_count), 20 * np.eye(term_count)))
