# A kernel's place under the roofs. The bytes and operations are those of the other blocks.

roofline.vector_fp16:
  name: VALU FLOPs (F16)
  unit: GFLOP/s
  about: The value of vector.fp16_flops_rate, set against its attainable roof.
  formula: vector.fp16_flops_rate
  peak: roof.vector_fp16

roofline.vector_fp32:
  name: VALU FLOPs (F32)
  unit: GFLOP/s
  about: The value of vector.fp32_flops_rate, set against its attainable roof.
  formula: vector.fp32_flops_rate
  peak: roof.vector_fp32

roofline.vector_fp64:
  name: VALU FLOPs (F64)
  unit: GFLOP/s
  about: The value of vector.fp64_flops_rate, set against its attainable roof.
  formula: vector.fp64_flops_rate
  peak: roof.vector_fp64

roofline.vector_int32:
  name: VALU IOPs (INT32)
  unit: GOP/s
  about: The value of vector.int32_ops_rate, set against its attainable roof.
  formula: vector.int32_ops_rate
  peak: roof.vector_int32

roofline.vector_int64:
  name: VALU IOPs (INT64)
  unit: GOP/s
  about: The value of vector.int64_ops_rate, set against its attainable roof.
  formula: vector.int64_ops_rate
  peak: roof.vector_int64

roofline.matrix_fp6_fp4:
  name: MFMA FLOPs (F6F4)
  unit: GFLOP/s
  about: The value of matrix.fp6_fp4_flops_rate, set against its attainable roof.
  formula: matrix.fp6_fp4_flops_rate
  peak: roof.matrix_fp6_fp4

roofline.matrix_fp8:
  name: MFMA FLOPs (F8 {fp8_encoding})
  unit: GFLOP/s
  about: The value of matrix.fp8_flops_rate, set against its attainable roof.
  formula: matrix.fp8_flops_rate
  peak: roof.matrix_fp8

roofline.matrix_fp16:
  name: MFMA FLOPs (F16)
  unit: GFLOP/s
  about: The value of matrix.fp16_flops_rate, set against its attainable roof.
  formula: matrix.fp16_flops_rate
  peak: roof.matrix_fp16

roofline.matrix_bf16:
  name: MFMA FLOPs (BF16)
  unit: GFLOP/s
  about: The value of matrix.bf16_flops_rate, set against its attainable roof.
  formula: matrix.bf16_flops_rate
  peak: roof.matrix_bf16

roofline.matrix_fp32:
  name: MFMA FLOPs (F32)
  unit: GFLOP/s
  about: The value of matrix.fp32_flops_rate, set against its attainable roof.
  formula: matrix.fp32_flops_rate
  peak: roof.matrix_fp32

roofline.matrix_fp64:
  name: MFMA FLOPs (F64)
  unit: GFLOP/s
  about: The value of matrix.fp64_flops_rate, set against its attainable roof.
  formula: matrix.fp64_flops_rate
  peak: roof.matrix_fp64

roofline.matrix_int8:
  name: MFMA IOPs (Int8)
  unit: GOP/s
  about: The value of matrix.int8_ops_rate, set against its attainable roof.
  formula: matrix.int8_ops_rate
  peak: roof.matrix_int8

roofline.memory_bandwidth:
  name: HBM Bandwidth
  unit: GB/s
  about: The value of memory.bandwidth, set against its attainable roof.
  formula: memory.bandwidth
  peak: roof.memory_bandwidth

roofline.infinity_cache_bandwidth:
  name: Infinity Cache Bandwidth
  unit: GB/s
  about: The value of memory.bandwidth, set against its attainable roof.
  formula:
    cdna3: memory.bandwidth
  peak: roof.infinity_cache_bandwidth

roofline.l2_bandwidth:
  name: L2 Cache Bandwidth
  unit: GB/s
  about: The value of l2.bandwidth, set against its attainable roof.
  formula: l2.bandwidth
  peak: roof.l2_bandwidth

roofline.l1_bandwidth:
  name: L1 Cache Bandwidth
  unit: GB/s
  about: The value of l1.bandwidth, set against its attainable roof.
  formula: l1.bandwidth
  peak: roof.l1_bandwidth

roofline.lds_bandwidth:
  name: LDS Bandwidth
  unit: GB/s
  about: The value of lds.bandwidth, set against its attainable roof.
  formula: lds.bandwidth
  peak: roof.lds_bandwidth

memory.intensity:
  name: AI HBM
  unit: FLOP/byte
  about: >-
    Floating-point operations for each byte between the L2 and memory. It holds for the Infinity
    Cache too.
  formula: work.flops / memory.bytes

memory.int_intensity:
  name: Integer AI HBM
  unit: OP/byte
  about: >-
    Integer operations for each byte between the L2 and memory. It holds for the Infinity Cache too.
  formula: work.int_ops / memory.bytes

l2.intensity:
  name: AI L2
  unit: FLOP/byte
  about: Floating-point operations for each byte requested of the L2.
  formula: work.flops / l2.bytes

l2.int_intensity:
  name: Integer AI L2
  unit: OP/byte
  about: Integer operations for each byte requested of the L2.
  formula: work.int_ops / l2.bytes

l1.intensity:
  name: AI L1
  unit: FLOP/byte
  about: Floating-point operations for each byte looked up in the vector L1.
  formula: work.flops / l1.bytes

l1.int_intensity:
  name: Integer AI L1
  unit: OP/byte
  about: Integer operations for each byte looked up in the vector L1.
  formula: work.int_ops / l1.bytes

lds.intensity:
  name: AI LDS
  unit: FLOP/byte
  about: Floating-point operations for each byte that the LDS could have moved.
  formula: work.flops / lds.bytes

lds.int_intensity:
  name: Integer AI LDS
  unit: OP/byte
  about: Integer operations for each byte that the LDS could have moved.
  formula: work.int_ops / lds.bytes
