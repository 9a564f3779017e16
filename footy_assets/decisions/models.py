"""The three fitted models behind a decision, evaluated with their refits."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from footy_assets.decisions.conversion import AttemptType
from footy_assets.decisions.outcomes import OutcomeModel
from footy_assets.kicking.model import FieldGoalModel
from footy_assets.wp.model import WpModel
from footy_assets.wp.states import GameStates

KICK_COLUMNS = ("season", "roof", "wind", "temp", "altitude", "kicker_player_id")
_BATCH_SIZE = 2048  # states; it bounds the memory of the outcomes and their refits


def iter_batches(row_count: int) -> Iterator[slice]:
    """Yield slices that cover `row_count` rows. There is one even for no rows, so that a result has its columns."""
    for start in range(0, max(row_count, 1), _BATCH_SIZE):
        yield slice(start, start + _BATCH_SIZE)


@dataclass(frozen=True)
class DecisionModels:
    """Every prediction has a last axis of estimates: the fit at index 0, then each refit if `uses_refits`."""

    wp: WpModel
    field_goal: FieldGoalModel
    outcomes: OutcomeModel
    uses_refits: bool = True

    @property
    def refit_count(self) -> int:
        """The number of estimates after the first."""
        return self.wp.refit_count if self.uses_refits else 0

    def predict_wp(self, states: GameStates) -> np.ndarray:
        """Return the win probability in `states` of the team that made the decision."""
        if self.uses_refits:
            return self.wp.predict_wp_with_refits(states)
        return self.wp.predict_wp(states)[..., None].astype(np.float32)

    def predict_conversion(
        self, attempt_type: AttemptType, states: GameStates, ydstogo: ArrayLike, yardline: ArrayLike
    ) -> np.ndarray:
        """Return the probability that the offense of `states` gains `ydstogo` yards from `yardline`."""
        estimates = self.outcomes.conversion.predict(attempt_type, ydstogo, yardline, states.spread, states.season)
        return estimates[..., : 1 + self.refit_count]

    def predict_kick(
        self, kick_distance: np.ndarray, conditions: pd.DataFrame, is_extra_point: bool = False
    ) -> np.ndarray:
        """Return the probability of making a kick of each `kick_distance`, in yards.

        `conditions` has a row for each kick. Any of `KICK_COLUMNS` that it lacks takes the field-goal model's default.
        """
        arguments: dict[str, Any] = {name: conditions[name] for name in KICK_COLUMNS if name in conditions}
        arguments["extra_point"] = is_extra_point
        estimates = [self.field_goal.predict(kick_distance, **arguments)[None]]
        if self.refit_count:
            estimates.append(self.field_goal.predict_draws(kick_distance, draw_count=self.refit_count, **arguments))
        return np.concatenate(estimates, dtype=np.float32).T
