"""Faults are planted in a simulated season, and ingestion must restore the original values."""

import numpy as np
import pandas as pd
import pytest

from footy_assets.sources import pbp
from footy_assets.sources.download import SourceFile
from footy_assets_tests.sources.ingestion_helpers import (
    PBP_FILE_NAME,
    SEASON,
    clear_columns,
    get_failures,
    ingest_season,
    read_stored_table,
    store_table,
)

SCORE_COLUMNS = ["posteam_score", "defteam_score", "posteam_score_post", "defteam_score_post", "score_differential"]


def assign_touchdown_to_opponent(plays, label):
    """Give the touchdown at `label` to the other team, in `td_team`, EPA and the running score."""
    plays, play = plays.copy(), plays.loc[label]
    is_offense = play["td_team"] == play["posteam"]
    plays.loc[label, "td_team"] = play["defteam"] if is_offense else play["posteam"]
    plays.loc[label, "epa"] -= 14 if is_offense else -14
    shift = np.where(plays["posteam"] == play["td_team"], -6, 6) * (plays["game_id"] == play["game_id"])
    for suffix, is_shifted in (("", plays.index > label), ("_post", plays.index >= label)):
        plays[f"posteam_score{suffix}"] += shift * is_shifted
        plays[f"defteam_score{suffix}"] -= shift * is_shifted
    return plays.assign(score_differential=plays["posteam_score"] - plays["defteam_score"])


def find_touchdown(plays, by_offense=True):
    is_touchdown = (plays["touchdown"] == 1) & (plays["qtr"] <= 4)
    return plays.index[is_touchdown & ((plays["td_team"] == plays["posteam"]) == by_offense)][0]


def insert_repeated_play(plays, label, **changes):
    copy = plays.loc[[label]].assign(play_id=plays["play_id"][label] + 1, **changes)
    return pd.concat([plays, copy]).sort_index(kind="stable").reset_index(drop=True)


@pytest.mark.parametrize(("by_offense", "has_final_score"), [(True, True), (True, False), (False, True)])
def test_miscredited_touchdown_is_repaired(source, source_plays, stored_plays, tmp_path, by_offense, has_final_score):
    label = find_touchdown(source_plays, by_offense)
    play, plays = source_plays.loc[label], assign_touchdown_to_opponent(source_plays, label)
    (plays if has_final_score else plays.drop(columns=["home_score", "away_score"])).to_parquet(
        source.get_pbp_path(SEASON)
    )
    output = ingest_season(stored_plays)
    repaired = read_stored_table(output, "raw_pbp", tmp_path)

    columns = ["td_team", "epa", *SCORE_COLUMNS]
    pd.testing.assert_frame_equal(repaired[columns], stored_plays[columns])
    is_after = (stored_plays["game_id"] == play["game_id"]) & (stored_plays["play_id"] >= play["play_id"])
    columns = ["wp", "wpa"]
    pd.testing.assert_frame_equal(repaired[columns], clear_columns(stored_plays[columns], columns, is_after))
    records = output.tables["repaired_plays"].set_index("column_name")
    assert records["play_id"].to_dict() == dict.fromkeys(["td_team", "epa", "wp"], play["play_id"])
    assert records["new_value"]["td_team"] == play["td_team"]
    [message] = get_failures(output).values()
    assert PBP_FILE_NAME in message and play["game_id"] in message


def test_wrong_td_team_alone_changes_nothing_else(source, source_plays, stored_plays, tmp_path):
    label = find_touchdown(source_plays)
    source_plays.loc[label, "td_team"] = source_plays["defteam"][label]
    source_plays.to_parquet(source.get_pbp_path(SEASON))
    pd.testing.assert_frame_equal(read_stored_table(ingest_season(), "raw_pbp", tmp_path), stored_plays)


@pytest.mark.parametrize(
    "query",
    ["complete_pass == 1", "touchdown == 1", "play_type == 'kickoff'", "play_type == 'no_play' and penalty == 1"],
)
def test_play_repeated_under_another_id_counts_once(source, source_plays, stored_plays, tmp_path, query):
    label = source_plays.query(query).index[3]
    insert_repeated_play(source_plays, label).to_parquet(source.get_pbp_path(SEASON))
    output = ingest_season(stored_plays)
    pd.testing.assert_frame_equal(read_stored_table(output, "raw_pbp", tmp_path), stored_plays)
    assert output.tables["rejected_plays"]["play_id"].tolist() == [source_plays["play_id"][label] + 1]
    assert source_plays["game_id"][label] in get_failures(output)[pbp.NO_REJECTIONS_CHECK]


def test_epa_measured_to_reworded_repeat_is_recomputed(source, source_plays):
    label = source_plays.query(
        "complete_pass == 1 and down == 1 and qtr == 1 and touchdown == 0 and fumble == 0"
    ).index[0]
    plays = source_plays.assign(ep=np.where(source_plays.index == label, 1.0, 2.5))
    plays = insert_repeated_play(plays, label, desc="Reworded.", epa=1.5)
    plays.loc[label, "epa"] = 0
    plays.to_parquet(source.get_pbp_path(SEASON))
    repaired = ingest_season().tables["raw_pbp"]
    assert repaired["desc"].tolist() == source_plays["desc"].tolist()
    assert repaired["epa"][label] == 1.5


def test_entry_superseded_by_review_is_rejected(source, source_plays):
    label = source_plays.query("complete_pass == 1 and touchdown == 0 and penalty == 0").index[0]
    plays = insert_repeated_play(source_plays, label)
    plays.loc[label, ["desc", "yards_gained"]] = "Before the review.", plays["yards_gained"][label] + 1
    plays.to_parquet(source.get_pbp_path(SEASON))
    assert ingest_season().tables["raw_pbp"]["desc"].tolist() == source_plays["desc"].tolist()


def test_equal_descriptions_of_different_plays_are_kept(source, source_plays):
    source.edit(SEASON, lambda plays: plays.assign(desc="*** play under review ***"))
    assert len(ingest_season().tables["raw_pbp"]) == len(source_plays)


def test_state_restored_by_penalty_at_unchanged_clock_is_not_a_repeat(source, source_plays):
    label = source_plays.query("incomplete_pass == 1 and penalty == 0").index[0]
    plays = insert_repeated_play(source_plays, label, desc="Another incompletion.")
    insert_repeated_play(plays, label, desc="A penalty.", play_type="no_play", penalty=1).to_parquet(
        source.get_pbp_path(SEASON)
    )
    assert ingest_season().tables["rejected_plays"].empty


def test_wrong_quarter_and_distance_are_repaired(source, source_plays, stored_plays, tmp_path):
    label = source_plays.query("qtr == 2 and down == 1").index[0]
    source_plays.loc[label, ["qtr", "half_seconds_remaining", "game_seconds_remaining"]] += [-1, 900, 900]
    source_plays.loc[source_plays.query("ydstogo == yardline_100 and down == 1").index[0], "ydstogo"] += 5
    source_plays.to_parquet(source.get_pbp_path(SEASON))
    output = ingest_season()
    pd.testing.assert_frame_equal(read_stored_table(output, "raw_pbp", tmp_path), stored_plays)
    assert output.tables["repaired_plays"]["column_name"].tolist() == ["qtr", "ydstogo"]


def test_reingestion_is_idempotent_and_keeps_records(source, source_plays, tmp_path):
    plays = assign_touchdown_to_opponent(source_plays, find_touchdown(source_plays))
    plays.loc[plays.query("play_type == 'run'").index[0], "down"] = 7
    insert_repeated_play(plays, plays.query("complete_pass == 1").index[5]).to_parquet(source.get_pbp_path(SEASON))
    first = ingest_season()
    tables = {name: read_stored_table(first, name, tmp_path) for name in first.tables}
    records = {name: tables[name] for name in ("rejected_plays", "repaired_plays")}
    second = pbp.reingest_plays(store_table(first, "raw_pbp", tmp_path), SEASON, records)
    for name, expected in tables.items():
        pd.testing.assert_frame_equal(read_stored_table(second, name, tmp_path), expected)
    assert list(get_failures(second)) == list(get_failures(first)) == [pbp.NO_REJECTIONS_CHECK, pbp.NO_REPAIRS_CHECK]


def test_season_stored_without_repairs_converges_with_or_without_source(source, source_plays, tmp_path):
    plays = assign_touchdown_to_opponent(source_plays, find_touchdown(source_plays))
    plays = insert_repeated_play(plays, plays.query("complete_pass == 1").index[5])
    plays.to_parquet(source.get_pbp_path(SEASON))
    unrepaired = plays.assign(play_order=plays.groupby("game_id").cumcount() + 1).sort_values(["game_id", "play_order"])
    unrepaired.to_parquet(tmp_path / "unrepaired.parquet", index=False)
    rebuilt = pbp.reingest_plays(SourceFile("", tmp_path / "unrepaired.parquet", "stored"), SEASON, {})
    expected = read_stored_table(ingest_season(unrepaired), "raw_pbp", tmp_path)
    pd.testing.assert_frame_equal(read_stored_table(rebuilt, "raw_pbp", tmp_path), expected, check_like=True)


def ingest_real_season(real_data, season):
    path = real_data / f"nflverse_history/pbp/play_by_play_{season}.parquet"
    return pbp.ingest_plays(SourceFile("", path, path.name), season)


def assert_scores_add_up(plays):
    final = plays.dropna(subset=["posteam", "posteam_score_post"]).groupby("game_id").tail(1)
    home_points = final["posteam_score_post"].where(final["posteam"] == final["home_team"], final["defteam_score_post"])
    assert home_points.tolist() == final["home_score"].tolist()


@pytest.mark.parametrize(("season", "touchdown_count"), [(2001, 19), (2002, 20)])
def test_real_jacksonville_touchdowns_are_repaired(real_data, season, touchdown_count):
    output = ingest_real_season(real_data, season)
    plays = output.tables["raw_pbp"]
    assert (output.tables["repaired_plays"]["column_name"] == "td_team").sum() == touchdown_count
    passes = plays.query("passer_player_id == '00-0002110' and sack == 0 and down.notna()")
    assert passes["epa"].mean() == pytest.approx(0.15, abs=0.015)
    scores = plays.query("home_team == 'JAX' and (touchdown == 1 or safety == 1)")
    offense_points = scores["posteam_score_post"] - scores["posteam_score"]
    expected_values = np.where(scores["safety"] == 1, 2, 7) * np.where(offense_points > 0, 1, -1)
    assert (scores["ep"] + scores["epa"]).tolist() == pytest.approx(expected_values, abs=1e-4)
    assert_scores_add_up(plays)


def test_real_2011_repeats_are_rejected_and_equal_descriptions_kept(real_data):
    output = ingest_real_season(real_data, 2011)
    assert set(output.tables["rejected_plays"]["game_id"]) == {"2011_10_DET_CHI", "2011_13_DET_NO"}
    assert_scores_add_up(output.tables["raw_pbp"])
