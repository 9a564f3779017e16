"""The punters whose legs are known, and lookup by name or id. NumPy only."""

from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import ClassVar

import numpy as np

from footy_assets.errors import InputError
from footy_assets.punting.aiming import Punter
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays
from footy_assets.text import format_truncated_list, normalize_name

_MAX_LISTED_MATCHES = 8


@dataclass(frozen=True)
class PunterRoster:
    """Parallel arrays with an element for each punter. A missing id or name is an empty string."""

    TEXT_FIELDS: ClassVar = ("player_id", "nfl_id", "name", "source")

    player_id: np.ndarray
    nfl_id: np.ndarray
    name: np.ndarray
    source: np.ndarray  # "tracking" or "play-by-play"
    leg: np.ndarray
    hang_time: np.ndarray
    spread: np.ndarray

    def to_bytes(self) -> bytes:
        return serialize_arrays(asdict(self))

    @classmethod
    def from_bytes(cls, content: bytes) -> "PunterRoster":
        return cls(**deserialize_arrays(content))

    def get_punter(self, index: int) -> tuple[Punter, float]:
        """Return the punter at `index`, with the league's variance, and his own spread in yards."""
        leg, hang_time, spread, name, source = (
            values[index].item() for values in (self.leg, self.hang_time, self.spread, self.name, self.source)
        )
        return Punter(leg, hang_time, name=name, source=source), spread

    def find_index(self, query: str) -> int:
        """Return the index of the one punter whose id, full name, or part of a name is `query`; else raise."""
        names, text = [normalize_name(name) for name in self.name.tolist()], normalize_name(query)
        ids = zip(self.player_id.tolist(), self.nfl_id.tolist(), strict=True)
        candidates = (
            [index for index, pair in enumerate(ids) if query.strip() in pair],
            [index for index, name in enumerate(names) if text == name],
            [index for index, name in enumerate(names) if text in name.split()],
            [index for index, name in enumerate(names) if text in name],
        )
        matches = next(filter(None, candidates), []) if text else []
        if len(matches) == 1:
            return matches[0]
        if matches:
            labels = [f"{self.name[index]} ({self.nfl_id[index] or self.player_id[index]})" for index in matches]
            listed = format_truncated_list(labels, _MAX_LISTED_MATCHES)
            raise InputError(f'punter "{query}" could be {listed}. Give more of the name, or the id.')
        spellings = {part: index for index, name in enumerate(names) for part in (name, *name.split()[-1:])}
        suggestion = "".join(
            f" Did you mean {self.name[spellings[spelling]]}?"
            for spelling in get_close_matches(text, spellings, 1, 0.7)
        )
        raise InputError(
            f'No punter "{query}" is known.{suggestion} `footy show recent_punter_legs` and `footy show punter_legs` '
            "list those who are. For anyone else, give his leg and spread."
        )
