"""A solution's estimates, labelled and transformed back to the terms as written."""

import numpy as np
import pandas as pd

from footy_assets.stats.multilevel.cross_products import ModelMatrices
from footy_assets.stats.multilevel.design import Design
from footy_assets.stats.multilevel.solution import Solution
from footy_assets.stats.multilevel.terms import INTERCEPT


def format_effect_name(group: str, term: str) -> str:
    """Return the key of a random term: "group" for its intercept, and "group[term]" for a slope."""
    return group if term == INTERCEPT else f"{group}[{term}]"


class Estimates:
    """The estimates of a fitted model. For the binomial family they are in log odds.

    Attributes:
        formula: The formula as written.
        family: "gaussian" or "binomial".
        reml: The REML criterion, as lme4 prints it; None unless the model was fitted by REML.
        deviance: −2 log likelihood. For a REML fit, it is evaluated at REML's variance ratios.
        aic: `deviance` + 2 × `parameter_count`, the number of estimated fixed effects, variances and covariances.
        fixed: `estimate` and `se`, by term.
        covariance: The covariance matrix of the fixed effects.
        variances: By random term ("group" or "group[slope]"), and "residual" for the Gaussian family.
        group_covariances: For each group, the covariance matrix of its terms.
        effects: For each random term, `effect` and `sd` by level. `sd` is lme4's: it takes the fixed effects as known.
        dropped: The fixed terms omitted as constant or collinear.
        row_count: The number of fitted rows.
        rows_left_out: The number of rows omitted for a missing value or a weight of zero.
    """

    def __init__(self, design: Design, matrices: ModelMatrices, solution: Solution) -> None:
        equations = solution.equations
        scale, fixed_span = equations.residual_variance, equations.products.fixed_span
        self.formula, self.family = design.formula.text, solution.family
        self.row_count, self.rows_left_out = len(design.response), design.rows_left_out
        column_names = design.fixed_terms.column_names
        terms = pd.Index([column_names[column] for column in matrices.kept_columns], name="term")
        self.dropped = [name for name in column_names if name not in terms]
        self.reml, self.deviance = solution.reml, float(solution.deviance)
        self.parameter_count = len(terms) + solution.variance_parameter_count
        self.aic = self.deviance + 2 * self.parameter_count

        # Reverses the centring, which changed only the intercept.
        self._uncentring = np.eye(len(terms))
        self._uncentring[:1] -= matrices.fixed_centres
        estimates = self._uncentring @ equations.coefficients[fixed_span]
        estimates[:1] += solution.response_centre
        self.covariance = scale * self._uncentring @ equations.covariance[fixed_span, fixed_span] @ self._uncentring.T
        self.fixed = pd.DataFrame({"estimate": estimates, "se": np.sqrt(np.diag(self.covariance))}, index=terms)

        self.variances: dict[str, float] = {}
        self.effects: dict[str, pd.DataFrame] = {}
        self._group_covariances: dict[str, tuple[list[str], np.ndarray]] = {}
        for name, group in design.groups.items():
            group_index, whitening = matrices.group_names.index(name), group.whitening
            covariance = scale * whitening @ equations.ratios[group_index] @ whitening.T
            self._group_covariances[name] = group.term_names, covariance
            mean, error_covariance, fixed_covariance = equations.compute_effects(group_index)
            conditional = error_covariance - fixed_covariance @ equations.fixed_information @ fixed_covariance.mT
            for index, (term, loading) in enumerate(zip(group.term_names, whitening, strict=True)):
                key = format_effect_name(name, term)
                self.variances[key] = max(float(covariance[index, index]), 0.0)
                sd = np.sqrt(scale * np.maximum(conditional @ loading @ loading, 0))
                self.effects[key] = pd.DataFrame({"effect": mean @ loading, "sd": sd}, group.factor.levels.rename(name))
        if self.family == "gaussian":
            self.variances["residual"] = scale

    @property
    def group_covariances(self) -> dict[str, pd.DataFrame]:
        """For each group, the covariance matrix of a level's effects, labelled by term."""
        return {name: pd.DataFrame(matrix, terms, terms) for name, (terms, matrix) in self._group_covariances.items()}
