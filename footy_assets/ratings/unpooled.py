"""One season's EPA shared among passer, receiver, rusher and defense by three crossed models, before pooling.

The result depends on that season alone. It is the input to `players.py`, which pools it under priors that several
seasons estimate.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.covariates import build_pre_snap_covariates
from footy_assets.ratings.plays import (
    PLAYER_COLUMNS,
    assign_peer_groups,
    can_be_rated,
    count_games_per_team,
    get_player_names,
    get_positions,
    split_plays_by_role,
    summarize_players,
)
from footy_assets.stats.multilevel import MultilevelFit, fit_multilevel

PASSER, RECEIVER, RUSHER = (PLAYER_COLUMNS[role] for role in ("passer", "receiver", "rusher"))
DEFENSE = "defteam"
_VARIANCE_PRIOR_PLAYS = 50  # weight of the model's residual variance in each peer group's residual variance


@dataclass(frozen=True)
class _RoleModel:
    """A fit and the plays that it was fitted on."""

    fit: MultilevelFit
    plays: pd.DataFrame


def estimate_unpooled_ratings(
    season: int, plays: pd.DataFrame, players: pd.DataFrame, teams: pd.DataFrame
) -> AssetOutput:
    """Return `unpooled_ratings` and `passer_targets` for `season`, or a note if it has too few `plays`.

    Each model is epa ~ position + situation + (1|player) + (1|defense), and the receivers' adds (1|passer).
    `players` supplies positions and names, and `teams` the names of defenses.
    """
    by_role = {role: rows.dropna(subset=DEFENSE) for role, rows in split_plays_by_role(plays).items()}
    dropbacks, targets, runs = by_role["passer"], by_role["receiver"], by_role["rusher"]
    if not (can_be_rated(dropbacks, PASSER, DEFENSE) and can_be_rated(runs, RUSHER, DEFENSE)):
        return AssetOutput(note=f"{season} has too few regular-season plays to rate players.")

    positions = get_positions(players)
    tables, note, credit = {}, "", pd.Series(0.0, index=dropbacks.index)
    if can_be_rated(targets, RECEIVER, PASSER, DEFENSE):
        peers = assign_peer_groups(targets[RECEIVER], positions)
        receiving = _fit_role(targets, RECEIVER, peers, crossed=[PASSER])
        tables["receiver"] = _remove_passer_shrinkage(_summarize_group(receiving, RECEIVER, peers), receiving)
        credit = targets[RECEIVER].map(tables["receiver"]["one_season_rating"]).reindex(credit.index, fill_value=0)
    else:
        note = f"{season} names too few targets to rate receivers, so passers keep their receivers' credit."
        targets = targets.head(0)

    peers = _assign_one_group(dropbacks[PASSER], "QB")
    passing = _fit_role(dropbacks.assign(credit=credit), PASSER, peers)
    tables["passer"] = _summarize_group(passing, PASSER, peers)
    # Added back, because pooling subtracts the receivers' final ratings in place of these.
    tables["passer"]["unpooled"] += credit.groupby(dropbacks[PASSER]).mean() - credit.mean()

    peers = assign_peer_groups(runs[RUSHER], positions)
    rushing = _fit_role(runs, RUSHER, peers)
    tables["rusher"] = _summarize_group(rushing, RUSHER, peers)

    for role, table in tables.items():
        position = positions.reindex(table.index, fill_value="other")
        tables[role] = table.assign(name=get_player_names(table.index, players), position=position)
    team_names = dict(zip(teams["team"], teams["team_name"], strict=True))
    tables["pass_defense"] = _summarize_defenses(passing, team_names)
    tables["rush_defense"] = _summarize_defenses(rushing, team_names)

    ratings = pd.concat(tables, names=["role", "id"]).reset_index()
    target_counts = targets.groupby([PASSER, RECEIVER]).size().rename_axis(["passer_id", "receiver_id"])
    return AssetOutput(
        {
            "unpooled_ratings": ratings.assign(season=season, games_per_team=count_games_per_team(dropbacks)),
            "passer_targets": target_counts.reset_index(name="targets").assign(season=season),
        },
        note=note,
    )


def _assign_one_group(ids: pd.Series, label: str) -> pd.Series:
    return pd.Series(label, index=ids.unique())


def _fit_role(plays: pd.DataFrame, player: str, peers: pd.Series, crossed: list[str] | None = None) -> _RoleModel:
    """Fit epa − credit ~ peer group + situation + random intercepts for `player`, `crossed` and the defense."""
    situation = build_pre_snap_covariates(plays)
    groups = [player, *(crossed or []), DEFENSE]
    value = plays["epa"] - plays.get("credit", 0)
    rows = situation.assign(value=value, position=plays[player].map(peers), **plays[groups])
    formula = " + ".join(["value ~ position", *situation, *(f"(1|{group})" for group in groups)])
    return _RoleModel(fit_multilevel(formula, rows), plays)


def _summarize_group(model: _RoleModel, group: str, peers: pd.Series) -> pd.DataFrame:
    """Return by level of `group` its mean partial residual against its `peers`, and that mean's standard error."""
    fit, ids = model.fit, model.plays[group]
    play_peers = ids.map(peers)
    table = summarize_players(model.plays, group)
    residuals = pd.Series(fit.residuals(), index=ids.index)
    partial_residuals = ids.map(fit.effects[group]["effect"]) + residuals
    # A target's EPA varies about twice as much for a wide receiver as for a back.
    squares = (residuals**2).groupby(play_peers).agg(["sum", "size"])
    play_variances = (squares["sum"] + _VARIANCE_PRIOR_PLAYS * fit.variances["residual"]) / (
        squares["size"] + _VARIANCE_PRIOR_PLAYS
    )
    sampling_sd = np.sqrt(peers.map(play_variances) / table["plays"])
    return table.assign(
        peer_group=peers,
        average=peers.map(model.plays["epa"].groupby(play_peers).mean()),
        unpooled=(partial_residuals - partial_residuals.groupby(play_peers).transform("mean")).groupby(ids).mean(),
        unpooled_sd=sampling_sd,
        sampling_sd=sampling_sd,
        one_season_rating=fit.above_average(group, peers)["rating"],
        one_season_reliability=fit.variances[group]
        / (fit.variances[group] + fit.variances["residual"] / table["plays"]),
    )


def _remove_passer_shrinkage(receivers: pd.DataFrame, model: _RoleModel) -> pd.DataFrame:
    """Make each receiver's `unpooled` unbiased, and add his passers' error to `unpooled_sd`.

    A passer's effect absorbs part of his receivers' results. With T the marginal variance of a receiver's mean and E
    the error variance of his passers' mean effect, the partial residual is too small by the factor k = T / (T − E),
    and the corrected estimate has the extra variance k E.
    """
    shares = pd.crosstab(model.plays[PASSER], model.plays[RECEIVER], normalize="columns")
    passer_error = model.fit.compute_sum_errors(PASSER, shares) ** 2
    marginal = model.fit.variances[RECEIVER] + model.fit.variances["residual"] / receivers["plays"]
    # E also counts the error of the intercept, which can exceed T in a league of a few passers.
    factor = marginal / (marginal - passer_error.clip(upper=marginal / 2))
    return receivers.assign(
        unpooled=receivers["unpooled"] * factor,
        unpooled_sd=np.sqrt(receivers["unpooled_sd"] ** 2 + factor * passer_error),
    )


def _summarize_defenses(model: _RoleModel, team_names: dict[str, str]) -> pd.DataFrame:
    """Return the defenses' rows, with signs reversed so that higher is better."""
    table = _summarize_group(model, DEFENSE, _assign_one_group(model.plays[DEFENSE], "defense"))
    signed = ["raw", "average", "unpooled", "one_season_rating"]
    return table.assign(team=table.index, name=[team_names.get(team, team) for team in table.index], **-table[signed])
