"""The first step on real AMD recordings, and the steps that need a listing."""

import json
import shutil

import pytest
from model_kernel import Kernel
from support import REPOSITORY
from synthetic import write_workload
from test_source_stalls import write_table
from thread_traces import Wave, write_trace
from traced_run import read_table

ZOO = REPOSITORY / "tests/recordings/zoo/listed"
FMAS = "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum"


def steps(kernel):
    return [finding["rule"] for finding in kernel["verdict"]["findings"]]


def first_step(kernel):
    return kernel["verdict"]["findings"][0]


@pytest.fixture(scope="module")
def recorded(ridge, shared):
    return lambda path, kernel="0": ridge.kernel(shared / "recordings" / path, "-k", kernel)


def test_a_first_gemm_is_told_to_use_larger_tiles_and_gains_as_expected(recorded):
    before, after = (recorded(f"tuning/gemm-{name}-mi325x") for name in ("first", "tiled"))
    step = first_step(before)
    gain = before["duration_ns"]["median"] / after["duration_ns"]["median"]
    assert step["rule"] == "matrix.small_tiles"
    assert "1.63 memory instructions for each matrix instruction" in step["evidence"]
    assert step["expected_speedup"] == pytest.approx(gain, rel=0.25)
    assert gain < step["max_speedup"]
    assert not [rule for rule in steps(before) if rule.startswith("occupancy")]
    # Its elements are BF16.
    assert "about 2 bytes per lane" in before["verdict"]["findings"][1]["evidence"]


def test_a_good_gemm_has_its_gap_to_the_library_accounted_for(recorded):
    own, library = (recorded("tuning/gemm-tiled-mi325x", place) for place in "01")
    floor, *wastes = own["verdict"]["account"]
    assert (floor["name"], round(floor["percent"])) == ("matrix", 65)
    assert sum(waste["percent"] for waste in wastes) == pytest.approx(100 - floor["percent"])
    assert steps(own) == ["matrix.starved"]
    gap = own["duration_ns"]["median"] / library["duration_ns"]["median"]
    assert first_step(own)["expected_speedup"] == pytest.approx(gap, rel=0.1)
    assert steps(library) == ["matrix.work"]
    assert "This kernel is done" in first_step(library)["evidence"]


@pytest.mark.parametrize(
    ("rule", "faulty", "sound"),
    [
        ("lds.bank_conflicts", "workloads/transpose-conflicts", "workloads/transpose-padded"),
        ("memory.strided_access", "workloads/copy-strided", "workloads/copy-coalesced"),
        ("memory.atomics", "tuning/atomics-contended", "tuning/atomics-private"),
    ],
)
def test_a_short_kernels_fault_comes_before_fusing_it(recorded, rule, faulty, sound):
    before, after = (recorded(f"{name}-mi300x") for name in (faulty, sound))
    assert (steps(before), steps(after)) == ([rule], ["launch.short"])
    assert before["verdict"]["limit"] not in ("too_short", "undecided")
    assert "launch" in [part["name"] for part in before["verdict"]["account"]]


def test_a_few_atomics_in_a_short_kernel_are_promised_little(recorded):
    before, after = (recorded(f"tuning/atomics-{way}-mi300x") for way in ("contended", "private"))
    gain = before["duration_ns"]["median"] / after["duration_ns"]["median"]
    assert first_step(before)["expected_speedup"] == pytest.approx(gain, rel=0.05)


def test_only_a_gemm_that_waits_for_its_tiles_is_told_to_load_them_ahead(recorded):
    assert steps(recorded("thread-trace/gemm-mi325x")) == ["matrix.starved"]
    assert steps(recorded("thread-trace/assembly-gemm-gfx950")) == []


def test_traffic_that_the_infinity_cache_may_serve_is_in_doubt(recorded):
    kernel = recorded("workloads/gemm-fp8-mi325x", "ref_kernel")
    assert kernel["verdict"]["confidence"] == "low"
    assert "Infinity Cache" in kernel["verdict"]["evidence"]
    assert steps(kernel)[0] == "memory.poor_reuse"


def test_a_lone_count_of_conflicts_is_shown_and_acted_on(ridge, shared):
    path = shared / "recordings/rocprofv3/lds-probe-gfx950/lds_conflict_counter_collection.csv"
    screen = ridge.ok("analyze", "-p", path, "-k", "micro_tk")
    assert "60 cycles of conflicts in 1 instruction" in screen
    assert "1. Pad or swizzle" in screen


def test_pytorchs_kernels_get_only_what_their_caller_controls(ridge, shared):
    kernels = ridge.workload(shared / "recordings/tuning/gemm-tiled-mi325x")["kernels"]
    rules = {rule for one in kernels if "at::native" in one["name"] for rule in steps(one)}
    assert {"library.layout", "library.fusion"} <= rules
    assert {rule for rule in rules if not rule.startswith("library.")} <= {
        "launch.short",
        "memory.traffic",
    }


def test_sectors_that_the_caches_merge_are_no_waste_of_memory(ridge):
    """Each thread of this contiguous copy reads one sector in two halves."""
    kernels = ridge.workload(REPOSITORY / "examples/workloads/transformer")["kernels"]
    kernel = next(one for one in kernels if "<8, at::native::bfloat16_copy" in one["name"])
    floor = kernel["verdict"]["account"][0]
    assert floor["percent"] == pytest.approx(kernel["verdict"]["units"]["memory"], rel=0.05)
    assert steps(kernel) == ["memory.traffic"]


def test_a_radeons_launch_takes_no_longer_than_its_shortest_kernel(ridge, shared):
    path = shared / "recordings/rocprofv3/llama-gfx1151/decode_kernel_trace.csv"
    shares = [
        one["verdict"]["findings"][0]["evidence"]
        for one in ridge.workload(path)["kernels"]
        if steps(one) == ["launch.short"]
    ]
    assert shares
    assert not [share for share in shares if "100%" in share]


def traced(ridge, folder, lines, file="k.hip"):
    """Each line has its text, and its instructions with their cycles."""
    code, run = [], []
    for number, (_, instructions) in enumerate(lines, 1):
        for text, cycles in instructions:
            run.append((len(code), 0, 0, cycles))
            code.append((4 * len(code), text, f"{file}:{number}"))
    trace = write_trace(folder, 1, "k", code, [Wave(0, 1, run)])
    (trace / "source_0").write_text("".join(f"{text}\n" for text, _ in lines))
    (trace / "snapshots.json").write_text(json.dumps({file: "source_0"}))
    return ridge.kernel(folder)


ADD = ("v_add_f32 v0, v0, v1", 4)
REST = ("sum += x;", [ADD] * 10)
EXACT = [("v_div_scale_f32 v0", 4), ("v_rcp_f32 v0", 16), *[ADD] * 7, ("v_div_fixup_f32 v0", 4)]
EXACT_FP64 = [(text.replace("f32", "f64"), cycles) for text, cycles in EXACT]
ROUND = [("ds_write_b32 v0, v1", 4), ("s_barrier", 40), ("ds_read_b32 v0, v1", 4)]
LOAD = ("x = in[i];", [("global_load_dword v0, v[0:1], off", 400)])
END = ("}", [("s_endpgm", 4)])


@pytest.mark.parametrize(
    ("rule", "faulty", "sound"),
    [
        ("vector.division", EXACT, [("v_rcp_f32 v0", 16), ADD]),
        (
            "vector.integer_division",
            [("v_mul_hi_u32 v0", 16), *[("v_sub_u32 v0", 4)] * 9],
            [("v_and_b32 v0", 4)],
        ),
        ("vector.fp64_division", EXACT_FP64, [("v_mul_f64 v0", 4)]),
        ("latency.barriers", ROUND * 3, [("s_barrier", 4)]),
        ("latency.uneven_waves", [("s_barrier", 40)], [("s_barrier", 4)]),
        ("lds.atomics", [("ds_add_u32 v0, v1", 40)], [("ds_add_u32 v0, v1", 4)]),
        ("registers.spills", [("scratch_load_dword v0, off, off", 40)], [ADD]),
    ],
)
def test_a_trace_alone_gives_a_step_and_its_line(ridge, tmp_path, rule, faulty, sound):
    step = first_step(traced(ridge, tmp_path / "a", [REST, ("fault", faulty), END]))
    assert (step["rule"], step["where"][0]["line"], step["where"][0]["measured"]) == (rule, 2, True)
    assert step["expected_speedup"] > 1.2
    assert steps(traced(ridge, tmp_path / "b", [REST, ("cure", sound), END])) == []


@pytest.mark.parametrize("rounds", [1, 2])
def test_a_tile_that_passes_through_the_lds_is_no_tree(ridge, tmp_path, rounds):
    kernel = traced(ridge, tmp_path, [REST, ("tile", ROUND * rounds), END])
    assert steps(kernel) == ["latency.uneven_waves"]


@pytest.mark.parametrize(
    ("conversion", "expected"),
    [("v_cvt_f64_i32", ["vector.fp64_division"]), ("v_cvt_f64_f32", [])],
)
def test_only_a_conversion_from_fp32_makes_fp64_a_slip(ridge, tmp_path, conversion, expected):
    """The divisions of a slip need no step of their own, since they go with it."""
    kernel = traced(ridge, tmp_path, [REST, ("y = 1.0 / x;", [(conversion, 4), *EXACT_FP64])])
    assert steps(kernel) == expected


def test_a_bar_says_when_it_shows_the_issue_slots(ridge):
    assert "22%  issue slots 22%" in ridge.ok("analyze", "-p", ZOO, "-k", "0")
    assert "%  issue slots" not in ridge.ok("analyze", "-p", ZOO, "-k", "needless_fp64_before")


def test_a_reduction_of_one_element_for_each_lane_is_told_to_take_more(ridge):
    kernel = ridge.kernel(ZOO, "-k", "one_counter_after")
    assert steps(kernel) == ["latency.short_waves", "latency.barriers"]


def test_single_words_are_read_wider_only_from_a_tile_that_is_large_enough(ridge, tmp_path):
    """The copy's counters are synthetic: it does five times the arithmetic for the same reads."""
    shutil.copytree(ZOO, tmp_path, dirs_exist_ok=True)
    counters = tmp_path / "pass_0.csv.zst"
    rows = read_table(counters)
    for row in rows:
        row[FMAS] = 5 * int(row[FMAS])
    write_table(counters, rows)
    small, large = (ridge.kernel(one, "-k", "small_tiles_before") for one in (ZOO, tmp_path))
    assert (steps(small), steps(large)) == (["lds.traffic"], ["lds.narrow_access"])


def test_triton_gets_its_own_words(ridge, tmp_path):
    kernel = traced(ridge, tmp_path, [REST, ("y = x / tl.sum(x)", EXACT)], "k.py")
    assert "tl.rsqrt" in first_step(kernel)["remedy"]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [("latency.fences", "membar"), ("latency.instruction_fetch", "NO_INSTRUCTION_AVAILABLE")],
)
def test_a_stall_reason_gives_its_step(ridge, tmp_path, rule, reason):
    def sampled(stalled):
        header = "Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction,Instruction_Comment,"
        header += "Correlation_Id,Wave_Issued_Instruction,Instruction_Type,Stall_Reason,Wave_Count"
        rows = [f"1,1,1,s_nop 0,k.hip:7,1,0,NONE,{reason},1"] * stalled
        rows += ["1,1,1,v_nop,k.hip:8,1,1,NONE,NONE,1"] * (100 - stalled)
        path = tmp_path / f"{stalled}_pc_sampling_stochastic.csv"
        path.write_text("\n".join([header, *rows, ""]))
        return ridge.kernel(path)

    step = first_step(sampled(40))
    assert (step["rule"], step["where"][0]["line"]) == (rule, 7)
    assert steps(sampled(5)) == []


def counted_and_traced(ridge, folder, model, lines):
    """One kernel with the synthetic counters of `model`, and a synthetic trace of one wave."""
    counters, trace, both = (folder / name for name in ("counters", "trace", "both"))
    write_workload(counters, model.dispatches("k"))
    traced(ridge, trace, lines)
    manifest = {}
    for part in (trace, counters):
        converted = part.with_suffix(".ridge")
        ridge.ok("analyze", "-p", part, "--output-format", "workload", "-o", converted)
        manifest |= json.loads((converted / "manifest.json").read_text())
        shutil.copytree(converted, both, dirs_exist_ok=True)
    (both / "manifest.json").write_text(json.dumps(manifest))
    return ridge.kernel(both)


def test_a_trace_beside_counters_is_held_against_its_own_waves(ridge, tmp_path):
    """The counters are of 400,000 waves, and the trace is of one."""
    lines = [REST, ("tree", ROUND * 4), END]
    kernel = counted_and_traced(ridge, tmp_path, Kernel(l1=20, lds=20), lines)
    step = kernel["verdict"]["findings"][steps(kernel).index("latency.barriers")]
    assert "and pass 4 each" in step["evidence"]
    assert "vector" in kernel["verdict"]["units"]


@pytest.mark.parametrize(
    ("lds", "rounds", "is_widened"), [(20, 1, True), (38, 1, False), (20, 4, False)]
)
def test_short_waves_that_share_only_a_sum_are_told_to_widen(
    ridge, tmp_path, lds, rounds, is_widened
):
    """Each lane loads and stores one float. The other two kernels stage a tile or run a tree."""
    store = ("out[i] = x * scale;", [("global_store_dword v[0:1], v0, off", 4)])
    model = Kernel(memory=35, l2=6, lds=lds, workgroups=10**6)
    kernel = counted_and_traced(ridge, tmp_path, model, [LOAD, ("sum", ROUND * rounds), store, END])
    assert (steps(kernel)[0] == "memory.narrow_access") == is_widened


@pytest.mark.parametrize(("integers", "has_step"), [(5, True), (40, False)])
def test_fp64_data_is_halved_below_the_alus_limit_if_fp64_is_most_of_the_work(
    ridge, tmp_path, integers, has_step
):
    lines = [
        ("x = in[j];", [("global_load_dwordx2 v[0:1], v[2:3], off", 400)]),
        ("f += x * x;", [("v_fma_f64 v[0:1], v[0:1], v[0:1], v[4:5]", 4)] * 15),
        ("j = next(j);", [("v_add_u32 v2, v2, v3", 4)] * integers),
        END,
    ]
    kernel = counted_and_traced(ridge, tmp_path, Kernel(vector=35, memory=20, l1=25), lines)
    assert (steps(kernel)[0] == "vector.fp64") == has_step


def test_cheaper_maths_cannot_beat_the_rate_at_which_workgroups_start(ridge, tmp_path):
    """At 80 ns each on 304 CUs, 2.85 million workgroups take three quarters of the 1 ms."""
    division = ("i / n", [("v_mul_hi_u32 v0", 16), *[("v_sub_u32 v0", 4)] * 13])

    def expected(workgroups):
        model = Kernel(vector=70, waiting=20, workgroups=workgroups)
        folder = tmp_path / str(workgroups)
        folder.mkdir()
        step = first_step(counted_and_traced(ridge, folder, model, [division, END]))
        assert step["rule"] == "vector.integer_division"
        return step["expected_speedup"]

    assert expected(2_850_000) < 1.5 < 2.5 < expected(10_000)


def estimated(kernel):
    return [one["rule"] for one in kernel["verdict"]["findings"] if one["expected_speedup"]]


@pytest.mark.parametrize(
    ("waves_per_cu", "first", "also"),
    [(5, "launch.small_workgroups", False), (30, "memory.narrow_access", True)],
)
def test_narrow_loads_yield_to_workgroups_that_cannot_start_fast_enough(
    ridge, tmp_path, waves_per_cu, first, also
):
    load = ("x = in[i];", [("global_load_ushort v0, v[0:1], off", 400)])
    model = Kernel(l2=3, workgroups=3 * 10**6, workgroup_size=64, waves_per_cu=waves_per_cu)
    kernel = counted_and_traced(ridge, tmp_path, model, [load, REST, END])
    assert steps(kernel)[0] == first
    assert "memory.narrow_access" in steps(kernel)
    assert ("memory.narrow_access" in estimated(kernel)) == also


@pytest.mark.parametrize(
    ("workgroups", "waves_per_cu", "first"),
    [(1000, 13, "vector.division"), (300, 4, "occupancy.small_grid")],
)
def test_a_grid_with_waves_enough_yields_to_exact_divisions(
    ridge, tmp_path, workgroups, waves_per_cu, first
):
    model = Kernel(vector=20, workgroups=workgroups, waves_per_cu=waves_per_cu)
    kernel = counted_and_traced(ridge, tmp_path, model, [LOAD, REST, ("1 / x", EXACT), END])
    assert {"vector.division", "occupancy.small_grid"} <= set(steps(kernel))
    assert steps(kernel)[0] == first


@pytest.mark.parametrize(("stores", "first"), [(1, "latency.short_waves"), (2, "latency.barriers")])
def test_only_a_tree_that_leaves_a_partial_sum_is_told_to_take_more_elements(
    ridge, tmp_path, stores, first
):
    """The first of the workgroup's four waves stores, and the others skip that."""
    store = ("out[group] = sum;", [("global_store_dword v[0:1], v0, off", 4)] * stores)
    load = ("x = in[i];", [("global_load_dword v0, v[0:1], off", 100)])
    wave = [load, ("tree", ROUND * 8), END]
    model = Kernel(lds=40, vector=40, workgroups=10**6)
    kernel = counted_and_traced(ridge, tmp_path, model, [store, *wave * 4])
    assert steps(kernel)[0] == first


PRODUCT = {"vector": 65, "multiply_adds": 90, "l1": 5, "lds": 30, "memory": 4, "waiting": 30}


@pytest.mark.parametrize(
    ("wait", "first"), [(100, "matrix.starved"), (4, "matrix.lower_precision")]
)
def test_a_product_on_the_vector_alus_loads_ahead_and_keeps_its_registers(
    ridge, tmp_path, wait, first
):
    load = ("next = a[k];", [("global_load_dwordx4 v[0:3], v[4:5], off", wait)])
    model = Kernel(**PRODUCT, vgprs=136, waves_per_cu=12)
    tile = [load, ("tile", ROUND), *[REST] * 8]
    kernel = counted_and_traced(ridge, tmp_path, model, [*tile * 3, END])
    assert steps(kernel)[0] == first
    assert "occupancy.registers" not in steps(kernel)
    assert "cores are only" not in first_step(kernel)["evidence"]


@pytest.mark.parametrize(
    ("multiply_adds", "is_tree"), [(PRODUCT["multiply_adds"], False), (0, True)]
)
def test_rounds_of_multiply_adds_are_no_tree(ridge, tmp_path, multiply_adds, is_tree):
    model = Kernel(**PRODUCT | {"multiply_adds": multiply_adds})
    kernel = counted_and_traced(ridge, tmp_path, model, [REST, ("round", ROUND * 4), END])
    assert ("latency.barriers" in steps(kernel)) == is_tree


@pytest.mark.parametrize(
    ("loads", "first"),
    [
        ({"l2": 62, "l1": 40}, "cache.traffic"),
        ({"workgroup_size": 32}, "launch.small_workgroups"),
    ],
)
def test_unrolling_yields_to_the_cause_of_the_waits(ridge, tmp_path, loads, first):
    kernel = counted_and_traced(ridge, tmp_path, Kernel(**loads), [LOAD, REST, END])
    assert estimated(kernel) == [first]
    assert steps(kernel)[-1] == "latency.dependencies"
