"""Teams' efficiency. The report filters in the browser, so these charts name their data and the page supplies it."""

import altair as alt

from footy_assets.charts.render import BLUE, GREY, ORANGE

_ROWS = alt.NamedData("rows")


def plot_offense_against_defense() -> alt.LayerChart:
    """Return a scatter plot of teams' EPA per play, where up and right is better.

    Rows: team, name, color, color2, opacity and href; off_ and def_ with epa, low and high; and the badge's x, y and
    radius.
    """
    scale, axis = {"zero": False, "nice": False, "padding": 10}, {"format": "+.2f", "tickCount": 6}

    def encode_x(column: str) -> alt.X:
        return alt.X(f"{column}:Q", title="Offense: EPA per play (better →)", scale=scale, axis=axis)

    def encode_y(column: str) -> alt.Y:
        return alt.Y(f"{column}:Q", title="Defense: EPA allowed (better →)", scale=scale | {"reverse": True}, axis=axis)

    base = alt.Chart(_ROWS)
    average = base.mark_rule(color=GREY, strokeDash=[4, 4])
    interval = base.mark_rule(opacity=0.22, strokeWidth=1.5, color=alt.expr("datum.color"))
    tooltips = [alt.Tooltip(f"{side[:3]}_epa:Q", title=side, format="+.3f") for side in ("offense", "defense")]
    badges = base.encode(
        encode_x("x"), encode_y("y"), href="href:N", tooltip=[alt.Tooltip("name:N", title="team"), *tooltips]
    )
    badge_style = {
        "color": alt.expr("datum.color"),
        "stroke": alt.expr("datum.color2"),
        "opacity": alt.expr("datum.opacity"),
    }
    text_color = alt.expr("datum.opacity == 1 && contrast('white', datum.color) > 3 ? 'white' : 'black'")
    title = alt.Title(
        "Offense against defense",
        subtitle=["Faint lines are 90% intervals.", "Badges that would overlap are moved apart."],
    )
    return alt.layer(
        average.encode(encode_x("mean(off_epa)")),
        average.encode(encode_y("mean(def_epa)")),
        interval.encode(encode_x("off_low"), encode_y("def_epa"), x2="off_high:Q"),
        interval.encode(encode_x("off_epa"), encode_y("def_low"), y2="def_high:Q"),
        badges.mark_circle(size=alt.expr("3.6 * datum.radius * datum.radius"), **badge_style),
        badges.mark_text(fontSize=alt.expr("0.64 * datum.radius"), fontWeight="bold", color=text_color).encode(
            text="team:N"
        ),
    ).properties(title=title, height=560)


def plot_game_by_game() -> alt.LayerChart:
    """Return a line chart of one team's EPA per play.

    Rows: week, game (its label), side (Offense or Defense allowed) and epa.
    """
    sides = alt.Scale(domain=["Offense", "Defense allowed"], range=[BLUE, ORANGE])
    lines = alt.Chart(_ROWS).encode(
        alt.X("game:N", sort=alt.SortField("week"), title=None, axis={"labelAngle": -90, "labelFontSize": 9}),
        alt.Y("epa:Q", title="EPA per play", axis={"format": "+.2f", "tickCount": 4}),
        alt.Color("side:N", scale=sides, legend={"orient": "top", "title": None, "offset": 4}),
        tooltip=["game:N", "side:N", alt.Tooltip("epa:Q", format="+.3f")],
    )
    zero = alt.Chart({"values": [{"epa": 0}]}).mark_rule(color=GREY).encode(y="epa:Q")
    return alt.layer(zero, lines.mark_line(point=True, strokeWidth=1.5)).properties(title="Game by game", height=170)


def plot_win_probability() -> alt.LayerChart:
    """Return a chart of one game's win probability. Rows: minute, and wp (0 to 1) of the team in focus."""
    quarters = "datum.value < 60 ? 'Q' + (datum.value / 15 + 1) : domain('x')[1] > datum.value + 1 ? 'OT' : ''"
    x = alt.X(
        "minute:Q",
        title=None,
        scale={"nice": False},
        axis={"values": [0, 15, 30, 45, 60, 75, 90], "labelExpr": quarters, "labelAlign": "left", "labelFlush": True},
    )
    y = alt.Y("wp:Q", title=None, scale={"domain": [0, 1]}, axis={"format": ".0%", "values": [0, 0.25, 0.5, 0.75, 1]})
    base = alt.Chart(_ROWS).encode(x, y)

    def fill_area(expression: str, color: str) -> alt.Chart:
        area = base.transform_calculate(wp=expression).mark_area(interpolate="step-before", color=color, opacity=0.3)
        return area.encode(y2=alt.datum(0.5))

    return alt.layer(
        fill_area("max(datum.wp, 0.5)", BLUE),
        fill_area("min(datum.wp, 0.5)", ORANGE),
        base.mark_line(interpolate="step-before", color="#16202c", strokeWidth=1.5),
    ).properties(title="Win probability", height=230)
