"""PC samples are counted by kernel, instruction and state, whichever file they come in."""

from collections import Counter
from dataclasses import replace

import pytest
from support import notes, read_rows
from synthetic import dispatch, write_sysinfo, write_workload
from test_raw_formats import write_table
from traced_run import (
    EPOCH,
    REDUCE,
    RUN,
    SCALE,
    json_process,
    save_json,
    stored_tables,
    write_csv,
    write_rocpd,
)

REASON = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_"
INSTRUCTIONS = [("s_waitcnt vmcnt(0)", "a.hip:7"), ("v_add_f32 v0, v1, v2", "")]
# Dispatch, instruction, issued, reason. Dispatches 1 and 3 are of one kernel.
SAMPLES = [
    (1, 0, 0, "WAITCNT"),
    (3, 0, 0, "WAITCNT"),
    (3, 0, 0, "ARBITER_NOT_WIN"),
    (3, 1, 1, "OTHER_WAIT"),
    (2, 0, 0, "WAITCNT"),
    (0, -1, 1, "NONE"),
]
STOCHASTIC = {
    (SCALE, *INSTRUCTIONS[0], "0", "WAITCNT"): 2,
    (SCALE, *INSTRUCTIONS[0], "0", "ARBITER_NOT_WIN"): 1,
    (SCALE, *INSTRUCTIONS[1], "1", ""): 1,
    (REDUCE, *INSTRUCTIONS[0], "0", "WAITCNT"): 1,
    ("", "", "", "1", ""): 1,
}
HOST_TRAP = {
    (SCALE, *INSTRUCTIONS[0], "", ""): 3,
    (SCALE, *INSTRUCTIONS[1], "", ""): 1,
    (REDUCE, *INSTRUCTIONS[0], "", ""): 1,
    ("", "", "", "", ""): 1,
}


def sampled_json(folder, method="stochastic", process=RUN):
    content = json_process(process)
    content["strings"]["pc_sample_instructions"] = [text for text, _ in INSTRUCTIONS]
    content["strings"]["pc_sample_comments"] = [source for _, source in INSTRUCTIONS]
    records = content["buffer_records"][f"pc_sample_{method}"] = []
    for id, instruction, issued, reason in SAMPLES:
        record = {
            "pc": {"code_object_offset": 256 + 4 * instruction},
            "exec_mask": 2**64 - 1,
            "dispatch_id": id,
        }
        if method == "stochastic":
            record |= {"wave_issued": issued, "snapshot": {"stall_reason": REASON + reason}}
        records.append({"record": record, "inst_index": instruction})
    save_json(folder / f"{process.prefix}_results.json", content)


def sampled_csv(folder, method="stochastic", process=RUN):
    write_csv(folder, process)
    rows = []
    for id, instruction, issued, reason in SAMPLES:
        text, source = [*INSTRUCTIONS, ("", "Unrecognized code object id")][instruction]
        row = {"Sample_Timestamp": process.epoch + 2000, "Dispatch_Id": id, "Correlation_Id": id}
        row |= {"Instruction": text, "Instruction_Comment": source}
        if method == "stochastic":
            row |= {"Wave_Issued_Instruction": issued, "Stall_Reason": REASON + reason}
        rows.append(row)
    write_table(folder / f"{process.prefix}_pc_sampling_{method}.csv", rows)


def counts(tables):
    columns = ["Kernel_Name", "Instruction", "Source", "Issued", "Stall_Reason"]
    return {tuple(row[c] for c in columns): int(row["Samples"]) for row in tables["pc_samples"]}


@pytest.mark.parametrize(
    ("method", "expected"), [("stochastic", STOCHASTIC), ("host_trap", HOST_TRAP)]
)
@pytest.mark.parametrize("write", [sampled_json, sampled_csv])
def test_samples_are_counted_and_give_no_timeline(ridge, tmp_path, write, method, expected):
    write(tmp_path / "raw", method)
    ridge.ok("analyze", "-p", tmp_path / "raw", "--output-format", "workload", "-o", tmp_path / "w")
    tables = stored_tables(ridge, tmp_path / "w")

    assert counts(tables) == expected
    assert sorted(tables) == ["dispatches", "pc_samples"]
    offsets = {row["Offset"] for row in tables["pc_samples"]}
    assert offsets == ({"", "256", "260"} if write is sampled_json else {""})


@pytest.mark.parametrize("write", [sampled_json, sampled_csv])
@pytest.mark.parametrize("with_counters", [True, False])
def test_rocprof_computes_samples_are_added_over_processes(ridge, tmp_path, write, with_counters):
    if with_counters:
        write_workload(tmp_path, [dispatch(SCALE, SQ_WAVES=4)])
    else:
        write_sysinfo(tmp_path)
    for pid in [10, 11]:
        write(tmp_path, process=replace(RUN, prefix=f"{pid}_ps_file", pid=pid))
    tables = stored_tables(ridge, tmp_path)

    assert counts(tables) == {state: 2 * count for state, count in STOCHASTIC.items()}
    assert len(tables["dispatches"]) == (1 if with_counters else 8)


@pytest.mark.parametrize("write", [sampled_json, sampled_csv])
def test_a_database_of_the_same_run_hides_no_samples(ridge, tmp_path, write):
    write(tmp_path)
    write_rocpd(tmp_path)
    tables = stored_tables(ridge, tmp_path)
    assert (sorted(tables), counts(tables)) == (["dispatches", "pc_samples"], STOCHASTIC)


def test_damaged_samples_leave_the_counters(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(SCALE, SQ_WAVES=4)])
    (tmp_path / "ps_file_results.json").write_text('{"rocprofiler-sdk-tool": [')
    assert "ps_file_results.json" in notes(ridge.workload(tmp_path))["file_unreadable"]


def test_samples_beside_a_trace_leave_its_times(ridge, tmp_path):
    write_csv(tmp_path)
    slow = [replace(e, end=e.end + 50_000) for e in RUN.events]
    sampled_json(
        tmp_path, process=replace(RUN, prefix="sampled", events=slow, epoch=EPOCH + 10**12)
    )
    tables = stored_tables(ridge, tmp_path)

    assert counts(tables) == STOCHASTIC
    assert [d["Duration_ns"] for d in tables["dispatches"]] == ["3001", "500", "3603", "500"]
    assert len(tables["kernels"]) == 4


@pytest.mark.parametrize("name", ["host_trap", "host_trap_debug", "stochastic_debug"])
def test_recorded_samples_are_all_counted(ridge, shared, name):
    path = shared / f"recordings/rocprofv3/documentation-samples/pc_sampling_{name}.csv"
    expected = Counter()
    for row in read_rows(path):
        issued = row.get("Wave_Issued_Instruction", "")
        reason = row["Stall_Reason"].removeprefix(REASON) if issued == "0" else ""
        expected[
            "(unknown kernel)", row["Instruction"], row["Instruction_Comment"], issued, reason
        ] += 1

    assert counts(stored_tables(ridge, path)) == expected
    assert set(notes(ridge.workload(path))) == {"no_kernel_trace"}
