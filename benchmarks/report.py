"""The report, on a copy of the built home in FOOTY_HOME: python -m benchmarks.report"""

import shutil
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import measure_seconds
from footy_assets.report.build import build_report
from footy_assets.report.site import NAVIGATION
from footy_assets.storage.home import Home


def measure_median_of_three(function: Callable[[], object]) -> float:
    """Return the median wall time of three calls, with no warm-up call."""
    return statistics.median(measure_seconds(function) for _ in range(3))


def time_builds(home: Home) -> None:
    print(f"first build: {measure_seconds(partial(build_report, home)):.1f} s")
    print(f"build with no change: {measure_seconds(partial(build_report, home)):.1f} s")
    with duckdb.connect(home.warehouse) as connection:
        connection.execute("update plays set epa = epa + 0.01 where game_id = (select max(game_id) from plays)")
    print(f"build with one season changed: {measure_seconds(partial(build_report, home)):.1f} s")
    for label, pattern in {"report": "*.*", "calculator": "fourth-down-*"}.items():
        print(f"{label}: {sum(path.stat().st_size for path in home.report.rglob(pattern)) / 1e6:.1f} MB")


def load_page(browser: Browser, path: Path) -> None:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("main[aria-busy=false]")


def time_pages(home: Home) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for name in NAVIGATION:
            seconds = measure_median_of_three(partial(load_page, browser, home.report / f"{name}.html"))
            print(f"{name}.html: {seconds:.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="footy-") as directory:
        ignore = shutil.ignore_patterns("report", "dagster", "dbt", "plots")
        home = Home(shutil.copytree(Home.open().path, Path(directory) / "home", ignore=ignore))
        time_builds(home)
        time_pages(home)


if __name__ == "__main__":
    main()
