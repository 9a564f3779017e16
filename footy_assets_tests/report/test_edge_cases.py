"""Reports of homes with markup in their text, and with almost no data."""

import csv
import shutil

import pytest

from footy_assets.report.site import NAVIGATION
from footy_assets.text import escape_spreadsheet_formula, quote_literal

SCRIPT, FORMULA = "</script><script>alert(1)</script><img src=x onerror=alert(1)>", "=1+1"
_TABLES_WITH_NAMES = (
    "passer_games",
    "passer_ratings",
    "player_ratings",
    "player_war",
    "punter_ratings",
    "closing_leaderboard",
)


@pytest.fixture(scope="module")
def markup_home(create_modified_demo):
    payload = f"if(hash(name) % 2 = 0, {quote_literal(SCRIPT)}, {quote_literal(FORMULA)})"
    statements = [
        f"update {table} set name = {payload}" for table in (*_TABLES_WITH_NAMES, "closing_plays", "kicker_ratings")
    ]
    statements += [f"update teams set team_name = {quote_literal(SCRIPT)} where team = 'ANV'"]
    statements += [f'update plays set "desc" = {quote_literal(SCRIPT)}']
    return create_modified_demo(";".join(statements), lambda home: home.store.record_failure("raw_pbp", "2001", SCRIPT))


@pytest.fixture(scope="module")
def minimal_home(create_modified_demo, query_demo):
    """One week of games, and no model."""
    tables = [name for (name,) in query_demo("show tables")]
    model_prefixes = (
        "passer_r",
        "passer_s",
        "passer_p",
        "player_",
        "closing",
        "punt",
        "ep_",
        "model_",
        "play_win",
        "fourth",
        "two_point",
        "coach",
        "kicker",
    )
    statements = [f"delete from {table}" for table in tables if table.startswith(model_prefixes)]
    statements += [
        f"delete from {table} where week > 1 or season > (select min(season) from plays)"
        for table in ("plays", "team_games")
    ]
    statements += ["update team_efficiency set off_rating = null"]
    return create_modified_demo(";".join(statements), lambda home: shutil.rmtree(home.store.root))


@pytest.mark.parametrize("name", NAVIGATION)
def test_markup_is_escaped_on_every_page(report_page, markup_home, name):
    page = report_page.open(markup_home, f"{name}.html")
    assert SCRIPT in page.text_content("main")
    assert page.locator("main script, main img").count() == 0


def test_markup_is_escaped_in_a_tooltip(report_page, markup_home):
    page = report_page.open(markup_home, "teams.html")
    page.locator("#league text", has_text="ANV").hover()
    assert SCRIPT in page.inner_text("#vg-tooltip-element")


def test_csv_escapes_formulas_but_not_negative_numbers(report_page, markup_home):
    report_page.open(markup_home, "players.html")
    with (markup_home.report / "csv" / "player_war.csv").open(encoding="utf-8-sig", newline="") as file:
        exported_rows = list(csv.DictReader(file))
    for rows in (report_page.download_csv("war"), exported_rows):
        assert {row["name"] for row in rows} == {SCRIPT, f"'{FORMULA}"}
        assert min(float(row["war"]) for row in rows) < 0
        assert {row["data"] for row in rows} == {"simulated"}


def test_browser_escapes_csv_cells_as_python_does(report_page, demo_home):
    texts = [
        "=1+1",
        " +A1",
        "-2+3",
        "@SUM(A1)",
        "\tx",
        "-1.5",
        "+3",
        "-3.5e-2",
        "-1,5",
        'a "b", c',
        "x\ny",
        "a;=1",
        "Ja'Marr",
        "é",
    ]
    line = report_page.open(demo_home, "punt-card.html").evaluate("texts => texts.map(formatCsvCell).join()", texts)
    assert next(csv.reader([line])) == list(map(escape_spreadsheet_formula, texts))


def test_trust_lists_a_failed_check(report_page, markup_home):
    assert "Failed 2001, raw_pbp" in report_page.open(markup_home, "trust.html").inner_text("#checks")


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("index", "footy backfill"),
        ("game", "footy backfill"),
        ("decisions", "footy backfill"),
        ("teams", "a few more games"),
        ("players", "footy backfill"),
        ("compare", "footy backfill"),
        ("defenders", "FOOTY_PASS_TRACKING"),
        ("punting", "FOOTY_PUNT_TRACKING"),
        ("punt-card", "FOOTY_PUNT_TRACKING"),
        ("trust", "footy backfill"),
    ],
)
def test_section_without_data_states_the_remedy(report_page, minimal_home, name, remedy):
    assert remedy in report_page.open(minimal_home, f"{name}.html").locator(".absent:visible").first.inner_text()


def test_rebuild_deletes_the_files_of_removed_data(minimal_home):
    assert len(list((minimal_home.report / "data").glob("teams-*"))) == 1
    assert not list((minimal_home.report / "data").glob("defender*"))


def test_rebuild_rewrites_only_the_changed_season(create_modified_demo, season):
    def read_inodes(home):
        return {path.name: path.stat().st_ino for path in (home.report / "data").iterdir()}

    initial_inodes = {}
    home = create_modified_demo(
        f"update plays set epa = epa + 1 where season = {season} and week = 2",
        lambda home: initial_inodes.update(read_inodes(home)),
    )
    rewritten = {name for name, inode in read_inodes(home).items() if inode != initial_inodes[name]}
    assert rewritten == {f"{prefix}-{season}.js" for prefix in ("week", "games", "teams")}
