"""`closing_plays`: the flights with their expectations, their labels and nflverse's ids."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.tables.closing import FLIGHT, PLAY


def link_flights(
    features: pd.DataFrame,
    expectations: pd.DataFrame,
    passes: pd.DataFrame,
    games: pd.DataFrame,
    plays: pd.DataFrame,
    players: pd.DataFrame,
) -> AssetOutput:
    """Return `closing_plays`: `features`, `expectations` and `passes`, with ids from `games`, `plays` and `players`.

    An id is null where nflverse has no match or more than one.
    """
    flights = features.merge(expectations.drop(columns="season"), on=FLIGHT)
    flights = flights.merge(passes.drop(columns=["season", "pass_length", "coverage"]), on=PLAY)
    for ids, key in ((games, ["old_game_id"]), (plays, ["game_id", "play_id"]), (players, ["nfl_id"])):
        unique_ids = ids.dropna(subset=key).drop_duplicates().drop_duplicates(key, keep=False)
        flights = flights.merge(unique_ids.astype(flights.dtypes[key].to_dict()), on=key, how="left")
    match_rates = {f"flights with {name}": f"{flights[name].notna().mean():.1%}" for name in ("play_order", "gsis_id")}
    return AssetOutput({"closing_plays": flights}, metadata=match_rates)
