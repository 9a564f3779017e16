"""Every table declared in this package."""

import pkgutil
from functools import cache
from importlib import import_module

from footy_assets import tables
from footy_assets.tables.schema import Table


@cache
def get_all_tables() -> dict[str, Table]:
    """Return every declared table by name, in alphabetical order."""
    modules = [import_module(f"{tables.__name__}.{module.name}") for module in pkgutil.iter_modules(tables.__path__)]
    declared = {table.name: table for module in modules for table in vars(module).values() if isinstance(table, Table)}
    return dict(sorted(declared.items()))


def get_published_tables() -> dict[str, Table]:
    """Return the tables that are copied to the warehouse, by name."""
    return {name: table for name, table in get_all_tables().items() if table.published}


def get_storage_location(name: str) -> tuple[str, str | None]:
    """Return the table whose files hold the rows of table `name`, and the Boolean column that selects them, if any."""
    table = get_all_tables().get(name)
    return table.subset_of if table and table.subset_of else (name, None)
