"""Replacement level: the unshrunk mean of the least-used players."""

import numpy as np
import pandas as pd

# nflWAR's cuts (Yurko, Ventura and Horowitz, 2019), as players for each team, counted by plays in the role.
_REGULARS_PER_TEAM = {("rusher", "RB"): 3, ("receiver", "RB"): 3, ("receiver", "WR"): 4, ("receiver", "TE"): 2}
_BACKUP_SHARE = 0.1  # of an average team's dropbacks, under which a quarterback is a replacement

# The prior mean of each level, in EPA per play against the position's average: 1999 to 2014's estimates, rounded.
# Any other pair of role and position, such as a punter who throws, is measured against the average.
DEFAULT_LEVELS = {
    ("passer", "QB"): -0.19,
    ("rusher", "QB"): -0.25,
    ("rusher", "RB"): -0.09,
    ("receiver", "RB"): -0.11,
    ("receiver", "WR"): -0.18,
    ("receiver", "TE"): -0.18,
}
_PRIOR_SD = 0.07  # about the standard error of one season's level


def is_replacement(season: pd.DataFrame) -> pd.Series:
    """Return which rows of one `season` of `player_ratings` are replacement players."""
    teams = (season["role"] == "pass_defense").sum()
    passers = season[season["role"] == "passer"]
    regulars = passers.loc[passers["plays"] >= _BACKUP_SHARE * passers["plays"].sum() / teams, "id"]
    mask = (season["position"] == "QB") & season["role"].isin(["passer", "rusher"]) & ~season["id"].isin(regulars)
    for (role, position), depth in _REGULARS_PER_TEAM.items():
        plays = season.loc[(season["role"] == role) & (season["position"] == position), "plays"]
        mask[plays.index] = plays.rank(ascending=False, method="min") > depth * teams
    return mask


def estimate_replacement_levels(replacements: pd.DataFrame) -> pd.DataFrame:
    """Return by role and position the `level` of `replacements` in EPA per play, its `error`, and their `plays`.

    The level is the precision-weighted mean of their `unpooled` ratings and of the entry in `DEFAULT_LEVELS`.
    """
    levels = []
    for (role, position), default in DEFAULT_LEVELS.items():
        group = replacements[(replacements["role"] == role) & (replacements["position"] == position)]
        precisions = np.append(group["unpooled_sd"], _PRIOR_SD) ** -2.0
        level = np.average(np.append(group["unpooled"], default), weights=precisions)
        levels.append((role, position, level, precisions.sum() ** -0.5, group["plays"].sum()))
    return pd.DataFrame(levels, columns=["role", "position", "level", "error", "plays"])
