"""`ridge profile` counts the kernels of CUDA graphs, on the stand-in NVIDIA GPU."""

import pytest
from nvidia_profiling import BYTES_PER_UNIT, open_machine

NODES = "launch first 1000 256 1 work 2 launch second 1000 256 1"
UNITS = 256_000


@pytest.fixture
def machine(ridge, tmp_path):
    return open_machine(ridge, tmp_path)


def run(machine, steps, **keywords):
    """Gives what the program printed, and the workload."""
    result = machine.steps(f"{steps} result", **keywords)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines(), machine.workload()


@pytest.mark.parametrize("options", [(), ("--iteration-multiplexing",), ("--dispatch", "30")])
def test_each_node_is_counted_and_does_its_work_once(machine, options):
    printed, workload = run(machine, f"capture {NODES} end graph 40", options=options)
    assert printed[0] == f"result {40 * 3 * UNITS}"
    for name, units in [("first", UNITS), ("second", 2 * UNITS)]:
        assert workload.value(name, "memory.read_bytes") == units * BYTES_PER_UNIT
        assert workload.kernels[name]["dispatches"] == 40
        assert workload.kernels[name]["duration_ns"]["median"] == units
    assert "graph_not_counted" not in workload.notes


def test_nodes_keep_their_order(machine):
    _, workload = run(machine, f"capture {NODES} end graph 2")
    assert "graph_not_counted" not in workload.notes
    names = [next(iter(machine.workload("-d", str(number)).kernels)) for number in range(4)]
    assert names == ["first", "second"] * 2


def test_a_driver_that_ignores_the_decoy_does_the_work_once(machine):
    printed, workload = run(machine, f"capture {NODES} end graph 5", STAND_IN_DEAF="1")
    assert printed[0] == f"result {5 * 3 * UNITS}"
    assert "second, first" in workload.notes["graph_not_counted"]


def test_a_graph_with_a_node_of_the_host_is_only_timed(machine):
    printed, workload = run(machine, f"capture {NODES} callback end graph 2")
    assert printed[:3] == ["called", "called", f"result {2 * 3 * UNITS}"]
    assert workload.kernels["second"]["duration_ns"]["total"] == 2 * 2 * UNITS
    assert "second, first" in workload.notes["graph_not_counted"]


def test_a_graph_that_was_changed_runs_as_it_is_now(machine):
    printed, _ = run(machine, f"capture {NODES} end graph 2 disable graph 3")
    assert printed[0] == f"result {(2 * 3 + 3) * UNITS}"


def test_a_node_that_fails_alone_fails_its_launch_and_later_ones_are_left_alone(machine):
    failing = {"STAND_IN_FAILS": "cuLaunchKernelEx"}
    printed, workload = run(machine, f"capture {NODES} end graph 5", **failing)
    assert printed[:2] == ["failed", f"result {4 * 3 * UNITS}"]
    assert "results may be wrong" in workload.notes["collection_failed"]


def test_a_graph_with_a_collective_is_only_timed(machine):
    _, workload = run(machine, f"capture {NODES} launch ncclDevKernel 1 32 1 end graph 3")
    assert "second, first" in workload.notes["graph_not_counted"]


def test_a_graph_of_a_few_short_kernels_of_a_library_is_unrolled_until_they_are_counted(machine):
    _, workload = run(
        machine, "launch own 9000 256 20 capture launch nvjet_ 100 256 1 end graph 99"
    )
    assert workload.value("nvjet_", "memory.read_bytes") == 25_600 * BYTES_PER_UNIT
