"""Inputs that are large enough for threads to share. The `threads` preset looks for races here."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import traced_run
from nvidia_profiling import open_machine
from support import value
from synthetic import dispatch, write_passes, write_workload
from test_web import BEFORE, serving

# The readers cut a file into blocks of 256 KiB, and each of these files has several.
DISPATCHES = 3000
NAMES = [letter * 200 for letter in "abc"]


def dispatches():
    return [
        dispatch(NAMES[n % 3], TCC_HIT_sum=n, TCC_MISS_sum=DISPATCHES) for n in range(DISPATCHES)
    ]


@pytest.mark.parametrize(
    "write",
    [
        lambda folder: write_workload(folder, dispatches()),
        lambda folder: write_passes(folder, [dispatches(), dispatches()], ".csv.gz"),
    ],
    ids=["wide", "long"],
)
def test_counters_are_read_written_and_added_up(ridge, tmp_path, write):
    stored = tmp_path / "stored"
    ridge.ok("analyze", "-p", write(tmp_path / "in"), "--output-format", "workload", "-o", stored)
    for kernel in ridge.workload(stored)["kernels"]:
        hits = range(NAMES.index(kernel["name"]), DISPATCHES, 3)
        assert kernel["dispatches"] == len(hits)
        assert value(kernel, "l2.hits") == sum(hits) / len(hits)


@pytest.mark.parametrize("format", ["csv", "json", "perfetto", "rocpd"])
def test_traces_are_read(ridge, tmp_path, format):
    events = []
    for n in range(1, DISPATCHES + 1):
        events.append(traced_run.Event(traced_run.HIP, "hipLaunchKernel", n, 100 * n, 100 * n + 9))
        events.append(traced_run.kernel(traced_run.SCALE, n, 100 * n + 10, 100 * n + 40, n))
    path = getattr(traced_run, f"write_{format}")(tmp_path, traced_run.Process(tuple(events)))
    workload = ridge.workload(path)
    assert workload["kernels"][0]["duration_ns"]["total"] == 30 * DISPATCHES
    assert workload["timeline"]["gpu_busy_percent"] == pytest.approx(30, rel=1e-3)


def test_a_fault_in_a_late_block_ends_all_threads(ridge, tmp_path):
    path = traced_run.save_json(tmp_path / "results.json", {"padding": [0] * 500_000})
    path.write_text(path.read_text() + "?" * 2_000_000)
    assert "extra data" in ridge.fails(3, "analyze", "-p", path)


def test_the_server_answers_several_questions_at_once(ridge):
    questions = ["index?", *(f"export?workload=0&kernel={n}" for n in range(3))]
    with serving(ridge, "-p", BEFORE, "--random-port") as server, ThreadPoolExecutor(4) as pool:
        together = list(pool.map(server.ask, questions))
        assert together == [server.ask(question) for question in questions]
    assert len(set(together)) == len(questions)


def test_the_collector_flushes_while_the_program_launches(ridge, tmp_path):
    machine = open_machine(ridge, tmp_path)
    # The pause outlasts the idle time after which the collector's own thread frees the counters.
    steps = ["loop", "2", "launch", "k", "4", "64", "200", "shell", "sleep 0.6", "end"]
    result = machine.profile(machine.program, *steps)
    assert result.returncode == 0, result.stderr
    assert machine.workload().kernels["k"]["dispatches"] == 400
