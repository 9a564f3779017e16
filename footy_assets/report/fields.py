"""The columns of a table on a page. static/cells.js draws them."""

import re
from dataclasses import dataclass, replace

from footy_assets.report.measures import MEASURES
from footy_assets.tables.catalog import get_all_tables

COUNT = ",.0f"
INTERVAL = ("low", "high")


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    format: str = "text"  # a number format such as "+.3f", text, prose, or a case of static/cells.js
    description: str = ""
    interval: tuple[str, str] | None = None  # the columns of the lower and upper bound
    lower_is_better: bool = False
    secondary: bool = False  # hidden on a phone until the reader asks for more columns


ROW_NUMBER = Field("row_number", "#", COUNT, lower_is_better=True)
NAME = Field("name", "Player", "link")
TEAM = Field("team", "Team", "team")


def describe_fields(table_name: str, *fields: Field) -> list[Field]:
    """Return `fields`, giving each numeric one without a description that of its column in `table_name`.

    Column names inside a description are replaced by the labels of `fields`.
    """
    table = get_all_tables().get(table_name)
    descriptions = {column.name: column.description for column in (table.columns if table else ())}
    labels = {field.name: field.label for field in fields}

    def replace_column_name(match: re.Match[str]) -> str:
        name = match[0].strip("`")
        return f"“{labels[name]}”" if name in labels else name.replace("_", " ")

    return [
        replace(field, description=re.sub(r"`\w+`|\w+_\w+|^[a-z]+(?=,)", replace_column_name, descriptions[field.name]))
        if field.name in descriptions and "." in field.format and not field.description
        else field
        for field in fields
    ]


def build_measure_field(name: str, secondary: bool = False) -> Field:
    """Return the field of the scouting measure `name`."""
    measure = MEASURES[name]
    return Field(name, measure.label, measure.format, measure.description, secondary=secondary)
