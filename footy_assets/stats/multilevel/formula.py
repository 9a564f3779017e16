"""A parser of lme4's formula syntax into the response, fixed terms, offsets and random terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from footy_assets.errors import InputError

_EXAMPLE = "epa ~ air_yards + (1|passer_player_id)"
_COLUMN_NAME = re.compile(r"`[^`]+`|[\w.]+")
_TOKEN = re.compile(r"""`[^`]*`|"[^"]*"|'[^']*'|.""", re.DOTALL)
_RANDOM_TERM = re.compile(r"\((.+?)(\|\|?)([^|()]*)\)", re.DOTALL)
_OFFSET = re.compile(r"offset\s*\((.+)\)", re.DOTALL)


@dataclass(frozen=True)
class RandomTerm:
    """One `(terms|columns)` of a formula."""

    terms: tuple[str, ...]
    columns: tuple[str, ...]  # the combinations of their values are the group's levels
    is_correlated: bool  # False for `||`


@dataclass(frozen=True)
class Formula:
    """A parsed formula. Terms are as written, and a subtracted one starts with "-"."""

    text: str
    response: str
    fixed_terms: tuple[str, ...]
    offsets: tuple[str, ...]
    random_terms: dict[str, list[RandomTerm]]  # by group name


def parse_formula(text: str) -> Formula:
    """Parse `text`, a formula in lme4's syntax with at least one random term."""
    response, tilde, right_side = (part.strip() for part in text.partition("~"))
    if not (response and tilde and right_side) or "~" in right_side or text.count("(") != text.count(")"):
        raise InputError(f"Cannot parse the formula {text!r}. Write it like {_EXAMPLE!r}.")
    fixed_terms: list[str] = []
    offsets: list[str] = []
    random_terms: dict[str, list[RandomTerm]] = {}
    for term in dict.fromkeys(_split_terms(right_side)):
        if _is_random(term):
            for random_term in _parse_random_term(term):
                group_terms = random_terms.setdefault(":".join(random_term.columns), [])
                if random_term not in group_terms:
                    group_terms.append(random_term)
        elif offset := _OFFSET.fullmatch(term):
            offsets.append(offset[1].strip())
        else:
            fixed_terms.append(term)
    if not random_terms:
        raise InputError(f"The formula {text!r} has no random intercept or slope. Add one, as in {_EXAMPLE!r}.")
    if "residual" in random_terms:
        raise InputError("A grouping column cannot be named 'residual', the key of the residual variance. Rename it.")
    return Formula(text, response, tuple(fixed_terms), tuple(offsets), random_terms)


def _split_terms(expression: str) -> Iterator[str]:
    """Split `expression` at each + and - outside parentheses and quotes."""
    depth, term = 0, ""
    for token in _TOKEN.findall(expression + "+"):
        depth += (token == "(") - (token == ")")
        if depth == 0 and token in "+-":
            if term.strip():
                yield re.sub(r"^-\s+", "-", term.strip())
            term = token.strip("+")
        else:
            term += token


def _is_random(term: str) -> bool:
    """A bar inside a function call, as in I(a | b), is the `or` operator."""
    without_calls = re.sub(r"`[^`]*`|\w\((?:[^()]|\([^()]*\))*\)", "", term)
    return "|" in without_calls


def _parse_random_term(term: str) -> Iterator[RandomTerm]:
    """(1|a:b) has a level for each pair; (1|a/b) expands to (1|a) + (1|b:a), which are lme4's names."""
    match = _RANDOM_TERM.fullmatch(term)
    if not match or _is_random(match[1]):
        raise InputError(f"Cannot parse {term!r}. Put each random term in its own parentheses, as in {_EXAMPLE!r}.")
    expression, bars, grouping = match.groups()
    columns: tuple[str, ...] = ()
    for nested in grouping.split("/"):
        names = [name.strip() for name in nested.split(":")]
        if not all(_COLUMN_NAME.fullmatch(name) for name in names):
            raise InputError(f"Cannot parse the group in {term}. Name columns, joined by : or / if there are several.")
        columns = (*(name.strip("`") for name in names), *columns)
        yield RandomTerm(tuple(_split_terms(expression)), columns, is_correlated=bars == "|")
