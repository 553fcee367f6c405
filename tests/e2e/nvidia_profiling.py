"""Runs `ridge profile` and `ridge trace` on the stand-in GPU of tests/stand_ins."""

import pytest
from pytest import approx
from support import has_value, metric, notes

# The stand-in GPU's answers, from tests/stand_ins/gpu.h. A unit of work takes 1 ns.
BYTES_PER_UNIT = 8
COUNTING_NS = 1000
CALL_NS = 2000


class Machine:
    """A working folder, on a machine that has the stand-in GPU."""

    def __init__(self, ridge, folder, stand_ins):
        self.ridge = ridge
        self.folder = folder
        self.program = str(stand_ins / "gpu_program")
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        self.env = {"LD_LIBRARY_PATH": str(stand_ins), "TMPDIR": str(self.scratch)}

    def profile(self, *command, options=(), verb=("profile", "--no-roof"), name="run", **env):
        args = [*verb, "-n", name, *options, "--", *command]
        return self.ridge.run(*args, cwd=self.folder, env=self.env | env)

    def steps(self, steps, **keywords):
        return self.profile(self.program, *steps.split(), **keywords)

    def record(self, steps, **keywords):
        result = self.steps(steps, **keywords)
        assert result.returncode == 0, result.stderr
        return self.workload()

    def workload(self, *selection):
        return Workload(self.ridge, self.folder / "workloads" / "run", *selection)

    def assert_refused(self, result, message, status=3):
        assert result.returncode == status
        assert message in result.stderr.splitlines()[-1]
        assert not (self.folder / "workloads").exists()
        assert not any(self.scratch.iterdir())


class Workload:
    def __init__(self, ridge, folder, *selection):
        workload = ridge.workload(folder, *selection)
        self.device = workload["device"]
        self.timeline = workload["timeline"]
        self.notes = notes(workload)
        self.kernels = {kernel["name"]: kernel for kernel in workload["kernels"]}

    def metric(self, kernel, key):
        return metric(self.kernels[kernel], key)

    def has_value(self, kernel, key):
        return has_value(self.kernels[kernel], key)

    def value(self, kernel, key):
        return self.metric(kernel, key)["value"]


def assert_measured(workload, kernel, units):
    """These three come from different passes, and tracing would falsify the last two."""
    assert workload.value(kernel, "memory.read_bytes") == approx(units * BYTES_PER_UNIT)
    assert workload.value(kernel, "vector.fp32_flops") == approx(units)
    waves = workload.value(kernel, "wave.count")
    assert workload.value(kernel, "wave.instructions") == approx(units / 32 / waves)


def counted_share(workload):
    times = {name: kernel["duration_ns"]["total"] for name, kernel in workload.kernels.items()}
    keys = ("memory.read_bytes", "vector.fp32_flops", "wave.instructions")
    counted = [name for name in times if all(workload.has_value(name, key) for key in keys)]
    return sum(times[name] for name in counted) / sum(times.values())


def open_machine(ridge, tmp_path):
    stand_ins = ridge.binary.parents[1] / "stand_ins"
    if not (stand_ins / "gpu_program").exists():
        pytest.skip("the NVIDIA collector is not built")
    return Machine(ridge, tmp_path, stand_ins)
