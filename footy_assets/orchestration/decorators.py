"""`@validated_asset`: a Dagster asset whose output is validated before it is stored, and cached by its inputs."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import dagster as dg

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.conditions import build_condition
from footy_assets.orchestration.events import build_check_results, build_step_events
from footy_assets.orchestration.resources import IngestConfig, build_input_context
from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning
from footy_assets.pipeline.inputs import Input
from footy_assets.pipeline.materialize import materialize_asset
from footy_assets.pipeline.plots import PlotFunction
from footy_assets.tables.schema import Table


class ValidatedAsset(dg.AssetsDefinition):
    """An asset with its declaration. Calling it calls the undecorated function, as a test does."""

    @property
    def declaration(self) -> AssetDeclaration:
        return self.op.compute_fn.decorated_fn.declaration  # type: ignore[union-attr]

    def __call__(self, *arguments: Any, **keyword_arguments: Any) -> AssetOutput:
        return self.declaration.function(*arguments, **keyword_arguments)


def validated_asset(
    *,
    group_name: str,
    ins: Mapping[str, Input],
    tables: Sequence[Table] = (),
    per_season: bool = False,
    partitions_def: dg.PartitionsDefinition | None = None,
    checks: Mapping[str, str] | None = None,
    warning_checks: Mapping[str, str] | None = None,
    plots: PlotFunction | None = None,
    kinds: Iterable[str] = ("python",),
    **declaration_fields: Any,
) -> Callable[[Callable[..., AssetOutput]], ValidatedAsset]:
    """Declare an asset with the function's name and docstring.

    Args:
        ins: The function's arguments. With `per_season` or `partitions_def`, it may also take `season`.
        tables: The tables that it may return, the main one first. Each gets a blocking check.
        per_season: One step calls the function for each season of its inputs, and caches each separately.
        partitions_def: SEASONS, to give each season its own Dagster run.
        checks: Descriptions of the blocking checks whose results it returns, by name.
        warning_checks: The same, for checks that only warn.
        plots: Returns Altair charts by title, given the store and the season to show.
        declaration_fields: `seasons`, `skip_reason`, `data_files` or `is_output_intact` of AssetDeclaration.
    """

    def decorate(function: Callable[..., AssetOutput]) -> ValidatedAsset:
        name = function.__name__
        unpartitioned = Partitioning.PER_SEASON if per_season else Partitioning.NONE
        partitioning = Partitioning.PARTITIONED if partitions_def else unpartitioned
        declaration = AssetDeclaration(name, function, ins, tables, partitioning, **declaration_fields)
        spec = dg.AssetSpec(
            name,
            description=inspect.getdoc(function),
            group_name=group_name,
            deps=declaration.upstream_assets,
            kinds=set(kinds),
            partitions_def=partitions_def,
        )
        check_specs = [
            dg.AssetCheckSpec(check, asset=name, description=text, blocking=check not in (warning_checks or {}))
            for check, text in {**(checks or {}), **(warning_checks or {})}.items()
        ]
        return build_asset(declaration, [spec], check_specs, plots)

    return decorate


def build_asset(
    declaration: AssetDeclaration,
    specs: Iterable[dg.AssetSpec],
    check_specs: Iterable[dg.AssetCheckSpec],
    plots: PlotFunction | None = None,
) -> ValidatedAsset:
    """Return the Dagster definition of `declaration`, adding versions, schemas, table checks and automation."""
    specs = [_add_spec_attributes(spec, declaration) for spec in specs]
    keys = {spec.key.path[-1]: spec.key for spec in specs}
    table_checks = [
        dg.AssetCheckSpec(
            table.check,
            asset=keys.get(table.name, specs[0].key),
            description=f"Great Expectations: {table.name} has its columns, keys and ranges.",
            blocking=True,
        )
        for table in declaration.tables
        if not table.subset_of
    ]

    def execute_step(context: dg.AssetExecutionContext) -> Iterator[Any]:
        resources, config = context.resources, context.op_execution_context.op_config or {}
        input_context = build_input_context(resources.store, resources.sources, **config)
        season = int(context.partition_key) if specs[0].partitions_def else None
        if not context.selected_asset_keys:  # checks alone report what is stored
            manifests = input_context.store.list_manifests(declaration.name, season or "*")
            yield from build_check_results(context, [r for manifest in manifests for r in manifest.check_results])
            return
        input_context.home.claim(input_context.home.simulated)
        result = materialize_asset(declaration, replace(input_context, season=season))
        yield from build_step_events(context, declaration, result, input_context.home, plots)

    execute_step.declaration = declaration  # type: ignore[attr-defined]
    definition = dg.multi_asset(
        name=declaration.name,
        specs=specs,
        check_specs=[spec._replace(partitions_def=specs[0].partitions_def) for spec in [*table_checks, *check_specs]],
        can_subset=True,
        required_resource_keys={"store", "sources"},
        config_schema=IngestConfig.to_fields_dict() if declaration.is_source else None,
    )(execute_step)
    return ValidatedAsset(**definition.get_attributes_dict())


def _add_spec_attributes(spec: dg.AssetSpec, declaration: AssetDeclaration) -> dg.AssetSpec:
    metadata: dict[str, Any] = {}
    if table := declaration.get_main_table(spec.key.path[-1]):
        metadata["grain"] = table.description
        if table.columns:
            columns = [dg.TableColumn(column.name, column.type, column.description) for column in table.columns]
            metadata["dagster/column_schema"] = dg.TableSchema(columns)
    return spec.replace_attributes(
        code_version=declaration.code_version,
        automation_condition=build_condition(declaration),
        metadata=metadata | dict(spec.metadata),
        skippable=True,
    )
