# This block shows the traffic and stalls of the L1 data caches.
id: 16
alias: vl1d
title: {amd: Vector L1 Data Cache, nvidia: L1 Data Cache}
units: [TCP]
tables:
  - id: 1
    title: {amd: vL1D Speed-of-Light, nvidia: L1 Speed-of-Light}
    rows:
      - {metric: l1.hit_rate, name: Hit rate}
      - l1.bandwidth_share
      - l1.utilization
      - l1.lane_merging
      # rocprof-compute lacks the rows from here on.
      - l1.lookups_per_instruction
      - l1.l2_requests_per_instruction
      - l1.sector_use
      - l1.data_utilization
      - l1.path_utilization
  - id: 2
    title: vL1D cache stall metrics
    rows:
      - l1.l2_data_stall_share
      - l1.l2_request_stall_share
      - l1.address_stall_share
      - l1.data_stall_share
      - l1.latency_queue_stall_share
      - l1.request_queue_stall_share
      - l1.read_return_stall_share
      - l1.read_tag_stall_share
      - l1.write_tag_stall_share
      - l1.atomic_tag_stall_share
  - id: 3
    title: {amd: vL1D cache access metrics, nvidia: L1 cache access metrics}
    rows:
      - l1.accesses
      - l1.reads
      - l1.writes
      - l1.atomics
      - {metric: l1.bandwidth, name: Lookup Rate}
      - {metric: l1.hit_rate, name: Cache Hit Rate}
      - l1.lookups
      - l1.hits
      - l1.invalidations
      - l1.l2_bandwidth
      - l1.bank0_lookups
      - l1.bank1_lookups
      - l1.bank2_lookups
      - l1.bank3_lookups
      - l1.l2_reads
      - l1.l2_writes
      - l1.l2_atomics
      - l1.latency
      - l1.l2_read_latency
      - l1.l2_write_latency
      # rocprof-compute lacks the rows from here on.
      - {metric: l1.bytes, name: Lookup Bytes}
      - l1.l2_bytes
      - vmem.requested_bytes
      - vmem.scratch_bytes
  - id: 4
    title: L1D - L2 Transactions
    rows:
      - l1.l2_nc_reads
      - l1.l2_uc_reads
      - l1.l2_cc_reads
      - l1.l2_rw_reads
      - l1.l2_rw_writes
      - l1.l2_nc_writes
      - l1.l2_uc_writes
      - l1.l2_cc_writes
      - l1.l2_nc_atomics
      - l1.l2_uc_atomics
      - l1.l2_cc_atomics
      - l1.l2_rw_atomics
  - id: 5
    title: L1 Unified Translation Cache (UTCL1)
    rows:
      - tlb.requests
      - tlb.in_flight
      - tlb.hit_rate
      - tlb.hits
      - tlb.misses
      - tlb.pending_misses
      - tlb.permission_misses
  - id: 6
    title: L1D Addr Translation Stalls
    rows:
      - tlb.full_stall_cycles
      - tlb.miss_stall_cycles
      - tlb.serialization_stall_cycles
      - tlb.thrashing_stall_cycles
      - tlb.latency_queue_stall_cycles
      - tlb.residency_stall_cycles
      - tlb.next_level_stall_cycles
  - id: 7
    title: GL1 Cache
    rows:
      - gl1.utilization
      - gl1.hit_rate
      - gl1.requests
      - gl1.reads
      - gl1.writes
      - gl1.l2_read_bytes
      - gl1.l2_write_bytes
      - gl1.l2_read_latency
      - gl1.l2_write_latency
