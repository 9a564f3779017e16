"""Weekly sums of each player's EPA: the sufficient statistics for projections."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.plays import PLAYER_COLUMNS, get_positions, select_regular_season, split_plays_by_role


def sum_passer_weeks(season: int, plays: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Return `passer_weeks` for `season` from its `plays`, with experience and draft pick from `players`."""
    weeks = pd.concat(sum_by_week(rows).assign(basis=basis) for basis, rows in split_passer_plays(plays).items())
    return AssetOutput({"passer_weeks": _add_career_columns(weeks, players).assign(season=season)})


def sum_player_weeks(season: int, plays: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Return `player_weeks` for `season`: the targets and designed runs in `plays` of the `players` with a position."""
    by_role = split_plays_by_role(plays)
    snaps = pd.concat([by_role["passer"], by_role["rusher"]])
    offense_epa = snaps.groupby("posteam")["epa"].mean() - snaps["epa"].mean()
    weeks = pd.concat(
        sum_by_week(by_role[role].rename(columns={PLAYER_COLUMNS[player]: "player_id"})).assign(role=role)
        for role, player in (("receiver", "receiver"), ("rusher", "rusher"), ("aborted_snap", "rusher"))
    )
    weeks = weeks.assign(
        season=season,
        position=weeks["player_id"].map(get_positions(players)),
        offense_epa=weeks["team"].map(offense_epa).astype(float).fillna(0),
    )
    return AssetOutput({"player_weeks": _add_career_columns(weeks.dropna(subset="position"), players)})


def split_passer_plays(plays: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the regular-season rows of `plays` for each basis, with the passer as `player_id`."""
    plays = select_regular_season(plays).rename(columns={PLAYER_COLUMNS["passer"]: "player_id"})
    dropbacks = plays[plays["is_dropback"].astype(bool)].dropna(subset=["player_id", "epa"])
    return {"dropback": dropbacks, "pass": dropbacks[dropbacks["is_pass"].astype(bool)]}


def sum_by_week(plays: pd.DataFrame) -> pd.DataFrame:
    """Return by `player_id` and `week` the last team, and the count, sum and sum of squares of `epa` in `plays`."""
    weeks = plays.assign(square=plays["epa"] ** 2).groupby(["player_id", "week"], as_index=False)
    return weeks.agg(team=("posteam", "last"), plays=("epa", "size"), total=("epa", "sum"), squares=("square", "sum"))


def _add_career_columns(weeks: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    return weeks.join(players.set_index("player_id")[["years_exp", "draft_number"]].astype(float), on="player_id")
