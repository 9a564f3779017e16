"""The usual input alone, beside the first released version. It takes under ten minutes."""

from benchmarks.commands import run_usual as run

__all__ = ["run"]
