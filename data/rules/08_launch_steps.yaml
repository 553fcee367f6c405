# These steps change how a kernel is launched, and how many of its waves fit on a CU.
for: authors

terms:
  cus.as_counted: if(kernel.short, 0 / 0, cu.utilization * cycles.as_counted)
  # By Little's law, a rate rises at most as the number of waves in flight.
  occupancy.unused: 100 - 100 * first(waves.resident, 0) / $max_waves_per_cu
  # Far fewer waves than fit mean that something else holds them back, such as unrecorded LDS.
  occupancy.reached: first(waves.resident > 0.6 * occupancy.waves, 1)
  # Matrix kernels spend their registers and LDS on purpose, and run best with few waves.
  occupancy.can_grow: >-
    occupancy.waves < 0.5 * $max_waves_per_cu and occupancy.reached
    and min(cus.workgroups_each, occupancy.workgroups_by_slots) > occupancy.workgroups
    and units.known and units.busiest < 80 and matrix.used == 0
  # Three waves on each SIMD hide the latency of arithmetic. More only cover up waits that have a
  # cause of their own.
  occupancy.adequate: first(waves.resident >= 3 * $simds_per_cu, 0)
  # A product on the vector ALUs keeps its tile in registers, and with fewer would reread more.
  occupancy.needs_registers: occupancy.adequate and first(matrix.by_hand, 0)
  occupancy.one_more: occupancy.workgroups / (occupancy.workgroups + 1)
  # The GPU holds on average this share of the waves that would fit on it.
  occupancy.filled: cus.busy * waves.resident / occupancy.waves
  # A grid that is a multiple of the CUs was chosen to be that small. So was a matrix kernel's,
  # unless it leaves the matrix cores nearly idle.
  occupancy.lacks_workgroups: >-
    cus.workgroups_each >= 0.9 and cus.workgroups_each <= 0.5 * occupancy.workgroups
    and cus.workgroups_each > floor(cus.workgroups_each)
    and units.pressure < 70 and launch.rest > 80 and first(load.matrix < 20, matrix.used == 0)
  # Arithmetic spreads freely over more workgroups, but accesses take longer as their path fills.
  # The step still wins back at least half of the time of idle CUs.
  occupancy.data_load: max(max(load.memory, load.l2), first(max(load.l1, load.lds), 0))
  occupancy.least_wait: first(min(occupancy.data_load / gain.usual_load, (100 + cus.busy) / 200), 0)
  # This is the fraction of the time that starting the workgroups takes, however little they do. An
  # H100 starts one on each SM every 80 ns. Other chips may be faster, so it never rules out a step.
  launch.start_time: first(min(0.8, 80 * cus.workgroups_each / gpu.duration), 0)
  launch.lane_use: min(1, launch.workgroup_size / $wave_size)
  # Workgroups of this size leave lanes or wave slots empty, however many are resident.
  launch.size_use: >-
    min(1, launch.workgroup_size * occupancy.workgroups_by_slots / ($max_waves_per_cu * $wave_size))
  # Small workgroups that soon end cannot be started fast enough to keep the CUs full.
  launch.start_bound: >-
    first(launch.workgroup_size <= 128 and access.few and launch.lds_bytes <= 1024
    and kernel.short == 0 and cus.busy >= 80 and cus.workgroups_each > 8 * occupancy.workgroups
    and waves.resident < 0.4 * occupancy.waves, 0)
  launch.size_filled: >-
    if(launch.start_bound, min(launch.size_use, max(0.25, waves.resident / $max_waves_per_cu)),
    launch.size_use)
  # Few workgroups are better split than merged, unless they do not even fill a wave.
  launch.too_small: >-
    launch.size_filled <= 0.5
    and (cus.workgroups_each > 2 or first(launch.lane_use <= 0.5 and launch.rest > 80, 0))

rules:
  - name: launch.small_workgroups
    when: launch.too_small
    remedy:
      amd: Use workgroups of 256 work-items.
      nvidia: Use blocks of 128 or 256 threads.
    in_triton: Use a larger block, and num_warps of 4.
    evidence:
      amd: >-
        With {launch.workgroup_size:whole}, at most {100 * launch.size_filled:%} of a CU's lanes are
        filled.
      nvidia: >-
        With {launch.workgroup_size:whole}, at most {100 * launch.size_filled:%} of an SM's lanes
        are filled.
    leaves:
      vector: launch.lane_use
      l1: launch.lane_use
      l2: launch.lane_use
      # Few workgroups are all resident, so each gains all its new lanes.
      waiting: if(cus.workgroups_each > 2, launch.size_filled, launch.workgroup_size / 128)
    relieves: [vector, l1, lds, l2]
    check: launch.workgroup_size rises from {launch.workgroup_size:whole}

  - name: launch.few_workgroups
    when: cus.reached < 0.9 and launch.rest > 80
    remedy:
      amd: Launch more workgroups, with smaller tiles or by splitting the reduction.
      nvidia: Launch more blocks, with smaller tiles or by splitting the reduction.
    evidence:
      amd: It has {launch.workgroups:workgroup} for {$compute_units} CUs.
      nvidia: It has {launch.workgroups:block} for {$compute_units} SMs.
    in_triton: Launch more programs, with smaller blocks or by splitting the reduction.
    leaves:
      waiting: max(occupancy.least_wait, first(occupancy.filled / 100, cus.reached))
    saves: 100
    check: cu.utilization rises[ from {cus.as_counted:%}]

  - name: launch.tail
    when: cus.reached >= 0.9 and cus.busy < 80 and kernel.short == 0
    remedy:
      amd: >-
        Even out the workgroups' lengths, or make their number a multiple of what the GPU holds at
        once.
      nvidia: >-
        Even out the blocks' lengths, or make their number a multiple of what the GPU holds at once.
    evidence:
      amd: >-
        CUs stand idle for {100 - cus.busy:%} of the time, though there are enough workgroups[, and
        on average the GPU holds {occupancy.filled:%} of the waves that fit].
      nvidia: >-
        SMs stand idle for {100 - cus.busy:%} of the time, though there are enough blocks[, and on
        average the GPU holds {occupancy.filled:%} of the warps that fit].
    leaves:
      waiting: max(occupancy.least_wait, first(occupancy.filled, cus.busy) / 100)
    # A CU counts as busy with one straggling wave, so the idle time is not all that can be saved.
    saves: 100 - first(occupancy.filled, 0)
    check: cu.utilization rises[ from {cus.as_counted:%}]

  - name: occupancy.small_grid
    when: occupancy.lacks_workgroups
    remedy:
      amd: Launch more workgroups, so that each CU has more waves to switch between.
      nvidia: Launch more blocks, so that each SM has more warps to switch between.
    evidence:
      amd: >-
        The grid gives each CU {cus.workgroups_each:workgroup}, and {occupancy.workgroups} would
        fit.
      nvidia: >-
        The grid gives each SM {cus.workgroups_each:block}, and {occupancy.workgroups} would fit.
    leaves:
      waiting: >-
        max(occupancy.least_wait, cus.workgroups_each / occupancy.workgroups)
        * if(occupancy.adequate, unless.division, 1)
    saves: occupancy.unused
    check: wave.per_active_cu rises[ from {waves.resident:whole}]

  - name: occupancy.registers
    when: >-
      occupancy.can_grow and occupancy.needs_registers == 0
      and occupancy.workgroups_by_registers == occupancy.workgroups
      and occupancy.workgroups_by_lds > occupancy.workgroups
    remedy:
      amd: >-
        Use fewer registers: {occupancy.next_registers} would allow at least {occupancy.workgroups +
        1:workgroup} per CU.
      nvidia: >-
        Use fewer registers: {occupancy.next_registers} would allow at least {occupancy.workgroups +
        1:block} per SM.
    evidence:
      amd: >-
        Its {occupancy.registers} registers allow {occupancy.workgroups} ({occupancy.waves} of
        {$max_waves_per_cu} waves).
      nvidia: >-
        Its {occupancy.registers} registers allow {occupancy.workgroups} ({occupancy.waves} of
        {$max_waves_per_cu} warps).
    leaves: {waiting: occupancy.one_more}
    saves: occupancy.unused
    check: wave.per_active_cu rises[ from {waves.resident:whole}]

  - name: occupancy.lds
    when: >-
      occupancy.can_grow
      and occupancy.workgroups_by_lds == occupancy.workgroups
      and occupancy.workgroups_by_registers > occupancy.workgroups
    remedy:
      amd: >-
        Use less LDS: {occupancy.next_lds_bytes} would allow at least {occupancy.workgroups +
        1:workgroup} per CU.
      nvidia: >-
        Use less shared memory: {occupancy.next_lds_bytes} would allow at least
        {occupancy.workgroups + 1:block} per SM.
    evidence:
      amd: >-
        Its {launch.lds_bytes} allow {occupancy.workgroups} ({occupancy.waves} of
        {$max_waves_per_cu} waves).
      nvidia: >-
        Its {launch.lds_bytes} allow {occupancy.workgroups} ({occupancy.waves} of
        {$max_waves_per_cu} warps).
    leaves:
      waiting: max(0.25, 1 - occupancy.unused / 100)
    saves: occupancy.unused
    check: wave.per_active_cu rises[ from {waves.resident:whole}]

  - name: occupancy.registers_and_lds
    when: >-
      occupancy.can_grow and occupancy.needs_registers == 0
      and occupancy.workgroups_by_lds == occupancy.workgroups
      and occupancy.workgroups_by_registers == occupancy.workgroups
    remedy:
      amd: >-
        Use smaller tiles: {occupancy.next_registers} registers and {occupancy.next_lds_bytes} of
        LDS together would allow at least {occupancy.workgroups + 1:workgroup} per CU.
      nvidia: >-
        Use smaller tiles: {occupancy.next_registers} registers and {occupancy.next_lds_bytes} of
        shared memory together would allow at least {occupancy.workgroups + 1:block} per SM.
    evidence:
      amd: >-
        Each allows only {occupancy.workgroups} now ({occupancy.waves} of {$max_waves_per_cu}
        waves).
      nvidia: >-
        Each allows only {occupancy.workgroups} now ({occupancy.waves} of {$max_waves_per_cu}
        warps).
    leaves: {waiting: occupancy.one_more}
    saves: occupancy.unused
    check: wave.per_active_cu rises[ from {waves.resident:whole}]
