"""The win probability of each fourth-down option, as an average over its outcomes.

Arrays have the axes (situation, yard line, distance, estimate). A list of states has one yard line and one distance for
each situation. A grid has many, which share their situation's win probabilities at `field_position.KNOTS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from footy_assets.decisions import field_position
from footy_assets.decisions.conversion import AttemptType
from footy_assets.decisions.models import DecisionModels
from footy_assets.decisions.outcomes import FOUL_YARDS
from footy_assets.kicking.conditions import SNAP_TO_KICK_YARDS
from footy_assets.wp import transitions
from footy_assets.wp.clock import Strategy, get_strategy
from footy_assets.wp.states import GameStates

MAX_FIELD_GOAL_YARDLINE = 70 - SNAP_TO_KICK_YARDS
MIN_PUNT_YARDLINE = 30
_VARIABLE_DURATION_SECONDS = 30  # with this little time left, a play's duration decides whether another follows
_END_ZONE_THROW_SECONDS = 8  # with this little time left, the offense may ignore the line to gain
_RUN_OUT_SECONDS = 7  # an offense that tries to can use this much time on one play


@dataclass(frozen=True)
class OptionValues:
    """Win probabilities, NaN where an option is not available, and the probabilities of success."""

    go: np.ndarray
    field_goal: np.ndarray
    punt: np.ndarray
    first_down_probability: np.ndarray
    make_probability: np.ndarray


def compute_option_values(
    models: DecisionModels,
    situations: GameStates,
    yardline: np.ndarray,
    ydstogo: np.ndarray,
    predict_make: Callable[[np.ndarray], np.ndarray],
) -> OptionValues:
    """Return the value of each option on fourth and `ydstogo` at `yardline` (`yardline_100`), in `situations`.

    `situations` has shape (n, 1, 1), and its own yard line and distance are ignored. `yardline` and `ydstogo` have
    three axes. `predict_make` maps one-dimensional kick distances, one for each yard line, to make probabilities.

        go = f × best option 10 yards back + (1 − f) × (p × E[wp | conversion] + (1 − p) × E[wp | failure])
        field goal = m × wp(made) + r × wp(returned for a touchdown) + (1 − m − r) × wp(missed)
        punt = E[wp | punt]

    where f is the rate of offensive fouls, p the conversion probability, m the make probability and r the return rate.
    In the last seconds, going is the best of that, a throw to the end zone, and running out the clock.
    """
    outcomes = models.outcomes
    situations = situations.replace(down=np.int8(4), ydstogo=np.float32(1), yardline_100=np.float32(50))
    after_play = _compute_duration_mean(partial(_evaluate_results, models), situations, outcomes.go_seconds)
    # A punt's other results total about 2%, so they are valued as after a play from scrimmage.
    after_punt = after_play.copy()
    after_punt[:, :, field_position.OPPONENT_FIRST_DOWNS] = _compute_duration_mean(
        partial(_evaluate_turnovers, models), situations, outcomes.punt_seconds
    )

    def evaluate_after_kick(transition: Callable[[GameStates], GameStates], states: GameStates) -> np.ndarray:
        return _compute_duration_mean(
            lambda kicked: models.predict_wp(transition(kicked)), states, outcomes.field_goal_seconds
        )

    after_make = evaluate_after_kick(transitions.score_field_goal, situations)
    after_return = after_play[:, :, field_position.OPPONENT_TOUCHDOWN, None]

    def evaluate_options(spot: np.ndarray, distance: np.ndarray) -> OptionValues:
        conversion = models.predict_conversion(AttemptType.FOURTH_DOWN, situations, distance, spot)
        after_failure = outcomes.get_failure_results(distance, spot) @ after_play
        go = after_failure + conversion * (outcomes.get_conversion_results(distance, spot) @ after_play - after_failure)

        make = predict_make(spot.ravel() + SNAP_TO_KICK_YARDS).reshape(*spot.shape, 1 + models.refit_count)
        after_miss = evaluate_after_kick(transitions.miss_field_goal, situations.replace(yardline_100=spot))
        return_rate = np.minimum(np.float32(outcomes.field_goal_return_rate), 1 - make)
        field_goal = after_miss + make * (after_make - after_miss) + return_rate * (after_return - after_miss)
        punt = outcomes.get_punt_results(spot, situations.season) @ after_punt
        return OptionValues(
            go=go,
            field_goal=np.where(spot[..., None] <= MAX_FIELD_GOAL_YARDLINE, field_goal, np.nan),
            punt=np.where(spot[..., None] >= MIN_PUNT_YARDLINE, punt, np.nan),
            first_down_probability=conversion,
            make_probability=make,
        )

    values = evaluate_options(yardline, ydstogo)
    replayed = evaluate_options(np.minimum(yardline + FOUL_YARDS, 99), ydstogo + FOUL_YARDS)
    after_foul = np.fmax(replayed.go, np.fmax(replayed.field_goal, replayed.punt))
    # A foul by the offense does not extend the half, so on the last play it is already counted as a failure.
    foul_rate = np.where(situations.seconds > outcomes.go_seconds[1], np.float32(outcomes.foul_rate), 0)[..., None]
    go = values.go + foul_rate * (after_foul - values.go)

    if (can_throw := situations.seconds <= _END_ZONE_THROW_SECONDS).any():
        touchdown = models.predict_conversion(AttemptType.FINAL_PLAY, situations, yardline, yardline)
        after_failure = outcomes.get_failure_results(yardline, yardline) @ after_play
        throw = after_failure + touchdown * (after_play[:, :, field_position.TOUCHDOWN, None] - after_failure)
        go = np.where((can_throw & (ydstogo < yardline))[..., None], np.maximum(go, throw), go)
    if (can_run_out := situations.seconds <= _RUN_OUT_SECONDS).any():
        expired = transitions.run_clock(situations, _RUN_OUT_SECONDS)
        after_expiry = models.predict_wp(transitions.change_possession(expired, 50))
        return_rate = outcomes.get_failure_results(ydstogo, yardline)[..., field_position.OPPONENT_TOUCHDOWN, None]
        run_out = after_expiry + return_rate * (after_return - after_expiry)
        go = np.where(can_run_out[..., None], np.maximum(go, run_out), go)
    return OptionValues(go, values.field_goal, values.punt, values.first_down_probability, values.make_probability)


def _compute_duration_mean(
    compute_values: Callable[[GameStates], np.ndarray], states: GameStates, durations: np.ndarray
) -> np.ndarray:
    """Return `compute_values` of `states` after a play: of the median duration, or late in a half, of each in turn."""
    values = compute_values(transitions.run_clock(states, np.median(durations)))
    if (is_late := states.seconds.ravel() <= _VARIABLE_DURATION_SECONDS).any():
        late_states = states[is_late]
        values[is_late] = np.mean([compute_values(transitions.run_clock(late_states, s)) for s in durations], axis=0)
    return values


def _evaluate_results(models: DecisionModels, states: GameStates) -> np.ndarray:
    """Return the win probability after each result of `field_position`, with shape (n, 1, results, estimates)."""
    first_downs = transitions.gain_yards(states, states.yardline_100 - field_position.KNOTS, is_first_down=True)
    own = models.predict_wp(first_downs.replace(is_clock_running=True))
    # Whether a conversion stops the clock matters only while a team is managing it.
    strategy = get_strategy(states.half, states.seconds, states.lead)
    if (is_managed := strategy.ravel() != Strategy.NORMAL).any():
        stopped_rate = models.outcomes.stopped_clock_rates[strategy[is_managed], None]
        own[is_managed] += stopped_rate * (models.predict_wp(first_downs[is_managed]) - own[is_managed])
    scores = (
        transitions.score_touchdown(states),
        transitions.change_possession(states, 0),
        transitions.concede_safety(states),
    )
    return np.concatenate([own, _evaluate_turnovers(models, states), *map(models.predict_wp, scores)], axis=2)


def _evaluate_turnovers(models: DecisionModels, states: GameStates) -> np.ndarray:
    return models.predict_wp(transitions.change_possession(states, field_position.KNOTS))
