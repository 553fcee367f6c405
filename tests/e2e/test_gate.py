"""The gate judges the time that the program spends, for the same work."""

import itertools

import pytest
from comparing import Runs, compare, decide, dispatches, only_pair
from support import REPOSITORY, notes
from synthetic import dispatch, write_workload
from traced_program import US, Kernel, Program

GATE = ("--fail-if-slower", 3)
LLAMA = REPOSITORY / "tests/recordings/llama"


@pytest.fixture
def runs(tmp_path):
    return Runs(tmp_path)


def loop(steps, **ns_of_kernel):
    """A program that launches each of these kernels once in every step."""
    each = [dispatches(name, ns, count=steps) for name, ns in ns_of_kernel.items()]
    return [one for step in zip(*each, strict=True) for one in step]


def arithmetic(flops, read_bytes=0):
    """The counters of an MI300X kernel that does FP32 additions, and reads so much."""
    kinds = itertools.product(["ADD", "MUL", "FMA", "TRANS"], ["F16", "F32", "F64"])
    counters = {f"SQ_INSTS_VALU_{operation}_{width}": 0 for operation, width in kinds}
    counters |= {f"SQ_INSTS_VALU_MFMA_MOPS_{t}": 0 for t in ["F8", "F16", "BF16", "F32", "F64"]}
    counters |= {"TCC_EA0_RDREQ_32B_sum": 0, "TCC_BUBBLE_sum": 0}
    return counters | {"SQ_INSTS_VALU_ADD_F32": flops // 64, "TCC_EA0_RDREQ_sum": read_bytes // 64}


@pytest.mark.parametrize(
    ("case", "answer", "total", "reason"),
    [
        ("gate-heavy-mode-slower", "reject", 1.86, "attn is more than 3% slower"),
        ("gate-bimodal-few", "inconclusive", 2.8, "The run's GPU work may be"),
        ("gate-launches-double", "reject", 2, "The run's GPU work is more"),
        ("gate-launches-x10-faster-each", "reject", 9, "The run's GPU work is more"),
        ("gate-grid-halved-x3", "reject", 1.8, "The run's GPU work is more"),
        (
            "gate-first-launch",
            "inconclusive",
            26.2,
            "slow first dispatches (none before, 50.6 ms after)",
        ),
        ("gate-kokkos-renumber", "accept", 1.004, "The run's GPU work is not"),
        ("gate-cut-trace", "inconclusive", 0.22, "cut short"),
    ],
)
def test_cases(ridge, shared, case, answer, total, reason):
    paths = shared / "cases" / case / "a", shared / "cases" / case / "b"
    assert reason in decide(ridge, answer, *paths, *GATE)
    result = compare(ridge, *paths)
    assert 1 / result["whole_run"]["speedup_with_warm_up"] == pytest.approx(total, rel=0.003)
    assert "faster" not in {pair["outcome"] for pair in result["pairs"]}


def test_case_of_a_missing_rank(ridge, shared):
    folder = shared / "cases/missing-rank"
    assert "ank 2" in decide(ridge, "inconclusive", folder / "job", folder / "job2", *GATE)


def test_case_of_a_cut_count(ridge, shared):
    folder = shared / "cases/count-cut"
    decide(ridge, "inconclusive", folder / "whole", folder / "cut", "--expect", "l2.hit_rate>90")


def test_an_eighth_of_the_flops_is_no_speedup(ridge, shared, workloads):
    paths = shared / "recordings/tuning/gemm-tiled-mi325x", workloads / "gemm-bf16-swizzled-mi325x"
    assert "less than before" in decide(ridge, "inconclusive", *paths, *GATE)
    lead = " ".join(ridge.ok("compare", *paths).splitlines()[2:4])
    assert "0.125 times the arithmetic" in lead and "1.17x" in lead
    decide(ridge, "accept", *paths, *GATE, "--same-result")


def test_totals_stand_beside_medians(ridge, runs):
    paths = runs(loop(21, a=300_000, b=100_000), loop(21, a=150_000, b=100_000))
    result = compare(ridge, *paths)
    whole, (a, b) = result["whole_run"], result["kernels"]
    assert (whole["speedup"], whole["outcome"]) == (pytest.approx(1.6), "faster")
    assert whole["interval"] == pytest.approx([1.6 / 1.01, 1.6 * 1.01], rel=0.001)
    assert a["timing"]["after"]["total_ns"] == pytest.approx(21 * 150_000)
    assert (a["timing"]["after"]["median_ns"], b["outcome"]) == (150_000, "unchanged")
    screen = " ".join(ridge.ok("compare", *paths).split())
    assert "Whole run: FASTER The time in kernels changed by -37.5%" in screen
    assert "a 21 300 → 150 us 6.30 → 3.15 ms 2x ±1.0% faster" in screen


def test_an_unsure_kernel_does_not_block_unless_it_is_chosen(ridge, runs):
    def program(order):
        return dispatches("big", 2e6) + dispatches("noisy", 1e5, spread=0.3)[::order]

    paths = runs(program(1), program(-1))
    decide(ridge, "accept", *paths, *GATE)
    assert "noisy may be" in decide(ridge, "inconclusive", *paths, *GATE, "-k", "noisy")


def test_a_kernel_that_is_surely_slower_fails_a_faster_run(ridge, runs):
    paths = runs(loop(21, a=9e5, b=1e5), loop(21, a=5e5, b=1.2e5))
    assert "b is more than 3% slower" in decide(ridge, "reject", *paths, *GATE)
    decide(ridge, "accept", *paths, *GATE, "-k", "a")


def test_one_shape_with_several_sizes_of_work_is_compared_like_with_like(ridge, runs):
    def gemm(large):
        sizes = [dispatches(ns=45_000), dispatches(ns=45_000), dispatches(ns=large)]
        return [one for step in zip(*sizes, strict=True) for one in step]

    decide(ridge, "accept", *runs(gemm(625_000), gemm(626_000)), *GATE)
    decide(ridge, "reject", *runs(gemm(625_000), gemm(680_000)), *GATE)


@pytest.mark.parametrize("run", ["before", "after"])
def test_one_stall_decides_nothing(ridge, runs, run):
    stalled = dispatches()
    stalled[10]["ns"] = 50e6
    slower = dispatches(ns=150_000)
    paths = runs(stalled, slower) if run == "before" else runs(dispatches(), stalled)
    assert f"of the run {run}" in decide(ridge, "inconclusive", *paths, *GATE)


def test_a_slow_first_dispatch_before_hides_no_regression(ridge, runs):
    paths = runs([dispatch(ns=50e6), *dispatches(count=20)], dispatches(ns=110_000))
    assert "50 ms before, none after" in decide(ridge, "inconclusive", *paths, *GATE)
    assert only_pair(ridge, *paths)["outcome"] == "inconclusive"


def test_set_up_that_is_launched_once_does_not_block(ridge, runs):
    paths = runs([dispatch("init", 2e5), *dispatches()], [dispatch("init", 2.04e5), *dispatches()])
    decide(ridge, "accept", *paths, *GATE)


def test_more_steps_are_more_time_unless_judged_per_step(ridge, runs):
    set_up = [dispatch("init", 50_000), *loop(12, fill=2000, draw=2000, copy=2000)]
    short, long = (set_up + loop(steps, a=2e5, b=1e5) for steps in (10, 30))
    paths = runs(short, long)
    decide(ridge, "reject", *paths, *GATE)
    assert "less than before" in decide(ridge, "inconclusive", *reversed(paths), *GATE)
    for order in (paths, paths[::-1]):
        decide(ridge, "accept", *order, *GATE, "--per", "step")
        decide(ridge, "accept", *order, *GATE, "--per", "dispatch")
    assert compare(ridge, *paths, "--per", "step")["step_ratio"] == 3


def test_more_dispatches_in_each_step_are_more_time_per_step(ridge, runs):
    paths = runs(loop(10, a=2e5, b=1e5), loop(30, a=2e5, b=1e5) + loop(30, b=1e5))
    assert "--steps" in decide(ridge, "inconclusive", *paths, *GATE, "--per", "step")
    decide(ridge, "reject", *paths, *GATE, "--steps", "10,30")
    decide(ridge, "accept", *paths, *GATE, "--per", "dispatch")


def test_small_kernels_do_not_outvote_a_long_one_on_the_steps(ridge, runs):
    before = loop(20, big=1e6, a=2000, b=2000)
    paths = runs(before, loop(20, big=1.9e6) + loop(40, a=2000, b=2000))
    decide(ridge, "reject", *paths, *GATE, "--per", "step", "--same-result")


@pytest.mark.parametrize(
    "flags", [["--steps", "10"], ["--steps", "0,3"], ["--steps", "1,2", "--per", "run"]]
)
def test_misused_steps(ridge, runs, flags):
    assert "--steps" in ridge.fails(2, "compare", *runs(dispatches(), dispatches()), *flags)


def test_filtered_dispatches_are_not_called_the_whole_run(ridge, runs):
    paths = runs(dispatches(), dispatches())
    assert "Selected dispatches: UNCHANGED" in ridge.ok("compare", *paths, "-d", "0-9")
    assert "The selected GPU work" in decide(ridge, "accept", *paths, *GATE, "-d", "0-9")


def test_kernels_picked_for_each_path_are_compared_per_dispatch(ridge, runs):
    rest = dispatches("rest")
    old, new = runs(dispatches("naive") + rest, dispatches("tiled", 10_000, count=11) + rest)
    text = ridge.ok("analyze", "-p", old, "-k", "naive", "-p", new, "-k", "tiled")
    assert "naive → tiled: FASTER" in text


def test_two_kernels_of_one_run_are_compared_per_dispatch(ridge, runs):
    path, _ = runs(
        dispatches("naive", count=11) + dispatches("tiled", 25_000, count=44), dispatches()
    )
    assert only_pair(ridge, path, "--pair", "naive=tiled")["speedup"] == pytest.approx(4)


@pytest.mark.parametrize(
    ("before", "after", "work_ratio"),
    [
        pytest.param(arithmetic(2**33), arithmetic(2**32), 0.5, id="half-the-arithmetic"),
        pytest.param(arithmetic(2**26, 2**28), arithmetic(2**25, 2**27), 0.5, id="half-the-array"),
        pytest.param(
            arithmetic(0, 2**28), arithmetic(0, 2**25) | {"Grid_Size": 2**19}, 0.5, id="now-cached"
        ),
        pytest.param({}, {"Grid_Size": 2**19}, 0.5, id="grid-and-time-halved"),
        pytest.param({}, {"Grid_Size": 3 * 2**17}, 0.375, id="grid-and-fixed-cost"),
        pytest.param({}, {"Grid_Size": 2**16}, 1, id="grid-tuned"),
        pytest.param(arithmetic(2**28, 2**28), arithmetic(2**26, 2**28), 1, id="no-division"),
        pytest.param(arithmetic(2**26, 2**28), arithmetic(2**26, 2**27), 1, id="better-caching"),
        pytest.param(
            arithmetic(2**33, 2**28), arithmetic(2**33, 2**27) | {"Grid_Size": 2**19}, 1, id="tiles"
        ),
    ],
)
def test_less_work_is_told_from_tuning(ridge, runs, before, after, work_ratio):
    paths = runs(dispatches(**before), dispatches(ns=50_000, **after))
    pair = only_pair(ridge, *paths)
    assert pair["speedup_at_equal_work"] == pytest.approx(2 * work_ratio)
    assert pair["outcome"] == ("faster" if work_ratio == 1 else "inconclusive")
    for flags in (GATE, (*GATE, "-k", 0), ("--expect", "speedup>1.5")):
        decide(ridge, "accept" if work_ratio == 1 else "inconclusive", *paths, *flags)
        decide(ridge, "accept", *paths, *flags, "--same-result")


def test_a_new_kernel_does_not_make_up_for_lost_arithmetic(ridge, runs):
    after = dispatches(ns=12_500, **arithmetic(2**30)) + dispatches("copy", 87_500, **arithmetic(0))
    paths = runs(dispatches(**arithmetic(2**33)), after)
    assert "The work of kernel seems" in decide(ridge, "inconclusive", *paths, *GATE)


def test_a_check_alone_does_not_judge_the_work(ridge, runs):
    decide(
        ridge, "accept", *runs(dispatches() + dispatches("gone"), dispatches()), "--check", "true"
    )


def test_more_arithmetic_does_not_excuse_more_time(ridge, runs):
    paths = runs(dispatches(**arithmetic(2**32)), dispatches(ns=200_000, **arithmetic(2**33)))
    decide(ridge, "reject", *paths, *GATE)
    assert "2 times the arithmetic" in notes(compare(ridge, *paths))["work_differs"]


@pytest.mark.parametrize(("flops", "answer"), [(2**33, "accept"), (2**32, "inconclusive")])
def test_a_library_may_choose_another_kernel_for_the_same_arithmetic(ridge, runs, flops, answer):
    rest = dispatches("rest", **arithmetic(0))
    before = dispatches("gemm_128x64", **arithmetic(2**33))
    after = dispatches("gemm_256x128", 70_000, **arithmetic(flops))
    decide(ridge, answer, *runs(before + rest, after + rest), *GATE)


def on_gpus(ns_by_gpu):
    each = [dispatches(ns=ns, GPU_ID=gpu) for gpu, ns in ns_by_gpu.items()]
    return [one for step in zip(*each, strict=True) for one in step]


def test_one_slow_gpu_of_eight_fails_the_gate(ridge, runs):
    even = dict.fromkeys(range(8), 100_000)
    paths = runs(on_gpus(even), on_gpus(even | {5: 110_000}))
    assert "GPU 5 is more than 3% slower" in decide(ridge, "reject", *paths, *GATE)
    result = compare(ridge, *paths)
    assert result["whole_run"]["outcome"] == "unchanged"
    assert (result["gpus"][0]["label"], result["gpus"][0]["speedup"]) == (
        "GPU 5",
        pytest.approx(1 / 1.1),
    )


def test_a_job_may_land_on_other_gpus_but_not_on_fewer(ridge, runs):
    decide(ridge, "accept", *runs(on_gpus({0: 1e5, 1: 3e5}), on_gpus({4: 1e5, 6: 3e5})), *GATE)
    paths = runs(on_gpus({0: 1e5, 1: 1e5}), on_gpus({0: 2e5}))
    assert "2 GPUs before, and 1 GPU after" in decide(ridge, "inconclusive", *paths, *GATE)


def test_work_is_judged_on_each_gpu(ridge, runs):
    def split(*counts):
        return [one for gpu, n in enumerate(counts) for one in dispatches(count=n, GPU_ID=gpu)]

    paths = runs(split(*[10] * 64), split(*[10] * 63, 5))
    assert "The work of GPU 63" in decide(ridge, "inconclusive", *paths, *GATE)
    decide(ridge, "accept", *runs(split(40, 40), split(50, 30)), *GATE, "--per", "dispatch")


def write_job(folder, ns_by_rank):
    for rank, ns in enumerate(ns_by_rank):
        write_workload(folder / str(rank), dispatches(ns=ns))
    return folder


def test_each_rank_is_judged(ridge, tmp_path):
    even = write_job(tmp_path / "even", [1e5] * 4)
    skewed = write_job(tmp_path / "skewed", [0.9e5, 1e5, 1.1e5, 1e5])
    assert "rank 2 is more than" in decide(ridge, "reject", even, skewed, *GATE)
    decide(ridge, "inconclusive", even, write_job(tmp_path / "short", [1e5] * 3), *GATE)


@pytest.mark.parametrize("cut", [0, 1])
@pytest.mark.parametrize("flags", [GATE, (*GATE, "--same-result"), (*GATE, "--per", "dispatch")])
def test_a_cut_file_decides_nothing(ridge, runs, cut, flags):
    paths = runs(dispatches(), dispatches())
    table = paths[cut] / "pmc_perf.csv"
    lines = table.read_text().splitlines(keepends=True)
    table.write_text("".join(lines[:12]) + lines[12][:20])
    assert "is incomplete" in decide(ridge, "inconclusive", *paths, *flags)
    decide(ridge, "reject", *paths, *flags, "--check", "false")
    assert only_pair(ridge, *paths, "--same-result")["outcome"] == "inconclusive"


def test_dispatches_without_a_time_are_not_passed(ridge, runs):
    paths = runs(dispatches(count=22), [*dispatches(), dispatch(ns=0)])
    assert "no time" in decide(ridge, "inconclusive", *paths, *GATE)


@pytest.mark.parametrize(
    "spelling", ["void run<step()::{{lambda(int)#{}}}>()", "triton_poi_fused_add_{}"]
)
@pytest.mark.parametrize("added_at", [0, 1, 2])
def test_renumbered_kernels_pair_with_their_own_code(ridge, runs, spelling, added_at):
    def program(times):
        return loop(11, **{spelling.format(9 + i): ns for i, ns in enumerate(times)})

    times = [1e6, 1e5]
    paths = runs(program(times), program([*times[:added_at], 2000, *times[added_at:]]))
    for order in (paths, paths[::-1]):
        decide(ridge, "accept", *order, *GATE)
        assert [pair["speedup"] for pair in compare(ridge, *order)["pairs"]] == [1, 1]


def test_one_kernel_may_go_and_another_come(ridge, runs):
    paths = runs(
        loop(11, triton_add_1=1e6, triton_add_2=2e4), loop(11, triton_add_2=2e4, triton_add_7=1e6)
    )
    decide(ridge, "accept", *paths, *GATE)


def test_kernels_that_keep_their_numbers_pair_by_them(ridge, runs):
    names = "triton_poi_0", "triton_poi_1"
    before, after = (
        loop(11, **dict(zip(n, [1e6, 1e5], strict=True))) for n in (names, names[::-1])
    )
    decide(ridge, "reject", *runs(before, after), *GATE)


def write_trace(folder, kernels):
    program = Program()
    program.kernels = kernels
    return program.write(folder)


def traced(folder, period, duration, streams=1):
    """Each of 100 steps starts a kernel on every stream."""
    starts = range(0, 100 * period * US, period * US)
    kernels = [
        Kernel("work", start, start + duration * US, stream=stream + 1)
        for start in starts
        for stream in range(streams)
    ]
    return write_trace(folder, kernels)


def test_new_gaps_between_unchanged_kernels_are_not_accepted(ridge, tmp_path):
    before = traced(tmp_path / "before", period=105, duration=100)
    decide(ridge, "accept", before, traced(tmp_path / "noise", period=107, duration=100), *GATE)
    after = traced(tmp_path / "after", period=130, duration=100)
    assert "gaps between kernels grew" in decide(ridge, "inconclusive", before, after, *GATE)


def test_gaps_are_judged_per_step_and_on_each_gpu(ridge, tmp_path):
    def program(name, steps, period):
        second = [Kernel("work", i * period * US, (i * period + 90) * US, 2) for i in range(steps)]
        first = [Kernel("work", i * 105 * US, (i * 105 + 100) * US) for i in range(steps)]
        return write_trace(tmp_path / name, first + second)

    before, flags = program("before", 50, 95), (*GATE, "--per", "step")
    decide(ridge, "accept", before, program("longer", 100, 95), *flags)
    assert "On GPU 2" in decide(ridge, "inconclusive", before, program("idle", 100, 200), *flags)


def test_overlap_is_judged_in_both_directions(ridge, tmp_path):
    serial = [Kernel("work", i * 105 * US, (i * 105 + 100) * US) for i in range(200)]
    write_trace(tmp_path / "serial", serial)
    shared = traced(tmp_path / "shared", period=155, duration=150, streams=2)
    assert "more kernels now run" in decide(
        ridge, "inconclusive", tmp_path / "serial", shared, *GATE
    )
    free = traced(tmp_path / "free", period=105, duration=100, streams=2)
    assert "fewer kernels run" in decide(ridge, "inconclusive", free, tmp_path / "serial", *GATE)


def test_repeats_of_a_training_loop_are_accepted(ridge):
    repeats = sorted(LLAMA.glob("repeat_*"))
    assert len(repeats) >= 3
    for before, after in itertools.permutations(repeats[:3], 2):
        result = compare(ridge, before, after, *GATE)
        assert result["decision"] == "accept" and len(result["kernels"]) >= 50


def test_a_step_that_takes_six_percent_longer_is_rejected(ridge):
    reasons = decide(ridge, "reject", LLAMA / "repeat_0", LLAMA / "slower_0", *GATE)
    assert "The run's GPU work is more" in reasons and "scale_gradient is more" in reasons
