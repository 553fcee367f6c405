"""Times `ridge numerics` on synthetic tensors that pass, and prints a Markdown table."""

import argparse
import os
import random
from array import array
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import run_once

RIDGE = Path(__file__).resolve().parents[1] / "build/bin/ridge"
COLUMNS = 8_000
# Rows repeat, so that plain Python can work out what is right.
PERIOD = 4


def e4m3(code: int) -> float:
    """For normal numbers."""
    return (-1 if code & 0x80 else 1) * (8 + code % 8) * 2.0 ** (code % 0x80 // 8 - 10)


def draw_codes(count: int) -> bytes:
    return bytes(random.choices([*range(0x40, 0x7F), *range(0xC0, 0xFF)], k=count))


def write(path: Path, kind: str, rows: int, columns: int, pattern: bytes) -> str:
    path.write_bytes(pattern * (rows // PERIOD))
    return f"{path}:{kind}:{rows}x{columns}"


def elementwise_cases(folder: Path, rows: int) -> dict[str, list[str]]:
    codes = draw_codes(PERIOD * COLUMNS)
    values = array("f", [e4m3(code) * random.uniform(0.98, 1.02) for code in codes]).tobytes()
    source = write(folder / "x", "fp32", rows, COLUMNS, values)
    packed = write(folder / "q", "fp8-e4m3-ocp", rows, COLUMNS, codes)
    scales = write(folder / "s", "e8m0", rows, COLUMNS // 32, b"\x7f" * (len(codes) // 32))
    count = f"{rows * COLUMNS / 1e6:g} million"
    conversion = ["--source", source, "--packed", packed]
    return {
        f"{count}, conversion": conversion,
        f"{count}, conversion and MX scales": [*conversion, "--scale", scales],
        f"{count}, given reference": [
            "--result",
            packed,
            "--reference",
            source,
            "--reduction=64",
        ],
    }


def gemm_cases(folder: Path, side: int) -> dict[str, list[str]]:
    a, b = ([draw_codes(side) for _ in range(PERIOD)] for _ in "ab")
    product = array("f")
    for row in a:
        sums = [sum(e4m3(x) * e4m3(y) for x, y in zip(row, other, strict=True)) for other in b]
        product.extend(sums * (side // PERIOD))
    gemm = [
        *("--packed", write(folder / "a", "fp8-e4m3-ocp", side, side, b"".join(a))),
        *("--packed-b", write(folder / "b", "fp8-e4m3-ocp", side, side, b"".join(b))),
        *("--result", write(folder / "c", "fp32", side, side, product.tobytes())),
        "--layout-b=nk",
    ]
    return {
        f"{side}-cubed GEMM": gemm,
        f"{side}-cubed GEMM, narrow accumulator": [*gemm, "--arch=sm_90"],
    }


def cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    multiple = f"a multiple of {PERIOD} (%(default)s)"
    parser.add_argument("--rows", type=int, default=12_500, help=f"of {COLUMNS}, {multiple}")
    parser.add_argument("--side", type=int, default=4096, help=f"of the GEMM, {multiple}")
    parser.add_argument("--ridge", type=Path, default=RIDGE)
    options = parser.parse_args()
    random.seed(1)
    print("| Check | Seconds | CPU seconds | Peak MiB |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        cases = elementwise_cases(Path(folder), options.rows)
        cases |= gemm_cases(Path(folder), options.side)
        for name, flags in cases.items():
            start = cpu_of_children()
            cost = run_once([options.ridge, "numerics", *flags])
            cpu = cpu_of_children() - start
            print(f"| {name} | {cost.seconds:.2f} | {cpu:.2f} | {cost.peak_mib:.0f} |", flush=True)


if __name__ == "__main__":
    main()
