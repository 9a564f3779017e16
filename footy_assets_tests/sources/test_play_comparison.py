"""A new play-by-play file against the stored season."""

import pandas as pd
import pytest

from footy_assets.sources import pbp
from footy_assets.sources.stored_comparison import NO_GAMES_LOST_CHECK, NO_VALUES_LOST_CHECK
from footy_assets_tests.sources.ingestion_helpers import (
    PBP_FILE_NAME,
    SEASON,
    clear_columns,
    get_failures,
    ingest_season,
)


def drop_last_score(plays, is_game):
    total = (plays["posteam_score_post"] + plays["defteam_score_post"])[is_game]
    return plays.assign(
        posteam_score_post=plays["posteam_score_post"].mask(total.reindex(plays.index) == total.max(), 0)
    )


@pytest.mark.parametrize(
    ("change", "check_name"),
    [
        (lambda plays, is_game: plays[~is_game], NO_GAMES_LOST_CHECK),
        (lambda plays, is_game: plays[~is_game | (plays["qtr"] != 4)], NO_GAMES_LOST_CHECK),
        (lambda plays, is_game: plays[plays.index % 60 != 20], NO_GAMES_LOST_CHECK),
        (drop_last_score, NO_GAMES_LOST_CHECK),
        (lambda plays, is_game: clear_columns(plays, ["epa", "wpa"], is_game), NO_VALUES_LOST_CHECK),
        (lambda plays, is_game: clear_columns(plays, ["play_type"], is_game), NO_VALUES_LOST_CHECK),
        (lambda plays, is_game: clear_columns(plays, ["rusher_player_id"], is_game), NO_VALUES_LOST_CHECK),
        (lambda plays, is_game: plays.assign(epa=0.0), NO_VALUES_LOST_CHECK),
        (lambda plays, is_game: plays.drop(columns="air_yards"), NO_VALUES_LOST_CHECK),
    ],
    ids=["game", "quarter", "scattered plays", "last score", "epa", "play_type", "rusher", "zeros", "optional column"],
)
def test_lost_data_blocks_unless_accepted(source, source_plays, stored_plays, change, check_name):
    game_id = source_plays["game_id"][0]
    source.edit(SEASON, lambda plays: change(plays, plays["game_id"] == game_id))
    output = ingest_season(stored_plays[pbp.COMPARED_COLUMNS])
    assert output.is_blocked
    for expected in (PBP_FILE_NAME, game_id, "--accept-lost-games"):
        assert expected in get_failures(output)[check_name]
    assert not ingest_season(None).is_blocked


def test_stat_corrections_pass(source, source_plays, stored_plays):
    incompletions = source_plays.index[source_plays["incomplete_pass"] == 1]
    corrected = clear_columns(source_plays, ["receiver_player_id", "cpoe"], source_plays.index.isin(incompletions[:2]))
    corrected = corrected.drop(index=incompletions[2:4]).assign(epa=lambda plays: plays["epa"] * 0.97)
    corrected.to_parquet(source.get_pbp_path(SEASON))
    assert get_failures(ingest_season(stored_plays)) == {}


def test_game_in_progress_passes_without_warning_and_can_finish(source, source_plays):
    is_live = source_plays["game_id"] == source_plays["game_id"].iloc[-1]
    live_plays = clear_columns(source_plays, ["home_score", "away_score", "result"], is_live)
    stored_plays = pd.DataFrame()
    for plays in (live_plays[~is_live | (live_plays["qtr"] == 1)], live_plays, source_plays):
        plays.to_parquet(source.get_pbp_path(SEASON))
        output = ingest_season(stored_plays)
        assert get_failures(output) == {}
        stored_plays = output.tables["raw_pbp"]
