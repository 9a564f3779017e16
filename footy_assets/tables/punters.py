"""Punters, rated from play-by-play."""

from footy_assets.tables.ratings import define_rank_column
from footy_assets.tables.schema import SEASON, Column, Table

PUNTER_RATINGS = Table(
    "punter_ratings",
    "One row for each season and punter: the points that his regular-season punts saved, against par.",
    key=("season", "player_id"),
    columns=(
        SEASON,
        Column("player_id", "VARCHAR", "The player's GSIS id."),
        Column("name", "VARCHAR", "Full name.", required=True),
        Column("team", "VARCHAR", "The team that he last punted for that season."),
        Column("punts", "BIGINT", "Punts, without blocks.", required=True, between=(1, None)),
        Column("net_yards", "DOUBLE", "Mean yards from the line of scrimmage to the receiver's spot.", required=True),
        Column("raw", "DOUBLE", "Mean points per punt above par; higher is better.", required=True, between=(-14, 14)),
        Column("rating", "DOUBLE", "`raw`, pooled toward the league; higher is better.", required=True),
        Column("low", "DOUBLE", "Lower end of the 90% interval of `rating`.", required=True),
        Column("high", "DOUBLE", "Upper end of the 90% interval of `rating`.", required=True),
        Column("sd", "DOUBLE", "Standard error of `rating`.", required=True, between=(0, None)),
        define_rank_column("`rating` in the season"),
    ),
    ascending=(("low", "rating", "high"),),
    summary_columns=("rank", "name", "team", "punts", "raw", "rating", "low", "high"),
    order_by="season DESC, rank NULLS LAST, punts DESC, player_id",
)
