# This file divides a kernel's time into a floor and wastes. docs/reference/rules.md has the fields.

terms:
  # The widest access is 16 bytes a lane, so even narrow requests of contiguous data stay below
  # this.
  access.contiguous_requests: 16 * $wave_size / first($sector_bytes, 64)
  access.scattered: l1.l2_requests_per_instruction > 1.25 * access.contiguous_requests
  # Coalesced accesses would need this fraction of today's sectors or requests.
  access.needed: >-
    min(1, first(1 - code.wasted_sectors / code.sectors,
    if(l1.lookups_per_instruction > 5, l1.sector_use / 100, 1) + 0 * l1.sector_use,
    if(access.scattered, 0.5 * access.contiguous_requests / l1.l2_requests_per_instruction, 1), 1))
  # These terms estimate what memory must still move once no byte is wasted. The counters do not say
  # which accesses waste the bytes, so those that reach memory are taken to be the worst: they have
  # all the waste, down to one word in a sector. Memory may also move neighbouring sectors that no
  # access touched.
  access.wasted_bytes: vmem.requested_bytes * (100 / l1.sector_use - 1)
  access.least_use: min(l1.sector_use / 100, 4 / $sector_bytes)
  memory.least_reads: access.least_use * min(memory.read_bytes, l2.bytes)
  # The L2 merges the stores to a sector, so each request counts, up to the bytes that were written.
  memory.least_writes: min(memory.write_bytes, access.least_use * $sector_bytes * l2.writes)
  memory.needed_bytes: >-
    min(vmem.requested_bytes, max(min(memory.bytes, l2.bytes) - access.wasted_bytes,
    memory.least_reads + memory.least_writes))
  # That least traffic sets the bound. Estimates assume that the caches merge the parts of a sector.
  memory.useful_part: first(min(1, vmem.requested_bytes / memory.bytes), access.needed)
  # The L2 may keep that much between dispatches.
  memory.needed_time: >-
    if(memory.needed_bytes > 1024 * $l2_kib, 100 * memory.needed_bytes / gpu.duration
    / memory.top_rate, 0)
  # Moving data differently leaves the arithmetic to be done.
  arithmetic.time: 100 * vector.flops_rate / peak.vector_mix
  vector.issued: first(vector.issued_instructions, wave.instructions * wave.count)
  # At least a tenth of the instructions are multiply-adds, or as many FLOPs.
  arithmetic.dense: first(vector.flops > 0.2 * $wave_size * vector.issued, 0)
  # A product of matrices has next to no divisions or transcendentals among its multiply-adds.
  arithmetic.of_product: arithmetic.dense and first(mix.division + mix.transcendentals < 0.05, 1)
  # NVIDIA's counter also takes in cycles lost to data that arrives from the L2.
  lds.conflicts: first(code.conflicts / code.lds_cycles, lds.conflict_share / 100)
  lanes.idle_share: 1 - vector.active_lanes / $wave_size
  # These are fractions of the waves' time. AMD's counters have one wait for all three, so
  # without a listing the first two are only guessed, from the units' loads.
  waits.memory: >-
    first(code.memory_time, wave.memory_wait_share, waves.awaiting_data * (1 - waits.lds_part)) /
    100
  waits.lds: >-
    first(code.lds_time, wave.lds_wait_share, waves.awaiting_data * waits.lds_part) / 100
  waits.barriers: first(code.barrier_time, wave.barrier_wait_share) / 100
  waits.known: first(waits.barriers >= 0, 0)
  waits.lds_part: first(load.lds / (load.lds + max(load.memory, max(load.l2, load.l1))), 0)
  # Waves also queue for the busiest unit, so only the rest of that wait has another cause.
  waits.issue: waves.awaiting_issue * (1 - units.busiest / 100)
  # A unit's excess work takes time only if it is the busiest.
  top.memory: (load.memory == units.busiest) * load.memory
  top.cache: (max(load.l1, load.l2) == units.busiest) * units.busiest
  top.lds: (load.lds == units.busiest) * load.lds
  top.vector: (load.vector == units.busiest) * load.vector
  # A kernel that has just been cured of one fault seldom keeps enough accesses in flight for more
  # than this share of a roof.
  gain.usual_load: 70
  # A gain can be estimated if the next limit is known, or the time of each instruction.
  gain.known: units.known or first(code.time > 0, 0)
  # One fault can cause the symptoms of another, as when waves wait at a barrier for one that
  # replays its conflicts. These factors leave its step without an estimate, so that comes last.
  unless.conflicts: if(first(lds.conflict_time >= 0.15, 0), 0 / 0, 1)
  unless.strides: if(first(access.strided and waits.memory >= 0.2, 0), 0 / 0, 1)
  unless.start_bound: if(launch.start_bound, 0 / 0, 1)
  unless.small_workgroups: if(first(launch.too_small, 0), 0 / 0, 1)
  unless.crowded_caches: if(first(cache.crowded and top.cache >= 60, 0), 0 / 0, 1)
  unless.small_grid: if(first(occupancy.lacks_workgroups, 0), 0 / 0, 1)
  unless.divergence: if(first(lanes.diverge and lanes.idle_share > 0.4, 0), 0 / 0, 1)
  unless.integer_division: if(first(mix.integer_division >= 0.4, 0), 0 / 0, 1)
  # The branches of exact divisions keep the compiler from issuing later loads early.
  unless.division: if(first(mix.exact_division >= 0.3, 0), 0 / 0, 1)
  account.known: if(units.known and gpu.duration > 0, 1, 0 / 0)

# Each `time` says how far the parts up to that one reach, so none overlaps another.
account:
  floors:
    - name: memory
      label: to move its bytes
      time: account.known * load.memory * if(access.needed < 0.7, memory.useful_part, 1)
    - name: matrix
      label: {amd: for its matrix work, nvidia: for its tensor work}
      time: account.known * load.matrix * first(matrix.efficiency / 100, 1)
    - name: arithmetic
      label: for its arithmetic
      time: account.known * min(load.vector, arithmetic.time)
  wastes:
    - name: rereads
      label: rereads from the caches
      time: top.cache * access.needed
    - name: uncoalesced
      label: uncoalesced accesses
      time: max(top.cache, top.memory)
    - name: lds_traffic
      label: {amd: LDS traffic, nvidia: shared memory traffic}
      time: top.lds - lds.busy * first(lds.conflicts, 0)
    - name: bank_conflicts
      label: bank conflicts
      time: top.lds
    - name: other_instructions
      label: instructions other than full-rate arithmetic
      time: top.vector * (1 - first(lanes.idle_share, 0))
    - name: idle_lanes
      label: idle lanes
      time: top.vector
    - name: narrow_matrix_instructions
      label: {amd: slow matrix instructions, nvidia: slow tensor instructions}
      time: units.busiest
    - name: waiting
      label: waiting
      time: first(cus.filled, 100) * launch.rest / 100
      shared_by:
        - {name: memory_wait, label: waiting for memory, time: 100 * waits.memory * waits.known}
        - name: lds_wait
          label: {amd: waiting for the LDS, nvidia: waiting for shared memory}
          time: 100 * waits.lds * waits.known
        - {name: barrier_wait, label: waiting at barriers, time: 100 * waits.barriers}
        - name: data_wait
          label: waiting for data or barriers
          time: waves.awaiting_data * (1 - waits.known)
        - {name: issue_wait, label: waiting to issue, time: waits.issue}
        - name: issuing
          label: issuing other instructions
          time: wave.executing_share * waves.scale * (1 - units.busiest / 100)
    - name: idle_cus
      label: {amd: idle CUs, nvidia: idle SMs}
      time: launch.rest
    - name: launch
      label: the launch
      time: 100
