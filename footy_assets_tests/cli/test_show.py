import csv
import io
import json

import pytest

from footy_assets import load_table
from footy_assets.cli.output import Format, print_rows
from footy_assets.errors import InputError, NotBuiltError
from footy_assets.tables.catalog import get_published_tables
from footy_assets_tests.synthetic_warehouse import run_in_process, write_warehouse


def run_show(home, *arguments):
    return run_in_process(getattr(home, "path", home), "show", *arguments)


def fetch_rows(home, *arguments):
    return json.loads(run_show(home, *arguments, "--format", "json"))


def test_2024_passer_ratings_rank_jackson_and_goff_first(real_home, footy):
    result = footy("show", "passer_ratings", "--season", "2024", "--format", "csv", home=real_home)
    assert [row["name"] for row in csv.DictReader(io.StringIO(result.stdout))][:2] == ["Lamar Jackson", "Jared Goff"]


def test_show_without_a_table_lists_all_tables(small_home):
    assert [row["table"] for row in fetch_rows(small_home)] == list(get_published_tables())


@pytest.mark.parametrize("table", get_published_tables())
def test_every_table_has_rows_in_the_demo_and_fits_eighty_columns(demo_home, table):
    lines = run_show(demo_home, table).splitlines()
    assert "simulated" in lines[0]
    assert len(lines) > 3 or table == "repaired_plays"  # simulated plays need no repair
    assert max(map(len, lines)) <= 80


def test_names_match_in_any_case_and_in_part(small_home):
    best = fetch_rows(small_home, "passer_ratings", "--season", "2023", "--top", "1")[0]
    for text in (best["name"].upper(), best["name"][:-1].lower(), best["player_id"]):
        assert fetch_rows(small_home, "Passer-Ratings", "--season", "2023", "--player", text) == [best]
    name = load_table("teams", home=small_home.path).set_index("team")["team_name"][best["team"]]
    for text in (best["team"].lower(), name.split()[-1]):
        assert {row["team"] for row in fetch_rows(small_home, "team_games", "--team", text)} == {best["team"]}


def test_misspelled_name_suggests_the_nearest(small_home):
    name = fetch_rows(small_home, "passer_ratings")[0]["name"]
    with pytest.raises(InputError, match=f"Did you mean {name}"):
        run_show(small_home, "passer_ratings", "--player", f"{name[:-2]}q{name[-1]}")
    with pytest.raises(InputError, match="Did you mean passer_ratings"):
        run_show(small_home, "paser_rating")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["passer_ratings", "--season", "2001"], "no season 2001. It has: 2023, 2024"),
        (["passer_ratings", "--metric", "qbr"], "It has: epa, own_epa, .*wpa"),
        (["passer_ratings", "--week", "3"], "no column week"),
        (["plays", "--team", "'; drop table plays; --"], "no one team"),
        (["plays", "--where", "play_type=' or 1=1 --"], "has no play_type"),
    ],
)
def test_invalid_filter_raises_with_the_cause(small_home, arguments, message):
    with pytest.raises(InputError, match=message):
        run_show(small_home, *arguments)


def test_empty_home_raises_with_the_remedy():
    with pytest.raises(NotBuiltError, match="footy backfill"):
        load_table("plays")


def test_formulas_and_control_characters_are_escaped(capsys):
    print_rows(["name", "epa"], [("=1+1", -0.5)], Format.csv)
    assert capsys.readouterr().out.splitlines()[1] == "'=1+1,-0.5"
    print_rows(["name"], [("[red]\x1b[2J",)], Format.table)
    printed = capsys.readouterr().out
    assert "[red]" in printed
    assert "\x1b[2J" not in printed


@pytest.fixture(scope="module")
def synthetic_home(tmp_path_factory):
    """Three passes with nflverse's own abbreviated `id` and `name`, and three rated players."""
    passer = {"passer_player_id": "p2", "id": "p2", "name": "R.Vale"}
    plays = [
        passer | {"epa": -1.0, "receiver_player_id": "p1"},
        passer | {"epa": 2.0, "qtr": 3.0, "half_seconds_remaining": 965.0, "posteam_score": 7.0, "desc": "Deep left."},
        {"epa": 0.5, "passer_player_id": "p3"},
    ]
    names = {"p1": "Pat Quill", "p2": "Robin Vale", "p3": "Sam Wren"}
    players = [{"season": 2020, "player_id": player_id, "name": name} for player_id, name in names.items()]
    war = [
        player | {"team": "AAA", "plays": play_count, "war": value, "position": position}
        for player, play_count, value, position in zip(
            players, (10, 300, 100), (3, 2, 1), ("WR", "QB", None), strict=True
        )
    ]
    return write_warehouse(tmp_path_factory.mktemp("show"), plays, season_players=players, player_war=war)


@pytest.mark.parametrize(
    ("arguments", "expected_ids"),
    [
        ([], ["p1", "p2", "p3"]),
        (["--sort", "plays"], ["p2", "p3", "p1"]),
        (["--sort", "-plays"], ["p2", "p3", "p1"]),
        (["--sort", "plays:asc"], ["p1", "p3", "p2"]),
        (["--sort", "team,name desc"], ["p3", "p2", "p1"]),
        (["--min-plays", "100"], ["p2", "p3"]),
        (["--where", "plays>100"], ["p2"]),
        (["--where", "plays >= 10", "--where", "war<3"], ["p2", "p3"]),
        (["--where", "position!=qb"], ["p1", "p3"]),
        (["--top", str(10**30)], ["p1", "p2", "p3"]),
    ],
)
def test_options_filter_and_order_rows(synthetic_home, arguments, expected_ids):
    assert [row["player_id"] for row in fetch_rows(synthetic_home, "player_war", *arguments)] == expected_ids


def test_columns_option_selects_and_orders_columns(synthetic_home):
    output = run_show(synthetic_home, "player_war", "--columns", "war, Name", "--top", "1", "--format", "csv")
    assert output.splitlines() == ["war,name", "3,Pat Quill"]


@pytest.mark.parametrize(("text", "expected_orders"), [("vale", [1, 2]), ("Robin Vale", [1, 2]), ("quill", [1])])
def test_player_filter_on_plays_finds_passers_and_receivers(synthetic_home, text, expected_orders):
    assert [row["play_order"] for row in fetch_rows(synthetic_home, "plays", "--player", text)] == expected_orders


def test_plays_show_the_clock_score_and_description(synthetic_home):
    row, description = run_show(synthetic_home, "plays", "--where", "epa>1").splitlines()[-2:]
    assert "Q3 1:05" in row
    assert "7-0" in row
    assert description.strip() == "Deep left."


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["player_war", "--sort", "wor"], "no column wor.*Did you mean war"),
        (["player_war", "--sort", "war; drop"], "not a column"),
        (["player_war", "--columns", "nope"], "no column nope"),
        (["player_war", "--where", "war>many"], "war is a number"),
        (["player_war", "--where", "war>nan"], "war is a number"),
        (["player_war", "--where", "war"], "not a column, one of"),
        (["plays", "--min-plays", "5"], "no count of plays"),
        (["plays", "--team", "der"], "no one team"),
    ],
)
def test_invalid_option_raises_with_the_cause(synthetic_home, arguments, message):
    with pytest.raises(InputError, match=message):
        run_show(synthetic_home, *arguments)


def test_table_that_is_not_built_raises_with_the_remedy(synthetic_home):
    with pytest.raises(NotBuiltError, match="passer_ratings is not built yet"):
        run_show(synthetic_home, "passer_ratings")
    with pytest.raises(NotBuiltError, match="footy rebuild"):
        load_table("passer_ratings", home=synthetic_home)
