"""Rest-of-season projections of each quarterback's EPA, using no play after the projection's week."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.ability import AbilityFilter, FilterParameters
from footy_assets.ratings.backtest import build_trials
from footy_assets.ratings.in_season import compute_cumulative_sums, update_projections
from footy_assets.ratings.league import estimate_league_by_week
from footy_assets.ratings.rosters import MIN_UNLISTED_PLAYS, index_players, list_rostered_players
from footy_assets.ratings.weeks import split_passer_plays, sum_by_week

DEFAULT_PARAMETERS = FilterParameters(0.02, -0.12, -0.15, -0.08, 0.10, 0.10, 0.06, 0.8)  # round numbers, not fitted
# Mean and variance of a play's EPA when no earlier season is loaded: rounded values for recent seasons.
_DEFAULT_MOMENTS = {"dropback": (0.05, 2.6), "pass": (0.15, 2.4)}


def project_passers(season: int, plays: pd.DataFrame, earlier: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Return `passer_projections`, `projection_settings` and `projection_trials` for `season`.

    `plays` and `players` are that season's, and `earlier` holds earlier seasons of `passer_weeks`. With no `plays`
    the result has the preseason alone.
    """
    by_basis = split_passer_plays(plays)
    participants = by_basis["dropback"]["player_id"]
    quarterbacks = list_rostered_players(players, "QB", participants)
    passers = index_players(players).reindex(quarterbacks.union(participants.unique()))
    if passers.empty:
        return AssetOutput(note=f"{season} has no quarterbacks to project.")

    last_week = int(by_basis["dropback"]["week"].to_numpy().max(initial=0))
    projections, trials, parameter_rows = [], [], []
    for basis, rows in by_basis.items():
        history = earlier[earlier["basis"] == basis]
        ability_filter = AbilityFilter(history, season, passers)
        parameters = ability_filter.estimate_parameters(DEFAULT_PARAMETERS)
        parameter_rows.append({"basis": basis, "earlier_seasons": history["season"].nunique(), **parameters._asdict()})
        cumulative = compute_cumulative_sums(sum_by_week(rows), passers, last_week)
        cumulative = cumulative.join(estimate_league_by_week(cumulative, history, _DEFAULT_MOMENTS[basis]), on="week")
        projected, untuned = (
            update_projections(cumulative, ability_filter.predict_preseason(values), is_relative=False)
            for values in (parameters, DEFAULT_PARAMETERS)
        )
        projections.append(projected.assign(basis=basis))
        if len(history):
            trials.append(build_trials(rows, projected.assign(untuned=untuned["projection"])).assign(basis=basis))

    table = pd.concat(projections)
    is_listed = table["player_id"].isin(quarterbacks) | (table["plays"] >= MIN_UNLISTED_PLAYS)
    tables = {"passer_projections": table[is_listed], "projection_settings": pd.DataFrame(parameter_rows)}
    if trials := [rows for rows in trials if len(rows)]:
        tables["projection_trials"] = pd.concat(trials)
    return AssetOutput({name: rows.assign(season=season) for name, rows in tables.items()})
