"""A program that fails, is interrupted or is killed keeps what was measured, on both vendors."""

import os
import signal

import pytest
from amd_profiling import Bench, kernel_dispatch
from background import INTERRUPTS, as_in_a_terminal, finish, hidden_in, started
from nvidia_profiling import BYTES_PER_UNIT, open_machine
from pytest import approx
from support import REPOSITORY, notes, value

VERBS = [("profile", "--no-roof"), ("trace",)]
ONE_PASS = ("-b", "l2.hit_rate")
HITS = {"TCC_HIT": 300, "TCC_MISS": 100}
WORDS = {signal.SIGINT: "Ctrl-C", signal.SIGTERM: "signal 15", signal.SIGHUP: "signal 1 "}
SENDERS = {"group": os.killpg, "ridge": os.kill}


@pytest.fixture
def machine(ridge, tmp_path):
    return open_machine(ridge, tmp_path)


@pytest.fixture
def bench(ridge, tmp_path):
    return Bench(ridge, tmp_path, "MI210")


def interrupted(place, arguments, number, send=os.killpg, **options):
    """Sends the signal once the program has printed a line."""
    with started(place.ridge, *arguments, cwd=place.folder, env=place.env, **options) as process:
        assert process.stdout.readline() == "paused\n"
        send(process.pid, number)
        return finish(process)


def assert_kept(place, result, words, dispatches):
    """Returns the analysis of the one workload, whose longest kernel is `copy`."""
    assert result.returncode == 3, result.stderr
    (folder,) = place.folder.glob("workloads/*/*")
    message = result.stderr.splitlines()[-1]
    assert words in message
    assert f"is in {folder.relative_to(place.folder)}" in message
    screen = place.ridge.ok("analyze", "-p", folder.relative_to(place.folder), cwd=place.folder)
    assert result.stdout.splitlines()[0] == screen.splitlines()[0]
    assert "copy" in result.stdout
    workload = place.ridge.workload(folder)
    assert words in notes(workload)["program_stopped"]
    assert workload["kernels"][0]["dispatches"] == dispatches
    assert hidden_in(place.folder) == []
    assert list(place.scratch.iterdir()) == []
    return workload


@pytest.mark.parametrize(
    ("name", "words", "steps"), [("raised", "status 1", 40), ("interrupted", "Ctrl-C", 53)]
)
def test_pytorch_programs_that_were_stopped_on_an_h100(ridge, name, words, steps):
    """The second had finished 52 steps, and was waiting for the next."""
    workload = ridge.workload(REPOSITORY / "tests/recordings/stopped" / name)
    assert words in notes(workload)["program_stopped"]
    # Each step has two products forward and three backward, all of one size. Tiles round it up.
    products = [k for k in workload["kernels"] if k["name"].startswith("nvjet")]
    assert sum(k["dispatches"] for k in products) == 5 * steps
    for kernel in products:
        assert value(kernel, "matrix.bf16_flops") == approx(2 * 16384 * 4096 * 8192, rel=0.05)


@pytest.mark.parametrize("verb", VERBS)
def test_nvidia_keeps_a_program_that_fails(machine, verb):
    result = machine.profile(
        "sh", "-c", '"$0" launch copy 10 32 50; exit 7', machine.program, verb=verb
    )
    assert_kept(machine, result, "failed with status 7", 50)


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("number", [signal.SIGABRT, signal.SIGSEGV])
def test_nvidia_keeps_every_dispatch_of_a_program_that_crashes(machine, verb, number):
    # A sanitizer would take the crash for a finding.
    options = f"{os.environ['ASAN_OPTIONS']}:handle_segv=0"
    result = machine.steps(f"launch copy 10 32 50 raise {number}", verb=verb, ASAN_OPTIONS=options)
    workload = assert_kept(machine, result, f"killed by signal {number}", 50)
    if verb == ("trace",):
        assert workload["timeline"] is not None
    else:
        assert value(workload["kernels"][0], "memory.read_bytes") == 320 * BYTES_PER_UNIT


@pytest.mark.parametrize("verb", VERBS)
def test_nvidia_has_its_records_on_disk_before_a_kill(machine, verb):
    # This graph's kernel is not counted, so its name comes only with a tick of the collector.
    written = "until grep -qs last $RIDGE_RECORD_FOLDER/*.records; do sleep 0.05; done"
    launches = "launch copy 10 32 50 capture launch last 1 32 1 callback end graph 1"
    steps = [*launches.split(), "shell", written]
    result = machine.profile(machine.program, *steps, "shell", "sleep 0.2", "raise", "9", verb=verb)
    assert "process_cut_short" in notes(assert_kept(machine, result, "killed by signal 9", 50))


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("number", INTERRUPTS)
@pytest.mark.parametrize("sender", SENDERS)
def test_nvidia_keeps_an_interrupted_program(machine, verb, number, sender):
    # The shell dies at once, and leaves the program to save its records.
    script = '"$0" launch copy 10 32 50 pause; true'
    command = [*verb, "-n", "it", "--", "sh", "-c", script, machine.program]
    result = interrupted(machine, command, number, SENDERS[sender])
    assert_kept(machine, result, "stopped by " + WORDS[number], 50)


def test_a_server_that_ends_well_on_ctrl_c_is_still_marked(machine):
    script = 'trap "exit 0" INT; "$0" launch copy 10 32 50 pause'
    command = ["trace", "--", "sh", "-c", script, machine.program]
    assert_kept(machine, interrupted(machine, command, signal.SIGINT), "Ctrl-C", 50)


def test_a_background_job_that_ignores_ctrl_c_is_ended_and_kept(machine):
    command = ["trace", "--", "sh", "-c", '"$0" launch copy 10 32 50 pause & wait', machine.program]
    assert_kept(machine, interrupted(machine, command, signal.SIGINT), "Ctrl-C", 50)


@pytest.mark.parametrize("sender", SENDERS)
def test_a_program_that_makes_its_own_process_group_is_interrupted(machine, sender):
    steps = ["launch", "copy", "10", "32", "50", "pause"]
    script = 'trap "touch interrupted" INT; "$0" "$@"'
    command = ["trace", "--", "timeout", "20", "sh", "-c", script, machine.program, *steps]
    result = interrupted(machine, command, signal.SIGINT, SENDERS[sender])
    assert_kept(machine, result, "Ctrl-C", 50)
    assert (machine.folder / "interrupted").exists()


def test_ctrl_c_again_and_again_does_not_cost_the_workload(machine):
    def insist(pid, number):
        os.killpg(pid, number)
        while not list(machine.folder.glob("workloads/*/*/manifest.json")):
            os.kill(pid, number)

    command = ["trace", "--", machine.program, "launch", "copy", "10", "32", "20000", "pause"]
    interrupted(machine, command, signal.SIGINT, insist)
    assert machine.ridge.kernel(machine.folder / "workloads")["dispatches"] == 20000


def test_under_nohup_a_hang_up_changes_nothing(machine):
    def as_under_nohup():
        as_in_a_terminal()
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    steps = ["launch", "copy", "10", "32", "5", "shell", "echo paused; cat"]
    command = ["trace", "--", machine.program, *steps]
    assert interrupted(machine, command, signal.SIGHUP, prepare=as_under_nohup).returncode == 0


def test_nvidia_keeps_the_passes_before_a_failed_one(machine):
    script = 'echo >> runs; "$0" launch copy 10 32 5; [ $(wc -l < runs) != 3 ]'
    result = machine.profile(
        "sh", "-c", script, machine.program, options=("--replay", "application")
    )
    assert "counters_missing" in notes(assert_kept(machine, result, "status 1", 5))
    assert (machine.folder / "runs").read_text() == "\n" * 3


def test_a_filter_does_not_discard_a_program_that_never_reached_its_kernel(machine):
    result = machine.steps("launch copy 10 32 5 raise 6", options=("-k", "later"))
    assert_kept(machine, result, "signal 6", 5)


def test_a_failed_run_goes_beside_a_whole_workload_and_replaces_a_failed_one(machine):
    def kernels(name):
        return [k["name"] for k in machine.ridge.workload(machine.folder / name)["kernels"]]

    machine.record("launch good 1 32 1")
    for name in ["bad", "worse"]:
        result = machine.steps(f"launch {name} 1 32 1 raise 6", options=("--overwrite",))
        assert result.returncode == 3
        assert result.stderr.splitlines()[-1].endswith(
            "is in workloads/run/H100-unfinished. "
            "The earlier workload is still in workloads/run/H100"
        )
        assert kernels("workloads/run/H100") == ["good"]
        assert kernels("workloads/run/H100-unfinished") == [name]
    assert list(machine.record("launch new 1 32 1", options=("--overwrite",)).kernels) == ["new"]

    for name in ["first", "second"]:
        machine.steps(f"launch {name} 1 32 1 raise 2", name="server", options=("--overwrite",))
        assert kernels("workloads/server") == [name]


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize(("end", "words"), [("exit 7", "status 7"), ("kill -ABRT $$", "signal 6")])
def test_amd_keeps_a_program_that_fails(bench, verb, end, words):
    bench.program([kernel_dispatch()] * 5, after=end)
    workload = assert_kept(bench, bench.run(*verb, "--", "./app"), words, 5)
    assert workload["kernels"][0]["duration_ns"]["total"] == 5 * 100_000
    assert ("profile_unfinished" in notes(workload)) == (verb != ("trace",))
    assert len(bench.runs) == 1


@pytest.mark.parametrize("number", INTERRUPTS)
@pytest.mark.parametrize("sender", SENDERS)
def test_amd_keeps_the_counters_of_an_interrupted_server(bench, number, sender):
    bench.program([kernel_dispatch(values=HITS)] * 5, after="echo paused; exec sleep 60")
    command = ["profile", *ONE_PASS, "--iteration-multiplexing", "--", "./app"]
    result = interrupted(bench, command, number, SENDERS[sender])
    workload = assert_kept(bench, result, "stopped by " + WORDS[number], 5)
    assert value(workload["kernels"][0], "l2.hit_rate") == 75


def test_resume_adds_counters_to_a_stopped_run_and_keeps_its_mark(bench):
    bench.program([kernel_dispatch(values=HITS)] * 5, after='[ "$RUN" != 1 ]')
    assert "--resume" in bench.attempt(*ONE_PASS).stderr.splitlines()[-1]
    workload = bench.profile(*ONE_PASS, "--resume")
    assert value(workload["kernels"][0], "l2.hit_rate") == 75
    assert "program_stopped" in notes(workload)


def test_amd_keeps_the_whole_rows_of_a_run_that_was_killed_as_it_wrote(bench):
    bench.program([kernel_dispatch(values=HITS)] * 5, after='[ "$RUN" = 1 ]')
    result = bench.attempt(*ONE_PASS, env={"STAND_IN_FAULT": "full-disk"})
    workload = assert_kept(bench, result, "status 1", 5)
    assert value(workload["kernels"][0], "l2.hit_rate") == 75
    assert "counters_undefined" not in notes(workload)


@pytest.mark.parametrize("name", ["KILL", "SEGV"])
def test_amd_keeps_the_other_processes_of_one_that_rocprofv3_could_not_save(bench, name):
    children = [
        bench.dispatches([kernel_dispatch()] * 5, "whole"),
        bench.dispatches([kernel_dispatch("killed_while_writing")], "cut"),
    ]
    before = "\n".join(f"sh -c '{line}'" for line in children)
    bench.program([kernel_dispatch("lost")], before, after=f"kill -{name} $$")
    workload = assert_kept(bench, bench.run("trace", "--", "./app"), "killed by signal", 5)
    assert len(workload["kernels"]) == 1


def test_amd_says_why_a_killed_program_left_nothing(bench):
    bench.program([kernel_dispatch()], after="kill -KILL $$")
    result = bench.run("trace", "--", "./app")
    assert (result.returncode, result.stdout) == (3, "")
    assert "signal 9" in result.stderr
    assert "rocprofv3 writes" in result.stderr
    assert not (bench.folder / "workloads").exists()
