"""How a benchmark is timed and reported."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    goal: float | None = None  # times as fast as the peer; without a peer, seconds at most
    peak_mb: float | None = None


def measure_median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """Return the median time of `repeats` calls of `work`, after one that warms the caches."""
    work()
    return statistics.median(measure_seconds(work) for _ in range(repeats))


def measure_seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
