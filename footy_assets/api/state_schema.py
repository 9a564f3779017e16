"""The columns of a user's game states, and the values that each may take."""

from dataclasses import dataclass
from typing import NamedTuple

from footy_assets.field.seasons import FIRST_SEASON


class NumberRule(NamedTuple):
    """The values of a numeric column. `description` completes the sentence "it must be ..."."""

    description: str
    low: float
    high: float
    is_integer: bool = False
    excludes_ends: bool = False


TIMEOUT_COLUMNS = ("posteam_timeouts_remaining", "defteam_timeouts_remaining")
NUMBER_RULES = {
    "down": NumberRule("1, 2, 3 or 4", 1, 4, is_integer=True),
    "ydstogo": NumberRule("a number of yards above 0 and below 100", 0, 100, excludes_ends=True),
    "yardline_100": NumberRule(
        "the yards to the opponent's goal line, above 0 and below 100", 0, 100, excludes_ends=True
    ),
    "half_seconds_remaining": NumberRule("a number of seconds from 0 to 1800", 0, 1800),
    # nflverse's counts can run below zero, as in playoff overtime. They are read as 0.
    **dict.fromkeys(TIMEOUT_COLUMNS, NumberRule("0, 1, 2 or 3", -3, 3, is_integer=True)),
    "season": NumberRule(f"a year from {FIRST_SEASON} on", FIRST_SEASON, 9999, is_integer=True),
    "score_differential": NumberRule("a whole number of points from -99 to 99", -99, 99, is_integer=True),
    "posteam_spread": NumberRule("a number of points from -30 to 30, positive for a favourite", -30, 30),
    "receive_2h_ko": NumberRule("1 or 0", 0, 1, is_integer=True),
    "overtime_possession": NumberRule("1, 2, or 3 for any later possession", 1, 3, is_integer=True),
    "wind": NumberRule("a speed from 0 to 80 miles an hour", 0, 80),
    "altitude": NumberRule("a height from 0 to 10000 feet", 0, 10_000),
    "temp": NumberRule("a temperature from -30 to 130 degrees Fahrenheit", -30, 130),
}
CATEGORIES = {
    "game_half": ("Half1", "Half2", "Overtime"),
    "posteam_type": ("home", "away"),
    "location": ("Home", "Neutral"),
    "roof": ("outdoors", "open", "closed", "dome"),
    "season_type": ("REG", "POST"),
}


@dataclass(frozen=True)
class StateSchema:
    """The columns that one function reads. A column with neither a `NumberRule` nor `CATEGORIES` is text."""

    required: tuple[str, ...]
    optional: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        """The required columns, then the optional ones."""
        return (*self.required, *self.optional)

    @property
    def is_try(self) -> bool:
        """Whether the states are tries, which have no down, and whose lead counts the touchdown."""
        return "down" not in self.columns

    def extend(self, *optional: str) -> "StateSchema":
        """Return the schema with further `optional` columns."""
        return StateSchema(self.required, (*self.optional, *optional))


EP_SCHEMA = StateSchema(
    required=("down", "ydstogo", "yardline_100"),
    optional=(
        "half_seconds_remaining",
        "game_half",
        *TIMEOUT_COLUMNS,
        "posteam_type",
        "location",
        "roof",
        "season",
        "season_type",
    ),
)
WP_SCHEMA = EP_SCHEMA.extend("score_differential", "posteam_spread", "receive_2h_ko", "overtime_possession")
