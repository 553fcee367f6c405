# These sentences say why a sampled wave issued no instruction. The names are rocprofiler-sdk's.

NO_INSTRUCTION_AVAILABLE: The instruction had not been fetched. Unroll and branch less; see -b 13.
ALU_DEPENDENCY: It needs the result of earlier arithmetic. Interleave independent work.
WAITCNT: It waits for memory or the LDS. Load earlier, or keep more waves resident.
INTERNAL_INSTRUCTION: It runs an instruction that goes to no pipe, such as s_nop.
BARRIER_WAIT: It waits at a barrier for its workgroup. Even out the waves' work.
ARBITER_NOT_WIN: It was ready, but another wave got the pipe. Give that pipe less work.
ARBITER_WIN_EX_STALL: It was chosen, but the pipe was full. Give that pipe less work.
OTHER_WAIT: It waits for something else, such as the retry of a page fault.
SLEEP_WAIT: It sleeps in s_sleep.
