"""An asset's declaration, and the plan of which of its partitions need building."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from footy_assets.asset_output import AssetOutput
from footy_assets.pipeline.inputs import Input, InputContext, MissingInputError, get_step_name
from footy_assets.storage.cache_key import compute_cache_key
from footy_assets.storage.code_version import compute_code_version
from footy_assets.storage.home import Home
from footy_assets.storage.integrity import is_partition_intact, verify_partition
from footy_assets.storage.store import UNPARTITIONED, ArtifactStore, FailureRecord
from footy_assets.tables.catalog import get_all_tables
from footy_assets.tables.schema import Table


class Partitioning(Enum):
    """How an asset is divided."""

    NONE = "one step stores one partition"
    PER_SEASON = "one step stores a partition for each season"
    PARTITIONED = "each season is a Dagster partition, with its own run"


@dataclass(frozen=True)
class PartitionPlan:
    """The state of one partition against its current inputs and code.

    Attributes:
        values: The resolved inputs by argument name; None if a required one is missing or raised `error`.
        is_current: The store already reflects this plan: the output is up to date, or rightly absent.
        skip_reason: Why an input is missing, for the user.
    """

    partition_key: str
    is_current: bool
    values: dict[str, Any] | None = None
    cache_key: str = ""
    skip_reason: str = ""
    error: Exception | None = None
    failure: FailureRecord | None = None

    @property
    def needs_run(self) -> bool:
        """Whether a step would change the store, if only by clearing the record of the last `failure`."""
        return not self.is_current or self.failure is not None


@dataclass(frozen=True, eq=False)
class AssetDeclaration:
    """A function with its inputs and outputs.

    Attributes:
        seasons: Lists the seasons of a per-season asset. By default they are those of its required inputs.
        skip_reason: Shown to the user when a required input has no data.
        data_files: Templates, SQL or directories of them, which count in the code version.
        is_output_intact: For an asset that writes outside the store, whether that output still exists.
    """

    name: str
    function: Callable[..., AssetOutput]
    inputs: Mapping[str, Input]
    tables: Sequence[Table] = ()
    partitioning: Partitioning = Partitioning.NONE
    seasons: Callable[[InputContext], Iterable[int]] | None = None
    skip_reason: str = ""
    data_files: Sequence[Path] = ()
    is_output_intact: Callable[[Home], bool] = field(default=lambda home: True)

    @cached_property
    def code_version(self) -> str:
        """A hash of the function's code and dependencies, its data files, and the schemas of its tables."""
        schemas = [
            (t.name, t.key, t.ascending, t.allows_extra_columns, [replace(c, description="") for c in t.columns])
            for t in self.tables
        ]
        return compute_cache_key((compute_code_version(self.function, data_files=self.data_files), schemas))

    @cached_property
    def upstream_assets(self) -> list[str]:
        """The names of the assets that the inputs read."""
        return sorted({asset for declared in self.inputs.values() for asset in declared.assets})

    @cached_property
    def upstream_steps(self) -> set[str]:
        """The names of the declarations that build `upstream_assets`."""
        return set(map(get_step_name, self.upstream_assets))

    @property
    def is_source(self) -> bool:
        """Whether the asset ingests files from outside the store."""
        return any(declared.is_source for declared in self.inputs.values())

    def plan(self, context: InputContext) -> list[PartitionPlan]:
        """Return a plan for each partition that one step covers, including stored ones that are now obsolete."""
        if self.partitioning is not Partitioning.PER_SEASON:
            return [self._plan_partition(context)]
        seasons = self._list_seasons(context)
        plans = [self._plan_partition(replace(context, season=season)) for season in seasons]
        obsolete_keys = sorted(set(context.store.list_partition_keys(self.name)) - set(map(str, seasons)))
        plans += [PartitionPlan(key, is_current=False) for key in obsolete_keys]
        return plans or [PartitionPlan(UNPARTITIONED, is_current=True, skip_reason=self.skip_reason)]

    def list_stored_seasons(self, store: ArtifactStore) -> list[int]:
        """Return the seasons that this asset or one of its upstream steps has in `store`."""
        keys = (key for name in (self.name, *self.upstream_steps) for key in store.list_partition_keys(name))
        return sorted({int(key) for key in keys if key.isdigit()})

    def get_main_table(self, asset: str) -> Table | None:
        """Return the table that the Dagster UI shows for `asset`, which differs from `name` for a dbt model."""
        return next((table for table in self.tables if asset in (self.name, table.name)), None)

    def call(self, plan: PartitionPlan) -> AssetOutput:
        """Load the inputs of `plan` and return the function's result. A `season` parameter receives the season."""
        arguments = {name: self.inputs[name].load(value) for name, value in (plan.values or {}).items()}
        if "season" in inspect.signature(self.function).parameters:
            arguments["season"] = int(plan.partition_key)
        return self.function(**arguments)

    def validate(self, declarations: Mapping[str, "AssetDeclaration"]) -> None:
        """Raise ValueError unless the parameters match the inputs, and the inputs exist among `declarations`."""
        parameters = set(inspect.signature(self.function).parameters)
        if mismatched := (parameters ^ set(self.inputs)) - (
            {"season"} if self.partitioning != Partitioning.NONE else set()
        ):
            raise ValueError(f"Asset {self.name}: its parameters and `ins` differ in {', '.join(sorted(mismatched))}.")
        for table in self.tables:
            if get_all_tables().get(table.name) != table:
                raise ValueError(f"Asset {self.name}: declare table {table.name} once, in footy_assets/tables/.")
        for name, declared in self.inputs.items():
            location = f"Asset {self.name}, input {name}"
            for asset in declared.assets:
                _check_name_exists(get_step_name(asset), declarations, f"{location}: there is no asset")
            if declared.table:
                tables = {table.name: table for table in declarations[get_step_name(declared.assets[0])].tables}
                _check_name_exists(declared.table, tables, f"{location}: {declared.assets[0]} stores no table")
                if not tables[declared.table].allows_extra_columns:
                    column_names = [column.name for column in tables[declared.table].columns]
                    for column in declared.columns:
                        _check_name_exists(column, column_names, f"{location}: {declared.table} has no column")

    def _list_seasons(self, context: InputContext) -> list[int]:
        if self.seasons:
            return sorted(self.seasons(context))
        steps = (get_step_name(declared.assets[0]) for declared in self.inputs.values() if declared.defines_seasons)
        key_sets = ({key for key in context.store.list_partition_keys(step) if key.isdigit()} for step in steps)
        return sorted(map(int, set().union(*key_sets)))

    def _plan_partition(self, context: InputContext) -> PartitionPlan:
        partition_key = str(context.season or UNPARTITIONED)
        try:
            plan = self._resolve_inputs(context, partition_key)
        except Exception as error:
            plan = PartitionPlan(partition_key, is_current=False, error=error)
        if self.is_source and context.offline:
            return plan  # only reading the source can clear its failure
        return replace(plan, failure=context.store.get_failure(self.name, partition_key))

    def _resolve_inputs(self, context: InputContext, partition_key: str) -> PartitionPlan:
        store = context.store
        manifest = store.get_manifest(self.name, partition_key)
        try:
            if self.is_source and context.offline and (not manifest or manifest.code_version == self.code_version):
                raise MissingInputError
            values = {name: declared.resolve(context) for name, declared in self.inputs.items()}
        except MissingInputError as missing:
            if self.is_source:
                verify_partition(store, self.name, partition_key)
            is_current = self.is_source or partition_key not in store.list_partition_keys(self.name)
            return PartitionPlan(partition_key, is_current, skip_reason=str(missing) or self.skip_reason)
        hashed_values = {name: value for name, value in values.items() if self.inputs[name].is_hashed}
        cache_key = compute_cache_key((self.code_version, partition_key, hashed_values))
        is_current = (
            manifest is not None
            and manifest.cache_key == cache_key
            and is_partition_intact(store, self.name, partition_key)
            and self.is_output_intact(context.home)
        )
        return PartitionPlan(partition_key, is_current, values, cache_key)


def _check_name_exists(name: str, known_names: Iterable[str], message: str) -> None:
    if name not in known_names:
        suggestion = "".join(f" Did you mean {match}?" for match in get_close_matches(name, list(known_names), n=1))
        raise ValueError(f"{message} {name!r}.{suggestion}")
