"""`ridge trace` on the stand-in NVIDIA GPU, and traces that it recorded on an H100."""

import pytest
from nvidia_profiling import CALL_NS, Workload, open_machine
from support import REPOSITORY


@pytest.fixture
def machine(ridge, tmp_path):
    return open_machine(ridge, tmp_path)


def test_records_kernels_copies_calls_and_ranges(machine):
    steps = "copy 5000 loop 40 range step launch f 1 32 1 wait end end"
    workload = machine.record(steps, verb=("trace",))
    (gpu,) = workload.timeline["gpus"]
    assert (gpu["kernel_ns"], gpu["copy_ns"]) == (40 * 32, 5000)
    assert gpu["launch_latency_ns"]["median"] == CALL_NS
    assert (gpu["gaps"][0]["call"], gpu["gaps"][0]["marker"]) == ("cuStreamSynchronize", "step")
    assert not workload.has_value("f", "memory.read_bytes")


@pytest.mark.parametrize("depth", [0, 300])
def test_plain_and_coloured_ranges_share_one_stack(machine, depth):
    inner = (
        "range a coloured-range b range c launch f 1 32 1 end launch g 1 32 1 end launch h 1 32 1"
    )
    machine.record(f"{'range outer ' * depth}{inner} end launch i 1 32 1", verb=("trace",))
    grouped = machine.ridge.workload(machine.folder / "workloads/run", "--group-by", "marker")
    markers = {kernel["name"]: kernel.get("marker") for kernel in grouped["kernels"]}
    assert markers == {"f": "c", "g": "b", "h": "a", "i": "outer" if depth else None}


def test_a_graph_and_a_child_process_are_traced(machine):
    script = '"$0" capture launch node 1 32 1 end graph 5; "$0" launch f 2 32 3'
    assert machine.profile("sh", "-c", script, machine.program, verb=("trace",)).returncode == 0
    workload = machine.workload()
    assert {name: k["dispatches"] for name, k in workload.kernels.items()} == {"node": 5, "f": 3}
    assert workload.timeline["gpus"][0]["stream_count"] == 2


def test_tracing_needs_no_permission_to_count(machine):
    assert "f" in machine.record("launch f 1 32 1", verb=("trace",), STAND_IN_DENIED="1").kernels


def test_a_run_that_counts_gives_no_timeline(machine):
    assert machine.record("loop 40 launch f 1 32 1 wait end").timeline is None


def test_counters_join_the_timeline_of_a_run_of_its_own(machine):
    steps = "range warm launch f 1 32 3 end range step launch g 100 256 2 launch f 9 32 1 end"
    workload = machine.record(steps, options=("--timeline",))
    assert workload.timeline["gpus"][0]["kernel_ns"] == 3 * 32 + 2 * 25_600 + 9 * 32
    assert workload.value("g", "wave.count") == 800
    # The stand-in's trace has two more registers, and no local memory.
    assert workload.value("g", "launch.vgprs") == 30
    assert workload.value("g", "launch.scratch_bytes") == 48
    assert machine.workload("-d", "5").value("f", "wave.count") == 9


@pytest.mark.parametrize(
    ("way", "dispatches", "classification"),
    [("each", 40 * 128, "host_bound"), ("batched", 40, "gpu_bound")],
)
def test_only_the_program_that_waits_for_small_launches_is_host_bound(
    ridge, way, dispatches, classification
):
    """examples/launches, traced on an H100."""
    workload = Workload(ridge, REPOSITORY / f"examples/workloads/launches-{way}")
    assert workload.kernels["increment(float*)"]["dispatches"] == dispatches
    assert workload.timeline["classification"] == classification
    if classification == "host_bound":
        assert workload.timeline["findings"][0]["call"] == "cudaDeviceSynchronize"
        assert workload.timeline["gpus"][0]["launch_latency_ns"]["launches"] > 5000
