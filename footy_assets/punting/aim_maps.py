"""The expected value of every feasible aim, on a grid for charts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from footy_assets.punting.aim_model import AimModel
from footy_assets.punting.aiming import EPSILONS, MAX_AIM_ACROSS, Aim, Punter, PuntSituation

_COMPACT_CELL_YARDS = 2
_COMPACT_YARDLINES = range(30, 100, 5)


@dataclass(frozen=True)
class AimMap:
    """Square cells of aims, at the best aim's hang time."""

    yardline: int
    hash: str
    best: Aim
    distances: np.ndarray  # of the cells' centers
    lateral_offsets: np.ndarray
    values: np.ndarray  # by distance and offset: win probability if `best.wp` is set, else EPA; NaN if not feasible

    @classmethod
    def from_situation(
        cls, situation: PuntSituation, punter: Punter, hang_time: float | None = None, cell_yards: int = 1
    ) -> "AimMap":
        """Return the map for `punter` in `situation`, at `hang_time` seconds or the best, in cells of `cell_yards`."""
        best = situation.find_best_aim(punter, hang_time)
        distances = situation.list_distances(punter)[::-cell_yards][::-1] - 0.5  # no center is on the goal line
        offsets = np.arange(-MAX_AIM_ACROSS, MAX_AIM_ACROSS + 1.0, cell_yards)
        name = "wpa" if situation.wp_evaluator else "epa"
        values = situation.compute_expectations([name], punter, distances, offsets, np.array([best.hang_time]))[name]
        if situation.wp_evaluator:
            values += situation.wp_evaluator.state_values.get_snap_value(situation.yardline)
        values = np.where(situation.is_feasible(punter, distances, offsets), values[..., 0], np.nan)
        return cls(situation.yardline, situation.hash, best, distances, offsets, values)


def build_compact_maps(model: AimModel) -> dict[str, Any]:
    """Return a league-average punter's maps under `model` from every fifth yard line, as about 200 kB of JSON values.

    {"yards": 2, "lateral_offsets": [...], "maps": [{"yardline_100", "hash", "epsilon", "distances", "cost"}]}

    `cost[i][j]` is the EPA lost against the best aim, in hundredths, by aiming at `distances[i]` and
    `lateral_offsets[j]`, the center of a square cell `yards` wide; None if that aim is not feasible. The right hash is
    the mirror image of the left, and is omitted.
    """
    maps = []
    for yardline in _COMPACT_YARDLINES:
        for hash_name in ("left", "middle"):
            situation = model.create_situation(yardline, hash_name)
            for epsilon in EPSILONS:
                punter = model.create_league_punter(epsilon)
                aim_map = AimMap.from_situation(situation, punter, cell_yards=_COMPACT_CELL_YARDS)
                costs = (100 * (aim_map.best.epa - aim_map.values)).clip(min=0)
                maps.append(
                    {
                        "yardline_100": yardline,
                        "hash": hash_name,
                        "epsilon": epsilon,
                        "distances": aim_map.distances.tolist(),
                        "cost": [[None if np.isnan(cost) else round(cost) for cost in row] for row in costs.tolist()],
                    }
                )
    return {"yards": _COMPACT_CELL_YARDS, "lateral_offsets": aim_map.lateral_offsets.tolist(), "maps": maps}
