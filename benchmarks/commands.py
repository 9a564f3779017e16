"""Every command, the Python interface and the UI on whole files, beside the first released version."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.dagster_ui import start_ui, wait_until
from benchmarks.processes import FOOTY, build_environment, sample_memory, time_command
from benchmarks.timing import Result
from benchmarks.whole_files import write_source
from footy_assets.storage.home import Home

BASELINE_COMMIT = "84d1111"
USUAL_SEASONS, SMALL_SEASONS = range(2020, 2026), range(2024, 2026)
LAST_WEEK = 10
STATE_OPTIONS = ["--distance", 2, "--yardline", "opp 40"]
QUERIES = {
    "show": ["passer_ratings", "--season", 2024],
    "status": [],
    "sql": ["select posteam, avg(epa) from passes where season = 2024 group by 1"],
    "game": ["2024_20_WAS_DET"],
    "scout": ["chiefs", "--season", 2024],
    "ep": ["--down", 3, *STATE_OPTIONS],
    "wp": ["--down", 3, *STATE_OPTIONS],
    "fourth-down": STATE_OPTIONS,
    "two-point": ["--lead", -2],
}
PYTHON_PROGRAM = """
from footy_assets import evaluate_fourth_downs, load_table
plays = load_table("plays", 2024, columns=["down", "ydstogo", "yardline_100", "half_seconds_remaining"])
evaluate_fourth_downs(plays.dropna().query("down == 4 and 0 < ydstogo <= yardline_100"))
"""


def run(data: Path) -> Iterator[Result]:
    """Time the usual input beside the baseline, and then the small and ten-times inputs."""
    usual_seconds = {}
    for result in run_usual(data):
        usual_seconds[result.work] = result.seconds
        yield result
    for label, seasons, copy_count in (("small", SMALL_SEASONS, 1), ("ten times", USUAL_SEASONS, 10)):
        with tempfile.TemporaryDirectory(prefix="footy-") as scratch:
            for result in time_workflow(data, Path(scratch), seasons, copy_count):
                goal = 12 * usual_seconds[result.work] if copy_count > 1 else None
                yield replace(result, work=f"{result.work}, {label}", goal=goal)


def run_usual(data: Path) -> Iterator[Result]:
    """Time six seasons, with the baseline as the peer of each build."""
    with tempfile.TemporaryDirectory(prefix="footy-") as scratch:
        directory = Path(scratch)
        archive = subprocess.run(["git", "archive", BASELINE_COMMIT], capture_output=True, check=True)
        (checkout := directory / "checkout").mkdir()
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=checkout, check=True)
        baseline = {r.work: r.seconds for r in time_builds(data, directory / "baseline", USUAL_SEASONS, 1, checkout)}
        yield (imports := time_imports())
        goals = {"backfill": 1.0, "refresh, a new week": 2.0, "refresh, no change": 1.0}
        goals |= dict.fromkeys(("show", "status", "sql", "game"), 2 * imports.seconds)
        for result in time_workflow(data, directory / "current", USUAL_SEASONS, 1):
            if result.work == "backfill":
                goals["backfill from the UI"] = 1.5 * result.seconds
            yield replace(
                result, peer=BASELINE_COMMIT, peer_seconds=baseline.get(result.work), goal=goals.get(result.work)
            )
        print_size_ratio(directory / "current")


def time_imports() -> Result:
    """Time the imports that no query command can avoid."""
    command = [sys.executable, "-c", "import pandas, duckdb"]
    return time_command("import pandas, duckdb", command, build_environment(), repeats=5)


def time_builds(data: Path, directory: Path, seasons: range, copy_count: int, cwd: Path | None) -> Iterator[Result]:
    """Time a backfill, a refresh with one new week and one with no change, with the code in `cwd`."""
    source = write_source(data / "nflverse_history", directory / "source", seasons, LAST_WEEK - 1, copy_count)
    environment = build_environment(home=directory / "home", nflverse=source, download_limit_mb=1000)
    yield time_command("backfill", [*FOOTY, "backfill", *seasons], environment, cwd=cwd)
    write_source(data / "nflverse_history", source, seasons, LAST_WEEK, copy_count)
    yield time_command("refresh, a new week", [*FOOTY, "refresh"], environment, cwd=cwd)
    yield time_command("refresh, no change", [*FOOTY, "refresh"], environment, repeats=3, cwd=cwd)


def time_workflow(data: Path, directory: Path, seasons: range, copy_count: int) -> Iterator[Result]:
    """Time the builds, every query, the Python interface and a backfill from the UI."""
    yield from time_builds(data, directory, seasons, copy_count, None)
    environment = build_environment(home=directory / "home", nflverse=directory / "source", download_limit_mb=1000)
    for name, arguments in QUERIES.items():
        yield time_command(name, [*FOOTY, name, *arguments], environment, repeats=3)
    yield time_command("status --verify", [*FOOTY, "status", "--verify"], environment)
    yield time_command("report --out", [*FOOTY, "report", "--out", directory / "site"], environment)
    yield time_command("Python, a season's fourth downs", [sys.executable, "-c", PYTHON_PROGRAM], environment)
    yield time_ui_backfill(Home(directory / "ui"), seasons, environment)


def time_ui_backfill(home: Home, seasons: range, environment: dict[str, str]) -> Result:
    """Time from the launch of a backfill until the report that follows it has every season."""

    def is_published() -> bool:
        statuses = ui.list_run_statuses()
        if {"FAILURE", "CANCELED"} & set(statuses):
            raise RuntimeError(f"The UI's runs ended as {statuses}.")
        is_complete = home.store.get_manifest("report") and home.store.list_seasons("fourth_downs") == list(seasons)
        return bool(is_complete) and set(statuses) == {"SUCCESS"}

    environment = environment | {"FOOTY_HOME": str(home.path)}
    with start_ui(FOOTY, environment, stderr=subprocess.DEVNULL) as ui, sample_memory(ui.process.pid) as samples:
        start = time.perf_counter()
        ui.backfill(*seasons)
        wait_until(is_published, 3600)
        return Result("backfill from the UI", time.perf_counter() - start, peak_mb=max(samples))


def print_size_ratio(directory: Path) -> None:
    """Print the size of `directory`/home against that of `directory`/source."""
    home_mb, source_mb = (
        sum(path.stat().st_size for path in (directory / name).rglob("*") if path.is_file()) / 1e6
        for name in ("home", "source")
    )
    print(f"The home is {home_mb:.0f} MB, {home_mb / source_mb:.2f} times the size of its source.", file=sys.stderr)
