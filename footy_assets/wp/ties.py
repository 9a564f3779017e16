"""The probability of a tie.

A tie counts as half a win, so its probability is at most 2 · min(wp, 1 − wp). The model is the share of that bound:
in overtime exp(−seconds left / τ), and in regulation the share that reaches overtime, by lead and clock, times the
probability that a whole overtime ends in a tie.
"""

from dataclasses import dataclass

import numpy as np

from footy_assets.field.rules import get_overtime_seconds
from footy_assets.wp.calibration import get_game_seconds
from footy_assets.wp.grid import SUDDEN_DEATH_SITUATION, compute_node_weights, find_overtime_situations
from footy_assets.wp.states import OVERTIME, GameStates, Phase

_KNOT_SECONDS = np.array([0, 15, 60, 180, 480, 1200, 3600])
_MAX_LEAD = 9  # stands for every larger lead
_PRIOR_SNAPS = 20
_TIME_CONSTANTS = np.geomspace(100, 500, 41)  # candidates for τ, in seconds
_PRIOR_TIME_CONSTANT, _PRIOR_LOG_SD = 200, 0.2


@dataclass(frozen=True)
class TieModel:
    """The shares of 2 · min(wp, 1 − wp) that are ties."""

    overtime_shares: np.ndarray  # in regulation, with a row for each lead and a column for each knot
    time_constants: np.ndarray  # τ in sudden death, and while a team is still owed a possession

    def predict_tie_probability(self, states: GameStates, wp: np.ndarray) -> np.ndarray:
        """Return the probability of a tie in one-dimensional `states`, whose win probability is `wp`."""
        # A try usually adds one point, and two when they tie the game.
        lead = states.lead + (states.phase == Phase.TRY) * np.where(states.lead == -2, 2, 1)
        knot_weights = compute_node_weights(get_game_seconds(states), _KNOT_SECONDS)
        reaches_overtime = (knot_weights * self.overtime_shares[_encode_leads(lead)]).sum(axis=1)
        is_overtime = states.half == OVERTIME
        opening = states.replace(lead=0, overtime_possession=1)
        situation = np.where(is_overtime, find_overtime_situations(states), find_overtime_situations(opening))
        seconds = np.where(is_overtime, states.seconds, get_overtime_seconds(states.season, states.is_playoff))
        share = np.exp(-seconds / self.time_constants[(situation != SUDDEN_DEATH_SITUATION).astype(int)])
        share *= np.where(is_overtime, 1, reaches_overtime) * ~states.is_playoff
        return np.where(states.phase == Phase.FINAL, states.lead == 0, share * _compute_upper_bound(wp))


def fit_tie_model(snaps: GameStates, wp: np.ndarray, outcomes: np.ndarray, games: np.ndarray) -> TieModel:
    """Return the tie model of `snaps`, given their win probabilities, final `outcomes` and game numbers from 0."""
    is_overtime, bound = snaps.half == OVERTIME, _compute_upper_bound(wp)
    overtime_snaps = np.bincount(games, is_overtime)[games]

    regulation = snaps[~is_overtime]
    knot_weights = compute_node_weights(get_game_seconds(regulation), _KNOT_SECONDS)
    observed, possible = (
        np.column_stack(
            [np.bincount(_encode_leads(regulation.lead), w * values, 2 * _MAX_LEAD + 1) for w in knot_weights.T]
        )
        for values in (overtime_snaps[~is_overtime] > 0, bound[~is_overtime])
    )
    is_tying_margin = np.isin(np.abs(np.arange(-_MAX_LEAD, _MAX_LEAD + 1)), [0, 3, 7, 8])
    prior = 0.08 + 0.85 * np.outer(is_tying_margin, np.exp(-_KNOT_SECONDS / 200))
    shares = np.minimum((observed + _PRIOR_SNAPS * prior) / (possible + _PRIOR_SNAPS), 1)

    time_constants = []
    is_sudden_death = find_overtime_situations(snaps) == SUDDEN_DEATH_SITUATION
    for is_in_group in (is_sudden_death, ~is_sudden_death):
        rows = is_overtime & ~snaps.is_playoff & is_in_group
        tie = np.clip(bound[rows] * np.exp(-snaps.seconds[rows] / _TIME_CONSTANTS[:, None]), 1e-6, 1 - 1e-6)
        log_likelihood = np.log(np.where(outcomes[rows] == 0.5, tie, 1 - tie)) @ (1 / overtime_snaps[rows])
        log_prior = -0.5 * (np.log(_TIME_CONSTANTS / _PRIOR_TIME_CONSTANT) / _PRIOR_LOG_SD) ** 2
        time_constants.append(_TIME_CONSTANTS[np.argmax(log_likelihood + log_prior)])
    return TieModel(shares, np.array(time_constants))


def _compute_upper_bound(wp: np.ndarray) -> np.ndarray:
    return 2 * np.minimum(wp, 1 - wp)


def _encode_leads(lead: np.ndarray) -> np.ndarray:
    return np.clip(lead, -_MAX_LEAD, _MAX_LEAD).astype(int) + _MAX_LEAD
