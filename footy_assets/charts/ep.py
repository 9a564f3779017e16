"""Expected points across the field, and how well the model is calibrated."""

import altair as alt
import pandas as pd

from footy_assets.charts.render import BLUE, GREY

_DOWN_LABELS = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}
_OUTCOME_LABELS = {
    "td": "Touchdown",
    "fg": "Field goal",
    "no_score": "No score",
    "opp_td": "Opponent's touchdown",
    "opp_fg": "Opponent's field goal",
}
_MIN_SNAPS_PER_BAND = 30  # a band with fewer is mostly noise
YARD_LINE_LABEL_EXPRESSION = (
    "datum.value == 50 ? '50' : datum.value > 50 ? 'own ' + (100 - datum.value) : 'opp ' + datum.value"
)


def plot_ep_by_yard_line(curves: pd.DataFrame) -> alt.Chart:
    """Return a line of EP by yard line for each down, from the rows of `ep_curves`."""
    title = alt.Title("Expected points by yard line", subtitle="Ten yards or goal to go, 15 minutes left in the half")
    return (
        alt.Chart(curves.assign(down=curves.down.map(_DOWN_LABELS)), title=title, width=520, height=300)
        .mark_line()
        .encode(
            alt.X("yardline_100:Q", title="Line of scrimmage")
            .scale(domain=[100, 0])
            .axis(values=list(range(10, 100, 10)), labelExpr=YARD_LINE_LABEL_EXPRESSION),
            alt.Y("ep:Q", title="Expected points"),
            alt.Color("down:N", title="Down"),
            tooltip=["down:N", "ydstogo:Q", "yardline_100:Q", alt.Tooltip("ep:Q", format=".2f")],
        )
    )


def plot_points_calibration(calibration: pd.DataFrame) -> alt.LayerChart:
    """Return observed points against EP, from the rows of `ep_calibration`."""
    bands = calibration[calibration.outcome == "points"]
    chart = _plot_calibration(bands, "Expected points", "Mean points next scored", ".1f")
    return chart.properties(title=_build_title("Expected points against points scored", bands), width=320, height=320)


def plot_outcome_calibration(calibration: pd.DataFrame) -> alt.FacetChart:
    """Return a calibration panel for each next score, from `ep_calibration`. Safeties are too rare to plot."""
    bands = calibration.assign(outcome=calibration.outcome.map(_OUTCOME_LABELS)).dropna(subset="outcome")
    return (
        _plot_calibration(bands, "Predicted", "Observed", ".0%")
        .properties(width=170, height=170)
        .facet(alt.Facet("outcome:N", title=None, sort=list(_OUTCOME_LABELS.values())), columns=3)
        .properties(title=_build_title("The chance of each next score against how often it came", bands))
    )


def _plot_calibration(bands: pd.DataFrame, x_title: str, y_title: str, number_format: str) -> alt.LayerChart:
    base = alt.Chart().encode(alt.X("predicted:Q", title=x_title).axis(format=number_format))
    diagonal = base.mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1).encode(alt.Y("predicted:Q", title=y_title))
    points = base.mark_circle(color=BLUE).encode(
        alt.Y("observed:Q", title=y_title).axis(format=number_format),
        alt.Size("snaps:Q", title="Snaps").scale(type="sqrt", range=[8, 160]),
        tooltip=[*(alt.Tooltip(f"{name}:Q", format=number_format) for name in ("predicted", "observed")), "snaps:Q"],
    )
    return alt.layer(diagonal, points, data=bands[bands.snaps >= _MIN_SNAPS_PER_BAND])


def _build_title(text: str, bands: pd.DataFrame) -> alt.Title:
    return alt.Title(text, subtitle=f"Held out: {bands.split.iloc[0]}. On the dashed line is good.")
