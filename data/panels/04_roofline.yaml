id: 4
alias: roof
title: Roofline
tables:
  - id: 1
    title: Roofline Performance Rates
    rows:
      - roofline.vector_fp16
      - roofline.vector_fp32
      - roofline.vector_fp64
      - roofline.matrix_fp64
      - roofline.matrix_fp32
      - roofline.matrix_fp16
      - roofline.matrix_bf16
      - roofline.matrix_fp8
      - roofline.matrix_fp6_fp4
      - roofline.matrix_int8
      - roofline.memory_bandwidth
      - roofline.l2_bandwidth
      - roofline.l1_bandwidth
      - roofline.lds_bandwidth
      - roofline.infinity_cache_bandwidth
      - roofline.vector_int32
      - roofline.vector_int64
  - id: 2
    title: Roofline Plot Points
    rows:
      - memory.intensity
      - l2.intensity
      - l1.intensity
      - lds.intensity
      - work.flops_rate
      - memory.int_intensity
      - l2.int_intensity
      - l1.int_intensity
      - lds.int_intensity
      - work.int_ops_rate
