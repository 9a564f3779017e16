"""Teams: offense against defense, and the scouting page."""

from dataclasses import asdict, replace
from typing import Any

from footy_assets.charts.teams import plot_game_by_game, plot_offense_against_defense
from footy_assets.report import scouting
from footy_assets.report.encoding import fetch_columns
from footy_assets.report.fields import COUNT, INTERVAL, NAME, ROW_NUMBER, Field, build_measure_field, describe_fields
from footy_assets.report.filters import SITUATION_FILTERS
from footy_assets.report.measures import EPA, MEASURES, PASS_ZONE_MEASURES, SHARE, Measure
from footy_assets.report.pages.week import list_weeks
from footy_assets.report.site import Site
from footy_assets.stats.scores import Z90

_TEAM_NAME = Field("name", "Team", "link")
_SOURCE_TABLES = ("report_plays", "report_fourth_downs", "season_players", "team_efficiency")
_ALL_MEASURES = (*MEASURES.values(), *PASS_ZONE_MEASURES.values())
# The exported column of each distinct SQL expression that a measure uses. The browser only filters and averages them.
_EXPRESSION_COLUMNS = {
    expression: f"expression_{index}"
    for index, expression in enumerate(dict.fromkeys(e for m in _ALL_MEASURES for e in (m.value, m.condition)))
}
_FILTER_COLUMNS = ", ".join(f'{item.expression} as "{name}"' for name, item in SITUATION_FILTERS.items())


def write_pages(site: Site) -> None:
    weeks = list_weeks(site)
    seasons = sorted(weeks, reverse=True)
    site.write_season_data("teams", seasons, _SOURCE_TABLES, _build_season_data)
    site.write_data("next-games", site.query_records(scouting.NEXT_GAMES_QUERY))
    script_data = {
        "seasons": seasons,
        "weeks": weeks,
        "filters": list(SITUATION_FILTERS.values()),
        "measures": list(map(_export_measure, MEASURES.values())),
        "pass_zones": list(map(_export_measure, PASS_ZONE_MEASURES.values())),
        "sides": scouting.SIDES,
        "fourth_down_calls": scouting.FOURTH_DOWN_CALLS,
        "z90": Z90,
        "tie_tolerance": scouting.TIE_TOLERANCE,
        "min_ranked_plays": scouting.MIN_RANKED_PLAYS,
    }
    context = {"filters": SITUATION_FILTERS.values(), "min_ranked_plays": scouting.MIN_RANKED_PLAYS}
    league_chart = site.build_chart_spec(plot_offense_against_defense())
    site.write_page("teams", script_data | {"chart": league_chart}, tables=_build_league_tables(), **context)
    site.write_page(
        "scouting",
        script_data | {"chart": site.build_chart_spec(plot_game_by_game())},
        tables=_build_scouting_tables(),
        measures=MEASURES.values(),
        **context,
    )


def _export_measure(measure: Measure) -> dict[str, Any]:
    return asdict(measure) | {
        "value": _EXPRESSION_COLUMNS[measure.value],
        "condition": _EXPRESSION_COLUMNS[measure.condition],
        "is_share": measure.format == SHARE,
        "direction": {side: measure.get_rank_direction(side) for side in scouting.SIDES},
    }


def _build_season_data(site: Site, season: int) -> dict[str, Any]:
    expressions = [f"({expression})::double as {column}" for expression, column in _EXPRESSION_COLUMNS.items()]
    expressions += [f"{expression} as {usage}" for usage, expression in scouting.USAGE_PLAYERS.items()]
    snaps = f"""
        select week, posteam, defteam, {_FILTER_COLUMNS}, {", ".join(expressions)} from report_plays
        where season = {season} and {scouting.SNAP_CONDITION} order by game_id, play_order
    """
    queries = {
        "players": f"""
            select player_id, name, position from season_players where season = {season} and player_id in (
                select unnest([receiver_player_id, rusher_player_id]) from report_plays where season = {season}
            ) order by player_id
        """,
        "fourth_downs": f"""
            select week, team, coach, {_FILTER_COLUMNS}, {scouting.FOURTH_DOWN_CALL} as model_call,
                decision = 'go' as is_go, if(grade = 'mistake', wp_lost, 0) as wp_lost
            from {scouting.FOURTH_DOWN_PLAYS} where season = {season} order by game_id, play_order
        """,
        "ratings": f"""
            select team, off_rating + def_rating as net_rating, off_rating, off_low, off_high,
                def_rating, def_low, def_high
            from team_efficiency where season = {season} and season_type = 'REG' and off_rating is not null
            order by net_rating desc, team
        """,
    }
    records = {name: site.query_records(query) for name, query in queries.items()}
    return records | {"snaps": fetch_columns(site.connection.sql(snaps))}


def _build_league_tables() -> dict[str, list[Field]]:
    net = "The offense's EPA per play less the defense's; higher is better."
    allowed = "EPA per run or dropback allowed; lower is better."
    return {
        "efficiency": [
            ROW_NUMBER,
            _TEAM_NAME,
            Field("net_epa", "Net", EPA, net, secondary=True),
            replace(
                build_measure_field("epa_per_play"), name="off_epa", label="Offense", interval=("off_low", "off_high")
            ),
            Field("def_epa", "Defense", EPA, allowed, ("def_low", "def_high"), lower_is_better=True),
            *(build_measure_field(name, secondary=True) for name in ("dropback_epa", "rush_epa", "success_rate")),
        ],
        "ratings": describe_fields(
            "team_ratings",
            ROW_NUMBER,
            _TEAM_NAME,
            Field("net_rating", "Net", EPA, "The two ratings added; higher is better.", secondary=True),
            Field("off_rating", "Offense", EPA, interval=("off_low", "off_high")),
            Field("def_rating", "Defense", EPA, interval=("def_low", "def_high")),
        ),
    }


def _build_scouting_tables() -> dict[str, list[Field]]:
    figure = [
        Field("value", "Team", EPA, interval=INTERVAL),
        Field("rank", "Rank", "rank", lower_is_better=True),
        Field("league", "League", EPA, secondary=True),
        Field("plays", "Plays", COUNT, secondary=True),
    ]
    usage = [Field("share", "Share", ".0%"), Field("epa_per_play", "EPA/play", "+.2f")]
    position = Field("position", "Pos.", secondary=True)
    return {
        "side": [Field("label", "Measure"), *figure],
        "pass_zones": [Field("label", "Target"), *figure],
        "targets": [NAME, position, Field("plays", "Targets", COUNT), *usage],
        "carries": [NAME, position, Field("plays", "Runs", COUNT), *usage],
        "fourth_downs": [
            Field("model_call", "The model said"),
            Field("decisions", "Times", COUNT),
            Field("go_count", "Went", COUNT, secondary=True),
            Field("go_rate", "Go rate", ".0%"),
            Field("league_go_rate", "League", ".0%"),
            Field("wp_lost", "Wins lost", ".2f"),
        ],
    }
