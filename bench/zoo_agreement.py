"""Holds Ridge's counts and rates for each kernel of the zoo against those of Nsight Compute."""

import csv
from pathlib import Path

from zoo_common import kernels_of, make_parser, print_table
from zoo_ncu import COUNTS, RATES

COUNT_TOLERANCE = 0.01
RATE_TOLERANCE = 0.05
ROUNDING = 0.005  # ncu prints two decimals.

CACHE_COUNTS = ["l2.requests", "memory.read_bytes", "memory.write_bytes"]
LARGE_BYTES = 100e6  # Twice the L2.
LONG_NS = 100_000
LEAST_GBPS = 100
LEAST_PERCENT = 5

# By kernel and then by Ridge's key.
Values = dict[str, dict[str, float]]


def read_ncu(path: Path) -> Values:
    with path.open() as file:
        return {
            row["kernel"]: {
                **{key: sum(float(row[name]) for name in names) for key, names in COUNTS.items()},
                **{key: float(row[name]) * factor for key, (name, factor) in RATES.items()},
            }
            for row in csv.DictReader(file)
        }


def read_ridge(ridge: Path, workload: Path) -> Values:
    kernels = kernels_of(ridge, workload, "-b", *COUNTS, *RATES)
    return {
        name: {metric["key"]: metric["value"] for metric in kernel["metrics"]}
        for name, kernel in kernels.items()
    }


def make_groups(reference: Values) -> list[tuple[str, float, list[tuple[str, str]]]]:
    """Each is a title, a tolerance, and the kernels and keys of its values."""
    cells = [(kernel, key) for kernel, values in reference.items() for key in values]
    fixed = [(kernel, key) for kernel, key in cells if key in COUNTS and key not in CACHE_COUNTS]
    cached = [(kernel, key) for kernel, key in cells if key in CACHE_COUNTS]
    large = [
        (kernel, key)
        for kernel, key in cached
        if key.endswith("bytes") and reference[kernel][key] >= LARGE_BYTES
    ]
    rates = [(kernel, key) for kernel, key in cells if key in RATES]
    weighty = [
        (kernel, key)
        for kernel, key in rates
        if reference[kernel]["gpu.duration"] >= LONG_NS
        and reference[kernel][key] >= (LEAST_GBPS if key.endswith("bandwidth") else LEAST_PERCENT)
    ]
    return [
        ("Waves, instructions, FLOPs and L1 bytes", COUNT_TOLERANCE, fixed),
        ("L2 requests and DRAM bytes", COUNT_TOLERANCE, cached),
        ("Of those, DRAM bytes from 100 MB", COUNT_TOLERANCE, large),
        ("Rates and times", RATE_TOLERANCE, rates),
        ("Of those, from 100 us and 5% or 100 GB/s", RATE_TOLERANCE, weighty),
    ]


def agreement(values: list[tuple[float, float]], tolerance: float) -> str:
    """Of pairs of a value and its reference. Two zeros prove nothing, and are left out."""
    errors = [
        abs(value - reference) - tolerance * reference
        for value, reference in values
        if max(value, reference) > ROUNDING
    ]
    return f"{sum(error <= ROUNDING for error in errors)} of {len(errors)}"


def main() -> None:
    options = make_parser(__doc__).parse_args()
    reference = read_ncu(options.recordings / "ncu_application.csv")
    tools = {
        "Ridge, rotated": read_ridge(options.ridge, options.recordings / "rotated"),
        "Ridge, replayed": read_ridge(options.ridge, options.recordings / "replayed"),
        "`ncu`, kernel replay": read_ncu(options.recordings / "ncu_kernel.csv"),
    }
    rows = []
    for title, tolerance, cells in make_groups(reference):
        row = [title, f"{tolerance:.0%}"]
        for tool in tools.values():
            values = [(tool[kernel][key], reference[kernel][key]) for kernel, key in cells]
            row.append(agreement(values, tolerance))
        rows.append(row)
    print_table(["Values", "Within", *tools], rows)


if __name__ == "__main__":
    main()
