"""Great Expectations, imported without telemetry and without the statistical tests that footy does not use."""

import logging
import os
from importlib import import_module
from typing import Any

import scipy


class _DeferredStats:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("scipy.stats"), name)


os.environ["GX_ANALYTICS_ENABLED"] = "false"
# Its `from scipy import stats` would take a second, and only three expectations need it.
_stats = vars(scipy).setdefault("stats", _DeferredStats())
try:
    import great_expectations as gx
finally:
    if isinstance(_stats, _DeferredStats) and vars(scipy)["stats"] is _stats:
        del scipy.stats

logging.getLogger("great_expectations").setLevel(logging.WARNING)

__all__ = ["gx"]
