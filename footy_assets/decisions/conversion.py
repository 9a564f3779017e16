"""The probability of gaining the line to gain on one play: a fourth down, a two-point try or a half's last play."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from footy_assets.decisions.attempts import FINAL_PLAY_SECONDS, GO, Result
from footy_assets.wp.logistic import compute_sigmoid, fit_logistic
from footy_assets.wp.states import Phase

_SEASONS_PER_KNOT = 3
_SEASON_KNOT_COUNT = 9
_MAX_FINAL_PLAY_YARDLINE = 65  # beyond it a half's last pass is rarely an attempt to score


class AttemptType(IntEnum):
    """The situations that share the model. Third downs supply most of the data."""

    THIRD_DOWN = 0
    FOURTH_DOWN = 1
    TWO_POINT_TRY = 2
    FINAL_PLAY = 3  # only a touchdown counts, so the distance is the yard line


@dataclass(frozen=True)
class ConversionModel:
    """A logistic regression with normal priors: logit p = `_build_features` · coefficients."""

    coefficients: np.ndarray  # a row for each feature; column 0 is the fit, and the others are its bootstrap refits
    latest_season: int

    def predict(
        self, attempt_type: AttemptType, ydstogo: ArrayLike, yardline: ArrayLike, spread: ArrayLike, season: ArrayLike
    ) -> np.ndarray:
        """Return the conversion probability, with a last axis for the columns of `coefficients`.

        The arguments broadcast. `ydstogo` and `yardline` (`yardline_100`) are in yards. `spread` is the points by which
        the offense was favoured, or NaN. A `season` after `latest_season` has that season's rates.
        """
        age = self.latest_season - np.asarray(season, float)
        features, _ = _build_features(attempt_type, ydstogo, yardline, spread, age)
        return compute_sigmoid(features @ self.coefficients).astype(np.float32)


def select_conversion_attempts(attempts: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `attempts` (from `label_attempts`) that the model fits, with their `attempt_type`.

    Fake kicks are excluded, because they depend on surprise. So are plays that a penalty repeats.
    """
    plays = attempts[(attempts.decision == GO) & ~attempts.is_fake & attempts.is_converted.notna()]
    is_try = plays.phase == Phase.TRY
    is_late = ~is_try & (plays.half_seconds_remaining <= FINAL_PLAY_SECONDS)
    needs_score = (plays.game_half == "Half1") | plays.score_differential.between(-8, 0)
    is_final_play = (
        is_late & needs_score & plays.play_type.eq("pass") & (plays.yardline_100 <= _MAX_FINAL_PLAY_YARDLINE)
    )
    attempt_type = np.select(
        [is_try, is_final_play, plays.down == 4],
        [AttemptType.TWO_POINT_TRY, AttemptType.FINAL_PLAY, AttemptType.FOURTH_DOWN],
        AttemptType.THIRD_DOWN,
    )
    labelled = plays.assign(
        attempt_type=attempt_type,
        ydstogo=plays.ydstogo.mask(is_try | is_final_play, plays.yardline_100),
        is_converted=plays.is_converted.mask(is_final_play, (plays.result == Result.TOUCHDOWN).astype(float)),
    )
    return labelled[(is_final_play | ~is_late) & labelled.yardline_100.notna()]


def fit_conversion_model(plays: pd.DataFrame, weights: np.ndarray) -> ConversionModel:
    """Fit `plays` (from `select_conversion_attempts`) once for each column of `weights`, which has a row for each play.

    Each fit maximizes Σ weight × log likelihood − Σ (coefficient / prior SD)² / 2.
    """
    latest_season = int(plays.season.max())
    features, prior_sds = _build_features(
        plays.attempt_type, plays.ydstogo, plays.yardline_100, plays.posteam_spread, latest_season - plays.season
    )
    labels, prior = plays.is_converted.to_numpy(float), (np.zeros(len(prior_sds)), np.diag(prior_sds**-2.0))
    fits = []
    for fit_weights in weights.T:
        rows = np.flatnonzero(fit_weights)
        fits.append(fit_logistic(features[rows], labels[rows], fit_weights[rows], *prior))
    return ConversionModel(np.column_stack(fits), latest_season)


def _build_features(
    attempt_type: ArrayLike, ydstogo: ArrayLike, yardline: ArrayLike, spread: ArrayLike, age: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Return the features along a last axis, and each one's prior SD. `age` is in seasons before the latest."""
    attempt_type, yardline = np.asarray(attempt_type), np.asarray(yardline, float)
    distance = np.maximum(np.asarray(ydstogo, float), 1)
    log_distance, is_short = np.log(distance / 4), np.clip(2 - distance, 0, 1)
    # The defense covers less ground when the line to gain is near its goal line.
    compression = np.exp(-np.maximum(yardline - distance, 0) / 6)
    is_fourth, is_final = attempt_type == AttemptType.FOURTH_DOWN, attempt_type == AttemptType.FINAL_PLAY
    log_excess = np.log(np.maximum(distance / 8, 1))
    terms = [
        (1.0, 2.0),
        (log_distance, 1.0),
        (log_excess, 0.5),
        (is_short, 0.3),
        (compression, 0.5),
        (compression * log_distance, 0.3),
        (np.clip(yardline - 50, 0, None) / 50, 0.2),
        (np.nan_to_num(np.asarray(spread, float)).clip(-21, 21) / 7, 0.2),
        (is_fourth, 0.2),
        (is_fourth * log_distance, 0.1),
        (is_fourth * is_short, 0.1),
        (attempt_type == AttemptType.TWO_POINT_TRY, 0.3),
        # On third and long a team often settles for a short gain, which it cannot do on its last attempt.
        ((is_fourth | is_final) * log_excess, 0.4),
        (is_final, 0.3),
        (is_final * log_distance, 0.3),
    ]
    # Ramps with independent priors make the effect of the season a random walk, which is zero in the latest one.
    for knot in range(_SEASON_KNOT_COUNT):
        ramp = np.clip(np.asarray(age) / _SEASONS_PER_KNOT - knot, 0, 1)
        terms += [(ramp, 0.05), (ramp * is_fourth, 0.05), (ramp * log_distance, 0.03)]
    features = np.stack(np.broadcast_arrays(*(values for values, _ in terms)), axis=-1)
    return features, np.array([prior_sd for _, prior_sd in terms])
