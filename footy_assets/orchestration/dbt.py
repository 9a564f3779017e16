"""dbt's models as assets, and its tests as their checks."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import dagster as dg

from footy_assets.orchestration.decorators import ValidatedAsset, build_asset
from footy_assets.orchestration.partitions import SEASONS
from footy_assets.pipeline.dbt_step import DBT_DECLARATION
from footy_assets.storage.code_version import compute_code_version
from footy_assets.storage.files import read_json, write_json
from footy_assets.storage.home import Home
from footy_assets.warehouse.dbt import parse_project


def build_dbt_assets(home: Home) -> ValidatedAsset:
    """Return an asset for each dbt model. One step builds all of them for a season, in a scratch database."""
    directory = parse_project(home)
    # dagster-dbt takes 1.5 s to import, which every run would pay, so its translation is cached with the manifest.
    path = directory / f"specs-{compute_code_version(_translate_manifest)}.json"
    if not (translated := read_json(path)):
        write_json(path, translated := _translate_manifest(directory / "manifest.json"))
    specs = [
        dg.AssetSpec(
            model["name"],
            description=model["description"],
            deps=model["deps"],
            kinds=set(model["kinds"]),
            metadata={"dagster/column_schema": dg.TableSchema([dg.TableColumn(*c) for c in model["columns"]])},
            group_name="play_by_play",
            partitions_def=SEASONS,
        )
        for model in translated["models"]
    ]
    return build_asset(DBT_DECLARATION, specs, [dg.AssetCheckSpec(**check) for check in translated["checks"]])


def _translate_manifest(manifest_path: Path) -> dict[str, Any]:
    from dagster_dbt import DagsterDbtTranslator, dbt_assets

    class Translator(DagsterDbtTranslator):
        def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
            return dg.AssetKey(dbt_resource_props["name"])

        def get_description(self, dbt_resource_props: Mapping[str, Any]) -> str:
            return dbt_resource_props["description"]

    @dbt_assets(manifest=manifest_path, dagster_dbt_translator=Translator())
    def translated() -> Iterator[Any]:
        yield from ()

    no_columns = dg.TableSchema([])
    models = [
        {
            "name": spec.key.path[-1],
            "description": spec.description,
            "deps": [dep.asset_key.path[-1] for dep in spec.deps],
            "kinds": sorted(spec.kinds),
            "columns": [
                (column.name, column.type, column.description)
                for column in spec.metadata.get("dagster/column_schema", no_columns).columns
            ],
        }
        for spec in translated.specs
    ]
    checks = [
        {
            "name": spec.name,
            "asset": spec.asset_key.path[-1],
            "description": spec.description or f"dbt test: {spec.name.replace('_', ' ')}.",
            "blocking": spec.blocking,
        }
        for spec in translated.check_specs
    ]
    return {"models": models, "checks": checks}
