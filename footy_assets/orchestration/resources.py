"""Typed resources and config. A field that is left unset takes the value of its FOOTY_* setting."""

import dagster as dg

from footy_assets.pipeline.inputs import InputContext
from footy_assets.storage.home import Home


class StoreResource(dg.ConfigurableResource):
    """The home whose store the assets read and write."""

    home: str | None = None

    def open_home(self) -> Home:
        """Return the home, marked as footy's and migrated to the current format."""
        home = Home.open(self.home)
        home.claim()
        return home


class SourcesResource(dg.ConfigurableResource):
    """The URL or directory of nflverse's files, and the directories or zips of tracking files."""

    nflverse: str | None = None
    pass_tracking: str | None = None
    punt_tracking: str | None = None


class IngestConfig(dg.Config):
    """`accept_lost_games` stores a file that is worse than the stored one; `offline` reads only stored raw data."""

    accept_lost_games: bool = False
    offline: bool = False


def build_input_context(
    store: StoreResource, sources: SourcesResource, accept_lost_games: bool = False, offline: bool = False
) -> InputContext:
    """Return the context that inputs are resolved against, from the resources and the fields of IngestConfig."""
    overrides = sources.model_dump() | {"accept_lost_games": accept_lost_games}
    return InputContext.from_home(store.open_home(), offline, **{name: v for name, v in overrides.items() if v})
