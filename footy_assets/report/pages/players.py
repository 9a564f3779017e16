"""Players, with the leaderboards, and Compare, with one or two players' seasons."""

from dataclasses import asdict
from functools import partial
from typing import Any

from footy_assets.charts.careers import plot_projection_by_week, plot_rating_by_season
from footy_assets.charts.ratings import plot_shrinkage
from footy_assets.report.fields import COUNT, INTERVAL, NAME, ROW_NUMBER, Field, describe_fields
from footy_assets.report.measures import EPA
from footy_assets.report.ratings import RATINGS, Rating, build_ratings_query, get_available_ratings
from footy_assets.report.site import Site
from footy_assets.stats.scores import Z90

_TEAM = Field("team", "Team", "team", secondary=True)
_POSITION = Field("position", "Pos.", secondary=True)
_PLAYS = Field("plays", "Plays", COUNT, secondary=True)
# Each table of projections, with the SQL for its rows' role and the rows to use.
_PROJECTION_SOURCES = {"passer_projections": ("'passer'", "basis = 'dropback'"), "player_projections": ("role", "true")}


def write_pages(site: Site) -> None:
    ratings = get_available_ratings(site)
    seasons = _list_seasons(site, [rating.table for rating in ratings.values()])
    projected_seasons = _list_seasons(site, list(_PROJECTION_SOURCES))
    if ratings:
        query = build_ratings_query(site)
        tables = dict.fromkeys(rating.table for rating in RATINGS.values())
        site.write_season_data("ratings", seasons, tables, partial(_build_rating_data, query))
        site.write_season_data("projections", projected_seasons, _PROJECTION_SOURCES, _build_projection_data)
        site.write_season_data("shrinkage", seasons, ["passer_ratings"], _build_shrinkage_chart)
        site.write_data("people", _build_people_data(site, query))
    script_data: dict[str, Any] = {"ratings": {name: _export_rating(rating) for name, rating in ratings.items()}}

    listed_seasons = _list_seasons(site, [rating.table for rating in ratings.values() if rating.page == "players"])
    default_season = next(iter(site.list_seasons("player_ratings")), None)
    site.write_page(
        "players",
        script_data | {"seasons": listed_seasons, "default_season": default_season},
        tables=_build_leaderboard_tables(),
        has_data=bool(listed_seasons),
    )

    charts = {"seasons": plot_rating_by_season(), "projection": plot_projection_by_week()}
    script_data |= {
        "seasons": seasons,
        "projected_seasons": projected_seasons,
        "partial_seasons": _list_partial_seasons(site),
        "charts": {name: site.build_chart_spec(chart) for name, chart in charts.items()},
        "z90": Z90,
    }
    fields = [Field("season", "Season", ".0f"), Field("name", "Player"), _TEAM, _PLAYS]
    fields += [Field("value", "Rating", EPA, interval=INTERVAL)]
    site.write_page("compare", script_data, fields=fields, has_data=bool(ratings))


def _list_seasons(site: Site, tables: list[str]) -> list[int]:
    return sorted({season for table in tables for season in site.list_seasons(table)}, reverse=True)


def _list_partial_seasons(site: Site) -> list[int]:
    """Return the seasons that lack the plays of more than a twentieth of their regular-season games."""
    query = """
        select season from game_coverage where game_type = 'REG' group by season having avg(has_plays::int) < 0.95
        order by season
    """
    return [season for (season,) in site.connection.sql(query).fetchall()]


def _export_rating(rating: Rating) -> dict[str, Any]:
    [field] = describe_fields(rating.table, Field(rating.value, "Rating", rating.format))
    return asdict(rating) | {"description": field.description}


def _build_rating_data(query: str, site: Site, season: int) -> dict[str, Any]:
    return site.query_records(
        f"from ({query}) where season = {season} order by measure, is_ranked desc, value desc, player_id"
    )


def _build_people_data(site: Site, query: str) -> dict[str, Any]:
    """Ordered by last season with plays and then by plays, which is the order of Compare's suggestions."""
    team_measures = [name for name, rating in RATINGS.items() if rating.is_team]
    return site.query_records(f"""
        select player_id, coalesce(last(name order by season, measure), player_id) as name,
            last(team order by season, measure) as team, min(season) as first_season, max(season) as last_season
        from ({query}) where measure not in {team_measures} group by player_id
        order by max([season, plays]) filter (plays > 0) desc nulls last, player_id
    """)


def _build_projection_data(site: Site, season: int) -> dict[str, Any]:
    query = " union all ".join(
        f"select {role} as role, player_id, week, projection, low, high from {table} "
        f"where season = {season} and {condition}"
        for table, (role, condition) in _PROJECTION_SOURCES.items()
        if site.has_rows(table)
    )
    return site.query_records(f"{query} order by role, player_id, week")


def _build_shrinkage_chart(site: Site, season: int) -> dict[str, Any] | None:
    ratings = site.connection.sql(f"from passer_ratings where season = {season} and metric = 'epa' order by all").df()
    return site.build_chart_spec(plot_shrinkage(ratings)) if len(ratings) else None


def _build_leaderboard_tables() -> dict[str, list[Field]]:
    war_parts = {
        "passing_war": "Passing",
        "receiving_war": "Receiving",
        "rushing_war": "Rushing",
        "skill_war": "Skill",
    }
    leading = (ROW_NUMBER, NAME, _TEAM)
    raw = Field("raw", "Raw", EPA, "The plain mean, before any pooling or adjustment.", secondary=True)
    pooled = Field("pooled", "Pooled", EPA, "The mean, pulled toward the league's but not adjusted.", secondary=True)
    return {
        "war": describe_fields(
            "player_war",
            *(*leading, _POSITION, _PLAYS),
            Field("war", "WAR", ".2f", interval=INTERVAL),
            *(Field(name, label, ".2f", secondary=True) for name, label in war_parts.items()),
        ),
        "passers": [*leading, _PLAYS, raw, pooled, Field("adjusted", "Adjusted", EPA, interval=INTERVAL)],
        "roles": [*leading, _POSITION, _PLAYS, raw, Field("rating", "Rating", EPA, interval=INTERVAL)],
        "projections": [*leading, _POSITION, _PLAYS, Field("projection", "Projection", EPA, interval=INTERVAL)],
    }
