"""Inputs of the assets that ingest files from outside the store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from footy_assets.errors import FootyError, NotPublishedError, UnreachableError
from footy_assets.pipeline.inputs import Input, InputContext, MissingInputError
from footy_assets.settings import Settings
from footy_assets.sources.download import SourceFile, fetch_source_file
from footy_assets.sources.tracking_files import TrackingSource
from footy_assets.storage.integrity import is_partition_intact
from footy_assets.storage.reference import TableReference
from footy_assets.storage.store import UNPARTITIONED

MAX_CONSECUTIVE_DOWNLOAD_FAILURES = 3  # after which the remaining files would only fail as slowly
PBP_FILE = "pbp/play_by_play_{season}.parquet"
SCHEDULE_FILE = "schedules/games.parquet"


@dataclass
class _FetchCache:
    results: dict[str, SourceFile | FootyError] = field(default_factory=dict)
    consecutive_failure_count: int = 0

    def fetch(self, name: str, settings: Settings) -> SourceFile:
        if name not in self.results:
            if self.consecutive_failure_count >= MAX_CONSECUTIVE_DOWNLOAD_FAILURES:
                raise UnreachableError("The source is not responding, so its other files were not requested.")
            try:
                self.results[name] = fetch_source_file(name, settings)
            except FootyError as error:
                self.results[name] = error
            is_unreachable = isinstance(self.results[name], UnreachableError)
            self.consecutive_failure_count = self.consecutive_failure_count + 1 if is_unreachable else 0
        if isinstance(result := self.results[name], FootyError):
            raise result
        return result


_active_caches: list[_FetchCache] = []


@contextmanager
def cache_fetches() -> Iterator[None]:
    """Request each file at most once in this block, so that planning and building see the same response."""
    _active_caches.append(_FetchCache())
    try:
        yield
    finally:
        _active_caches.pop()


def fetch_file(name: str, settings: Settings) -> SourceFile:
    """Return the nflverse file at the relative path `name`, through the cache of `cache_fetches` if one is active."""
    return (_active_caches[-1] if _active_caches else _FetchCache()).fetch(name, settings)


def nflverse_input(name: str, asset: str, *, required: bool = False) -> Input:
    """Declare an argument that is a SourceFile.

    Args:
        name: The file's path under FOOTY_NFLVERSE, in which `{season}` is replaced.
        asset: The asset being declared. Offline, its stored table stands in for the file.
        required: A source that lacks the file is an error; otherwise the asset is skipped.
    """

    def resolve(context: InputContext) -> SourceFile:
        path = name.format(season=context.season)
        if context.offline:
            stored_files = context.store.get_reference(asset, context.season, asset=asset).files
            if not stored_files:
                raise MissingInputError
            return SourceFile(stored_files[0].digest, stored_files[0].verify(), f"The stored copy of {path}")
        try:
            return fetch_file(path, context.settings)
        except NotPublishedError as error:
            if required:
                remedy = "Check the season and FOOTY_NFLVERSE, or wait until it is published."
                raise NotPublishedError(f"{error} {remedy}") from None
            is_future = bool(context.season) and not context.store.get_manifest("raw_pbp", context.season or 0)
            raise MissingInputError("" if is_future else f"{error} Continuing with what is stored.") from None

    return Input(resolve, is_source=True)


def tracking_input(setting: str, list_files: Callable[[TrackingSource, int], Any]) -> Input:
    """Declare an argument that is `list_files` of the season, in the directory or zip that `setting` names."""

    def resolve(context: InputContext) -> Any:
        path = None if context.offline else getattr(context.settings, setting)
        files = path and list_files(TrackingSource(path, f"FOOTY_{setting.upper()}"), context.season or 0)
        if not files:
            raise MissingInputError
        return files

    return Input(resolve, is_source=True)


def previous_table_input(table: str, columns: Sequence[str] | None = None, *, asset: str | None = None) -> Input:
    """Declare an argument that is the asset's own stored `table`, which its checks compare with the new file.

    It is None on a first load, offline, and when lost games are accepted.
    """

    def resolve(context: InputContext) -> TableReference | None:
        store, step = context.store, asset or table
        reference = store.get_reference(table, context.season, columns, step)
        is_usable = reference.files and is_partition_intact(store, step, str(context.season or UNPARTITIONED))
        return reference if is_usable and not (context.offline or context.settings.accept_lost_games) else None

    return Input(resolve, load=lambda reference: reference and reference.read(), is_hashed=False)
