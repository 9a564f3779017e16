import json
from pathlib import Path

import pytest

from footy_assets.errors import FootyError
from footy_assets.settings import Settings
from footy_assets.storage.home import RESERVED_NAMES, Home
from footy_assets.storage.migrations import FORMAT_VERSION


def read_tree(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@pytest.mark.parametrize("name", RESERVED_NAMES)
def test_directory_with_other_files_under_a_reserved_name_is_rejected(tmp_path, name):
    path = tmp_path / "project" / name if "." in name else tmp_path / "project" / name / "dagster.yaml"
    path.parent.mkdir(parents=True)
    path.write_text('{"owner": "user"}')
    before = read_tree(tmp_path)
    with pytest.raises(FootyError, match=f"not a footy home, but contains {name}"):
        Home.open(tmp_path / "project").claim()
    assert read_tree(tmp_path) == before


@pytest.mark.parametrize("command", ["backfill 2024", "refresh", "demo", "ui", "ui --print-dagster-home"])
def test_no_command_writes_to_a_foreign_directory(footy, tmp_path, command):
    (tmp_path / "project" / "scratch").mkdir(parents=True)
    before = read_tree(tmp_path)
    result = footy("--home", tmp_path / "project", *command.split())
    assert (result.returncode, "not a footy home" in result.stderr) == (1, True)
    assert read_tree(tmp_path) == before


def test_unrelated_files_do_not_prevent_a_claim(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    Home(tmp_path).claim(simulated=False)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert json.loads((tmp_path / "footy.json").read_text()) == {"format_version": FORMAT_VERSION, "simulated": False}


def test_every_name_in_a_built_home_is_reserved(small_home):
    assert {path.name for path in small_home.path.iterdir()} <= set(RESERVED_NAMES)


@pytest.mark.parametrize("simulated", [True, False])
def test_home_holds_simulated_or_real_data_but_not_both(simulated):
    Home.open().claim()
    Home.open().claim(simulated)
    with pytest.raises(FootyError, match="cannot be mixed"):
        Home.open().claim(not simulated)


def test_simulated_home_ignores_the_real_sources(monkeypatch, tmp_path):
    monkeypatch.setenv("FOOTY_PASS_TRACKING", str(tmp_path))
    home = Home.open()
    home.claim(simulated=True)
    assert Path(home.load_settings().nflverse).is_relative_to(home.path)
    assert home.load_settings().pass_tracking is None


def test_home_of_a_newer_format_is_rejected():
    home = Home.open()
    home.claim(simulated=False)
    (home.path / "footy.json").write_text(json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(FootyError, match="newer footy"):
        Home.open()


def test_invalid_setting_is_named(monkeypatch):
    monkeypatch.setenv("FOOTY_DOWNLOAD_TIMEOUT_SECONDS", "30s")
    with pytest.raises(FootyError, match="FOOTY_DOWNLOAD_TIMEOUT_SECONDS=30s is invalid"):
        Settings()
