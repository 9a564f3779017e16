"""The ratings that Players ranks and Compare compares. Higher is better in each."""

from dataclasses import dataclass

from footy_assets.report.measures import EPA
from footy_assets.report.site import Site


@dataclass(frozen=True)
class Rating:
    """One leaderboard: the column `value` of the rows of `table` that meet `condition` (SQL).

    Attributes:
        play_noun: What `plays` counts.
        default_position: Set where players are measured against their own position, and so are ranked within it.
        projection_role: The role whose weekly projection Compare draws beside this rating.
        page: The page that lists it.
    """

    label: str
    table: str
    value: str
    condition: str = "true"
    format: str = EPA
    player_id: str = "player_id"
    plays: str = "plays"
    play_noun: str | None = None
    default_position: str | None = None
    projection_role: str | None = None
    is_season_total: bool = False
    is_team: bool = False
    page: str = "players"


def _build_role_rating(label: str, role: str, play_noun: str, default_position: str | None = None) -> Rating:
    is_team = role.endswith("_defense")
    return Rating(
        *(label, "player_ratings", "rating", f"role = '{role}'"),
        player_id="id",
        play_noun=play_noun,
        default_position=default_position,
        projection_role=None if is_team else role,
        is_team=is_team,
    )


def _build_pass_rating(label: str, table: str, value: str, condition: str, number_format: str = EPA) -> Rating:
    return Rating(
        label, table, value, condition, number_format, plays="passes", play_noun="passes", projection_role="passer"
    )


def _build_projection(label: str, table: str, condition: str, role: str, default_position: str | None = None) -> Rating:
    """A season's projection is that of its latest week."""
    is_latest = f"(season, week) in (select (season, max(week)) from {table} group by season)"
    return Rating(
        *(label, table, "projection", f"{condition} and {is_latest}"),
        play_noun="those of the season so far",
        default_position=default_position,
        projection_role=role,
    )


# fmt: off
RATINGS = {
    "war": Rating("Wins above replacement", "player_war", "war", format=".2f", is_season_total=True),
    "passer": _build_role_rating("Quarterbacks, per dropback", "passer", "dropbacks"),
    "receiver": _build_role_rating("Receivers, per target", "receiver", "targets", "WR"),
    "rusher": _build_role_rating("Rushers, per run", "rusher", "designed runs", "RB"),
    "epa": _build_pass_rating("Passers, EPA per pass", "passer_ratings", "adjusted", "metric = 'epa'"),
    "own_epa": _build_pass_rating("Passers, footy's EPA per pass", "passer_ratings", "adjusted", "metric = 'own_epa'"),
    "wpa": _build_pass_rating("Passers, win probability per pass", "passer_ratings", "adjusted",
                              "metric = 'wpa'", "+.2%"),
    "own_wpa": _build_pass_rating("Passers, footy's win probability per pass", "passer_ratings", "adjusted",
                                  "metric = 'own_wpa'", "+.2%"),
    "completion": _build_pass_rating("Passers, completions over average", "passer_skills", "rating",
                                     "skill = 'completion'", "+.1%"),
    "deep_slope": _build_pass_rating("Passers, EPA gained per 10 air yards", "passer_skills", "rating",
                                     "skill = 'deep_slope'"),
    "projection": _build_projection("Quarterback projections", "passer_projections", "basis = 'dropback'", "passer"),
    "receiver_projection": _build_projection("Receiver projections", "player_projections", "role = 'receiver'",
                                             "receiver", "WR"),
    "rusher_projection": _build_projection("Rusher projections", "player_projections", "role = 'rusher'",
                                           "rusher", "RB"),
    "pass_defense": _build_role_rating("Pass defenses", "pass_defense", "dropbacks"),
    "rush_defense": _build_role_rating("Run defenses", "rush_defense", "designed runs"),
    "closing": Rating("Yards closed over expected", "closing_leaderboard", "rating", format="+.2f",
                      player_id="coalesce(gsis_id, nfl_id::varchar)", default_position="CB", page="defenders"),
    "punting": Rating("Punter rating", "punter_ratings", "rating", plays="punts", page="punting"),
    "kicking": Rating("Kicker rating", "kicker_ratings", "rating", format="+.1%", plays="attempts", page="decisions"),
}
# fmt: on

# Exported where a rating's table has them, and null elsewhere.
_OPTIONAL_COLUMNS = ("week", "raw", "pooled", "passing_war", "receiving_war", "rushing_war", "skill_war")


def get_available_ratings(site: Site) -> dict[str, Rating]:
    """Return those of RATINGS whose table has rows."""
    return {name: rating for name, rating in RATINGS.items() if site.has_rows(rating.table)}


def build_ratings_query(site: Site) -> str:
    """Return SQL for every available rating, with a row for each `measure`, season and player."""
    selects = []
    for name, rating in get_available_ratings(site).items():
        columns = site.connection.table(rating.table).columns
        position = next((column for column in ("position", "position_group") if column in columns), "null")
        optional = ", ".join(
            f"{column if column in columns else 'null'}::double as {column}" for column in _OPTIONAL_COLUMNS
        )
        selects.append(f"""
            select '{name}' as measure, season, {rating.player_id} as player_id, name, team,
                {position}::varchar as position, {rating.plays} as plays, {rating.value} as value, low, high,
                {"rank is not null" if "rank" in columns else "true"} as is_ranked, {optional}
            from {rating.table} where {rating.condition} and {rating.value} is not null
        """)
    return " union all ".join(selects)
