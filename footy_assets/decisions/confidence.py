"""Recommendations, their confidence, and the grades of real decisions."""

from functools import reduce

import numpy as np
import pandas as pd

MIN_CONFIDENCE = 0.85  # the share of refits below which a call is a toss-up
MIN_MARGIN = 0.005  # win probability; a smaller advantage is within the calibration error of the options
CORRECT, TOSS_UP, MISTAKE = "correct", "toss_up", "mistake"


def summarize_advice(
    estimates: dict[str, np.ndarray], options: dict[str, np.ndarray], decisions: pd.Series | None = None
) -> pd.DataFrame:
    """Return a row for each state, in row-major order, with the fitted value of each of `estimates` and the advice.

    `options` maps each option's name to its win probability, NaN where it is not available, and starts with going for
    it. Every array's last axis is the fit and then its refits, and the other axes broadcast to the first option's.

    - `go_boost`: going's win probability less the best other option's, in percentage points.
    - `recommendation`: the option with the highest win probability.
    - `confidence`: the share of refits with the same recommendation; NaN without refits.
    - `is_toss_up`: `confidence` is under `MIN_CONFIDENCE`, or another option is within `MIN_MARGIN`.

    `decisions`, the option that was chosen in each state, adds `decision`, `wp_lost` and `grade`.
    """
    values = list(options.values())
    best_value, best_option = values[0], np.zeros(values[0].shape, np.int8)
    for index, option_values in enumerate(values[1:], start=1):
        best_option[option_values > best_value] = index
        best_value = np.fmax(best_value, option_values)
    confidence = _compute_refit_share(best_option == best_option[..., :1])
    fitted = [option_values[..., 0] for option_values in values]
    # The count includes the best option itself.
    close_option_count = np.sum([best_value[..., 0] - option_fit < MIN_MARGIN for option_fit in fitted], axis=0)

    def flatten(column: np.ndarray) -> np.ndarray:
        return np.broadcast_to(column, confidence.shape).astype(float).ravel()

    advice = pd.DataFrame(
        {
            **{name: flatten(column[..., 0].clip(0, 1)) for name, column in estimates.items()},
            "go_boost": 100 * flatten(fitted[0] - reduce(np.fmax, fitted[1:])),
            "recommendation": pd.Categorical.from_codes(best_option[..., 0].ravel(), list(options)),
            "confidence": confidence.ravel(),
            "is_toss_up": ((confidence < MIN_CONFIDENCE) | (close_option_count > 1)).ravel(),
        }
    )
    return advice if decisions is None else _grade_decisions(advice, values, decisions.to_numpy())


def _grade_decisions(advice: pd.DataFrame, values: list[np.ndarray], decisions: np.ndarray) -> pd.DataFrame:
    """Add each decision, the win probability that it lost against the recommendation, and its grade.

    A decision is a mistake if the recommendation beats it by `MIN_MARGIN`, and in `MIN_CONFIDENCE` of the refits. That
    can hold in a toss-up between the two other options. It is correct if it follows a confident recommendation.
    """
    recommended = advice.recommendation.cat.codes.to_numpy()
    chosen = advice.recommendation.cat.categories.get_indexer(decisions)
    by_option = np.stack(values).reshape(len(values), len(advice), values[0].shape[-1])
    losses = by_option[recommended, advice.index] - by_option[chosen, advice.index]
    is_mistake = (losses[:, 0] >= MIN_MARGIN) & (_compute_refit_share(losses > 0) >= MIN_CONFIDENCE)
    is_correct = (chosen == recommended) & ~advice.is_toss_up
    grade = np.select([is_mistake, is_correct], [MISTAKE, CORRECT], TOSS_UP)
    return advice.assign(decision=decisions, wp_lost=losses[:, 0].astype(float), grade=grade)


def _compute_refit_share(is_true: np.ndarray) -> np.ndarray:
    refit_count = is_true.shape[-1] - 1
    return np.count_nonzero(is_true[..., 1:], axis=-1) / (refit_count or np.nan)
