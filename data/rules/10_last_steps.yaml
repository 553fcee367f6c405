# These steps are for any kernel. General ones appear only if no fault was diagnosed.

rules:
  - name: clock.lowered
    # Heavy work lowers a healthy GPU's clock: tuned products run at 74% to 89% of the highest.
    when: >-
      gpu.clock < if(first(load.matrix, 0) >= 10, 0.55, if(first(units.busiest, 0) >= 50, 0.7,
      0.85)) * $clock_mhz and kernel.short == 0 and first($counts_at_fixed_clock, 0) == 0
    remedy:
      amd: Check the GPU's power cap, temperature and performance level.
      nvidia: Check the GPU's power limit, temperature and clock settings.
    evidence: >-
      It ran at {gpu.clock} of {$clock_mhz:MHz}, which heavy load before or during it can cause.
    leaves:
      l2: gpu.clock / $clock_mhz
      l1: gpu.clock / $clock_mhz
      lds: gpu.clock / $clock_mhz
      vector: gpu.clock / $clock_mhz
      matrix: gpu.clock / $clock_mhz
      waiting: gpu.clock / $clock_mhz
    saves: 100 - 100 * gpu.clock / $clock_mhz
    relieves: [l2, l1, lds, vector, matrix]
    check: gpu.clock rises from {gpu.clock}

  - name: launch.short
    general: true
    when: launch.share >= 10
    remedy: Fuse it with its neighbours or batch its work, if its total time matters.
    evidence: The launch alone takes {launch.share:%} of its time.
    check: the run has fewer dispatches and less time in all

  # Narrower types lighten every unit, so this and matrix.work have no bound.
  - name: memory.traffic
    general: true
    under: [memory, memory_at_least]
    when: 1
    where: [code.sectors, code.memory_time]
    remedy: >-
      Move fewer bytes: fuse it with the kernels that produce or use its data, or store narrower
      types.
    evidence: >-
      [This kernel is done: it already reaches {if(units.pressure >= 80, load.memory, 0 / 0):%} of
      the memory's roof.][Memory is {if(units.pressure < 80, load.memory, 0 / 0):%} busy, and no
      fault was found.][Memory is at least {memory.least_load:%} busy.]
    check: memory.bytes falls[ from {memory.bytes}]

  - name: matrix.work
    general: true
    when: load.matrix >= 60
    where: [code.matrix_time]
    remedy:
      amd: Give the matrix cores less to do, with a narrower type or by skipping padding and zeros.
      nvidia: >-
        Give the tensor cores less to do, with a narrower type or by skipping padding and zeros.
    evidence: >-
      [This kernel is done: it already keeps them {if(load.matrix >= 0.95 * matrix.attainable,
      load.matrix, 0 / 0):%} busy.][They are {if(load.matrix < 0.95 * matrix.attainable,
      load.matrix, 0 / 0):%} busy, and no fault was found.]
    check: the time falls[, as does matrix.instructions from {matrix.instructions:whole}]
