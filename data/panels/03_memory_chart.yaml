# ROCm Optiq finds these rows by their names.
id: 3
alias: memchart
role: memory_chart
title: Memory Chart
tables:
  - id: 1
    title: Memory Chart
    only: [cdna]
    rows:
      - {metric: wave.per_active_cu, name: Wavefront Occupancy}
      - wave.lifetime
      - scalar.instructions
      - smem.instructions
      - {metric: vector.issued_instructions, name: VALU}
      - {metric: matrix.instructions, only: [cdna]}
      - {metric: vmem.issued_instructions, name: VMEM}
      - {metric: lds.instructions, name: LDS}
      - gds.instructions
      - {metric: branch.instructions, name: BR}
      - cu.active
      - gpu.compute_units
      - {metric: launch.vgprs, name: VGPR}
      - {metric: launch.sgprs, name: SGPR}
      - launch.lds_bytes
      - launch.scratch_bytes
      - {metric: dispatcher.waves, name: Wavefronts}
      - {metric: dispatcher.workgroups, name: Workgroups}
      - {metric: lds.instructions, name: LDS Req}
      - {metric: lds.utilization, name: LDS Util}
      - lds.latency
      - {metric: l1.reads, name: VL1 Rd}
      - {metric: l1.writes, name: VL1 Wr}
      - {metric: l1.atomics, name: VL1 Atomic}
      - {metric: l1.hit_rate, name: VL1 Hit}
      - {metric: l1.latency, name: VL1 Lat, only: [cdna]}
      - {metric: l1.lane_merging, name: VL1 Coalesce}
      - {metric: l1.l2_request_stall_share, name: VL1 Stall}
      - {metric: l1.l2_reads, name: VL1_L2 Rd}
      - {metric: l1.l2_writes, name: VL1_L2 Wr}
      - {metric: l1.l2_atomics, name: VL1_L2 Atomic}
      - {metric: scache.requests, name: sL1D Rd}
      - {metric: scache.hit_rate, name: sL1D Hit}
      - {metric: scache.latency, name: sL1D Lat}
      - {metric: scache.l2_reads, name: sL1D_L2 Rd}
      - {metric: scache.l2_writes, name: sL1D_L2 Wr}
      - {metric: scache.l2_atomics, name: sL1D_L2 Atomic}
      - {metric: icache.requests, name: IL1 Fetch}
      - {metric: icache.hit_rate, name: IL1 Hit}
      - {metric: icache.latency, name: IL1 Lat}
      - {metric: icache.l2_requests, name: IL1_L2 Rd}
      - {metric: l2.reads, name: L2 Rd}
      - {metric: l2.writes, name: L2 Wr}
      - {metric: l2.atomics, name: L2 Atomic}
      - {metric: l2.hit_rate, name: L2 Hit}
      - {metric: l1.l2_read_latency, name: L2 Rd Lat, only: [cdna]}
      - {metric: l1.l2_write_latency, name: L2 Wr Lat, only: [cdna]}
      - {metric: memory.reads, name: Fabric_L2 Rd}
      - {metric: memory.writes, name: Fabric_L2 Wr}
      - {metric: memory.atomics, name: Fabric_L2 Atomic}
      - {metric: memory.read_latency, name: Fabric Rd Lat}
      - {metric: memory.write_latency, name: Fabric Wr Lat}
      - {metric: memory.atomic_latency, name: Fabric Atomic Lat}
      - {metric: memory.dram_reads, name: HBM Rd}
      - {metric: memory.dram_writes, name: HBM Wr}
  - id: 1
    title: Memory Chart
    only: [nvidia]
    rows:
      - launch.vgprs
      - launch.lds_bytes
      - launch.scratch_bytes
      - vmem.issued_instructions
      - lds.instructions
      - branch.instructions
      - cu.active
      - gpu.compute_units
      - wave.per_active_cu
      - wave.lifetime
      - lds.utilization
      - l1.reads
      - l1.writes
      - l1.atomics
      - l1.hit_rate
      - l1.l2_reads
      - l1.l2_writes
      - l1.l2_atomics
      - l2.hit_rate
      - memory.dram_reads
      - memory.dram_writes
