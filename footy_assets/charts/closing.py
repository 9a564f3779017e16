"""Defenders' closing ratings over a season. Each chart takes one season's rows."""

import altair as alt
import numpy as np
import pandas as pd

from footy_assets.charts.render import BLUE, GREY
from footy_assets.tables.closing import EFFECT_COLUMNS, GROUPS

_YARDS_TITLE = "Yards closed over expected (higher is better)"
# A rating's column, the prefix of its interval and rank, and its axis title.
_RATINGS = {"rating": ("", _YARDS_TITLE), "ctve_rating": ("ctve_", "CTvE% (lower is better)")}
_GROUP_NAMES = dict(zip(GROUPS, ("Cornerbacks", "Safeties", "Linebackers"), strict=True))


def plot_residuals(flights: pd.DataFrame) -> alt.Chart:
    """Return a histogram of the `ctve` of `flights`, which is the held-out model's residual."""
    errors = flights.ctve.dropna()
    counts, edges = np.histogram(errors.clip(-1.5, 1.5), bins=60, range=(-1.5, 1.5))
    bins = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "flights": counts})
    title = alt.Title(f"Arrival time less expected, {flights.season.iloc[0]}", subtitle="On games the model never saw")
    return (
        alt.Chart(bins, title=title, width=480, height=240)
        .mark_bar(color=BLUE)
        .encode(
            alt.X("start:Q", bin="binned", title="CTvE, seconds (the end bars hold the tails)", axis={"tickCount": 7}),
            alt.X2("end:Q"),
            alt.Y("flights:Q", title="Flights"),
        )
    )


def plot_closing_leaders(leaderboard: pd.DataFrame, rating: str = "rating", top: int = 10) -> alt.VConcatChart:
    """Return each group's `top` qualified players in `leaderboard` by the column `rating` or `ctve_rating`."""
    prefix, axis_title = _RATINGS[rating]
    rows = leaderboard[["position_group"]].assign(
        label=leaderboard.name.fillna(leaderboard.nfl_id.astype(str)) + ", " + leaderboard.team,
        rating=leaderboard[rating],
        **{name: leaderboard[prefix + name] for name in ("low", "high", "rank")},
    )
    best = rows.dropna(subset="rank").sort_values("rank").groupby("position_group").head(top)
    panels = [
        _plot_intervals(best[best.position_group == group], axis_title).properties(title=alt.Title(name, fontSize=12))
        for group, name in _GROUP_NAMES.items()
        if group in set(best.position_group)
    ]
    title = alt.Title(f"Best closers, {leaderboard.season.iloc[0]}", subtitle="Pooled ratings with 90% intervals")
    return alt.vconcat(*panels, title=title).resolve_scale(x="shared")


def plot_profile(leaderboard: pd.DataFrame, group: str) -> alt.Chart:
    """Return a scatter plot of the three mean effects of the qualified players of `group` in `leaderboard`."""
    columns = ["name", "team", "profile", *EFFECT_COLUMNS.values()]
    rows = leaderboard[leaderboard.qualified & (leaderboard.position_group == group)][columns].round(2)
    return (
        alt.Chart(rows, title=f"{_GROUP_NAMES[group]}: reaction, speed and path", width=420, height=320)
        .mark_circle(size=70, opacity=0.85)
        .encode(
            alt.X("speed_effect:Q", title="Speed, yards over expected a flight"),
            alt.Y("reaction_effect:Q", title="Reaction, yards over expected a flight"),
            alt.Color("path_effect:Q", title=["Path, yards", "over expected"], scale={"scheme": "viridis"}),
            tooltip=columns,
        )
    )


def _plot_intervals(rows: pd.DataFrame, axis_title: str) -> alt.LayerChart:
    """Return the ratings and intervals of `rows`, from top to bottom."""
    base = alt.Chart(rows[["label", "rating", "low", "high"]].round(3)).encode(alt.Y("label:N", sort=None, title=None))
    return alt.layer(
        alt.Chart({"values": [{"zero": 0}]}).mark_rule(color=GREY).encode(x="zero:Q"),
        base.mark_rule(color=BLUE).encode(alt.X("low:Q", title=axis_title), x2="high:Q"),
        base.mark_circle(color=BLUE, size=55, opacity=1).encode(
            x="rating:Q", tooltip=["label", "rating", "low", "high"]
        ),
    ).properties(width=380, height=alt.Step(16))
