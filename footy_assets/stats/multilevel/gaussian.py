"""The linear mixed model, by REML or maximum likelihood. The fixed effects and σ² are profiled out."""

import numpy as np

from footy_assets.errors import InputError
from footy_assets.stats.multilevel.cross_products import CrossProducts, ModelMatrices
from footy_assets.stats.multilevel.derivatives import compute_average_information, compute_traces
from footy_assets.stats.multilevel.design import Design
from footy_assets.stats.multilevel.equations import Equations, Likelihood
from footy_assets.stats.multilevel.optimizer import minimize_criterion
from footy_assets.stats.multilevel.parameters import RatioParameters
from footy_assets.stats.multilevel.solution import Solution


def solve_gaussian(
    design: Design, matrices: ModelMatrices, parameters: RatioParameters, likelihood: Likelihood
) -> Solution:
    """Return the model of `design` whose `parameters` maximize `likelihood`."""
    for name, group in design.groups.items():
        if group.shape[0] == len(design.response) and not parameters.is_known:
            raise InputError(
                f"Each level of {name} has one row, so its variance is confounded with the residual variance."
                " Remove it from the formula."
            )
    products = matrices.compute_cross_products(matrices.centred_response, design.weights)
    reference = parameters.compute_reference(products)
    start = _GaussianIterate(products, parameters, likelihood, reference / 2)
    equations = minimize_criterion(start, parameters, reference).equations
    return Solution(
        family="gaussian",
        equations=equations,
        response_centre=matrices.response_centre,
        deviance=equations.compute_criterion(is_reml=False),
        reml=equations.criterion if likelihood.is_reml else None,
        variance_parameter_count=0 if parameters.is_known else len(parameters) + 1,
    )


class _GaussianIterate:
    tolerance = 1e-10  # the ratios are then within 1e-5 standard errors of the minimum
    secant_count = 1
    max_secant_curvature = 0.1

    def __init__(
        self, products: CrossProducts, parameters: RatioParameters, likelihood: Likelihood, vector: np.ndarray
    ) -> None:
        self.vector, self._parameters = vector, parameters
        self.equations = Equations(products, parameters.unpack(vector), likelihood)
        self.criterion = self.equations.criterion

    def move_to(self, vector: np.ndarray) -> "_GaussianIterate":
        return _GaussianIterate(self.equations.products, self._parameters, self.equations.likelihood, vector)

    def compute_derivatives(self) -> tuple[np.ndarray, np.ndarray]:
        equations, variance = self.equations, self.equations.residual_variance
        scores = equations.compute_scores()
        squares = self._parameters.pack_gradient([score.T @ score for score in scores])
        gradient = self._parameters.pack_gradient(compute_traces(equations)) - squares / variance
        information = compute_average_information(equations, scores, self._parameters)
        residual_sum_of_squares = variance * equations.count_degrees_of_freedom(equations.likelihood.is_reml)
        return gradient, (information - np.outer(squares, squares) / residual_sum_of_squares) / variance
