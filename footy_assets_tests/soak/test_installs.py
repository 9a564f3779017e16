import subprocess
import sys
import venv
from pathlib import Path

import pytest

from benchmarks.dagster_ui import start_ui
from footy_assets_tests.cli_runner import build_environment

pytestmark = pytest.mark.soak
CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def bin_directory(tmp_path_factory):
    """The bin directory of a new virtual environment."""
    directory = tmp_path_factory.mktemp("venv")
    venv.create(directory, with_pip=True)
    return directory / "bin"


def build_wheel(directory):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", directory, CHECKOUT], check=True)
    return next(directory.glob("*.whl"))


def get_git_url(directory):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("package", [build_wheel, get_git_url])
def test_an_installed_footy_runs_anywhere_and_writes_nothing_into_itself(bin_directory, tmp_path, package):
    subprocess.run([bin_directory / "pip", "uninstall", "--quiet", "--yes", "footy"], check=True)
    subprocess.run([bin_directory / "pip", "install", "--quiet", package(tmp_path)], check=True)
    [installed] = bin_directory.parent.glob("lib/*/site-packages/footy_assets")
    before = {path: path.stat().st_mtime_ns for path in installed.rglob("*")}
    (working_directory := tmp_path / "working_directory").mkdir()
    environment = build_environment() | {"PYTHONPATH": ""}
    demo = subprocess.run(
        [bin_directory / "footy", "demo"], cwd=working_directory, env=environment, capture_output=True, text=True
    )
    assert demo.returncode == 0, demo.stderr
    with start_ui([bin_directory / "footy", "--demo"], environment, cwd=working_directory) as ui:
        runs = len(ui.list_run_statuses("load_season")) + 1
        ui.backfill(2024)
        assert ui.wait_for_runs("load_season", runs) == ["SUCCESS"] * runs
    assert {path: path.stat().st_mtime_ns for path in installed.rglob("*")} == before
    assert list(working_directory.iterdir()) == []
