id: 7
alias: wavefront
title: Wavefront
units: [SQ]
tables:
  - id: 1
    title: Wavefront Launch Stats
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
      # Ridge's own rows
      - launch.workgroups
      - wave.count
  - id: 2
    title: Wavefront Runtime Stats
    rows:
      - gpu.duration
      - gpu.cycles
      - wave.instructions
      - wave.cycles
      - wave.dependency_wait_cycles
      - wave.issue_wait_cycles
      - wave.executing_cycles
      - wave.occupancy
      # Ridge's own rows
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
