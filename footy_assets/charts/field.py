"""A football field, or a part of it, at true proportions, to draw on.

view = FieldView(x=(60, 120))
chart = view.draw(alt.Chart(points).mark_point().encode(view.encode_x("x"), view.encode_y("y")))
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import altair as alt

from footy_assets.field.geometry import END_ZONE, HASH_OFFSET, LENGTH, MIDDLE, WIDTH

TURF, END_ZONE_TURF, PAINT, SIDELINE = "#eef4ea", "#dbe7d5", "#b4c2ae", "#66755f"
_NUMBERS_FROM_SIDELINE = 13  # yards, to the middle of the numerals


@dataclass(frozen=True)
class FieldView:
    """A window on the field in the tracking files' coordinates (see `field.geometry`). It may reach out of bounds."""

    x: tuple[float, float] = (0, LENGTH)
    y: tuple[float, float] = (0, WIDTH)
    width: int = 600  # pixels; the height follows

    @classmethod
    def from_points(
        cls, xs: Collection[float], ys: Collection[float], margin: float = 4, width: int = 600
    ) -> "FieldView":
        """Return a 3:2 view, `width` pixels wide, that contains the points (`xs`, `ys`) plus `margin` yards."""
        half_width = max((max(xs) - min(xs)) / 2 + margin, ((max(ys) - min(ys)) / 2 + margin) * 1.5)
        x, y = float(max(xs) + min(xs)) / 2, float(max(ys) + min(ys)) / 2
        return cls((x - half_width, x + half_width), (y - half_width / 1.5, y + half_width / 1.5), width)

    @property
    def height(self) -> int:
        return round(self.width * (self.y[1] - self.y[0]) / (self.x[1] - self.x[0]))

    def encode_x(self, column: str) -> alt.X:
        """Return the x encoding of `column`, on this view's scale."""
        return alt.X(f"{column}:Q", scale=alt.Scale(domain=list(self.x), nice=False, zero=False), axis=None)

    def encode_y(self, column: str) -> alt.Y:
        """Return the y encoding of `column`, on this view's scale."""
        return alt.Y(f"{column}:Q", scale=alt.Scale(domain=list(self.y), nice=False, zero=False), axis=None)

    def draw(self, *over: Any, under: Collection[Any] = ()) -> alt.LayerChart:
        """Return the field with the layers `over` drawn above its markings, and the layers `under` below them."""
        return alt.layer(self._draw_turf(), *under, *self._draw_markings(), *over).properties(
            width=self.width, height=self.height
        )

    def _draw_turf(self) -> alt.Chart:
        zones = [
            {"x": 0, "x2": LENGTH, "y": 0, "y2": WIDTH, "fill": END_ZONE_TURF},
            {"x": END_ZONE, "x2": LENGTH - END_ZONE, "y": 0, "y2": WIDTH, "fill": TURF},
        ]
        return self._create_layer(zones, "rect", color=alt.expr("datum.fill")).encode(x2="x2:Q", y2="y2:Q")

    def _draw_markings(self) -> list[alt.Chart]:
        yards = range(max(int(END_ZONE), math.ceil(self.x[0])), min(int(LENGTH - END_ZONE), math.floor(self.x[1])) + 1)
        lines = [(x, x, 0.0, WIDTH) for x in yards if x % 5 == 0]
        hashes = [MIDDLE + side * HASH_OFFSET for side in (-1, 1)]
        lines += [(x, x, y - 0.33, y + 0.33) for x in yards if x % 5 for y in hashes]
        edges: list[tuple[float, ...]] = [(0, LENGTH, y, y) for y in (0, WIDTH)]
        edges += [(x, x, 0, WIDTH) for x in (0, END_ZONE, LENGTH - END_ZONE, LENGTH)]
        numbers = [
            {"x": x, "y": y, "text": int(min(x, LENGTH - x) - END_ZONE)}
            for x in yards
            if x % 10 == 0 and END_ZONE < x < LENGTH - END_ZONE
            for y in (_NUMBERS_FROM_SIDELINE, WIDTH - _NUMBERS_FROM_SIDELINE)
        ]
        size = min(2.4 * self.width / (self.x[1] - self.x[0]), 26)
        return [
            self._draw_segments(lines, PAINT),
            self._draw_segments(edges, SIDELINE),
            self._create_layer(numbers, "text", color=PAINT, fontSize=size, fontWeight="bold").encode(text="text:N"),
        ]

    def _draw_segments(self, segments: Collection[tuple[float, ...]], color: str) -> alt.Chart:
        rows = [dict(zip(("x", "x2", "y", "y2"), (round(v, 2) for v in segment), strict=True)) for segment in segments]
        return self._create_layer(rows, "rule", color=color).encode(x2="x2:Q", y2="y2:Q")

    def _create_layer(self, rows: list[dict[str, Any]], mark: str, **style: Any) -> alt.Chart:
        mark_definition = alt.MarkDef(type=mark, clip=True, aria=False, **style)
        return alt.Chart({"values": rows}, mark=mark_definition).encode(self.encode_x("x"), self.encode_y("y"))
