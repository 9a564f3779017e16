"""Punter ratings: the expected points of the opponent's field position, against par."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ep.model import EpModel
from footy_assets.ep.outcomes import POINTS
from footy_assets.ratings.held_out import BASELINE, score_held_out_games
from footy_assets.ratings.plays import (
    can_be_rated,
    count_games_per_team,
    get_player_names,
    rank_qualified,
    select_regular_season,
    summarize_players,
)
from footy_assets.stats.multilevel import fit_multilevel
from footy_assets.stats.scores import Score

PUNTER = "punter_player_id"
_QUALIFYING_PUNTS = 20  # in a full season; the best offenses punt about 40 times
TOUCHBACK_SPOT = 80  # the receiver's yardline_100
_PAR_KNOTS = (45, 55, 70)  # yardline_100; par flattens where the end zone comes within a punt's reach


def rate_punters(season: int, plays: pd.DataFrame, players: pd.DataFrame, model: bytes) -> AssetOutput:
    """Return `punter_ratings` and its `model_scores` for `season`, or a note if `plays` has too few punts.

    A punt's value is par(line of scrimmage) − EP(receiving spot), in points, under the serialized EP `model`. Ratings
    are from value ~ (1|punter). `players` supplies names.
    """
    regular_season = select_regular_season(plays)
    punts = regular_season[regular_season.play_type.eq("punt") & regular_season.punt_blocked.ne(1)]
    punts = punts.assign(spot=compute_receiving_spots(punts)).dropna(subset=[PUNTER, "yardline_100", "spot"])
    if not can_be_rated(punts, PUNTER):
        return AssetOutput(note=f"{season} has too few regular-season punts to rate punters.")

    opponent_ep = compute_spot_values(punts.spot.to_numpy(), season, EpModel.from_bytes(model))
    punts["epa"] = _fit_par(punts.yardline_100.to_numpy(float), opponent_ep) - opponent_ep
    punts["net_yards"] = punts.yardline_100 + punts.spot - 100
    table = summarize_players(punts, PUNTER).join(_pool_punters(punts))
    table = table.assign(
        season=season,
        name=get_player_names(table.index, players),
        net_yards=punts.groupby(PUNTER).net_yards.mean(),
        rank=rank_qualified(table.rating, table.plays, _QUALIFYING_PUNTS, count_games_per_team(regular_season)),
    )
    scores = score_held_out_games("punter_ratings", season, punts, _predict_held_out)
    return AssetOutput(
        {
            "punter_ratings": table.rename(columns={"plays": "punts"}).rename_axis("player_id").reset_index(),
            "model_scores": pd.DataFrame(scores, columns=Score._fields),
        }
    )


def compute_receiving_spots(punts: pd.DataFrame) -> pd.Series:
    """Return the receiving team's `yardline_100` after each of `punts`: 0 for a touchdown, and NaN if unknown.

    Older files have no `kick_distance` on touchbacks.
    """
    spots = 100 - punts.yardline_100 + punts.kick_distance - punts.return_yards.fillna(0)
    return spots.mask(punts.touchback.eq(1), TOUCHBACK_SPOT).where(lambda spot: spot.between(0, 100)).astype(float)


def compute_spot_values(spots: np.ndarray, season: int, model: EpModel) -> np.ndarray:
    """Return the receiving team's first-down EP under `model` at each `yardline_100` in `spots`, in `season`.

    The clock is fixed, so that a punt just before halftime has the same weight as any other.
    """
    yardline = spots.clip(1, 99)
    states = pd.DataFrame({"down": 1, "ydstogo": yardline.clip(max=10), "yardline_100": yardline, "season": season})
    return np.where(spots == 0, POINTS["td"], model.predict_expected_points(states))


def _fit_par(yardline: np.ndarray, opponent_ep: np.ndarray) -> np.ndarray:
    """Return fitted values of a piecewise linear regression of `opponent_ep` on `yardline`."""
    basis = np.column_stack([np.ones(len(yardline)), yardline, *(np.maximum(yardline, knot) for knot in _PAR_KNOTS)])
    return basis @ np.linalg.lstsq(basis, opponent_ep)[0]


def _pool_punters(punts: pd.DataFrame) -> pd.DataFrame:
    # In some seasons the REML variance is zero. Averaging over the variance still orders the punters.
    return fit_multilevel(f"epa ~ (1|{PUNTER})", punts).above_average(PUNTER)


def _predict_held_out(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, pd.Series]:
    by_punter = {BASELINE: train.groupby(PUNTER).epa.mean(), "pooled": _pool_punters(train).rating}
    return {variant: test[PUNTER].map(values).fillna(train.epa.mean()) for variant, values in by_punter.items()}
