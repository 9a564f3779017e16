"""What the commands that build have in common: progress while they run, and a summary at the end."""

from __future__ import annotations

import logging
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from footy_assets.cli.output import print_to_stderr
from footy_assets.errors import FootyError
from footy_assets.storage.home import Home

if TYPE_CHECKING:
    from footy_assets.orchestration.local_runner import LocalRunner

MIN_FREE_MB = 100  # a failed step deletes its temporary files, so a full disk may not remain entirely full
# What loading a season needs. The worker imports these while this process finds what is out of date.
_WORKER_MODULES = ("footy_assets.orchestration.run_executor", "footy_assets.quality.tables", "dbt.cli.main")
AcceptLostGames = Annotated[
    bool,
    typer.Option("--accept-lost-games", help="Store a file even though it has lost games or data that footy holds."),
]


@contextmanager
def run_with_progress(
    home: Home, seasons: Collection[int] | None = None, accept_lost_games: bool = False
) -> Iterator[LocalRunner]:
    """Yield a runner for `home`, then print its notes, the warnings of `seasons` (all if None) and its failures.

    Any failure ends the command with exit status 1.
    """
    start = time.perf_counter()
    home.claim()
    print_to_stderr(f"Updating {home.path}")
    from footy_assets.pipeline.worker_process import start_worker_pool

    try:
        with _show_progress(), start_worker_pool(_WORKER_MODULES) as pool:
            from footy_assets.orchestration.instance import open_instance
            from footy_assets.orchestration.local_runner import lock_runner

            with open_instance(home) as instance, lock_runner(home, instance, accept_lost_games, pool) as runner:
                yield runner
    except Exception:
        _raise_if_disk_is_full(home)
        raise
    for note in dict.fromkeys(runner.notes):
        print_to_stderr(f"Note: {note}")
    for manifest in home.store.list_manifests():
        if seasons is None or manifest.season is None or manifest.season in seasons:
            for result in manifest.check_results:
                if not result.passed:
                    print_to_stderr(f"Warning: {result.message}")
    for failure in dict.fromkeys(runner.failures):
        print_to_stderr(f"Failed: {failure}")
    if runner.failures:
        _raise_if_disk_is_full(home)
        raise typer.Exit(1)
    verdict = "Done" if runner.run_count else "Nothing had changed. Checked"
    print_to_stderr(f"{verdict} in {time.perf_counter() - start:.0f} s.")


def _raise_if_disk_is_full(home: Home) -> None:
    """Each library reports a full disk differently, and SQLite as an I/O error, so the free space is checked."""
    if (free_mb := shutil.disk_usage(home.path).free / 1e6) < MIN_FREE_MB:
        raise FootyError(
            f"The disk is full, or nearly: {home.path} has {free_mb:.0f} MB free. Nothing stored was lost. "
            "Free some space, and run this again."
        )


@contextmanager
def _show_progress() -> Iterator[None]:
    """Print a line for each finished step and, in a terminal, a spinner beside the current one."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("starting") as spinner:

        class ProgressHandler(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                if record.levelno == logging.DEBUG:
                    spinner.update(Text(record.getMessage()))
                else:
                    print_to_stderr(record.getMessage())

        logger = logging.getLogger("footy_assets")
        logger.handlers, logger.propagate = [ProgressHandler()], False
        logger.setLevel(logging.DEBUG)
        yield
