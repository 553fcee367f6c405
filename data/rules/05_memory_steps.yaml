# These steps change how a kernel uses global memory and its caches.
for: authors

terms:
  # Waste spread over all CUs is a larger share of the time of those that are busy.
  busy_cu.factor: cycles.overhead * 100 / first(cus.busy, 100)
  # These are the waves whose instructions the listing counts.
  listing.waves: if(first(code.traced_waves, 0) > 0, code.traced_waves, wave.count)
  # Bytes use little of their sectors, but a few sectors cost the caches no more than contiguous
  # floats do. They are a fault only if memory is full.
  access.wide: access.lane_bytes >= 3 or l1.lookups_per_instruction > 6.5
  access.wasteful: >-
    access.needed <= 0.6 and max(load.memory, max(load.l2, load.l1)) * busy_cu.factor >= 10
    and (access.wide or load.memory >= 70)
  # A lane that takes a small record field by field touches few lines, and uses all their bytes.
  access.in_pieces: >-
    first(access.wasteful and l1.lookups_per_instruction <= 17 and access.lane_bytes < 12
    and access.l1_cycles < 0.45 * l1.lookups_per_instruction and matrix.used == 0
    and vmem.requested_bytes > 0.8 * memory.bytes and vmem.requested_bytes < 1.5 * memory.bytes, 0)
  access.strided: >-
    (first(access.scattered, 0) or first(access.wasteful, 0))
    and access.mostly_atomic + access.in_pieces == 0
  # The L1 takes a cycle for each line that an access touches, however few sectors it needs of it.
  access.l1_cycles: l1.data_utilization / 100 * gpu.cycles * $compute_units / access.instructions
  access.l1_needed: >-
    min(access.needed, first(if(matrix.used, 1, max(1.2, access.lane_bytes / 4) / access.l1_cycles),
    1))
  # Waves at a barrier wait for the others' accesses, and so do waves that find the queues full.
  # Counters give that wait other names, but only the accesses can cause it if the caches are the
  # limit and the LDS is idle.
  access.wait_part: >-
    if(first(top.cache >= 60 and lds.busy < 1, 0), 1,
    first(min(1, waits.memory / (1 - first(waits.barriers, 0))), 1))
  # An access waits for each of its lines. Widely scattered ones also wait longer for each, for
  # translation and for memory's pages.
  access.wait_left: min(access.l1_needed, access.needed * min(1, 2 * access.needed))
  # A kernel with a few loads for each store probably passes over its input several times. Scattered
  # accesses evict it between the passes. Coalesced ones read about as much as they store.
  access.passes: first(code.loads > 2.5 * code.stores and code.loads < 10 * code.stores, 0)
  access.memory_left: >-
    min(memory.useful_part, first(if(access.passes,
    2 * code.stores / (code.loads + code.stores) * vmem.requested_bytes / memory.bytes, 1), 1))
  # Coalescing leaves the number of waves, each of which lives for a trip to memory, about 800 ns.
  access.least_wait: >-
    max(first(800 * wave.count / ($compute_units * $max_waves_per_cu) / gpu.duration, 0),
    first(load.memory * access.memory_left / gain.usual_load, 0))
  # Atomics that pass by the L1 are bulk reductions of tiles, which the workgroup has summed
  # already.
  access.by_lanes: first(l1.bytes > 0.5 * $sector_bytes * l2.atomics, 1)
  access.atomic_part: l2.atomics / (l2.atomics + l1.l2_reads + l1.l2_writes)
  access.atomic: >-
    access.by_lanes and (first(code.atomic_time >= 25, 0)
    or first(access.atomic_part > 0.25 and l2.atomics > 0.9 * wave.count, 0))
  # Scattered atomics cannot be coalesced, but the loads and stores beside them can.
  access.mostly_atomic: >-
    access.atomic and (first(access.atomic_part > 0.5, 0) or first(code.atomic_time > 50, 0))
  # Atomics on one address all queue at one channel.
  access.contended: first(l2.channel_imbalance >= 2, 0) or first(code.atomic_time >= 40, 0)
  # A short kernel may have too few atomics for their queue to matter. An H100 serves one address
  # every 3.5 cycles, and other chips are assumed to match.
  access.queue_time: >-
    first(if(kernel.short, min(1, 3500 * l2.atomics / $clock_mhz / gpu.duration
    * 100 / launch.rest), 1), 1)
  # Atomics that come faster than that go to a table, such as a histogram's. Each workgroup must
  # still add its own copy of it, which takes about 32 requests.
  access.table_left: >-
    first(min(0.5, 32 * launch.workgroups / l2.atomics) * (gpu.cycles < 3 * l2.atomics), 0)
  # AMD counts no bytes of lanes, so the caches' bytes stand in for them.
  access.lane_bytes: >-
    first(code.loaded_bytes / code.loads,
    vmem.requested_bytes / access.instructions / vector.active_lanes,
    cache.bytes / access.instructions / $wave_size)
  # A verdict needs these counters anyway, which saves a pass on AMD.
  access.instructions: l1.lookups / l1.lookups_per_instruction
  access.per_wave: access.instructions / wave.count
  access.few: first(access.per_wave <= 8, 0)
  # Waves that load a few values, and of which most store nothing, are parts of a reduction.
  access.reduces: >-
    first(code.loads > code.stores and code.loads <= 4 * listing.waves
    and code.stores < 0.5 * listing.waves, 0)
  # Short waves still stream if they share a little on the way, as a norm does the sum of its row.
  access.light_on_lds: >-
    first(load.lds < load.memory and lds.conflict_time < 0.05 and lds.is_tree == 0, 0)
  # A kernel that only streams has nothing but its width to change. If it loops in few waves, it
  # needs more loads in flight than wider ones would give.
  access.streams: >-
    access.reduces == 0 and if(access.few, load.lds < 1 or access.light_on_lds,
    load.lds < 1 and first(code.stores > 0.3 * code.loads and cache.bytes < 1.5 * memory.bytes
    and waves.resident > 0.4 * $max_waves_per_cu, 0))
  access.narrow: >-
    access.strided + access.atomic == 0 and (access.in_pieces
    or first((waits.memory >= 0.25 or access.per_wave > 100)
    and (access.lane_bytes < 3 or (access.lane_bytes < 6 and access.streams)), 0))
  # Wider accesses leave the arithmetic, and spread the other instructions over more elements.
  access.vector_left: >-
    max(if(access.few, 0.35, 0.6), first(min(1, 0.3 + 1.5 * arithmetic.time / load.vector), 0))
  # A request stores at least a sector, unless the wave has too few lanes to fill one.
  access.stored_bytes: l2.writes * min(32, 4 * first(vector.active_lanes, $wave_size))
  # Stores that fit the L2 may stay there without having been repeated.
  access.rewrites: >-
    first(l2.writes > 16 * wave.count and access.stored_bytes > 4 * memory.write_bytes
    + 1024 * $l2_kib and l2.writes > 0.2 * l2.requests and scratch.used == 0, 0)
  # Bulk copies to the LDS draw on the L2 and pass by the L1.
  cache.bytes: max(l1.bytes, first(l2.bytes, 0))
  cache.l1_is_busier: first(load.l1 > load.l2, 0)
  cache.rereads: first(cache.bytes * access.needed > 3 * memory.bytes and access.per_wave > 6, 0)
  # Lanes that load only a byte or two crowd the caches more by that than by a few rereads.
  cache.crowded: >-
    first(cache.rereads and max(load.l1, load.l2) * busy_cu.factor >= 30 and matrix.used == 0
    and first(access.lane_bytes >= 3 or cache.bytes > 8 * memory.bytes, 1), 0)
  # Tiles also spare memory the rereads that the L2 missed and the waste of strides. A kernel that
  # streams contiguous data has neither.
  tiles.least_time: >-
    max(first(arithmetic.time, 0), first(100 * memory.bandwidth / memory.top_rate
    * (memory.read_bytes <= 4 * memory.write_bytes and access.strided == 0), 0))
  # Tiles leave the arithmetic, which hand-written kernels run at a little over half of its peak.
  tiles.arithmetic: min(1, first(arithmetic.time, 0) / 55)
  # Where the L1 and the LDS have one data path, a tile only moves the L1's hits to the other, and
  # spares about a third of their cycles.
  tiles.hits_left: first(0.25 + 0.4 * l1.hit_rate / 100 + 0 * path.busy, 0.35)
  # A first tile gains what coalescing would where it cures strides, and each lane already has
  # several results to share its operands among.
  tiles.left: >-
    max(tiles.arithmetic,
    if(first(access.strided and code.stores >= 4 * listing.waves, 0), access.l1_needed,
    tiles.hits_left))
  # Waves wait for memory, and nothing is wrong with the accesses themselves.
  loads.too_few: >-
    gain.known and matrix.used == 0 and first(cus.filled >= 60, 1) and first(launch.share < 20, 1)
    and access.strided + access.atomic + access.narrow + scratch.used == 0
  loads.awaited: waits.memory >= 0.3 and first(units.pressure < 80, 1)
  # A workgroup that stores several values finishes a result of its own, such as a row's. Only one
  # that leaves a partial sum can take over the elements of others.
  loads.partial_sums: first(code.stores * occupancy.workgroup_waves < 1.5 * listing.waves, 1)
  # A reduction that takes several elements and still has a whole tree is better rid of the tree.
  loads.one_each: >-
    first(access.reduces and loads.partial_sums and load.memory < 80
    and (code.loads < 1.5 * listing.waves or code.barriers < 5 * listing.waves), 0)
  # A stack that only a rare path uses costs nothing.
  scratch.part: >-
    first(vmem.scratch_bytes / cache.bytes, code.scratch_time / 100, 0.3 * (launch.scratch_bytes >
    0))
  scratch.used: first(scratch.part > 0.05, 0)
  # Waves at a barrier wait for the others' spills too.
  scratch.left: 1 - max(scratch.part, first(code.scratch_time / (100 - code.barrier_time), 0))
  # Every store to scratch reaches the L2, while other accesses often end in the L1.
  scratch.left_below_l1: scratch.left * scratch.left

rules:
  - name: memory.strided_access
    when: access.strided
    where: [code.wasted_sectors, code.memory_time]
    remedy:
      amd: >-
        Coalesce the accesses: let neighbouring lanes touch neighbouring addresses, or transpose
        through LDS.
      nvidia: >-
        Coalesce the accesses: let neighbouring lanes touch neighbouring addresses, or transpose
        through shared memory.
    in_triton: >-
      Coalesce the accesses: let the last axis of the block run along the tensor's stride of 1.
    evidence: >-
      [The lanes use {l1.sector_use} of the bytes that they touch.][Each memory instruction makes
      {if(first(l1.sector_use, 0), 0 / 0, l1.l2_requests_per_instruction)} requests of the L2;
      contiguous ones need at most {access.contiguous_requests}.]
    leaves:
      memory: access.memory_left
      # One request takes all the sectors of a line.
      l2: if(first(l2.request_load > l2.bandwidth_load, 0), access.l1_needed, access.needed)
      l1: access.l1_needed
      lds: if(lds.busy < 0.5 * load.lds, access.needed, 1)
      waiting: >-
        max(access.least_wait, 1 - 0.97 * access.wait_part * (1 - access.wait_left))
        * unless.start_bound
    saves: 100
    relieves: [memory, l2, l1]
    keeps: memory.needed_time
    check: >-
      l1.l2_requests_per_instruction falls from {l1.l2_requests_per_instruction}[, or l1.sector_use
      rises from {l1.sector_use}]

  - name: memory.atomics
    when: access.atomic and (access.contended or first(units.pressure >= 30, 0))
    where: [code.atomic_time]
    remedy:
      amd: Reduce within each wave or in LDS first, and issue one atomic per workgroup.
      nvidia: Reduce within each warp or in shared memory first, and issue one atomic per block.
    in_triton: Reduce the block with tl.sum first, and issue one tl.atomic_add per program.
    evidence: >-
      [{100 * access.atomic_part:%} of its requests to the L2 are atomics][, and one part of the L2
      gets {if(l2.channel_imbalance >= 2, l2.channel_imbalance + 0 * access.atomic_part, 0 / 0)}
      times its share][Atomics take {if(first(access.atomic_part, -1) < 0, code.atomic_time, 0 /
      0):%} of the time].
    leaves:
      l2: 0.1
      l1: 0.2
      waiting: >-
        1 - access.queue_time
        * (1 - max(access.table_left, 1 / (6 * first(l2.channel_imbalance, 1) - 2)))
    saves: 100
    relieves: [memory, l2, l1]
    check: l2.atomics falls[ from {l2.atomics:whole}]

  - name: memory.channel_imbalance
    # No padding spreads the atomics on one address, or the rereads of one table.
    when: >-
      l2.channel_imbalance >= 2 and load.l2 * l2.channel_imbalance >= 30
      and access.atomic + access.strided + cache.crowded + kernel.short == 0
    where: [code.memory_time]
    remedy:
      amd: Spread addresses over the L2 channels, by padding strides that are large powers of two.
      nvidia: Spread addresses over the L2 slices, by padding strides that are large powers of two.
    evidence:
      amd: The busiest channel gets {l2.channel_imbalance} times the mean of the requests.
      nvidia: The busiest slice gets {l2.channel_imbalance} times the mean of the requests.
    leaves: {waiting: 1 / l2.channel_imbalance}
    saves: 100 - 100 / l2.channel_imbalance
    check: l2.channel_imbalance falls from {l2.channel_imbalance}

  - name: memory.repeated_stores
    when: access.rewrites and access.strided == 0
    where: [code.stores]
    remedy: Keep the running value in a register, and store it once after the loop.
    evidence: >-
      It makes {l2.writes:whole} requests to store, and only {memory.write_bytes} reach memory.
    leaves: {l2: 1 - l2.writes / l2.requests, l1: 0.6, waiting: 0.35}
    relieves: [memory, l2, l1, vector]
    keeps: arithmetic.time
    check: l2.writes falls from {l2.writes:whole}

  - name: memory.poor_reuse
    under: [memory]
    # Below the roof, the same counters are those of a reduction that has too few loads in flight.
    when: l2.reuse < 2 and memory.may_reread and load.memory >= 80
    where: [code.sectors_loaded, code.load_time]
    remedy:
      amd: >-
        If it reads the same data more than once, block the loops or reorder the workgroups so that
        a tile is reused while it is in cache.
      nvidia: >-
        If it reads the same data more than once, tile the loops or reorder the blocks so that a
        tile is reused while it is in cache.
    evidence:
      amd: The L2 serves only {l2.reuse} bytes for each that it fetches, in long-running waves.
      nvidia: The L2 serves only {l2.reuse} bytes for each that it fetches, in long-running warps.
    leaves: {memory: 0.25, l2: 0.4, l1: 0.5, vector: 0.5, waiting: 0.3}
    saves: 100
    # Blocked loops also compute fewer addresses.
    relieves: [memory, l2, l1, vector]
    keeps: arithmetic.time
    check: memory.read_bytes falls from {memory.read_bytes}

  - name: cache.traffic
    # A tile cures the strides of a product too.
    when: >-
      cache.crowded and load.memory < 80 and (access.strided == 0 or arithmetic.of_product)
      and access.atomic + access.rewrites + scratch.used == 0
    where: [code.sectors, code.memory_time]
    remedy:
      amd: Load each value once, into a tile in LDS or into registers, and reuse it there.
      nvidia: >-
        Load each value once, into a tile in shared memory or into registers, and reuse it there.
    in_triton: Use larger blocks, so that each loaded value serves more results.
    evidence: >-
      [The L1 looks up {if(cache.l1_is_busier, l1.bytes, 0 / 0):bytes}][The L2 serves
      {if(cache.l1_is_busier, 0 / 0, l2.bytes):bytes}][, while memory moves {memory.bytes}].
    leaves:
      l1: tiles.left
      l2: min(0.25, tiles.left)
      vector: 0.7
      waiting: tiles.left
    relieves: [memory, l2, l1, vector]
    keeps: tiles.least_time
    check: >-
      [l1.bytes falls from {if(cache.l1_is_busier, l1.bytes, 0 / 0):bytes}][l2.bytes falls from
      {if(cache.l1_is_busier, 0 / 0, l2.bytes):bytes}]

  - name: memory.narrow_access
    when: access.narrow and load.memory < 80 and launch.rest > 75 and cache.crowded == 0
    where: [code.narrow_time]
    remedy:
      amd: Load and store 16 bytes per work-item, as float4 or uint4.
      nvidia: Load and store 16 bytes per thread, as float4 or uint4.
    in_triton: >-
      Let each thread move 16 bytes: use larger blocks, and mark aligned offsets with
      tl.multiple_of.
    evidence: >-
      Its [{access.instructions:whole} ]memory instructions move about {access.lane_bytes:byte} per
      lane.
    leaves:
      l1: if(access.in_pieces, access.needed, max(0.5, access.lane_bytes / 4))
      l2: if(access.in_pieces, access.needed, 1)
      vector: access.vector_left
      # Waves that make only a few accesses become fewer, so all of their time shrinks.
      waiting: >-
        if(load.matrix >= 1, 0.7, if(access.few, 0.25, 1 - 0.75 * first(waits.memory, 0.5)))
        * unless.start_bound
    relieves: [l2, l1, lds, vector]
    check: l1.lookups_per_instruction rises[ from {l1.lookups_per_instruction}]

  - name: latency.dependencies
    when: loads.too_few and loads.awaited and access.few == 0
    where: [code.load_time]
    remedy: >-
      Keep more loads in flight: unroll the loop, and issue the loads of several rounds before using
      the first.
    in_triton: Keep more loads in flight, with a larger block or more num_stages.
    evidence:
      amd: >-
        Waves wait for memory for {100 * waits.memory:%} of their time[, though it is only
        {load.memory:%} busy].
      nvidia: >-
        Warps wait for memory for {100 * waits.memory:%} of their time[, though it is only
        {load.memory:%} busy].
    # The more waves there are, the more loads are in flight already.
    leaves:
      waiting: >-
        (1 - (0.75 - 0.3 * first(min(1, waves.resident / $max_waves_per_cu), 0.5)) * waits.memory)
        * unless.division * unless.small_workgroups * unless.crowded_caches
    # The accesses stay the same, and only the loop's own instructions become fewer.
    saves: max(waves.awaiting_data, 100 * waits.memory)
    relieves: [vector]
    keeps: arithmetic.time
    check: the time falls[, and memory.bandwidth rises from {memory.bandwidth}]

  - name: latency.short_waves
    when: loads.too_few and access.few and (loads.awaited or loads.one_each)
    where: [code.load_time]
    remedy:
      amd: Give each work-item four or more elements, and load them all before using the first.
      nvidia: Give each thread four or more elements, and load them all before using the first.
    in_triton: Give each program a larger block, for the same num_warps.
    evidence:
      amd: >-
        A wave ends after {access.per_wave:memory instruction}, and waits for memory for
        {100 * waits.memory:%} of its time.
      nvidia: >-
        A warp ends after {access.per_wave:memory instruction}, and waits for memory for
        {100 * waits.memory:%} of its time.
    # A reduction then combines its lanes once for all those elements.
    leaves:
      vector: if(loads.one_each, 0.45, 1)
      lds: if(loads.one_each, 0.45, 1)
      waiting: >-
        if(loads.one_each, 0.45 * unless.integer_division, 1 - 0.7 * waits.memory)
        * unless.conflicts * unless.divergence * unless.division * unless.start_bound
    saves: 100
    relieves: [vector, lds, l1]
    check: the time falls[, and memory.bandwidth rises from {memory.bandwidth}]

  - name: registers.spills
    when: scratch.used and first(compiler.vgpr_spills, 1) > 0
    where: [code.scratch_runs, code.scratch_time]
    remedy:
      amd: >-
        Remove the scratch use: shorten live ranges, index arrays only by constants, or relax the
        launch bounds.
      nvidia: >-
        Remove the use of local memory: shorten live ranges, index arrays only by constants, or
        relax the launch bounds.
    in_triton: Remove the spills, with smaller blocks or more num_warps.
    evidence:
      amd: >-
        Spills or a stack are in use[, with {launch.scratch_bytes} of scratch per work-item][, and
        take {code.scratch_time:%} of the time].[ The compiler counts {compiler.vgpr_spills:whole}
        VGPR spills.]
      nvidia: >-
        Spills or a stack are in use[, with {launch.scratch_bytes} of local memory per thread][, and
        make {100 * vmem.scratch_bytes / l1.bytes:%} of the L1's traffic].
    leaves: &without_scratch
      memory: scratch.left_below_l1
      l2: scratch.left_below_l1
      l1: scratch.left
      # Each access takes about two more instructions for its address.
      vector: max(0.25, 1 - 3 * first(code.scratch_runs / code.instructions, 0))
      waiting: scratch.left
    relieves: [memory, l2, l1, vector]
    keeps: arithmetic.time
    check: launch.scratch_bytes falls to 0

  - name: registers.stack
    when: scratch.used and compiler.vgpr_spills == 0
    where: [code.scratch_runs, code.scratch_time]
    remedy:
      amd: Index private arrays only by constants or move them to LDS, and inline the calls.
      nvidia: >-
        Index local arrays only by constants or move them to shared memory, and inline the calls.
    evidence:
      amd: >-
        Each work-item has {launch.scratch_bytes} of scratch. The compiler counts no VGPR spills, so
        it holds arrays or a stack.
      nvidia: >-
        Each thread has {launch.scratch_bytes} of local memory. The compiler counts no spills, so it
        holds arrays or a stack.
    leaves: *without_scratch
    relieves: [memory, l2, l1, vector]
    keeps: arithmetic.time
    check: launch.scratch_bytes falls to 0
