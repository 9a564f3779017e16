"""Charts of passer ratings and of leaders. Each takes one season of its table."""

import altair as alt
import pandas as pd

from footy_assets.charts.render import BLUE, GREY, ORANGE
from footy_assets.tables.ratings import QUALIFYING_PASSES

_UNITS = {
    "epa": "EPA per pass",
    "wpa": "WPA per pass",
    "own_epa": "footy's EPA per pass",
    "own_wpa": "footy's WPA per pass",
}
_SIZE = {"width": 520, "height": 340}
# On each side of zero. EPA's is the lecture's.
_MIN_AXIS_LIMITS = {
    "epa": 0.75,
    "own_epa": 0.75,
    "wpa": 0.025,
    "own_wpa": 0.025,
}


def plot_shrinkage(ratings: pd.DataFrame, adjusted: bool = False, metric: str = "epa") -> alt.LayerChart:
    """Plot each passer's `metric` in `ratings` before and after pooling, raw or `adjusted`, against his passes."""
    before, after = ("unpooled", "adjusted") if adjusted else ("raw", "pooled")
    labels = {before: "Least squares" if adjusted else "Raw mean", after: "Pooled"}
    rows = ratings.loc[ratings["metric"] == metric, ["season", "name", "passes", before, after]]
    axis_limit = max(_MIN_AXIS_LIMITS[metric], 1.05 * rows[after].abs().max())
    clipped_count = int((rows[before].abs() > axis_limit).sum())
    league_mean = (rows[before] * rows["passes"]).sum() / rows["passes"].sum()

    x = alt.X("passes:Q", title="Passes")
    scale = alt.Scale(domain=[-axis_limit, axis_limit], nice=False)
    base = alt.Chart(rows)
    connectors = base.mark_rule(color="#cccccc", clip=True).encode(
        x, alt.Y(f"{before}:Q", scale=scale), y2=f"{after}:Q"
    )
    legend = alt.Legend(title=None, orient="bottom")
    points = (
        base.transform_calculate(**{label: f"datum.{column}" for column, label in labels.items()})
        .transform_fold(list(labels.values()), as_=["estimate", "value"])
        .mark_point(filled=True, clip=True, opacity=0.9)
        .encode(
            x,
            alt.Y("value:Q", scale=scale, title=_UNITS[metric]),
            alt.Color("estimate:N", scale=alt.Scale(domain=list(labels.values()), range=[GREY, ORANGE]), legend=legend),
            tooltip=["name:N", "passes:Q", "estimate:N", alt.Tooltip("value:Q", format=".3f")],
        )
    )
    line = alt.Chart(pd.DataFrame({"league": [league_mean]})).mark_rule(color=BLUE).encode(y="league:Q")
    title = alt.Title(
        f"{_get_season(rows)}: pooling pulls passers with few passes toward the league",
        subtitle=f"{'At the average throw' if adjusted else 'Not adjusted'}. The line is the league's mean."
        + (f" {clipped_count} unpooled estimates are off the scale." if clipped_count else ""),
    )
    return alt.layer(connectors, line, points).properties(title=title, **_SIZE)


def plot_wpa_against_epa(ratings: pd.DataFrame) -> alt.LayerChart:
    """Plot adjusted WPA against adjusted EPA from `ratings`, labelling the four largest outliers."""
    min_passes = min(QUALIFYING_PASSES, ratings["passes"].max() // 3)  # lower in a season's first weeks
    rows = ratings[ratings["passes"] >= min_passes]
    paired = rows.pivot(index=["player_id", "name"], columns="metric", values="adjusted")
    paired = paired.reindex(columns=["epa", "wpa"]).dropna().reset_index()
    z_scores = (paired[["epa", "wpa"]] - paired[["epa", "wpa"]].mean()) / paired[["epa", "wpa"]].std()
    outliers = paired.loc[(z_scores["wpa"] - z_scores["epa"]).abs().nlargest(4).index]

    x = alt.X("epa:Q", title=f"Adjusted {_UNITS['epa']}", scale=alt.Scale(zero=False, padding=30))
    y = alt.Y("wpa:Q", title=f"Adjusted {_UNITS['wpa']}", scale=alt.Scale(zero=False), axis=alt.Axis(format=".2%"))
    base = alt.Chart(paired).encode(x, y)
    tooltip = ["name:N", alt.Tooltip("epa:Q", format=".3f"), alt.Tooltip("wpa:Q", format=".2%")]
    title = alt.Title(
        f"{_get_season(ratings)}: win probability added against expected points added",
        subtitle=f"Passers with at least {min_passes} passes. Those above the line did best when it mattered.",
    )
    return alt.layer(
        base.transform_regression("epa", "wpa").mark_line(color=GREY, strokeWidth=1),
        base.mark_point(filled=True, color=BLUE, size=45).encode(tooltip=tooltip),
        alt.Chart(outliers).mark_text(dy=-10).encode(x, y, text="name:N"),
    ).properties(title=title, **_SIZE)


def plot_leaders(rows: pd.DataFrame, value: str, title: str, unit: str, top: int = 15) -> alt.LayerChart:
    """Plot the `top` ranked `rows` by the column `value`, with intervals. `unit` is the axis title."""
    ranked = rows.dropna(subset=rows.columns.intersection(["rank"]))
    leaders = ranked.nlargest(top, value)[["name", "team", value, "low", "high"]]
    leaders = leaders.assign(label=leaders["name"] + ", " + leaders["team"].fillna("no team"))
    base = alt.Chart(leaders).encode(alt.Y("label:N", sort=list(leaders["label"]), title=None))
    return alt.layer(
        base.mark_rule(color=GREY).encode(alt.X("low:Q", title=unit), x2="high:Q"),
        base.mark_point(filled=True, color=BLUE, size=55, opacity=1).encode(
            x=f"{value}:Q", tooltip=["name:N", *(alt.Tooltip(f"{c}:Q", format=".3f") for c in (value, "low", "high"))]
        ),
    ).properties(title=alt.Title(f"{_get_season(rows)}: {title}", subtitle="With 90% intervals"), width=420)


def _get_season(rows: pd.DataFrame) -> int:
    return int(rows["season"].max())
