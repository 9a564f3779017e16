import os

import pytest

from footy_assets.errors import FootyError, InputError, NotPublishedError, UnreachableError
from footy_assets.settings import Settings
from footy_assets.sources.download import MAX_ATTEMPTS, fetch_source_file
from footy_assets_tests.source_helpers import ReleaseServer

FILE_NAME = "pbp/play_by_play_2024.parquet"
TRANSIENT_FAULTS = {
    403: "403 Forbidden",  # with Retry-After
    618: "618",
    429: "429 Too Many Requests",
    500: "500 Internal Server Error",
    "stall": "timed out",
    "cut": "without sending complete message body",
    "cut with no length": "not a complete Parquet file",
    "html": "not a complete Parquet file",
}


@pytest.fixture
def server(source):
    with ReleaseServer(source.directory) as release_server:
        yield release_server


def make_settings(address, **overrides):
    return Settings(**{"nflverse": address, "download_timeout_seconds": 0.5, "download_backoff_seconds": 0} | overrides)


def test_unchanged_file_is_not_downloaded_again(server, source):
    first = fetch_source_file(FILE_NAME, make_settings(server.address))
    assert first.path.read_bytes() == source.get_pbp_path(2024).read_bytes()
    assert fetch_source_file(FILE_NAME, make_settings(server.address)) == first
    assert server.bodies == [FILE_NAME]
    source.edit(2024, lambda plays: plays[:-1])
    assert fetch_source_file(FILE_NAME, make_settings(server.address)).digest != first.digest


def test_corrupt_cached_file_is_downloaded_again(server):
    first = fetch_source_file(FILE_NAME, make_settings(server.address))
    first.path.write_bytes(b"damaged")
    assert fetch_source_file(FILE_NAME, make_settings(server.address)).digest == first.digest


@pytest.mark.parametrize("fault", TRANSIENT_FAULTS)
def test_transient_failure_is_retried(server, source, fault):
    server.faults = [fault, fault]
    assert (
        fetch_source_file(FILE_NAME, make_settings(server.address)).path.read_bytes()
        == source.get_pbp_path(2024).read_bytes()
    )


@pytest.mark.parametrize(("fault", "cause"), TRANSIENT_FAULTS.items())
def test_persistent_failure_names_file_and_cause_and_preserves_cache(server, source, fault, cause):
    cached = fetch_source_file(FILE_NAME, make_settings(server.address))
    server.faults = [fault] * MAX_ATTEMPTS
    with pytest.raises(UnreachableError, match=f"{FILE_NAME}.*{cause}"):
        fetch_source_file(FILE_NAME, make_settings(server.address))
    assert cached.path.read_bytes() == source.get_pbp_path(2024).read_bytes()


def test_retry_delay_doubles(server, monkeypatch):
    delays = []
    monkeypatch.setattr("tenacity.nap.time.sleep", delays.append)
    server.faults = [500] * 3
    fetch_source_file(FILE_NAME, make_settings(server.address, download_backoff_seconds=1))
    assert delays == [1, 2, 4]


def test_unpublished_file_is_requested_once(server):
    with pytest.raises(NotPublishedError, match=r"play_by_play_2001\.parquet does not exist"):
        fetch_source_file("pbp/play_by_play_2001.parquet", make_settings(server.address))
    assert server.requests == 1


@pytest.mark.parametrize("faults", [[], ["no length"]])
def test_file_over_size_limit_is_rejected(server, faults):
    server.faults = faults
    with pytest.raises(InputError, match=r"larger than the limit of 0\.01 MB"):
        fetch_source_file(FILE_NAME, make_settings(server.address, download_limit_mb=0.01))


def test_url_password_is_omitted_from_errors(server):
    server.faults = [401]
    with pytest.raises(FootyError, match="401") as raised:
        fetch_source_file(FILE_NAME, make_settings(server.address.replace("//", "//club:secret@")))
    assert "secret" not in str(raised.value)


def test_missing_source_directory_raises_unreachable_error(tmp_path):
    with pytest.raises(UnreachableError, match="FOOTY_NFLVERSE"):
        fetch_source_file(FILE_NAME, make_settings(str(tmp_path / "typo")))


def test_404_for_cached_file_is_retried_before_it_counts_as_unpublished(server):
    cached = fetch_source_file(FILE_NAME, make_settings(server.address))
    server.faults = [404, 404]
    assert fetch_source_file(FILE_NAME, make_settings(server.address)) == cached
    server.faults = [404] * MAX_ATTEMPTS
    with pytest.raises(NotPublishedError, match=f"{FILE_NAME} no longer exists"):
        fetch_source_file(FILE_NAME, make_settings(server.address))


@pytest.mark.parametrize(
    ("variable", "value", "expected"),
    [
        ("ALL_PROXY", "socks5://127.0.0.1:{port}", "Could not download .* proxy"),
        ("ALL_PROXY", "socks4://127.0.0.1:{port}", "ALL_PROXY.* is not a valid proxy URL"),
        ("SSL_CERT_FILE", "missing.pem", "SSL_CERT_FILE does not name a readable"),
    ],
)
def test_unusable_network_setting_is_named(server, monkeypatch, variable, value, expected):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(variable, value.format(port=server.server_port))  # an HTTP server, which speaks no SOCKS
    with pytest.raises(UnreachableError, match=expected):
        fetch_source_file(FILE_NAME, make_settings(server.address, download_timeout_seconds=0.05))
