"""Holds Ridge's listings of the zoo's slow kernels against Nsight Compute's source page."""

import csv
import gzip
from collections import Counter, defaultdict
from pathlib import Path

from zoo_common import Json, ask, kernels_of, make_parser, print_table

COUNT_TOLERANCE = 0.01
SHARE_POINTS = 5

# These give Ridge's field, and the columns of the source page that add up to it.
COUNTS = {
    "Executions": ("hits", ["hits"]),
    "Active lanes": ("lanes", ["lanes"]),
    "Sectors": ("sectors", ["global_sectors", "local_sectors"]),
    "Ideal sectors": ("ideal_sectors", ["ideal_sectors"]),
    "Shared memory wavefronts": ("lds_cycles", ["wavefronts"]),
    "Ideal wavefronts": ("ideal_lds_cycles", ["ideal_wavefronts"]),
}

# The counters of a whole dispatch also give the share of these stall reasons.
WAITS = {
    "long_scoreboard": "wave.memory_wait_share",
    "short_scoreboard": "wave.lds_wait_share",
    "barrier": "wave.barrier_wait_share",
}

# A Page has the rows of one kernel by offset. It leaves out those that are all 0.
Page = dict[int, dict[str, str]]


def read_pages(path: Path) -> dict[str, Page]:
    pages: dict[str, Page] = defaultdict(dict)
    with gzip.open(path, "rt") as file:
        for row in csv.DictReader(file):
            pages[row["kernel"]][int(row["offset"])] = row
    return pages


def count_pairs(listing: Json, page: Page, field: str, columns: list[str]) -> list[tuple[int, int]]:
    """Two zeros prove nothing, and are left out."""
    ours = {one["offset"]: one[field] or 0 for one in listing["instructions"]}
    theirs = {offset: sum(int(row[name]) for name in columns) for offset, row in page.items()}
    pairs = [(ours.get(offset, 0), theirs.get(offset, 0)) for offset in ours | theirs]
    return [pair for pair in pairs if any(pair)]


def share_errors(listing: Json, page: Page) -> list[float]:
    """Gives the points between the shares of each line, without what it inlines."""
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    innermost = {}
    for one in listing["instructions"]:
        for frame in one["frames"][:1]:
            line = innermost[one["offset"]] = f"{Path(frame['file']).name}:{frame['line']}"
            ours[line] += one["samples"]
    for offset, row in page.items():
        # The page repeats some inlined instructions under their callers, in no order.
        lines = row["lines"].split()
        line = innermost.get(offset, "")
        theirs[line if line in lines else " ".join(lines)] += int(row["samples"])
    total = sum(int(row["samples"]) for row in page.values())
    return [
        100 * abs(ours[line] / listing["samples"] - theirs[line] / total) for line in ours | theirs
    ]


def wait_errors(listing: Json, kernel: Json) -> list[float]:
    """Gives the points between the sampled and the counted share of each wait."""
    counted = {metric["key"]: metric["value"] for metric in kernel["metrics"]}
    sampled: Counter[str] = Counter()
    for one in listing["instructions"]:
        sampled.update(one["stalls"])
    return [
        abs(100 * sampled[reason] / listing["samples"] - counted[key])
        for reason, key in WAITS.items()
    ]


def main() -> None:
    options = make_parser(__doc__).parse_args()
    pages = read_pages(options.recordings / "ncu_source.csv.gz")
    report = ask(options.ridge, "source", "-p", options.recordings / "listed")
    listings = {kernel["short_name"]: kernel for kernel in report["kernels"]}
    pages = {name: page for name, page in pages.items() if name in listings}

    def row(title: str, within: str, agreements: list[list[bool]]) -> list[str]:
        kernels = [all(kernel) for kernel in agreements if kernel]
        values = [value for kernel in agreements for value in kernel]
        return [title, within, *(f"{sum(each)} of {len(each)}" for each in (values, kernels))]

    rows = []
    for title, (field, columns) in COUNTS.items():
        pairs = [count_pairs(listings[name], page, field, columns) for name, page in pages.items()]
        agreements = [[abs(a - b) <= COUNT_TOLERANCE * b for a, b in kernel] for kernel in pairs]
        rows.append(row(title, f"{COUNT_TOLERANCE:.0%}", agreements))
    kernels = kernels_of(options.ridge, options.recordings / "listed")
    for title, errors in {
        "A line's share of the samples": [share_errors(listings[n], p) for n, p in pages.items()],
        "A wait's share, against counters": [wait_errors(listings[n], kernels[n]) for n in pages],
    }.items():
        agreements = [[error <= SHARE_POINTS for error in kernel] for kernel in errors]
        rows.append(row(title, f"{SHARE_POINTS} points", agreements))
    print_table(["Value", "Within", "Instructions or lines", "Kernels in which all agree"], rows)


if __name__ == "__main__":
    main()
