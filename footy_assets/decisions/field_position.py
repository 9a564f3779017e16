"""Distributions of the field position after a play.

A distribution is a vector of probabilities over a fixed list of results: the offense's first down at each yard line of
`KNOTS`, the opponent's first down at each, a touchdown, the opponent's touchdown, and a safety. A spot between two
knots is split between them so that its mean is preserved. One set of win probabilities, at the knots, then serves every
distance and yard line of a game situation.
"""

import numpy as np
import pandas as pd

from footy_assets.decisions.attempts import Result
from footy_assets.field.rules import PUNT_TOUCHBACK_YARDLINE
from footy_assets.wp.grid import YARDLINES, compute_node_weights

# `yardline_100` of the team that has the ball after the play: the nodes of the win probability model.
KNOTS = YARDLINES.astype(np.float32)
OWN_FIRST_DOWNS = slice(0, len(KNOTS))
OPPONENT_FIRST_DOWNS = slice(len(KNOTS), 2 * len(KNOTS))
TOUCHDOWN, OPPONENT_TOUCHDOWN, SAFETY = range(2 * len(KNOTS), 2 * len(KNOTS) + 3)
RESULT_COUNT = SAFETY + 1
MAX_DISTANCE = 20  # longer distances to go share this one's distributions of yards

_POSITIONS = np.arange(100)  # the first axis of every table, in yards from the goal line
_DISTANCES = np.arange(1, MAX_DISTANCE + 1)
_OFFSETS = np.arange(-99, 100)
_SCORE_INDICES = {Result.TOUCHDOWN: TOUCHDOWN, Result.OPPONENT_TOUCHDOWN: OPPONENT_TOUCHDOWN, Result.SAFETY: SAFETY}
_TOUCHBACK_SPOT = 100 - PUNT_TOUCHBACK_YARDLINE
_TOUCHBACK_INDEX = OPPONENT_FIRST_DOWNS.start + KNOTS.tolist().index(PUNT_TOUCHBACK_YARDLINE)
_FOURTH_DOWN_WEIGHT = 8  # relative to a third down, on which a team may settle for a gain short of the line
# A punt's typical end spot by line of scrimmage: a full swing, until the goal line shortens it.
_PUNT_ANCHORS = np.round(np.interp(_POSITIONS, [0, 35, 45, 60, 99], [10, 11, 14, 22, 57])).astype(int)
_PUNT_YARDLINE_BANDWIDTH = 2.5  # yards
_PUNT_SEASON_BANDWIDTH = 2.5  # seasons


def estimate_conversion_results(plays: pd.DataFrame) -> np.ndarray:
    """Return the results of a converted down, indexed by the line to gain's yard line and by `ydstogo` − 1.

    `plays` are third and fourth downs from `label_attempts`.
    """
    plays = plays[plays.result.isin([Result.FIRST_DOWN, Result.TOUCHDOWN])]
    return _estimate_scrimmage_results(plays, plays.yardline_100 - plays.ydstogo, prior_result=Result.FIRST_DOWN)


def estimate_failure_results(plays: pd.DataFrame) -> np.ndarray:
    """Return the results of a failed fourth down, indexed by `yardline_100` and by `ydstogo` − 1.

    `plays` are third and fourth downs from `label_attempts`. A failed third down counts as a turnover on downs.
    """
    plays = plays[plays.result.isin([Result.STOPPED, Result.OPPONENT_TOUCHDOWN, Result.SAFETY])]
    return _estimate_scrimmage_results(plays, plays.yardline_100, prior_result=Result.STOPPED)


def estimate_punt_results(punts: pd.DataFrame, seasons: np.ndarray) -> np.ndarray:
    """Return the results of a punt, indexed by `yardline_100` and by the index in `seasons`, a consecutive range.

    `punts` come from `label_attempts`, so they include blocks, muffs, returns and penalties.
    """
    punts = punts[~punts.result.isin([Result.UNKNOWN, Result.REPLAY])]
    # From far away, an end at the 20 is an ordinary spot, which moves with the line of scrimmage.
    is_touchback = (
        (punts.result == Result.STOPPED) & (punts.end_yardline == _TOUCHBACK_SPOT) & (punts.yardline_100 < 58)
    )
    counts = _count_results(
        punts, punts.yardline_100, punts.season - seasons[0], len(seasons), _PUNT_ANCHORS, is_touchback=is_touchback
    )
    kernels = _build_kernel(_POSITIONS, _PUNT_YARDLINE_BANDWIDTH), _build_kernel(seasons, _PUNT_SEASON_BANDWIDTH)
    return _smooth_counts(counts, *kernels, _PUNT_ANCHORS, Result.STOPPED)


def _estimate_scrimmage_results(plays: pd.DataFrame, positions: pd.Series, prior_result: Result) -> np.ndarray:
    distance_indices = plays.ydstogo.clip(1, MAX_DISTANCE) - 1
    weights = np.where(plays.down == 4, _FOURTH_DOWN_WEIGHT, 1)
    counts = _count_results(plays, positions, distance_indices, MAX_DISTANCE, _POSITIONS, weights)
    # The bandwidth is narrow near either goal line, where one yard changes the probability of a score.
    position_kernel = _build_kernel(np.log((_POSITIONS + 0.5) / (103 - _POSITIONS)), 0.25)
    return _smooth_counts(counts, position_kernel, _build_kernel(np.log(_DISTANCES), 0.3), _POSITIONS, prior_result)


def _count_results(
    plays: pd.DataFrame,
    positions: pd.Series,
    groups: pd.Series,
    group_count: int,
    anchors: np.ndarray,
    weights: np.ndarray | float = 1.0,
    is_touchback: pd.Series | bool = False,
) -> np.ndarray:
    """Return weighted counts by position, group and column.

    The columns are the results that do not move with the position (`RESULT_COUNT`), then the offense's first downs and
    the opponent's, each by offset in yards from the position's entry in `anchors`.
    """
    position_indices = positions.clip(0, 99).to_numpy(int)
    offsets = plays.end_yardline.fillna(50).clip(1, 99).to_numpy(int) - anchors[position_indices]
    moving = RESULT_COUNT + (plays.result == Result.STOPPED).to_numpy() * len(_OFFSETS) + offsets - _OFFSETS[0]
    fixed = plays.result.map(_SCORE_INDICES).mask(pd.Series(is_touchback, plays.index, bool), _TOUCHBACK_INDEX)
    counts = np.zeros((len(_POSITIONS), group_count, RESULT_COUNT + 2 * len(_OFFSETS)))
    np.add.at(
        counts, (position_indices, groups.to_numpy(int), np.where(fixed.isna(), moving, fixed).astype(int)), weights
    )
    return counts


def _build_kernel(coordinates: np.ndarray, bandwidth: float) -> np.ndarray:
    """Return weights (1 + z² / 8)⁻⁴·⁵ between all `coordinates`. The heavy tails fill regions that have no plays."""
    return (1 + ((coordinates[:, None] - coordinates) / bandwidth) ** 2 / 8) ** -4.5


def _smooth_counts(
    counts: np.ndarray, position_kernel: np.ndarray, group_kernel: np.ndarray, anchors: np.ndarray, prior_result: Result
) -> np.ndarray:
    """Return the kernel-weighted distribution for each position and group, over the `RESULT_COUNT` results.

    Without any play, the distribution is `prior_result` at the position's anchor.
    """
    smoothed = np.tensordot(position_kernel, group_kernel @ counts, axes=1)
    smoothed[..., RESULT_COUNT + (prior_result == Result.STOPPED) * len(_OFFSETS) - _OFFSETS[0]] += 1e-12
    spots = anchors[:, None] + _OFFSETS
    own_weights, opponent_weights = (
        compute_node_weights(yardlines.ravel(), KNOTS).reshape(*spots.shape, -1) for yardlines in (spots, 100 - spots)
    )
    results, own, opponent = np.split(smoothed, [RESULT_COUNT, RESULT_COUNT + len(_OFFSETS)], axis=-1)
    results[..., OWN_FIRST_DOWNS] += own @ own_weights
    results[..., OPPONENT_FIRST_DOWNS] += opponent @ opponent_weights
    return (results / results.sum(axis=-1, keepdims=True)).astype(np.float32)
