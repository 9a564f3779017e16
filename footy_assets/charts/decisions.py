"""The fourth-down card."""

import textwrap

import altair as alt
import pandas as pd

from footy_assets.charts.ep import YARD_LINE_LABEL_EXPRESSION
from footy_assets.charts.render import BLUE, GREEN, ORANGE

_LABELS = {"go": "Go for it", "field_goal": "Field goal", "punt": "Punt"}
_COLORS = (GREEN, ORANGE, BLUE)
_TOSS_UP_OPACITY = 0.3
_MAX_LINE_TO_GAIN = 89  # `yardline_100`; a series starts at the 1 at worst
_SUBTITLE_WIDTH = 135  # characters


def plot_fourth_down_card(cells: pd.DataFrame, subtitle: str, assumptions: str = "") -> alt.Chart:
    """Return the recommendation by yard line and distance, with toss-ups pale.

    `cells` has `yardline_100`, `ydstogo`, `recommendation` and `is_toss_up` for one situation, which `subtitle` and
    `assumptions` describe. A cell extends halfway to its neighbouring yard lines.
    """
    cells = cells[cells.yardline_100 - cells.ydstogo <= _MAX_LINE_TO_GAIN]
    yardlines = pd.Series(sorted(cells.yardline_100.unique()))
    edges = pd.DataFrame(
        {
            "yardline_100": yardlines,
            "start": ((yardlines + yardlines.shift()) / 2).fillna(yardlines - 0.5),
            "end": ((yardlines + yardlines.shift(-1)) / 2).fillna(yardlines + 0.5),
        }
    )
    rows = cells[["yardline_100", "ydstogo", "is_toss_up"]].assign(advice=cells.recommendation.astype(str).map(_LABELS))
    lines = [
        subtitle[:1].upper() + subtitle[1:],
        "Pale cells are toss-ups, in the colour of the option that is slightly ahead.",
    ]
    if assumptions:
        lines += textwrap.wrap(f"Assumed: {assumptions}.", _SUBTITLE_WIDTH)
    return (
        alt.Chart(
            rows.merge(edges), title=alt.Title("Fourth-down card", subtitle=lines), width=792, height=alt.Step(22)
        )
        .mark_rect(stroke="white", strokeWidth=0.4)
        .encode(
            alt.X("start:Q", title="Line of scrimmage")
            .scale(domain=[100, 0], nice=False)
            .axis(values=list(range(10, 100, 10)), labelExpr=YARD_LINE_LABEL_EXPRESSION, grid=False),
            alt.X2("end:Q"),
            alt.Y("ydstogo:O", title="Yards to go"),
            alt.Color("advice:N", title=None)
            .scale(domain=list(_LABELS.values()), range=_COLORS)
            .legend(orient="bottom"),
            fillOpacity=alt.condition("datum.is_toss_up", alt.value(_TOSS_UP_OPACITY), alt.value(1)),
        )
    )
