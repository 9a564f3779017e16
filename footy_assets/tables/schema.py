"""Table and column declarations, from which storage types, checks, docs and query defaults are derived."""

from dataclasses import dataclass
from typing import Literal, get_args

SqlType = Literal["VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN"]


@dataclass(frozen=True)
class Column:
    """A column's name, type and constraints.

    Attributes:
        description: One line with the unit and, for a metric, which direction is better.
        required: The column is never null. Key columns are required implicitly.
        between: Inclusive lower and upper bounds; None leaves that side unbounded.
        one_of: The allowed values, if restricted.
    """

    name: str
    type: SqlType
    description: str
    required: bool = False
    between: tuple[float | None, float | None] | None = None
    one_of: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.type not in get_args(SqlType):
            raise ValueError(f"Column {self.name} has type {self.type}. Use one of {', '.join(get_args(SqlType))}.")


@dataclass(frozen=True)
class Table:
    """A table's grain, columns and presentation.

    Attributes:
        description: Starts with the grain: "One row for each ...".
        key: Columns that are unique together. Rows are stored in this order.
        ascending: Column groups that never decrease within a row, such as ("low", "rating", "high").
        published: The table is copied to warehouse.duckdb, and not only passed between assets.
        allows_extra_columns: Undeclared columns are stored too.
        summary_columns: What `footy show` prints in an 80-column terminal.
        order_by: SQL ORDER BY clause for `footy show`; `key` if empty.
        default_filters: (column, value) pairs that `footy show` applies unless the user filters on that column.
        latest_columns: Columns that `footy show` restricts to their maximum in a terminal, in this order.
        joined_table: An unpublished table whose columns are joined to this one on `key` at publication.
        subset_of: A table and one of its Boolean columns. This table is a view of the rows where that is true.
    """

    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...] = ()
    ascending: tuple[tuple[str, ...], ...] = ()
    published: bool = True
    allows_extra_columns: bool = False
    summary_columns: tuple[str, ...] = ()
    order_by: str = ""
    default_filters: tuple[tuple[str, str], ...] = ()
    latest_columns: tuple[str, ...] = ("season",)
    joined_table: str | None = None
    subset_of: tuple[str, str] | None = None

    @property
    def check(self) -> str:
        """The name of the asset check that validates the table against this declaration."""
        return f"{self.name}_is_valid"


SEASON = Column("season", "BIGINT", "The year in which the season began.", required=True, between=(1999, None))
