# This file defines the parts of a GPU that can limit a kernel, and how busy each is.
# docs/reference/rules.md describes the fields.

terms:
  # Counted cycles include starting and stopping the counters. A kernel cannot have had more cycles
  # than the highest clock gives it, so its shares of the cycles are at least this much higher.
  cycles.overhead: first(max(1, gpu.clock / max($clock_mhz, first($boost_mhz, 0))), 1)
  # This factor leaves a table's share out of a sentence where the screen has a corrected one.
  cycles.as_counted: if(cycles.overhead < 1.005, 1, 0 / 0)
  cus.busy: min(100, cu.utilization * cycles.overhead)
  # Even a kernel that does nothing takes this part of the time.
  launch.share: min(100, 100 * $empty_launch_ns / gpu.duration)
  launch.rest: 100 - first(launch.share, 0)
  # Overhead takes microseconds. In a long kernel, excess cycles mean a wrong clock or topology.
  kernel.short: gpu.duration < 20000 or (cycles.overhead > 1.5 and gpu.duration < 1000000)
  cus.workgroups_each: launch.workgroups / $compute_units
  # On Radeon the waves of one workgroup spread over a pair of CUs.
  cus.reached: >-
    cus.workgroups_each
    * first(min($cus_per_wgp, ceil(occupancy.workgroup_waves / $simds_per_cu)), 1)
  # A short kernel's idle CUs cannot be told from the overhead of counting, but its grid tells.
  cus.filled: >-
    if(kernel.short, min(100, first(100 * cus.reached, 100 * wave.count / $compute_units)),
    cus.busy)
  clock.low: if(gpu.clock < 0.9 * $clock_mhz and kernel.short == 0, gpu.clock, 0 / 0)
  # Two instructions may issue at once, but no ALU is busy for longer than its CU.
  vector.busy: min(first(cus.busy, 100), vector.utilization * cycles.overhead)
  issue.busy: min(100, cu.issue_utilization * cycles.overhead)
  # The three shares of a wave's life may come from different passes, and add up to over 100%.
  waves.scale: >-
    100 / max(100, first(wave.executing_share, 0) + first(wave.dependency_wait_share, 0)
    + first(wave.issue_wait_share, 0))
  waves.awaiting_data: wave.dependency_wait_share * waves.scale
  waves.awaiting_issue: wave.issue_wait_share * waves.scale
  waves.waiting: waves.awaiting_data + waves.awaiting_issue
  # Waves and cycles may come from different passes too.
  waves.resident: min(wave.per_active_cu, first(occupancy.waves, $max_waves_per_cu))
  # An Infinity Cache may hold all that a dispatch moves, and then serves it faster than memory can.
  memory.fits_cache: first(memory.bytes <= 1048576 * $infinity_cache_mib, 0)
  memory.top_rate: if(memory.fits_cache, peak.infinity_cache_bandwidth, peak.memory_bandwidth)
  # A kernel that writes about as much as it reads is streaming, and short waves reread nothing.
  memory.may_reread: l2.bytes > 65536 * wave.count and memory.read_bytes > 4 * memory.write_bytes
  memory.partly_cached: >-
    first($infinity_cache_mib > 0, 0)
    and first(memory.fits_cache or memory.peak_share > if(first(memory.may_reread, 0), 85, 100), 0)
  memory.peak_share: 100 * memory.bandwidth / peak.memory_bandwidth
  # Where the traffic is not known exactly, what was counted of it may already fill the memory.
  memory.least_rate: if(first(memory.bandwidth >= 0, 0), 0 / 0, memory.least_bandwidth)
  memory.least_load: 100 * memory.least_rate / roof.memory_bandwidth
  # Where the ports into and out of the L2 are counted apart, the busier one is its load.
  l2.bandwidth_load: >-
    first(l2.return_utilization * cycles.overhead, 100 * l2.bandwidth / roof.l2_bandwidth)
  # The L2 is also busy while a kernel is launched and counted, which swamps a short one's requests.
  # Those carry at least a quarter of a line each, so its bytes say how many can be its own.
  l2.own_requests: first(if(kernel.short, 4 * 100 * l2.bandwidth / roof.l2_bandwidth, 100), 100)
  l2.request_busy: min(min(100, l2.own_requests), l2.request_utilization * cycles.overhead)
  # Where the ports are not counted apart, requests tell more than bytes only if some are stores or
  # atomics.
  l2.request_load: >-
    if(first(l2.return_utilization >= 0, l2.reads < 0.9 * l2.requests, 1), l2.request_busy, 0)
  lds.busy: min(100, lds.utilization * cycles.overhead)
  # Where the L1 and the LDS have one data path, its whole load goes to the one that uses it more.
  path.busy: min(100, l1.path_utilization * cycles.overhead)
  path.l1_part: l1.data_utilization / l1.path_utilization

# Loads are set against attainable roofs, and floors against data-sheet peaks, which no kernel
# passes.
units:
  - name: memory
    label: memory
    metric: memory.bandwidth
    load: 100 * memory.bandwidth / roof.memory_bandwidth
    floor: 100 * memory.bandwidth / memory.top_rate
    detail:
      amd: >-
        {memory.bandwidth}[ of {roof.memory_bandwidth}][; its {if(memory.fits_cache and load.memory
        >= 10, memory.bytes, 0 / 0):bytes} fit the Infinity Cache]
      rdna: >-
        [{memory.bandwidth}][at least {memory.least_rate:GB/s}][ of {roof.memory_bandwidth + 0 *
        first(memory.bandwidth, memory.least_rate):GB/s}][; its {if(memory.fits_cache and
        load.memory >= 10, memory.bytes, 0 / 0):bytes} fit the Infinity Cache]
      nvidia: "{memory.bandwidth}[ of {roof.memory_bandwidth}]"
  - name: l2
    label: L2 cache
    metric: l2.bandwidth
    load: first(max(l2.bandwidth_load, first(l2.request_load, 0)), l2.request_busy)
    floor: first(l2.return_utilization, 100 * l2.bandwidth / peak.l2_bandwidth)
    detail:
      amd, nvidia: >-
        {l2.bandwidth}[, {l2.hit_rate} hits][, requests
        {if(l2.request_load > max(10, l2.bandwidth_load), l2.request_load, 0 / 0):%}]
      rdna: "{l2.hit_rate} hits[, {l2.bandwidth}]"
  # Its bandwidth is a rate of lookups, and a scattered access can make several in one cycle.
  - name: l1
    label: L1 cache
    metric: l1.bandwidth
    load: first(path.busy * if(path.l1_part >= 0.5, 1, path.l1_part), min(100, l1.bandwidth_share))
    floor: min(100, l1.bandwidth_share / 4)
    detail: "{l1.hit_rate} hits"
  - name: lds
    label: {amd: LDS, nvidia: shared memory}
    metric: lds.utilization
    load: if(first(path.l1_part, 1) < 0.5, first(path.busy, 0), lds.busy)
    floor: lds.utilization
    detail: >-
      [useful {lds.busy * (1 - lds.conflict_share / 100):%},
      conflicts {lds.busy * lds.conflict_share / 100:%}][, L1, shuffles and more
      {if(load.lds >= lds.busy + 1, load.lds - lds.busy, 0 / 0):%}][,
      {if(first(load.lds, -1) < 0, lds.conflict_cycles, 0 / 0):cycle} of conflicts][ in
      {if(first(load.lds, -1) < 0, lds.instructions + 0 * lds.conflict_cycles, 0 / 0):instruction}]
  # Where one scheduler issues every kind of instruction, a mix fills its slots before any pipe.
  - name: vector
    label: vector ALU
    metric: vector.utilization
    load: max(vector.busy, first(issue.busy, 0))
    floor: vector.utilization
    detail: >-
      [issue slots {if(issue.busy > vector.busy, issue.busy, 0 / 0):%}][,
      {vector.active_lanes:whole} of {$wave_size} lanes active]
  - name: matrix
    label: {amd: matrix cores, nvidia: tensor cores}
    metric: matrix.utilization
    load: min(100, matrix.utilization * cycles.overhead)
    floor: matrix.utilization
    detail:
      amd, nvidia: "{if(matrix.counted_flops_rate > 0, matrix.counted_flops_rate, 0 / 0):GFLOP/s}"
      rdna: matrix instructions run on the vector ALU

essentials:
  - cu.utilization
  - wave.dependency_wait_share
  - wave.issue_wait_share
  - lds.conflict_share
  - l2.request_utilization
  - l2.return_utilization
  - l1.path_utilization

facts:
  - label: {amd: Waves, nvidia: Warps}
    text: >-
      {max(0, first(wave.executing_share * waves.scale, 100 - waves.waiting)):%} executing,
      {waves.awaiting_issue:%} waiting to issue, {waves.awaiting_data:%} waiting on data or barriers
  - label: Launch
    text:
      amd: >-
        [{launch.workgroups:workgroup} of {launch.workgroup_size}][, CUs {first(cus.filled,
        cus.busy):%} busy][, {waves.resident:whole} of {$max_waves_per_cu} waves per CU][,
        {if(launch.scratch_bytes > 0, launch.scratch_bytes, 0 / 0):bytes} of scratch][, clock
        {clock.low:MHz}]
      nvidia: >-
        [{launch.workgroups:block} of {launch.workgroup_size}][, SMs {first(cus.filled, cus.busy):%}
        busy][, {waves.resident:whole} of {$max_waves_per_cu} warps per SM][,
        {if(launch.scratch_bytes > 0, launch.scratch_bytes, 0 / 0):bytes} of local memory][, clock
        {clock.low:MHz}]
