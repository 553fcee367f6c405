"""Only the first profile on a GPU pays for the roofline benchmarks."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from amd_machine import write
from amd_profiling import kernel_dispatch
from stand_in_hip import Gpus
from support import notes, read_rows

PCI_DEVICE = "sys/bus/pci/devices/0000:05:00.0"


@pytest.fixture
def gpus(ridge, tmp_path):
    gpus = Gpus(ridge, tmp_path, gpus=2)
    gpus.program([kernel_dispatch()])
    return gpus


def profile(gpus, *flags, path="run", **env):
    """The roofs in the workload."""
    flags = ("--path", path, "--overwrite", "--roof-only", *flags)
    result = gpus.run("profile", *flags, "--", "./app", env=env)
    assert result.returncode == 0, result.stderr
    return read_rows(gpus.folder / path / "roofline.csv")


def benchmarked(gpus):
    """The GPU of each time that the benchmarks ran."""
    return [int(number) for (number,) in gpus.calls("device")]


def test_the_second_profile_runs_no_benchmark_and_bench_only_renews_the_cache(gpus):
    first = profile(gpus)
    write(gpus.folder / "costs", "read_l2 0.0025")
    assert profile(gpus) == first
    assert benchmarked(gpus) == [0]

    renewed = gpus.bench()[0]["L2Bw"]
    assert renewed == pytest.approx(64 / 0.0025, rel=0.005)
    assert float(profile(gpus)[0]["L2Bw"]) == renewed
    assert benchmarked(gpus) == [0, 0]
    levels = gpus.ridge.workload(gpus.folder / "run", "-b", "4")["roofs"]["levels"]
    assert ("L2", renewed, True) in [(r["name"], r["value"], r["measured"]) for r in levels]


def test_a_gpu_is_known_by_its_identity_and_not_by_its_number(gpus):
    profile(gpus)
    assert profile(gpus, "--device", "1")[0]["device"] == "1"
    assert profile(gpus, ROCR_VISIBLE_DEVICES="1")[0]["device"] == "0"
    assert benchmarked(gpus) == [0, 1]


def test_whatever_bears_on_the_roofs_has_them_measured_again(gpus):
    changes = {
        "sys/module/amdgpu/version": "6.14.0",
        "proc/sys/kernel/hostname": "another",
        f"{PCI_DEVICE}/current_memory_partition": "NPS4",
        f"{PCI_DEVICE}/power_dpm_force_performance_level": "perf_determinism",
        f"{PCI_DEVICE}/pp_dpm_mclk": "0: 900Mhz *\n1: 1200Mhz",
    }
    gpus.bench()
    for count, (path, text) in enumerate(changes.items(), start=2):
        write(gpus.root / path, text)
        gpus.bench()
        assert len(gpus.entries()) == count, path
    gpus.bench(HSA_CU_MASK="0:0-15")
    assert len(gpus.entries()) == len(changes) + 2


def test_ranks_that_start_together_measure_once(gpus):
    with ThreadPoolExecutor() as pool:
        roofs = list(pool.map(lambda rank: profile(gpus, path=f"rank{rank}"), range(4)))
    assert roofs == roofs[:1] * 4
    assert benchmarked(gpus) == [0]


def test_a_damaged_entry_is_measured_again(gpus):
    first = profile(gpus)
    (entry,) = gpus.entries()
    whole = entry.read_text()
    for damaged in (whole[:-40], whole.replace("L2Bw\t", "L2Bw\t-")):
        entry.write_text(damaged)
        assert profile(gpus) == first
        assert entry.read_text() == whole


def test_a_cache_that_cannot_be_written_costs_only_a_note(gpus):
    write(gpus.folder / "cache", "a file where the folder would be")
    assert float(profile(gpus)[0]["HBMBw"]) > 0
    assert "roofs_not_cached" in notes(gpus.ridge.workload(gpus.folder / "run"))
