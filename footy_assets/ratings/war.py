"""Wins above replacement: plays × (credited EPA per play − replacement level) / points per win."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.columns import HISTORY_SEASONS
from footy_assets.ratings.replacement import estimate_replacement_levels, is_replacement
from footy_assets.stats.scores import Z90

WAR_COLUMNS = {"passer": "passing_war", "receiver": "receiving_war", "rusher": "rushing_war"}
# The fraction of a play's residual that is credited to the player. A target's passer and receiver share all of it;
# on any other play the rest is the blockers'. On 1999 to 2014, no other value predicted the next season much better.
RESIDUAL_SHARE = 0.5
_MIN_TEAM_SEASONS = 16


class PointsPerWin(NamedTuple):
    """The point differential that adds one win to a season, and its standard error."""

    points: float
    error: float


_DEFAULT_POINTS_PER_WIN = PointsPerWin(36.0, 3.0)  # for a schedule with no completed season: 2020 to 2024's, rounded


def compute_war(ratings: pd.DataFrame, games: pd.DataFrame) -> AssetOutput:
    """Return `player_war` and `replacement_levels` from all seasons of `ratings` and the schedule `games`.

    A season's replacement level and points per win come from it and from the `HISTORY_SEASONS` before it, so that
    new games never change an earlier season.
    """
    if ratings.empty:
        return AssetOutput(note="WAR needs a season of player ratings.")
    replacements = pd.concat(rows[is_replacement(rows)] for _, rows in ratings.groupby("season"))
    war_tables, level_tables = [], []
    for season, rows in ratings[ratings["role"].isin(WAR_COLUMNS)].groupby("season"):
        levels = estimate_replacement_levels(_select_trailing_seasons(replacements, season))
        points_per_win = estimate_points_per_win(_select_trailing_seasons(games, season))
        war_tables.append(_compute_season_war(rows, levels, points_per_win).assign(season=season))
        level_tables.append(levels.assign(season=season, points_per_win=points_per_win.points))
    note = "WAR's replacement level rests on one season. Load earlier ones for narrower intervals."
    return AssetOutput(
        {"player_war": pd.concat(war_tables), "replacement_levels": pd.concat(level_tables)},
        note=note if len(war_tables) == 1 else "",
        metadata={"points per win": round(points_per_win.points, 1)},
    )


def summarize_team_seasons(games: pd.DataFrame) -> pd.DataFrame:
    """Return by season and team the `points` differential and the `wins` above an even record. A tie is half a win.

    Only the completed regular seasons of the schedule `games` count.
    """
    games = games[games["game_type"] == "REG"]
    # A cancelled game leaves a completed season one result short.
    games = games[games["result"].notna().groupby(games["season"]).transform("mean") > 0.95].dropna(subset="result")
    sides = pd.concat(
        pd.DataFrame({"season": games["season"], "team": games[side], "points": sign * games["result"].astype(float)})
        for side, sign in (("home_team", 1), ("away_team", -1))
    )
    return sides.assign(wins=np.sign(sides["points"]) / 2).groupby(["season", "team"]).sum()


def estimate_points_per_win(games: pd.DataFrame) -> PointsPerWin:
    """Return 1 / slope of team wins on point differential, over the completed regular seasons in `games`."""
    teams = summarize_team_seasons(games)
    points, wins = teams["points"].to_numpy(), teams["wins"].to_numpy()
    if len(teams) < _MIN_TEAM_SEASONS or points @ wins <= 0:
        return _DEFAULT_POINTS_PER_WIN
    slope = points @ wins / (points @ points)
    slope_error = np.std(wins - slope * points, ddof=1) / np.linalg.norm(points)
    return PointsPerWin(float(1 / slope), float(slope_error / slope**2))


def _select_trailing_seasons(rows: pd.DataFrame, season: int) -> pd.DataFrame:
    return rows[rows["season"].between(season - HISTORY_SEASONS, season)]


def _estimate_credit(ratings: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Return the posterior mean and variance of skill + `RESIDUAL_SHARE` × mean residual, in EPA per play.

    The error of `unpooled` is the mean residual plus the error of the adjustment for teammates. Only the first,
    a fraction (sampling_sd / unpooled_sd)² of its variance, happened on the field.
    """
    sampling_fraction = (ratings["sampling_sd"] / ratings["unpooled_sd"]) ** 2
    weight = RESIDUAL_SHARE * sampling_fraction
    mean = ratings["rating"] + weight * (ratings["unpooled"] - ratings["rating"])
    residual_variance = (RESIDUAL_SHARE * ratings["sampling_sd"]) ** 2 * (1 - sampling_fraction)
    return mean, ((1 - weight) * ratings["sd"]) ** 2 + residual_variance


def _compute_season_war(ratings: pd.DataFrame, levels: pd.DataFrame, points_per_win: PointsPerWin) -> pd.DataFrame:
    rows = ratings.merge(levels.drop(columns="plays"), how="left", on=["role", "position"])
    rows = rows.fillna({"level": 0, "error": 0})
    credit, credit_variance = _estimate_credit(rows)
    wins_per_unit = rows["plays"] / points_per_win.points
    rows["war"] = wins_per_unit * (credit - rows["level"])
    rows["skill_war"] = wins_per_unit * (rows["rating"] - rows["level"])
    rows["variance"] = wins_per_unit**2 * (credit_variance + rows["error"] ** 2)

    by_player = rows.sort_values(["plays", "role"], ascending=False).groupby("id")  # the main role is first
    table = by_player[["name", "team", "position"]].first()
    table = table.join(by_player[["plays", "war", "skill_war", "variance"]].sum())
    by_role = rows.pivot(index="id", columns="role", values="war").reindex(columns=list(WAR_COLUMNS)).fillna(0)
    sd = np.sqrt(table.pop("variance") + (table["war"] * points_per_win.error / points_per_win.points) ** 2)
    table = table.assign(sd=sd, low=table["war"] - Z90 * sd, high=table["war"] + Z90 * sd)
    return table.join(by_role.rename(columns=WAR_COLUMNS)).rename_axis("player_id").reset_index()
