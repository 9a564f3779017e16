"""Feature matrices of the punt models. Every feature is invariant under reflection about the middle of the field."""

import numpy as np

from footy_assets.field.geometry import MIDDLE
from footy_assets.punting.batches import PuntBatch
from footy_assets.punting.formation import BLOCKERS, COVERAGE, RETURNER

_GUNNER_SPEED = 9.0  # yards per second, averaged over the flight
_RETURNER_DEPTH = 47  # yards past the line at which a returner typically lines up
_RETURNER_MIN_YARD_LINE = 10  # on a short field he lines up no deeper than this


def compute_pre_snap_features(batch: PuntBatch) -> np.ndarray:
    """Return a row for each punt in `batch`, from its yard line, landing spot and hang time.

    The nonlinear terms are for the linear base model of each `BoostedModel`.
    """
    to_goal = np.maximum(batch.to_goal, 0)
    to_sideline = np.maximum(MIDDLE - np.abs(batch.across), 0)
    past_returner = batch.distance - np.minimum(_RETURNER_DEPTH, batch.yardline - _RETURNER_MIN_YARD_LINE)
    outkick = np.hypot(batch.distance, batch.across / 2) - _GUNNER_SPEED * batch.hang_time
    return np.column_stack(
        [
            batch.distance,
            batch.hang_time,
            np.abs(batch.across - batch.snap_across),
            np.exp(-to_goal / 6),
            np.exp(-to_goal / 20),
            np.exp(-to_sideline / 5),
            np.maximum(-past_returner, 0),
            np.hypot(past_returner, batch.across) / batch.hang_time,
            outkick,
            np.tanh((outkick - 5) / 6),
        ]
    )


def compute_returner_features(batch: PuntBatch) -> np.ndarray:
    """Return the pre-snap features of `batch`, and the returner's path from his snap position to the landing spot."""
    downfield, across = (batch.landing - batch.formation[:, RETURNER]).T
    return np.column_stack(
        [compute_pre_snap_features(batch), np.maximum(-downfield, 0), np.hypot(downfield, across) / batch.hang_time]
    )


def compute_arrival_features(batch: PuntBatch, players: np.ndarray) -> np.ndarray:
    """Return the pre-snap features of `batch`, and features of the distances from the ball to `players`.

    `players` holds the positions at arrival, with shape (punt, 22, 2).
    """
    ball_distances = compute_ball_distances(batch, players)
    coverage, blockers = np.sort(ball_distances[:, COVERAGE], axis=1), ball_distances[:, BLOCKERS].min(axis=1)
    returner_distance = ball_distances[:, RETURNER]
    return np.column_stack(
        [
            compute_pre_snap_features(batch),
            np.log1p(returner_distance),
            np.tanh(returner_distance - 2.5),
            np.log1p(coverage[:, :3]),
            np.tanh((coverage[:, 0] - 8) / 4),
            coverage.mean(axis=1),
            np.tanh((coverage[:, 0] - blockers) / 3),
        ]
    )


def compute_ball_distances(batch: PuntBatch, players: np.ndarray) -> np.ndarray:
    """Return the yards from each of `players` (punt, player, 2) to the landing spot of his punt in `batch`."""
    return np.sqrt((players[..., 0] - batch.distance[:, None]) ** 2 + (players[..., 1] - batch.across[:, None]) ** 2)
