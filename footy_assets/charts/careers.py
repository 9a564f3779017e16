"""One or two players over time. The report selects them in the browser, and supplies the data set named `rows`."""

import altair as alt

from footy_assets.charts.render import BLUE, ORANGE

_ROWS = alt.NamedData("rows")
_LEGEND = {"orient": "bottom", "direction": "vertical", "title": None, "labelLimit": 0, "symbolOpacity": 1}
_PLAYER = alt.Color("player:N", sort=None, scale={"range": [BLUE, ORANGE]}, legend=_LEGEND)


def plot_rating_by_season() -> alt.LayerChart:
    """Return a chart of ratings by season. `rows` needs player, season, value, low and high."""
    base = alt.Chart(_ROWS).encode(
        alt.X("season:O", title=None, axis={"labelAngle": 0, "labelOverlap": True}, scale={"paddingInner": 0.6}),
        alt.XOffset("player:N", sort=None),
        _PLAYER,
        tooltip=["player:N", "season:O", *_build_tooltips("value")],
    )
    return alt.layer(
        base.mark_rule(strokeWidth=3, opacity=0.4).encode(alt.Y("low:Q", title=None), y2="high:Q"),
        base.mark_circle(size=80, opacity=1).encode(y="value:Q"),
    ).properties(title=alt.Title("Season by season", subtitle="With 90% intervals"), height=240)


def plot_projection_by_week() -> alt.LayerChart:
    """Return a chart of projections by week. `rows` needs player, week, projection, low and high."""
    integer_axis = {"labelExpr": "datum.value % 1 ? '' : datum.value"}
    base = alt.Chart(_ROWS).encode(
        alt.X("week:Q", title="After week (0 is the preseason)", axis=integer_axis).scale(nice=False),
        _PLAYER,
    )
    return alt.layer(
        base.mark_area(opacity=0.15).encode(alt.Y("low:Q", title="EPA per play"), y2="high:Q"),
        base.mark_line(point=True).encode(
            y="projection:Q", tooltip=["player:N", "week:Q", *_build_tooltips("projection")]
        ),
    ).properties(title=alt.Title("Projection, week by week", subtitle="With 90% intervals"), height=240)


def _build_tooltips(value: str) -> list[alt.Tooltip]:
    return [alt.Tooltip(f"{column}:Q", format=".3f") for column in (value, "low", "high")]
