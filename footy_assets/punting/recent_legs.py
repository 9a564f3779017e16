"""Estimate the legs of recent punters from play-by-play, and list every punter that an aim can be computed for."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.punting.batches import FOLD_COUNT, SPLIT
from footy_assets.punting.conditions import WeatherModel
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.play_by_play import PUNTER, select_full_swings, select_punts
from footy_assets.punting.pooling import estimate_legs, estimate_punter_effects
from footy_assets.punting.roster import PunterRoster
from footy_assets.punting.stored import ROSTER_FILE
from footy_assets.stats.scores import Score, compute_rmse
from footy_assets.stats.splits import assign_game_folds

_MIN_SCORED_GAMES = 2 * FOLD_COUNT


def estimate_recent_legs(
    plays: pd.DataFrame,
    players: pd.DataFrame,
    tracked_legs: pd.DataFrame,
    execution: ExecutionModel,
    weather: WeatherModel,
) -> AssetOutput:
    """Return `recent_punter_legs`, its held-out `model_scores`, and the `PunterRoster` file.

    `plays` has `play_by_play.PLAY_COLUMNS`, `players` is nflverse's table, and `tracked_legs` is `punter_legs`. Flights
    are adjusted to average conditions with `weather`. Play-by-play has no hang time, so a punter keeps his tracked one
    or gets the league's from `execution`.
    """
    swings = select_full_swings(select_punts(plays), execution).sort_values(["season", "week", "game_id"])
    swings["flight"] -= weather.predict(swings.is_indoors, swings.wind, swings.temp)[0]
    latest = swings.groupby(PUNTER)[["punter_player_name", "posteam", "season"]].last()
    known = players.drop_duplicates("gsis_id").set_index("gsis_id").reindex(latest.index)
    legs = estimate_legs(swings, latest.index, swings.flight.mean(), execution.leg_se, execution.spread).assign(
        nfl_id=known.nfl_id.astype("Int64"),
        name=known.display_name.combine_first(latest.punter_player_name),
        team=latest.posteam,
        last_season=latest.season,
    )
    hang_times = legs.nfl_id.map(tracked_legs.set_index("nfl_id").hang_time).astype(float).fillna(execution.hang_time)
    legs = legs.assign(hang_time=hang_times).rename_axis("player_id").reset_index()
    return AssetOutput(
        {"recent_punter_legs": legs, "model_scores": pd.DataFrame(_score_legs(swings), columns=Score._fields)},
        {ROSTER_FILE: _build_roster(legs, tracked_legs, execution.last_season).to_bytes()},
    )


def _build_roster(recent: pd.DataFrame, tracked: pd.DataFrame, last_tracked_season: int) -> PunterRoster:
    """Return one entry for each punter: from tracking, unless he is untracked or has punted in a later season."""
    linked = recent.dropna(subset="nfl_id").drop_duplicates("nfl_id").set_index("nfl_id")
    recent = recent[(recent.last_season > last_tracked_season) | ~recent.nfl_id.isin(tracked.nfl_id)]
    tracked = tracked[~tracked.nfl_id.isin(recent.nfl_id.dropna())]
    tracked = tracked.assign(player_id=tracked.nfl_id.map(linked.player_id), source="tracking")
    rows = pd.concat([part for part in (recent.assign(source="play-by-play"), tracked) if len(part)])
    rows = rows.astype({"nfl_id": "Int64"}).round({"leg": 1, "hang_time": 2})
    return PunterRoster(
        **{name: rows[name].astype("string").fillna("").to_numpy(str) for name in PunterRoster.TEXT_FIELDS},
        **{name: rows[name].to_numpy(float) for name in ("leg", "hang_time", "spread")},
    )


def _score_legs(swings: pd.DataFrame) -> list[Score]:
    """Return the RMSE of held-out flights under the league's mean, each punter's raw mean, and his pooled leg."""
    if swings.game_id.nunique() < _MIN_SCORED_GAMES:
        return []
    folds = assign_game_folds(swings.game_id, FOLD_COUNT)
    predictions = {variant: np.zeros(len(swings)) for variant in ("league mean", "raw mean", "pooled")}
    for fold in range(FOLD_COUNT):
        train, test = swings[folds != fold], swings[folds == fold]
        league_mean, raw_means = train.flight.mean(), train.groupby(PUNTER).flight.mean()
        pooled = league_mean + estimate_punter_effects(train, "flight", raw_means.index).effect
        predictions["league mean"][folds == fold] = league_mean
        for variant, legs in (("raw mean", raw_means), ("pooled", pooled)):
            predictions[variant][folds == fold] = test[PUNTER].map(legs).fillna(league_mean)
    return [
        Score("recent_punter_legs", variant, "rmse", SPLIT, compute_rmse(swings.flight, values), len(swings), baseline)
        for (variant, values), baseline in zip(predictions.items(), (None, None, "league mean"), strict=True)
    ]
