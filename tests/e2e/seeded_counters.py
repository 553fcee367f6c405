"""Writes a synthetic workload of one dispatch, whose every counter is a seeded random number.

The counters have plausible sizes and no part exceeds its whole, so no term of a formula hides
behind a zero or a negative result. tests/data/rocprof-compute has that program's figures for these
workloads, and any change to the numbers here makes those figures stale.
"""

import random
from fnmatch import fnmatchcase

from support import REPOSITORY
from synthetic import MI300X, complete_rows, dispatch, write_sysinfo, write_table

SEED = 1
NANOSECONDS = 1_000_000
COUNTERS = (REPOSITORY / "tests/data/instinct_counters.txt").read_text().split()
# Each of these is counted in a pass of its own, as SQ_ACCUM_PREV_HIRES.
LEVELS = [
    "SQ_LEVEL_WAVES",
    "SQ_IFETCH_LEVEL",
    "SQ_INST_LEVEL_LDS",
    "SQ_INST_LEVEL_SMEM",
    "SQ_INST_LEVEL_VMEM",
    "SQC_DCACHE_INFLIGHT_LEVEL",
]

ANY_GPU = MI300X | {
    "version": 3,
    "ip_blocks": "SQ|LDS|SQC|TA|TD|TCP|TCC|SPI|CPC|CPF",
    "compute_partition": "SPX",
    "lds_banks_per_cu": 32,
    "pipes_per_gpu": 4,
    "workgroup_max_size": 1024,
}
ONE_DIE = {"num_xcd": 1, "se_per_gpu": 8, "total_l2_chan": 32, "num_hbm_channels": 32}
GPUS = {
    "gfx908": ONE_DIE
    | {"gpu_model": "MI100", "cu_per_gpu": 120, "sqc_per_gpu": 64, "max_waves_per_cu": 40}
    | {"max_sclk": 1502, "max_mclk": 1200},
    "gfx90a": ONE_DIE
    | {"gpu_model": "MI210", "cu_per_gpu": 104, "sqc_per_gpu": 56}
    | {"max_sclk": 1700, "max_mclk": 1600},
    "gfx940": {"gpu_model": "MI300A_A0", "cu_per_gpu": 228, "sqc_per_gpu": 120}
    | {"num_xcd": 6, "se_per_gpu": 24, "total_l2_chan": 96},
    "gfx941": {"gpu_model": "MI300X_A0"},
    "gfx942": {"gpu_model": "MI300X_A1"},
    "gfx950": {"gpu_model": "MI350", "cu_per_gpu": 256, "sqc_per_gpu": 128}
    | {"max_sclk": 2200, "max_mclk": 1900},
}

# A block has one instance for each of these, or else one for each CU.
INSTANCES = {
    "GRBM_*": "num_xcd",
    "CP[CF]_*": "num_xcd",
    "SPI_*": "se_per_gpu",
    "SQ_BUSY_CYCLES": "se_per_gpu",
    "SQC_*": "sqc_per_gpu",
    "TCC_*": "total_l2_chan",
}

# One instance counts about this many events in a cycle. The first pattern that fits is taken.
RATES = {
    "SQ_LEVEL_WAVES": 20,
    "*_LEVEL*": 40,
    "*_LATENCY": 40,
    "SQ_THREAD_CYCLES_VALU": 20,
    "SQ_WAVE_CYCLES": 5,
    "SQ_WAIT_*": 1.5,
    "SQ_INSTS": 1.5,
    "SQ_ACTIVE_INST_ANY": 1.5,
    "GRBM_COUNT": 1,
    "GRBM_GUI_ACTIVE": 0.8,
    "TCP_GATE_EN1": 0.8,
    "SQ_BUSY_*": 0.6,
    "*_REQUEST": 0.6,
    "SQ_INSTS_VALU": 0.6,
    "SQ_INSTS_VMEM": 0.2,
    "SQ_ACTIVE_INST_VALU": 0.5,
    "SQ_LDS_IDX_ACTIVE": 0.5,
    "SQC_?CACHE_REQ": 0.5,
    "TCC_REQ": 0.5,
    "TCC_EA0_??REQ": 0.4,
    "TCP_GATE_EN2": 0.5,
    "TCP_TOTAL_*ACCESSES": 0.7,
    "TA_TOTAL_WAVEFRONTS": 0.3,
    "TD_LOAD_WAVEFRONT": 0.4,
    "SQ_INSTS_VALU_*": 0.01,
    "SPI_CS?_WAVE": 3e-4,
    "SPI_CS?_NUM_THREADGROUPS": 1e-4,
    "SQ_WAVES*": 4e-5,
    "*": 0.1,
}


def first_match(table, name, otherwise=None):
    return next((table[pattern] for pattern in table if fnmatchcase(name, pattern)), otherwise)


def write_seeded_workload(folder, arch):
    gpu = ANY_GPU | GPUS[arch] | {"gpu_arch": arch}
    cycles = gpu["max_sclk"] * NANOSECONDS / 1000

    def draw(name, label, instances):
        # Seeding by label keeps each number as it is when another counter is added.
        spread = random.Random(f"{SEED} {arch} {label}").uniform(0.9, 1.1)
        return round(spread * first_match(RATES, name) * cycles * instances)

    def total(name):
        return draw(name, name, gpu[first_match(INSTANCES, name, "cu_per_gpu")])

    counters = {}
    for name in COUNTERS:
        spelt = name.replace("_EA0_", "_EA_") if arch == "gfx90a" else name
        if name.startswith("TCC_"):
            labels = [f"{spelt}[{channel}]" for channel in range(gpu["total_l2_chan"])]
            channels = {label: draw(name, label, 1) for label in labels}
            counters |= channels | {f"{spelt}_sum": sum(channels.values())}
        else:
            counters[f"{name}_sum" if name.startswith("T") else name] = total(name)

    # Matrix instructions of no counted type would be TF32, whose operations only Ridge estimates.
    types = ["I8", "F8", "F16", "BF16", "F32", "F64"] + (["F6F4"] if arch == "gfx950" else [])
    counters["SQ_INSTS_MFMA"] = sum(counters[f"SQ_INSTS_VALU_MFMA_{kind}"] for kind in types)

    def write_pass(file, **columns):
        launch = {"LDS_Per_Workgroup": 4096, "Scratch_Per_Workitem": 48, "Accum_VGPR": 8}
        launched = dispatch("synthetic", NANOSECONDS, **launch, **columns)
        write_table(folder / f"{file}.csv", complete_rows([launched]))

    write_sysinfo(folder, **gpu, cur_sclk=gpu["max_sclk"], cur_mclk=gpu["max_mclk"])
    write_pass("pmc_perf", **counters)
    beside_levels = {name: counters[name] for name in counters if name.startswith(("SQ", "GRBM"))}
    for level in LEVELS:
        write_pass(level, **beside_levels, SQ_ACCUM_PREV_HIRES=total(level))
    return folder
