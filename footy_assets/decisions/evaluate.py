"""Held-out scores of the outcome distributions, beside simple baselines."""

import numpy as np
import pandas as pd

from footy_assets.decisions import field_position
from footy_assets.decisions.attempts import PUNT, Result
from footy_assets.decisions.conversion import AttemptType, fit_conversion_model, select_conversion_attempts
from footy_assets.field.rules import PUNT_TOUCHBACK_YARDLINE
from footy_assets.stats.scores import Score, compute_log_loss, compute_rmse
from footy_assets.stats.splits import assign_game_folds

_MAX_SCORED_SEASONS = 4
_FOLD_COUNT = 4
_DISTANCE_BINS = {"1": 1, "2 to 3": 3, "4 to 6": 6, "7 or more": np.inf}  # each label's longest distance, in yards


def score_outcome_model(attempts: pd.DataFrame) -> list[Score]:
    """Return held-out scores of the conversion probability and the punt distribution on `attempts`.

    Each of the last four seasons is predicted by a fit to the seasons before it. A single season is split into four
    folds of whole games.
    """
    seasons = sorted(attempts.season.unique())
    if scored_seasons := seasons[1:][-_MAX_SCORED_SEASONS:]:
        splits = [(attempts.season < season, attempts.season == season) for season in scored_seasons]
        span = dict.fromkeys(map(str, (scored_seasons[0], scored_seasons[-1])))
        split_name = f"{' to '.join(span)}, refitted on the earlier seasons"
    else:
        folds = assign_game_folds(attempts.game_id, _FOLD_COUNT)
        splits = [(folds != fold, folds == fold) for fold in np.unique(folds)]
        split_name = f"{seasons[0]}, {_FOLD_COUNT} folds of games"
    pairs = [(attempts[is_training], attempts[is_held_out]) for is_training, is_held_out in splits]
    if any(training.empty for training, _ in pairs):
        return []
    conversions = pd.concat([_predict_conversions(*pair) for pair in pairs])
    punts = pd.concat([_predict_punts(*pair) for pair in pairs])
    return [*_score_conversions(conversions, split_name), *_score_punts(punts, split_name)]


def _predict_conversions(training: pd.DataFrame, held_out: pd.DataFrame) -> pd.DataFrame:
    """Add the model's probability, and the baseline: the smoothed fourth-down rate in the same bin of distance."""
    training, held_out = (
        plays.assign(distance_bin=pd.cut(plays.ydstogo, [-np.inf, *_DISTANCE_BINS.values()], labels=[*_DISTANCE_BINS]))
        for plays in map(select_conversion_attempts, (training, held_out))
    )
    model = fit_conversion_model(training, np.ones((len(training), 1)))
    inputs = held_out[["attempt_type", "ydstogo", "yardline_100", "posteam_spread", "season"]].to_numpy(float).T
    by_bin = training[training.attempt_type == AttemptType.FOURTH_DOWN].groupby("distance_bin", observed=False)
    rates = (by_bin.is_converted.sum() + 1) / (by_bin.size() + 2)
    return held_out.assign(predicted=model.predict(*inputs)[:, 0], baseline=rates[held_out.distance_bin].to_numpy())


def _score_conversions(plays: pd.DataFrame, split: str) -> list[Score]:
    def measure_calibration(model: str, metric: str, rows: pd.DataFrame) -> list[Score]:
        error = float((rows.predicted - rows.is_converted).mean())
        return [Score(model, "logit", metric, split, error, len(rows), better="neither")] if len(rows) else []

    model, fourth_downs = "fourth_down_conversion", plays[plays.attempt_type == AttemptType.FOURTH_DOWN]
    scores = measure_calibration("two_point_conversion", "bias", plays[plays.attempt_type == AttemptType.TWO_POINT_TRY])
    if fourth_downs.empty:
        return scores
    for variant, column, baseline in (
        ("logit", "predicted", "rate by distance"),
        ("rate by distance", "baseline", None),
    ):
        probabilities = np.column_stack([1 - fourth_downs[column], fourth_downs[column]])
        loss = compute_log_loss(fourth_downs.is_converted.astype(int), probabilities)
        scores.append(Score(model, variant, "log_loss", split, loss, len(fourth_downs), baseline))
    for label in _DISTANCE_BINS:
        scores += measure_calibration(model, f"bias, {label} to go", fourth_downs[fourth_downs.distance_bin == label])
    return scores


def _predict_punts(training: pd.DataFrame, held_out: pd.DataFrame) -> pd.DataFrame:
    """Add the mean end spot of punts that change possession, and the baseline: the mean net, or else a touchback."""
    training = training[training.decision == PUNT]
    held_out = held_out[(held_out.decision == PUNT) & (held_out.result == Result.STOPPED)]
    if training.empty:
        return held_out.iloc[:0]
    seasons = np.arange(training.season.min(), training.season.max() + 1)
    results = field_position.estimate_punt_results(training, seasons)[:, -1, field_position.OPPONENT_FIRST_DOWNS]
    mean_spots = 100 - results @ field_position.KNOTS / results.sum(axis=1)
    after_mean_net = held_out.yardline_100 - (training.yardline_100 - training.end_yardline).mean()
    return held_out.assign(
        predicted=mean_spots[held_out.yardline_100.clip(1, 99).to_numpy(int)],
        baseline=after_mean_net.where(after_mean_net > 0, 100 - PUNT_TOUCHBACK_YARDLINE),
    )


def _score_punts(punts: pd.DataFrame, split: str) -> list[Score]:
    if punts.empty:
        return []
    return [
        Score(
            "punt_end_spot",
            variant,
            "rmse",
            split,
            compute_rmse(punts.end_yardline, punts[column]),
            len(punts),
            baseline,
        )
        for variant, column, baseline in (("kernel", "predicted", "mean net"), ("mean net", "baseline", None))
    ]
