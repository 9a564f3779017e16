"""Run the footy command as a user does."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "footy_assets"]


def build_environment(home=None, **settings):
    """This process's, with these settings. Without a source, it names a directory that does not exist."""
    variables = {"FOOTY_NFLVERSE": os.devnull, **os.environ, "COLUMNS": "80"}
    if home is not None:
        variables["FOOTY_HOME"] = str(getattr(home, "path", home))
    return variables | {f"FOOTY_{name.upper()}": str(value) for name, value in settings.items()}


def run_footy(*arguments, home=None, **settings):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, env=build_environment(home, **settings), capture_output=True, text=True, timeout=1800
    )
