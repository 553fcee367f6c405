"""The layouts and sizes that are timed, and how each is made."""

import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass(frozen=True)
class Layout:
    name: str
    generated_as: str
    dispatches: int  # At full size, and in each rank.
    ranks: int = 0
    peer_reads_it: bool = False
    converted_to: str | None = None  # An output format of Ridge.


LAYOUTS = {
    layout.name: layout
    for layout in [
        Layout("wide", "wide", 20_000, peer_reads_it=True),
        Layout("long", "long", 10_000, peer_reads_it=True),
        Layout("gzip", "passes", 10_000),
        Layout("rocpd", "rocpd", 10_000),
        Layout("raw-csv", "csv", 10_000),
        Layout("raw-json", "json", 10_000),
        Layout("ridge", "passes", 20_000, converted_to="workload"),
        Layout("ranks", "wide", 500, ranks=200),
        # A trace has about two events for each dispatch.
        Layout("trace-csv", "trace-csv", 500_000),
        Layout("trace-json", "trace-json", 500_000),
        Layout("trace-rocpd", "trace-rocpd", 500_000),
        Layout("trace-perfetto", "trace-csv", 500_000, converted_to="perfetto"),
        Layout("trace-ridge", "trace-csv", 500_000, converted_to="workload"),
    ]
}

SIZES = ["small", "tenth", "few-kernels", "large", "many-kernels"]


@dataclass(frozen=True)
class Case:
    layout: Layout
    size: str
    dispatches: int
    kernels: int
    ranks: int
    streams: int = 1
    shapes: int = 1  # Of each kernel.

    def shrunk(self, factor: int) -> "Case":
        def smaller(count: int) -> int:
            return max(count // factor, min(count, 1))

        dispatches, ranks, streams, shapes = map(
            smaller, [self.dispatches, self.ranks, self.streams, self.shapes]
        )
        kernels = min(self.kernels, dispatches)
        return Case(self.layout, self.size, dispatches, kernels, ranks, streams, shapes)


def make_case(layout: Layout, size: str, full_size: int | None) -> Case:
    if size == "small":
        return Case(layout, size, dispatches=3, kernels=1, ranks=min(layout.ranks, 2))
    dispatches = max((full_size or layout.dispatches) // (10 if size == "tenth" else 1), 1)
    kernels = {"few-kernels": 5, "many-kernels": 500}.get(size, 50)
    return Case(layout, size, dispatches, min(kernels, dispatches), layout.ranks)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def check_call(*command: object) -> None:
    subprocess.run([str(word) for word in command], stdout=subprocess.DEVNULL, check=True)


@dataclass(frozen=True)
class Inputs:
    """Makes inputs in a scratch folder, or finds them there."""

    programs: Path
    scratch: Path
    like: Path | None
    seed: int
    keep: bool

    @contextmanager
    def provide(self, case: Case) -> Iterator[Path]:
        pattern = self.like.resolve().name if self.like else "catalog"
        shape = f"{case.ranks or 1}x{case.dispatches}x{case.kernels}"
        if case.streams > 1 or case.shapes > 1:
            shape += f"x{case.streams}x{case.shapes}"
        folder = self.scratch / f"synthetic-{case.layout.name}-{shape}-{pattern}-seed{self.seed}"
        is_new = not folder.exists()
        if is_new:
            self.scratch.mkdir(parents=True, exist_ok=True)
            # An interrupted input must not be taken for a whole one next time.
            with TemporaryDirectory(dir=self.scratch) as staging:
                self._generate(case, Path(staging)).rename(folder)
        try:
            yield folder
        finally:
            if is_new and not self.keep:
                shutil.rmtree(folder)

    def _generate(self, case: Case, staging: Path) -> Path:
        folder = staging / "generated"
        check_call(
            self.programs / "generate_workload",
            folder,
            f"--layout={case.layout.generated_as}",
            f"--dispatches={case.dispatches}",
            f"--kernels={case.kernels}",
            f"--ranks={case.ranks}",
            f"--streams={case.streams}",
            f"--shapes={case.shapes}",
            f"--seed={self.seed}",
            *([f"--like={self.like}"] if self.like else []),
        )
        if case.layout.name == "gzip":
            with ThreadPoolExecutor() as pool:
                passes = list(folder.glob("results_*.csv"))
                list(pool.map(lambda path: check_call("gzip", "--no-name", path), passes))
        if output_format := case.layout.converted_to:
            converted = staging / "converted"
            converted.mkdir()
            output = converted / ("results.pftrace" if output_format == "perfetto" else "")
            analyze = [self.programs / "ridge", "analyze", "--quiet", "-p", folder]
            check_call(*analyze, "--output-format", output_format, "--output", output)
            return converted
        return folder
