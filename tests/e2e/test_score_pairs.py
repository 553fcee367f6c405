"""The scorer of published pairs, on synthetic recordings."""

import csv
import re
import subprocess
import sys
import tomllib

from model_kernel import Kernel
from support import REPOSITORY
from synthetic import dispatch, write_workload

BENCH = REPOSITORY / "bench"
NCU_COLUMNS = [
    "Kernel Name",
    "Rule Name",
    "Rule Description",
    "Estimated Speedup Type",
    "Estimated Speedup",
]


def test_each_labelled_step_and_label_exists():
    labels = tomllib.loads((BENCH / "published_pairs/labels.toml").read_text())
    rules = "".join(path.read_text() for path in (REPOSITORY / "data/rules").glob("*.yaml"))
    defined = re.findall(r"^\| `(\w+)` \|", (BENCH / "published_pairs/README.md").read_text(), re.M)
    assert set(labels["ridge"]) == set(defined)
    assert {label for entry in labels["ncu"]["rules"] for label in entry["labels"]} <= set(defined)
    for steps in labels["ridge"].values():
        assert [step for step in steps if f"- name: {step}\n" not in rules] == []


def test_the_totals_count_first_steps_errors_and_bounds(ridge, tmp_path):
    """Each kernel is told to remove its conflicts, which can gain 1.67x at most."""
    pairs = {
        "a-1": ("bank_conflicts", 1.6),
        "a-2": ("bank_conflicts", 2),
        "b": ("reuse", 1.5),
        "c": ("fp64", 1.05),
    }
    (tmp_path / "set.toml").write_text(
        "".join(f'[[pair]]\nid = "{name}"\ncure = "{cure}"\n' for name, (cure, _) in pairs.items())
    )
    kernel = Kernel(lds=50, conflicts=80, waiting=10)
    before, after = [], []
    for name, (_, gain) in pairs.items():
        namespace = name.replace("-", "_")
        before += kernel.dispatches(f"{namespace}_before::k()")
        after.append(dispatch(f"{namespace}_after::k()", kernel.ns / gain))
    for kind, rows in {"profile": before, "before": before, "after": after}.items():
        write_workload(tmp_path / f"set.{kind}", rows)
    with (tmp_path / "set.ncu.csv").open("w") as file:
        file.write("==PROF== Connected\n")
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            [
                NCU_COLUMNS,
                ["a_1_before::k()", "HighPipeUtilization", "", "local", 90],
                ["a_1_before::k()", "SharedMemoryConflicts", "", "global", 40],
                ["a_2_before::k()", "SharedMemoryConflicts", "", "global", 9],
                ["a_2_before::k()", "ThreadDivergence", "", "global", 10],
            ]
        )
    command = [sys.executable, "-B", BENCH / "score_pairs.py", tmp_path / "set.toml", tmp_path]
    tables = subprocess.check_output([*command, "--ridge", ridge.binary], text=True)
    assert re.search(r"\| All \| 2 of 4 \| 1 of 4 \| \S+ \| 1 \|", tables)
    assert "| From 1.10x | 2 of 3 | 1 of 3 | 17% | 1 |" in tables
