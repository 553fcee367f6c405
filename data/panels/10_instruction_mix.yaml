# This block counts instructions by kind.
id: 10
alias: cu_ins
title: {amd: Compute Units - Instruction Mix, nvidia: SMs - Instruction Mix}
units: [SQ]
tables:
  - id: 1
    title: Overall Instruction Mix
    rows:
      - vector.instructions
      - vmem.instructions
      - {metric: lds.instructions, name: {amd: LDS, nvidia: Shared Memory}}
      - matrix.instructions
      - scalar.instructions
      - smem.instructions
      - branch.instructions
      # rocprof-compute lacks the rows from here on.
      - {metric: vector.issued_instructions, except: [cdna2]}
  - id: 2
    title: {amd: VALU Arithmetic Instruction Mix, nvidia: Vector Arithmetic Instruction Mix}
    rows:
      - vector.int32_instructions
      - vector.int64_instructions
      - vector.fp16_add_instructions
      - vector.fp16_mul_instructions
      - vector.fp16_fma_instructions
      - vector.fp16_transcendental_instructions
      - vector.fp32_add_instructions
      - vector.fp32_mul_instructions
      - vector.fp32_fma_instructions
      - vector.fp32_transcendental_instructions
      - vector.fp64_add_instructions
      - vector.fp64_mul_instructions
      - vector.fp64_fma_instructions
      - vector.fp64_transcendental_instructions
      - vector.conversion_instructions
  - id: 3
    title: VMEM Instruction Mix
    rows:
      - {metric: vmem.global_instructions, name: Global/Generic Instr}
      - {metric: vmem.global_reads, name: Global/Generic Read}
      - {metric: vmem.global_writes, name: Global/Generic Write}
      - {metric: vmem.global_atomics, name: Global/Generic Atomic}
      - {metric: vmem.buffer_instructions, name: Buffer Instr}
      - {metric: vmem.buffer_coalescable, name: Buffer Coalescable Instr}
      - {metric: vmem.buffer_reads, name: Buffer Read}
      - {metric: vmem.buffer_writes, name: Buffer Write}
      - {metric: vmem.buffer_atomics, name: Buffer Atomic}
  - id: 4
    title: MFMA Arithmetic Instruction Mix
    rows:
      - matrix.int8_instructions
      - matrix.fp8_instructions
      - matrix.fp16_instructions
      - matrix.bf16_instructions
      - matrix.fp32_instructions
      - matrix.fp64_instructions
      - matrix.fp6_fp4_instructions
