"""Counters that read 0 or half, and what tells that from a true count."""

import pytest
from pytest import approx
from support import metric, notes, value
from synthetic import dispatch, long_rows, write_table, write_workload


def radeon(folder, arch, rows, **sysinfo):
    topology = {"cu_per_gpu": 40, "num_xcd": 1, "wave_size": 32, "gpu_model": ""}
    return write_workload(folder, rows, gpu_arch=arch, **topology, **sysinfo)


def test_a_dead_l2_is_named_with_its_cure(ridge, shared):
    workload = ridge.workload(shared / "cases/gfx1201-dead-l2", "-b", "2")
    assert "profile_standard" in notes(workload)["dead_counters"]
    assert {metric(k, "l2.hit_rate")["missing"] for k in workload["kernels"]} == {"damaged"}


def test_no_hits_are_dead_only_with_no_misses(ridge, tmp_path):
    rows = [
        dispatch("cold", 2e5, GL2C_HIT_sum=0, GL2C_MISS_sum=50),
        dispatch("dead", 1e5, GL2C_HIT_sum=0, GL2C_MISS_sum=0),
    ]
    workload = ridge.workload(radeon(tmp_path, "gfx1100", rows), "-b", "l2.hits")
    cold, dead = workload["kernels"]
    assert (value(cold, "l2.hits"), metric(dead, "l2.hits")["missing"]) == (0, "damaged")
    assert "GL2C_HIT and GL2C_MISS in 1 of 2" in notes(workload)["dead_counters"]


def test_reads_of_256_bytes_are_counted_or_missing(ridge, shared):
    folder = shared / "recordings/rocprofv3/copy-counters-gfx1201"
    derived = ridge.workload(folder / "derived", "-k", "read_f4", "-b", "2")
    assert metric(derived["kernels"][0], "memory.read_bandwidth")["missing"] == "damaged"
    assert "FETCH_SIZE" in notes(derived)["dead_counters"]
    requests = ridge.kernel(folder / "ea_rd", "-k", "read_f4", "-b", "memory.read_bytes")
    assert value(requests, "memory.read_bytes") == approx(256 * 2**20, rel=1e-5)


@pytest.mark.parametrize(
    ("arch", "sizes", "mean"),
    [
        # The second dispatch finds its data in the L2.
        ("gfx1100", [8, 0], 4096),
        ("gfx1100", [0, 0], None),
        ("gfx1201", [8, 0], None),
        ("gfx1201", [8, 4], 6144),
    ],
)
def test_a_fetch_of_nothing(ridge, tmp_path, arch, sizes, mean):
    folder = radeon(tmp_path, arch, [dispatch(FETCH_SIZE=size) for size in sizes])
    workload = ridge.workload(folder, "-b", "memory.read_bytes")
    assert value(workload["kernels"][0], "memory.read_bytes") == mean
    assert ("dead_counters" in notes(workload)) == (mean is None)


def test_a_fetch_that_may_be_half_is_a_range(ridge, shared):
    kernel = ridge.kernel(shared / "cases/gfx1151-half-fetch", "-b", "2")
    reads = metric(kernel, "memory.read_bandwidth")
    assert (reads["value"], reads["range"]) == (None, approx([116.7, 233.4], abs=0.05))


@pytest.mark.parametrize(("rocm", "most"), [("7.1.1", 2), ("", 2), ("7.14.0", 1)])
def test_half_of_the_l2s_channels_may_be_missing_before_a_release(ridge, tmp_path, rocm, most):
    rows = [dispatch(FETCH_SIZE=1, WRITE_SIZE=3, GL2C_HIT_sum=30, GL2C_MISS_sum=10)]
    folder = radeon(tmp_path, "gfx1151", rows, rocm_version=rocm)
    kernel = ridge.kernel(folder, "-b", "memory.*", "l2.*")
    for key, counted in [
        ("memory.read_bytes", 1024),
        ("memory.write_bytes", 3072),
        ("l2.hits", 30),
    ]:
        shown = metric(kernel, key)
        assert shown.get("range", [shown["value"]] * 2) == [counted, most * counted]
    assert [metric(kernel, "l2.hit_rate")[field] for field in ("value", "median")] == [75, 75]


def test_a_fetch_on_an_unidentified_gpu_is_a_range(ridge, tmp_path):
    write_table(tmp_path / "1_counter_collection.csv", long_rows([dispatch(FETCH_SIZE=1)]))
    kernel = ridge.kernel(tmp_path, "-b", "memory.read_bytes")
    assert metric(kernel, "memory.read_bytes")["range"] == [1024, 2048]


LATENCIES = {
    "vmem.latency": ("SQ_INST_LEVEL_VMEM_ACCUM", "SQ_INSTS_VMEM"),
    "smem.latency": ("SQ_INST_LEVEL_SMEM_ACCUM", "SQ_INSTS_SMEM"),
    "lds.latency": ("SQ_INST_LEVEL_LDS_ACCUM", "SQ_INSTS_LDS"),
    "icache.latency": ("SQ_IFETCH_LEVEL_ACCUM", "SQ_IFETCH"),
    "scache.latency": ("SQC_DCACHE_INFLIGHT_LEVEL_ACCUM", "SQC_DCACHE_REQ"),
    "memory.read_latency": ("TCC_EA0_RDREQ_LEVEL_sum", "TCC_EA0_RDREQ_sum"),
    "memory.write_latency": ("TCC_EA0_WRREQ_LEVEL_sum", "TCC_EA0_WRREQ_sum"),
    "memory.atomic_latency": ("TCC_EA0_ATOMIC_LEVEL_sum", "TCC_EA0_ATOMIC_sum"),
}


@pytest.mark.parametrize("key", LATENCIES)
def test_a_latency_leaves_out_dispatches_whose_accumulator_is_dead(ridge, tmp_path, key):
    dispatches = [("some", 800, 10), ("some", 0, 10), ("all", 0, 10), ("idle", 0, 0)]
    rows = [
        dispatch(name, **dict(zip(LATENCIES[key], counts, strict=True)))
        for name, *counts in dispatches
    ]
    workload = ridge.workload(write_workload(tmp_path, rows), "-b", key)
    shown = {k["name"]: metric(k, key) for k in workload["kernels"]}
    assert shown["some"]["value"] == 80
    assert (shown["all"]["missing"], shown["idle"]["missing"]) == ("damaged", "undefined")
    assert "in 2 of 4 dispatches" in notes(workload)["dead_counters"]


@pytest.mark.parametrize(
    ("large", "small"), [([10, 10, 160], 40), ([99, 104], 0), ([150, 160], None)]
)
def test_a_difference_is_judged_by_the_sums_of_all_dispatches(ridge, tmp_path, large, small):
    counts = {"TCC_EA0_RDREQ_sum": 100, "TCC_EA0_RDREQ_32B_sum": 0}
    folder = write_workload(tmp_path, [dispatch(TCC_BUBBLE_sum=n, **counts) for n in large])
    kernel = ridge.kernel(folder, "-b", "memory.reads_64b")
    assert value(kernel, "memory.reads_64b") == small
    assert ("impossible_values" in notes(kernel)) == (small is None)


def test_negative_dispatches_of_a_real_product_mark_nothing(ridge, workloads):
    kernel = ridge.kernel(
        workloads / "gemm-bf16-mi325x", "-k", "micro_tk", "-b", "memory.reads_64b"
    )
    assert value(kernel, "memory.reads_64b") > 0
    assert "impossible_values" not in notes(kernel)
