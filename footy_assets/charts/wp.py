"""How well the win probability model is calibrated."""

import altair as alt
import pandas as pd

from footy_assets.charts.render import BLUE, GREY

_PERIOD_LABELS = {
    "first half": "First half",
    "second half to 2:00": "Second half to 2:00",
    "last two minutes": "Last two minutes",
    "overtime": "Overtime",
}
_VARIANT_LABELS = {"with_spread": "with the spread", "without_spread": "between even teams"}


def plot_wp_calibration(calibration: pd.DataFrame, variant: str = "with_spread") -> alt.FacetChart:
    """Return a panel for each period of the share won against `variant`'s win probability, from `wp_calibration`."""
    bands = calibration[calibration.variant == variant]
    axis, scale = alt.Axis(format=".0%", values=[0, 0.25, 0.5, 0.75, 1]), alt.Scale(domain=[0, 1])
    base = alt.Chart().encode(alt.X("predicted:Q", title="Win probability", axis=axis, scale=scale))

    def encode_share(name: str) -> alt.Y:
        return alt.Y(f"{name}:Q", title="Share won", axis=axis, scale=scale)

    diagonal = base.mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1).encode(encode_share("predicted"))
    intervals = base.mark_rule(color=BLUE, opacity=0.5).encode(encode_share("low"), y2="high:Q")
    points = base.mark_circle(color=BLUE, opacity=1, size=35).encode(
        encode_share("observed"),
        tooltip=[*(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("predicted", "observed")), "games:Q"],
    )
    title = alt.Title(
        f"Win probability {_VARIANT_LABELS[variant]}, against results",
        subtitle=f"Held out: {bands.split.iloc[0]}. Bars are 90% intervals; on the dashed line is good.",
    )
    return (
        alt.layer(diagonal, intervals, points, data=bands.assign(period=bands.period.map(_PERIOD_LABELS)))
        .properties(width=200, height=200)
        .facet(alt.Facet("period:N", title=None, sort=list(_PERIOD_LABELS.values())), columns=2)
        .properties(title=title)
    )
