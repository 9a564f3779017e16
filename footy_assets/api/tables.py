"""Tables as pandas frames."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from footy_assets.errors import InputError
from footy_assets.storage.home import Home
from footy_assets.text import quote_identifier
from footy_assets.warehouse.reader import connect, find_table, open_table


def load_table(
    name: str,
    season: int | Iterable[int] | None = None,
    *,
    columns: Sequence[str] | None = None,
    home: Path | str | None = None,
) -> pd.DataFrame:
    """Return the published table `name` as of the latest refresh.

    Args:
        season: One season or several; None for all.
        columns: The columns to load; None for all.
        home: The home directory; None for FOOTY_HOME.
    """
    table = find_table(name)
    with connect(Home.open(home)) as connection:
        rows = open_table(connection, table)
        required_columns = [*(columns or ()), *(() if season is None else ["season"])]
        if unknown_columns := [column for column in required_columns if column not in rows.columns]:
            raise InputError(
                f"{table.name} has no column {', '.join(unknown_columns)}. docs/tables.md lists its columns."
            )
        if season is not None:
            seasons = season if isinstance(season, Iterable) and not isinstance(season, str) else [season]
            rows = rows.filter(f"list_contains({[int(year) for year in seasons]}, season)")
        return (rows.select(", ".join(map(quote_identifier, columns))) if columns else rows).df()
