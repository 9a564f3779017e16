"""Ratings, wins above replacement and projections."""

from typing import Any

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.pipeline.inputs import (
    DBT_STEP,
    Input,
    InputContext,
    list_completed_seasons,
    select_earlier_seasons,
    table_input,
)
from footy_assets.ratings import columns
from footy_assets.ratings.rosters import select_season_players
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.tables.projections import (
    PASSER_PROJECTIONS,
    PASSER_WEEKS,
    PLAYER_PROJECTION_SETTINGS,
    PLAYER_PROJECTION_TRIALS,
    PLAYER_PROJECTIONS,
    PLAYER_WEEKS,
    PROJECTION_SETTINGS,
    PROJECTION_TRIALS,
)
from footy_assets.tables.ratings import (
    PASSER_RATINGS,
    PASSER_SKILLS,
    PASSER_TARGETS,
    PLAYER_RATINGS,
    PLAYER_WAR,
    REPLACEMENT_LEVELS,
    TEAM_RATINGS,
    UNPOOLED_RATINGS,
)
from footy_assets.tables.schema import Table

GROUP = "ratings"
NAMES_INPUT = table_input("season_players", columns.NAMES)
GAMES_INPUT = table_input("games", columns.RESULTS, optional=True)
# The coming season has a roster and no marts.
ROSTER_INPUTS = {
    "players": table_input("season_players", columns.ROSTER, optional=True),
    "roster": table_input("raw_rosters", columns.RAW_ROSTER, optional=True),
}


def _declare_optional_input(table: Table, **options: Any) -> Input:
    """Declare `table` as an input that is empty, with all its columns, when nothing is stored."""
    return table_input(table.name, [column.name for column in table.columns], optional=True, **options)


def _select_trailing_seasons(context: InputContext) -> range:
    """Select the season being built and the `HISTORY_SEASONS` before it."""
    season = context.season or 0
    return range(season - columns.HISTORY_SEASONS, season + 1)


def _list_projected_seasons(context: InputContext) -> list[int]:
    """Return the loaded seasons, and the next one if the last is complete and the next one's roster is stored."""
    store = context.store
    seasons = store.list_seasons("season_players", DBT_STEP)
    if seasons and seasons[-1] in list_completed_seasons(store) and store.get_manifest("raw_rosters", seasons[-1] + 1):
        return [*seasons, seasons[-1] + 1]
    return seasons


def _plot_passers(store: ArtifactStore, season: int) -> dict[str, Any]:
    from footy_assets.charts.ratings import plot_shrinkage, plot_wpa_against_epa

    ratings = store.read_table("passer_ratings", season)
    plots = {"Shrinkage": plot_shrinkage(ratings), "Shrinkage, adjusted": plot_shrinkage(ratings, adjusted=True)}
    return plots | ({"WPA against EPA": plot_wpa_against_epa(ratings)} if (ratings["metric"] == "wpa").any() else {})


def _plot_war(store: ArtifactStore, season: None) -> dict[str, Any]:
    from footy_assets.charts.ratings import plot_leaders

    war = store.read_table("player_war")
    latest = max(set(war["season"]) & set(list_completed_seasons(store)) or war["season"])
    return {"Leaders": plot_leaders(war[war["season"] == latest], "war", "wins above replacement", "WAR")}


@validated_asset(
    group_name=GROUP,
    per_season=True,
    ins={
        "passes": table_input("passes", columns.PASSES),
        "own_values": table_input("play_values", columns.OWN_VALUES, optional=True),
        "own_win_probabilities": table_input("play_win_probabilities", columns.OWN_WIN_PROBABILITIES, optional=True),
        "players": NAMES_INPUT,
    },
    tables=[PASSER_RATINGS, MODEL_SCORES],
    plots=_plot_passers,
)
def passer_ratings(
    season: int,
    passes: pd.DataFrame,
    own_values: pd.DataFrame,
    own_win_probabilities: pd.DataFrame,
    players: pd.DataFrame,
) -> AssetOutput:
    """Each passer's EPA and WPA per pass: raw, pooled toward the league, and adjusted for the kind of throw."""
    from footy_assets.ratings.passers import rate_passers

    return rate_passers(season, passes, own_values, own_win_probabilities, players)


@validated_asset(
    group_name=GROUP,
    per_season=True,
    ins={"passes": table_input("passes", columns.SKILL_PASSES), "players": NAMES_INPUT},
    tables=[PASSER_SKILLS, MODEL_SCORES],
)
def passer_skills(season: int, passes: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Each passer's pooled completion rating, and the slope of his EPA on air yards."""
    from footy_assets.ratings.passer_skills import rate_passer_skills

    return rate_passer_skills(season, passes, players)


@validated_asset(
    group_name=GROUP,
    per_season=True,
    ins={
        "plays": table_input("plays", columns.PLAYER_PLAYS),
        "players": NAMES_INPUT,
        "teams": table_input("teams", ["team", "team_name"], optional=True),
    },
    tables=[UNPOOLED_RATINGS, PASSER_TARGETS],
)
def unpooled_ratings(season: int, plays: pd.DataFrame, players: pd.DataFrame, teams: pd.DataFrame) -> AssetOutput:
    """Each play's EPA shared among passer, receiver, rusher and defense, by three crossed models a season."""
    from footy_assets.ratings.unpooled import estimate_unpooled_ratings

    return estimate_unpooled_ratings(season, plays, players, teams)


@validated_asset(
    group_name=GROUP,
    per_season=True,
    seasons=lambda context: context.store.list_seasons("unpooled_ratings", "unpooled_ratings"),
    ins={
        "unpooled": table_input("unpooled_ratings", seasons=_select_trailing_seasons),
        "targets": table_input("passer_targets", asset="unpooled_ratings", seasons=_select_trailing_seasons),
    },
    tables=[PLAYER_RATINGS],
)
def player_ratings(season: int, unpooled: pd.DataFrame, targets: pd.DataFrame) -> AssetOutput:
    """Each player's rating, pooled toward what his position and usage imply, with variances from several seasons."""
    from footy_assets.ratings.players import rate_players

    return rate_players(season, unpooled, targets)


@validated_asset(
    group_name=GROUP,
    per_season=True,
    ins={"plays": table_input("plays", columns.TEAM_PLAYS)},
    tables=[TEAM_RATINGS, MODEL_SCORES],
)
def team_ratings(season: int, plays: pd.DataFrame) -> AssetOutput:
    """Each team's offense and defense, adjusted for its opponents. They are published in team_efficiency."""
    from footy_assets.ratings.teams import rate_teams

    return rate_teams(season, plays)


@validated_asset(
    group_name=GROUP,
    ins={"ratings": table_input("player_ratings"), "games": GAMES_INPUT},
    tables=[PLAYER_WAR, REPLACEMENT_LEVELS],
    plots=_plot_war,
    skip_reason="WAR needs a season of player ratings.",
)
def player_war(ratings: pd.DataFrame, games: pd.DataFrame) -> AssetOutput:
    """Wins above replacement, with replacement level and points per win pooled with earlier seasons."""
    from footy_assets.ratings.war import compute_war

    return compute_war(ratings, games)


@validated_asset(
    group_name=GROUP,
    per_season=True,
    ins={
        "plays": table_input("plays", columns.PASSER_PLAYS),
        "players": table_input("season_players", columns.CAREERS),
    },
    tables=[PASSER_WEEKS],
)
def passer_weeks(season: int, plays: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Each passer's weekly sums, so that a projection need not read earlier seasons' plays."""
    from footy_assets.ratings.weeks import sum_passer_weeks

    return sum_passer_weeks(season, plays, players)


@validated_asset(
    group_name=GROUP,
    per_season=True,
    ins={"plays": table_input("plays", columns.ROLE_PLAYS), "players": table_input("season_players", columns.CAREERS)},
    tables=[PLAYER_WEEKS],
)
def player_weeks(season: int, plays: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Each receiver's and rusher's weekly sums, so that a projection need not read any plays."""
    from footy_assets.ratings.weeks import sum_player_weeks

    return sum_player_weeks(season, plays, players)


@validated_asset(
    group_name=GROUP,
    per_season=True,
    seasons=_list_projected_seasons,
    ins={
        "plays": table_input("plays", columns.PASSER_PLAYS, optional=True),
        "earlier": table_input(
            "passer_weeks", columns.PASSER_WEEKS, seasons=select_earlier_seasons(columns.HISTORY_SEASONS), optional=True
        ),
        **ROSTER_INPUTS,
    },
    tables=[PASSER_PROJECTIONS, PROJECTION_SETTINGS, PROJECTION_TRIALS],
)
def passer_projections(
    season: int, plays: pd.DataFrame, earlier: pd.DataFrame, players: pd.DataFrame, roster: pd.DataFrame
) -> AssetOutput:
    """The EPA to expect of each quarterback from each week on, using nothing later than that week."""
    from footy_assets.ratings.passer_projections import project_passers

    return project_passers(season, plays, earlier, select_season_players(players, roster))


@validated_asset(
    group_name=GROUP,
    per_season=True,
    seasons=_list_projected_seasons,
    ins={"weeks": _declare_optional_input(PLAYER_WEEKS, seasons=_select_trailing_seasons), **ROSTER_INPUTS},
    tables=[PLAYER_PROJECTIONS, PLAYER_PROJECTION_SETTINGS, PLAYER_PROJECTION_TRIALS],
)
def player_projections(season: int, weeks: pd.DataFrame, players: pd.DataFrame, roster: pd.DataFrame) -> AssetOutput:
    """The EPA above his position to expect of each receiver and rusher, using nothing later than that week."""
    from footy_assets.ratings.player_projections import project_players

    return project_players(season, weeks, select_season_players(players, roster))


@validated_asset(
    group_name=GROUP,
    ins={
        "ratings": table_input("player_ratings"),
        "unpooled": table_input("unpooled_ratings"),
        "war": table_input("player_war"),
        "levels": table_input("replacement_levels", asset="player_war"),
        "games": GAMES_INPUT,
        "passer_trials": _declare_optional_input(PROJECTION_TRIALS, asset="passer_projections"),
        "player_trials": _declare_optional_input(PLAYER_PROJECTION_TRIALS, asset="player_projections"),
    },
    tables=[MODEL_SCORES],
)
def rating_scores(
    ratings: pd.DataFrame,
    unpooled: pd.DataFrame,
    war: pd.DataFrame,
    levels: pd.DataFrame,
    games: pd.DataFrame,
    passer_trials: pd.DataFrame,
    player_trials: pd.DataFrame,
) -> AssetOutput:
    """The projections' backtests, and how well ratings and WAR explain wins and predict the next season."""
    from footy_assets.ratings.stability import score_across_seasons

    return score_across_seasons(ratings, unpooled, war, levels, games, passer_trials, player_trials)
