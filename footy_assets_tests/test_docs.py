"""The commands and examples in the docs run as they are written."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from footy_assets.storage.home import Home
from footy_assets_tests.cli_runner import COMMAND, build_environment
from footy_assets_tests.home_helpers import query

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ARCHITECTURE = ROOT / "docs" / "architecture.md"
SKIPPED_COMMANDS = {"ui", "worker", "remove"}  # these never exit, or delete data; other tests run them


def list_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def list_commands():
    lines = [
        shlex.split(line, comments=True)
        for p in PAGES
        for block in list_code_blocks(p, "sh")
        for line in block.splitlines()
    ]
    found = {tuple(words[1:]) for words in lines if words and Path(words[0]).name == "footy"}
    return sorted(words for words in found if not SKIPPED_COMMANDS & set(words))


@pytest.fixture(scope="module")
def home(real_home, demo_home, tmp_path_factory):
    """A copy that the examples may write to, with the demo beside it."""
    copy = Home(shutil.copytree(real_home.path, tmp_path_factory.mktemp("docs") / "home"))
    copy.get_demo_home().path.symlink_to(demo_home.path)
    return copy


@pytest.mark.parametrize("words", list_commands(), ids=" ".join)
def test_a_command_in_the_docs_succeeds(footy, home, real_data, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = footy(*words, home=home, nflverse=real_data / "nflverse", pass_tracking="", punt_tracking="")
    assert result.returncode == 0, result.stderr
    assert "No rows" not in result.stderr


@pytest.mark.parametrize(
    "page", [p for p in PAGES if list_code_blocks(p, "python") and p != ARCHITECTURE], ids=lambda p: p.name
)
def test_a_page_of_python_examples_runs(home, page, tmp_path):
    program = "\n".join(list_code_blocks(page, "python"))
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=build_environment(home), capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()


def test_the_example_assets_and_a_template_edit_rebuild_nothing_else(loaded_home, tmp_path):
    def rebuild_copy():
        before = loaded_home.store.list_manifests()
        subprocess.run([*COMMAND, "rebuild"], cwd=tmp_path, env=build_environment() | {"PYTHONPATH": ""}, check=True)
        return {manifest.asset for manifest in loaded_home.store.list_manifests() if manifest not in before}

    for name in ("footy_assets", "dbt_project"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for block in list_code_blocks(ARCHITECTURE, "python"):
        (tmp_path / block.splitlines()[0].removeprefix("# ")).write_text(block, encoding="utf-8")
    assert rebuild_copy() == {"pace_model", "team_pace", "warehouse", "report"}
    assert query(loaded_home, "select count(*) from team_pace where no_huddle_rate between 0 and 1") == [(8,)]
    with (tmp_path / "footy_assets/report/templates/base.html").open("a") as template:
        template.write("<!-- edited -->")
    assert rebuild_copy() == {"report"}


def test_the_page_of_tables_is_up_to_date():
    written = subprocess.run([sys.executable, ROOT / "scripts" / "table_docs.py"], check=True, capture_output=True)
    assert written.stdout == (ROOT / "docs" / "tables.md").read_bytes(), "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings_that_exist(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
