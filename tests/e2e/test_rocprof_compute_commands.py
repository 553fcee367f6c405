"""rocprof-compute's documented commands, typed as they stand, each example in a fresh folder."""

import os
import re
import shlex

import pytest
from documented_commands import Shell, dispatches_of
from example_model import layer
from stand_in_hip import Gpus
from support import read_rows, value

PLACEHOLDERS = {
    "<name>": "trial",
    "<workload_name>": "trial",
    "<out_dir>": "out",
    "<workloads_directory>": "workloads/trial",
    "<cmd> <args>": "./vcopy -n 64",
    "<workload_cmd>": "./vcopy -n 64",
    "[profile options]": "-k vecCopy",
    "[roofline options]": "--device 0",
    "<metric_ids>": "7.1.0 17.1.2",
    "<arch>": "gfx90a",
    "<GPU_NAME>": "MI210",
    "<process id>": str(os.getpid()),
}
WORKGROUPS = 304 * 32
DISPATCHES = dispatches_of({"vecCopy": layer(400, memory=20, vector=9)}, times=60)
COMMANDS = set()


@pytest.fixture
def shell(ridge, tmp_path):
    shell = Shell(Gpus(ridge, tmp_path, "MI210", rocm="7.1.0"))
    for program in ("vcopy", ".venv/bin/python", shell.bin / "python"):
        shell.program(program, DISPATCHES)
    (shell.folder / ".venv/bin/activate").touch()
    shell.env["STAND_IN_ATTACHED"] = str(tmp_path / "vcopy.pickle")
    return shell


@pytest.fixture
def outputs(request, shell):
    def filled(command):
        for placeholder, text in PLACEHOLDERS.items():
            command = command.replace(placeholder, text)
        return command

    return [shell.type(filled(command)).stdout for command in request.param]


def typing(*commands):
    """Gives the test what each command printed."""
    COMMANDS.update(commands)
    return pytest.mark.parametrize("outputs", [commands], indirect=True, ids=[""])


def kernel_in(shell, workload, *flags):
    return shell.bench.ridge.kernel(shell.folder / workload, *flags)


def lacking(shell, workload, *blocks):
    """The keys of these blocks' metrics that were not collected."""
    metrics = kernel_in(shell, workload, "-b", *blocks)["metrics"]
    assert metrics
    return {metric["key"] for metric in metrics if metric["missing"] == "not collected"}


def program_of(run):
    return run["arguments"][run["arguments"].index("--") + 1 :]


@typing(
    "source .venv/bin/activate && rocprof-compute profile -n <name> --path <out_dir> "
    "--join-type kernel -b SQ -b TCP -b TCC -- <cmd> <args>",
    "rocprof-compute analyze --path <out_dir> -b <metric_ids>",
    "rocprof-compute analyze --path <out_dir> --list-stats",
    "rocprof-compute analyze --path <out_dir> --list-metrics <arch>",
    "rocprof-compute analyze --path <out_dir> -b 7.1.2 --kernel 0 --dispatch 5",
)
def test_hardware_units_are_collected_into_the_path(shell, outputs):
    _, metrics, statistics, listing, filtered = outputs
    assert (shell.folder / "out/sysinfo.csv").exists()
    assert not lacking(shell, "out", "12", "16", "17")
    assert lacking(shell, "out", "5")

    assert re.findall(r"\b\d+\.\d+\.\d+\b", metrics) == ["7.1.0", "17.1.2"]
    assert f"{256 * WORKGROUPS:,}" in metrics
    assert len(re.findall(r"^ +\d+ +vecCopy +\d+ +\d+ +256 ", statistics, re.M)) == len(DISPATCHES)
    assert re.search(r"17\.1\.2 .* l2\.hit_rate", listing)
    assert "1 dispatch" in filtered


@typing(
    "rocprof-compute profile -n kernelgen --path rocprof_compute_profile --no-roof "
    "--join-type kernel -b SQ -b TCP -b TCC -- "
    ".venv/bin/python -O op_tests/test_pa_ragged.py -p Shomy -q none -c 128",
    "rocprof-compute analyze --path rocprof_compute_profile -b 2",
    "rocprof-compute analyze --path rocprof_compute_profile --gui",
    "rocprof-compute analyze --path rocprof_compute_profile --gui --random-port",
    "rocprof-compute analyze --path rocprof_compute_profile --tui",
)
def test_a_program_keeps_its_own_flags_and_its_profile_opens_in_every_view(shell, outputs):
    _, table, page, other_page, screen = outputs
    program = ".venv/bin/python -O op_tests/test_pa_ragged.py -p Shomy -q none -c 128"
    assert {shlex.join(program_of(run)) for run in shell.bench.runs} == {program}
    assert not (shell.folder / "rocprof_compute_profile/roofline.csv").exists()
    assert "Speed-of-Light" in table
    assert page == other_page and "<title>Ridge</title>" in page
    assert "vecCopy" in screen


@typing(
    "rocprof-compute profile --name workload_name -- python run_kernel.py",
    "rocprof-compute analyze -p workload_name/<GPU_NAME> --cli",
)
def test_a_workload_is_found_by_its_name_and_gpu(outputs):
    for title in ("Speed-of-Light", "Wavefront Occupancy", "MFMA", "Roofline"):
        assert title in outputs[1]


@typing(
    "rocprof-compute profile --name <workload_name> [profile options] [roofline options] "
    "-- <workload_cmd>",
    "rocprof-compute analyze -p <workloads_directory>",
)
def test_the_general_forms(outputs):
    assert outputs[1].startswith("trial/MI210")
    assert "Speed-of-Light" in outputs[1]


@typing("rocprof-compute profile --name vcopy -- ./vcopy -n 1048576 -b 256")
def test_a_plain_profile_has_every_block_and_the_roofs(shell, outputs):
    assert len(shell.bench.runs) > 1
    (roofs,) = read_rows(shell.folder / "workloads/vcopy/MI210/roofline.csv")
    assert float(roofs["HBMBw"]) > 0
    assert not lacking(shell, "workloads/vcopy/MI200/", "2", "4", "5", "6", "7", "12", "17", "18")
    assert value(kernel_in(shell, "workloads/vcopy/MI200/"), "wave.count") == 4 * WORKGROUPS


@typing(
    "rocprof-compute profile --name vcopy --roof-only -- ./vcopy -n 1048576 -b 256",
    "rocprof-compute analyze -p workloads/vcopy/MI200/ --roofline-data-type FP32",
)
def test_roofline_data_becomes_an_html_chart(shell, outputs):
    assert (shell.folder / "workloads/vcopy/MI210/roofline.csv").exists()
    assert lacking(shell, "workloads/vcopy", "5")
    # The stand-in's rates are not an MI210's, so analysis reads them and keeps the data sheet's.
    assert re.search(r"roofline.csv has roofs .* Vector FP32 ", " ".join(outputs[1].split()))
    assert re.search(r"FP32.*data sheet", outputs[1])
    (chart,) = shell.folder.glob("roofline_*.html")
    assert 'id="answers"' in chart.read_text()


@typing(
    "rocprof-compute profile --name vcopy --set compute_thruput_util --no-roof "
    "-- ./vcopy -n 1048576 -b 256"
)
def test_a_set_takes_one_run(shell, outputs):
    assert sum(1 for run in shell.bench.runs if run["job"]) == 1
    assert not lacking(shell, "workloads/vcopy", "11.2.2", "11.2.3", "11.2.4", "11.2.5")
    assert not shell.bench.calls("device")


@typing("rocprof-compute profile --name vcopy -b 2 -- ./vcopy -n 1048576 -b 256")
def test_one_block(shell, outputs):
    assert not lacking(shell, "workloads/vcopy", "2")
    assert lacking(shell, "workloads/vcopy", "5")


@typing("rocprof-compute profile --name vcopy -b 5 7 -- ./vcopy -n 1048576 -b 256")
def test_several_blocks(shell, outputs):
    assert not lacking(shell, "workloads/vcopy", "5", "7")
    assert lacking(shell, "workloads/vcopy", "17")


@typing(
    "rocprof-compute profile -n try_live_attach_detach -b 3.1.1 4.1.1 5.1.1 --no-roof -VVV "
    "--attach-pid <process id>"
)
def test_attaching(shell, outputs):
    (run,) = shell.bench.runs
    assert str(os.getpid()) in run["arguments"]
    assert not lacking(shell, "workloads/try_live_attach_detach", "3.1.1", "4.1.1", "5.1.1")


@typing(
    "rocprof-compute profile --list-metrics",
    "rocprof-compute profile --list-metrics <arch>",
    "rocprof-compute profile --list-available-metrics | more",
)
def test_metrics_are_listed_for_this_gpu(outputs):
    assert outputs[0] == outputs[1] == outputs[2]
    assert re.search(r"^2 .*Speed-of-Light", outputs[0], re.M)


@typing(
    "rocprof-compute profile -h",
    "rocprof-compute profile --help",
    "rocprof-compute analyze -h",
    "rocprof-compute analyze --help",
    "rocprof-compute analyze --verify-deps",
)
def test_help(outputs):
    assert outputs[0] == outputs[1] and "--roof-only" in outputs[0]
    assert outputs[2] == outputs[3] and "--gui" in outputs[2]
    assert "needs nothing" in outputs[4]


def test_no_documented_command_is_left_out(shared):
    call = re.compile(r"rocprof-compute (?:profile|analyze) -[^`\n]*")
    documented = {
        found.rstrip(". ")
        for path in shared.glob("*/*.txt")
        for found in call.findall(path.read_text(errors="replace"))
    }
    assert len(documented) > 15
    assert documented <= {call.search(command)[0] for command in COMMANDS}
