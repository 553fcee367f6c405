# This block shows the units that take addresses to the vector L1 and data back from it.
id: 15
alias: tatd
title: Address Processing Unit and Data Return Path (TA/TD)
units: [TA, TD]
tables:
  - id: 1
    title: Busy and stall metrics
    rows:
      - address.utilization
      - address.l1_stall_share
      - address.data_stall_share
      - address.return_stall_share
      - address.address_full_cycles
      - address.command_full_cycles
      - address.data_full_cycles
  - id: 2
    title: Instruction counts
    rows:
      - address.instructions
      - vmem.global_instructions
      - vmem.global_reads
      - vmem.global_reads_to_lds
      - vmem.global_writes
      - vmem.global_atomics
      - vmem.buffer_instructions
      - vmem.buffer_reads
      - vmem.buffer_reads_to_lds
      - vmem.buffer_writes
      - vmem.buffer_atomics
  - id: 3
    title: Buffer instruction cycles
    rows:
      - address.buffer_cycles
      - address.buffer_coalesced_read_cycles
      - address.buffer_coalesced_write_cycles
  - id: 4
    title: Vector L1 data-return path or Texture Data (TD)
    rows:
      - return.utilization
      - return.l1_stall_share
      - {metric: return.dispatcher_stall_share, only: [cdna]}
      - return.coalescable_instructions
      - return.reads
      - return.writes
      - return.atomics
      - return.write_acknowledgements
