"""Parquet files that conform to a table's declaration."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from footy_assets.tables.schema import Table

_ARROW_TYPES = {"VARCHAR": pa.string(), "BIGINT": pa.int64(), "DOUBLE": pa.float64(), "BOOLEAN": pa.bool_()}
# At Arrow's default, a season of distinct doubles is dictionary-encoded, which makes its file a quarter larger.
_MAX_DICTIONARY_BYTES = 32 << 10


def write_table(frame: pd.DataFrame, table: Table, path: Path) -> None:
    """Write `frame` to `path` with the types of `table`, sorted by its key.

    Equal rows give equal bytes, so an unchanged table keeps its data version and rebuilds nothing downstream.
    """
    types = {column.name: _ARROW_TYPES[column.type] for column in table.columns}
    if frame.empty:
        rows = pa.schema(types).empty_table()
    else:
        names = frame.columns if table.allows_extra_columns else types
        arrays = {name: pa.array(frame[name], from_pandas=True) for name in names}
        rows = pa.table({name: array.cast(types.get(name, array.type)) for name, array in arrays.items()})
    write_sorted(rows, table.key, path)


def write_sorted(rows: pa.Table, key: tuple[str, ...], destination: Path | BinaryIO) -> None:
    """Write `rows` to `destination` as Parquet, sorted by the columns `key`."""
    if key and len(rows):
        order = pc.sort_indices(rows, [(name, "ascending") for name in key])
        rows = rows if np.all(np.diff(order.to_numpy().astype(np.int64)) == 1) else rows.take(order)
    pq.write_table(rows, destination, compression="zstd", dictionary_pagesize_limit=_MAX_DICTIONARY_BYTES)


def count_rows(directory: Path) -> dict[str, int]:
    """Return the row count of each Parquet file in `directory`, by table name."""
    return {path.stem: pq.read_metadata(path).num_rows for path in sorted(directory.glob("*.parquet"))}
