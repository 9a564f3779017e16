"""Escaping and formatting, so that text from data stays text in a terminal, spreadsheet, page or query."""

import re
import unicodedata
from typing import Any

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FORMULA_PREFIX = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?\s*")


def replace_control_characters(text: str) -> str:
    """Return `text` with U+FFFD in place of each control character other than tab and newline."""
    return _CONTROL_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text)


def escape_spreadsheet_formula(value: Any) -> Any:
    """Return `value`, prefixed with an apostrophe if it is text that a spreadsheet would evaluate as a formula."""
    is_formula = isinstance(value, str) and _FORMULA_PREFIX.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def escape_markdown(text: str) -> str:
    """Return `text` on one line, with a backslash before each ASCII punctuation character."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def quote_literal(value: object) -> str:
    """Return `value` as a SQL string literal, for statements that accept no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def quote_identifier(name: str) -> str:
    """Return `name` as a quoted SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def format_truncated_list(names: list[str], max_count: int = 32) -> str:
    """Join the first `max_count` of `names` with commas, followed by the number omitted."""
    omitted_count = len(names) - max_count
    return ", ".join(names[:max_count]) + (f" and {omitted_count} more" if omitted_count > 0 else "")


def normalize_name(name: str) -> str:
    """Return `name` in lower case, without accents or punctuation, for matching."""
    letters = unicodedata.normalize("NFKD", name.replace("-", " ")).casefold()
    return " ".join(re.sub(r"[^\w\s]", "", letters).split())
