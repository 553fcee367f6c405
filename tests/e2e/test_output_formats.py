"""Which format a command writes, and what it says of one that it cannot."""

import json

import pytest
from support import REPOSITORY

EXAMPLES = REPOSITORY / "examples/workloads"
BEFORE, AFTER = EXAMPLES / "synthetic-before", EXAMPLES / "synthetic-after"
TRACE = EXAMPLES / "launches-each"
ANALYZE, COMPARE = ("analyze", "-p", BEFORE), ("compare", BEFORE, AFTER)
SOURCE = ("source", "-p", EXAMPLES / "triton")


@pytest.mark.parametrize(
    ("command", "name", "format"),
    [
        (ANALYZE, "x.html", "html"),
        (ANALYZE, "x.json", "json"),
        (ANALYZE, "x.CSV", "csv"),
        (ANALYZE, "x.md", "markdown"),
        (ANALYZE, "x.svg", "svg"),
        (ANALYZE, "x.pftrace", "perfetto"),
        (ANALYZE, "x.log", "txt"),
        (ANALYZE, "x", "txt"),
        (COMPARE, "x.json", "json"),
        (COMPARE, "x.csv", "csv"),
        (COMPARE, "x.md", "markdown"),
        (SOURCE, "x.json", "json"),
    ],
    ids=lambda one: one[0] if isinstance(one, tuple) else one,
)
def test_a_file_gets_the_format_of_its_extension(ridge, tmp_path, command, name, format):
    ridge.ok(*command, "-o", name, cwd=tmp_path)
    ridge.ok(*command, "-o", "told", "--output-format", format, cwd=tmp_path)
    assert (tmp_path / name).read_bytes() == (tmp_path / "told").read_bytes() != b""


def test_so_does_a_database_and_a_name_with_an_extension(ridge, tmp_path):
    ridge.ok(*ANALYZE, "-o", "x.db", cwd=tmp_path)
    assert (tmp_path / "x.db").read_bytes().startswith(b"SQLite format 3")
    ridge.ok(*ANALYZE, "--output-name", "x.json", cwd=tmp_path)
    assert json.loads((tmp_path / "x.json").read_text()) == ridge.json("-p", BEFORE)


@pytest.mark.parametrize("command", [ANALYZE, COMPARE, SOURCE], ids=lambda one: one[0])
def test_a_format_that_is_named_wins(ridge, tmp_path, command):
    ridge.ok(*command, "-o", "x.html", "--output-format", "json", cwd=tmp_path)
    assert json.loads((tmp_path / "x.html").read_text())["schema"] == 1


def test_a_bare_value_stays_bare(ridge, tmp_path):
    value = (*ANALYZE, "-k", "0", "--value", "wave.count")
    ridge.ok(*value, "-o", "x.csv", cwd=tmp_path)
    assert (tmp_path / "x.csv").read_text() == ridge.ok(*value)


@pytest.mark.parametrize("flags", [("--output-format", "HTML"), ("-o", "x.html")])
def test_commands_without_a_page_point_to_analyze(ridge, tmp_path, flags):
    message = ridge.fails(2, *COMPARE, "--check", "touch ran", *flags, cwd=tmp_path)
    assert message.endswith("run: ridge analyze -p BEFORE -p AFTER -o report.html\n")
    assert "ridge analyze -p DIR -o" in ridge.fails(2, *SOURCE, *flags, cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_another_format_that_a_command_lacks_is_refused(ridge, tmp_path):
    message = ridge.fails(2, *SOURCE, "-o", "x.csv", cwd=tmp_path)
    assert message == "ridge: ridge source writes txt (default) or json, not csv\n"


def test_a_trace_has_no_svg(ridge, tmp_path):
    message = ridge.fails(2, "analyze", "-p", TRACE, "-o", "x.svg", cwd=tmp_path)
    assert "roofline, which needs counters" in message
    assert list(tmp_path.iterdir()) == []
