# This family holds what is true of every NVIDIA GPU. Topology and clocks come from the driver, with
# each workload.
name: nvidia
vendor: nvidia
pattern: sm_[0-9]+
driver_plans_passes: true
terms:
  wave: warp
  workgroup: block
  compute_unit: SM
  cu: SM
  simd: sub-partition
  lds: shared memory
  l1: L1
  l2_channel: L2 slice
unit_names:
  CUs: SMs
  waves: warps
  waves/CU: warps/SM
  workgroups: blocks
  work-items: threads
  cycles/wave: cycles/warp
  instructions/wave: instructions/warp
  /wave: /warp  # Counts get this suffix from analyze -n per_wave.
facts:
  memory_kind: HBM
  # This is the median of 200 traced launches of an empty kernel of one warp on an H100, which took
  # from 864 to 896. Other chips are assumed to match.
  empty_launch_ns: 864
  wave_size: 32
  max_workgroup_size: 1024
  fewest_recorded_vgprs: 16  # CUPTI gives this count for a kernel that uses fewer registers.
  simds_per_cu: 4  # These are the sub-partitions of an SM, each with one warp scheduler.
  sector_bytes: 32  # The L1 and the L2 count in sectors.
  # A channel stands for 128 bits of the memory bus, at two transfers a cycle.
  memory_bytes_per_cycle: 32
  fp8_encoding: OCP
