"""Build and compare homes in the test's own process, so that the imports are paid once."""

import os
from contextlib import contextmanager
from unittest import mock

import dagster as dg

from footy_assets.orchestration.local_runner import lock_runner
from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning
from footy_assets.pipeline.inputs import InputContext, computed_input
from footy_assets.pipeline.materialize import materialize_asset
from footy_assets.storage.home import Home
from footy_assets.tables.catalog import get_all_tables
from footy_assets.text import quote_identifier
from footy_assets.warehouse.reader import connect


@contextmanager
def open_runner(home, **settings):
    """Yield a runner with an in-memory Dagster instance, and with `settings` as FOOTY_* variables."""
    variables = {f"FOOTY_{name.upper()}": str(value) for name, value in {"home": home.path, **settings}.items()}
    with (
        mock.patch.dict(os.environ, variables),
        dg.DagsterInstance.ephemeral() as instance,
        lock_runner(home, instance) as runner,
    ):
        yield runner


def backfill(home, *seasons, **settings):
    with open_runner(home, **settings) as runner:
        runner.backfill(seasons)
    return runner


def refresh(home, **settings):
    with open_runner(home, **settings) as runner:
        runner.refresh()
    return runner


def rebuild(home):
    with open_runner(home) as runner:
        runner.rebuild()
    return runner


def store_output(home, asset, output, season=None):
    """Validate and store an AssetOutput as `asset` would, without Dagster. A failed check raises."""
    declaration = AssetDeclaration(
        asset,
        _get_output,
        {"output": computed_input(lambda context: output, is_hashed=False)},
        list(get_all_tables().values()),
        Partitioning.PARTITIONED if season else Partitioning.NONE,
        is_output_intact=lambda home: False,
    )
    home.claim()
    result = materialize_asset(declaration, InputContext(home, home.store, home.load_settings(), season))
    for error in result.errors.values():
        raise error


def _get_output(output):
    return output


def query(home, sql):
    with connect(home) as connection:
        return connection.sql(sql).fetchall()


def hash_tables(home):
    """Return each published table's row count and a hash of its rows."""
    with connect(home if isinstance(home, Home) else Home(home)) as connection:
        names = [name for (name,) in connection.sql("show tables").fetchall()]
        return {
            name: connection.sql(f"select count(*), sum(hash(t)) from {quote_identifier(name)} t").fetchall()
            for name in names
        }
