"""Ridge agrees with rocprof-compute 3.3, except where docs/differences.md says otherwise."""

import csv
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import pytest

DIFFERENCES_PAGE = Path(__file__).parents[2] / "docs" / "differences.md"
REFERENCES = [
    "random-gfx908",
    "random-gfx90a",
    "random-gfx942",
    "random-gfx950",
    "gemm-fp8-mi325x.dispatch-4",
    "transpose-conflicts-mi300x.dispatch-1",
    "vcopy-mi200.dispatch-1",
]


class Difference(NamedTuple):
    key: str
    ids: dict  # architecture: id patterns
    fields: list

    def covers(self, cell):
        patterns = self.ids.get(cell.arch, [])
        return (
            cell.key == self.key
            and cell.field in self.fields
            and any(fnmatchcase(cell.id, pattern) for pattern in patterns)
        )


class Cell(NamedTuple):
    """One reference number beside Ridge's."""

    arch: str
    id: str
    key: str
    field: str
    expected: float
    actual: float | None

    def agrees(self):
        # The reference rounds block 3 to whole numbers.
        tolerance = 0.5 if self.id.startswith("3.") else 1e-6 * abs(self.expected)
        return self.actual is not None and abs(self.actual - self.expected) <= tolerance


def read_differences():
    differences = []
    for line in DIFFERENCES_PAGE.read_text().splitlines():
        if row := re.match(r"\| `([\w.]+)` \| ([^|]+) \| ([^|]+) \|", line):
            ids = {}
            for group in row[2].split("; "):
                architectures, patterns = group.split(": ")
                ids |= dict.fromkeys(architectures.split(", "), patterns.split(", "))
            differences.append(Difference(row[1], ids, row[3].split(", ")))
    return differences


def compare(ridge, shared, reference):
    name, _, dispatch = reference.partition(".dispatch-")
    if dispatch:
        selection = ["-p", shared / "recordings" / "workloads" / name, "-d", dispatch]
    else:
        selection = ["-p", shared / "expected" / name]
    (workload,) = ridge.json(*selection, "--all")["workloads"]
    (kernel,) = workload["kernels"]
    by_id = defaultdict(list)
    for metric in kernel["metrics"]:
        by_id[metric["id"]].append(metric)

    cells = []
    with open(shared / "expected" / f"{reference}.csv", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            # The rows of one L2 channel share an id.
            found = by_id[row["id"]]
            if len(found) > 1:
                found = [metric for metric in found if metric["name"] == row["metric"]]
            assert len(found) == 1, f"{reference}: no single row for {row['id']} {row['metric']}"
            (metric,) = found
            arch, field = workload["device"]["arch"], row["field"]
            cells.append(
                Cell(arch, row["id"], metric["key"], field, float(row["value"]), metric.get(field))
            )
    return cells


@pytest.fixture
def all_cells(ridge, shared):
    return [cell for reference in REFERENCES for cell in compare(ridge, shared, reference)]


@pytest.mark.parametrize("reference", REFERENCES)
def test_every_value_agrees_or_is_documented(ridge, shared, reference):
    differences = read_differences()
    cells = compare(ridge, shared, reference)
    unexplained = [
        cell
        for cell in cells
        if not cell.agrees() and not any(difference.covers(cell) for difference in differences)
    ]
    assert cells
    assert unexplained == []


def test_every_reference_file_is_compared(shared):
    assert sorted(path.stem for path in (shared / "expected").glob("*.csv")) == sorted(REFERENCES)


def test_no_documented_difference_is_stale(all_cells):
    differing = [cell for cell in all_cells if not cell.agrees()]
    stale = [
        (difference.key, field)
        for difference in read_differences()
        for field in difference.fields
        if not any(cell.field == field and difference.covers(cell) for cell in differing)
    ]
    assert stale == []


@pytest.mark.parametrize("arch", ["gfx908", "gfx90a", "gfx942", "gfx950"])
def test_documented_ids_belong_to_their_metrics(ridge, shared, arch):
    (workload,) = ridge.json("-p", shared / "expected" / f"random-{arch}", "--all")["workloads"]
    metrics = workload["kernels"][0]["metrics"]
    for difference in read_differences():
        for pattern in difference.ids.get(arch, []):
            keys = {metric["key"] for metric in metrics if fnmatchcase(metric["id"], pattern)}
            assert keys == {difference.key}, pattern


def test_few_values_differ(all_cells):
    assert sum(not cell.agrees() for cell in all_cells) < 0.08 * len(all_cells)
