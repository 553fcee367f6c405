"""Recordings of examples/llama on an H100."""

import json

import pytest
from pytest import approx
from support import REPOSITORY, metric

RECORDINGS = REPOSITORY / "tests/recordings/models"
TRAINING = REPOSITORY / "examples/workloads/llama"


def by_short_name(workload):
    return {kernel["short_name"]: kernel for kernel in workload["kernels"]}


def test_operators_have_the_times_that_pytorchs_profiler_gave_in_another_run(ridge):
    """bench/gpu/under_pytorch_profiler.py wrote those."""
    theirs = json.loads((RECORDINGS / "pytorch_operator_ns.json").read_text())
    ours = {one["name"]: one["gpu_ns"] for one in ridge.workload(TRAINING)["operators"]}
    assert ours.keys() == theirs.keys()
    weighty = {name: ns for name, ns in theirs.items() if ns > sum(theirs.values()) / 1000}
    assert {name: ours[name] for name in weighty} == approx(weighty, rel=0.03)


def test_kernels_counted_in_a_range_ran_the_instructions_that_ncu_counted(ridge):
    """These are the longer kernels that do one size of work."""
    theirs = json.loads((RECORDINGS / "ncu_training_instructions.json").read_text())
    kernels = by_short_name(ridge.workload(RECORDINGS / "training"))
    ours = {
        name: metric(kernels[name], "wave.instructions")["value"]
        * metric(kernels[name], "wave.count")["value"]
        for name in theirs
    }
    assert ours == approx(theirs, rel=0.001)


@pytest.mark.parametrize("folder", [TRAINING, RECORDINGS / "training"], ids=["rotated", "range"])
def test_one_gemm_on_several_sizes_has_the_flops_of_the_model(ridge, folder):
    """The gradients of the inputs of all linear layers come from one kernel and launch shape."""
    kernel = by_short_name(ridge.workload(folder))["nvjet_sm90_tst_256x128_64x4_1x2_h_bz_coopA_NNT"]
    weights = 4 * (4 * 2048 * 2048 + 3 * 2048 * 5632) + 2048 * 32000
    assert kernel["dispatches"] == 10 * (4 * 7 + 1)
    flops = metric(kernel, "matrix.bf16_flops")["value"] * kernel["dispatches"]
    assert flops == approx(10 * 2 * 8 * 1024 * weights, rel=0.01)


@pytest.mark.parametrize("name", ["decoding", "graph"])
def test_nearly_all_of_a_decoding_has_a_limit(ridge, name):
    kernels = ridge.workload(RECORDINGS / name)["kernels"]
    judged = [k for k in kernels if k["verdict"]["limit"] not in ("too_short", "undecided")]
    times = [sum(k["duration_ns"]["total"] for k in some) for some in (judged, kernels)]
    assert times[0] >= 0.95 * times[1]


def test_a_kernel_of_a_graph_reads_its_weights_once(ridge):
    head = by_short_name(ridge.workload(RECORDINGS / "graph"))[
        "nvjet_sm90_tst_256x8_64x6_2x1_v_bz_TNT"
    ]
    assert metric(head, "memory.read_bytes")["value"] == approx(2 * 2048 * 32000, rel=0.01)


def test_notes_beside_operators_are_cut_to_their_gist(ridge):
    lines = ridge.ok("analyze", "-p", TRAINING).splitlines()
    assert lines[1].startswith("! Counters were combined from several dispatches")
    assert lines[2:4] == ["! -b 0 shows this note in full.", ""]
