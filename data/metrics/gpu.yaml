# Time, clock and the compute units as a whole.

gpu.duration:
  name: Kernel Time
  unit: ns
  about: Time from the start of the dispatch to its end.
  formula: "@duration"

gpu.cycles:
  name: Kernel Time (Cycles)
  unit: cycles
  about: Clock cycles for which the GPU was active, as seen by one die.
  caveat: >-
    Includes the cycles spent starting and stopping the counters, which dilutes every utilization of
    a short kernel.
  formula:
    amd: GRBM_GUI_ACTIVE / $xcds
    nvidia: sm__cycles_elapsed.sum / $compute_units
  wording:
    nvidia:
      about: Clock cycles that the kernel took.

gpu.clock:
  name: Implied Clock
  unit: MHz
  about: >-
    Active cycles over the kernel's time. Peaks assume the highest clock, so a lower one puts them
    out of reach.
  caveat: A value above the highest clock means that the cycles include collection overhead.
  formula: 1000 * gpu.cycles / @duration
  peak: $clock_mhz
  ceiling: $clock_mhz

gpu.utilization:
  name: Accelerator Utilization
  unit: "%"
  about: Share of the counted cycles in which the GPU had any work.
  formula:
    amd: first(100 * GRBM_GUI_ACTIVE / GRBM_COUNT, GPUBusy, GPU_UTIL)

gpu.compute_units:
  name: Num CUs
  unit: CUs
  about: Compute units of the device, or of the partition that ran the kernel.
  formula: $compute_units

cu.cycles:
  name: Available CU Cycles
  unit: cycles
  kind: count
  about: >-
    The kernel's cycles times the number of CUs. It is the denominator of the utilization of every
    unit inside a CU.
  formula: gpu.cycles * $compute_units

cu.active:
  name: Active CUs
  unit: CUs
  about: Mean number of CUs that held at least one wave.
  formula:
    cdna: SQ_BUSY_CU_CYCLES / gpu.cycles
    nvidia: sm__cycles_active.sum / gpu.cycles
  peak: $compute_units
  ceiling: $compute_units

cu.utilization:
  name: CU Utilization
  unit: "%"
  about: >-
    Share of time in which a CU held at least one wave, over all CUs. It is low for a small grid or
    a long tail.
  formula: 100 * cu.active / $compute_units
  peak: 100

cu.ipc:
  name: IPC
  unit: instructions/cycle
  about: Instructions that a CU executed per busy cycle.
  formula:
    cdna: SQ_INSTS / SQ_BUSY_CU_CYCLES
    nvidia: sm__inst_executed.sum / sm__cycles_active.sum
  peak:
    cdna: 5
    nvidia: $simds_per_cu

cu.issue_utilization:
  name: Issue Slot Utilization
  unit: "%"
  about: Share of the cycles in which a scheduler issued an instruction of any kind.
  formula:
    hopper: 100 * sm__inst_executed.sum / ($simds_per_cu * cu.cycles)
  peak: 100

cu.issued_ipc:
  name: IPC (Issued)
  unit: instructions/cycle
  about: >-
    Instructions sent to an execution unit, over the issue slots that waves spent executing. Waits
    and no-ops are left out.
  formula:
    cdna: >-
      (vector.issued_instructions + vmem.issued_instructions + scalar.instructions
      + smem.instructions + branch.instructions + lds.instructions + SQ_INSTS_SENDMSG
      + SQ_INSTS_VSKIPPED) / SQ_ACTIVE_INST_ANY

engine.utilization:
  name: Shader Engine Utilization
  unit: "%"
  about: Share of time in which a shader engine held at least one wave, over all engines.
  formula:
    cdna: 100 * SQ_BUSY_CYCLES / (gpu.cycles * $shader_engines)
