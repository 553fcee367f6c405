"""ridge compare: pairing, speed-ups and metrics. test_decision.py has the decision loop."""

import json
import random

import pytest
from comparing import Runs, compare, conflicts, decide, dispatches, only_pair
from support import REPOSITORY, notes
from synthetic import dispatch, write_workload

MI210 = {"gpu_model": "MI210", "gpu_arch": "gfx90a", "cu_per_gpu": 104, "se_per_gpu": 8}
MI210 |= {"num_xcd": 1, "total_l2_chan": 32, "num_hbm_channels": 32, "max_sclk": 1700}
MI210 |= {"max_mclk": 1600, "sqc_per_gpu": 56}
NO_OTHER_READS = {"TCC_EA0_RDREQ_32B_sum": 0, "TCC_BUBBLE_sum": 0}


def by_key(metrics):
    return {metric["key"]: metric for metric in metrics}


def roof_shares(pair, name):
    return next(roof["percent_of_roof"] for roof in pair["roofs"] if roof["name"] == name)


@pytest.fixture
def runs(tmp_path):
    return Runs(tmp_path)


@pytest.mark.parametrize(
    ("after", "flags", "outcome"),
    [
        (50_000, [], "faster"),
        (110_000, [], "slower"),
        (101_500, [], "unchanged"),
        (101_500, ["--tolerance", "0.5"], "slower"),
        (110_000, ["--tolerance", "15%"], "unchanged"),
    ],
)
def test_outcome(ridge, runs, after, flags, outcome):
    pair = only_pair(ridge, *runs(dispatches(), dispatches(ns=after)), *flags)
    assert (pair["before"], pair["after"], pair["outcome"]) == ("kernel", "kernel", outcome)
    assert pair["speedup"] == pytest.approx(100_000 / after, rel=1e-4)
    assert pair["interval"][0] < pair["speedup"] < pair["interval"][1]


def test_few_dispatches_are_inconclusive_however_far_apart(ridge, runs):
    pair = only_pair(ridge, *runs(dispatches(count=3), dispatches(count=3, ns=10_000)))
    assert pair["speedup"] == pytest.approx(10)
    assert (pair["outcome"], pair["interval"], pair["launches_needed"]) == ("inconclusive", None, 5)


def test_a_wide_interval_says_how_many_dispatches_settle_it(ridge, runs):
    def noisy(count):
        return runs(dispatches(count=count, spread=0.1), dispatches(count=count, spread=0.1)[::-1])

    pair = only_pair(ridge, *noisy(11))
    assert pair["outcome"] == "inconclusive"
    assert f"about {pair['launches_needed']} dispatches" in ridge.ok("compare", *noisy(11))
    assert only_pair(ridge, *noisy(pair["launches_needed"]))["outcome"] == "unchanged"


def test_a_slow_first_dispatch_is_left_out_and_named(ridge, runs):
    pair = only_pair(ridge, *runs([dispatch(ns=70e6), *dispatches(count=5)], dispatches(count=6)))
    assert (pair["outcome"], pair["speedup"]) == ("unchanged", pytest.approx(1, abs=0.001))
    assert pair["timing"]["before"]["total_ns"] == 70.5e6
    assert "70 ms before" in notes(pair)["warm_up"]


def test_a_change_in_only_the_slow_dispatches_is_not_unchanged(ridge, runs):
    def mixed(slow):
        return dispatches(count=70) + dispatches(count=30, ns=slow)

    paths = runs(mixed(1e6), mixed(2e6))
    pair = only_pair(ridge, *paths)
    assert (pair["outcome"], pair["speedup"]) == ("slower", pytest.approx(37 / 67))
    assert pair["timing"]["before"]["median_ns"] == pair["timing"]["after"]["median_ns"]


def test_kernels_pair_by_name_not_by_rank(ridge, runs):
    before = dispatches("gone", 900_000) + dispatches("a", 500_000) + dispatches("b", 100_000)
    after = dispatches("b", 400_000) + dispatches("a", 250_000) + dispatches("new", 50_000)
    paths = runs(before, after)
    result = compare(ridge, *paths)
    speedups = {(p["before"], p["after"]): p["speedup"] for p in result["pairs"]}
    assert speedups == {("a", "a"): 2, ("b", "b"): 0.25}
    assert [(k["name"], k["run"]) for k in result["unmatched"]] == [
        ("gone", "before"),
        ("new", "after"),
    ]
    assert only_pair(ridge, *paths, "-k", 2)["after"] == "b"
    assert [k["name"] for k in compare(ridge, *paths, "-k", "new")["unmatched"]] == ["new"]
    assert "no kernel matches" in ridge.fails(2, "compare", *paths, "-k", "neither")


def test_a_changed_launch_still_pairs_and_says_so(ridge, runs):
    paths = runs(dispatches(), dispatches(ns=50_000, Grid_Size=4096, Arch_VGPR=64))
    assert only_pair(ridge, *paths)["outcome"] == "faster"
    assert "Launch changed: grid 1048576 → 4096, vgprs 16 → 64." in ridge.ok("compare", *paths)


def shapes(*grids_and_times, **columns):
    return [
        one for grid, ns in grids_and_times for one in dispatches(ns=ns, Grid_Size=grid, **columns)
    ]


def speedups_by_grid(result):
    return {
        tuple(p["kernels"][run]["launch"]["grid"] for run in ("before", "after")): p["speedup"]
        for p in result["pairs"]
    }


def test_batched_dispatches_are_judged_by_all_their_work(ridge):
    each, batched = (
        REPOSITORY / f"examples/workloads/launches-{way}" for way in ("each", "batched")
    )
    comparison = compare(ridge, each, batched, "--fail-if-slower", "3")
    (pair,) = comparison["pairs"]
    total = {run: workload["total_ns"] for run, workload in comparison["workloads"].items()}
    assert pair["outcome"] == "faster" and "launches_regrouped" in notes(pair)
    assert pair["speedup"] == pytest.approx(total["before"] / total["after"], rel=0.02)
    assert compare(ridge, batched, each, "--fail-if-slower", "3", status=1)["decision"] == "reject"
    assert only_pair(ridge, each, batched, "--per", "dispatch")["speedup"] == pair["speedup"]


@pytest.mark.parametrize(
    ("count", "grid", "reads", "speedup"),
    [
        pytest.param(40, 2**19, 10**6, 1, id="split"),
        pytest.param(40, 2**19, 2 * 10**6, 2, id="coarser-for-a-fixed-time"),
        pytest.param(30, 2**19, 10**6, 2, id="fewer-work-items"),
        pytest.param(40, 2**20, 2 * 10**6, 2, id="more-iterations"),
    ],
)
def test_only_the_same_work_counts_as_regrouped(ridge, runs, count, grid, reads, speedup):
    before = dispatches(count=20, Grid_Size=2**20, TCC_EA0_RDREQ_sum=2 * 10**6, **NO_OTHER_READS)
    after = dispatches(
        ns=50_000, count=count, Grid_Size=grid, TCC_EA0_RDREQ_sum=reads, **NO_OTHER_READS
    )
    pair = only_pair(ridge, *runs(before, after), "--per", "dispatch")
    assert pair["speedup"] == pytest.approx(speedup, rel=1e-3)


def test_another_mix_of_shapes_is_no_speedup(ridge, runs):
    small, large = shapes((1024, 10_000)), shapes((65536, 900_000))
    paths = runs(small + 3 * large, 3 * small + large)
    assert compare(ridge, *paths)["whole_run"]["outcome"] == "inconclusive"
    result = compare(ridge, *paths, "--per", "dispatch")
    assert speedups_by_grid(result) == {(1024, 1024): 1, (65536, 65536): 1}
    assert {p["outcome"] for p in result["pairs"]} == {"unchanged"}


def test_shapes_pair_by_grid_when_registers_change(ridge, runs):
    after = shapes((8192, 40_000), (1024, 10_000), Arch_VGPR=32)
    result = compare(ridge, *runs(shapes((1024, 10_000), (8192, 80_000)), after))
    assert speedups_by_grid(result) == {(1024, 1024): 1, (8192, 8192): 2}


def test_shapes_scaled_alike_pair_in_order(ridge, runs):
    before = shapes((1024, 10_000), (65536, 80_000))
    result = compare(ridge, *runs(before, shapes((16384, 20_000), (256, 5_000))))
    assert speedups_by_grid(result) == {(1024, 256): 2, (65536, 16384): 4}


def test_shapes_with_no_clear_counterpart_are_unmatched(ridge, runs):
    before = shapes((1024, 10_000), (2048, 20_000))
    result = compare(ridge, *runs(before, shapes((1024, 10_000), (8192, 80_000))))
    assert speedups_by_grid(result) == {(1024, 1024): 1}
    assert "other_shapes_differ" in notes(result["pairs"][0])
    assert [(k["launch"]["grid"], k["shape_only"]) for k in result["unmatched"]] == [
        (8192, True),
        (2048, True),
    ]


@pytest.mark.parametrize(
    ("before", "after", "paired"),
    [
        ("void add<float, 4>(float const*, int)", "add<float,4>(float const *, int)", True),
        ("scale(__hip_bfloat16*, int)", "scale(__nv_bfloat16*, int)", True),
        ("_Z4copyPdi", "copy(double*, int)", True),
        ("void add<float>(float*)", "void add<double>(double*)", False),
        (f"void f<{'int, ' * 20}1>()", f"void f<{'int, ' * 20}2>()", False),
    ],
)
def test_names_spelt_differently(ridge, runs, before, after, paired):
    result = compare(ridge, *runs(dispatches(before), dispatches(after)))
    assert ["name_differs" in notes(p) for p in result["pairs"]] == [True] * paired


def test_pairs_as_told(ridge, runs):
    rest = dispatches("rest", 900_000)
    before, after = runs(dispatches("naive") + rest, dispatches("tiled", 25_000) + rest)
    assert "--pair 1=1" in ridge.ok("compare", before, after)
    result = compare(ridge, before, after, "--pair", "nai=til*")
    assert [(p["before"], p["after"], p["speedup"]) for p in result["pairs"]] == [
        ("naive", "tiled", 4),
        ("rest", "rest", 1),
    ]
    assert result["unmatched"] == []


def test_a_renamed_kernel_is_told_to_pair_before_anything_else(ridge, runs):
    rest = dispatches("rest", 400_000)
    paths = runs(dispatches("naive", 300_000) + rest, dispatches("tiled") + rest)
    advice = "If a kernel was renamed, pair it, as in --pair 1=1. If other kernels"
    assert advice in compare(ridge, *paths)["whole_run"]["doubt"]
    assert advice in decide(ridge, "inconclusive", *paths, "--fail-if-slower", 3)
    decide(ridge, "accept", *paths, "--fail-if-slower", 3, "--pair", "1=1")


def test_a_kernel_that_is_only_gone_is_not_told_to_pair(ridge, runs):
    paths = runs(dispatches("gone") + dispatches("rest"), dispatches("rest"))
    screen = ridge.run("compare", *paths, "--fail-if-slower", 3).stdout
    assert "--same-result" in screen
    assert "--pair" not in screen


def test_a_trace_beside_a_profile_is_remarked_on(ridge):
    trace, profile = (
        REPOSITORY / "examples/workloads" / name for name in ("launches-each", "vcopy")
    )

    def remark(*paths):
        return notes(compare(ridge, *paths)).get("methods_differ", "")

    assert remark(trace, profile).startswith("The run before was timed by a trace")
    assert remark(profile, trace).startswith("The run after was timed by a trace")
    assert remark(trace, trace) == remark(profile, profile) == ""
    assert "timed by a trace" in ridge.ok("compare", trace, profile)


def test_one_roof_has_one_row_whatever_each_vendor_calls_it(ridge):
    paths = (
        REPOSITORY / "examples/workloads/synthetic-before",
        REPOSITORY / "examples/softmax/recordings/v2",
    )
    shares = roof_shares(only_pair(ridge, *paths, "--pair", "0=0"), "LDS → Shared memory")
    assert shares["before"] > 0 < shares["after"]


def test_two_kernels_of_one_workload(ridge, runs):
    path, _ = runs(dispatches("v1") + dispatches("v2", 50_000) + dispatches("other"), dispatches())
    assert only_pair(ridge, path, "--pair", "v1=v2")["speedup"] == 2
    assert only_pair(ridge, path, path, "--pair", "v2=v1")["speedup"] == 0.5
    assert "must name one kernel" in ridge.fails(2, "compare", path, "--pair", "v=other")
    assert "second workload" in ridge.fails(2, "compare", path)


def test_only_metrics_that_moved_are_shown(ridge, runs):
    before = dispatches(SQ_WAVES=1000, **conflicts(80))
    paths = runs(before, dispatches(SQ_WAVES=1001, **conflicts(10)))
    assert only_pair(ridge, *paths)["moved"] == ["lds.conflict_share"]
    text = ridge.ok("compare", *paths)
    assert "-70.0 pt" in text
    assert "wave.count" not in text


def test_a_missing_metric_stays_missing(ridge, runs):
    paths = runs(dispatches(**conflicts(80)), dispatches(SQ_WAVES=1))
    pair = only_pair(ridge, *paths, "-b", "lds.conflict_share")
    (metric,) = pair["metrics"]
    figures = dict.fromkeys(["value", "min", "median", "max"])
    assert metric["after"] == {**figures, "missing": "not collected"}
    assert (metric["difference"], metric["percent"], pair["moved"]) == (None, None, [])
    row = ridge.ok("compare", *paths, "-b", "lds.conflict_share").splitlines()[-1]
    assert row.split()[-4:] == ["80.00", "not", "collected", "%"]


def test_changes_come_from_unrounded_values_under_named_columns(ridge, runs):
    def ipc(instructions):
        return dispatches(SQ_INSTS=instructions, SQ_BUSY_CU_CYCLES=10_000)

    *_, heading, row = ridge.ok("compare", *runs(ipc(1840), ipc(1760)), "-b", "cu.ipc").splitlines()
    assert heading.split() == ["Id", "Metric", "old", "new", "Change", "Unit"]
    assert row.split()[1:5] == ["IPC", "0.18", "0.18", "-4.3%"]


@pytest.mark.parametrize(("flip", "id_of_ipc"), [(False, "2.1.14"), (True, "2.1.15")])
def test_an_id_means_the_first_workloads_metric(ridge, runs, flip, id_of_ipc):
    ipc = dispatches(SQ_INSTS=3000, SQ_BUSY_CU_CYCLES=1000)
    paths = runs(ipc, ipc, **{"after_system" if flip else "before_system": MI210})
    (metric,) = only_pair(ridge, *paths, "-b", id_of_ipc)["metrics"]
    assert (metric["key"], metric["id"]) == ("cu.ipc", id_of_ipc)
    assert (metric["before"]["value"], metric["after"]["value"]) == (3, 3)


def clocked(ns, mhz):
    return dispatches(ns=ns, spread=0, GRBM_GUI_ACTIVE=round(8 * ns * mhz / 1000))


def test_the_clocks_part(ridge, runs):
    paths = runs(clocked(1.2e6, 1500), clocked(0.8e6, 1800))
    pair = only_pair(ridge, *paths)
    assert pair["speedup"] == 1.5
    assert pair["clock"]["speedup_at_equal_clock"] == pytest.approx(1.25)
    assert "from 1,500 to 1,800 MHz" in ridge.ok("compare", *paths)


@pytest.mark.parametrize(("ns", "mhz"), [(1e6, 3000), (20_000, 1800)])
def test_an_impossible_or_diluted_clock_explains_nothing(ridge, runs, ns, mhz):
    assert only_pair(ridge, *runs(clocked(1e6, 1500), clocked(ns, mhz)))["clock"] is None


def test_many_dispatches_leave_only_the_noise_between_runs(ridge, runs):
    noise = random.Random(1)
    paths = runs(
        *(
            [dispatch(ns=ns * noise.lognormvariate(0, 0.1)) for _ in range(100_000)]
            for ns in (9e4, 6e4)
        )
    )
    pair = only_pair(ridge, *paths)
    assert pair["interval"] == pytest.approx([1.5 / 1.01, 1.5 * 1.01], rel=0.005)
    assert only_pair(ridge, *paths) == pair


def test_no_number_of_dispatches_beats_the_noise_between_runs(ridge, runs):
    paths = runs(dispatches(count=1001, spread=0), dispatches(ns=103_500, count=1001, spread=0))
    gate = ("--fail-if-slower", 3)
    ruling = compare(ridge, *paths, *gate, status=4)["rulings"][0]
    assert "More dispatches would not settle it" in ruling["message"]
    assert compare(ridge, *paths, *gate, "--run-noise", 0.2, status=1)["decision"] == "reject"
    assert only_pair(ridge, *paths, "--run-noise", 6)["outcome"] == "inconclusive"


def test_one_tick_of_the_timer_is_no_change(ridge, runs):
    paths = runs(dispatches(ns=1056, spread=0), dispatches(ns=1088, spread=0))
    assert only_pair(ridge, *paths)["outcome"] == "inconclusive"


def test_names_cannot_act_on_the_terminal(ridge, runs):
    paths = runs(dispatches("a\x1b[2J"), dispatches("b\x1b]0;x\x07", 200_000))
    for flags in (["--fail-if-slower", 1], ["--pair", "0=0", "--fail-if-slower", 1]):
        result = ridge.run("compare", *paths, *flags)
        assert "[2J" in result.stdout
        assert "\x1b" not in result.stdout + result.stderr


def test_the_result_can_go_to_a_file(ridge, runs, tmp_path):
    paths = runs(dispatches(), dispatches())
    assert ridge.ok("compare", *paths, "--output-format", "json", "-o", tmp_path / "r.json") == ""
    assert json.loads((tmp_path / "r.json").read_text()) == compare(ridge, *paths)


def test_analyze_sets_each_workload_against_the_first(ridge, runs, tmp_path):
    old, new = runs(dispatches(**conflicts(80)), dispatches(ns=50_000, **conflicts(8)))
    third = write_workload(tmp_path / "third", dispatches("renamed", 400_000))
    text = ridge.ok("analyze", "-p", old, "-p", new, "-p", third, "-b", "lds.conflict_share")
    assert text.startswith(ridge.ok("compare", old, new, "-b", "lds.conflict_share"))
    assert "kernel → renamed: SLOWER" in text


def test_a_swizzle_that_changed_nothing(ridge, workloads):
    paths = workloads / "gemm-bf16-mi325x", workloads / "gemm-bf16-swizzled-mi325x"
    result = compare(ridge, *paths)
    assert [p["outcome"] for p in result["pairs"] if "micro_tk" in p["after"]] == ["unchanged"]
    assert not {"faster", "slower"} & {p["outcome"] for p in result["pairs"] if not p["minor"]}
    assert result["whole_run"]["outcome"] == "unchanged"
    lines = ridge.ok("compare", *paths).splitlines()
    assert any(line.startswith("  Limit before: matrix") for line in lines)
    assert len(lines) <= 45
    assert max(map(len, lines)) <= 100


def test_padding_removes_all_conflicts_and_no_more(ridge, workloads):
    paths = workloads / "transpose-conflicts-mi300x", workloads / "transpose-padded-mi300x"
    pair = only_pair(ridge, *paths, "--pair", "0=0", "-b", "12.1.3")
    assert pair["moved"][0] == "lds.conflict_share"
    assert [metric["percent"] for metric in pair["metrics"]] == [-100]
    assert pair["outcome"] == "inconclusive"


def test_a_first_dispatch_700_times_the_second(ridge, workloads):
    pair = only_pair(ridge, workloads / "openmp-mi300a", workloads / "openmp-mi300a", "-k", 0)
    assert pair["timing"]["before"]["median_ns"] == pytest.approx(0.63e6, rel=0.01)
    assert pair["timing"]["before"]["warm_up_ns"] == pytest.approx(431e6, rel=0.01)


def test_other_chips_and_layouts_in_either_order(ridge, workloads):
    paths = workloads / "vcopy-mi200", workloads / "vcopy-mi300x-long"
    forward, backward = only_pair(ridge, *paths), only_pair(ridge, *reversed(paths))
    assert forward["speedup"] == pytest.approx(1 / backward["speedup"])
    assert [kernel["dispatches"] for kernel in forward["kernels"].values()] == [3, 3]
    read = by_key(forward["work"])["memory.read_bytes"]
    for run, path in zip(("before", "after"), paths, strict=True):
        assert read[run]["value"] == pytest.approx(8 * 2**20, rel=0.01)
        alone = ridge.kernel(path, "-b", "roof")["roofline"]["traffic"][0]
        assert roof_shares(forward, alone["level"])[run] == alone["percent_of_roof"]


def test_a_run_without_times_has_no_speedup(ridge, workloads):
    pair = only_pair(ridge, workloads / "vcopy-mi200", workloads / "vcopy-mi300x-no-times")
    assert (pair["speedup"], pair["outcome"]) == (None, "inconclusive")


def test_all_tables_have_every_metric_of_both_chips(ridge, workloads):
    paths = workloads / "vcopy-mi100", workloads / "vcopy-mi350"
    compared = {m["key"] for m in only_pair(ridge, *paths, "--all")["metrics"]}
    for path in paths:
        assert compared >= {m["key"] for m in ridge.kernel(path, "--all")["metrics"]}


def test_a_copy_on_two_vendors_by_time_work_and_roof(ridge, workloads):
    paths = workloads / "vcopy-mi200", REPOSITORY / "examples/workloads/vcopy"
    pair = only_pair(ridge, *paths, "--per", "dispatch")
    ns = {run: timing["median_ns"] for run, timing in pair["timing"].items()}
    assert pair["speedup"] == pytest.approx(ns["before"] / ns["after"], rel=0.02)
    # They copy 2^20 and 2^25 doubles.
    read = by_key(pair["work"])["memory.read_bytes"]
    assert read["before"]["value"] == pytest.approx(8 * 2**20, rel=0.01)
    assert read["after"]["value"] == pytest.approx(8 * 2**25, rel=0.01)
    (hbm,) = (roof for roof in pair["roofs"] if roof["name"] == "HBM")
    assert hbm["roof"]["before"]["value"] == pytest.approx(1389, rel=0.01)
    assert hbm["percent_of_roof"]["after"] == pytest.approx(
        100 * 16 * 2**25 / ns["after"] / hbm["roof"]["after"]["value"], rel=0.03
    )
    assert 50 < hbm["percent_of_roof"]["before"] < hbm["percent_of_roof"]["after"] < 100
    assert pair["clock"] is None

    screen = " ".join(ridge.ok("compare", *paths).split())
    assert "A dispatch has 32 times the grid and traffic that it had" in screen
    assert f"For equal work, the speed-up is {32 * pair['speedup']:.2f}x" in screen
    assert "Share of its own roof MI200 H100 HBM" in screen


def test_equal_work_on_two_chips_needs_no_scaling(ridge, workloads):
    pair = only_pair(ridge, workloads / "vcopy-mi200", workloads / "vcopy-mi300x-long")
    assert "work_differs" not in {note["code"] for note in pair["notes"]}


def test_no_decision_rests_on_a_guess_at_a_ported_kernel(ridge, workloads):
    paths = workloads / "vcopy-mi200", REPOSITORY / "examples/workloads/vcopy"
    result = compare(ridge, *paths, "--fail-if-slower", 3, status=4)
    assert (result["pairs"], len(result["unmatched"])) == ([], 2)


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        (["v1/MI300X", "v2/MI300X"], ["v1/MI300X", "v2/MI300X"]),
        (["v1/MI300X", "tuned"], ["v1/MI300X", "tuned"]),
        (["main/out/run", "branch/out/run"], ["main/out/run", "branch/out/run"]),
        (["main/old", "branch/new"], ["old", "new"]),
    ],
)
def test_runs_get_names_that_tell_them_apart(ridge, tmp_path, folders, names):
    paths = [write_workload(tmp_path / folder, dispatches()) for folder in folders]
    assert [run["name"] for run in compare(ridge, *paths)["workloads"].values()] == names
