"""The scouting filters, shared by `footy scout` and the pages."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from footy_assets.errors import InputError

Range = tuple[int, int]  # both bounds inclusive

_RANGE_PATTERN = re.compile(r"([+-]?\d{1,3})%?(?:\s*(?:[-–:]|\.\.|to)\s*([+-]?\d{1,3})%?)?")


@dataclass(frozen=True)
class RangeFilter:
    """A filter that keeps the plays whose `expression` (SQL over `report_plays`) lies in a range.

    Attributes:
        name: The command's option and the page's parameter.
        bounds: The widest valid range, which keeps every play.
        presets: The ranges that the pages offer, with their labels.
        is_continuous: A range of one value would keep almost no plays, and is not valid.
    """

    name: str
    label: str
    expression: str
    bounds: Range
    example: str
    presets: tuple[tuple[str, str], ...] = ()
    is_continuous: bool = False

    def parse(self, text: str) -> Range:
        """Return the range in `text`, such as "3", "10-14" or "-8 to 8". Raises InputError if it is not valid."""
        minimum, maximum = self.bounds
        if match := _RANGE_PATTERN.fullmatch(text.strip()):
            first, last = int(match[1]), int(match[2] or match[1])
            # "0-1" is a probability written as a fraction.
            if self.is_continuous and (first == last or last == 1):
                raise InputError(
                    f"--{self.name} {text!r} would keep almost no plays. Give two percentages, like {self.example}."
                )
            if minimum <= first <= last <= maximum:
                return first, last
        raise InputError(
            f"--{self.name.replace('_', '-')} {text!r} is not a whole number or one range from {minimum} up to "
            f"{maximum}, like {self.example}."
        )


# fmt: off
WEEKS = RangeFilter("weeks", "Weeks", "week", (1, 30), "10-14")
SITUATION_FILTERS = {situation_filter.name: situation_filter for situation_filter in (
    RangeFilter("downs", "Downs", "down", (1, 4), "1-2", (
        ("1-2", "1st and 2nd"), ("3-4", "3rd and 4th"), ("1", "1st"), ("2", "2nd"), ("3", "3rd"), ("4", "4th"),
    )),
    RangeFilter("distance", "Distance", "ydstogo", (1, 99), "1-3", (
        ("1-3", "1 to 3"), ("4-6", "4 to 6"), ("7-10", "7 to 10"), ("7-99", "7 or more"), ("11-99", "11 or more"),
    )),
    RangeFilter("yardline_100", "Field zone", "yardline_100", (1, 99), "1-20", (
        ("80-99", "Own 1 to 20"), ("50-79", "Own 21 to 50"), ("21-49", "Opp 49 to 21"), ("1-20", "Red zone"),
        ("1-5", "Inside the 5"),
    )),
    RangeFilter("quarters", "Quarter", "if(qtr > 5, 5, qtr)", (1, 5), "1-2", (
        ("1-2", "First half"), ("3-4", "Second half"), ("1", "1st"), ("2", "2nd"), ("3", "3rd"), ("4", "4th"),
        ("5", "Overtime"),
    )),
    RangeFilter("lead", "Offense's lead", "posteam_score - defteam_score", (-99, 99), "-8..8", (
        ("-8-8", "Within 8"), ("9-99", "Up 9 or more"), ("1-8", "Up 1 to 8"), ("0", "Tied"), ("-8--1", "Down 1 to 8"),
        ("-99--9", "Down 9 or more"),
    )),
    # A fractional percentage maps to its whole part plus 0.5: comparisons with whole bounds stay exact after export.
    RangeFilter("wp", "Win probability", "(floor(round(100 * wp, 9)) + ceil(round(100 * wp, 9))) / 2", (0, 100),
                "10-90", (("5-95", "5% to 95%"), ("10-90", "10% to 90%"), ("20-80", "20% to 80%")),
                is_continuous=True),
)}
# fmt: on


@dataclass(frozen=True)
class PlayFilter:
    """Selects plays of one `season`: those of `weeks` (default: the regular season) within every one of `ranges`."""

    season: int
    weeks: Range | None = None
    ranges: Mapping[str, Range] = field(default_factory=dict)  # by name in SITUATION_FILTERS

    def to_sql(self) -> str:
        """Return the condition on `report_plays`."""
        conditions = [f"season = {self.season:d}"]
        conditions += ["week between {:d} and {:d}".format(*self.weeks) if self.weeks else "season_type = 'REG'"]
        conditions += [
            f"{SITUATION_FILTERS[name].expression} between {first:d} and {last:d}"
            for name, (first, last) in self.ranges.items()
            if (first, last) != SITUATION_FILTERS[name].bounds
        ]
        return " and ".join(conditions)

    def describe(self) -> str:
        """Return the filter in words, such as "2024, weeks 10-14, downs 1-2"."""
        parts = [str(self.season), _describe_range(WEEKS, self.weeks) if self.weeks else "regular season"]
        return ", ".join(parts + [_describe_range(SITUATION_FILTERS[name], r) for name, r in self.ranges.items()])


def _describe_range(range_filter: RangeFilter, bounds: Range) -> str:
    first, last = bounds
    label = "yards from goal" if range_filter.name == "yardline_100" else range_filter.label.lower()
    if first == last:
        return f"{label.removesuffix('s')} {first}"
    return f"{label} {first}{' to ' if first < 0 else '-'}{last}{'%' if range_filter.name == 'wp' else ''}"
