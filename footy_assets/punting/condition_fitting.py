"""Estimate `PuntConditions` from play-by-play."""

from dataclasses import replace

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.punting.batches import FOLD_COUNT, SPLIT
from footy_assets.punting.conditions import EventModel, PuntConditions, WeatherModel
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.landings import compute_quantile_means
from footy_assets.punting.play_by_play import PUNTER, select_full_swings, select_punts
from footy_assets.punting.rules import TOUCHBACK_YARD_LINE, compute_rush
from footy_assets.punting.stored import CONDITIONS_FILE
from footy_assets.stats.scores import Score, compute_rmse
from footy_assets.stats.splits import assign_game_folds

# (residual SD / prior SD of a slope)²: about 8 yards over 2. It shrinks the effects that few punts measure toward 0.
_RIDGE_PENALTY = 16.0
_MIN_RUSH_BASELINE_YARDLINE = 75  # punts from here back are too far from the end zone for it to limit their length
_BIN_COUNT = 10
_MIN_SCORED_GAMES = 2 * FOLD_COUNT


def fit_conditions(plays: pd.DataFrame, execution: ExecutionModel) -> AssetOutput:
    """Return the `PuntConditions` file and the weather model's held-out `model_scores`.

    `plays` has `play_by_play.PLAY_COLUMNS`. `execution` converts official lengths to yards flown.
    """
    punts = select_punts(plays)
    swings = select_full_swings(punts, execution)
    conditions = PuntConditions(fit_weather_model(swings), fit_event_model(punts, swings))
    events = conditions.events
    return AssetOutput(
        {"model_scores": pd.DataFrame(_score_weather_model(swings), columns=Score._fields)},
        {CONDITIONS_FILE: conditions.to_bytes()},
        metadata={
            "punts": len(punts),
            "block rate": round(events.block_rate, 4),
            "block rate at the own 1": round(events.block_rate + events.rush_block_rate, 4),
            "fumbles lost per return": round(events.return_fumble_rate, 4),
            "penalties per return": round(float(events.penalty_rates[1]), 3),
        },
    )


def fit_weather_model(swings: pd.DataFrame) -> WeatherModel:
    """Return ridge regressions of `swings.flight`, and of its squared residual, on the weather.

    Both sides are centered within each punter's season, so that a team's stadium is not confounded with its punter.
    Outdoor punts with no recorded wind or temperature are left out.
    """
    swings = swings[swings.is_indoors | (swings.wind.notna() & swings.temp.notna())]
    outdoors = swings[~swings.is_indoors]
    if outdoors.empty:
        return WeatherModel()
    model = WeatherModel(float(outdoors.wind.median()), float(outdoors.temp.median()))
    features = model.compute_features(swings.is_indoors, swings.wind, swings.temp)

    def center_within_punter(values: np.ndarray) -> np.ndarray:
        frame = pd.DataFrame(values, index=swings.index)
        return (frame - frame.groupby([swings.season, swings[PUNTER]]).transform("mean")).to_numpy()

    design, flights = center_within_punter(features), center_within_punter(swings.flight.to_numpy())
    mean_slopes = _solve_ridge(design, flights)
    if mean_slopes[0, 0] > 0:  # averaged over its directions wind adds no length, so refit with its slope fixed at 0
        mean_slopes = _solve_ridge(design * [0, 1, 1], flights)
    variance_slopes = _solve_ridge(design, center_within_punter((flights - design @ mean_slopes) ** 2))
    return replace(model, center=features.mean(axis=0), slopes=np.hstack([mean_slopes, variance_slopes]))


def fit_event_model(punts: pd.DataFrame, swings: pd.DataFrame) -> EventModel:
    """Return the event rates of `punts` (from `select_punts`), and the rush's effect on the full `swings`."""
    has_loose_ball = punts.desc.str.contains("MUFFS|FUMBLES", na=False)
    is_first_down = punts.keeps_ball & punts.next_down.eq(1) & punts.penalty.eq(1) & ~has_loose_ball
    attempts = punts[~punts.is_nullified]
    blocks, kicks = attempts[attempts.is_blocked], attempts[~attempts.is_blocked]
    is_touchdown = blocks.touchdown.eq(1) & blocks.td_team.ne(blocks.posteam)
    block_losses = (blocks.next_to_goal.mask(blocks.safety.eq(1), 100) - blocks.yardline_100)[~is_touchdown]

    is_return = kicks.result.eq("Return")
    spots = kicks.yardline_100 - kicks.kick_distance + kicks.return_yards
    shifts = kicks.next_to_goal - spots.mask(kicks.result.eq("Touchback"), TOUCHBACK_YARD_LINE)
    is_moved = kicks.penalty.eq(1) & ~kicks.keeps_ball & shifts.notna()

    deep = swings[swings.yardline_100 >= _MIN_RUSH_BASELINE_YARDLINE]
    # Per punt and then per return, so that it also carries the rush's effect on how often punts are returned.
    extra_return_yards = _fit_rush_slope(deep, deep.return_yards) / (_compute_mean(deep.result.eq("Return")) or 1)
    return EventModel(
        block_rate=_compute_mean(attempts.is_blocked),
        block_touchdown_rate=_compute_mean(is_touchdown),
        block_losses=_summarize_yards(block_losses),
        rush_block_rate=max(_fit_rush_slope(attempts, attempts.is_blocked), 0),
        rush_flight_yards=min(_fit_rush_slope(deep, deep.flight), 0),
        rush_return_yards=max(extra_return_yards, 0),
        return_fumble_rate=_compute_mean((kicks.keeps_ball & has_loose_ball[kicks.index])[is_return]),
        first_down_penalty_rate=_compute_mean(is_first_down),
        first_down_penalty_yards=_compute_mean((punts.yardline_100 - punts.next_to_goal)[is_first_down]),
        penalty_rates=np.array([_compute_mean(is_moved[rows]) for rows in (~is_return, is_return)]),
        penalty_yards=np.array([_summarize_yards(shifts[is_moved & rows]) for rows in (~is_return, is_return)]),
    )


def _score_weather_model(swings: pd.DataFrame) -> list[Score]:
    """Return the held-out RMSE of flights around their season's mean, with and without the weather model."""
    if swings.game_id.nunique() < _MIN_SCORED_GAMES:
        return []
    folds, predicted = assign_game_folds(swings.game_id, FOLD_COUNT), np.zeros(len(swings))
    baseline = np.zeros(len(swings))
    for fold in range(FOLD_COUNT):
        train, test = swings[folds != fold], swings[folds == fold]
        baseline[folds == fold] = test.season.map(train.groupby("season").flight.mean()).fillna(train.flight.mean())
        predicted[folds == fold] = fit_weather_model(train).predict(test.is_indoors, test.wind, test.temp)[0]
    return [
        Score("punt_weather", variant, "rmse", SPLIT, compute_rmse(swings.flight, values), len(swings), baseline_name)
        for variant, values, baseline_name in (
            ("season mean", baseline, None),
            ("with weather", baseline + predicted, "season mean"),
        )
    ]


def _fit_rush_slope(punts: pd.DataFrame, values: pd.Series) -> float:
    """Return the ridge slope of `values` on the rush at the yard lines of `punts`."""
    rush = compute_rush(punts.yardline_100)
    return _solve_ridge((rush - _compute_mean(rush))[:, None], values.to_numpy(float)).item()


def _solve_ridge(design: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.linalg.solve(design.T @ design + _RIDGE_PENALTY * np.eye(design.shape[1]), design.T @ targets)


def _compute_mean(values: pd.Series | np.ndarray) -> float:
    """Return the mean of `values`, or 0 if there are none."""
    return float(values.mean()) if len(values) else 0.0


def _summarize_yards(yards: pd.Series) -> np.ndarray:
    """Return _BIN_COUNT equally likely values that represent `yards`; zeros if none is known."""
    known = yards.dropna().to_numpy(float)
    return compute_quantile_means(known, _BIN_COUNT) if len(known) else np.zeros(_BIN_COUNT)
