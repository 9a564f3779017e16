"""The natural cubic spline basis of R's `splines::ns`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import BSpline

_DEGREE = 3


def choose_knots(
    x: ArrayLike, df: int | None, knots: ArrayLike | None, boundary_knots: Sequence[float] | None
) -> list[float]:
    """Return the lower boundary knot, the interior knots and the upper boundary knot of a spline in `x`.

    `boundary_knots` defaults to the range of `x`, and `knots` to `df` - 1 evenly spaced quantiles of `x` within it.
    """
    values = np.asarray(x, dtype=float)
    lower, upper = (values.min(), values.max()) if boundary_knots is None else sorted(boundary_knots)
    if knots is None:
        if df is not None and df < 1:
            raise ValueError(f"df={df} must be at least 1")
        knots = np.quantile(values[(values >= lower) & (values <= upper)], np.linspace(0, 1, (df or 1) + 1)[1:-1])
    interior = np.sort(np.atleast_1d(np.asarray(knots, dtype=float)))
    if not (lower < upper and (interior > lower).all() and (interior < upper).all()):
        raise ValueError(
            f"the knots {interior.tolist()} must lie strictly between {lower:g} and {upper:g}; lower df, or pass knots="
        )
    return [float(lower), *interior.tolist(), float(upper)]


def build_natural_spline_basis(x: ArrayLike, knots: Sequence[float]) -> np.ndarray:
    """Return len(`knots`) - 1 basis columns at `x`, without an intercept.

    They span the cubic B-splines whose second derivative is zero at the first and last of `knots`, and are linear
    beyond those two.
    """
    values = np.asarray(x, dtype=float)
    lower, upper = knots[0], knots[-1]
    padded_knots = np.array([lower] * _DEGREE + list(knots) + [upper] * _DEGREE)
    b_splines = BSpline(padded_knots, np.eye(len(knots) + _DEGREE - 1)[:, 1:], _DEGREE)
    null_space = np.linalg.qr(b_splines([lower, upper], nu=2).T, mode="complete").Q[:, 2:]
    clipped = np.clip(values, lower, upper)
    return (b_splines(clipped) + (values - clipped)[:, None] * b_splines(clipped, nu=1)) @ null_space
