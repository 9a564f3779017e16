"""Figures 3 to 7 of the punting paper, and punters' legs. Punts go left to right, so the punter's right is down."""

from collections.abc import Collection, Mapping

import altair as alt
import numpy as np
import pandas as pd

from footy_assets.charts.aim_markers import AIM_STYLE, CROSSING_STYLE, FLIGHT_STYLE, SNAP_STYLE
from footy_assets.charts.field import FieldView
from footy_assets.charts.render import BLUE, GREY, ORANGE, PINK
from footy_assets.field.geometry import END_ZONE, LENGTH, MIDDLE, WIDTH
from footy_assets.field.yard_lines import describe_yardline
from footy_assets.punting.aim_maps import AimMap
from footy_assets.punting.aim_model import AimModel
from footy_assets.punting.aiming import MAX_AIM_ACROSS
from footy_assets.punting.descriptions import describe_aim
from footy_assets.punting.rules import KICK_DEPTH, SNAP_ACROSS, compute_sideline_crossing

_GOAL_LINE = LENGTH - END_ZONE
_MAP_YARDS = 66
_MIN_EPA_RANGE, _MIN_WP_RANGE = 0.6, 0.005  # the color scale spans at least this much below the best aim
_ROLE_COLORS = {"kicking": BLUE, "receiving": ORANGE, "returner": PINK, "ball": "black"}


def plot_simulated_arrivals(draws: pd.DataFrame) -> alt.TopLevelMixin:
    """Return Figure 3, a panel for each scene in `draws` (the table `punt_draws`)."""
    draws = draws.assign(x=_GOAL_LINE - draws.to_goal, y=MIDDLE - draws.across)
    view = FieldView(x=(draws.x.min() - 3, draws.x.max() + 5), width=280)
    color = alt.Color(
        "role:N", scale=alt.Scale(domain=list(_ROLE_COLORS), range=list(_ROLE_COLORS.values())), title=None
    )
    size = alt.condition("datum.role == 'ball'", alt.value(14), alt.value(45))
    panels = [
        view.draw(
            alt.Chart(players[["x", "y", "role"]])
            .mark_circle(opacity=0.9, clip=True)
            .encode(view.encode_x("x"), view.encode_y("y"), color, size=size)
        ).properties(title=alt.Title(scene.capitalize(), fontSize=12))
        for scene, players in sorted(draws.groupby("scene"), key=lambda item: (item[0] != "snap", item[0]))
    ]
    subtitle = f"Game {draws.old_game_id.iloc[0]}, play {draws.play_id.iloc[0]}, which the models never saw"
    return alt.concat(*panels, columns=3, title=alt.Title("Positions when the ball comes down", subtitle=subtitle))


def plot_aim_map(
    aim_map: AimMap, title: str, width: int = 520, shared_scale_maps: Collection[AimMap] = ()
) -> alt.LayerChart:
    """Return a heat map of `aim_map` with the flight of the best aim, `width` pixels wide.

    The color scale also covers `shared_scale_maps`.
    """
    line, best, snap_across = _GOAL_LINE - aim_map.yardline, aim_map.best, SNAP_ACROSS[aim_map.hash]
    margin = MAX_AIM_ACROSS - MIDDLE + 1
    start = min(line - KICK_DEPTH - 2, LENGTH - _MAP_YARDS)
    end = max(start + _MAP_YARDS, line + aim_map.distances[-1] + 3)
    view = FieldView((start, end), (-margin, WIDTH + margin), width)

    def create_layer(*points: tuple[float, float]) -> alt.Chart:
        rows = [{"x": line + downfield, "y": MIDDLE - across} for downfield, across in points]
        return alt.Chart({"values": rows}).encode(view.encode_x("x"), view.encode_y("y"))

    landing = (best.distance, best.across)
    markers = [
        create_layer((-KICK_DEPTH, snap_across), landing).mark_line(**FLIGHT_STYLE),
        create_layer((0, snap_across)).mark_point(**SNAP_STYLE, size=80),
        create_layer(landing).mark_point(**AIM_STYLE, size=130),
    ]
    value = f"EPA {best.epa:+.2f} ± {best.epa_se:.2f}" if best.wp is None else f"win probability {best.wp:.1%}"
    subtitle = [
        f"Best aim: {describe_aim(best, aim_map.yardline, aim_map.hash)}",
        f"{best.distance:.0f} yards, {best.hang_time:g} s, {value}",
    ]
    if abs(best.across) > MIDDLE:
        crossing = float(compute_sideline_crossing(snap_across, *landing)), float(np.sign(best.across)) * MIDDLE
        markers.append(create_layer(crossing).mark_point(**CROSSING_STYLE, size=110))
        subtitle.append("The cross is where it goes out, and the dot where it would land")
    heat = _plot_cells(aim_map, view, [aim_map, *shared_scale_maps])
    return view.draw(*markers, under=[heat]).properties(title=alt.Title(title, subtitle=subtitle))


def _plot_cells(aim_map: AimMap, view: FieldView, scale_maps: Collection[AimMap]) -> alt.Chart:
    """Return the feasible cells of `aim_map` in `view`, colored on a scale that covers `scale_maps`."""
    is_wp = aim_map.best.wp is not None
    top = max(float(np.nanmax(other.values)) for other in scale_maps)
    min_range = _MIN_WP_RANGE if is_wp else _MIN_EPA_RANGE
    bottom = min(top - min_range, *(float(np.nanmedian(other.values)) for other in scale_maps))
    # Cells overlap slightly, or antialiasing shows seams between them.
    half_cell = (aim_map.lateral_offsets[1] - aim_map.lateral_offsets[0]) / 2 + 0.04
    axes = _GOAL_LINE - aim_map.yardline + aim_map.distances, MIDDLE - aim_map.lateral_offsets
    x, y = (axis.ravel() for axis in np.meshgrid(*axes, indexing="ij"))
    edges = {"x": x - half_cell, "x2": x + half_cell, "y": y - half_cell, "y2": y + half_cell}
    cells = pd.DataFrame(edges).round(2).assign(value=aim_map.values.ravel().round(5 if is_wp else 3)).dropna()
    color = alt.Color(
        "value:Q",
        scale=alt.Scale(scheme="yellowgreenblue", domain=[bottom, top], clamp=True, nice=False),
        title="Win probability" if is_wp else "Expected EPA",
        legend=alt.Legend(format=".1%" if is_wp else ".1f"),
    )
    rectangles = alt.Chart(cells).mark_rect(clip=True, aria=False)
    return rectangles.encode(view.encode_x("x"), view.encode_y("y"), color, x2="x2:Q", y2="y2:Q")


def plot_paper_figures(model: AimModel) -> dict[str, alt.TopLevelMixin]:
    """Return Figures 4 to 7 by title, for a league-average punter under `model`."""

    def build_map(yardline: int, epsilon: float = 1, hang_time: float | None = None) -> AimMap:
        situation = model.create_situation(yardline, "middle")
        return AimMap.from_situation(situation, model.create_league_punter(epsilon), hang_time)

    figures = {
        "Perfect execution, from opp 40": {"ε = 0": build_map(40, 0)},
        "Precision, from opp 40": {f"ε = {epsilon}": build_map(40, epsilon) for epsilon in (1, 0.1)},
        "Field position": {f"From {describe_yardline(line)}": build_map(line) for line in (80, 40)},
        "Hang time, from own 20": {f"{seconds} seconds": build_map(80, 1, seconds) for seconds in (4, 5)},
    }
    return {title: _concatenate_maps(title, panels) for title, panels in figures.items()}


def _concatenate_maps(title: str, panels: Mapping[str, AimMap]) -> alt.TopLevelMixin:
    # From different yard lines, EPA is measured from different starts, so only maps from one line share a color scale.
    is_shared = len({aim_map.yardline for aim_map in panels.values()}) == 1
    charts = [
        plot_aim_map(aim_map, name, 340, panels.values() if is_shared else ()) for name, aim_map in panels.items()
    ]
    return alt.hconcat(*charts, title=title).resolve_scale(color="shared" if is_shared else "independent")


def plot_punter_legs(legs: pd.DataFrame) -> alt.TopLevelMixin:
    """Return the pooled legs in `legs` (the table `punter_legs`) with their intervals and raw means."""
    legs = legs[legs.full_swings > 0].sort_values("leg", ascending=False)
    labels = legs["name"].fillna("Unknown")
    legs = legs.assign(label=labels.mask(labels.duplicated(keep=False), labels + " " + legs.nfl_id.astype(str)))
    rows = alt.Chart(legs[["label", "raw", "leg", "low", "high"]]).encode(alt.Y("label:N", sort=None, title=None))
    yards = {"scale": alt.Scale(zero=False), "title": "Yards flown on a full swing"}
    return alt.layer(
        rows.mark_rule(color=BLUE).encode(alt.X("low:Q", **yards), x2="high:Q"),
        rows.mark_point(color=GREY, size=15).encode(alt.X("raw:Q", **yards)),
        rows.mark_circle(color=BLUE, opacity=1).encode(alt.X("leg:Q", **yards)),
    ).properties(
        title=alt.Title("Punters' legs", subtitle="Pooled, with a 90% interval; the open circle is the plain mean"),
        width=360,
        height=alt.Step(13),
    )
