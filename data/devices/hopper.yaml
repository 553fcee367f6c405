# This family holds the H100, H200 and GH200. Tags give the sources, both on an H100 80GB HBM3:
#   [peak]     the counter's peak_sustained in CUPTI 13.0, over the number of its units
#   [measured] a kernel of that one operation reaches at least 75% of it
# Occupancy follows cuda_occupancy.h of CUDA 13.0, with the largest shared memory carve-out.
name: hopper
extends: nvidia
architectures: [sm_90]
facts:
  fma_pipes_per_cu: 8  # Each sub-partition has a heavy and a light one [peak].
  special_instructions_per_cycle: 0.5  # These are warp instructions of one SM [peak] [measured].

  fp8_accumulator: fp22  # It has 13 bits of mantissa, as measured in docs/internals/tolerances.md.

  vgprs_per_simd_lane: 512  # Four sub-partitions of 32 lanes share 65,536 registers.
  vgpr_granule: 8  # A warp takes registers 256 at a time.
  lds_bytes_per_cu: 233472
  lds_granule: 128
  lds_reserved_bytes: 1024  # The driver takes these in each block.
  max_workgroups_per_cu: 32
  max_waves_per_cu: 64

  # One SM or L2 slice moves this many bytes per cycle. The L1 and shared memory have one data path.
  lds_bytes_per_cycle: 128  # This is one access of 32 banks [peak] [measured].
  l1_bytes_per_cycle: 128
  l2_bytes_per_cycle: 64  # A slice sends two sectors to the SMs [peak].

  # One SM does this many operations per cycle. A multiply-add is two.
  vector_fp16_per_cycle: 512  # This needs packed instructions [measured].
  vector_fp32_per_cycle: 256  # [measured]
  vector_fp64_per_cycle: 128  # [measured]

  # These dense rates are half of [peak], which assumes sparsity for all but FP64.
  matrix_fp8_per_cycle: 8192
  matrix_int8_per_cycle: 8192
  matrix_fp16_per_cycle: 4096  # [measured], like the three below
  matrix_bf16_per_cycle: 4096
  matrix_tf32_per_cycle: 2048
  matrix_fp64_per_cycle: 256
# The driver gives the facts of each model, so these only let a user name the chip.
models:
  - name: H100
  - name: H200
