"""Fit the outcome distributions to labelled plays."""

import numpy as np
import pandas as pd

from footy_assets.decisions import field_position
from footy_assets.decisions.attempts import FIELD_GOAL, GO, PUNT, Result
from footy_assets.decisions.conversion import AttemptType, fit_conversion_model, select_conversion_attempts
from footy_assets.decisions.outcomes import DURATION_QUANTILES, FIRST_TRY_RETURN_SEASON, OutcomeModel
from footy_assets.wp.clock import Strategy, get_strategy
from footy_assets.wp.states import Phase, build_states

_RECENT_SEASON_COUNT = 10  # for the clock and the rare events; the clock of 1999 and 2000 often repeats between plays
_MAX_STOPPED_CLOCK_SECONDS = 10  # between two snaps; a running clock takes longer, even without a huddle
_MAX_PLAY_SECONDS = 20  # a longer play is an error in the recorded clock


def train_outcome_model(attempts: pd.DataFrame, refit_count: int) -> OutcomeModel:
    """Return the model fitted to `attempts` (from `label_attempts`).

    The conversion probability is also fitted to `refit_count` bootstrap samples of the games.
    """
    seasons = np.arange(attempts.season.min(), attempts.season.max() + 1)
    conversions = select_conversion_attempts(attempts)
    downs = conversions[conversions.attempt_type.isin([AttemptType.THIRD_DOWN, AttemptType.FOURTH_DOWN])]
    recent = attempts[attempts.season > seasons[-1] - _RECENT_SEASON_COUNT]
    go, field_goals, punts = (
        recent[(recent.down == 4) & (recent.decision == decision)] for decision in (GO, FIELD_GOAL, PUNT)
    )
    return OutcomeModel(
        conversion=fit_conversion_model(conversions, sample_game_weights(conversions.game_id, refit_count)),
        conversion_results=field_position.estimate_conversion_results(downs),
        failure_results=field_position.estimate_failure_results(downs),
        punt_results=field_position.estimate_punt_results(attempts[attempts.decision == PUNT], seasons),
        seasons=seasons,
        go_seconds=_estimate_durations(go[go.result.isin([Result.STOPPED, Result.TOUCHDOWN])], default_seconds=5),
        field_goal_seconds=_estimate_durations(field_goals[field_goals.result != Result.REPLAY], default_seconds=5),
        punt_seconds=_estimate_durations(punts[punts.result == Result.STOPPED], default_seconds=9),
        stopped_clock_rates=_estimate_stopped_clock_rates(recent),
        foul_rate=_estimate_rate((go.result == Result.REPLAY) & (go.end_yardline > go.yardline_100)),
        field_goal_return_rate=_estimate_rate(field_goals.result == Result.OPPONENT_TOUCHDOWN),
        try_return_rate=_estimate_try_return_rate(recent),
    )


def sample_game_weights(game_ids: pd.Series, refit_count: int) -> np.ndarray:
    """Return a row for each play: 1, then the number of times that each bootstrap sample draws the play's game."""
    game_indices, games = pd.factorize(game_ids, sort=True)
    draws = np.random.default_rng(0).multinomial(len(games), np.full(len(games), 1 / len(games)), size=refit_count)
    return np.vstack([np.ones(len(games)), draws]).T[game_indices]


def _estimate_rate(is_event: pd.Series) -> float:
    """Return the share of `is_event` that is true. One added non-event makes it 0 when there are no rows."""
    return float(is_event.sum() / (len(is_event) + 1))


def _estimate_durations(plays: pd.DataFrame, default_seconds: float) -> np.ndarray:
    """Return quantiles of the duration of `plays`, which stop the clock. `default_seconds` counts as one more play."""
    seconds = plays.elapsed_seconds[plays.elapsed_seconds.between(1, _MAX_PLAY_SECONDS)]
    return np.quantile(np.append(seconds, default_seconds), DURATION_QUANTILES)


def _estimate_stopped_clock_rates(attempts: pd.DataFrame) -> np.ndarray:
    plays = attempts[
        (attempts.decision == GO) & (attempts.result == Result.FIRST_DOWN) & (attempts.elapsed_seconds > 0)
    ]
    is_stopped = (plays.elapsed_seconds <= _MAX_STOPPED_CLOCK_SECONDS) & ~plays.is_timeout_called
    # The two-minute warning and the end of a quarter stop the clock whatever the play.
    is_stopped &= ~(plays.half_seconds_remaining - plays.elapsed_seconds).isin([120, 900])
    states = build_states(plays, default_season=0)
    strategies = get_strategy(states.half, states.seconds, states.lead)
    return np.array([_estimate_rate(is_stopped[strategies == strategy]) for strategy in Strategy])


def _estimate_try_return_rate(attempts: pd.DataFrame) -> float:
    tries = attempts[(attempts.phase == Phase.TRY) & (attempts.season >= FIRST_TRY_RETURN_SEASON)]
    failed = tries[tries.two_point_conv_result.ne("success") & tries.extra_point_result.ne("good")]
    return _estimate_rate(failed.defteam_score_post - failed.defteam_score == 2)
