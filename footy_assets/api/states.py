"""What the functions of game states share: validation of the caller's frame, and the frame that they return."""

import warnings
from collections.abc import Mapping
from typing import Any

import pandas as pd

from footy_assets.api.state_schema import StateSchema
from footy_assets.api.state_validation import find_misnamed_columns, validate_states
from footy_assets.errors import InputError


def validate_frame(frame: pd.DataFrame, function_name: str, schema: StateSchema) -> pd.DataFrame:
    """Return the validated state columns of the `frame` that was passed to the public function `function_name`.

    Raises InputError for an impossible state, and warns of a column name that looks misspelt.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{function_name} takes a pandas DataFrame, and was given a {type(frame).__name__}.")
    states = validate_states(frame, schema, lambda label: f"Row {label}")
    for message in find_misnamed_columns(frame, schema):
        warnings.warn(message, stacklevel=3)
    return states


def add_result_columns(rows: pd.DataFrame, results: Mapping[str, Any] | pd.DataFrame) -> pd.DataFrame:
    """Return a copy of `rows` with the columns of `results` appended by position.

    A column of `rows` that has a result's name is kept, with `_input` appended until its name is unique.
    """
    renamed = {}
    for name in (name for name in results if name in rows):
        renamed[name] = f"{name}_input"
        while renamed[name] in rows:
            renamed[name] += "_input"
    columns = {name: values.array if isinstance(values, pd.Series) else values for name, values in results.items()}
    return rows.rename(columns=renamed).assign(**columns)
