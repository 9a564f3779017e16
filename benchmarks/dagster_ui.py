"""`footy ui` on a free port, driven through the GraphQL API that its pages use."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx
import psutil

FINISHED_STATUSES = ("SUCCESS", "FAILURE", "CANCELED")


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition: Callable[[], Any], timeout_seconds: float = 600) -> Any:
    """Poll `condition` each second, and return its first true value."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The condition was still false after {timeout_seconds} s.")
        time.sleep(1)
    return value


@dataclass
class UiClient:
    process: subprocess.Popen
    url: str

    def query(self, document: str, **variables: Any) -> Any:
        """Return the single top-level field of a GraphQL response."""
        response = httpx.post(f"{self.url}/graphql", json={"query": document, "variables": variables}, timeout=120)
        [value] = response.json()["data"].values()
        return value

    def get_repository(self) -> dict[str, str] | None:
        """Return the repository's selector, or None until the definitions are loaded."""
        if self.process.poll() is not None:
            raise RuntimeError(f"footy ui ended with status {self.process.returncode}.")
        with suppress(httpx.TransportError):
            document = "{ repositoriesOrError { ... on RepositoryConnection { nodes { name location { name } } } } }"
            for node in self.query(document).get("nodes", []):
                return {"repositoryName": node["name"], "repositoryLocationName": node["location"]["name"]}
        return None

    def backfill(self, *seasons: int) -> None:
        """Launch `load_season` for each of `seasons`."""
        document = "mutation ($p: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $p) { __typename } }"
        selector = {"partitionSetName": "load_season_partition_set", "repositorySelector": self.get_repository()}
        response = self.query(document, p={"selector": selector, "partitionNames": list(map(str, seasons))})
        assert response == {"__typename": "LaunchBackfillSuccess"}, response

    def launch_job(self, job: str) -> None:
        """Launch an unpartitioned job."""
        document = "mutation ($p: ExecutionParams!) { launchRun(executionParams: $p) { __typename } }"
        response = self.query(document, p={"selector": {"jobName": job, **(self.get_repository() or {})}})
        assert response == {"__typename": "LaunchRunSuccess"}, response

    def list_run_statuses(self, job: str | None = None) -> list[str]:
        """Return the statuses of the runs of `job` (all if None), the latest first."""
        document = """query ($job: String) {
            runsOrError(filter: {pipelineName: $job}) { ... on Runs { results { status } } } }"""
        return [run["status"] for run in self.query(document, job=job)["results"]]

    def wait_for_runs(self, job: str | None, count: int = 1, timeout_seconds: float = 600) -> list[str]:
        """Wait until `job` has at least `count` runs and all have finished, and return their statuses."""

        def list_finished_statuses() -> list[str]:
            statuses = self.list_run_statuses(job)
            return statuses if len(statuses) >= count and set(statuses) <= set(FINISHED_STATUSES) else []

        return wait_until(list_finished_statuses, timeout_seconds)

    def list_descendants(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill_all_processes(self) -> None:
        for pid in [self.process.pid, *(child.pid for child in self.list_descendants())]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


@contextmanager
def start_ui(command: Sequence[str], environment: Mapping[str, str], **options: Any) -> Iterator[UiClient]:
    """Run `command ui` with `environment` and Popen's `options`, and yield a client once its definitions load."""
    port = find_free_port()
    with subprocess.Popen([*command, "ui", "--port", str(port)], env=environment, **options) as process:
        ui = UiClient(process, f"http://127.0.0.1:{port}")
        try:
            wait_until(ui.get_repository, 180)
            yield ui
        finally:
            process.terminate()
