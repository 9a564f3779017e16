"""Pass tracking from CSV to the leaderboard: the real season, and a simulated one at Kaggle's full size."""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.processes import build_environment, time_command
from benchmarks.timing import Result
from footy_assets.demo.league import simulate_league
from footy_assets.demo.pass_tracking import write_pass_tracking
from footy_assets.orchestration.jobs import load_declarations
from footy_assets.pipeline.inputs import InputContext
from footy_assets.pipeline.materialize import materialize_asset
from footy_assets.storage.home import Home

SEASON = 2023
# The simulated league has half the real one's teams, so it plays longer to throw Kaggle's 14,000 passes.
WEEKS, FRAMES_BEFORE = 27, 27
_MODULE_COMMAND = (sys.executable, "-m", "benchmarks.closing")


def run(data: Path) -> Iterator[Result]:
    with tempfile.TemporaryDirectory(prefix="footy-") as scratch:
        directory = Path(scratch)
        yield _time_closing_assets("closing, real 2023", data / "bdb2026", directory / "real", 60)
        time_command("simulating", [*_MODULE_COMMAND, "write", directory / "full"], build_environment())
        yield _time_closing_assets(
            "closing, simulated at Kaggle's size", directory / "full", directory / "simulated", 120
        )


def write_full_season(directory: Path) -> None:
    """Write a simulated season, with about 5 million rows before the throw, to `directory`."""
    write_pass_tracking(simulate_league(seasons=[SEASON], weeks=WEEKS), directory, WEEKS, FRAMES_BEFORE)


def materialize_closing_assets(source: Path) -> None:
    """Build and validate the closing assets of the tracking in `source`, in the home that FOOTY_HOME names."""
    home = Home.open()
    home.claim()
    context, declarations = InputContext.from_home(home, pass_tracking=source), load_declarations()
    for name in ("pass_tracking", "closing_features", "arrival_models", "closing_plays", "closing_leaderboard"):
        season = SEASON if name == "pass_tracking" else None
        result = materialize_asset(declarations[name], replace(context, season=season))
        if result.errors or not result.rebuilt_keys:
            raise RuntimeError(f"{name} was not built: {result.errors or result.notes}")


def _time_closing_assets(work: str, source: Path, home: Path, goal: float) -> Result:
    return time_command(work, [*_MODULE_COMMAND, "build", source], build_environment(home=home), goal)


if __name__ == "__main__":
    {"write": write_full_season, "build": materialize_closing_assets}[sys.argv[1]](Path(sys.argv[2]))
