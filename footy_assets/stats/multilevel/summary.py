"""A model's estimates as text, in the layout of lme4's summary."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from footy_assets.stats.multilevel.estimates import Estimates, format_effect_name
from footy_assets.stats.multilevel.terms import INTERCEPT

_MAX_CORRELATION_TERMS = 12  # lme4 also omits a larger table
_SINGULARITY_TOLERANCE = 1e-7  # of the smallest eigenvalue of a group's correlation matrix


def format_summary(estimates: Estimates, pearson_residuals: np.ndarray) -> str:
    """Return the summary of `estimates`, with the quartiles of `pearson_residuals`."""
    quartiles = pd.DataFrame([np.percentile(pearson_residuals, range(0, 101, 25))])
    quartiles.columns = ["Min", "1Q", "Median", "3Q", "Max"]
    sections = [
        _format_header(estimates),
        "Scaled residuals:\n" + quartiles.to_string(index=False, float_format="{:.4f}".format),
        _format_random_effects(estimates),
        _format_fixed_effects(estimates),
        _format_fixed_correlations(estimates),
        _format_notes(estimates),
    ]
    return "\n\n".join(filter(None, sections))


def _format_header(estimates: Estimates) -> str:
    formula = f"Formula: {estimates.formula}"
    if estimates.reml is not None:
        return f"Linear mixed model fit by REML\n{formula}\n\nREML criterion at convergence: {estimates.reml:.1f}"
    title = "Linear mixed model fit by maximum likelihood"
    if estimates.family == "binomial":
        title = "Generalized linear mixed model fit by maximum likelihood (Laplace Approximation)"
        title += "\n Family: binomial  ( logit )"
    criteria = {
        "AIC": estimates.aic,
        "BIC": estimates.deviance + estimates.parameter_count * np.log(estimates.row_count),
        "logLik": -estimates.deviance / 2,
        "deviance": estimates.deviance,
        "df.resid": estimates.row_count - estimates.parameter_count,
    }
    return f"{title}\n{formula}\n\n" + pd.DataFrame([criteria]).to_string(index=False, float_format="{:.1f}".format)


def _format_random_effects(estimates: Estimates) -> str:
    covariances = estimates.group_covariances
    level_counts = {
        name: len(estimates.effects[format_effect_name(name, covariance.index[0])])
        for name, covariance in covariances.items()
    }
    names = sorted(covariances, key=lambda name: -level_counts[name])
    rows = []
    for name in names:
        correlations = _compute_correlations(covariances[name].to_numpy())
        for index, term in enumerate(covariances[name].index):
            earlier = correlations[index, :index]
            rows.append(
                (
                    "" if index else name,
                    "(Intercept)" if term == INTERCEPT else term,
                    estimates.variances[format_effect_name(name, term)],
                    " ".join(f"{value:5.2f}" for value in earlier) if earlier.any() else "",
                )
            )
    if "residual" in estimates.variances:
        rows.append(("Residual", "", estimates.variances["residual"], ""))
    groups, terms, variances, correlation_texts = zip(*rows, strict=True)
    table = [
        ["Groups", *groups],
        ["Name", *terms],
        ["Variance", *_format_numbers(np.array(variances))],
        ["Std.Dev.", *_format_numbers(np.sqrt(variances))],
        ["Corr" if any(correlation_texts) else "", *correlation_texts],
    ]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in table]
    lines = [" " + " ".join(row).rstrip() for row in zip(*padded, strict=True)]
    counts = "; ".join(f"{name}, {level_counts[name]}" for name in names)
    return "\n".join(["Random effects:", *lines, f"Number of obs: {estimates.row_count}, groups:  {counts}"])


def _format_fixed_effects(estimates: Estimates) -> str:
    fixed = estimates.fixed
    if fixed.empty:
        return ""
    cells = np.reshape(_format_numbers(fixed.to_numpy().ravel()), (-1, 2))
    table = pd.DataFrame(cells, index=list(fixed.index), columns=["Estimate", "Std. Error"])
    statistics = (fixed["estimate"] / fixed["se"]).to_numpy()
    table["z value" if estimates.family == "binomial" else "t value"] = [f"{value:.3f}" for value in statistics]
    if estimates.family == "binomial":
        table["Pr(>|z|)"] = [f"{value:.3g}" if value >= 2e-16 else "<2e-16" for value in 2 * ndtr(-np.abs(statistics))]
    return "Fixed effects:\n" + table.to_string()


def _format_fixed_correlations(estimates: Estimates) -> str:
    terms = list(estimates.fixed.index)
    if not 1 < len(terms) <= _MAX_CORRELATION_TERMS:
        return ""
    correlations = _compute_correlations(estimates.covariance)
    correlations[np.triu_indices(len(terms))] = np.nan
    table = pd.DataFrame(correlations, index=terms, columns=[term[:6] for term in terms]).iloc[1:, :-1]
    return "Correlation of Fixed Effects:\n" + table.to_string(float_format="{:.3f}".format, na_rep="")


def _format_notes(estimates: Estimates) -> str:
    notes = [f"Singular fit: the variance of {key} is zero." for key, value in estimates.variances.items() if not value]
    for name, covariance in estimates.group_covariances.items():
        if np.linalg.eigvalsh(_compute_correlations(covariance.to_numpy()))[0] < _SINGULARITY_TOLERANCE:
            notes.append(f"Singular fit: the terms of {name} are perfectly correlated.")
    if estimates.dropped:
        notes.append(f"Left out as constant or collinear: {', '.join(estimates.dropped)}.")
    if estimates.rows_left_out:
        notes.append(f"Rows left out for a missing value or a weight of zero: {estimates.rows_left_out}.")
    return "\n".join(notes)


def _compute_correlations(covariance: np.ndarray) -> np.ndarray:
    """A term with no variance is uncorrelated with the others."""
    variances = np.diag(covariance)
    deviations = np.sqrt(np.where(variances > 0, variances, np.inf))
    correlations = covariance / np.outer(deviations, deviations)
    np.fill_diagonal(correlations, 1)
    return correlations


def _format_numbers(values: np.ndarray) -> list[str]:
    """Use as many decimals as give the smallest nonzero value four significant digits."""
    smallest = np.abs(values[values != 0]).min(initial=1000)
    decimals = int(np.clip(3 - np.floor(np.log10(smallest)), 0, 10))
    return [f"{value:.{decimals}f}" for value in values]
