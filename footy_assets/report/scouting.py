"""A team's scouting figures, for `footy scout`. static/scouting-figures.js computes the same in the browser.

Every function needs the views of report/views.py on its connection.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import duckdb

from footy_assets.report.filters import PlayFilter
from footy_assets.report.measures import SHARE, Measure
from footy_assets.stats.scores import Z90
from footy_assets.text import quote_literal
from footy_assets.warehouse.reader import fetch_records

SIDES = {"offense": "posteam", "defense": "defteam"}
SNAP_CONDITION = "(is_dropback or is_designed_run) and epa is not null"
TIE_TOLERANCE = 1e-9  # means this close share a rank, whatever order their plays were summed in
MIN_RANKED_PLAYS = 20  # with fewer, a rank is not displayed
# The player whom a play counts for, in each usage table.
USAGE_PLAYERS = {
    "targets": "if(is_pass, receiver_player_id, null)",
    "carries": "if(is_designed_run, rusher_player_id, null)",
}
FOURTH_DOWN_CALLS = ("go", "toss-up", "kick")
FOURTH_DOWN_CALL = "case when is_toss_up then 'toss-up' when recommendation = 'go' then 'go' else 'kick' end"
FOURTH_DOWN_PLAYS = "report_fourth_downs join report_plays using (season, game_id, play_order)"

# For each team, the first scheduled game after the last one that has plays.
NEXT_GAMES_QUERY = """
    select team, game_id, season, week, gameday, team = home_team as is_home,
        if(is_home, away_team, home_team) as opponent
    from games
    join (select team, max([season, week]) as last_game from team_games group by team)
        on team in (home_team, away_team) and [season, week] > last_game
    qualify row_number() over (partition by team order by season, week) = 1
    order by team
"""


class TeamFigure(NamedTuple):
    """One measure for one team and side, with its 90% interval and its rank among `teams` teams."""

    side: str
    measure: str
    value: float
    low: float
    high: float
    rank: int
    teams: int
    league: float
    plays: int
    is_small_sample: bool


def compute_team_figures(
    connection: duckdb.DuckDBPyConnection,
    team: str,
    play_filter: PlayFilter,
    measures: Iterable[Measure],
    sides: Iterable[str] = SIDES,
) -> list[TeamFigure]:
    """Return `team`'s figure for each of `sides` and `measures` that has plays under `play_filter`.

    The interval is mean ± 1.645 × s / √n, where n is the team's play count and s is the standard deviation of one play
    across the league. The team's own few plays would understate s.
    """
    return list(_iter_team_figures(connection, team, play_filter, list(measures), sides))


def _iter_team_figures(
    connection: duckdb.DuckDBPyConnection,
    team: str,
    play_filter: PlayFilter,
    measures: list[Measure],
    sides: Iterable[str],
) -> Iterator[TeamFigure]:
    values = [f"if({measure.condition}, ({measure.value})::double, null)" for measure in measures]
    aggregates = ", ".join(f"[count({value}), sum({value}), sum({value} ** 2)]" for value in values)
    for side in sides:
        query = f"""
            select {SIDES[side]}, {aggregates} from report_plays
            where {SNAP_CONDITION} and {play_filter.to_sql()} group by all order by 1
        """
        rows = connection.sql(query).fetchall()
        for index, measure in enumerate(measures, start=1):
            totals = {row[0]: row[index] for row in rows if row[index][0]}
            if team in totals:
                yield _compute_figure(totals, team, measure, side)


def _compute_figure(totals: dict[str, list[float]], team: str, measure: Measure, side: str) -> TeamFigure:
    """`totals` has each team's play count, sum and sum of squares."""
    league_count, league_sum, league_squares = map(sum, zip(*totals.values(), strict=True))
    league_mean = league_sum / league_count
    variance = max(league_squares / league_count - league_mean**2, 0)
    means = {code: total / count for code, (count, total, _) in totals.items()}
    value, play_count = means[team], int(totals[team][0])
    margin = Z90 * math.sqrt(variance / play_count)
    minimum, maximum = (0.0, 1.0) if measure.format == SHARE else (-math.inf, math.inf)
    rank = 1 + sum(measure.get_rank_direction(side) * (mean - value) > TIE_TOLERANCE for mean in means.values())
    low, high = max(value - margin, minimum), min(value + margin, maximum)
    is_small_sample = play_count < MIN_RANKED_PLAYS
    return TeamFigure(side, measure.name, value, low, high, rank, len(means), league_mean, play_count, is_small_sample)


def compute_usage(
    connection: duckdb.DuckDBPyConnection, team: str, play_filter: PlayFilter, usage: str
) -> list[dict[str, Any]]:
    """Return each player's share (0 to 1) of `team`'s `usage`, "targets" or "carries", largest first."""
    query = f"""
        select player_id, coalesce(name, player_id) as name, position, plays, plays / sum(plays) over () as share,
            epa_per_play
        from (
            select season, {USAGE_PLAYERS[usage]} as player_id, count(*) as plays, avg(epa) as epa_per_play
            from report_plays where {SNAP_CONDITION} and {play_filter.to_sql()} and posteam = {quote_literal(team)}
            group by all having player_id is not null
        ) left join season_players using (season, player_id)
        order by plays desc, player_id
    """
    return fetch_records(connection, query)


def compute_fourth_down_tendencies(
    connection: duckdb.DuckDBPyConnection, team: str, play_filter: PlayFilter
) -> list[dict[str, Any]]:
    """Return how often `team` went for it, beside the league, for each of the model's calls: go, toss-up and kick.

    The filter on downs does not apply. `wp_lost` is the win probability that mistakes cost; 1 is one win.
    """
    ranges = {name: bounds for name, bounds in play_filter.ranges.items() if name != "downs"}
    is_team = f"team = {quote_literal(team)}"
    query = f"""
        select {FOURTH_DOWN_CALL} as model_call,
            string_agg(distinct coach, ', ' order by coach) filter ({is_team}) as coach,
            count(*) filter ({is_team}) as decisions, count(*) filter ({is_team} and decision = 'go') as go_count,
            go_count / decisions as go_rate, avg((decision = 'go')::int) as league_go_rate,
            coalesce(sum(wp_lost) filter ({is_team} and grade = 'mistake'), 0) as wp_lost
        from {FOURTH_DOWN_PLAYS} where {replace(play_filter, ranges=ranges).to_sql()}
        group by model_call having decisions > 0 order by list_position({list(FOURTH_DOWN_CALLS)}, model_call)
    """
    return fetch_records(connection, query)


def find_next_game(connection: duckdb.DuckDBPyConnection, team: str) -> dict[str, Any] | None:
    """Return `team`'s row of NEXT_GAMES_QUERY, or None if the schedule has no later game."""
    return next((game for game in fetch_records(connection, NEXT_GAMES_QUERY) if game["team"] == team), None)
