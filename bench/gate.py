"""Gates profiles of an unchanged training loop against each other, and against slower ones."""

import itertools
import subprocess
import sys
from pathlib import Path

from zoo_common import REPOSITORY, Json, ask, make_parser, print_table
from zoo_repeats import GATE_PERCENT, tally

PROGRAM = [sys.executable, str(REPOSITORY / "bench/gpu/llama.py")]
REPEATS, SLOWER_REPEATS = 5, 2
SLOWER_PERCENT = "6"


def record(ridge: Path, folder: Path) -> None:
    def profile(name: str, *flags: str) -> None:
        command = [str(ridge), "profile", "-p", str(folder / name), "--", *PROGRAM, *flags]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    found = subprocess.check_output([*PROGRAM, "--find-delay", SLOWER_PERCENT], text=True)
    delay, percent = found.split()
    print(f"With the delay, a step takes {percent}% longer.\n")
    for number in range(REPEATS):
        profile(f"repeat_{number}")
    for number in range(SLOWER_REPEATS):
        profile(f"slower_{number}", "--delay", delay)


def main() -> None:
    parser = make_parser(__doc__)
    parser.set_defaults(recordings=REPOSITORY / "tests/recordings/llama")
    parser.add_argument("--record", action="store_true", help="profile first, on an NVIDIA GPU")
    options = parser.parse_args()
    if options.record:
        record(options.ridge, options.recordings)

    def gate(before: Path, after: Path) -> Json:
        return ask(options.ridge, "compare", before, after, "--fail-if-slower", GATE_PERCENT)

    repeats = sorted(options.recordings.glob("repeat_*"))
    same = [gate(*runs) for runs in itertools.permutations(repeats, 2)]
    changed = sorted(options.recordings.glob("slower_*"))
    slower = [gate(*runs) for runs in itertools.product(repeats, changed)]
    print_table(
        ["After", "Comparisons", "Accepted", "Inconclusive", "Rejected"],
        [["The same program", *tally(same)], ["One kernel slower", *tally(slower)]],
    )
    run = max(one["whole_run"]["speedup"] for one in same) - 1
    kernel = max(k["speedup"] for one in same for k in one["kernels"] if not k["minor"]) - 1
    print(f"The program has {len(same[0]['kernels'])} kernels.")
    print(f"Unchanged runs differ by at most {run:.1%}, and kernels that matter by {kernel:.1%}.")


if __name__ == "__main__":
    main()
