"""`fit_multilevel`: validates its arguments and runs the family's solver."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from footy_assets.errors import InputError
from footy_assets.stats.multilevel.binomial import solve_binomial
from footy_assets.stats.multilevel.cross_products import ModelMatrices
from footy_assets.stats.multilevel.design import Design, build_design
from footy_assets.stats.multilevel.equations import Likelihood
from footy_assets.stats.multilevel.estimates import format_effect_name
from footy_assets.stats.multilevel.formula import parse_formula
from footy_assets.stats.multilevel.gaussian import solve_gaussian
from footy_assets.stats.multilevel.model import MultilevelFit
from footy_assets.stats.multilevel.parameters import RatioParameters
from footy_assets.stats.multilevel.solution import Family
from footy_assets.stats.multilevel.threads import limit_blas_threads


def fit_multilevel(
    formula: str,
    data: pd.DataFrame,
    weights: ArrayLike | str | None = None,
    family: Family | None = None,
    reml: bool | None = None,
    variances: Mapping[str, float] | None = None,
) -> MultilevelFit:
    """Fit a mixed model, as lme4's `lmer` or `glmer` would.

    The linear predictor is η = offset + Xβ + Σₖ Zₖbₖ, with each level's effects b normal about zero. The response
    is normal about η, or binomial with log odds η. Rows with a missing value are omitted, and so are constant and
    collinear fixed terms.

    Args:
        formula: In lme4's syntax, such as "epa ~ air_yards + (1 + air_yards|passer) + (1|defteam)".
        data: The rows to fit.
        weights: A column name, or a number for each row. It divides a Gaussian row's residual variance, and is a
            binomial row's number of trials.
        family: "gaussian" or "binomial". The default is binomial if the response is 0 or 1 in every row.
        reml: False fits a Gaussian model by maximum likelihood; its default is REML. A binomial model always
            maximizes the Laplace approximation of the likelihood.
        variances: Known variances to use instead of estimates, with the keys of `MultilevelFit.variances`.
            A group's terms must then be uncorrelated.

    Returns:
        The fitted model.
    """
    if not isinstance(data, pd.DataFrame):
        raise InputError(f"data must be a pandas DataFrame, not {type(data).__name__}. Convert it first.")
    if family not in (None, "gaussian", "binomial"):
        raise InputError(f"family={family!r} is not supported. Use 'gaussian' or 'binomial'.")
    parsed_formula = parse_formula(formula)
    with limit_blas_threads():
        design = build_design(parsed_formula, data, weights)
        family = family or ("binomial" if ((design.response == 0) | (design.response == 1)).all() else "gaussian")
        if family == "binomial" and reml:
            raise InputError(
                f"reml=True needs a Gaussian model, and {parsed_formula.response} is binomial."
                " Omit reml=, or pass family='gaussian'."
            )
        matrices = ModelMatrices(design)
        known_ratios = None if variances is None else _convert_to_ratios(variances, design, matrices, family)
        parameters = RatioParameters(matrices.groups, known_ratios)
        if family == "binomial":
            solution = solve_binomial(design, matrices, parameters)
        else:
            likelihood = Likelihood(reml is None or bool(reml), None if variances is None else variances["residual"])
            solution = solve_gaussian(design, matrices, parameters, likelihood)
        return MultilevelFit(design, matrices, solution)


def _convert_to_ratios(
    variances: Mapping[str, float], design: Design, matrices: ModelMatrices, family: Family
) -> list[np.ndarray]:
    """Validate `variances`, and return each group's covariance ratio on its whitened terms."""
    keys = {
        name: [format_effect_name(name, term) for term in design.groups[name].term_names]
        for name in matrices.group_names
    }
    expected_keys = [key for group_keys in keys.values() for key in group_keys] + ["residual"] * (family == "gaussian")
    if set(variances.keys()) != set(expected_keys):
        raise InputError(f"variances= has the keys {list(variances.keys())}, and the model needs {expected_keys}.")
    for key in expected_keys:
        if not 0 <= variances[key] < np.inf or (key == "residual" and variances[key] == 0):
            raise InputError(f"variances[{key!r}] is {variances[key]}. Pass a positive, finite number.")
    ratios = []
    for name, group in zip(matrices.group_names, matrices.groups, strict=True):
        if len(group.blocks) < len(group.term_names):
            raise InputError(f"variances= gives no covariance for the correlated terms of {name}. Use (x||{name}).")
        term_variances = np.array([variances[key] for key in keys[name]]) / variances.get("residual", 1.0)
        ratios.append(np.diag(term_variances / np.diag(group.whitening) ** 2))
    return ratios
