"""`ridge doctor`, on synthetic machines with one fault each."""

import os
import shutil
import subprocess
import sys

import amd_machine
import pytest
from amd_machine import NODES, doctor, write, write_machine, write_program, write_rocm
from amd_profiling import write_definitions

CAP_SYS_PTRACE = 1 << 19
CAP_SYS_ADMIN = 1 << 21
DRIVER = "sys/class/drm/renderD128/device"


@pytest.fixture
def env(ridge, tmp_path, monkeypatch):
    """Two MI300X on which all is well, with nothing on PATH."""
    amd_machine.clear_environment(monkeypatch)
    write_definitions(ridge, tmp_path / "opt/rocm", "gfx942", "7.1.0")
    return write_machine(tmp_path, gpus=2, rocm="7.1.0") | {"PATH": str(tmp_path / "bin")}


def faults(report):
    return {n: c["outcome"] for n, c in report["checks"].items() if c["outcome"] != "passed"}


def assert_one_fault(report, name, outcome, finding, remedy):
    assert faults(report) == {name: outcome}
    assert report["passed"] == (outcome != "failed")
    assert finding in report["checks"][name]["finding"]
    assert remedy in report["checks"][name]["remedy"]


def change(root, files):
    """Writes each text, and removes each path whose text is None."""
    for name, text in files.items():
        path = root / name
        if text is not None:
            write(path, text)
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def snapshot(root):
    return {path: (path.stat().st_mtime_ns, path.stat().st_mode) for path in root.rglob("*")}


def test_sound_machine_passes_and_is_left_unchanged(ridge, env, tmp_path):
    before = snapshot(tmp_path)
    report = doctor(ridge, env)
    assert (report["passed"], report["vendor"], faults(report)) == (True, "amd", {})
    assert " ".join(report["checks"]) == (
        "driver device_nodes permissions visibility gpus partitions clocks firmware rocm "
        "rocprofv3 installations python attach definitions"
    )
    text = ridge.ok("doctor", env=env)
    assert "2 devices: MI300X (gfx942, 304 CUs)" in text
    assert text.endswith("This machine is ready to profile.\n")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("files", "name", "finding", "remedy"),
    [
        ({"sys/class/kfd": None, "sys/module": None}, "driver", "not loaded", "modprobe amdgpu"),
        ({f"{NODES}/2": None, f"{NODES}/3": None}, "driver", "no GPU", "dmesg"),
        ({"dev/kfd": None}, "device_nodes", "/dev/kfd", "--device=/dev/kfd"),
        ({"dev/dri": None}, "device_nodes", "render node", "--device=/dev/dri"),
        (
            {f"{NODES}/2/properties": "", f"{NODES}/3/properties": ""},
            "device_nodes",
            "hidden",
            "batch system",
        ),
        ({"opt/rocm/bin/rocprofv3": None}, "rocprofv3", "found no", "rocprofiler-sdk"),
        ({"opt/rocm/bin/rocprofv3": "#!/usr/bin/env python3"}, "python", "python3", "PATH"),
        ({"opt/rocm/bin/rocprofv3": "#!/gone/python3 -s"}, "python", "/gone/python3,", "Install"),
    ],
)
def test_failure_names_its_remedy(ridge, env, tmp_path, files, name, finding, remedy):
    change(tmp_path, files)
    assert_one_fault(doctor(ridge, env), name, "failed", finding, remedy)
    result = ridge.run("doctor", env=env)
    assert result.returncode == 1
    assert "FAILED" in result.stdout
    assert remedy in " ".join(result.stdout.split())
    assert "ready" not in result.stdout


@pytest.mark.parametrize(
    ("files", "name", "finding", "remedy"),
    [
        (
            {f"{DRIVER}/power_dpm_force_performance_level": "low"},
            "clocks",
            "level low",
            "amd-smi set -g 0000:05:00.0 -l auto",
        ),
        (
            {f"{DRIVER}/pp_dpm_mclk": None, f"{NODES}/2/mem_banks": None},
            "clocks",
            "memory unknown",
            "max_mclk",
        ),
        ({f"{DRIVER}/current_compute_partition": "CPX"}, "partitions", "CPX with NPS1", "idle"),
        ({"proc/sys/kernel/yama/ptrace_scope": "1"}, "attach", "is 1", "ptrace_scope=0"),
        ({"opt/rocm/.info/version": "7.0.2"}, "attach", "7.0.2 cannot", "7.1"),
        ({"opt/rocm/lib/rocprofiler-sdk": None}, "rocprofv3", "sdk-tool.so", "rocprofiler-sdk"),
    ],
)
def test_warning_does_not_fail(ridge, env, tmp_path, files, name, finding, remedy):
    change(tmp_path, files)
    assert_one_fault(doctor(ridge, env), name, "warning", finding, remedy)


@pytest.mark.parametrize(
    ("variables", "outcome", "finding", "remedy"),
    [
        ({"HIP_VISIBLE_DEVICES": ""}, "failed", "leaves no GPU", "Unset HIP_VISIBLE_DEVICES"),
        (
            {"ROCR_VISIBLE_DEVICES": "1", "CUDA_VISIBLE_DEVICES": "1"},
            "failed",
            "ROCR_VISIBLE_DEVICES=1 and then CUDA_VISIBLE_DEVICES=1",
            "CUDA_VISIBLE_DEVICES, or give it distinct numbers below 1",
        ),
        ({"ROCR_VISIBLE_DEVICES": "0,5,1"}, "warning", "ignores '5,1'", "below 2"),
        ({"GPU_DEVICE_ORDINAL": "1"}, "warning", "ignore GPU_DEVICE_ORDINAL=1", "HIP_VISIBLE"),
    ],
)
def test_visibility_mistakes(ridge, env, variables, outcome, finding, remedy):
    assert_one_fault(doctor(ridge, env | variables), "visibility", outcome, finding, remedy)


def test_variables_that_agree_are_no_mistake(ridge, env):
    report = doctor(ridge, env | {"HIP_VISIBLE_DEVICES": "1", "CUDA_VISIBLE_DEVICES": "1"})
    assert faults(report) == {}
    assert report["checks"]["visibility"]["finding"] == "HIP_VISIBLE_DEVICES=1 leaves 1 of 2"


def test_radeon_beside_an_instinct(ridge, env, tmp_path):
    node = tmp_path / NODES / "3/properties"
    node.write_text(node.read_text().replace("90402", "110000"))
    checks = doctor(ridge, env)["checks"]
    assert "ROCR_VISIBLE_DEVICES" in checks["gpus"]["remedy"]
    assert "-g 0000:15:00.0 -l stable_std" in checks["clocks"]["remedy"]
    assert faults(doctor(ridge, env | {"ROCR_VISIBLE_DEVICES": "0"})) == {}


def test_user_outside_the_render_group(ridge, env, tmp_path):
    node = tmp_path / "dev/dri/renderD129"
    node.chmod(0o060)
    group = node.stat().st_gid
    write(tmp_path / "etc/group", f"video:x:{group + 1}:\nrender:x:{group}:someone")
    command = [ridge.binary, "doctor"]
    if os.geteuid() == 0:
        # Root opens any file, unless it gives that right up.
        command[:0] = [shutil.which("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-all"]
    result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    if "setpriv" in result.stderr:
        pytest.skip(result.stderr)
    text = " ".join(result.stdout.split())
    assert result.returncode == 1
    assert f"may not open {node} Run sudo usermod -aG render $USER" in text
    assert f"--group-add {group}" in text


@pytest.mark.parametrize(("scope", "outcome"), [("1", "passed"), ("2", "passed"), ("3", "warning")])
def test_privilege_to_attach(ridge, env, tmp_path, scope, outcome):
    write(tmp_path / "proc/self/status", f"CapEff:\t{CAP_SYS_PTRACE:016x}")
    write(tmp_path / "proc/sys/kernel/yama/ptrace_scope", scope)
    assert doctor(ridge, env)["checks"]["attach"]["outcome"] == outcome


@pytest.mark.parametrize(
    ("version", "outcome"),
    [("6.3.3-74", "failed"), ("6.4.1-83", "warning"), ("7.0.0", "passed"), ("10.0.0", "passed")],
)
def test_releases(ridge, env, tmp_path, version, outcome):
    write(tmp_path / "opt/rocm/.info/version", version)
    check = doctor(ridge, env)["checks"]["rocm"]
    assert check["outcome"] == outcome
    assert f"ROCm {version} in" in check["finding"]


def test_a_rocm_of_unknown_release_is_not_asked_for_accumulators(ridge, env, tmp_path):
    change(tmp_path, {"opt/rocm/.info": None, "opt/rocm/lib/librocprofiler-sdk.so.1.1.0": None})
    report = doctor(ridge, env)
    assert faults(report) == {"rocm": "warning", "definitions": "warning"}
    assert "ROCM_VER" in report["checks"]["rocm"]["remedy"]
    assert faults(doctor(ridge, env | {"ROCM_VER": "7.1.0"})) == {}


def rocm_found(ridge, env):
    return doctor(ridge, env)["checks"]["rocm"]["finding"]


def test_version_is_that_of_the_rocprofv3_chosen(ridge, env, tmp_path):
    for name, version in [("linked", "7.2.1"), ("named", "7.2.2"), ("chosen", "7.2.3")]:
        write_rocm(tmp_path / name, version)
    env |= {"ROCM_PATH": ""}
    assert rocm_found(ridge, env) == f"ROCm 7.1.0 in {tmp_path}/opt/rocm"
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/rocprofv3").symlink_to(tmp_path / "linked/bin/rocprofv3")
    assert rocm_found(ridge, env) == f"ROCm 7.2.1 in {tmp_path}/linked"
    env |= {"ROCM_PATH": str(tmp_path / "named")}
    assert rocm_found(ridge, env) == f"ROCm 7.2.2 in {tmp_path}/named"
    assert "7.2.2" in rocm_found(ridge, env | {"ROCPROF": "rocprofiler-sdk"})
    env |= {"ROCPROF": str(tmp_path / "chosen/bin/rocprofv3")}
    assert rocm_found(ridge, env) == f"ROCm 7.2.3 in {tmp_path}/chosen"


def test_rocprof_that_names_nothing_is_not_replaced(ridge, env):
    report = doctor(ridge, env | {"ROCPROF": "/gone/rocprofv3"})
    assert_one_fault(report, "rocprofv3", "failed", "ROCPROF=/gone/rocprofv3", "Unset ROCPROF")


def test_no_rocm(ridge, env, tmp_path):
    shutil.rmtree(tmp_path / "opt")
    report = doctor(ridge, env)
    assert faults(report) == {"rocm": "failed", "rocprofv3": "failed"}
    assert "ROCM_PATH" in report["checks"]["rocm"]["remedy"]


def test_core_folders_of_later_releases(ridge, env, tmp_path):
    shutil.rmtree(tmp_path / "opt")
    write_rocm(tmp_path / "opt/rocm/core-7.14", "7.14.1")
    write_rocm(tmp_path / "opt/rocm/core-10.0", "10.0.0")
    assert "ROCm 10.0.0 in" in rocm_found(ridge, env)
    (tmp_path / "opt/rocm/core").symlink_to("core-7.14")
    assert "ROCm 7.14.1 in" in rocm_found(ridge, env)


def test_rocm_from_pip(ridge, env, tmp_path):
    packages = tmp_path / "lib/python3.12/site-packages"
    root = packages / "_rocm_sdk_core"
    stub = f"#!{sys.executable}\nfrom rocm_sdk_core._cli import rocprofv3"
    write_program(tmp_path / "bin/rocprofv3", stub)
    write_program(root / "bin/rocprofv3", 'INFO = {\n  "version": "1.3.0",\n  "rocm_version": "",')
    write(root / "lib/rocprofiler-sdk/librocprofiler-sdk-tool.so.1", "")
    (packages / "rocm_sdk_core-7.13.0rc2.dist-info").mkdir()
    write_definitions(ridge, root, "gfx942", "7.13.0")
    shutil.rmtree(tmp_path / "opt")
    report = doctor(ridge, env | {"ROCM_PATH": ""})
    assert faults(report) == {}
    assert report["checks"]["rocm"]["finding"] == f"ROCm 7.13.0rc2 in {root}"
    assert report["checks"]["rocprofv3"]["finding"].endswith("rocprofiler-sdk 1.3.0")


def test_sdk_tells_the_release_where_nothing_else_does(ridge, env, tmp_path):
    write_rocm(tmp_path / "built", "6.3.0")
    shutil.rmtree(tmp_path / "built/.info")
    env |= {"ROCM_PATH": str(tmp_path / "built")}
    assert "rocprofiler-sdk 0.5.0 in" in rocm_found(ridge, env)
    assert faults(doctor(ridge, env))["rocm"] == "failed"
    assert "ROCm 7.2.0 in" in rocm_found(ridge, env | {"ROCM_VER": "7.2.0"})


NVDISASM = "usr/local/cuda/bin/nvdisasm"


@pytest.fixture
def nvidia(ridge, tmp_path, monkeypatch):
    """The stand-in GPU of tests/stand_ins."""
    stand_ins = ridge.binary.parents[1] / "stand_ins"
    if not (stand_ins / "libcuda.so.1").exists():
        pytest.skip("the NVIDIA collector was not built")
    amd_machine.clear_environment(monkeypatch)
    amd_machine.write_host(tmp_path)
    write(tmp_path / "proc/driver/nvidia/params", "ResmanDebugLevel: 0\nRmProfilingAdminOnly: 0")
    amd_machine.write_program(tmp_path / NVDISASM, "#!/bin/sh\n")
    places = {"LD_LIBRARY_PATH": str(stand_ins), "CUDA_HOME": "", "CUDA_PATH": ""}
    return amd_machine.environment_of(tmp_path) | places


def test_nvidia_machine(ridge, nvidia):
    report = doctor(ridge, nvidia)
    assert (report["vendor"], faults(report)) == ("nvidia", {})
    assert " ".join(report["checks"]) == "driver gpus collector cupti nvdisasm counters"
    specs = " ".join(ridge.ok("--specs", env=nvidia).split())
    assert "Host synthetic" in specs
    assert "Architecture sm_90" in specs


def test_nvidia_machine_without_nvdisasm(ridge, nvidia, tmp_path):
    nvidia |= dict.fromkeys(["PATH", "HOME", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX"], "")
    assert doctor(ridge, nvidia)["checks"]["nvdisasm"]["finding"] == str(tmp_path / NVDISASM)
    (tmp_path / NVDISASM).unlink()
    assert_one_fault(doctor(ridge, nvidia), "nvdisasm", "warning", "no source lines", "CUDA_HOME")


def test_nvidia_counters_for_administrators(ridge, nvidia, tmp_path):
    write(tmp_path / "proc/driver/nvidia/params", "RmProfilingAdminOnly: 1")
    report = doctor(ridge, nvidia)
    assert_one_fault(report, "counters", "failed", "administrators", "ToAdminUsers=0")
    write(tmp_path / "proc/self/status", f"CapEff:\t{CAP_SYS_ADMIN:016x}")
    assert faults(doctor(ridge, nvidia)) == {}


def test_instinct_comes_before_nvidia_and_that_before_a_radeon(ridge, nvidia, tmp_path):
    write_machine(tmp_path)
    assert doctor(ridge, nvidia)["vendor"] == "amd"
    node = tmp_path / NODES / "2/properties"
    node.write_text(node.read_text().replace("90402", "100306"))
    assert doctor(ridge, nvidia)["vendor"] == "nvidia"


def test_machine_without_a_gpu(ridge, tmp_path):
    report = doctor(ridge, amd_machine.environment_of(tmp_path) | {"CUDA_VISIBLE_DEVICES": ""})
    assert (report["vendor"], report["gpus"]) == (None, [])
    assert_one_fault(report, "gpus", "failed", "found no GPU", "machine with a GPU")


def test_profile_stops_at_the_first_failure(ridge, env, tmp_path):
    change(tmp_path, {"dev/kfd": None, "opt": None})
    message = ridge.fails(3, "profile", "-n", "run", "--", "/bin/true", env=env, cwd=tmp_path)
    assert message.startswith("ridge: /dev/kfd is missing. Start a container with")
    assert not (tmp_path / "workloads").exists()
