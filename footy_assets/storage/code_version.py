"""Versions of code, from the source files and libraries that it depends on."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from footy_assets.storage.files import compute_digest, compute_file_digest

PACKAGE_DIRECTORY = Path(__file__).parents[1]
# A wheel has the dbt project inside the package; a checkout has it beside the package.
DBT_PROJECT = next(
    p for p in (PACKAGE_DIRECTORY / "dbt_project", PACKAGE_DIRECTORY.parent / "dbt_project") if p.is_dir()
)
# The distributions of each library whose upgrade can change a result, by import name.
VERSIONED_LIBRARIES = {
    "altair": ("altair",),
    "dbt": ("dbt-core", "dbt-duckdb"),
    "duckdb": ("duckdb",),
    "formulaic": ("formulaic",),
    "numpy": ("numpy",),
    "pandas": ("pandas",),
    "pyarrow": ("pyarrow",),
    "scipy": ("scipy",),
    "sklearn": ("scikit-learn",),
    "statsmodels": ("statsmodels",),
    "torch": ("torch",),
    "vl_convert": ("vl-convert-python",),
    "xgboost": ("xgboost-cpu", "xgboost"),
}
# Parsing only these statements is ten times as fast as parsing each module, which every run would do.
_IMPORT_STATEMENT = re.compile(r"^ *(import [\w.]+(?: as \w+)?|from [\w.]+ import (?:\([^)]*\)|[\w, ]+))", re.MULTILINE)
_PACKAGE = PACKAGE_DIRECTORY.name


def compute_code_version(*roots: Callable[..., Any] | str, data_files: Iterable[Path] = ()) -> str:
    """Return a hash of `roots`, the modules and libraries that they use transitively, and `data_files`.

    A root is a function or a module name. Other functions in a function's module count only if it calls them, so that
    editing one asset leaves the others' versions unchanged. A directory in `data_files` stands for the files in it.
    """
    sources, imported = [], {root for root in roots if isinstance(root, str)}
    for function in filter(callable, roots):
        for source, direct_modules in _walk_function(function, set()):
            sources.append(source)
            imported |= direct_modules
    modules = list_imported_modules(imported)
    paths = [path for module in modules if (path := _find_module_file(module))]
    paths += [file for path in data_files for file in (sorted(path.glob("*.*")) if path.is_dir() else [path])]
    files = [("/".join(path.parts[-2:]), compute_file_digest(path)) for path in paths]
    libraries = [_get_library_version(name) for module in modules for name in VERSIONED_LIBRARIES.get(module, ())]
    return compute_digest((sources, modules, files, libraries))


def list_imported_modules(modules: Iterable[str]) -> list[str]:
    """Return `modules` and all that they import, transitively and inside functions too, in alphabetical order."""
    found: set[str] = set()
    queue = list(modules)
    while queue:
        if (module := queue.pop()) not in found:
            found.add(module)
            queue += [imported for _, imported in _list_imports(module)]
    return sorted(found)


def _walk_function(function: Callable[..., Any], visited: set[str]) -> Iterator[tuple[str, set[str]]]:
    """Yield the source and directly used modules of `function`, and of the functions of its module that it uses."""
    visited.add(function.__name__)
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(definition, ast.FunctionDef)
    nodes = [node for statement in (definition.args, *definition.body) for node in ast.walk(statement)]
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    modules = {module for node in nodes for _, module in _resolve_import(node)}
    module_imports = _list_imports(function.__module__)
    modules |= {module for name, module in module_imports if name in names}
    constants = []
    for name in sorted(names - visited - {name for name, _ in module_imports}):
        value = function.__globals__.get(name)
        if inspect.isfunction(value):
            yield from _walk_function(value, visited)
        elif isinstance(value, str | int | float | tuple | list | dict):
            constants.append((name, value))
    statements = definition.body[1:] if ast.get_docstring(definition) else definition.body
    yield repr((function.__module__, function.__qualname__, list(map(ast.unparse, statements)), constants)), modules


@cache
def _list_imports(module: str) -> list[tuple[str, str]]:
    """Return each name that `module` imports, with the module of the package or the library that it comes from."""
    if not (path := _find_module_file(module)):
        return []
    statements = "\n".join(_IMPORT_STATEMENT.findall(path.read_text(encoding="utf-8")))
    return [pair for node in ast.parse(statements).body for pair in _resolve_import(node)]


def _resolve_import(node: ast.AST) -> Iterator[tuple[str, str]]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return
    for alias in node.names:
        target = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        name, top_level = alias.asname or alias.name.partition(".")[0], target.partition(".")[0]
        if top_level == _PACKAGE:
            yield name, target if _find_module_file(target) else target.rpartition(".")[0]
        elif top_level not in sys.stdlib_module_names:
            yield name, top_level


@cache
def _find_module_file(module: str) -> Path | None:
    top_level, *parts = module.split(".")
    path = PACKAGE_DIRECTORY.joinpath(*parts)
    candidates = (path.with_suffix(".py"), path / "__init__.py") if top_level == _PACKAGE else ()
    return next((candidate for candidate in candidates if candidate.is_file()), None)


@cache
def _get_library_version(distribution: str) -> str:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return ""
