import io
import zipfile

import numpy as np
import pytest

from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

WEIGHTS = np.arange(6, dtype=np.float32).reshape(2, 3)


def test_round_trip_preserves_nesting_order_and_types():
    restored = deserialize_arrays(serialize_arrays({"z": {"weights": WEIGHTS, "depth": 3}, "a": "text"}))
    assert list(restored) == ["z", "a"]
    assert restored["a"] == "text"
    assert type(restored["z"]["depth"]) is int
    np.testing.assert_array_equal(restored["z"]["weights"], WEIGHTS, strict=True)


def test_bytes_do_not_depend_on_memory_layout_or_current_time():
    content = serialize_arrays({"weights": WEIGHTS})
    assert content == serialize_arrays({"weights": np.asfortranarray(WEIGHTS)})
    assert [entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()] == [1980]


def test_value_that_needs_pickle_is_rejected():
    with pytest.raises(ValueError, match="allow_pickle"):
        serialize_arrays({"weights": None})
