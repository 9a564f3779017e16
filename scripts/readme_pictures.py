"""The README's pictures, from the demo that `make demo` built: python -m scripts.readme_pictures DIRECTORY"""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.dagster_ui import start_ui
from benchmarks.processes import FOOTY
from footy_assets.storage.home import Home

# Each file's page, and the card that the picture ends with.
PAGES = {
    "report-scouting.png": ("scouting.html#season={season}", "main section >> nth=1"),
    "report-punting.png": ("punting.html#yard=55&hash=left&epsilon=0.1", ".aim"),
}
WIDTH, MARGIN = 1240, 12


def save_report_screenshots(browser: Browser, home: Home, output_directory: Path) -> None:
    coverage = home.store.read_table("season_coverage")
    season = coverage.season[coverage.is_complete].max()
    for name, (address, last) in PAGES.items():
        page = browser.new_page(viewport={"width": WIDTH, "height": 900})
        page.goto(f"{home.report.as_uri()}/{address.format(season=season)}")
        page.wait_for_selector("main[aria-busy=false]")
        height = page.locator(last).evaluate("card => card.getBoundingClientRect().bottom") + MARGIN
        page.screenshot(
            path=output_directory / name, full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height}
        )


def save_lineage_screenshot(browser: Browser, output_directory: Path) -> None:
    with start_ui([*FOOTY, "--demo"], os.environ) as ui:
        page = browser.new_page(viewport={"width": 1700, "height": 1150})
        page.goto(f"{ui.url}/asset-groups")
        page.locator("foreignObject", has_text="publishing").first.wait_for()
        page.wait_for_load_state("networkidle")
        page.screenshot(path=output_directory / "lineage.png")


def main(output_directory: Path) -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("There is no chromium on PATH. Install it, and run this again.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        save_report_screenshots(browser, Home.open().get_demo_home(), output_directory)
        save_lineage_screenshot(browser, output_directory)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
