"""However counters are laid out in files, each must reach the dispatch that it was counted on."""

import csv
import io
import os
import random
import resource
import shutil
import subprocess
from statistics import mean, median

import pytest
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


def by_name(workload, key):
    return {kernel["name"]: value(kernel, key) for kernel in workload["kernels"]}


def by_dispatch(ridge, folder, key):
    kernels = ridge.workload(folder, "--group-by", "dispatch", "-b", key)["kernels"]
    return {kernel["dispatch_id"]: value(kernel, key) for kernel in kernels}


def hits(name, count, **columns):
    return dispatch(name, TCC_HIT_sum=count, **columns)


def misses(name, count, **columns):
    return dispatch(name, TCC_MISS_sum=count, **columns)


def convert(source, target):
    return ["analyze", "-p", source, "--output-format", "workload", "--output-name", target]


@pytest.mark.parametrize(
    ("second_pass", "rates"),
    [
        pytest.param([("a", 90, 0), ("b", 80, 1), ("a", 70, 2)], [10, 20, 30], id="alike"),
        pytest.param([("a", 70, 2), ("a", 90, 0), ("b", 80, 1)], [10, 20, 30], id="rows-moved"),
        pytest.param(
            [("b", 80, 0), ("a", 90, 1), ("a", 70, 2)], [10, 20, 30], id="dispatches-moved"
        ),
        pytest.param([("a", 90, 2), ("b", 80, 3), ("a", 70, 4)], [10, 20, 30], id="ids-shifted"),
        pytest.param([("b", 80, 1), ("a", 70, 2)], [None, 20, 30], id="first-lost"),
        pytest.param([("a", 90, 0), ("a", 70, 2)], [10, None, 30], id="kernel-lost"),
    ],
)
def test_passes_are_joined_by_identity(ridge, tmp_path, second_pass, rates):
    first = [hits("a", 10), hits("b", 20), hits("a", 30)]
    write_passes(tmp_path, [first, [misses(k, n, Dispatch_ID=i) for k, n, i in second_pass]])
    assert by_dispatch(ridge, tmp_path, "l2.hit_rate") == approx(dict(enumerate(rates)))
    assert ("launches_differ" in notes(ridge.workload(tmp_path))) == (None in rates)


def test_a_dispatch_that_lacks_one_term_is_left_out_of_both(ridge, tmp_path):
    write_passes(tmp_path, [[hits("a", 900), hits("a", 30)], [misses("a", 70, Dispatch_ID=1)]])
    kernel = ridge.kernel(tmp_path)
    assert value(kernel, "l2.hit_rate") == approx(30)
    assert value(kernel, "l2.hits") == (900 + 30) / 2


def test_a_ratio_takes_its_terms_from_one_pass(ridge, tmp_path):
    cycles = 8 * 200_000
    slow = dispatch(ns=500_000, GRBM_GUI_ACTIVE=5 * cycles, SQ_WAVES=1)
    fast = dispatch(ns=100_000, GRBM_GUI_ACTIVE=cycles, SQ_BUSY_CU_CYCLES=152 * 200_000)
    for name, passes in {"one": [slow], "other": [slow, fast, slow]}.items():
        write_passes(tmp_path / name, [[one] for one in [*passes, fast]])
        kernel = ridge.kernel(tmp_path / name)
        assert value(kernel, "cu.utilization") == approx(100 * 152 / 304)
        assert value(kernel, "gpu.clock") == approx(2000)
        assert "5.0-fold" in notes(kernel)["passes_disagree"]


def test_multiplexed_counters_are_combined_within_each_shape(ridge, tmp_path):
    small, large = {"Grid_Size": 1024}, {"Grid_Size": 65536}
    dispatches = [hits("k", 10, **small), misses("k", 90, **small)] * 3
    dispatches += [hits("k", 8000, **large), misses("k", 2000, **large), hits("k", 8000, **large)]
    write_passes(tmp_path, [dispatches])
    shapes = ridge.workload(tmp_path, "--group-by", "shape")["kernels"]
    assert [value(shape, "l2.hit_rate") for shape in shapes] == approx([10, 80])
    kernel = ridge.kernel(tmp_path)
    assert kernel["dispatches"] == 9
    assert value(kernel, "l2.hits") == approx((6 * 10 + 3 * 8000) / 9)
    assert value(kernel, "l2.hit_rate") == approx(100 * (6 * 10 + 3 * 8000) / (6 * 100 + 3 * 10000))


def test_counters_of_one_shape_are_not_lent_to_another(ridge, tmp_path):
    write_passes(tmp_path, [[hits("k", 10, Grid_Size=1024), misses("k", 90, Grid_Size=65536)]])
    assert value(ridge.kernel(tmp_path), "l2.hit_rate") is None


def random_dispatches(seed):
    rng = random.Random(seed)
    return [
        dispatch(
            rng.choice("abc"),
            ns=rng.randrange(1000, 10**7),
            Grid_Size=rng.choice([4096, 65536]),
            GPU_ID=rng.randrange(2),
            TCC_HIT_sum=rng.randrange(10 ** rng.randrange(1, 13)),
            TCC_MISS_sum=rng.randrange(1, 10 ** rng.randrange(1, 13)),
            SQ_INSTS_VALU_MFMA_MOPS_BF16=rng.randrange(10**9),
        )
        for _ in range(rng.randrange(20, 80))
    ]


def write_rearranged(arrange):
    def write(folder, dispatches):
        write_sysinfo(folder)
        write_table(folder / "pmc_perf.csv", arrange(long_rows(dispatches)))

    return write


def write_gzipped_passes(folder, dispatches):
    def without(counter):
        return [{k: v for k, v in one.items() if k != counter} for one in dispatches]

    write_passes(folder, [without("TCC_HIT_sum"), without("TCC_MISS_sum")], suffix=".csv.gz")


LAYOUTS = {
    "wide": write_workload,
    "long": write_rearranged(list),
    "sorted-by-counter": write_rearranged(lambda r: sorted(r, key=lambda row: row["Counter_Name"])),
    "shuffled": write_rearranged(lambda rows: random.Random(0).sample(rows, len(rows))),
    "gzipped-passes": write_gzipped_passes,
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_counts_in_any_layout_give_ratios_of_sums(ridge, tmp_path, layout, seed):
    dispatches = random_dispatches(seed)
    LAYOUTS[layout](tmp_path, dispatches)
    kernels = ridge.workload(tmp_path, "-b", "2")["kernels"]
    assert sum(kernel["dispatches"] for kernel in kernels) == len(dispatches)
    for kernel in kernels:
        own = [one for one in dispatches if one["Kernel_Name"] == kernel["name"]]
        times = [one["ns"] for one in own]
        assert kernel["duration_ns"]["total"] == sum(times)
        assert kernel["duration_ns"]["median"] == median(times)
        flops = 512 * sum(one["SQ_INSTS_VALU_MFMA_MOPS_BF16"] for one in own)
        assert value(kernel, "matrix.bf16_flops_rate") == approx(flops / sum(times), rel=1e-12)
        pairs = [(d["TCC_HIT_sum"], d["TCC_HIT_sum"] + d["TCC_MISS_sum"]) for d in own]
        rates = [100 * hit / lookups for hit, lookups in pairs]
        overall = 100 * sum(hit for hit, _ in pairs) / sum(lookups for _, lookups in pairs)
        shown = [metric(kernel, "l2.hit_rate")[f] for f in ("value", "min", "median", "max")]
        assert shown == approx([overall, min(rates), median(rates), max(rates)], rel=1e-12)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_converted_workload_analyses_the_same(ridge, tmp_path, layout):
    LAYOUTS[layout](tmp_path / "source", random_dispatches(7))
    ridge.ok(*convert(tmp_path / "source", tmp_path / "copy"))
    before, after = (ridge.workload(tmp_path / name) for name in ("source", "copy"))
    assert (after["kernels"], after["notes"]) == (before["kernels"], before["notes"])


def test_conversion_replaces_a_workload_only_when_told(ridge, tmp_path):
    old, new = (write_workload(tmp_path / f"v{n}", [hits("k", n)]) for n in (1, 2))
    copy = tmp_path / "copy"
    ridge.ok(*convert(old, copy))
    assert "--overwrite" in ridge.fails(2, *convert(new, copy))
    assert value(ridge.kernel(copy), "l2.hits") == 1
    ridge.ok(*convert(new, copy), "--overwrite")
    assert value(ridge.kernel(copy), "l2.hits") == 2


def test_sums_are_exact_beyond_the_digits_of_a_double(ridge, tmp_path):
    counts = [2**46 + 1] * 1023 + [2**46 + 1025]
    write_workload(tmp_path, [hits("k", count) for count in counts])
    assert value(ridge.kernel(tmp_path), "l2.hits") == sum(counts) / len(counts)


def test_times_are_exact_late_in_the_clocks_range(ridge, tmp_path):
    write_sysinfo(tmp_path)
    write_table(tmp_path / "pmc_perf.csv", complete_rows([hits("k", 1, ns=1001)], 2**62 + 1))
    assert ridge.kernel(tmp_path)["duration_ns"]["total"] == 1001


def test_a_gzip_file_that_was_cut_short_is_named_and_spoils_no_number(ridge, tmp_path):
    counts = random.Random(1).sample(range(1, 10**6), 2000)
    passes = [[hits("k", n) for n in counts], [misses("k", 3 * n) for n in counts]]
    cut = write_passes(tmp_path, passes, suffix=".csv.gz") / "results_pmc_perf_1.csv.gz"
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    workload = ridge.workload(tmp_path)
    assert any(cut.name in message for message in notes(workload).values())
    assert value(workload["kernels"][0], "l2.hits") == approx(mean(counts))
    rate = metric(workload["kernels"][0], "l2.hit_rate")
    assert (rate["min"], rate["max"]) == approx((25, 25))


def test_a_row_that_was_pasted_twice_counts_once(ridge, tmp_path):
    rows = complete_rows([hits("k", 1), hits("k", 3), hits("k", 5)])
    write_sysinfo(tmp_path)
    write_table(tmp_path / "pmc_perf.csv", [*rows, rows[1]])
    workload = ridge.workload(tmp_path)
    assert "1 row" in notes(workload)["repeated_rows"]
    assert workload["kernels"][0]["dispatches"] == 3


@pytest.mark.parametrize(("ids", "noted"), [((5, 6, 7), False), ((0, 2, 3), True)])
def test_ids_that_differ_by_more_than_a_shift_are_noted(ridge, tmp_path, ids, noted):
    first = [dispatch(SQ_WAVES=1) for _ in ids]
    second = [dispatch(SQ_INSTS=1, Dispatch_ID=number) for number in ids]
    workload = ridge.workload(write_passes(tmp_path, [first, second]))
    assert ("ids_differ" in notes(workload)) == noted
    assert workload["kernels"][0]["dispatches"] == 3


def test_a_counter_that_wrapped_below_zero_is_left_out(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(SQ_WAVES=10), dispatch(SQ_WAVES=2**64 - 1)])
    workload = ridge.workload(tmp_path)
    assert "SQ_WAVES" in notes(workload)["unreadable_cells"]
    assert value(workload["kernels"][0], "wave.count") == 10


def test_a_shape_that_is_spelt_badly_is_a_fault_in_each_of_its_rows(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(SQ_WAVES=10, SGPR="many")] * 3)
    assert "left out 3 values of SGPR" in notes(ridge.workload(tmp_path))["unreadable_cells"]


def test_a_difference_that_is_negative_in_one_dispatch_has_no_minimum(ridge, tmp_path):
    dispatches = [dispatch(TCC_EA0_WRREQ_sum=n, TCC_EA0_WRREQ_64B_sum=100) for n in (90, 150, 150)]
    narrow = metric(ridge.kernel(write_workload(tmp_path, dispatches)), "memory.writes_32b")
    assert (narrow["value"], narrow["min"], narrow.get("impossible")) == (30, None, None)


def test_ranks_with_different_clocks_do_not_share_peaks(ridge, tmp_path):
    for rank, clock in enumerate((2100, 1700)):
        write_workload(tmp_path / str(rank), [dispatch(SQ_WAVES=1)], max_sclk=clock)
    assert "rank 1" in ridge.fails(3, "analyze", "-p", tmp_path)


def test_spaces_around_a_name_do_not_make_another_kernel(ridge, tmp_path):
    write_workload(tmp_path, [hits("k", 10), hits(" k ", 30)])
    assert by_name(ridge.workload(tmp_path), "l2.hits") == {"k": 20}


@pytest.mark.parametrize(
    "clock", [{"max_sclk": "2.100"}, {"max_sclk": 2_100_000}, {"max_mclk": 1.3}]
)
def test_a_clock_in_another_unit_is_replaced_by_the_data_sheets(ridge, tmp_path, clock):
    workload = ridge.workload(write_workload(tmp_path, [hits("k", 1)], **clock))
    (kernel,) = workload["kernels"]
    assert next(iter(clock)) in notes(workload)["clock_assumed"]
    assert metric(kernel, "gpu.clock")["peak"] == 2100
    assert value(kernel, "peak.memory_bandwidth") == approx(8192 / 8 * 4 * 1.3)


def resave(**dialect):
    def change(text):
        out = io.StringIO()
        csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(text)))
        return out.getvalue()

    return change


SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: resave(delimiter=";")(text).replace(".0", ",0"),
    "tabs": resave(delimiter="\t"),
    "quoted": resave(quoting=csv.QUOTE_ALL),
    "title": lambda text: "Monday's run\n" + text,
    "blank-rows": lambda text: text.replace("\n", "\n\n") + ",,,\n",
    "lower-case": str.lower,
    "no-last-newline": str.rstrip,
}


@pytest.mark.parametrize("layout", ["wide", "long"])
@pytest.mark.parametrize("saved", SAVED)
def test_files_are_read_as_users_save_them(ridge, tmp_path, layout, saved):
    name = 'f<"a;b", 2>(int, int)'
    LAYOUTS[layout](tmp_path, [hits(name, 10, TCC_MISS_sum=30), hits(name, 20, TCC_MISS_sum=40)])
    for file in tmp_path.iterdir():
        file.write_bytes(SAVED[saved](file.read_text()).encode())
    assert by_name(ridge.workload(tmp_path), "l2.hit_rate") == {name: approx(30)}


@pytest.mark.parametrize("cell", ["#VALUE!", "-5", "nan", "inf", "1e999", "12abc"])
def test_a_cell_that_is_no_count_is_left_out_and_named(ridge, tmp_path, cell):
    workload = ridge.workload(write_workload(tmp_path, [hits("k", n) for n in (10, cell, 30)]))
    assert by_name(workload, "l2.hits") == {"k": 20}
    assert any("TCC_HIT_sum" in message for message in notes(workload).values())


def write_ranks(folder, count):
    """Rank r launches r % 3 + 1 times. Rank 5 is slow."""
    ranks = [
        [hits("k", r, TCC_MISS_sum=7, ns=9000 if r == 5 else 1000 + r)] * (r % 3 + 1)
        for r in range(count)
    ]
    for rank, dispatches in enumerate(ranks):
        write_workload(folder / str(rank), dispatches)
    return ranks


def test_ranks_are_one_job_with_its_imbalance(ridge, tmp_path):
    ranks = write_ranks(tmp_path, 120)
    workload = ridge.workload(tmp_path)
    (kernel,) = workload["kernels"]
    counts = [one["TCC_HIT_sum"] for dispatches in ranks for one in dispatches]
    assert (workload["ranks"], kernel["dispatches"]) == (120, len(counts))
    assert value(kernel, "l2.hit_rate") == approx(100 * mean(counts) / (mean(counts) + 7))
    assert [metric(kernel, "l2.hits")[end] for end in ("min", "max")] == [0, 119]
    times = [sum(one["ns"] for one in dispatches) for dispatches in ranks]
    imbalance = kernel["imbalance"]["ranks"]
    assert (imbalance["slowest"], imbalance["ratio"]) == (
        "rank 5",
        approx(max(times) / mean(times)),
    )
    split = ridge.workload(tmp_path, "--group-by", "rank", "-b", "l2.hits")["kernels"]
    assert {k["rank"]: value(k, "l2.hits") for k in split} == {r: r for r in range(120)}


@pytest.mark.parametrize(
    ("names", "ranks"),
    [(["0", "4"], [2]), (["00", "01"], [2]), (["rank_2", "rank_3"], [2]), (["64", "4096"], [1, 1])],
)
def test_the_sizes_of_a_sweep_are_not_taken_for_ranks(ridge, tmp_path, names, ranks):
    for name in names:
        write_workload(tmp_path / name, [hits("k", 1)])
    assert [workload["ranks"] for workload in ridge.json("-p", tmp_path)["workloads"]] == ranks


def test_ranks_on_different_chips_are_not_blended(ridge, tmp_path):
    write_workload(tmp_path / "0", [hits("k", 1)])
    write_workload(tmp_path / "1", [hits("k", 1)], gpu_arch="gfx950", gpu_model="MI350")
    assert "rank 1" in ridge.fails(3, "analyze", "-p", tmp_path)


@pytest.mark.skipif(not shutil.which("mpirun"), reason="mpirun is absent")
def test_processes_of_mpirun_share_the_conversion(ridge, tmp_path):
    source, copy = tmp_path / "job", tmp_path / "copy"
    write_ranks(source, 7)
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3"]
    command = [*launcher, ridge.binary, *convert(source, copy)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 0, result.stderr
    assert sorted(result.stdout.split()) == [str(copy / str(rank)) for rank in range(7)]
    assert ridge.workload(copy)["kernels"] == ridge.workload(source)["kernels"]


def test_a_parent_folder_gives_each_workload_below_it(ridge, tmp_path):
    write_workload(tmp_path / "workloads/a/MI300X", [hits("k", 1)])
    write_workload(tmp_path / "workloads/b/MI300X", [hits("k", 2)])
    found = ridge.json("-p", tmp_path)["workloads"]
    assert {w["name"]: by_name(w, "l2.hits")["k"] for w in found} == {"a/MI300X": 1, "b/MI300X": 2}
    for path in "b", "b/MI300X", "workloads/b":
        assert ridge.ok("analyze", "-p", path, "--value", "l2.hits", cwd=tmp_path) == "2\n"


@pytest.mark.parametrize(
    ("second", "rates"),
    [
        pytest.param([misses("a", 30), misses("b", 20)], [{"a": 25, "b": 50}], id="joined"),
        pytest.param(
            [misses("b", 20), misses("a", 30)], [{"a": None, "b": None}] * 2, id="other-dispatches"
        ),
        pytest.param(
            [hits("a", 1, TCC_MISS_sum=9), hits("b", 2, TCC_MISS_sum=8)],
            [{"a": None, "b": None}, {"a": 10, "b": 20}],
            id="counter-repeats",
        ),
    ],
)
def test_raw_files_are_joined_only_if_they_complete_each_other(ridge, tmp_path, second, rates):
    write_table(tmp_path / "x_counter_collection.csv", long_rows([hits("a", 10), hits("b", 20)]))
    write_table(tmp_path / "y_counter_collection.csv", long_rows(second))
    found = ridge.json("-p", tmp_path, "-b", "l2.hit_rate")["workloads"]
    assert [by_name(workload, "l2.hit_rate") for workload in found] == rates


def test_an_unknown_device_shows_derived_and_raw_counters(ridge, tmp_path):
    file = tmp_path / "x_counter_collection.csv"
    write_table(file, long_rows([dispatch(FETCH_SIZE=2.5, VALUBusy=40, NEW_COUNTER=7)]))
    workload = ridge.workload(file)
    (kernel,) = workload["kernels"]
    assert "device_unknown" in notes(workload)
    keys = ["FETCH_SIZE", "vector.utilization", "NEW_COUNTER"]
    assert [value(kernel, key) for key in keys] == [2.5, 40, 7]
    assert metric(kernel, "memory.read_bytes")["range"] == [2560, 5120]
    assert metric(kernel, "memory.read_bandwidth")["peak"] is None


@pytest.mark.parametrize("arch", ["gfx906", "gfx1030"])
def test_an_unlisted_chip_gets_what_its_counters_give_and_a_note(ridge, tmp_path, arch):
    write_workload(tmp_path, [dispatch(SQ_WAVES=12)], gpu_arch=arch, gpu_model="New", num_xcd=1)
    workload = ridge.workload(tmp_path)
    assert by_name(workload, "wave.count") == {"kernel": 12}
    assert any(arch in message for message in notes(workload).values())


@pytest.mark.parametrize("arch", ["gfx803", "gfx1251", "gfx1310"])
def test_a_chip_of_no_known_family_gets_no_formulas_for_counters(ridge, tmp_path, arch):
    counters = {"SQ_WAVES": 12, "TCC_HIT": 3, "TCC_MISS": 1, "MfmaUtil": 50}
    write_workload(tmp_path, [dispatch(**counters)], gpu_arch=arch, gpu_model="New", num_xcd=1)
    workload = ridge.workload(tmp_path, "-b", "wave.count", "l2.hit_rate", "matrix.utilization")
    assert [m["missing"] for m in workload["kernels"][0]["metrics"]] == ["unsupported"] * 3
    assert "no formulas for its counters" in notes(workload)["chip_unlisted"]
    assert value(ridge.kernel(tmp_path, "-b", "counters"), "SQ_WAVES") == 12
    assert arch in ridge.ok("compare", tmp_path, tmp_path)
    ridge.ok("analyze", "-p", tmp_path, "--output-format", "perfetto", "-o", tmp_path / "a.pftrace")
    assert b"kernel" in (tmp_path / "a.pftrace").read_bytes()
    assert "collects no counters" in ridge.fails(2, "profile", "--dry-run", "--arch", arch)


@pytest.mark.parametrize("arch", ["gfx9999", "pentium"])
def test_a_name_that_is_no_architecture_is_refused(ridge, tmp_path, arch):
    write_workload(tmp_path, [hits("k", 1)], gpu_arch=arch)
    assert arch in ridge.fails(3, "analyze", "-p", tmp_path)


@pytest.mark.unsanitized
def test_work_that_cannot_fit_is_refused_with_a_filter_that_fits(ridge, tmp_path):
    def limit_memory():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))

    counters = ["TCC_HIT_sum", *(f"SQ_EXTRA_{n}" for n in range(999))]
    (row,) = complete_rows([dispatch(**dict.fromkeys(counters, 3))])
    cells = ",".join(str(cell) for cell in list(row.values())[1:])
    write_sysinfo(tmp_path)
    with open(tmp_path / "pmc_perf.csv", "w") as file:
        print(*row, sep=",", file=file)
        file.writelines(f"{number},{cells}\n" for number in range(20_000))
    command = ["analyze", "-p", tmp_path]
    message = ridge.fails(3, *command, "-b", "counters", preexec_fn=limit_memory)
    assert "of memory" in message
    assert "-b " in message
    assert ridge.ok(*command, "--value", "l2.hits", preexec_fn=limit_memory) == "3\n"
