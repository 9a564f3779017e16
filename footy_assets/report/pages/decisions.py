"""Decisions: the fourth-down calculator and card, the two-point chart, and coaches' and kickers' leaderboards."""

from functools import cache, lru_cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from footy_assets.api.decisions import load_decision_models
from footy_assets.decisions import grid, outcomes
from footy_assets.decisions.models import DecisionModels
from footy_assets.field.yard_lines import describe_yardline
from footy_assets.kicking import model as field_goal_model
from footy_assets.report.encoding import encode_binary_script
from footy_assets.report.fields import COUNT, INTERVAL, NAME, ROW_NUMBER, Field, describe_fields
from footy_assets.report.site import Site
from footy_assets.wp import model as wp_model

RECOMMENDATIONS = ("go", "field_goal", "punt", "kick")
# A grid is exported as 16-bit integers: each column is multiplied by its scale, which keeps every displayed digit.
_COMMON_SCALES = {"score_differential": 1, "recommendation": 1, "is_toss_up": 1, "confidence": 100, "go_boost": 10}
_FOURTH_DOWN_SCALES = _COMMON_SCALES | {"yardline_100": 1, "ydstogo": 1}
_FOURTH_DOWN_SCALES |= dict.fromkeys(("go_wp", "fg_wp", "punt_wp", "first_down_prob", "fg_make_prob"), 1000)
_TIMEOUT_COLUMNS = ["posteam_timeouts_remaining", "defteam_timeouts_remaining"]
_TWO_POINT_SCALES = (
    _COMMON_SCALES | dict.fromkeys(["clock_index", *_TIMEOUT_COLUMNS], 1) | {"go_wp": 1000, "kick_wp": 1000}
)
_MISSING = -10_000  # stands for NaN; below every scaled value
_MODEL_FILES = {
    "wp_model": wp_model.MODEL_FILE,
    "field_goal_model": field_goal_model.MODEL_FILE,
    "decision_model": outcomes.MODEL_FILE,
}


def write_pages(site: Site) -> None:
    has_grid = all(_list_model_digests(site))
    tables = ("coach_decisions", "kicker_ratings")
    seasons = sorted({season for table in tables for season in site.list_seasons(table)}, reverse=True)
    site.write_season_data("decision-leaders", seasons, tables, _build_leaderboard_data)
    script_data = {
        "seasons": seasons,
        "clock_points": [point._asdict() for point in grid.CLOCK_POINTS],
        "leads": grid.LEADS,
        "yardlines": [[yardline, describe_yardline(yardline)] for yardline in reversed(grid.YARDLINES)],
        "distances": grid.DISTANCES,
        "recommendations": RECOMMENDATIONS,
        "scales": {"fourth_down": list(_FOURTH_DOWN_SCALES.items()), "two_point": list(_TWO_POINT_SCALES.items())},
        "missing": _MISSING,
    }
    site.write_page("decisions", script_data, has_grid=has_grid, tables=_build_tables() if seasons else None)


def _list_model_digests(site: Site) -> list[str | None]:
    manifests = {name: site.home.store.get_manifest(name) for name in _MODEL_FILES}
    return [manifest.digests.get(_MODEL_FILES[name]) if manifest else None for name, manifest in manifests.items()]


def write_grids(site: Site) -> None:
    """Write a file for each clock point and pair of timeout counts, so that a page loads only the one it shows."""
    if not all(model_digests := _list_model_digests(site)):
        return
    get_models = cache(partial(load_decision_models, site.home.store))

    @lru_cache(maxsize=1)
    def compute_pieces(point: grid.ClockPoint) -> dict[Any, pd.DataFrame]:
        return dict(iter(grid.compute_fourth_down_grid(get_models(), point).groupby(_TIMEOUT_COLUMNS)))

    def encode_piece(name: str, point: grid.ClockPoint, timeouts: tuple[int, ...]) -> str:
        return encode_binary_script(name, _pack_grid(compute_pieces(point)[timeouts], _FOURTH_DOWN_SCALES))

    for point in grid.CLOCK_POINTS:
        for timeouts in product(point.timeout_counts, repeat=2):
            name = "fourth-down-q{}-{}-{}-{}".format(point.quarter, point.seconds, *timeouts)
            site.write_cached_script(f"data/{name}.js", partial(encode_piece, name, point, timeouts), model_digests)
    site.write_cached_script("data/two-point.js", lambda: _encode_two_point_grid(get_models()), model_digests)


def _encode_two_point_grid(models: DecisionModels) -> str:
    frames = [
        grid.compute_two_point_grid(models, point).assign(clock_index=index)
        for index, point in enumerate(grid.CLOCK_POINTS)
    ]
    return encode_binary_script("two-point", _pack_grid(pd.concat(frames), _TWO_POINT_SCALES))


def _pack_grid(rows: pd.DataFrame, scales: dict[str, int]) -> bytes:
    """Return the columns in `scales`, one after another, as differences of little-endian 16-bit integers.

    Neighboring states have close values, so their differences compress several times better than the values.
    """
    rows = rows.assign(recommendation=pd.Categorical(rows.recommendation, RECOMMENDATIONS).codes)
    values = np.concatenate([np.rint(rows[name].to_numpy(float) * scale) for name, scale in scales.items()])
    return np.diff(np.nan_to_num(values, nan=_MISSING), prepend=0).astype("<i2").tobytes()


def _build_leaderboard_data(site: Site, season: int) -> dict[str, Any]:
    queries = {
        "coach_decisions": f"from coach_decisions where season = {season} order by wp_lost_per_game, team, coach",
        "kicker_ratings": f"""
            select *, rank as row_number from kicker_ratings where season = {season}
            order by rank nulls last, rating desc, player_id
        """,
    }
    return {table: site.query_records(query) if site.has_rows(table) else [] for table, query in queries.items()}


def _build_tables() -> dict[str, list[Field]]:
    team = Field("team", "Team", "team", secondary=True)
    lost_per_game = "Win probability that his mistakes cost in an average game; lower is better."
    followed = "How often he chose a recommendation that was not a toss-up; higher is better."
    return {
        "coaches": describe_fields(
            "coach_decisions",
            *(ROW_NUMBER, Field("coach", "Coach"), team),
            Field("decisions", "Decisions", COUNT, secondary=True),
            Field("mistakes", "Mistakes", COUNT, secondary=True),
            Field("followed_share", "Followed", ".0%", followed, secondary=True),
            Field("go_followed_share", "Went when told", ".0%", "The same, for recommendations to go.", secondary=True),
            Field("wp_lost", "Wins lost", ".2f", lower_is_better=True, secondary=True),
            Field(
                *("wp_lost_per_game", "Lost per game", ".1%", lost_per_game),
                interval=("wp_lost_per_game_low", "wp_lost_per_game_high"),
                lower_is_better=True,
            ),
        ),
        "kickers": describe_fields(
            "kicker_ratings",
            *(ROW_NUMBER, NAME, team),
            Field("attempts", "Attempts", COUNT, secondary=True),
            Field("made", "Made", COUNT, secondary=True),
            Field("expected", "Expected", ".1f", secondary=True),
            Field("raw", "Raw", "+.1%", secondary=True),
            Field("rating", "Rating", "+.1%", interval=INTERVAL),
        ),
    }
