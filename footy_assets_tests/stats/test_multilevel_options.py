"""Random slopes, the binomial family, offsets and known variances, against dense formulas and planted values."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.special import expit, logit

from footy_assets import fit_multilevel
from footy_assets.errors import InputError
from footy_assets_tests.stats.lme4_reference import CASES, simulate_case
from footy_assets_tests.stats.synthetic_passes import simulate_passes

ROWS = simulate_case(CASES["correlated_slope"]).dropna()
SLOPES = "epa ~ depth + (depth|passer) + (depth|defense)"
BINOMIAL = "complete ~ depth + (1|passer) + (1|defense)"


def build_slope_design(rows, group, slope):
    """Return Z for (1 + slope|group), with columns ordered by level and then by term."""
    indicators = pd.get_dummies(rows[group], dtype=float).to_numpy()
    return np.stack([indicators, indicators * rows[[slope]].to_numpy()], axis=2).reshape(len(rows), -1)


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.3, 3]))
def test_dense_optimizer_finds_no_lower_deviance_for_slopes(seed, passer_sd):
    rows = simulate_passes(seed, 50, passer_sd, passer_count=6).assign(depth=lambda rows: rows["air_yards"] / 10)
    random, fixed = build_slope_design(rows, "passer", "depth"), np.column_stack([np.ones(50), rows["depth"]])

    def compute_deviance(entries):
        root = random @ np.kron(np.eye(random.shape[1] // 2), [[entries[0], 0], [entries[1], entries[2]]])
        lower = np.linalg.cholesky(np.eye(50) + root @ root.T)
        squares = np.linalg.lstsq(np.linalg.solve(lower, fixed), np.linalg.solve(lower, rows["epa"]))[1].item()
        return 2 * np.log(np.diag(lower)).sum() + 50 * (1 + np.log(2 * np.pi * squares / 50))

    fit = fit_multilevel("epa ~ depth + (depth|passer)", rows, reml=False)
    ratio = fit.group_covariances["passer"].to_numpy() / fit.variances["residual"]
    entries = np.linalg.cholesky(ratio + 1e-12 * np.eye(2))[np.tril_indices(2)]
    assert compute_deviance(entries) == approx(fit.deviance, abs=1e-6)
    assert minimize(compute_deviance, entries + 0.02).fun > fit.deviance - 1e-5


def test_correlated_slope_fit_is_invariant_to_covariate_units_and_origin():
    fit, shifted = fit_multilevel(SLOPES, ROWS), ROWS.assign(depth=2024 + ROWS["depth"] * 30)
    shifted_fit = fit_multilevel(SLOPES, shifted)
    assert shifted_fit.predict(shifted).to_numpy() == approx(fit.predict(ROWS).to_numpy(), abs=1e-6)
    pd.testing.assert_frame_equal(shifted_fit.ratings("passer"), fit.ratings("passer"), atol=1e-6)
    pd.testing.assert_frame_equal(shifted_fit.ratings("passer[depth]") * 30, fit.ratings("passer[depth]"), atol=1e-6)


@pytest.mark.parametrize("group", ["passer", "defense"])
def test_ratings_with_known_variances_match_hendersons_equations(group):
    variances = {"passer": 0.3, "passer[depth]": 0.1, "defense": 0.2, "defense[depth]": 0.05, "residual": 1.5}
    fit = fit_multilevel(SLOPES.replace("|", "||"), ROWS, variances=variances)
    assert fit.variances == approx(variances)
    blocks = {name: build_slope_design(ROWS, name, "depth") for name in sorted(["passer", "defense"], key=group.__ne__)}
    design = np.column_stack([*blocks.values(), np.ones(len(ROWS)), ROWS["depth"]])
    priors = [
        np.diag(np.tile([1 / variances[name], 1 / variances[f"{name}[depth]"]], block.shape[1] // 2))
        for name, block in blocks.items()
    ]
    covariance = np.linalg.inv(design.T @ design / 1.5 + block_diag(*priors, np.zeros((2, 2))))
    coefficients = covariance @ design.T @ ROWS["epa"] / 1.5
    shares = ROWS[group].value_counts(normalize=True).sort_index().to_numpy()
    identity = np.eye(len(shares))

    def check(table, level_weights, terms, fixed_terms):
        contrasts = np.zeros((len(shares), len(coefficients)))
        contrasts[:, : 2 * len(shares)], contrasts[:, -2:] = np.kron(level_weights, terms), fixed_terms
        assert table["rating"].to_numpy() == approx(contrasts @ coefficients)
        assert table["sd"].to_numpy() == approx(np.sqrt(np.diag(contrasts @ covariance @ contrasts.T)))

    average = [1, ROWS["depth"].mean()]
    check(fit.ratings(group), identity, average, average)
    check(fit.ratings(group, at=[1, 2.5]), identity, [1, 2.5], [1, 2.5])
    check(fit.ratings(f"{group}[depth]"), identity, [0, 1], [0, 1])
    check(fit.above_average(group), identity - shares, average, 0)
    check(fit.above_average(f"{group}[depth]"), identity - shares, [0, 1], 0)


def measure_coverage(family, intercept, slope_sd, repeats):
    """Return the fraction of 90% intervals that cover the planted ratings, and the planted slopes."""
    generator, covered = np.random.default_rng(0), []
    for _ in range(repeats):
        passer, depth = np.repeat(np.arange(30), 60), generator.normal(size=1800)
        levels, slopes = intercept + generator.normal(0, 0.4, 30), 0.3 + generator.normal(0, slope_sd, 30)
        mean = levels[passer] + slopes[passer] * depth
        response = generator.binomial(1, expit(mean)) if family == "binomial" else generator.normal(mean, 2)
        fit = fit_multilevel("y ~ x + (x|passer)", pd.DataFrame({"y": response, "x": depth, "passer": passer}))
        pairs = (fit.ratings("passer", at=[1, 0]), levels), (fit.ratings("passer[x]"), slopes)
        covered.append([((table["low"] < truth) & (truth < table["high"])).mean() for table, truth in pairs])
    return np.mean(covered, axis=0)


@pytest.mark.parametrize(("family", "intercept"), [("gaussian", 0), ("binomial", 0.5)])
def test_intervals_cover_planted_intercepts_and_slopes(family, intercept):
    assert measure_coverage(family, intercept, slope_sd=0.25, repeats=25) == approx([0.9, 0.9], abs=0.05)


@pytest.mark.parametrize("dtype", [int, float, bool])
def test_binary_response_defaults_to_binomial(dtype):
    rows = ROWS.astype({"complete": dtype})
    fit = fit_multilevel(BINOMIAL, rows)
    assert (fit.family, fit.reml, list(fit.variances)) == ("binomial", None, ["passer", "defense"])
    assert fit.deviance == fit_multilevel(BINOMIAL, ROWS, family="binomial").deviance
    assert "Laplace" in fit.summary()
    assert "residual" in fit_multilevel(BINOMIAL, rows, family="gaussian").variances


def test_binomial_scales_are_consistent():
    fit = fit_multilevel("complete ~ offset(depth) + (1|passer)", ROWS)
    assert fit.predict(ROWS).to_numpy() == approx(expit(fit.predict(ROWS, scale="link")).to_numpy())
    assert fit.residuals() == approx((ROWS["complete"] - fit.predict(ROWS)).to_numpy())
    ratings = fit.ratings("passer", scale="response")
    assert ratings["rating"].to_numpy() == approx(fit.predict(ratings.reset_index().assign(depth=ROWS["depth"].mean())))
    pd.testing.assert_frame_equal(logit(ratings[["low", "high"]]), fit.ratings("passer")[["low", "high"]])


def test_binomial_counts_give_same_estimates_as_single_trials():
    cells = ROWS.groupby(["passer", "side"], as_index=False)["complete"].agg(complete="mean", trials="size")
    formula = "complete ~ side + (1|passer)"
    by_cell, by_row = fit_multilevel(formula, cells, "trials", "binomial"), fit_multilevel(formula, ROWS)
    pd.testing.assert_frame_equal(by_cell.fixed, by_row.fixed, atol=1e-4)
    pd.testing.assert_frame_equal(by_cell.above_average("passer"), by_row.above_average("passer"), atol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_binomial_ratings_are_finite_when_levels_separate_outcomes(seed):
    rows = simulate_passes(seed, 25, passer_sd=10).assign(complete=lambda rows: rows["epa"] > 0)
    fit = fit_multilevel("complete ~ air_yards + (1|passer) + (1|defense)", rows)
    assert np.isfinite(pd.concat([fit.ratings("passer"), fit.ratings("defense")])).all(axis=None)


def test_offset_equals_subtracting_from_response():
    fit = fit_multilevel("epa ~ side + offset(depth) + offset(down / 10) + (1|passer)", ROWS)
    offset = ROWS["depth"] + ROWS["down"] / 10
    expected = fit_multilevel("epa ~ side + (1|passer)", ROWS.assign(epa=ROWS["epa"] - offset))
    assert fit.reml == approx(expected.reml)
    assert fit.predict(ROWS).to_numpy() == approx((expected.predict(ROWS) + offset).to_numpy())


def test_natural_spline_is_linear_beyond_fitted_range():
    fit = fit_multilevel("epa ~ ns(depth, 4) + (1|passer)", ROWS)
    predicted = fit.predict(pd.DataFrame({"depth": ROWS["depth"].max() + np.arange(4), "passer": None}))
    assert np.diff(predicted, 2) == approx(0, abs=1e-9)
    assert np.diff(predicted)[0] != approx(0, abs=1e-3)


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        (BINOMIAL, {"family": "poisson"}, "family='poisson' is not supported"),
        (BINOMIAL, {"reml": True}, "needs a Gaussian model"),
        ("epa ~ (1|passer)", {"family": "binomial"}, "needs 0 or 1"),
        ("proportion ~ (1|passer)", {"family": "binomial"}, "number of trials"),
        ("I(complete * 0) ~ 0 + depth + (1|passer)", {}, "constant"),
        ("complete ~ depth + I(complete * (down == 4)) + (1|passer)", {}, r"\(down == 4\)\) separates the outcomes"),
        ("epa ~ (1|passer)", {"variances": {"passer": 1}}, "needs .'passer', 'residual'."),
        ("epa ~ (1|passer)", {"variances": {"passer": -1, "residual": 1}}, "is -1"),
        ("complete ~ (depth|passer)", {"variances": {"passer": 1, "passer[depth]": 1}}, "no covariance"),
    ],
)
def test_invalid_option_error_names_cause(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        fit_multilevel(formula, ROWS, **options)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"group": "passer[down]"}, r"random terms are passer, passer\[depth\]"),
        ({"group": "passer", "scale": "odds"}, "scale='odds'"),
        ({"group": "passer", "at": [1, 2, 3]}, "Intercept, depth"),
        ({"group": "passer[depth]", "scale": "response"}, "no probability"),
    ],
)
def test_invalid_ratings_argument_error_names_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        fit_multilevel("complete ~ depth + (depth|passer)", ROWS).ratings(**arguments)
