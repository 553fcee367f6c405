# These metrics place a kernel under the roofs. The bytes and operations are those of the other
# blocks.

memory.intensity:
  name: {amd: AI HBM, nvidia: AI DRAM}
  unit: FLOP/byte
  about:
    amd: >-
      Floating-point operations for each byte between the L2 and memory. It holds for the Infinity
      Cache too.
    nvidia: Floating-point operations for each byte between the L2 and memory.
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
  about:
    amd: Floating-point operations for each byte looked up in the vector L1.
    nvidia: Floating-point operations for each byte looked up in the L1.
  formula: work.flops / l1.bytes

l1.int_intensity:
  name: Integer AI L1
  unit: OP/byte
  about: Integer operations for each byte looked up in the vector L1.
  formula: work.int_ops / l1.bytes

lds.intensity:
  name: {amd: AI LDS, nvidia: AI Shared Memory}
  unit: FLOP/byte
  about:
    amd: Floating-point operations for each byte that the LDS could have moved.
    nvidia: Floating-point operations for each byte that shared memory could have moved.
  formula: work.flops / lds.bytes

lds.int_intensity:
  name: Integer AI LDS
  unit: OP/byte
  about: Integer operations for each byte that the LDS could have moved.
  formula: work.int_ops / lds.bytes
