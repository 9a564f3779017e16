"""The solver's BLAS thread limit."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def limit_blas_threads() -> AbstractContextManager:
    """Use one BLAS thread: the matrices are small, and NumPy's and SciPy's separate thread pools would contend."""
    return _get_controller().limit(limits=1, user_api="blas")


@cache
def _get_controller() -> ThreadpoolController:
    return ThreadpoolController()
