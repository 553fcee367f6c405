# This block shows the traffic of the instruction cache.
id: 13
alias: ins_cache
title: Instruction Cache
units: [SQC]
tables:
  - id: 1
    title: L1I Speed-of-Light
    rows:
      - icache.bandwidth_share
      - {metric: icache.hit_rate, name: Cache Hit Rate}
      - icache.l2_bandwidth_share
  - id: 2
    title: L1I cache accesses
    only: [cdna]
    rows:
      - icache.requests
      - icache.hits
      - icache.misses
      - icache.pending_misses
      - {metric: icache.hit_rate, name: Cache Hit Rate}
      - {metric: icache.latency, name: Instruction Fetch Latency}
  - id: 3
    title: L1I <-> L2 interface
    rows:
      - icache.l2_bandwidth
