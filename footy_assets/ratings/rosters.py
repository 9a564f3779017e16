"""Which players are projected."""

import pandas as pd

from footy_assets.ratings.plays import get_positions

MIN_UNLISTED_PLAYS = 10  # after which a player is projected in a role that the roster does not list him for
_DEPARTED_STATUSES = ("RET", "CUT", "UFA")  # retired, released, unsigned


def index_players(players: pd.DataFrame) -> pd.DataFrame:
    """Return `players` (`season_players`) indexed by id, with numeric `years_exp` and `draft_number`."""
    return players.set_index("player_id").astype({"years_exp": float, "draft_number": float})


def list_rostered_players(players: pd.DataFrame, position: str, participants: pd.Series) -> pd.Index:
    """Return the ids of the rostered `players` at `position`.

    A roster keeps those who retired or were released. They are omitted, unless `participants`, the ids in the
    season's plays, includes them.
    """
    has_departed = players["status"].isin(_DEPARTED_STATUSES) & ~players["player_id"].isin(participants)
    positions = get_positions(players[players["is_rostered"].astype(bool) & ~has_departed])
    return positions.index[positions == position]


def select_season_players(players: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    """Return `players` (`season_players`), or if a season has none yet, `roster` (`raw_rosters`) in that layout."""
    if len(players):
        return players
    return roster.rename(columns={"gsis_id": "player_id", "full_name": "name"}).assign(is_rostered=True)
