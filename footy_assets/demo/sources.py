"""Write every source directory that `footy demo` needs, from one simulated league."""

from dataclasses import dataclass
from pathlib import Path

from footy_assets.demo.league import simulate_league
from footy_assets.demo.nflverse_files import write_nflverse
from footy_assets.demo.pass_tracking import write_pass_tracking
from footy_assets.demo.punt_tracking import write_punt_tracking

NOTICE = "This data is simulated, by `footy demo`. Its teams, players and games are fictional.\n"


@dataclass(frozen=True)
class DemoSources:
    """The directory for each of footy's three source settings, and the seasons to backfill."""

    nflverse: Path
    pass_tracking: Path
    punt_tracking: Path
    seasons: list[int]


def write_demo(output_directory: Path) -> DemoSources:
    """Simulate the default league, write its sources under `output_directory`, and return their paths."""
    league = simulate_league()
    sources = DemoSources(
        nflverse=_create_labelled_directory(output_directory / "nflverse"),
        pass_tracking=_create_labelled_directory(output_directory / "pass_tracking"),
        punt_tracking=_create_labelled_directory(output_directory / "punt_tracking"),
        seasons=league.seasons,
    )
    write_nflverse(league, sources.nflverse)
    write_pass_tracking(league, sources.pass_tracking)
    write_punt_tracking(league, sources.punt_tracking)
    return sources


def _create_labelled_directory(output_directory: Path) -> Path:
    output_directory.mkdir(parents=True, exist_ok=True)
    (output_directory / "README.txt").write_text(NOTICE, encoding="utf-8")
    return output_directory
