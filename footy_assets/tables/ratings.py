"""Ratings of passers, players and teams, and wins above replacement."""

from footy_assets.tables.schema import SEASON, Column, Table

METRICS = ("epa", "wpa", "own_epa", "own_wpa")
ROLES = ("passer", "receiver", "rusher", "pass_defense", "rush_defense")
QUALIFYING_PASSES = 100  # in a full season, for a rank; every passer is rated

PLAYER_ID = Column("player_id", "VARCHAR", "The player's GSIS id.")
NAME = Column("name", "VARCHAR", "Full name.", required=True)
_TEAM = Column("team", "VARCHAR", "The team that he last played for that season.")
_POSITION = Column("position", "VARCHAR", "QB, RB, WR, TE or other; empty for a defense.")


def define_number_column(name: str, description: str, minimum: float | None = None) -> Column:
    """Return a required DOUBLE column, bounded below by `minimum` if given."""
    return Column(name, "DOUBLE", description, required=True, between=None if minimum is None else (minimum, None))


def define_count_column(name: str, description: str, minimum: int = 1) -> Column:
    """Return a required BIGINT column, bounded below by `minimum`."""
    return Column(name, "BIGINT", description, required=True, between=(minimum, None))


def define_interval_columns(estimate: str, prefix: str = "") -> tuple[Column, ...]:
    """Return the `low`, `high` and `sd` columns of the column `estimate`, each named with `prefix`."""
    return (
        define_number_column(f"{prefix}low", f"Lower end of the 90% interval of `{estimate}`."),
        define_number_column(f"{prefix}high", f"Upper end of the 90% interval of `{estimate}`."),
        define_number_column(f"{prefix}sd", f"Standard error of `{estimate}`.", minimum=0),
    )


def define_rank_column(ordering: str) -> Column:
    """Return a nullable `rank` column; `ordering` says by what and among whom."""
    description = f"Rank by {ordering}; 1 is best. Empty for a player with too few plays."
    return Column("rank", "BIGINT", description, between=(1, None))


PASSER_RATINGS = Table(
    "passer_ratings",
    "One row for each season, metric and passer: his value per regular-season pass, raw, pooled and adjusted.",
    key=("season", "metric", "player_id"),
    default_filters=(("metric", "epa"),),
    columns=(
        SEASON,
        Column("metric", "VARCHAR", "nflverse's epa or wpa, or footy's own_epa or own_wpa.", one_of=METRICS),
        PLAYER_ID,
        NAME,
        _TEAM,
        define_count_column("passes", "Pass attempts, without sacks, spikes or two-point tries."),
        define_number_column("raw", "Mean per pass; higher is better."),
        define_number_column(
            "unpooled", "Least squares estimate at the league's average throw, not pooled; higher is better."
        ),
        define_number_column(
            "pooled", "Mean per pass, pulled toward the league the more, the fewer his passes; higher is better."
        ),
        define_number_column("adjusted", "Pooled value per pass at the league's average throw; higher is better."),
        *define_interval_columns("adjusted"),
        define_rank_column("`adjusted` in the season"),
        Column("adjusted_for", "VARCHAR", "The covariates that this season has.", required=True),
    ),
    ascending=(("low", "adjusted", "high"),),
    summary_columns=("rank", "name", "team", "passes", "raw", "adjusted", "low", "high"),
    order_by="season DESC, metric, rank NULLS LAST, passes DESC, player_id",
)

PASSER_SKILLS = Table(
    "passer_skills",
    "One row for each season, skill and passer: completing a given throw, or gaining from depth, pooled.",
    key=("season", "skill", "player_id"),
    columns=(
        SEASON,
        Column(
            "skill",
            "VARCHAR",
            "completion is a probability; deep_slope is EPA per pass for each 10 air yards.",
            one_of=("completion", "deep_slope"),
        ),
        PLAYER_ID,
        NAME,
        _TEAM,
        define_count_column("passes", "Regular-season passes; for completion, those with a receiver."),
        Column("raw", "DOUBLE", "His completion rate, or his least squares slope; higher is better."),
        define_number_column("rating", "The skill above the average passer's, adjusted and pooled; higher is better."),
        *define_interval_columns("rating"),
        define_rank_column("`rating` in the season and skill"),
    ),
    ascending=(("low", "rating", "high"),),
    summary_columns=("skill", "rank", "name", "team", "passes", "rating", "low", "high"),
    order_by="season DESC, rank NULLS LAST, skill, passes DESC, player_id",
)

_ROLE_COLUMNS = (
    SEASON,
    Column("role", "VARCHAR", "Which plays: dropbacks, targets, designed runs, or those faced.", one_of=ROLES),
    Column("id", "VARCHAR", "The player's GSIS id, or a defense's team code."),
    NAME,
    _TEAM,
    _POSITION,
    define_count_column("plays", "Plays in the role."),
    define_number_column("raw", "Mean EPA of those plays, with the sign turned for a defense; higher is better."),
    define_number_column("average", "The league's `raw` in the role; for a receiver or rusher, at his position."),
)
_UNPOOLED_COLUMNS = (
    define_number_column("unpooled", "`rating` before pooling; higher is better."),
    define_number_column("unpooled_sd", "Standard error of `unpooled`.", minimum=0),
    define_number_column("sampling_sd", "`unpooled_sd` without the error of the adjustment for teammates.", minimum=0),
)

UNPOOLED_RATINGS = Table(
    "unpooled_ratings",
    "One row for each season, role and player or defense, from that season alone. Passers keep receivers' credit.",
    key=("season", "role", "id"),
    columns=(
        *_ROLE_COLUMNS,
        *_UNPOOLED_COLUMNS,
        Column("peer_group", "VARCHAR", "The position that he is compared with, or defense.", required=True),
        define_number_column("games_per_team", "Regular-season games that an average team has played.", minimum=0),
        define_number_column("one_season_rating", "A baseline: pooled toward `average` with this season's variance."),
        define_number_column("one_season_reliability", "Weight of his own plays in `one_season_rating`.", minimum=0),
    ),
    published=False,
)

PASSER_TARGETS = Table(
    "passer_targets",
    "One row for each season, passer and receiver whom he targeted in the regular season.",
    key=("season", "passer_id", "receiver_id"),
    columns=(
        SEASON,
        Column("passer_id", "VARCHAR", "The passer's GSIS id."),
        Column("receiver_id", "VARCHAR", "The receiver's GSIS id."),
        define_count_column("targets", "Passes from the one to the other."),
    ),
    published=False,
)

PLAYER_RATINGS = Table(
    "player_ratings",
    "One row for each season, role and player or defense: his own share of EPA per regular-season play.",
    key=("season", "role", "id"),
    columns=(
        *_ROLE_COLUMNS,
        define_number_column(
            "rating", "EPA per play above `average`, net of situation, teammates and opponents; higher is better."
        ),
        *define_interval_columns("rating"),
        define_rank_column("`rating` in the season and role"),
        define_number_column("prior", "The `rating` that his position and usage imply, toward which he is pooled."),
        *_UNPOOLED_COLUMNS,
        Column("reliability", "DOUBLE", "Weight that pooling gives a player's own plays, 0 to 1.", between=(0, 1)),
    ),
    ascending=(("low", "rating", "high"),),
    summary_columns=("role", "name", "team", "plays", "raw", "rating", "low", "high"),
    order_by="season DESC, rank IS NULL, rating DESC, role, id",
)

TEAM_RATINGS = Table(
    "team_ratings",
    "One row for each season, season type and team: offense and defense adjusted for opponents and home advantage.",
    key=("season", "season_type", "team"),
    columns=(
        SEASON,
        Column(
            "season_type", "VARCHAR", "Which games; POST is against the playoff field.", one_of=("REG", "POST", "ALL")
        ),
        Column("team", "VARCHAR", "The franchise's code."),
        define_number_column("off_rating", "EPA per run or dropback above the average offense; higher is better."),
        *define_interval_columns("off_rating", "off_"),
        define_number_column(
            "def_rating", "EPA per run or dropback saved above the average defense; higher is better."
        ),
        *define_interval_columns("def_rating", "def_"),
    ),
    ascending=(("off_low", "off_rating", "off_high"), ("def_low", "def_rating", "def_high")),
    published=False,
    summary_columns=("season", "season_type", "team", "off_rating", "def_rating"),
    order_by="season_type DESC, off_rating + def_rating DESC",
)

PLAYER_WAR = Table(
    "player_war",
    "One row for each season and player: regular-season wins above replacement, over all his roles.",
    key=("season", "player_id"),
    columns=(
        SEASON,
        PLAYER_ID,
        NAME,
        _TEAM,
        Column("position", "VARCHAR", "QB, RB, WR, TE or other.", required=True),
        define_count_column("plays", "Dropbacks, targets and designed runs."),
        define_number_column(
            "war", "Wins above a replacement at his position, with his line and scheme; higher is better."
        ),
        *define_interval_columns("war"),
        define_number_column("skill_war", "WAR from `rating` alone, with no credit for residuals; higher is better."),
        define_number_column("passing_war", "The part of `war` from dropbacks, scrambles included."),
        define_number_column("receiving_war", "The part of `war` from targets."),
        define_number_column("rushing_war", "The part of `war` from designed runs."),
    ),
    ascending=(("low", "war", "high"),),
    summary_columns=("name", "team", "position", "plays", "war", "low", "high"),
    order_by="season DESC, war DESC, player_id",
)

REPLACEMENT_LEVELS = Table(
    "replacement_levels",
    "One row for each season, role and position: what WAR is measured from, pooled with up to eight earlier seasons.",
    key=("season", "role", "position"),
    columns=(
        SEASON,
        Column("role", "VARCHAR", "As in player_ratings.", one_of=ROLES),
        Column("position", "VARCHAR", "QB, RB, WR or TE."),
        define_number_column("level", "Replacement players' EPA per play above the average, on the scale of `rating`."),
        define_number_column("error", "Standard error of `level`.", minimum=0),
        define_count_column("plays", "Replacement players' plays; with few, `level` is near its default.", minimum=0),
        define_number_column("points_per_win", "Point differential that adds one win to a team's season.", minimum=0),
    ),
    summary_columns=("season", "role", "position", "level", "error", "plays", "points_per_win"),
)
