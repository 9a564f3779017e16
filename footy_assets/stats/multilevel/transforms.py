"""Terms with interactions or function calls, which formulaic builds. Importing this module imports formulaic."""

import ast
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula, SimpleFormula
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.parser import types as formulaic_types
from formulaic.transforms import TRANSFORMS, stateful_transform
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from footy_assets.errors import InputError
from footy_assets.stats.multilevel.columns import Factor, Variable
from footy_assets.stats.multilevel.limits import check_category_count, check_matrix_size
from footy_assets.stats.multilevel.splines import build_natural_spline_basis, choose_knots

_BASIS_FUNCTIONS = {"poly", "bs", "ns", "cr", "cs", "cc"}  # an integer argument sets their column count
_PROBE_ROW_COUNT = 5


@stateful_transform
def _build_spline_columns(
    x: ArrayLike,
    df: int | None = None,
    knots: ArrayLike | None = None,
    boundary_knots: Sequence[float] | None = None,
    _state: Any = None,
) -> dict[int, np.ndarray]:
    """`ns()` in a formula. formulaic passes `_state`, which keeps the fitted rows' knots for new rows."""
    if "knots" not in _state:
        _state["knots"] = choose_knots(x, df, knots, boundary_knots)
    return dict(enumerate(build_natural_spline_basis(x, _state["knots"]).T, start=1))


_R_FUNCTIONS: dict[str, Any] = {
    "c": lambda *values: list(values),
    "ifelse": np.where,
    "log1p": np.log1p,
    "mean": np.mean,
    "median": np.median,
    "ns": _build_spline_columns,
    "plogis": expit,
    "pmax": np.maximum,
    "pmin": np.minimum,
    "qlogis": logit,
    "sd": lambda values: np.std(values, ddof=1),
    "sqrt": np.sqrt,
}


class FormulaicTerms:
    """The terms of `text`. The rows given to `fit_matrix` fix the state of every transform."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.column_names: list[str] = []
        self._constants: dict[str, Any] = {}  # aggregates of the fitted rows, by placeholder name
        self._unverified_probe: tuple[pd.DataFrame, np.ndarray] | None = None
        python_text = re.sub(r"\b(as\.)?factor\(", "C(", text).replace("^", "**")
        with self._translate_errors():
            self._spec: Any = Formula(python_text.replace("Boundary.knots", "boundary_knots"))
            self.variable_names = sorted(_find_variable_names(self._spec))

    def fit_matrix(self, variables: dict[str, Variable], row_count: int) -> np.ndarray:
        """Return the design matrix of the fitted rows, and set `column_names`."""
        frame = self._build_frame(variables, row_count)
        with self._translate_errors():
            widths = [math.prod(_count_columns(factor, frame) for factor in term.factors) for term in self._spec]
        check_matrix_size(row_count, sum(widths))
        sources = self._freeze_aggregates(frame)
        matrix = self._evaluate(frame)
        self.column_names = [
            re.sub(r"_constant_\d+", lambda match: sources.get(match[0], match[0]), name)
            for name in self._spec.column_names
        ]
        probe_rows = np.linspace(row_count - 1, 0, min(_PROBE_ROW_COUNT, row_count)).astype(int)
        self._unverified_probe = frame.iloc[probe_rows].reset_index(drop=True), matrix[probe_rows]
        return matrix

    def build_matrix(self, variables: dict[str, Variable], row_count: int) -> np.ndarray:
        """Return the design matrix of new rows."""
        self._check_rows_independent()
        return self._evaluate(self._build_frame(variables, row_count))

    def _build_frame(self, variables: dict[str, Variable], row_count: int) -> pd.DataFrame:
        columns = {name: _convert_to_column(variables[name]) for name in self.variable_names}
        return pd.DataFrame(columns, index=pd.RangeIndex(row_count))

    def _evaluate(self, frame: pd.DataFrame) -> np.ndarray:
        context = _R_FUNCTIONS | self._constants
        with self._translate_errors():
            matrix = self._spec.get_model_matrix(frame, context=context, output="numpy", na_action="ignore")
        self._spec = matrix.model_spec
        return np.asarray(matrix, dtype=float).reshape(len(frame), len(self._spec.column_names))

    def _freeze_aggregates(self, frame: pd.DataFrame) -> dict[str, str]:
        """Replace each call that reduces `frame` to a scalar, such as x.mean(), with a placeholder for its value.

        Returns the source of each placeholder.
        """
        sources: dict[str, str] = {}

        def freeze_factor(factor: Any) -> Any:
            if factor.eval_method.value != "python":
                return factor
            expression = factor.expr
            for node in ast.walk(_parse_expression(expression)):
                if isinstance(node, ast.Call) and (source := _format_expression(node)) != factor.expr:
                    value = _evaluate_or_none(node, frame)
                    if np.isscalar(value):
                        name = f"_constant_{len(sources)}"
                        sources[name], self._constants[name] = source, value
                        expression = re.sub(rf"(?<![\w.]){re.escape(source)}", name, expression)
            return formulaic_types.Factor(expression, eval_method="python")

        terms = [formulaic_types.Term([freeze_factor(factor) for factor in term.factors]) for term in self._spec]
        self._spec = SimpleFormula(terms)
        return sources

    def _check_rows_independent(self) -> None:
        """Reject a term such as x.rank(), whose value in a new row would depend on the other new rows."""
        if self._unverified_probe is None:
            return
        frame, expected = self._unverified_probe
        is_equal = np.isclose(self._evaluate(frame), expected).all(axis=0)
        if not is_equal.all():
            raise InputError(
                f"{self.column_names[np.argmin(is_equal)]} depends on the other rows of the data, so it is undefined"
                " for new rows. Compute it as a column, and fit again."
            )
        self._unverified_probe = None

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                # formulaic would encode an unseen category as the reference category.
                warnings.simplefilter("error", DataMismatchWarning)
                yield
        except (FormulaicError, DataMismatchWarning, SyntaxError) as error:
            raise InputError(f"Cannot build {self.text!r} from the formula: {error}") from error


def _parse_expression(expression: str) -> ast.expr:
    """Parse a factor's Python `expression`. A column name in backticks becomes a hex-encoded identifier."""
    encoded = re.sub("`([^`]+)`", lambda match: f"_quoted_{match[1].encode().hex()}", expression)
    return ast.parse(encoded, mode="eval").body


def _format_expression(node: ast.expr) -> str:
    return re.sub("_quoted_([0-9a-f]+)", lambda match: f"`{bytes.fromhex(match[1]).decode()}`", ast.unparse(node))


def _evaluate_or_none(node: ast.expr, frame: pd.DataFrame) -> Any:
    """Return the value of `node` on `frame`, or None if it raises: formulaic then reports the error."""
    columns = {alias: frame[name] for name in frame for alias in (name, f"_quoted_{name.encode().hex()}")}
    with suppress(Exception), np.errstate(all="ignore"):
        return eval(ast.unparse(node), {**TRANSFORMS, **_R_FUNCTIONS, **columns})
    return None


def _count_columns(factor: Any, frame: pd.DataFrame) -> int:
    """Estimate how many columns a formulaic `factor` expands to, without building them."""
    if factor.eval_method.value == "literal":
        return 1
    node = _parse_expression(factor.expr if factor.eval_method.value == "python" else f"`{factor.expr}`")
    is_categorical = False
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args:
        if node.func.id in _BASIS_FUNCTIONS:
            arguments = [*node.args[1:], *(item.value for item in node.keywords if item.arg in ("df", "degree"))]
            sizes = [_evaluate_or_none(argument, frame) for argument in arguments]
            return max([1, *(size for size in sizes if isinstance(size, int))])
        if node.func.id == "C":
            node, is_categorical = node.args[0], True
    values = _evaluate_or_none(node, frame)
    if np.ndim(values) != 1 or not (is_categorical or pd.Series(values).dtype.kind == "O"):
        return 1
    category_count = pd.Series(values).nunique()
    check_category_count(factor.expr, category_count)
    return category_count


def _find_variable_names(formula: Any) -> set[str]:
    """Return the columns that `formula` reads. formulaic's own list omits those inside scale() and poly()."""
    names = set()
    for factor in (factor for term in formula for factor in term.factors):
        if factor.eval_method.value == "lookup":
            names.add(factor.expr)
        elif factor.eval_method.value == "python":
            nodes = list(ast.walk(_parse_expression(factor.expr)))
            functions = {node.func for node in nodes if isinstance(node, ast.Call)}
            operands = [node for node in nodes if isinstance(node, ast.Name) and node not in functions]
            names.update({_format_expression(node).strip("`") for node in operands} - {"np", "contr"})
    return names


def _convert_to_column(variable: Variable) -> np.ndarray | pd.Categorical:
    return pd.Categorical.from_codes(variable.codes, variable.levels) if isinstance(variable, Factor) else variable
