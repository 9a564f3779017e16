"""lme4's figures on the 2024 season, to the digits that the lecture prints."""

import pandas as pd
import pytest
from pytest import approx

from benchmarks.lecture import BINOMIAL, CROSSED, FULL, NULL, SLOPES, load_lecture_passes
from footy_assets import fit_multilevel
from footy_assets.ratings.covariates import build_throw_covariates
from footy_assets.ratings.passers import compute_unpooled_intercepts

JACKSON, COLE = "00-0034796", "00-0035190"


@pytest.fixture(scope="module")
def passes(real_data):
    return load_lecture_passes(real_data)


def get_jackson_intercept(fit):
    return fit.fixed.loc["Intercept", "estimate"] + fit.effects["passer_player_id"].loc[JACKSON, "effect"]


def test_null_model_matches_lecture(passes):
    fit = fit_multilevel(NULL, passes)
    assert (fit.row_count, round(fit.reml, 1)) == (17_727, 65367.5)
    assert fit.variances == approx({"passer_player_id": 0.0152, "residual": 2.3302}, abs=5e-5)
    assert round(get_jackson_intercept(fit), 4) == 0.3683


def test_full_model_matches_lecture(passes):
    fit = fit_multilevel(FULL, passes)
    assert round(fit.reml, 1) == 65016.9
    assert fit.variances == approx({"passer_player_id": 0.01344, "residual": 2.28043}, abs=5e-6)
    assert fit.fixed.round(6).to_numpy().tolist() == [
        [0.133559, 0.039314],
        [0.016728, 0.001132],
        [-0.010065, 0.022883],
        [-0.109698, 0.032192],
        [0.021179, 0.034703],
        [-0.470851, 0.039760],
        [0.135755, 0.030724],
        [-0.053875, 0.025769],
    ]
    assert round(get_jackson_intercept(fit), 4) == 0.3411


def test_summary_matches_lecture(passes):
    lines = [" ".join(line.split()) for line in fit_multilevel(FULL, passes).summary().splitlines()]
    assert {
        "REML criterion at convergence: 65016.9",
        "-8.5225 -0.5478 -0.0841 0.5538 5.4631",
        "passer_player_id (Intercept) 0.01344 0.1159",
        "Residual 2.28043 1.5101",
        "Number of obs: 17727, groups: passer_player_id, 103",
        "qb_hit -0.470851 0.039760 -11.842",
        "shotgun -0.676 -0.005 -0.011",
    } <= set(lines)


def test_crossed_model_matches_lme4(passes):
    fit = fit_multilevel(CROSSED, passes)
    assert (fit.row_count, round(fit.reml, 2)) == (17_002, 62693.28)
    # lme4's optimizer stops within 3e-7 of the minimum.
    lme4 = {"passer_player_id": 0.0120354, "receiver_player_id": 0.0093736, "defteam": 0.0009286, "residual": 2.3178526}
    assert fit.variances == approx(lme4, abs=3e-7)


def test_binomial_model_matches_glmer(passes):
    fit = fit_multilevel(BINOMIAL, passes, family="binomial")
    assert (fit.row_count, round(fit.deviance, 2)) == (17_002, 19349.49)
    assert [round(variance**0.5, 4) for variance in fit.variances.values()] == [0.1410, 0.1740, 0.0379]


def test_slope_model_does_not_stop_at_boundary(passes):
    # lme4 1.1.31 stops at a singular fit, with a criterion of 62700.93.
    fit = fit_multilevel(SLOPES, passes.dropna())
    assert (fit.row_count, round(fit.reml, 2)) == (17_002, 62688.05)
    assert "Singular" not in fit.summary()


def test_unpooled_intercepts_rank_punter_first(passes):
    plain = compute_unpooled_intercepts(passes["epa"], passes["passer_player_id"], pd.DataFrame())
    adjusted = compute_unpooled_intercepts(passes["epa"], passes["passer_player_id"], build_throw_covariates(passes))
    assert plain.idxmax() == adjusted.idxmax() == COLE
    assert (plain[COLE], adjusted[COLE]) == approx((4.333918, 4.337054), abs=5e-7)
