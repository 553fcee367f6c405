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
  # Where the ports into and out of the L2 are counted apart, the busier one is its load.
  l2.bandwidth_load: >-
    first(l2.return_utilization * cycles.overhead, 100 * l2.bandwidth / roof.l2_bandwidth)
  l2.request_load: l2.request_utilization * cycles.overhead
  lds.busy: lds.utilization * cycles.overhead
  # Where the L1 and the LDS have one data path, its whole load goes to the one that uses it more.
  path.busy: l1.path_utilization * cycles.overhead
  path.l1_part: l1.data_utilization / l1.path_utilization

# Loads are set against attainable roofs, and floors against data-sheet peaks, which no kernel
# passes.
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
    load: max(l2.bandwidth_load, first(l2.request_load, 0))
    floor: first(l2.return_utilization, 100 * l2.bandwidth / peak.l2_bandwidth)
    detail: >-
      {l2.bandwidth}[, {l2.hit_rate} hits][, requests
      {if(l2.request_load > max(10, l2.bandwidth_load), l2.request_load, 0 / 0):%}]
  # Its bandwidth is a rate of lookups, and a scattered access can make several in one cycle.
  - name: l1
    label: L1 cache
    metric: l1.bandwidth
    load: first(path.busy * if(path.l1_part >= 0.5, 1, path.l1_part), min(100, l1.bandwidth_share))
    floor: min(100, l1.bandwidth_share / 4)
    detail: "{l1.hit_rate} hits"
  - name: lds
    label: LDS
    metric: lds.utilization
    load: if(first(path.l1_part, 1) < 0.5, first(path.busy, 0), lds.busy)
    floor: lds.utilization
    detail: >-
      [useful {lds.busy * (1 - lds.conflict_share / 100):%},
      conflicts {lds.busy * lds.conflict_share / 100:%}][, L1, shuffles and more
      {if(load.lds >= lds.busy + 1, load.lds - lds.busy, 0 / 0):%}]
  # Where one scheduler issues every kind of instruction, a mix fills its slots before any pipe.
  - name: vector
    label: vector ALU
    metric: vector.utilization
    load: max(vector.utilization, first(cu.issue_utilization, 0)) * cycles.overhead
    floor: vector.utilization
    detail: "{vector.active_lanes:whole} of {$wave_size} lanes active"
  - name: matrix
    label: matrix cores
    metric: matrix.utilization
    load: matrix.utilization * cycles.overhead
    floor: matrix.utilization
    detail: "{if(matrix.flops_rate > 0, matrix.flops_rate, 0 / 0):GFLOP/s}"

essentials:
  - cu.utilization
  - wave.dependency_wait_share
  - wave.issue_wait_share
  - lds.conflict_share
  - l2.request_utilization
  - l2.return_utilization
  - l1.path_utilization

facts:
  Waves: >-
    {max(0, first(wave.executing_share, 100 - waves.waiting)):%} executing, {wave.issue_wait_share}
    waiting to issue, {wave.dependency_wait_share} waiting on data or barriers
  Launch: >-
    [{launch.workgroups:workgroup} of {launch.workgroup_size}][, CUs {cus.busy:%} busy][,
    {wave.per_active_cu:whole} of {$max_waves_per_cu} waves per CU][,
    {if(launch.scratch_bytes > 0, launch.scratch_bytes, 0 / 0):bytes} of scratch]
