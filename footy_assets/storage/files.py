"""File digests and atomic writes."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

DIGEST_LENGTH = 16  # hexadecimal characters of SHA-256


def flush_file(path: Path) -> None:
    """Call fsync on `path`, so that a power failure after a rename cannot leave an empty file."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def create_working_directory(directory: Path) -> Iterator[Path]:
    """Yield `directory`, empty, and delete it afterwards. Files left there by a killed process are deleted first."""
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    try:
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


def replace_atomically(staged_path: Path, path: Path) -> None:
    """Flush `staged_path` and rename it to `path`, which must be on the same file system."""
    flush_file(staged_path)
    staged_path.replace(path)


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` atomically as UTF-8, creating parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pending-") as directory:
        staged_path = Path(directory) / "text"
        staged_path.write_text(text, encoding="utf-8")
        replace_atomically(staged_path, path)


def write_json(path: Path, value: Any) -> None:
    """Write `value` to `path` atomically as JSON."""
    write_text(path, json.dumps(value, indent=1))


def read_json(path: Path) -> Any:
    """Return the JSON value in `path`, or None if the file is absent or not valid JSON."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def compute_digest(value: object) -> str:
    """Return a short hash of `value`, whose repr must be deterministic."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:DIGEST_LENGTH]


def get_file_signature(path: Path) -> tuple[int, int, int]:
    """Return the inode, size and change time of `path`. Any write changes them."""
    stat = path.stat()
    return stat.st_ino, stat.st_size, stat.st_ctime_ns


def compute_file_digest(path: Path) -> str:
    """Return a short hash of the contents of `path`. A process reads each version of a file once."""
    return _hash_file(path, get_file_signature(path))


@lru_cache(maxsize=8192)
def _hash_file(path: Path, signature: tuple[int, int, int]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]


def get_timestamp() -> str:
    """Return the current UTC time in ISO 8601 format, to the second."""
    return datetime.now(UTC).isoformat(timespec="seconds")
