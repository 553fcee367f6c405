"""`ridge profile` and its injected library, on the stand-in GPU of tests/stand_ins."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx
from support import REPOSITORY, metric, notes

EXAMPLE = REPOSITORY / "examples/workloads/vcopy"

# The stand-in GPU's answers, from tests/stand_ins/gpu.h. A launch takes 1 ns for each thread.
BYTES_PER_THREAD = 8
COUNTING_NS = 1000


class Machine:
    """A working folder, on a machine that has the stand-in GPU."""

    def __init__(self, ridge, folder, stand_ins):
        self.ridge = ridge
        self.folder = folder
        self.program = str(stand_ins / "gpu_program")
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        self.env = {"LD_LIBRARY_PATH": str(stand_ins), "TMPDIR": str(self.scratch)}

    def profile(self, *command, options=("-n", "run"), **env):
        args = ["profile", *options, "--", *command]
        return self.ridge.run(*args, cwd=self.folder, env=self.env | env)

    def steps(self, steps, **keywords):
        return self.profile(self.program, *steps.split(), **keywords)

    def record(self, steps, **keywords):
        result = self.steps(steps, **keywords)
        assert result.returncode == 0, result.stderr
        return self.workload()

    def workload(self, *selection):
        return Workload(self.ridge, self.folder / "workloads" / "run", *selection)

    def assert_refused(self, result, message, status=3):
        assert result.returncode == status
        assert message in result.stderr.splitlines()[-1]
        assert not (self.folder / "workloads").exists()
        assert not any(self.scratch.iterdir())


class Workload:
    def __init__(self, ridge, folder, *selection):
        workload = ridge.workload(folder, *selection)
        self.device = workload["device"]
        self.notes = notes(workload)
        self.kernels = {kernel["name"]: kernel for kernel in workload["kernels"]}

    def metric(self, kernel, key):
        return metric(self.kernels[kernel], key)

    def value(self, kernel, key):
        return self.metric(kernel, key)["value"]


@pytest.fixture
def machine(ridge, tmp_path):
    stand_ins = ridge.binary.parents[1] / "stand_ins"
    if not (stand_ins / "gpu_program").exists():
        pytest.skip("the NVIDIA collector is not built")
    return Machine(ridge, tmp_path, stand_ins)


def test_the_example_recording_has_the_known_answer(ridge):
    elements = 33_554_432
    workload = Workload(ridge, EXAMPLE)
    (name,) = workload.kernels
    assert workload.value(name, "memory.read_bytes") == approx(8 * elements, rel=0.02)
    assert workload.value(name, "memory.write_bytes") == approx(8 * elements, rel=0.02)
    assert workload.value(name, "wave.count") == elements / 32
    assert workload.value(name, "lds.bandwidth") == 0
    assert workload.metric(name, "memory.bandwidth")["peak"] == approx(3352, abs=1)
    assert workload.notes == {}


def test_writes_a_workload_and_shows_its_analysis(machine):
    result = machine.steps("launch _Z4copyPd 1000 256 1")
    assert result.returncode == 0, result.stderr
    assert "copy" in result.stdout
    assert (machine.folder / "workloads/run/H100/sysinfo.csv").exists()
    assert not any(machine.scratch.iterdir())

    workload = machine.workload()
    assert workload.device.items() >= {"arch": "sm_90", "model": "H100"}.items()
    assert workload.device["compute_units"] == 132
    expected = {
        "memory.read_bytes": 256_000 * BYTES_PER_THREAD,
        "launch.grid_size": 256_000,
        "launch.workgroup_size": 256,
        "launch.vgprs": 16,
        "launch.scratch_bytes": 48,
    }
    assert {key: workload.value("copy(double*)", key) for key in expected} == expected
    assert workload.metric("copy(double*)", "memory.bandwidth")["peak"] == approx(2619 * 1.28)


def test_collects_only_the_metrics_asked_for(machine):
    options = ("-n", "run", "-b", "memory.read_bytes", "-b", "cu.utilization")
    workload = machine.record("launch f 1000 256 1", options=options)
    assert workload.value("f", "memory.read_bytes") == 256_000 * BYTES_PER_THREAD
    assert workload.metric("f", "l2.hit_rate")["missing"] == "not collected"


def test_times_every_launch_and_replays_two(machine):
    kernel = machine.record("launch f 1000 256 100").kernels["f"]
    assert kernel["dispatches"] == 100
    assert kernel["duration_ns"]["median"] == 256_000
    assert kernel["duration_ns"]["total"] == 100 * 256_000 + 2 * COUNTING_NS


def test_counters_go_to_the_launch_that_they_came_from(machine):
    machine.record("launch f 100 256 3 launch g 200 256 1 launch f 300 256 1")
    for dispatch, name, blocks in [(0, "f", 100), (3, "g", 200), (4, "f", 300)]:
        workload = machine.workload("-d", str(dispatch))
        assert workload.value(name, "memory.read_bytes") == blocks * 256 * BYTES_PER_THREAD
    assert machine.workload("-d", "1").value("f", "memory.read_bytes") is None


def test_ever_new_shapes_have_a_bounded_cost(machine):
    sizes = range(1, 101)
    kernel = machine.record(" ".join(f"launch f {blocks} 32 1" for blocks in sizes)).kernels["f"]
    assert kernel["duration_ns"]["total"] == 32 * sum(sizes) + 24 * COUNTING_NS


def test_says_when_replay_disturbs_a_short_kernel(machine):
    workload = machine.record("launch short 1 32 1 launch long 1000 256 1")
    assert "1 kernel " in workload.notes["replay_overhead"]


def test_graphs_and_collectives_are_timed_and_named_as_uncounted(machine):
    workload = machine.record("graph node 5 launch ncclAllReduce 4 32 2 launch after 1 32 1")
    assert workload.kernels["node"]["duration_ns"]["total"] == 5 * 32
    assert workload.kernels["ncclAllReduce"]["duration_ns"]["total"] == 2 * 4 * 32
    assert workload.value("node", "memory.read_bytes") is None
    assert "node" in workload.notes["graph_not_counted"]
    assert "ncclAllReduce" in workload.notes["kernel_not_counted"]
    assert workload.value("after", "wave.count") == 1


def test_a_rejected_launch_does_not_disturb_the_next(machine):
    workload = machine.record("launch rejected 1 4096 1 launch f 2 32 1")
    assert list(workload.kernels) == ["f"]
    assert workload.value("f", "wave.count") == 2


def test_child_processes_are_kept_apart(machine):
    script = '"$0" launch f 1 32 3 & "$0" launch g 2 32 1 launch f 1 32 4; wait'
    assert machine.profile("sh", "-c", script, machine.program).returncode == 0
    workload = machine.workload()
    assert {name: k["dispatches"] for name, k in workload.kernels.items()} == {"f": 7, "g": 1}
    assert workload.value("f", "wave.count") == 1
    assert workload.value("g", "wave.count") == 2


def test_a_process_that_skips_exit_keeps_what_was_counted(machine):
    workload = machine.record("launch f 1 32 10 quit")
    assert workload.kernels["f"]["dispatches"] == 8
    assert "process_cut_short" in workload.notes


def test_a_counter_that_the_chip_lacks_costs_only_its_metrics(machine):
    workload = machine.record("launch f 1 32 1", STAND_IN_LACKS="dram__bytes_read.sum")
    assert workload.value("f", "memory.read_bytes") is None
    assert workload.value("f", "wave.count") == 1
    assert "dram__bytes_read.sum" in workload.notes["counter_unavailable"]


@pytest.mark.parametrize(
    ("product", "model"),
    [("NVIDIA A100-SXM4-80GB", "A100"), ("NVIDIA GeForce RTX 3090", "RTX3090"), ("Tesla T4", "T4")],
)
def test_an_unlisted_gpu_is_profiled_under_its_model(machine, product, model):
    workload = machine.record("launch f 1 32 1", STAND_IN_GPUS=product)
    assert (machine.folder / "workloads" / "run" / model).is_dir()
    assert workload.value("f", "memory.read_bytes") == 32 * BYTES_PER_THREAD


def test_arguments_and_output_pass_unchanged(machine):
    arguments = ["two words", "", "$HOME", "*", "a;b", "'", "--", "-n", "--help", "[a,b]"]
    script = (
        "import json, os, sys; print(json.dumps(sys.argv[2:]), flush=True);"
        "os.execv(sys.argv[1], [sys.argv[1], 'launch', 'f', '1', '32', '1'])"
    )
    result = machine.profile(sys.executable, "-c", script, machine.program, *arguments)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[0]) == arguments


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["./absent"], "cannot run ./absent: No such file or directory"),
        (["sh", "-c", "exit 7"], "sh failed with status 7"),
        (["sh", "-c", "kill -KILL $$"], "sh was killed by signal 9"),
        (["true"], "true launched no kernel"),
    ],
)
def test_a_program_that_cannot_be_measured(machine, command, message):
    machine.assert_refused(machine.profile(*command), message)


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"STAND_IN_DENIED": "1"}, "NVreg_RestrictProfilingToAdminUsers=0"),
        ({"STAND_IN_GPUS": ""}, "the NVIDIA driver sees none"),
        ({"STAND_IN_GPUS": "NVIDIA H100,NVIDIA A100"}, "Set CUDA_VISIBLE_DEVICES"),
    ],
)
def test_a_machine_that_cannot_measure(machine, env, message):
    machine.assert_refused(machine.steps("launch f 1 32 1", **env), message)


def test_without_a_gpu_the_program_is_not_run(ridge, tmp_path):
    args = ["profile", "-n", "run", "--", "touch", "ran"]
    result = ridge.run(*args, cwd=tmp_path, env={"CUDA_VISIBLE_DEVICES": ""})
    assert result.returncode == 3
    assert "GPU" in result.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["", "..", "a/b", ".hidden"])
def test_the_name_must_be_a_plain_folder_name(machine, name):
    machine.assert_refused(machine.profile("true", options=("-n", name)), "name", status=2)


def test_only_a_successful_run_with_overwrite_replaces_a_workload(machine):
    overwrite = ("-n", "run", "--overwrite")
    machine.record("launch old 1 32 1")

    refused = machine.profile("touch", "ran")
    assert refused.returncode == 2
    assert "--overwrite" in refused.stderr
    assert not (machine.folder / "ran").exists()

    assert machine.profile("false", options=overwrite).returncode == 3
    assert list(machine.workload().kernels) == ["old"]
    assert list(machine.record("launch new 1 32 1", options=overwrite).kernels) == ["new"]


def test_termination_ends_the_program_and_leaves_nothing(machine):
    command = ["profile", "-n", "run", "--", "sh", "-c", "echo $$; exec sleep 60"]
    with subprocess.Popen(
        [machine.ridge.binary, *command],
        cwd=machine.folder,
        env=os.environ | machine.env,
        stdout=subprocess.PIPE,
    ) as process:
        program = int(process.stdout.readline())
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=10) == 130
    assert not Path(f"/proc/{program}").exists()
    assert list(machine.folder.iterdir()) == [machine.scratch]
    assert not any(machine.scratch.iterdir())
