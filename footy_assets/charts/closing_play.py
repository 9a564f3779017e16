"""The paper's three charts of one flight. Each takes a row of `closing_plays` and its play's `flight_frames`."""

import altair as alt
import numpy as np
import pandas as pd

from footy_assets.charts.field import FieldView
from footy_assets.charts.render import BLUE, GREY, ORANGE, RED
from footy_assets.closing.arrival import ARRIVAL_RADIUS
from footy_assets.closing.movement import REACTION_ANGLE, compute_steps
from footy_assets.field.geometry import compute_components

_SIZE = {"width": 480, "height": 260}


def plot_angle(flight: pd.Series, frames: pd.DataFrame) -> alt.LayerChart:
    """Return the defender's angle to the landing spot over time."""
    steps = _compute_defender_steps(flight, frames)[["time", "angle"]].dropna()
    base = alt.Chart(steps).encode(
        _encode_time(flight),
        alt.Y(
            "angle:Q", title="Degrees off the ball", scale={"domain": [0, 180]}, axis={"values": [0, 45, 90, 135, 180]}
        ),
    )
    reaction = base.transform_filter(alt.datum.time == flight.reaction_time) if pd.notna(flight.reaction_time) else None
    subtitle = (
        f"He turned to the ball after {flight.reaction_time:.1f} s" if reaction else "He never turned to the ball"
    )
    return alt.layer(
        _plot_threshold("angle", REACTION_ANGLE),
        base.mark_line(color=BLUE, point={"color": BLUE}),
        *([reaction.mark_point(color=RED, size=160, strokeWidth=2)] if reaction else []),
    ).properties(
        title=_build_title(flight, "reaction", subtitle, f"Under the dashes he is within {REACTION_ANGLE}° of it"),
        **_SIZE,
    )


def plot_distance(flight: pd.Series, frames: pd.DataFrame, average_speed: float) -> alt.LayerChart:
    """Return his distance to the landing spot over time, and that of a straight run at `average_speed` (yards/s)."""
    defender = _compute_defender_steps(flight, frames)[["time", "distance"]]
    average = defender.assign(distance=(flight.start_distance - average_speed * defender.time).clip(lower=0))
    names = [str(flight["name"]), "Average speed, straight at the ball"]
    lines = alt.Chart(pd.concat([defender.assign(runner=names[0]), average.assign(runner=names[1])])).encode(
        _encode_time(flight),
        alt.Y("distance:Q", title="Yards from the landing spot"),
        _encode_color("runner", dict(zip(names, (BLUE, ORANGE), strict=True))),
    )
    subtitle = f"He averaged {flight.speed:.1f} yards a second; his position averages {average_speed:.1f}"
    layers = alt.layer(_plot_threshold("distance", ARRIVAL_RADIUS), lines.mark_line())
    return layers.properties(
        title=_build_title(flight, "speed", subtitle, f"At the dashes, {ARRIVAL_RADIUS} yards, he has arrived"), **_SIZE
    )


def plot_path(flight: pd.Series, frames: pd.DataFrame, width: int = 540) -> alt.LayerChart:
    """Return his path, its chord and the other tracked players on a field view `width` pixels wide."""
    colors = {
        "His path": BLUE,
        "Straight line": ORANGE,
        "Receiver": "#222222",
        "Other defenders": "#a5a5a5",
        "Ball": RED,
    }
    series = np.select(
        [frames.nfl_id == flight.nfl_id, frames.is_defender], ["His path", "Other defenders"], "Receiver"
    )
    paths = frames[["nfl_id", "frame_id", "x", "y"]].assign(series=series).sort_values(["nfl_id", "frame_id"]).round(2)
    defender = paths[paths.series == "His path"]
    dx, dy = compute_components(ARRIVAL_RADIUS, np.arange(0, 361, 10))
    ring = pd.DataFrame({"frame_id": range(len(dx)), "x": flight.ball_x + dx, "y": flight.ball_y + dy}).round(2)
    view = FieldView.from_points([*defender.x, *ring.x], [*defender.y, *ring.y], width=width)

    def build_layer(rows: pd.DataFrame) -> alt.Chart:
        return alt.Chart(rows).encode(view.encode_x("x"), view.encode_y("y"), _encode_color("series", colors))

    def build_line(rows: pd.DataFrame, **style: object) -> alt.Chart:
        return build_layer(rows).mark_line(clip=True, **style).encode(order="frame_id:Q", detail="nfl_id:N")

    subtitle = (
        f"He ran {flight.path_yards:.2f} yards, {flight.excess_yards:.2f} more than the straight line",
        "Dots are the players as the ball comes down; the offense moves right",
    )
    return view.draw(
        build_line(paths[paths.series != "His path"], strokeWidth=1.5),
        build_line(ring.assign(series="Ball", nfl_id=0), strokeWidth=1, strokeDash=[3, 3]),
        build_line(defender.iloc[[0, -1]].assign(series="Straight line"), strokeDash=[6, 3]),
        build_line(defender, strokeWidth=3),
        build_layer(paths.drop_duplicates("nfl_id", keep="last")).mark_circle(clip=True, size=70, opacity=1),
        build_layer(pd.DataFrame({"x": [flight.ball_x], "y": flight.ball_y, "series": "Ball"})).mark_point(
            shape="cross", filled=True, size=90, opacity=1
        ),
    ).properties(title=_build_title(flight, "path", *subtitle))


def _compute_defender_steps(flight: pd.Series, frames: pd.DataFrame) -> pd.DataFrame:
    return compute_steps(frames[frames.nfl_id == flight.nfl_id].assign(ball_x=flight.ball_x, ball_y=flight.ball_y))


def _encode_time(flight: pd.Series) -> alt.X:
    scale = {"domain": [0, float(flight.flight_time)], "nice": False}
    return alt.X("time:Q", title="Seconds since the throw", scale=scale, axis={"tickMinStep": 0.1, "format": ".1f"})


def _plot_threshold(column: str, value: float) -> alt.Chart:
    return alt.Chart({"values": [{column: value}]}).mark_rule(color=GREY, strokeDash=[4, 4]).encode(y=f"{column}:Q")


def _encode_color(column: str, colors: dict[str, str]) -> alt.Color:
    scale = {"domain": list(colors), "range": list(colors.values())}
    return alt.Color(f"{column}:N", scale=scale, legend={"orient": "bottom", "title": None, "labelLimit": 260})


def _build_title(flight: pd.Series, factor: str, *subtitle: str) -> alt.Title:
    return alt.Title(
        f"{flight['name']}'s {factor}, play {flight.play_id} of {flight.old_game_id}", subtitle=list(subtitle)
    )
