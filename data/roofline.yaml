# This file lists the lines of the roofline. Each names the metrics of its amount, its rate, its
# attainable roof and its data-sheet peak.
# `aliases` are what --mem-level and --roofline-data-type take.
# `utilization` is the busy share of the unit that does the work. On the families of
# `half_counted_on` the counters see half the work of a packed instruction or a multiply-add.
levels:
  - name: "{memory_kind}"
    aliases: [HBM, DRAM]
    amount: memory.bytes
    rate: memory.bandwidth
    roof: roof.memory_bandwidth
    peak: peak.memory_bandwidth
  # No counter tells its hits from HBM's traffic, so both levels get all that left the L2.
  - name: Infinity Cache
    aliases: [MALL]
    amount: memory.bytes
    rate: memory.bandwidth
    roof: roof.infinity_cache_bandwidth
    peak: peak.infinity_cache_bandwidth
    peak_out_of_reach: true  # The fabric carries little more than a third of it.
  - name: L2
    aliases: [L2]
    amount: l2.bytes
    rate: l2.bandwidth
    roof: roof.l2_bandwidth
    peak: peak.l2_bandwidth
  - name: L1
    aliases: [L1, VL1D]
    amount: l1.bytes
    rate: l1.served_bandwidth
    roof: roof.l1_bandwidth
    peak: peak.l1_served_bandwidth
  - name: "{lds}"
    aliases: [LDS, SHARED]
    amount: lds.bytes
    rate: lds.bandwidth
    roof: roof.lds_bandwidth
    peak: peak.lds_bandwidth

work:
  - name: Vector FP16
    aliases: [FP16]
    amount: vector.fp16_flops
    rate: vector.fp16_flops_rate
    roof: roof.vector_fp16
    peak: peak.vector_fp16
    utilization: vector.utilization
    half_counted_on: [cdna2]
  - name: Vector FP32
    aliases: [FP32]
    amount: vector.fp32_flops
    rate: vector.fp32_flops_rate
    roof: roof.vector_fp32
    peak: peak.vector_fp32
    utilization: vector.utilization
    half_counted_on: [cdna2]
  - name: Vector FP64
    aliases: [FP64]
    amount: vector.fp64_flops
    rate: vector.fp64_flops_rate
    roof: roof.vector_fp64
    peak: peak.vector_fp64
    utilization: vector.utilization
  - name: Vector INT32
    aliases: [I32, INT32]
    amount: vector.int32_ops
    rate: vector.int32_ops_rate
    roof: roof.vector_int32
    peak: peak.vector_int32
    utilization: vector.utilization
    half_counted_on: [cdna2]
  - name: Vector INT64
    aliases: [I64, INT64]
    amount: vector.int64_ops
    rate: vector.int64_ops_rate
    roof: roof.vector_int64
    utilization: vector.utilization
    half_counted_on: [cdna2]
  - name: Matrix FP6/FP4
    aliases: [FP6, FP4]
    amount: matrix.fp6_fp4_flops
    rate: matrix.fp6_fp4_flops_rate
    roof: roof.matrix_fp6_fp4
    peak: peak.matrix_fp6_fp4
  - name: Matrix FP8 {fp8_encoding}
    aliases: [FP8]
    amount: matrix.fp8_flops
    rate: matrix.fp8_flops_rate
    roof: roof.matrix_fp8
    peak: peak.matrix_fp8
  - name: Matrix FP16
    aliases: [FP16]
    amount: matrix.fp16_flops
    rate: matrix.fp16_flops_rate
    roof: roof.matrix_fp16
    peak: peak.matrix_fp16
  - name: Matrix BF16
    aliases: [BF16]
    amount: matrix.bf16_flops
    rate: matrix.bf16_flops_rate
    roof: roof.matrix_bf16
    peak: peak.matrix_bf16
  - name: Matrix TF32
    aliases: [TF32]
    amount: matrix.tf32_flops_bounds
    rate: matrix.tf32_flops_rate
    roof: roof.matrix_tf32
    peak: peak.matrix_tf32
  - name: Matrix FP32
    aliases: [FP32]
    amount: matrix.fp32_flops
    rate: matrix.fp32_flops_rate
    roof: roof.matrix_fp32
    peak: peak.matrix_fp32
  - name: Matrix FP64
    aliases: [FP64]
    amount: matrix.fp64_flops
    rate: matrix.fp64_flops_rate
    roof: roof.matrix_fp64
    peak: peak.matrix_fp64
  - name: Matrix INT8
    aliases: [I8, INT8]
    amount: matrix.int8_ops
    rate: matrix.int8_ops_rate
    roof: roof.matrix_int8
    peak: peak.matrix_int8
