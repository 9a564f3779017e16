"""Projections of passers, receivers and rushers, with their inputs and backtests."""

from footy_assets.tables.ratings import (
    NAME,
    PLAYER_ID,
    define_count_column,
    define_interval_columns,
    define_number_column,
)
from footy_assets.tables.schema import SEASON, Column, Table

_BASIS = Column("basis", "VARCHAR", "Per dropback, with sacks and scrambles, or per pass.", one_of=("dropback", "pass"))
_ROLE = Column("role", "VARCHAR", "Which plays: targets or designed runs.", one_of=("receiver", "rusher"))
_POSITION = Column("position", "VARCHAR", "His position.", required=True, one_of=("QB", "RB", "WR", "TE"))
_WEEK = define_count_column("week", "The last week known; 0 is the preseason.", minimum=0)
_TEAM = Column("team", "VARCHAR", "The team that he had last played for; before that, his first, or the roster's.")
_PLAYS_SO_FAR = define_count_column("plays", "His plays so far that season.", minimum=0)
_PROJECTION = define_number_column("projection", "EPA per play to expect for the rest of the season; higher is better.")
_RELATIVE_PROJECTION = define_number_column(
    "projection", "EPA per play above the position's mean, for the rest of the season; higher is better."
)
_PROJECTION_SD = define_number_column("sd", "Standard error of `projection`.", minimum=0)
_PARAMETER_COLUMNS = (
    define_count_column("earlier_seasons", "Earlier seasons used; with fewer than 3, the defaults apply.", minimum=0),
    define_number_column("starter", "The level that last season's starters decay toward."),
    define_number_column("backup", "The level that a player who did not play last season decays toward."),
    define_number_column("newcomer", "Where a player with no earlier play starts."),
    define_number_column("first_rounder", "Where such a player starts if he was drafted in the first round."),
    define_number_column("ability_sd", "Standard deviation of lasting ability.", minimum=0),
    define_number_column("newcomer_sd", "Standard deviation of a newcomer's ability.", minimum=0),
    define_number_column("form_sd", "Standard deviation of what lasts only one season.", minimum=0),
    define_number_column("carry", "Share of ability kept from one season to the next.", minimum=0),
)
_WEEKLY_COLUMNS = (
    define_count_column("week", "The week of the season."),
    PLAYER_ID,
    Column("team", "VARCHAR", "The team that he played for."),
    define_count_column("plays", "His plays that week."),
    define_number_column("total", "Sum of EPA."),
    define_number_column("squares", "Sum of squared EPA.", minimum=0),
    Column("years_exp", "DOUBLE", "Earlier seasons in the league."),
    Column("draft_number", "DOUBLE", "Overall pick; empty if undrafted."),
)
_OUTCOME_COLUMNS = (
    define_count_column("later_plays", "His plays in the rest of the regular season."),
    define_number_column("actual", "Mean EPA of those plays, on the scale of `projection`."),
    define_number_column("noise_sd", "Standard deviation of `actual` from chance alone.", minimum=0),
)

PASSER_PROJECTIONS = Table(
    "passer_projections",
    "One row for each season, week, basis and quarterback: the EPA to expect from then on, from nothing later.",
    key=("season", "week", "basis", "player_id"),
    default_filters=(("basis", "dropback"),),
    latest_columns=("season", "week"),
    columns=(
        SEASON,
        _WEEK,
        _BASIS,
        PLAYER_ID,
        NAME,
        _TEAM,
        _PLAYS_SO_FAR,
        _PROJECTION,
        *define_interval_columns("projection"),
    ),
    ascending=(("low", "projection", "high"),),
    summary_columns=("week", "basis", "name", "team", "projection", "low", "high"),
    order_by="season DESC, week DESC, basis, projection DESC, player_id",
)

PLAYER_PROJECTIONS = Table(
    "player_projections",
    "One row for each season, week, role and receiver or rusher: the EPA to expect from then on, from nothing later.",
    key=("season", "week", "role", "player_id"),
    latest_columns=("season", "week"),
    columns=(
        *(SEASON, _WEEK, _ROLE, PLAYER_ID, NAME, _TEAM, _POSITION, _PLAYS_SO_FAR, _RELATIVE_PROJECTION),
        *define_interval_columns("projection"),
    ),
    ascending=(("low", "projection", "high"),),
    summary_columns=("week", "role", "name", "team", "position", "projection", "low", "high"),
    order_by="season DESC, week DESC, role, projection DESC, player_id",
)

PROJECTION_SETTINGS = Table(
    "projection_settings",
    "One row for each season and basis: the parameters of its passer projections, in EPA per play above the league.",
    key=("season", "basis"),
    columns=(SEASON, _BASIS, *_PARAMETER_COLUMNS),
    summary_columns=("season", "basis", "starter", "backup", "newcomer", "form_sd", "carry"),
)

PLAYER_PROJECTION_SETTINGS = Table(
    "player_projection_settings",
    "One row for each season, role and position: the parameters of its projections, in EPA per play above the mean.",
    key=("season", "role", "position"),
    columns=(
        *(SEASON, _ROLE, _POSITION, *_PARAMETER_COLUMNS),
        define_number_column("offense_weight", "Weight of his last season's offense's EPA per play.", minimum=0),
    ),
    summary_columns=("season", "role", "position", "ability_sd", "form_sd", "carry", "offense_weight"),
)

PASSER_WEEKS = Table(
    "passer_weeks",
    "One row for each season, week, basis and passer who played: sums of his regular-season EPA.",
    key=("season", "week", "basis", "player_id"),
    columns=(SEASON, _BASIS, *_WEEKLY_COLUMNS),
    published=False,
)

PLAYER_WEEKS = Table(
    "player_weeks",
    "One row for each season, week, role and receiver or rusher who played: sums of his regular-season EPA.",
    key=("season", "week", "role", "player_id"),
    columns=(
        *(SEASON, _POSITION, *_WEEKLY_COLUMNS),
        Column("role", "VARCHAR", "Which plays.", one_of=("receiver", "rusher", "aborted_snap")),
        define_number_column("offense_epa", "His team's EPA per run or dropback above the league, over the season."),
    ),
    published=False,
)

PROJECTION_TRIALS = Table(
    "projection_trials",
    "One row for each season, backtested week, basis and passer: each prediction and the actual outcome.",
    key=("season", "week", "basis", "player_id"),
    columns=(
        *(SEASON, _WEEK, _BASIS, PLAYER_ID, *_OUTCOME_COLUMNS),
        define_number_column("raw", "His mean so far."),
        define_number_column("league_mean", "The league's mean so far."),
        define_number_column("pooled", "The lecture's pooled estimate from the season so far."),
        define_number_column("untuned", "The projection with the default settings."),
        _PROJECTION,
        _PROJECTION_SD,
    ),
    published=False,
)

PLAYER_PROJECTION_TRIALS = Table(
    "player_projection_trials",
    "One row for each season, backtested week, role and returning player: each prediction and the actual outcome.",
    key=("season", "week", "role", "player_id", "counts_aborted_snaps"),
    columns=(
        *(SEASON, _WEEK, _ROLE, PLAYER_ID, *_OUTCOME_COLUMNS),
        Column("counts_aborted_snaps", "BOOLEAN", "Whether `actual` counts fumbled snaps as designed runs."),
        define_number_column("decayed_mean", "A baseline: his earlier EPA above his position, decayed and shrunk."),
        _RELATIVE_PROJECTION,
        _PROJECTION_SD,
    ),
    published=False,
)
