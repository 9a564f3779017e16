"""When the report is rebuilt, and what copying it may touch."""

import json
import os
import shutil
from pathlib import Path

import pytest

from footy_assets.errors import InputError
from footy_assets.orchestration.jobs import load_declarations
from footy_assets.pipeline.inputs import InputContext
from footy_assets.pipeline.materialize import materialize_asset
from footy_assets.report.install import MANIFEST, install_report
from footy_assets.storage.home import Home
from footy_assets_tests.synthetic_warehouse import run_in_process


def write_files(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


def read_files(path):
    return {str(f.relative_to(path)): f.read_text() for f in path.rglob("*") if f.is_file() and f.name != MANIFEST}


def install_files(tmp_path, files):
    install_report(write_files(tmp_path / "source", files), list(files), tmp_path / "out")


def test_install_replaces_the_previous_report_and_keeps_other_files(tmp_path):
    user_files = {"notes.txt": "mine", "data/tracking.csv": "mine"}
    out = write_files(tmp_path / "out", user_files)
    install_files(tmp_path, {"index.html": "old", "data/2020.js": "old"})
    install_files(tmp_path, new := {"index.html": "new", "data/2021.js": "new"})
    assert read_files(out) == user_files | new


@pytest.mark.parametrize("name", ["index.html", "data/2020.js", "data", MANIFEST])
def test_conflicting_user_file_aborts_the_install_before_any_write(tmp_path, name):
    out = write_files(tmp_path / "out", {name: "mine"})
    with pytest.raises(InputError, match=name):
        install_files(tmp_path, {"teams.html": "", "index.html": "", "data/2020.js": ""})
    assert [file.read_text() for file in out.rglob("*") if file.is_file()] == ["mine"]


def test_manifest_cannot_delete_a_file_outside_the_directory(tmp_path):
    write_files(tmp_path, {"notes.txt": "mine", f"out/{MANIFEST}": json.dumps({"files": ["../notes.txt"]})})
    install_files(tmp_path, {"index.html": ""})
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_install_repairs_an_interrupted_one(tmp_path):
    source = write_files(tmp_path / "source", {"data/2020.js": "old"})
    with pytest.raises(FileNotFoundError):
        install_report(source, ["data/2020.js", "index.html"], tmp_path / "out")
    install_files(tmp_path, new := {"index.html": "new", "data/2021.js": "new"})
    assert read_files(tmp_path / "out") == new


def test_report_is_rebuilt_for_a_new_failure_but_not_for_a_repeated_one(demo_home, tmp_path, monkeypatch):
    home = Home.open(tmp_path / "copy")
    shutil.copytree(demo_home.path, home.path, ignore=shutil.ignore_patterns("dagster", "dbt"))

    def record_failure_and_build():
        home.store.record_failure("raw_pbp", "2001", "The file is truncated.")
        return materialize_asset(load_declarations()["report"], InputContext.from_home(home))

    assert record_failure_and_build().rebuilt_keys
    assert "The file is truncated." in (home.report / "trust.html").read_text()
    monkeypatch.setattr("footy_assets.storage.store.get_timestamp", lambda: "a night later")
    result = record_failure_and_build()
    assert (result.rebuilt_keys, result.errors) == ([], {})


def test_report_of_a_read_only_home_is_copied_without_writing_to_it(tmp_path, monkeypatch):
    install_files(tmp_path, files := {"index.html": "page"})
    home_path = write_files(tmp_path / "home", {"locks/home.lock": ""})
    (tmp_path / "out").rename(home_path / "report")
    paths = set(home_path.rglob("*"))
    # File modes do not bind the superuser, whom CI may run as.
    monkeypatch.setattr(os, "access", lambda path, mode: not (mode & os.W_OK and Path(path).is_relative_to(home_path)))
    run_in_process(home_path, "report", "--out", tmp_path / "copy")
    assert read_files(tmp_path / "copy") == files
    assert set(home_path.rglob("*")) == paths


def test_footy_report_out_copies_every_file(footy, demo_home, tmp_path):
    result = footy("report", "--out", tmp_path / "for the staff", home=demo_home)
    assert result.stdout.strip() == str(tmp_path / "for the staff" / "index.html")
    assert read_files(tmp_path / "for the staff") == read_files(demo_home.report)


def test_footy_report_prints_the_path_whether_or_not_a_browser_opens(footy, demo_home, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("BROWSER", "echo")
    index = demo_home.report / "index.html"
    assert footy("report", home=demo_home).stdout.splitlines() == [str(index), index.as_uri()]


def test_footy_report_on_an_empty_home_states_the_remedy(footy, tmp_path):
    result = footy("report", "--out", tmp_path / "out", home=tmp_path / "empty")
    assert result.returncode == 1
    assert "footy backfill" in result.stderr
    assert not (tmp_path / "out").exists()
