"""Declarations of an asset's inputs. Each gives a lineage edge, a function argument and a part of the cache key."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from footy_assets.settings import Settings
from footy_assets.storage.code_version import DBT_PROJECT
from footy_assets.storage.home import Home
from footy_assets.storage.integrity import verify_partition
from footy_assets.storage.reference import StoredFile, TableReference
from footy_assets.storage.store import UNPARTITIONED, ArtifactStore
from footy_assets.tables.catalog import get_storage_location

DBT_STEP = "dbt_models"  # stores every mart


class MissingInputError(Exception):
    """A required input has no data, so the asset is skipped. The message, if any, is shown to the user."""


@dataclass(frozen=True)
class InputContext:
    """What an input is resolved against.

    Attributes:
        season: The season being built, or None for an asset that is not stored by season.
        offline: No source may be read.
    """

    home: Home
    store: ArtifactStore
    settings: Settings
    season: int | None = None
    offline: bool = False

    @classmethod
    def from_home(cls, home: Home, offline: bool = False, **overrides: Any) -> "InputContext":
        """Return the context of `home`, with `overrides` applied to its settings."""
        return cls(home, home.store, home.load_settings(**overrides), offline=offline)


SeasonSelector = Callable[[InputContext], Iterable[int] | None]
RowFilter = Callable[[pd.DataFrame, InputContext], pd.DataFrame]


@dataclass(frozen=True)
class Input:
    """One argument of an asset's function.

    Attributes:
        resolve: Returns the value to hash, such as a lazy reference, or raises MissingInputError.
        load: Converts that value to the argument. It is called only on a cache miss.
        assets: The upstream assets, for lineage.
        is_hashed: False for an argument that cannot change the stored output.
        table: The table that is read, if any, and `columns` of it; both are checked when definitions load.
        defines_seasons: A per-season asset is built only for the seasons in which `table` is stored.
        is_source: The value comes from outside the store, so stored output is kept when it is missing.
    """

    resolve: Callable[[InputContext], Any]
    load: Callable[[Any], Any] = lambda value: value
    assets: tuple[str, ...] = ()
    is_hashed: bool = True
    table: str | None = None
    columns: tuple[str, ...] = ()
    defines_seasons: bool = False
    is_source: bool = False


def table_input(
    table: str,
    columns: Sequence[str] | None = None,
    *,
    asset: str | None = None,
    seasons: SeasonSelector | None = None,
    optional: bool = False,
    where: RowFilter | None = None,
) -> Input:
    """Declare a DataFrame argument.

    Args:
        table: The stored table.
        columns: The columns to read; all if None.
        asset: The asset that stores the table, if its name differs from the table's.
        seasons: Selects the seasons to read. By default, a per-season asset reads its own season and any other
            asset reads all. A table that is not stored by season is always read in full.
        optional: Pass an empty frame if nothing is stored, instead of skipping the asset.
        where: Filters the rows. The cache key then covers only the remaining rows of `columns`.
    """
    upstream = asset or table
    step = get_step_name(upstream)
    stored_table, filter_column = get_storage_location(table)

    def resolve(context: InputContext) -> TableReference | pd.DataFrame:
        store = context.store
        selected = seasons(context) if seasons else [context.season] if context.season else None
        if selected is None or store.get_manifest(step):
            partition_keys = store.list_partition_keys(step)
        else:
            partition_keys = [UNPARTITIONED, *map(str, sorted(set(selected)))]
        files = tuple(
            file for key in partition_keys if (file := _find_file(store, step, key, f"{stored_table}.parquet"))
        )
        if not files and not optional:
            raise MissingInputError
        reference = TableReference(files, None if columns is None else tuple(columns), filter_column)
        return where(reference.read(), context) if where else reference

    return Input(
        resolve,
        load=lambda value: value.read() if isinstance(value, TableReference) else value,
        assets=(upstream, "season_coverage") if seasons is select_completed_seasons else (upstream,),
        table=table,
        columns=tuple(columns or ()),
        defines_seasons=not (seasons or optional),
    )


def file_input(asset: str, name: str, *, optional: bool = False, load: Callable[[bytes], Any] = bytes) -> Input:
    """Declare an argument that is `load` applied to the file `name` of `asset`; None if `optional` and absent."""

    def resolve(context: InputContext) -> StoredFile | None:
        file = _find_file(context.store, asset, UNPARTITIONED, name)
        if not file and not optional:
            raise MissingInputError
        return file

    return Input(resolve, load=lambda file: file and load(file.read()), assets=(asset,))


def model_input(asset: str, model_class: Any, name: str = "model.npz", *, optional: bool = False) -> Input:
    """Declare an argument that is `model_class.from_bytes` applied to the file `name` of `asset`."""
    return file_input(asset, name, optional=optional, load=model_class.from_bytes)


def computed_input(
    resolve: Callable[[InputContext], Any], assets: Sequence[str] = (), *, is_hashed: bool = True
) -> Input:
    """Declare an argument that `resolve` computes from the stored output of `assets`. It runs before every build."""
    return Input(resolve, assets=tuple(assets), is_hashed=is_hashed)


def select_all_seasons(context: InputContext) -> None:
    """Select every stored season."""


def select_completed_seasons(context: InputContext) -> list[int]:
    """Select the seasons that have ended. Models train on these, so that a night's games do not refit them."""
    return list_completed_seasons(context.store)


def select_earlier_seasons(count: int) -> SeasonSelector:
    """Return a selector of the `count` seasons before the one being built."""
    return lambda context: range((context.season or 0) - count, context.season or 0)


def list_completed_seasons(store: ArtifactStore) -> list[int]:
    """Return the stored seasons that `season_coverage` marks as complete, in ascending order."""
    return list(
        _read_completed_seasons(store.get_reference("season_coverage", None, ["season", "is_complete"], DBT_STEP))
    )


def get_step_name(asset: str) -> str:
    """Return the name under which `asset` is built and stored: DBT_STEP for a dbt model, and otherwise its own."""
    return DBT_STEP if asset in list_dbt_models() else asset


def list_step_assets(steps: Iterable[str]) -> list[str]:
    """Return the names of the assets that `steps` build, in alphabetical order: the inverse of `get_step_name`."""
    return sorted(asset for step in steps for asset in (list_dbt_models() if step == DBT_STEP else [step]))


@cache
def list_dbt_models() -> frozenset[str]:
    """Return the names of the dbt project's models."""
    return frozenset(path.stem for path in DBT_PROJECT.glob("models/**/*.sql"))


@cache
def _read_completed_seasons(reference: TableReference) -> tuple[int, ...]:
    coverage = reference.read()
    return tuple(sorted(int(season) for season in coverage["season"][coverage["is_complete"].eq(True)]))


def _find_file(store: ArtifactStore, asset: str, partition_key: str, name: str) -> StoredFile | None:
    """Return the stored file, or None. A damaged manifest raises, so that its dependents keep their last output."""
    manifest = store.get_manifest(asset, partition_key)
    if not manifest:
        verify_partition(store, asset, partition_key)
    return store.get_file(manifest, name) if manifest and name in manifest.digests else None
