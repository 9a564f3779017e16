"""Install a report in a directory, touching only the files that an earlier report installed there."""

import filecmp
import json
import os
import shutil
from collections.abc import Collection
from pathlib import Path

from footy_assets.errors import InputError
from footy_assets.storage.files import replace_atomically, write_json
from footy_assets.text import format_truncated_list

INDEX = "index.html"
MANIFEST = "footy-report.json"  # lists the report's files
_STAGING_FILE = ".footy-report-pending"


def install_report(source: Path, names: list[str], target: Path, retained_names: Collection[str] = ()) -> None:
    """Copy the files `names` from `source` to `target`, and delete the previous report's other files.

    `retained_names` are files of the previous report that stay as they are, as does any file with equal content. Each
    file is replaced atomically and the index last, so the next call repairs an interrupted one.
    """
    previous_names = set(list_report_files(target))
    conflicts = [name for name in names if name not in previous_names and os.path.lexists(target / name)]
    directories = {directory for name in names for directory in (target / name).parents}
    conflicts += [str(directory) for directory in directories if os.path.lexists(directory) and not directory.is_dir()]
    if conflicts:
        raise InputError(
            f"Cannot install the report in {target}: it would overwrite {format_truncated_list(sorted(conflicts), 5)}, "
            "which footy did not write. Move that away, or choose another directory."
        )
    current_names = {*names, *retained_names}
    write_json(target / MANIFEST, {"files": sorted(previous_names | current_names)})
    for name in sorted(names, key=lambda name: name == INDEX):
        if (target / name).is_file() and filecmp.cmp(source / name, target / name, shallow=False):
            continue
        (target / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source / name, target / _STAGING_FILE)
        replace_atomically(target / _STAGING_FILE, target / name)
    for name in previous_names - current_names:
        (target / name).unlink(missing_ok=True)
    write_json(target / MANIFEST, {"files": sorted(current_names)})


def list_report_files(directory: Path) -> list[str]:
    """Return the relative paths of the report's files in `directory`; empty if it has no report."""
    path = directory / MANIFEST
    if not path.exists():
        return []
    try:
        names = json.loads(path.read_bytes())["files"]
        root = directory.resolve()
        return [name for name in names if (root / name).resolve().is_relative_to(root)]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a valid report manifest. Delete it, or choose another directory.") from None
