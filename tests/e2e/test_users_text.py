"""Users' text stays inert in every output, and --anonymize leaves nothing private in any."""

import csv
import io
import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from low_precision import E4M3, Numerics, sample
from support import REPOSITORY
from synthetic import dispatch, write_workload
from test_web import answers_in, serving
from traced_run import HIP, MARKER, RUN, Event, kernel, write_csv

FORMULAS = ["=cmd|'/c calc'!A0", "@SUM(1)", "+1+1", "-2+3", " =1+1", "\t=1+1", "a\x1b[31m\x9bb"]
# Each with what --anonymize leaves of it.
PRIVATE = {
    "load /home/alice/secret/patients": "load …",
    "load:/mnt/secret, then train": "…, then train",
    "ckpt[/mnt/secret/run7]": "ckpt[…]",
    "file=/mnt/user=secret": "file=…",
    "read /mnt/my secret plans/model.pt twice": "read model.pt twice",
    "open secret/run7": "open …",
    "C:\\Users\\bob.smith\\secret\\a.py": "a.py",
    "\\\\secret\\share": "…",
    "get s3://secret-bucket/set?owner=secret,x now": "get … now",
    "copy secret@node7:data": "copy …",
    "connect secret.example.org:443.": "connect …:443.",
    "peer 10.77.77.77": "peer …",
    "run of alice_v2 and bob.smith": "run of …_v2 and …",
}
HARMLESS = ["aten::mm", "step 3/10 at 5 GB/s", "encoder.layers.0.mlp", "malice @ 2"]
SECRETS = "secret|(?<!m)alice|smith|10\\.77\\.77"
BY_MARKER = ["--group-by", "marker", "--max-stat-num", 40]


def write_trace(folder, markers, name="k", call="hipLaunchKernel"):
    """Launches one kernel inside each marker range, with long gaps between."""
    events = []
    for i, marker in enumerate(markers):
        start = 10**6 * i
        events += [
            Event(MARKER, marker, 2 * i + 1, start, start + 900_000),
            Event(HIP, call, 2 * i + 2, start + 100, start + 800_000),
            kernel(name, 2 * i + 2, start + 810_000, start + 820_000, i + 1),
        ]
    write_csv(folder, replace(RUN, events=events))
    return folder


def output_of(ridge, folder, form, *arguments):
    """All that a reader of this format can get at, and the messages."""
    file = folder / f"out.{form}"
    result = ridge.run("analyze", *arguments, "--output-format", form, "-o", file.name, cwd=folder)
    assert result.returncode == 0, result.stderr
    if form == "db":
        with closing(sqlite3.connect(file)) as database:
            return "\n".join(database.iterdump()) + result.stderr
    text = file.read_text()
    return (" ".join(answers_in(text).values()) if form == "html" else text) + result.stderr


def assert_inert(text):
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)
    cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
    assert not [cell for cell in cells if re.match(r"\s*[-=+@]", cell)]
    assert "'" + FORMULAS[0] in cells


def test_no_cell_of_the_csv_is_a_formula(ridge, tmp_path):
    folder = write_trace(tmp_path / "=run", FORMULAS, name="@kernel")
    (tmp_path / "team.yaml").write_text("metrics: {team.a: {name: =name, unit: ns, formula: 1}}")
    flags = ["-b", 2, "team.a", "--catalog", tmp_path / "team.yaml", "--output-format", "csv"]
    assert_inert(ridge.ok("analyze", "-p", folder, *BY_MARKER, *flags))


def test_the_case_of_formulas_in_markers(ridge, shared):
    folder = shared / "cases/csv-marker-formula"
    assert_inert(ridge.ok("analyze", "-p", folder, *BY_MARKER, "-b", 2, "--output-format", "csv"))


@pytest.mark.parametrize("view", [[], ["--all"], ["-b", "timeline"], ["--list-stats"], ["-p", "."]])
def test_markers_and_calls_send_no_commands_to_a_terminal(ridge, tmp_path, view):
    write_trace(tmp_path, FORMULAS * 6, name="k\x1b[2J", call="hipMalloc\x1b[2J")
    result = ridge.run("analyze", "-p", ".", *view, *BY_MARKER, cwd=tmp_path)
    assert "\\x1b" in result.stdout
    assert not re.search("[\x1b\x9b]", result.stdout + result.stderr)


def test_what_is_left_of_markers(ridge, tmp_path):
    write_trace(tmp_path, [*PRIVATE, *HARMLESS])
    markers = ridge.workload(tmp_path, "--anonymize")["timeline"]["markers"]
    assert sorted(marker["name"] for marker in markers) == sorted([*PRIVATE.values(), *HARMLESS])


@pytest.fixture(scope="module")
def private(ridge, tmp_path_factory):
    """The arguments for two workloads, which between them have private text wherever any can be."""
    folder = tmp_path_factory.mktemp("private")
    trace = write_trace(
        folder / "secret-trace", [*PRIVATE] * 3, name="jit:/secret/k", call="hipMalloc /secret/x"
    )
    counted = folder / "secret-counters"
    convert = ["--output-format", "workload", "-o", counted]
    ridge.ok("analyze", "-p", REPOSITORY / "examples/workloads/vcopy/H100", *convert)
    source = sample("normal", (2, 8))
    Numerics(ridge, folder).passes(
        source=source,
        packed=E4M3.encode(source),
        format="fp8-e4m3-ocp",
        name="of/secret",
        path=counted,
    )
    (folder / "team.yaml").write_text(
        "rules: [{name: team.a, when: 1, remedy: See https://secret/wiki, evidence: In /secret/a}]"
    )
    return {
        "trace": ["-p", trace, *BY_MARKER],
        "counters": ["-p", counted, "--catalog", folder / "team.yaml"],
    }


@pytest.mark.parametrize(
    ("workload", "form", "flags"),
    [
        *[("trace", form, []) for form in ["txt", "json", "csv", "html", "db"]],
        ("trace", "txt", ["-b", "timeline"]),
        ("trace", "txt", ["--list-stats"]),
        *[("counters", form, []) for form in ["txt", "json", "csv", "svg", "html", "db"]],
    ],
)
def test_anonymize_leaves_no_secret(ridge, tmp_path, private, workload, form, flags):
    arguments = [*private[workload], *flags]
    assert re.search(SECRETS, output_of(ridge, tmp_path, form, *arguments))
    assert not re.findall(SECRETS, output_of(ridge, tmp_path, form, *arguments, "--anonymize"))


def test_anonymize_covers_the_specs(ridge, tmp_path):
    write_workload(tmp_path, [dispatch()], hostname="node-of-alice", command="./secret --key")
    assert "alice" in ridge.ok("analyze", "-p", tmp_path, "--specs")
    specs = ridge.ok("analyze", "-p", tmp_path, "--specs", "--anonymize")
    assert "gfx942" in specs and not re.search("alice|secret", specs)


def test_the_server_answers_with_no_secret(ridge, private):
    with serving(ridge, *private["trace"], "--anonymize", "--random-port") as server:
        topics = [
            "index?",
            "kernels?workload=0",
            "export?workload=0",
            "kernels?workload=0&kernel=zz",
        ]
        answers = [server.ask(topic) for topic in topics]
    assert "model.pt" in answers[1] and "no kernel" in answers[-1]
    assert not re.findall(SECRETS, " ".join(answers))


@pytest.mark.parametrize("form", ["txt", "json", "html", "db"])
def test_the_case_of_private_markers(ridge, shared, tmp_path, form):
    arguments = ["-p", shared / "cases/anonymize-markers", *BY_MARKER, "-b", "timeline", 2]
    assert "user1" in output_of(ridge, tmp_path, form, *arguments)
    text = output_of(ridge, tmp_path, form, *arguments, "--anonymize")
    assert not re.findall("user1|/home|secret|patients|private", text)
