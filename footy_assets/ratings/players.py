"""Player and defense ratings: one season's unpooled estimates, pooled toward what position and usage imply."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.plays import QUALIFYING_PLAYS, rank_qualified
from footy_assets.ratings.pooling import Hyperprior, pool_estimates

# By role and peer group, in EPA per play: maximum likelihood estimates from 1999 to 2014, rounded. Backs' receiving
# has an estimated standard deviation of zero there, so it takes the tight ends'.
HYPERPRIORS = {
    ("passer", "QB"): Hyperprior(0.6, 0.09),
    ("receiver", "RB"): Hyperprior(0.25, 0.06),
    ("receiver", "TE"): Hyperprior(0.35, 0.06),
    ("receiver", "WR"): Hyperprior(0.5, 0.07),
    ("rusher", "QB"): Hyperprior(0.55, 0.17),
    ("rusher", "RB"): Hyperprior(0.15, 0.05),
    ("rusher", "WR"): Hyperprior(0.5, 0.09),
    ("pass_defense", "defense"): Hyperprior(0.0, 0.065),
    ("rush_defense", "defense"): Hyperprior(0.0, 0.045),
}
_DEFAULT_HYPERPRIOR = Hyperprior(0.0, 0.07)  # for groups with a few plays a season, such as tight ends' runs
# Skill rises steeply from the end of the bench and then levels off, except among passers. Chosen on 1999 to 2014.
_HALF_SATURATION_SHARES = {"passer": 1.0, "receiver": 0.05, "rusher": 0.05}


def rate_players(season: int, unpooled: pd.DataFrame, targets: pd.DataFrame) -> AssetOutput:
    """Return `player_ratings` for `season`, or a note if it has no unpooled ratings.

    `unpooled` (`unpooled_ratings`) and `targets` (`passer_targets`) hold that season and the earlier ones from which
    the priors are estimated. Rows of later seasons are ignored, so that new games never change an earlier season.
    """
    rows = unpooled[unpooled["season"] <= season].reset_index(drop=True)
    if not (rows["season"] == season).any():
        return AssetOutput(note=f"{season} has too few regular-season plays to rate players.")
    rows["usage"] = compute_usage(rows)

    is_passer = rows["role"] == "passer"
    others = _pool_groups(rows[~is_passer])
    passers = _pool_groups(_subtract_receiver_credit(rows[is_passer], others[others["role"] == "receiver"], targets))
    ratings = pd.concat([passers, others]).query("season == @season")
    ranks = [
        rank_qualified(group["rating"], group["plays"], QUALIFYING_PLAYS[role], group["games_per_team"].iloc[0])
        for role, group in ratings.groupby("role")
    ]
    return AssetOutput(
        {"player_ratings": ratings.assign(rank=pd.concat(ranks))},
        metadata={"seasons in the priors": rows["season"].nunique()},
    )


def compute_usage(rows: pd.DataFrame) -> pd.Series:
    """Return s / (s + h) for each of `rows`, less its peer group's mean.

    s is the player's share of an average team's plays in the role, or for a passer of his last team's, and h is in
    `_HALF_SATURATION_SHARES`. The mean is weighted by plays within the season, so an average play has usage zero. So
    has every defense.
    """
    team_counts = rows["season"].map(rows[rows["role"] == "pass_defense"].groupby("season").size())
    average_team_plays = rows.groupby(["season", "role"])["plays"].transform("sum") / team_counts
    own_team_plays = rows.groupby(["season", "role", "team"], dropna=False)["plays"].transform("sum")
    # Against an average team, a passer would gain in September from having trailed and thrown more.
    shares = rows["plays"] / average_team_plays.mask(rows["role"] == "passer", own_team_plays)
    usage = (shares / (shares + rows["role"].map(_HALF_SATURATION_SHARES))).fillna(0)
    return usage - _compute_play_weighted_mean(usage, rows)


def _compute_play_weighted_mean(values: pd.Series, rows: pd.DataFrame) -> pd.Series:
    groups = [rows["season"], rows["role"], rows["peer_group"]]
    return (values * rows["plays"]).groupby(groups).transform("sum") / rows["plays"].groupby(groups).transform("sum")


def _pool_groups(rows: pd.DataFrame) -> pd.DataFrame:
    groups = rows.groupby(["role", "peer_group"])
    return rows.join(
        pd.concat(pool_estimates(group, HYPERPRIORS.get(key, _DEFAULT_HYPERPRIOR)) for key, group in groups)
    )


def _subtract_receiver_credit(passers: pd.DataFrame, receivers: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    """Subtract each target's receiver rating from its passer's `unpooled`, and add its error to `unpooled_sd`."""
    pairs = targets.merge(receivers, left_on=["season", "receiver_id"], right_on=["season", "id"])
    sums = pd.DataFrame(
        {"credit": pairs["targets"] * pairs["rating"], "variance": (pairs["targets"] * pairs["sd"]) ** 2}
    )
    sums = sums.groupby([pairs["season"], pairs["passer_id"]]).sum()
    sums = sums.reindex(pd.MultiIndex.from_frame(passers[["season", "id"]]), fill_value=0).set_index(passers.index)
    credit = sums["credit"].astype(float) / passers["plays"]
    return passers.assign(
        unpooled=passers["unpooled"] - credit + _compute_play_weighted_mean(credit, passers),
        unpooled_sd=np.sqrt(passers["unpooled_sd"] ** 2 + sums["variance"].astype(float) / passers["plays"] ** 2),
    )
