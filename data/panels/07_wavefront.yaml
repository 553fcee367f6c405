# This block shows how many waves ran, where their time went, and how many would fit.
id: 7
alias: wavefront
title: {amd: Wavefront, nvidia: Warp}
units: [SQ]
tables:
  - id: 1
    title: {amd: Wavefront Launch Stats, nvidia: Warp Launch Stats}
    rows:
      - launch.grid_size
      - launch.workgroup_size
      - {metric: dispatcher.waves, name: Total Wavefronts}
      - wave.saved
      - wave.restored
      - launch.vgprs
      - launch.agprs
      - launch.sgprs
      - launch.lds_bytes
      - launch.scratch_bytes
      # rocprof-compute lacks the rows from here on.
      - launch.workgroups
      - wave.count
  - id: 2
    title: {amd: Wavefront Runtime Stats, nvidia: Warp Runtime Stats}
    rows:
      - gpu.duration
      - gpu.cycles
      - wave.instructions
      - wave.cycles
      - wave.dependency_wait_cycles
      - wave.issue_wait_cycles
      - wave.executing_cycles
      - wave.occupancy
      # rocprof-compute lacks the rows from here on.
      - wave.occupancy_share
      - wave.per_active_cu
      - wave.executing_share
      - wave.issue_wait_share
      - wave.dependency_wait_share
      - gpu.clock
      - wave.memory_wait_share
      - wave.lds_wait_share
      - wave.barrier_wait_share
  - id: 3
    title: Occupancy Calculator
    rows:
      - occupancy.workgroup_waves
      - occupancy.registers
      - occupancy.workgroups_by_registers
      - occupancy.workgroups_by_lds
      - occupancy.workgroups_by_slots
      - occupancy.workgroups
      - occupancy.waves
      - occupancy.next_registers
      - occupancy.next_lds_bytes
