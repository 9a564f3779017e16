"""Season numbers and dates. The current season comes from the schedule, not from a calendar rule."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import TYPE_CHECKING

from footy_assets.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FIRST_SEASON = 1999
OPENING_MONTH = 9
CORRECTION_DAYS = 10  # a game's statistics are corrected until the Wednesday after it; this allows a second week
MAX_REFRESH_AGE = timedelta(hours=50)  # allows one missed day


def get_latest_season(today: date) -> int:
    """Return the last season that can have started by `today`."""
    return today.year - (today.month < OPENING_MONTH)


def list_possible_seasons(today: date) -> range:
    """Return every season from FIRST_SEASON that can have started by `today`."""
    return range(FIRST_SEASON, get_latest_season(today) + 1)


def parse_seasons(arguments: Iterable[str], today: date) -> list[int]:
    """Return the sorted seasons in `arguments` such as `2024`, `2020-2024` and `2019,2021`, as of `today`."""
    seasons: set[int] = set()
    for token in re.split(r"[,\s]+", " ".join(arguments).strip(", ")):
        if not (match := re.fullmatch(r"(\d{4})(?:[-–:](\d{4}))?", token)):
            raise InputError(f"{token!r} is not a season. Give a year, such as 2024, or a range, such as 2020-2024.")
        first, last = sorted((int(match[1]), int(match[2] or match[1])))
        if first < FIRST_SEASON or last > get_latest_season(today):
            invalid_season = first if first < FIRST_SEASON else last
            raise InputError(
                f"Season {invalid_season} does not exist: there is no play_by_play_{invalid_season}.parquet. "
                f"Choose seasons from {FIRST_SEASON} to {get_latest_season(today)}."
            )
        seasons.update(range(first, last + 1))
    return sorted(seasons)


def get_current_season(games: pd.DataFrame) -> int | None:
    """Return the last season in the schedule `games` that has a result, or None."""
    played = games["season"][games["result"].notna()]
    return int(played.max()) if len(played) else None


def list_started_seasons(games: pd.DataFrame, today: date) -> set[int]:
    """Return the seasons in the schedule `games` that have a result, or a game day up to `today`."""
    return {int(s) for s in games["season"][games["result"].notna() | (games["gameday"] <= today.isoformat())]}


def is_off_season(gamedays: Iterable[str | None], today: date) -> bool:
    """Return whether none of `gamedays` (YYYY-MM-DD) is within CORRECTION_DAYS before `today`, or the day after."""
    since, until = today - timedelta(days=CORRECTION_DAYS), today + timedelta(days=1)
    return not any(day and since.isoformat() <= day <= until.isoformat() for day in gamedays)
