"""`ridge profile` and its injected library, on the stand-in GPU of tests/stand_ins."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from nvidia_profiling import BYTES_PER_UNIT, Workload, open_machine
from pytest import approx
from support import REPOSITORY

EXAMPLE = REPOSITORY / "examples/workloads/vcopy"


@pytest.fixture
def machine(ridge, tmp_path):
    return open_machine(ridge, tmp_path)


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


def test_the_transformer_recording_has_the_known_answers(ridge):
    tokens, width = 16 * 1024, 1024
    workload = Workload(ridge, EXAMPLE.with_name("transformer"))
    # The first was replayed and the second rotated. Tiles of 192 round a side up.
    (projection,) = (name for name in workload.kernels if "192x192" in name)
    flops = workload.value(projection, "matrix.bf16_flops")
    assert flops == approx(2 * tokens * width * 3 * width, rel=0.02)
    (conversion,) = (name for name in workload.kernels if "convert_dq" in name)
    assert workload.kernels[conversion]["counted"]["method"] == "rotation"
    assert workload.value(conversion, "memory.read_bytes") == approx(4 * tokens * width, rel=0.05)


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
        "memory.read_bytes": 256_000 * BYTES_PER_UNIT,
        "launch.grid_size": 256_000,
        "launch.workgroup_size": 256,
        "launch.vgprs": 30,
        "launch.scratch_bytes": 48,
    }
    assert {key: workload.value("copy(double*)", key) for key in expected} == expected
    assert workload.metric("copy(double*)", "memory.bandwidth")["peak"] == approx(2619 * 1.28)


def test_collects_only_the_metrics_asked_for(machine):
    options = ("-b", "memory.read_bytes", "-b", "cu.utilization")
    workload = machine.record("launch f 1000 256 1", options=options)
    assert workload.value("f", "memory.read_bytes") == 256_000 * BYTES_PER_UNIT
    assert workload.metric("f", "l2.hit_rate")["missing"] == "not collected"


def test_graphs_with_callbacks_and_collectives_are_timed_and_named_as_uncounted(machine):
    graph = "capture launch node 1 32 1 callback end graph 5"
    workload = machine.record(f"{graph} launch ncclDevKernel 4 32 2 launch after 1 32 1")
    assert workload.kernels["node"]["duration_ns"]["total"] == 5 * 32
    assert workload.kernels["ncclDevKernel"]["duration_ns"]["total"] == 2 * 4 * 32
    assert workload.value("node", "memory.read_bytes") is None
    assert "node" in workload.notes["graph_not_counted"]
    assert "ncclDevKernel" in workload.notes["kernel_not_counted"]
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


def test_a_parent_hands_the_counters_to_the_child_that_it_waits_for(machine):
    child = f"{machine.program} launch child 2 32 1"
    steps = shlex.split(f"launch before 1 32 1 shell '{child}' launch after 3 32 1")
    assert machine.profile(machine.program, *steps).returncode == 0
    workload = machine.workload()
    waves = {name: workload.value(name, "wave.count") for name in workload.kernels}
    assert waves == {"before": 1, "child": 2, "after": 3}


def test_a_process_that_skips_exit_keeps_what_was_counted(machine):
    workload = machine.record("launch f 1 32 10 quit")
    assert workload.value("f", "wave.count") == 1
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
    assert workload.value("f", "memory.read_bytes") == 32 * BYTES_PER_UNIT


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
    machine.assert_refused(machine.profile("true", name=name), "name", status=2)


def test_only_a_successful_run_with_overwrite_replaces_a_workload(machine):
    overwrite = ("--overwrite",)
    machine.record("launch old 1 32 1")

    refused = machine.profile("touch", "ran")
    assert refused.returncode == 2
    assert "--overwrite" in refused.stderr
    assert not (machine.folder / "ran").exists()

    assert machine.profile("false", options=overwrite).returncode == 3
    assert list(machine.workload().kernels) == ["old"]
    assert list(machine.record("launch new 1 32 1", options=overwrite).kernels) == ["new"]


def test_termination_ends_the_program_and_leaves_nothing(machine):
    command = ["profile", "--no-roof", "-n", "run", "--", "sh", "-c", "echo $$; exec sleep 60"]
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
