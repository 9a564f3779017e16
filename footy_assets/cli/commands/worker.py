import os
import sys
from importlib.util import find_spec

from footy_assets.errors import FootyError
from footy_assets.storage.home import Home


def run_command() -> None:
    """Run the UI's steps on this machine, as a Celery worker."""
    home = Home.open()
    settings = home.load_settings()
    if not (settings.celery_broker and settings.postgres_url and find_spec("dagster_celery")):
        raise FootyError(
            "A worker needs footy's `celery` extra, FOOTY_CELERY_BROKER and FOOTY_POSTGRES_URL. See docs/cluster.md."
        )
    from footy_assets.orchestration.instance import prepare_instance

    prepare_instance(home)
    os.environ.update(CELERY_BROKER_URL=settings.celery_broker, CELERY_RESULT_BACKEND=settings.celery_broker)
    options = ["--queues=dagster", "--concurrency=1", f"--hostname=footy-{os.getpid()}@%h", "--loglevel=info"]
    os.execv(sys.executable, [sys.executable, "-m", "celery", "--app=dagster_celery.app", "worker", *options])
