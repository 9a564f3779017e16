"""The Dagster definitions, which workspace.yaml and `footy ui` load."""

import dagster as dg

from footy_assets.orchestration import automation
from footy_assets.orchestration.executors import select_executor
from footy_assets.orchestration.jobs import build_definitions
from footy_assets.storage.home import Home

defs = dg.Definitions.merge(
    build_definitions(Home.open()),
    dg.Definitions(
        executor=select_executor(),
        schedules=[automation.nightly_refresh],
        sensors=[
            automation.follow_data_versions,
            automation.changed_season_files,
            automation.new_tracking_files,
            automation.instance_maintenance,
        ],
    ),
)
