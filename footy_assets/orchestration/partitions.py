"""Seasons as Dagster partitions."""

from collections.abc import Iterable
from datetime import date

import dagster as dg

from footy_assets.field.seasons import list_possible_seasons

# Dynamic, because a changed time-window partition never marks an unpartitioned dependent as stale.
SEASONS = dg.DynamicPartitionsDefinition(name="season")


def register_seasons(instance: dg.DagsterInstance, today: date, extra_seasons: Iterable[int] = ()) -> None:
    """Add a partition for each season that can have started by `today`, and for `extra_seasons`. None is loaded."""
    seasons = {*list_possible_seasons(today), *extra_seasons}
    if missing_keys := set(map(str, seasons)) - set(instance.get_dynamic_partitions("season")):
        instance.add_dynamic_partitions("season", sorted(missing_keys))
