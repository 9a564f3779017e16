"""The field goal model's asset output, with its scores on held-out seasons."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.kicking.kicks import KICKER, build_kick_features, select_kicks
from footy_assets.kicking.model import MODEL_FILE, compute_probabilities
from footy_assets.kicking.training import fit_kicks
from footy_assets.stats.scores import Score, compute_log_loss

BASELINE, WITHOUT_KICKER, FULL_MODEL = "rate by distance", "without the kicker", "full model"
LONG_DISTANCE = 50  # yards
_HELD_OUT_SEASON_COUNT = 4
_BASELINE_SEASON_COUNT = 5
_BASELINE_BIN_EDGES = (25, 30, 35, 40, 45, 50, 55, 60)  # yards
_BASELINE_PRIOR_KICKS = 2  # at the overall rate, added to each bin


def train_field_goal_model(plays: pd.DataFrame) -> AssetOutput:
    """Return `MODEL_FILE` and its `model_scores`, from `plays` of completed seasons with `kicks.PLAY_COLUMNS`."""
    kicks = select_kicks(plays)
    if kicks.empty:
        return AssetOutput(note="The field goal model needs a completed season with place kicks.")
    model = fit_kicks(kicks)
    return AssetOutput(
        tables={"model_scores": pd.DataFrame(score_held_out_kicks(kicks), columns=Score._fields)},
        files={MODEL_FILE: model.to_bytes()},
        metadata={"seasons": list(model.seasons), "kicks": len(kicks), "kickers": len(model.kicker_ids)},
    )


def predict_held_out_kicks(kicks: pd.DataFrame) -> pd.DataFrame:
    """Return the held-out rows of `kicks`, with a column of probabilities for each variant.

    Each of the last four seasons is predicted from the seasons before it. If there is only one season, its later
    weeks are predicted from its earlier ones.
    """
    predictions = []
    for train, test in _split_chronologically(kicks):
        model, features = fit_kicks(train.reset_index(drop=True)), build_kick_features(test)
        variants = {
            BASELINE: _predict_rate_by_distance(train, test),
            WITHOUT_KICKER: compute_probabilities(model.compute_log_odds(features, test["season"])),
            FULL_MODEL: compute_probabilities(model.compute_log_odds(features, test["season"], test[KICKER])),
        }
        predictions.append(test.assign(**variants))
    return pd.concat(predictions) if predictions else kicks.head(0)


def score_held_out_kicks(kicks: pd.DataFrame) -> list[Score]:
    """Return each variant's held-out log loss on field goals, and its bias on those of 50 yards or more."""
    held_out = predict_held_out_kicks(kicks)
    attempts = held_out[~held_out["extra_point"]]
    if attempts.empty:
        return []
    first, last = attempts["season"].min(), attempts["season"].max()
    split = f"{first} to {last}" if first < last else str(first)
    split += ", from earlier seasons" if kicks["season"].nunique() > 1 else ", from earlier weeks"
    long_attempts = attempts[attempts["kick_distance"] >= LONG_DISTANCE]
    baselines: dict[str, str | None] = {BASELINE: None, FULL_MODEL: BASELINE}
    if attempts[KICKER].notna().any():
        baselines[WITHOUT_KICKER] = BASELINE
    scores = []
    for variant, baseline in baselines.items():
        probabilities = np.column_stack([1 - attempts[variant], attempts[variant]])
        log_loss = compute_log_loss(attempts["is_good"].astype(int), probabilities)
        scores.append(Score("field_goal_model", variant, "log_loss", split, log_loss, len(attempts), baseline))
        if len(long_attempts):
            bias = float((long_attempts[variant] - long_attempts["is_good"]).mean())
            scores.append(
                Score(
                    "field_goal_model", variant, "bias_from_50_yards", split, bias, len(long_attempts), None, "neither"
                )
            )
    return scores


def _split_chronologically(kicks: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    seasons = np.unique(kicks["season"])
    for season in seasons[1:][-_HELD_OUT_SEASON_COUNT:]:
        yield kicks[kicks["season"] < season], kicks[kicks["season"] == season]
    if len(seasons) == 1:
        is_held_out = kicks["week"] > kicks["week"].median()
        if is_held_out.any():
            yield kicks[~is_held_out], kicks[is_held_out]


def _predict_rate_by_distance(train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """Return the success rate of the last five seasons' field goals in the same five-yard bin."""
    recent = train[~train["extra_point"] & (train["season"] > train["season"].max() - _BASELINE_SEASON_COUNT)]
    bins, bin_count = np.digitize(recent["kick_distance"], _BASELINE_BIN_EDGES), len(_BASELINE_BIN_EDGES) + 1
    overall_rate = (recent["is_good"].sum() + 1) / (len(recent) + 2)
    successes = np.bincount(bins, recent["is_good"], bin_count) + _BASELINE_PRIOR_KICKS * overall_rate
    rates = successes / (np.bincount(bins, minlength=bin_count) + _BASELINE_PRIOR_KICKS)
    return rates[np.digitize(test["kick_distance"], _BASELINE_BIN_EDGES)]
