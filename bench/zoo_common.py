"""What the scripts that record and score the zoo share."""

import argparse
import json
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[1]

Json = dict[str, Any]


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--ridge", type=Path, default=REPOSITORY / "build/bin/ridge")
    parser.add_argument("--recordings", type=Path, default=REPOSITORY / "tests/recordings/zoo")
    return parser


def ask(ridge: Path, *arguments: str | Path) -> Json:
    """A command's JSON. A comparison gives it whatever it decides."""
    command = [ridge, *arguments, "--output-format", "json"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if not result.stdout:
        raise SystemExit(result.stderr)
    answer: Json = json.loads(result.stdout)
    return answer


def kernels_of(ridge: Path, workload: Path, *flags: str) -> dict[str, Json]:
    (report,) = ask(ridge, "analyze", "-p", workload, *flags)["workloads"]
    return {kernel["short_name"]: kernel for kernel in report["kernels"]}


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(headings) + " |")
    print("|" + "---|" * len(headings))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print()
