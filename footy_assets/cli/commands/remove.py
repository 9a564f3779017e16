from typing import Annotated

import typer

from footy_assets.cli.output import print_to_stderr
from footy_assets.cli.progress import run_with_progress
from footy_assets.errors import InputError
from footy_assets.storage.home import Home


def run_command(
    season: Annotated[
        int | None, typer.Option(help="Remove this season; with a tracking option, only from that.")
    ] = None,
    pass_tracking: Annotated[bool, typer.Option("--pass-tracking", help="Remove the pass tracking.")] = False,
    punt_tracking: Annotated[bool, typer.Option("--punt-tracking", help="Remove the punt tracking.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
) -> None:
    """Delete a season's play-by-play or a tracking set, and everything built from it."""
    home = Home.open()
    tracking_options = {"pass_tracking": pass_tracking, "punt_tracking": punt_tracking}
    tracking_assets = [name for name, is_selected in tracking_options.items() if is_selected]
    if season is None and not tracking_assets:
        raise InputError("Say what to remove: --season 2021, --pass-tracking or --punt-tracking.")
    descriptions = []
    for asset in tracking_assets or ["raw_pbp"]:
        label = asset.replace("_", " ") if tracking_assets else "play-by-play"
        stored_keys = home.store.list_partition_keys(asset)
        if not (keys := [key for key in stored_keys if season is None or key == str(season)]):
            stored = f" It has {', '.join(stored_keys)}." if stored_keys else ""
            raise InputError(f"{home.path} has no {label}{f' of {season}' if season else ''}.{stored}")
        descriptions.append(f"the {label} of {', '.join(keys)}")
    if not yes:
        typer.confirm(f"Delete {' and '.join(descriptions)} from {home.path}?", abort=True, err=True)
    with run_with_progress(home, seasons=()) as runner:
        runner.remove(tracking_assets or ["raw_pbp", "raw_rosters"], season)
    for asset in tracking_assets:
        if getattr(home.load_settings(), asset):
            print_to_stderr(f"Unset FOOTY_{asset.upper()}, or the next refresh will load it again.")
