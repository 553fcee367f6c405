# This block shows what kept workgroups from being placed.
id: 6
alias: spi
title: Workgroup Manager (SPI)
units: [SPI]
tables:
  - id: 1
    title: Workgroup manager utilizations
    rows:
      - dispatcher.pipe_occupancy
      - gpu.utilization
      - dispatcher.pipe_utilization
      - dispatcher.pipe_wave_utilization
      - dispatcher.utilization
      - engine.utilization
      - {metric: cu.utilization, name: SIMD Utilization, except: [nvidia]}
      - dispatcher.workgroups
      - dispatcher.waves
      - dispatcher.vgpr_setup
      - dispatcher.sgpr_setup
  - id: 2
    title: Workgroup Manager - Resource Allocation
    rows:
      - dispatcher.unplaced_share
      - dispatcher.pipe_unplaced_share
      - dispatcher.pipe_full_share
      - dispatcher.resource_stall_share
      - dispatcher.scratch_stall_share
      - dispatcher.wave_slot_limited
      - dispatcher.vgpr_limited
      - dispatcher.sgpr_limited
      - dispatcher.lds_limited
      - dispatcher.barrier_limited
      - dispatcher.workgroup_limited
      - dispatcher.wave_limited
