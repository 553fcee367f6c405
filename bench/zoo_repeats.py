"""Gates every repeat recording of the zoo against every other, and against one made slower."""

import itertools
from collections import Counter
from pathlib import Path

from zoo_common import Json, ask, make_parser, print_table

GATE_PERCENT = "3"


def tally(comparisons: list[Json]) -> list[object]:
    decisions = Counter(comparison["decision"] for comparison in comparisons)
    return [len(comparisons), *(decisions[name] for name in ("accept", "inconclusive", "reject"))]


def main() -> None:
    options = make_parser(__doc__).parse_args()

    def gate(before: Path, after: Path) -> Json:
        return ask(options.ridge, "compare", before, after, "--fail-if-slower", GATE_PERCENT)

    repeats = sorted(options.recordings.glob("repeat_*"))
    same = [gate(before, after) for before, after in itertools.permutations(repeats, 2)]
    slower = [gate(before, options.recordings / "slower") for before in repeats]
    print_table(
        ["After", "Comparisons", "Accepted", "Inconclusive", "Rejected"],
        [["The same program", *tally(same)], ["10% more work", *tally(slower)]],
    )
    pairs = [pair for comparison in same for pair in comparison["pairs"]]
    covered = sum(low <= 1 <= high for low, high in (pair["interval"] for pair in pairs))
    widest = max(pair["speedup"] for pair in pairs) - 1
    print(
        f"Of {len(pairs):,} intervals for an unchanged kernel, {covered / len(pairs):.1%} hold 1."
    )
    print(f"The medians of two runs differ by at most {widest:.1%}.")


if __name__ == "__main__":
    main()
