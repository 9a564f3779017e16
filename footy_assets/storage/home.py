"""The home: the directory that contains everything footy stores."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from footy_assets.errors import FootyError
from footy_assets.settings import Settings
from footy_assets.storage.files import create_working_directory, read_json, write_json
from footy_assets.storage.manifest import write_manifest
from footy_assets.storage.migrations import FORMAT_VERSION
from footy_assets.storage.store import ArtifactStore
from footy_assets.text import format_truncated_list

MARKER_FILE = "footy.json"
DAGSTER_CONFIG_HEADER = "# footy rewrites this file from its settings.\n"
# Every name that footy writes directly under a home.
RESERVED_NAMES = (
    *(MARKER_FILE, "first_season.json", "last_refresh.json", "removed_seasons.json"),
    *("warehouse.duckdb", "warehouse.duckdb.wal"),
    *("dagster", "dbt", "downloads", "explain", "locks", "plots", "report", "scratch", "simulated", "store"),
)


@dataclass(frozen=True)
class Home:
    """The paths, locks and format marker of the home at `path`."""

    path: Path

    @classmethod
    def open(cls, path: Path | str | None = None) -> "Home":
        """Return the home at `path`, or at FOOTY_HOME if None. Nothing is written.

        Raises:
            FootyError: The home has a newer format than this version of footy reads.
        """
        home = cls(Path(path).expanduser().resolve() if path else Settings().home)
        if (format_version := home._read_marker().get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
            raise FootyError(
                f"{home.path} was written by a newer footy (format version {format_version}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade footy, or set FOOTY_HOME to another directory."
            )
        return home

    def get_demo_home(self) -> "Home":
        """Return this home if it is simulated, and otherwise the sibling directory `<name>-demo`."""
        return self if self.simulated else Home.open(self.path.with_name(f"{self.path.name}-demo"))

    def load_settings(self, **overrides: Any) -> Settings:
        """Return the settings with `overrides`. A simulated home always reads its own source files."""
        if self.simulated:
            paths = {name: self.demo_sources / name for name in ("pass_tracking", "punt_tracking")}
            overrides |= {name: path if path.exists() else None for name, path in paths.items()}
            overrides["nflverse"] = str(self.demo_sources / "nflverse")
        return Settings(**overrides | {"home": self.path})

    def claim(self, simulated: bool | None = None) -> None:
        """Prepare the home for writing: mark it as footy's, and migrate it to the current format.

        Args:
            simulated: The kind of data about to be stored, or None if the caller stores no data.

        Raises:
            FootyError: The directory has other files under footy's names, or holds the other kind of data.
        """
        if not self._read_marker():
            self._check_ownership()
            # Version 1 is assumed for a lost marker, since migration leaves current manifests unchanged.
            has_store = (self.path / "store").exists()
            self._write_marker(1 if has_store else FORMAT_VERSION, self.simulated if has_store else None)
        with self.lock("home"):
            marker = self._read_marker()
            if None not in (simulated, marker["simulated"]) and marker["simulated"] != simulated:
                stored_kind, new_kind = ("real", "simulated") if simulated else ("simulated", "real")
                raise FootyError(
                    f"{self.path} holds {stored_kind} data, and {new_kind} data cannot be mixed with it. "
                    "Choose another directory with --home or FOOTY_HOME."
                )
            if is_outdated := marker["format_version"] < FORMAT_VERSION:
                for manifest in self.store.list_manifests():
                    write_manifest(self.store.root / manifest.asset / f"{manifest.partition_key}.json", manifest)
            if is_outdated or (marker["simulated"] is None and simulated is not None):
                self._write_marker(FORMAT_VERSION, marker["simulated"] if simulated is None else simulated)

    def lock(self, name: str) -> FileLock:
        """Return the inter-process lock `name`, which the operating system releases if its holder dies."""
        return FileLock(self.path / "locks" / f"{name}.lock")

    def lock_partition(self, asset: str, partition_key: int | str) -> FileLock:
        """Return the lock that a process holds while it builds or deletes a partition."""
        return self.lock(f"{asset}-{partition_key}")

    def create_scratch_directory(self, name: str) -> AbstractContextManager[Path]:
        """Yield a temporary directory on the home's file system. The caller must hold a lock that covers `name`."""
        return create_working_directory(self.path / "scratch" / name)

    @property
    def is_marker_damaged(self) -> bool:
        """Whether the home has a store, and its marker file is missing or unreadable."""
        return not self._read_marker() and self._has_footy_files()

    @property
    def simulated(self) -> bool:
        """Whether the home holds the demo's data."""
        marker = self._read_marker()
        return bool(marker["simulated"]) if marker else (self.demo_sources / "nflverse").is_dir()

    @property
    def store(self) -> ArtifactStore:
        return ArtifactStore(self.path / "store", self._read_marker().get("format_version", 1))

    @property
    def warehouse(self) -> Path:
        return self.path / "warehouse.duckdb"

    @property
    def demo_sources(self) -> Path:
        return self.path / "simulated"

    @property
    def report(self) -> Path:
        return self.path / "report"

    @property
    def last_refresh(self) -> Path:
        return self.path / "last_refresh.json"

    def _check_ownership(self) -> None:
        conflicts = [name for name in RESERVED_NAMES if os.path.lexists(self.path / name)]
        # The marker is read again because a concurrent claim writes it before any other file.
        if conflicts and not self._read_marker() and not self._has_footy_files():
            raise FootyError(
                f"{self.path} is not a footy home, but contains {format_truncated_list(conflicts)}, which footy would "
                "overwrite. Nothing was written. Choose an empty or new directory with --home or FOOTY_HOME."
            )

    def _has_footy_files(self) -> bool:
        """Return whether the directory has a stored season or footy's Dagster configuration."""
        config_path = self.path / "dagster" / "dagster.yaml"
        return any(self.path.glob("store/raw_pbp/[12]???-*/raw_pbp.parquet")) or (
            config_path.is_file() and config_path.read_bytes().startswith(DAGSTER_CONFIG_HEADER.encode())
        )

    def _read_marker(self) -> dict[str, Any]:
        marker: Any = read_json(self.path / MARKER_FILE) if self.path.is_dir() else None
        is_valid = isinstance(marker, dict) and isinstance(marker.get("format_version"), int)
        return {"simulated": None} | marker if is_valid else {}

    def _write_marker(self, format_version: int, simulated: bool | None) -> None:
        write_json(self.path / MARKER_FILE, {"format_version": format_version, "simulated": simulated})
