"""Validation of a user's game states. An error names the first impossible row."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any

import pandas as pd

from footy_assets.api.state_schema import CATEGORIES, NUMBER_RULES, TIMEOUT_COLUMNS, StateSchema
from footy_assets.errors import InputError
from footy_assets.field.rules import OvertimeFormat, get_overtime_format
from footy_assets.text import format_truncated_list, normalize_name

_HALF_SPELLINGS = {"1": "Half1", "1.0": "Half1", "2": "Half2", "2.0": "Half2", "ot": "Overtime"}
_MAX_OVERTIME_SECONDS = 900
_MIN_NAME_SIMILARITY = 0.8
# Names that people give to a column, and that no measure of spelling would match to it.
_COLUMN_SYNONYMS = {
    "half_seconds_remaining": ("clock", "time", "seconds", "seconds_remaining"),
    "game_half": ("half", "qtr", "quarter"),
    "posteam_timeouts_remaining": ("timeouts", "posteam_timeouts"),
    "defteam_timeouts_remaining": ("opp_timeouts", "defteam_timeouts"),
    "posteam_type": ("side",),
    "season": ("year",),
    "season_type": ("playoff", "game_type"),
    "score_differential": ("lead", "margin", "score_diff", "posteam_score"),
    "posteam_spread": ("spread", "point_spread", "spread_line"),
    "receive_2h_ko": ("receives_kickoff",),
    "temp": ("temperature",),
    "kicker_player_id": ("kicker",),
}

RowNamer = Callable[[Any], str]


def validate_states(rows: pd.DataFrame, schema: StateSchema, name_row: RowNamer) -> pd.DataFrame:
    """Return the columns of `rows` that are in `schema`, as numbers and nflverse's spellings.

    Raises InputError for a missing column or an impossible state. `name_row` turns an index label into the start of
    that message.
    """
    if missing := [name for name in schema.required if name not in rows]:
        found = format_truncated_list([str(name) for name in rows.columns], 12)
        raise InputError(
            f"The states lack {format_truncated_list(missing)}. "
            f"They need {format_truncated_list(list(schema.required))}, and have: {found}."
        )
    if duplicates := [name for name in schema.columns if list(rows.columns).count(name) > 1]:
        raise InputError(f"The states have more than one column named {format_truncated_list(duplicates)}. Keep one.")

    def reject_rows(is_invalid: pd.Series, name: str, rule: str) -> None:
        if invalid_count := int(is_invalid.sum()):
            first = int(is_invalid.to_numpy().argmax())
            value = rows[name].iloc[first] if name in rows else None
            value_text = "empty" if pd.isna(value) else f'"{value}"' if isinstance(value, str) else value
            others = f" The same applies to {invalid_count - 1} more." if invalid_count > 1 else ""
            raise InputError(f"{name_row(rows.index[first])}: {name} is {value_text}, but must be {rule}.{others}")

    states = pd.DataFrame(index=rows.index)
    for name in (name for name in schema.columns if name in rows):
        values, rule = _parse_column(rows[name], name)
        states[name] = values.to_numpy()
        reject_rows(values.isna() & (rows[name].notna().to_numpy() | (name in schema.required)), name, rule)
    for is_invalid, name, rule in _find_contradictions(states.reindex(columns=list(schema.columns)), schema):
        reject_rows(is_invalid, name, rule)
    return states


def find_misnamed_columns(rows: pd.DataFrame, schema: StateSchema) -> list[str]:
    """Return a warning for each unknown column of `rows` that resembles a column of `schema` that `rows` lacks."""
    spellings = {
        normalize_name(spelling.replace("_", " ")): name
        for name in schema.columns
        for spelling in (name, *_COLUMN_SYNONYMS.get(name, ()))
    }
    messages = []
    for column in (column for column in rows.columns if column not in schema.columns):
        matches = get_close_matches(normalize_name(str(column).replace("_", " ")), spellings, 1, _MIN_NAME_SIMILARITY)
        if matches and (name := spellings[matches[0]]) not in rows:
            messages.append(f'The column "{column}" is not read, so {name} takes its default. Did you mean {name}?')
    return messages


def _parse_column(cells: pd.Series, name: str) -> tuple[pd.Series, str]:
    """Return the column's values, null where invalid, and the description of a valid value."""
    if rule := NUMBER_RULES.get(name):
        numbers = pd.to_numeric(cells, errors="coerce").astype(float)
        is_valid = numbers.between(rule.low, rule.high, "neither" if rule.excludes_ends else "both")
        numbers = numbers.where(is_valid & (numbers % 1 == 0) if rule.is_integer else is_valid)
        return numbers.clip(lower=0) if name in TIMEOUT_COLUMNS else numbers, rule.description
    if name not in CATEGORIES:
        return cells.astype(object), "text"
    known = {value.lower(): value for value in CATEGORIES[name]} | (_HALF_SPELLINGS if name == "game_half" else {})
    spellings = {cell: known.get("".join(str(cell).lower().split())) for cell in cells.dropna().unique()}
    return cells.astype(object).map(spellings), f"one of {format_truncated_list(list(CATEGORIES[name]))}"


def _find_contradictions(states: pd.DataFrame, schema: StateSchema) -> Iterator[tuple[pd.Series, str, str]]:
    """Yield which rows break each rule that spans columns, with the column to correct and the rule."""
    if "ydstogo" in states:
        yield states.ydstogo > states.yardline_100, "ydstogo", "at most yardline_100, the yards to the goal line"
    is_overtime = states.game_half.eq("Overtime")
    is_too_long = is_overtime & (states.half_seconds_remaining > _MAX_OVERTIME_SECONDS)
    yield is_too_long, "half_seconds_remaining", f"at most {_MAX_OVERTIME_SECONDS} in overtime"
    if "overtime_possession" not in schema.columns:
        return

    lead = states.score_differential.fillna(0)
    overtime_format = get_overtime_format(states.season.fillna(9999), states.season_type.eq("POST"))
    if schema.is_try:
        has_no_tries = is_overtime & (overtime_format != OvertimeFormat.BOTH_POSSESS)
        yield has_no_tries, "season", "2025 or later (2022 in the playoffs), as a touchdown ended any earlier overtime"
        is_first_score = (lead == 6) & ~(states.overtime_possession > 1)
        rule = "6 on overtime's first possession, or from -2 to 0 on its second; any other touchdown ends the game"
        yield is_overtime & ~is_first_score & ~lead.between(-2, 0), "score_differential", rule
    deficit = 6 * schema.is_try - lead
    max_deficits = {OvertimeFormat.SUDDEN_DEATH: 0, OvertimeFormat.MODIFIED: 3, OvertimeFormat.BOTH_POSSESS: 8}
    for value, max_deficit in max_deficits.items():
        allowed = f"from -{max_deficit} to 0" if max_deficit else "0"
        is_over = is_overtime & (overtime_format == value) & ~deficit.between(0, max_deficit)
        yield is_over, "score_differential", f"{allowed} in this overtime, which any other margin would have ended"
    is_wrong_possession = is_overtime & (deficit > 0) & states.overtime_possession.isin([1, 3])
    yield is_wrong_possession, "overtime_possession", "2, the only possession on which an offense can trail"
