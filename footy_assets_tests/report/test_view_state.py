"""Links, history, the reader's team, failed loads, printouts and CSV keys: what every page shares."""

import shutil

import pytest

from footy_assets.report.site import NAVIGATION
from footy_assets.storage.home import Home


def test_link_made_before_a_refresh_shows_the_same_season_and_weeks_after_it(
    report_page, demo_home, create_modified_demo, season
):
    removed = f"season > {season} or (season = {season} and week > 5)"
    earlier_home = create_modified_demo(f"delete from plays where {removed}; delete from team_games where {removed}")
    for name, selector in {"index": "#offenses", "game": "#margin", "scouting": "#offense"}.items():
        text = report_page.open(earlier_home, f"{name}.html").inner_text(selector)
        parameters = report_page.get_parameters()
        assert parameters["season"] == str(season)
        link = report_page.page.url.split("/")[-1]
        assert report_page.open(demo_home, link).inner_text(selector) == text
        assert report_page.get_parameters() == parameters


def test_back_restores_controls_search_order_and_csv(report_page, demo_home, season):
    page = report_page.open(demo_home, f"players.html#season={season}")
    unfiltered_names = report_page.get_column("war", "Player")
    page.fill("#war input", "squids")
    page.click("#war th button:text-is('Plays')")
    names = report_page.get_column("war", "Player")
    assert set(report_page.get_column("war", "Team")) == {"INK"}

    report_page.select(season=season - 1)
    assert report_page.get_column("war", "Player") != names
    report_page.navigate_back()
    report_page.click_link("#war td a", "compare")
    report_page.navigate_back()
    assert page.input_value("#war input") == "squids"
    assert page.input_value("select[name=season]") == str(season)
    assert report_page.get_column("war", "Player") == names == [row["name"] for row in report_page.download_csv("war")]

    report_page.navigate_back()
    report_page.navigate_back()
    assert page.input_value("#war input") == ""
    assert report_page.get_column("war", "Player") == unfiltered_names


def test_team_code_does_not_match_inside_names(report_page, demo_home):
    page = report_page.open(demo_home, "players.html")
    rows = [
        {"name": "Ann Inkster", "team": "ANV"},
        {"name": "Bo Pink", "team": "ANV"},
        {"name": "Cy Dale", "team": "INK"},
    ]
    page.evaluate("rows => tables.war.show(rows)", rows)
    for query, expected in {"ink": ["Cy Dale"], "inks": ["Ann Inkster"], "inkwell squ": ["Cy Dale"]}.items():
        page.fill("#war input", query)
        assert report_page.get_column("war", "Player") == expected


def test_chosen_team_opens_every_page_and_a_link_overrides_it(report_page, demo_home, query_demo):
    page = report_page.open(demo_home, "trust.html", phone=True)
    report_page.set_my_team("no such club")
    assert "No team matches" in page.inner_text("#notices")
    report_page.set_my_team("ink")
    for name in [name for name in NAVIGATION if name != "trust"]:
        report_page.click_link(f"nav a[href*='{name}.html']", name)
        assert report_page.get_parameters()["team"] == "INK"
        assert "my_team" not in report_page.get_parameters()
        assert page.input_value("#my-team") == "Inkwell Squids"
    assert report_page.open(demo_home, "scouting.html").inner_text("h1") == "Inkwell Squids"
    assert report_page.open(demo_home, "scouting.html#team=smiths").inner_text("h1") == "Anvil Point Smiths"
    assert report_page.get_parameters().items() >= {"team": "ANV", "downs": "all"}.items()

    [(game_id,)] = query_demo("select min(game_id) from team_games where 'INK' not in (team, opponent)")
    assert report_page.open(demo_home, f"game.html#game={game_id}").inner_text("#notices") == ""
    assert report_page.get_parameters() == {"season": game_id[:4], "team": "", "game": game_id}


@pytest.mark.parametrize(
    ("address", "absent_values"),
    [
        ("scouting.html#season=1950&team=XYZ&from=99&downs=7", ["1950", "XYZ", "99", "7"]),
        ("game.html#game=1950_01_A_B", ["1950_01_A_B"]),
        ("index.html#week=77", ["77"]),
    ],
)
def test_absent_values_in_a_link_are_reported(report_page, demo_home, address, absent_values):
    notices = report_page.open(demo_home, address).inner_text("#notices")
    assert all(f"“{value}” is not available" in notices for value in absent_values)
    assert report_page.page.locator("tbody tr").count() > 10


@pytest.mark.parametrize("content", [None, "registerData('x', 'y');"], ids=["missing", "damaged"])
def test_failed_load_hides_the_previous_figures_until_a_view_loads(report_page, demo_home, tmp_path, season, content):
    home = Home(tmp_path / "copy")
    shutil.copytree(demo_home.report, home.report, ignore=shutil.ignore_patterns("fourth-down-*", f"week-{season}.js"))
    if content:
        (home.report / "data" / f"week-{season}.js").write_text(content)
    page = report_page.open(home, "index.html")
    report_page.select(season=season)
    assert f"data/week-{season}.js is missing or damaged" in page.inner_text("#notices")
    assert not page.locator("#games").is_visible()
    assert report_page.errors
    report_page.errors.clear()
    report_page.select(season=season - 1)
    assert page.locator("#games").is_visible()
    assert page.inner_text("#notices") == ""


def test_printout_states_its_filters_and_csv_has_keys(report_page, demo_home, season):
    page = report_page.open(demo_home, f"players.html#season={season}&board=receiver&least=25")
    row = report_page.download_csv("roles")[0]
    assert (row["season"], row["measure"], row["filter_least"]) == (str(season), "receiver", "25")
    assert row["player_id"]
    page.emulate_media(media="print")
    assert page.locator("#print-filters").is_visible()
    assert (
        f"Season: {season} · Leaderboard: Receivers, per target · Position: WR · Plays: 25 or more"
        in page.inner_text("#print-filters")
    )
