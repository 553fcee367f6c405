"""Times and counts that the data itself shows to be wrong are repaired or left out."""

from dataclasses import replace
from statistics import median

import pytest
import test_raw_formats as raw
import traced_run
from pytest import approx
from support import metric, notes, read_rows, value
from synthetic import (
    complete_rows,
    dispatch,
    write_passes,
    write_sysinfo,
    write_table,
    write_workload,
)

TIMES = ["Start_Timestamp", "End_Timestamp"]


def times_by_id(ridge, path):
    kernels = ridge.workload(path, "--group-by", "dispatch", "-b", "0")["kernels"]
    return {k["dispatch_id"]: k["duration_ns"] and k["duration_ns"]["total"] for k in kernels}


def span(row):
    return int(row["End_Timestamp"]) - int(row["Start_Timestamp"])


def test_shifted_times_of_a_real_workload_are_returned(ridge, shared):
    case = shared / "cases/shifted-timestamps"
    workload = ridge.workload(case, "-b", "0")
    top = workload["kernels"][0]
    assert "flash_fwd" in top["name"] and top["duration_ns"]["median"] == 15_965_883
    assert ridge.kernel(case, "-k", "kn_get_mla")["duration_ns"]["median"] == 60_920
    assert "42 of them of another kernel" in notes(workload)["times_repaired"]
    truth = {int(row["Dispatch_ID"]): span(row) for row in read_rows(case / "timestamps.csv")}
    assert times_by_id(ridge, case).items() <= truth.items()


@pytest.mark.parametrize("witness", ["timestamps.csv", "SQ_LEVEL_WAVES.csv"])
@pytest.mark.parametrize("names", ["abcd", "aaaa"])
def test_times_that_were_copied_by_row_are_returned(ridge, tmp_path, witness, names):
    rows = complete_rows(
        [dispatch(k, ns=10_000 * 4**i, TCC_HIT_sum=8) for i, k in enumerate(names)]
    )
    kept = [rows[0], *rows[2:]]
    write_sysinfo(tmp_path)
    write_table(tmp_path / witness, rows)
    shifted = [row | {c: other[c] for c in TIMES} for row, other in zip(kept, rows, strict=False)]
    write_table(tmp_path / "pmc_perf.csv", shifted)
    assert times_by_id(ridge, tmp_path) == {0: 10_000, 2: 160_000, 3: 640_000}
    assert "2 of 3 rows" in notes(ridge.workload(tmp_path))["times_repaired"]


def test_a_timing_run_that_only_numbers_otherwise_changes_nothing(ridge, tmp_path):
    rows = complete_rows([dispatch(k, ns=10_000 * 4**i) for i, k in enumerate("aba")])
    write_sysinfo(tmp_path)
    write_table(tmp_path / "pmc_perf.csv", rows)
    write_table(
        tmp_path / "timestamps.csv", [r | {"Dispatch_ID": r["Dispatch_ID"] + 2} for r in rows]
    )
    assert times_by_id(ridge, tmp_path) == {0: 10_000, 1: 40_000, 2: 160_000}


@pytest.mark.parametrize(
    ("others", "expected"), [((9e6, 9e6), 9e6), ((9e6, 5e5), 1e4), ((3e5, 3e5), 1e4)]
)
def test_passes_that_agree_outvote_the_merged_table(ridge, tmp_path, others, expected):
    write_workload(tmp_path, [dispatch(ns=1e4, TCC_HIT_sum=1)])
    for name, ns in zip(["SQ_LEVEL_WAVES", "SQ_IFETCH_LEVEL"], others, strict=True):
        write_table(tmp_path / f"{name}.csv", complete_rows([dispatch(ns=ns)], start=10**12))
    assert times_by_id(ridge, tmp_path) == {0: expected}


def write_trace(write, folder, spans, name=traced_run.SCALE, streams=(0, 0, 0)):
    events = [
        traced_run.kernel(name, id, start, end, id, stream=stream)
        for id, ((start, end), stream) in enumerate(zip(spans, streams, strict=True), 1)
    ]
    write(folder, replace(traced_run.RUN, events=events))


STAIRS = [(0, 100_000), (10_000, 200_000), (20_000, 300_000)]


@pytest.mark.parametrize(
    "write", [traced_run.write_csv, traced_run.write_json, traced_run.write_rocpd]
)
@pytest.mark.parametrize(
    ("spans", "times", "is_noted"),
    [
        pytest.param(STAIRS, [100_000] * 3, True, id="early-starts"),
        pytest.param(
            [(0, 10**9), (20_000, 30_000), (40_000, 50_000)],
            [None, 10_000, 10_000],
            True,
            id="late-end",
        ),
        pytest.param([(0, 3000), (2400, 5400), (5300, 8300)], [3000] * 3, False, id="skew"),
    ],
)
def test_a_queue_runs_one_kernel_at_a_time(ridge, tmp_path, write, spans, times, is_noted):
    write_trace(write, tmp_path, spans)
    assert times_by_id(ridge, tmp_path) == dict(enumerate(times, 1))
    assert ("times_overlap" in notes(ridge.workload(tmp_path))) == is_noted


@pytest.mark.parametrize("how", [{"streams": (1, 2, 3)}, {"name": "__omp_offloading_3a_main_l9"}])
def test_kernels_that_can_run_together_keep_their_times(ridge, tmp_path, how):
    write_trace(traced_run.write_csv, tmp_path, STAIRS, **how)
    assert times_by_id(ridge, tmp_path) == {1: 100_000, 2: 190_000, 3: 280_000}


@pytest.mark.parametrize("folder", ["training-trace-mi350x", "flash-attention-trace-mi350x"])
def test_the_overlap_of_real_traces_is_no_fault(ridge, shared, folder):
    found = ridge.json("-p", shared / "recordings/rocprofv3" / folder, "-b", "0")["workloads"]
    assert found and not any("times_overlap" in notes(workload) for workload in found)


@pytest.mark.parametrize(
    ("start", "digits", "timed"),
    [(10**18 + 7, 15, ["long"]), (10**16 + 7, 15, ["long", "short"]), (8 * 10**14 + 7, 6, [])],
)
def test_times_too_short_for_the_rounding_are_left_out(ridge, tmp_path, start, digits, timed):
    dispatches = [dispatch("long", ns=700_123_457), dispatch("short", ns=14_321)] * 3
    rows = complete_rows(dispatches, start)
    rounded = [row | {c: round(row[c], digits - len(str(start))) for c in TIMES} for row in rows]
    write_sysinfo(tmp_path)
    write_table(tmp_path / "pmc_perf.csv", rounded)
    workload = ridge.workload(tmp_path)
    times = {k["name"]: k["duration_ns"]["median"] for k in workload["kernels"] if k["duration_ns"]}
    truth = {name: median(span(r) for r in rows if r["Kernel_Name"] == name) for name in timed}
    assert times == approx(truth, rel=0.01)
    assert ("no_times" in notes(workload)) == (len(timed) < 2)


def test_a_time_that_is_round_by_chance_is_kept(ridge, tmp_path):
    write_sysinfo(tmp_path)
    rows = complete_rows([dispatch("a", ns=50_000), dispatch("b", ns=0)], start=10**6)
    write_table(tmp_path / "pmc_perf.csv", rows)
    assert times_by_id(ridge, tmp_path) == {0: 50_000, 1: None}


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("1.23E+11", None),
        ("1E+11", None),
        ("1.23457E+11", 123457e6),
        ("1.25E+02", 125),
        ("1e+06", 1e6),
    ],
)
def test_a_count_with_few_digits_left_is_damaged(ridge, tmp_path, cell, count):
    workload = ridge.workload(write_workload(tmp_path, [dispatch(TCC_HIT_sum=cell)]))
    hits = metric(workload["kernels"][0], "l2.hits")
    assert (hits["value"], hits["missing"]) == (count, None if count else "damaged")
    assert (cell in notes(workload).get("unreadable_cells", "")) == (count is None)


def test_the_summed_counts_of_kernel_replay_are_left_out(ridge, shared):
    workload = ridge.workload(shared / "cases/replay-summed")
    assert "3 passes" in notes(workload)["counts_summed"]
    assert "cycles_include_overhead" not in notes(workload)
    for key in ["wave.count", "gpu.clock"]:
        assert metric(workload["kernels"][0], key)["missing"] == "damaged"


@pytest.mark.parametrize("write", [raw.write_csv, raw.write_json, raw.write_rocpd])
@pytest.mark.parametrize(
    ("waves", "is_summed"), [(2 * 1024 + 5, True), (1024 + 5, False), (1700, False)]
)
def test_only_a_multiple_of_the_grid_shows_a_sum(ridge, tmp_path, write, waves, is_summed):
    counts = {"SQ_WAVES": [waves], "TCC_HIT": [9]}
    write(tmp_path, [raw.Dispatch(1, raw.SCALE, 9000, counts, grid=(1024, 32, 2))])
    workload = ridge.workload(tmp_path)
    assert ("counts_summed" in notes(workload)) == is_summed
    assert value(workload["kernels"][0], "TCC_HIT") == (None if is_summed else 9)


@pytest.mark.parametrize(("repeats", "is_summed"), [((3, 3, 6, 3), True), ((2, 3, 4, 1), False)])
def test_a_stray_multiple_does_not_hide_a_sum(ridge, tmp_path, repeats, is_summed):
    dispatches = [
        raw.Dispatch(id, raw.SCALE, 9000, {"SQ_WAVES": [1024 * times]}, grid=(1024, 32, 2))
        for id, times in enumerate(repeats, 1)
    ]
    raw.write_csv(tmp_path, dispatches)
    assert ("3 passes" in notes(ridge.workload(tmp_path)).get("counts_summed", "")) == is_summed


@pytest.mark.parametrize("grid", [2**32, 3 * 2**31, 2**34 + 4096])
def test_a_grid_that_was_cut_to_32_bits_is_restored(ridge, tmp_path, grid):
    write_workload(tmp_path, [dispatch(Grid_Size=grid % 2**32, SQ_WAVES=grid // 64)])
    workload = ridge.workload(tmp_path)
    assert value(workload["kernels"][0], "launch.grid_size") == grid
    assert "grid_repaired" in notes(workload)


@pytest.mark.parametrize(
    ("names", "lost"), [("aaaaa", (1, 3)), ("ababab", (0, 4)), ("aaaaaa", (3, 1, 2))]
)
def test_passes_that_lost_different_dispatches_are_matched_by_id(ridge, tmp_path, names, lost):
    def counted(counter, scale, without):
        dispatches = [
            dispatch(name, Dispatch_ID=id, **{counter: scale * 10**id})
            for id, name in enumerate(names)
        ]
        return dispatches[:without] + dispatches[without + 1 :]

    passes = [
        counted(*how)
        for how in zip(["TCC_HIT_sum", "TCC_MISS_sum", "X"], [1, 3, 1], lost, strict=False)
    ]
    workload = ridge.workload(write_passes(tmp_path, passes), "--group-by", "dispatch")
    rates = {k["dispatch_id"]: value(k, "l2.hit_rate") for k in workload["kernels"]}
    assert rates == {id: None if id in lost[:2] else 25 for id in range(len(names))}
    assert "launches_differ" in notes(workload)


def test_a_no_break_space_does_not_make_another_kernel(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(name) for name in ["f(a, b)", "f(a,\xa0b)", "f(a, b)\xa0"]])
    (kernel,) = ridge.workload(tmp_path)["kernels"]
    assert (kernel["name"], kernel["dispatches"]) == ("f(a, b)", 3)
