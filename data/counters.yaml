# Prefix in a recording, in capitals: prefix in formulas.
renamed:
  TCC_EA_: TCC_EA0_
  FETCHSIZE: FETCH_SIZE
  WRITESIZE: WRITE_SIZE

# Every dispatch runs at least one wave for at least one cycle, so 0 means a dead counter.
# Other accumulators can be 0, but no latency can, so those formulas make that undefined.
never_zero:
  - GRBM_COUNT
  - GRBM_GUI_ACTIVE
  - SQ_BUSY_CU_CYCLES
  - SQ_BUSY_CYCLES
  - SQ_LEVEL_WAVES_ACCUM
  - SQ_WAVES
  - SQ_WAVE_CYCLES
  # Every useful kernel touches memory. Profiles of RDNA 3.5 record 0 here for a plain copy.
  - TCP_REQ

# Parts of the names of the kernels of RCCL, NCCL and the like. They wait for other GPUs, so their
# counters say little, and counting them can hang the job.
collectives: [ncclDevKernel, ncclKernel, rcclGenericKernel, mscclKernel, nvshmem, rocshmem]
