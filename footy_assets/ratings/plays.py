"""Selection of the plays to rate, and per-player summaries."""

import numpy as np
import pandas as pd

from footy_assets.tables.ratings import QUALIFYING_PASSES

MIN_GAMES = 2  # in one game, the offense, the defense and home advantage are not identifiable
PLAYER_COLUMNS = {"passer": "dropback_player_id", "receiver": "receiver_player_id", "rusher": "rusher_player_id"}
# Plays in a full season that qualify for a rank or a score. A defense reaches its number after about seven weeks.
QUALIFYING_PLAYS = {"passer": QUALIFYING_PASSES, "receiver": 30, "rusher": 50, "pass_defense": 250, "rush_defense": 180}
_FULL_SEASON_GAMES = 16
_POSITIONS = {"QB": "QB", "RB": "RB", "HB": "RB", "FB": "RB", "WR": "WR", "TE": "TE"}
_MIN_PEERS = 5  # players that a position needs for an average of its own
_MIN_NAMED_TARGET_FRACTION = 0.5  # of incompletions; with fewer named, targets are nearly all catches


def select_regular_season(plays: pd.DataFrame) -> pd.DataFrame:
    """Return the regular-season rows of `plays` in chronological order."""
    return plays[plays["season_type"] == "REG"].sort_values(["week", "game_id", "play_order"], ignore_index=True)


def split_plays_by_role(plays: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return one season's regular-season dropbacks, targets, designed runs and aborted snaps in `plays`, by role.

    The targets are empty if the season names the receiver on too few incompletions, as 2003 to 2008 do.
    """
    plays = select_regular_season(plays).dropna(subset="epa")
    dropbacks = plays[plays["is_dropback"].astype(bool)].dropna(subset=PLAYER_COLUMNS["passer"])
    passes = dropbacks[dropbacks["is_pass"].astype(bool)]
    targets = passes.dropna(subset=PLAYER_COLUMNS["receiver"])
    runs = plays[plays["is_designed_run"].astype(bool)].dropna(subset=PLAYER_COLUMNS["rusher"])
    # An aborted (fumbled) snap is recorded as a run. A few quarterbacks' would quadruple 2024's rusher variance.
    is_aborted = runs["desc"].astype("string").str.contains("Aborted", na=False)
    return {
        "passer": dropbacks,
        "receiver": targets if has_named_targets(passes) else targets.head(0),
        "rusher": runs[~is_aborted],
        "aborted_snap": runs[is_aborted],
    }


def has_named_targets(passes: pd.DataFrame) -> bool:
    """Return whether enough of the incompletions in `passes` name their receiver."""
    is_named = passes.loc[passes["complete_pass"] == 0, PLAYER_COLUMNS["receiver"]].notna()
    return bool(is_named.sum() >= _MIN_NAMED_TARGET_FRACTION * len(is_named))


def can_be_rated(plays: pd.DataFrame, *groups: str) -> bool:
    """Return whether `plays` spans `MIN_GAMES` games and each column in `groups` has several, repeated levels."""
    has_repeats = all(1 < plays[group].nunique() < len(plays) / 2 for group in groups)
    return has_repeats and plays["game_id"].nunique() >= MIN_GAMES


def count_games_per_team(plays: pd.DataFrame) -> float:
    """Return the mean number of games that an offense has in `plays`."""
    return float(plays.groupby("posteam")["game_id"].nunique().mean())


def rank_qualified(ratings: pd.Series, plays: pd.Series, qualifying_plays: int, games_per_team: float) -> pd.Series:
    """Rank `ratings` from 1, the highest. The rank is null where `plays` is under the minimum.

    The minimum is `qualifying_plays`, prorated while `games_per_team` is under a full season's 16.
    """
    min_plays = np.ceil(qualifying_plays * min(games_per_team / _FULL_SEASON_GAMES, 1))
    return ratings.where(plays >= min_plays).rank(ascending=False, method="min").astype("Int64")


def summarize_players(plays: pd.DataFrame, player: str, metric: str = "epa") -> pd.DataFrame:
    """Return by the id column `player`: the count `plays`, the mean of `metric` as `raw`, and the last `team`."""
    return plays.groupby(player).agg(plays=(metric, "size"), raw=(metric, "mean"), team=("posteam", "last"))


def get_player_names(ids: pd.Index, players: pd.DataFrame) -> pd.Series:
    """Return the name in `players` for each of `ids`, or the id itself where there is no name."""
    return players.set_index("player_id")["name"].reindex(ids).astype(object).where(pd.notna, ids.to_series())


def get_positions(players: pd.DataFrame) -> pd.Series:
    """Return QB, RB, WR or TE by `player_id`, for the `players` at those positions."""
    return players.set_index("player_id")["position"].map(_POSITIONS).dropna().astype(object)


def assign_peer_groups(ids: pd.Series, positions: pd.Series) -> pd.Series:
    """Return for each distinct player in `ids` his entry of `positions`, or "other".

    A position with fewer than `_MIN_PEERS` players joins the most frequent one.
    """
    peers = positions.reindex(ids.unique(), fill_value="other")
    counts = peers.value_counts().sort_index()
    return peers.where(peers.map(counts) >= _MIN_PEERS, counts.idxmax())
