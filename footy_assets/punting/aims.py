"""Build `punt_aims`, and check the chain of models: predicted against real EPA, on held-out games."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.ep.model import EpModel
from footy_assets.punting.aim_model import AimModel
from footy_assets.punting.aiming import EPSILONS
from footy_assets.punting.batches import SPLIT
from footy_assets.punting.conditions import PuntConditions
from footy_assets.punting.ep_values import compute_ep_values
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.landing_values import LandingEvaluator
from footy_assets.punting.landings import FORECAST_COLUMNS, LandingTable
from footy_assets.punting.state_values import YARD_LINES
from footy_assets.punting.stored import AIM_MODEL_FILE, VALUE_CHECK
from footy_assets.stats.scores import Score

_THIRDS = ("nearest third", "middle third", "deepest third")


def build_aims(
    punts: pd.DataFrame,
    forecasts: pd.DataFrame,
    table: LandingTable,
    execution: ExecutionModel,
    conditions: PuntConditions,
    ep_model: EpModel,
) -> AssetOutput:
    """Return `punt_aims`, the `AimModel` file, and the calibration check with its `model_scores`.

    `punts` and `forecasts` are the tables `punts` and `punt_forecasts`; the other arguments are fitted models.
    """
    ep_values = compute_ep_values(ep_model)
    # The tracked results exclude blocks, penalties and return fumbles, so the check's evaluator has no events.
    thirds = compare_epa_by_third(
        LandingEvaluator(table, ep_values), punts.merge(forecasts.rename(columns={"roll": "mean_roll"}))
    )
    model = AimModel(table, execution, conditions, np.interp(YARD_LINES, thirds.yardline, thirds.se), ep_values)
    return AssetOutput(
        {"punt_aims": find_best_aims(model), "model_scores": pd.DataFrame(_iter_scores(thirds))},
        {AIM_MODEL_FILE: model.to_bytes()},
        check_results=[_check_calibration(thirds)],
    )


def find_best_aims(model: AimModel) -> pd.DataFrame:
    """Return the rows of `punt_aims` under `model`. The right hash is the mirror image of the left."""
    rows = []
    for yardline in YARD_LINES.tolist():
        for hash_name in ("left", "middle"):
            situation = model.create_situation(yardline, hash_name)
            for epsilon in EPSILONS:
                aim = situation.find_best_aim(model.create_league_punter(epsilon))
                rows.append({"yardline_100": yardline, "hash": hash_name, "epsilon": epsilon, **aim.to_dict()})
    aims = pd.DataFrame(rows)
    left = aims[aims.hash == "left"]
    return pd.concat([aims, left.assign(hash="right", across=0 - left.across)], ignore_index=True)


def compare_epa_by_third(evaluator: LandingEvaluator, punts: pd.DataFrame) -> pd.DataFrame:
    """Return, for each third of `punts` by yard line, the weighted mean EPA: `predicted` by `evaluator`, and `real`.

    `punts` includes its held-out forecasts. `se` is the standard error of the difference.
    """
    yardline, snap, distance, across, end = (
        punts[name].to_numpy(float) for name in ("yardline_100", "snap_across", "distance", "across", "end_to_goal")
    )
    forecast = punts[[*FORECAST_COLUMNS[:-1], "mean_roll"]].to_numpy()
    values = evaluator.state_values
    end_values = np.where(punts.is_muff_lost, values.get_recovery_value(end), values.get_receiving_value(end))
    punts = punts.assign(
        predicted=evaluator.evaluate(yardline, snap, distance, across, forecast)[0],
        real=end_values - values.get_snap_value(yardline),
    ).sort_values("yardline_100", kind="stable")
    third = ((punts.weight.cumsum() - punts.weight / 2) / punts.weight.sum() * len(_THIRDS)).astype(int)
    rows = {}
    for index, group in punts.groupby(third):
        weights, errors = group.weight / group.weight.sum(), group.predicted - group.real
        rows[_THIRDS[index]] = {
            "yardline": weights @ group.yardline_100,
            "predicted": weights @ group.predicted,
            "real": weights @ group.real,
            "se": np.linalg.norm(weights * (errors - weights @ errors)),
            "n": len(group),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _iter_scores(thirds: pd.DataFrame) -> Iterator[Score]:
    for third in thirds.itertuples():
        split = f"{SPLIT}, {third.Index}"
        yield Score("punt_value", "real", "mean_epa", split, third.real, third.n, None, "neither")
        yield Score("punt_value", "simulated", "mean_epa", split, third.predicted, third.n, "real", "neither")
        z_score = (third.predicted - third.real) / third.se
        yield Score("punt_value", "simulated", "bias_in_standard_errors", split, z_score, third.n, None, "neither")


def _check_calibration(thirds: pd.DataFrame) -> CheckResult:
    miscalibrated = thirds[(thirds.predicted - thirds.real).abs() > 2 * thirds.se]
    details = [f"{row.predicted:.2f} against {row.real:.2f} in the {row.Index}" for row in miscalibrated.itertuples()]
    message = (
        f"Punts' predicted EPA is over two standard errors from the real one: {'; '.join(details)} by field position. "
        "Trust aims from there less, and load more seasons of tracking if you have them."
    )
    return CheckResult(VALUE_CHECK, miscalibrated.empty, message if details else "")
