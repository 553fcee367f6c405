# The occupancy calculator: how many workgroups of a launch fit on one CU, and what would let one
# more fit. The AMD formulas agree with the compiler's own resource report.

occupancy.workgroup_waves:
  name: Waves per Workgroup
  unit: waves
  kind: launch
  about: Waves that one workgroup needs.
  formula: ceil(@workgroup / $wave_size)

occupancy.registers:
  name: Registers Allocated
  unit: registers
  kind: launch
  about: Vector registers, of both kinds, that each work-item takes from its SIMD.
  formula:
    cdna: max(1, ceil(@registers / $vgpr_granule)) * $vgpr_granule
    rdna35: max(1, ceil(@vgprs / $vgpr_granule)) * $vgpr_granule
    nvidia: max(1, ceil(@vgprs / $vgpr_granule)) * $vgpr_granule
  wording:
    nvidia:
      about: Registers that each work-item takes, rounded up to the granule.

occupancy.sgprs:
  name: SGPRs Used, at Least
  unit: registers
  kind: launch
  about: The fewest scalar registers that the recorded count, rounded up to 16, can stand for.
  formula:
    # The compiler's own count is exact, and comes with a rounding of 0.
    cdna: max(0, max(@sgprs - first($sgpr_rounding, 15), 16 * ceil(@sgprs / 16) - 15))

occupancy.workgroups_by_registers:
  name: Workgroups per CU by Registers
  unit: workgroups
  kind: launch
  about: Workgroups that one CU's vector registers can hold.
  formula: >-
    floor($simds_per_cu * floor($vgprs_per_simd_lane / occupancy.registers)
    / occupancy.workgroup_waves)

occupancy.workgroups_by_lds:
  name: Workgroups per CU by LDS
  unit: workgroups
  kind: launch
  about: Workgroups that one CU's LDS can hold.
  caveat: Some collectors record only static LDS. Dynamic LDS then lowers this unseen.
  formula: >-
    floor($lds_bytes_per_cu
    / (max(1, ceil((@lds + first($lds_reserved_bytes, 0)) / $lds_granule)) * $lds_granule))
  wording:
    nvidia:
      caveat: Assumes that the LDS gets the largest share of the L1.

occupancy.workgroups_by_slots:
  name: Workgroups per CU by Wave Slots
  unit: workgroups
  kind: launch
  about: Workgroups that one CU's wave slots, barriers and scalar registers can hold.
  formula:
    cdna: >-
      min(floor($simds_per_cu * min($max_waves_per_simd,
      if(occupancy.sgprs > 100, 7, if(occupancy.sgprs > 88, 8, if(occupancy.sgprs > 80, 9, 10))))
      / occupancy.workgroup_waves),
      if(occupancy.workgroup_waves > 1, $max_workgroups_per_cu, $max_waves_per_cu))
    rdna35: floor($max_waves_per_cu / occupancy.workgroup_waves)
    nvidia: min(floor($max_waves_per_cu / occupancy.workgroup_waves), $max_workgroups_per_cu)
  wording:
    nvidia:
      about: Workgroups that one CU's slots for waves and workgroups can hold.

occupancy.workgroups:
  name: Workgroups per CU
  unit: workgroups
  kind: launch
  about: >-
    Workgroups that fit on one CU at once. The row above that equals it is the limiting resource.
  formula: >-
    min(occupancy.workgroups_by_registers, occupancy.workgroups_by_lds,
    occupancy.workgroups_by_slots)

occupancy.waves:
  name: Theoretical Occupancy
  unit: waves/CU
  kind: launch
  about: Waves that fit on one CU at once.
  formula: occupancy.workgroups * occupancy.workgroup_waves
  peak: $max_waves_per_cu

occupancy.next_registers:
  name: Registers for One More
  unit: registers
  kind: launch
  about: The most registers per work-item with which one more workgroup would fit on a CU.
  formula: >-
    floor($vgprs_per_simd_lane
    / ceil((occupancy.workgroups + 1) * occupancy.workgroup_waves / $simds_per_cu) / $vgpr_granule)
    * $vgpr_granule

occupancy.next_lds_bytes:
  name: LDS for One More
  unit: bytes
  kind: launch
  about: The most LDS per workgroup with which one more workgroup would fit on a CU.
  formula: >-
    floor($lds_bytes_per_cu / (occupancy.workgroups + 1) / $lds_granule) * $lds_granule
    - first($lds_reserved_bytes, 0)
