"""Scores Ridge's first step, and Nsight Compute's top recommendation, on published pairs."""

import argparse
import csv
import math
import re
import statistics
import tomllib
from dataclasses import dataclass
from pathlib import Path

from zoo_common import REPOSITORY, Json, ask, print_table

LABELS = tomllib.loads((REPOSITORY / "bench/published_pairs/labels.toml").read_text())
LABEL_OF_STEP = {rule: label for label, rules in LABELS["ridge"].items() for rule in rules}
# A change that gains less has cured nothing.
LEAST_GAIN = 1.10

Row = dict[str, str]


@dataclass(frozen=True)
class Pair:
    name: str
    cures: list[str]
    gain: float
    steps: list[Json]
    recommendation: Row | None

    @property
    def cure_step(self) -> Json:
        """This is the earliest step that names the cure, and is empty if none does."""
        return next((s for s in self.steps if LABEL_OF_STEP.get(s["rule"]) in self.cures), {})

    @property
    def is_right(self) -> bool:
        return bool(self.steps) and self.cure_step is self.steps[0]

    @property
    def error(self) -> float:
        """A cure that got no estimate counts as the worst of all."""
        expected: float = self.cure_step.get("expected_speedup") or math.inf
        return abs(expected / self.gain - 1)

    @property
    def passes_bound(self) -> bool:
        return self.gain > (self.cure_step.get("max_speedup") or math.inf)

    @property
    def is_ncu_right(self) -> bool:
        top = self.recommendation
        return top is not None and any(label in self.cures for label in labels_of(top))

    def row(self) -> list[object]:
        def marked(name: str, is_right: bool) -> str:
            return f"`{name}`" if is_right else f"`{name}` **(no)**"

        figures = [self.cure_step.get("expected_speedup"), self.cure_step.get("max_speedup")]
        return [
            self.name,
            " or ".join(self.cures),
            marked(self.steps[0]["rule"], self.is_right) if self.steps else "none",
            *(f"{figure:,.2f}" if figure else "" for figure in [self.gain, *figures]),
            marked(top["Rule Name"], self.is_ncu_right) if (top := self.recommendation) else "none",
        ]


def labels_of(recommendation: Row) -> list[str]:
    for entry in LABELS["ncu"]["rules"]:
        has_words = entry.get("words", "") in recommendation["Rule Description"]
        if entry["rule"] == recommendation["Rule Name"] and has_words:
            return list(entry["labels"])
    return []


def is_of(kernel: str, pair: Json, side: str) -> bool:
    """Each side of a pair is compiled in its own namespace, such as reduce_0_before.

    Triton has none, so there it is the start of the name.
    """
    namespace = re.sub(r"\W", "_", pair["id"])
    return re.search(rf"\b{namespace}_{side}(::|_)", kernel) is not None


def longest_kernel(kernels: list[Json], pair: Json, side: str) -> Json:
    for kernel in kernels:
        if is_of(kernel["name"], pair, side):
            return kernel
    raise SystemExit(f"a recording has no kernel for the {side} side of {pair['id']}")


def top_recommendation(recommendations: list[Row], pair: Json) -> Row | None:
    """A local estimate is of one unit's efficiency, so it ranks below those of the time."""
    ranked = sorted(
        (row for row in recommendations if is_of(row["Kernel Name"], pair, "before")),
        key=lambda r: (
            r["Estimated Speedup Type"] != "global",
            -float(r["Estimated Speedup"].replace(",", "")),
        ),
    )
    return ranked[0] if ranked else None


def load_pairs(ridge: Path, labelled: Path, recordings: Path) -> list[Pair]:
    def kernels(kind: str) -> list[Json]:
        (report,) = ask(ridge, "analyze", "-p", recordings / f"{labelled.stem}.{kind}")["workloads"]
        return list(report["kernels"])

    profile = kernels("profile")
    traces = {side: kernels(side) for side in ("before", "after")}
    with (recordings / f"{labelled.stem}.ncu.csv").open() as file:
        rows = csv.DictReader(line for line in file if line.startswith('"'))
        recommendations = [row for row in rows if row["Estimated Speedup"]]

    def load(pair: Json) -> Pair:
        before, after = (
            longest_kernel(trace, pair, side)["duration_ns"]["median"]
            for side, trace in traces.items()
        )
        return Pair(
            pair["id"],
            [pair[key] for key in ("cure", "also") if key in pair],
            before / after,
            longest_kernel(profile, pair, "before")["verdict"]["findings"],
            top_recommendation(recommendations, pair),
        )

    return [load(pair) for pair in tomllib.loads(labelled.read_text())["pair"]]


def score(pairs: list[Pair]) -> list[object]:
    return [
        f"{sum(pair.is_right for pair in pairs)} of {len(pairs)}",
        f"{sum(pair.is_ncu_right for pair in pairs)} of {len(pairs)}",
        f"{statistics.median(pair.error for pair in pairs):.0%}",
        sum(pair.passes_bound for pair in pairs),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="such as bench/published_pairs/work.toml")
    parser.add_argument("recordings", type=Path, help="the folder of SET.profile and the rest")
    parser.add_argument("--ridge", type=Path, default=REPOSITORY / "build/bin/ridge")
    options = parser.parse_args()
    pairs = load_pairs(options.ridge, options.set, options.recordings)
    print_table(
        ["Pair", "Cure", "First step", "Gain", "Expected", "Bound", "Nsight Compute's top rule"],
        (pair.row() for pair in pairs),
    )
    print_table(
        [
            "Pairs",
            "First step is the cure",
            "Nsight Compute's is",
            "Median error of the expected gain",
            "Gains above their bound",
        ],
        [
            ["All", *score(pairs)],
            [f"From {LEAST_GAIN:.2f}x", *score([p for p in pairs if p.gain >= LEAST_GAIN])],
        ],
    )


if __name__ == "__main__":
    main()
