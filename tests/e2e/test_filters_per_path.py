"""-k, -d and --gpu-id, given once for each -p."""

import re

import pytest
from support import value
from synthetic import dispatch, write_workload


@pytest.fixture
def run(tmp_path):
    """`naive` has the ids 1 to 8 and `tiled` 9 to 16. Each has its even ones on GPU 1."""
    rows = [dispatch("long", 10**10, SQ_WAVES=1)] + [
        dispatch(name, ns, SQ_WAVES=waves + i, GPU_ID=i % 2)
        for name, ns, waves in [("naive", 400_000, 100), ("tiled", 100_000, 200)]
        for i in range(8)
    ]
    return write_workload(tmp_path, rows)


def selected(ridge, *flags):
    return [
        [(kernel["name"], value(kernel, "wave.count")) for kernel in workload["kernels"]]
        for workload in ridge.json(*flags, "-b", "wave.count")["workloads"]
    ]


def test_two_kernels_of_one_workload_are_compared(ridge, run):
    text = ridge.ok("analyze", "-p", run, "-k", "1", "-p", run, "-k", "2")
    assert re.search(r"naive → tiled .* 4x", text)
    assert "long" not in text


def test_each_path_has_its_own_filter_and_shares_the_others(ridge, run):
    assert selected(ridge, "-p", run, "-d", "1,2", "-p", run, "-d", "9", "16") == [
        [("naive", 100.5)],
        [("tiled", 203.5)],
    ]
    assert selected(ridge, "-p", run, run, "--gpu-id", "0", "--gpu-id", "1", "-k", "naive") == [
        [("naive", 103)],
        [("naive", 104)],
    ]


def test_with_one_path_a_repeated_filter_adds_up(ridge, run):
    assert selected(ridge, "-p", run, "-k", "1", "-k", "2") == [
        [("naive", 103.5), ("tiled", 203.5)]
    ]


def test_names_in_a_row_hold_for_every_path(ridge, run):
    both = [("naive", 103.5), ("tiled", 203.5)]
    names = ("-k", "naive", "-k", "tiled")
    assert selected(ridge, "-p", run, "-p", run, *names) == [both] * 2
    assert selected(ridge, *names, "-p", run, run, run) == [both] * 3
    text = ridge.ok("analyze", "-p", run, "-p", run, *names)
    assert "naive: " in text and "tiled: " in text and "naive → tiled" not in text
    each = ("-p", run, "-k", "naive", "-p", run, "-k", "tiled")
    assert selected(ridge, *each) == [both[:1], both[1:]]


def test_filters_that_cannot_be_shared_out_are_refused(ridge, run):
    two = ("analyze", "-p", run, "-k", "1", "-p", run, "-k", "2")
    assert "2 times for 3 paths" in ridge.fails(2, *two, "-p", run)
    assert "once after each" in ridge.fails(2, *two, "-k", "0", "-p", run)
    assert "one filter for all" in ridge.fails(2, *two, "--output-format", "html")
    assert "'x'" in ridge.fails(2, "analyze", "-p", run, "--gpu-id", "x")
