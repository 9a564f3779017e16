"""The largest homes: 26 whole seasons, and the real seasons with both tracking sets. Also the demo."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.commands import print_size_ratio, time_builds, time_imports
from benchmarks.processes import FOOTY, build_environment, time_command
from benchmarks.timing import Result

ALL_SEASONS = range(2000, 2026)
REAL_SOURCES = {"nflverse": "nflverse_history", "pass_tracking": "bdb2026", "punt_tracking": "bdb2022"}


def run(data: Path) -> Iterator[Result]:
    with tempfile.TemporaryDirectory(prefix="footy-") as scratch:
        directory = Path(scratch)
        for result in time_builds(data, directory, ALL_SEASONS, 1, None):
            yield replace(result, work=f"{result.work}, 26 whole seasons")
        print_size_ratio(directory)
        yield from time_real_history(data, directory / "history")
        yield time_command("demo", [*FOOTY, "demo"], build_environment(home=directory / "first"))


def time_real_history(data: Path, home: Path) -> Iterator[Result]:
    """Time a backfill of every real season into `home`, and the commands that need tracking."""
    environment = build_environment(home=home, **{setting: data / name for setting, name in REAL_SOURCES.items()})
    yield time_command("backfill 1999-2024 with tracking", [*FOOTY, "backfill", "1999-2024"], environment)
    yield (imports := time_imports())
    yield time_command("aim", [*FOOTY, "aim", "--yardline", "opp 40"], environment, 2 * imports.seconds, repeats=5)
    yield time_command("explain", [*FOOTY, "explain", "2023_10_HOU_CIN", 2221], environment, repeats=3)
