"""Gates every repeat recording of the zoo against every other, and against one made slower."""

import itertools
from collections import Counter
from pathlib import Path

from zoo_common import Json, ask, make_parser, print_table

GATE_PERCENT = "3"


def tally(comparisons: list[Json]) -> list[object]:
    decisions = Counter(comparison["decision"] for comparison in comparisons)
    return [len(comparisons), *(decisions[name] for name in ("accept", "inconclusive", "reject"))]


def coverage(comparisons: list[Json]) -> float:
    intervals = [pair["interval"] for comparison in comparisons for pair in comparison["pairs"]]
    return sum(1 for low, high in intervals if low <= 1 <= high) / len(intervals)


def main() -> None:
    options = make_parser(__doc__).parse_args()

    def gate(before: Path, after: Path, *flags: str) -> Json:
        limit = ("--fail-if-slower", GATE_PERCENT)
        return ask(options.ridge, "compare", before, after, *limit, *flags)

    repeats = sorted(options.recordings.glob("repeat_*"))
    same = [gate(before, after) for before, after in itertools.permutations(repeats, 2)]
    slower = [gate(before, options.recordings / "slower") for before in repeats]
    print_table(
        ["After", "Comparisons", "Accepted", "Inconclusive", "Rejected"],
        [["The same program", *tally(same)], ["10% more work", *tally(slower)]],
    )
    pairs = [pair for comparison in same for pair in comparison["pairs"]]
    widest = max(pair["speedup"] for pair in pairs) - 1
    print(f"Of {len(pairs):,} intervals for an unchanged kernel, {coverage(same):.1%} hold 1.")
    print(f"The totals of two runs differ by at most {widest:.1%}.")
    # An interval holds 1 in both orders or in neither.
    bare = [gate(*runs, "--run-noise", "0") for runs in itertools.combinations(repeats, 2)]
    print(f"With `--run-noise 0`, only {coverage(bare):.0%} of the intervals hold 1.")


if __name__ == "__main__":
    main()
