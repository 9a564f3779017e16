"""Kickers, rated from play-by-play."""

from footy_assets.tables.schema import SEASON, Column, Table

_COUNT, _DIFFERENCE = (0, None), (-1, 1)

KICKER_RATINGS = Table(
    "kicker_ratings",
    "One row for each season and kicker: his field goal probability above the average kicker's, in the regular season.",
    key=("season", "player_id"),
    columns=(
        SEASON,
        Column("player_id", "VARCHAR", "The player's GSIS id."),
        Column("name", "VARCHAR", "Full name.", required=True),
        Column("team", "VARCHAR", "The team that he last kicked for that season."),
        Column("attempts", "BIGINT", "Field goal attempts, blocks included.", required=True, between=_COUNT),
        Column("made", "BIGINT", "Field goals made.", required=True, between=_COUNT),
        Column(
            "expected", "DOUBLE", "Field goals that the average kicker makes from the same attempts.", required=True
        ),
        Column("extra_points", "BIGINT", "Extra point attempts, which also inform `rating`.", required=True),
        Column("raw", "DOUBLE", "(`made` − `expected`) / `attempts`; empty without an attempt.", between=_DIFFERENCE),
        Column(
            "rating",
            "DOUBLE",
            "Probability added to the league's attempts (0.02 is 2 points), pooled with his earlier seasons;"
            " higher is better.",
            required=True,
            between=_DIFFERENCE,
        ),
        Column("low", "DOUBLE", "Lower end of the 90% interval of `rating`.", required=True),
        Column("high", "DOUBLE", "Upper end of the 90% interval of `rating`.", required=True),
        Column("sd", "DOUBLE", "Standard error of `rating`.", required=True, between=(0, None)),
        Column("rank", "BIGINT", "Rank by `rating`; 1 is best. Empty under 10 attempts, prorated.", between=(1, None)),
    ),
    ascending=(("low", "rating", "high"), ("made", "attempts")),
    summary_columns=("rank", "name", "team", "attempts", "raw", "rating", "low", "high"),
    order_by="season DESC, rank NULLS LAST, rating DESC, player_id",
)
