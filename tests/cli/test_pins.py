"""The pins resolve to wheels alone wherever run.py says that they do."""

import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import product

import pytest

from coursekit.course.folder import ORIGINAL
from tests.needs import needs

pytestmark = pytest.mark.install

NEWEST = runpy.run_path(str(ORIGINAL / "run.py"))["NEWEST_PYTHON"]
PYTHONS = [f"3.{minor}" for minor in range(11, NEWEST[1] + 1)]
PLATFORMS = [
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]


def test_the_pins_resolve_to_wheels(monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "13.0")
    needs(find_spec("uv"), "uv, from requirements-test-e2e.txt")
    command = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary", ":all:"]
    command += ["requirements.txt", "requirements-test-e2e.txt"]
    command += ["--python", sys.executable, "--no-python-downloads", "--system-certs"]

    def fault(target):
        options = ["--python-version", target[0], "--python-platform", target[1]]
        done = subprocess.run([*command, *options], cwd=ORIGINAL, capture_output=True, encoding="utf-8")
        return "" if "jupyterlab==" in done.stdout else f"{target}: {done.stderr}"

    with ThreadPoolExecutor(13) as pool:  # Most of the time goes on waiting for the index.
        assert "".join(pool.map(fault, product(PYTHONS, PLATFORMS))) == ""
