"""Times `ridge numerics` on synthetic tensors that pass, and prints a Markdown table."""

import os
import random
from array import array
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import run_once

RIDGE = Path(__file__).resolve().parents[1] / "build/bin/ridge"
ROWS, COLUMNS = 12_500, 8_000
SIDE = 4096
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


def elementwise_cases(folder: Path) -> dict[str, list[str]]:
    codes = draw_codes(PERIOD * COLUMNS)
    values = array("f", [e4m3(code) * random.uniform(0.98, 1.02) for code in codes]).tobytes()
    source = write(folder / "x", "fp32", ROWS, COLUMNS, values)
    packed = write(folder / "q", "fp8-e4m3-ocp", ROWS, COLUMNS, codes)
    scales = write(folder / "s", "e8m0", ROWS, COLUMNS // 32, b"\x7f" * (len(codes) // 32))
    conversion = ["--source", source, "--packed", packed]
    return {
        "100 million, conversion": conversion,
        "100 million, conversion and MX scales": [*conversion, "--scale", scales],
        "100 million, given reference": [
            "--result",
            packed,
            "--reference",
            source,
            "--reduction=64",
        ],
    }


def gemm_cases(folder: Path) -> dict[str, list[str]]:
    a, b = ([draw_codes(SIDE) for _ in range(PERIOD)] for _ in "ab")
    product = array("f")
    for row in a:
        sums = [sum(e4m3(x) * e4m3(y) for x, y in zip(row, other, strict=True)) for other in b]
        product.extend(sums * (SIDE // PERIOD))
    gemm = [
        *("--packed", write(folder / "a", "fp8-e4m3-ocp", SIDE, SIDE, b"".join(a))),
        *("--packed-b", write(folder / "b", "fp8-e4m3-ocp", SIDE, SIDE, b"".join(b))),
        *("--result", write(folder / "c", "fp32", SIDE, SIDE, product.tobytes())),
        "--layout-b=nk",
    ]
    return {"4096-cubed GEMM": gemm, "4096-cubed GEMM, narrow accumulator": [*gemm, "--arch=sm_90"]}


def cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    random.seed(1)
    print("| Check | Seconds | CPU seconds | Peak MiB |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for name, flags in (elementwise_cases(Path(folder)) | gemm_cases(Path(folder))).items():
            start = cpu_of_children()
            cost = run_once([RIDGE, "numerics", *flags])
            cpu = cpu_of_children() - start
            print(f"| {name} | {cost.seconds:.2f} | {cpu:.2f} | {cost.peak_mib:.0f} |", flush=True)


if __name__ == "__main__":
    main()
