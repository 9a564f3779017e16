"""Real or hypothetical punts as arrays, and the cross-validation folds of the real ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from footy_assets.punting.formation import MIRRORED_SLOTS, PLAYER_COUNT
from footy_assets.stats.splits import assign_game_folds
from footy_assets.tables.punting import PUNT_KEY

FOLD_COUNT = 5
SPLIT = f"{FOLD_COUNT}-fold by game"
FINAL_FIT = "final"  # the fit on all games


@dataclass(frozen=True)
class PuntBatch:
    """The model inputs of a batch of punts. A position is (yards past the line of scrimmage, yards across)."""

    yardline: np.ndarray
    snap_across: np.ndarray
    distance: np.ndarray
    across: np.ndarray
    hang_time: np.ndarray
    formation: np.ndarray  # shape (punt, player, 2), at the snap

    @classmethod
    def from_tables(cls, punts: pd.DataFrame, positions: pd.DataFrame) -> "PuntBatch":
        """Return a batch with one element for each row of `punts`, with snap positions from `positions`."""
        columns = ["yardline_100", "snap_across", "distance", "across", "hang_time"]
        yardline, snap_across, distance, across, hang_time = punts[columns].to_numpy(np.float32).T
        return cls(yardline, snap_across, distance, across, hang_time, get_positions("snap", punts, positions))

    def __len__(self) -> int:
        return len(self.yardline)

    def __getitem__(self, rows: np.ndarray) -> "PuntBatch":
        return PuntBatch(**{name: values[rows] for name, values in vars(self).items()})

    @property
    def to_goal(self) -> np.ndarray:
        return self.yardline - self.distance

    @property
    def landing(self) -> np.ndarray:
        return np.column_stack([self.distance, self.across])

    def append_mirror_images(self) -> "PuntBatch":
        """Return these punts followed by their reflections about the middle of the field."""
        mirrored = replace(
            self, snap_across=-self.snap_across, across=-self.across, formation=mirror_positions(self.formation)
        )
        return PuntBatch(
            **{name: np.concatenate([values, vars(mirrored)[name]]) for name, values in vars(self).items()}
        )


def get_positions(moment: str, punts: pd.DataFrame, positions: pd.DataFrame) -> np.ndarray:
    """Return `positions` at `moment` ("snap" or "arrival") in the row order of `punts`, with shape (punt, 22, 2)."""
    rows = punts[PUNT_KEY].merge(positions.sort_values("slot"), how="left")
    return rows[[f"{moment}_downfield", f"{moment}_across"]].to_numpy(np.float32).reshape(len(punts), PLAYER_COUNT, 2)


def mirror_positions(players: np.ndarray) -> np.ndarray:
    """Reflect `players` (punt, 22, 2) about the middle, and reorder the slots to run left to right again."""
    return players[:, MIRRORED_SLOTS] * np.array([1, -1], dtype=np.float32)


def iter_training_masks(punts: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the name of each fit and its training mask over `punts`: one for each fold, then FINAL_FIT.

    All models use these masks, so a chain of models has seen none of the games that it is scored on.
    """
    fold = assign_game_folds(punts.old_game_id, FOLD_COUNT)
    for held_out in range(FOLD_COUNT):
        yield f"fold {held_out}", fold != held_out
    yield FINAL_FIT, np.ones(len(punts), dtype=bool)
