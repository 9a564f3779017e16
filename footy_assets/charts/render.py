"""Render charts to Vega-Lite and to image files, without a browser or a network."""

from pathlib import Path
from typing import Any

import altair as alt
import vl_convert

from footy_assets.errors import InputError

IMAGE_EXTENSIONS = (".png", ".svg", ".pdf")

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, SKY, PINK, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#777777"

_STYLE = {
    "view": {"stroke": None},
    "title": {"anchor": "start", "fontSize": 14, "subtitleColor": "#555555"},
    "axis": {"gridColor": "#ececec", "labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": "normal"},
    "legend": {"labelFontSize": 11, "titleFontWeight": "normal"},
    "range": {"category": [BLUE, ORANGE, GREEN, RED, SKY, PINK, GREY]},
}


def build_spec(chart: alt.TopLevelMixin, simulated: bool = False) -> dict[str, Any]:
    """Return `chart` as a Vega-Lite specification in footy's style, with a subtitle that says so if `simulated`."""
    with alt.data_transformers.disable_max_rows():
        spec = chart.to_dict(validate=False)
    spec["config"] = {**_STYLE, **spec.get("config", {})}
    if simulated:
        title = spec.get("title", "")
        title = title if isinstance(title, dict) else {"text": title}
        subtitle = title.get("subtitle", [])
        lines = [subtitle] if isinstance(subtitle, str) else subtitle
        spec["title"] = {**title, "subtitle": [*lines, "Simulated data"]}
    return spec


def render_png(chart: alt.TopLevelMixin, simulated: bool = False) -> bytes:
    """Return `chart` as a PNG image, labelled if `simulated`."""
    return vl_convert.vegalite_to_png(build_spec(chart, simulated), scale=1.5, allowed_base_urls=[])


def save_chart(chart: alt.TopLevelMixin, path: Path, simulated: bool = False) -> None:
    """Write `chart` to `path` in the format of its extension (PNG, SVG or PDF), labelled if `simulated`."""
    match path.suffix.lower():
        case ".png":
            image = render_png(chart, simulated)
        case ".svg":
            image = vl_convert.vegalite_to_svg(build_spec(chart, simulated), allowed_base_urls=[]).encode()
        case ".pdf":
            image = vl_convert.vegalite_to_pdf(build_spec(chart, simulated), allowed_base_urls=[])
        case _:
            raise InputError(
                f"Cannot write the chart to {path}: its extension must be one of {', '.join(IMAGE_EXTENSIONS)}."
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image)
