"""A runner of R's lme4: the peer for timing, and the source of the tests' reference values."""

import io
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Literal

import pandas as pd


@cache
def has_lme4() -> bool:
    """Return whether Rscript and its lme4 package are installed."""
    command = ["Rscript", "-e", "quit(status = system.file(package = 'lme4') == '')"]
    return bool(shutil.which("Rscript")) and subprocess.run(command, capture_output=True).returncode == 0


def run_lme4(
    formula: str, rows: pd.DataFrame, method: Literal["reml", "ml", "binomial"] = "reml", repeats: int = 0
) -> dict[str, pd.DataFrame]:
    """Fit `formula` to `rows` with lme4.R, and return its output by `kind`.

    R times `repeats` fits itself, so its start-up and its reading of `rows` are not counted.
    """
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "rows.csv"
        rows.to_csv(path, index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(path), formula, method, str(repeats)]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return dict(list(pd.read_csv(io.StringIO(output), dtype={"name": str}).groupby("kind")))
