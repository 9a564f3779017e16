"""`fit_multilevel` against lme4, statsmodels, mixedlm and gpboost, each timed from a data frame to a fitted model.

Peers that are not installed are skipped. mixedlm and gpboost are not dependencies: install them to time them.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from benchmarks.lecture import BINOMIAL, COVARIATES, CROSSED, FULL, NULL, SLOPES, load_lecture_passes
from benchmarks.lme4 import has_lme4, run_lme4
from benchmarks.timing import Result, measure_median_seconds
from footy_assets import fit_multilevel

_CRITERION_TOLERANCE = 0.01


class Model(NamedTuple):
    name: str
    formula: str
    rows: pd.DataFrame
    goals: dict[str, float | None]  # by peer: how many times as fast `fit_multilevel` should be


def run(data_directory: Path) -> Iterator[Result]:
    """Yield a result for each model and installed peer."""
    passes = load_lecture_passes(data_directory)
    targets = passes.dropna()
    five_seasons = pd.concat(load_lecture_passes(data_directory, season) for season in range(2020, 2025)).dropna()
    peers = {name for name in _PYTHON_PEERS if find_spec(name)} | ({"lme4"} if has_lme4() else set())
    if missing := {*_PYTHON_PEERS, "lme4"} - peers:
        print(f"Not installed, so not timed: {', '.join(sorted(missing))}.", file=sys.stderr)
    for model in (
        Model("null model", NULL, passes, {"lme4": 3, "statsmodels": 20}),
        Model("full model", FULL, passes, {"lme4": 3, "statsmodels": 20}),
        Model("crossed model", CROSSED, targets, {"lme4": 5}),
        Model("crossed model, five seasons", CROSSED, five_seasons, {"lme4": 10}),
        Model("random slopes", SLOPES, targets, {"lme4": None, "mixedlm": 2}),
        Model("binomial", BINOMIAL, targets, {"lme4": 30, "mixedlm": 2, "gpboost": 2}),
    ):
        work, fit = f"fit_multilevel, {model.name}", fit_multilevel(model.formula, model.rows)
        seconds = measure_median_seconds(partial(fit_multilevel, model.formula, model.rows), 15)
        if not peers & set(model.goals):
            yield Result(work, seconds)
        for peer in filter(peers.__contains__, model.goals):
            peer_seconds, peer_criterion = _time_peer(peer, model)
            excess = peer_criterion - (fit.deviance if fit.reml is None else fit.reml)
            if excess < -_CRITERION_TOLERANCE:
                raise AssertionError(f"{peer}'s criterion for {model.formula} is {-excess:.2f} below fit_multilevel's.")
            if excess > _CRITERION_TOLERANCE:
                print(f"{peer} stops {excess:.2f} above the minimum criterion ({model.name}).", file=sys.stderr)
            yield Result(work, seconds, peer, peer_seconds, model.goals[peer])


def _time_peer(peer: str, model: Model) -> tuple[float, float]:
    """Return the median seconds of `peer`'s fit of `model`, and its REML criterion or deviance."""
    if peer == "lme4":
        method, repeats = ("binomial", 1) if model.formula == BINOMIAL else ("reml", 3)
        output = run_lme4(model.formula, model.rows, method, repeats)
        return output["seconds"]["value"].item(), output["criterion"]["value"].item()
    criteria: list[float] = []
    with warnings.catch_warnings(action="ignore"):  # statsmodels reports any variance this small as a boundary
        seconds = measure_median_seconds(lambda: criteria.append(_PYTHON_PEERS[peer](model)), 3)
    return seconds, criteria[-1]


def _fit_statsmodels(model: Model) -> float:
    mixed_model = import_module("statsmodels.regression.mixed_linear_model").MixedLM
    formula = "epa ~ 1" if model.formula == NULL else f"epa ~ {COVARIATES}"
    return -2 * mixed_model.from_formula(formula, model.rows, groups="passer_player_id").fit().llf


def _fit_mixedlm(model: Model) -> float:
    mixedlm = import_module("mixedlm")
    if model.formula == BINOMIAL:
        return mixedlm.glmer(model.formula, model.rows, family=mixedlm.families.Binomial()).deviance
    return mixedlm.lmer(model.formula, model.rows).deviance


def _fit_gpboost(model: Model) -> float:
    """Fit `BINOMIAL` by Cholesky factorization, which is faster here than gpboost's default iterative method."""
    rows = model.rows
    fixed = pd.get_dummies(rows[["depth", "qb_hit", "pass_location"]], drop_first=True, dtype=float)
    fit = import_module("gpboost").GPModel(
        group_data=rows[["passer_player_id", "receiver_player_id", "defteam"]],
        likelihood="bernoulli_logit",
        matrix_inversion_method="cholesky",
    )
    fit.fit(y=rows["complete_pass"], X=fixed.assign(intercept=1.0))
    return 2 * fit.get_current_neg_log_likelihood()


_PYTHON_PEERS: dict[str, Callable[[Model], float]] = {
    "statsmodels": _fit_statsmodels,
    "mixedlm": _fit_mixedlm,
    "gpboost": _fit_gpboost,
}
