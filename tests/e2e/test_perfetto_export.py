"""`analyze --output-format perfetto`, decoded here as Perfetto's viewer would."""

import random
import struct
from collections import defaultdict
from dataclasses import dataclass, replace

import pytest
from synthetic import complete_rows, dispatch, write_table, write_workload
from test_trace_formats import HOUR, write_counters
from traced_run import (
    EPOCH,
    HIP,
    MARKER,
    REDUCE,
    RUN,
    SCALE,
    Event,
    kernel,
    timeline_of,
    write_json,
)
from wire_format import decode

BEGIN, END, COUNTER = 1, 2, 4
NAMES, ARGUMENT_NAMES, STRINGS = 2, 3, 29


@dataclass
class Slice:
    name: str
    start: int
    end: int
    arguments: dict
    flows_out: list
    flows_in: list


def export(ridge, source, folder, *arguments):
    ridge.ok(
        "analyze",
        "-p",
        source,
        "--output-format",
        "perfetto",
        "--output-name",
        folder / "out",
        *arguments,
    )
    return folder / "out.pftrace"


def slices_in(path):
    """Orders events by time, and lets each end close the latest slice of its track."""
    interned = {}
    events = []
    tracks = set()
    for packet in map(decode, decode(path.read_bytes())[1]):
        for data in map(decode, packet[12]):
            for kind, entries in data.items():
                interned |= {(kind, e[1][0]): e[2][0].decode() for e in map(decode, entries)}
        tracks |= {decode(track)[1][0] for track in packet[60]}
        events += [(packet[8][0], decode(event)) for event in packet[11]]

    def arguments(encoded):
        def value(fields):
            if fields[11]:
                return arguments(fields[11])
            if fields[17]:
                return interned[STRINGS, fields[17][0]]
            return struct.unpack("<d", fields[5][0])[0] if fields[5] else fields[4][0]

        return {interned[ARGUMENT_NAMES, f[1][0]]: value(f) for f in map(decode, encoded)}

    slices = []
    open_slices = defaultdict(list)
    for time, event in sorted(events, key=lambda timed: timed[0]):
        (track,) = event[11]
        assert track in tracks
        if event[9] == [COUNTER]:
            continue
        if event[9] == [END]:
            open_slices[track].pop().end = time
            continue
        name = interned[NAMES, event[10][0]]
        slices.append(Slice(name, time, time, arguments(event[4]), event[47], event[48]))
        if event[9] == [BEGIN]:
            open_slices[track].append(slices[-1])
    assert not any(open_slices.values())
    return slices


def test_it_reads_back_equal(ridge, tmp_path):
    for pid in [10, 11]:
        write_json(tmp_path / "raw", replace(RUN, prefix=str(pid), pid=pid, epoch=EPOCH + pid))
    path = export(ridge, tmp_path / "raw", tmp_path)

    assert timeline_of(ridge, path) == timeline_of(ridge, tmp_path / "raw")
    assert ridge.workload(path)["device"] == ridge.workload(tmp_path / "raw")["device"]


@pytest.mark.parametrize("name", ["matmul-trace-gfx1035", "llama-gfx1151/decode_kernel_trace.csv"])
def test_recorded_traces_read_back_equal(ridge, shared, tmp_path, name):
    source = shared / "recordings/rocprofv3" / name
    assert timeline_of(ridge, export(ridge, source, tmp_path)) == timeline_of(ridge, source)


def test_flows_lead_from_each_call_to_its_work(ridge, tmp_path):
    slices = slices_in(export(ridge, write_json(tmp_path / "raw"), tmp_path))
    origin = {flow: s.name for s in slices for flow in s.flows_out}

    assert [(origin.pop(flow), s.name) for s in slices for flow in s.flows_in] == [
        ("hipMemcpy", "MEMORY_COPY_HOST_TO_DEVICE"),
        ("hipLaunchKernel", SCALE),
        ("hipGraphLaunch", REDUCE),
        ("hipGraphLaunch", SCALE),
    ]
    assert not origin


def test_kernels_carry_their_verdict_and_metrics(ridge, tmp_path):
    write_json(tmp_path / "raw")
    write_counters(tmp_path / "raw", "counted", EPOCH + HOUR)
    verdict = ridge.kernel(tmp_path / "raw")["verdict"]
    slices = slices_in(export(ridge, tmp_path / "raw", tmp_path, "-b", "wave.count"))
    first, second = (s.arguments for s in slices if s.name == SCALE)

    assert (first["limit"], first["verdict"]) == (verdict["limit"], verdict["title"])
    assert first["kernel_metrics"] == second["kernel_metrics"] == {"wave.count (waves)": 64}


def test_slices_keep_their_ends_however_they_overlap(ridge, tmp_path):
    chance = random.Random(2)
    events = []
    for i in range(1, 301):
        start = chance.randrange(200)
        end = start + chance.choice([0, 1, 2, 5, 50])
        events.append(Event(chance.choice([HIP, MARKER]), f"span {i}", i, start, end))
        events.append(kernel(SCALE, i, start, end + 1, i))
    path = export(ridge, write_json(tmp_path / "raw", replace(RUN, events=events)), tmp_path)

    drawn = [s for s in slices_in(path) if "end_ns" in s.arguments]
    assert all(s.end == s.arguments["end_ns"] for s in drawn)
    assert sorted((s.name, s.start - EPOCH, s.end - EPOCH) for s in drawn) == sorted(
        (e.name, e.start, e.end) for e in events
    )


def graphs_in(path):
    """The steps of each counter track, by the counter's name."""
    packets = [decode(packet) for packet in decode(path.read_bytes())[1]]
    tracks = [decode(track) for packet in packets for track in packet[60]]
    names = {track[1][0]: track[2][0].decode().split()[-1] for track in tracks if track[8]}
    graphs = defaultdict(list)
    for packet in packets:
        for event in map(decode, packet[11]):
            if event[9] == [COUNTER]:
                graphs[names[event[11][0]]].append((packet[8][0], *struct.unpack("<d", *event[44])))
    return graphs


def test_each_dispatch_of_a_counting_run_has_its_own_counters(ridge, tmp_path):
    rows = [dispatch(SQ_WAVES=4, TCC_HIT_sum=9, SQ_INSTS=1), dispatch(SQ_WAVES=6, SQ_INSTS=1)]
    folder = write_workload(tmp_path / "counters", rows)
    path = export(ridge, folder, tmp_path, "-b", "SQ_WAVES", "TCC_HIT")
    first, second = (s for s in slices_in(path) if s.name == "kernel")

    assert first.arguments["counters"] == {"SQ_WAVES": 4, "TCC_HIT_sum": 9}
    assert second.arguments["counters"] == {"SQ_WAVES": 6}
    assert graphs_in(path) == {
        "SQ_WAVES": [(first.start, 4), (first.end, 0), (second.start, 6), (second.end, 0)]
    }
    assert "no dispatches" in ridge.fails(3, "analyze", "-p", path)


def test_a_graph_does_not_fall_while_the_next_kernel_runs(ridge, tmp_path):
    dispatches = [dispatch(SQ_WAVES=4), dispatch(SQ_WAVES=6)]
    folder = write_workload(tmp_path / "counters", dispatches)
    first, second = complete_rows(dispatches)
    first["End_Timestamp"] = second["Start_Timestamp"] + 1000
    write_table(folder / "pmc_perf.csv", [first, second])
    steps = graphs_in(export(ridge, folder, tmp_path, "-b", "SQ_WAVES"))["SQ_WAVES"]
    in_time = sorted(steps, key=lambda step: step[0])
    assert [level for _, level in in_time] == [4, 0, 6, 0]


def test_counters_that_the_user_picked_come_unasked(ridge, tmp_path):
    write_json(tmp_path / "raw")
    write_counters(tmp_path / "raw", "counted", EPOCH + HOUR)
    path = export(ridge, tmp_path / "raw", tmp_path)
    counted = [s.arguments.get("counters") for s in slices_in(path) if s.name == SCALE]
    assert counted == [{"SQ_WAVES": 64}, None]
    assert not graphs_in(path)


def test_it_needs_one_timeline(ridge, tmp_path):
    options = ["--output-format", "perfetto", "-o", tmp_path / "out.pftrace"]
    counters = write_workload(tmp_path / "counters", [dispatch(ns=0, SQ_WAVES=4)])
    assert "no times" in ridge.fails(3, "analyze", "-p", counters, *options)

    for prefix in ["one", "other"]:
        write_json(tmp_path / "two", replace(RUN, prefix=prefix))
    assert "2 traces" in ridge.fails(2, "analyze", "-p", tmp_path / "two", *options)
    assert not (tmp_path / "out.pftrace").exists()
