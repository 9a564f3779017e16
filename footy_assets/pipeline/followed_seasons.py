"""Which seasons a refresh fetches."""

from collections.abc import Iterable
from datetime import date

import pandas as pd

from footy_assets.errors import FootyError, NotPublishedError
from footy_assets.field.seasons import get_current_season, get_latest_season, list_started_seasons
from footy_assets.pipeline.inputs import InputContext
from footy_assets.pipeline.source_inputs import PBP_FILE, SCHEDULE_FILE, fetch_file
from footy_assets.sources.reference import ingest_schedule
from footy_assets.storage.files import get_timestamp, read_json, write_json
from footy_assets.storage.home import Home

INITIAL_EARLIER_SEASON_COUNT = 5  # loaded with the current season into an empty home


def list_loaded_seasons(home: Home) -> set[int]:
    """Return the seasons whose play-by-play is stored, damaged or failed."""
    return set(map(int, home.store.list_partition_keys("raw_pbp")))


def list_followed_seasons(context: InputContext) -> list[int]:
    """Return the loaded seasons, and every started season from the first refresh's on, unless it was removed.

    The first season is recorded in the home, so that an interrupted first refresh resumes.
    """
    home, games = context.home, _read_schedule(context)
    seasons, today = list_loaded_seasons(home), date.today()
    if games is not None and (started := list_started_seasons(games, today)):
        path = home.path / "first_season.json"
        if (first := read_json(path)) is None:
            first = (get_current_season(games) or max(started)) - (0 if seasons else INITIAL_EARLIER_SEASON_COUNT)
            write_json(path, first)
        last = min(max(started), get_latest_season(today))
        seasons |= set(range(first, last + 1)) - set(read_json(home.path / "removed_seasons.json") or ())
    return sorted(seasons)


def list_unpublished_seasons(context: InputContext, seasons: Iterable[int]) -> set[int]:
    """Return those of `seasons` that were never loaded, and whose play-by-play the source does not have yet."""
    unpublished_seasons = set()
    for season in set(seasons) - list_loaded_seasons(context.home):
        try:
            fetch_file(PBP_FILE.format(season=season), context.settings)
        except NotPublishedError:
            unpublished_seasons.add(season)
        except FootyError:
            continue  # the season's own run reports it
    return unpublished_seasons


def get_coming_season(home: Home, requested_seasons: Iterable[int]) -> int | None:
    """Return the season after the last loaded or requested one. Its roster is fetched for the projections."""
    seasons = {*list_loaded_seasons(home), *requested_seasons}
    return max(seasons) + 1 if seasons else None


def record_removed_season(home: Home, season: int) -> None:
    """Keep a refresh from loading `season` again. A backfill still loads it."""
    path = home.path / "removed_seasons.json"
    write_json(path, sorted({*(read_json(path) or ()), season}))


def record_refresh(home: Home) -> None:
    """Record that a refresh has checked the source now."""
    write_json(home.last_refresh, {"at": get_timestamp()})


def _read_schedule(context: InputContext) -> pd.DataFrame | None:
    try:
        stored = context.store.get_reference("games", None, ["season", "gameday", "result"], "games")
        if stored.files:
            return stored.read()
        return ingest_schedule(fetch_file(SCHEDULE_FILE, context.settings)).tables["games"]
    except FootyError:
        return None  # the `games` asset reports it
