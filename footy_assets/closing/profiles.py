"""Defenders' profiles from their three effects, and how each profile does on each kind of pass."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from footy_assets.closing.pooling import MIN_PLAYER_COUNT, RATING_METRIC
from footy_assets.closing.splits import assign_splits
from footy_assets.tables.closing import CLOSING_PROFILE_SPLITS, EFFECT_COLUMNS, PROFILE_SPLITS

MIN_CELL_FLIGHTS = 30  # of a profile, both on a kind of pass and on the others
_COLUMNS = [column.name for column in CLOSING_PROFILE_SPLITS.columns if column.name not in ("season", "position_group")]


def assign_profiles(qualified: pd.DataFrame) -> pd.Series:
    """Return a profile such as "strong reaction, weak path" for each of one group's `qualified` leaderboard rows."""
    labels = _assign_labels(qualified, qualified)
    return pd.Series([", ".join(labels.columns[row]) for row in labels.to_numpy()], labels.index, dtype=object)


def _assign_labels(effects: pd.DataFrame, qualified: pd.DataFrame) -> pd.DataFrame:
    """Return a boolean column for each label, for each row of mean `effects`.

    An effect is strong if it is positive and in the top third of `qualified`, and weak if negative and in the bottom.
    """
    strong, weak = {}, {}
    for factor, column in EFFECT_COLUMNS.items():
        lower, upper = qualified[column].quantile([1 / 3, 2 / 3])
        strong[f"strong {factor}"] = effects[column] > max(upper, 0)
        weak[f"weak {factor}"] = effects[column] < min(lower, 0)
    labels = pd.DataFrame(strong | weak)
    return labels.assign(balanced=~labels.any(axis=1))


def compute_profile_splits(flights: pd.DataFrame, qualified: pd.DataFrame) -> pd.DataFrame:
    """Return one group's rows of `closing_profile_splits`, from its `flights` and its `qualified` leaderboard rows.

    A flight takes the labels that its defender earned in his other games. Otherwise a lucky deep ball would both earn
    a label and count as that label's success.
    """
    flights = flights[flights.nfl_id.isin(qualified.index)].dropna(subset=RATING_METRIC)
    totals = flights[list(EFFECT_COLUMNS.values())].assign(flight_count=1)
    by_player, by_game = totals.groupby(flights.nfl_id), totals.groupby([flights.nfl_id, flights.old_game_id])
    other_games = (by_player.transform("sum") - by_game.transform("sum")).query("flight_count > 0")
    labels = _assign_labels(other_games.div(other_games.flight_count, axis=0), qualified)
    flights = flights.loc[labels.index]

    rows = []
    for split, values in assign_splits(flights)[list(PROFILE_SPLITS)].items():
        yards = (flights[RATING_METRIC] - flights[RATING_METRIC].groupby(values).transform("mean")).astype(float)
        for profile, has_label in labels.items():
            is_counted = has_label & values.notna()
            for value in values[is_counted].unique():
                if cell := _summarize_cell(yards[is_counted], values[is_counted] == value, flights.nfl_id[is_counted]):
                    rows.append({"profile": profile, "split": split, "value": value, **cell})
    return pd.DataFrame(rows, columns=_COLUMNS)


def _summarize_cell(yards: pd.Series, is_inside: pd.Series, nfl_id: pd.Series) -> dict[str, float] | None:
    """Return the mean of `yards` where `is_inside`, and its difference from the rest; None with too few flights.

    The 90% intervals are clustered by player: variance = G/(G − 1) · Σ (a player's sum of residual / n)², on G − 1
    degrees of freedom.
    """
    inside, outside = yards[is_inside], yards[~is_inside]
    player_count = nfl_id[is_inside].nunique()
    if player_count < MIN_PLAYER_COUNT or min(len(inside), len(outside)) < MIN_CELL_FLIGHTS:
        return None

    def compute_half_width(influence: pd.Series) -> float:
        variance = (influence.groupby(nfl_id).sum() ** 2).sum() * player_count / (player_count - 1)
        return float(stdtrit(player_count - 1, 0.95) * np.sqrt(variance))

    inside_influence, outside_influence = ((part - part.mean()) / len(part) for part in (inside, outside))
    rating, half_width = inside.mean(), compute_half_width(inside_influence)
    difference = rating - outside.mean()
    difference_half_width = compute_half_width(pd.concat([inside_influence, -outside_influence]))
    return {
        "players": player_count,
        "plays": len(inside),
        "rating": rating,
        "low": rating - half_width,
        "high": rating + half_width,
        "difference": difference,
        "difference_low": difference - difference_half_width,
        "difference_high": difference + difference_half_width,
    }
