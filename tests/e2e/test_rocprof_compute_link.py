"""What differs when a script starts Ridge under the original's name."""

import re

import pytest
from support import REPOSITORY, Ridge

EXAMPLE = REPOSITORY / "examples/workloads/synthetic-before"


@pytest.fixture
def link(ridge):
    return Ridge(ridge.binary.parents[1] / "lib/ridge/compat/rocprof-compute")


@pytest.mark.parametrize("words", [["--version"], ["-v"], ["profile", "-v"], ["analyze", "-v"]])
def test_version_has_the_original_frame(ridge, link, words):
    own = ridge.ok(*words)
    assert re.fullmatch(r"ridge \d+\.\d+\.\d+\n", own)
    assert link.ok(*words).splitlines() == [
        "-" * 40,
        f"rocprofiler-compute version: 3.3.0 ({own.strip()})",
        "Git revision:     unknown",
        "-" * 40,
    ]


@pytest.mark.parametrize("flags", [[], ["-k", "0"], ["-p", EXAMPLE.with_name("synthetic-after")]])
def test_analyze_prints_every_table_unless_told_otherwise(ridge, link, flags):
    words = ["analyze", "-p", EXAMPLE, *flags]
    assert link.ok(*words) == ridge.ok(*words, "--all") != ridge.ok(*words)


@pytest.mark.parametrize(
    "flags",
    [["-b", "2"], ["--list-stats"], ["-k", "0", "--value", "cu.ipc"], ["--output-format", "json"]],
)
def test_a_choice_of_output_is_kept(ridge, link, flags):
    words = ["analyze", "-p", EXAMPLE, *flags]
    assert link.ok(*words) == ridge.ok(*words)


@pytest.mark.parametrize("flags", [["-q"], ["-VVV"], ["--experimental", "--verbose"]])
def test_general_flags_may_come_before_the_command(link, flags):
    words = ["profile", "--dry-run", "--arch", "gfx942", "-b", "5", "7", "--", "./app", "-n"]
    assert link.ok(*flags, *words) == link.ok(*words)
