"""Fixtures for tests that run the real program."""

import functools
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import REPOSITORY, Ridge

BINARY = Path(os.environ.get("RIDGE_BINARY", REPOSITORY / "build/bin/ridge"))


@functools.cache
def has_sanitizer():
    return BINARY.exists() and re.search(rb"__[at]san_init", BINARY.read_bytes()) is not None


def unmet_marks():
    """Nothing that could be installed makes tests with these marks apply, so they are no skips."""
    reasons = {}
    if has_sanitizer():
        reasons["unsanitized"] = "this build has a sanitizer"
    if platform.libc_ver()[1] != "2.36":
        reasons["debian_12"] = "this is not Debian 12"
    return reasons


def pytest_collection_modifyitems(config, items):
    unmet = unmet_marks()
    deselected = [item for item in items if any(map(item.get_closest_marker, unmet))]
    config.hook.pytest_deselected(items=deselected)
    items[:] = [item for item in items if item not in deselected]


def pytest_terminal_summary(terminalreporter):
    for mark, reason in unmet_marks().items():
        terminalreporter.write_line(f"Tests marked {mark} were deselected, because {reason}.")


@pytest.fixture(scope="session")
def ridge(tmp_path_factory):
    # Roofs measured on a stand-in must not reach the user's cache.
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    return Ridge(BINARY)


@pytest.fixture(scope="session")
def sanitizer_reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sanitizers")
    for name in ["ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"]:
        # The usual status of 1 is also that of a check that failed.
        os.environ[name] = f"log_path={folder}/report:exitcode=66:{os.environ.get(name, '')}"
    # GCC 12's leak checker misjudges the thread-local storage of a library that is loaded later, as
    # BLIS is, and crashes on reading it.
    os.environ["ASAN_OPTIONS"] += ":intercept_tls_get_addr=0"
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
def is_sanitized():
    """Sanitizers reserve terabytes of addresses, so such a program cannot start under a cap."""
    return has_sanitizer()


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
