"""Which partitions of an asset automation should request. It asks every few seconds, so answers are cached."""

from dataclasses import dataclass, replace
from functools import lru_cache

from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning
from footy_assets.pipeline.inputs import InputContext
from footy_assets.storage.cache_key import compute_cache_key
from footy_assets.storage.home import Home


@dataclass(frozen=True)
class AssetState:
    """An asset's state.

    Attributes:
        stale_keys: For each Dagster partition (None if unpartitioned) that is out of date, a hash of its cache keys.
            One that has already failed on the same inputs is left out.
        has_inputs: The required inputs of at least one partition have data.
    """

    stale_keys: dict[int | None, str]
    has_inputs: bool


def get_asset_state(declaration: AssetDeclaration, home: Home) -> AssetState:
    """Return the state of `declaration` in `home`. No source is read."""
    # Replacing a manifest or quarantining a file changes the modification time of its directory.
    directories = [home.store.root / name for name in sorted({declaration.name, *declaration.upstream_steps})]
    paths = [path for directory in directories for path in (*directory.glob("*"), directory) if path.exists()]
    state = compute_cache_key([(str(path), path.stat().st_mtime_ns) for path in paths])
    return _compute_asset_state(declaration, home, state, declaration.is_output_intact(home))


@lru_cache(maxsize=256)
def _compute_asset_state(declaration: AssetDeclaration, home: Home, state: str, is_output_intact: bool) -> AssetState:
    context = InputContext.from_home(home, offline=True)
    is_partitioned = declaration.partitioning is Partitioning.PARTITIONED
    seasons: list[int | None] = [*declaration.list_stored_seasons(context.store)] if is_partitioned else [None]
    stale_keys, has_inputs = {}, False
    for season in seasons:
        plans = declaration.plan(replace(context, season=season))
        has_inputs |= any(plan.values is not None for plan in plans)
        stale = [p for p in plans if not p.is_current and not (p.failure and p.failure.cache_key == p.cache_key)]
        if stale:
            stale_keys[season] = compute_cache_key([(plan.partition_key, plan.cache_key) for plan in stale])
    return AssetState(stale_keys, has_inputs)
