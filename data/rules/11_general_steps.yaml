# This advice is for a kernel's authors, where no rule could name the cause.
for: authors

terms:
  # Operands of 32 bits take twice as long to fetch as those of 16, so a first kernel for the matrix
  # cores gains less. AMD's have no higher peak in FP32 than packed vector instructions.
  matrix.wide_left: >-
    max(2 / 3, first(100 * vector.flops_rate / peak.matrix_fp32 / matrix.attainable, 0))

rules:
  - name: matrix.lower_precision
    general: true
    when: matrix.by_hand and load.vector >= 50
    where: [code.float_time]
    remedy:
      amd: If this is a matrix product, use matrix instructions or a library that does.
      nvidia: >-
        If this is a matrix product and TF32 is exact enough, use tensor instructions or a library.
    evidence:
      amd: It does {vector.flops_rate} on the vector ALUs, and the matrix cores are idle.
      nvidia: It does {vector.flops_rate} on the vector ALUs, and the tensor cores are idle.
    leaves: {vector: matrix.wide_left, lds: matrix.wide_left, waiting: matrix.wide_left}
    relieves: [vector, lds, l1, l2, memory]
    check: matrix.utilization rises from 0%

  - name: vector.work
    general: true
    under: [vector]
    when: 1
    where: [code.arithmetic_time]
    remedy: >-
      [This kernel is done: its arithmetic already runs at {if(arithmetic.time >= 70,
      arithmetic.time, 0 / 0):%} of the peak. ]Issue fewer instructions for each result.
    evidence: >-
      The vector ALUs are {vector.busy:%} busy[, and {100 * code.integer_instructions /
      code.instructions:%} of the instructions are for integers and addresses].
    relieves: [vector]
    check: the time falls[, as does wave.instructions from {wave.instructions:whole}]

  - name: cache.accesses
    general: true
    under: [l2_requests, l2, l1]
    when: 1
    where: [code.sectors, code.memory_time]
    remedy: Make fewer and wider accesses to global memory.
    evidence: The caches are {units.busiest:%} busy, and no fault was found in the accesses.
    relieves: [l2, l1, vector]
    keeps: arithmetic.time
    check: the time falls[, as does l1.bytes from {l1.bytes}]

  - name: lds.accesses
    general: true
    under: [lds]
    when: 1
    where: [code.lds_cycles, code.lds_time]
    remedy:
      amd: Make fewer and wider accesses to the LDS.
      nvidia: Make fewer and wider accesses to shared memory, and fewer shuffles.
    evidence: It is {load.lds:%} busy[, and only {lds.conflict_share} of that is conflicts].
    relieves: [lds, vector, l1, l2]
    keeps: arithmetic.time
    check: lds.active_cycles falls from {lds.active_cycles}

  - name: latency.unexplained
    general: true
    under: [latency]
    when: first(launch.share < 10, 1)
    where: [code.time]
    remedy:
      amd: Find what the waves wait for, with ridge profile --thread-trace and ridge source.
      nvidia: Find what the warps wait for, with ridge source.
    evidence: >-
      They wait on data or barriers for {waves.awaiting_data:%} of their time, and to issue for
      {waves.awaiting_issue:%}.
    check: the time falls
