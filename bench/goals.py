"""The cases that have a goal: one command on one input, beside what it is held against."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import LAYOUTS, Case, Inputs, files_in
from interfaces import INTERFACES
from timing import Cost, best_of


@dataclass(frozen=True)
class Outcome:
    cost: Cost
    output_bytes: int


@dataclass(frozen=True)
class Trial:
    """Runs commands on inputs that are `shrink` times smaller than their cases say."""

    inputs: Inputs
    runs: int
    shrink: int

    def ridge(self, interface: str, folder: Path) -> Outcome:
        os.sync()  # Writing the input back to disk would compete with what is timed.
        with TemporaryDirectory(dir=folder.parent) as scratch:
            output = Path(scratch) / "output"
            arguments = INTERFACES[interface].arguments(folder, output)
            cost = best_of(self.runs, [self.inputs.programs / "ridge", *arguments])
            return Outcome(cost, output.stat().st_size if output.exists() else 0)


# It gets the case as it was run, its input and Ridge's outcome, and words the figure of the goal.
Figure = Callable[[Trial, Case, Path, Outcome], str]


@dataclass(frozen=True)
class Goal:
    case: Case
    interface: str
    figure: Figure
    at_most: str

    def measure(self, trial: Trial) -> tuple[Cost, str]:
        case = self.case.shrunk(trial.shrink)
        with trial.inputs.provide(case) as folder:
            outcome = trial.ridge(self.interface, folder)
            return outcome.cost, self.figure(trial, case, folder, outcome)


def over_md5sum(trial: Trial, _case: Case, folder: Path, outcome: Outcome) -> str:
    md5sum = best_of(trial.runs, ["md5sum", *files_in(folder)])
    return f"{outcome.cost.seconds / md5sum.seconds:.2f}x md5sum"


def over_analyze(trial: Trial, _case: Case, folder: Path, outcome: Outcome) -> str:
    own, analyze = outcome.cost, trial.ridge("default", folder).cost
    return (
        f"{own.seconds / analyze.seconds:.1f}x analyze, "
        f"{own.peak_mib / analyze.peak_mib:.1f}x its memory"
    )


def over_a_tenth(trial: Trial, case: Case, _folder: Path, outcome: Outcome) -> str:
    with trial.inputs.provide(case.shrunk(10)) as folder:
        tenth = trial.ridge("default", folder).cost
    # GNU time counts in hundredths of a second.
    return f"{outcome.cost.cpu_seconds / max(tenth.cpu_seconds, 0.01):.1f}x the CPU of a tenth"


def time_and_memory(_trial: Trial, _case: Case, _folder: Path, outcome: Outcome) -> str:
    return f"{outcome.cost.seconds:.2f} s, {outcome.cost.peak_mib:.0f} MiB"


def size_of_kernel(_trial: Trial, case: Case, _folder: Path, outcome: Outcome) -> str:
    return f"{outcome.output_bytes / case.kernels / 1000:.1f} kB a kernel"


def large(layout: str, dispatches: int = 1_000_000) -> Case:
    return Case(LAYOUTS[layout], "large", dispatches, kernels=50, ranks=0)


GOALS = {
    "csv-trace": Goal(large("trace-csv"), "default", over_md5sum, "1x"),
    "rocpd-trace": Goal(large("trace-rocpd"), "default", over_md5sum, "1x"),
    "rocpd-counters": Goal(large("rocpd", 10_000), "default", over_md5sum, "0.6x"),
    "ridge-trace": Goal(large("trace-ridge"), "default", time_and_memory, "0.31 s, 87 MiB"),
    "compare-traces": Goal(large("trace-csv"), "compare", over_md5sum, "2.2x"),
    "compare-shapes": Goal(
        replace(large("trace-csv", 100_000), shapes=2000), "compare", over_analyze, "2x, 2x"
    ),
    "trace-json": Goal(
        replace(large("trace-csv", 50_000), kernels=50_000), "brief-json", size_of_kernel, "5 kB"
    ),
    "perfetto-export": Goal(large("trace-ridge"), "perfetto", time_and_memory, "1 s"),
    "streams": Goal(
        replace(large("trace-csv", 500_000), streams=50_000), "default", over_a_tenth, "12x"
    ),
}
