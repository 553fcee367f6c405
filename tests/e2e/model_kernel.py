"""The counters that an MI300X would record for a kernel with given loads."""

from dataclasses import dataclass

from synthetic import dispatch

CUS = 304
# Data-sheet rates in GB/s.
MEMORY = 128 * 32 * 1.3
INFINITY_CACHE = 128 * 64 * 2.1
L2 = 128 * 128 * 2.1
L1 = CUS * 128 * 2.1


@dataclass
class Kernel:
    """Loads and shares are percentages. As it stands, it is plainly limited by latency."""

    ns: float = 1e6
    mhz: float = 2100
    memory: float = 10
    l2: float = 5
    l1: float = 2
    lds: float = 0
    vector: float = 5
    matrix: float = 0
    busy: float = 100
    waiting: float = 90
    waiting_to_issue: float = 0
    conflicts: float = 0
    atomics: float = 0
    multiply_adds: float = 0
    lanes: int = 64
    requests_per_instruction: float = 4
    imbalance: float = 1
    workgroups: int = 100_000
    waves_per_cu: float = 32
    vgprs: int = 16
    lds_bytes: int = 0
    scratch: int = 0
    # Counters that are not recorded start with one of these.
    without: tuple = ()
    # The times of the launches, as multiples of `ns`.
    launches: tuple = (1,)

    def counters(self, ns):
        cycles = ns * self.mhz / 1000
        percent_of_cycles = CUS * cycles / 100
        busy = self.busy * percent_of_cycles
        wave_quads = busy * self.waves_per_cu / 4
        vector = self.vector * percent_of_cycles
        lds = self.lds * percent_of_cycles
        requests = self.l2 / 100 * L2 * ns / (128 - 64 * self.atomics / 100)
        atomics = requests * self.atomics / 100
        other_channels = (16 - self.imbalance) / 15
        counters = {
            "GRBM_GUI_ACTIVE": 8 * cycles,
            "SQ_BUSY_CU_CYCLES": busy,
            "SQ_WAVES": 4 * self.workgroups,
            "SQ_WAVE_CYCLES": wave_quads,
            "SQ_WAIT_ANY": wave_quads * self.waiting / 100,
            "SQ_WAIT_INST_ANY": wave_quads * self.waiting_to_issue / 100,
            "SQ_ACTIVE_INST_VALU": vector,
            "SQ_INSTS_VALU": vector,
            "SQ_THREAD_CYCLES_VALU": vector * self.lanes,
            **{
                f"SQ_INSTS_VALU_{operation}_F{bits}": 0
                for operation in ("ADD", "MUL", "FMA", "TRANS")
                for bits in (16, 32, 64)
            },
            "SQ_INSTS_VALU_FMA_F32": vector * self.multiply_adds / 100,
            "SQ_VALU_MFMA_BUSY_CYCLES": 4 * self.matrix * percent_of_cycles,
            "SQ_LDS_IDX_ACTIVE": lds,
            "SQ_LDS_BANK_CONFLICT": lds * self.conflicts / 100,
            "TA_TOTAL_WAVEFRONTS_sum": requests / self.requests_per_instruction,
            "TCP_TOTAL_CACHE_ACCESSES_sum": self.l1 / 100 * L1 * ns / 128,
            "TCP_TCC_READ_REQ_sum": requests - atomics,
            "TCP_TCC_WRITE_REQ_sum": 0,
            "TCP_TCC_ATOMIC_WITH_RET_REQ_sum": 0,
            "TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum": atomics,
            "TCC_REQ_sum": requests,
            "TCC_READ_sum": requests - atomics,
            "TCC_WRITE_sum": 0,
            "TCC_ATOMIC_sum": atomics,
            **{f"TCC_REQ[{i}]": requests / 128 * other_channels for i in range(16)},
            "TCC_REQ[0]": requests / 128 * self.imbalance,
            "TCC_EA0_RDREQ_sum": self.memory / 100 * MEMORY * ns / 64,
            "TCC_EA0_RDREQ_32B_sum": 0,
            "TCC_BUBBLE_sum": 0,
            "TCC_EA0_WRREQ_sum": 0,
            "TCC_EA0_WRREQ_64B_sum": 0,
        }
        return {k: round(v) for k, v in counters.items() if not k.startswith(self.without)}

    def dispatches(self, name="kernel"):
        return [
            dispatch(
                name,
                ns,
                Grid_Size=256 * self.workgroups,
                Arch_VGPR=self.vgprs,
                LDS_Per_Workgroup=self.lds_bytes,
                Scratch_Per_Workitem=self.scratch,
                **self.counters(ns),
            )
            for ns in (self.ns * multiple for multiple in self.launches)
        ]
