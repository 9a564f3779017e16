"""Apply repairs to a season's plays, and record them for repaired_plays."""

import pandas as pd

from footy_assets.tables.pbp import REPAIRED_PLAYS


class RepairLog:
    """The values that ingestion changed, with the reasons."""

    def __init__(self) -> None:
        self._records: list[tuple[object, ...]] = []

    def replace_values(self, plays: pd.DataFrame, column: str, new_values: pd.Series, reason: str) -> None:
        """Set `plays[column]` in place to `new_values`, at that series' index labels, and record each change."""
        for label, new_value in new_values.items():
            play = [plays.at[label, name] for name in ("season", "game_id", "play_id")]
            self._records.append(
                (*play, column, _format_value(plays.at[label, column]), _format_value(new_value), reason)
            )
        if len(new_values):
            plays.loc[new_values.index, column] = new_values

    def to_frame(self) -> pd.DataFrame:
        """Return the recorded changes as rows of repaired_plays."""
        return pd.DataFrame(self._records, columns=[column.name for column in REPAIRED_PLAYS.columns])


def update_epa_derived_columns(plays: pd.DataFrame, correction: pd.Series) -> None:
    """Update, in place, the columns that derive from `epa`, on the rows where it has just changed by `correction`."""
    if len(correction):
        plays.loc[correction.index, ["qb_epa", "yac_epa"]] += correction.to_numpy()[:, None]
        set_present_columns(plays, pd.DataFrame({"success": plays["epa"][correction.index] > 0}))


def set_present_columns(plays: pd.DataFrame, values: pd.DataFrame) -> None:
    """Write the numeric `values` into `plays` in place, at their index labels, skipping columns that it lacks."""
    for name in values.columns.intersection(plays.columns):
        plays.loc[values.index, name] = values[name].to_numpy(float)


def _format_value(value: object) -> str | None:
    return None if pd.isna(value) else f"{value:g}" if isinstance(value, float) else str(value)
