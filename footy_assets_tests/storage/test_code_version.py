from modulefinder import ModuleFinder
from pathlib import Path
from types import ModuleType

import pytest

from footy_assets.orchestration.jobs import load_declarations
from footy_assets.storage import code_version
from footy_assets.storage.code_version import PACKAGE_DIRECTORY, compute_code_version, list_imported_modules


@pytest.mark.slow
def test_every_module_that_an_asset_imports_is_in_its_version(monkeypatch):
    hashed_paths = set()
    monkeypatch.setattr(code_version, "compute_file_digest", hashed_paths.add)
    for declaration in load_declarations().values():
        hashed_paths.clear()
        compute_code_version(declaration.function)
        assert list_imported_files(declaration.function) <= hashed_paths, declaration.name
        assert hashed_paths, declaration.name


def list_imported_files(function):
    """Follow the function's bytecode with the standard library's modulefinder."""
    finder = ModuleFinder([str(PACKAGE_DIRECTORY.parent)])
    finder.scan_code(function.__code__, finder.add_module("asset"))
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if module and module.startswith("footy_assets") and module != function.__module__:
            finder.import_hook(module)
    return {Path(module.__file__) for module in finder.modules.values() if module.__file__ and not module.__path__}


def test_version_excludes_unrelated_modules():
    modules = list_imported_modules(["footy_assets.sources.pbp"])
    assert "footy_assets.tables.pbp" in modules
    assert not {"footy_assets.warehouse.lookup", "footy_assets.tables.ratings", "footy_assets.ep.model"} & set(modules)


def test_version_changes_with_a_data_file_its_name_or_a_library(tmp_path, monkeypatch):
    def get_version():
        return compute_code_version("footy_assets.sources.pbp", data_files=[tmp_path])

    (tmp_path / "a.sql").write_text("select 1")
    versions = [get_version(), get_version()]
    (tmp_path / "a.sql").write_text("select 22")
    versions.append(get_version())
    (tmp_path / "a.sql").rename(tmp_path / "b.sql")
    versions.append(get_version())
    monkeypatch.setattr(code_version, "_get_library_version", lambda name: "0")
    versions.append(get_version())
    assert versions[0] == versions[1]
    assert len(set(versions)) == 4
