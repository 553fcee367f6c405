"""Fixtures for tests that run the real program."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import REPOSITORY, Ridge


@pytest.fixture(scope="session")
def ridge(tmp_path_factory):
    # Roofs measured on a stand-in must not reach the user's cache.
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    return Ridge(Path(os.environ.get("RIDGE_BINARY", REPOSITORY / "build/bin/ridge")))


@pytest.fixture(scope="session")
def is_sanitized(ridge):
    """Sanitizers reserve terabytes of addresses, so such a program cannot start under a cap."""
    return re.search(rb"__[at]san_init", ridge.binary.read_bytes()) is not None


@pytest.fixture(scope="session")
def shared():
    """Recordings and reference values that lie beside the checkout."""
    folder = REPOSITORY.parent / "shared"
    if not (folder / "recordings").is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture(scope="session")
def workloads(shared):
    return shared / "recordings/workloads"


@pytest.fixture(scope="session")
def shared_tool(shared):
    def run(name, *arguments):
        subprocess.run(
            [sys.executable, "-B", shared / "tools" / name, *map(str, arguments)], check=True
        )

    return run
