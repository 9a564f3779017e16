"""Rest-of-season projections for receivers and rushers, using no play after the projection's week."""

from typing import NamedTuple

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.ability import AbilityFilter, FilterParameters
from footy_assets.ratings.in_season import compute_cumulative_sums, update_projections
from footy_assets.ratings.league import estimate_league_by_week
from footy_assets.ratings.player_backtest import build_player_trials
from footy_assets.ratings.rosters import MIN_UNLISTED_PLAYS, index_players, list_rostered_players


class GroupDefaults(NamedTuple):
    """What a role and position start from, before any season is loaded."""

    parameters: FilterParameters
    moments: tuple[float, float]  # mean and variance of a play's EPA
    lists_all_rostered: bool = True  # otherwise only players with `MIN_UNLISTED_PLAYS`, earlier seasons included


# By role and position: estimates from 1999 to 2014, rounded.
GROUP_DEFAULTS = {
    ("receiver", "WR"): GroupDefaults(FilterParameters(0.04, -0.02, -0.03, 0, 0.1, 0.1, 0.06, 0.75, 0.35), (0.2, 2.8)),
    ("receiver", "TE"): GroupDefaults(FilterParameters(0.03, -0.03, 0, 0, 0.09, 0.09, 0.06, 0.85, 0.35), (0.2, 2.3)),
    ("receiver", "RB"): GroupDefaults(FilterParameters(0.05, -0.03, -0.02, 0, 0.06, 0.08, 0.05, 0.75, 0.35), (0, 1.6)),
    ("rusher", "RB"): GroupDefaults(FilterParameters(-0.01, 0, -0.01, 0.01, 0.04, 0.04, 0.04, 0.8, 0.15), (-0.07, 0.9)),
    ("rusher", "QB"): GroupDefaults(FilterParameters(0.08, -0.01, -0.01, 0.04, 0.08, 0.08, 0.06, 0.8, 0.3), (0.15, 2)),
    ("rusher", "WR"): GroupDefaults(
        FilterParameters(0.04, -0.03, -0.03, 0, 0.08, 0.08, 0.05, 0.8, 0.3), (0.15, 1.3), lists_all_rostered=False
    ),
}
# Shorter seasons update a player's ability but not the parameters: many end early because they began badly.
_MIN_LIKELIHOOD_PLAYS = 30


def project_players(season: int, weeks: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Return `player_projections`, `player_projection_settings` and `player_projection_trials` for `season`.

    `weeks` holds `player_weeks` for that season, if it has begun, and for earlier ones; later ones are ignored.
    `players` is the season's roster. Projections are in EPA per play above the position's mean.
    """
    current, earlier = weeks[weeks["season"] == season], weeks[weeks["season"] < season]
    last_week = int(current["week"].to_numpy().max(initial=0))
    indexed_players = index_players(players)
    projections, parameter_rows = [], []
    for (role, position), defaults in GROUP_DEFAULTS.items():
        if len(current) and role not in set(current["role"]):
            continue  # the season names too few targets
        group_weeks, history = (
            rows[(rows["role"] == role) & (rows["position"] == position)] for rows in (current, earlier)
        )
        listed = list_rostered_players(players, position, current["player_id"])
        if not defaults.lists_all_rostered:
            career_plays = history.groupby("player_id")["plays"].sum()
            listed = listed.intersection(career_plays.index[career_plays >= MIN_UNLISTED_PLAYS])
        group_players = indexed_players.reindex(listed.union(group_weeks["player_id"].unique()))
        if group_players.empty:
            continue

        ability_filter = AbilityFilter(history, season, group_players)
        parameters = ability_filter.estimate_parameters(defaults.parameters, _MIN_LIKELIHOOD_PLAYS)
        labels = {"role": role, "position": position}
        parameter_rows.append({**labels, "earlier_seasons": history["season"].nunique(), **parameters._asdict()})
        cumulative = compute_cumulative_sums(group_weeks, group_players, last_week)
        cumulative = cumulative.join(estimate_league_by_week(cumulative, history, defaults.moments), on="week")
        rows = update_projections(cumulative, ability_filter.predict_preseason(parameters), is_relative=True)
        projections.append(
            rows[rows["player_id"].isin(listed) | (rows["plays"] >= MIN_UNLISTED_PLAYS)].assign(**labels)
        )

    if not projections:
        return AssetOutput(note=f"{season} has no receivers or rushers to project: its players have no positions.")
    table = pd.concat(projections, ignore_index=True)
    tables = {"player_projections": table, "player_projection_settings": pd.DataFrame(parameter_rows)}
    if len(trials := build_player_trials(season, current, earlier, table)):
        tables["player_projection_trials"] = trials
    return AssetOutput({name: rows.assign(season=season) for name, rows in tables.items()})
