"""Imports point one way, and the commands that only read stay light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import footy_assets

PACKAGE = Path(footy_assets.__file__).parent
# A package may import itself and those in the rows below it.
LAYERS = [
    {"__main__", "definitions"},
    {"cli"},
    {"orchestration"},
    {"pipeline"},
    {"report"},
    {"api", "demo"},
    {"charts"},
    {"punting", "ratings", "closing"},
    {"decisions"},
    {"wp"},
    {"kicking"},
    {"ep"},
    {"sources"},
    {"warehouse"},
    {"storage"},
    {"quality"},
    {"stats", "field", "tables"},
    {"__init__", "settings", "asset_output", "text"},
    {"errors"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
SLOW_PACKAGES = {"dagster", "dbt", "great_expectations", "sklearn", "statsmodels", "torch", "xgboost"}


def list_imports():
    for path in PACKAGE.rglob("*.py"):
        package = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path, package, f"{prefix}{alias.name}".split(".")) for alias in node.names)


def test_imports_point_one_way():
    inner = [(path, package, name[1]) for path, package, name in list_imports() if name[0] == "footy_assets"]
    assert [(path.name, a, b) for path, a, b in inner if a != b and DEPTH[a] >= DEPTH[b]] == []


def test_only_orchestration_imports_dagster():
    assert {package for _, package, name in list_imports() if name[0].startswith("dagster")} == {
        "orchestration",
        "definitions",
    }


def test_the_studies_do_not_import_storage():
    users = {
        package
        for _, package, name in list_imports()
        if name[0] == "footy_assets" and name[1] in {"storage", "warehouse", "pipeline"}
    }
    assert not users & {"ep", "wp", "kicking", "decisions", "ratings", "closing", "punting", "stats", "field", "charts"}


def list_loaded_packages(*arguments):
    result = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-500:]
    return {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}


def test_the_python_interface_imports_nothing_slow():
    assert not list_loaded_packages("-c", "from footy_assets import *") & SLOW_PACKAGES


@pytest.mark.parametrize("command", ["--help", "status", "show passer_ratings --season 2023 --player a"])
def test_commands_that_only_read_import_nothing_slow(small_home, command):
    assert not list_loaded_packages("-m", "footy_assets", "--home", str(small_home.path), *command.split()) & {
        *SLOW_PACKAGES,
        "pandas",
    }


def test_asset_modules_import_no_modelling_library():
    loaded = list_loaded_packages("-c", "from footy_assets.orchestration.jobs import *; load_declarations()")
    assert not loaded & {*SLOW_PACKAGES - {"dagster"}, "altair", "formulaic", "scipy"}
