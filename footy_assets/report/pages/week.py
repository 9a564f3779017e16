"""This week, with a card for each game, and the page that reviews one game."""

from typing import Any

from footy_assets.charts.teams import plot_win_probability
from footy_assets.report.fields import COUNT, NAME, TEAM, Field, build_measure_field
from footy_assets.report.game_margin import summarize_games
from footy_assets.report.game_queries import build_biggest_plays_query
from footy_assets.report.game_review import build_section_queries
from footy_assets.report.site import Site

CARD_PLAY_COUNT = 3
_ROUND_NAMES = {"WC": "Wild card", "DIV": "Divisional round", "CON": "Conference finals", "SB": "Super Bowl"}
_GAME_TABLES = ("report_plays", "report_win_probabilities", "season_players", "game_coverage", "games")


def write_pages(site: Site) -> None:
    weeks = list_weeks(site)
    seasons = sorted(weeks, reverse=True)
    site.write_season_data("week", seasons, (*_GAME_TABLES, "team_games", "passer_games"), _build_week_data)
    site.write_season_data("games", seasons, (*_GAME_TABLES, "report_fourth_downs", "report_tries"), _build_game_data)
    script_data = {"seasons": seasons, "weeks": weeks}
    site.write_page("index", script_data, tables=_build_week_tables())
    chart = site.build_chart_spec(plot_win_probability())
    site.write_page("game", script_data | {"chart": chart}, tables=_build_game_tables())


def list_weeks(site: Site) -> dict[int, list[dict[str, object]]]:
    """Return the weeks that have plays, by season, each with its number, name and whether it is a regular week."""
    query = """
        select g.season, g.week, min(g.season_type), min(c.game_type)
        from team_games g left join game_coverage c using (game_id) group by all order by all
    """
    weeks: dict[int, list[dict[str, object]]] = {}
    for season, week, season_type, game_type in site.connection.sql(query).fetchall():
        name = _ROUND_NAMES.get(game_type, f"Week {week}")
        weeks.setdefault(season, []).append({"week": week, "name": name, "is_regular": season_type == "REG"})
    return weeks


def _build_week_data(site: Site, season: int) -> dict[str, Any]:
    condition = f"season = {season}"
    queries = {
        "offenses": f"""
            select game_id, team, opponent, plays, epa_per_play, success_rate, dropback_epa, rush_epa
            from team_games where {condition} order by epa_per_play desc, game_id, team
        """,
        "passers": f"""
            select game_id, player_id, name, team, plays, plays * epa_per_play as total_epa, epa_per_play,
                success_rate, cpoe
            from passer_games where {condition} order by total_epa desc, game_id, player_id
        """,
        "plays": build_biggest_plays_query(condition, CARD_PLAY_COUNT),
        "missing_games": f"select week, game_id from game_coverage where {condition} and has_result and not has_plays",
    }
    games = summarize_games(site.connection, condition)
    return {"games": games} | {name: site.query_records(query) for name, query in queries.items()}


def _build_game_data(site: Site, season: int) -> dict[str, Any]:
    return {name: site.query_records(query) for name, query in build_section_queries(f"season = {season}").items()}


def _build_week_tables() -> dict[str, list[Field]]:
    return {
        "offenses": [
            TEAM,
            Field("opponent", "Against", secondary=True),
            Field("plays", "Plays", COUNT, secondary=True),
            *map(build_measure_field, ("epa_per_play", "success_rate")),
            *(build_measure_field(name, secondary=True) for name in ("dropback_epa", "rush_epa")),
        ],
        "passers": [
            NAME,
            Field("team", "Team", "team", secondary=True),
            Field("plays", "Dropbacks", COUNT, secondary=True),
            Field("total_epa", "Total EPA", "+.1f", "Expected points added by all his dropbacks; higher is better."),
            build_measure_field("epa_per_play"),
            *(build_measure_field(name, secondary=True) for name in ("success_rate", "cpoe")),
        ],
        "plays": _build_play_fields(),
    }


def _build_play_fields() -> list[Field]:
    return [
        Field("team", "For", "team"),
        Field("swing", "Win prob.", "+.0%", "What that team gained, by footy's model of two even teams."),
        Field("points", "EPA", "+.1f", "The expected points that it gained.", secondary=True),
        Field("description", "Play", "play"),
    ]


def _build_game_tables() -> dict[str, list[Field]]:
    player = [NAME, TEAM]
    outcome = [
        Field("yards", "Yards", COUNT),
        Field("touchdowns", "TD", COUNT, secondary=True),
        Field("epa", "EPA", "+.1f"),
        Field("success_rate", "Success", ".0%", secondary=True),
    ]
    return {
        "plays": _build_play_fields(),
        "decisions": [
            TEAM,
            Field("description", "Decision", "play"),
            Field("grade", "Grade", "verdict"),
            Field(
                "wp_lost",
                "Cost",
                ".1%",
                "Win probability of the best option less that of the chosen one.",
                secondary=True,
            ),
            Field(
                "confidence", "Confidence", ".0%", "How often refitted models agree on the best option.", secondary=True
            ),
        ],
        "passer": [
            *player,
            Field("plays", "Dropbacks", COUNT, secondary=True),
            Field("completions", "Complete", COUNT, secondary=True),
            Field("passes", "Passes", COUNT, secondary=True),
            Field("interceptions", "INT", COUNT),
            *outcome,
            Field("cpoe", "CPOE", "+.1f", secondary=True),
        ],
        "receiver": [
            *player,
            Field("plays", "Targets", COUNT),
            Field("completions", "Caught", COUNT, secondary=True),
            *outcome,
        ],
        "rusher": [*player, Field("plays", "Runs", COUNT), *outcome],
        "drives": [
            TEAM,
            Field("clock", "Start"),
            Field("start", "At"),
            Field("plays", "Plays", COUNT, secondary=True),
            Field("yards", "Yards", COUNT),
            Field("epa", "EPA", "+.1f", secondary=True),
            Field("result", "Result"),
        ],
    }
