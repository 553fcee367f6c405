"""What fusing a module would save. A pass is one read or write of a full-sized bf16 tensor."""

import contextlib

import pytest
from pytest import approx
from pytorch_traces import BF16, ELEMENTWISE, GEMM, Trace, scalar, tensor, uses
from support import REPOSITORY

ROWS, WIDTH, INNER = 4096, 1024, 256
PASS_BYTES, PASS_US = 2 * ROWS * WIDTH, 10
X, WIDE = tensor(ROWS, WIDTH), tensor(ROWS, WIDTH, type="float")
ROW, WEIGHT, NUMBER = tensor(ROWS, 1, type="float"), tensor(WIDTH), scalar(2)

# Each call is an operator, its time in passes, and its arguments. The operators are those that
# PyTorch runs for the module. Casts and broadcasts are slower than their bytes.
UP = ("mm", 9, tensor(ROWS, INNER), tensor(INNER, WIDTH))
DOWN = ("mm", 9, X, tensor(WIDTH, INNER))
RMS_NORM = [
    ("copy_", 5, WIDE, X),
    ("pow", 4, WIDE, NUMBER),
    ("mean", 3, WIDE),
    ("rsqrt", 0.1, ROW),
    ("mul", 5, WIDE, ROW),
    ("copy_", 3, X, WIDE),
    ("mul", 4, WEIGHT, X),
]
GATED = [UP, ("silu", 2, X), UP, ("mul", 3, X, X), DOWN]
GATED_BACKWARD = [*[("mul", 3, X, X)] * 2, DOWN, DOWN, ("silu_backward", 3, X, X), DOWN, DOWN]
ADAM = [
    ("lerp_", 3, X, X),
    ("mul_", 2, X, NUMBER),
    ("addcmul_", 4, X, X, X),
    ("sqrt", 2, X),
    ("addcdiv_", 4, X, X, X),
]


def run(trace, calls, module="Module", backward=False):
    node = trace.operator("autograd::engine::evaluate_function: Backward0")
    with node if backward else contextlib.nullcontext(), trace.python(f"nn.Module: {module}_0"):
        for name, passes, *arguments in calls:
            # Kernels that repeat would be taken for steps.
            kernel = (GEMM if name == "mm" else ELEMENTWISE) + str(len(trace.events))
            trace.run(f"aten::{name}", *arguments, kernel=kernel, us=passes * PASS_US)


def fusions(workload):
    findings = workload["program"]["findings"]
    return {one["subject"]: one for one in findings if one["rule"] == "fusion"}


def saved_passes(ridge, trace, tmp_path):
    found = fusions(ridge.workload(trace.save(tmp_path / "t.json"), "-b", "operators"))
    return {name: one["saved_ns_per_step"] / 1000 / PASS_US for name, one in found.items()}


@pytest.mark.parametrize(
    ("calls", "backward", "left"),
    [
        (RMS_NORM, False, 2),  # It reads x and writes y.
        (GATED, False, 3),  # It reads gate and up, and writes the product.
        (GATED_BACKWARD, True, 5),  # It reads those and a gradient, and writes their gradients.
        ([("mul", 3, X, X), ("add", 3, X, X)], False, 4),  # a * b + c reads three.
        ([("copy_", 3, WIDE, X), ("add", 6, WIDE, WIDE)], False, 5),  # x.float() + residual
        (ADAM, False, 7),  # It reads a gradient, and updates the weights and two moments.
    ],
)
def test_a_fused_module_moves_only_its_inputs_and_outputs(ridge, tmp_path, calls, backward, left):
    trace = Trace()
    run(trace, calls, backward=backward)
    eager = sum(passes for name, passes, *_ in calls if name != "mm")
    assert saved_passes(ridge, trace, tmp_path) == {"Module": approx(eager - left, rel=1e-3)}


def test_a_copy_from_an_expanded_tensor_does_not_set_the_rate(ridge, tmp_path):
    trace = Trace()
    run(trace, [("neg", 2, X), ("exp", 2, X)])
    run(trace, [("copy_", 1.05, X, X)], "Other")
    assert saved_passes(ridge, trace, tmp_path) == {"Module": approx(2)}


@pytest.mark.parametrize("backward", [False, True])
def test_a_loop_of_casts_is_no_chain(ridge, tmp_path, backward):
    trace = Trace()
    run(trace, [("copy_", 3, WIDE, X)] * 4, backward=backward)
    assert saved_passes(ridge, trace, tmp_path) == {}


def test_a_result_that_a_product_reads_ends_the_chain(ridge, tmp_path):
    trace = Trace()
    run(trace, [("relu", 2, X), DOWN, UP, ("tanh", 2, X)])
    assert saved_passes(ridge, trace, tmp_path) == {}


@pytest.mark.parametrize(("name", "saved"), [("silu", {"MLP": 2}), ("native_layer_norm", {})])
def test_only_an_activation_is_fused_with_its_parent(ridge, tmp_path, name, saved):
    trace = Trace()
    with trace.python("nn.Module: MLP_0"):
        run(trace, [(name, 2, X)], "Child")
        run(trace, [UP], "Linear")
        trace.run("aten::mul", X, X, us=3 * PASS_US)
    assert saved_passes(ridge, trace, tmp_path) == approx(saved)


def test_a_copy_within_the_gpu_is_part_of_a_chain(ridge, tmp_path):
    trace = Trace()
    trace.run("aten::neg", X, us=2 * PASS_US)
    with trace.operator("aten::copy_", X, X):
        copy = ("Memcpy DtoD (Device -> Device)", 2 * PASS_US)
        trace.launch(copy, call="hipMemcpy", category="gpu_memcpy", bytes=PASS_BYTES)
    trace.run("aten::exp", X, us=2 * PASS_US)
    assert saved_passes(ridge, trace, tmp_path) == {"The model": approx(4)}


@pytest.mark.parametrize(("type", "left"), [(BF16, 2), ("", 6)])
def test_with_types_any_operator_of_the_size_shows_the_rate(ridge, tmp_path, type, left):
    trace, x = Trace(), tensor(ROWS, WIDTH, type=type)
    run(trace, [("neg", 8, x), ("exp", 6, x)], "Strided")
    run(trace, [("tanh", 2, x)], "Contiguous")
    run(trace, [("add", 1, *[tensor(2 * ROWS, WIDTH, type=type)] * 2)], "Larger")
    assert saved_passes(ridge, trace, tmp_path) == {"Strided": approx(14 - left)}


def test_a_fused_kernel_still_takes_a_launch(ridge, tmp_path):
    trace, few = Trace(), tensor(64)
    run(trace, [("neg", 1, few), ("addcmul_", 1, few, few, few), ("sum", 1, few)])
    assert saved_passes(ridge, trace, tmp_path) == {"Module": approx(2)}


def test_qwens_modules_save_the_bytes_that_their_source_implies(ridge, shared):
    found = fusions(ridge.workload(shared / "recordings/pytorch/qwen-mi300x", "-b", "operators"))
    tokens = 16 * 559
    # Of 36 bytes for each element, in two casts, pow, mean and two products, 4 are left.
    norms = 49 * tokens * 1024 * (6 + 8 + 4 + 8 + 6 + 4 - 4)
    assert found["Qwen2RMSNorm"]["saved_bytes_per_step"] == approx(norms, rel=0.01)
    assert found["Qwen2MLP"]["saved_bytes_per_step"] == approx(24 * tokens * 2816 * 2 * 2)


def test_compiling_the_llamas_norms_on_an_h100_gained_what_was_stated(ridge):
    examples = REPOSITORY / "examples/workloads"
    eager, fused = (
        ridge.workload(examples / name, "-b", "0")["steps"]["median_ns"]
        for name in ("llama-eager", "llama-fused")
    )
    workload = ridge.workload(examples / "llama", "-b", "operators")
    first = workload["program"]["findings"][0]
    assert first["subject"] == "RMSNorm"
    assert eager - fused == approx(first["saved_ns_per_step"], rel=0.3)
    assert all((use["recoverable_ns_per_step"] or 0) < use["ns_per_step"] for use in uses(workload))
