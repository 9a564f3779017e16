import shutil

import pandas as pd
import pytest

from footy_assets.errors import InputError
from footy_assets_tests.punting.synthetic_data import make_punt, read_download, write_download

KINDS = {
    "returned": make_punt(returned=8),
    "leftward": make_punt(returned=8, leftward=True),
    "flew out": make_punt("Out of Bounds", across=32, length=37, event=None),
    "flew into the end zone": make_punt("Touchback", line=60, length=40, event=None),
    "rolled out": make_punt("Out of Bounds", across=24, length=49, event="punt_land"),
    "rolled in": make_punt("Touchback", line=50, length=50, event="punt_land"),
    "saved": make_punt("Downed", line=50, length=49, event="punt_land"),
    "downed": make_punt("Downed", length=53, event="punt_land"),
    "second bounce": make_punt("Downed", length=53, event="punt_land", late=-12),
    "untimed": make_punt("Fair Catch", hang=None, event="fair_catch"),
    "lost muff": make_punt("Muffed", description="MUFFS catch, RECOVERED by OAK"),
    "kept muff": make_punt("Muffed", description="MUFFS catch, recovered by KC"),
    "blocked": make_punt("Blocked Punt"),
    "fake": make_punt("Non-Special Teams Result"),
    "ten men": make_punt(player_count=21),
}
PLAY_IDS = {kind: 100 * number for number, kind in enumerate(KINDS, 1)}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return write_download(tmp_path_factory.mktemp("download"), list(KINDS.values()))


@pytest.fixture(scope="module")
def tables(directory):
    return read_download(directory).tables


@pytest.fixture(scope="module")
def punts(tables):
    return tables["punts"].set_index("play_id").rename(index={play: kind for kind, play in PLAY_IDS.items()})


@pytest.mark.parametrize("kind", ["returned", "leftward"])
def test_a_punt_is_the_same_in_both_play_directions(punts, kind):
    row = punts.loc[kind]
    assert (row.yardline_100, row.hash, row.team, row.outcome) == (70, "left", "LV", "return")
    assert [row.distance, row.across, row.snap_across, row.end_to_goal] == pytest.approx([45, 10, -3, 33], abs=0.01)


def test_misses_with_no_arrival_event_are_located_by_their_hang_time(punts):
    out, deep = punts.loc["flew out"], punts.loc["flew into the end zone"]
    assert (out.outcome, deep.outcome) == ("out_of_bounds", "end_zone")
    assert [out.distance, out.across, deep.distance, deep.end_to_goal] == pytest.approx([45, 32, 45, 20], abs=0.01)


def test_an_arrival_event_far_from_the_hang_time_is_ignored(punts):
    assert punts.distance["second bounce"] == pytest.approx(45)


def test_a_punt_that_pff_did_not_time_is_timed_by_its_events(punts):
    assert punts.hang_time["untimed"] == pytest.approx(4.4)


@pytest.mark.parametrize(
    ("kind", "roll", "censored"),
    [("rolled out", 4, True), ("rolled in", 5, True), ("saved", 4, True), ("downed", 8, False)],
)
def test_a_bounce_in_bounds_lands_whatever_the_result_and_a_boundary_censors_its_roll(punts, kind, roll, censored):
    row = punts.loc[kind]
    assert (row.outcome, row.is_roll_censored) == ("lands", censored)
    assert [row.distance, row.roll] == pytest.approx([45, roll])


def test_a_muff_is_lost_only_if_the_kicking_team_recovers(punts):
    assert list(punts.index[punts.is_muff_lost]) == ["lost muff"]


def test_fakes_blocks_and_unusable_punts_are_rejected_with_the_reason(tables):
    reasons = tables["rejected_plays"].set_index("play_id").reason
    assert len(reasons) == 3
    for kind, word in {"blocked": "blocked", "fake": "fake", "ten men": "eleven a side"}.items():
        assert word in reasons[PLAY_IDS[kind]]


def test_players_are_ordered_by_role_and_then_from_left_to_right(tables):
    players = tables["punt_positions"].query(f"play_id == {PLAY_IDS['leftward']}").sort_values("slot")
    line = list(range(-18, 19, 4))
    assert players.snap_across.tolist() == pytest.approx([-3, *line, *line, 0], abs=0.01)
    assert players.arrival_downfield.tolist() == pytest.approx([-14, *[29] * 10, *[26] * 10, 45], abs=0.01)


def test_complete_data_has_weights_of_one(punts):
    assert set(punts.weight) == {1}


def test_a_sample_that_favours_returns_is_reweighted(tmp_path):
    catches = [make_punt("Fair Catch", tracked=number == 0) for number in range(4)]
    output = read_download(
        write_download(tmp_path, [make_punt(), make_punt(), *catches, make_punt("Downed", tracked=False)])
    )
    assert output.tables["punts"].weight.tolist() == [1, 1, 4]
    [warning] = [result for result in output.check_results if not result.passed]
    assert "Downed" in warning.message and not warning.blocking


def test_a_season_whose_punts_are_mostly_unusable_is_blocked(tmp_path):
    output = read_download(
        write_download(tmp_path, [make_punt(), make_punt(player_count=20), make_punt(player_count=20)])
    )
    [failed] = [result for result in output.check_results if not result.passed]
    assert failed.blocking and "2 of the 3" in failed.message and "play 200" in failed.message


def test_a_zip_and_a_parquet_file_give_the_same_punts(directory, tables, tmp_path):
    copy = shutil.copytree(directory, tmp_path / "copy")
    pd.read_csv(copy / "tracking2020.csv").iloc[::-1].to_parquet(copy / "tracking2020.parquet")
    (copy / "tracking2020.csv").unlink()
    shutil.make_archive(tmp_path / "download", "zip", copy)
    pd.testing.assert_frame_equal(read_download(tmp_path / "download.zip").tables["punts"], tables["punts"])


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("plays", lambda rows: pd.concat([rows, rows.head(1).assign(kickLength=9)]), "two different rows for gameId"),
        ("plays", lambda rows: rows.assign(specialTeamsPlayType="Kickoff"), "lists no punts"),
        ("plays", lambda rows: rows.replace("Downed", "Downed."), "Downed. under specialTeamsResult"),
        ("plays", lambda rows: rows.assign(possessionTeam=rows.possessionTeam + "."), "Spell each team one way"),
        ("PFFScoutingData", lambda rows: rows.head(0), "hangTime for none"),
        ("games", lambda rows: rows.assign(gameId=1), "games.csv lacks games"),
        ("PFFScoutingData", lambda rows: rows.drop(columns="hangTime"), "lacks the column hangTime"),
        ("tracking2020", lambda rows: rows.assign(gameId=1), "none of the punts"),
        ("tracking2020", lambda rows: rows.assign(playDirection="north"), "north under playDirection"),
    ],
)
def test_files_that_are_inconsistent_raise_an_error_that_names_the_file(directory, tmp_path, file, change, message):
    path = shutil.copytree(directory, tmp_path / "copy") / f"{file}.csv"
    change(pd.read_csv(path)).to_csv(path, index=False)
    with pytest.raises(InputError, match=message) as error:
        read_download(path.parent)
    assert path.name in str(error.value)
