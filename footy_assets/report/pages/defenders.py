"""Defenders: closing ratings by position, and each defender's effects, splits and plays."""

from dataclasses import replace
from typing import Any

import pandas as pd

from footy_assets.charts.closing import plot_profile
from footy_assets.closing.arrival import ARRIVAL_RADIUS
from footy_assets.closing.explanation import Explanation
from footy_assets.report.encoding import fetch_columns
from footy_assets.report.fields import COUNT, INTERVAL, NAME, ROW_NUMBER, Field, describe_fields
from footy_assets.report.site import Site

EXTREME_PLAY_COUNT = 2  # each defender's best plays, and as many of his worst
_NEAR_BALL_YARDS = 3
_YARDS = "+.2f"
_CTVE = "How much later than expected he reached the ball, in percent, pooled toward his group. Lower is better."


def write_pages(site: Site) -> None:
    seasons = site.list_seasons("closing_leaderboard")
    if seasons:
        tables = ("closing_leaderboard", "closing_splits", "closing_profile_splits")
        site.write_season_data("defenders", seasons, tables, _build_leaderboard_data)
        site.write_season_data("defender-plays", seasons, ("closing_plays", "flight_frames"), _build_play_data)
    script_data = {"seasons": seasons, "extreme_play_count": EXTREME_PLAY_COUNT, "arrival_radius": ARRIVAL_RADIUS}
    site.write_page("defenders", script_data, tables=_build_tables(), has_data=bool(seasons))


def _build_leaderboard_data(site: Site, season: int) -> dict[str, Any]:
    queries = {
        "leaders": f"""
            select nfl_id, coalesce(gsis_id, nfl_id::varchar) as player_id, coalesce(name, nfl_id::varchar) as name,
                team, position_group, qualified, rank as row_number, plays, rating, low, high,
                ctve_rating, ctve_low, ctve_high, reaction_effect, speed_effect, path_effect,
                yards_closed_over_expected, reaction_score, speed, excess_pct, profile
            from closing_leaderboard where season = {season} order by qualified desc, rating desc nulls last, nfl_id
        """,
        "splits": f"""
            select nfl_id, split, value, plays, raw, rating, low, high from closing_splits
            where season = {season} order by nfl_id, split, plays desc, value
        """,
    }
    if site.has_rows("closing_profile_splits"):
        queries["profile_splits"] = f"""
            from closing_profile_splits where season = {season}
            order by position_group, difference_low desc nulls last, profile, split, value
        """
    leaderboard = site.connection.sql(f"from closing_leaderboard where season = {season} order by nfl_id").df()
    groups = leaderboard.position_group.dropna().unique()
    charts = {group: site.build_chart_spec(plot_profile(leaderboard, group)) for group in groups}
    return {name: site.query_records(query) for name, query in queries.items()} | {"charts": charts}


def _build_play_data(site: Site, season: int) -> dict[str, Any]:
    """Select each defender's best and worst plays, preferring those on which closing mattered.

    It mattered if the receiver got near the landing spot, and the defender did or was expected to.
    """
    catchable_plays = f"""
        select old_game_id, play_id from closing_plays join flight_frames using (old_game_id, play_id)
        where closing_plays.season = {season} and not is_defender
            and (x - ball_x) ** 2 + (y - ball_y) ** 2 < {_NEAR_BALL_YARDS} ** 2
    """
    flights_query = f"""
        select *, gain >= 0 as is_best,
            (old_game_id, play_id) in (select (old_game_id, play_id) from ({catchable_plays}))
                and end_distance + least(gain, 0) < {_NEAR_BALL_YARDS} as is_contested
        from (select *, yards_closed_over_expected as gain from closing_plays where season = {season})
        where position_group is not null and gain is not null
        qualify row_number() over (
            partition by nfl_id, is_best order by is_contested desc, abs(gain) desc, old_game_id, play_id
        ) <= {EXTREME_PLAY_COUNT}
        order by is_contested desc, abs(gain) desc, old_game_id, play_id, nfl_id
    """
    flights = site.connection.sql(flights_query).df()
    no_frames, no_means = pd.DataFrame(), pd.Series()
    sentences = [Explanation(flight, no_frames, no_means, []).sentence for _, flight in flights.iterrows()]
    flights = flights.assign(sentence=pd.Series(sentences, dtype=str))
    columns = """
        old_game_id, play_id, nfl_id, name, team, position_group, week, gain, is_best, sentence, description,
        ball_x, ball_y, reaction_effect, speed_effect, path_effect
    """
    paths_query = f"""
        select old_game_id, play_id, nfl_id, is_defender,
            string_agg(round(x, 1) || ',' || round(y, 1), ' ' order by frame_id) as points
        from flight_frames semi join ({flights_query}) using (old_game_id, play_id) group by all order by all
    """
    return {
        "flights": {"$columns": fetch_columns(site.connection.from_df(flights).select(columns))},
        "paths": site.query_records(paths_query),
    }


def _build_tables() -> dict[str, list[Field]]:
    passes = Field("plays", "Passes", COUNT, "Tracked passes on which he was in coverage.", secondary=True)
    rating = Field("rating", "Yards closed", _YARDS, interval=INTERVAL)
    return {
        "leaders": describe_fields(
            "closing_leaderboard",
            *(ROW_NUMBER, NAME, Field("team", "Team", "team", secondary=True), passes, rating),
            Field(
                "ctve_rating", "CTvE %", "+.1f", _CTVE, ("ctve_low", "ctve_high"), lower_is_better=True, secondary=True
            ),
            Field("profile", "Profile", "prose", secondary=True),
        ),
        "factors": describe_fields(
            "closing_plays",
            NAME,
            Field("reaction_effect", "Reaction", _YARDS),
            Field("speed_effect", "Speed", _YARDS),
            Field("path_effect", "Path", _YARDS),
            Field("yards_closed_over_expected", "Total", _YARDS, "The three effects added, before pooling."),
        ),
        "splits": describe_fields(
            "closing_splits",
            *(Field("split", "By", secondary=True), Field("value", "Kind of pass"), replace(passes, secondary=False)),
            *(Field("raw", "Raw", _YARDS, secondary=True), rating),
        ),
        "profile_splits": describe_fields(
            "closing_profile_splits",
            *(Field("profile", "Profile"), Field("split", "By", secondary=True), Field("value", "Kind of pass")),
            Field("plays", "Passes", COUNT, secondary=True),
            Field("difference", "Difference", _YARDS, interval=("difference_low", "difference_high")),
        ),
    }
