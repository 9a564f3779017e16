"""Models of synthetic passes, and lme4's results for them, so that the tests do not need R.

`python -m footy_assets_tests.stats.lme4_reference` records the results again, and needs R with lme4.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from benchmarks.lme4 import run_lme4
from footy_assets_tests.stats.synthetic_passes import simulate_passes

RESULTS_PATH = Path(__file__).with_suffix(".json")
RECORDED_LEVEL_COUNT = 4  # of each random term


class Case(NamedTuple):
    formula: str
    method: str = "reml"
    weights: str | None = None
    passer_sd: float = 0.6
    slope_sd: float = 0.0
    row_count: int = 1500


CASES = {
    "nested": Case("epa ~ side * air_yards + shotgun + (1 | passer/receiver) + (1|defense)", weights="weight"),
    "transforms": Case(
        "exp(epa/4) ~ 0 + factor(down) + log(air_yards) + I(air_yards^2) + (1|passer:receiver) + (1|defense)",
        weights="weight",
    ),
    "maximum_likelihood": Case("epa ~ depth + side + (1|passer) + (1|defense)", "ml", "weight"),
    "correlated_slope": Case("epa ~ depth + (1 + depth|passer) + (1|defense)", weights="weight", slope_sd=0.4),
    "uncorrelated_slope": Case("epa ~ depth + (depth||passer) + (1|defense)", slope_sd=0.4),
    "slope_only": Case("epa ~ depth + (0 + depth|passer) + (1|defense)", "ml", slope_sd=0.4),
    "slopes_in_two_groups": Case("epa ~ depth + (depth|passer) + (depth|defense) + (1|passer:receiver)", slope_sd=0.4),
    "categorical_slope": Case("epa ~ side + (side|passer)", "ml"),
    "singular_slope": Case("epa ~ depth + (depth|defense) + (1|passer) + (1|down)"),
    "spline_and_offset": Case("epa ~ ns(depth, df = 4) + offset(down/10) + (1|passer)"),
    "spline_with_knots": Case("epa ~ ns(depth, knots = c(0.5, 1), Boundary.knots = c(0.2, 2)) + (1|passer)"),
    "binomial": Case("complete ~ depth + side + (1|passer) + (1|defense)", "binomial"),
    "binomial_slope": Case("complete ~ depth + (depth|passer) + (1|defense)", "binomial", slope_sd=1.0),
    "binomial_slopes_in_two_groups": Case("complete ~ (depth||passer) + (depth|defense)", "binomial", slope_sd=1.0),
    "binomial_rare": Case("intercepted ~ depth + (1|passer) + (1|defense)", "binomial", row_count=4000),
    "binomial_rare_large_variance": Case("intercepted ~ depth + (1|passer:receiver)", "binomial", passer_sd=2.5),
    "binomial_zero_variance": Case("complete ~ depth + (1|passer) + (1|down)", "binomial", passer_sd=0.0),
    "binomial_trials": Case("proportion ~ ns(depth, 2) + offset(down/10) + (1|passer)", "binomial", "trials"),
    "binomial_level_for_each_row": Case("proportion ~ depth + (1|play)", "binomial", "trials", row_count=200),
}


def simulate_case(case):
    """Return the rows of `case`, with some missing values, and a column `weight` only if it has weights."""
    rows = simulate_passes(1, case.row_count, case.passer_sd, passer_count=30)
    generator = np.random.default_rng(2)
    depth = rows["air_yards"] / 10
    rows["epa"] += depth * generator.normal(0, case.slope_sd, 30)[rows["passer"].str[1:].astype(int)]
    trials = generator.integers(1, 12, len(rows))
    rows = rows.assign(
        depth=depth,
        play=rows.index,
        complete=generator.binomial(1, expit(rows["epa"])),
        intercepted=generator.binomial(1, expit(rows["epa"] - 5.5)),
        proportion=generator.binomial(trials, expit(rows["epa"])) / trials,
        trials=trials,
    )
    rows.loc[10::50, "air_yards"], rows.loc[10::70, "side"] = np.nan, None
    return rows.assign(weight=rows[case.weights]) if case.weights else rows.drop(columns="weight")


def record_case(case):
    """Return lme4's results for `case`."""
    results = run_lme4(case.formula, simulate_case(case), case.method)
    effects = results["effect"].groupby("group").head(RECORDED_LEVEL_COUNT)
    return {
        "criterion": round(results["criterion"]["value"].item(), 7),
        "aic": round(results["aic"]["value"].item(), 7),
        "fixed": results["fixed"][["value", "error"]].round(6).to_numpy().tolist(),
        "covariances": results["covariance"]["value"].round(7).tolist(),
        "effects": effects[["group", "name", "value", "error"]].round(6).to_numpy().tolist(),
        "fitted": results["fitted"]["value"].round(6).tolist(),
        "covariance_names": (results["covariance"]["group"] + " " + results["covariance"]["name"]).tolist(),
    }


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(record_case(case))}" for name, case in CASES.items()]
    RESULTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
