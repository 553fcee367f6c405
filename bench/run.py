"""Times the commands that read a workload on synthetic ones, in each layout.

Files are read from the page cache where they fit it, and results go to /dev/null. The sizes are
3 dispatches (small), a layout's full size with 5, 50 and 500 kernels (few-kernels, large,
many-kernels), and a tenth of the large one. The tables are Markdown.
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from goals import GOALS, Trial
from inputs import LAYOUTS, SIZES, Case, Inputs, files_in, make_case
from interfaces import INTERFACES
from timing import Cost, best_of, run_peer

REPOSITORY = Path(__file__).resolve().parents[1]
BUILD = REPOSITORY / "build"

# rocprof-compute needs minutes for a large input.
PEER_SIZES = ["small", "large"]

SCALING_STEPS = [("tenth", "large"), ("few-kernels", "large"), ("large", "many-kernels")]


@dataclass(frozen=True)
class Result:
    case: Case
    interface: str
    file_bytes: int
    ridge: Cost
    md5sum: Cost
    gunzip: Cost | None
    peer: Cost | None


def measure(case: Case, folder: Path, options: argparse.Namespace) -> Iterator[Result]:
    files = files_in(folder)
    file_bytes = sum(path.stat().st_size for path in files)
    md5sum = best_of(options.runs, ["md5sum", *files])
    gzipped = [path for path in files if path.suffix == ".gz"]
    gunzip = best_of(options.runs, ["gzip", "-dc", *gzipped]) if gzipped else None
    with_peer = options.peer and case.layout.peer_reads_it and case.size in PEER_SIZES
    for interface in (INTERFACES[name] for name in options.interfaces):
        if not interface.fits(case.layout):
            continue
        with TemporaryDirectory(dir=folder.parent) as scratch:
            arguments = interface.arguments(folder, Path(scratch) / "output")
            ridge = best_of(options.runs, [options.programs / "ridge", *arguments])
        peer = None
        if with_peer and interface.peer_flags is not None:
            peer = run_peer(options.peer, folder, interface.peer_flags, options.peer_timeout)
        yield Result(case, interface.name, file_bytes, ridge, md5sum, gunzip, peer)


def print_table(columns: dict[str, int], rows: Iterable[list[str]]) -> None:
    """Prints each row as soon as it comes. A column's width is negative to align it left."""

    def print_row(cells: Iterable[str]) -> None:
        widths = columns.values()
        padded = (c.rjust(w) if w > 0 else c.ljust(-w) for c, w in zip(cells, widths, strict=True))
        print("|", " | ".join(padded), "|", flush=True)

    print()
    print_row(columns)
    print_row("-" * (w - 1) + ":" if w > 0 else "-" * -w for w in columns.values())
    for row in rows:
        print_row(row)


def duration(cost: Cost | None) -> str:
    if cost is None:
        return ""
    text = f"{cost.seconds * 1000:.1f} ms" if cost.seconds < 1 else f"{cost.seconds:.2f} s"
    return text if cost.finished else f">{text}"


def dispatch_count(case: Case) -> str:
    return f"{case.ranks} x {case.dispatches:,}" if case.ranks else f"{case.dispatches:,}"


CASE_COLUMNS = {"Layout": -14, "Dispatches": 10, "Kernels": 7, "Interface": -10}


def case_cells(result: Result) -> list[str]:
    case = result.case
    return [case.layout.name, dispatch_count(case), str(case.kernels), result.interface]


def print_costs(measurements: Iterable[Result]) -> list[Result]:
    results = []

    def rows() -> Iterator[list[str]]:
        for result in measurements:
            results.append(result)
            yield [
                *case_cells(result),
                f"{result.file_bytes / 1e6:,.2f}",
                duration(result.ridge),
                f"{result.ridge.peak_mib:,.0f}",
                duration(result.md5sum),
                duration(result.gunzip),
            ]

    costs = {"Input MB": 9, "Ridge": 9, "Peak MiB": 8, "md5sum": 9, "gzip -dc": 9}
    print_table(CASE_COLUMNS | costs, rows())
    return results


def print_peer(results: list[Result]) -> None:
    rows = []
    for result in results:
        if peer := result.peer:
            at_least = "" if peer.finished else ">"
            rows.append(
                [
                    *case_cells(result),
                    duration(peer),
                    f"{at_least}{peer.peak_mib:,.0f}",
                    f"{at_least}{peer.seconds / result.ridge.seconds:,.0f}x",
                    f"{at_least}{peer.peak_mib / result.ridge.peak_mib:,.1f}x",
                ]
            )
    if rows:
        costs = {"rocprof-compute": 15, "Peak MiB": 8, "Time ratio": 10, "Memory ratio": 12}
        print_table(CASE_COLUMNS | costs, rows)


def print_scaling(results: list[Result]) -> None:
    def change(before: int, after: int) -> str:
        return f"{before:,}" if before == after else f"{before:,} to {after:,}"

    by_place = {(r.case.layout, r.case.size, r.interface): r for r in results}
    rows = [
        [
            before.case.layout.name,
            change(before.case.dispatches, after.case.dispatches),
            change(before.case.kernels, after.case.kernels),
            before.interface,
            f"{after.ridge.seconds / before.ridge.seconds:.1f}x",
            f"{after.ridge.peak_mib / before.ridge.peak_mib:.1f}x",
        ]
        for before in results
        for smaller, larger in SCALING_STEPS
        if before.case.size == smaller
        and (after := by_place.get((before.case.layout, larger, before.interface)))
    ]
    if rows:
        print_table(CASE_COLUMNS | {"Dispatches": 15, "Kernels": 9, "Time": 6, "Memory": 6}, rows)


def print_goals(names: list[str], trial: Trial) -> None:
    def rows() -> Iterator[list[str]]:
        for name in names:
            cost, figure = GOALS[name].measure(trial)
            usage = [duration(cost), f"{cost.cpu_seconds:.2f} s", f"{cost.peak_mib:,.0f}"]
            yield [name, *usage, figure, GOALS[name].at_most]

    usage_columns = {"Ridge": 9, "CPU": 7, "Peak MiB": 8}
    print_table({"Case": -15} | usage_columns | {"Figure": -30, "Goal, at most": -14}, rows())


def build_programs() -> Path:
    def call(*command: str | Path) -> None:
        subprocess.run(command, cwd=REPOSITORY, stdout=sys.stderr, check=True)

    call("scripts/install-packages", "bench")
    call("make", "--no-print-directory", "build")
    call("flock", REPOSITORY, "cmake", "--build", BUILD, "--target", "generate_workload")
    return BUILD / "bin"


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    for flag, names in [("--layouts", LAYOUTS), ("--sizes", SIZES), ("--interfaces", INTERFACES)]:
        listed = f"any of {', '.join(names)} (all of them)"
        add(flag, nargs="+", choices=names, default=list(names), metavar="NAME", help=listed)
    goals = f"run only these cases that have a goal: {', '.join(GOALS)} (all of them)"
    add("--goals", nargs="*", choices=GOALS, metavar="NAME", help=goals)
    add("--shrink", type=positive, default=1, metavar="N", help="divide all sizes by this")
    add("--dispatches", type=positive, metavar="N", help="the full size of every layout")
    add("--like", type=Path, metavar="WORKLOAD", help="take the device and counters from this")
    add("--seed", type=positive, default=1)
    add("--runs", type=positive, default=3, help="report the best of this many (%(default)s)")
    add("--peer", type=shlex.split, metavar="COMMAND", help="rocprof-compute, to run once beside")
    add("--peer-timeout", type=positive, default=600, metavar="SECONDS", help="(%(default)s)")
    add("--scratch", type=Path, default=BUILD / "bench/inputs", help="where inputs are written")
    add("--keep", action="store_true", help="leave the inputs there, for later runs to use")
    add("--generate-only", action="store_true", help="leave them there and print their paths")
    add("--programs", type=Path, metavar="FOLDER", help="build nothing; use the programs here")
    options = parser.parse_args()
    if options.peer and not options.like:
        parser.error("--peer needs --like: rocprof-compute reads only whole profiles of its own")
    return options


def main() -> None:
    options = parse_options()
    options.programs = (options.programs or build_programs()).resolve()
    keep = options.keep or options.generate_only
    inputs = Inputs(options.programs, options.scratch.resolve(), options.like, options.seed, keep)
    cases = [
        make_case(LAYOUTS[layout], size, options.dispatches).shrunk(options.shrink)
        for layout in options.layouts
        for size in options.sizes
    ]
    if options.generate_only:
        for case in cases:
            with inputs.provide(case) as folder:
                print(folder, flush=True)
        return

    def measurements() -> Iterator[Result]:
        for case in cases:
            with inputs.provide(case) as folder:
                os.sync()  # Writing the input back to disk would compete with what is timed.
                yield from measure(case, folder, options)

    cores = len(os.sched_getaffinity(0))
    print(f"Synthetic inputs, seed {options.seed}; {cores} cores; best of {options.runs}.")
    if options.goals is not None:
        print_goals(options.goals or list(GOALS), Trial(inputs, options.runs, options.shrink))
        return
    results = print_costs(measurements())
    print_peer(results)
    print_scaling(results)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        message = (error.stderr or b"").decode(errors="replace")
        sys.exit(f"{message}failed with status {error.returncode}: {' '.join(map(str, error.cmd))}")
