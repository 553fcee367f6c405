# This block shows the use of the LDS, or shared memory, and its bank conflicts.
id: 12
alias: lds
title: {amd: Local Data Share (LDS), nvidia: Shared Memory}
units: [SQ, LDS]
tables:
  - id: 1
    title: {amd: LDS Speed-of-Light, nvidia: Shared Memory Speed-of-Light}
    rows:
      - {metric: lds.utilization, name: Utilization}
      - lds.issue_share
      - lds.bandwidth_share
      - lds.conflict_share
      # rocprof-compute lacks the rows from here on.
      - lds.conflict_time_share
  - id: 2
    title: {amd: LDS Statistics, nvidia: Shared Memory Statistics}
    rows:
      - lds.instructions
      - lds.load_instructions
      - lds.store_instructions
      - lds.atomic_instructions
      - lds.load_bandwidth
      - lds.store_bandwidth
      - lds.atomic_bandwidth
      - {metric: lds.bandwidth, name: Theoretical Bandwidth}
      - lds.latency
      - {metric: lds.conflicts_per_access, name: Bank Conflicts/Access}
      - lds.active_cycles
      - lds.atomic_return_cycles
      - lds.conflict_cycles
      - lds.address_conflict_cycles
      - lds.unaligned_cycles
      - lds.violations
      - lds.command_full_cycles
      - lds.data_full_cycles
      # rocprof-compute lacks the rows from here on.
      - lds.bytes
