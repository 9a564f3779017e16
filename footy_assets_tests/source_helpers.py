"""A small simulated source directory that a test can damage, and a loopback server for it."""

import hashlib
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd

SCHEDULE = "schedules/games.parquet"


@dataclass
class SourceDirectory:
    directory: Path

    def get_pbp_path(self, season):
        return self.directory / f"pbp/play_by_play_{season}.parquet"

    def edit(self, name, change):
        """Rewrite a file, or a season's play-by-play, as `change(frame)` leaves or returns it."""
        path = self.get_pbp_path(name) if isinstance(name, int) else self.directory / name
        frame = pd.read_parquet(path)
        changed = change(frame)
        (frame if changed is None else changed).to_parquet(path, index=False)


class ReleaseServer(ThreadingHTTPServer):
    """Serves a directory as GitHub does: by a redirect, and with ETags. `faults` are answered first, one a request."""

    def __init__(self, directory):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.directory, self.faults, self.bodies, self.requests = directory, [], [], 0
        self.address = f"http://127.0.0.1:{self.server_port}/releases"
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/releases/"):
            return self._send_response(302, headers={"Location": self.path.replace("/releases/", "/objects/")})
        self.server.requests += 1
        name = self.path.removeprefix("/objects/")
        if not (self.server.directory / name).is_file():
            return self._send_response(404)
        body = (self.server.directory / name).read_bytes()
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        match self.server.faults.pop(0) if self.server.faults else None:
            case int(status):
                return self._send_response(status, headers={"Retry-After": "0"})
            case "stall":
                return self.server.closing.wait(5)
            case "cut":
                return self._send_response(200, body[: len(body) // 2], {"Content-Length": len(body)})
            case "cut with no length":
                return self._send_response(200, body[: len(body) // 2], {"Content-Length": None})
            case "no length":
                return self._send_response(200, body, {"Content-Length": None})
            case "html":
                return self._send_response(200, b"<html>Sign in to the hotel's network</html>")
        if self.headers["If-None-Match"] == tag:
            return self._send_response(304)
        self.server.bodies.append(name)
        return self._send_response(200, body, {"ETag": tag})

    def _send_response(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
