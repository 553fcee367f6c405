# These steps change how a kernel uses the LDS, which is NVIDIA's shared memory, and its barriers.
for: authors

terms:
  # These are fractions of the kernel's time.
  lds.conflict_time: first(lds.busy * lds.conflicts / 100, waits.lds * lds.conflicts)
  lds.useful_time: lds.busy / 100 - lds.conflict_time
  # This is the fraction of the waves' time that conflicts take, their own or others' at a barrier.
  lds.conflict_wait: lds.conflicts * (code.lds_time + code.barrier_time) / 100
  # A tree has several rounds, and a barrier for about every two of its accesses. A listing also
  # counts the accesses that no lane makes. Rounds that are dense with multiply-adds are the steps
  # of a product or a stencil.
  lds.has_rounds: first(code.barriers >= 3 * listing.waves, 0)
  lds.is_tree: >-
    lds.has_rounds and first(matrix.by_hand, 0) == 0
    and first(if(code.traced_waves > 0, 0 / 0, code.barriers > 0.4 * lds.instructions),
    code.barriers > 0.3 * code.lds_accesses and code.lds_accesses > 0, 0)
  # No padding parts the lanes that update one address.
  lds.by_atomics: first(code.lds_atomic_time > max(10, 0.5 * code.lds_time), 0)
  # Larger tiles gain little once the arithmetic takes about as long as the reads that feed it.
  lds.reused_enough: first(arithmetic.time > 70 * lds.useful_time, 0)
  # Larger tiles leave the arithmetic and a quarter of the rest, so each round gains less.
  lds.tile_left: tiles.arithmetic + 0.25 * (1 - tiles.arithmetic)
  lds.narrow_part: code.narrow_lds_time / code.lds_time

rules:
  - name: lds.bank_conflicts
    when: >-
      lds.by_atomics == 0 and first(lds.conflicts >= 0.05 and lds.conflict_time >= 0.01,
      lds.conflict_cycles > 0.5 * lds.instructions)
    where: [code.conflicts, code.lds_time]
    remedy:
      amd: Pad or swizzle the LDS tiles, so that neighbouring lanes meet different banks.
      nvidia: >-
        Pad or swizzle the tiles in shared memory, so that neighbouring lanes meet different banks.
    in_triton: Change the blocks' shapes or drop a tl.trans, so that Triton picks another layout.
    evidence: >-
      [Accesses take {1 / (1 - lds.conflicts)} times their ideal cycles.][Each access loses
      {if(first(lds.conflicts, 0), 0 / 0, lds.conflict_cycles / lds.instructions):cycle} to
      conflicts.]
    leaves:
      lds: 1 - 100 * lds.conflict_time / load.lds
      # A listing may have followed no wave that used the LDS.
      waiting: >-
        1 - if(first(code.lds_time > 0, 0), lds.conflict_wait,
        lds.conflict_time * 100 / first(cus.filled, 100))
    # With few waves, a conflict holds up its wave for longer than it holds up the LDS.
    saves: >-
      max(lds.utilization * lds.conflict_share / 100 * busy_cu.factor,
      first(100 * lds.conflict_wait, 0))
    relieves: [lds]
    check: >-
      [lds.conflict_share falls from {lds.conflict_share}][lds.conflict_cycles falls from
      {if(first(lds.conflict_share, 0), 0 / 0, lds.conflict_cycles):whole}]

  - name: lds.atomics
    when: lds.by_atomics
    where: [code.lds_atomic_time]
    remedy:
      amd: >-
        Let fewer lanes update one address: keep a copy of the LDS counters for each wave or lane,
        or combine the values in registers first.
      nvidia: >-
        Let fewer lanes update one address: keep a copy of the shared counters for each warp or
        lane, or combine the values in registers first.
    in_triton: Reduce the block with tl.sum or tl.histogram first.
    evidence: >-
      Atomics there take {code.lds_atomic_time:%} of the time[, and accesses take {1 / (1 -
      lds.conflicts)} times their ideal cycles].
    leaves:
      lds: first(1 - 90 * lds.conflict_time / load.lds, 0.5)
      waiting: 1 - max(first(lds.conflict_time, 0), 0.7 * code.lds_atomic_time / 100)
    saves: 100
    relieves: [lds, vector]
    check: lds.active_cycles falls[ from {lds.active_cycles}]

  - name: lds.narrow_access
    when: >-
      lds.reused_enough and lds.narrow_part >= 0.5 and lds.busy >= 50
      and load.lds >= 0.9 * units.busiest
    where: [code.narrow_lds_time]
    remedy:
      amd: >-
        Read 16 bytes at a time from the LDS: store the tile so that the values of one work-item lie
        side by side, and load it as float4.
      nvidia: >-
        Read 16 bytes at a time from shared memory: store the tile so that the values of one thread
        lie side by side, and load it as float4.
    in_triton: Make the last axis of the block the one that the loop reads along.
    evidence: Reads of single words take {code.narrow_lds_time:%} of the time.
    # The new layout replaces the conflicts of those reads too.
    leaves:
      lds: 1 - 0.6 * lds.narrow_part
      waiting: 1 - 0.6 * lds.narrow_part
    relieves: [lds, vector, l1]
    keeps: arithmetic.time
    check: lds.instructions falls from {lds.instructions:whole}

  - name: lds.traffic
    when: >-
      lds.useful_time >= 0.4 and load.lds >= 0.9 * units.busiest and load.matrix < 1
      and lds.is_tree + lds.by_atomics + lds.reused_enough == 0
    where: [code.lds_cycles, code.lds_time]
    remedy:
      amd: >-
        Give each work-item a larger tile of results in registers, to reuse what it reads from LDS.
      nvidia: >-
        Give each thread a larger tile of results in registers, to reuse what it reads from shared
        memory.
    in_triton: Use larger blocks for the same num_warps, so that each thread reuses more.
    evidence:
      amd: >-
        The LDS is {load.lds:%} busy[, and serves {lds.bytes / vector.flops} bytes for each FLOP].
      nvidia: >-
        Shared memory is {load.lds:%} busy[, and serves {lds.bytes / vector.flops} bytes for each
        FLOP].
    leaves: {lds: lds.tile_left, l1: 0.5, l2: 0.5, vector: 0.7, waiting: lds.tile_left}
    relieves: [lds, vector, l1, l2, memory]
    keeps: tiles.least_time
    check: lds.active_cycles falls from {lds.active_cycles}

  - name: latency.barriers
    when: lds.is_tree and waits.barriers >= 0.05 and matrix.used == 0
    where: [code.barrier_time]
    remedy:
      amd: >-
        Wait at fewer barriers: combine the lanes of a wave with __shfl_down, and use the LDS only
        between waves.
      nvidia: >-
        Wait at fewer barriers: combine the lanes of a warp with __shfl_down_sync, and use shared
        memory only between warps.
    in_triton: Use fewer num_warps, so that reductions stay within a warp.
    evidence: &barrier_waits
      amd: >-
        Waves spend {100 * waits.barriers:%} of their time at barriers[, and pass {code.barriers /
        listing.waves:whole} each].
      nvidia: >-
        Warps spend {100 * waits.barriers:%} of their time at barriers[, and pass {code.barriers /
        listing.waves:whole} each].
    leaves:
      lds: 0.6
      # Shuffles spare the tree's bookkeeping, and none of the arithmetic.
      vector: min(1, 0.6 + first(arithmetic.time / load.vector, 0))
      # The waves still wait for the shuffles, and at one or two barriers.
      waiting: >-
        max(0.5, 1 - waits.barriers - waits.lds) * unless.conflicts * unless.integer_division
        * unless.divergence * unless.strides
    saves: 100
    relieves: [lds, vector, l1, l2, memory]
    # A tree that lies in global memory takes its stores with it.
    keeps: >-
      100 * if(first(lds.instructions, 1) > 0, memory.bandwidth, memory.read_bandwidth)
      / memory.top_rate
    check: wave.dependency_wait_share falls[ from {waves.awaiting_data:%}]

  - name: latency.uneven_waves
    when: waits.barriers >= 0.15 and lds.is_tree + matrix.used == 0
    where: [code.barrier_time]
    remedy:
      amd: Remove the barriers that guard nothing, and even out the waves' work between the others.
      nvidia: >-
        Remove the barriers that guard nothing, and even out the warps' work between the others.
    in_triton: Use fewer num_warps, so that fewer wait for each other.
    evidence: *barrier_waits
    # As far as the others wait for memory, so do the waves at a barrier.
    leaves:
      waiting: >-
        1 - 0.5 * waits.barriers * (1 - first(waits.memory, 0) / max(0.01, 1 - waits.barriers))
    saves: 100
    relieves: [lds, vector, l1]
    check: wave.dependency_wait_share falls[ from {waves.awaiting_data:%}]

  - name: latency.fences
    when: code.fence_stalls >= 10
    where: [code.fence_stalls]
    remedy: Let one thread of each block issue the fence, after a barrier, or narrow its scope.
    evidence: Memory fences hold it up for {code.fence_stalls:%} of the time.
    leaves: {waiting: 1 - 0.8 * code.fence_stalls / 100}
    saves: 100
    check: the stall reason membar falls in -b 21
