"""Counts that look like a result and are none."""

import pytest
from support import metric, notes, value
from synthetic import dispatch, write_workload


def test_an_accumulator_that_stays_zero_is_dead(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(GRBM_GUI_ACTIVE=1_600_000, SQ_LEVEL_WAVES_ACCUM=0)])
    workload = ridge.workload(tmp_path, "-b", "wave.occupancy")
    assert "SQ_LEVEL_WAVES_ACCUM" in notes(workload)["dead_counters"]
    assert metric(workload["kernels"][0], "wave.occupancy")["missing"] == "damaged"


@pytest.mark.parametrize(("key", "counter"), [("reads", "RDREQ"), ("writes", "WRREQ")])
@pytest.mark.parametrize(("local", "remote"), [(600, 400), (1200, 0), (3000, None)])
def test_only_noise_is_rounded_to_no_remote_traffic(ridge, tmp_path, key, counter, local, remote):
    counts = {f"TCC_EA0_{counter}_sum": 1000, f"TCC_EA0_{counter}_DRAM_sum": local}
    kernel = ridge.kernel(write_workload(tmp_path, [dispatch(**counts)]), "-b", "memory.remote_*")
    assert value(kernel, f"memory.remote_{key}") == remote
    assert ("impossible_values" in notes(kernel)) == (remote is None)


def test_one_noisy_dispatch_does_not_condemn_the_remote_traffic_of_sixty(ridge, workloads):
    """The local reads of one dispatch are 112.5% of all its reads, which another pass counted."""
    kernel = ridge.kernel(workloads / "gemm-bf16-mi325x", "-k", "micro_tk", "-b", "memory.remote_*")
    assert "impossible_values" not in notes(kernel)
    assert 0 < value(kernel, "memory.remote_read_share") < 1


def test_a_partition_cannot_tell_its_own_memory_from_its_neighbours(ridge, tmp_path):
    def note_in(compute, memory):
        modes = {"compute_partition": compute, "memory_partition": memory}
        folder = write_workload(tmp_path / f"{compute}-{memory}", [dispatch(SQ_WAVES=1)], **modes)
        return notes(ridge.workload(folder, "-b", "17")).get("partitioned")

    assert note_in("SPX", "NPS1") is None
    assert "remote" not in note_in("CPX", "NPS1")
    assert "not as remote" in note_in("QPX", "NPS4")
    explain = ("explain", "memory.remote_read_share", "--arch")
    assert "partition" in ridge.ok(*explain, "gfx942")
    assert "partition" not in ridge.ok(*explain, "gfx90a")


def test_an_accumulator_that_equals_its_level_is_noted_where_it_is_used(ridge, tmp_path):
    counts = dict(SQ_INSTS_LDS=100, SQ_INST_LEVEL_LDS=9000, SQ_INST_LEVEL_LDS_ACCUM=9000)
    write_workload(tmp_path, [dispatch(**counts)])
    assert "accumulators_summed" in notes(ridge.workload(tmp_path, "-b", "lds.latency"))
    assert "level counter" not in ridge.ok("analyze", "-p", tmp_path, "-b", "l2.hit_rate")
