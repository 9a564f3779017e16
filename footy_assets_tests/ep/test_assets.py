import pandas as pd

from footy_assets_tests.home_helpers import backfill, query


def test_new_games_do_not_refit_model_or_change_earlier_values(loaded_home, source):
    model, before = loaded_home.store.get_manifest("ep_model"), loaded_home.store.read_table("play_values", 2024)
    assert model.metadata["seasons"] == [2023]

    plays = pd.read_parquet(source.get_pbp_path(2024))
    games = pd.read_parquet(source.directory / "schedules/games.parquet")
    game = games[games.season.eq(2024) & games.result.isna()].iloc[0]
    template_game = plays[plays.game_id == plays.game_id.iloc[0]]
    teams = {template_game.home_team.iloc[0]: game.home_team, template_game.away_team.iloc[0]: game.away_team}
    new_game = template_game.replace(dict.fromkeys(("home_team", "away_team", "posteam", "defteam", "td_team"), teams))
    source.edit(2024, lambda _: pd.concat([plays, new_game.assign(game_id=game.game_id, week=game.week)]))
    assert backfill(loaded_home, 2024).failures == []

    after = loaded_home.store.read_table("play_values", 2024)
    assert len(after) == len(before) + len(new_game)
    assert loaded_home.store.get_manifest("ep_model") == model
    pd.testing.assert_frame_equal(after[after.game_id != game.game_id].reset_index(drop=True), before)


def test_every_play_has_a_row_and_every_run_and_pass_a_value(small_home):
    missing_values_query = """
        select count(*) from plays left join play_values v using (game_id, play_order)
        where v.season is null or (play_type in ('run', 'pass') and own_epa is null)
    """
    assert query(small_home, missing_values_query) == [(0,)]
    assert query(small_home, "select distinct season from passer_ratings where metric = 'own_epa' order by 1") == [
        (2023,),
        (2024,),
    ]
