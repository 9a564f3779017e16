"""Usage: python -m benchmarks [multilevel] [ep] [wp] [decisions] [aim] [closing] [commands] [history] [quick]"""

import os
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.timing import Result

NAMES = ("multilevel", "ep", "wp", "decisions", "aim", "closing", "commands", "history")


def format_result(result: Result) -> str:
    peer = goal = ""
    if result.peer_seconds:
        ratio = result.peer_seconds / result.seconds
        peer = f"{ratio:.3g}× {result.peer} ({result.peer_seconds:.3g} s)"
        goal = result.goal and f"{result.goal:g}×{'' if ratio >= result.goal else ', missed'}"
    elif result.goal:
        goal = f"{float(f'{result.goal:.3g}'):g} s{'' if result.seconds <= result.goal else ', missed'}"
    peak = f"{result.peak_mb:,.0f}" if result.peak_mb else ""
    return _format_row(result.work, f"{result.seconds:.3g}", peak, peer, goal or "")


def _format_row(*cells: str) -> str:
    return "| {:<52} | {:>7} | {:>7} | {:<36} | {:<14} |".format(*cells)


def main(names: list[str]) -> None:
    if set(names) - {*NAMES, "quick"}:
        sys.exit(__doc__)
    if not (data := os.environ.get("FOOTY_TEST_DATA")):
        sys.exit("Set FOOTY_TEST_DATA to the directory of real files that docs/data.md describes.")
    print(_format_row("work", "seconds", "peak MB", "times as fast as", "goal"))
    print(_format_row("---", "---:", "---:", "---", "---"))
    for name in names or NAMES:
        for result in import_module(f"benchmarks.{name}").run(Path(data).resolve()):
            print(format_result(result), flush=True)


main(sys.argv[1:])
