"""Checks that block a source file which has less data than the stored version."""

from collections.abc import Collection

import pandas as pd

from footy_assets.asset_output import CheckResult
from footy_assets.text import format_truncated_list

NO_GAMES_LOST_CHECK = "no_games_lost"
NO_ROWS_LOST_CHECK = "no_rows_lost"
NO_VALUES_LOST_CHECK = "no_values_lost"

# A stat correction deletes or reclassifies a few plays. A loss must exceed both the count and the fraction.
MAX_GAME_LOSS_COUNT, MAX_GAME_LOSS_FRACTION = 5, 0.05
MAX_SEASON_LOSS_COUNT, MAX_SEASON_LOSS_FRACTION = 15, 0.01


def list_missing_ids(rows: pd.DataFrame, stored_rows: pd.DataFrame | None, id_column: str) -> list[str]:
    """Return the values of `id_column` that `stored_rows` has and `rows` lacks, as sorted text."""
    if stored_rows is None or stored_rows.empty:
        return []
    return sorted(map(str, set(stored_rows[id_column].dropna()) - set(rows[id_column])))


def list_reduced_games(counts: pd.Series, stored_counts: pd.Series) -> list[str]:
    """Return the games that have lost more of `stored_counts` than a stat correction explains.

    Both arguments are counts indexed by game id. Games that are absent from either one are not compared.
    """
    game_ids = stored_counts.index.intersection(counts.index)
    stored_counts = stored_counts.reindex(game_ids)
    losses = stored_counts - counts.reindex(game_ids)
    if losses.sum() > max(MAX_SEASON_LOSS_COUNT, MAX_SEASON_LOSS_FRACTION * stored_counts.sum()):
        is_reduced = losses > 0
    else:
        is_reduced = (losses > MAX_GAME_LOSS_COUNT) & (losses > MAX_GAME_LOSS_FRACTION * stored_counts)
    return sorted(map(str, game_ids[is_reduced]))


def describe_loss(subject: str, ids: Collection[str], noun: str = "game") -> list[str]:
    """Return a one-item list such as ["plays of 2 stored games (a, b)"], or an empty list if there are no `ids`."""
    phrase = f"{subject} {len(ids):,} stored {noun}{'s' * (len(ids) > 1)} ({format_truncated_list(sorted(ids), 16)})"
    return [phrase.lstrip()] if ids else []


def describe_column_losses(game_ids_by_column: dict[str, list[str]]) -> list[str]:
    """Return `describe_loss` phrases for the columns that have games in `game_ids_by_column`, grouped by game list."""
    columns_by_games: dict[tuple[str, ...], list[str]] = {}
    for name, game_ids in game_ids_by_column.items():
        columns_by_games.setdefault(tuple(game_ids), []).append(name)
    return [
        phrase
        for game_ids, names in columns_by_games.items()
        for phrase in describe_loss(f"values of {format_truncated_list(names, 8)} in", game_ids)
    ]


def check_no_data_lost(check_name: str, origin: object, losses: list[str]) -> CheckResult:
    """Return a blocking result that fails if there are `losses`, each a noun phrase for data that `origin` lacks."""
    message = (
        f"{origin} has lost {format_truncated_list(losses, 3)}. The stored data is unchanged. "
        "Restore the source or wait for its correction, or run again with --accept-lost-games."
    )
    return CheckResult(check_name, not losses, message if losses else "", blocking=True)
