"""Parsing and formatting of the game clock."""

import re

from footy_assets.errors import InputError

QUARTER_SECONDS = 900


def parse_clock(clock: str) -> int:
    """Return the seconds in a `clock` such as "1:45" or ":30"."""
    if not (match := re.fullmatch(r"(\d{0,2}):([0-5]\d)", clock.strip())):
        raise InputError(f'--clock "{clock}" is not a time. Write the minutes and seconds left, like 1:45.')
    return 60 * int(match[1] or 0) + int(match[2])


def describe_clock(game_half: str, half_seconds_remaining: float) -> str:
    """Return the quarter and its clock, such as "Q4 1:45" or "OT 8:00". `game_half` has nflverse's spelling."""
    seconds, period = round(half_seconds_remaining), "OT"
    if game_half != "Overtime":
        is_opening_quarter = seconds > QUARTER_SECONDS
        period = f"Q{(4 if game_half == 'Half2' else 2) - is_opening_quarter}"
        seconds -= QUARTER_SECONDS * is_opening_quarter
    return f"{period} {seconds // 60}:{seconds % 60:02d}"
