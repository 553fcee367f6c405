"""How many runs a profile takes on AMD GPUs, and that its numbers are right either way."""

import collections
import csv
import gzip
import json
import random
import shutil

import pytest
from amd_machine import MODELS
from amd_profiling import Bench, events_of, kernel_dispatch, planned_passes, recorded_dispatches
from support import metric, notes, read_rows, value

VERDICT = ("--set", "verdict")
EVERY_DISPATCH = {"method": "every_launch", "complete": True, "incomplete_launches": 0}
# From gfx9_block_info.h of AMD's aqlprofile.
SLOTS = {"SQ": 8, "TA": 2, "TD": 2, "TCP": 4, "TCC": 4, "CPC": 2, "CPF": 2, "SPI": 6, "GRBM": 2}
MOST_PASSES = {"gfx908": 10, "gfx90a": 12, "gfx942": 12, "gfx950": 15}


def assert_within_limits(passes):
    for counters in passes:
        accumulators = [name for name in counters if name.endswith("_ACCUM")]
        used = collections.Counter(
            name.split("_")[0].replace("SQC", "SQ") for name in counters + accumulators
        )
        assert all(count <= SLOTS[block] for block, count in used.items()), counters
        assert len(accumulators) <= 1
        assert not any(name.removesuffix("_ACCUM") in counters for name in accumulators)


@pytest.mark.parametrize("arch", MOST_PASSES)
def test_plans_take_few_passes_and_keep_ratios_together(ridge, arch):
    full, verdict = planned_passes(ridge, arch), planned_passes(ridge, arch, *VERDICT)
    assert len(full) <= MOST_PASSES[arch]
    assert len(verdict) <= 6
    for passes in (full, verdict):
        assert_within_limits(passes)
        for terms in (
            {"TCC_HIT", "TCC_MISS"},
            {"SQ_LDS_BANK_CONFLICT", "SQ_LDS_IDX_ACTIVE", "GRBM_GUI_ACTIVE"},
            {"TCC_EA0_RDREQ_32B", "TCC_EA0_RDREQ_64B" if arch == "gfx950" else "TCC_EA0_RDREQ"},
            {"TCC_EA0_WRREQ", "TCC_EA0_WRREQ_64B"},
            {"SQ_WAIT_ANY", "SQ_WAVE_CYCLES"},
        ):
            assert any(terms <= set(counters) for counters in passes), terms


@pytest.mark.parametrize("arch", MOST_PASSES)
def test_the_originals_sets_take_one_pass(ridge, arch):
    for name in ("compute_thruput_util", "compute_thruput_flops", "mem_thruput", "launch_stats"):
        # MI300 finds its TF32 work from the instructions of all other types.
        most = 2 if (arch, name) == ("gfx942", "compute_thruput_flops") else 1
        assert len(planned_passes(ridge, arch, "--set", name)) <= most, name


@pytest.mark.parametrize("arch", MOST_PASSES)
def test_no_choice_of_blocks_breaks_a_limit_or_loses_a_counter(ridge, arch):
    blocks = ["2", "3", "4", "5", "6", "7", "10", "11", "12", "13", "14", "15", "16", "17", "18"]
    alone = {
        block: {c for p in planned_passes(ridge, arch, "-b", block) for c in p} for block in blocks
    }
    for seed in range(8):
        chosen = random.Random(seed).sample(blocks, 2 + seed)
        passes = planned_passes(ridge, arch, "-b", *chosen)
        assert_within_limits(passes)
        assert {c for p in passes for c in p} == set().union(*(alone[block] for block in chosen))


def complete_share(workload):
    """Of the compute time: the kernels that have every counter for 95% of their dispatches."""
    compute = [k for k in workload["kernels"] if not k["name"].startswith("nccl")]
    complete = [k for k in compute if k["counted"]["incomplete_launches"] <= k["dispatches"] / 20]
    return sum(k["duration_ns"]["total"] for k in complete) / sum(
        k["duration_ns"]["total"] for k in compute
    )


def with_passes_alike(source, folder):
    """A copy whose level files agree with its main table, as the stand-in's passes do."""
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    main = read_rows(source / "pmc_perf.csv")
    for path in folder.glob("SQ*.csv"):
        rows = [
            row
            | {name: whole[name] for name in row.keys() & whole.keys() - {"SQ_ACCUM_PREV_HIRES"}}
            for row, whole in zip(read_rows(path), main, strict=True)
        ]
        with open(path, "w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return folder


def on_recording(ridge, folder, source, model, rocm="7.0.2"):
    dispatches = recorded_dispatches(source)
    bench = Bench(ridge, folder, model, rocm, events=events_of(dispatches[0]["values"]))
    bench.program(dispatches)
    return bench


@pytest.mark.parametrize(
    ("name", "model", "rocm"),
    [
        ("vcopy-mi100", "MI100", "7.1.0"),
        ("vcopy-mi200", "MI210", "6.4.1"),
        ("vcopy-mi200", "MI210", "7.0.2"),
        ("transpose-conflicts-mi300x", "MI300X", "7.14.0"),
    ],
)
def test_replay_gives_the_numbers_of_the_recording(ridge, tmp_path, workloads, name, model, rocm):
    bench = on_recording(ridge, tmp_path, workloads / name, model, rocm)
    bench.profile("--replay", "application")
    assert len(bench.runs) <= MOST_PASSES[MODELS[model].arch] + 1
    expected = ridge.kernel(with_passes_alike(workloads / name, tmp_path / "source"), "--all")
    found = bench.analysis("--all")["kernels"][0]
    assert found["counted"] == EVERY_DISPATCH
    by_place = {(got["id"], got["key"]): got for got in found["metrics"]}
    known = [want for want in expected["metrics"] if want["missing"] != "not collected"]
    if model == "MI300X":  # Its recording has only the first XCD's channels.
        known = [want for want in known if ".channel_" not in want["key"]]
    assert len(known) > 500
    for want in known:
        got = by_place[want["id"], want["key"]]
        assert got["value"] == pytest.approx(want["value"], rel=1e-9), want["key"]


@pytest.mark.parametrize("flags", [VERDICT, ()])
def test_a_gemm_benchmark_takes_two_runs(ridge, tmp_path, workloads, flags):
    source = workloads / "gemm-bf16-mi325x"
    bench = on_recording(ridge, tmp_path, source, "MI325X")
    workload = bench.profile(*flags)
    assert len(bench.runs) == 2
    assert complete_share(workload) >= 0.95
    for want, got in zip(ridge.workload(source)["kernels"][:2], workload["kernels"], strict=False):
        assert got["counted"]["method"] == "rotation"
        assert got["duration_ns"]["total"] == want["duration_ns"]["total"]
        assert got["verdict"]["limit"] == want["verdict"]["limit"]
        for key in ("l2.hit_rate", "lds.conflict_share", "memory.read_bytes"):
            assert value(got, key) == pytest.approx(value(want, key), rel=0.02), key
        for key in ("matrix.utilization", "memory.bandwidth"):
            assert value(got, key) == pytest.approx(value(want, key), rel=0.1), key


def training_dispatches(shared):
    with gzip.open(
        shared / "recordings/rocprofv3/training-trace-mi350x/908_results.json.gz"
    ) as file:
        (process,) = json.load(file)["rocprofiler-sdk-tool"]
    # Whole names would make the stand-in's files ten times as large.
    names = {
        k["kernel_id"]: f"{k['formatted_kernel_name'][:13]}<{k['kernel_id']}>"
        for k in process["kernel_symbols"]
    }
    records = sorted(
        process["buffer_records"]["kernel_dispatch"],
        key=lambda r: r["dispatch_info"]["dispatch_id"],
    )

    def size(extent):
        return extent["x"] * extent["y"] * extent["z"]

    return [
        kernel_dispatch(
            names[info["kernel_id"]],
            record["end_timestamp"] - record["start_timestamp"],
            size(info["grid_size"]),
            workgroup=size(info["workgroup_size"]),
        )
        for record in records
        for info in [record["dispatch_info"]]
    ]


@pytest.mark.parametrize("flags", [VERDICT, ()])
def test_a_training_run_takes_two_runs(ridge, tmp_path, shared, flags):
    # One XCD has fewer channels to write, and the same passes.
    bench = Bench(ridge, tmp_path, "MI350X", partition="CPX")
    bench.program(training_dispatches(shared))
    workload = bench.profile(*flags)
    assert len(bench.runs) == 2
    assert complete_share(workload) >= 0.95
    assert workload["kernels"][0]["counted"]["method"] == "not_counted"


def work(name, ns, **properties):
    """A dispatch all of whose counts are in proportion to its time."""
    return kernel_dispatch(name, ns, others=ns, **properties)


def assert_counts_are_right(workload, tolerance):
    for kernel in workload["kernels"]:
        for key in ("wave.count", "l2.hits"):
            if (count := value(kernel, key)) is not None:
                assert count == pytest.approx(kernel["duration_ns"]["mean"], rel=tolerance), key


@pytest.fixture
def bench(ridge, tmp_path):
    return Bench(ridge, tmp_path, "MI210")


@pytest.mark.parametrize("kernels", [1, 2, 6, 12, 13, 60])
def test_a_loop_of_any_length_meets_every_group_in_one_run(bench, kernels):
    bench.program([work(f"k{n}", 100_000 + 1000 * n) for n in range(kernels)] * 20)
    workload = bench.profile(*VERDICT)
    assert (len(bench.runs), complete_share(workload)) == (2, 1)
    assert_counts_are_right(workload, 1e-9)


def test_each_gpu_and_process_has_its_own_turns(ridge, tmp_path):
    bench = Bench(ridge, tmp_path, "MI210", gpus=2)
    dispatches = [work("a", 100_000, gpu=0), work("a", 100_000, gpu=1)] * 8
    child = bench.dispatches([work("b", 200_000)] * 8, "child")
    bench.program(dispatches, f"sh -c '{child}'")
    assert (complete_share(bench.profile(*VERDICT)), len(bench.runs)) == (1, 2)


@pytest.mark.parametrize(
    "times",
    [
        [100_000, 400_000] * 30,
        [100_000] * 59 + [70_000_000],
        [20_000 * n for n in range(60, 0, -1)],
        [100_000],
    ],
    ids=["alternating", "one huge", "converging", "once"],
)
def test_dispatches_of_unlike_work_are_replayed(bench, times):
    bench.program([work("solve", ns) for ns in times])
    workload = bench.profile(*VERDICT)
    assert len(bench.runs) == 1 + len(planned_passes(bench.ridge, "gfx90a", *VERDICT))
    assert workload["kernels"][0]["counted"] == EVERY_DISPATCH
    assert_counts_are_right(workload, 1e-9)


def test_shapes_are_never_mixed_and_the_cold_dispatch_is_left_out(bench):
    cold = kernel_dispatch("k", 100_000, others=9_000_000)
    bench.program([cold] + [work("k", 100_000), work("k", 900_000, grid=1 << 24)] * 30)
    assert_counts_are_right(bench.profile(*VERDICT), 1e-9)
    assert len(bench.runs) == 2


def test_minor_kernels_cost_no_runs_and_are_named_as_incomplete(bench):
    bench.program([work("init", 10_000), work("init", 90_000)] + [work("step", 100_000)] * 50)
    workload = bench.profile(*VERDICT)
    assert len(bench.runs) == 2
    assert [k["counted"]["complete"] for k in workload["kernels"]] == [True, False]
    assert "1 kernel, with 1.96% of the compute time" in notes(workload)["kernels_incomplete"]
    assert_counts_are_right(workload, 1e-9)
    assert "some counters" in bench.ridge.ok(
        "analyze", "-p", bench.workload, "-k", "init", "-b", "2"
    )

    workload = bench.profile(*VERDICT, "--resume", "-k", "init")
    assert complete_share(workload) == 1
    assert_counts_are_right(workload, 1e-9)


@pytest.mark.parametrize("flags", [VERDICT, ("-b", "l2.hit_rate")])
def test_a_long_program_is_counted_in_stretches_over_its_whole_run(bench, flags):
    phases = [{"TCC_HIT": 300, "TCC_MISS": 100}, {"TCC_HIT": 0, "TCC_MISS": 400}]
    bench.program([kernel_dispatch(values=values) for values in phases for _ in range(1500)])
    kernel = bench.profile(*flags)["kernels"][0]
    assert "kernel_iteration_range" in bench.runs[-1]["job"]
    assert (len(bench.runs), kernel["dispatches"]) == (2, 3000)
    assert value(kernel, "l2.hit_rate") == pytest.approx(37.5, abs=1)


def test_rocm_6_replays(ridge, tmp_path):
    bench = Bench(ridge, tmp_path, "MI210", "6.4.1")
    bench.program([work("step", 100_000)] * 50)
    assert complete_share(bench.profile(*VERDICT)) == 1
    assert len(bench.runs) == 1 + len(planned_passes(ridge, "gfx90a", *VERDICT))


@pytest.mark.parametrize("policy", [(), ("kernel",), ("kernel_launch_params",)])
def test_multiplexing_runs_once_and_does_not_blend_unlike_dispatches(bench, policy):
    bench.program([work("even", 100_000), work("uneven", 10_000), work("uneven", 50_000)] * 30)
    workload = bench.profile(*VERDICT, "--iteration-multiplexing", *policy)
    assert len(bench.runs) == 1
    assert workload["timeline"] is None
    even, uneven = workload["kernels"]
    assert even["counted"] == EVERY_DISPATCH | {"method": "rotation"}
    assert metric(uneven, "l2.hits")["missing"] == "not collected"


@pytest.mark.parametrize("seed", range(6))
def test_any_program_gets_right_counts_in_at_most_one_run_above_replay(bench, seed):
    draw = random.Random(seed)
    dispatches = [
        work(f"k{kernel}", round(ns * draw.uniform(1, spread)), grid=grid)
        for kernel in range(draw.randint(1, 6))
        for grid in range(256, 256 * draw.randint(2, 4), 256)
        for ns, spread in [(draw.randint(50_000, 500_000), draw.choice([1, 1, 1.05, 1.3, 4]))]
        for _ in range(draw.choice([2, 7, 40, 40, 100]))
    ]
    draw.shuffle(dispatches)
    bench.program(dispatches)
    workload = bench.profile(*VERDICT)
    assert len(bench.runs) <= 1 + len(planned_passes(bench.ridge, "gfx90a", *VERDICT))
    assert complete_share(workload) >= 0.95
    assert_counts_are_right(workload, 0.11)


def test_a_program_that_changes_from_run_to_run_does_not_run_for_ever(bench):
    other = bench.dispatches([work("step", 100_000)], "other")
    bench.program([work("step", 100_000)] * 50, f'[ "$RUN" -gt 1 ] && {other} && exit')
    workload = bench.profile(*VERDICT)
    assert len(bench.runs) <= 1 + len(planned_passes(bench.ridge, "gfx90a", *VERDICT))
    assert "kernels_incomplete" in notes(workload)
