"""Print docs/tables.md, from the tables' descriptions and dbt's."""

from collections.abc import Iterable, Iterator

import yaml

from footy_assets.storage.code_version import DBT_PROJECT
from footy_assets.tables.catalog import get_all_tables, get_published_tables
from footy_assets.tables.pbp import OPTIONAL_COLUMN_NAMES, RAW_PBP
from footy_assets.tables.schema import Table

INTRODUCTION = """# Tables

`make docs` writes this page from the schema. The tables are in `warehouse.duckdb` in the home; `footy show` and
`load_table` read them. Ratings are of the regular season, and `low` and `high` bound a 90% interval."""


def get_column_descriptions(table: Table) -> dict[str, str]:
    models = [m for path in DBT_PROJECT.glob("models/marts/*.yml") for m in yaml.safe_load(path.read_bytes())["models"]]
    described = {c["name"]: c["description"] for m in models if m["name"] == table.name for c in m["columns"]}
    joined = get_all_tables()[table.joined_table].columns if table.joined_table else ()
    return {c.name: c.description for c in table.columns} | described | {c.name: c.description for c in joined}


def format_table(headers: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(headers), ["---" for _ in headers], *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def generate_sections() -> Iterator[str]:
    yield INTRODUCTION
    yield format_table(
        ["table", "grain"], ([f"[`{t.name}`](#{t.name})", t.description] for t in get_published_tables().values())
    )
    for table in get_published_tables().values():
        key = ", ".join(f"`{name}`" for name in table.key)
        yield f"## {table.name}\n\n{table.description}" + (f" Key: {key}." if key else "")
        yield format_table(
            ["column", "meaning"], ([f"`{name}`", text] for name, text in get_column_descriptions(table).items())
        )
    yield "## Play-by-play columns\n\nThose that footy reads. `plays` and `passes` keep the file's others too."
    read = [column for column in RAW_PBP.columns if column.name != "play_order"]
    rows = ([f"`{c.name}`", "no" if c.name in OPTIONAL_COLUMN_NAMES else "yes", c.description] for c in read)
    yield format_table(["column", "required", "meaning"], rows)


if __name__ == "__main__":
    print("\n\n".join(generate_sections()))
