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
def sanitizer_reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sanitizers")
    for name in ["ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"]:
        # The usual status of 1 is also that of a check that failed.
        os.environ[name] = f"log_path={folder}/report:exitcode=66:{os.environ.get(name, '')}"
    return folder


@pytest.fixture(autouse=True)
def no_sanitizer_report(sanitizer_reports):
    """A server or a profiled program may have a fault that no test would see in its status."""
    yield
    reports = {path: path.read_text(errors="replace") for path in sanitizer_reports.iterdir()}
    for path in reports:
        path.unlink()
    assert not reports, "\n".join(reports.values())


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
