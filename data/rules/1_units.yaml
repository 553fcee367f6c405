# The parts of a GPU that can limit a kernel. docs/verdicts.md describes the fields.

terms:
  # Counted cycles include starting and stopping the counters. A kernel cannot have had more cycles
  # than the highest clock gives it, so its shares of the cycles are at least this much higher.
  cycles.overhead: first(max(1, gpu.clock / $clock_mhz), 1)
  cus.busy: min(100, cu.utilization * cycles.overhead)
  waves.waiting: wave.dependency_wait_share + wave.issue_wait_share
  # An Infinity Cache can serve the L2 faster than memory. Where its rate is unknown, so is this.
  memory.top_rate: >-
    if(first($infinity_cache_gbps_per_channel, 0) > 0, peak.infinity_cache_bandwidth,
    peak.memory_bandwidth)

# Loads are set against attainable roofs, and floors against data-sheet peaks, which no kernel passes.
units:
  - name: memory
    label: memory
    metric: memory.bandwidth
    load: 100 * memory.bandwidth / roof.memory_bandwidth
    floor: 100 * memory.bandwidth / memory.top_rate
    detail: "{memory.bandwidth}[ of {roof.memory_bandwidth}]"
  - name: l2
    label: L2 cache
    metric: l2.bandwidth
    load: 100 * l2.bandwidth / roof.l2_bandwidth
    floor: 100 * l2.bandwidth / peak.l2_bandwidth
    detail: "{l2.bandwidth}[, {l2.hit_rate} hits]"
  # Its bandwidth is a rate of lookups, and a scattered access can make several in one cycle.
  - name: l1
    label: L1 cache
    metric: l1.bandwidth
    load: min(100, l1.bandwidth_share)
    floor: min(100, l1.bandwidth_share / 4)
    detail: "{l1.hit_rate} hits"
  - name: lds
    label: LDS
    metric: lds.utilization
    load: lds.utilization * cycles.overhead
    floor: lds.utilization
    detail: >-
      useful {load.lds * (1 - lds.conflict_share / 100):%},
      conflicts {load.lds * lds.conflict_share / 100:%}
  - name: vector
    label: vector ALU
    metric: vector.utilization
    load: vector.utilization * cycles.overhead
    floor: vector.utilization
    detail: "{vector.active_lanes:whole} of {$wave_size} lanes active"
  - name: matrix
    label: matrix cores
    metric: matrix.utilization
    load: matrix.utilization * cycles.overhead
    floor: matrix.utilization
    detail: "{if(matrix.utilization > 0, matrix.flops_rate, 0 / 0):GFLOP/s}"

essentials: [cu.utilization, wave.dependency_wait_share, wave.issue_wait_share, lds.conflict_share]

facts:
  Waves: >-
    {max(0, first(wave.executing_share, 100 - waves.waiting)):%} executing, {wave.issue_wait_share}
    waiting to issue, {wave.dependency_wait_share} waiting on data or barriers
  Launch: >-
    [{launch.workgroups:workgroup} of {launch.workgroup_size}][, CUs {cus.busy:%} busy][,
    {wave.per_active_cu:whole} of {$max_waves_per_cu} waves per CU][,
    {if(launch.scratch_bytes > 0, launch.scratch_bytes, 0 / 0):bytes} of scratch]
