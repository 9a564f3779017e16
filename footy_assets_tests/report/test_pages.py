"""Each page of the demo's report, in a browser."""

import json
import re
from statistics import NormalDist

import pytest

from footy_assets.report.formatting import format_number
from footy_assets.report.measures import MEASURES
from footy_assets.report.site import NAVIGATION
from footy_assets_tests.synthetic_warehouse import run_for_json

PAGES = [*NAVIGATION, "punt-card"]
# The elements whose content is wider or taller than they are, and is clipped or needs scrolling.
FIND_CLIPPED_ELEMENTS = """
    [document.documentElement, ...document.querySelectorAll("main :not(svg, svg *, input, select)")]
        .filter((element) => {
            const isRoot = element === document.documentElement;
            if (!isRoot && getComputedStyle(element).overflow === "visible") return false;
            const isTooTall = !isRoot && element.scrollHeight > element.clientHeight + 1;
            return isTooTall || element.scrollWidth > element.clientWidth + 1;
        })
        .map((element) => element.closest("[id]")?.id ?? element.tagName)
"""


def check_phone_layout(page):
    assert page.evaluate(FIND_CLIPPED_ELEMENTS) == []
    assert page.locator("main [title]").count() == 0  # a title needs a hover
    assert page.locator("tbody tr").count() > 0
    assert page.locator(".absent:visible, .notice").all_inner_texts() == []
    assert not re.search(r"undefined|NaN|\bnull\b", page.inner_text("body"))


@pytest.mark.parametrize("name", PAGES)
def test_demo_page_fits_a_phone_and_is_labelled_simulated(report_page, demo_home, name):
    page = report_page.open(demo_home, f"{name}.html", phone=True)
    check_phone_layout(page)
    assert "Simulated data" in page.inner_text(".simulated")
    assert not re.search(r"nflverse|Next Gen|PFF", page.inner_text("footer" if name == "trust" else "body"))


def test_real_pages_fit_a_phone_and_credit_their_sources(report_page, real_home):
    for name in PAGES:
        page = report_page.open(real_home, f"{name}.html", phone=True)
        check_phone_layout(page)
        assert page.locator(".simulated").count() == 0
        assert "nflverse (CC BY 4.0)" in page.inner_text("footer")


def test_week_shows_final_scores_and_the_largest_own_wpa(report_page, demo_home, query_demo, season):
    page = report_page.open(demo_home, f"index.html#season={season}&week=3")
    week = f"season = {season} and week = 3"
    games = query_demo(f"select away_score, home_score from games where {week} order by gameday, game_id")
    assert report_page.get_numbers(".game-card .score") == [score for game in games for score in game]
    [(swing, description)] = query_demo(f"""
        select abs(own_wpa), "desc" from plays join play_win_probabilities using (season, game_id, play_order)
        where {week} order by 1 desc nulls last limit 1
    """)
    assert f"{swing:+.0%}" in page.inner_text("#standouts")
    assert description in page.text_content("#games")


def test_game_review_is_one_tap_from_the_first_page_and_equals_the_command(report_page, demo_home):
    report_page.open(demo_home, "index.html", phone=True)
    report_page.set_my_team("squids")
    page = report_page.click_link(".review-link", "game")
    review = run_for_json(demo_home.path, "game", "INK")
    sign = 1 if review["leader"] == "INK" else -1
    assert report_page.get_parameters()["game"] == review["game_id"]
    assert page.inner_text("#headline") == review["headline"]
    assert page.locator("#headline").bounding_box()["y"] < page.viewport_size["height"]
    *parts, total = report_page.get_numbers("#margin-parts .points")
    assert parts == pytest.approx([sign * part["points"] for part in review["parts"]], abs=0.051)
    assert total == sign * review["margin"]
    assert report_page.get_column("drives", "Result") == [drive["result"] for drive in review["drives"]]
    assert len(report_page.get_column("decisions", "Grade")) == len(review["decisions"]) > 0
    assert page.locator("#win-probability .mark-line path").count() == 1


def test_leaderboard_switches_season_sorts_and_searches(report_page, demo_home, query_demo, season):
    page = report_page.open(demo_home, "players.html")
    for year in (season, season - 1):
        report_page.select(season=year)
        names = [name for (name,) in query_demo(f"select name from player_war where season = {year} order by war desc")]
        assert report_page.get_column("war", "Player")[:10] == names[:10]

    [(min_plays, max_plays)] = query_demo(f"select min(plays), max(plays) from player_war where season = {season - 1}")
    for expected_first in (max_plays, min_plays):
        page.click("#war th button:text-is('Plays')")
        plays = [int(text.replace(",", "")) for text in report_page.get_column("war", "Plays")]
        assert plays[0] == expected_first
        assert plays == sorted(plays, reverse=expected_first == max_plays)

    page.fill("#war input", names[-1].upper())
    assert set(report_page.get_column("war", "Player")) == {names[-1]}
    assert [row["name"] for row in report_page.download_csv("war")] == report_page.get_column("war", "Player")


def test_every_leaderboard_prints_its_interval_and_links_to_the_same_measure(report_page, demo_home, season):
    page = report_page.open(demo_home, f"players.html#season={season}", phone=True)
    boards = page.locator("select[name=board] option").evaluate_all("options => options.map(option => option.value)")
    assert {"war", "receiver", "wpa", "own_epa", "projection", "receiver_projection", "pass_defense"} <= set(boards)
    links = {}
    for board in boards:
        report_page.select(board=board)
        row = page.locator(".data-table:visible tbody tr").first
        bar, dot = (row.locator(f".{mark}").bounding_box() for mark in ("range", "dot"))
        assert bar["x"] <= dot["x"] + dot["width"] / 2 <= bar["x"] + bar["width"] + 0.1
        assert row.locator(".bounds").is_visible()
        links[board] = (row.locator("a").get_attribute("href"), row.locator(".with-interval b").inner_text())
    assert all(f"measure={board}" in href for board, (href, _) in links.items() if not board.endswith("defense"))
    for board in ("wpa", "receiver_projection"):
        href, value = links[board]
        assert value in report_page.open(demo_home, href).inner_text("#chance")


def test_position_filter_resets_with_the_leaderboard(report_page, demo_home, season):
    report_page.open(demo_home, f"players.html#season={season}")
    report_page.select(position="QB", board="receiver")
    assert set(report_page.get_column("roles", "Pos.")) == {"WR"}


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"downs": "1-2", "wp": "10-90", "quarters": "3-4", "lead": "-8-8"},
        {"distance": "2-7", "yardline_100": "21-49"},
    ],
)
def test_scouting_page_equals_footy_scout(report_page, demo_home, season, filters):
    parameters = "".join(f"&{name}={value}" for name, value in filters.items())
    page = report_page.open(demo_home, f"scouting.html#season={season}&team=INK&from=2&to=9{parameters}")
    options = [f"--{name.replace('_', '-')}={value}" for name, value in filters.items()]

    def run_scout(section):
        return run_for_json(
            demo_home.path, "scout", "INK", "--season", season, "--weeks=2-9", *options, "--section", section
        )

    figure_columns = ("value", "low", "high", "rank", "teams", "league", "plays")
    comparisons = [
        (["offense", "defense"], "measures", figure_columns),
        (["pass-zones"], "pass-defense", figure_columns),
        (["targets"], "targets", ("plays", "share", "epa_per_play")),
        (["fourth-downs"], "fourth-downs", ("decisions", "go_rate", "league_go_rate", "wp_lost")),
    ]
    for table_ids, section, columns in comparisons:
        page_rows = [row for table_id in table_ids for row in report_page.download_csv(table_id)]
        expected = [row[name] for row in run_scout(section) for name in columns]
        assert expected
        assert [float(row[name]) for row in page_rows for name in columns] == pytest.approx(expected, abs=2e-5)
    figures = run_scout("measures")
    displayed = page.locator(":is(#offense, #defense) .with-interval b").all_inner_texts()
    assert [text.replace("−", "-") for text in displayed] == [
        format_number(row["value"], MEASURES[row["measure"]].format) for row in figures
    ]
    ranks = report_page.get_column("offense", "Rank") + report_page.get_column("defense", "Rank")
    assert [rank.endswith(f" of {row['teams']}") for rank, row in zip(ranks, figures, strict=True)] == [
        row["plays"] >= 20 for row in figures
    ]


def test_browser_and_command_round_ties_and_zeros_alike(report_page, demo_home):
    cases = [
        (0.0625, ".1%"),
        (0.0625 - 1e-15, ".1%"),
        (-0.0004, "+.3f"),
        (-2.5, ".0f"),
        (1234.5, ",.0f"),
        (0.285, "+.2f"),
    ]
    expected = ["6.3%", "6.3%", "0.000", "-3", "1,235", "+0.29"]
    assert [format_number(*case) for case in cases] == expected
    texts = report_page.open(demo_home, "punt-card.html").evaluate("cases => cases.map(c => formatNumber(...c))", cases)
    assert [text.replace("−", "-") for text in texts] == expected


def test_scouting_page_prints_on_one_sheet_without_clipping(report_page, demo_home, season):
    page = report_page.open(demo_home, f"scouting.html#season={season}")
    assert report_page.count_printed_sheets() == 1
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 980})  # A4's width and Letter's height, inside the margins
    assert page.evaluate("[...document.querySelectorAll('.scroll')].every(e => e.scrollWidth <= e.clientWidth + 1)")
    assert page.locator("#offense .rank small").first.is_visible()


def test_team_filters_move_the_badges_and_carry_over_to_scouting(report_page, demo_home, query_demo, season):
    page = report_page.open(demo_home, f"teams.html#season={season}")
    badge = page.locator("#league text", has_text="INK")
    initial_box = badge.bounding_box()
    report_page.select(**{"from": 4, "downs": "3-4", "wp": "20-80"})
    assert badge.bounding_box() != initial_box
    expected = query_demo(f"""
        select defteam, avg(epa) from plays
        where season = {season} and season_type = 'REG' and week >= 4 and down >= 3 and wp between 0.2 and 0.8
            and (is_dropback or is_designed_run) group by all
    """)
    actual = {row["team"]: float(row["def_epa"]) for row in report_page.download_csv("efficiency")}
    assert actual == pytest.approx(dict(expected), abs=1e-5)

    assert report_page.click_link("#league text:text-is('INK')", "scouting").inner_text("h1") == "Inkwell Squids"
    assert "Downs: 3rd and 4th · Win probability: 20% to 80%" in page.inner_text("#scope")


def test_comparison_uses_the_normal_probability_of_the_difference(report_page, demo_home, query_demo, season):
    ranked = query_demo(
        f"select name, war, low, high from player_war where season = {season} order by war desc limit 3"
    )
    (first, a), _, (second, b) = ((name, NormalDist(war, (high - low) / 3.2897)) for name, war, low, high in ranked)
    report_page.open(demo_home, f"players.html#season={season}")
    page = report_page.click_link(f"#war a:text-is({json.dumps(first)})", "compare")
    page.fill("input[name=other]", second.lower())
    assert report_page.wait_for_render().inner_text("h1") == f"{first} and {second}"
    percent = page.locator("#odds span").evaluate("bar => parseFloat(bar.style.width)")
    assert percent == pytest.approx(100 * (1 - (a - b).cdf(0)), abs=0.1)
    assert f"that {first} in {season} was truly better than {second}" in page.inner_text("#chance")
    assert page.locator("#by-season svg, #by-week svg").count() == 2

    report_page.select(other_season=season + 1)  # which is in progress
    assert page.inner_text("#chance").startswith("Not comparable")


def test_comparison_finds_a_surname_defaults_to_a_rate_and_clears_a_stale_verdict(report_page, demo_home, query_demo):
    [(name,)] = query_demo("""
        select name from player_ratings where role = 'passer'
        and (select count(distinct id) from player_ratings other
            where other.name ilike '%' || split_part(player_ratings.name, ' ', -1) || '%') = 1
        order by plays desc limit 1
    """)
    page = report_page.open(demo_home, "compare.html")
    page.fill("input[name=player]", name.split()[-1].lower())
    assert report_page.wait_for_render().inner_text("h1") == name
    assert report_page.get_parameters()["measure"] == "passer"
    for text, message in (("a", "players match"), ("zzzz", "No rated player")):
        page.fill("input[name=other]", text)
        assert message in report_page.wait_for_render().inner_text("#unresolved")
        assert not page.locator("#verdict").is_visible()


def test_defenders_filter_by_team_and_show_the_chosen_defenders_effects_and_plays(report_page, demo_home, query_demo):
    page = report_page.open(demo_home, "defenders.html#group=S")
    latest = "season = (select max(season) from closing_leaderboard)"
    ranked = query_demo(f"""
        select name, nfl_id, team, reaction_effect, speed_effect, path_effect from closing_leaderboard
        where {latest} and position_group = 'S' and qualified order by rank
    """)
    assert report_page.get_column("leaders", "Player")[:5] == [row[0] for row in ranked[:5]]
    name, nfl_id, team, *effects = ranked[2]
    page.locator("#leaders td a").nth(2).click()
    report_page.wait_for_render()
    splits = query_demo(f"select split, value, plays from closing_splits where {latest} and nfl_id = {nfl_id}")
    assert {(row["split"], row["value"], int(row["plays"])) for row in report_page.download_csv("splits")} == set(
        splits
    )
    displayed_effects = [text.replace("−", "-") for text in page.locator("#effects b").all_inner_texts()]
    assert displayed_effects == [f"{format_number(effect, '+.2f')} yards" for effect in effects]
    titles = page.locator("#flights h3").all_inner_texts()
    assert page.locator("#flights svg").count() == len(titles) == 4
    assert all(name in title and title.startswith("Worst") == (": −" in title) for title in titles)

    report_page.select(team=team)
    assert report_page.get_column("leaders", "Player") == [row[0] for row in ranked if row[2] == team]
    assert "3" in report_page.get_column("leaders", "#")


def test_trust_lists_every_score_beside_a_baseline_at_least_as_good_as_its_own(report_page, demo_home, query_demo):
    page = report_page.open(demo_home, "trust.html", phone=True)
    scores = query_demo("select model, variant, metric, split, value, baseline from model_scores")
    values, declared = ({row[:4]: row[index] for row in scores} for index in (4, 5))
    rows = report_page.download_csv("scores")
    assert len(rows) == len(values)
    for row in (row for row in rows if row["verdict"]):
        model, variant, metric, split = key = tuple(row[name] for name in ("model", "variant", "metric", "split"))
        sign = 1 if row["better"] == "higher" else -1
        own, best = (sign * values[model, name, metric, split] for name in (variant, row["baseline"]))
        assert (row["verdict"] == "better") == (own > best)
        if "nflverse" not in declared[key] and (model, declared[key], metric, split) in values:
            assert best >= sign * values[model, declared[key], metric, split]
    defined_names = tuple(page.locator("dt").all_inner_texts())
    assert [metric for _, _, metric, _ in values if not metric.startswith(defined_names)] == []
    assert re.fullmatch(r"\d+ of \d+", page.locator("#records .tag").first.inner_text())
