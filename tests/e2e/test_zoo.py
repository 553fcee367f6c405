"""The zoo's recordings on an H100, against what its source says, and against Nsight Compute."""

import functools
import math
import re
import shutil
import statistics
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from comparing import compare, only_pair
from documented_commands import DOCS, commands_of
from support import REPOSITORY, notes, value

MANUAL = DOCS / "internals/zoo.md"
RECORDINGS = REPOSITORY / "tests/recordings/zoo"
PAIRS = tomllib.loads((REPOSITORY / "gpu/zoo/pairs.toml").read_text())
STREAM = 8192**2
# No counter shows that operands are zero, or tells a division from other integer arithmetic.
OTHER_FIRST_STEP = {"zero_padding", "modulo"}


@pytest.fixture(scope="module", params=["rotated", "replayed"])
def kernels(ridge, request):
    return {k["short_name"]: k for k in ridge.workload(RECORDINGS / request.param)["kernels"]}


@pytest.fixture(scope="module")
def bench(ridge):
    @functools.cache
    def run(script):
        command = [sys.executable, "-B", REPOSITORY / "bench" / script, "--ridge", ridge.binary]
        return subprocess.check_output(command, text=True)

    return run


def gain(kernels, name):
    before, after = (
        kernels[f"{name}_{side}"]["duration_ns"]["median"] for side in ("before", "after")
    )
    return before / after


def bounds(kernel):
    return {finding["rule"]: finding["max_speedup"] for finding in kernel["verdict"]["findings"]}


def test_each_verdict_is_the_one_expected(kernels):
    verdicts = {name: kernels[f"{name}_before"]["verdict"] for name in PAIRS}
    assert len(kernels) == 2 * len(PAIRS)
    assert {name: verdict["limit"] for name, verdict in verdicts.items()} == {
        name: pair["limit"] for name, pair in PAIRS.items()
    }
    assert sum(verdict["confidence"] == "high" for verdict in verdicts.values()) >= len(PAIRS) / 2


def test_what_helps_is_the_first_step_and_gains_about_what_is_expected(kernels):
    errors = []
    for name, pair in PAIRS.items():
        if not pair["helps"] or name in OTHER_FIRST_STEP:
            continue
        step = kernels[f"{name}_before"]["verdict"]["findings"][0]
        assert step["rule"] == pair["step"], name
        assert 1.1 < gain(kernels, name) <= (step["max_speedup"] or math.inf), name
        if step["expected_speedup"]:
            errors.append(abs(step["expected_speedup"] / gain(kernels, name) - 1))
    assert len(errors) >= 20
    assert statistics.median(errors) < 0.25


def test_scattered_stores_get_their_gain_without_a_listing(kernels):
    step = kernels["scattered_stores_before"]["verdict"]["findings"][0]
    assert step["expected_speedup"] == pytest.approx(gain(kernels, "scattered_stores"), rel=0.25)


@pytest.mark.parametrize("side", ["before", "after"])
def test_the_requests_of_the_launch_are_not_a_tiny_kernels_load(kernels, side):
    """It moves a few kilobytes, yet the L2 counts as busy for a quarter of its time."""
    verdict = kernels[f"tiny_launch_{side}"]["verdict"]
    assert verdict["limit"] != "cache"
    assert verdict["units"]["l2"] < 10


def test_what_does_not_help_is_not_advised(kernels):
    for name, pair in PAIRS.items():
        if not pair["helps"]:
            assert gain(kernels, name) < 1.1, name
            assert pair["step"] not in bounds(kernels[f"{name}_before"]), name


@pytest.mark.parametrize(
    ("name", "mnemonic"), [("modulo", "I2F"), ("divergence", "BRA"), ("hot_bins", "ATOMS")]
)
def test_a_listing_gives_the_step_its_instruction(ridge, name, mnemonic):
    step = ridge.kernel(RECORDINGS / "listed", "-k", f"{name}_before")["verdict"]["findings"][0]
    assert step["rule"] == PAIRS[name].get("listed_step", PAIRS[name]["step"])
    assert step["where"][0]["instruction"].startswith(mnemonic)


def test_a_clock_a_hair_above_the_highest_is_possible(ridge):
    pair = only_pair(
        ridge, RECORDINGS / "rotated", "--pair", "small_tiles_before=small_tiles_after"
    )
    assert 1980 < pair["clock"]["mhz"]["after"] < 1990


def test_no_share_passes_its_limit(kernels):
    """The clock of a short kernel does, since its cycles include the start of the counters."""
    marked = {m["key"] for k in kernels.values() for m in k["metrics"] if m.get("impossible")}
    assert marked == {"gpu.clock"}


def test_a_replay_and_a_rotation_agree_on_a_kernel_whose_first_pass_is_slow(ridge):
    replayed, rotated = (
        ridge.kernel(RECORDINGS / way, "-k", "column_sums_after") for way in ("replayed", "rotated")
    )
    for key in ("cu.utilization", "wave.occupancy_share", "gpu.clock"):
        assert value(replayed, key) == pytest.approx(value(rotated, key), rel=0.02), key


def test_terms_from_unlike_passes_are_marked_as_noise(ridge):
    """The repeats were recorded with the passes that CUPTI chooses."""
    kernel = ridge.kernel(RECORDINGS / "repeat_4", "-k", "scattered_stores_before")
    assert value(kernel, "cu.utilization") > 100
    assert "cu.utilization" in notes(kernel)["noise_between_passes"]


@pytest.fixture(scope="module")
def transformer(ridge):
    """The one kernel whose name has this part."""
    kernels = ridge.workload(REPOSITORY / "examples/workloads/transformer")["kernels"]

    def find(part):
        (kernel,) = (kernel for kernel in kernels if part in kernel["name"])
        return kernel

    return find


def test_a_product_near_the_matrix_roof_is_not_blamed_on_its_operands(transformer):
    verdict = transformer("128x192_64x5")["verdict"]
    assert verdict["units"]["lds"] > verdict["units"]["matrix"] > 89
    assert verdict["limit"] == "matrix"


def test_the_usual_clock_under_matrix_work_is_no_fault(transformer):
    assert list(bounds(transformer("128x192_64x5"))) == ["matrix.work"]
    assert next(iter(bounds(transformer("flash_fprop")))) == "library.tuning"


def test_bulk_copies_get_no_advice_on_the_l1_that_they_pass_by(transformer):
    assert not {"memory.atomics", "registers.spills"} & set(bounds(transformer("flash_bprop")))
    assert list(bounds(transformer("128x64_64x8"))) == ["library.tuning"]


@pytest.mark.parametrize(
    ("kernel", "key", "known"),
    [
        ("wide_types_before", "memory.read_bytes", 3 * 4 * STREAM),
        ("wide_types_after", "memory.read_bytes", 3 * STREAM),
        ("hidden_division_before", "memory.write_bytes", 4 * STREAM),
        ("one_field_before", "vmem.requested_bytes", 2 * 4 * STREAM / 2),
        ("one_field_before", "l1.sector_use", 100 * (4 + 4) / (32 + 4)),
        ("needless_fp64_before", "vector.fp64_flops", 2 * 96 * STREAM),
        ("small_tiles_after", "vector.fp32_flops", 2 * 2048**3),
        ("zero_padding_before", "matrix.fp16_flops", 4096 * 8 * 100 * 16 * 2 * 16**3),
        ("divergence_before", "vector.active_lanes", 32 / 4),
        ("bank_conflicts_before", "lds.instructions", 2 * STREAM / 32),
        ("bank_conflicts_before", "lds.conflict_share", 100 * 31 / 33),
    ],
)
def test_counts_that_the_source_gives(kernels, kernel, key, known):
    assert value(kernels[kernel], key) == pytest.approx(known, rel=0.02)


def test_counts_that_the_program_fixes_equal_nsight_computes(bench):
    assert re.search(r"L1 bytes \| 1% \| (\d{3}) of \1 \| \1 of \1 \|", bench("zoo_agreement.py"))


@pytest.mark.parametrize(
    ("count", "kernels"),
    [
        ("Executions", 27),
        ("Active lanes", 27),
        ("Sectors", 27),
        ("Ideal sectors", 27),
        ("Shared memory wavefronts", 6),
        ("Ideal wavefronts", 6),
    ],
)
def test_the_counts_of_each_instruction_equal_nsight_computes(bench, count, kernels):
    assert re.search(rf"{count} \| 1% \| (\d+) of \1 \| {kernels} of", bench("zoo_instructions.py"))


@pytest.mark.parametrize("share", ["A line's share of the samples", "against counters"])
def test_the_sampled_shares_of_most_kernels_agree(bench, share):
    """Each tool samples a launch of its own with other contents in the caches, and one of Nsight
    Compute's has only 43 samples. That parts 10 of the 196 lines, in four kernels."""
    pattern = rf"{share} \| 5 points \| (\d+) of (\d+) \| (\d+) of 27"
    agreeing, compared, kernels = map(
        int, re.search(pattern, bench("zoo_instructions.py")).groups()
    )
    assert agreeing >= 0.94 * compared > 0
    assert kernels >= 23


def test_the_line_of_each_fault_that_costs_time_is_named_first(bench):
    assert "| 21 | 21 | 19 | `hidden_division`, `hidden_conflicts` |" in bench("zoo_verdicts.py")


def test_repeats_pass_a_gate_that_a_planted_slowdown_fails(bench):
    assert "| The same program | 90 | 90 | 0 | 0 |" in bench("zoo_repeats.py")
    assert "| 10% more work | 10 | 0 | 0 | 10 |" in bench("zoo_repeats.py")


def test_the_slowdown_is_found_where_it_was_planted_and_explained(ridge):
    pairs = compare(ridge, RECORDINGS / "repeat_0", RECORDINGS / "slower")["pairs"]
    assert len(pairs) == 16
    for pair in pairs:
        if re.search("divergence|zero_padding", pair["before"]):
            assert (pair["outcome"], pair["moved"][0]) == ("slower", "work.flops"), pair["before"]
        else:
            assert pair["outcome"] == "unchanged", pair["before"]


@pytest.mark.parametrize("command", commands_of(MANUAL))
def test_the_manual_has_todays_tables(bench, command):
    for part in bench(command.removeprefix("python3 bench/")).split("\n\n"):
        assert part in MANUAL.read_text()


@pytest.mark.skipif(
    not (shutil.which("clang++-22") and Path("/usr/include/hip/hip_runtime.h").exists()),
    reason="needs clang++-22 and libamdhip64-dev",
)
def test_the_zoo_compiles_as_hip():
    # Debian's HIP headers predate this compiler, and expect it to define the size of a wave.
    flags = """-x hip -std=c++17 -O1 -Wall -Wextra -Werror --offload-arch=gfx942 --rocm-path=/usr
        -nogpulib -D__AMDGCN_WAVEFRONT_SIZE=64 --cuda-device-only -S -o -"""
    command = ["clang++-22", *flags.split(), REPOSITORY / "gpu/zoo/zoo.cpp"]
    assembly = subprocess.check_output(command, text=True)
    assert "v_mfma_f32_16x16x16" in assembly
    assert sorted(re.findall(r"\.amdhsa_kernel _ZN3zoo\d+(\w+?)_before", assembly)) == sorted(PAIRS)
