"""Trust: scores beside baselines, calibration, coverage, failed checks, and whole tables to download."""

from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from footy_assets.charts.ep import plot_outcome_calibration, plot_points_calibration
from footy_assets.charts.wp import plot_wp_calibration
from footy_assets.report.encoding import DECIMALS
from footy_assets.report.fields import COUNT, Field, describe_fields
from footy_assets.report.site import Site
from footy_assets.storage.store import UNPARTITIONED, ArtifactStore
from footy_assets.tables.catalog import get_published_tables
from footy_assets.tables.schema import Table
from footy_assets.text import escape_spreadsheet_formula, quote_identifier

DOWNLOAD_TABLES = (
    *("team_efficiency", "passer_ratings", "player_ratings", "player_war", "coach_decisions", "kicker_ratings"),
    *("closing_leaderboard", "punter_ratings", "punt_aims", "model_scores"),
)
# Each table's charts, by the id of their element.
_CALIBRATION_CHARTS: dict[str, dict[str, Callable[[pd.DataFrame], Any]]] = {
    "ep_calibration": {"points": plot_points_calibration, "outcomes": plot_outcome_calibration},
    "wp_calibration": {"win-probability": plot_wp_calibration},
}
_NORMALLY_EMPTY = ("rejected_plays", "repaired_plays")
# A description covers every metric whose name starts with its key.
METRIC_DESCRIPTIONS = {
    "brier": "The mean squared miss of a probability; lower is better.",
    "bias": "The mean prediction less the mean outcome, on the rows that it names; near 0 is best.",
    "log_loss": "How surprised the model was by what happened; lower is better.",
    "rmse": "The typical miss, with big misses counting extra; lower is better.",
    "mae": "The average miss; lower is better.",
    "r_squared": "As r2: the share of the variation that the model explains; higher is better.",
    "r2": "The share of the variation that the model explains; higher is better.",
    "correlation": "How well one figure tracks another, from -1 to 1; higher is better.",
    "coverage_90": "How often the 90% interval held the outcome; near 0.9 is best.",
    "split_half_reliability": "How well a rating from half the games matches one from the rest; higher is better.",
    "correlation_with_start_distance": "How far a rating follows where a defender began; near 0 is best.",
    "correlation_with_flight_time": "How far a rating follows the ball's time in the air; near 0 is best.",
    "error_correlation_with_flight_time": "How far a model's misses follow the flight time; near 0 is best.",
    "se_of_gap": "The standard error of the gap between a method and its baseline; a smaller gap may be chance.",
    "wpa_per_epa": "Win probability that comes with each expected point; a plain figure.",
    "mean_epa": "The average EPA; the simulated one should be near the real one.",
    "bias_in_standard_errors": "Simulated less real, in standard errors; between -2 and 2 is good.",
    "energy_score": "How far simulated positions fell from the real ones; lower is better.",
}

# The candidates are a row's declared baseline and every other baseline of its model, metric and split. Another
# project's model is not a simple baseline, so it is chosen only where there is no other candidate.
SCORES_QUERY = """
    select s.model, s.variant, s.metric, s.split, s.n, s.better, s.value,
        b.variant as baseline, b.value as baseline_value,
        case
            when b.value is null or s.better = 'neither' then null
            when s.value = b.value then 'level'
            when (s.value > b.value) = (s.better = 'higher') then 'better'
            else 'worse'
        end as verdict
    from model_scores s
    left join model_scores b on (b.model, b.metric, b.split) = (s.model, s.metric, s.split) and s.baseline is not null
        and (b.variant = s.baseline or (b.baseline is null and b.better = s.better and s.better != 'neither'))
    qualify row_number() over (
        partition by s.model, s.variant, s.metric, s.split
        order by regexp_matches(b.variant, 'nflverse|nflfastr|nfl4th', 'i'), if(s.better = 'higher', -b.value, b.value),
            b.variant
    ) = 1
    order by s.model, s.split desc, s.metric, s.baseline is null, s.variant
"""
RECORDS_QUERY = f"""
    select model, variant, string_agg(distinct baseline, '; ' order by baseline) as baseline,
        count(*) filter (verdict = 'better') as win_count, count(*) as score_count,
        win_count || ' of ' || score_count as record,
        case when win_count = score_count then 'better' when 2 * win_count > score_count then 'warning' else 'worse' end
            as tone
    from ({SCORES_QUERY}) where verdict is not null group by model, variant
    order by win_count / score_count, model, variant
"""
COVERAGE_QUERY = """
    select season, games_held, games_played, last_week, last_gameday, missing_games,
        games_played - games_held as missing_count,
        case
            when missing_count > 0 then missing_count || if(missing_count = 1, ' game', ' games') || ' missing'
            when is_complete then 'Complete'
            else 'In progress'
        end as status,
        case when missing_count > 0 then 'worse' when is_complete then 'better' end as tone,
        (select count(*) from rejected_plays r where r.season = c.season) as rejected
    from season_coverage c left join (
        select season, string_agg(game_id, ', ' order by game_id) as missing_games
        from game_coverage where has_result and not has_plays group by season
    ) using (season)
    order by season desc
"""
_REJECTED_QUERY = """
    select season, source, reason, count(*) as plays from rejected_plays group by all order by 1 desc, 2, 3
"""


class Problem(NamedTuple):
    """A failed build of a partition, or a warning about a stored one."""

    asset: str
    partition_key: str
    message: str

    @property
    def location(self) -> str:
        return self.asset if self.partition_key == UNPARTITIONED else f"{self.partition_key}, {self.asset}"


def _list_failures(store: ArtifactStore) -> list[Problem]:
    """Failure times are omitted, so that the same failure on another night changes no page."""
    return [
        Problem(failure.asset, failure.partition_key, failure.message)
        for failure in store.list_failures()
        if failure.asset != "report"
    ]


def _list_warnings(store: ArtifactStore) -> list[Problem]:
    """Return the failed non-blocking checks, latest season first."""
    warnings = [
        Problem(manifest.asset, manifest.partition_key, result.message or result.check)
        for manifest in store.list_manifests()
        for result in manifest.check_results
        if not result.passed
    ]
    return sorted(warnings, key=lambda warning: warning.partition_key, reverse=True)


def write_pages(site: Site) -> None:
    queries = {
        "scores": SCORES_QUERY,
        "records": RECORDS_QUERY,
        "coverage": COVERAGE_QUERY,
        "rejected": _REJECTED_QUERY,
    }
    site.write_data("trust", {name: site.query_records(query) for name, query in queries.items()})
    calibrations = {
        name: site.connection.sql(f"from {name} order by all").df()
        for name in _CALIBRATION_CHARTS
        if site.has_rows(name)
    }
    site.write_cached_data("calibration", lambda: _build_calibration_charts(site, calibrations), calibrations)
    tables = get_published_tables()
    downloads = [tables[name] for name in DOWNLOAD_TABLES if site.has_rows(name)]
    for table in downloads:
        _write_csv(site, table)
    scored_metrics = {metric for (metric,) in site.connection.sql("select metric from model_scores").fetchall()}
    site.write_page(
        "trust",
        tables=_build_tables(),
        metrics={
            name: text for name, text in METRIC_DESCRIPTIONS.items() if any(m.startswith(name) for m in scored_metrics)
        },
        failures=_list_failures(site.home.store),
        warnings=_list_warnings(site.home.store),
        empty_tables=[
            table for name, table in tables.items() if name not in _NORMALLY_EMPTY and not site.has_rows(name)
        ],
        calibrated_tables=list(calibrations),
        downloads=downloads,
        build_date=date.today(),
    )


def _build_calibration_charts(site: Site, calibrations: dict[str, pd.DataFrame]) -> dict[str, Any]:
    return {
        element_id: site.build_chart_spec(plot(calibration))
        for table, calibration in calibrations.items()
        for element_id, plot in _CALIBRATION_CHARTS[table].items()
    }


def _write_csv(site: Site, table: Table) -> None:
    label = ", 'simulated' as data" if site.home.simulated else ""
    order = ", ".join(map(quote_identifier, table.key))
    rows = site.connection.sql(f"select *{label} from {table.name} order by {order}").df()
    for column in rows.select_dtypes(object):
        escaped = {text: escape_spreadsheet_formula(text) for text in rows[column].dropna().unique()}
        rows[column] = rows[column].map(escaped)
    site.connection.from_df(rows.round(DECIMALS)).write_csv(str(site.create_path(f"csv/{table.name}.csv")))


def _build_tables() -> dict[str, list[Field]]:
    season, model, method = (
        Field("season", "Season", ".0f"),
        Field("model", "Model", "identifier"),
        Field("variant", "Method", "identifier"),
    )
    return {
        "records": [
            model,
            method,
            Field("baseline", "Best baseline", secondary=True),
            Field("record", "Better in", "verdict"),
        ],
        "scores": describe_fields(
            "model_scores",
            *(
                model,
                method,
                Field("metric", "Metric", "identifier"),
                Field("split", "Scored on", "prose", secondary=True),
            ),
            *(Field("n", "Rows", COUNT, secondary=True), Field("better", "Good is", secondary=True)),
            *(Field("value", "Score", ".4f"), Field("baseline", "Best baseline", secondary=True)),
            *(Field("baseline_value", "Its score", ".4f", secondary=True), Field("verdict", "Against it", "verdict")),
        ),
        "coverage": [
            season,
            Field("status", "Status", "verdict"),
            Field("games_held", "Loaded", COUNT, "Games whose plays footy has."),
            Field("games_played", "Played", COUNT, "Games with a result on the schedule."),
            Field("last_week", "Last week", COUNT, secondary=True),
            Field("last_gameday", "Last game", secondary=True),
            Field("rejected", "Set aside", COUNT, "Plays that could not be used; fewer is better.", secondary=True),
        ],
        "rejected": [
            *(season, Field("source", "Source", secondary=True)),
            *(Field("reason", "Reason", "prose"), Field("plays", "Plays", COUNT)),
        ],
    }
