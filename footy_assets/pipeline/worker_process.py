"""A second process that forwards its log records to this one, and never outlives it."""

import logging
import multiprocessing.util
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection

logger = logging.getLogger("footy_assets")


@contextmanager
def start_worker_pool(module_names: Sequence[str]) -> Iterator[ProcessPoolExecutor]:
    """Yield a pool of one process, which starts by importing `module_names`.

    Leaving the block stops it at once, so collect results inside.
    """
    spawn = multiprocessing.get_context("spawn")  # a fork would copy DuckDB's and OpenMP's locks without their threads
    (child_pipe, parent_pipe), (log_reader, log_writer) = spawn.Pipe(duplex=False), spawn.Pipe(duplex=False)
    forwarder = threading.Thread(target=_forward_records, args=(log_reader,), daemon=True)
    forwarder.start()
    with ProcessPoolExecutor(1, spawn, _initialize_worker, (log_writer, child_pipe)) as pool:
        try:
            with parent_pipe, log_writer:
                pool.submit(_import_modules, module_names)
                yield pool
        finally:
            forwarder.join()  # ends with the worker, whose cleanup the pool's own shutdown would race with


def _import_modules(module_names: Sequence[str]) -> None:
    """Import each of `module_names`, so that its first use is fast."""
    for name in module_names:
        import_module(name)


class _PipeHandler(logging.Handler):
    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self.pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        self.pipe.send((record.levelno, record.getMessage()))


def _forward_records(pipe: Connection) -> None:
    with suppress(EOFError, OSError):
        while True:
            logger.log(*pipe.recv())


def _initialize_worker(log_pipe: Connection, child_pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logger.handlers, logger.propagate = [_PipeHandler(log_pipe)], False
    logger.setLevel(logging.INFO)
    threading.Thread(target=_wait_for_parent_exit, args=(child_pipe,), daemon=True).start()


def _wait_for_parent_exit(child_pipe: Connection) -> None:
    child_pipe.poll(None)
    multiprocessing.util._run_finalizers(0)  # type: ignore[attr-defined]  # frees the semaphores that dbt holds
    os._exit(1)
