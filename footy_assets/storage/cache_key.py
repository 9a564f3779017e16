"""The key function of every cache: stored partitions, the parsed dbt project, plots, and the report's data files."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from footy_assets.storage.files import compute_digest
from footy_assets.storage.reference import StoredFile, TableReference


def compute_cache_key(value: Any) -> str:
    """Return a hash of `value`.

    Frames, arrays and bytes are hashed by content, references to stored files by their recorded digests, containers by
    their items, and any other value by its repr, which must be deterministic.
    """
    match value:
        case pd.DataFrame():
            row_hashes = pd.util.hash_pandas_object(value, index=False).to_numpy() if value.size else b""
            return compute_digest((list(value.columns), compute_cache_key(row_hashes)))
        case pd.Series():
            return compute_cache_key(value.reset_index())
        case np.ndarray():
            return compute_cache_key(value.tobytes())
        case bytes():
            return hashlib.sha256(value).hexdigest()
        case TableReference():
            return compute_digest((value.digests, value.columns, value.filter_column))
        case StoredFile():
            return value.digest
        case dict():
            return compute_digest([(key, compute_cache_key(item)) for key, item in value.items()])
        case list() | tuple():
            return compute_digest([compute_cache_key(item) for item in value])
    return compute_digest(value)
