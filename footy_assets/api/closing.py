"""Find one defender's flight in the store."""

import pandas as pd
import pyarrow.parquet as pq

from footy_assets.closing.explanation import Explanation
from footy_assets.errors import InputError, NotBuiltError
from footy_assets.storage.store import ArtifactStore
from footy_assets.text import format_truncated_list

_AVERAGED_COLUMNS = ["reaction_score", "speed"]


def explain_flight(store: ArtifactStore, game: str, play: int, defender: str | None = None) -> Explanation:
    """Return the explanation of one defender's flight on the play with id `play`.

    `game` is nflverse's game id or the tracking's. `defender` is an id or part of a name, and defaults to the defender
    who ended nearest the ball. Raises InputError if any of them matches nothing in `store`.
    """
    if not store.list_seasons("closing_plays"):
        raise NotBuiltError(
            "This home has no pass tracking. Set FOOTY_PASS_TRACKING to the Big Data Bowl 2026 directory or zip and "
            "run `footy backfill 2023`, or try `footy demo`."
        )
    play_row = _find_play(
        store.read_table("closing_plays", columns=["season", "game_id", "old_game_id", "play_id"]), game, play
    )
    season, play_filter = int(play_row.season), [("old_game_id", "=", play_row.old_game_id), ("play_id", "=", play)]
    flights, frames = (
        pq.read_table(store.get_reference(table, season).paths[0], filters=play_filter, partitioning=None).to_pandas()
        for table in ("closing_plays", "flight_frames")
    )
    flights["name"] = flights.name.fillna("Player " + flights.nfl_id.astype(str))
    flight = _select_defender(flights.sort_values("end_distance"), defender)
    season_flights = store.read_table("closing_plays", season, ["position_group", *_AVERAGED_COLUMNS])
    peers = (
        season_flights[season_flights.position_group == flight.position_group]
        if flight.position_group
        else season_flights
    )
    return Explanation(
        flight, frames, peers[_AVERAGED_COLUMNS].mean(), list(flights.name[flights.nfl_id != flight.nfl_id])
    )


def _find_play(tracked: pd.DataFrame, game: str, play: int) -> pd.Series:
    game = game.strip().upper()
    in_game = tracked[(tracked.game_id == game) | (tracked.old_game_id.astype(str) == game)]
    if in_game.empty:
        example = tracked.iloc[-1]
        seasons = format_truncated_list([str(season) for season in sorted(set(tracked.season))])
        raise InputError(
            f"No tracked game has the id {game}. Tracking is loaded for {seasons}, "
            f"with ids such as {' or '.join(str(name) for name in (example.game_id, example.old_game_id) if name)}. "
            "`footy show closing_plays` lists plays."
        )
    if play not in set(in_game.play_id):
        raise InputError(
            f"Play {play} of {game} has no tracked defender: it was not a tracked pass, or it is in rejected_plays. "
            f"The game's tracked plays are "
            f"{format_truncated_list([str(number) for number in sorted(set(in_game.play_id))], max_count=100)}."
        )
    return in_game.iloc[0]


def _select_defender(flights: pd.DataFrame, defender: str | None) -> pd.Series:
    if defender is None:
        return flights.iloc[0]
    query = defender.strip().casefold()
    matches = flights[(flights.nfl_id.astype(str) == query) | (flights.gsis_id == query)]
    if matches.empty:
        matches = flights[flights.name.str.casefold().str.contains(query, regex=False)]
    if len(matches) != 1:
        choices = format_truncated_list(
            [f"{name} ({nfl_id})" for name, nfl_id in zip(flights.name, flights.nfl_id, strict=True)]
        )
        match_count = "none" if matches.empty else "several"
        raise InputError(f"'{defender}' matches {match_count} of this play's tracked defenders. Choose from {choices}.")
    return matches.iloc[0]
