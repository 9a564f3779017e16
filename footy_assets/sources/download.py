"""Fetch one nflverse file from a URL or a directory."""

import logging
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import pyarrow as pa
import pyarrow.parquet as pq
from socksio import SOCKSError
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from footy_assets.errors import InputError, NotPublishedError, UnreachableError
from footy_assets.settings import Settings
from footy_assets.storage.files import compute_file_digest, read_json, replace_atomically, write_json

MAX_ATTEMPTS = 4
MAX_RETRY_DELAY_SECONDS = 60
TOTAL_TIMEOUT_FACTOR = 20  # times the read timeout; bounds a slow response that never triggers the read timeout
_CONDITIONAL_HEADERS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_NETWORK_REMEDY = "Check the network, any proxy setting and FOOTY_NFLVERSE"
_CERTIFICATE_REMEDY = "Set SSL_CERT_FILE to your network's CA bundle"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SourceFile:
    """A local copy of a source file. The repr holds only `digest`, so a cache key changes only with the content."""

    digest: str
    path: Path = field(repr=False)
    origin: str = field(repr=False)  # the URL without credentials, or the path; for messages


class _TransientDownloadError(Exception):
    """A failure that a retry may resolve."""

    def __init__(self, cause: str, retry_after_seconds: float = 0) -> None:
        super().__init__(cause)
        self.retry_after_seconds = retry_after_seconds


class _WithdrawnFileError(_TransientDownloadError):
    """A 404 for a file that was downloaded before. nflverse deletes a file before it uploads the replacement."""


_RETRIED_ERRORS = (_TransientDownloadError, httpx.RequestError, SOCKSError)


def fetch_source_file(name: str, settings: Settings) -> SourceFile:
    """Return the file at the relative path `name` under `settings.nflverse`.

    A file in a directory is read where it is. A download is cached in the home and revalidated by a conditional
    request. Raises `NotPublishedError` if the source lacks the file, and `UnreachableError` if the source fails.
    """
    if settings.nflverse_is_remote:
        try:
            url = httpx.URL(f"{settings.nflverse.rstrip('/')}/{name}")
        except httpx.InvalidURL:
            raise UnreachableError("FOOTY_NFLVERSE is not a valid URL. Check its host and port.") from None
        origin, path = str(url.copy_with(userinfo=b"", query=None)), settings.home / "downloads" / name
        _download_with_retries(url, origin, path, settings)
    else:
        path = Path(settings.nflverse) / name
        origin = str(path)
        if not Path(settings.nflverse).is_dir():
            raise UnreachableError(f"Cannot read {origin}: FOOTY_NFLVERSE is neither a directory nor an HTTP URL.")
        if not path.is_file():
            raise NotPublishedError(f"{origin} does not exist.")
        _check_file_size(path.stat().st_size, origin, settings)
    return SourceFile(compute_file_digest(path), path, origin)


def _download_with_retries(url: httpx.URL, origin: str, path: Path, settings: Settings) -> None:
    def compute_delay(state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        backoff = settings.download_backoff_seconds * 2 ** (state.attempt_number - 1)
        return min(max(backoff, getattr(error, "retry_after_seconds", 0)), MAX_RETRY_DELAY_SECONDS)

    retrying = Retrying(
        retry=retry_if_exception_type(_RETRIED_ERRORS),
        stop=stop_after_attempt(MAX_ATTEMPTS),
        wait=compute_delay,
        before_sleep=lambda state: logger.info("%s: attempt %d failed; retrying", path.name, state.attempt_number),
        reraise=True,
    )
    try:
        with _create_client(settings) as client:
            retrying(_download_file, client, url, origin, path, settings)
    except _WithdrawnFileError as error:
        raise NotPublishedError(f"{origin} no longer exists: {error} in {MAX_ATTEMPTS} attempts.") from None
    except _RETRIED_ERRORS as error:
        timeout = f"the request timed out (FOOTY_DOWNLOAD_TIMEOUT_SECONDS={settings.download_timeout_seconds:g})"
        cause = timeout if isinstance(error, httpx.TimeoutException) else error
        raise UnreachableError(
            f"Could not download {origin} in {MAX_ATTEMPTS} attempts: {cause}. The stored data is unchanged. "
            f"{_CERTIFICATE_REMEDY if 'CERTIFICATE_VERIFY_FAILED' in str(error) else _NETWORK_REMEDY}, then run again."
        ) from None


def _create_client(settings: Settings) -> httpx.Client:
    try:
        return httpx.Client(timeout=settings.download_timeout_seconds, follow_redirects=True)
    except (ValueError, httpx.InvalidURL):  # its message would show the proxy's user name
        raise UnreachableError(
            "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY is not a valid proxy URL. Use http://, https://, socks5:// or "
            "socks5h:// with a host and port."
        ) from None
    except OSError as error:
        raise UnreachableError(f"SSL_CERT_FILE does not name a readable PEM file ({error}). Correct it.") from None


def _download_file(client: httpx.Client, url: httpx.URL, origin: str, path: Path, settings: Settings) -> None:
    metadata_path = path.with_suffix(".json")
    cached = read_json(metadata_path) or {}
    if cached.get("origin") != origin or not path.exists() or cached["digest"] != compute_file_digest(path):
        cached = {}
    headers = {header: cached[name] for name, header in _CONDITIONAL_HEADERS.items() if cached.get(name)}
    extensions = {"trace": partial(_set_socks_timeout, settings.download_timeout_seconds)}
    with client.stream("GET", url, headers=headers, extensions=extensions) as response:
        if response.status_code == httpx.codes.NOT_MODIFIED and cached:
            return
        _raise_for_status(response, origin, was_downloaded=bool(cached))
        _check_file_size(int(response.headers.get("content-length", 0)), origin, settings)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pending-") as staging_directory:
            staged_path = Path(staging_directory) / path.name
            _write_response_body(response, staged_path, origin, settings)
            digest = compute_file_digest(staged_path)
            replace_atomically(staged_path, path)
        validators = {name: response.headers.get(name) for name in _CONDITIONAL_HEADERS}
        write_json(metadata_path, {"origin": origin, "digest": digest} | validators)


def _set_socks_timeout(timeout_seconds: float, event_name: str, info: dict[str, Any]) -> None:
    """Give a new SOCKS connection a default read timeout. httpcore's handshake passes none, and can block forever."""
    if event_name == "socks.connect_tcp.complete":
        stream = info["return_value"]
        stream.read = partial(stream.read, timeout=timeout_seconds)


def _raise_for_status(response: httpx.Response, origin: str, was_downloaded: bool) -> None:
    status = response.status_code
    cause = f"the server returned {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if status == httpx.codes.NOT_FOUND:
        raise _WithdrawnFileError(cause) if was_downloaded else NotPublishedError(f"{origin} does not exist: {cause}.")
    retry_after = response.headers.get("retry-after", "")
    # GitHub signals a rate limit as 403 with Retry-After, and an expired download link as 618.
    is_rate_limited = status == httpx.codes.TOO_MANY_REQUESTS or (status == httpx.codes.FORBIDDEN and retry_after)
    if is_rate_limited or status == httpx.codes.REQUEST_TIMEOUT or status >= httpx.codes.INTERNAL_SERVER_ERROR:
        raise _TransientDownloadError(cause, _parse_retry_after(retry_after))
    if status != httpx.codes.OK:
        raise InputError(f"Could not download {origin}: {cause}. Check FOOTY_NFLVERSE.")


def _parse_retry_after(value: str) -> float:
    """Return the delay in seconds that a Retry-After header gives as a number or a date, or 0 if it is neither."""
    with suppress(ValueError, TypeError):
        return int(value) if value.isdigit() else (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0


def _write_response_body(response: httpx.Response, path: Path, origin: str, settings: Settings) -> None:
    total_timeout = TOTAL_TIMEOUT_FACTOR * settings.download_timeout_seconds
    deadline = time.monotonic() + total_timeout
    with path.open("wb") as file:
        for chunk in response.iter_bytes():
            file.write(chunk)
            _check_file_size(file.tell(), origin, settings)
            if time.monotonic() > deadline:
                raise _TransientDownloadError(
                    f"the download exceeded the total timeout of {total_timeout:g} s ({TOTAL_TIMEOUT_FACTOR} × "
                    f"FOOTY_DOWNLOAD_TIMEOUT_SECONDS={settings.download_timeout_seconds:g})"
                )
    try:
        pq.read_metadata(path)
    except (pa.ArrowException, OSError):
        raise _TransientDownloadError(
            "the response is not a complete Parquet file (an HTML page, or a truncated body)"
        ) from None


def _check_file_size(size_bytes: int, origin: str, settings: Settings) -> None:
    if size_bytes > settings.download_limit_mb * 1e6:
        raise InputError(
            f"{origin} is larger than the limit of {settings.download_limit_mb:g} MB. "
            "If it is the right file, raise FOOTY_DOWNLOAD_LIMIT_MB."
        )
