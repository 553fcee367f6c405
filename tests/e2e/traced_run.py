"""One synthetic run, written as each of rocprofv3's formats, and read back from Ridge's tables."""

import csv
import io
import json
import math
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from test_raw_formats import CPU, GPU, GPU_HANDLE, editing, insert, insert_agents, write_table
from wire_format import encode

EPOCH = 2**59  # Too large for a double to hold exactly.
NODE = GPU["logical_node_id"]
SCALE, REDUCE = "void scale<float, 2>(float*, int)", "reduce(double*)"
KERNEL_IDS = {SCALE: 3, REDUCE: 4}
WORKGROUP = (32, 4, 2)
HIP, HSA, RCCL, MARKER = "HIP_RUNTIME_API_EXT", "HSA_CORE_API", "RCCL_API", "MARKER_CORE_RANGE_API"
CATEGORIES = {HIP: "hip_api", HSA: "hsa_api", RCCL: "rccl_api", MARKER: "marker_api"}
UP, DOWN = "MEMORY_COPY_HOST_TO_DEVICE", "MEMORY_COPY_DEVICE_TO_HOST"


@dataclass(frozen=True)
class Event:
    kind: str
    name: str
    correlation: int
    start: int
    end: int
    id: int = 0
    stream: int = 0
    grid: tuple = (512, 4, 2)


def kernel(name, correlation, start, end, id, **more):
    return Event("KERNEL_DISPATCH", name, correlation, start, end, id, **more)


# Records come as they finish. The graph launches two kernels, and the last names only a range.
EVENTS = [
    Event(HIP, "hipMemcpy", 2, 100, 900),
    Event("MEMORY_COPY", UP, 2, 200, 800),
    Event(HSA, "hsa_signal_store_screlease", 4, 1100, 1150),
    Event(HIP, "hipLaunchKernel", 3, 1000, 1200),
    Event(HIP, "hipGraphLaunch", 5, 1300, 1700),
    kernel(REDUCE, 5, 2000, 2500, 2, stream=7),
    kernel(SCALE, 4, 1500, 4501, 1),
    kernel(SCALE, 5, 2400, 6003, 3, stream=7, grid=(2**20, 2**10, 8)),
    Event(RCCL, "ncclAllReduce", 6, 1800, 1900),
    Event(MARKER, " step, 1", 1, 50, 7000),
    Event(MARKER, "mark", 7, 1950, 1950),
    Event(MARKER, "crossing", 8, 6900, 9000),
    kernel(REDUCE, 8, 7500, 8000, 4),
    Event("MEMORY_COPY", DOWN, 9, 8100, 8300, stream=7),
]


@dataclass(frozen=True)
class Process:
    events: tuple = tuple(EVENTS)
    pid: int = 77
    epoch: int = EPOCH
    prefix: str = "run"

    def of(self, *kinds):
        chosen = [event for event in self.events if event.kind in kinds]
        return [replace(e, start=e.start + self.epoch, end=e.end + self.epoch) for e in chosen]

    def agents_of(self, copy, cpu, gpu):
        return (cpu, gpu) if copy.name == UP else (gpu, cpu)


RUN = Process()


def axes(name, extent, letters="xyz"):
    return {name + axis: length for axis, length in zip(letters, extent, strict=True)}


def write_csv(folder, process=RUN, release=7):
    def table(name, events, cells):
        times = ["Correlation_Id", "Start_Timestamp", "End_Timestamp"]
        rows = [
            cells(e) | dict(zip(times, [e.correlation, e.start, e.end], strict=True))
            for e in events
        ]
        if rows:
            write_table(folder / f"{process.prefix}_{name}_trace.csv", rows)

    def agent(number):
        return f"Agent {number}" if release == 7 else number

    def kernel_cells(e):
        cells = {"Kind": e.kind, "Agent_Id": agent(NODE), "Queue_Id": 1, "Thread_Id": process.pid}
        cells |= {"Dispatch_Id": e.id, "Kernel_Name": e.name}
        if release == 7:
            cells |= {"Stream_Id": e.stream, "LDS_Block_Size": 1024, "Scratch_Size": 16}
        else:
            cells |= {"Group_Segment_Size": 1024, "Private_Segment_Size": 16}
        return cells | axes("Workgroup_Size_", WORKGROUP, "XYZ") | axes("Grid_Size_", e.grid, "XYZ")

    def copy_cells(e):
        source, destination = process.agents_of(e, agent(0), agent(NODE))
        cells = {
            "Direction": e.name,
            "Source_Agent_Id": source,
            "Destination_Agent_Id": destination,
        }
        return cells | ({"Stream_Id": e.stream} if release == 7 else {})

    def span_cells(e):
        return {
            "Domain": e.kind,
            "Function": e.name,
            "Process_Id": process.pid,
            "Thread_Id": process.pid,
        }

    folder.mkdir(parents=True, exist_ok=True)
    agents = [CPU | {"agent_type": "CPU"}, GPU | {"agent_type": "GPU"}]
    write_table(folder / f"{process.prefix}_agent_info.csv", agents)
    table("kernel", process.of("KERNEL_DISPATCH"), kernel_cells)
    table("memory_copy", process.of("MEMORY_COPY"), copy_cells)
    for domain, name in CATEGORIES.items():
        table(name, process.of(domain), span_cells)
    return folder / f"{process.prefix}_kernel_trace.csv"


def json_process(process=RUN):
    kinds = {e.kind: [] for e in process.events}
    for e in process.events:
        kinds[e.kind].append("roctxThreadRangeA" if e.kind == MARKER else e.name)

    def record(e):
        fields = {"kind": list(kinds).index(e.kind), "thread_id": process.pid}
        fields |= {"operation": 0 if e.kind == MARKER else kinds[e.kind].index(e.name)}
        fields |= {"correlation_id": {"internal": e.correlation, "external": 99}}
        fields |= {"start_timestamp": e.start, "end_timestamp": e.end}
        if e.kind == "MEMORY_COPY":
            source, destination = process.agents_of(e, {"handle": 1}, {"handle": GPU_HANDLE})
            fields |= {"src_agent_id": source, "dst_agent_id": destination, "bytes": 4096}
        if e.kind == "KERNEL_DISPATCH":
            info = {"agent_id": {"handle": GPU_HANDLE}, "queue_id": {"handle": 1}}
            info |= {"kernel_id": KERNEL_IDS[e.name], "dispatch_id": e.id}
            info |= {"private_segment_size": 16, "group_segment_size": 1024}
            info |= {"workgroup_size": axes("", WORKGROUP), "grid_size": axes("", e.grid)}
            fields["dispatch_info"] = info
        return fields | {"stream_id": {"handle": e.stream}}

    lists = {"KERNEL_DISPATCH": "kernel_dispatch", "MEMORY_COPY": "memory_copy"} | CATEGORIES
    return {
        "metadata": {"pid": process.pid},
        "agents": [
            {"id": {"handle": 1}, "type": 1} | CPU,
            {"id": {"handle": GPU_HANDLE}, "type": 2} | GPU,
        ],
        "strings": {
            "buffer_records": [
                {"kind": kind, "operations": names} for kind, names in kinds.items()
            ],
            "marker_api": [{"key": e.correlation, "value": e.name} for e in process.of(MARKER)],
        },
        "kernel_symbols": [
            {"kernel_id": id, "formatted_kernel_name": name} for name, id in KERNEL_IDS.items()
        ],
        "buffer_records": {
            name: [record(e) for e in process.of(kind)] for kind, name in lists.items()
        },
    }


def save_json(path, content, **style):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"rocprofiler-sdk-tool": [content]}, **style))
    return path


def write_json(folder, process=RUN):
    return save_json(folder / f"{process.prefix}_results.json", json_process(process))


def write_rocpd(folder, process=RUN, views=False):
    """With `views`, as of a schema in which only the documented views are as they were."""
    strings = {}

    def text(column, value):
        return (
            {column: value} if views else {f"{column}_id": strings.setdefault(value, len(strings))}
        )

    path = folder / f"{process.prefix}_results.db"
    guid = {"guid": f"of {process.pid}"}
    with editing(path) as database:
        insert_agents(database, guid["guid"])
        for name, id in KERNEL_IDS.items():
            counts = dict.fromkeys(["arch_vgpr_count", "accum_vgpr_count", "sgpr_count"])
            insert(
                database,
                "rocpd_info_kernel_symbol",
                [guid | {"id": id, "display_name": name} | counts],
            )
        for number, e in enumerate(process.of("KERNEL_DISPATCH", "MEMORY_COPY", *CATEGORIES)):
            message = {"message": e.name} if e.kind == MARKER else {}
            event = {"stack_id": e.correlation, "extdata": json.dumps(message)}
            row = guid | {"pid": process.pid, "tid": process.pid, "start": e.start, "end": e.end}
            is_mark = e.start == e.end
            if is_mark:
                row |= event | {"timestamp": e.start, "category": e.kind, "name": "roctxMarkA"}
                insert(database, "samples", [row])
                continue
            event |= text("category", e.kind)
            if not views:
                insert(database, "rocpd_event", [guid | event | {"id": number}])
            row |= event if views else {"event_id": number}
            agent = "agent_abs_index" if views else "agent_id"
            if e.kind == "KERNEL_DISPATCH":
                size = "_" if views else "_size_"
                row |= {"dispatch_id": e.id, agent: GPU["node_id"], "kernel_id": KERNEL_IDS[e.name]}
                row |= {"stream_id": e.stream, "queue_id": 1}
                row |= {"lds_size" if views else "group_segment_size": 1024}
                row |= {"scratch_size" if views else "private_segment_size": 16}
                row |= axes("grid" + size, e.grid) | axes("workgroup" + size, WORKGROUP)
                insert(database, "kernels" if views else "rocpd_kernel_dispatch", [row])
            elif e.kind == "MEMORY_COPY":
                source, destination = process.agents_of(e, CPU["node_id"], GPU["node_id"])
                row |= {f"src_{agent}": source, f"dst_{agent}": destination}
                row |= text("name", e.name) | {"stream_id": e.stream, "size": 4096}
                insert(database, "memory_copies" if views else "rocpd_memory_copy", [row])
            else:
                row |= text("name", "roctxThreadRangeA" if message else e.name)
                insert(database, "regions" if views else "rocpd_region", [row])
        insert(
            database, "rocpd_string", [guid | {"id": id, "string": s} for s, id in strings.items()]
        )
        if views:
            columns = """guid, dispatch_id, counter_name, value, pid, agent_id, kernel_id, start,
                [end], lds_block_size, scratch_size, grid_size, workgroup_size, kernel_name,
                vgpr_count, accum_vgpr_count, sgpr_count"""
            database.execute(f"CREATE TABLE IF NOT EXISTS counters_collection ({columns})")
        else:
            database.executescript("""
                CREATE TABLE IF NOT EXISTS rocpd_info_pmc (guid, id, name);
                CREATE TABLE IF NOT EXISTS rocpd_pmc_event (guid, event_id, pmc_id, value)""")
    return path


def write_rocpd_views(folder, process=RUN):
    return write_rocpd(folder, process, views=True)


def write_perfetto(folder, process=RUN, more_arguments=None):
    """With the arguments of ROCm 7, and nothing interned."""

    def argument(name, value):
        return 4, encode((10, name), ({int: 3, float: 5, str: 6}[type(value)], value))

    packets = [
        encode((60, encode((1, 10), (3, encode((1, process.pid)))))),
        encode((60, encode((1, 11), (5, 10)))),
    ]
    for e in process.of("KERNEL_DISPATCH", "MEMORY_COPY", *CATEGORIES):
        name = e.name
        values = {"begin_ns": e.start, "end_ns": e.end, "tid": process.pid}
        values |= {"corr_id": e.correlation, "stream_ID": e.stream}
        if e.kind == "KERNEL_DISPATCH":
            name += " [clone .kd]"
            values |= {"agent": f"Agent-{NODE}", "agent_type": "GPU", "queue": 0}
            values |= {"Scratch_Size": 16, "LDS_Block_Size": 1024, "workgroup_size": 256}
            values |= {"grid_size": f"{math.prod(e.grid)} (x={e.grid[0]})"} | (more_arguments or {})
        if e.kind == "MEMORY_COPY":
            source, destination = process.agents_of(e, "Agent-0", f"Agent-{NODE}")
            values |= {"src_agent": source, "dst_agent": destination, "copy_bytes": 4096}
        category = CATEGORIES.get(e.kind, e.kind.lower())
        begin = encode(
            (9, 1), (11, 11), (22, category), (23, name), *map(argument, values, values.values())
        )
        packets += [encode((8, e.start), (11, begin)), encode((8, e.end), (11, encode((9, 2))))]
    path = folder / f"{process.prefix}_results.pftrace"
    path.write_bytes(encode(*((1, packet) for packet in packets)))
    return path


def read_table(path):
    text = subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout.decode()
    return list(csv.DictReader(io.StringIO(text, newline="")))


def stored_tables(ridge, path):
    """The rows of each table of the workload that an input converts to."""
    with tempfile.TemporaryDirectory() as scratch:
        ridge.ok("analyze", "-p", path, "--output-format", "workload", "--output", scratch + "/w")
        return {file.name.split(".")[0]: read_table(file) for file in Path(scratch).glob("w/*.zst")}


def timeline_of(ridge, path, without=()):
    """Its events in order of time, with the rows that they name in place of row numbers."""
    tables = stored_tables(ridge, path)
    if "kernels" not in tables:
        return None

    def resolved(row):
        cells = {name: cell for name, cell in row.items() if name not in without}
        if "Dispatch_Row" in row:
            cells |= resolved(tables["dispatches"][int(cells.pop("Dispatch_Row"))])
        for kind in ["Call", "Range"]:
            if number := cells.pop(f"{kind}_Row", ""):
                cells[kind] = resolved(tables[kind.lower() + "s"][int(number)])
        return cells

    def order(row):
        return int(row["Start_Timestamp"]), row["PID"], row.get("End_Timestamp"), row.get("Name")

    kinds = ["kernels", "copies", "calls", "ranges"]
    return {kind: sorted(map(resolved, tables[kind]), key=order) for kind in kinds}
