"""Where the steps of a run that the UI launches are executed."""

import sys
from typing import Any

import dagster as dg

from footy_assets.errors import FootyError
from footy_assets.orchestration.jobs import load_declarations
from footy_assets.pipeline.staleness import get_asset_state
from footy_assets.settings import Settings
from footy_assets.storage.home import Home

SLOW_MODEL_ASSETS = ("ep_model", "wp_model")
MAX_CONCURRENT_STEPS = 2
_PRELOADED_MODULES = [
    "footy_assets.definitions",
    "footy_assets.orchestration.event_log",
    "footy_assets.quality.tables",
    "footy_assets.stats.multilevel",
    "dagster._core.storage.legacy_storage",
]


def select_executor() -> dg.ExecutorDefinition:
    """Return Celery's executor if a broker is set, and otherwise `local_executor`."""
    if not Settings().celery_broker:
        return local_executor
    try:
        from dagster_celery import celery_executor
    except ImportError:
        raise FootyError("FOOTY_CELERY_BROKER is set, but Celery is missing: install footy's `celery` extra.") from None
    broker = {"env": "FOOTY_CELERY_BROKER"}
    return celery_executor.configured({"broker": broker, "backend": broker})


@dg.executor(name="local")
def local_executor(context: dg.InitExecutorContext) -> dg.Executor:
    """Two steps at a time if a model must be trained. A shorter run is faster in one process, which imports once."""
    executor = dg.in_process_executor
    config: dict[str, Any] = {"retries": {"enabled": {}}}
    can_fork = sys.platform == "linux" and not context.instance.is_ephemeral  # macOS's libraries crash after a fork
    if can_fork and _has_stale_model(context.job.get_definition()):
        executor = dg.multiprocess_executor
        start_method = {"forkserver": {"preload_modules": _PRELOADED_MODULES}}
        config |= {"max_concurrent": MAX_CONCURRENT_STEPS, "start_method": start_method}
    return executor.executor_creation_fn(context._replace(executor_config=config))  # type: ignore[misc]


def _has_stale_model(job: dg.JobDefinition) -> bool:
    names = [name for name in SLOW_MODEL_ASSETS if dg.AssetKey(name) in job.asset_layer.executable_asset_keys]
    return any(get_asset_state(load_declarations()[name], Home.open()).stale_keys for name in names)
