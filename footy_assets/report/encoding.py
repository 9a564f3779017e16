"""The format of the report's data files, which static/data.js decodes."""

import base64
import gzip
import json
from typing import Any

import duckdb
import numpy as np
from pydantic_core import to_json  # five times as fast as the standard library on floats

DECIMALS = 6  # three more than any page shows, so that rounding twice almost never changes a displayed digit
_COMPRESSION_LEVEL = 3


def encode_data_script(name: str, value: Any) -> str:
    """Return a script that registers the JSON-serializable `value` as the data file `name`."""
    return encode_binary_script(name, to_json(value))


def encode_binary_script(name: str, content: bytes) -> str:
    """Return a script that registers `content` as the data file `name`, gzipped and in Base64."""
    payload = base64.b64encode(gzip.compress(content, _COMPRESSION_LEVEL, mtime=0)).decode()
    return f'registerData({json.dumps(name)}, "{payload}");\n'


def fetch_columns(relation: duckdb.DuckDBPyRelation) -> dict[str, list[Any]]:
    """Return each column of `relation` as a list of JSON values. Non-finite numbers become None."""
    return {name: _to_json_values(values) for name, values in relation.fetchnumpy().items()}


def _to_json_values(values: Any) -> list[Any]:
    if values.dtype.kind != "f":
        return values.tolist()
    numbers = np.ma.filled(values, np.nan).astype(float)
    is_missing = ~np.isfinite(numbers)
    rounded = np.where(is_missing, 0, numbers).round(DECIMALS)
    is_integral = np.array_equal(rounded, np.floor(rounded))
    return np.ma.array(rounded.astype(np.int64) if is_integral else rounded, mask=is_missing).tolist()
