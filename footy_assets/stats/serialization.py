"""The storage format of fitted models: a nested mapping of arrays as the bytes of one .npz file."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

_KEY_SEPARATOR = "/"


def serialize_arrays(arrays: Mapping[str, Any]) -> bytes:
    """Return `arrays` as an .npz file. Equal mappings with the same key order give equal bytes.

    A value is an array, a number, a string, a sequence of those, or another mapping. Keys must not contain "/", and
    an empty mapping is not stored. Raises ValueError for a value that needs pickle, such as None or an object array.
    """
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **dict(_flatten_mapping(arrays)))
    return buffer.getvalue()


def deserialize_arrays(content: bytes) -> dict[str, Any]:
    """Return the nested mapping that `serialize_arrays` wrote to `content`, in the same key order.

    Scalars are returned as Python numbers or strings, and sequences as arrays.
    """
    arrays: dict[str, Any] = {}
    with np.load(io.BytesIO(content)) as archive:
        for path, array in archive.items():
            *parent_keys, key = path.split(_KEY_SEPARATOR)
            parent = arrays
            for parent_key in parent_keys:
                parent = parent.setdefault(parent_key, {})
            parent[key] = array if array.ndim else array.item()
    return arrays


def _flatten_mapping(arrays: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in arrays.items():
        if isinstance(value, Mapping):
            yield from _flatten_mapping(value, f"{prefix}{key}{_KEY_SEPARATOR}")
        else:
            # C order, so that the bytes do not depend on an array's memory layout.
            yield prefix + key, np.asarray(value, order="C")
