"""Filter, sort and fetch the rows of a published table, for `footy show`."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import duckdb

from footy_assets.errors import InputError
from footy_assets.tables.schema import Table
from footy_assets.text import format_truncated_list, quote_identifier, quote_literal
from footy_assets.warehouse.names import find_player_ids, find_team
from footy_assets.warehouse.reader import open_table

# In each list, a table uses the first entry that it has.
_TEAM_COLUMNS = (("team",), ("posteam",), ("home_team", "away_team"))
_PLAYER_ID_COLUMNS = ("player_id", "id", "gsis_id", "nfl_id")
_PLAY_COUNT_COLUMNS = ("plays", "passes", "punts", "attempts", "decisions", "off_plays", "snaps")
_PARTICIPANT_COLUMNS = tuple(f"{role}_player_id" for role in ("passer", "receiver", "rusher", "punter", "kicker"))

_QUARTER_SECONDS = "(half_seconds_remaining - if(qtr in (1, 3), 900, 0))::int"
# Columns computed for display, in any table that has their inputs.
_DERIVED_COLUMNS = {
    "clock": (
        {"qtr", "half_seconds_remaining"},
        f"printf('Q%d %d:%02d', qtr::int, {_QUARTER_SECONDS} // 60, {_QUARTER_SECONDS} % 60)",
    ),
    "score": ({"posteam_score", "defteam_score"}, "posteam_score::int || '-' || defteam_score::int"),
}

_CONDITION_PATTERN = re.compile(r"\s*(\w+)\s*(<=|>=|!=|<>|==?|<|>)\s*(.*?)\s*", re.DOTALL)
_SORT_PATTERN = re.compile(r"\s*(-?)(\w+)(?:[\s:]+(asc|desc))?\s*", re.IGNORECASE)
_NUMERIC_TYPE_PATTERN = re.compile(r"INT|DOUBLE|FLOAT|DECIMAL")
_MAX_LISTED_VALUES = 40


class QueryResult(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    total_row_count: int  # before the limit


class TableQuery:
    """A query of one table, built up by its `apply_*` methods, which raise InputError for a filter that cannot apply.

    Values are quoted into the SQL, because bound parameters make DuckDB import pandas.

    Attributes:
        descriptions: Each applied filter in words.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection, table: Table) -> None:
        self.table = table
        self.descriptions: list[str] = []
        self._connection = connection
        self._all_rows = self._rows = open_table(connection, table)
        self._types = dict(zip(self._rows.columns, map(str, self._rows.types), strict=True))
        self._filtered_columns: set[str] = set()
        self._constant_columns: set[str] = set()
        self._sort_columns: list[str] = []
        self._sort_terms: list[str] = []

    @property
    def is_table_empty(self) -> bool:
        return not self._all_rows.select("1").limit(1).fetchall()

    def apply_filters(self, values: Mapping[str, object], conditions: Sequence[str]) -> None:
        """Keep the rows whose columns equal `values` (None is ignored) and that meet `conditions`, such as "epa>1"."""
        for column, value in values.items():
            if value is not None:
                self._apply_equality(column, str(value))
        for condition in conditions:
            if not (match := _CONDITION_PATTERN.fullmatch(condition)):
                raise InputError(
                    f"--where {condition!r} is not a column, one of = != < <= > >=, and a value. "
                    "Write it like role=receiver or 'plays>=100', in quotes if it has < or >."
                )
            column, operator, value = match[1].lower(), match[2], match[3]
            if operator in ("=", "=="):
                self._apply_equality(column, value)
            else:
                self._apply_inequality(column, operator, value)

    def apply_min_plays(self, min_plays: int) -> None:
        column = next((name for name in _PLAY_COUNT_COLUMNS if name in self._types), None)
        if column is None:
            raise InputError(f"{self.table.name} has no count of plays, so --min-plays does not apply to it.")
        self._apply_inequality(column, ">=", str(min_plays))

    def apply_team(self, text: str) -> None:
        """Keep the rows of the team that `text` names."""
        columns = next((group for group in _TEAM_COLUMNS if group[0] in self._types), None)
        if columns is None:
            raise InputError(f"{self.table.name} has no team, so it cannot be filtered by one.")
        code = find_team(self._connection, text)
        self._rows = self._rows.filter(f"{quote_literal(code)} in ({', '.join(columns)})")
        self.descriptions.append(code)

    def apply_player(self, text: str) -> None:
        """Keep the rows of the players whom `text` matches; in a table of plays, those that they took part in."""
        id_column = next((name for name in _PLAYER_ID_COLUMNS if name in self._types), None)
        name_column = next((name for name in ("name", "display_name") if name in self._types), None)
        # A table of plays has nflverse's own `id` and `name`, which hold only the passer or rusher, abbreviated.
        if columns := [name for name in _PARTICIPANT_COLUMNS if name in self._types]:
            source = "player_id, name from season_players"
        elif id_column is None:
            raise InputError(f"{self.table.name} has no players, so it cannot be filtered by one.")
        elif name_column:
            columns, source = [id_column], f"{id_column}::varchar, {name_column} from {self.table.name}"
        else:
            key = "nfl_id" if id_column == "nfl_id" else "gsis_id"
            columns, source = [id_column], f"{key}::varchar, display_name from players"
        players = self._connection.sql(f"select distinct {source}").fetchall()
        player_ids = find_player_ids([(id_, name or "") for id_, name in players if id_], text, self.table.name)
        literals = ", ".join(map(quote_literal, player_ids)) or "null"
        self._rows = self._rows.filter(" or ".join(f"{column}::varchar in ({literals})" for column in columns))

    def apply_default_filters(self, columns: Collection[str] | None = None) -> None:
        """Apply `Table.default_filters` to those of `columns` (None for all) that have no filter yet."""
        for column, value in self.table.default_filters:
            if column not in self._filtered_columns and (columns is None or column in columns):
                self._apply_equality(column, value, must_exist=False)

    def apply_latest(self) -> None:
        """Restrict each of `Table.latest_columns` that has no filter yet to its maximum."""
        for column in self.table.latest_columns:
            if column in self._types and column not in self._filtered_columns:
                [(latest,)] = self._rows.max(column).fetchall()
                if latest is not None:
                    self._apply_equality(column, str(latest), must_exist=False)

    def apply_sort(self, terms: Sequence[str]) -> None:
        """Sort by `terms`, such as "epa", "epa:asc" or "-epa". By default numbers descend; ranks and text ascend."""
        for term in terms:
            if not (match := _SORT_PATTERN.fullmatch(term)):
                raise InputError(f"--sort {term!r} is not a column with an optional direction, like epa or epa:asc.")
            column = self._check_column(match[2].lower(), "sorted by")
            is_descending = bool(match[1]) or (self._is_numeric(column) and not column.endswith("rank"))
            direction = (match[3] or ("desc" if is_descending else "asc")).lower()
            self._sort_columns.append(column)
            self._sort_terms.append(f"{quote_identifier(column)} {direction} nulls last")
            self.descriptions.append(f"by {column} {direction}ending")

    def list_summary_columns(self) -> list[str]:
        """Return `Table.summary_columns` with the sorted and varying filtered columns, and without constant ones."""
        columns = [*(self.table.summary_columns or self._types), *self._sort_columns]
        columns += sorted(self._filtered_columns)
        if "season" in self.table.key and "season" not in columns:
            columns.insert(0, "season")
        available = {*self._types, *self._get_derived_columns()} - self._constant_columns
        return [name for name in dict.fromkeys(columns) if name in available] or list(self._types)

    def fetch(self, columns: Sequence[str] | None, limit: int | None) -> QueryResult:
        """Return `columns` (None for all) of the first `limit` matching rows (None for all)."""
        order = [*self._sort_terms, self.table.order_by, *map(quote_identifier, self.table.key)]
        rows = self._rows.order(", ".join(filter(None, order)) or "all")
        if columns:
            derived = self._get_derived_columns()
            expressions = [
                f"{derived[name]} as {name}"
                if name in derived
                else quote_identifier(self._check_column(name, "shown with"))
                for name in dict.fromkeys(columns)
            ]
            rows = rows.select(", ".join(expressions))
        [(total_row_count,)] = self._rows.count("*").fetchall()
        if limit is not None and limit < total_row_count:
            rows = rows.limit(limit)
        return QueryResult(rows.columns, rows.fetchall(), total_row_count)

    def _get_derived_columns(self) -> dict[str, str]:
        return {
            name: expression
            for name, (inputs, expression) in _DERIVED_COLUMNS.items()
            if inputs <= self._types.keys() and name not in self._types
        }

    def _is_numeric(self, column: str) -> bool:
        return bool(_NUMERIC_TYPE_PATTERN.search(self._types[column]))

    def _check_column(self, column: str, action: str = "filtered by") -> str:
        if column not in self._types:
            suggestions = get_close_matches(column, self._types, n=1)
            hint = f"Did you mean {suggestions[0]}?" if suggestions else "docs/tables.md lists its columns."
            raise InputError(f"{self.table.name} has no column {column}, so it cannot be {action} it. {hint}")
        return column

    def _build_equality(self, column: str, value: str) -> str:
        name, literal = quote_identifier(self._check_column(column)), quote_literal(value)
        if self._is_numeric(column):
            return f"{name} = try_cast({literal} as double)"
        return (
            f"{name} = try_cast({literal} as boolean)"
            if self._types[column] == "BOOLEAN"
            else f"lower({name}::varchar) = lower({literal})"
        )

    def _apply_equality(self, column: str, value: str, must_exist: bool = True) -> None:
        condition, name = self._build_equality(column, value), quote_identifier(column)
        if must_exist and not self._all_rows.filter(condition).select("1").limit(1).fetchall():
            distinct = self._all_rows.select(name).filter(f"{name} is not null").distinct().order(name).fetchall()
            if distinct:
                listed = format_truncated_list([str(item) for (item,) in distinct], _MAX_LISTED_VALUES)
                raise InputError(f"{self.table.name} has no {column} {value}. It has: {listed}.")
        self._rows = self._rows.filter(condition)
        self._filtered_columns.add(column)
        self._constant_columns.add(column)
        self.descriptions.append(f"{column} {value}")

    def _apply_inequality(self, column: str, operator: str, value: str) -> None:
        name = quote_identifier(self._check_column(column))
        if self._is_numeric(column) and not _is_finite_number(value):
            raise InputError(f"{column} is a number, and cannot be compared with {value!r}.")
        if operator in ("!=", "<>"):
            condition = f"({self._build_equality(column, value)}) is not true"
        elif self._is_numeric(column):
            condition = f"{name} {operator} {float(value)!r}::double"
        else:
            condition = f"lower({name}::varchar) {operator} lower({quote_literal(value)})"
        self._rows = self._rows.filter(condition)
        self._filtered_columns.add(column)
        self.descriptions.append(f"{column} {operator} {value}")


def _is_finite_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
