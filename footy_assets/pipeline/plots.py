"""An asset's charts, as cached Markdown images for the Dagster UI."""

import base64
from collections.abc import Callable, Mapping
from typing import Any

from footy_assets.storage.cache_key import compute_cache_key
from footy_assets.storage.code_version import compute_code_version
from footy_assets.storage.files import compute_digest, read_json, write_json
from footy_assets.storage.home import Home
from footy_assets.storage.manifest import PartitionManifest
from footy_assets.storage.store import ArtifactStore

# Takes the store and the season to show (None if the asset is not stored by season); returns charts by title.
PlotFunction = Callable[[ArtifactStore, Any], Mapping[str, Any]]


def render_plots(home: Home, manifest: PartitionManifest, plots: PlotFunction) -> dict[str, str]:
    """Return the images of `plots` for the partition `manifest`, by title. Unchanged charts are not drawn again."""
    code_version = compute_code_version(plots, "footy_assets.charts.render")
    key, path = compute_cache_key((code_version, manifest.directory)), home.path / "plots" / f"{manifest.asset}.json"
    if (cached := read_json(path) or {}).get("key") == key:
        return cached["images"]

    from footy_assets.charts.render import build_spec, render_png  # Altair takes a second to import

    charts = plots(home.store, manifest.season)
    chart_key = compute_digest((code_version, [(title, build_spec(chart)) for title, chart in charts.items()]))
    if cached.get("chart_key") != chart_key:
        images = {
            title: base64.b64encode(render_png(chart, home.simulated)).decode() for title, chart in charts.items()
        }
        cached["images"] = {title: f"![{title}](data:image/png;base64,{image})" for title, image in images.items()}
    write_json(path, {"key": key, "chart_key": chart_key, "images": cached["images"]})
    return cached["images"]
