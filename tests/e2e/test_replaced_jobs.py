"""Each rank replaces its own workload, and yet a job never mixes the ranks of two launches."""

import pytest
from amd_profiling import Bench, kernel_dispatch
from database_servers import postgres_server
from support import notes
from synthetic import dispatch, write_workload

ENDINGS = {"well": "", "badly": "exit 7", "with nothing": "kill -KILL $$"}


@pytest.fixture
def bench(ridge, tmp_path):
    return Bench(ridge, tmp_path, "MI210")


def run_rank(bench, kernel, rank, ranks, ending="well", flags=("--overwrite",)):
    bench.program([kernel_dispatch(kernel)] * 20, after=ENDINGS[ending])
    env = {"OMPI_COMM_WORLD_RANK": str(rank), "OMPI_COMM_WORLD_SIZE": str(ranks)}
    return bench.run("trace", "-p", "job", *flags, "--", "./app", env=env)


def run_job(bench, kernel, *endings):
    for rank, ending in enumerate(endings):
        result = run_rank(bench, kernel, rank, len(endings), ending)
        assert result.returncode == (0 if ending == "well" else 3), result.stderr


def read_job(bench, name="job"):
    """The dispatches of each kernel, and the note on missing ranks."""
    workloads = bench.ridge.json("-p", bench.folder / name)["workloads"]
    (job,) = [workload for workload in workloads if workload["name"] == name]
    dispatches = {kernel["name"]: kernel["dispatches"] for kernel in job["kernels"]}
    return dispatches, notes(job).get("rank_missing")


@pytest.mark.parametrize("ending", ["badly", "with nothing"])
@pytest.mark.parametrize("failed", [0, 1])
def test_the_earlier_workload_of_a_failed_rank_is_left_out(ridge, bench, failed, ending):
    run_job(bench, "old", "well", "well")
    run_job(bench, "new", *[ending if rank == failed else "well" for rank in (0, 1)])
    dispatches, note = read_job(bench)
    assert dispatches == {"new": 20}
    assert f"2 ranks, rank {failed} left nothing" in note
    assert "earlier launch" in note
    assert ridge.kernel(bench.folder / f"job/{failed}")["name"] == "old"

    run_job(bench, "failed", "with nothing", "with nothing")
    assert read_job(bench) == (dispatches, note)
    run_job(bench, "newest", "well", "well")
    assert read_job(bench) == ({"newest": 40}, None)


def test_a_gate_does_not_accept_the_rest_of_a_job(bench):
    run_job(bench, "copy", "well", "well")
    (bench.folder / "job").rename(bench.folder / "before")
    run_job(bench, "copy", "well", "well")
    gate = ("compare", "before", "job", "--fail-if-slower", "3")
    assert bench.run(*gate).returncode == 0
    run_job(bench, "copy", "well", "with nothing")
    assert bench.run(*gate).returncode == 4
    run_job(bench, "copy", "well", "badly")
    assert bench.run(*gate).returncode in (2, 4)


def test_a_job_stays_whole_if_no_rank_replaces_it(bench):
    run_job(bench, "old", "well", "well")
    run_job(bench, "new", "badly", "with nothing")
    assert read_job(bench) == ({"old": 40}, None)


def test_a_job_stays_whole_if_the_launcher_kills_some_ranks_before_they_begin(bench):
    """Rank 0 ends last, so that the ranks overlap in time as under a launcher."""
    other = f"OMPI_COMM_WORLD_RANK=1 {bench.ridge.binary} trace -p job -- sh other"
    (bench.folder / "other").write_text(bench.dispatches([kernel_dispatch("old")] * 20, "of_other"))
    bench.program([kernel_dispatch("old")] * 20, before=f"env -i $(cat environment) {other}")
    env = {"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "2"}
    variables = {"PATH": "/usr/bin:/bin"} | bench.env | env
    (bench.folder / "environment").write_text(" ".join(map("=".join, variables.items())))
    assert bench.run("trace", "-p", "job", "--", "./app", env=env).returncode == 0
    assert run_rank(bench, "new", 0, 2, "with nothing").returncode == 3
    assert read_job(bench) == ({"old": 40}, None)


def test_a_smaller_job_whose_first_rank_fails_gains_no_ranks(bench):
    run_job(bench, "old", "well", "well", "well")
    run_job(bench, "new", "badly", "well")
    dispatches, note = read_job(bench)
    assert dispatches == {"new": 20}
    assert "2 ranks, rank 0 left nothing" in note


def test_a_last_rank_that_left_no_folder_is_missed_also_in_copies(ridge, bench):
    run_job(bench, "new", "well", "well", "with nothing")
    convert = ("--output-format", "workload", "-o", bench.folder / "converted")
    ridge.ok("analyze", "-p", bench.folder / "job", *convert)
    with postgres_server(ridge) as store:
        store.add(bench.folder / "job", "-n", "job")
        store.ok("--export", "-w", "job", "-o", bench.folder / "exported")
    for name in ["job", "converted", "exported"]:
        assert "3 ranks, rank 2 left nothing" in read_job(bench, name)[1]


def test_notes_in_the_folder_of_a_rank_that_is_gone_are_no_missing_rank(bench):
    run_job(bench, "old", "well", "well", "well")
    (bench.folder / "job/2/notes.txt").write_text("mine")
    run_job(bench, "new", "well", "well")
    assert read_job(bench) == ({"new": 40}, None)


@pytest.mark.parametrize("way", ["trace", "conversion"])
def test_a_workload_of_rocprof_compute_does_not_hide_the_ranks_that_replace_it(ridge, bench, way):
    folder = write_workload(bench.folder / "job", [dispatch("old", SQ_WAVES=1)])
    if way == "trace":
        assert run_rank(bench, "new", 0, 2, flags=()).returncode == 2
        run_job(bench, "new", "well", "well")
    else:
        for rank in (0, 1):
            write_workload(bench.folder / f"in/{rank}", [dispatch("new", SQ_WAVES=1)])
        convert = (
            "analyze",
            "-p",
            bench.folder / "in",
            "--output-format",
            "workload",
            "-o",
            folder,
        )
        assert "--overwrite" in ridge.fails(2, *convert)
        ridge.ok(*convert, "--overwrite")
    assert list(read_job(bench)[0]) == ["new"]
    assert ridge.kernel(folder / "previous")["name"] == "old"
