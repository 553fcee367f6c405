"""`ridge doctor --self-test`, on a synthetic GPU that counts the kernels' real instructions."""

import json
import subprocess
from collections import Counter

import pytest
from amd_machine import MODELS
from amd_profiling import kernel_dispatch
from kernel_code import WAVE, amd_loops
from stand_in_hip import Gpus

MEMORY = "wave_count memory_read_bytes memory_write_bytes lds_bytes"
CDNA2 = f"{MEMORY} vector_fp32_flops vector_fp64_flops matrix_int8_ops " + " ".join(
    f"matrix_{kind}_flops" for kind in ("fp16", "bf16", "fp32", "fp64")
)
CHECKED = {
    "MI100": MEMORY,
    "MI210": CDNA2,
    "MI300X": f"{CDNA2} matrix_fp8_flops",
    "MI350X": f"{CDNA2} matrix_fp8_flops matrix_fp6_fp4_flops",
}

# The work behind one tick of each counter, over all lanes.
EVENTS = {
    "stored": {"TCC_EA0_WRREQ": 64, "TCC_EA0_WRREQ_64B": 64},
    "vector fp32": {"SQ_INSTS_VALU_FMA_F32": 2 * WAVE},
    "vector fp64": {"SQ_INSTS_VALU_FMA_F64": 2 * WAVE},
    "matrix fp4": {"SQ_INSTS_VALU_MFMA_MOPS_F6F4": 512},
    "matrix fp8": {"SQ_INSTS_VALU_MFMA_MOPS_F8": 512},
    "matrix fp16": {"SQ_INSTS_VALU_MFMA_MOPS_F16": 512},
    "matrix bf16": {"SQ_INSTS_VALU_MFMA_MOPS_BF16": 512},
    "matrix fp32": {"SQ_INSTS_VALU_MFMA_MOPS_F32": 512},
    "matrix fp64": {"SQ_INSTS_VALU_MFMA_MOPS_F64": 512},
    "matrix int8": {"SQ_INSTS_VALU_MFMA_MOPS_I8": 512},
}
CHIP_EVENTS = {
    "MI100": {"loaded": {"TCC_EA0_RDREQ": 64}, "lds": {"SQ_LDS_IDX_ACTIVE": 128}},
    "MI210": {"loaded": {"TCC_EA0_RDREQ": 64}, "lds": {"SQ_LDS_IDX_ACTIVE": 128}},
    "MI300X": {
        "loaded": {"TCC_EA0_RDREQ": 128, "TCC_BUBBLE": 128},
        "lds": {"SQ_LDS_IDX_ACTIVE": 128},
    },
    "MI350X": {
        "loaded": {"TCC_EA0_RDREQ": 128, "TCC_EA0_RDREQ_128B": 128},
        "lds": {"SQ_LDS_IDX_ACTIVE": 256},
    },
}


def prepare(gpus, errors=None):
    """Tells the stand-in profiler what the kernels do. `errors` scales some of its counters."""
    program = gpus.ridge.binary.parents[1] / "lib/ridge/ridge-kernels"
    chip = MODELS[gpus.model]
    topology = map(str, (0, chip.compute_units, WAVE, 4096, chip.xcds))
    command = [program, "known-answers", gpus.folder / "answers", chip.arch, *topology]
    subprocess.run(command, env=gpus.env, check=True)
    loops = amd_loops(gpus.folder / "image")
    dispatches = []
    for kernel, workgroups, size, _, trips in gpus.calls("launch"):
        threads = int(workgroups) * int(size)
        values = Counter(SQ_WAVES=threads // WAVE)
        for kind, work in loops[kernel].work.items():
            for event, unit in (EVENTS | CHIP_EVENTS[gpus.model]).get(kind, {}).items():
                values[event] += threads * int(trips) * work * (errors or {}).get(event, 1) // unit
        values |= {name.replace("EA0", "EA"): value for name, value in values.items()}
        dispatches.append(kernel_dispatch(kernel, 2_000_000, threads, dict(values), others=0))
    gpus.dispatches(dispatches)


def self_test(gpus, **env):
    """The exit status, and the checks that plain `doctor` does not make, by name."""
    result = gpus.run("doctor", "--self-test", "--output-format", "json", env=env)
    usual = json.loads(gpus.run("doctor", "--output-format", "json").stdout)["checks"]
    added = json.loads(result.stdout)["checks"][len(usual) :]
    return result.returncode, {check["name"]: check for check in added}


def failures(checks):
    return {name: c["finding"] for name, c in checks.items() if c["outcome"] != "passed"}


@pytest.mark.parametrize("model", CHECKED)
def test_right_counts_pass(ridge, tmp_path, model):
    gpus = Gpus(ridge, tmp_path, model)
    prepare(gpus)
    status, checks = self_test(gpus)
    assert (status, failures(checks)) == (0, {})
    assert set(checks) == set(CHECKED[model].split())
    assert len(gpus.runs) <= 3


def test_a_count_that_is_3_percent_off_fails_and_one_that_is_1_percent_off_passes(ridge, tmp_path):
    gpus = Gpus(ridge, tmp_path)
    prepare(gpus, {"SQ_INSTS_VALU_MFMA_MOPS_F8": 0.97, "SQ_LDS_IDX_ACTIVE": 1.01})
    status, checks = self_test(gpus)
    assert status == 1
    assert list(failures(checks)) == ["matrix_fp8_flops"]
    assert checks["matrix_fp8_flops"]["finding"].endswith("(-3.00%)")


def test_a_counter_that_does_not_come_back_fails(ridge, tmp_path):
    gpus = Gpus(ridge, tmp_path)
    prepare(gpus)
    status, checks = self_test(gpus, STAND_IN_FAULT="SQ_INSTS_VALU_FMA_F64")
    assert (status, failures(checks)) == (1, {"vector_fp64_flops": "not collected for vector_fp64"})


def test_kernels_that_cannot_run_fail_with_the_cause(ridge, tmp_path):
    status, checks = self_test(Gpus(ridge, tmp_path), STAND_IN_HIP_FAIL="hipModuleLaunchKernel")
    assert status == 1
    assert "hipModuleLaunchKernel gave" in failures(checks)["self_test"]


def test_a_machine_that_cannot_profile_launches_nothing(ridge, tmp_path):
    gpus = Gpus(ridge, tmp_path)
    (gpus.root / "dev/kfd").unlink()
    status, checks = self_test(gpus)
    assert (status, failures(checks)) == (1, {"self_test": "not run"})
    assert gpus.calls("device") == []
