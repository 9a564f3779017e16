import os
import sys
import webbrowser
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from footy_assets.cli.output import print_simulated_notice, print_to_stderr
from footy_assets.report.install import INDEX, install_report, list_report_files
from footy_assets.storage.home import Home


def run_command(
    out: Annotated[Path | None, typer.Option(help="Copy it to this directory instead. Other files there stay.")] = None,
) -> None:
    """Open the report in a browser, and print its path."""
    home = Home.open()
    names = list_report_files(home.report)
    if not (names and all((home.report / name).exists() for name in names)):
        _rebuild_report(home)
    print_simulated_notice(home.simulated)
    directory = out.expanduser().resolve() if out else home.report
    if out:
        # The asset's own lock keeps a refresh from changing files during the copy. A read-only home allows no lock.
        with home.lock_partition("report", "all") if os.access(home.path / "locks", os.W_OK) else nullcontext():
            install_report(home.report, list_report_files(home.report), directory)
    print(directory / INDEX, flush=True)
    if not out and not _open_in_browser(directory / INDEX):
        print_to_stderr("No browser could be opened here. Open that file in one, or copy the report with --out.")


def _rebuild_report(home: Home) -> None:
    from footy_assets.report.build import build_report
    from footy_assets.warehouse.reader import connect

    with connect(home):  # raises with the remedy if there is no warehouse
        print_to_stderr("Building the report")
    home.claim()
    with home.lock_partition("report", "all"):
        build_report(home)


def _open_in_browser(page: Path) -> bool:
    # With no display, `webbrowser` would start a text browser, which cannot run the pages.
    is_headless = sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return not is_headless and webbrowser.open(page.as_uri())
