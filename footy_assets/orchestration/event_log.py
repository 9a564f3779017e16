"""Dagster's SQLite event log, with the same files and without its cost for each event."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log.sqlite.sqlite_event_log import (
    INDEX_SHARD_NAME,
    SQLITE_BUSY_TIMEOUT_SECONDS,
    SqliteEventLogStorage,
)
from sqlalchemy.pool import NullPool, StaticPool

MAX_CACHED_ENGINES = 8


class PooledEventLogStorage(SqliteEventLogStorage):
    """Reuses SQLAlchemy's engines. Dagster creates one for each event, and so compiles every statement again."""

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._get_engine = lru_cache(MAX_CACHED_ENGINES)(self._create_engine)
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "PooledEventLogStorage":
        return cls(inst_data=inst_data, **config_value)

    def dispose(self) -> None:
        super().dispose()
        self._get_engine(INDEX_SHARD_NAME).dispose()

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._db_lock:
            engine = self._get_engine(shard)
            if shard not in self._initialized_dbs:
                self._initdb(engine)
                self._initialized_dbs.add(shard)
            with engine.begin() as connection:
                yield connection

    def _create_engine(self, shard: str) -> sqlalchemy.Engine:
        def connect() -> sqlite3.Connection:
            path = self.path_for_shard(shard)
            connection = sqlite3.connect(path, SQLITE_BUSY_TIMEOUT_SECONDS, check_same_thread=False)
            connection.execute("pragma synchronous = normal")  # a power failure can lose events, but not the file
            return connection

        # The UI follows a run by watching its file, which SQLite writes only when the connection closes.
        pool_class = StaticPool if shard == INDEX_SHARD_NAME else NullPool
        return sqlalchemy.create_engine("sqlite://", creator=connect, poolclass=pool_class)
