"""League-average success rates of field goals, last-second passes, tries and onside kicks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_assets.field.rules import get_extra_point_yardline
from footy_assets.wp.grid import YARDLINES
from footy_assets.wp.logistic import compute_sigmoid, fit_logistic
from footy_assets.wp.states import FIRST_HALF

ONSIDE_RECOVERY_RATE = 0.1
ONSIDE_YARDLINE = 45  # the receiving team's yardline_100 where an onside kick is recovered
_LAST_PLAY_SECONDS = 6
_MAX_FIELD_GOAL_YARDLINE = 49
_PRIOR_TRIES = 100


@dataclass(frozen=True)
class TryRates:
    """The success rates of tries."""

    short_extra_point: float  # snapped from the 2
    long_extra_point: float  # snapped from the 15
    two_point: float

    def get_extra_point_rate(self, season: np.ndarray | int) -> np.ndarray:
        """Return the success rate of an extra point under the rules of `season`."""
        return np.where(get_extra_point_yardline(season) == 2, self.short_extra_point, self.long_extra_point)


def fit_try_rates(live_plays: pd.DataFrame) -> TryRates:
    """Return the success rates in `live_plays`, each shrunk toward its long-run value by `_PRIOR_TRIES` attempts."""

    def estimate_rate(results: pd.Series, success: str, prior: float) -> float:
        return float((results.eq(success).sum() + _PRIOR_TRIES * prior) / (results.count() + _PRIOR_TRIES))

    is_short = get_extra_point_yardline(live_plays.season) == 2
    return TryRates(
        estimate_rate(live_plays.extra_point_result[is_short], "good", 0.99),
        estimate_rate(live_plays.extra_point_result[~is_short], "good", 0.94),
        estimate_rate(live_plays.two_point_conv_result, "success", 0.48),
    )


def fit_field_goal_rates(outcomes: pd.DataFrame) -> np.ndarray:
    """Return the probability of a make from each of `YARDLINES`: a cubic logit of the kicks in `outcomes`."""
    kicks = outcomes[outcomes.play_type == "field_goal"]
    rates = _fit_rate_curve(kicks, kicks.points == 3, center=25, scale=15, prior=[1.6, -1.4, 0.1, -0.15])
    return np.where(YARDLINES <= _MAX_FIELD_GOAL_YARDLINE, rates, 0)


def fit_last_pass_rates(outcomes: pd.DataFrame) -> np.ndarray:
    """Return the probability of a touchdown from each of `YARDLINES` on a last play that needs one."""
    needs_touchdown = np.where(outcomes.half == FIRST_HALF, outcomes.yardline_100 < 60, outcomes.lead.between(-8, -1))
    is_last = (outcomes.seconds <= _LAST_PLAY_SECONDS) & (~outcomes.has_next_play | (outcomes.points >= 6))
    passes = outcomes[(outcomes.play_type == "pass") & is_last & needs_touchdown]
    return _fit_rate_curve(passes, passes.points >= 6, center=45, scale=30, prior=[-2.8, -1.4, 0, -0.15])


def _fit_rate_curve(
    plays: pd.DataFrame, is_success: pd.Series, center: float, scale: float, prior: list[float]
) -> np.ndarray:
    """Return the rate at `YARDLINES` of a logit that is cubic in (yardline_100 − `center`) / `scale`, never rising."""

    def build_design(yardlines: np.ndarray) -> np.ndarray:
        return np.vander((yardlines - center) / scale, len(prior), increasing=True)

    precision = np.diag([10.0, 20.0, 100.0, 200.0])
    design = build_design(plays.yardline_100.to_numpy())
    coefficients = fit_logistic(design, is_success.to_numpy(float), plays.weight.to_numpy(), np.array(prior), precision)
    return np.minimum.accumulate(compute_sigmoid(build_design(YARDLINES) @ coefficients))
