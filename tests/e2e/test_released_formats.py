"""What Ridge 0.1.0 stored opens whole. Expected values are read from the files by Python, or are
those that released_fixtures.py made up."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter

import pytest
from database_servers import EXAMPLES, PASSWORD, postgres_programs, postgres_server
from support import REPOSITORY, notes, read_rows, value
from test_grafana import PANELS, choose, expand
from traced_run import REDUCE, SCALE, read_table

RELEASE = REPOSITORY / "tests/fixtures/released/0.1.0"
WORKLOADS = RELEASE / "workloads"
NAMES = [
    "h100-counters",
    "h100-trace",
    "synthetic-counters",
    "synthetic-ranks",
    "synthetic-samples",
]
GEMM = "void gemm<half, 128>(half*)"


def files_of(folder):
    return {str(f.relative_to(folder)): f for f in folder.rglob("*") if f.is_file()}


def rows_in(name, table):
    """Of all ranks."""
    return [r for file in (WORKLOADS / name).rglob(f"{table}.csv.zst") for r in read_table(file)]


def totals(rows, key, amount):
    sums = Counter()
    for row in rows:
        sums[row[key]] += amount(row)
    return sums


def span_of(row):
    return int(row["End_Timestamp"]) - int(row["Start_Timestamp"])


def by_name(items, field):
    return {item["name"]: item[field] for item in items}


@pytest.mark.parametrize("name", NAMES)
def test_every_cell_survives_being_read_and_written(ridge, tmp_path, name):
    ridge.ok("analyze", "-p", WORKLOADS / name, "--output-format", "workload", "-o", tmp_path / "w")
    for path, old in files_of(WORKLOADS / name).items():
        new = tmp_path / "w" / path
        if old.suffix == ".json":
            assert json.loads(old.read_text()).items() <= json.loads(new.read_text()).items(), path
            continue
        read = read_table if old.suffix == ".zst" else read_rows
        for before, after in zip(read(old), read(new), strict=True):
            assert before.items() <= after.items(), path


@pytest.mark.parametrize("name", NAMES)
def test_every_dispatch_counts(ridge, name):
    rows = rows_in(name, "dispatches")
    kernels = ridge.workload(WORKLOADS / name)["kernels"]
    assert by_name(kernels, "dispatches") == totals(rows, "Kernel_Name", lambda _: 1)
    times = {kernel["name"]: kernel["duration_ns"]["total"] for kernel in kernels}
    assert times == totals(rows, "Kernel_Name", lambda row: float(row["Duration_ns"]))


def test_note_with_a_code_of_another_version_is_shown_and_stored_again(ridge, tmp_path):
    folder = shutil.copytree(WORKLOADS / "h100-trace", tmp_path / "old")
    note = {"code": "no_longer_made", "message": "Another version wrote this."}
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"notes": [note]}))
    ridge.ok("analyze", "-p", folder, "--output-format", "workload", "-o", tmp_path / "new")
    assert note in ridge.workload(tmp_path / "new")["notes"]


def test_passes_notes_roofs_and_validations(ridge):
    folder = WORKLOADS / "synthetic-counters"
    workload = ridge.workload(folder, "--all", "-k", "gemm")
    (gemm,) = workload["kernels"]
    assert (value(gemm, "lds.latency"), value(gemm, "l2.hit_rate")) == (20, 75)
    assert value(gemm, "scalar.instructions") == (4096 + 3 * 4096) / 2
    (note,) = json.loads((folder / "manifest.json").read_text())["notes"]
    assert notes(workload)[note["code"]] == note["message"]

    for device, rate in enumerate([4200, 4201]):
        roofs = ridge.workload(folder, "--device", device)["roofs"]
        assert [roof["value"] for roof in roofs["levels"] if roof["measured"]] == [rate]

    records = json.loads((folder / "numerics.json").read_text())["records"]
    assert by_name(workload["numerics"], "passed") == {"right": True, "wrong": False}
    for stored, shown in zip(records, workload["numerics"], strict=True):
        assert stored.items() <= shown.items()
    assert ridge.run("compare", folder, folder).returncode == 1


def test_counters_and_roofs_of_an_h100(ridge):
    (counted,) = rows_in("h100-counters", "pass_0")
    workload = ridge.workload(WORKLOADS / "h100-counters")
    (kernel,) = workload["kernels"]
    assert value(kernel, "memory.read_bytes") == int(counted["dram__bytes_read.sum"])
    (roofs,) = read_rows(WORKLOADS / "h100-counters/roofline.csv")
    assert workload["roofs"]["levels"][0]["value"] == float(roofs["HBMBw"])


@pytest.mark.parametrize("name", ["h100-trace", "synthetic-ranks"])
def test_timelines(ridge, name):
    timeline = ridge.workload(WORKLOADS / name)["timeline"]
    # The one HSA call lies inside a HIP call, which alone counts.
    calls = [row for row in rows_in(name, "calls") if not row["Name"].startswith("hsa_")]
    assert by_name(timeline["calls"], "total_ns") == totals(calls, "Name", span_of)
    ranges = [row for row in rows_in(name, "ranges") if span_of(row) > 0]
    assert by_name(timeline["markers"], "host_ns") == totals(ranges, "Name", span_of)
    copies = [copy for gpu in timeline["gpus"] for copy in gpu["copies"]]
    copied = totals(copies, "kind", lambda copy: copy["bytes"])
    expected = totals(rows_in(name, "copies"), "Kind", lambda row: int(row["Bytes"]))
    assert {kind.upper(): size for kind, size in copied.items()} == expected
    streams = [stream for gpu in timeline["gpus"] for stream in gpu["streams"]]
    assert sum(stream["kernels"] for stream in streams) == len(rows_in(name, "kernels"))


def test_ranks(ridge):
    workload = ridge.workload(WORKLOADS / "synthetic-ranks", "--group-by", "rank")
    times = {(k["name"], k["rank"]): k["duration_ns"]["total"] for k in workload["kernels"]}
    assert workload["ranks"] == 2
    assert times == {(SCALE, 0): 6604, (SCALE, 1): 13208, (REDUCE, 0): 1000, (REDUCE, 1): 2000}


def test_pc_samples(ridge):
    samples = ridge.workload(WORKLOADS / "synthetic-samples")["pc_samples"]
    assert (samples["method"], samples["samples"]) == ("stochastic", 6)
    assert by_name(samples["kernels"], "samples") == {SCALE: 4, REDUCE: 1, None: 1}
    wait, add = by_name(samples["kernels"], "instructions")[SCALE]
    assert (wait["offset"], wait["source"], add["issued"]) == (256, "a.hip:7", 1)
    assert wait["stalls"] == {"WAITCNT": 2, "ARBITER_NOT_WIN": 1}


@pytest.fixture(scope="module")
def store(ridge):
    dump = subprocess.check_output(["zstd", "-dc", RELEASE / "postgres.sql.zst"])
    with postgres_server(ridge) as database:
        database.empty()
        subprocess.run(
            [postgres_programs() / "psql", "-qX", "-v", "ON_ERROR_STOP=1", *database.address],
            # Only recent versions of psql know these two commands.
            input=re.sub(rb"(?m)^\\(un)?restrict .*", b"", dump),
            env=os.environ | {"PGPASSWORD": PASSWORD},
            check=True,
        )
        yield database


@pytest.mark.parametrize("name", NAMES)
def test_an_import_is_listed_and_exported(ridge, store, tmp_path, name):
    (listed,) = store.imports("-w", name)
    dispatches = len(rows_in(name, "dispatches"))
    assert (listed["team"], listed["dispatches"]) == (name.split("-")[0], dispatches)

    store.ok("--export", "-w", name, "-o", tmp_path / name)
    exported, original = files_of(tmp_path / name), files_of(WORKLOADS / name)
    assert exported.keys() == original.keys()
    assert all(exported[path].read_bytes() == original[path].read_bytes() for path in original)
    assert ridge.workload(tmp_path / name)["kernels"] == ridge.workload(WORKLOADS / name)["kernels"]
    assert store.add(tmp_path / name, "-t", listed["team"], "-n", name).startswith("Already")


def test_stored_results_answer_queries_and_the_dashboard(store):
    rows = store.sql(
        "select distinct key, value from ridge.imports i join ridge.kernels k on import_id = i.id "
        "join ridge.metrics using (import_id, kernel) where normalization = 'per_kernel' "
        f"and k.name = '{GEMM}' and key in ('lds.latency', 'l2.hit_rate')",
        user="grafana",
    )
    assert {row["key"]: row["value"] for row in rows} == {"lds.latency": 20, "l2.hit_rate": 75}

    values = choose(store, {"team": "h100", "workload": "h100-counters"})
    answers = {
        panel["title"]: store.sql(expand(target["rawSql"], values), user="grafana")
        for panel in PANELS
        for target in panel["targets"]
    }
    assert "softmax" in str(answers["Top kernels"])


def test_a_new_import_continues_a_stored_history(store):
    history = ("-t", "h100", "-w", "h100-counters")
    (old,) = store.imports(*history)
    newer = EXAMPLES.parent / "softmax/recordings/v2"
    assert store.add(newer, "-t", "h100", "-n", "h100-counters").startswith("Stored import 6 ")
    assert [one["id"] for one in store.imports(*history)] == [old["id"], 6]
    store.ok("--remove", "--id", 6)
    assert store.imports(*history) == [old]
