"""rocprofv3's CSV, JSON and rocpd files of one run give the same numbers."""

import csv
import gzip
import json
import math
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import pytest
from support import notes, value

PID = 77
# Each format names an agent in its own way, so no two of these numbers are equal.
CPU = {"node_id": 0, "logical_node_id": 0, "name": "EPYC", "product_name": "EPYC", "cu_count": 96}
GPU = {
    "node_id": 5,
    "logical_node_id": 2,
    "name": "gfx90a",
    "product_name": "AMD Instinct MI210",
    "cu_count": 104,
    "simd_per_cu": 4,
    "num_shader_banks": 8,
    "num_xcc": 1,
    "wave_front_size": 64,
    "max_waves_per_cu": 32,
    "max_engine_clk_fcompute": 1700,
}
GPU_HANDLE = 2**63 + 11
COUNTERS = {"SQ_WAVES": 0, "TCC_HIT": 40, "TCC_MISS": 41, "MY_RATIO": 900, "NOT_COLLECTED": 7}
KERNELS = {'scale<"é", 2>(float*, int)': 3, "reduce(double*)": 4}
SCALE, REDUCE = KERNELS
REGISTERS = {"arch_vgpr_count": 24, "accum_vgpr_count": 8, "sgpr_count": 32}


@dataclass(frozen=True)
class Dispatch:
    id: int
    kernel: str
    duration: int
    instances: dict
    lds: int = 1024
    grid: tuple = (512, 4, 2)
    workgroup: tuple = (32, 4, 2)

    @property
    def start(self):
        return 2**60 + 1_000_001 * self.id  # Too large for a double to hold exactly.

    @property
    def end(self):
        return self.start + self.duration

    def values(self):
        return [(COUNTERS[name], v) for name, values in self.instances.items() for v in values]


def counts(waves, hits, misses, ratio):
    return {"SQ_WAVES": waves, "TCC_HIT": hits, "TCC_MISS": misses, "MY_RATIO": [ratio]}


DISPATCHES = [
    Dispatch(1, SCALE, 30_001, counts([16, 16, 30, 2], [2**40 + 1, 5], [7, 0], 0.25)),
    Dispatch(2, REDUCE, 9_003, counts([1, 2, 3, 58], [10, 20], [30, 60], 12.5)),
    Dispatch(4, SCALE, 50_007, counts([64, 0, 0, 0], [3, 9], [2**39, 1], 0.5)),
]


def write_table(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[-1], quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows(rows)


def write_csv(folder, dispatches=DISPATCHES):
    agents = [CPU | {"agent_type": "CPU"}, GPU | {"agent_type": "GPU"}]
    write_table(folder / "run_agent_info.csv", agents)
    rows = [
        {
            "Dispatch_Id": d.id,
            "Agent_Id": f"Agent {GPU['logical_node_id']}",
            "Process_Id": PID,
            "Grid_Size": math.prod(d.grid),
            "Kernel_Name": d.kernel,
            "Workgroup_Size": math.prod(d.workgroup),
            "LDS_Block_Size": d.lds,
            "Scratch_Size": 16,
            "VGPR_Count": REGISTERS["arch_vgpr_count"],
            "Accum_VGPR_Count": REGISTERS["accum_vgpr_count"],
            "SGPR_Count": REGISTERS["sgpr_count"],
            "Counter_Name": name,
            "Counter_Value": float(sum(values)),
            "Start_Timestamp": d.start,
            "End_Timestamp": d.end,
        }
        for d in dispatches
        for name, values in d.instances.items()
    ]
    write_table(folder / "run_counter_collection.csv", rows)
    return folder / "run_counter_collection.csv"


def json_process(dispatches=DISPATCHES):
    def dispatch_data(d):
        info = {
            "agent_id": {"handle": GPU_HANDLE},
            "kernel_id": KERNELS[d.kernel],
            "dispatch_id": d.id,
            "private_segment_size": 16,
            "group_segment_size": d.lds,
            "workgroup_size": dict(zip("xyz", d.workgroup, strict=True)),
            "grid_size": dict(zip("xyz", d.grid, strict=True)),
        }
        return {"start_timestamp": d.start, "end_timestamp": d.end, "dispatch_info": info}

    def record(d):
        values = [{"counter_id": {"handle": id}, "value": float(v)} for id, v in d.values()]
        return {"dispatch_data": dispatch_data(d), "records": values}

    # Nested members have names that mean something one level up.
    nested = {"caches": [{"type": 1, "cu_count": 2}], "fw_version": {"name": "other"}}
    dimensions = [{"id": 1, "name": "DIMENSION_INSTANCE"}]
    return {
        "metadata": {"pid": PID, "command": ["app"]},
        "agents": [
            {"id": {"handle": 1}, "type": 1} | CPU,
            nested | {"id": {"handle": GPU_HANDLE}, "type": 2} | GPU,
        ],
        "counters": [
            {"id": {"handle": id}, "name": name, "dimensions": dimensions}
            for name, id in COUNTERS.items()
        ],
        "kernel_symbols": [
            {"kernel_id": id, "kernel_name": "_Z.kd", "formatted_kernel_name": name} | REGISTERS
            for name, id in KERNELS.items()
        ],
        "callback_records": {"counter_collection": [record(d) for d in dispatches]},
        "buffer_records": {"kernel_dispatch": [dispatch_data(d) for d in DISPATCHES]},
    }


def save_json(folder, *processes):
    path = folder / "run_results.json"
    path.write_text(json.dumps({"rocprofiler-sdk-tool": processes}))
    return path


def write_json(folder, dispatches=DISPATCHES):
    return save_json(folder, json_process(dispatches))


def write_gzipped_json(folder, dispatches=DISPATCHES):
    plain = write_json(folder, dispatches)
    packed = plain.with_suffix(".json.gz")
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    plain.unlink()
    return packed


@contextmanager
def editing(path):
    with closing(sqlite3.connect(path)) as database, database:
        yield database


def insert(database, table, rows):
    for row in rows:
        columns = ", ".join(f"[{name}]" for name in row)
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
        database.execute(
            f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", [*row.values()]
        )


def insert_agents(database, guid):
    for kind, agent in [("CPU", CPU), ("GPU", GPU)]:
        row = {"guid": guid, "id": agent["node_id"], "logical_index": agent["logical_node_id"]}
        row |= {"type": kind, "name": agent["name"], "product_name": agent["product_name"]}
        insert(database, "rocpd_info_agent", [row | {"extdata": json.dumps(agent)}])


def dispatch_cells(d, guid):
    return {
        "guid": guid,
        "pid": PID,
        "dispatch_id": d.id,
        "agent_id": GPU["node_id"],
        "kernel_id": KERNELS[d.kernel],
        "start": d.start,
        "end": d.end,
    }


def write_rocpd(folder, dispatches=DISPATCHES, guid="first"):
    path = folder / "run_results.db"
    with editing(path) as database:
        insert_agents(database, guid)
        for name, id in COUNTERS.items():
            insert(database, "rocpd_info_pmc", [{"guid": guid, "id": id, "name": name}])
        for name, id in KERNELS.items():
            symbol = {"guid": guid, "id": id, "display_name": name} | REGISTERS
            insert(database, "rocpd_info_kernel_symbol", [symbol])
        for d in dispatches:
            event = {"guid": guid, "event_id": 100 - d.id}
            row = event | dispatch_cells(d, guid)
            row |= {"group_segment_size": d.lds, "private_segment_size": 16}
            row |= {f"grid_size_{axis}": n for axis, n in zip("xyz", d.grid, strict=True)}
            row |= {f"workgroup_size_{axis}": n for axis, n in zip("xyz", d.workgroup, strict=True)}
            insert(database, "rocpd_kernel_dispatch", [row])
            values = [event | {"pmc_id": id, "value": float(v)} for id, v in d.values()]
            insert(database, "rocpd_pmc_event", values)
    return path


def write_shuffled_rocpd(folder):
    path = write_rocpd(folder)
    with editing(path) as database:
        database.executescript("""
            ALTER TABLE rocpd_pmc_event RENAME TO in_order;
            CREATE TABLE rocpd_pmc_event AS SELECT * FROM in_order ORDER BY value""")
    return path


def write_rocpd_view(folder, dispatches=DISPATCHES):
    """Of a schema whose tables are unknown, only the documented view can be read."""
    path = folder / "run_results.db"
    with editing(path) as database:
        insert_agents(database, "first")
        for d in dispatches:
            row = dispatch_cells(d, "first") | REGISTERS
            row |= {"kernel_name": d.kernel, "vgpr_count": REGISTERS["arch_vgpr_count"]}
            row |= {"grid_size": math.prod(d.grid), "workgroup_size": math.prod(d.workgroup)}
            row |= {"lds_block_size": d.lds, "scratch_size": 16}
            sums = [row | {"counter_name": n, "value": sum(v)} for n, v in d.instances.items()]
            insert(database, "counters_collection", sums)
    return path


WRITERS = [write_json, write_gzipped_json, write_rocpd, write_shuffled_rocpd, write_rocpd_view]


def mean(ridge, path, counter, kernel="scale"):
    return float(ridge.ok("analyze", "-p", path, "-k", kernel, "--value", counter))


@pytest.mark.parametrize("write", [write_csv, *WRITERS])
def test_instances_are_summed_for_each_kernel(ridge, tmp_path, write):
    write(tmp_path)
    workload = ridge.workload(tmp_path, "--gpu-id", GPU["logical_node_id"])

    assert (workload["device"]["arch"], workload["device"]["compute_units"]) == ("gfx90a", 104)
    scale, reduce = workload["kernels"]
    assert (scale["name"], scale["dispatches"]) == (SCALE, 2)
    assert (reduce["name"], reduce["dispatches"]) == (REDUCE, 1)
    assert scale["duration_ns"]["total"] == 30_001 + 50_007
    assert value(reduce, "l2.hit_rate") == pytest.approx(100 * 30 / (30 + 90))
    assert mean(ridge, tmp_path, "SQ_WAVES") == 64
    assert mean(ridge, tmp_path, "TCC_HIT") == (2**40 + 1 + 5 + 3 + 9) / 2
    assert mean(ridge, tmp_path, "MY_RATIO") == (0.25 + 0.5) / 2


@pytest.mark.parametrize("write", WRITERS)
def test_every_metric_is_as_from_csv(ridge, tmp_path_factory, write):
    def kernels(path):
        found = ridge.workload(path)["kernels"]
        for kernel in found:
            kernel["metrics"].sort(key=lambda metric: metric["key"])  # Counters come in any order.
        return found

    expected = kernels(write_csv(tmp_path_factory.mktemp("csv")))
    assert kernels(write(tmp_path_factory.mktemp("other"))) == expected


@pytest.mark.parametrize("write", [write_json, write_rocpd])
def test_of_several_formats_the_one_with_dynamic_lds_is_read(ridge, tmp_path, write):
    write_csv(tmp_path)
    write(tmp_path, [replace(d, lds=5000, grid=(2**20, 2**10, 8)) for d in DISPATCHES])
    kernel = ridge.kernel(tmp_path)

    assert kernel["dispatches"] == 2
    assert (value(kernel, "launch.lds_bytes"), value(kernel, "launch.grid_size")) == (5000, 2**33)


def write_trace_json(folder):
    return write_json(folder, [])


def write_trace_rocpd(folder):
    path = write_rocpd(folder)
    with editing(path) as database:
        database.execute("DELETE FROM rocpd_pmc_event")
    return path


def write_foreign_json(folder):
    (folder / "run_results.json").write_text('{"tests": [{"passed": true}]}')
    return folder / "run_results.json"


def write_foreign_database(folder):
    with editing(folder / "run_results.db") as database:
        insert(database, "tests", [{"passed": 1}])
    return folder / "run_results.db"


@pytest.mark.parametrize("write", [write_foreign_json, write_foreign_database])
def test_another_programs_file_holds_no_dispatches(ridge, tmp_path, write):
    path = write(tmp_path)
    assert f"{path} holds no dispatches" in ridge.fails(3, "analyze", "-p", path)


@pytest.mark.parametrize(
    "write", [write_trace_json, write_trace_rocpd, write_foreign_json, write_foreign_database]
)
def test_a_file_without_counters_hides_none(ridge, tmp_path, write):
    write(tmp_path)
    write_csv(tmp_path)
    assert mean(ridge, tmp_path, "SQ_WAVES") == 64


@pytest.mark.parametrize("write", [write_json, write_gzipped_json, write_rocpd])
@pytest.mark.parametrize("end", [0, 40, 200])
def test_a_file_that_is_cut_before_its_first_dispatch_is_refused(ridge, tmp_path, write, end):
    path = write(tmp_path)
    path.write_bytes(path.read_bytes()[:end])
    message = ridge.fails(3, "analyze", "-p", tmp_path)
    assert str(path) in message and "cut short" in message


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"value": 58.0', '"value": 5?.0', "at byte"),
        ('["app"]', "[" * 100_000, "too deep"),
        ("}}]}}]}", "}}]}}]} {}", "extra data"),
        ('"counter_id": {"handle": 41}', '"counter_id": {"handle": 42}', "names a counter"),
        ('"kernel_id": 4, "dispatch_id"', '"kernel_id": 5, "dispatch_id"', "names a kernel"),
        ('"type": 2', '"type": 1', "names a GPU"),
        ('"dispatch_id": 2', '"dispatch_id": null', "has no id"),
    ],
    ids=["syntax", "nesting", "two documents", "counter", "kernel", "agent", "dispatch"],
)
def test_damaged_json_is_refused(ridge, tmp_path, old, new, cause):
    path = write_json(tmp_path)
    path.write_text(path.read_text().replace(old, new))
    message = ridge.fails(3, "analyze", "-p", path)
    assert f"{path} is damaged" in message and cause in message


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("DELETE FROM rocpd_info_pmc WHERE id = 41", "names a counter"),
        ("DELETE FROM rocpd_info_kernel_symbol", "names a kernel"),
        ("DELETE FROM rocpd_info_agent", "names a GPU"),
        ("ALTER TABLE rocpd_kernel_dispatch DROP COLUMN [end]", "cannot be read"),
    ],
)
def test_a_database_that_lacks_a_part_is_refused(ridge, tmp_path, change, cause):
    path = write_rocpd(tmp_path)
    with editing(path) as database:
        database.execute(change)
    message = ridge.fails(3, "analyze", "-p", path)
    assert str(path) in message and cause in message


@pytest.mark.parametrize("bad", [None, "many", -58])
@pytest.mark.parametrize("write", [write_json, write_rocpd])
def test_a_sum_with_an_unreadable_instance_is_absent(ridge, tmp_path, write, bad):
    path = write(tmp_path)
    if write is write_json:
        path.write_text(path.read_text().replace('"value": 60.0', f'"value": {json.dumps(bad)}'))
    else:
        with editing(path) as database:
            database.execute("UPDATE rocpd_pmc_event SET value = ? WHERE value = 60", [bad])
    workload = ridge.workload(path, "-k", "reduce")

    assert value(workload["kernels"][0], "l2.hit_rate") is None
    assert "left out 1 value" in notes(workload)["unreadable_cells"]


@pytest.mark.parametrize("events", ["event_id", "(SELECT max(event_id) FROM rocpd_pmc_event)"])
def test_values_of_an_unknown_process_are_not_taken_for_the_known_ones(ridge, tmp_path, events):
    path = write_rocpd(tmp_path)
    before = ridge.workload(path)["kernels"]
    with editing(path) as database:
        database.execute(
            "INSERT INTO rocpd_pmc_event (guid, event_id, pmc_id, value) "
            f"SELECT 'other', {events}, pmc_id, value FROM rocpd_pmc_event"
        )
    workload = ridge.workload(path)

    assert workload["kernels"] == before
    assert "of no known dispatch" in notes(workload)["unreadable_rows"]


def test_values_of_no_dispatch_are_reported(ridge, tmp_path):
    path = write_rocpd(tmp_path)
    with editing(path) as database:
        database.execute("DELETE FROM rocpd_kernel_dispatch WHERE dispatch_id = 2")
    workload = ridge.workload(path)

    assert [kernel["name"] for kernel in workload["kernels"]] == [SCALE]
    assert "left out 9 values" in notes(workload)["unreadable_rows"]


@pytest.mark.parametrize("format", ["json", "rocpd"])
def test_each_process_of_a_merged_file_has_its_own_ids(ridge, tmp_path, format):
    """The second process gives the ids of the first one's kernels to other kernels."""
    if format == "json":
        second = json_process() | {"metadata": {"pid": PID + 1}}
        for symbol in second["kernel_symbols"]:
            symbol["formatted_kernel_name"] = "other"
        save_json(tmp_path, json_process(), second)
    else:
        write_rocpd(tmp_path)
        with editing(write_rocpd(tmp_path, guid="second")) as database:
            database.executescript("""
                UPDATE rocpd_kernel_dispatch SET pid = pid + 1 WHERE guid = 'second';
                UPDATE rocpd_info_kernel_symbol SET display_name = 'other' WHERE guid = 'second'""")

    kernels = ridge.workload(tmp_path)["kernels"]
    assert {k["name"]: k["dispatches"] for k in kernels} == {"other": 3, SCALE: 2, REDUCE: 1}
    assert mean(ridge, tmp_path, "SQ_WAVES", kernel="other") == 64


def test_a_database_is_only_read(ridge, tmp_path):
    folder = tmp_path / "50% of #1?mode=rw"
    folder.mkdir()
    path = write_rocpd(folder)
    with editing(path) as database:
        database.execute("PRAGMA journal_mode = WAL")
    before = (path.read_bytes(), folder.stat().st_mtime_ns)

    assert mean(ridge, path, "SQ_WAVES") == 64
    assert (path.read_bytes(), folder.stat().st_mtime_ns) == before


def test_a_database_that_is_being_written_is_refused(ridge, tmp_path):
    path = write_rocpd(tmp_path)
    with editing(path) as database:
        database.execute("DELETE FROM rocpd_pmc_event")
        assert f"{path} is unfinished" in ridge.fails(3, "analyze", "-p", path)


def test_a_compressed_database_must_be_unpacked(ridge, tmp_path):
    path = tmp_path / "packed_results.db.gz"
    path.write_bytes(gzip.compress(write_rocpd(tmp_path).read_bytes()))
    assert "unpack it" in ridge.fails(3, "analyze", "-p", path)


def test_json_is_read_exactly_wherever_a_block_ends(ridge, tmp_path):
    """The end of the first mebibyte, which ends a block, falls on each byte of a value in turn."""
    number = "1234567.8912345678e-3"
    member = f'"value": {number}}}'
    path = write_json(tmp_path)
    text = path.read_text().replace('"value": 12.5}', member)
    for offset in range(len(member)):
        path.write_text(" " * (2**20 - text.index(member) - offset) + text)
        assert mean(ridge, path, "MY_RATIO", kernel="reduce") == float(number)
