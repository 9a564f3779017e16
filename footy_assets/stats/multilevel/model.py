"""A fitted model: its predictions, ratings and residuals."""

from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from footy_assets.errors import InputError
from footy_assets.stats.multilevel import columns, uncertainty
from footy_assets.stats.multilevel.cross_products import ModelMatrices
from footy_assets.stats.multilevel.design import Design
from footy_assets.stats.multilevel.estimates import Estimates, format_effect_name
from footy_assets.stats.multilevel.solution import Solution
from footy_assets.stats.multilevel.summary import format_summary
from footy_assets.stats.multilevel.terms import INTERCEPT
from footy_assets.stats.multilevel.threads import limit_blas_threads

Scale = Literal["link", "response"]


class MultilevelFit(Estimates):
    """A fitted model. `Estimates` lists its attributes.

    A method's `group` is a group's name, or "group[term]" for one of its random slopes.
    """

    def __init__(self, design: Design, matrices: ModelMatrices, solution: Solution) -> None:
        super().__init__(design, matrices, solution)
        self._design, self._solution = design, solution
        self._kept_columns, self._group_names = matrices.kept_columns, matrices.group_names

    def predict(self, new_rows: pd.DataFrame, scale: Scale = "response") -> pd.Series:
        """Return each row's expected response, or its linear predictor if `scale` is "link".

        An unseen or missing level has effects of zero. A row with a missing covariate or offset is NaN.
        """
        design = self._design
        predicted = self.build_terms(new_rows) @ self.fixed["estimate"].to_numpy()
        for terms in design.offset_terms:
            predicted += design.build_matrix(terms, new_rows)[:, 0]
        for name, group in design.groups.items():
            grouping_columns = design.formula.random_terms[name][0].columns
            columns.check_columns_exist(new_rows, grouping_columns)
            codes = columns.recode_factor(columns.encode_grouping(new_rows, grouping_columns), group.factor.levels)
            matrix = np.hstack([design.build_matrix(terms, new_rows) for terms in design.random_terms[name]])
            for term, values in zip(group.term_names, matrix.T, strict=True):
                predicted += values * np.append(self.effects[format_effect_name(name, term)]["effect"], 0.0)[codes]
        predicted = expit(predicted) if self._should_apply_inverse_link(scale) else predicted
        return pd.Series(predicted, index=new_rows.index, name=design.formula.response)

    def build_terms(self, rows: pd.DataFrame) -> np.ndarray:
        """Return the design matrix of `rows`, with a column for each term in `fixed`."""
        return self._design.build_matrix(self._design.fixed_terms, rows)[:, self._kept_columns]

    def ratings(
        self, group: str, at: ArrayLike | None = None, average_over_variance: bool = False, scale: Scale = "link"
    ) -> pd.DataFrame:
        """Return each level's `rating`, its error `sd`, and a 90% interval from `low` to `high`.

        A group's rating is x'β + z'b, the level's linear predictor. A slope's is the fixed slope plus the level's.
        The error includes that of the fixed effects and of the group's variance.

        Args:
            group: The group or slope to rate.
            at: The values x of the terms in `fixed`: one row, or one for each level. The default is the average
                fitted row with its offset, and 0 gives the effect alone. A random slope with no fixed term stays
                at its covariate's mean.
            average_over_variance: Return the rating's posterior mean over the variance, so that levels still
                differ when the variance is estimated as zero.
            scale: "response" converts a binomial group's ratings from log odds to probabilities.
        """
        name, slope = self._parse_group(group)
        design, random_group = self._design, self._design.groups[name]
        if slope and self._should_apply_inverse_link(scale):
            raise InputError(f"{group} is a slope in log odds, and has no probability. Use scale='link'.")
        offset = 0.0
        if at is None and slope:
            at = self.fixed.index == slope
        elif at is None:
            at = np.average(design.matrix, axis=0, weights=design.weights)[self._kept_columns]
            offset = np.average(design.offset, weights=design.weights)
        fixed_terms = self._broadcast_terms(at, random_group.shape[0])
        random_terms = np.tile(self._select_random_terms(name, slope), (len(fixed_terms), 1))
        for index, term in enumerate(random_group.term_names):
            if not slope and term != INTERCEPT and term in self.fixed.index:
                random_terms[:, index] = fixed_terms[:, self.fixed.index.get_loc(term)]
        loadings = random_terms @ random_group.whitening
        compute_moments = partial(
            uncertainty.compute_prediction_moments,
            group_index=self._group_names.index(name),
            loadings=loadings,
            fixed_terms=fixed_terms @ self._uncentring,
            constant=offset + fixed_terms[:, :1].sum(axis=1) * self._solution.response_centre,
        )
        with limit_blas_threads():
            quadrature = self._build_quadrature(name, loadings.mean(axis=0))
            estimate = None if average_over_variance else self._solution.equations
            table = uncertainty.integrate_ratings(estimate, quadrature, compute_moments)
        if self._should_apply_inverse_link(scale):
            probability = expit(table["rating"])
            table = expit(table).assign(sd=table["sd"] * probability * (1 - probability))
        return table.set_index(self._get_levels(name))

    def above_average(self, group: str, peers: pd.Series | None = None) -> pd.DataFrame:
        """Return link-scale ratings relative to the mean over the fitted rows, averaged over the variance.

        `peers` maps each level to a label, such as a position. A level is then compared with those of its label only.
        """
        name, slope = self._parse_group(group)
        levels, random_group = self._get_levels(name), self._design.groups[name]
        loading = self._select_random_terms(name, slope) @ random_group.whitening
        labels = np.zeros(len(levels)) if peers is None else peers[levels]
        compute_moments = partial(
            uncertainty.compute_peer_contrast_moments,
            group_index=self._group_names.index(name),
            loading=loading,
            peer_codes=pd.factorize(labels, use_na_sentinel=False)[0],
            level_weights=np.bincount(random_group.factor.codes, self._design.weights),
        )
        with limit_blas_threads():
            quadrature = self._build_quadrature(name, loading)
            return uncertainty.integrate_ratings(None, quadrature, compute_moments).set_index(levels)

    def compute_sum_errors(self, group: str, weights: pd.DataFrame) -> pd.Series:
        """Return the standard error of a weighted sum of `group`'s effects, for each column of `weights`.

        `weights` is indexed by level, and an absent level has a weight of zero.
        """
        name, slope = self._parse_group(group)
        equations = self._solution.equations
        loading = self._select_random_terms(name, slope) @ self._design.groups[name].whitening
        matrix = weights.reindex(self._get_levels(name), fill_value=0).to_numpy(dtype=float)
        product = uncertainty.multiply_level_covariance(equations, self._group_names.index(name), loading, matrix)
        variances = equations.residual_variance * (matrix * product).sum(axis=0)
        return pd.Series(np.sqrt(np.maximum(variances, 0)), index=weights.columns)

    def residuals(self) -> np.ndarray:
        """Return the response less its fitted mean, for each fitted row."""
        return self._design.response - self._compute_fitted_means()

    def summary(self) -> str:
        """Return the estimates as text, in the layout of lme4's summary."""
        means = self._compute_fitted_means()
        variances = means * (1 - means) if self.family == "binomial" else self.variances["residual"]
        pearson_residuals = self.residuals() * np.sqrt(self._design.weights / np.maximum(variances, 1e-300))
        return format_summary(self, pearson_residuals)

    def __repr__(self) -> str:
        criterion = f"deviance {self.deviance:.1f}" if self.reml is None else f"REML {self.reml:.1f}"
        return f"<MultilevelFit {self.formula!r}: {self.family}, {self.row_count:,} rows, {criterion}>"

    def _compute_fitted_means(self) -> np.ndarray:
        design = self._design
        fitted = design.offset + design.matrix[:, self._kept_columns] @ self.fixed["estimate"].to_numpy()
        for name, group in design.groups.items():
            effects = np.array([self.effects[format_effect_name(name, term)]["effect"] for term in group.term_names])
            fitted += group.expand_to_rows(np.linalg.solve(group.whitening, effects).T)
        return expit(fitted) if self.family == "binomial" else fitted

    def _should_apply_inverse_link(self, scale: Scale) -> bool:
        if scale not in ("link", "response"):
            raise InputError(f"scale={scale!r} is not supported. Use 'link' or 'response'.")
        return scale == "response" and self.family == "binomial"

    def _parse_group(self, key: str) -> tuple[str, str | None]:
        """Return the name of the group that `key` refers to, and its slope, or None for the whole group."""
        if key in self._design.groups:
            return key, None
        for name, group in self._design.groups.items():
            for term in group.term_names:
                if format_effect_name(name, term) == key:
                    return name, term
        raise InputError(f"The model has no random term {key!r}. Its random terms are {', '.join(self.effects)}.")

    def _get_levels(self, name: str) -> pd.Index:
        return self._design.groups[name].factor.levels.rename(name)

    def _select_random_terms(self, name: str, slope: str | None) -> np.ndarray:
        """Return the unit vector of `slope`, or if that is None, the group's terms in the average fitted row."""
        group = self._design.groups[name]
        if slope:
            return (np.array(group.term_names) == slope).astype(float)
        return np.linalg.solve(group.whitening.T, np.average(group.values, axis=1, weights=self._design.weights))

    def _broadcast_terms(self, at: ArrayLike, level_count: int) -> np.ndarray:
        try:
            return np.broadcast_to(np.asarray(at, dtype=float), (level_count, len(self.fixed)))
        except ValueError as error:
            raise InputError(
                f"at= needs a number for each of {', '.join(self.fixed.index)}: one row, or {level_count:,} rows."
            ) from error

    def _build_quadrature(self, name: str, loading: np.ndarray) -> uncertainty.Quadrature:
        equations = self._solution.equations
        if self._solution.variance_parameter_count == 0 or not loading.any():
            return [equations], np.ones(1)
        return uncertainty.build_variance_quadrature(equations, self._group_names.index(name), loading)
