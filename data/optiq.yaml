# This file gives the names under which ROCm Optiq looks for metrics in the analysis database.

# These rows of table 3.1 have other titles in panels/03_memory_chart.yaml on some chip. Where a
# metric has two rows, the first takes the name.
#
# The chart prints its slot "Wavefront Occupancy" as per GCD, and "VL1 Stall" as cycles. Those rows are
# in other units, so they get names that it does not look for, and it shows N/A.
memory_chart:
  Active CUs (deprecated): cu.active
  Num CUs: gpu.compute_units
  Waves per Active CU: wave.per_active_cu
  VL1 Stall Share: l1.l2_request_stall_share
  Wave Life: wave.lifetime
  VGPR: launch.vgprs
  LDS Allocation: launch.lds_bytes
  Scratch Allocation: launch.scratch_bytes
  VMEM: vmem.issued_instructions
  LDS: lds.instructions
  BR: branch.instructions
  LDS Util: lds.utilization
  VL1 Rd: l1.reads
  VL1 Wr: l1.writes
  VL1 Atomic: l1.atomics
  VL1 Hit: l1.hit_rate
  VL1_L2 Rd: l1.l2_reads
  VL1_L2 Wr: l1.l2_writes
  VL1_L2 Atomic: l1.l2_atomics
  L2 Hit: l2.hit_rate
  HBM Rd: memory.dram_reads
  HBM Wr: memory.dram_writes

# These are the keys of roofline_bench_extdata. Optiq has no line for the Infinity Cache or TF32.
ceilings:
  HBMBw: roof.memory_bandwidth
  L2Bw: roof.l2_bandwidth
  L1Bw: roof.l1_bandwidth
  LDSBw: roof.lds_bandwidth
  FP16Flops: roof.vector_fp16
  FP32Flops: roof.vector_fp32
  FP64Flops: roof.vector_fp64
  I32Ops: roof.vector_int32
  I64Ops: roof.vector_int64
  MFMAF4Flops: roof.matrix_fp6_fp4
  MFMAF8Flops: roof.matrix_fp8
  MFMAF16Flops: roof.matrix_fp16
  MFMABF16Flops: roof.matrix_bf16
  MFMAF32Flops: roof.matrix_fp32
  MFMAF64Flops: roof.matrix_fp64
  MFMAI8Ops: roof.matrix_int8

# Despite their names, these columns of compute_kernel_roofline_data are a rate and intensities.
roofline:
  total_flops: work.flops_rate
  hbm_cache_data: memory.intensity
  l2_cache_data: l2.intensity
  l1_cache_data: l1.intensity
  lds_cache_data: lds.intensity
