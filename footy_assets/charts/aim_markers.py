"""Mark properties that the static and the interactive aim maps share."""

from typing import Any

from footy_assets.charts.render import RED

_SOLID = {"filled": True, "opacity": 1}
SNAP_STYLE: dict[str, Any] = {**_SOLID, "shape": "triangle-right", "color": "black"}
AIM_STYLE: dict[str, Any] = {**_SOLID, "color": RED, "stroke": "white"}
CROSSING_STYLE: dict[str, Any] = {**AIM_STYLE, "shape": "cross", "angle": 45, "strokeWidth": 1}
FLIGHT_STYLE: dict[str, Any] = {"color": RED, "strokeDash": [4, 3], "strokeWidth": 1.5, "clip": True}
