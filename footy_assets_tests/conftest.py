"""Fixtures for the whole suite. No test can reach the user's home or the real download address."""

import json
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from footy_assets.storage.home import Home
from footy_assets_tests.cli_runner import run_footy
from footy_assets_tests.source_helpers import SourceDirectory

settings.register_profile("footy", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("footy")

SLOW_FIXTURES = {"browser", "demo_home", "footy", "real_data", "small_home", "small_league"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def isolated_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FOOTY_NFLVERSE", str(tmp_path / "nflverse"))
    monkeypatch.delenv("FOOTY_PASS_TRACKING", raising=False)
    monkeypatch.delenv("FOOTY_PUNT_TRACKING", raising=False)


@pytest.fixture(scope="session")
def real_data():
    """The directory of real files."""
    if not os.environ.get("FOOTY_TEST_DATA"):
        pytest.skip("needs real data: set FOOTY_TEST_DATA")
    return Path(os.environ["FOOTY_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def footy():
    """Runs the command in a new process: `footy("show", "plays", home=home, nflverse=directory)`."""
    return run_footy


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory):
    """The home that `footy demo` builds. Tests only read it."""
    return _build_once(tmp_path_factory, "demo", lambda home: run_footy("--home", home, "demo", home=home))


@pytest.fixture(scope="session")
def real_home(tmp_path_factory, real_data):
    """2020 to 2025 with both tracking sets. Tests only read it."""
    sources = {
        "nflverse": real_data / "nflverse",
        "pass_tracking": real_data / "bdb2026",
        "punt_tracking": real_data / "bdb2022",
    }
    return _build_once(tmp_path_factory, "real", lambda home: run_footy("backfill", "2020-2025", home=home, **sources))


def _build_once(tmp_path_factory, kind, build):
    """Once for all of pytest-xdist's workers, or not at all where FOOTY_TEST_<KIND>_HOME names a built one."""
    if built := os.environ.get(f"FOOTY_TEST_{kind.upper()}_HOME"):
        return Home.open(built)
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(base / f"{kind}.lock"):
        if not (base / f"{kind}.json").exists():
            result = build(base / kind)
            (base / f"{kind}.json").write_text(json.dumps([result.returncode, result.stderr]))
    status, log = json.loads((base / f"{kind}.json").read_text())
    assert status == 0, log
    return Home.open(base / kind)


@pytest.fixture(scope="session")
def small_league(tmp_path_factory):
    """A source directory with four simulated teams: all of 2023, and 2024 in progress."""
    from footy_assets.demo.league import simulate_league
    from footy_assets.demo.nflverse_files import write_nflverse

    directory = tmp_path_factory.mktemp("small_league")
    write_nflverse(simulate_league(seasons=(2023, 2024), teams=4, weeks=6), directory)
    return directory


@pytest.fixture(scope="session")
def small_home(tmp_path_factory, small_league):
    """Both seasons of the small league. Tests only read it."""
    return _build_once(
        tmp_path_factory, "small", lambda home: run_footy("backfill", 2023, 2024, home=home, nflverse=small_league)
    )


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which other modules must not find
def browser():
    """Headless Chromium."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def source(small_league, tmp_path):
    """The test's own copy of the small league, which FOOTY_NFLVERSE names."""
    return SourceDirectory(shutil.copytree(small_league, tmp_path / "nflverse"))


@pytest.fixture
def loaded_home(small_home, source, tmp_path):
    """The test's own copy of the small home, which FOOTY_HOME names."""
    return Home(shutil.copytree(small_home.path, tmp_path / "home"))
