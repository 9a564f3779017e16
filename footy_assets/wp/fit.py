"""The stored model: trained on the completed seasons, after a trial fit that is scored on held-out games."""

from collections.abc import Collection

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ep.evaluate import select_test_snaps
from footy_assets.wp.evaluate import compute_calibration, compute_scores, predict_variants
from footy_assets.wp.model import MODEL_FILE
from footy_assets.wp.plays import select_live_plays
from footy_assets.wp.states import Phase
from footy_assets.wp.train import train_model

MIN_GAME_COUNT = 5  # so that a fifth of the games can be held out


def fit_wp_model(plays: pd.DataFrame, games: pd.DataFrame, unsound_games: Collection[str] = ()) -> AssetOutput:
    """Return the model file, `wp_calibration` and `model_scores` for the `plays` of completed seasons.

    `games` has their results and spreads. Games without a result, and `unsound_games`, are left out.
    """
    live_plays = select_live_plays(plays, games[~games.game_id.isin(unsound_games)]).dropna(subset="outcome")
    if (game_count := live_plays.game_id.nunique()) < MIN_GAME_COUNT:
        return AssetOutput(
            note=f"No win probability model: the completed seasons have {game_count} usable games, "
            f"and it needs {MIN_GAME_COUNT}."
        )

    is_held_out, split = select_test_snaps(live_plays)
    is_snap = (live_plays.phase == Phase.SNAP).to_numpy()
    test_snaps = live_plays[is_snap & is_held_out]
    predictions = predict_variants(train_model(live_plays[~is_held_out]), test_snaps)
    model = train_model(live_plays)
    train_snaps = live_plays[is_snap & ~is_held_out]  # selected after training, which needs the memory
    has_spread = live_plays.posteam_spread.notna().any()
    return AssetOutput(
        tables={
            "wp_calibration": compute_calibration(test_snaps, predictions).assign(split=split),
            "model_scores": pd.DataFrame(compute_scores(train_snaps, test_snaps, predictions, split)),
        },
        files={MODEL_FILE: model.to_bytes()},
        note="" if has_spread else "The schedule has no spread_line, so the effect of a point spread is not fitted.",
        metadata={"seasons": list(model.seasons), "games": game_count, "refits": model.refit_count},
    )
