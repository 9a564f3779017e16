"""Build the report from the warehouse."""

from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import vl_convert
from altair.utils.schemapi import debug_mode

from footy_assets.asset_output import AssetOutput
from footy_assets.report.install import INDEX, install_report
from footy_assets.report.pages import decisions, defenders, players, punting, teams, trust, week
from footy_assets.report.site import Site
from footy_assets.report.views import create_views
from footy_assets.storage.home import Home
from footy_assets.warehouse.reader import connect

_HERE = Path(__file__).parent
_EXPORT = "window.vegaEmbed = vegaEmbed;"


def build_report(home: Home) -> AssetOutput:
    """Write the report of `home`, and return its path and size."""
    # Altair's debug mode validates every part of a chart as it is made, which takes most of the time.
    with home.create_scratch_directory("report") as output_directory, connect(home) as connection, debug_mode(False):
        create_views(connection)
        site = Site(home, connection, output_directory)
        for path in (_HERE / "static").iterdir():
            site.write_file(f"static/{path.name}", path.read_text(encoding="utf-8"))
        with ThreadPoolExecutor(1) as pool:
            grids = pool.submit(decisions.write_grids, site)  # half of a first build, and it needs no connection
            site.write_cached_script("static/vega.js", _build_vega_bundle, version("vl-convert-python"))
            for module in (week, teams, decisions, players, defenders, punting, trust):
                module.write_pages(site)
            grids.result()
        names = [
            path.relative_to(output_directory).as_posix() for path in output_directory.rglob("*") if path.is_file()
        ]
        install_report(output_directory, names, home.report, site.retained_names)
    size = sum((home.report / name).stat().st_size for name in {*names, *site.retained_names})
    return AssetOutput(metadata={"path": str(home.report / INDEX), "megabytes": round(size / 1e6, 1)})


def _build_vega_bundle() -> str:
    """Wrap the bundle in a function, so that its minified names do not become globals."""
    return f"(() => {{\n{vl_convert.javascript_bundle(_EXPORT)}\n}})();\n"
