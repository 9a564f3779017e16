"""Build the lookup table: sample arrival positions for real formations, and apply the at-arrival outcome models."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from footy_assets.asset_output import AssetOutput
from footy_assets.punting import features, landings
from footy_assets.punting.arrivals import ArrivalModel
from footy_assets.punting.batches import FINAL_FIT, SPLIT, PuntBatch, iter_training_masks
from footy_assets.punting.boosting import BoostedModel
from footy_assets.punting.bounce import fit_bounce_model
from footy_assets.punting.landings import FORECAST_COLUMNS, LandingTable, compute_quantile_means
from footy_assets.punting.outcomes import PRE_SNAP, compute_runback, encode_outcomes, load_models
from footy_assets.punting.rules import SNAP_ACROSS
from footy_assets.punting.stored import TABLE_FILE
from footy_assets.stats.scores import Score, compute_log_loss
from footy_assets.stats.serialization import deserialize_arrays
from footy_assets.tables.punting import PUNT_KEY

_HELD_OUT_DRAW_COUNT = 128
_PUNTS_PER_DRAW = 18  # the table's sampling error need only be well under the models' own
_DRAW_COUNT_RANGE = (24, 48)
_LATERAL_DISTANCE_WEIGHT = 3  # in matching formations, relative to a yard downfield
_ERROR_BINS = 100
_PRIOR_MUFF_LOSS_RATE, _PRIOR_MUFF_COUNT = 0.25, 10  # 37 of the 154 muffs of 2018 to 2020 were lost


@dataclass(frozen=True)
class Simulator:
    """The arrival and outcome models of one fit."""

    arrivals: ArrivalModel
    outcomes: dict[str, BoostedModel]

    def predict(self, batch: PuntBatch, draw_count: int) -> np.ndarray:
        """Return a row of FORECAST_COLUMNS for each punt, which `batch` repeats `draw_count` times in a row."""
        inputs = features.compute_arrival_features(batch, self.arrivals.draw(batch, draw_count))
        probabilities = self.outcomes["punt_outcome"].predict(inputs).reshape(-1, draw_count, 3).astype(float)
        means = [
            np.average(
                self.outcomes[name].predict(inputs).reshape(-1, draw_count),
                axis=1,
                weights=probabilities[..., outcome_index] + 1e-9,
            )
            for name, outcome_index in (("punt_return", 1), ("punt_roll", 2))
        ]
        return np.column_stack([probabilities.mean(axis=1).clip(0, 1), *means])


def load_simulators(outcome_models: bytes, arrival_models: bytes) -> dict[str, Simulator]:
    """Return a simulator for each fit, by name, from the model files `outcome_models` and `arrival_models`."""
    outcomes, arrivals = deserialize_arrays(outcome_models), deserialize_arrays(arrival_models)
    return {fit: Simulator(ArrivalModel.from_arrays(arrivals[fit]), load_models(outcomes[fit])) for fit in outcomes}


@threadpool_limits.wrap(1, "blas")  # a fixed summation order makes the table independent of the core count
def simulate_punts(
    punts: pd.DataFrame,
    positions: pd.DataFrame,
    plays: pd.DataFrame,
    outcome_models: bytes,
    arrival_models: bytes,
) -> AssetOutput:
    """Return the `LandingTable` file, held-out `punt_forecasts` and their log loss.

    `punts`, `positions` and `plays` are the tables `punts`, `punt_positions` and `punt_plays`. `outcome_models` and
    `arrival_models` are model files.
    """
    simulators = load_simulators(outcome_models, arrival_models)
    batch, weights = PuntBatch.from_tables(punts, positions), punts.weight.to_numpy()

    held_out = np.zeros((len(punts), len(FORECAST_COLUMNS)))
    for fit, is_training in iter_training_masks(punts):
        if len(rows := np.flatnonzero(~is_training)):
            held_out[rows] = simulators[fit].predict(batch[rows.repeat(_HELD_OUT_DRAW_COUNT)], _HELD_OUT_DRAW_COUNT)
    is_scored = encode_outcomes(punts) >= 0
    loss = compute_log_loss(encode_outcomes(punts)[is_scored], held_out[is_scored, :3], weights[is_scored])
    score = Score("punt_outcome", "simulated", "log_loss", SPLIT, loss, is_scored.sum(), PRE_SNAP)

    is_return = (punts.outcome == "return").to_numpy()
    runback_errors = (compute_runback(punts) - held_out[:, FORECAST_COLUMNS.index("runback")])[is_return]
    # The goal line censors a touchdown's length, so touchdowns have a rate of their own.
    is_touchdown = punts.end_to_goal.to_numpy()[is_return] >= 100
    results = plays.drop_duplicates(PUNT_KEY)
    muffs = results[results.result == "Muffed"]
    final = simulators[FINAL_FIT]
    table = LandingTable(
        forecasts=_simulate_grid(final, batch, weights),
        runback_errors=compute_quantile_means((runback_errors - runback_errors.mean())[~is_touchdown], _ERROR_BINS),
        bounce=fit_bounce_model(punts, final.outcomes["punt_roll"].scale),
        muffs_per_catch=len(muffs) / results.result.isin(["Return", "Fair Catch"]).sum(),
        muffs_lost=(muffs.is_turned_over.sum() + _PRIOR_MUFF_LOSS_RATE * _PRIOR_MUFF_COUNT)
        / (len(muffs) + _PRIOR_MUFF_COUNT),
        real_punts=punts[["yardline_100", "distance", "across"]].to_numpy(float),
        return_touchdown_rate=float(is_touchdown.mean()),
    )
    forecasts = punts[PUNT_KEY].assign(**dict(zip(FORECAST_COLUMNS, held_out.T, strict=True)))
    return AssetOutput(
        {"punt_forecasts": forecasts, "model_scores": pd.DataFrame([score])},
        {TABLE_FILE: table.to_bytes()},
        metadata={"log loss of simulated outcomes": round(loss, 3)},
    )


def _simulate_grid(simulator: Simulator, observed: PuntBatch, weights: np.ndarray) -> np.ndarray:
    draw_count = int(np.clip(len(observed) // _PUNTS_PER_DRAW, *_DRAW_COUNT_RANGE)) // 2 * 2
    observed, weights = observed.append_mirror_images(), np.tile(weights, 2)
    shape = (len(landings.ACROSS_KNOTS), len(landings.HANG_TIME_KNOTS))
    across, hang_time = (
        axis.ravel().repeat(draw_count).astype(np.float32)
        for axis in np.meshgrid(landings.ACROSS_KNOTS, landings.HANG_TIME_KNOTS, indexing="ij")
    )
    table = np.zeros(
        (2, len(landings.TO_GOAL_KNOTS), len(landings.DISTANCE_KNOTS), *shape, len(FORECAST_COLUMNS)), dtype=np.float32
    )
    for hash_index, row, column in np.ndindex(table.shape[:3]):
        snap_across, distance = SNAP_ACROSS[("left", "middle")[hash_index]], landings.DISTANCE_KNOTS[column]
        yardline = landings.TO_GOAL_KNOTS[row] + distance
        formations = observed[
            np.tile(_select_formations(observed, weights, yardline, snap_across, draw_count), len(across) // draw_count)
        ]
        formations.formation[..., 1] += (snap_across - formations.snap_across)[:, None]
        constants = [np.full_like(across, value) for value in (yardline, snap_across, distance)]
        batch = PuntBatch(constants[0], constants[1], constants[2], across, hang_time, formations.formation)
        table[hash_index, row, column] = simulator.predict(batch, draw_count).reshape(*shape, -1)
    table[1] = (table[1] + table[1, :, :, ::-1]) / 2  # the middle is symmetric
    return table


def _select_formations(
    observed: PuntBatch, weights: np.ndarray, yardline: float, snap_across: float, draw_count: int
) -> np.ndarray:
    """Return `draw_count` indices of punts snapped near this spot, by systematic sampling on `weights`."""
    dissimilarity = np.abs(observed.yardline - yardline) + _LATERAL_DISTANCE_WEIGHT * np.abs(
        observed.snap_across - snap_across
    )
    nearest = np.argsort(dissimilarity, kind="stable")[: 2 * draw_count]
    cumulative_weight = weights[nearest].cumsum() / weights[nearest].sum()
    return nearest[np.searchsorted(cumulative_weight, (np.arange(draw_count) + 0.5) / draw_count)]
