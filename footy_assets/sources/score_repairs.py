"""Credit each touchdown and safety to the team that scored it, and correct the values that depend on the score."""

import re

import numpy as np
import pandas as pd

from footy_assets.sources.repair_log import RepairLog, set_present_columns, update_epa_derived_columns

TOUCHDOWN_VALUE, SAFETY_VALUE = 7, 2  # in nflverse's expected points
# nflverse's models computed these from the running score, or summed them over wrong plays.
_SCORE_DEPENDENT_PATTERN = re.compile(r"(.*_)?wpa?(_post)?|total_.*_epa|xpass|pass_oe")
_INPUT_COLUMNS = [
    *("game_id", "home_team", "away_team", "home_score", "away_score", "posteam", "defteam", "play_type", "td_team"),
    *("posteam_score", "defteam_score", "posteam_score_post", "defteam_score_post", "touchdown", "safety", "epa"),
    *("interception", "fumble", "extra_point_result", "two_point_conv_result"),
]


def repair_scores(plays: pd.DataFrame, log: RepairLog) -> None:
    """Repair `td_team`, `epa` and the running score of `plays` (in game order) in place.

    A run or pass without a turnover can only score for the offense. Any other touchdown belongs to the team that
    attempts the try, and a safety to the team that receives the free kick; those two are repaired only if the game
    then adds up to its final score. Win probabilities that were computed from a wrong running score become null.
    """
    rows = plays.loc[plays["posteam"].notna() & plays["defteam"].notna(), _INPUT_COLUMNS]
    is_home = rows["posteam"] == rows["home_team"]
    before = _order_by_venue(rows["posteam_score"], rows["defteam_score"], is_home)
    after = _order_by_venue(rows["posteam_score_post"], rows["defteam_score_post"], is_home)
    recorded_points = (after - before).fillna(0)

    scorer, is_certain = _infer_scoring_teams(rows)
    total_points = recorded_points.sum(axis=1)
    inferred_points = _order_by_venue(total_points, 0 * total_points, scorer == rows["home_team"])
    points = recorded_points.mask(scorer.notna(), inferred_points, axis=0)
    final_score = rows[["home_score", "away_score"]].set_axis(points.columns, axis=1)
    matches_final = (points.groupby(rows["game_id"]).transform("sum") == final_score).all(axis=1)
    scorer = scorer.where(is_certain | matches_final)
    points = points.where(scorer.notna(), recorded_points, axis=0)
    is_moved = (points != recorded_points).any(axis=1)
    _repair_scoring_plays(plays, rows[scorer.notna()], scorer.dropna(), is_moved[scorer.notna()], log)

    # Without a final score to confirm it, the running score is recomputed only where points changed sides.
    is_confirmed = matches_final | (final_score["home"].isna() & is_moved.groupby(rows["game_id"]).transform("any"))
    new_after = points.groupby(rows["game_id"]).cumsum()
    is_wrong = is_confirmed & ((new_after - after).abs() > 0).any(axis=1)
    if is_wrong.any():
        is_rewritten = is_wrong.groupby(rows["game_id"]).cummax()
        _write_running_scores(plays, (new_after - points)[is_rewritten], new_after[is_rewritten], is_home[is_rewritten])
        _clear_score_dependent_values(plays, is_wrong.reindex(plays.index, fill_value=False), log)


def _order_by_venue(first: pd.Series, second: pd.Series, is_first_home: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"home": first.where(is_first_home, second), "away": second.where(is_first_home, first)})


def _infer_scoring_teams(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Return the team that the rules credit with each touchdown or safety, and whether the play alone proves it."""
    is_try = rows["extra_point_result"].notna() | rows["two_point_conv_result"].notna()
    is_touchdown, is_safety = (rows["touchdown"] == 1) & ~is_try, (rows["safety"] == 1) & ~is_try
    has_no_turnover = (rows["interception"] == 0) & (rows["fumble"] == 0)
    is_certain = is_touchdown & rows["play_type"].isin(["pass", "run"]) & has_no_turnover

    is_executed = rows["play_type"].notna() & (rows["play_type"] != "no_play")
    next_offenses = pd.DataFrame({"try": is_try, "kickoff": rows["play_type"] == "kickoff"}).apply(
        rows["posteam"].where
    )
    next_offenses = next_offenses[is_executed].groupby(rows["game_id"]).shift(-1).reindex(rows.index)
    # A safety as a half ends is followed by the next half's kickoff. The final score rules that reading out.
    scorer = next_offenses["try"].where(is_touchdown, next_offenses["kickoff"].where(is_safety))
    return rows["posteam"].where(is_certain, scorer), is_certain


def _repair_scoring_plays(
    plays: pd.DataFrame, scores: pd.DataFrame, scorer: pd.Series, is_moved: pd.Series, log: RepairLog
) -> None:
    """Repair `td_team` and EPA on the rows in `scores`. `is_moved` flags points that went to the wrong side."""
    reason = "the score was credited to the wrong team"
    is_touchdown = scores["touchdown"] == 1
    is_miscredited = is_touchdown & (scores["td_team"] != scorer)
    log.replace_values(plays, "td_team", scorer[is_miscredited], reason)

    # EPA is ±value − EP. EP lies within ±7, so a touchdown's EPA has the sign of the side that nflverse credited.
    sign = (scorer == scores["posteam"]) * 2.0 - 1
    has_wrong_epa = (is_miscredited & (scores["epa"] * sign < 0)) | (~is_touchdown & is_moved)
    correction = (2 * sign * np.where(is_touchdown, TOUCHDOWN_VALUE, SAFETY_VALUE))[has_wrong_epa]
    log.replace_values(plays, "epa", scores["epa"][has_wrong_epa] + correction, reason)
    update_epa_derived_columns(plays, correction)


def _write_running_scores(plays: pd.DataFrame, before: pd.DataFrame, after: pd.DataFrame, is_home: pd.Series) -> None:
    columns = {"total_home_score": after["home"], "total_away_score": after["away"]}
    for suffix, score in (("", before), ("_post", after)):
        offense, defense = score["home"].where(is_home, score["away"]), score["away"].where(is_home, score["home"])
        columns[f"posteam_score{suffix}"], columns[f"defteam_score{suffix}"] = offense, defense
        columns[f"score_differential{suffix}"] = offense - defense
    set_present_columns(plays, pd.DataFrame(columns))

    # Timeouts and end-of-quarter rows have no offense, but carry the totals of the play before them.
    totals = after.reindex(plays.index).groupby(plays["game_id"]).ffill().dropna()
    set_present_columns(plays, totals.add_prefix("total_").add_suffix("_score"))


def _clear_score_dependent_values(plays: pd.DataFrame, has_wrong_score: pd.Series, log: RepairLog) -> None:
    """Null the score-dependent model outputs from each game's first wrong running score to its end."""
    first_labels = plays["game_id"][has_wrong_score].drop_duplicates().index
    reason = "the running score was wrong from this play on: it is recomputed, and win probabilities are removed"
    log.replace_values(plays, "wp", pd.Series(np.nan, index=first_labels), reason)
    is_cleared = has_wrong_score.groupby(plays["game_id"]).cummax()
    for name in filter(_SCORE_DEPENDENT_PATTERN.fullmatch, list(plays.columns)):
        plays[name] = plays[name].mask(is_cleared)
