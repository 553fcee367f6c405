"""Profiles PyTorch programs on an NVIDIA GPU, and holds the coverage and the cost against `ncu`.

Nsight Compute counts one launch of each kernel and shape, with Ridge's counters and with its
control of clocks and caches off. Its cost is scaled down to the kernels that Ridge counted.
The table is Markdown.
"""

import argparse
import csv
import subprocess
import sys
from pathlib import Path

from overhead import NCU, ONE_OF_EACH, REPOSITORY, Bench
from timing import Command
from zoo_common import Json, kernels_of

LLAMA: Command = [sys.executable, REPOSITORY / "examples/llama/run.py"]
PROGRAMS: dict[str, Command] = {
    "training": [*LLAMA, "train"],
    "decoding": [*LLAMA, "decode", "--steps", "64"],
    "graph": [*LLAMA, "graph", "--steps", "64"],
    "compiled": [*LLAMA, "train", "--compile", "Llama"],
    "resnet": [sys.executable, REPOSITORY / "bench/gpu/resnet.py"],
    "vit": [sys.executable, REPOSITORY / "bench/gpu/vision_transformer.py"],
}


def is_counted(kernel: Json) -> bool:
    return all(metric["missing"] != "not collected" for metric in kernel["metrics"])


def has_limit(kernel: Json) -> bool:
    return kernel["verdict"]["limit"] not in ("undecided", "too_short")


def share_of(names: set[str], kernels: list[Json]) -> float:
    times = {kernel["name"]: kernel["duration_ns"]["total"] for kernel in kernels}
    return float(sum(times[name] for name in names & times.keys()) / sum(times.values()))


def launches_in(log: Path) -> list[str]:
    """The demangled name of each launch that ncu counted."""
    with log.open() as file:
        _units, *rows = csv.DictReader(line for line in file if line.startswith('"'))
    symbols = "\n".join(row["Kernel Name"] for row in rows)
    return subprocess.check_output(["c++filt", "-i"], input=symbols, text=True).splitlines()


def measure(bench: Bench, name: str) -> str:
    program = PROGRAMS[name]
    alone = bench.run(program)
    ridge = bench.record(["profile", "--no-roof", "--no-source"], name, program)
    if ridge.output.splitlines()[0] != alone.output.splitlines()[0]:
        print(f"{name} gave another result under Ridge", file=sys.stderr)
    log = bench.folder / f"{name}.csv"
    flags = ["--metrics", ",".join(bench.counters()), "--print-kernel-base", "mangled"]
    ncu = bench.run(
        [*NCU, *ONE_OF_EACH, *flags, "--csv", "--page=raw", "--log-file", log, *program]
    )

    workload = bench.folder / "workloads" / name
    whole = list(kernels_of(bench.ridge, workload).values())
    dispatches = sum(kernel["dispatches"] for kernel in whole)
    # The second half has nothing of the start-up.
    later = kernels_of(bench.ridge, workload, "-d", f"{dispatches // 2}-{dispatches - 1}")
    counted = {kernel["name"] for kernel in whole if is_counted(kernel)}
    judged = counted & {kernel["name"] for kernel in whole if has_limit(kernel)}
    launches = launches_in(log)
    alike = sum(launch in counted for launch in launches)
    ridge_adds, ncu_adds = ridge.seconds - alone.seconds, ncu.seconds - alone.seconds
    return (
        f"| {name} | {share_of(judged, whole):.1%} | {share_of(judged, [*later.values()]):.1%} "
        f"| {alone.seconds:.1f} | {ridge_adds:.1f} | {ncu_adds:.1f} | {alike} of {len(launches)} "
        f"| {ridge_adds / (ncu_adds * alike / len(launches)):.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the workloads and ncu's logs")
    parser.add_argument("programs", nargs="*", help=f"some of {', '.join(PROGRAMS)}")
    parser.add_argument("--ridge", type=Path, default=REPOSITORY / "build/bin/ridge")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.ridge.resolve(), options.folder.resolve())
    print(
        "| Program | Counted, of the run | Of its second half | Alone (s) | Ridge adds | ncu adds "
        "| ncu's launches that Ridge counted | Ridge's cost, of ncu's for those |"
    )
    print("|---" * 8 + "|")
    for name in options.programs or PROGRAMS:
        print(measure(bench, name), flush=True)


if __name__ == "__main__":
    main()
