"""Rates stand against peaks and roofs that are counted as they are, and that the chip can have."""

import re

import pytest
from model_kernel import CUS, Kernel
from pytest import approx
from support import metric, notes, read_rows, value
from synthetic import dispatch, write_table, write_workload

GHZ = 2.1
MI350X = {"gpu_model": "MI350X", "gpu_arch": "gfx950", "cu_per_gpu": 256, "max_sclk": 2200}


def roofs(workload):
    return {roof["name"]: roof for kind in workload["roofs"].values() for roof in kind}


def roofline_row(text, name):
    return re.split(r"  +", re.search(rf"^ +{name}  .*%.*", text, re.M)[0].strip())


def mixbench(kind):
    return f"*<{kind}, 256, 8u, 512u>*"


@pytest.mark.parametrize(
    ("kind", "key", "work"),
    [
        ("__half2", "vector.flops_rate", "Vector FP16"),
        ("HIP_vector_type<float, 2u>", "vector.flops_rate", "Vector FP32"),
        ("int", "vector.int_ops_rate", "Vector INT32"),
    ],
)
def test_a_saturated_vector_unit_has_no_headroom(ridge, workloads, kind, key, work):
    selection = (workloads / "mixbench-mi200-v1", "-k", mixbench(kind))
    kernel = ridge.kernel(*selection, "-b", "2")
    assert value(kernel, "vector.utilization") > 97
    assert 85 < metric(kernel, key)["percent_of_peak"] < 100
    row = roofline_row(ridge.ok("analyze", "-p", *selection, "-b", "4"), work)
    assert re.fullmatch(r"4\d\.\d% to [89]\d\.\d%", row[4])
    assert re.fullmatch(r"1\.0[0-3]x", row[5])


@pytest.mark.parametrize(
    ("without", "headroom"), [((), "1.25x"), (("SQ_ACTIVE_INST_VALU",), "2.50x to 5x")]
)
def test_packed_work_gives_a_range(ridge, tmp_path, without, headroom):
    rows = Kernel(vector=80, multiply_adds=50, without=without).dispatches()
    folder = write_workload(tmp_path, rows)
    kernel = ridge.kernel(folder, "-b", "2", "4")
    assert metric(kernel, "2.1.0")["percent_of_peak"] == approx(40)
    (work,) = kernel["roofline"]["work"]
    assert (work["percent_of_roof"], work["most_percent_of_roof"]) == approx((20, 40))
    assert "up to 40% of its roof" in kernel["roofline"]["remark"]
    row = roofline_row(ridge.ok("analyze", "-p", folder, "-b", "4"), "Vector FP32")
    assert row[4:6] == ["20.0% to 40.0%", headroom]


def test_an_integer_instruction_counts_once_in_the_peak_too(ridge, tmp_path):
    busy = {"SQ_INSTS_VALU_INT32": CUS * GHZ * 1e5, "SQ_INSTS_VALU_INT64": 0}
    kernel = ridge.kernel(write_workload(tmp_path, [dispatch(ns=1e5, **busy)]), "-b", "2")
    assert metric(kernel, "vector.int_ops_rate")["percent_of_peak"] == approx(100)


def test_mi200_has_packed_fp32(ridge, workloads, tmp_path):
    workload = ridge.workload(workloads / "mixbench-mi200-v1", "-k", "0", "-b", "4")
    # Its float2 kernel does 39.9 TFLOP/s, and its benchmark measured 21.1.
    assert roofs(workload)["Vector FP32"]["value"] == approx(104 * 256 * 1.7)
    mi250x = {"gpu_arch": "gfx90a", "gpu_model": "MI250X", "cu_per_gpu": 110, "max_sclk": 1700}
    folder = write_workload(tmp_path, [dispatch(SQ_WAVES=1)], **mi250x)
    assert value(ridge.kernel(folder, "-b", "peak.vector_fp32"), "peak.vector_fp32") == approx(
        47_872
    )


def test_l1_lookups_are_priced_at_what_they_can_return(ridge, workloads):
    copy = ridge.workload(workloads / "copy-coalesced-mi300x", "-b", "4", "l1.bytes")
    # It reads and writes 65,536 floats.
    assert value(copy["kernels"][0], "l1.bytes") == 2 * 4 * 65_536
    measured = roofs(copy)["L1"]["value"]
    gemm = ridge.kernel(workloads / "gemm-fp8-mi325x", "-k", "ref_kernel", "-b", "4")
    (l1,) = [level for level in gemm["roofline"]["traffic"] if level["level"] == "L1"]
    assert 0.5 * measured < l1["bandwidth"] < measured


def test_the_l1s_line_has_the_share_of_its_lookups(ridge, tmp_path):
    folder = write_workload(tmp_path, Kernel(l1=30).dispatches())
    workload = ridge.workload(folder, "-b", "4", "l1.bandwidth_share")
    (kernel,) = workload["kernels"]
    assert roofs(workload)["L1"]["value"] == approx(CUS * 64 * GHZ)
    assert metric(kernel, "l1.served_bandwidth")["percent_of_peak"] == approx(30)
    assert value(kernel, "l1.bandwidth_share") == approx(30)


@pytest.mark.parametrize(
    ("arch", "percent", "is_possible"),
    [("gfx942", 129, True), ("gfx950", 129, True), ("gfx942", 220, False), ("gfx90a", 129, False)],
)
def test_two_vector_instructions_can_issue_at_once(ridge, tmp_path, arch, percent, is_possible):
    xcds, cus = (1, 104) if arch == "gfx90a" else (8, 256)
    counts = {"GRBM_GUI_ACTIVE": xcds * 1e5, "SQ_ACTIVE_INST_VALU": percent * cus * 1e3}
    sysinfo = {"gpu_arch": arch, "cu_per_gpu": cus, "num_xcd": xcds}
    kernel = ridge.kernel(write_workload(tmp_path, [dispatch(**counts)], **sysinfo), "-b", "2")
    assert value(kernel, "vector.utilization") == approx(percent)
    assert ("impossible_values" not in notes(kernel)) == is_possible


@pytest.mark.parametrize("tf32", [0, 1000])
def test_matrix_instructions_of_no_counted_type_are_tf32(ridge, tmp_path, tf32):
    types = ("F8", "F16", "BF16", "F32", "F64", "I8")
    counts = {f"SQ_INSTS_VALU_MFMA_{part}{kind}": 0 for kind in types for part in ("", "MOPS_")}
    counts |= {"SQ_INSTS_VALU_MFMA_F8": 10, "SQ_INSTS_VALU_MFMA_MOPS_F8": 320}
    folder = write_workload(tmp_path, [dispatch(SQ_INSTS_MFMA=10 + tf32, **counts)])
    workload = ridge.workload(folder, "-b", "4", "matrix.flops")
    (kernel,) = workload["kernels"]
    flops, fp8 = metric(kernel, "matrix.flops"), 512 * 320
    assert roofs(workload)["Matrix TF32"]["value"] == approx(653_700, rel=1e-3)
    assert ("Matrix TF32 is known only to lie" in kernel["roofline"]["remark"]) == (tf32 > 0)
    if tf32:
        assert flops["range"] == [fp8 + tf32 * 2 * 16 * 16 * 8, fp8 + tf32 * 2 * 32 * 32 * 4]
    else:
        assert (flops["value"], flops["median"]) == (fp8, fp8)


def test_stores_fill_the_l2s_requests_at_half_its_bandwidth(ridge, tmp_path):
    (row,) = Kernel(l2=90).dispatches()
    row |= {"TCC_WRITE_sum": row["TCC_REQ_sum"], "TCC_READ_sum": 0}
    kernel = ridge.kernel(write_workload(tmp_path, [row]))
    assert value(kernel, "l2.bandwidth_share") == approx(45)
    assert kernel["verdict"]["units"]["l2"] == approx(90)
    assert "rate of requests" in kernel["verdict"]["title"]


def test_requests_per_channel_of_a_real_copy(ridge, workloads):
    rows = read_rows(workloads / "vcopy-mi200/pmc_perf.csv")
    requests, cycles = (sum(float(r[c]) for r in rows) for c in ("TCC_REQ_sum", "GRBM_GUI_ACTIVE"))
    kernel = ridge.kernel(workloads / "vcopy-mi200", "-b", "2")
    assert value(kernel, "l2.request_utilization") == approx(100 * requests / (32 * cycles))


def test_mi350x_has_one_memory_peak_with_or_without_its_clock(ridge, tmp_path):
    for clock in (1900, ""):
        rows = [dispatch(SQ_WAVES=1)]
        folder = write_workload(tmp_path / f"at{clock}", rows, **MI350X, max_mclk=clock)
        kernel = ridge.kernel(folder, "-b", "peak.memory_bandwidth")
        assert value(kernel, "peak.memory_bandwidth") == approx(7782.4)


def test_half_a_chip_may_have_half_the_memory(ridge, workloads, tmp_path):
    half = MI350X | {"cu_per_gpu": 128, "se_per_gpu": 16, "max_mclk": 1900}
    made = write_workload(tmp_path, [dispatch(SQ_WAVES=1)], **half, compute_partition="SPX")
    key = "peak.memory_bandwidth"
    for folder in (made, workloads / "vcopy-mi350"):
        workload = ridge.workload(folder, "-b", key)
        assert metric(workload["kernels"][0], key)["range"] == approx([3891.2, 7782.4])
        assert "4 of the 8 XCDs" in notes(workload)["memory_peak_unsure"]
    stated = ridge.kernel(made, "-b", key, "--specs-correction", "num_hbm_channels:64")
    assert value(stated, key) == approx(3891.2)


def test_gfx950_has_64_lds_banks(ridge, workloads, tmp_path):
    made = write_workload(tmp_path, [dispatch(SQ_WAVES=1)], **MI350X, lds_banks_per_cu=32)
    for folder in (made, workloads / "vcopy-mi350"):
        assert re.search(r"lds_banks_per_cu +64\n", ridge.ok("analyze", "-p", folder, "-b", "1"))
        assert (
            "64 LDS banks, not 32" in notes(ridge.workload(folder, "-b", "1"))["topology_repaired"]
        )


@pytest.mark.parametrize(
    "counter",
    [
        "TCP_UTCL1_STALL_LFIFO_NO_RES",
        "TCP_UTCL1_STALL_LFIFO_NOT_RES_sum",
        "TCP_PERF_SEL_UTCL1_STALL_LFIFO_NOT_RES_sum",
    ],
)
def test_every_spelling_of_the_residency_stall_is_read(ridge, tmp_path, counter):
    folder = write_workload(tmp_path, [dispatch(**{counter: 77})], **MI350X)
    assert value(ridge.kernel(folder, "-b", "16.6.5"), "tlb.residency_stall_cycles") == 77


def test_roofs_of_an_old_benchmark_give_way_to_the_data_sheet(ridge, workloads):
    workload = ridge.workload(workloads / "transpose-conflicts-mi300x", "-b", "4")
    found = roofs(workload)
    published = {"Vector FP16": 163_400, "Matrix BF16": 1_307_400, "Matrix INT8": 2_614_900}
    for name, rate in published.items():
        assert (found[name]["value"], found[name]["measured"]) == (approx(rate, rel=1e-3), False)
        assert name in notes(workload)["roofs_implausible"]
    assert all(found[name]["measured"] for name in ("HBM", "Infinity Cache", "Vector FP64"))
    # The note stands beside a verdict in every front end, but not above tables without roofs.
    arguments = ["analyze", "-p", workloads / "transpose-conflicts-mi300x"]
    assert "roofline.csv" in ridge.ok(*arguments)
    assert "roofline.csv" not in ridge.ok(*arguments, "-b", "7")


@pytest.mark.parametrize(
    ("measured", "sysinfo", "is_used"),
    [
        (4200, {}, True),
        (2600, {}, False),
        (4.2, {}, False),
        (9000, {}, False),
        # One XCD of eight draws its share.
        (600, {"compute_partition": "CPX", "cu_per_gpu": 38, "se_per_gpu": 4}, True),
    ],
)
def test_a_verdict_uses_only_a_roof_that_the_chip_can_have(
    ridge, tmp_path, measured, sysinfo, is_used
):
    write_workload(tmp_path, Kernel(memory=70).dispatches(), **sysinfo)
    write_table(tmp_path / "roofline.csv", [{"device": 0, "HBMBw": measured}])
    workload = ridge.workload(tmp_path, "-b", "1")
    roof = measured if is_used else 5324.8
    assert workload["kernels"][0]["verdict"]["units"]["memory"] == approx(70 * 5324.8 / roof)
    assert ("roofs_implausible" not in notes(workload)) == is_used
