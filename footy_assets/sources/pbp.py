"""Ingest a season of play-by-play: repair what has one right answer, reject what has none, and block a wrong file."""

from collections.abc import Mapping

import pandas as pd

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.quality.pbp import COMPLETE_GAMES_CHECK, SEASON_FILE_CHECK, check_complete_games, check_season_file
from footy_assets.sources.download import SourceFile
from footy_assets.sources.nflverse_files import TEXT_CHECKS, read_nflverse_file
from footy_assets.sources.play_comparison import COMPARED_COLUMNS, compare_plays
from footy_assets.sources.play_rejection import find_invalid_plays, find_repeated_plays
from footy_assets.sources.repair_log import RepairLog
from footy_assets.sources.score_repairs import repair_scores
from footy_assets.sources.state_repairs import repair_distances, repair_quarters, repair_values_before_repeats
from footy_assets.sources.stored_comparison import NO_GAMES_LOST_CHECK, NO_VALUES_LOST_CHECK
from footy_assets.tables.common import REJECTED_PLAYS
from footy_assets.tables.pbp import OPTIONAL_COLUMN_NAMES, RAW_PBP, REPAIRED_PLAYS
from footy_assets.text import format_truncated_list

NO_REJECTIONS_CHECK = "no_plays_set_aside"
NO_REPAIRS_CHECK = "no_plays_repaired"
PBP_CHECKS = {
    SEASON_FILE_CHECK: "Great Expectations: the rows are of this season, complete, and nearly all valid.",
    NO_GAMES_LOST_CHECK: "The file still has every stored game, and its plays.",
    NO_VALUES_LOST_CHECK: "No column has been emptied or zeroed in a stored game.",
    COMPLETE_GAMES_CHECK: "Warns of games that lack their last plays, or values that results depend on.",
    NO_REJECTIONS_CHECK: "Warns of impossible and repeated plays, which go to rejected_plays.",
    NO_REPAIRS_CHECK: "Warns of repaired plays, which are listed in repaired_plays.",
    **TEXT_CHECKS,
}
PBP_TABLES = (RAW_PBP, REJECTED_PLAYS, REPAIRED_PLAYS)
_TIMEOUT_COLUMNS = ["posteam_timeouts_remaining", "defteam_timeouts_remaining"]


def ingest_plays(file: SourceFile, season: int, stored_plays: pd.DataFrame | None = None) -> AssetOutput:
    """Return raw_pbp, rejected_plays and repaired_plays of `season`, read from nflverse's `file`.

    The output is blocked if the file is invalid, or has less data than `stored_plays`: the COMPARED_COLUMNS of the
    stored raw_pbp, or None to accept any loss.
    """
    plays, text_check = read_nflverse_file(file, RAW_PBP, optional=(*OPTIONAL_COLUMN_NAMES, "play_order"))
    plays = _drop_duplicate_rows(plays)
    plays["play_order"] = plays.groupby("game_id", dropna=False).cumcount() + 1.0
    return _build_output(plays, text_check, file, season, stored_plays, {})


def reingest_plays(file: SourceFile, season: int, earlier_records: Mapping[str, pd.DataFrame]) -> AssetOutput:
    """Apply the current rules to the stored raw_pbp in `file`. Plays that already satisfy them do not change.

    `earlier_records` maps rejected_plays and repaired_plays to their stored rows, which the output keeps.
    """
    plays, text_check = read_nflverse_file(file, RAW_PBP, optional=OPTIONAL_COLUMN_NAMES)
    return _build_output(plays, text_check, file, season, None, earlier_records)


def _build_output(
    plays: pd.DataFrame,
    text_check: CheckResult,
    file: SourceFile,
    season: int,
    stored_plays: pd.DataFrame | None,
    earlier_records: Mapping[str, pd.DataFrame],
) -> AssetOutput:
    for name in _TIMEOUT_COLUMNS:
        plays[name] = plays[name].clip(0, 3)  # playoff overtime, and a miscredited timeout, count down past zero
    repeat_reasons = find_repeated_plays(plays)
    is_repeat = repeat_reasons.notna()
    reasons = repeat_reasons.where(is_repeat, find_invalid_plays(plays))

    # Before any repair, and with repeats, since the stored season may predate the rule that removes them.
    comparable_plays = plays.loc[reasons.isna() | is_repeat, COMPARED_COLUMNS]
    check_results = [
        check_season_file(plays, reasons, season, file.origin),
        *compare_plays(comparable_plays, stored_plays, file.origin),
        text_check,
    ]
    if (checks_only := AssetOutput(check_results=check_results)).is_blocked:
        return checks_only

    rejected = plays.loc[reasons.notna(), ["game_id", "old_game_id", "play_id"]]
    rejected = rejected.assign(source="pbp", season=season, reason=reasons.dropna())
    rejected = _prepend_rows(earlier_records.get(REJECTED_PLAYS.name), rejected)
    plays, repaired = _repair_plays(plays, is_repeat, reasons.notna())
    repaired = _prepend_rows(earlier_records.get(REPAIRED_PLAYS.name), repaired)
    check_results += [
        check_complete_games(plays, repaired["game_id"][repaired["column_name"] == "wp"], file.origin),
        _check_no_records(NO_REJECTIONS_CHECK, rejected, f"{file.origin}: set aside", REJECTED_PLAYS.name),
        _check_no_records(NO_REPAIRS_CHECK, repaired, f"{file.origin}: repaired", REPAIRED_PLAYS.name),
    ]
    tables = {RAW_PBP.name: plays, REJECTED_PLAYS.name: rejected, REPAIRED_PLAYS.name: repaired}
    return AssetOutput(tables, check_results=check_results)


def _drop_duplicate_rows(plays: pd.DataFrame) -> pd.DataFrame:
    """Drop empty rows and exact duplicates. Different plays that share an id are both kept."""
    is_candidate = plays.duplicated(["game_id", "play_id"], keep=False) | plays["game_id"].isna()
    candidates = plays.loc[is_candidate, [column.name for column in RAW_PBP.columns]]
    duplicates = candidates.index[candidates.duplicated() | candidates.isna().all(axis=1)]
    return plays.drop(index=duplicates).reset_index(drop=True) if len(duplicates) else plays


def _repair_plays(
    plays: pd.DataFrame, is_repeat: pd.Series, is_rejected: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the repaired `plays` without the rejected ones, and the rows of repaired_plays."""
    log = RepairLog()
    if is_repeat.any():
        repair_values_before_repeats(plays, is_repeat, log)
        # A repeat is not a play, so it leaves no gap in play_order. An invalid play does.
        plays["play_order"] -= is_repeat.groupby(plays["game_id"], dropna=False).cumsum()
    if is_rejected.any():
        plays = plays[~is_rejected].reset_index(drop=True)
    repair_quarters(plays, log)
    repair_distances(plays, log)
    repair_scores(plays, log)
    return plays, log.to_frame()


def _prepend_rows(earlier_rows: pd.DataFrame | None, rows: pd.DataFrame) -> pd.DataFrame:
    if earlier_rows is None or earlier_rows.empty:
        return rows
    return pd.DataFrame([*earlier_rows.to_dict("records"), *rows.to_dict("records")])


def _check_no_records(check_name: str, records: pd.DataFrame, message_prefix: str, table_name: str) -> CheckResult:
    """Return a warning that counts the plays in `records`, and names their games under each reason."""
    if records.empty:
        return CheckResult(check_name, True)
    play_count = len(records.drop_duplicates(["game_id", "play_id"]))
    details = "; ".join(
        f"{reason} ({format_truncated_list(sorted(game_ids.dropna().unique()), 8) or 'no game id'})"
        for reason, game_ids in records.groupby("reason")["game_id"]
    )
    message = f"{message_prefix} {play_count} play{'s' * (play_count > 1)}: {details}. See `footy show {table_name}`."
    return CheckResult(check_name, False, message)
