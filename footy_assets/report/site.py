"""The output directory that the page modules write to, and their access to the warehouse."""

import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import duckdb
import jinja2

from footy_assets.charts.render import build_spec
from footy_assets.field.teams import FRANCHISES
from footy_assets.report.encoding import encode_data_script, fetch_columns
from footy_assets.storage.cache_key import compute_cache_key
from footy_assets.storage.code_version import compute_code_version
from footy_assets.storage.home import Home
from footy_assets.text import quote_identifier
from footy_assets.warehouse.reader import list_tables

NAVIGATION = {
    "index": "This week",
    "game": "Game",
    "teams": "Teams",
    "scouting": "Scouting",
    "decisions": "Decisions",
    "players": "Players",
    "compare": "Compare",
    "defenders": "Defenders",
    "punting": "Punting",
    "trust": "Trust",
}
_DEFAULT_COLOR = "#777777"


@dataclass
class Site:
    """One build of the report.

    Attributes:
        output_directory: Receives the files that this build writes.
        retained_names: Files of the installed report that are up to date, and so were not written again.
    """

    home: Home
    connection: duckdb.DuckDBPyConnection
    output_directory: Path
    retained_names: set[str] = field(default_factory=set)
    _checksums: dict[str, dict[int, int]] = field(default_factory=dict)

    def write_page(self, name: str, script_data: dict[str, Any] | None = None, **context: Any) -> None:
        """Render templates/`name`.html with `context`. Its scripts read `script_data` as PAGE."""
        shared_data = {"teams": self._teams, "franchises": FRANCHISES, "simulated": self.home.simulated}
        template = self._templates.get_template(f"{name}.html")
        html = template.render(page=name, script_data=shared_data | (script_data or {}), **context)
        self.write_file(f"{name}.html", html)

    def write_data(self, name: str, value: Any) -> None:
        """Write the JSON-serializable `value` for `loadData(name)` in static/data.js."""
        self.write_file(f"data/{name}.js", encode_data_script(name, value))

    def write_cached_data(self, name: str, build_value: Callable[[], Any], inputs: Any = None) -> None:
        """As `write_data`, but call `build_value` only if `inputs` or the code changed since the installed report."""
        self.write_cached_script(f"data/{name}.js", lambda: encode_data_script(name, build_value()), inputs)

    def write_season_data(
        self, prefix: str, seasons: Iterable[int], tables: Iterable[str], build_value: Callable[["Site", int], Any]
    ) -> None:
        """Write `build_value(site, season)` as PREFIX-SEASON, for each season whose rows in `tables` changed."""
        checksums = [self.compute_season_checksums(table) for table in tables]
        for season in seasons:
            inputs = [checksum.get(season) for checksum in checksums]
            self.write_cached_data(f"{prefix}-{season}", partial(build_value, self, season), inputs)

    def write_cached_script(self, name: str, build_script: Callable[[], str], inputs: Any) -> None:
        """Write the script `name`, whose first line is its cache key, unless the installed one has that key."""
        key = compute_cache_key((self._code_version, self.home.simulated, inputs))
        header = f"// {key}\n"
        if _is_complete_script(self.home.report / name, header):
            self.retained_names.add(name)
        else:
            self.write_file(name, header + build_script() + header)

    def write_file(self, name: str, text: str) -> None:
        self.create_path(name).write_text(text, encoding="utf-8", newline="")

    def create_path(self, name: str) -> Path:
        """Return the output path of the file `name`, creating its directory."""
        path = self.output_directory / name
        path.parent.mkdir(exist_ok=True)
        return path

    def build_chart_spec(self, chart: Any) -> dict[str, Any]:
        """Return the Altair `chart` as Vega-Lite, labelled if the home is simulated."""
        return build_spec(chart, self.home.simulated)

    def query_records(self, query: str) -> dict[str, Any]:
        """Return the result of `query` in the columnar form that `loadData` converts to an array of objects."""
        return {"$columns": fetch_columns(self.connection.sql(query))}

    def compute_season_checksums(self, table: str) -> dict[int, int]:
        """Return a checksum of each season's rows of a table or view; empty if the warehouse lacks it."""
        if table not in self._checksums:
            query = f"select season, sum(hash(*columns(*))) from {quote_identifier(table)} group by season"
            self._checksums[table] = dict(self.connection.sql(query).fetchall()) if self.has_rows(table) else {}
        return self._checksums[table]

    def list_seasons(self, table: str) -> list[int]:
        """Return the seasons that `table` has rows of, latest first."""
        return sorted(self.compute_season_checksums(table), reverse=True)

    def has_rows(self, table: str) -> bool:
        return table in self._tables and bool(self.connection.sql(f"select 1 from {table} limit 1").fetchall())

    @cached_property
    def _code_version(self) -> str:
        return compute_code_version("footy_assets.report.build")

    @cached_property
    def _tables(self) -> set[str]:
        return list_tables(self.connection)

    @cached_property
    def _teams(self) -> dict[str, dict[str, str]]:
        query = """
            select team, team_name, team_color, team_color2
            from (select distinct team from team_games) left join teams using (team) order by team_name, team
        """
        return {
            team: {"name": name or team, "color": color or _DEFAULT_COLOR, "color2": color2 or _DEFAULT_COLOR}
            for team, name, color, color2 in self.connection.sql(query).fetchall()
        }

    @cached_property
    def _templates(self) -> jinja2.Environment:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("footy_assets.report"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.policies["json.dumps_kwargs"] = {"default": asdict}
        query = "select season, last_week, last_gameday from season_coverage where games_held > 0 order by season desc"
        latest = next(iter(self.connection.sql(query).fetchall()), None)
        environment.globals |= {"navigation": NAVIGATION, "simulated": self.home.simulated, "latest": latest}
        return environment


def _is_complete_script(path: Path, header: str) -> bool:
    """Return whether the file at `path` starts and ends with `header`, which a truncated file does not."""
    expected = header.encode()
    if not path.is_file():
        return False
    with path.open("rb") as file:
        if file.read(len(expected)) != expected:
            return False
        file.seek(-len(expected), os.SEEK_END)
        return file.read() == expected
