"""One code for each franchise, wherever it played and however a source spells it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

FRANCHISES = {
    "ARZ": "ARI",
    "AZ": "ARI",
    "BLT": "BAL",
    "CLV": "CLE",
    "HST": "HOU",
    "JAC": "JAX",
    "LAR": "LA",
    "SL": "LA",
    "STL": "LA",
    "SD": "LAC",
    "LVR": "LV",
    "OAK": "LV",
    "WSH": "WAS",
}


def normalize_team_codes(codes: pd.Series) -> pd.Series:
    """Return `codes` in upper case, with each former or alternative code replaced by the franchise's current one."""
    return codes.map({code: FRANCHISES.get(code.upper(), code.upper()) for code in codes.dropna().unique()})
