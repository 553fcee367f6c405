"""Scores the verdicts and bounds of a recording of the zoo against gpu/zoo/pairs.toml."""

import statistics
import tomllib
from dataclasses import dataclass

from zoo_common import REPOSITORY, Json, kernels_of, make_parser, print_table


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
        return rules.index(self.expected["step"]) + 1 if self.expected["step"] in rules else None

    @property
    def bound(self) -> float | None:
        """There is none if the step was not advised, or promises no particular gain."""
        finding = self.verdict["findings"][self.place - 1] if self.place else {}
        bound: float | None = finding.get("max_speedup")
        return bound

    def row(self) -> list[object]:
        verdict = f"{self.verdict['limit']}, {self.verdict['confidence']}"
        return [
            f"`{self.name}`",
            self.expected["limit"],
            verdict if self.is_right else f"**{verdict}**",
            self.expected["change"],
            self.place or "no",
            f"{self.bound:,.2f}" if self.bound else "none",
            f"{self.speedup:,.2f}",
        ]


def load_pairs(kernels: dict[str, Json]) -> list[Pair]:
    pairs = []
    for name, expected in tomllib.loads((REPOSITORY / "gpu/zoo/pairs.toml").read_text()).items():
        before, after = kernels[f"{name}_before"], kernels[f"{name}_after"]
        speedup = before["duration_ns"]["median"] / after["duration_ns"]["median"]
        pairs.append(Pair(name, expected, before["verdict"], speedup))
    return pairs


def score(pairs: list[Pair]) -> list[object]:
    helping = [pair for pair in pairs if pair.expected["helps"]]
    excess = [pair.bound / pair.speedup for pair in helping if pair.bound]
    return [
        f"{sum(pair.is_right for pair in pairs)} of {len(pairs)}",
        sum(pair.is_right and pair.is_sure for pair in pairs),
        sum(pair.is_sure and not pair.is_right for pair in pairs),
        f"{sum(ratio >= 1 for ratio in excess)} of {len(helping)}",
        sum(pair.speedup > pair.bound for pair in pairs if pair.bound),
        len(helping) - len(excess),
        f"{statistics.median(excess):.2f}",
    ]


def main() -> None:
    options = make_parser(__doc__).parse_args()
    pairs, replayed = (
        load_pairs(kernels_of(options.ridge, options.recordings / method))
        for method in ("rotated", "replayed")
    )
    print_table(
        [
            "Pairs",
            "Right",
            "At high confidence",
            "Wrong at high confidence",
            "Gains within a bound",
            "Above it",
            "With no bound",
            "Median bound over gain",
        ],
        [
            ["All, rotated", *score(pairs)],
            ["All, replayed", *score(replayed)],
            [
                "The last six, rotated",
                *score([pair for pair in pairs if "unseen" in pair.expected]),
            ],
        ],
    )
    print_table(
        ["Pair", "Expected", "Verdict", "Change", "Advised as step", "Bound", "Gain"],
        (pair.row() for pair in pairs),
    )


if __name__ == "__main__":
    main()
