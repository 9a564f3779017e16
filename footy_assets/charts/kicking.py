"""Charts of the field goal model and of kicker ratings."""

import altair as alt
import numpy as np
import pandas as pd

from footy_assets.charts.ratings import plot_leaders
from footy_assets.charts.render import BLUE, GREEN, GREY, ORANGE
from footy_assets.kicking.conditions import DENVER_ALTITUDE
from footy_assets.kicking.model import FieldGoalModel

_DISTANCES = np.arange(18, 76)  # yards
_DRAW_COUNT = 200


def plot_field_goal_probability(model: FieldGoalModel) -> alt.LayerChart:
    """Plot the average kicker's probability against distance in several conditions, with 90% intervals."""
    scenarios: dict[str, tuple[str, dict]] = {
        "Denver": (GREEN, {"altitude": DENVER_ALTITUDE}),
        "Outdoors, 8 mph, 60 °F": (BLUE, {}),
        "Outdoors, 20 mph, 25 °F": (ORANGE, {"wind": 20, "temp": 25}),
        f"Outdoors in {min(model.seasons)}": (GREY, {"season": min(model.seasons)}),
    }
    curves = []
    for label, (_, conditions) in scenarios.items():
        low, high = np.quantile(model.predict_draws(_DISTANCES, _DRAW_COUNT, **conditions), [0.05, 0.95], axis=0)
        columns = {"distance": _DISTANCES, "probability": model.predict(_DISTANCES, **conditions)}
        curves.append(pd.DataFrame(columns).assign(conditions=label, low=low, high=high))
    scale = alt.Scale(domain=list(scenarios), range=[color for color, _ in scenarios.values()])
    base = alt.Chart(pd.concat(curves).round(4)).encode(
        alt.X("distance:Q", title="Kick distance, yards", scale=alt.Scale(zero=False, nice=False)),
        alt.Color("conditions:N", scale=scale, legend=alt.Legend(title=None, orient="bottom", symbolOpacity=1)),
    )
    y_title, y_axis = "Probability of a field goal", alt.Axis(format="%")
    title = alt.Title(
        f"{model.latest_season}: the average kicker's field goal probability",
        subtitle="With 90% intervals. Beyond 58 yards the fall to zero is partly an assumption.",
    )
    return alt.layer(
        base.mark_area(opacity=0.15).encode(alt.Y("low:Q", title=y_title, axis=y_axis), y2="high:Q"),
        base.mark_line().encode(alt.Y("probability:Q", title=y_title, axis=y_axis)),
    ).properties(title=title, width=520, height=340)


def plot_kicker_leaders(ratings: pd.DataFrame) -> alt.LayerChart:
    """Plot the best ranked kickers in one season of `kicker_ratings`, or all of them if none is ranked."""
    rows = ratings.dropna(subset="rank") if ratings["rank"].notna().any() else ratings
    rows = rows.assign(**{column: 100 * rows[column] for column in ("rating", "low", "high")})
    return plot_leaders(rows, "rating", "the best kickers", "Field goal percentage above the average kicker's")
