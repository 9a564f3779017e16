"""The queries of the Trust page."""

import duckdb
import pandas as pd

from footy_assets.report.pages.trust import COVERAGE_QUERY, RECORDS_QUERY
from footy_assets.stats.scores import Score
from footy_assets.warehouse.reader import fetch_records


def run_query(query, **frames):
    with duckdb.connect() as connection:
        for name, frame in frames.items():
            connection.register(name, frame)
        return fetch_records(connection, query)


def test_model_is_judged_against_its_best_simple_baseline():
    errors = {
        "first": {"rating": 1.0, "raw mean": 2.0, "league mean": 0.9, "nflverse": 0.1},
        "second": {"rating": 1.0, "raw mean": 1.5, "league mean": 3.0, "nflverse": 0.1},
    }
    scores = [
        Score("ratings", variant, "rmse", split, value, 10, "raw mean" if variant == "rating" else None)
        for split, values in errors.items()
        for variant, value in values.items()
    ]
    scores += [Score("ratings", "noise floor", "rmse", "second", 0.5, 10, None, "neither")]
    [record] = run_query(RECORDS_QUERY, model_scores=pd.DataFrame(scores))
    assert (record["record"], record["baseline"]) == ("1 of 2", "league mean; raw mean")


def test_season_with_missing_games_is_not_complete_and_lists_them_all():
    missing_ids = [f"2023_18_{index:02}" for index in range(40)]
    seasons = pd.DataFrame({"season": [2022, 2023, 2024], "games_held": [285, 245, 32], "games_played": [285, 285, 32]})
    rows = run_query(
        COVERAGE_QUERY,
        season_coverage=seasons.assign(last_week=1, last_gameday="", is_complete=[True, True, False]),
        game_coverage=pd.DataFrame({"season": 2023, "game_id": missing_ids, "has_result": True, "has_plays": False}),
        rejected_plays=pd.DataFrame({"season": [2022]}),
    )
    assert [row["status"] for row in rows] == ["In progress", "40 games missing", "Complete"]
    assert rows[1]["missing_games"].split(", ") == missing_ids
