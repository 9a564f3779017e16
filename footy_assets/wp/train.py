"""Training: estimate one play's outcomes, solve the game that they imply, and calibrate it to real results."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from footy_assets.wp.calibration_fit import fit_calibration
from footy_assets.wp.logistic import compute_sigmoid
from footy_assets.wp.model import WpModel
from footy_assets.wp.play_model import fit_play_model
from footy_assets.wp.play_outcomes import compute_play_outcomes
from footy_assets.wp.scoring_rates import fit_try_rates
from footy_assets.wp.solver import solve_game
from footy_assets.wp.states import Phase, build_states
from footy_assets.wp.ties import fit_tie_model

# A season's weight halves with every so many seasons of age. Plays are plentiful and change with the rules and with
# tactics, whereas a game has one result.
PLAY_HALF_LIFE_SEASONS = 3
RESULT_HALF_LIFE_SEASONS = 8
PLAY_MODEL_SEASONS = 10  # the latest ones; older seasons would have little weight


def train_model(live_plays: pd.DataFrame) -> WpModel:
    """Return the model of finished games' `live_plays`, as `select_live_plays` returns them."""
    seasons = tuple(sorted(int(season) for season in live_plays.season.unique()))
    recent = live_plays[live_plays.season.isin(seasons[-PLAY_MODEL_SEASONS:])]
    play_outcomes = compute_play_outcomes(recent)
    play_outcomes["weight"] = _compute_recency_weights(play_outcomes.season, PLAY_HALF_LIFE_SEASONS)
    try_rates = fit_try_rates(recent)

    snap_plays = live_plays[live_plays.phase == Phase.SNAP]
    snaps = build_states(snap_plays, seasons[-1])
    is_recent = snap_plays.season >= recent.season.min()
    labels = pd.DataFrame(
        {
            "game": snap_plays.game_id.factorize()[0],
            "team": snap_plays.posteam.factorize()[0],
            "outcome": snap_plays.outcome,
            "result_weight": _compute_recency_weights(snap_plays.season, RESULT_HALF_LIFE_SEASONS),
            "drive_weight": _compute_recency_weights(snap_plays.season, PLAY_HALF_LIFE_SEASONS) * is_recent,
        }
    )
    spread_labels = labels.assign(result_weight=labels.result_weight * ~np.isnan(snaps.spread))

    # One thread's sums do not depend on the machine's core count.
    with threadpool_limits(1, user_api="blas"):
        table = solve_game(fit_play_model(play_outcomes), try_rates, seasons[-1])
        logits = table.interpolate_logits(snaps)
        coefficients = [
            fit_calibration(snaps.replace(spread=np.nan), logits, labels, uses_spread=False),
            fit_calibration(snaps, logits, spread_labels, uses_spread=True),
        ]
        ties = fit_tie_model(snaps, compute_sigmoid(logits), labels.outcome.to_numpy(), labels.game.to_numpy())
    return WpModel(table, try_rates, np.stack(coefficients), ties, seasons)


def _compute_recency_weights(season: pd.Series, half_life: float) -> pd.Series:
    return 0.5 ** ((season.max() - season) / half_life)
