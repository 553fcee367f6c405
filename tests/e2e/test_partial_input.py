"""A rank that left nothing, or a file that ends too early, never passes for a whole run."""

import gzip
import shutil

import pytest
import test_raw_formats as raw
import traced_run
from pytest import approx
from support import metric, notes, value
from synthetic import (
    complete_rows,
    dispatch,
    long_rows,
    write_passes,
    write_sysinfo,
    write_table,
    write_workload,
)


def cut(path, end):
    path.write_bytes(path.read_bytes()[:end])


def dispatches_in(workload):
    return sum(kernel["dispatches"] for kernel in workload["kernels"])


def write_job(folder, names):
    for name in names:
        write_workload(folder / name, [dispatch(SQ_WAVES=1)])


def test_the_rank_that_left_only_an_error_is_named(ridge, shared):
    case = shared / "cases/missing-rank"
    assert "rank_missing" not in notes(ridge.workload(case / "job"))
    workload = ridge.workload(case / "job2")
    assert notes(workload)["rank_missing"].startswith("Of the job's 4 ranks, rank 2 left nothing")
    assert workload["ranks"] == 3


@pytest.mark.parametrize(
    ("written", "empty", "missing"),
    [
        (["0", "1", "3"], [], "rank 2"),
        (["0", "1"], ["2"], "rank 2"),
        (["1"], ["0"], "rank 0"),
        (["rank_1", "rank_5", "rank_7"], ["rank_8", "logs_9"], "ranks 0, 2-4, 6, 8"),
        (["0/MI300X", "2/MI300X"], ["1/MI300X", "3"], "ranks 1, 3"),
    ],
)
def test_ranks_without_data_are_named(ridge, tmp_path, written, empty, missing):
    write_job(tmp_path, written)
    for name in empty:
        (tmp_path / name).mkdir(parents=True)
    assert f" {missing} left nothing" in notes(ridge.workload(tmp_path))["rank_missing"]


def test_ranks_may_begin_at_one(ridge, tmp_path):
    for rank in range(3):
        for job in ["whole"] if rank == 0 else ["whole", "a", "b"]:
            write_workload(tmp_path / job / f"rank_{rank}", [dispatch()] * 20)
    assert notes(ridge.workload(tmp_path / "a")).keys() == {"ranks_from_one"}
    assert not notes(ridge.workload(tmp_path / "whole"))

    def gate(before):
        return ridge.run("compare", before, "b", "--fail-if-slower", "3", cwd=tmp_path).returncode

    assert (gate("a"), gate("whole")) == (0, 4)
    (tmp_path / "b/rank_0").mkdir()
    assert gate("a") == 4


@pytest.mark.parametrize("dead", [[0], [1], [2], [1, 2]])
def test_a_rank_whose_files_cannot_be_read_is_missing(ridge, tmp_path, dead):
    for rank in range(3):
        write_workload(tmp_path / str(rank), [dispatch(ns=1000 * 10**rank, SQ_WAVES=1)])
    for rank in dead:
        cut(tmp_path / str(rank) / "pmc_perf.csv", 0)
    workload = ridge.workload(tmp_path)
    assert f"{'-'.join(map(str, dead))} left nothing" in notes(workload)["rank_missing"]
    assert "pmc_perf.csv is empty" in notes(workload)["rank_missing"]
    total = sum(1000 * 10**rank for rank in range(3) if rank not in dead)
    assert workload["kernels"][0]["duration_ns"]["total"] == total


def test_conversion_remembers_a_missing_rank(ridge, tmp_path):
    write_job(tmp_path / "job", ["0", "1"])
    (tmp_path / "job/2").mkdir()
    ridge.ok("analyze", "-p", "job", "--output-format", "workload", "-o", "copy", cwd=tmp_path)
    assert "rank 2 left nothing" in notes(ridge.workload(tmp_path / "copy"))["rank_missing"]


def test_the_count_that_lost_digits_is_damaged(ridge, shared):
    case = shared / "cases/count-cut"
    assert value(ridge.kernel(case / "whole"), "l2.hit_rate") == approx(34.3, abs=0.05)
    workload = ridge.workload(case / "cut")
    assert "last_line_open" in notes(workload)
    assert metric(workload["kernels"][0], "l2.hit_rate")["missing"] == "damaged"


@pytest.mark.parametrize("rows", [complete_rows, long_rows])
@pytest.mark.parametrize("lost_digits", [0, 1, 5])
def test_a_last_count_is_held_to_the_like_dispatches(ridge, tmp_path, rows, lost_digits):
    dispatches = [dispatch("big", TCC_HIT_sum=10**9), dispatch(ns=10**7, TCC_HIT_sum=9 * 10**7)]
    dispatches += [dispatch(TCC_HIT_sum=n) for n in (120_000, 90_000 + 10_003)]
    table = [{**row} for row in rows(dispatches)]
    for row in table:  # The count is in the last column, as an integer.
        name = "Counter_Value" if "Counter_Value" in row else "TCC_HIT_sum"
        row[name] = int(row.pop(name))
    write_sysinfo(tmp_path)
    write_table(tmp_path / "pmc_perf.csv", table)
    cut(tmp_path / "pmc_perf.csv", -1 - lost_digits)

    workload = ridge.workload(tmp_path, "-k", "kernel")
    assert metric(workload["kernels"][0], "l2.hits")["min"] == (120_000 if lost_digits else 100_003)
    assert ("last_line_open" in notes(workload)) == bool(lost_digits)
    unrelated = ridge.workload(tmp_path, "-b", "wave.count")
    assert ("last_line_open" in notes(unrelated)) == bool(lost_digits)


def test_a_decimal_point_shows_a_lone_count_to_be_whole(ridge, tmp_path):
    write_passes(tmp_path, [[dispatch(TCC_HIT_sum=1234567)]])
    cut(tmp_path / "results_pmc_perf_0.csv", -1)
    assert value(ridge.kernel(tmp_path), "l2.hits") == 1234567


def test_the_cut_trace_says_so(ridge, shared):
    workload = ridge.workload(shared / "cases/gate-cut-trace/b")
    assert "file_cut_short" in notes(workload)
    assert dispatches_in(workload) == 11


@pytest.mark.parametrize("table", ["kernel", "hip_api"])
@pytest.mark.parametrize("lost", [2, 3, 9, 40, 75])
def test_a_table_that_is_cut_within_a_row_says_so(ridge, tmp_path, table, lost):
    traced_run.write_csv(tmp_path)
    path = tmp_path / f"run_{table}_trace.csv"
    path.write_bytes(path.read_bytes().rstrip()[: 1 - lost])
    assert path.name in notes(ridge.workload(tmp_path))["file_cut_short"]


@pytest.mark.parametrize(
    ("calls", "longest", "is_cut"), [(5, 3603, True), (4, 3603, False), (5, 3600, False)]
)
def test_the_summary_gives_away_a_cut_between_rows(ridge, tmp_path, calls, longest, is_cut):
    traced_run.write_csv(tmp_path)
    write_table(tmp_path / "run_kernel_stats.csv", [{"Calls": calls, "MinNs": 1, "MaxNs": longest}])
    assert ("file_cut_short" in notes(ridge.workload(tmp_path))) == is_cut


def test_a_trace_without_its_last_line_break_is_whole(ridge, tmp_path):
    traced_run.write_csv(tmp_path)
    expected = ridge.workload(tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes().rstrip())
    assert ridge.workload(tmp_path) == expected


@pytest.mark.parametrize(
    "write", [traced_run.write_json, traced_run.write_perfetto, raw.write_json]
)
@pytest.mark.parametrize("packed", [False, True])
def test_json_and_perfetto_are_read_up_to_the_cut(ridge, tmp_path, write, packed):
    path = write(tmp_path)
    if packed:
        path = path.rename(f"{path}.gz")
        path.write_bytes(gzip.compress(path.read_bytes()))
    cut(path, -3)
    assert path.name in notes(ridge.workload(path))["file_cut_short"]


def test_half_of_a_real_json_trace_gives_some_of_its_dispatches(ridge, shared, tmp_path):
    source = shared / "recordings/rocprofv3/training-trace-mi350x/908_results.json.gz"
    path = tmp_path / source.name
    shutil.copyfile(source, path)
    cut(path, source.stat().st_size // 2)
    workload = ridge.workload(path, "-b", "0")
    assert "file_cut_short" in notes(workload)
    assert 0 < dispatches_in(workload) < 43_915


def test_whole_tables_are_preferred_to_cut_json(ridge, tmp_path):
    traced_run.write_csv(tmp_path)
    cut(traced_run.write_json(tmp_path), -3)
    assert "file_cut_short" not in notes(ridge.workload(tmp_path))


@pytest.mark.parametrize("end", [-100, -1])
def test_a_cut_database_is_refused(ridge, tmp_path, end):
    cut(raw.write_rocpd(tmp_path), end)
    assert "cut short" in ridge.fails(3, "analyze", "-p", tmp_path)
