# What the kernel was launched with.

launch.grid_size:
  name: Grid Size
  unit: work-items
  kind: launch
  about: Work-items in the whole launch.
  formula: "@grid"

launch.workgroup_size:
  name: Workgroup Size
  unit: work-items
  kind: launch
  about: Work-items in one workgroup.
  formula: "@workgroup"

launch.workgroups:
  name: Workgroups
  unit: workgroups
  kind: launch
  about: Workgroups in the launch. With fewer of them than CUs, part of the GPU stays idle.
  formula: ceil(@grid / @workgroup)

launch.vgprs:
  name: VGPRs
  unit: registers
  kind: launch
  about: Vector registers allocated to each work-item.
  caveat: Without --binary it is rounded up, so it may exceed the compiler's count.
  formula: "@vgprs"
  wording: {nvidia: {caveat: ""}}

launch.agprs:
  name: AGPRs
  unit: registers
  kind: launch
  about: >-
    Accumulation registers allocated to each work-item. From MI200 on they share one register file
    with the VGPRs.
  formula:
    cdna: "@agprs"
    unknown: "@agprs"

launch.sgprs:
  name: SGPRs
  unit: registers
  kind: launch
  about: Scalar registers allocated to each wave.
  formula:
    amd: "@sgprs"

launch.lds_bytes:
  name: LDS Allocation
  unit: bytes
  kind: launch
  about: The LDS allocated to each workgroup.
  caveat: Some collectors record only the static part.
  formula: "@lds"
  wording: {nvidia: {caveat: ""}}

launch.scratch_bytes:
  name: Scratch Allocation
  unit: bytes
  kind: launch
  about: >-
    Private memory of each work-item, which holds spilled registers and the stack. A kernel with
    none does not spill to memory.
  formula: "@scratch"
