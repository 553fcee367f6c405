# This block shows how evenly the channels of the L2 are used.
id: 18
alias: l2_per_channel
role: l2_channels
title: L2 Cache (per Channel)
units: [TCC]
tables:
  - id: 1
    title: Aggregate Stats (All channels)
    only: [cdna]
    rows:
      - l2.hit_rate
      # rocprof-compute lacks the rows from here on.
      - l2.channel_imbalance
      - memory.channel_imbalance
  - id: 2
    title: L2 Cache Hit Rate
    per_channel: true
    rows:
      - channel.hit_rate
  - id: 3
    title: L2 Requests
    per_channel: true
    rows:
      - channel.requests
  - id: 4
    title: L2 Requests by Kind
    per_channel: true
    rows:
      - channel.reads
      - channel.writes
      - channel.atomics
  - id: 5
    title: L2-Fabric Requests
    per_channel: true
    rows:
      - channel.fabric_reads
      - channel.fabric_writes
      - channel.fabric_atomics
  - id: 6
    title: L2-Fabric Read Latency
    per_channel: true
    rows:
      - channel.fabric_read_latency
  - id: 7
    title: L2-Fabric Write and Atomic Latency
    per_channel: true
    rows:
      - channel.fabric_write_latency
  - id: 8
    title: L2-Fabric Atomic Latency
    per_channel: true
    rows:
      - channel.fabric_atomic_latency
  - id: 9
    title: L2-Fabric Read Stall
    per_channel: true
    rows:
      - channel.pcie_read_stall_cycles
      - channel.link_read_stall_cycles
      - channel.dram_read_stall_cycles
  - id: 10
    title: L2-Fabric Write and Atomic Stall
    per_channel: true
    rows:
      - channel.pcie_write_stall_cycles
      - channel.link_write_stall_cycles
      - channel.dram_write_stall_cycles
      - channel.write_limit_cycles
  - id: 12
    title: L2-Fabric 128B Read Requests
    per_channel: true
    rows:
      - {metric: channel.fabric_reads_128b, name: L2-Fabric}
