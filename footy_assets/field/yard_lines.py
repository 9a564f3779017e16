"""Conversion between spoken yard lines and nflverse's `yardline_100`, the yards to the opponent's goal line."""

import re

from footy_assets.errors import InputError

MIDFIELD = 50

_OWN_SIDE_NAMES = ("own", "our")
_OPPONENT_SIDE_NAMES = ("opp", "opponent", "opponents", "opponent's", "their")
_YARDLINE_PATTERN = re.compile(r"(?P<side>[a-z']+)?[ .-]*(?P<yard>\d{1,3})")
_USAGE_HINT = 'Write it like "own 14", "opp 40" or "50".'


def parse_yardline(text: str) -> int:
    """Return the `yardline_100` of `text`: "own 14", "opp 40", "50" or "midfield". A bare "40" raises InputError."""
    normalized = text.strip().lower()
    if normalized in ("midfield", "mid", str(MIDFIELD)):
        return MIDFIELD
    match = _YARDLINE_PATTERN.fullmatch(normalized)
    if not match or match["side"] not in (None, *_OWN_SIDE_NAMES, *_OPPONENT_SIDE_NAMES):
        raise InputError(f'"{text}" is not a yard line. {_USAGE_HINT}')
    yard = int(match["yard"])
    if not 1 <= yard <= MIDFIELD:
        raise InputError(f'There is no "{text}": yard lines run from 1 to 50 on each side. {_USAGE_HINT}')
    if not match["side"]:
        raise InputError(
            f'Yard line "{text}" could be on either side of the field. Write "own {yard}" or "opp {yard}".'
        )
    return 100 - yard if match["side"] in _OWN_SIDE_NAMES else yard


def describe_yardline(yardline_100: float) -> str:
    """Return `yardline_100` as text that `parse_yardline` reads, such as "own 14"."""
    if yardline_100 == MIDFIELD:
        return "midfield"
    return f"own {100 - yardline_100:g}" if yardline_100 > MIDFIELD else f"opp {yardline_100:g}"
