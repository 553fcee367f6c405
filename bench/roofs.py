"""Sets Ridge's measured ceilings beside what PyTorch and its BLAS reach on the same GPU.

With workloads, it also finds the kernel that comes nearest each of those ceilings. The tables are
Markdown.
"""

import argparse
import csv
import importlib
import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from timing import run

BUILD = Path(__file__).resolve().parents[1] / "build"

SIDES = [4096, 8192]
COPY_BYTES = 4 << 30


def best_ns(torch: Any, work: Callable[[], object]) -> float:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(11)]
    work()
    events[0].record()
    for event in events[1:]:
        work()
        event.record()
    torch.cuda.synchronize()
    return 1e6 * float(min(events[i].elapsed_time(events[i + 1]) for i in range(len(events) - 1)))


def best_product(torch: Any, multiply: Callable[[Any, Any], object], dtype: Any) -> float:
    """Zeros draw less power than random numbers, and so keep a higher clock."""
    rates = []
    for side in SIDES:
        for fill in (torch.zeros, torch.randn):
            a, b = (fill(side, side, device="cuda").to(dtype) for _ in range(2))
            rates.append(2 * side**3 / best_ns(torch, partial(multiply, a, b.t())))
    return float(max(rates))


def references() -> Iterator[tuple[str, str, float]]:
    """A column of roofline.csv, what is compared with it, and that rate in G/s."""
    torch: Any = importlib.import_module("torch")  # Only this part needs it installed.
    source, target = (torch.zeros(COPY_BYTES // 4, device="cuda") for _ in range(2))
    yield "HBMBw", "Copy", 2 * COPY_BYTES / best_ns(torch, partial(target.copy_, source))
    yield "HBMBw", "Fill", COPY_BYTES / best_ns(torch, target.zero_)
    yield "HBMBw", "Sum", COPY_BYTES / best_ns(torch, source.sum)

    one = torch.ones((), device="cuda")
    scaled = partial(torch._scaled_mm, scale_a=one, scale_b=one, use_fast_accum=True)
    yield "MFMAF8Flops", "GEMM", best_product(torch, scaled, torch.float8_e4m3fn)
    yield "MFMAI8Ops", "GEMM", best_product(torch, torch._int_mm, torch.int8)
    yield "MFMAF16Flops", "GEMM", best_product(torch, torch.mm, torch.float16)
    yield "MFMABF16Flops", "GEMM", best_product(torch, torch.mm, torch.bfloat16)
    yield "MFMAF64Flops", "GEMM", best_product(torch, torch.mm, torch.float64)
    yield "FP32Flops", "GEMM", best_product(torch, torch.mm, torch.float32)
    torch.backends.cuda.matmul.allow_tf32 = True
    yield "MFMATF32Flops", "GEMM", best_product(torch, torch.mm, torch.float32)


def print_references(ceilings: dict[str, float]) -> None:
    print("| Ceiling | G/s | PyTorch | G/s | Ceiling over it |\n|---|--:|---|--:|--:|")
    for column, name, rate in references():
        roof = ceilings[column]
        print(f"| {column} | {roof:,.0f} | {name} | {rate:,.0f} | {roof / rate:.0%} |", flush=True)


def shares_of_roofs(ridge: Path, workload: Path, roofs: Path) -> Iterator[tuple[str, float, str]]:
    """A roof, a kernel's percent of it, and the kernel."""
    with TemporaryDirectory() as folder:
        copy = shutil.copytree(workload, Path(folder) / "workload")
        shutil.copy(roofs, copy)
        command = [ridge, "analyze", "-p", copy, "-b", "4", "--output-format", "json"]
        (report,) = json.loads(subprocess.check_output(command))["workloads"]
    for kernel in report["kernels"]:
        for point in kernel["roofline"]["traffic"] + kernel["roofline"]["work"]:
            if point["percent_of_roof"]:
                roof = point.get("level") or point["type"]
                yield roof, point["percent_of_roof"], kernel["short_name"]


def print_nearest(ridge: Path, workloads: list[Path], roofs: Path) -> None:
    shares = (share for path in workloads for share in shares_of_roofs(ridge, path, roofs))
    nearest = {roof: (percent, kernel) for roof, percent, kernel in sorted(shares)}
    print("\n| Roof | Nearest kernel | Share |\n|---|---|--:|")
    for roof, (percent, kernel) in nearest.items():
        print(f"| {roof} | `{kernel}` | {percent:.0f}% |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ridge", type=Path, default=BUILD / "bin/ridge")
    parser.add_argument("--roofs", type=Path, help="use this roofline.csv, and no GPU")
    parser.add_argument("workloads", type=Path, nargs="*", help="recorded on this model of GPU")
    options = parser.parse_args()

    with TemporaryDirectory() as folder:
        roofs = options.roofs or Path(folder) / "roofline.csv"
        if not options.roofs:
            seconds = run([options.ridge, "profile", "--bench-only", "--path", folder])
            print(f"The benchmarks took {seconds:.1f} s.\n")
            (row,) = csv.DictReader(roofs.read_text().splitlines())
            print_references({column: float(rate) for column, rate in row.items()})
        if options.workloads:
            print_nearest(options.ridge, options.workloads, roofs)


if __name__ == "__main__":
    main()
