"""Transition matrices of one play between the grid's field states, estimated from real plays.

A matrix has a column for each field state, and a row for each successor: the offense's own field states, then the
opponent's first down at each of `YARDLINES`, the offense's touchdown, the defense's touchdown, and a safety.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_assets.wp.clock import Strategy
from footy_assets.wp.gains import GAINS, fit_gain_effects, predict_gain_probabilities
from footy_assets.wp.grid import FIELD_SIZE, FIRST_DOWNS, YARDLINES, create_field_states, find_field_corners
from footy_assets.wp.play_outcomes import RETURN_TOUCHDOWN_YARDS, Result
from footy_assets.wp.scoring_rates import fit_field_goal_rates, fit_last_pass_rates
from footy_assets.wp.states import GameStates, Phase, create_states
from footy_assets.wp.transitions import change_possession, gain_yards, miss_field_goal, select_states

_TOUCHDOWN, _OPP_TOUCHDOWN, _SAFETY, SUCCESSOR_COUNT = FIELD_SIZE + len(YARDLINES) + np.arange(4)
_PRIOR_RESULT_RATES = np.array([0.91, 0.055, 0.015, 0.02])  # of each `Result`
_PRIOR_YARDS = {Result.REPEATED_DOWN: -5, Result.AUTOMATIC_FIRST_DOWN: 5, Result.TURNOVER: 0}
_GAIN_CLASS_EDGES = [0, 1, 10]
_PRIOR_RUNNING_RATES = np.array([0.95, 0.2, 0.8, 0.7])  # after a loss, no gain, under 10 yards, and more
_PRIOR_PLAYS = 50
_PUNT_BANDWIDTH_YARDS = 2.5


@dataclass(frozen=True)
class PlayModel:
    """The probabilities of each play's successors."""

    stopped: np.ndarray  # a matrix for each `Strategy`: runs and passes that stop the clock or end the possession
    running: np.ndarray  # the same for those that leave it running, whose successors are all the offense's own
    punt: np.ndarray  # a column for each of YARDLINES, as have the next two
    missed_field_goal: np.ndarray
    turnover_on_downs: np.ndarray
    field_goal_rates: np.ndarray  # at each of YARDLINES, as is the next
    last_pass_rates: np.ndarray


def fit_play_model(outcomes: pd.DataFrame) -> PlayModel:
    """Return the play model of `outcomes`, as `compute_play_outcomes` returns them, with a `weight` for each row."""
    # A penalty on fourth down is usually on a kick.
    is_run_or_pass = outcomes.play_type.isin(["run", "pass"]) | (
        (outcomes.play_type == "no_play") & (outcomes.down < 4)
    )
    plays = outcomes[is_run_or_pass & outcomes.has_next_play]
    stopped, running = _build_scrimmage_matrices(plays)
    fourth_downs = create_states(down=4, ydstogo=1, yardline_100=YARDLINES[:, None])
    return PlayModel(
        stopped,
        running,
        _build_punt_matrix(outcomes[(outcomes.play_type == "punt") & outcomes.has_next_play]),
        _build_matrices(miss_field_goal(fourth_downs), np.ones((1, len(YARDLINES), 1)))[0],
        _build_matrices(gain_yards(fourth_downs, 0), np.ones((1, len(YARDLINES), 1)))[0],
        fit_field_goal_rates(outcomes),
        fit_last_pass_rates(outcomes),
    )


def _build_scrimmage_matrices(plays: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return `PlayModel.stopped` and `PlayModel.running`."""
    field = create_field_states()
    origins = field[:, None]
    result_rates = _estimate_result_rates(plays, field)

    regular = plays[plays.result == Result.YARDAGE]
    effects = fit_gain_effects(regular)
    gains = result_rates[..., Result.YARDAGE, None] * np.stack(
        [predict_gain_probabilities(effects, s, field.down, field.ydstogo, field.yardline_100) for s in Strategy]
    )
    successors = gain_yards(origins, GAINS)
    can_run = (successors.phase == Phase.SNAP) & (successors.side == 1)
    running_share = _estimate_running_rates(regular)[:, None, np.digitize(GAINS, _GAIN_CLASS_EDGES)] * can_run
    running = _build_matrices(successors, gains * running_share)[:, :FIELD_SIZE]
    stopped = _build_matrices(successors, gains * (1 - running_share))

    for result, prior_yards in _PRIOR_YARDS.items():
        observed = plays[plays.result == result]
        counts = observed.weight.groupby(observed.yards).sum().add(pd.Series({prior_yards: 1.0}), fill_value=0)
        yards = counts.index.to_numpy()
        if result == Result.TURNOVER:
            successors = change_possession(origins, 100 - origins.yardline_100 + yards)
        else:
            # A penalty moves the ball at most half the distance to a goal line.
            yards = np.clip(yards, (origins.yardline_100 - 100) / 2, origins.yardline_100 / 2)
            successors = gain_yards(origins, yards, result == Result.AUTOMATIC_FIRST_DOWN, repeats_down=True)
        stopped += _build_matrices(successors, result_rates[..., result, None] * counts.to_numpy() / counts.sum())
    return stopped, running


def _estimate_result_rates(plays: pd.DataFrame, field: GameStates) -> np.ndarray:
    """Return the probability of each `Result`, with shape (strategies, field states, results)."""

    def encode_situations(down: np.ndarray, ydstogo: np.ndarray) -> np.ndarray:
        return 2 * np.digitize(ydstogo, [3, 6, 11]) + (down >= 3)

    counts = np.zeros((len(Strategy), 8, len(Result)))
    situations = encode_situations(plays.down.to_numpy(), plays.ydstogo.to_numpy())
    np.add.at(counts, (plays.strategy, situations, plays.result), plays.weight)
    pooled = _shrink_rates(counts.sum(axis=0), _PRIOR_RESULT_RATES, 4 * _PRIOR_PLAYS)
    return _shrink_rates(counts, pooled, 4 * _PRIOR_PLAYS)[:, encode_situations(field.down, field.ydstogo)]


def _estimate_running_rates(plays: pd.DataFrame) -> np.ndarray:
    """Return the probability that the clock keeps running, with shape (strategies, gain classes)."""
    plays = plays[plays.keeps_ball & (plays.yards < plays.yardline_100)]
    counts = np.zeros((len(Strategy), len(_PRIOR_RUNNING_RATES), 2))
    gain_class = np.digitize(plays.yards, _GAIN_CLASS_EDGES)
    np.add.at(counts, (plays.strategy, gain_class, plays.keeps_clock_running.astype(int)), plays.weight)
    prior = np.column_stack([1 - _PRIOR_RUNNING_RATES, _PRIOR_RUNNING_RATES])
    return _shrink_rates(counts, prior, _PRIOR_PLAYS)[..., 1]


def _shrink_rates(counts: np.ndarray, prior: np.ndarray, prior_count: float) -> np.ndarray:
    return (counts + prior_count * prior) / (counts.sum(axis=-1, keepdims=True) + prior_count)


def _build_punt_matrix(punts: pd.DataFrame) -> np.ndarray:
    """Each yard line takes the results of real punts from near it, and one prior punt that nets up to 40 yards."""
    spots = (punts.yardline_100 - punts.yards).clip(1, 100).rename("spot")
    is_kept = punts.keeps_ball & (punts.yards > RETURN_TOUCHDOWN_YARDS)
    counts = punts.weight.groupby([punts.yardline_100, spots, is_kept]).sum()
    yardline, spot, keeps_ball = (counts.index.get_level_values(level).to_numpy(int) for level in range(3))
    weights = counts.to_numpy() * np.exp(-0.5 * ((YARDLINES[:, None] - yardline) / _PUNT_BANDWIDTH_YARDS) ** 2)

    weights = np.column_stack([weights, np.eye(len(YARDLINES))])
    spot = np.concatenate([spot, np.maximum(YARDLINES - 40, 12)])
    keeps_ball = np.concatenate([keeps_ball, np.zeros(len(YARDLINES))]) == 1
    recovered = create_states(yardline_100=spot, ydstogo=np.minimum(spot, 10))
    successors = select_states(keeps_ball, recovered, change_possession(create_states(), 100 - spot))
    return _build_matrices(successors, (weights / weights.sum(axis=1, keepdims=True))[None])[0]


def _build_matrices(successors: GameStates, probabilities: np.ndarray) -> np.ndarray:
    """Sum `probabilities`, with shape (variants, origins, outcomes), into shape (variants, successors, origins)."""
    origin_count = probabilities.shape[1]
    origin = np.arange(origin_count)[:, None]
    is_own = successors.side == 1
    matrices = np.zeros((len(probabilities), SUCCESSOR_COUNT * origin_count))
    for field_index, weight in find_field_corners(successors):
        # The opponent's first and goal is the node of first and 10 at the same yard line.
        opponent_index = FIELD_SIZE + (field_index - FIRST_DOWNS.start) % len(YARDLINES)
        successor = np.select(
            [successors.phase == Phase.TRY, successors.phase == Phase.SAFETY_KICK, is_own],
            [np.where(is_own, _TOUCHDOWN, _OPP_TOUCHDOWN), _SAFETY, field_index],
            opponent_index,
        )
        flat_index = (successor * origin_count + origin).ravel()
        for matrix, variant in zip(matrices, probabilities, strict=True):
            matrix += np.bincount(flat_index, (variant * weight).ravel(), len(matrix))
    return matrices.reshape(len(probabilities), SUCCESSOR_COUNT, origin_count).astype(np.float32)
