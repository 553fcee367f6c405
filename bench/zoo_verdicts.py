"""Scores the verdicts, steps and places of a recording of the zoo against gpu/zoo/pairs.toml."""

import math
import statistics
import tomllib
from dataclasses import dataclass
from pathlib import Path

from zoo_common import REPOSITORY, Json, ask, kernels_of, make_parser, print_table

PAIRS = tomllib.loads((REPOSITORY / "gpu/zoo/pairs.toml").read_text())


@dataclass(frozen=True)
class Pair:
    name: str
    expected: Json
    verdict: Json
    speedup: float

    @property
    def is_right(self) -> bool:
        return bool(self.verdict["limit"] == self.expected["limit"])

    @property
    def is_sure(self) -> bool:
        return bool(self.verdict["confidence"] == "high")

    @property
    def place(self) -> int | None:
        """Of the pair's change among the steps advised, from 1."""
        rules = [finding["rule"] for finding in self.verdict["findings"]]
        cures = (self.expected["step"], self.expected.get("listed_step"))
        return next((place for place, rule in enumerate(rules, 1) if rule in cures), None)

    def promise(self, field: str) -> float | None:
        """There is none if the step was not advised, or promises no particular gain."""
        finding = self.verdict["findings"][self.place - 1] if self.place else {}
        figure: float | None = finding.get(field)
        return figure

    def row(self) -> list[object]:
        verdict = f"{self.verdict['limit']}, {self.verdict['confidence']}"
        figures = [self.promise("expected_speedup"), self.promise("max_speedup"), self.speedup]
        return [
            f"`{self.name}`",
            verdict if self.is_right else f"**{verdict}**, not {self.expected['limit']}",
            self.expected["change"],
            self.place or "no",
            *(f"{figure:,.2f}" if figure else "" for figure in figures),
        ]


def load_pairs(kernels: dict[str, Json]) -> list[Pair]:
    pairs = []
    for name, expected in PAIRS.items():
        before, after = kernels[f"{name}_before"], kernels[f"{name}_after"]
        speedup = before["duration_ns"]["median"] / after["duration_ns"]["median"]
        pairs.append(Pair(name, expected, before["verdict"], speedup))
    return pairs


def score(pairs: list[Pair]) -> list[object]:
    helping = [pair for pair in pairs if pair.expected["helps"]]
    errors = [
        abs(expected / pair.speedup - 1)
        for pair in helping
        if (expected := pair.promise("expected_speedup"))
    ]
    return [
        f"{sum(pair.is_right for pair in pairs)} of {len(pairs)}",
        f"{sum(pair.place == 1 for pair in helping)} of {len(helping)}",
        f"{statistics.median(errors):.0%}",
        sum(pair.speedup > (pair.promise("max_speedup") or math.inf) for pair in pairs),
    ]


def names_line(expected: Json, verdict: Json) -> bool:
    """Whether the first place named is the line that was written down as the fault's."""
    source = (REPOSITORY / "gpu/zoo" / expected["file"]).read_text().splitlines()
    (line,) = (number for number, text in enumerate(source, 1) if expected["line"] in text)
    first = next(place for finding in verdict["findings"] for place in finding["where"])
    return (Path(first["file"]).name, first["line"]) == (expected["file"], line)


def print_lines(ridge: Path, workload: Path) -> None:
    listed = {one["short_name"] for one in ask(ridge, "source", "-p", workload)["kernels"]}
    kernels = kernels_of(ridge, workload)
    faults = {name: pair for name, pair in PAIRS.items() if "line" in pair}
    found = {
        name: names_line(pair, kernels[f"{name}_before"]["verdict"])
        for name, pair in faults.items()
        if f"{name}_before" in listed
    }
    missed = ", ".join(f"`{name}`" for name, is_named in found.items() if not is_named)
    print_table(
        ["Faults on a line", "With a listing", "Whose line is the first place named", "Missed"],
        [[len(faults), len(found), sum(found.values()), missed]],
    )


def main() -> None:
    options = make_parser(__doc__).parse_args()
    rotated, replayed, listed = (
        load_pairs(kernels_of(options.ridge, options.recordings / method))
        for method in ("rotated", "replayed", "listed")
    )
    print_table(
        [
            "Counted by",
            "Limit right",
            "First step is the cure",
            "Median error of the expected gain",
            "Gains above their bound",
        ],
        [
            ["Rotation", *score(rotated)],
            ["Replay", *score(replayed)],
            ["Replay, with listings", *score(listed)],
        ],
    )
    print_table(
        ["Pair", "Verdict", "Change", "Is step", "Expected", "Bound", "Gain"],
        (pair.row() for pair in listed),
    )
    print_lines(options.ridge, options.recordings / "listed")


if __name__ == "__main__":
    main()
