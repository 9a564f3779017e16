"""Time a command as a user meets it, imports included, with the peak memory of all its processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

import psutil

from benchmarks.timing import Result

FOOTY = (sys.executable, "-m", "footy_assets")


def build_environment(**settings: object) -> dict[str, str]:
    """Return the environment with `settings` as the only FOOTY_* variables, so that nothing is downloaded."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("FOOTY_")}
    others.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program does not compile its modules at each start
    return others | {
        f"FOOTY_{name.upper()}": str(value) for name, value in {"nflverse": os.devnull, **settings}.items()
    }


def time_command(
    work: str,
    command: Sequence[object],
    environment: Mapping[str, str],
    goal: float | None = None,
    repeats: int = 1,
    cwd: Path | None = None,
) -> Result:
    """Return the median time of `repeats` runs of `command`, with the code in `cwd` (this checkout if None)."""
    times, peaks = [], []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as log:
            start, root = time.perf_counter(), cwd or Path(__file__).parents[1]
            process = subprocess.Popen(list(map(str, command)), env=environment, cwd=root, stdout=log, stderr=log)
            with sample_memory(process.pid) as samples:
                process.wait()
                times.append(time.perf_counter() - start)
            peaks += samples
            if process.returncode:
                log.seek(0)
                raise RuntimeError(f"{work} failed:\n{log.read()}")
    return Result(work, statistics.median(times), goal=goal, peak_mb=max(peaks))


@contextmanager
def sample_memory(pid: int) -> Iterator[list[float]]:
    """Yield a growing list of the resident MB of `pid` and its descendants. Shared pages count once for each."""
    process, samples, done = psutil.Process(pid), [0.0], Event()

    def sample() -> None:
        while not done.wait(0.05 if len(samples) < 50 else 0.25):
            with suppress(psutil.NoSuchProcess):
                samples.append(sum(p.memory_info().rss for p in (process, *process.children(recursive=True))) / 2**20)

    with ThreadPoolExecutor(1) as pool:
        sampler = pool.submit(sample)
        try:
            yield samples
        finally:
            done.set()
        sampler.result()
