# These steps change what a kernel computes, and on which unit.
for: authors

terms:
  # These are fractions of the instructions. Counters alone give only those of the operation itself.
  mix.fp64: >-
    first(min(code.fp64, 4 * code.fp64_operations) / code.instructions,
    vector.fp64_flops / (2 * $wave_size * vector.issued))
  # FP64 that is converted from and to FP32 is probably a slip. Its cure also removes the
  # conversions, which are slow, and makes its divisions cheap.
  mix.stray_fp64: first(code.fp64_conversions > 0.05 * code.fp64_operations, 0)
  mix.fp64_saved: mix.fp64 * if(mix.stray_fp64, 0.7, 0.5)
  # FP32 also halves the traffic, if the data itself is FP64.
  mix.fp64_data_left: >-
    if(first(code.loaded_bytes > 6 * code.loads and mix.stray_fp64 == 0, 0), 0.5, 1)
  mix.divisions: code.divisions - code.integer_reciprocals - mix.stray_fp64 * code.fp64_divisions
  # An exact division takes about 14 instructions, and its slow path 40 more.
  mix.division: >-
    min(1, (min(code.division, 14 * mix.divisions) + 40 * code.division_calls) / code.instructions)
  mix.exact_division: mix.division * (code.division_checks >= 0.4 * mix.divisions)
  mix.divides_in_fp64: mix.stray_fp64 == 0 and code.fp64_divisions >= 0.5 * mix.divisions
  mix.integer_division: min(code.integer_division, 14 * code.integer_divisions) / code.instructions
  # The hardware has FP32 reciprocals, roots and transcendentals, so their fast forms take about 2
  # instructions of 14. Integers and FP64 need a few products in place of a division.
  mix.fast_form_saves: 0.85
  mix.product_saves: 0.75
  mix.division_saved: mix.division * if(mix.divides_in_fp64, mix.product_saves, mix.fast_form_saves)
  mix.is_fast_math: first(code.flushing_instructions > 0.5 * code.float_instructions, 0)
  lanes.diverge: >-
    lanes.idle_share > 0.25 and load.vector >= 10 and first(launch.workgroup_size >= $wave_size, 1)
  # Each transcendental of AMD's takes the time of four others, and its exact form several more.
  mix.transcendentals: >-
    min(0.9, first(code.transcendentals / code.instructions,
    vector.special_utilization / vector.utilization * (vector.special_utilization > 50),
    8 * vector.fp32_transcendental_instructions / vector.issued))
  # This is the fraction of the waves' time that instructions take, where data does not. Waves at a
  # barrier wait for the others' instructions in the same proportion.
  waits.arithmetic: >-
    max(first(100 - 100 * (code.memory_time + code.lds_time) / (100 - code.barrier_time),
    100 - waves.awaiting_data), first(load.vector, 0)) / 100
  # Without the branches of exact divisions, the compiler can issue a wave's later loads earlier.
  waits.hoisted: >-
    first(0.7 * waits.memory * (units.pressure < 70 and access.few + access.strided == 0), 0)
  # A matrix product does multiply-adds on data that each workgroup rereads. Registers hold too
  # few operands for it to do 32 operations on each byte that it loads.
  matrix.by_hand: >-
    load.matrix < 1 and arithmetic.of_product
    and l1.bytes + lds.bytes > 8 * memory.bytes and vector.flops < 32 * (l1.bytes + lds.bytes)
  # A first kernel for the matrix cores is bound by fetching their operands, and runs at about half
  # of the vector ALUs' peak. One whose tiles already feed those well doubles its rate.
  matrix.first_left: min(0.5, first(arithmetic.time / 50, 0.25))
  matrix.used: first(load.matrix >= 1, code.matrix_instructions > 0, 0)
  # A product on the vector ALUs whose tiles are large enough, and that stops to load each of them.
  matrix.waits_by_hand: >-
    first(matrix.by_hand and lds.reused_enough and lds.has_rounds and waits.memory >= 0.12, 0)
  matrix.waits: first(waves.awaiting_data, code.staging_time)
  matrix.load_if_used: if(matrix.used, load.matrix, 0 / 0)
  matrix.reuse: matrix.counted_flops_rate / l2.bandwidth
  # Larger tiles make fewer workgroups, which a grid of one for each CU cannot spare.
  matrix.lacks_reuse: >-
    first(load.matrix >= 1 and load.matrix < 45 and load.memory < 60 and matrix.reuse < 56, 0)
    and first(cus.workgroups_each > 1, 1)
  # Tiles cut the rereads from the L2, and also those that hit the L1, which `matrix.reuse` misses.
  # Even a plain tiled kernel keeps the matrix cores a quarter busy.
  matrix.tiles_left: min(matrix.reuse / 85, load.matrix / 25)
  # Tuned libraries keep the matrix cores about this busy.
  matrix.attainable: 83

rules:
  - name: vector.divergence
    when: lanes.diverge
    where: [code.lanes_lost, code.idle_lanes]
    remedy:
      amd: Give the lanes of a wave the same path, by sorting the work or replacing branches.
      nvidia: Give the lanes of a warp the same path, by sorting the work or replacing branches.
    evidence: Only {vector.active_lanes:whole} of {$wave_size} lanes are active.
    leaves:
      vector: 1 - lanes.idle_share
      lds: 1 - lanes.idle_share
      waiting: 1 - lanes.idle_share * waits.arithmetic
    saves: 100 * lanes.idle_share
    relieves: [vector, lds, l1]
    check: vector.active_lanes rises from {vector.active_lanes:whole}

  - name: vector.fp64
    # A kernel whose data is FP64 means it, and is told only if that arithmetic is its limit or most
    # of what it does. Without a listing, that cannot be told from a slip.
    when: >-
      if(mix.stray_fp64, mix.fp64 >= 0.1 and load.vector >= 20,
      mix.fp64 >= 0.15
      and load.vector >= if(first(code.fp64_conversions >= 0, 0) and mix.fp64 < 0.5, 60, 30))
    where: [code.fp64]
    remedy: >-
      Compute in FP32 where that is exact enough. Literals such as 2.0 and calls such as sqrt() make
      an expression FP64; write 2.0f and sqrtf().
    in_triton: Compute in FP32 where that is exact enough, with .to(tl.float32).
    evidence: "{100 * mix.fp64:%} of its instructions serve FP64."
    leaves:
      memory: mix.fp64_data_left
      l2: mix.fp64_data_left
      l1: mix.fp64_data_left
      lds: mix.fp64_data_left
      vector: 1 - mix.fp64_saved
      waiting: >-
        (1 - mix.fp64_saved * waits.arithmetic - (1 - mix.fp64_data_left) * (1 - waits.arithmetic))
        * unless.divergence
    relieves: [vector, memory, l2, l1, lds]
    check: vector.fp64_flops falls from {vector.fp64_flops:whole}

  - name: vector.division
    when: mix.exact_division >= 0.15 and mix.divides_in_fp64 == 0
    where: [code.division]
    remedy:
      amd: >-
        Replace exact divisions and roots by a reciprocal computed once, __fdividef or rsqrtf, or
        compile with -ffast-math.
      nvidia: >-
        Replace exact divisions and roots by a reciprocal computed once, __fdividef or rsqrtf, or
        compile with --use_fast_math.
    in_triton: Multiply by a reciprocal that is computed once, and use tl.rsqrt for roots.
    evidence: &division_share >-
      Lines that divide or take roots have {100 * mix.division:%} of its instructions.
    leaves: &without_divisions
      vector: 1 - mix.division_saved
      waiting: >-
        max(launch.start_time, 1 - mix.division_saved * min(1, waits.arithmetic + waits.hoisted))
        * unless.divergence
    relieves: [vector]
    check: wave.instructions falls from {wave.instructions:whole}

  - name: vector.fp64_division
    when: mix.exact_division >= 0.15 and mix.divides_in_fp64
    where: [code.division]
    remedy: >-
      Divide less often in FP64: multiply by a reciprocal computed once, put fractions over one
      divisor, and write rsqrt(x) for 1 / sqrt(x).
    in_triton: Multiply by a reciprocal that is computed once, and put fractions over one divisor.
    evidence: *division_share
    leaves: *without_divisions
    relieves: [vector]
    check: wave.instructions falls from {wave.instructions:whole}

  - name: vector.integer_division
    when: mix.integer_division >= 0.2
    where: [code.integer_division]
    remedy: >-
      Replace integer / and % by shifts and masks, by a constant divisor, or by a multiplier
      computed on the host.
    in_triton: >-
      Make the divisor of // and % a tl.constexpr, or use one axis of the grid for each index.
    evidence: Lines that divide integers have {100 * mix.integer_division:%} of its instructions.
    leaves:
      vector: 1 - mix.product_saves * mix.integer_division
      waiting: >-
        max(launch.start_time, 1 - mix.product_saves * mix.integer_division * waits.arithmetic)
    relieves: [vector]
    check: wave.instructions falls from {wave.instructions:whole}

  - name: vector.transcendentals
    # The fast forms cost little until their own pipe is full.
    when: >-
      mix.transcendentals >= 0.25 and load.vector >= 30 and matrix.used == 0
      and (mix.is_fast_math == 0 or first(vector.special_utilization >= 70, 1))
    where: [code.transcendentals]
    remedy: >-
      Make its transcendentals cheaper: compute each once, and use the fast forms such as __expf and
      __sinf.
    in_triton: Compute each transcendental once, and use tl.exp2 with the scale folded in.
    evidence: They account for about {100 * mix.transcendentals:%} of its instructions' time.
    leaves:
      vector: 1 - mix.fast_form_saves * mix.transcendentals
      waiting: >-
        max(launch.start_time, 1 - mix.fast_form_saves * mix.transcendentals * waits.arithmetic)
        * unless.divergence
    relieves: [vector]
    check: the time falls[, as does wave.instructions from {wave.instructions:whole}]

  - name: latency.instruction_chains
    under: [instruction_latency]
    when: first(occupancy.can_grow, 0) == 0
    where: [code.arithmetic_time]
    remedy:
      amd: Give each work-item several independent sums or chains, and interleave them.
      nvidia: Give each thread several independent sums or chains, and interleave them.
    evidence:
      amd: Each scheduler has {waves.resident / $simds_per_cu:wave} to choose from.
      nvidia: Each scheduler has {waves.resident / $simds_per_cu:warp} to choose from.
    leaves: {waiting: 0.25 * unless.small_grid}
    saves: 100
    check: cu.issue_utilization rises[ from {cu.issue_utilization * cycles.as_counted:%}]

  - name: latency.instruction_fetch
    when: code.fetch_stalls >= 15 and first(kernel.short, 0) == 0
    where: [code.fetch_stalls]
    remedy: Shorten the hot loop's code so that it fits the instruction cache, by unrolling less.
    evidence: Instructions are being fetched for {code.fetch_stalls:%} of the time.
    leaves: {waiting: 1 - 0.7 * code.fetch_stalls / 100}
    saves: 100
    check: the stalls for instructions fall in -b 21

  - name: matrix.unused
    # Operands of 16 bits lose no precision on the matrix cores.
    when: >-
      matrix.by_hand
      and (first(code.loaded_bytes > 1.5 * code.loads and code.loaded_bytes < 3 * code.loads, 0)
      or vector.fp16_flops > 0.5 * vector.flops)
    where: [code.float_time]
    remedy:
      amd: Do this product on the matrix cores, with rocWMMA or a library.
      nvidia: Do this product on the tensor cores, with WMMA or a library.
    in_triton: Do this product with tl.dot.
    evidence: It multiplies values of 16 bits at {vector.flops_rate} on the vector ALUs.
    leaves:
      vector: matrix.first_left
      lds: matrix.first_left
      l1: matrix.first_left
      l2: 0.3
      waiting: matrix.first_left
    relieves: [vector, lds, l1, l2, memory]
    check: matrix.utilization rises from 0%

  - name: matrix.small_tiles
    when: matrix.lacks_reuse
    where: [code.sectors_loaded, code.load_time]
    remedy:
      amd: Use larger tiles, kept in LDS and loaded 16 bytes at a time.
      nvidia: Use larger tiles, kept in shared memory and loaded 16 bytes at a time.
    in_triton: Use larger BLOCK_M and BLOCK_N.
    evidence: >-
      Each byte from the L2 feeds only {matrix.reuse:whole} operations, where a tile of 256 x 256
      gives 128.[ It issues {access.instructions / matrix.instructions} memory instructions for each
      matrix instruction.]
    leaves:
      l2: matrix.reuse / 85
      l1: matrix.tiles_left
      lds: 0.6
      memory: 0.6
      vector: 0.5
      waiting: max(0.2, matrix.tiles_left)
    relieves: [memory, l2, l1, lds, vector]
    check: l2.bytes falls from {l2.bytes}

  - name: matrix.starved
    # A kernel that seldom waits for its tiles already loads them ahead.
    when: >-
      (matrix.used or matrix.waits_by_hand) and matrix.lacks_reuse == 0
      and first(code.staging_time >= 12, 1)
      and first(load.matrix < 0.95 * matrix.attainable and load.memory < 60 and cus.filled >= 60,
      code.time > 0)
    where: [code.staging_time]
    remedy:
      amd: >-
        Load the next tile while this one is multiplied, with a second buffer in LDS or registers.
      nvidia: >-
        Load the next tile while this one is multiplied, with a second buffer in shared memory.
    in_triton: Raise num_stages, so that the next tile loads while this one is multiplied.
    evidence:
      amd: >-
        [The matrix cores are only {matrix.load_if_used:%} busy.][ The kernel waits for data or at
        barriers for {matrix.waits:%} of its time.]
      nvidia: >-
        [The tensor cores are only {matrix.load_if_used:%} busy.][ The kernel waits for data or at
        barriers for {matrix.waits:%} of its time.]
    leaves:
      waiting: 1 - min(0.4, 0.8 * matrix.waits / 100)
    relieves: [memory, l2, l1, lds, vector]
    keeps: arithmetic.time
    check: >-
      the time falls[, and matrix.utilization rises from {matrix.load_if_used *
      cycles.as_counted:%}]

  - name: matrix.slow_instructions
    under: [matrix]
    when: matrix.efficiency < 80
    where: [code.matrix_time]
    remedy:
      amd: Use the widest matrix instructions, or a library that does.
      nvidia: >-
        Use the widest tensor instructions, such as wgmma in place of mma.sync, or a library that
        does.
    evidence:
      amd: While busy, the matrix cores reach {matrix.efficiency} of their best rate.
      nvidia: While busy, the tensor cores reach {matrix.efficiency} of their best rate.
    leaves: {matrix: matrix.efficiency / 100, lds: 0.5, vector: 0.5, waiting: 0.6}
    saves: 100
    relieves: [matrix, lds, vector]
    keeps: matrix.utilization * matrix.efficiency / 100
    check: matrix.efficiency rises from {matrix.efficiency}
