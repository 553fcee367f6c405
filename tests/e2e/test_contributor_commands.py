"""The commands of contributors' pages. Benchmarks run at a tiny size, and no time is judged."""

import gzip
import json
import re
import subprocess
import sys
import tomllib

import pytest
from amd_machine import write_program
from amd_profiling import Bench
from database_servers import PASSWORD, postgres_server
from documented_commands import CONTRIBUTOR_PAGES, SH_BLOCK, Shell, commands_of, name_of
from model_kernel import Kernel
from pytorch_traces import small_model
from support import REPOSITORY
from synthetic import write_workload

# These are added to the command of each script, and override what it says.
TINY = {
    "bench/run.py": "--sizes large --shrink 2500 --runs 1 --scratch inputs --programs {programs}",
    "bench/database.py": "--shrink 2500 --imports 1 --programs {programs}",
    "bench/numerics.py": "--rows 8 --side 64 --ridge {programs}/ridge",
    "bench/pytorch_trace.py": "--megabytes 0.1 --runs 1 --ridge {programs}/ridge",
    "bench/score_pairs.py": "--ridge {programs}/ridge",
    "bench/thread_trace.py": "--megabytes 2 --runs 1 --ridge {programs}/ridge",
    "bench/tui_latency.py": "--ridge {programs}/ridge",
}
# test_zoo.py types those of the zoo, and holds that page to their output.
COMMANDS = [
    pytest.param(command, id=f"{page.stem}-{number}")
    for page in CONTRIBUTOR_PAGES
    if page.name != "zoo.md"
    for number, command in enumerate(commands_of(page))
]
SPAN = re.compile(r"`([^`]+)`")


def write_published_recordings(folder):
    """Each kernel of the work set is synthetic here, and has no recommendation."""
    pairs = tomllib.loads((REPOSITORY / "bench/published_pairs/work.toml").read_text())["pair"]
    names = [re.sub(r"\W", "_", pair["id"]) for pair in pairs]
    for kind, side, ns in [
        ("profile", "before", 2e5),
        ("before", "before", 2e5),
        ("after", "after", 1e5),
    ]:
        rows = [row for name in names for row in Kernel(ns=ns).dispatches(f"{name}_{side}::k()")]
        write_workload(folder / f"work.{kind}", rows)
    (folder / "work.ncu.csv").touch()


@pytest.fixture(scope="module")
def shell(ridge, tmp_path_factory):
    """Has the inputs that the pages name. Ridge's own link stands in for rocprof-compute."""
    shell = Shell(Bench(ridge, tmp_path_factory.mktemp("contributor")))
    (shell.folder / "bench").symlink_to(REPOSITORY / "bench")
    write_program(shell.bin / "python3", f'#!/bin/sh\nexec {sys.executable} "$@"')
    for name in ("VCOPY_MI200", "BEFORE", "AFTER"):
        generate = [ridge.binary.parent / "generate_workload", shell.folder / name]
        subprocess.run([*generate, "--layout=wide", "--dispatches=3", "--kernels=2"], check=True)
    trace = small_model().save(shell.folder / "trace.json")
    (shell.folder / "TRACE.json.gz").write_bytes(gzip.compress(trace.read_bytes()))
    write_published_recordings(shell.folder / "RECORDINGS")
    with postgres_server(ridge) as server:
        shell.env |= dict.fromkeys(["PGPASSWORD", "RIDGE_DATABASE_PASSWORD"], PASSWORD)
        shell.env["RIDGE_DATABASE"] = server.address[0]
        yield shell


@pytest.mark.parametrize("command", COMMANDS)
def test_command_runs_and_prints_figures(ridge, shell, command):
    if script := re.search(r"bench/\w+\.py", command):
        assert script[0] in TINY, "add the flags that make it tiny, or mark its block"
        command = f"{command.split(' #')[0]} {TINY[script[0]].format(programs=ridge.binary.parent)}"
    assert re.search(r"\d", shell.type(command).stdout)


def spans_of(page):
    """The code within sentences and tables."""
    text = re.sub(r"(?s)```.*?```", "", page.read_text())
    return [" ".join(span.split()) for span in SPAN.findall(text)]


@pytest.mark.parametrize("page", CONTRIBUTOR_PAGES, ids=name_of)
def test_no_benchmark_escapes_in_a_sentence(page):
    assert [span for span in spans_of(page) if re.match(r"python3? |bench/\S+ ", span)] == []


@pytest.mark.parametrize("page", CONTRIBUTOR_PAGES, ids=name_of)
def test_what_is_not_typed_names_what_exists(ridge, page):
    blocks = [text for _, text, _ in SH_BLOCK.findall(page.read_text())]
    lines = [line.partition("#")[0] for text in blocks for line in text.splitlines()]
    targets = re.search(r"\.PHONY:(.*)", (REPOSITORY / "Makefile").read_text())[1].split()
    packages = [REPOSITORY / "web/package.json", *REPOSITORY.glob("integrations/*/package.json")]
    scripts = {name for path in packages for name in json.loads(path.read_text())["scripts"]}
    for command in lines + spans_of(page):
        assert set(re.findall(r"\bmake (\w+)", command)) <= set(targets), command
        assert set(re.findall(r"\bnpm (?:run |(?=test))(\w+)", command)) <= scripts, command
        for path in re.findall(r"(?<!\S)(?:bench|gpu|scripts|tests)/[\w./-]+", command):
            assert (REPOSITORY / path).exists(), command
        if command.startswith("ridge "):
            flags = set(re.findall(r"--[\w-]+", ridge.ok(command.split()[1], "--help")))
            assert set(re.findall(r"--[\w-]+", command)) <= flags, command
