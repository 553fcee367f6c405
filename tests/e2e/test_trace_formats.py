"""rocprofv3's traces give the same timeline in every format, and only undisturbed runs give one."""

import json
import math
import random
import shutil
import subprocess
from dataclasses import replace
from functools import partial

import pytest
from support import notes, read_rows, value
from test_raw_formats import write_table
from traced_run import (
    EPOCH,
    EVENTS,
    HIP,
    NODE,
    REDUCE,
    RUN,
    SCALE,
    Event,
    json_process,
    kernel,
    save_json,
    stored_tables,
    timeline_of,
    write_csv,
    write_json,
    write_perfetto,
    write_rocpd,
    write_rocpd_views,
)
from wire_format import encode

WRITERS = [write_csv, write_json, write_rocpd, write_rocpd_views, write_perfetto]
HOUR = 3600 * 10**9


def summary(rows, *columns):
    return [(int(r["Start_Timestamp"]) - EPOCH, *(r[c] for c in columns)) for r in rows]


@pytest.mark.parametrize("write", WRITERS)
def test_every_format_gives_the_events_and_their_links(ridge, tmp_path, write):
    write(tmp_path)
    timeline = timeline_of(ridge, tmp_path)
    kernels, copies = timeline["kernels"], timeline["copies"]

    assert summary(
        kernels, "Kernel_Name", "Dispatch_ID", "Duration_ns", "Stream_ID", "Grid_Size"
    ) == [
        (1500, SCALE, "1", "3001", "0", "4096"),
        (2000, REDUCE, "2", "500", "7", "4096"),
        (2400, SCALE, "3", "3603", "7", str(2**33)),
        (7500, REDUCE, "4", "500", "0", "4096"),
    ]
    shared = [
        "PID",
        "GPU_ID",
        "Queue_ID",
        "Workgroup_Size",
        "LDS_Per_Workgroup",
        "Scratch_Per_Workitem",
    ]
    assert {tuple(int(k[c]) for c in shared) for k in kernels} == {(77, NODE, 1, 256, 1024, 16)}
    assert [k["Call"]["Name"] for k in kernels[:3]] == ["hipLaunchKernel", *2 * ["hipGraphLaunch"]]
    assert "Call" not in kernels[3] and kernels[3]["Range"]["Name"] == "crossing"

    size = "" if write is write_csv else "4096"
    assert summary(copies, "Kind", "GPU_ID", "Stream_ID", "Bytes") == [
        (200, "HOST_TO_DEVICE", str(NODE), "0", size),
        (8100, "DEVICE_TO_HOST", str(NODE), "7", size),
    ]
    assert [copy.get("Call", {}).get("Name") for copy in copies] == ["hipMemcpy", None]
    for kind, is_range in [("calls", False), ("ranges", True)]:
        spans = [e for e in EVENTS if "_API" in e.kind and ("MARKER" in e.kind) == is_range]
        expected = sorted((e.start, e.name, str(EPOCH + e.end), "77") for e in spans)
        assert summary(timeline[kind], "Name", "End_Timestamp", "TID") == expected


def test_rocm_6_tables_lack_only_streams(ridge, tmp_path):
    old, new = write_csv(tmp_path / "old", release=6), write_csv(tmp_path / "new")
    assert timeline_of(ridge, old, ["Stream_ID"]) == timeline_of(ridge, new, ["Stream_ID"])


@pytest.mark.parametrize("name", ["kernel", "hip_api", "memory_copy"])
def test_a_named_table_comes_with_the_others(ridge, tmp_path, name):
    write_csv(tmp_path)
    expected = timeline_of(ridge, tmp_path)
    write_csv(tmp_path, replace(RUN, prefix="other", pid=5))
    assert timeline_of(ridge, tmp_path / f"run_{name}_trace.csv") == expected


@pytest.mark.parametrize("write", WRITERS)
def test_processes_that_ran_together_are_one_timeline(ridge, tmp_path, write):
    for pid, delay in [(1000, 0), (999, 10)]:
        write(tmp_path, replace(RUN, prefix=f"host_{pid}", pid=pid, epoch=EPOCH + delay))
    kernels = timeline_of(ridge, tmp_path)["kernels"]

    assert [(k["PID"], k["Process"]) for k in kernels] == 4 * [("1000", "1"), ("999", "0")]
    assert all(k.get("Call", k.get("Range"))["PID"] == k["PID"] for k in kernels)


@pytest.mark.parametrize("write", [write_csv, write_json])
def test_forked_children_do_not_repeat_their_parents_dispatches(ridge, tmp_path, write):
    write(tmp_path, replace(RUN, prefix="host_77"))
    expected = timeline_of(ridge, tmp_path)
    for pid, events in [(5, EVENTS[:7]), (78, EVENTS)]:
        write(tmp_path, replace(RUN, prefix=f"host_{pid}", pid=pid, events=events))
    assert timeline_of(ridge, tmp_path) == expected


def test_processes_of_a_merged_database_keep_their_calls(ridge, tmp_path):
    for pid, delay in [(10, 0), (11, 10)]:
        write_rocpd(tmp_path, replace(RUN, pid=pid, epoch=EPOCH + delay))
    kernels = timeline_of(ridge, tmp_path)["kernels"]
    assert [k["Call"]["PID"] for k in kernels[:6]] == 3 * ["10", "11"]


def test_runs_at_other_times_are_other_workloads(ridge, tmp_path):
    write_json(tmp_path, replace(RUN, prefix="100"))
    write_json(tmp_path, replace(RUN, prefix="200", epoch=EPOCH + HOUR))
    names = [w["name"].split("/")[-1] for w in ridge.json("-p", tmp_path)["workloads"]]
    assert names == ["100", "200"]


def test_tables_left_by_an_earlier_run_are_not_linked(ridge, tmp_path):
    write_csv(tmp_path, replace(RUN, epoch=EPOCH - HOUR))
    write_csv(tmp_path, replace(RUN, events=[e for e in EVENTS if e.id]))
    timeline = timeline_of(ridge, tmp_path)

    assert (len(timeline["kernels"]), timeline["calls"], timeline["copies"]) == (4, [], [])
    assert "_trace.csv" in notes(ridge.workload(tmp_path))["file_of_other_run"]


def test_a_copy_long_before_the_first_kernel_is_kept(ridge, tmp_path):
    early = Event("MEMORY_COPY", "MEMORY_COPY_HOST_TO_DEVICE", 1, -HOUR, -HOUR + 5)
    write_csv(tmp_path, replace(RUN, events=[early, kernel(SCALE, 2, 10, 20, 1)]))
    assert len(timeline_of(ridge, tmp_path)["copies"]) == 1


def write_counters(folder, prefix="run", epoch=EPOCH, names=None):
    """Counts the two dispatches of one kernel, in turns, and cuts the grid to 32 bits."""
    rows = [
        {
            "Dispatch_Id": e.id,
            "Agent_Id": f"Agent {NODE}",
            "Process_Id": 70,
            "Grid_Size": math.prod(e.grid) % 2**32,
            "Kernel_Name": e.name,
            "Workgroup_Size": 256,
            "Counter_Name": name,
            "Counter_Value": 64.0,
            "Start_Timestamp": epoch + e.start,
            "End_Timestamp": epoch + e.start + 9000,
        }
        for e in EVENTS
        if (name := (names or {1: "SQ_WAVES"}).get(e.id))
    ]
    folder.mkdir(parents=True, exist_ok=True)
    write_table(folder / f"{prefix}_counter_collection.csv", rows)


def test_the_trace_of_a_counting_run_gives_dispatches_and_no_timeline(ridge, tmp_path):
    write_csv(tmp_path)
    write_counters(tmp_path, names={1: "SQ_WAVES", 3: "TCC_HIT"})
    tables = stored_tables(ridge, tmp_path)

    assert sorted(tables) == ["dispatches", "pass_0", "pass_1"]
    assert [int(d["Grid_Size"]) for d in tables["dispatches"]] == [4096, 4096, 2**33, 4096]
    assert [tables[f"pass_{i}"][0]["Dispatch_Row"] for i in range(2)] == ["0", "2"]
    assert timeline_of(ridge, tmp_path / "run_kernel_trace.csv") is None


def test_a_trace_in_a_pass_folder_gives_no_timeline(ridge, tmp_path):
    write_csv(tmp_path / "pass_1")
    assert timeline_of(ridge, tmp_path) is None


def test_a_perfetto_trace_with_counters_gives_no_timeline(ridge, tmp_path):
    write_perfetto(tmp_path, more_arguments={"SQ_WAVES": 64.0})
    assert timeline_of(ridge, tmp_path) is None
    assert "counters_not_read" in notes(ridge.workload(tmp_path))


@pytest.mark.parametrize(
    ("trace_folder", "counter_folder", "prefix"),
    [(".", ".", "run"), (".", ".", "counted"), (".", "pmc_1", "70"), ("host", "pmc_1/host", "70")],
)
def test_a_trace_beside_counters_gives_the_times(
    ridge, tmp_path, trace_folder, counter_folder, prefix
):
    write_csv(tmp_path / trace_folder)
    write_counters(tmp_path / counter_folder, prefix, EPOCH + HOUR)
    scale = ridge.kernel(tmp_path)

    assert (scale["duration_ns"]["total"], value(scale, "wave.count")) == (3001 + 3603, 64)
    assert len(timeline_of(ridge, tmp_path)["kernels"]) == 4


def test_each_trace_joins_the_counters_of_its_own_build(ridge, tmp_path):
    for i, build in enumerate(["before", "after"]):
        events = [replace(e, end=e.end + i) for e in EVENTS]
        write_csv(tmp_path, replace(RUN, prefix=f"{build}_trace", events=events))
        write_counters(tmp_path, f"{build}_pmc", EPOCH + HOUR)
    totals = {
        w["name"].split("/")[-1]: w["kernels"][0]["duration_ns"]["total"]
        for w in ridge.json("-p", tmp_path)["workloads"]
    }
    assert totals == {"before_pmc": 6604, "after_pmc": 6606}


def test_a_trace_of_two_processes_joins_the_counters_of_both(ridge, tmp_path):
    for pid in [10, 11]:
        write_csv(tmp_path, replace(RUN, prefix=str(pid), pid=pid, epoch=EPOCH + pid))
        write_counters(tmp_path, str(pid + 10), EPOCH + HOUR + pid)
    tables = stored_tables(ridge, tmp_path)

    assert len(tables["kernels"]) == 8
    assert [row["Dispatch_Row"] for row in tables["pass_0"]] == ["0", "4"]


def test_a_trace_that_could_be_of_two_builds_joins_neither(ridge, tmp_path):
    write_csv(tmp_path, replace(RUN, prefix="198"))
    for hours, pid in [(1, "199"), (2, "200")]:
        write_counters(tmp_path, pid, EPOCH + hours * HOUR)
    assert len(ridge.json("-p", tmp_path)["workloads"]) == 3


def test_ranks_do_not_add_an_unrelated_trace_to_their_counters(ridge, tmp_path):
    for rank in ["rank0", "rank1"]:
        write_csv(tmp_path / rank, replace(RUN, events=[kernel(REDUCE, 1, 10, 20, 1)]))
        write_counters(tmp_path / rank, "counted", EPOCH + HOUR)
    workload = ridge.workload(tmp_path)

    assert {k["name"]: k["dispatches"] for k in workload["kernels"]} == {SCALE: 2}
    assert "file_of_other_run" in notes(workload)


@pytest.mark.parametrize("table", ["hip_api", "memory_copy"])
def test_a_row_of_totals_is_no_event(ridge, tmp_path, table):
    write_csv(tmp_path)
    expected = timeline_of(ridge, tmp_path)
    path = tmp_path / f"run_{table}_trace.csv"
    rows = read_rows(path)
    totals = {c: sum(int(row[c]) for row in rows) for c in ["Start_Timestamp", "End_Timestamp"]}
    write_table(path, [totals, *rows])

    assert timeline_of(ridge, tmp_path) == expected
    assert "unreadable_rows" in notes(ridge.workload(tmp_path))


@pytest.mark.parametrize("write", [write_csv, write_json, write_perfetto])
def test_events_that_end_before_they_start_are_left_out(ridge, tmp_path, write):
    bad = [Event(HIP, "hipFree", 20, 500, 400), kernel(SCALE, 21, 900, 800, 5)]
    write(tmp_path, replace(RUN, events=EVENTS + bad))
    timeline = timeline_of(ridge, tmp_path)

    assert (len(timeline["kernels"]), len(timeline["calls"])) == (4, 5)
    assert {"untimed_events", "no_times"} <= set(notes(ridge.workload(tmp_path)))


@pytest.mark.parametrize("write", WRITERS[:2] + WRITERS[-1:])
def test_calls_alone_hold_no_dispatches(ridge, tmp_path, write):
    write(tmp_path, replace(RUN, events=[e for e in EVENTS if not e.id]))
    assert "holds no dispatches" in ridge.fails(3, "analyze", "-p", tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:30], "cut short"),
        (lambda data: b"", "cut short"),
        (lambda data: b'{"traceEvents": []}', "not a Perfetto trace"),
        (lambda data: data + encode((1, b"\x5a\x7f")), "damaged"),
        (lambda data: encode((1, encode((50, data)))), "compressed"),
    ],
)
def test_a_bad_perfetto_trace_is_refused(ridge, tmp_path, change, cause):
    path = write_perfetto(tmp_path)
    path.write_bytes(change(path.read_bytes()))
    assert cause in ridge.fails(3, "analyze", "-p", path)


def test_a_full_perfetto_buffer_is_reported(ridge, tmp_path):
    path = write_perfetto(tmp_path)
    path.write_bytes(path.read_bytes() + encode((1, encode((35, encode((1, encode((18, 4)))))))))
    assert "events_lost" in notes(ridge.workload(path))


@pytest.mark.parametrize("style", [{"separators": ",:"}, {"indent": 1}])
def test_json_records_of_any_shape_and_number_are_read(ridge, tmp_path, style):
    """Records that are like earlier ones are not parsed in full, so some here are unlike."""
    chance = random.Random(1)
    calls = [Event(HIP, "hipFree", 100 + i, 10**4 + i, 10**4 + 2 * i) for i in range(3000)]
    content = json_process(replace(RUN, events=[EVENTS[6], *calls]))
    oddities = ["plain", 'a "}" b', "\\", "é", -1, 1e-9, 0.5, None, True, [], {}, {"kind": 5}]
    for record in content["buffer_records"]["hip_api"]:
        record["args"] = chance.choices(oddities, k=chance.choice([0, 0, 0, 1, 1, 3]))
    path = save_json(tmp_path / "results.json", content, **style)

    assert summary(timeline_of(ridge, path)["calls"], "End_Timestamp") == [
        (e.start, str(EPOCH + e.end)) for e in calls
    ]
    last = str(EPOCH + calls[-1].start)
    for spoilt in ["0" + last, last + ".", last + "x", '"\t"']:
        path.write_text(
            json.dumps({"rocprofiler-sdk-tool": [content]}, **style).replace(last, spoilt)
        )
        assert "damaged" in ridge.fails(3, "analyze", "-p", path)


@pytest.fixture
def stored(ridge, tmp_path):
    write_json(tmp_path / "raw")
    ridge.ok("analyze", "-p", tmp_path / "raw", "--output-format", "workload", "-o", tmp_path / "w")
    return tmp_path / "w"


def test_a_workload_written_again_is_the_same(ridge, tmp_path, stored):
    ridge.ok("analyze", "-p", stored, "--output-format", "workload", "-o", tmp_path / "again")
    for file in stored.iterdir():
        assert (tmp_path / "again" / file.name).read_bytes() == file.read_bytes()


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("calls", lambda lines: lines[:-1]),
        ("kernels", lambda lines: [*lines[:-1], b"4,77,2,0,1,,"]),
        ("kernels", lambda lines: [*lines[:-1], b"3,77,2,0,1,5,"]),
        ("ranges", lambda lines: [*lines[:-1], b"late,9,8,77,77"]),
    ],
)
def test_a_damaged_table_of_a_workload_is_refused(ridge, stored, table, change):
    zstd = partial(subprocess.run, capture_output=True, check=True)
    path = stored / f"{table}.csv.zst"
    lines = change(zstd(["zstd", "-dc", path]).stdout.splitlines())
    path.write_bytes(zstd(["zstd"], input=b"\n".join(lines) + b"\n").stdout)
    assert path.name in ridge.fails(3, "analyze", "-p", stored)


@pytest.fixture
def recordings(shared):
    return shared / "recordings/rocprofv3"


def test_every_recorded_file_loads_or_holds_no_dispatches(ridge, recordings):
    folders = [
        *recordings.glob("*-trace-*"),
        recordings / "llama-gfx1151",
        recordings / "documentation-samples",
    ]
    files = [f for folder in folders for f in folder.iterdir() if f.suffix != ".txt"]
    loaded = set()
    for file in files:
        result = ridge.run("analyze", "-p", file)
        assert result.returncode == 0 or "holds no dispatches" in result.stderr, file
        loaded |= {file.name} if result.returncode == 0 else set()
    assert {f.name for f in files if "kernel_trace" in f.name or "pc_sampling" in f.name} < loaded
    assert not loaded & {"big_results.json", "rccl_trace.csv", "marker_api_trace.csv"}


def test_kernel_statistics_equal_rocprofv3s(ridge, recordings):
    folder = recordings / "flash-attention-trace-mi350x"
    kernels = {k["name"]: k for k in ridge.workload(folder)["kernels"]}
    rows = read_rows(folder / "discover_kernel_stats.csv")

    assert len(rows) == len(kernels)
    for row in rows:
        found = kernels[row["Name"]]
        times = [found["duration_ns"][key] for key in ["total", "min", "max"]]
        columns = ["Calls", "TotalDurationNs", "MinNs", "MaxNs"]
        assert [found["dispatches"], *times] == [int(row[column]) for column in columns]
        assert found["duration_ns"]["mean"] == pytest.approx(float(row["AverageNs"]))
        assert found["percent_of_time"] == pytest.approx(float(row["Percentage"]), abs=0.005)


def test_a_recorded_trace_is_the_same_as_csv_and_as_perfetto(ridge, recordings):
    folder = recordings / "matmul-trace-gfx1035"
    timeline = timeline_of(ridge, folder / "output_kernel_trace.csv", ["Bytes"])

    assert timeline == timeline_of(ridge, folder / "output_results.pftrace", ["Bytes"])
    assert [len(events) for events in timeline.values()] == [1, 3, 48 + 681, 0]
    assert timeline["kernels"][0]["Call"]["Name"] == "hipLaunchKernel"


def test_a_recorded_json_trace_has_all_its_dispatches(ridge, recordings):
    workload = ridge.workload(recordings / "training-trace-mi350x", "-b", "0")
    assert sum(k["dispatches"] for k in workload["kernels"]) == 43_915
    assert "thread_trace" in notes(workload)


def test_a_table_of_any_name_is_told_by_its_header(ridge, tmp_path):
    path = shutil.copy(write_csv(tmp_path / "raw"), tmp_path / "mine.csv")
    assert len(timeline_of(ridge, path)["kernels"]) == 4
