"""Writes examples/workloads/synthetic-*: a model layer on two MI300X, before and after tuning.

Usage: example_model.py RIDGE FOLDER
No GPU made these numbers. They follow from the loads below.
"""

import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from model_kernel import CUS, Kernel
from synthetic import write_workload

CHANNELS = 128
DISPATCHES = 8
NOTE = {"code": "synthetic", "message": "Synthetic data: a model made these numbers, not a GPU."}


@dataclass
class Layer(Kernel):
    """Adds the counters that the diagram, the roofline and the heat map draw."""

    # The share of the L2's requests that are writes.
    writes: float = 0.3

    def counters(self, ns):
        counters = super().counters(ns)
        for more in (self.memory_counters, self.issue_counters, self.channel_counters):
            counters.update({name: round(count) for name, count in more(counters).items()})
        return counters

    def memory_counters(self, base):
        requests, fabric = base["TCC_REQ_sum"], base["TCC_EA0_RDREQ_sum"]
        reads, writes = 1 - self.writes, self.writes
        misses = min(requests, fabric / 2)
        lanes = 64 * base["TA_TOTAL_WAVEFRONTS_sum"]
        latency = 600 + 12 * self.memory
        return {
            "TCP_TOTAL_ACCESSES_sum": lanes,
            "TCP_TOTAL_READ_sum": lanes * reads,
            "TCP_TOTAL_WRITE_sum": lanes * writes,
            "TCP_TOTAL_ATOMIC_WITH_RET_sum": 0,
            "TCP_TOTAL_ATOMIC_WITHOUT_RET_sum": 0,
            "TCP_TCC_READ_REQ_sum": requests * reads,
            "TCP_TCC_WRITE_REQ_sum": requests * writes,
            "TCP_GATE_EN1_sum": base["SQ_BUSY_CU_CYCLES"],
            "TCP_TCR_TCP_STALL_CYCLES_sum": base["SQ_BUSY_CU_CYCLES"] * self.memory / 400,
            "TCC_READ_sum": requests * reads,
            "TCC_WRITE_sum": requests * writes,
            "TCC_HIT_sum": requests - misses,
            "TCC_MISS_sum": misses,
            **dict.fromkeys(["TCC_EA0_RDREQ_sum", "TCC_EA0_RDREQ_DRAM_sum"], fabric * reads),
            **{f"TCC_EA0_WRREQ{kind}_sum": fabric * writes for kind in ("", "_64B", "_DRAM")},
            "TCC_EA0_RDREQ_LEVEL_sum": fabric * reads * latency,
            "TCC_EA0_WRREQ_LEVEL_sum": fabric * writes * latency / 2,
            "TCC_EA0_ATOMIC_sum": 0,
            "TCC_EA0_ATOMIC_LEVEL_sum": 0,
        }

    def issue_counters(self, base):
        vector, waves = base["SQ_INSTS_VALU"], base["SQ_WAVES"]
        # A 16x16x16 BF16 product is 16 units of 512 operations, and takes 16 cycles.
        matrix = base["SQ_VALU_MFMA_BUSY_CYCLES"] / 16
        lds = (base["SQ_LDS_IDX_ACTIVE"] - base["SQ_LDS_BANK_CONFLICT"]) / 4
        issued = {
            "VMEM": base["TA_TOTAL_WAVEFRONTS_sum"],
            "LDS": lds,
            "SALU": vector / 5,
            "SMEM": 6 * waves,
            "BRANCH": vector / 30,
            "GDS": 0,
        }
        total = vector + sum(issued.values())
        return {
            **{f"SQ_INSTS_{kind}": count for kind, count in issued.items()},
            "SQ_INSTS": total,
            "SQ_THREAD_CYCLES_VALU": vector * self.lanes,
            **dict.fromkeys(["SQ_INSTS_MFMA", "SQ_INSTS_VALU_MFMA_BF16"], matrix),
            **{f"SQ_INSTS_VALU_MFMA_MOPS_{kind}": 0 for kind in ("F8", "F16", "F32", "F64", "I8")},
            "SQ_INSTS_VALU_MFMA_MOPS_BF16": 16 * matrix,
            "SQ_INSTS_VALU_INT32": 0,
            "SQ_INSTS_VALU_INT64": 0,
            "SQ_ACTIVE_INST_SCA": issued["SALU"],
            "SQ_ACTIVE_INST_MISC": issued["BRANCH"],
            "SQ_ACTIVE_INST_VMEM": issued["VMEM"],
            "SQ_ACTIVE_INST_FLAT": 0,
            "SQ_INST_LEVEL_LDS_ACCUM": lds * (70 + 3 * self.conflicts),
            "SPI_CSN_NUM_THREADGROUPS": self.workgroups,
            "SPI_CSN_WAVE": waves,
            **self.cache_counters("DCACHE", "DATA_READ", issued["SMEM"], miss_share=0.04),
            **self.cache_counters("ICACHE", "INST", total / 8, miss_share=0.001),
            "SQC_DCACHE_INFLIGHT_LEVEL_ACCUM": issued["SMEM"] * 64,
            "SQC_TC_DATA_WRITE_REQ": 0,
            "SQC_TC_DATA_ATOMIC_REQ": 0,
            "SQ_IFETCH": total / 8,
            "SQ_IFETCH_LEVEL_ACCUM": total / 8 * 22,
        }

    @staticmethod
    def cache_counters(cache, kind, requests, miss_share):
        return {
            f"SQC_{cache}_REQ": requests,
            f"SQC_{cache}_HITS": requests * (1 - miss_share),
            f"SQC_{cache}_MISSES": requests * miss_share,
            f"SQC_{cache}_MISSES_DUPLICATE": 0,
            f"SQC_TC_{kind}_REQ": requests * miss_share,
        }

    def channel_counters(self, base):
        """One channel of each die has `imbalance` times the mean, and hits less."""
        noise = random.Random(1)
        weights = [
            noise.uniform(0.94, 1.06) * (self.imbalance if channel % 16 == 5 else 1)
            for channel in range(CHANNELS)
        ]
        counters = {}
        for name, power in (("REQ", 1), ("HIT", 0.8), ("MISS", 1.2), ("EA0_RDREQ", 1.2)):
            scale = base[f"TCC_{name}_sum"] / sum(weight**power for weight in weights)
            for channel, weight in enumerate(weights):
                counters[f"TCC_{name}[{channel}]"] = scale * weight**power
        return counters

    def faster(self, times, **changes):
        """The same work in less time, so that every load is higher."""
        loads = ("memory", "l2", "l1", "lds", "vector", "matrix")
        higher = {load: getattr(self, load) * times for load in loads}
        return replace(self, ns=self.ns / times, **{**higher, **changes})


def layer(us, **loads):
    return Layer(ns=1000 * us, mhz=2080, busy=98, workgroups=CUS * 32, multiply_adds=55, **loads)


def tiled(us, **loads):
    waves = {"waiting": 35, "waiting_to_issue": 30, "waves_per_cu": 16}
    return layer(us, vgprs=128, lds_bytes=16384, writes=0.1, **waves, **loads)


BEFORE = {
    "attention_forward<bf16, 128>": tiled(
        1840, lds=88, conflicts=62, matrix=27, vector=38, memory=14, l2=9, l1=7
    ),
    "gemm_qkv<bf16, 256, 128>": tiled(1120, matrix=82, lds=41, vector=29, memory=23, l2=24, l1=14),
    "rms_norm<float>": layer(610, memory=84, l2=17, l1=9, vector=9, writes=0.5),
    "gather_rows<float>": layer(480, memory=21, l2=8, l1=4, vector=2, imbalance=4.5),
    "gelu_exact<float>": layer(390, vector=87, memory=38, l2=7, l1=3, waiting=30, writes=0.5),
    "rope_rotate<float>": layer(170, memory=44, l2=82, l1=48, vector=21, waiting=70),
}
CHANGES = {
    "attention_forward<bf16, 128>": {"times": 2.1, "conflicts": 0, "lds": 70},
    "gather_rows<float>": {"times": 3.4, "imbalance": 1},
}
AFTER = {name: one.faster(**CHANGES.get(name, {"times": 1})) for name, one in BEFORE.items()}


def write_example(ridge, folder, name, kernels):
    noise = random.Random(name)
    dispatches = [
        {**dispatch, "GPU_ID": turn % 2}
        for turn in range(DISPATCHES)
        for title, kernel in kernels.items()
        for dispatch in replace(kernel, multiples=(noise.uniform(0.99, 1.01),)).dispatches(title)
    ]
    target = folder / f"synthetic-{name}" / "MI300X"
    with tempfile.TemporaryDirectory() as scratch:
        write_workload(Path(scratch), dispatches, command="none: the data is synthetic")
        convert = ["--output-format", "workload", "--overwrite", "--output-name", target]
        subprocess.run([ridge, "analyze", "-q", "-p", scratch, *convert], check=True)
    manifest = json.loads((target / "manifest.json").read_text())
    (target / "manifest.json").write_text(
        json.dumps({**manifest, "notes": [NOTE]}, indent=2) + "\n"
    )


def write_examples(ridge, folder):
    write_example(ridge, folder, "before", BEFORE)
    write_example(ridge, folder, "after", AFTER)


if __name__ == "__main__":
    write_examples(sys.argv[1], Path(sys.argv[2]))
