"""The solver on edge cases and invalid input."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from footy_assets import fit_multilevel
from footy_assets.errors import InputError
from footy_assets_tests.stats.synthetic_passes import simulate_passes

ROWS = simulate_passes()
FORMULA = "epa ~ air_yards + side + (1|passer) + (1|defense)"
FIT = fit_multilevel(FORMULA, ROWS)


def test_unseen_or_missing_level_has_zero_effect():
    new = pd.DataFrame({"air_yards": 10.0, "side": "left", "passer": ["P01", "rookie", None], "defense": "D0"})
    seen, rookie, unnamed = FIT.predict(new)
    fixed = FIT.fixed["estimate"]
    assert rookie == unnamed == approx(fixed["Intercept"] + 10 * fixed["air_yards"] + FIT.effects["defense"].effect.D0)
    assert seen - rookie == approx(FIT.effects["passer"].loc["P01", "effect"])


@pytest.mark.parametrize(
    "fixed",
    [
        "side + air_yards",
        "scale(air_yards):side",
        "factor(down) + poly(air_yards, 2) - 1",
        "ns(air_yards, 3) + offset(down / 10)",
        "I(air_yards - air_yards.mean())",
        "I((air_yards - mean(air_yards)) / sd(air_yards)):side + log(air_yards / np.max(air_yards))",
        "(scale(air_yards)|passer) + (0 + air_yards + side||defense)",
    ],
)
def test_prediction_does_not_depend_on_other_rows(fixed):
    fit = fit_multilevel(f"epa ~ {fixed} + (1|passer:down)", ROWS)
    assert fit.predict(ROWS).to_numpy() == approx(ROWS["epa"].to_numpy() - fit.residuals())
    assert fit.predict(ROWS.iloc[[7]].astype({"down": float})).item() == approx(fit.predict(ROWS)[7])
    assert fit.predict(ROWS.head(2).assign(air_yards=[np.nan, 1])).isna().tolist() == [True, False]
    assert fit.predict(ROWS.head(0)).empty


@pytest.mark.parametrize(("fixed", "new"), [("side", {"side": "deep"}), ("factor(down)", {"down": 5})])
def test_unseen_covariate_category_is_rejected(fixed, new):
    with pytest.raises(InputError, match=r"deep|5"):
        fit_multilevel(f"epa ~ {fixed} + (1|passer)", ROWS).predict(ROWS.assign(**new))


def test_zero_variance_gives_intervals_of_positive_width():
    rows = ROWS.assign(epa=ROWS["epa"] - ROWS.groupby("passer")["epa"].transform("mean"))
    fit = fit_multilevel("epa ~ (1|passer)", rows)
    assert fit.variances == approx({"passer": 0, "residual": rows["epa"].var()})
    assert (fit.effects["passer"] == 0).all(axis=None)
    assert "variance of passer is zero" in fit.summary()
    assert (fit.above_average("passer")["sd"] > 0.01).all()


def test_constant_and_collinear_covariates_are_dropped():
    rows = ROWS.assign(year=2024.1, feet=3 * ROWS["air_yards"] + 1, roof="dome", never=0)
    fit = fit_multilevel(f"{FORMULA} + year + feet + roof + never", rows)
    assert fit.dropped == ["year", "feet", "never"]
    assert fit.reml == approx(FIT.reml, abs=1e-8)
    assert fit.predict(rows).to_numpy() == approx(FIT.predict(ROWS).to_numpy())


def test_redundant_group_does_not_change_fit():
    redundant = fit_multilevel(f"{FORMULA} + (1|thrower) + (1|side)", ROWS.assign(thrower=ROWS["passer"]))
    assert redundant.reml == approx(FIT.reml, abs=1e-6)
    assert redundant.variances["passer"] + redundant.variances["thrower"] == approx(FIT.variances["passer"], rel=1e-3)


def test_rows_with_missing_value_or_zero_weight_are_omitted():
    incomplete = [ROWS.head(5).assign(**{name: None}) for name in ("epa", "air_yards", "side", "passer")]
    rows = pd.concat(
        [ROWS.astype(object), *(part.astype(object) for part in incomplete), ROWS.head(5).assign(passer="P99")]
    )
    fit = fit_multilevel(FORMULA, rows, weights=[1] * (len(rows) - 5) + [0] * 5)
    assert (fit.row_count, fit.rows_left_out) == (len(ROWS), 25)
    pd.testing.assert_frame_equal(fit.effects["passer"], FIT.effects["passer"])


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_fit_is_invariant_to_row_order_and_dtypes(backend):
    rows = ROWS.sample(frac=1, random_state=0).convert_dtypes(dtype_backend=backend)
    fit = fit_multilevel(FORMULA, rows, weights=ROWS["weight"])
    assert fit.predict(rows).sort_index().to_numpy() == approx(fit_multilevel(FORMULA, ROWS, "weight").predict(ROWS))


def test_scaling_and_shifting_lose_no_precision():
    rows = ROWS.assign(epa=ROWS["epa"] * 1e-4 + 1e3, air_yards=ROWS["air_yards"] * 1e3 + 2e9)
    fit = fit_multilevel(FORMULA, rows, weights=np.full(len(rows), 1e6))
    assert fit.effects["passer"].to_numpy() == approx(FIT.effects["passer"].to_numpy() * 1e-4, rel=1e-4)


def test_rating_interval_includes_intercept_error():
    fit = fit_multilevel("epa ~ (1|passer)", simulate_passes(row_count=4000, passer_sd=3, defense_sd=0))
    counts = simulate_passes(row_count=4000, passer_sd=3, defense_sd=0)["passer"].value_counts().sort_index()
    # With negligible pooling, a rating is the passer's mean, and his effect has the error of the intercept.
    assert fit.ratings("passer")["sd"].to_numpy() == approx(np.sqrt(fit.variances["residual"] / counts), rel=0.02)
    assert fit.ratings("passer", at=0)["sd"].to_numpy() == approx(fit.fixed["se"].item(), rel=0.2)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("epa ~ (league|passer)", "random slope league of passer is constant"),
        ("epa ~ (1|passer) + (air_yards|passer)", "Intercept twice"),
        ("epa ~ (0|passer)", "neither an intercept nor a slope"),
        ("epa ~ (passer|defense)", "14 random terms"),
        ("epa ~ (air_yard|passer)", "Did you mean 'air_yards'"),
        ("epa ~ offset(side) + (1|passer)", "offset side must be one number"),
        ("epa ~ ns(down, 9) + (1|passer)", "lower df"),
        ("cbind(down, 4 - down) ~ (1|passer)", "trials as weights"),
        ("epa ~ air_yards", "no random intercept"),
        ("epa + (1|passer)", "Cannot parse"),
        ("epa ~ (1|passer", "Cannot parse"),
        ("epa ~ 1|passer", "own parentheses"),
        ("epa ~ side * (1|passer)", "own parentheses"),
        ("epa ~ (1|passer + side)", "Name columns"),
        ("epa ~ air_yard + (1|passer)", "Did you mean 'air_yards'"),
        ("epa ~ log(air_yard) + (1|passer)", "Did you mean 'air_yards'"),
        ("epa ~ (1|paser)", "Did you mean 'passer'"),
        ("epa ~ cube(air_yards) + (1|passer)", "cube"),
        ("epa ~ air_yards side + (1|passer)", "Cannot build"),
        ("epa ~ log(down - 1) + (1|passer)", "infinite"),
        ("side ~ (1|passer)", "side is not numeric"),
        ("epa ~ blank + (1|passer)", "blank is always missing"),
        ("epa ~ (1|league)", "one level"),
        ("epa ~ (1|air_yards)", "one row"),
        ("league ~ (1|passer)", "constant"),
        ("down ~ (1|down)", "exactly"),
    ],
)
def test_invalid_model_error_names_cause(formula, cause):
    with pytest.raises(InputError, match=cause):
        fit_multilevel(formula, ROWS.assign(league=1, blank=np.nan))


@pytest.mark.parametrize(
    ("weights", "cause"), [([1, 2], "2 weights"), (-ROWS["weight"], "negative"), ("side", "numeric")]
)
def test_invalid_weights_are_rejected(weights, cause):
    with pytest.raises(InputError, match=cause):
        fit_multilevel(FORMULA, ROWS, weights)


@pytest.mark.parametrize(
    "formula",
    [
        "epa ~ (1|game) + (1|drive)",
        "epa ~ game + (1|drive)",
        "epa ~ factor(drive) + (1|game)",
        "epa ~ I(drive.astype('str')) + (1|game)",
        "epa ~ factor(drive % 900):factor(drive // 7) + (1|game)",
        "epa ~ poly(drive, 20000) + (1|game)",
        "epa ~ (factor(drive)|game)",
    ],
)
def test_oversized_model_is_rejected_before_allocation(formula):
    plays = np.arange(12_000)
    rows = pd.DataFrame({"epa": np.sin(plays), "game": (plays // 2).astype(str), "drive": plays % 6000})
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit is"):
            fit_multilevel(formula, rows)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("fitted_type", [int, float, str, "category"])
@pytest.mark.parametrize("new_type", [int, float, str, "string[pyarrow]", "category"])
def test_numeric_ids_match_across_dtypes(fitted_type, new_type):
    rows = ROWS.assign(passer=ROWS["passer"].str[1:].astype(int))
    expected = fit_multilevel("epa ~ (1|passer) + (1|passer:down)", rows).predict(rows)
    fit = fit_multilevel("epa ~ (1|passer) + (1|passer:down)", rows.astype({"passer": fitted_type}))
    assert fit.predict(rows.astype({"passer": new_type})).to_numpy() == approx(expected.to_numpy())


def test_frozen_aggregate_keeps_its_term_name():
    fit = fit_multilevel(
        "epa ~ I(`air yards` - `air yards`.mean()) + (1|passer)", ROWS.assign(**{"air yards": ROWS.down})
    )
    assert list(fit.fixed.index) == ["Intercept", "I(`air yards` - `air yards`.mean())"]


@pytest.mark.parametrize("term", ["air_yards.rank()", "np.cumsum(down)", "I(air_yards - air_yards.shift().bfill())"])
def test_prediction_rejects_term_that_depends_on_other_rows(term):
    fit = fit_multilevel(f"epa ~ {term} + (1|passer)", ROWS)
    with pytest.raises(InputError, match="depends on the other rows"):
        fit.predict(ROWS)
