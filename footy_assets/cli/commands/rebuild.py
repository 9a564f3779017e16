from footy_assets.cli.progress import run_with_progress
from footy_assets.errors import NotBuiltError
from footy_assets.storage.home import Home


def run_command() -> None:
    """Verify the store, and rebuild what is damaged or outdated from the raw data, without a network."""
    home = Home.open()
    if not home.store.list_partition_keys("raw_pbp"):
        raise NotBuiltError(f"{home.path} holds no season to rebuild from. Load one with `footy backfill 2024`.")
    with run_with_progress(home) as runner:
        runner.rebuild()
