import shlex
import sys
from pathlib import Path
from shutil import which
from typing import Annotated

import typer

from footy_assets.cli.commands import show
from footy_assets.cli.output import print_to_stderr
from footy_assets.cli.progress import run_with_progress
from footy_assets.storage.home import Home

SUGGESTED_COMMANDS = (
    ("report", "open the report"),
    ("ui", "see the lineage in Dagster"),
    ("show", "list the tables"),
    ('fourth-down --distance 2 --yardline "opp 40"', "ask whether to go for it"),
    ('aim --yardline "opp 40"', "ask where to punt"),
)


def run_command(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="Its directory. Default: beside the real home.")] = None,
) -> None:
    """Build a simulated league in a home of its own."""
    from footy_assets.demo.sources import write_demo

    explicit_path = home or context.find_root().params["home"]
    demo_home = Home.open(explicit_path) if explicit_path else Home.open().get_demo_home()
    demo_home.claim(simulated=True)
    print_to_stderr("Simulating a league of fictional teams and players")
    with run_with_progress(demo_home) as runner:
        seasons = write_demo(demo_home.demo_sources).seasons
        runner.backfill(seasons)
    show.run_command("passer_ratings", season=seasons[-2], top=10)
    program = "footy" if which("footy") else shlex.quote(str(Path(sys.executable).with_name("footy")))
    prefix = f"{program} --home {shlex.quote(str(demo_home.path))}" if explicit_path else f"{program} --demo"
    print_to_stderr(
        "\nTry next:\n" + "\n".join(f"  {prefix} {command}   # {purpose}" for command, purpose in SUGGESTED_COMMANDS)
    )
