"""The solver against the recorded results of lme4 1.1.31."""

import json

import pytest
from pytest import approx

from footy_assets import fit_multilevel
from footy_assets_tests.stats.lme4_reference import CASES, RESULTS_PATH, simulate_case

RESULTS = json.loads(RESULTS_PATH.read_text(encoding="utf-8"))


def convert_term_name(term):
    """Return footy's name for one of lme4's."""
    return "Intercept" if term == "(Intercept)" else f"side[T.{term[4:]}]" if term.startswith("side") else term


def get_covariance(fit, lme4_name):
    group, first, second = lme4_name.split()
    if group == "Residual":
        return fit.variances["residual"]
    covariance = fit.group_covariances[group.removesuffix(".1")]
    return covariance.loc[convert_term_name(first), convert_term_name(first if second == "NA" else second)]


def get_effect(fit, lme4_name, level):
    group, term = lme4_name.split()
    effects = fit.effects[group if term == "(Intercept)" else f"{group}[{convert_term_name(term)}]"]
    return effects.rename(index=str).loc[level].tolist()


@pytest.mark.parametrize("name", CASES)
def test_fit_matches_lme4(name):
    case, expected = CASES[name], RESULTS[name]
    rows = simulate_case(case)
    options = {"family": "binomial"} if case.method == "binomial" else {"reml": case.method == "reml"}
    fit = fit_multilevel(case.formula, rows, case.weights, **options)

    if case.method == "reml":
        assert fit.reml == approx(expected["criterion"], abs=1e-5)
    else:
        assert (fit.deviance, fit.aic) == approx((expected["criterion"], expected["aic"]), abs=5e-5)
    # A binomial fit stops within 3e-4 standard errors of the optimum.
    tolerance = 5e-4 if case.method == "binomial" else 1e-4
    assert fit.fixed.to_numpy().tolist() == [approx(row, abs=tolerance) for row in expected["fixed"]]
    covariances = [get_covariance(fit, lme4_name) for lme4_name in expected["covariance_names"]]
    assert covariances == approx(expected["covariances"], rel=2e-3, abs=1e-5)
    for lme4_name, level, *effect in expected["effects"]:
        assert get_effect(fit, lme4_name, level) == approx(effect, abs=tolerance)
    assert fit.predict(rows.head(5)).tolist() == approx(expected["fitted"], abs=tolerance)


@pytest.mark.parametrize(
    ("name", "note"),
    [("singular_slope", "terms of defense are perfectly correlated"), ("binomial_zero_variance", "is zero")],
)
def test_summary_reports_singular_fit(name, note):
    assert note in fit_multilevel(CASES[name].formula, simulate_case(CASES[name])).summary()
