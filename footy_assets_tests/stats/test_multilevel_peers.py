"""The solver against statsmodels, and against the textbook formulas on dense matrices."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from footy_assets import fit_multilevel
from footy_assets.stats.multilevel import cross_products
from footy_assets_tests.stats.synthetic_passes import simulate_passes

CROSSED = "epa ~ air_yards + (1|passer) + (1|defense)"


def compute_dense_reml(rows, variances):
    terms = np.column_stack([np.ones(len(rows)), rows["air_yards"]])
    covariance = np.diag(variances["residual"] / rows["weight"])
    for group in ("passer", "defense"):
        covariance += variances[group] * np.equal.outer(*[rows[group].to_numpy()] * 2)
    precision = np.linalg.inv(covariance)
    information = terms.T @ precision @ terms
    residuals = rows["epa"].to_numpy() - terms @ np.linalg.solve(information, terms.T @ precision @ rows["epa"])
    determinants = np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(information)[1]
    return determinants + residuals @ precision @ residuals + (len(rows) - 2) * np.log(2 * np.pi)


@given(st.integers(0, 10**6), st.integers(30, 90), *[st.sampled_from([0, 0.1, 1, 30])] * 2)
def test_variances_are_local_minimum_of_reml(seed, row_count, passer_sd, defense_sd):
    rows = simulate_passes(seed, row_count, passer_sd, defense_sd)
    fit = fit_multilevel(CROSSED, rows, weights="weight")
    assert compute_dense_reml(rows, fit.variances) == approx(fit.reml, abs=1e-6)
    for name, variance in fit.variances.items():
        for perturbed in (variance * 0.98, variance * 1.02 + 1e-4):
            assert compute_dense_reml(rows, fit.variances | {name: perturbed}) > fit.reml - 1e-6


@pytest.mark.filterwarnings("ignore")
def test_crossed_intercepts_match_statsmodels():
    from statsmodels.regression.mixed_linear_model import MixedLM

    rows = simulate_passes().assign(league=1)
    components = {group: f"0 + C({group})" for group in ("defense", "passer")}
    expected = MixedLM.from_formula("epa ~ air_yards", rows, groups="league", vc_formula=components).fit(gtol=1e-9)
    fit = fit_multilevel(CROSSED, rows)
    assert fit.reml == approx(-2 * expected.llf, abs=1e-5)
    assert [fit.variances[name] for name in (*components, "residual")] == approx(
        [*expected.vcomp, expected.scale], 1e-3
    )
    assert fit.fixed["estimate"].to_numpy() == approx(expected.fe_params.to_numpy(), abs=1e-5)
    assert fit.predict(rows).to_numpy() == approx(expected.fittedvalues.to_numpy(), abs=1e-4)


def test_sum_errors_match_hendersons_equations():
    rows = simulate_passes()
    fit = fit_multilevel(CROSSED, rows)
    levels = pd.get_dummies(rows[["passer", "defense"]], prefix="", prefix_sep="", dtype=float)
    design = levels.assign(intercept=1.0, air_yards=rows["air_yards"])
    priors = [{"P": 1 / fit.variances["passer"], "D": 1 / fit.variances["defense"]}.get(name[0], 0) for name in design]
    covariance = np.linalg.inv(design.T @ design / fit.variances["residual"] + np.diag(priors))
    for group, weights in (("passer", {"P01": 1, "P02": -0.5}), ("defense", {"D0": 2, "D3": 1})):
        full = pd.Series(weights).reindex(design.columns, fill_value=0)
        errors = fit.compute_sum_errors(group, pd.DataFrame({"sum": weights}))
        assert errors["sum"] == approx(np.sqrt(full @ covariance @ full))


@pytest.mark.parametrize(
    "formula", [CROSSED, "epa ~ (air_yards|passer) + (down|defense)", "I(epa > 0) ~ (air_yards|passer) + (1|defense)"]
)
def test_sparse_and_dense_cross_products_give_same_fit(monkeypatch, formula):
    rows = simulate_passes()
    dense = fit_multilevel(formula, rows, "weight")
    monkeypatch.setattr(cross_products, "_SPARSE_THRESHOLD", 0)
    sparse = fit_multilevel(formula, rows, "weight")
    assert (sparse.reml, sparse.deviance) == approx((dense.reml, dense.deviance), abs=1e-8)
    pd.testing.assert_frame_equal(sparse.effects["passer"], dense.effects["passer"])
    pd.testing.assert_frame_equal(sparse.above_average("passer"), dense.above_average("passer"))


@pytest.mark.parametrize("intercept", ["1", "0"])
def test_plain_terms_match_formulaic(intercept):
    rows = simulate_passes().astype({"side": pd.CategoricalDtype(["right", "unused", "left", "middle"])})
    plain = fit_multilevel(f"epa ~ {intercept} + side + shotgun + receiver + (1|passer)", rows)
    through_formulaic = fit_multilevel(f"epa ~ {intercept} + (side + shotgun + receiver) + (1|passer)", rows)
    pd.testing.assert_frame_equal(plain.fixed, through_formulaic.fixed)
