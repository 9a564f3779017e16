"""Estimate the execution model from tracking: the league's Σ0 and leg, and each tracked punter's."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.pooling import estimate_legs, estimate_punter_effects
from footy_assets.punting.rules import MIN_FULL_SWING_YARDLINE, compute_flight_length
from footy_assets.punting.stored import EXECUTION_FILE
from footy_assets.tables.punting import HASHES, KICKED_RESULTS, PUNT_KEY

# Three zones of yardline_100, in which punters use more and more of the leg: to midfield, to the own 40, and behind it.
_ZONE_EDGES = (51, MIN_FULL_SWING_YARDLINE)
_ZONE_COUNT = len(_ZONE_EDGES) + 1
_DEFAULT_EFFORTS = (0.8, 0.9)  # of the first two zones, if one has no punts
_MIN_EFFORT_STEP = 0.01  # interpolation needs increasing knots
_FLIGHT_COLUMNS = ["distance", "across", "hang_time"]
_MIN_FULL_SWINGS = 30
_ZONE_PRIOR_COUNT = 2  # weight of the covariance over all zones, in punts, for a zone that has almost none
_MIRROR_SYMMETRY = np.array([[1, 0, 1], [0, 1, 0], [1, 0, 1]])
_CAUGHT_RESULTS = ["Return", "Fair Catch"]


def measure_legs(punts: pd.DataFrame, plays: pd.DataFrame) -> AssetOutput:
    """Return `punter_legs` and the `ExecutionModel` file, from the tables `punts` and `plays` (`punt_plays`)."""
    full = punts[punts.yardline_100 >= MIN_FULL_SWING_YARDLINE]
    if len(full) < _MIN_FULL_SWINGS or full.nfl_id.nunique() < 2:
        return AssetOutput(
            note=f"{len(full)} tracked full swings are too few to measure legs: that needs {_MIN_FULL_SWINGS}, "
            "by two punters or more."
        )
    plays = plays.drop_duplicates(PUNT_KEY, keep="last")
    execution = fit_execution_model(punts, plays)

    plays = plays.dropna(subset="nfl_id").astype({"nfl_id": "int64"})
    swings = _select_measured_swings(punts, plays)
    punters = plays.sort_values(PUNT_KEY).groupby("nfl_id")[["name", "team"]].last()
    legs = estimate_legs(swings, punters.index, execution.leg, execution.leg_se, execution.spread)
    hang_times = execution.hang_time + estimate_punter_effects(swings, "hang_time", punters.index).effect
    sds = np.sqrt(np.diagonal(execution.covariances, axis1=1, axis2=2)).round(2).tolist()
    return AssetOutput(
        {"punter_legs": punters.join(legs).assign(hang_time=hang_times).reset_index()},
        {EXECUTION_FILE: execution.to_bytes()},
        metadata={
            "league full swing": f"{execution.leg:.1f} yards, {execution.hang_time:.2f} s",
            "SDs downfield, across and of hang time, from midfield in": sds[0],
            "SDs from behind the own 40": sds[-1],
        },
    )


def fit_execution_model(punts: pd.DataFrame, plays: pd.DataFrame) -> ExecutionModel:
    """Return the league's execution model, from the tables `punts` and `plays` (`punt_plays`).

    The leg and the direction cost are the intercept and the negated slope of the full swings' aimed flight length on
    their aimed lateral distance. The cost is at least 0: strong punters choose the sidelines, but no punt gains length
    from its direction.
    """
    aims, weights = infer_aims(punts, punts), punts.weight.to_numpy()
    flights = compute_flight_length(punts.snap_across, aims[:, 0], aims[:, 1])
    zones = np.digitize(punts.yardline_100, _ZONE_EDGES)
    is_full = zones == _ZONE_COUNT - 1
    full = punts[is_full]
    lateral = np.abs(aims[is_full, 1] - full.snap_across.to_numpy())
    moments = np.cov(lateral, flights[is_full], aweights=full.weight)
    direction_cost = max(-moments[0, 1] / (moments[0, 0] + 1e-9), 0)
    leg = np.average(flights[is_full] + direction_cost * lateral, weights=full.weight)

    efforts = [
        np.average(flights[rows], weights=weights[rows]) / leg if (rows := zones == zone).any() else default
        for zone, default in enumerate(_DEFAULT_EFFORTS)
    ] + [1.0]
    for zone in reversed(range(_ZONE_COUNT - 1)):
        efforts[zone] = min(efforts[zone], efforts[zone + 1] - _MIN_EFFORT_STEP)
    covariances = estimate_zone_covariances(punts)
    return ExecutionModel(
        covariances=covariances,
        efforts=np.array(efforts),
        leg=round(float(leg), 1),
        hang_time=round(float(np.average(full.hang_time, weights=full.weight)), 2),
        direction_cost=float(direction_cost),
        leg_se=float(np.sqrt(covariances[-1, 0, 0]) * np.linalg.norm(full.weight) / full.weight.sum()),
        official_excess=_measure_official_excess(full, plays, leg),
        last_season=int(plays.season.max()),
    )


def infer_aims(train: pd.DataFrame, punts: pd.DataFrame) -> np.ndarray:
    """Return the aim (distance, across, hang time) of each of `punts`: the mean flight of similar punts in `train`.

    Within each zone, this is a weighted regression on the intended direction, the yard line and the hash.
    """
    aims = np.zeros((len(punts), len(_FLIGHT_COLUMNS)))
    train_zones, zones = (np.digitize(frame.yardline_100, _ZONE_EDGES) for frame in (train, punts))
    for zone in np.unique(zones):
        sample = train[train_zones == zone]
        root_weights = np.sqrt(sample.weight.to_numpy())[:, None]
        design, flights = _build_intent_matrix(sample), sample[_FLIGHT_COLUMNS].to_numpy(float)
        coefficients = np.linalg.lstsq(design * root_weights, flights * root_weights)[0]
        aims[zones == zone] = _build_intent_matrix(punts[zones == zone]) @ coefficients
    return aims


def estimate_zone_covariances(punts: pd.DataFrame) -> np.ndarray:
    """Return Σ0 of distance, across and hang time in each zone: the weighted covariance of `punts` about their aims."""
    errors = punts[_FLIGHT_COLUMNS].to_numpy(float) - infer_aims(punts, punts)
    zones = np.digitize(punts.yardline_100, _ZONE_EDGES)
    sums, degrees_of_freedom = np.zeros((_ZONE_COUNT, 3, 3)), np.zeros(_ZONE_COUNT)
    for zone in np.unique(zones):
        sample, zone_errors = punts[zones == zone], errors[zones == zone]
        sums[zone] = (zone_errors.T * (sample.weight / sample.weight.mean()).to_numpy()) @ zone_errors
        degrees_of_freedom[zone] = len(sample) - np.linalg.matrix_rank(_build_intent_matrix(sample))
    prior = _ZONE_PRIOR_COUNT * sums.sum(axis=0) / degrees_of_freedom.sum()
    return (sums + prior) / (degrees_of_freedom + _ZONE_PRIOR_COUNT)[:, None, None] * _MIRROR_SYMMETRY


def _build_intent_matrix(punts: pd.DataFrame) -> np.ndarray:
    # Without PFF's label, the third of the field where the ball landed is the best available sign of the intent.
    intended = punts.intended.fillna(pd.cut(punts.across, [-np.inf, -10, 10, np.inf], labels=HASHES).astype(object))
    directions = np.column_stack([intended == direction for direction in HASHES]).astype(float)
    toward_near_sideline = (directions[:, 2] - directions[:, 0]) * punts.snap_across
    return np.column_stack([directions, punts.yardline_100, punts.snap_across, toward_near_sideline]).astype(float)


def _measure_official_excess(full: pd.DataFrame, plays: pd.DataFrame, leg: float) -> dict[str, float]:
    """Return, by result, the mean of official length less flight, where the flights of `full` average `leg`."""
    full = full.merge(plays[[*PUNT_KEY, "kick_length"]])
    lengths = full.kick_length.mask(full.result == "Touchback", full.yardline_100)
    excess = (lengths - full.distance).groupby(full.result).mean().reindex(KICKED_RESULTS).fillna(0)
    return (excess + np.average(full.distance, weights=full.weight) - leg).astype(float).to_dict()


def _select_measured_swings(punts: pd.DataFrame, plays: pd.DataFrame) -> pd.DataFrame:
    """Return the full swings with a known `flight`: tracked, or caught and so measured by their official length."""
    tracked = punts[PUNT_KEY].assign(flight=compute_flight_length(punts.snap_across, punts.distance, punts.across))
    swings = plays[plays.yardline_100 >= MIN_FULL_SWING_YARDLINE].merge(tracked, how="left")
    caught_lengths = swings.kick_length.where(swings.result.isin(_CAUGHT_RESULTS))
    swings["flight"] = swings.flight.fillna(caught_lengths + (swings.flight - caught_lengths).mean())
    return swings.dropna(subset="flight").sort_values(PUNT_KEY)
