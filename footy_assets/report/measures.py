"""The scouting measures. Each is the mean of one value over the runs and dropbacks that meet a condition."""

from dataclasses import dataclass
from typing import Literal

EPA, SHARE = "+.3f", ".1%"


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    value: str  # SQL over the columns of report_plays; a play with a null value does not count
    condition: str  # SQL for the plays that count
    format: str
    definition: str
    better: Literal["higher", "lower", "neither"] = "higher"  # for the offense

    @property
    def description(self) -> str:
        if self.better == "neither":
            return f"{self.definition}; a tendency."
        return f"{self.definition}; {self.better} is better for the offense."

    def get_rank_direction(self, side: str) -> int:
        """Return 1 if the highest value ranks first on `side` (offense or defense), and -1 if the lowest does."""
        return 1 if self.better == "neither" or (self.better == "higher") == (side == "offense") else -1


_ALL, _DROPBACKS, _RUNS, _EARLY = "true", "is_dropback", "is_designed_run", "down <= 2"
_EXPLOSIVE = "yards_gained >= if(is_dropback, 20, 10)"
_CONVERTED = "yards_gained >= ydstogo"

# fmt: off
MEASURES = {measure.name: measure for measure in (
    Measure("epa_per_play", "EPA per play", "epa", _ALL, EPA, "Expected points added by a run or dropback"),
    Measure("success_rate", "Success rate", "is_success", _ALL, SHARE, "Plays that added expected points"),
    Measure("explosive_rate", "Explosive plays", _EXPLOSIVE, _ALL, SHARE, "Dropbacks of 20 yards or more, runs of 10"),
    Measure("dropback_epa", "Dropback EPA", "epa", _DROPBACKS, EPA, "EPA per pass, sack or scramble"),
    Measure("dropback_success_rate", "Dropback success", "is_success", _DROPBACKS, SHARE, "Dropbacks that added EPA"),
    Measure("cpoe", "CPOE", "cpoe", _ALL, "+.1f", "Completion percentage over expected, in points"),
    Measure("sack_rate", "Sack rate", "sack", _DROPBACKS, SHARE, "Dropbacks that ended in a sack", "lower"),
    Measure("interception_rate", "Interception rate", "interception", "is_pass", SHARE, "Passes picked off", "lower"),
    Measure("rush_epa", "Run EPA", "epa", _RUNS, EPA, "EPA per designed run"),
    Measure("rush_success_rate", "Run success", "is_success", _RUNS, SHARE, "Designed runs that added EPA"),
    Measure("stuff_rate", "Runs stuffed", "yards_gained <= 0", _RUNS, SHARE, "Runs for no gain or a loss", "lower"),
    Measure("early_down_epa", "Early-down EPA", "epa", _EARLY, EPA, "EPA per play on first and second down"),
    Measure("conversion_rate", "Late-down conversions", _CONVERTED, "down >= 3", SHARE,
            "Third and fourth downs that reached the line to gain"),
    Measure("red_zone_epa", "Red zone EPA", "epa", "yardline_100 <= 20", EPA, "EPA per play from the 20 or nearer"),
    Measure("dropback_rate", "Dropback rate", _DROPBACKS, _ALL, SHARE, "Plays that were dropbacks", "neither"),
    Measure("early_dropback_rate", "Early-down dropbacks", _DROPBACKS, _EARLY, SHARE,
            "First and second downs that were dropbacks", "neither"),
    Measure("pass_rate_over_expected", "Pass rate over expected", "is_dropback::int - xpass", _ALL, "+.1%",
            "Dropback rate less the rate expected in the same situations", "neither"),
    Measure("air_yards", "Depth of target", "air_yards", "is_pass", ".1f", "Air yards per pass", "neither"),
    Measure("shotgun_rate", "Shotgun", "shotgun", _ALL, SHARE, "Plays from the shotgun", "neither"),
)}
# fmt: on

_PASS_DEPTHS = {"deep": "air_yards >= 20", "medium": "air_yards >= 10 and air_yards < 20", "short": "air_yards < 10"}
PASS_ZONE_MEASURES = {
    f"{depth}_{location}": Measure(
        f"{depth}_{location}",
        f"{depth.capitalize()} {location}",
        "epa",
        f"is_pass and {depth_condition} and pass_location = '{location}'",
        "+.2f",
        "EPA per pass",
    )
    for depth, depth_condition in _PASS_DEPTHS.items()
    for location in ("left", "middle", "right")
}
