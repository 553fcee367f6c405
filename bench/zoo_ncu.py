"""The quantities in which Ridge is held against Nsight Compute, and that tool's names for them."""

ELAPSED = "avg.pct_of_peak_sustained_elapsed"

# Ridge's key: the metrics of ncu whose sum it should equal.
COUNTS = {
    "wave.count": ["sm__warps_launched.sum"],
    "vmem.instructions": ["l1tex__t_requests_pipe_lsu.sum"],
    "lds.instructions": ["smsp__sass_inst_executed_op_shared.sum"],
    "branch.instructions": ["smsp__sass_inst_executed_op_branch.sum"],
    "vector.fp32_flops": [
        f"smsp__sass_thread_inst_executed_op_{op}_pred_on.sum"
        for op in ("fadd", "fmul", "ffma", "ffma")
    ],
    "vector.fp64_flops": [
        f"smsp__sass_thread_inst_executed_op_{op}_pred_on.sum"
        for op in ("dadd", "dmul", "dfma", "dfma")
    ],
    "matrix.fp16_flops": ["sm__ops_path_tensor_src_fp16.sum"],
    "vmem.requested_bytes": ["smsp__sass_data_bytes_mem_global.sum"],
    "l1.bytes": ["l1tex__t_bytes.sum"],
    "l2.requests": ["lts__t_requests_srcunit_tex.sum"],
    "memory.read_bytes": ["dram__bytes_read.sum"],
    "memory.write_bytes": ["dram__bytes_write.sum"],
}

# Ridge's key: ncu's own derivation of it, and the factor from that to Ridge's unit.
RATES = {
    "gpu.duration": ("gpu__time_duration.sum", 1),
    "memory.bandwidth": ("dram__bytes.sum.per_second", 1e-9),
    "l2.bandwidth": ("lts__t_sectors_srcunit_tex.sum.per_second", 32e-9),
    "l1.bandwidth": ("l1tex__t_bytes.sum.per_second", 1e-9),
    "l2.hit_rate": ("lts__t_sector_hit_rate.pct", 1),
    "l1.hit_rate": ("l1tex__t_sector_hit_rate.pct", 1),
    "cu.utilization": (f"sm__cycles_active.{ELAPSED}", 1),
    "wave.occupancy_share": (f"sm__warps_active.{ELAPSED}", 1),
    "cu.issue_utilization": (f"sm__issue_active.{ELAPSED}", 1),
    "vector.fma_utilization": (f"sm__pipe_fma_cycles_active.{ELAPSED}", 1),
    "vector.logic_utilization": (f"sm__pipe_alu_cycles_active.{ELAPSED}", 1),
    "vector.fp64_utilization": (f"sm__pipe_fp64_cycles_active.{ELAPSED}", 1),
    "vector.special_utilization": (f"sm__inst_executed_pipe_xu.{ELAPSED}", 1),
    "vector.active_lanes": ("smsp__thread_inst_executed_per_inst_executed.ratio", 1),
    "matrix.utilization": (
        f"sm__pipe_tensor_op_hmma_type_hmma_hgmma_qgmma_cycles_active.{ELAPSED}",
        1,
    ),
    "l1.path_utilization": (f"l1tex__data_pipe_lsu_wavefronts.{ELAPSED}", 1),
}

METRICS = sorted(
    {*(name for names in COUNTS.values() for name in names), *(name for name, _ in RATES.values())}
)
