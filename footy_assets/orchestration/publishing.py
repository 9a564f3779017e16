"""The assets that publish every other asset's output."""

from collections.abc import Collection
from typing import Any

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.decorators import ValidatedAsset, validated_asset
from footy_assets.pipeline.declaration import AssetDeclaration
from footy_assets.pipeline.inputs import DBT_STEP, InputContext, MissingInputError, computed_input
from footy_assets.storage.code_version import PACKAGE_DIRECTORY
from footy_assets.storage.home import Home
from footy_assets.storage.integrity import prune_store
from footy_assets.storage.reference import TableReference
from footy_assets.tables.catalog import get_published_tables
from footy_assets.warehouse.contents import collect_references, is_warehouse_intact, list_source_tables
from footy_assets.warehouse.publish import publish_warehouse

_HOME_INPUT = computed_input(lambda context: context.home, is_hashed=False)


def build_publishing_assets(declarations: Collection[AssetDeclaration]) -> list[ValidatedAsset]:
    """Return `warehouse`, which depends on each of `declarations` that has a published table, and `report`."""
    step_names = {"warehouse", "report", *(declaration.name for declaration in declarations)}
    upstream_assets = [
        table.name if declaration.name == DBT_STEP else declaration.name
        for declaration in declarations
        for table in declaration.tables
        if table.name in list_source_tables()
    ]

    def resolve_references(context: InputContext) -> dict[str, TableReference]:
        references = collect_references(context.store, step_names)
        if not references["plays"].files and not context.home.warehouse.exists():
            raise MissingInputError("No season is loaded yet, so there is nothing to publish.")
        return references

    @validated_asset(
        group_name="publishing",
        kinds=["duckdb"],
        ins={
            "references": computed_input(resolve_references, upstream_assets),
            "tables": computed_input(lambda context: get_published_tables()),
            "home": _HOME_INPUT,
        },
        is_output_intact=is_warehouse_intact,
    )
    def warehouse(references: dict[str, TableReference], tables: object, home: Home) -> AssetOutput:
        """warehouse.duckdb, built from whatever has passed its checks, and replaced atomically under open readers."""
        prune_store(home, step_names)
        return publish_warehouse(references, home)

    @validated_asset(
        group_name="publishing",
        kinds=["python", "html"],
        ins={"contents": computed_input(_describe_report_contents, ["warehouse"]), "home": _HOME_INPUT},
        data_files=[PACKAGE_DIRECTORY / "report" / name for name in ("static", "templates")],
        is_output_intact=lambda home: (home.report / "index.html").exists(),
    )
    def report(contents: object, home: Home) -> AssetOutput:
        """Static pages of games, teams, players, decisions and model scores. `footy report` opens them."""
        from footy_assets.report.build import build_report

        return build_report(home)

    return [warehouse, report]


def _describe_report_contents(context: InputContext) -> Any:
    """The report shows the warehouse, the models' predictions, and the failures and warnings of other assets."""
    store = context.store
    if not ((published := store.get_manifest("warehouse")) and store.list_seasons("plays", DBT_STEP)):
        raise MissingInputError("No season is published, so there is no report.")
    manifests = [manifest for manifest in store.list_manifests() if manifest.asset not in ("warehouse", "report")]
    return (
        published.cache_key,
        [manifest.data_version for manifest in manifests if manifest.season is None],
        [(manifest.note, manifest.check_results) for manifest in manifests],
        [(f.asset, f.partition_key, f.message) for f in store.list_failures() if f.asset != "report"],
    )
