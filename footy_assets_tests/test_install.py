"""`make install` finds torch's CPU build. Both indexes here are on loopback, and serve an empty stand-in wheel."""

import os
import re
import subprocess
import sys
import threading
import venv
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
VERSION = re.search(r"^torch==(.*)", (ROOT / "constraints.txt").read_text(), re.MULTILINE)[1]

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a CUDA build")]


def write_wheel(index, version):
    (index / "torch").mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(index / "torch" / f"torch-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("torch/index.txt", index.name)
        directory = f"torch-{version}.dist-info"
        wheel.writestr(f"{directory}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
        wheel.writestr(f"{directory}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{directory}/RECORD", "")


@pytest.mark.parametrize(("configured_version", "expected_index"), [(f"{VERSION}+cpu", "configured"), (VERSION, "cpu")])
def test_cpu_build_comes_from_the_configured_index_if_it_has_one(tmp_path, configured_version, expected_index):
    write_wheel(tmp_path / "configured", configured_version)
    write_wheel(tmp_path / "cpu", f"{VERSION}+cpu")
    venv.create(tmp_path / "venv", with_pip=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        environment = {
            "PATH": os.environ["PATH"],
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_INDEX_URL": f"{url}/configured",
        }
        command = ["make", "install-torch", f"BIN={tmp_path}/venv/bin", f"TORCH_INDEX={url}/cpu"]
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
        server.shutdown()
    [marker] = tmp_path.glob("venv/lib/*/site-packages/torch/index.txt")
    assert marker.read_text() == expected_index
