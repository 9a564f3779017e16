"""footy's Python interface. Each name loads on first use, and none of them imports Dagster."""

from importlib import import_module
from typing import Any

_MODULES = {
    "FootyError": "errors",
    "best_aim": "api.aim",
    "evaluate_fourth_downs": "api.decisions",
    "evaluate_two_point_tries": "api.decisions",
    "expected_points": "api.ep",
    "fit_multilevel": "stats.multilevel",
    "load_table": "api.tables",
    "predict_win_probability": "api.wp",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
