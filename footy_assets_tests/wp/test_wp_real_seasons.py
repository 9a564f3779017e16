import pandas as pd
import pytest

from footy_assets.wp.evaluate import compute_binary_log_losses, predict_variants, select_periods
from footy_assets.wp.plays import PLAY_COLUMNS, select_live_plays
from footy_assets.wp.states import Phase
from footy_assets.wp.train import train_model


def load_live_plays(source, seasons):
    columns = [*(name for name in PLAY_COLUMNS if name != "play_order"), "wp"]
    paths = [source / "pbp" / f"play_by_play_{season}.parquet" for season in seasons]
    plays = pd.concat((pd.read_parquet(path, columns=columns) for path in paths), ignore_index=True)
    plays["play_order"] = plays.groupby("game_id").cumcount() + 1
    return select_live_plays(plays, pd.read_parquet(source / "schedules" / "games.parquet"))


@pytest.fixture(scope="module")
def losses(real_data):
    """Each snap's log loss in 2022 and 2024, by a model of 2020 and 2021 and by nflverse's `wp`."""
    model = train_model(load_live_plays(real_data / "nflverse", [2020, 2021]))
    snaps = load_live_plays(real_data / "nflverse", [2022, 2024])
    snaps = snaps[snaps.phase == Phase.SNAP]
    predictions = predict_variants(model, snaps) | {"nflverse": snaps.wp.to_numpy()}
    losses = {name: compute_binary_log_losses(snaps.outcome.to_numpy(), wp) for name, wp in predictions.items()}
    return {period: pd.DataFrame(losses)[mask].mean() for period, mask in select_periods(snaps).items()}


@pytest.mark.parametrize("period", ["first half", "second half to 2:00", "last two minutes", "overtime"])
def test_two_seasons_match_nflverse_on_held_out_seasons(losses, period):
    assert losses[period].without_spread < losses[period].nflverse + 0.004


def test_spread_improves_first_half_predictions(losses):
    assert losses["first half"].with_spread < losses["first half"].without_spread - 0.03
