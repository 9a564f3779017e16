"""Resolve the team and player names that users type."""

from collections.abc import Iterable
from difflib import get_close_matches

import duckdb

from footy_assets.errors import InputError
from footy_assets.field.teams import FRANCHISES
from footy_assets.text import normalize_name


def find_team(connection: duckdb.DuckDBPyConnection, text: str) -> str:
    """Return the code of the one franchise that `text` names, by any of its codes or the starts of words of its name.

    Raises InputError, with suggestions, if `text` matches no team or several.
    """
    query = """
        select team, coalesce(team_name, team) from teams full join (select distinct team from team_games) using (team)
        order by team
    """
    names = dict(connection.sql(query).fetchall())
    code = FRANCHISES.get(text.strip().upper(), text.strip().upper())
    if code in names:
        return code
    matches = [team for team, name in names.items() if _has_word_prefixes(text, name)]
    if len(matches) == 1:
        return matches[0]
    teams_by_spelling = {
        spelling: team
        for team, name in names.items()
        for spelling in (normalize_name(team), normalize_name(name), *normalize_name(name).split())
    }
    close_spellings = get_close_matches(normalize_name(text), teams_by_spelling, n=1)
    suggestions = matches or [teams_by_spelling[spelling] for spelling in close_spellings]
    hint = f"Did you mean {' or '.join(f'{names[team]} ({team})' for team in suggestions)}?" if suggestions else ""
    raise InputError(f"There is no one team {text!r}. {hint or 'The teams are: ' + ', '.join(names) + '.'}")


def find_player_ids(players: Iterable[tuple[str, str]], text: str, table_name: str) -> list[str]:
    """Return the ids among `players` (id and name pairs) that `text` matches.

    An equal id or full name takes precedence; otherwise each word of `text` must occur in the name. Raises InputError,
    naming `table_name`, if there are players and none matches.
    """
    candidates = [(player_id, name, normalize_name(name)) for player_id, name in sorted(players)]
    query = normalize_name(text)
    player_ids = [player_id for player_id, _, name in candidates if text.strip() == player_id or query == name] or [
        player_id for player_id, _, name in candidates if query and all(word in name for word in query.split())
    ]
    if candidates and not player_ids:
        names_by_spelling = {
            spelling: name for _, name, normalized in candidates for spelling in (normalized, *normalized.split()[1:])
        }
        suggestions = get_close_matches(query, names_by_spelling, n=1)
        hint = f"Did you mean {names_by_spelling[suggestions[0]]}?" if suggestions else "Try a part of the surname."
        raise InputError(f"{table_name} has no player {text!r}. {hint}")
    return player_ids


def _has_word_prefixes(text: str, name: str) -> bool:
    prefixes, words = normalize_name(text).split(), normalize_name(name).split()
    return bool(prefixes) and all(any(word.startswith(prefix) for word in words) for prefix in prefixes)
