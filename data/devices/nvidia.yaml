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
  simds_per_cu: 4  # These are the sub-partitions of an SM, each with one warp scheduler.
  sector_bytes: 32  # The L1 and the L2 count in sectors.
  # A channel stands for 128 bits of the memory bus, at two transfers a cycle.
  memory_bytes_per_cycle: 32
  fp8_encoding: OCP
# The first entry that fits is taken, so a phrase stands before the words in it.
vocabulary:
  a CU: an SM
  CU: SM
  CUs: SMs
  Compute Units: SMs
  Compute units: SMs
  SIMDs: Sub-partitions
  an LDS: a shared memory
  the LDS tiles: the tiles in shared memory
  the LDS: shared memory
  The LDS: Shared memory
  Local Data Share (LDS): Shared memory
  LDS size: Shared memory
  LDS banks: Shared memory banks
  LDS: shared memory
  wave: warp
  Wave: Warp
  waves: warps
  Waves: Warps
  wavefront: warp
  Wavefront: Warp
  Wavefronts: Warps
  workgroup: block
  Workgroup: Block
  workgroups: blocks
  Workgroups: Blocks
  work-item: thread
  work-items: threads
  Work-items: Threads
  matrix cores: tensor cores
  matrix instructions: tensor instructions
  Matrix: Tensor
  MFMA: Tensor
  VALU: Vector
  VMEM: Load/Store
  VGPRs: Registers
  vector registers: registers
  Vector registers: Registers
  scratch: local memory
  Scratch: Local memory
  Private memory: Local memory
  vL1D: L1
  vector L1: L1
  Vector L1: L1
  Instruction buffer: Warp schedulers
  L2-Fabric: L2-DRAM
  L2 - Fabric: L2-DRAM
  Fabric: Memory controllers
  HBM: DRAM
  Memory channels: Memory channels  # Unlike the L2's, below
  channel: slice
  channels: slices
