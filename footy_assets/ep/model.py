"""The fitted expected points model, which predicts with NumPy alone."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from footy_assets.ep.basis import compute_basis
from footy_assets.ep.dispersion import adjust_dispersion
from footy_assets.ep.last_play import apply_field_goal_bound
from footy_assets.ep.outcomes import OUTCOMES, compute_expected_points, softmax
from footy_assets.ep.states import build_model_inputs
from footy_assets.errors import NotBuiltError
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

MODEL_FILE = "model.npz"
_FORMAT_VERSION = 2  # increase it with any change to a basis or to the stored arrays
_BATCH_SIZE = 8192  # states; the basis of one batch fits in the CPU cache


@dataclass(frozen=True)
class EpModel:
    """A multinomial logit of the half's next score: P(outcome | state) = softmax(weights · basis(state)).

    States are frames with nflverse's column names. `down`, `ydstogo` and `yardline_100` are required, and
    `states.DEFAULTS` has the defaults of the others. Yard lines may be fractional.
    """

    weights: np.ndarray  # shape (outcomes, basis functions)
    seasons: tuple[int, ...]  # training seasons
    kick_weights: np.ndarray | None = None  # of the field goal logit in `last_play`; None applies no bound
    dispersion_weights: np.ndarray | None = None  # see `dispersion`; None applies no adjustment
    metadata: dict[str, Any] = field(default_factory=dict)  # snap count, library versions, digest of the snaps

    def predict_probabilities(self, states: pd.DataFrame) -> np.ndarray:
        """Return a row for each of `states` and a column for each of `outcomes.PROBABILITIES`."""
        inputs = build_model_inputs(states, self.seasons)
        probabilities = np.empty((len(states), len(OUTCOMES)))
        for start in range(0, len(states), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            basis = compute_basis({name: values[batch] for name, values in inputs.items()})
            # Multiplied in float64 and rounded to float32, so that a result does not depend on the rest of the batch.
            probabilities[batch] = softmax((self.weights @ basis).astype(np.float32).astype(float)).T
        if self.dispersion_weights is not None:
            adjust_dispersion(probabilities, inputs, self.dispersion_weights)
        if self.kick_weights is not None:
            apply_field_goal_bound(probabilities, inputs, self.kick_weights)
        return probabilities

    def predict_expected_points(self, states: pd.DataFrame) -> np.ndarray:
        """Return the offense's expected points in each of `states`."""
        return compute_expected_points(self.predict_probabilities(states))

    def to_bytes(self) -> bytes:
        """Return the content of `MODEL_FILE`."""
        fields = {name: value for name, value in vars(self).items() if value is not None}
        return serialize_arrays({"format_version": _FORMAT_VERSION, **fields})

    @classmethod
    def from_bytes(cls, content: bytes | None) -> "EpModel":
        """Return the model that `to_bytes` wrote to `content`. Raises NotBuiltError if it is None or outdated."""
        if content is None:
            raise NotBuiltError(
                "There is no expected points model yet, because it needs a completed season. "
                "Load one, as in `footy backfill 2020-2024`, or try `footy demo`."
            )
        arrays = deserialize_arrays(content)
        if arrays.pop("format_version", None) != _FORMAT_VERSION:
            raise NotBuiltError("The stored EP model is from another version of footy. Run `footy rebuild`.")
        arrays["seasons"] = tuple(arrays["seasons"].tolist())
        return cls(**arrays)
