"""The report's aim map: a fixed field whose named datasets the page's script supplies."""

import altair as alt

from footy_assets.charts.aim_markers import AIM_STYLE, CROSSING_STYLE, FLIGHT_STYLE, SNAP_STYLE
from footy_assets.charts.field import FieldView
from footy_assets.field.geometry import END_ZONE, LENGTH, MIDDLE, WIDTH
from footy_assets.punting.aiming import MAX_AIM_ACROSS

_MAX_COLOR_COST = 0.6  # any aim that loses more gets the palest colour


def plot_aim_explorer(cell_yards: float) -> alt.LayerChart:
    """Return the chart of the datasets `cells` (to_goal, across, cost), which are squares of side `cell_yards`.

    The other datasets hold points (to_goal, across): `snap`, `best`, the two ends of its `flight`, and its sideline
    `crossing` if there is one.
    """
    margin = MAX_AIM_ACROSS - MIDDLE + cell_yards / 2
    view = FieldView(y=(-margin, WIDTH + margin), width=700)

    def create_layer(name: str) -> alt.Chart:
        coordinates = {"x": f"{LENGTH - END_ZONE} - datum.to_goal", "y": f"{MIDDLE} - datum.across"}
        return (
            alt.Chart(alt.NamedData(name))
            .transform_calculate(**coordinates)
            .encode(view.encode_x("x"), view.encode_y("y"))
        )

    half_cell = cell_yards / 2 + 0.06  # cells overlap a little, or seams show between them
    color_scale = alt.Scale(scheme="yellowgreenblue", domain=[0, _MAX_COLOR_COST], reverse=True, clamp=True, nice=False)
    legend = alt.Legend(orient="bottom", format=".1f", gradientLength=260, titleLimit=0)
    heat = (
        create_layer("cells")
        .transform_calculate(
            x2=f"datum.x + {half_cell}",
            y2=f"datum.y + {half_cell}",
            x=f"datum.x - {half_cell}",
            y=f"datum.y - {half_cell}",
        )
        .mark_rect(clip=True, aria=False)
        .encode(
            alt.Color("cost:Q", scale=color_scale, legend=legend, title="Expected points lost against the best aim"),
            x2="x2:Q",
            y2="y2:Q",
            tooltip=alt.Tooltip("cost:Q", title="Points lost", format=".2f"),
        )
    )
    return view.draw(
        create_layer("flight").mark_line(**FLIGHT_STYLE),
        create_layer("snap").mark_point(**SNAP_STYLE, size=130),
        create_layer("crossing").mark_point(**CROSSING_STYLE, size=170),
        create_layer("best").mark_point(**AIM_STYLE, size=200),
        under=[heat],
    ).properties(title=alt.Title("Where to aim", subtitle="Triangle: the snap. Dot: where the best aim lands"))
