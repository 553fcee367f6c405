# Any NVIDIA GPU. Its topology and clocks come from the driver, with each workload. A compute unit
# is an SM, a wave is a warp, and LDS is shared memory.
name: nvidia
pattern: sm_[0-9]+
facts:
  simds_per_cu: 4  # The sub-partitions of an SM, each with one warp scheduler
  sector_bytes: 32  # The unit in which the L1 and L2 count
  # A channel stands for 128 bits of the memory bus, at two transfers a cycle.
  memory_bytes_per_cycle: 32
  fp8_encoding: OCP
vocabulary:
  a CU: an SM
  CU: SM
  CUs: SMs
  an LDS: a shared memory
  the LDS tiles: the tiles in shared memory
  the LDS: shared memory
  The LDS: Shared memory
  LDS: shared memory
  wave: warp
  waves: warps
  Waves: Warps
  workgroup: block
  workgroups: blocks
  Workgroups: Blocks
  work-item: thread
  work-items: threads
  Work-items: Threads
  matrix cores: tensor cores
  matrix instructions: tensor instructions
  scratch: local memory
  channel: slice
  channels: slices
