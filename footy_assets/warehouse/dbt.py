"""Run dbt in this process, so that its start-up and parsing are paid once and not for each season."""

import os
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from footy_assets.storage.cache_key import compute_cache_key
from footy_assets.storage.code_version import DBT_PROJECT, compute_code_version
from footy_assets.storage.home import Home

DATABASE_FILE = "season.duckdb"  # dbt derives the database name from it while parsing


def list_project_files() -> list[Path]:
    """Return the dbt project's SQL and YAML files, without dbt's own output."""
    paths = (path for pattern in ("*.sql", "[!.]*.yml") for path in DBT_PROJECT.rglob(pattern))
    return sorted(path for path in paths if path.relative_to(DBT_PROJECT).parts[0] != "target")


def parse_project(home: Home) -> Path:
    """Return the directory in `home` that has the project's manifest, parsing the project if it has changed."""
    key = compute_cache_key((compute_code_version("dbt", data_files=list_project_files()), str(DBT_PROJECT)))
    directory = home.path / "dbt" / key
    with home.lock("dbt-parse"):
        if not directory.exists():
            shutil.rmtree(directory.parent, ignore_errors=True)
            _run_dbt_command(["parse"], directory.with_name("pending"))
            directory.with_name("pending").rename(directory)
    return directory


def run_dbt(home: Home, arguments: list[str], database: Path) -> list[Any]:
    """Run the dbt command `arguments` on the DuckDB file `database`, and return dbt's result for each node."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager

    manifest = load_manifest(home)
    os.environ["FOOTY_DBT_DATABASE"] = str(database)
    try:
        with tempfile.TemporaryDirectory(dir=database.parent) as target:
            return list(_run_dbt_command([*arguments, "--no-write-json"], Path(target), manifest).results)
    finally:
        del os.environ["FOOTY_DBT_DATABASE"]
        DuckDBConnectionManager.close_all_connections()


def load_manifest(home: Home) -> Any:
    """Return dbt's manifest of the project, which a process reads once."""
    return _read_manifest(parse_project(home))


@cache
def _read_manifest(directory: Path) -> Any:
    from dbt.contracts.graph.manifest import Manifest
    from dbt.parser.manifest import extended_mashumuro_decoder

    manifest = Manifest.from_msgpack((directory / "partial_parse.msgpack").read_bytes(), extended_mashumuro_decoder)
    manifest.build_flat_graph()
    return manifest


def _run_dbt_command(arguments: list[str], target: Path, manifest: Any = None) -> Any:
    from dbt.cli.main import dbtRunner

    options = {"project-dir": DBT_PROJECT, "profiles-dir": DBT_PROJECT, "profile": "footy", "target": "season"}
    options |= {"target-path": target, "log-path": target, "log-level": "none", "log-level-file": "none"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    invocation = dbtRunner(manifest).invoke([*arguments, *flags, "--no-send-anonymous-usage-stats"])
    if invocation.exception:
        raise invocation.exception
    return invocation.result
