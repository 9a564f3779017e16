"""Checks on a play-by-play file that need no stored version: one for the season, and one for each game."""

from collections.abc import Collection

import pandas as pd

from footy_assets.asset_output import CheckResult
from footy_assets.text import format_truncated_list

SEASON_FILE_CHECK = "file_is_a_sound_season"
COMPLETE_GAMES_CHECK = "games_are_complete"

MAX_INVALID_FRACTION = 0.02  # real seasons have under 0.1%
TOLERATED_INVALID_COUNT = 5  # this many never block a file that has twice as many valid plays
MAX_PASSES_WITHOUT_PASSER = 100  # the error_if of dbt's nearly_every_pass_has_a_passer
# Every run and pass has these. Without them the season's results would be wrong, though no single row is impossible.
SNAP_COLUMNS = ("epa", "wpa", "down", "ydstogo", "yardline_100", "half_seconds_remaining", "sack", "qb_dropback")
MIN_SEASON_NON_NULL_FRACTION = 0.9
MIN_GAME_NON_NULL_FRACTION = 0.8  # the lowest in a real game since 1999 is 0.94
MIN_GAME_ROW_COUNT = 10  # a game that has just begun is not judged
MAX_FINAL_CLOCK_SECONDS = 120  # the last row of a real finished game is within 40 s of the end


def check_season_file(plays: pd.DataFrame, reasons: pd.Series, season: int, origin: str) -> CheckResult:
    """Return a blocking result that fails if `plays` cannot be a file of `season`.

    `reasons` has each play's rejection reason or None, and `origin` names the file in the message.
    """
    # Slow to import, and not needed while the file is unchanged.
    from footy_assets.quality import expectations
    from footy_assets.quality.validate import list_failed_expectations

    is_snap = plays["play_type"].isin(["pass", "run"])
    if not is_snap.any():
        violations = ["it must have runs or passes, and has none"]
    else:
        max_invalid_fraction = max(MAX_INVALID_FRACTION, min(TOLERATED_INVALID_COUNT / len(plays), 1 / 3))
        top_reasons = "; ".join(f"{reason} on {count:,}" for reason, count in reasons.value_counts().head(3).items())
        row_expectations = [
            expectations.ExpectInSet(
                column="season", value_set=[season], description=f"every row must be of season {season}"
            ),
            expectations.ExpectNull(
                column="reason",
                mostly=1 - max_invalid_fraction,
                description=f"nearly all plays must be possible ({top_reasons})",
            ),
        ]
        snap_expectations = [
            expectations.ExpectNotNull(
                column=name,
                mostly=MIN_SEASON_NON_NULL_FRACTION,
                description=f"{name} must be filled on runs and passes",
            )
            for name in SNAP_COLUMNS
        ]
        key = ("game_id", "play_id")
        rows = plays[["season", *key, *SNAP_COLUMNS]].astype({"game_id": "category", "play_id": "Int64"})
        violations = list_failed_expectations(rows[["season", *key]].assign(reason=reasons), row_expectations, key)
        violations += list_failed_expectations(rows[is_snap], snap_expectations, key)
        violations += _describe_missing_passers(plays)
    message = f"{origin} was refused: {'. '.join(violations)}. Replace the file. The stored data is unchanged."
    return CheckResult(SEASON_FILE_CHECK, not violations, message if violations else "", blocking=True)


def check_complete_games(plays: pd.DataFrame, rescored_game_ids: Collection[str], origin: str) -> CheckResult:
    """Return a warning that names the games in `plays` that end early, or lack values that results depend on.

    `wpa` is not required in `rescored_game_ids`, where a repair removed it. `origin` names the file in the message.
    """
    is_pass, is_run = plays["play_type"] == "pass", plays["play_type"] == "run"
    applicable_rows = {
        "play_type": plays["down"].notna(),
        **dict.fromkeys(SNAP_COLUMNS, is_pass | is_run),
        "wpa": (is_pass | is_run) & ~plays["game_id"].isin(rescored_game_ids),
        "passer_player_id": is_pass,
        "receiver_player_id": is_pass & (plays["yards_gained"] > 0),
        "rusher_player_id": is_run,
    }
    is_filled = plays[list(applicable_rows)].notna().assign(epa=plays["epa"].fillna(0) != 0)
    by_game = is_filled.astype(float).where(pd.DataFrame(applicable_rows)).groupby(plays["game_id"])
    is_incomplete = (by_game.mean() < MIN_GAME_NON_NULL_FRACTION) & (by_game.count() >= MIN_GAME_ROW_COUNT)
    game_ids_by_problem = {f"{name} is missing": is_incomplete.index[is_incomplete[name]] for name in is_incomplete}
    game_ids_by_problem["there is a final score, but plays are missing"] = _find_truncated_games(plays)
    problems = [
        f"{problem} in {len(game_ids)} game{'s' * (len(game_ids) > 1)} ({format_truncated_list(list(game_ids), 16)})"
        for problem, game_ids in game_ids_by_problem.items()
        if len(game_ids)
    ]
    message = f"{origin}: {'; '.join(problems)}. Results for those games are incomplete until the source is corrected."
    return CheckResult(COMPLETE_GAMES_CHECK, not problems, message if problems else "")


def _describe_missing_passers(plays: pd.DataFrame) -> list[str]:
    game_ids = plays["game_id"][(plays["play_type"] == "pass") & plays["passer_player_id"].isna()]
    if len(game_ids) <= MAX_PASSES_WITHOUT_PASSER:
        return []
    games = format_truncated_list(sorted(game_ids.dropna().unique()), 5)
    return [f"passer_player_id must be filled on passes, but is empty on {len(game_ids):,}, in {games}"]


def _find_truncated_games(plays: pd.DataFrame) -> pd.Index:
    """Return the games that have a final score, but lack a quarter or the end of the fourth."""
    game_ids, quarter = plays["game_id"], plays["qtr"]
    has_four_quarters = quarter.where(quarter <= 4).groupby(game_ids).nunique() == 4
    has_ending = ((quarter == 4) & (plays["half_seconds_remaining"] <= MAX_FINAL_CLOCK_SECONDS)).groupby(game_ids).any()
    is_truncated = plays["home_score"].notna().groupby(game_ids).any() & ~(has_four_quarters & has_ending)
    return is_truncated.index[is_truncated]
