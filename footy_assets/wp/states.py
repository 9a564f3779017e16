"""Vectorized game states, and their construction from a frame with nflverse's column names."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.field.rules import TIMEOUTS_PER_HALF, get_overtime_seconds, get_overtime_timeouts

if TYPE_CHECKING:
    import pandas as pd

FIRST_HALF, SECOND_HALF, OVERTIME = 1, 2, 3
HALF_SECONDS = 1800
DEFAULT_SECONDS = 900
MAX_OVERTIME_POSSESSION = 3  # stands for every possession after the second


class Phase(IntEnum):
    """The next event of a game."""

    SNAP = 0
    KICKOFF = 1
    SAFETY_KICK = 2
    TRY = 3
    FINAL = 4


@dataclass(frozen=True)
class GameStates:
    """Game states as arrays that broadcast together, from the side of the team in possession.

    The receiving team is in possession at a kickoff, and the scoring team at a try.
    """

    phase: np.ndarray  # `Phase` values
    side: np.ndarray  # +1 while the team that the caller started with is in possession, else -1
    down: np.ndarray
    ydstogo: np.ndarray
    yardline_100: np.ndarray
    half: np.ndarray  # FIRST_HALF, SECOND_HALF or OVERTIME
    seconds: np.ndarray  # left in the half
    is_clock_running: np.ndarray  # the clock runs from `seconds` until the next snap, unless a team calls a timeout
    is_expired: np.ndarray  # the last play exhausted the clock; `seconds` of 0 without this is an untimed down
    lead: np.ndarray  # points
    timeouts: np.ndarray
    opp_timeouts: np.ndarray
    spread: np.ndarray  # points by which the team was favoured before the game; NaN if unknown
    home: np.ndarray  # +1 at home, -1 away, 0 at a neutral site or if unknown
    receives_kickoff: np.ndarray  # +1 if the team receives the second half's kickoff, -1 if it kicks, 0 if unknown
    season: np.ndarray
    is_playoff: np.ndarray
    overtime_possession: np.ndarray  # 1 to MAX_OVERTIME_POSSESSION; ignored in regulation

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape to which the fields broadcast."""
        return np.broadcast_shapes(*{values.shape for values in vars(self).values()})

    def __getitem__(self, index: Any) -> GameStates:
        """Apply a NumPy `index` to every field."""
        if isinstance(index, np.ndarray) and index.dtype == bool:
            index = index.nonzero()
        return GameStates(*(values[index] for values in self._broadcast_fields()))

    def replace(self, **fields: ArrayLike) -> GameStates:
        """Return a copy with the given `fields` replaced by scalars or arrays."""
        return GameStates(**vars(self) | {name: np.asarray(values) for name, values in fields.items()})

    def flatten(self) -> GameStates:
        """Return the states with every field broadcast to `shape` and flattened to one dimension."""
        return GameStates(*(values.reshape(-1) for values in self._broadcast_fields()))

    def _broadcast_fields(self) -> list[np.ndarray]:
        shape = self.shape
        return [values if values.shape == shape else np.broadcast_to(values, shape) for values in vars(self).values()]


def create_states(**fields: ArrayLike) -> GameStates:
    """Return states with the given `fields`. The others describe a first and 10 in a tied game between equal teams."""
    defaults: dict[str, ArrayLike] = {
        "phase": Phase.SNAP,
        "side": 1,
        "down": 1,
        "ydstogo": 10,
        "yardline_100": 75,
        "half": FIRST_HALF,
        "seconds": DEFAULT_SECONDS,
        "is_clock_running": False,
        "is_expired": False,
        "lead": 0,
        "timeouts": TIMEOUTS_PER_HALF,
        "opp_timeouts": TIMEOUTS_PER_HALF,
        "spread": np.nan,
        "home": 0,
        "receives_kickoff": 0,
        "season": 9999,
        "is_playoff": False,
        "overtime_possession": 1,
    }
    return GameStates(**{name: np.asarray(values) for name, values in (defaults | fields).items()})


def build_states(frame: pd.DataFrame, default_season: int, phase: Phase = Phase.SNAP) -> GameStates:
    """Return a state for each row of `frame`, which is not validated here.

    A missing column or cell takes its default: a tied first half with 15:00 left (a full period in overtime), all
    timeouts, no spread, no home team, and the regular season of `default_season`. `phase` applies where `frame`
    has no `phase` column.
    """

    def read_numbers(name: str, default: ArrayLike, dtype: type = np.float32) -> np.ndarray:
        values = frame[name].to_numpy(float, na_value=np.nan) if name in frame else np.full(len(frame), np.nan)
        return np.where(np.isnan(values), default, values).astype(dtype)

    def read_codes(name: str, default: int, **codes: int) -> np.ndarray:
        if name not in frame:
            return np.full(len(frame), default, np.int8)
        indices, categories = frame[name].factorize()
        return np.array([*(codes.get(category, default) for category in categories), default], np.int8)[indices]

    half = read_codes("game_half", FIRST_HALF, Half2=SECOND_HALF, Overtime=OVERTIME)
    season = read_numbers("season", default_season, np.int16)
    is_playoff = read_codes("season_type", 0, POST=1).astype(bool)
    default_seconds = np.where(half == OVERTIME, get_overtime_seconds(season, is_playoff), DEFAULT_SECONDS)
    default_timeouts = np.where(half == OVERTIME, get_overtime_timeouts(is_playoff), TIMEOUTS_PER_HALF)
    lead = read_numbers("score_differential", 0, np.int16)
    phases = read_numbers("phase", phase, np.int8)
    seconds = read_numbers("half_seconds_remaining", default_seconds)
    lead_before_touchdown = lead - 6 * (phases == Phase.TRY)
    return GameStates(
        phase=phases,
        side=np.ones(len(frame), np.int8),
        down=read_numbers("down", 1, np.int8),
        ydstogo=read_numbers("ydstogo", 10),
        yardline_100=read_numbers("yardline_100", 75),
        half=half,
        seconds=seconds,
        is_clock_running=np.zeros(len(frame), bool),
        is_expired=(seconds == 0) & (phases == Phase.TRY),
        lead=lead,
        timeouts=read_numbers("posteam_timeouts_remaining", default_timeouts, np.int8).clip(0, TIMEOUTS_PER_HALF),
        opp_timeouts=read_numbers("defteam_timeouts_remaining", default_timeouts, np.int8).clip(0, TIMEOUTS_PER_HALF),
        spread=read_numbers("posteam_spread", np.nan),
        home=read_codes("posteam_type", 0, home=1, away=-1) * read_codes("location", 1, Neutral=0),
        receives_kickoff=(2 * read_numbers("receive_2h_ko", 0.5) - 1).astype(np.int8),
        season=season,
        is_playoff=is_playoff,
        overtime_possession=read_numbers("overtime_possession", 1 + (lead_before_touchdown < 0), np.int8),
    )
