# These rules name a kernel's limit. The first whose condition holds is the verdict.

terms:
  units.known: units.unmeasured == 0 and units.unsupported <= 1 + first($matrix_on_vector_alu, 0)
  # No unit can work during the launch. Its cost is only a typical one, and dividing by a small rest
  # would make a limit of a unit that is mostly idle, so at most a third of the time is set aside.
  launch.working: max(200 / 3, launch.rest)
  units.pressure: 100 * units.busiest / launch.working
  # A unit near saturation is the limit whatever the unmeasured ones do.
  units.clear: units.pressure >= 60 and (units.known or units.pressure >= 85)
  units.idle: units.known and units.pressure < 60 and first(cus.filled, cus.busy) >= 60
  # Saturated matrix cores keep the LDS as busy with their operands, and easing it gains nothing.
  lds.feeds_matrix: >-
    first(load.lds == units.busiest and load.matrix >= max(85, load.lds - 5), 0)

rules:
  - name: too_short
    limit: too_short
    when: launch.share >= 80
    title: Too short to judge
    summary: too short to judge
    evidence: >-
      It takes {gpu.duration}, and hardly any kernel takes less than {$empty_launch_ns:ns}. Counts
      and bytes still hold.

  - name: memory
    limit: memory
    when: units.clear and load.memory == units.busiest
    title: Limited by memory bandwidth
    summary: memory, {memory.bandwidth}
    evidence:
      amd: >-
        It moves {memory.bandwidth} between the L2 and memory, {load.memory:%} of the memory's
        roof.[ The Infinity Cache, which can move {if(memory.partly_cached,
        peak.infinity_cache_bandwidth, 0 / 0):GB/s}, probably serves part of it.]
      nvidia: >-
        It moves {memory.bandwidth} between the L2 and memory, {load.memory:%} of the memory's roof.

  - name: l2_requests
    limit: cache
    when: units.clear and load.l2 == units.busiest and first(load.l2 > l2.bandwidth_load, 1)
    title: Limited by the L2's rate of requests
    summary: L2 requests, {load.l2:%}
    evidence: >-
      The L2 is taking requests and stores for {load.l2:%} of the time[, and moves
      {l2.bandwidth}].

  - name: l2
    limit: cache
    when: units.clear and load.l2 == units.busiest
    title: Limited by L2 bandwidth
    summary: L2 cache, {l2.bandwidth}
    evidence: It draws {l2.bandwidth} from the L2, {load.l2:%} of that cache's roof.

  - name: l1
    limit: cache
    when: units.clear and load.l1 == units.busiest
    title: Limited by L1 lookups
    summary: L1 cache, {load.l1:%}
    evidence: Its loads and stores take {load.l1:%} of what the L1 caches can serve.

  - name: lds_conflicts
    limit: lds
    when: units.clear and load.lds == units.busiest and lds.conflict_share >= 25
    title:
      amd: Limited by LDS bank conflicts
      nvidia: Limited by shared memory bank conflicts
    summary:
      amd: LDS conflicts, {load.lds:%}
      nvidia: shared memory conflicts, {load.lds:%}
    evidence:
      amd: >-
        The LDS is busy for {lds.busy:%} of the kernel's time, and {lds.conflict_share} of that is
        conflicts.
      nvidia: >-
        Shared memory is busy for {lds.busy:%} of the kernel's time, and {lds.conflict_share} of
        that is conflicts.[ With the L1 and shuffles, its data path is {if(load.lds >= lds.busy +
        0.5, load.lds, 0 / 0):%} busy.]

  - name: lds
    limit: lds
    when: units.clear and load.lds == units.busiest and lds.feeds_matrix == 0
    title:
      amd: Limited by LDS bandwidth
      nvidia: Limited by shared memory bandwidth
    summary:
      amd: LDS, {load.lds:%}
      nvidia: shared memory, {load.lds:%}
    evidence:
      amd: The LDS is busy for {load.lds:%} of the kernel's time.
      nvidia: Shared memory is busy for {load.lds:%} of the kernel's time.

  - name: matrix
    limit: matrix
    when: units.clear and (load.matrix == units.busiest or lds.feeds_matrix)
    title:
      amd: Limited by the matrix cores
      nvidia: Limited by the tensor cores
    summary:
      amd: matrix cores, {load.matrix:%}
      nvidia: tensor cores, {load.matrix:%}
    evidence:
      amd: The matrix cores are busy for {load.matrix:%} of the kernel's time.
      nvidia: The tensor cores are busy for {load.matrix:%} of the kernel's time.

  - name: vector
    limit: vector
    when: units.clear and load.vector == units.busiest
    title: Limited by the vector ALU
    summary: vector ALU, {load.vector:%}
    evidence: >-
      The vector ALUs are busy for {vector.busy:%} of the kernel's time[, and instructions take
      {issue.busy:%} of the issue slots].

  - name: memory_at_least
    limit: memory
    when: 100 * memory.least_load / launch.working >= 85
    title: Limited by memory bandwidth
    summary: memory, at least {memory.least_rate:GB/s}
    evidence: >-
      It moves at least {memory.least_rate:GB/s} between the L2 and memory, {memory.least_load:%} of
      the memory's roof.

  - name: underfilled
    limit: underfilled
    when: cus.filled < 60
    title: Does not fill the GPU
    summary:
      amd: underfilled, {cus.filled:%} of CUs
      nvidia: underfilled, {cus.filled:%} of SMs
    evidence:
      amd: On average only {cus.filled:%} of the {$compute_units} CUs hold a wave.
      nvidia: On average only {cus.filled:%} of the {$compute_units} SMs hold a warp.

  - name: latency
    limit: latency
    when: units.idle and waves.waiting > 50
    title: Limited by latency
    summary: latency
    evidence:
      amd: >-
        No unit is more than {units.busiest:%} busy, and waves wait for {waves.waiting:%} of their
        time.
      nvidia: >-
        No unit is more than {units.busiest:%} busy, and warps wait for {waves.waiting:%} of their
        time.

  # Where every kind of instruction counts toward a unit, idle issue slots leave no other cause.
  - name: instruction_latency
    limit: latency
    when: units.idle and issue.busy < 60
    title: Limited by the latency of instructions
    summary: latency of instructions
    evidence:
      amd: >-
        Only {issue.busy:%} of the issue slots are used, though waves seldom wait for data. Each
        instruction waits for the one before it.
      nvidia: >-
        Only {issue.busy:%} of the issue slots are used, though warps seldom wait for data. Each
        instruction waits for the one before it.

  - name: no_unit_stands_out
    limit: undecided
    when: units.idle and waves.waiting <= 50
    title: Undecided
    evidence:
      amd: >-
        No unit is more than {units.busiest:%} busy, yet waves seldom wait. Scalar or branch
        instructions may be the limit; see -b 10 and -b 11.
      nvidia: >-
        No unit is more than {units.busiest:%} busy, yet warps seldom wait. See -b 10 and -b 11 for
        its instructions.

  - name: undecided
    limit: undecided
    when: 1
    title: Undecided
    evidence: Too little was measured to name a limit.

doubts:
  - under: [memory, l2_requests, l2, l1, lds_conflicts, lds, matrix, vector]
    when: units.busiest < 80
    confidence: medium
    because: this unit is the busiest, but is not saturated
  - under: [memory, l2_requests, l2, l1, lds_conflicts, lds, matrix, vector]
    when: units.second > units.busiest - 10 and units.busiest >= 80
    confidence: medium
    because: another unit is nearly as busy
  - under: [memory, l2_requests, l2, l1, lds_conflicts, lds, matrix, vector]
    when: units.second > units.busiest - 10 and units.busiest < 80
    confidence: low
    because: a second unit is about as busy
  - under: [memory, memory_at_least]
    when: >-
      memory.partly_cached or first(memory.least_load > 100
      or memory.least_rate * gpu.duration <= 1048576 * $infinity_cache_mib, 0)
    confidence: low
    because:
      amd: the counters cannot tell the Infinity Cache from memory
      nvidia: the counters cannot tell the last cache from memory
  - when: kernel.short
    confidence: medium
    because: the kernel is so short that its start and end distort the figures
  - under: [l1, lds_conflicts, lds]
    when: min(path.l1_part, 1 - path.l1_part) > 1 / 3
    confidence: medium
    because:
      amd: the L1 and the LDS both load their one data path
      nvidia: the L1 and shared memory both load their one data path
  - under: [latency, instruction_latency]
    when: units.busiest >= 30 and units.busiest < 50
    confidence: medium
    because: one unit is busy enough to share the blame
  - under: [latency, instruction_latency]
    when: units.busiest >= 50
    confidence: low
    because: the busiest unit may be the true limit
  - under: [latency, instruction_latency]
    when: units.unsupported > 0
    confidence: low
    because: a unit that this chip cannot count may be the true limit
  - under: [underfilled]
    when: cus.filled >= 40
    confidence: medium
    because: a good part of the GPU is in use all the same
  - when: units.unmeasured + units.unsupported > 0
    confidence: medium
    because: "{units.unmeasured + units.unsupported:unit} could not be measured"
  - when: cycles.overhead > 1.05
    confidence: medium
    because: its cycles were corrected for collection overhead
  - when: passes.disagreement > 1.25
    confidence: low
    because: it ran differently from one pass of counters to the next
  - when: launches.unevenness > 2
    confidence: low
    because: its dispatches differ widely in time (--group-by shape may separate them)
