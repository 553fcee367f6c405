# These metrics add up the arithmetic of the vector ALUs and the matrix cores.

work.flops:
  name: FLOPs (Total)
  unit: FLOP
  kind: count
  about: Floating-point operations of all types.
  formula: vector.flops + matrix.flops

work.flops_rate:
  name: Performance (GFLOPs)
  unit: GFLOP/s
  about: Floating-point operations of all types, over time.
  caveat: Types have different roofs. Set each type's own rate against its roof.
  formula: vector.flops_rate + matrix.flops_rate

work.int_ops:
  name: IOPs (Total)
  unit: OP
  kind: count
  about: Integer operations of all types.
  formula: vector.int_ops + matrix.int8_ops

work.int_ops_rate:
  name: Performance (GIOPs)
  unit: GOP/s
  about: Integer operations of all types, over time.
  formula: vector.int_ops_rate + matrix.int8_ops_rate

work.fp16_flops:
  name: F16 OPs
  unit: FLOP
  kind: count
  about:
    amd: FP16 operations of the vector ALUs and the matrix cores.
    nvidia: FP16 operations of the vector ALUs and the tensor cores.
  formula: vector.fp16_flops + matrix.fp16_flops

work.fp32_flops:
  name: F32 OPs
  unit: FLOP
  kind: count
  about: FP32 operations of the vector ALUs and the matrix cores.
  formula: vector.fp32_flops + matrix.fp32_flops

work.fp64_flops:
  name: F64 OPs
  unit: FLOP
  kind: count
  about:
    amd: FP64 operations of the vector ALUs and the matrix cores.
    nvidia: FP64 operations of the vector ALUs and the tensor cores.
  formula: vector.fp64_flops + matrix.fp64_flops
