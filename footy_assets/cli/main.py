"""The entry point: global options, the commands, and errors without tracebacks."""

import io
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from footy_assets.cli import commands
from footy_assets.cli.output import print_to_stderr
from footy_assets.errors import FootyError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def apply_global_options(
    home: Annotated[Path | None, typer.Option(help="The directory for footy's data. Default: FOOTY_HOME.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Use the simulated league that `footy demo` built.")] = False,
) -> None:
    """NFL analytics, from play-by-play and tracking to leaderboards. Start with `footy demo`."""
    if home:
        os.environ["FOOTY_HOME"] = str(home.expanduser().resolve())
    elif demo:
        from footy_assets.storage.home import Home

        os.environ["FOOTY_HOME"] = str(Home.open().get_demo_home().path)


for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name.replace("_", "-"))(import_module(f"{commands.__name__}.{module.name}").run_command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal's encoding lacks is no failure
    try:
        app()
    except (FootyError, OSError) as error:
        print_to_stderr(f"Error: {error}")
        sys.exit(1)
