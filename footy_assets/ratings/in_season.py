"""The weekly update of a preseason estimate, shared by passers', receivers' and rushers' projections."""

import numpy as np
import pandas as pd

from footy_assets.ratings.league import SUM_COLUMNS
from footy_assets.stats.scores import Z90


def compute_cumulative_sums(weeks: pd.DataFrame, players: pd.DataFrame, last_week: int) -> pd.DataFrame:
    """Return the sums of `weeks` so far, a name and a team, for each of `players` and each week from 0 to `last_week`.

    `players` is indexed by id, and includes every player in `weeks`.
    """
    grid = pd.MultiIndex.from_product([players.index, range(last_week + 1)], names=["player_id", "week"])
    weeks = weeks.set_index(["player_id", "week"]).reindex(grid)
    sums = weeks[SUM_COLUMNS].astype(float).fillna(0).groupby("player_id").cumsum()
    # A roster has only a player's last team, so weeks before his first play take the team of that play.
    teams = weeks["team"].astype("string").groupby("player_id").ffill().groupby("player_id").bfill()
    rows = sums.assign(team=teams).reset_index()
    roster = players[["name", "team"]].astype("string").loc[rows["player_id"]].reset_index(drop=True)
    return rows.assign(name=roster["name"].fillna(rows["player_id"]), team=rows["team"].fillna(roster["team"]))


def update_projections(cumulative: pd.DataFrame, preseason: pd.DataFrame, is_relative: bool) -> pd.DataFrame:
    """Add `projection`, `sd`, `low` and `high`, in EPA per play, to each row of `cumulative`.

    `cumulative` has the sums so far and the columns of `estimate_league_by_week`; `preseason` has each player's
    `mean` and `variance` above the league. With n plays so far and w = n variance / (n variance + noise),

        projection = league + mean + w × (total / n − league − mean)

    If `is_relative`, the league's mean is subtracted again.
    """
    rows = cumulative.join(preseason, on="player_id")
    gain = rows["variance"] / (rows["plays"] * rows["variance"] + rows["noise"])
    weight = gain * rows["plays"]
    projection = rows["mean"] + gain * (rows["total"] - rows["plays"] * (rows["league"] + rows["mean"]))
    if not is_relative:
        projection += rows["league"]
    league_weight = weight if is_relative else 1 - weight
    sd = np.sqrt((1 - weight) * rows["variance"] + league_weight**2 * rows["league_variance"])
    return rows.assign(projection=projection, sd=sd, low=projection - Z90 * sd, high=projection + Z90 * sd)
