"""Dispatches of one shape whose times or cycles lie far apart."""

import pytest
from support import metric, notes
from synthetic import dispatch, write_workload


def kernel_of(ridge, folder, times, cycles=None):
    """Times are in us. Cycles are those of 2 GHz unless given."""
    cycles = cycles or [2000 * us for us in times]
    rows = [
        dispatch(ns=1000 * us, GRBM_GUI_ACTIVE=8 * count)
        for us, count in zip(times, cycles, strict=True)
    ]
    return ridge.kernel(write_workload(folder, rows), "-b", "gpu.clock")


def test_a_few_slow_dispatches_are_named(ridge, tmp_path):
    kernel = kernel_of(ridge, tmp_path, [100] * 9 + [5000] + [100] * 9 + [7000])
    evidence = "2 of 20 dispatches of one shape took 5 ms to 7 ms, against a median of 100 us"
    assert evidence in notes(kernel)["outliers"]
    assert kernel["duration_ns"]["median"] == 100_000
    assert evidence in " ".join(ridge.ok("analyze", "-p", tmp_path).split())
    assert "outliers" in notes(ridge.workload(tmp_path))


def test_cycles_are_doubted_where_times_agree(ridge, tmp_path):
    kernel = kernel_of(ridge, tmp_path, [100] * 10, [200_000] * 9 + [20_000])
    assert "from 200 to 2,000 MHz" in notes(kernel)["outliers"]
    assert metric(kernel, "gpu.clock")["median"] == 2000


@pytest.mark.parametrize(
    "times",
    [[100, 120, 90, 250] * 5, [100, 900] * 10, [100] * 999 + [900], [9000] + [100] * 19, [100]],
    ids=["noise", "two kinds of work", "no weight", "first dispatch", "one dispatch"],
)
def test_other_spreads_are_no_outliers(ridge, tmp_path, times):
    assert "outliers" not in notes(kernel_of(ridge, tmp_path, times))
