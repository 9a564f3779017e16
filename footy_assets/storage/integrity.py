"""Detection of damaged partitions, and deletion of files that no manifest refers to."""

import shutil
from collections.abc import Collection
from contextlib import suppress

from filelock import Timeout

from footy_assets.errors import DamagedFileError
from footy_assets.storage.home import Home
from footy_assets.storage.manifest import read_manifest
from footy_assets.storage.store import STAGING_SUFFIX, ArtifactStore

QUARANTINE_SUFFIX = ".damaged"


def verify_partition(store: ArtifactStore, asset: str, partition_key: str, check_digests: bool = False) -> None:
    """Raise DamagedFileError if a partition's manifest is damaged or lost, or a file differs from its manifest.

    Sizes are always compared, and digests if `check_digests`. A partition that was never stored passes.
    """
    path = store.root / asset / f"{partition_key}.json"
    try:
        manifest = read_manifest(path, store.format_version)
    except FileNotFoundError:
        if any(not found.name.endswith(STAGING_SUFFIX) for found in path.parent.glob(f"{partition_key}-*")):
            raise DamagedFileError(path, "is missing") from None
        return
    for name in manifest.digests:
        store.get_file(manifest, name).verify(check_digests)


def is_partition_intact(store: ArtifactStore, asset: str, partition_key: str) -> bool:
    """Return whether `verify_partition` passes, without checking digests."""
    try:
        verify_partition(store, asset, partition_key)
    except DamagedFileError:
        return False
    return True


def find_damaged_files(store: ArtifactStore, check_digests: bool) -> list[DamagedFileError]:
    """Return the first error of each partition that fails `verify_partition`."""
    errors = []
    for directory in sorted(store.root.glob("*/")):
        for partition_key in store.list_partition_keys(directory.name):
            try:
                verify_partition(store, directory.name, partition_key, check_digests)
            except DamagedFileError as error:
                errors.append(error)
    return errors


def quarantine_file(error: DamagedFileError) -> None:
    """Rename the damaged data file of `error`, so that checks of size alone treat its partition as missing."""
    if error.path.suffix != ".json" and error.path.is_file():
        error.path.replace(error.path.with_name(error.path.name + QUARANTINE_SUFFIX))


def prune_store(home: Home, assets: Collection[str]) -> None:
    """Delete the outputs of assets other than `assets`, superseded versions, and files left by killed processes."""
    store = home.store
    for directory in store.root.glob("*/"):
        if directory.name not in assets:
            shutil.rmtree(directory)
    for manifest in store.list_manifests():
        asset_directory = store.root / manifest.asset
        if len(list(asset_directory.glob(f"{manifest.partition_key}-*"))) > 1:
            with suppress(Timeout), home.lock_partition(manifest.asset, manifest.partition_key).acquire(blocking=False):
                current = store.get_manifest(manifest.asset, manifest.partition_key) or manifest
                for directory in asset_directory.glob(f"{manifest.partition_key}-*"):
                    if directory.name != current.directory:
                        shutil.rmtree(directory)
    for path in store.root.glob(f"*/*/*{QUARANTINE_SUFFIX}"):
        if path.with_suffix("").exists():
            path.unlink()
