# This block shows the traffic of the scalar data cache.
id: 14
alias: sl1d
title: Scalar L1 Data Cache
units: [SQC]
tables:
  - id: 1
    title: Scalar L1D Speed-of-Light
    rows:
      - scache.bandwidth_share
      - {metric: scache.hit_rate, name: Cache Hit Rate}
      - scache.l2_bandwidth_share
  - id: 2
    title: Scalar L1D cache accesses
    rows:
      - scache.requests
      - scache.hits
      - scache.misses
      - {metric: scache.pending_misses, name: Misses- Duplicated}
      - {metric: scache.hit_rate, name: Cache Hit Rate}
      - scache.reads
      - scache.atomics
      - scache.reads_4b
      - scache.reads_8b
      - scache.reads_16b
      - scache.reads_32b
      - scache.reads_64b
  - id: 3
    title: Scalar L1D Cache - L2 Interface
    rows:
      - scache.l2_bandwidth
      - scache.l2_reads
      - scache.l2_writes
      - scache.l2_atomics
      - scache.l2_stall_cycles
