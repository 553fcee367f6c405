"""A workload replaces only Ridge's own files, never mixes two runs, and has one writer."""

import os
import shutil
import signal

import pytest
from amd_profiling import Bench, kernel_dispatch
from background import INTERRUPTS, finish, hidden_in, started
from database_servers import postgres_server
from support import REPOSITORY
from synthetic import dispatch, write_workload

VCOPY = REPOSITORY / "examples/workloads/vcopy/H100"
ONE_PASS = ("-b", "l2.hit_rate")
USERS_FILES = ["src/main.cpp", ".git/HEAD", "notes.txt", "pass_notes.csv.zst", "report.json"]


@pytest.fixture
def bench(ridge, tmp_path):
    bench = Bench(ridge, tmp_path, "MI210")
    bench.program([kernel_dispatch("new")])
    return bench


def conversion(source, target, *flags):
    return ("analyze", "-p", source, "--output-format", "workload", "-o", target, *flags)


@pytest.fixture(params=["profile", "trace", "conversion", "export"])
def overwrite(request, ridge, bench):
    """Writes a workload of the kernel `new` to a folder, in each way that there is."""
    source = write_workload(bench.folder / "source", [dispatch("new", SQ_WAVES=1)])
    if request.param == "export":
        with postgres_server(ridge) as store:
            store.add(source, "-n", "it")
            export = ("database", store.address[0], "--export", "-w", "it", "--overwrite", "-o")
            yield lambda folder: ridge.run(*export, folder, env=store.env)
    elif request.param == "conversion":
        yield lambda folder: ridge.run(*conversion(source, folder, "--overwrite"))
    else:
        verb = ("trace",) if request.param == "trace" else ("profile", *ONE_PASS)
        yield lambda folder: bench.run(*verb, "-p", folder, "--overwrite", "--", "./app")


def add_users_files(folder):
    for name in USERS_FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    shutil.copytree(VCOPY, folder / "baseline")


def files_of(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def kernels(ridge, folder):
    return [kernel["name"] for kernel in ridge.workload(folder)["kernels"]]


def test_only_ridges_own_files_are_replaced_and_all_of_them(ridge, overwrite, tmp_path):
    fresh, folder = tmp_path / "fresh", tmp_path / "project"
    assert overwrite(fresh).returncode == 0
    add_users_files(folder)
    users = files_of(folder)
    shutil.copytree(REPOSITORY / "examples/workloads/transformer/H100", folder, dirs_exist_ok=True)
    for name in ["numerics.json", "pc_samples.csv.zst", "calls.csv.zst", "roofline.csv"]:
        (folder / name).write_text("of the earlier run")
    (folder / "manifest.json").chmod(0o600)
    folder.chmod(0o700)

    assert overwrite(folder).returncode == 0
    after = files_of(folder)
    assert after.keys() == users.keys() | files_of(fresh).keys()
    assert after.items() >= users.items()
    assert b"of the earlier run" not in after.values()
    assert kernels(ridge, folder) == ["new"]
    assert [p.stat().st_mode & 0o777 for p in (folder, folder / "manifest.json")] == [0o700, 0o600]


def test_a_stray_sysinfo_does_not_make_a_project_a_workload(overwrite, tmp_path):
    folder = tmp_path / "project"
    add_users_files(folder)
    shutil.copy(VCOPY / "sysinfo.csv", folder)
    before = files_of(folder)
    result = overwrite(folder)
    assert (result.returncode, "is not a workload" in result.stderr) == (2, True)
    assert files_of(folder) == before


def test_a_workload_of_rocprof_compute_is_moved_aside_whole(ridge, overwrite, tmp_path):
    folder = write_workload(tmp_path / "project", [dispatch("old", SQ_WAVES=1)])
    shutil.copy(folder / "pmc_perf.csv", folder / "timestamps.csv")
    old = files_of(folder)
    add_users_files(folder)
    (folder / "previous").write_text("taken")
    result = overwrite(folder)
    assert result.returncode == 0
    assert f"is now in {folder}/previous-2" in result.stderr
    assert files_of(folder / "previous-2") == old
    assert not (folder / "pmc_perf.csv").exists()
    assert (kernels(ridge, folder), kernels(ridge, folder / "previous-2")) == (["new"], ["old"])
    assert [(folder / name).read_text() for name in USERS_FILES] == USERS_FILES


def test_resume_keeps_validations_and_a_link_to_the_folder_stays_one(bench):
    (bench.folder / "disk").mkdir()
    (bench.folder / "out").symlink_to("disk")
    command = ("profile", "-p", "out", *ONE_PASS, "--resume", "--", "./app")
    assert bench.run(*command).returncode == 0
    (bench.folder / "disk/numerics.json").write_text("{}")
    bench.run(*command)
    assert (bench.folder / "out").is_symlink()
    assert (bench.folder / "disk/numerics.json").read_text() == "{}"


def as_rank(rank, ranks):
    return {"OMPI_COMM_WORLD_RANK": str(rank), "OMPI_COMM_WORLD_SIZE": str(ranks)}


def test_a_job_with_fewer_ranks_is_not_added_to_the_earlier(ridge, bench):
    trace = ("trace", "-p", "job", "--overwrite", "--", "./app")
    assert bench.run(*trace).returncode == 0
    assert "--overwrite" in bench.run("trace", "-p", "job", "--", "./app", env=as_rank(1, 2)).stderr
    for ranks in (4, 2):
        (bench.folder / "job/numerics.json").write_text("of the earlier run")
        for rank in range(ranks):
            assert bench.run(*trace, env=as_rank(rank, ranks)).returncode == 0
        assert ridge.workload(bench.folder / "job")["ranks"] == ranks
        (bench.folder / f"job/{ranks - 1}/notes.txt").write_text("mine")
    assert sorted(os.listdir(bench.folder / "job")) == ["0", "1", "3"]
    assert os.listdir(bench.folder / "job/3") == ["notes.txt"]


def write_job(folder, ranks):
    for rank in range(ranks):
        write_workload(folder / f"rank_{rank}", [dispatch(SQ_WAVES=1)])
    return folder


def test_a_converted_job_with_fewer_ranks_is_not_added_to_the_earlier(ridge, tmp_path):
    out = tmp_path / "out"
    ridge.ok(*conversion(write_job(tmp_path / "large", 4), out))
    shutil.copytree(VCOPY, out / "baseline")
    ridge.ok(*conversion(write_job(tmp_path / "small", 2), out, "--overwrite"))
    assert sorted(os.listdir(out)) == ["baseline", "rank_0", "rank_1"]


@pytest.mark.parametrize("is_job", [False, True])
def test_a_conversion_takes_the_validations_along(ridge, tmp_path, is_job):
    source = tmp_path / "in"
    write_job(source, 2) if is_job else write_workload(source, [dispatch(SQ_WAVES=1)])
    for record in ["first", "second"]:
        (source / "numerics.json").write_text(record)
        ridge.ok(*conversion(source, tmp_path / "out", "--overwrite"))
        assert [p.read_text() for p in (tmp_path / "out").rglob("numerics.json")] == [record]


def test_an_exported_job_replaces_only_the_earlier_one(ridge, tmp_path):
    out = tmp_path / "out"
    with postgres_server(ridge) as store:
        for ranks in (3, 2):
            store.add(write_job(tmp_path / f"of{ranks}", ranks), "-n", "job")
            store.ok("--export", "-w", "job", "-o", out, "--overwrite")
            assert ridge.workload(out)["ranks"] == ranks
            (out / "rank_1" / f"notes{ranks}.txt").write_text("mine")
        assert (out / "rank_1/notes3.txt").exists()
        store.add(VCOPY, "-n", "one")
        store.ok("--export", "-w", "one", "-o", out, "--overwrite")
    assert sorted(os.listdir(out / "rank_1")) == ["notes2.txt", "notes3.txt"]
    assert not (out / "rank_0").exists()


@pytest.fixture
def waiting(bench):
    """A trace to `out` whose program runs until its input is closed."""
    (bench.folder / "slow").write_text(
        f"echo paused; cat; {bench.dispatches([kernel_dispatch('first')], 'x')}"
    )
    command = ("trace", "-p", "out", "--overwrite", "--", "sh", "slow")
    with started(bench.ridge, *command, cwd=bench.folder, env=bench.env) as process:
        assert process.stdout.readline() == "paused\n"
        yield process


def test_a_second_writer_fails_before_it_runs_anything(ridge, bench, overwrite, waiting):
    result = overwrite(bench.folder / "out")
    assert (result.returncode, "another ridge command is writing" in result.stderr) == (2, True)
    assert len(bench.runs) == 1
    assert finish(waiting).returncode == 0
    assert kernels(ridge, bench.folder / "out") == ["first"]


def test_a_workload_that_arrives_in_spite_of_the_lock_survives(ridge, bench, waiting):
    """As from another machine, where the file system does not share locks."""
    shutil.copytree(VCOPY, bench.folder / "out", dirs_exist_ok=True)
    assert "is now in out/previous" in finish(waiting).stderr
    assert files_of(bench.folder / "out/previous") == files_of(VCOPY)
    assert kernels(ridge, bench.folder / "out") == ["first"]


def test_ranks_write_side_by_side_at_once(ridge, bench):
    bench.program([kernel_dispatch()], "echo paused; cat")
    command = ("trace", "-p", "job", "--", "./app")
    with (
        started(ridge, *command, cwd=bench.folder, env=bench.env | as_rank(0, 2)) as first,
        started(ridge, *command, cwd=bench.folder, env=bench.env | as_rank(1, 2)) as second,
    ):
        assert first.stdout.readline() == second.stdout.readline() == "paused\n"
        assert finish(first).returncode == finish(second).returncode == 0
    assert ridge.workload(bench.folder / "job")["ranks"] == 2


def test_the_next_run_sweeps_up_after_a_kill_and_spares_all_else(bench, waiting):
    (theirs,) = bench.scratch.glob("ridge-*")
    (bench.scratch / "ridge-source").mkdir()
    assert bench.run("trace", "-p", "other", "--", "./app").returncode == 0
    assert theirs.exists()
    os.killpg(waiting.pid, signal.SIGKILL)
    finish(waiting)
    assert hidden_in(bench.folder / "out") == []
    assert bench.run("trace", "-p", "out", "--", "./app").returncode == 0
    assert [path.name for path in bench.scratch.glob("ridge-*")] == ["ridge-source"]


def test_a_stage_that_a_killed_writer_left_does_not_block_its_folder(ridge, tmp_path):
    stage = tmp_path / "out/.ridge-AbC123"
    stage.mkdir(parents=True)
    for name in [".ridge-owner", "sysinfo.csv"]:
        (stage / name).touch()
    ridge.ok(*conversion(VCOPY, tmp_path / "out"))
    assert hidden_in(tmp_path) == []


@pytest.mark.parametrize("number", [*INTERRUPTS, signal.SIGKILL])
@pytest.mark.parametrize("form", ["json", "db", "workload"])
def test_a_signal_leaves_nothing_hidden(ridge, tmp_path, number, form):
    """The input is a pipe, which holds the command up with its output begun."""
    source = write_workload(tmp_path / "source", [dispatch(SQ_WAVES=1)])
    sysinfo = (source / "sysinfo.csv").read_text()
    (source / "sysinfo.csv").unlink()
    os.mkfifo(source / "sysinfo.csv")
    (tmp_path / "to").mkdir()
    command = ("analyze", "--output-format", form, "-o", tmp_path / "to/out", "-p")
    with started(ridge, *command, source) as process:
        with open(source / "sysinfo.csv", "w") as pipe:
            pipe.write(sysinfo)
            pipe.flush()
            process.send_signal(number)
        assert finish(process).returncode in (130, -signal.SIGKILL)
    if number != signal.SIGKILL:
        assert os.listdir(tmp_path / "to") == []
    elif form == "db":
        # SQLite needs a file with a name.
        ridge.ok(*command, VCOPY)
    assert hidden_in(tmp_path) == []
