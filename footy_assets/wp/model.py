"""The fitted win probability model, which predicts with NumPy alone."""

from dataclasses import dataclass

import numpy as np

from footy_assets.errors import NotBuiltError
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays
from footy_assets.wp.evaluator import StateEvaluator
from footy_assets.wp.scoring_rates import TryRates
from footy_assets.wp.states import GameStates
from footy_assets.wp.ties import TieModel
from footy_assets.wp.value_table import ValueTable

MODEL_FILE = "model.npz"
_LAYOUT_VERSION = 2  # raise it when the grid, the table's nodes or the calibration's design changes


@dataclass(frozen=True)
class WpModel:
    """A solved game between equal teams, calibrated to real results with and without a point spread.

    Every prediction is for the team whose `side` is +1, and counts a tie as half a win.
    """

    table: ValueTable
    try_rates: TryRates
    coefficients: np.ndarray  # axes: without and with a spread, column of the design, the fit and then its refits
    ties: TieModel
    seasons: tuple[int, ...]  # training seasons

    @property
    def latest_season(self) -> int:
        """The latest training season, whose rules apply to a state that names no season."""
        return max(self.seasons)

    @property
    def refit_count(self) -> int:
        """The number of bootstrap refits."""
        return self.coefficients.shape[-1] - 1

    def predict_wp(self, states: GameStates) -> np.ndarray:
        """Return the win probability of `states`, in any phase, as an array of their shape."""
        evaluator = StateEvaluator(self.table, self.try_rates, self.coefficients[..., :1])
        return evaluator.evaluate_states(states).astype(float)[..., 0]

    def predict_wp_with_refits(self, states: GameStates) -> np.ndarray:
        """Return `predict_wp` and then its value under each refit on resampled games, along an added last axis."""
        evaluator = StateEvaluator(self.table, self.try_rates, self.coefficients)
        return evaluator.evaluate_states(states)

    def predict_tie_probability(self, states: GameStates) -> np.ndarray:
        """Return the probability that the game ends in a tie, as an array of the shape of `states`."""
        flat = states.flatten()
        return self.ties.predict_tie_probability(flat, self.predict_wp(flat)).reshape(states.shape)

    def to_bytes(self) -> bytes:
        """Return the content of `MODEL_FILE`."""
        return serialize_arrays(
            {
                "layout_version": _LAYOUT_VERSION,
                "table": {str(half): logits for half, logits in self.table.halves.items()},
                "try_rates": vars(self.try_rates),
                "coefficients": self.coefficients,
                "ties": vars(self.ties),
                "seasons": self.seasons,
            }
        )

    @classmethod
    def from_bytes(cls, content: bytes | None) -> "WpModel":
        """Return the model that `to_bytes` wrote to `content`. Raises NotBuiltError for None or another layout."""
        if content is None:
            raise NotBuiltError(
                "There is no win probability model yet, because it needs a completed season. "
                "Load one, as in `footy backfill 2020-2024`, or try `footy demo`."
            )
        arrays = deserialize_arrays(content)
        if arrays.get("layout_version") != _LAYOUT_VERSION:
            raise NotBuiltError("The stored win probability model is from another version. Run `footy rebuild`.")
        return cls(
            ValueTable({int(half): logits for half, logits in arrays["table"].items()}),
            TryRates(**arrays["try_rates"]),
            arrays["coefficients"],
            TieModel(**arrays["ties"]),
            tuple(arrays["seasons"].tolist()),
        )
