# These are sums over a kernel's instructions. Rules use them as values, and in `where` to say which
# lines have a fault. That takes the first sum above 0, so counts of a waste come before mere time.

sums:
  code.time:
    of: the time
    each: its.time
  code.conflicts:
    of: the conflicts
    each: its.lds_cycles - its.ideal_lds_cycles
  code.lds_cycles:
    of: {amd: the LDS's cycles, nvidia: the shared memory wavefronts}
    each: its.lds_cycles
  code.lds_time:
    of: {amd: the time of LDS accesses, nvidia: the time of shared memory accesses}
    kinds: [lds_read, lds_write, lds_atomic]
    each: its.time
  code.lds_accesses:
    of: {amd: the LDS accesses, nvidia: the shared memory accesses}
    kinds: [lds_read, lds_write]
    each: its.hits
  code.narrow_lds_time:
    of: the time of reads below 8 bytes
    kinds: [lds_read]
    each: its.time * (its.bytes < 8)
  code.lds_atomic_time:
    of: {amd: the time of LDS atomics, nvidia: the time of shared memory atomics}
    kinds: [lds_atomic]
    each: its.time
  code.wasted_sectors:
    of: the excess sectors
    each: its.sectors - its.ideal_sectors
  code.sectors:
    of: the sectors
    each: its.sectors
  code.sectors_loaded:
    of: the sectors loaded
    kinds: [load]
    each: its.sectors
  code.memory_time:
    of: the time of memory accesses
    kinds: [load, store, atomic]
    each: its.time
  code.load_time:
    of: the time of loads
    kinds: [load]
    each: its.time
  code.narrow_time:
    of: the time of accesses below 16 bytes
    kinds: [load, store]
    each: its.time * (its.bytes < 16)
  code.atomic_time:
    of: the time of atomics
    kinds: [atomic]
    each: its.time
  code.scratch_runs:
    of: {amd: the scratch accesses, nvidia: the local memory accesses}
    kinds: [scratch]
    each: its.hits
  code.scratch_time:
    of: {amd: the time of scratch accesses, nvidia: the time of local memory accesses}
    kinds: [scratch]
    each: its.time
  code.lanes_lost:
    of: the lanes that branches leave idle
    each: its.lanes_lost
  code.idle_lanes:
    of: the idle lanes
    each: its.hits * $wave_size - its.lanes
  code.float_time:
    of: the time of floating-point arithmetic
    kinds: [float, fp64]
    each: its.time
  code.arithmetic_time:
    of: the time of arithmetic
    kinds: [float, fp64, special, integer]
    each: its.time
  code.matrix_time:
    of: {amd: the time of matrix instructions, nvidia: the time of tensor instructions}
    kinds: [matrix]
    each: its.time
  code.matrix_instructions:
    of: {amd: the matrix instructions, nvidia: the tensor instructions}
    kinds: [matrix]
    each: its.hits
  code.staging_time:
    of: the time of loading tiles and of barriers
    kinds: [load, lds_write, barrier]
    each: its.time
  code.barrier_time:
    of: the time at barriers
    kinds: [barrier]
    each: its.time
  code.barriers:
    of: the barriers
    kinds: [barrier]
    each: its.hits
  # A thread trace follows only some of the waves, and each of those ends once.
  code.traced_waves:
    of: the waves that were traced
    mnemonics: [s_endpgm*]
    each: its.hits
  code.stores:
    of: the stores
    kinds: [store]
    each: its.hits
  code.loads:
    of: the loads
    kinds: [load]
    each: its.hits
  code.loaded_bytes:
    of: the bytes loaded
    kinds: [load]
    each: its.hits * its.bytes
  code.instructions:
    of: the instructions
    each: its.hits
  code.float_instructions:
    of: the floating-point instructions
    kinds: [float]
    each: its.hits
  # NVIDIA's compiler marks these under --use_fast_math. AMD's instructions have no such mark.
  code.flushing_instructions:
    of: the instructions that flush subnormal numbers
    kinds: [float]
    mnemonics: ["*.FTZ*"]
    each: its.hits
  code.integer_instructions:
    of: the integer instructions
    kinds: [integer]
    each: its.hits

  # A costly operation becomes many ordinary instructions, so all the arithmetic of its line counts.
  # A compiler may give one line to much unrelated code, so the operations are counted too.
  code.fp64_operations:
    of: the FP64 instructions
    mnemonics: &fp64 [DADD*, DMUL*, DFMA*, "[FI]2[FI]*.F64*", MUFU.*64H, v_*_f64*]
    each: its.hits
  code.fp64_conversions:
    of: the conversions between FP32 and FP64
    mnemonics: [F2F*.F64.F32*, F2F*.F32.F64*, v_cvt_f64_f32*, v_cvt_f32_f64*]
    each: its.hits
  code.fp64:
    of: the arithmetic on lines with FP64
    kinds: [fp64, special, float, integer, branch]
    lines_with: *fp64
    each: its.hits
  code.divisions:
    of: the divisions and roots
    mnemonics: &divisions [MUFU.RCP*, MUFU.RSQ*, v_div_fixup_f32, v_div_fixup_f64, v_sqrt_f32*]
    each: its.hits
  code.fp64_divisions:
    of: the divisions and roots in FP64
    mnemonics: [MUFU.*64H, v_div_fixup_f64]
    each: its.hits
  # An integer division takes a reciprocal too.
  code.integer_reciprocals:
    of: the reciprocals for integer divisions
    mnemonics: [I2F*.RP]
    each: its.hits
  code.division:
    of: the arithmetic on lines that divide or take roots
    kinds: [special, float, fp64, integer, branch]
    lines_with: *divisions
    each: its.hits
  # On NVIDIA, hard cases such as subnormal numbers go to a subroutine, which is not on that line.
  # AMD's divisions take the same path for every value.
  code.division_calls:
    of: the divisions and roots that take the slow path
    mnemonics: [CALL*]
    lines_with: *divisions
    each: its.hits
  # An exact division or root checks for hard cases, which the approximate ones do not.
  code.division_checks:
    of: the checks of exact divisions
    mnemonics: [BRA*, v_div_fixup*, v_cmp_class*]
    lines_with: *divisions
    each: its.hits
  code.integer_divisions:
    of: the integer divisions
    mnemonics: &integer_divisions [I2F*.RP, IMAD.HI*, v_rcp_iflag*, v_mul_hi_*]
    each: its.hits
  code.integer_division:
    of: the arithmetic on lines that divide integers
    kinds: [special, integer, branch]
    lines_with: *integer_divisions
    each: its.hits
  code.transcendentals:
    of: the arithmetic on lines with transcendentals
    kinds: [special, float, integer, branch]
    lines_with: [MUFU.EX2*, MUFU.LG2, MUFU.SIN, MUFU.COS, MUFU.TANH*, v_exp*, v_log*, v_sin*,
                 v_cos*, "*[!a-z]logf(*", "*[!a-z]sinf(*", "*[!a-z]cosf(*", "*[!a-z]sincosf(*"]
    each: its.hits

  code.fetch_stalls:
    of: the waits for instructions
    each: stall.no_instructions + stall.no_instruction_available
  code.fence_stalls:
    of: the waits at fences
    each: stall.membar
