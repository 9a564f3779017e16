"""Each defender's regular-season ratings, rank and profile within his position group."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.closing.features import LINE_POSITIONS, compute_player_mode
from footy_assets.closing.pooling import RATING_METRIC, fit_ratings, fit_split_ratings
from footy_assets.closing.profiles import assign_profiles, compute_profile_splits
from footy_assets.closing.reliability import compute_reliability_scores
from footy_assets.tables.closing import MEAN_COLUMNS

QUALIFYING_QUANTILE = 0.25
MIN_QUALIFYING_FLIGHTS = 15


def rate_defenders(flights: pd.DataFrame, season: int) -> AssetOutput:
    """Return the leaderboard, both tables of splits and `model_scores` from `flights`, `season`'s `closing_plays`."""
    flights = flights[flights.position_group.notna() & (flights.game_type.isna() | (flights.game_type == "REG"))]
    if flights.empty:
        return AssetOutput(
            note=f"{season} has no regular-season flights by cornerbacks, safeties or linebackers to rate."
        )
    groups = dict(iter(flights.groupby("position_group")))
    leaderboards = {name: _rate_group(group) for name, group in groups.items()}
    players = flights.groupby("nfl_id")[["season", "gsis_id", "position_group"]].first()
    players = players.assign(name=compute_player_mode(flights, "name"), team=compute_player_mode(flights, "team"))
    tables = {
        "closing_leaderboard": pd.concat(leaderboards.values()).join(players).reset_index(),
        "closing_splits": pd.concat(map(fit_split_ratings, groups.values()), ignore_index=True).join(
            players, on="nfl_id"
        ),
    }
    profile_splits = [
        compute_profile_splits(groups[name], leaderboard[leaderboard.qualified]).assign(position_group=name)
        for name, leaderboard in leaderboards.items()
    ]
    if profile_splits := [rows for rows in profile_splits if len(rows)]:
        tables["closing_profile_splits"] = pd.concat(profile_splits, ignore_index=True).assign(season=season)
    if scores := compute_reliability_scores(flights, season):
        tables["model_scores"] = pd.DataFrame(scores)
    return AssetOutput(tables)


def _rate_group(flights: pd.DataFrame) -> pd.DataFrame:
    by_player = flights.groupby("nfl_id")
    leaderboard = by_player[MEAN_COLUMNS].mean().assign(plays=by_player.size(), ctve_plays=by_player.ctve.count())
    # Linemen seldom drop into coverage, and would pull the linebackers' quantile down to a flight or two.
    is_lineman = compute_player_mode(flights, "position").reindex(leaderboard.index).isin(LINE_POSITIONS)
    quantile = leaderboard.plays[~is_lineman].quantile(QUALIFYING_QUANTILE)
    leaderboard["qualified"] = leaderboard.plays >= np.fmax(quantile, MIN_QUALIFYING_FLIGHTS)
    leaderboard = leaderboard.join(fit_ratings(flights, RATING_METRIC)).join(
        fit_ratings(flights, "ctve_pct").add_prefix("ctve_")
    )
    leaderboard["rank"] = leaderboard.rating[leaderboard.qualified].rank(method="min", ascending=False)
    leaderboard["ctve_rank"] = leaderboard.ctve_rating[leaderboard.qualified].rank(method="min")
    profiles = assign_profiles(leaderboard[leaderboard.qualified].dropna(subset=RATING_METRIC))
    leaderboard["profile"] = profiles.reindex(leaderboard.index, fill_value="too few plays")
    return leaderboard
