"""Repair a play's quarter, distance and added value where the plays around it leave one possible answer."""

import numpy as np
import pandas as pd

from footy_assets.sources.repair_log import RepairLog, update_epa_derived_columns

QUARTER_SECONDS = 900
MAX_MISLABELED_RUN = 3  # snaps; after a longer run, the snap before it is the one with the wrong clock
_EPA_TOLERANCE = 1e-4  # some seasons store model outputs as 32-bit floats


def repair_distances(plays: pd.DataFrame, log: RepairLog) -> None:
    """Limit `ydstogo` to `yardline_100` in place: the line to gain is never beyond the goal line."""
    is_too_long = plays["down"].notna() & (plays["ydstogo"] > plays["yardline_100"]) & (plays["yardline_100"] > 0)
    log.replace_values(
        plays, "ydstogo", plays["yardline_100"][is_too_long], "the line to gain was beyond the goal line"
    )


def repair_quarters(plays: pd.DataFrame, log: RepairLog) -> None:
    """Move, in place, snaps whose clock jumps back to the next quarter, if they fit between their neighbors there."""
    snaps = plays.loc[plays["down"].notna() & (plays["qtr"] <= 4), ["game_id", "qtr", "half_seconds_remaining"]]
    remaining = snaps["half_seconds_remaining"] + 2 * QUARTER_SECONDS * (snaps["qtr"] <= 2)
    previous = remaining.groupby(snaps["game_id"]).cummin()
    is_out_of_sequence = remaining > previous
    following = remaining.mask(is_out_of_sequence).groupby(snaps["game_id"]).bfill()
    run_length = is_out_of_sequence.groupby((~is_out_of_sequence).cumsum()).transform("sum")
    remaining, quarter = remaining - QUARTER_SECONDS, snaps["qtr"] + 1
    is_repaired = is_out_of_sequence & (run_length <= MAX_MISLABELED_RUN) & remaining.between(following, previous)
    remaining, quarter = remaining[is_repaired], quarter[is_repaired]

    log.replace_values(plays, "qtr", quarter, "the clock shows that the play was in the next quarter")
    plays.loc[quarter.index, "half_seconds_remaining"] = remaining - 2 * QUARTER_SECONDS * (quarter <= 2)
    plays.loc[quarter.index, "game_seconds_remaining"] = remaining
    plays.loc[quarter.index, "game_half"] = np.where(quarter <= 2, "Half1", "Half2")


def repair_values_before_repeats(plays: pd.DataFrame, is_repeat: pd.Series, log: RepairLog) -> None:
    """Repair, in place, the plays whose `epa` nflverse measured to the state of a row flagged in `is_repeat`.

    The new `epa` is the `ep` of the next play that is not a repeat, signed by possession, minus the play's own `ep`.
    Their `wpa` is removed, since a repeat can also have changed the score that the next `wp` was computed from.
    """
    is_affected_game = plays["game_id"].isin(plays["game_id"][is_repeat])
    rows = plays.loc[is_affected_game & plays["posteam"].notna(), ["game_id", "game_half", "posteam", "ep", "epa"]]
    kept = rows[~is_repeat[rows.index]]
    next_row, next_kept = rows.shift(-1).loc[kept.index], kept.shift(-1)
    epa_to_repeat, epa_to_kept = (
        target["ep"].where(target["posteam"] == kept["posteam"], -target["ep"]) - kept["ep"]
        for target in (next_row, next_kept)
    )
    is_repaired = (
        is_repeat[rows.index].shift(-1, fill_value=False)[kept.index]
        & (kept[["game_id", "game_half"]] == next_kept[["game_id", "game_half"]]).all(axis=1)
        & ((kept["epa"] - epa_to_repeat).abs() < _EPA_TOLERANCE)
        & ((kept["epa"] - epa_to_kept).abs() >= _EPA_TOLERANCE)
    )
    reason = "its value was measured to a repeated play"
    log.replace_values(plays, "epa", epa_to_kept[is_repaired], reason)
    log.replace_values(plays, "wpa", epa_to_kept[is_repaired] * np.nan, reason)
    update_epa_derived_columns(plays, (epa_to_kept - kept["epa"])[is_repaired])
