"""Verdicts, findings and their bounds, the occupancy calculator, and the first screen."""

import re
import unicodedata
from math import ceil

import pytest
from model_kernel import H100_MEMORY, INFINITY_CACHE, MEMORY, HopperKernel, Kernel
from support import REPOSITORY, read_rows, value
from synthetic import dispatch, write_passes, write_workload

RULES = "".join(path.read_text() for path in sorted((REPOSITORY / "data/rules").glob("*.yaml")))
MI100 = {
    "gpu_model": "MI100",
    "gpu_arch": "gfx908",
    "cu_per_gpu": 120,
    "se_per_gpu": 8,
    "num_xcd": 1,
    "max_waves_per_cu": 40,
    "total_l2_chan": 32,
    "num_hbm_channels": 32,
}
(H100,) = read_rows(REPOSITORY / "examples/workloads/vcopy/H100/sysinfo.csv")
CHIPS = {
    "gfx908": MI100,
    "gfx90a": {
        **MI100,
        "gpu_model": "MI210",
        "gpu_arch": "gfx90a",
        "cu_per_gpu": 104,
        "max_waves_per_cu": 32,
    },
    "gfx942": {},
    "gfx950": {"gpu_model": "MI350X", "gpu_arch": "gfx950", "cu_per_gpu": 256},
    "sm_90": H100,
}
NO_MATRIX = ("SQ_VALU_MFMA",)

# The root rule: its limit, its title, a kernel that it names, and the change that stops it.
ROOTS = {
    "too_short": ("too_short", "Too short", dict(ns=2200), dict(ns=2300)),
    "memory": ("memory", "memory bandwidth", dict(memory=61), dict(memory=59)),
    "l2_requests": ("cache", "requests", dict(chip="sm_90", l2=70, l2_requests=71), dict(l2=72)),
    "l2": ("cache", "L2", dict(l2=70), dict(l1=71)),
    "l1": ("cache", "L1", dict(l1=61), dict(l1=59)),
    "lds_conflicts": ("lds", "bank conflicts", dict(lds=70, conflicts=26), dict(conflicts=24)),
    "lds": ("lds", "LDS bandwidth", dict(lds=70, conflicts=24), dict(conflicts=26)),
    "matrix": ("matrix", "matrix", dict(matrix=70), dict(vector=71)),
    "vector": ("vector", "vector", dict(vector=86, without=NO_MATRIX), dict(vector=84)),
    "underfilled": ("underfilled", "fill", dict(busy=59), dict(busy=61)),
    "latency": ("latency", "latency", dict(waiting=51), dict(waiting=49)),
    "instruction_latency": (
        "latency",
        "of instructions",
        dict(chip="sm_90", issue=59, waves_per_cu=4),
        dict(issue=61),
    ),
    "no_unit_stands_out": ("undecided", "seldom wait", dict(waiting=49), dict(waiting=51)),
    "undecided": ("undecided", "Too little", dict(without=NO_MATRIX), dict(without=())),
}

# Its waves seldom wait, so that no step is about that.
BUSY = dict(waiting=10, waiting_to_issue=10)
LIBRARY = dict(name="Cijk_Ailk_Bljk")

# The rule: a kernel for which it fires, and the change that stops it.
FINDINGS = {
    "memory.strided_access": (dict(requests_per_instruction=21), dict(requests_per_instruction=19)),
    "memory.atomics": (dict(atomics=26, l2=40), dict(atomics=24)),
    "memory.channel_imbalance": (dict(l2=20, imbalance=2.1), dict(imbalance=1.9)),
    "memory.repeated_stores": (dict(l2=40, stores=21), dict(stores=19)),
    "memory.poor_reuse": (dict(memory=90, l2=27, workgroups=10_000), dict(l2=29)),
    "cache.traffic": (dict(l2=31, l1=20), dict(l2=29)),
    "memory.narrow_access": (dict(l1=2, l2=3, requests_per_instruction=1), dict(l1=16)),
    "latency.dependencies": (dict(waiting=31, l1=20), dict(waiting=29)),
    "latency.short_waves": (dict(l1=20, workgroups=110_000), dict(workgroups=100_000)),
    "registers.spills": (dict(scratch=4), dict(scratch=0)),
    "lds.bank_conflicts": (dict(lds=30, conflicts=20), dict(conflicts=10)),
    "lds.traffic": (dict(lds=41), dict(lds=39)),
    "vector.divergence": (dict(vector=70, lanes=47), dict(lanes=49)),
    "vector.fp64": (dict(vector=70, fp64=16), dict(fp64=14)),
    "vector.transcendentals": (dict(vector=70, transcendentals=3.2), dict(transcendentals=3)),
    "latency.instruction_chains": (dict(chip="sm_90", issue=25, waves_per_cu=4), dict(issue=61)),
    "matrix.unused": (
        dict(vector=70, l1=20, half_multiply_adds=26),
        dict(half_multiply_adds=0, multiply_adds=26),
    ),
    "matrix.small_tiles": (dict(matrix=30, l2=30), dict(l2=15)),
    "matrix.starved": (dict(matrix=70), dict(matrix=80)),
    "matrix.slow_instructions": (
        dict(chip="sm_90", matrix=90, matrix_efficiency=79),
        dict(matrix_efficiency=81),
    ),
    "launch.small_workgroups": (dict(workgroup_size=32), dict(workgroup_size=64)),
    "launch.few_workgroups": (dict(workgroups=270, busy=88), dict(workgroups=280)),
    "launch.tail": (dict(busy=79), dict(busy=81)),
    "occupancy.small_grid": (dict(workgroups=1200, waves_per_cu=16), dict(workgroups=4 * 304)),
    "occupancy.registers": (dict(vgprs=136, waves_per_cu=12), dict(vgprs=128)),
    "occupancy.lds": (dict(lds_bytes=16_896, waves_per_cu=12), dict(matrix=5)),
    "occupancy.registers_and_lds": (
        dict(vgprs=136, lds_bytes=20_000, waves_per_cu=12),
        dict(waves_per_cu=4),
    ),
    "library.layout": (dict(LIBRARY, requests_per_instruction=21), dict(name="kernel")),
    "library.shape": (dict(LIBRARY, busy=79, workgroups=2400), dict(workgroups=2500)),
    "library.types": (dict(LIBRARY, vector=70, l1=20, multiply_adds=26), dict(multiply_adds=9)),
    "library.tuning": (dict(LIBRARY, matrix=60), dict(matrix=80)),
    "library.fusion": (dict(LIBRARY, memory=59), dict(memory=61)),
    "clock.lowered": (dict(mhz=1780), dict(mhz=1790)),
    "launch.short": (dict(BUSY, ns=17_000), dict(ns=19_000)),
    "memory.traffic": (dict(memory=81), dict(memory=79)),
    "matrix.work": (dict(matrix=80), dict(matrix=70)),
    "matrix.lower_precision": (
        dict(BUSY, vector=70, l1=20, multiply_adds=26),
        dict(multiply_adds=9),
    ),
    "vector.work": (dict(BUSY, vector=61), dict(vector=59)),
    "cache.accesses": (dict(BUSY, l2=70, memory=40, l1=1, workgroups=10**7), dict(l2=59)),
    "lds.accesses": (dict(chip="sm_90", lds=35, l1=30), dict(l1=20)),
    "latency.unexplained": (dict(waiting=20, waiting_to_issue=60), dict(waiting_to_issue=20)),
}
# These need a compiled kernel or a listing, which test_binary_join.py and test_advice.py have.
FINDINGS_IN_CODE = [
    "registers.stack",
    "latency.barriers",
    "latency.uneven_waves",
    "lds.atomics",
    "lds.narrow_access",
    "latency.fences",
    "latency.instruction_fetch",
    "vector.division",
    "vector.fp64_division",
    "vector.integer_division",
]

# The end of the reason: the confidence left, a kernel that raises it, and the change that lays it.
DOUBTS = {
    "but is not saturated": ("medium", dict(memory=79), dict(memory=81)),
    "is nearly as busy": ("medium", dict(memory=90, vector=81), dict(vector=79)),
    "is about as busy": ("low", dict(memory=70, vector=61), dict(vector=59)),
    "Infinity Cache from memory": ("low", dict(memory=90, ns=50_000), dict(ns=70_000)),
    "distort the figures": ("medium", dict(ns=19_000), dict(ns=21_000)),
    "their one data path": ("medium", dict(chip="sm_90", lds=59, l1=31), dict(lds=61, l1=29)),
    "to share the blame": ("medium", dict(memory=31), dict(memory=29)),
    "busiest unit may be the true limit": ("low", dict(memory=51), dict(memory=49)),
    "cannot count may be the true limit": (
        "low",
        dict(chip="gfx908", busy=38, memory=2, l2=0.5, vector=1),
        dict(chip="gfx90a", busy=33),
    ),
    "in use all the same": ("medium", dict(busy=41), dict(busy=39)),
    "could not be measured": ("medium", dict(memory=90, without=NO_MATRIX), dict(without=())),
    "for collection overhead": ("medium", dict(mhz=2220), dict(mhz=2190)),
    "from one pass of counters to the next": ("low", dict(second_pass=1.3), dict(second_pass=1.2)),
    "may separate them)": ("low", dict(multiples=(1, 3.2)), dict(multiples=(1, 2.8))),
}


@pytest.fixture
def model(tmp_path_factory):
    """Writes the workload of one model kernel. `second_pass` is a multiple of its time."""

    def write(chip="gfx942", second_pass=None, name="kernel", **loads):
        folder = tmp_path_factory.mktemp("model")
        kernel = (HopperKernel if chip == "sm_90" else Kernel)(**loads)
        rows = kernel.dispatches(name)
        if chip in ("gfx908", "gfx90a"):
            for row in rows:
                row["GRBM_GUI_ACTIVE"] //= 8
        if second_pass:
            return write_passes(
                folder,
                [
                    rows,
                    [
                        dispatch(
                            ns=kernel.ns * second_pass, Grid_Size=rows[0]["Grid_Size"], SQ_INSTS=1
                        )
                    ],
                ],
            )
        return write_workload(folder, rows, **CHIPS[chip])

    return write


@pytest.fixture
def judge(ridge, model):
    return lambda *arguments, **loads: ridge.kernel(model(**loads), *arguments)["verdict"]


def findings(verdict):
    return {finding["rule"]: finding for finding in verdict["findings"]}


def words(text):
    return " ".join(text.split())


def test_every_rule_and_doubt_has_a_case():
    after_units = RULES[RULES.index("\nrules:") :]
    cases = [*ROOTS, *FINDINGS, *FINDINGS_IN_CODE]
    cases += ["memory_at_least"]  # See test_radeon.py.
    # See test_memory_stalls.py.
    cases += ["memory.translation", "memory.remote", "memory.uncached_atomics"]
    assert sorted(re.findall(r"^  - name: (\S+)", after_units, re.M)) == sorted(cases)
    reasons = re.findall(r'^    because:(?:\n +amd:)? "?(.*?)"?$', RULES, re.M)
    assert len(reasons) == RULES.count("confidence:") == len(DOUBTS)
    assert [[end for end in DOUBTS if reason.endswith(end)] for reason in reasons] == [
        [end] for end in DOUBTS
    ]


@pytest.mark.parametrize("rule", ROOTS)
def test_root(judge, rule):
    limit, phrase, loads, change = ROOTS[rule]
    verdict, near = judge(**loads), judge(**loads | change)
    field = "evidence" if limit == "undecided" else "title"
    assert verdict["limit"] == limit
    assert phrase in verdict[field]
    assert verdict["evidence"]
    assert phrase not in near[field]


@pytest.mark.parametrize("rule", FINDINGS)
def test_finding(judge, rule):
    loads, change = FINDINGS[rule]
    finding = findings(judge(**loads))[rule]
    assert finding["remedy"]
    assert finding["check"]
    assert finding["evidence"]
    assert not re.search(r"[][{}]", finding["remedy"] + finding["check"] + finding["evidence"])
    assert rule not in findings(judge(**loads | change))


@pytest.mark.parametrize(
    ("name", "is_library"),
    [
        ("void at::native::(anonymous namespace)::fill<float>(float*)", True),
        ("void cutlass::Kernel2<cutlass_80_simt_sgemm_128x32_8x5_nn_align1>(Params)", True),
        ("std::enable_if<true, void>::type internal::gemvx::kernel<int, float>(Params)", True),
        ("ampere_sgemm_128x64_nn", True),
        ("fft(thrust::complex<float>*)", False),
        ("void argmax<cub::KeyValuePair<int, float> >(float const*)", False),
        ("scale(rocblas_bfloat16*)", False),
        ("void cutlass::Kernel2<cutlass::gemm::kernel::GemmUniversal<Mma> >(Params)", False),
        ("void ck_tile::kentry<256, 1, MyGemm>(MyGemm::Arguments)", False),
        ("fmha_forward(half*)", False),
        ("igemm_naive(char*)", False),
        ("gemv2_kernel(float*)", False),
    ],
)
def test_a_kernel_is_a_librarys_by_its_own_name_and_not_by_its_types(judge, name, is_library):
    first_step = next(iter(findings(judge(name=name, requests_per_instruction=21))))
    assert first_step == ("library.layout" if is_library else "memory.strided_access")


def test_occupancy_is_not_blamed_while_the_matrix_cores_may_be_at_work(judge):
    loads = dict(vgprs=136, waves_per_cu=12, without=NO_MATRIX)
    assert "occupancy.registers" not in findings(judge(**loads))


def test_starved_matrix_cores_have_evidence_without_the_waves_counters(judge):
    step = findings(judge(matrix=70, without=("SQ_WAIT",)))["matrix.starved"]
    assert step["evidence"] == "The matrix cores are only 70% busy."


@pytest.mark.parametrize("loads", [dict(matrix=5), dict(vector=90, without=NO_MATRIX)])
def test_a_librarys_kernel_with_a_limit_has_a_step(judge, loads):
    assert list(findings(judge(**LIBRARY, **loads))) == ["library.fusion"]


def test_rereads_are_shown_in_the_busier_cache(judge):
    step = findings(judge(memory=50, l1=45, l2=20))["cache.traffic"]
    assert step["evidence"].startswith("The L1 looks up")


@pytest.mark.parametrize("reason", DOUBTS)
def test_doubt(judge, reason):
    confidence, loads, change = DOUBTS[reason]
    verdict, near = judge(**loads), judge(**loads | change)
    assert verdict["confidence"] == confidence
    assert any(doubt.endswith(reason) for doubt in verdict["doubts"])
    assert near["limit"] == verdict["limit"]
    assert not any(doubt.endswith(reason) for doubt in near["doubts"])


def test_the_loads_are_those_of_the_model(judge):
    loads = dict(memory=90, l2=20, l1=30, lds=40, vector=50, matrix=60)
    verdict = judge(**loads)
    assert verdict["units"] == pytest.approx(loads)
    assert (verdict["confidence"], verdict["doubts"]) == ("high", [])


@pytest.mark.parametrize(
    ("loads", "unit", "percent"),
    [
        (dict(vector=50, issue=90), "vector", 90),
        (dict(vector=50, special=90), "vector", 90),
        (dict(l1=60, lds=30), "l1", 90),
        (dict(l1=60, lds=30), "lds", 30),
        (dict(l1=30, lds=60), "lds", 90),
        (dict(l1=30, lds=60), "l1", 30),
    ],
)
def test_hoppers_units_share_issue_slots_and_a_data_path(judge, loads, unit, percent):
    assert judge(chip="sm_90", **loads)["units"][unit] == pytest.approx(percent)


@pytest.mark.parametrize(
    ("rule", "loads", "change"),
    [
        (
            "memory.strided_access",
            dict(sectors_per_instruction=8, sector_use=50),
            dict(sector_use=100),
        ),
        # Lanes that share one value waste most of a single sector.
        (
            "memory.strided_access",
            dict(sectors_per_instruction=8, sector_use=12.5),
            dict(sectors_per_instruction=1),
        ),
        ("registers.spills", dict(scratch=64, scratch_share=6), dict(scratch_share=4)),
    ],
)
def test_hopper_tells_real_waste_from_harmless(judge, rule, loads, change):
    assert rule in findings(judge(chip="sm_90", l1=70, **loads))
    assert rule not in findings(judge(chip="sm_90", l1=70, **loads | change))


def test_scattered_atomics_are_not_told_to_coalesce(judge):
    steps = findings(judge(atomics=90, l2=40, requests_per_instruction=64))
    assert list(steps) == ["memory.atomics"]


def test_scattered_reads_beside_some_atomics_are_told_to_coalesce(judge):
    steps = findings(judge(atomics=26, l2=25, requests_per_instruction=64))
    assert next(iter(steps)) == "memory.strided_access"


def test_fp64_without_a_listing_gets_its_step_unless_the_alu_is_mostly_idle(judge):
    assert "vector.fp64" in findings(judge(vector=55, fp64=60, waiting=30))
    assert "vector.fp64" not in findings(judge(vector=29, fp64=60, waiting=30))


def test_busy_integer_products_are_no_sign_of_divisions(ridge):
    """Without a listing, the counters of this kernel could as well be those of a hash."""
    kernel = ridge.kernel(REPOSITORY / "tests/recordings/zoo/replayed", "-k", "modulo_before")
    assert list(findings(kernel["verdict"])) == ["vector.work"]


@pytest.mark.parametrize(
    ("cycles", "rule"), [(4, "memory.narrow_access"), (16, "memory.strided_access")]
)
def test_fields_of_a_record_are_told_from_strides_by_their_lines(ridge, tmp_path, cycles, rule):
    """Each access takes 16 sectors for 32 floats, and memory moves only the bytes that are used."""
    (row,) = HopperKernel(l1=20, sectors_per_instruction=16, sector_use=25).dispatches()
    accesses = row["l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"]
    row |= {
        "dram__bytes_read.sum": 128 * accesses,
        "smsp__thread_inst_executed.sum": 32 * accesses,
        "sm__inst_executed.sum": accesses,
        "l1tex__data_pipe_lsu_wavefronts_mem_lgds.sum": cycles * accesses,
        "l1tex__data_pipe_lsu_wavefronts.sum": cycles * accesses,
    }
    verdict = ridge.kernel(write_workload(tmp_path, [row], **H100))["verdict"]
    assert [name for name in findings(verdict) if name.endswith("_access")] == [rule]


def test_stores_that_fit_the_l2_are_not_taken_for_repeated_ones(judge):
    loads = dict(l2=40, stores=21, workgroups=100)
    assert "memory.repeated_stores" in findings(judge(**loads, ns=10_000))
    assert "memory.repeated_stores" not in findings(judge(**loads, ns=4000))


def test_small_workgroups_that_start_too_slowly_are_told_to_grow(judge):
    loads = dict(workgroup_size=64, workgroups=10**6, l1=20)
    assert next(iter(findings(judge(**loads, waves_per_cu=6)))) == "launch.small_workgroups"
    assert "launch.small_workgroups" not in findings(judge(**loads, waves_per_cu=14))


def test_workgroups_that_leave_slots_empty_grow_before_their_loop_is_unrolled(ridge, tmp_path):
    """Blocks of one warp fill half of an SM's slots, and each warp loops over its loads."""
    kernel = HopperKernel(memory=35, l1=7, workgroups=4096, workgroup_size=32, waves_per_cu=30)
    (row,) = kernel.dispatches()
    row["sm__warps_launched.sum"] = kernel.workgroups
    row["smsp__warps_issue_stalled_long_scoreboard.sum"] = round(0.95 * row["sm__warps_active.sum"])
    verdict = ridge.kernel(write_workload(tmp_path, [row], **H100))["verdict"]
    names = list(findings(verdict))
    assert names.index("launch.small_workgroups") < names.index("latency.dependencies")


def test_more_workgroups_fill_the_alus_further_than_memory(judge):
    def load_after(unit):
        loads = dict(memory=0.1, l2=0.1, l1=0.1, vector=0.1) | {unit: 3}
        steps = findings(judge(**loads, workgroups=10, busy=3.3, waves_per_cu=4))
        return 3 * steps["launch.few_workgroups"]["expected_speedup"]

    assert 60 < load_after("memory") < 70 < 85 < load_after("vector")


def test_an_fp32_product_is_promised_less_of_the_matrix_cores(judge):
    loads = dict(BUSY, vector=70, l1=20)
    wide = findings(judge(**loads, multiply_adds=26))["matrix.lower_precision"]
    narrow = findings(judge(**loads, half_multiply_adds=26))["matrix.unused"]
    assert 1.2 < wide["expected_speedup"] < narrow["expected_speedup"]


def test_a_step_whose_evidence_another_fault_distorts_comes_last_with_no_estimate(judge):
    loads = dict(vector=70, transcendentals=10)
    first, last = judge(**BUSY, **loads, lanes=32)["findings"]
    assert first["rule"] == "vector.divergence"
    assert (last["rule"], last["expected_speedup"]) == ("vector.transcendentals", None)
    assert judge(**BUSY, **loads)["findings"][0]["expected_speedup"] > 1.5


def test_advice_is_in_the_vendors_terms(ridge, model):
    amd, nvidia = (
        words(ridge.ok("analyze", "-p", model(chip, lds=90))) for chip in ("gfx942", "sm_90")
    )
    assert "The LDS is busy" in amd
    assert "each work-item" in amd
    assert "Shared memory is busy" in nvidia
    assert "to shared memory" in nvidia
    # Keys are the same for all.
    assert "lds.active_cycles falls" in nvidia
    caveats = (
        ridge.ok("explain", "memory.bandwidth", "-p", model(chip)) for chip in ("gfx942", "sm_90")
    )
    assert ["Infinity Cache" in words(text) for text in caveats] == [True, False]


def test_a_long_kernel_with_too_many_cycles_is_not_called_short(judge):
    assert judge(ns=5e6, mhz=4200, memory=90)["limit"] == "memory"


@pytest.mark.parametrize("options", [("-n", "per_wave"), ("-b", "12"), ("--time-unit", "ms")])
def test_options_for_tables_leave_the_verdict_alone(judge, options):
    loads = dict(memory=90, l2=27, workgroups=10_000, atomics=30)
    assert judge(*options, **loads) == judge(**loads)


@pytest.mark.parametrize(
    ("rule", "loads", "bound"),
    [
        # Half of 80% is waste.
        ("lds.bank_conflicts", dict(lds=80, conflicts=50), 1 / 0.6),
        # The same waste falls on fewer CUs.
        ("lds.bank_conflicts", dict(lds=64, conflicts=50, busy=80), 1 / 0.6),
        # The matrix cores still need 70% of the time.
        ("lds.bank_conflicts", dict(lds=80, conflicts=50, matrix=70), 1 / 0.7),
        ("vector.divergence", dict(vector=90, lanes=16), 4),
        ("memory.channel_imbalance", dict(l2=20, imbalance=3), 3),
        # The Infinity Cache may hold these 133 MB.
        (
            "latency.short_waves",
            dict(memory=50, l1=20, ns=50_000),
            INFINITY_CACHE / (0.5 * MEMORY),
        ),
        ("latency.dependencies", dict(memory=50), 2),
        ("latency.dependencies", dict(waiting=60), 2.5),
        ("latency.dependencies", dict(waiting=60, waiting_to_issue=30), 2.5),
        ("latency.short_waves", dict(waiting=60, workgroups=110_000), 10),
        # Half of the CUs hold half of the waves that fit.
        ("launch.tail", dict(busy=50, waves_per_cu=16), 4),
        ("launch.few_workgroups", dict(workgroups=76, busy=25, vector=20), 5),
        ("clock.lowered", dict(mhz=1400, vector=95), 1.5),
        ("memory.traffic", dict(memory=90), None),
        ("occupancy.registers", dict(vgprs=136, waves_per_cu=12), 32 / 12),
        # Half of the instructions are multiply-adds, which packed would take half as long.
        ("cache.traffic", dict(l2=90, l1=20, vector=80, multiply_adds=50), 5),
        ("matrix.slow_instructions", dict(chip="sm_90", matrix=80, matrix_efficiency=50), 2.5),
    ],
)
def test_bound(judge, rule, loads, bound):
    assert findings(judge(**loads))[rule]["max_speedup"] == pytest.approx(bound, rel=1e-4)


@pytest.mark.parametrize("table_bytes", [0, 16])
@pytest.mark.parametrize(("access", "moved"), [("read", 32), ("read", 64), ("write", 32)])
def test_coalescing_leaves_only_the_field_that_is_used(ridge, tmp_path, access, moved, table_bytes):
    """Each lane takes a float of a wide record, and reads a table that stays in the L1."""
    lanes, ns = 40_000_000, 9e5
    lookups = "l1tex__t_{}_pipe_lsu_mem_global_op_{}.sum"
    (row,) = HopperKernel(ns=ns, l1=8, vector=1).dispatches()
    row |= {
        "dram__bytes_read.sum": 0,
        f"dram__bytes_{access}.sum": moved * lanes,
        "lts__t_sectors_srcunit_tex.sum": lanes,
        "lts__t_requests_srcunit_tex_op_write.sum": lanes // 4 if access == "write" else 0,
        "smsp__sass_data_bytes_mem_global.sum": (4 + table_bytes) * lanes,
        lookups.format("sectors", "ld"): table_bytes * lanes // 32,
        lookups.format("requests", "ld"): lanes // 16,
    }
    row[lookups.format("sectors", "ld" if access == "read" else "st")] += lanes
    step = findings(ridge.kernel(write_workload(tmp_path, [row], **H100))["verdict"])
    least_ns = 4 * lanes / H100_MEMORY
    assert step["memory.strided_access"]["max_speedup"] == pytest.approx(ns / least_ns, rel=1e-4)


def test_memory_is_no_floor_behind_a_cache_of_unknown_rate(ridge, tmp_path):
    (row,) = Kernel(memory=40, l1=20, ns=50_000, waiting=95, vector=6).dispatches()
    row |= {"TCC_EA0_RDREQ_64B_sum": row["TCC_EA0_RDREQ_sum"], "TCC_EA0_RDREQ_128B_sum": 0}
    verdict = ridge.kernel(write_workload(tmp_path, [row], **CHIPS["gfx950"]))["verdict"]
    assert findings(verdict)["latency.short_waves"]["max_speedup"] > 10


def test_the_bound_for_the_run_follows_the_kernels_share(ridge, tmp_path):
    rows = Kernel(ns=3e6, lds=80, conflicts=50).dispatches("a") + Kernel().dispatches("b")
    folder = write_workload(tmp_path, rows)
    finding = findings(ridge.kernel(folder)["verdict"])["lds.bank_conflicts"]
    assert finding["max_run_speedup"] == pytest.approx(4 / (3 * 0.6 + 1))
    assert "Expect 1.7x (at most 1.67x), and 1.4x for the run" in ridge.ok("analyze", "-p", folder)


def test_steps_are_ordered_by_their_expected_gain_which_keeps_to_its_bound(judge):
    verdict = judge(lds=70, conflicts=50, vgprs=136, waves_per_cu=12, requests_per_instruction=64)
    gains = [one["expected_speedup"] for one in verdict["findings"]]
    assert verdict["findings"][0]["rule"] == "lds.bank_conflicts"
    assert len(gains) > 2
    assert gains == sorted(gains, reverse=True)
    assert all(one["expected_speedup"] <= one["max_speedup"] for one in verdict["findings"])


def test_an_expected_gain_counts_the_next_limit(judge):
    """A quarter of the lanes are active, so the vector ALUs' 80% fall to 20%.

    Memory's 50% is then the limit, and the waves queue for 80% of that.
    """
    verdict = judge(vector=80, lanes=16, memory=50, l1=0.01, l2=0.01, waiting=0, mhz=2100)
    after = (20**4 + 50**4 + 40**4) ** 0.25
    gain = findings(verdict)["vector.divergence"]["expected_speedup"]
    assert gain == pytest.approx(100 / after, rel=0.005)


def test_general_advice_comes_only_if_nothing_was_diagnosed(judge):
    assert list(findings(judge(**BUSY, vector=90))) == ["vector.work"]
    assert list(findings(judge(**BUSY, vector=90, lanes=16))) == ["vector.divergence"]


@pytest.mark.parametrize(
    ("loads", "parts"),
    [
        (dict(memory=90), dict(memory=90, data_wait=9.82, launch=0.18)),
        (
            dict(lds=80, conflicts=25, matrix=30, waiting=0, busy=90),
            dict(
                matrix=30,
                lds_traffic=30,
                bank_conflicts=20,
                waiting=9.84,
                idle_cus=9.98,
                launch=0.18,
            ),
        ),
        (dict(ns=6000, memory=20), dict(memory=20, data_wait=50, launch=30)),
    ],
)
def test_the_account_has_the_floor_and_each_waste(judge, loads, parts):
    account = judge(**loads)["account"]
    assert account[0]["name"] == next(iter(parts))
    assert {part["name"]: part["percent"] for part in account} == pytest.approx(parts, abs=0.02)


def test_without_all_units_there_is_no_account_and_no_estimate(judge):
    verdict = judge(without=NO_MATRIX, requests_per_instruction=64)
    assert verdict["account"] == []
    assert findings(verdict)["memory.strided_access"]["expected_speedup"] is None


def test_undecided_names_the_command_that_would_decide(ridge, model):
    folder = model(without=("SQ_LDS",))
    command = ridge.kernel(folder)["verdict"]["collect"]
    match = re.fullmatch(r"ridge profile -n more (-b .*) -- \./app", command)
    # The new workload stands alone, so it needs what this one has too.
    assert {"lds.utilization", "memory.bandwidth", "cu.utilization"} <= set(match[1].split())
    assert command in words(ridge.ok("analyze", "-p", folder).replace("\\\n", ""))
    assert ridge.kernel(model(waiting=40))["verdict"]["collect"] is None


def test_a_fact_keeps_the_parts_that_are_known(ridge, model):
    screen = ridge.ok("analyze", "-p", model(scratch=8, without=("SQ_",)))
    assert "Launch  100,000 workgroups of 256, 8 B of scratch\n" in screen


def test_dispatches_of_several_shapes_keep_their_common_facts(ridge, tmp_path):
    rows = Kernel().dispatches() + Kernel(workgroups=50_000).dispatches()
    screen = ridge.ok("analyze", "-p", write_workload(tmp_path, rows))
    assert "Launch  CUs 100% busy, 32 of 32 waves per CU\n" in screen


def test_the_fp8_product_is_limited_by_conflicts(ridge, workloads):
    kernel = ridge.kernel(workloads / "gemm-fp8-mi325x", "-k", "1")
    verdict = kernel["verdict"]
    assert "custom_kernel" in kernel["name"]
    assert (verdict["limit"], verdict["confidence"]) == ("lds", "medium")
    conflicts = verdict["findings"][0]
    rows = read_rows(workloads / "gemm-fp8-mi325x/pmc_perf.csv")
    waste, busy = (
        sum(float(row[counter]) for row in rows if "custom_kernel" in row["Kernel_Name"])
        for counter in ("SQ_LDS_BANK_CONFLICT", "SQ_BUSY_CU_CYCLES")
    )
    assert conflicts["rule"] == "lds.bank_conflicts"
    assert conflicts["max_speedup"] == pytest.approx(busy / (busy - waste), rel=0.02)
    assert conflicts["max_speedup"] == pytest.approx(2.1, abs=0.06)


def test_mixbench_moves_from_memory_to_vector(ridge, workloads):
    sweeps = {}
    for kernel in ridge.workload(workloads / "mixbench-mi200-v1", "-b", "1")["kernels"]:
        if match := re.fullmatch(
            r"benchmark_func<(int|float|double|__half2|HIP.*),256,8u,(\d+)u>", kernel["short_name"]
        ):
            sweeps.setdefault(match[1], {})[int(match[2])] = kernel["verdict"]["limit"]
    assert len(sweeps) == 5
    for sweep in sweeps.values():
        limits = " ".join(sweep[intensity] for intensity in sorted(sweep))
        assert re.fullmatch(r"(memory )+(vector ?)+", limits)


def test_idle_cus_are_no_verdict_without_times(ridge, workloads):
    assert ridge.kernel(workloads / "vcopy-mi300x-no-times")["verdict"]["limit"] == "undecided"


def test_a_copy_on_an_h100_is_limited_by_memory(ridge):
    kernel = ridge.kernel(REPOSITORY / "examples/workloads/vcopy")
    verdict = kernel["verdict"]
    assert (
        90 < value(kernel, "wave.memory_wait_share") < value(kernel, "wave.dependency_wait_share")
    )
    # 32 doubles fill eight sectors.
    assert value(kernel, "l1.l2_requests_per_instruction") == pytest.approx(8)
    assert value(kernel, "l2.atomics") == 0
    assert (verdict["limit"], verdict["confidence"]) == ("memory", "high")
    assert list(findings(verdict)) == ["memory.traffic"]


def assert_fits(screen):
    lines = screen.splitlines()
    assert 10 < len(lines) <= 45
    for line in lines:
        assert sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) <= 100, line
        assert not any(unicodedata.category(c) in ("Cc", "Cf") for c in line), line


def test_the_screen_fits_and_loses_no_text_on_any_recording(ridge, workloads):
    folders = [*workloads.iterdir(), REPOSITORY / "examples/workloads/vcopy"]
    assert len(folders) > 10
    for folder in folders:
        assert_fits(ridge.ok("analyze", "-p", folder, env={"COLUMNS": "200"}))
        for kernel in ridge.workload(folder, "-b", "1")["kernels"]:
            assert kernel["verdict"]["evidence"], folder
            for rule, finding in findings(kernel["verdict"]).items():
                assert finding["remedy"], (folder, rule)
                assert finding["check"], (folder, rule)
                assert finding["evidence"], (folder, rule)


@pytest.mark.parametrize(
    "name",
    [
        "k" * 20_000,
        "f<" + "a<b>, " * 3400 + "c>(int)",
        "核" * 7000,
        "a\n" * 60,
        "\x1b[2J\u202e{0}\t",
    ],
    ids=["long", "template", "wide", "lines", "controls"],
)
def test_the_fullest_screen_fits_with_any_name(ridge, tmp_path, name):
    loads = dict(lds=70, conflicts=50, vector=30, lanes=47, scratch=8, atomics=40, busy=75)
    kernel = Kernel(**loads, mhz=2400, multiples=(30, 1, 1))
    rows = [row for number in range(12) for row in kernel.dispatches(f"k{number}{name}")]
    screen = ridge.ok("analyze", "-p", write_workload(tmp_path, rows, num_xcd=1, max_mclk=""))
    assert_fits(screen)
    assert re.search(r"^  1\. \w", screen, re.MULTILINE)
    assert "more steps in --output-format json" in screen


def up(number, granule):
    return ceil(number / granule) * granule


def workgroups_per_cu(chip, size, vgprs, agprs, sgprs, lds):
    """As the compiler's resource report and cuda_occupancy.h have it."""
    if chip == "sm_90":
        warps = ceil(size / 32)
        by_registers = 16384 // up(32 * vgprs, 256) * 4 // warps
        return min(by_registers, 64 // warps, 32, 228 * 1024 // up(lds + 1024, 128))
    waves = ceil(size / 64)
    by_sgprs = 10 if sgprs <= 80 else 9 if sgprs <= 88 else 8 if sgprs <= 100 else 7
    if chip == "gfx908":
        per_simd = min(10, by_sgprs, 256 // up(max(vgprs, agprs), 4))
    else:
        per_simd = min(8, by_sgprs, 512 // up(up(vgprs, 4) + agprs, 8))
    capacity, granule = (163_840, 1280) if chip == "gfx950" else (65_536, 512)
    by_lds = capacity // up(lds, granule) if lds else 99
    return min(4 * per_simd // waves, by_lds, 16 if waves > 1 else 99)


@pytest.mark.parametrize("chip", CHIPS)
def test_occupancy(ridge, tmp_path, chip):
    launches = [
        (size, vgprs, 0 if chip == "sm_90" else agprs, sgprs, lds)
        for size in (64, 96, 256, 512)
        for vgprs, agprs, sgprs in [(5, 16, 16), (24, 0, 88), (65, 0, 100), (126, 100, 32)]
        for lds in (0, 5000, 32_768)
    ]
    columns = ("Workgroup_Size", "Arch_VGPR", "Accum_VGPR", "SGPR", "LDS_Per_Workgroup")
    rows = [
        dispatch(f"k{number}", **dict(zip(columns, launch, strict=True)))
        for number, launch in enumerate(launches)
    ]
    kernels = ridge.workload(write_workload(tmp_path, rows, **CHIPS[chip]), "-b", "7")["kernels"]
    assert len(kernels) == len(launches)
    for kernel in kernels:
        size, _, _, sgprs, _ = launch = launches[int(kernel["name"][1:])]
        fit = workgroups_per_cu(chip, *launch)
        assert value(kernel, "occupancy.workgroups") == fit, launch
        if value(kernel, "occupancy.workgroups_by_slots") > fit:
            # Each threshold is the very most that lets one more fit.
            registers = value(kernel, "occupancy.next_registers")
            room = value(kernel, "occupancy.next_lds_bytes")
            assert workgroups_per_cu(chip, size, registers, 0, sgprs, room) > fit
            assert workgroups_per_cu(chip, size, registers + 1, 0, sgprs, room) <= fit
            assert workgroups_per_cu(chip, size, registers, 0, sgprs, room + 1) <= fit


def test_the_manuals_rule_works(judge, tmp_path):
    manual = (REPOSITORY / "docs/reference/rules.md").read_text()
    catalog = tmp_path / "team.yaml"
    catalog.write_text(re.findall(r"```yaml\n(.*?)```", manual, re.S)[0])
    finding = findings(judge("--catalog", catalog, vector=80, lanes=56))["team.ragged_rows"]
    assert finding["evidence"] == "8 lanes of each wave idle."
    assert finding["max_speedup"] == pytest.approx(64 / 56)
    assert "team.ragged_rows" not in findings(judge("--catalog", catalog, vector=80))


def test_a_users_verdict_comes_before_undecided_only(judge, tmp_path):
    catalog = tmp_path / "team.yaml"
    catalog.write_text("rules: [{name: ours, limit: latency, when: 1, title: 'Pad tile[i]'}]")
    assert judge("--catalog", catalog, waiting=40)["title"] == "Pad tile[i]"
    assert judge("--catalog", catalog, memory=90)["limit"] == "memory"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ("name: memory, when: 1, remedy: r", "exists already"),
        ("name: a, when: no.such > 1, remedy: r", "no metric or term no.such"),
        ("name: a, when: SQ_WAVES > 1, remedy: r", "define a metric"),
        ("name: a, when: loop.a, remedy: r", "names itself"),
        ("name: a, when: 1, remedy: r, under: [b]", "no rule b"),
        ("name: a, when: 1, remedy: r, relieves: [disk]", "no unit disk"),
        ("name: a, when: 1, remedy: '{l2.bytes'", "not closed"),
        ("name: a, when: 1, remedy: '{}'", "> a:"),
        ("name: a, when: 1, limit: disk, title: t", "must be one of"),
        ("name: a, when: 1, limit: lds, title: t, under: [lds]", "is a verdict"),
        ("name: a, when: 1", "remedy"),
        ("name: a, when: 1, remedy: r, gain: 2", "gain"),
    ],
)
def test_an_unsound_rule_is_refused(ridge, model, tmp_path, fields, complaint):
    catalog = tmp_path / "team.yaml"
    catalog.write_text(f"terms: {{loop.a: loop.a + 1}}\nrules: [{{{fields}}}]")
    message = ridge.fails(3, "analyze", "-p", model(), "--catalog", catalog)
    assert complaint in message
    assert "team.yaml" in message


def expected_gain(verdict, rule):
    return next(one["expected_speedup"] for one in verdict["findings"] if one["rule"] == rule)


def test_a_mostly_idle_unit_is_no_limit_however_long_the_launch_takes(judge):
    """The launch takes 72% of the time, so 25% would be most of the rest."""
    assert judge(ns=2500, memory=25)["limit"] == "latency"
    assert judge(ns=2500, memory=45)["limit"] == "memory"


def test_a_few_workgroups_of_one_lane_are_told_to_grow(judge):
    verdict = judge(workgroups=304, workgroup_size=1, lanes=1, waves_per_cu=1, memory=0.1, l2=1)
    assert verdict["findings"][0]["rule"] == "launch.small_workgroups"


@pytest.mark.parametrize(
    ("rule", "loads", "kind"),
    [
        ("lds.traffic", dict(lds=95), "multiply_adds"),
        ("matrix.unused", dict(l1=20), "half_multiply_adds"),
    ],
)
def test_a_product_that_is_nearer_the_peak_is_promised_less(judge, rule, loads, kind):
    slow, fast = (judge(vector=70, **loads, **{kind: share}) for share in (26, 90))
    assert expected_gain(fast, rule) < 0.9 * expected_gain(slow, rule)


def test_a_histogram_gains_little_if_each_workgroup_has_few_atomics(judge):
    """Each workgroup must add its copy of the bins, however little it has counted."""
    few, many = (
        expected_gain(
            judge(atomics=100, imbalance=10, l2=5, memory=1, workgroups=n), "memory.atomics"
        )
        for n in (400_000, 2_000)
    )
    assert few < 3 < 10 < many


@pytest.mark.parametrize(
    ("workgroups", "rule"), [(290, "occupancy.small_grid"), (3000, "matrix.small_tiles")]
)
def test_a_product_gets_larger_tiles_only_if_it_can_spare_workgroups(judge, workgroups, rule):
    verdict = judge(matrix=5, l2=15, workgroups=workgroups, waves_per_cu=4)
    assert {"occupancy.small_grid", "matrix.small_tiles"} & set(findings(verdict)) == {rule}
