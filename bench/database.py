"""Times `ridge database` on synthetic workloads, and the dashboard's queries on many imports.

It imports for a team of its own, and removes what it imported.
"""

import argparse
import json
import os
import re
import subprocess
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import LAYOUTS, Case, Inputs
from timing import run, run_once

REPOSITORY = Path(__file__).resolve().parents[1]
DASHBOARD = REPOSITORY / "integrations/grafana/dashboards/ridge.json"
# Layout, dispatches and kernels.
SIZES = [("wide", 3, 1), ("wide", 2_000, 500), ("wide", 100_000, 50), ("ridge", 100_000, 50)]


def cost_of(command: list[str]) -> str:
    """The CPU time is Ridge's own, without the server's."""
    before = os.times()
    cost = run_once(command)
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return f"{cost.seconds:.2f} s, CPU {cpu:.2f} s, {cost.peak_mib:.0f} MiB"


def time_commands(ridge: list[str], workload: Path, name: str, is_postgres: bool) -> None:
    print(name, "import:", cost_of([*ridge, "--import", "-w", str(workload), "-n", name]))
    if is_postgres:
        with TemporaryDirectory() as folder:
            print(name, "export:", cost_of([*ridge, "--export", "-w", name, "-o", f"{folder}/w"]))


def ask(url: str, sql: str, values: dict[str, str]) -> tuple[list[str], float]:
    """The cells of the first row, and the milliseconds on a new connection."""
    sql = re.sub(r"\$\{(\w+):sqlstring\}", lambda match: f"'{values[match[1]]}'", sql)
    sql = re.sub(r"\$__timeFilter\(\w+\)", "true", sql)
    command = ["psql", url, "-XAtq", "-c", r"\timing on", "-c", sql]
    *rows, timing = subprocess.check_output(command, text=True).splitlines()
    return rows[0].split("|") if rows else [], float(timing.split()[1])


def time_dashboard(url: str, team: str) -> None:
    """For the latest import of the team."""
    board = json.loads(DASHBOARD.read_text())
    (team_key,), _ = ask(url, f"select team_key from ridge.imports where team = '{team}'", {})
    values = {"team": team_key}
    times = {}
    for variable in board["templating"]["list"]:
        if variable["type"] == "query":
            (_, value), times[variable["label"]] = ask(url, variable["query"], values)
            values.setdefault(variable["name"], value)
    for panel in (one for top in board["panels"] for one in top.get("panels", [top])):
        _, times[panel["title"]] = ask(url, panel["targets"][0]["rawSql"], values)
    slowest = max(times, key=lambda title: times[title])
    median = sorted(times.values())[len(times) // 2]
    print(f"{len(times)} queries: median {median:.0f} ms; {times[slowest]:.0f} ms for {slowest}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="of a scratch database; set PGPASSWORD for PostgreSQL")
    parser.add_argument("--imports", type=int, default=200, help="before timing the dashboard")
    parser.add_argument("--shrink", type=int, default=1, help="divide all sizes by this")
    parser.add_argument("--programs", type=Path, default=REPOSITORY / "build/bin")
    options = parser.parse_args()
    is_postgres = options.url.startswith("postgres")
    team = f"bench{uuid.uuid4().hex[:6]}"
    ridge = [str(options.programs / "ridge"), "database", options.url, "-t", team]

    with TemporaryDirectory() as scratch:
        inputs = Inputs(options.programs, Path(scratch), like=None, seed=1, keep=False)
        for layout, dispatches, kernels in SIZES:
            case = Case(LAYOUTS[layout], "", dispatches, kernels, 0).shrunk(options.shrink)
            with inputs.provide(case) as workload:
                name = f"{layout}-{case.dispatches}x{case.kernels}"
                time_commands(ridge, workload, name, is_postgres)
        if is_postgres:
            # The last is the one that the dashboard shows.
            for number in range(options.imports + 1):
                dispatches, kernels = (
                    (2_000, 500) if number == options.imports else (20 + number, 10)
                )
                case = Case(LAYOUTS["wide"], "", dispatches, kernels, 0).shrunk(options.shrink)
                with inputs.provide(case) as workload:
                    run([*ridge, "--import", "-w", workload, "-n", "history"])
            time_dashboard(options.url, team)

    stored = json.loads(subprocess.check_output([*ridge, "--list", "--output-format", "json"]))
    for name in {entry["workload"] for entry in stored["imports"]}:
        run([*ridge, "--remove", "-w", name])


if __name__ == "__main__":
    main()
