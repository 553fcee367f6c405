"""A synthetic AMD machine on which Ridge's own kernels can be launched, by tests/stand_ins/hip."""

import pytest
from amd_profiling import Bench
from support import read_rows


class Gpus(Bench):
    def __init__(self, ridge, folder, *arguments, **machine):
        build = ridge.binary.parents[1]
        if not (build / "lib/ridge/ridge-kernels").exists():
            pytest.skip("the GPU kernels are not built")
        super().__init__(ridge, folder, *arguments, **machine)
        self.root = folder / "machine"
        self.env["STAND_IN_HIP_FOLDER"] = str(folder)
        (self.rocm / "lib/libamdhip64.so.7").symlink_to(build / "stand_ins/hip/libamdhip64.so")

    def bench(self, *flags, **env):
        """The ceilings that --bench-only writes, and its warnings."""
        flags = ("--bench-only", "--path", "out", "--overwrite", *flags)
        result = self.run("profile", *flags, env=env)
        assert result.returncode == 0, result.stderr
        (row,) = read_rows(self.folder / "out/roofline.csv")
        rates = {name: float(text) for name, text in row.items() if name != "device"}
        return {name: rate for name, rate in rates.items() if rate}, result.stderr

    def calls(self, kind):
        """The arguments of each call to HIP of this kind."""
        path = self.folder / "calls"
        lines = path.read_text().splitlines() if path.exists() else []
        return [line.split()[1:] for line in lines if line.startswith(kind)]

    def entries(self):
        return sorted(self.folder.glob("cache/ridge/roofs/*.tsv"))
