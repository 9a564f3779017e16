"""The Dagster UI and its daemon, on loopback.

Dagster's processes would outlive a killed parent and keep the port. So `serve_ui` starts them under a second process,
which stops them when its standard input closes: that happens however `serve_ui` ends.
"""

import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
import warnings
from contextlib import suppress

from filelock import Timeout

from footy_assets.errors import FootyError
from footy_assets.storage.home import Home

HOST = "127.0.0.1"


def serve_ui(home: Home, port: int) -> int:
    """Serve the UI of `home` on `port` until interrupted, and return Dagster's exit status."""
    home.claim()
    try:
        lock = home.lock("ui").acquire(blocking=False)
    except Timeout:
        raise FootyError(f"`footy ui` is already running on {home.path}. Use that one, or stop it first.") from None
    with lock:
        with home.lock("ui-server"):  # waits for a killed UI's processes to finish stopping
            _check_port(port)
        settings = home.load_settings()
        # Runs start in another directory, where relative paths would mean something else.
        sources = {name: getattr(settings, name) for name in ("home", "nflverse", "pass_tracking", "punt_tracking")}
        variables = os.environ | {f"FOOTY_{name.upper()}": str(value or "") for name, value in sources.items()}
        print(f"Starting the Dagster UI at http://{HOST}:{port} on {home.path}. Ctrl-C stops it.", file=sys.stderr)
        command = [sys.executable, "-m", __name__, str(port)]
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # a service manager's stop is as orderly as Ctrl-C
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=variables, start_new_session=True) as server:
            with suppress(KeyboardInterrupt):
                return server.wait()
            server.communicate()
    return 0


def _check_port(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise FootyError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from None


def _run_dagster(port: str) -> None:
    import dagster as dg

    from footy_assets.orchestration.instance import open_instance, release_runs
    from footy_assets.warehouse.dbt import parse_project

    home = Home.open()
    with home.lock("ui-server"):
        parse_project(home)
        with open_instance(home) as instance:
            release_runs(instance, of_commands=False)
        os.chdir(home.path / "dagster")
        warnings.filterwarnings("ignore", category=dg.SupersessionWarning)
        options = ["--host", HOST, "--port", port, "--log-level", "warning", "--code-server-log-level", "warning"]
        sys.argv = ["dagster", "dev", "--module-name", "footy_assets.definitions", *options]
        runpy.run_module("dagster", run_name="__main__")


def _stop_with_parent(orphaned: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    orphaned.set()
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
    orphaned = threading.Event()
    threading.Thread(target=_stop_with_parent, args=(orphaned,), daemon=True).start()
    try:
        _run_dagster(sys.argv[1])
    finally:
        if orphaned.is_set():
            os.killpg(0, signal.SIGKILL)  # Dagster leaves its runs going; the next start marks them as interrupted
