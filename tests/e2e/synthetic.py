"""Writes small synthetic workloads in rocprof-compute's layouts."""

import csv
import gzip

MI300X = {
    "command": "./app",
    "memory_partition": "NPS1",
    "gpu_model": "MI300X_A1",
    "gpu_arch": "gfx942",
    "cu_per_gpu": 304,
    "simd_per_cu": 4,
    "se_per_gpu": 32,
    "wave_size": 64,
    "max_waves_per_cu": 32,
    "max_sclk": 2100,
    "max_mclk": 1300,
    "total_l2_chan": 128,
    "sqc_per_gpu": 160,
    "num_xcd": 8,
    "num_hbm_channels": 128,
}

LAUNCH = {
    "GPU_ID": 0,
    "Grid_Size": 1048576,
    "Workgroup_Size": 256,
    "LDS_Per_Workgroup": 0,
    "Scratch_Per_Workitem": 0,
    "Arch_VGPR": 16,
    "Accum_VGPR": 0,
    "SGPR": 32,
}
IDENTITY = ["Dispatch_ID", "Kernel_Name", *LAUNCH, "Start_Timestamp", "End_Timestamp"]


def dispatch(name="kernel", ns=100_000, **columns):
    """One dispatch. `columns` are counters, or replace what LAUNCH says, or give a Dispatch_ID."""
    return {"Kernel_Name": name, "ns": ns, **columns}


def complete_rows(dispatches, start=10**15):
    rows = []
    for number, given in enumerate(dispatches):
        row = {"Dispatch_ID": number, **LAUNCH, **given, "Start_Timestamp": start}
        row["End_Timestamp"] = start + round(row.pop("ns"))
        start = max(start, row["End_Timestamp"]) + 5000
        rows.append(row)
    return rows


def write_table(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "wt", newline="") as file:
        columns = list(dict.fromkeys(name for row in rows for name in row))
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def long_rows(dispatches, start=10**15):
    """A row for each dispatch and counter."""
    return [
        {**{c: row[c] for c in IDENTITY}, "Counter_Name": name, "Counter_Value": float(count)}
        for row in complete_rows(dispatches, start)
        for name, count in row.items()
        if name not in IDENTITY
    ]


def write_sysinfo(folder, **sysinfo):
    write_table(folder / "sysinfo.csv", [{**MI300X, **sysinfo}])


def write_workload(folder, dispatches, **sysinfo):
    """The wide layout, on an MI300X unless `sysinfo` says otherwise."""
    write_sysinfo(folder, **sysinfo)
    write_table(folder / "pmc_perf.csv", complete_rows(dispatches))
    return folder


def write_passes(folder, passes, suffix=".csv", **sysinfo):
    """The layout with one long file for each pass, which is a list of dispatches."""
    write_sysinfo(folder, **sysinfo)
    for number, dispatches in enumerate(passes):
        rows = long_rows(dispatches, start=(number + 1) * 10**15)
        write_table(folder / f"results_pmc_perf_{number}{suffix}", rows)
    return folder
