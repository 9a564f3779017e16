"""Assets, jobs, automation and the command line's runs: the only package that imports Dagster."""

import atexit
import gc
import logging
import os
import sys
import warnings

# The libraries that a run imports create millions of permanent objects. Collecting them less often saves a fifth of
# the import time, so this precedes the imports.
gc.set_threshold(100_000, 20, 20)
atexit.register(gc.freeze)  # and the interpreter would spend over a second collecting them at exit

# Two runs execute at once, and OpenBLAS's threads spin while they wait: with them, training takes twice as long.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # and so would XGBoost's

import dagster as dg  # noqa: E402
from threadpoolctl import threadpool_limits  # noqa: E402

threadpool_limits(1, "blas")  # for the libraries that were loaded before the variable was set

# Dagster's daemon, which imports this package for its event log, has no setting for how soon it starts a backfill.
if _controller := sys.modules.get("dagster._daemon.controller"):
    vars(_controller)["DEFAULT_DAEMON_INTERVAL_SECONDS"] = 2  # from 30

# Partitioned checks and custom automation conditions are not yet stable in Dagster, whose version is pinned.
for category in (dg.BetaWarning, dg.PreviewWarning):
    warnings.filterwarnings("ignore", category=category)
# It warns of each blocking check without a result, which is normal for a table that an asset had no rows for.
logging.getLogger("dagster._core.execution.plan.active").setLevel(logging.ERROR)
