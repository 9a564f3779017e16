"""What the Gaussian and binomial solvers return."""

from dataclasses import dataclass
from typing import Literal

from footy_assets.stats.multilevel.equations import Equations

Family = Literal["gaussian", "binomial"]


@dataclass(frozen=True)
class Solution:
    """A converged model. For the binomial family, `equations` are those of the linearized model at the estimates."""

    family: Family
    equations: Equations
    response_centre: float  # subtracted from the response in `equations`
    deviance: float
    reml: float | None  # None unless the model was fitted by REML
    variance_parameter_count: int  # zero if the variances were given
