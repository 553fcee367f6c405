"""`--specs`: the discovery of GPUs, on synthetic machines and on recorded topologies."""

import re
import shutil
import tarfile

import amd_machine
import pytest
from amd_machine import NODES, doctor, write, write_machine
from support import notes, read_rows

TOPOLOGY = [
    "gpu_arch",
    "gpu_l1",
    "gpu_l2",
    "cu_per_gpu",
    "simd_per_cu",
    "se_per_gpu",
    "wave_size",
    "workgroup_max_size",
    "max_waves_per_cu",
    "max_sclk",
    "max_mclk",
    "lds_banks_per_cu",
    "sqc_per_gpu",
    "pipes_per_gpu",
]


@pytest.fixture(autouse=True)
def no_gpu_choice(monkeypatch):
    amd_machine.clear_environment(monkeypatch)


def first_gpu(ridge, env):
    return doctor(ridge, env)["gpus"][0]


def visible_nodes(ridge, env):
    return [gpu["node"] for gpu in doctor(ridge, env)["gpus"] if gpu["device"] is not None]


def uuid(gpu):
    return f"GPU-{amd_machine.unique_id(gpu):016x}"


def edit_node(root, node, **changes):
    path = root / NODES / str(node) / "properties"
    properties = dict(line.split() for line in path.read_text().splitlines())
    amd_machine.write_properties(path.parent, **properties | changes)


def recorded_machine(shared, root, name):
    """A real topology, with no other file of the driver's but the device nodes."""
    with tarfile.open(shared / f"recordings/system/kfd-{name}.tar.gz") as archive:
        for member in archive:
            if node := re.search(r"nodes/(\d+/properties)$", member.name):
                write(root / NODES / node[1], archive.extractfile(member).read().decode())
    amd_machine.write_driver(root)
    for minor in range(128, 192):
        write(root / f"dev/dri/renderD{minor}", "")
    return amd_machine.environment_of(root)


def rocminfo_gpus(shared):
    text = (shared / "recordings/system/mi300x-tool-output/rocminfo.txt").read_text()
    agents = [
        dict(reversed(re.findall(r"^ +([^:\n]+): +([\w-]+)", agent, re.MULTILINE)))
        for agent in re.split(r"^Agent \d+", text, flags=re.MULTILINE)
    ]
    return [agent for agent in agents if agent.get("Device Type") == "GPU"]


@pytest.mark.parametrize(
    ("model", "workload", "more"),
    [
        ("MI100", "vcopy-mi100", "total_l2_chan num_xcd num_hbm_channels"),
        ("MI210", "vcopy-mi200", "total_l2_chan num_xcd num_hbm_channels"),
        ("MI300A", "openmp-mi300a", "total_l2_chan num_xcd compute_partition"),
        ("MI300X", "vcopy-mi300x-no-times", "total_l2_chan num_xcd num_hbm_channels"),
        ("MI325X", "gemm-fp8-mi325x", "compute_partition memory_partition"),
    ],
)
def test_specs_are_those_that_rocprof_compute_recorded(
    ridge, workloads, tmp_path, model, workload, more
):
    (recorded,) = read_rows(workloads / workload / "sysinfo.csv")
    gpu = first_gpu(ridge, write_machine(tmp_path, model))
    columns = TOPOLOGY + more.split()
    assert {c: gpu["specs"][c] for c in columns} == {c: recorded[c] for c in columns}


@pytest.mark.parametrize("name", amd_machine.MODELS)
def test_every_model_is_named_and_needs_no_repair(ridge, tmp_path, name):
    gpu = first_gpu(ridge, write_machine(tmp_path, name))
    model = amd_machine.MODELS[name]
    assert (gpu["model"], gpu["arch"], gpu["notes"]) == (name, model.arch, [])
    assert gpu["compute_units"] == model.compute_units
    assert gpu["specs"]["gpu_memory"] == str(model.memory_gib * 2**20)


def test_real_topology_of_eight_mi210(ridge, shared, workloads, tmp_path):
    gpus = doctor(ridge, recorded_machine(shared, tmp_path, "mi210"))["gpus"]
    assert [(g["device"], g["node"], g["model"]) for g in gpus] == [
        (i, i + 2, "MI210") for i in range(8)
    ]
    (recorded,) = read_rows(workloads / "vcopy-mi200/sysinfo.csv")
    for gpu in gpus:
        assert {c: gpu["specs"][c] for c in TOPOLOGY} == {c: recorded[c] for c in TOPOLOGY}
        # The recording has no memory banks, so this clock is the data sheet's and says so.
        assert [note["code"] for note in gpu["notes"]] == ["clock_assumed"]
    assert gpus[0]["specs"]["pci_address"] == "0000:63:00.0"
    assert len({gpu["specs"]["gpu_uuid"] for gpu in gpus}) == 8


def test_real_cpx_partition_is_an_eighth_of_what_rocminfo_shows(ridge, shared, tmp_path):
    gpus = doctor(ridge, recorded_machine(shared, tmp_path, "mi300-cpx"))["gpus"]
    whole = rocminfo_gpus(shared)[0]
    expected = {
        "gpu_model": "MI300X",
        "gpu_arch": whole["Name"],
        "gpu_chip_id": whole["Chip ID"],
        "gpu_l1": whole["L1"],
        "gpu_l2": str(int(whole["L2"]) // 8),
        "cu_per_gpu": str(int(whole["Compute Unit"]) // 8),
        "se_per_gpu": str(int(whole["Shader Engines"]) // 8),
        "simd_per_cu": whole["SIMDs per CU"],
        "wave_size": whole["Wavefront Size"],
        "workgroup_max_size": whole["Workgroup Max Size"],
        "max_waves_per_cu": whole["Max Waves Per CU"],
        "max_sclk": whole["Max Clock Freq. (MHz)"],
        "compute_partition": "CPX",
        "num_xcd": "1",
        "total_l2_chan": "16",
        "sqc_per_gpu": "20",
    }
    assert len(gpus) == len(list((tmp_path / NODES).iterdir())) - 2
    for gpu in gpus:
        assert {column: gpu["specs"][column] for column in expected} == expected
        assert [note["code"] for note in gpu["notes"]] == ["partitioned", "clock_assumed"]


def test_uuids_are_spelt_as_rocminfo_spells_them(ridge, shared, tmp_path):
    env = write_machine(tmp_path, gpus=4)
    real = rocminfo_gpus(shared)
    for agent in real:
        edit_node(
            tmp_path,
            agent["Node"],
            unique_id=int(agent["Uuid"].removeprefix("GPU-"), 16),
            location_id=agent["BDFID"],
        )
    gpu = first_gpu(ridge, env | {"ROCR_VISIBLE_DEVICES": real[2]["Uuid"]})
    assert (gpu["node"], gpu["specs"]["gpu_uuid"]) == (int(real[2]["Node"]), real[2]["Uuid"])
    assert gpu["specs"]["pci_address"] == "0000:65:00.0"


@pytest.mark.parametrize(
    ("model", "modes", "devices", "expected"),
    [
        ("MI300X", "DPX NPS2", 2, "152 4 64 64"),
        ("MI300X", "QPX NPS4", 4, "76 2 32 32"),
        ("MI300X", "CPX NPS1", 8, "38 1 16 128"),
        ("MI300X", "CPX NPS4", 8, "38 1 16 32"),
        ("MI300A", "TPX NPS1", 3, "76 2 32 128"),
        ("MI350X", "DPX NPS2", 2, "128 4 64 64"),
    ],
)
def test_each_partition_has_its_own_share(ridge, tmp_path, model, modes, devices, expected):
    compute, memory = modes.split()
    env = write_machine(tmp_path, model, partition=compute, memory_partition=memory)
    gpus = doctor(ridge, env)["gpus"]
    assert len(gpus) == devices
    columns = ("cu_per_gpu", "num_xcd", "total_l2_chan", "num_hbm_channels")
    for gpu in gpus:
        specs = gpu["specs"]
        assert [specs[column] for column in columns] == expected.split()
        assert (specs["compute_partition"], specs["memory_partition"]) == (compute, memory)
        assert (gpu["model"], list(notes(gpu))) == (model, ["partitioned"])

    (tmp_path / "sys/class/drm/renderD128/device/current_compute_partition").unlink()
    assert first_gpu(ridge, env)["specs"]["compute_partition"] == compute


def test_mi250x_with_the_id_of_an_mi250(ridge, tmp_path):
    env = write_machine(tmp_path, "MI250X")
    edit_node(tmp_path, 2, device_id=0x740C)
    assert first_gpu(ridge, env)["model"] == "MI250X"
    edit_node(tmp_path, 2, simd_count=4 * 104)
    assert first_gpu(ridge, env)["model"] == "MI250"


# Four GPUs. The answers follow ROCr's RvdFilter and ROCclr's Device::init.
@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, [0, 1, 2, 3]),
        ({"ROCR": "3, 1"}, [3, 1]),
        ({"ROCR": "0x2,01"}, [2, 1]),
        ({"ROCR": "2,2,1"}, [2]),
        ({"ROCR": "1,4,0"}, [1]),
        ({"ROCR": "-1"}, []),
        ({"ROCR": ""}, []),
        ({"ROCR": f"{uuid(2).lower()},0,{uuid(3)[:6]}"}, [2, 0, 3]),
        ({"ROCR": "GPU-a"}, []),
        ({"HIP": "2,2,1"}, [2, 1]),
        ({"HIP": "3, 1"}, [3]),
        ({"HIP": "1,02"}, [1]),
        ({"HIP": '"1,0"'}, [1, 0]),
        ({"HIP": f"{uuid(3)},GPU-a"}, [3, 0]),
        ({"HIP": uuid(3).upper()}, []),
        ({"HIP": "", "CUDA": "1"}, []),
        ({"HIP": "1", "CUDA": "2"}, [1]),
        ({"CUDA": "2,0"}, [2, 0]),
        ({"ROCR": "3,1,2", "HIP": "2,0"}, [2, 3]),
        ({"ROCR": "2", "CUDA": "2"}, []),
        ({"ROCR": "0,1", "HIP": uuid(2)}, []),
    ],
)
def test_visibility_variables(ridge, tmp_path, variables, expected):
    env = write_machine(tmp_path, "MI210", gpus=4)
    env |= {f"{name}_VISIBLE_DEVICES": value for name, value in variables.items()}
    assert visible_nodes(ridge, env) == [2 + gpu for gpu in expected]


def test_hip_ignores_gpu_device_ordinal(ridge, tmp_path):
    env = write_machine(tmp_path, gpus=2) | {"GPU_DEVICE_ORDINAL": "1"}
    assert visible_nodes(ridge, env) == [2, 3]


def test_container_numbers_only_what_it_has(ridge, tmp_path):
    """rocprofv3 skips nodes that it cannot read, and the runtime also those it cannot open."""
    env = write_machine(tmp_path, gpus=4)
    write(tmp_path / NODES / "2/properties", "")
    (tmp_path / "dev/dri/renderD129").unlink()
    assert visible_nodes(ridge, env) == [3, 4]
    gpu = first_gpu(ridge, env | {"ROCR_VISIBLE_DEVICES": "1"})
    assert (gpu["node"], gpu["specs"]["gpu_uuid"]) == (4, uuid(3))


def test_clocks_come_from_whichever_file_has_them(ridge, tmp_path):
    env = write_machine(tmp_path, "MI300X")
    driver = tmp_path / "sys/class/drm/renderD128/device"
    edit_node(tmp_path, 2, max_engine_clk_fcompute=0)
    write(driver / "pp_dpm_sclk", "S: 132Mhz *\n0: 500Mhz\n1: 1950Mhz")
    (driver / "pp_dpm_mclk").unlink()
    amd_machine.write_properties(tmp_path / NODES / "2/mem_banks/0", mem_clk_max=1100)
    specs = first_gpu(ridge, env)["specs"]
    assert (specs["max_sclk"], specs["max_mclk"]) == ("1950", "1100")
    assert "gpu_memory" not in specs


@pytest.mark.parametrize(("version", "arch"), [(110000, "gfx1100"), (990001, "gfx9901")])
def test_other_gpus_are_described_by_the_driver_alone(ridge, tmp_path, version, arch):
    env = write_machine(tmp_path, "MI210")
    edit_node(tmp_path, 2, gfx_target_version=version, device_id=0x744C)
    for index, (level, size) in enumerate([(1, 32), (1, 16), (2, 6144), (3, 98304)]):
        amd_machine.write_properties(tmp_path / NODES / f"2/caches/{index}", level=level, size=size)
    gpu = first_gpu(ridge, env)
    assert (gpu["model"], gpu["specs"]["gpu_l1"], gpu["specs"]["gpu_l2"]) == (arch, "32", "6144")
    assert "num_hbm_channels" not in gpu["specs"]


def test_damaged_properties_leave_facts_absent(ridge, tmp_path):
    env = write_machine(tmp_path)
    write(tmp_path / NODES / "2/properties", "simd_count 8\nsimd_per_cu 0\nnum_xcc x\n\x1b[2J")
    assert first_gpu(ridge, env)["compute_units"] is None
    assert "\x1b" not in ridge.ok("--specs", env=env)


@pytest.mark.parametrize("command", [["--specs"], ["-s"], ["analyze", "-s"], ["profile", "-s"]])
def test_specs_describe_the_host_and_list_the_gpus(ridge, tmp_path, command):
    env = write_machine(tmp_path, gpus=2, rocm="6.4.1-83") | {"HIP_VISIBLE_DEVICES": "1"}
    lines = [" ".join(line.split()) for line in ridge.ok(*command, env=env).splitlines()]
    assert {
        "Host synthetic hostname",
        "CPU Synthetic 64-Core Processor cpu_model",
        "CPU memory 527651008 KiB cpu_memory",
        "System BIOS Synthetic, Inc.1.8 sbios",
        "Linux distribution Synthetic Linux 1.0 linux_distro",
        "Linux kernel 6.8.0-synthetic linux_kernel_version",
        "ROCm 6.4.1-83 rocm_version",
        "PCI address 0000:15:00.0 pci_address",
        "Top shader clock 2100 MHz max_sclk",
    } <= set(lines)
    assert lines[-2:] == [
        f"0 3 MI300X gfx942 304 SPX 0000:15:00.0 {uuid(1)}",
        f"hidden 2 MI300X gfx942 304 SPX 0000:05:00.0 {uuid(0)}",
    ]


def test_specs_of_a_copied_sys_folder(ridge, tmp_path):
    env = write_machine(tmp_path, "MI210")
    for folder in ("dev", "proc", "etc", "opt"):
        shutil.rmtree(tmp_path / folder)
    assert re.search(r"Compute units +104", ridge.ok("--specs", env=env))


def test_specs_of_a_workload_are_the_repaired_ones(ridge, workloads, tmp_path):
    env = write_machine(tmp_path, "MI100")
    text = ridge.ok("analyze", "-p", workloads / "gemm-fp8-mi325x", "--specs", env=env)
    assert re.search(r"GPU model +MI325X", text)
    assert re.search(r"XCDs +8", text)
    assert "8 XCDs, not 1" in " ".join(text.split())


def test_metrics_are_listed_for_the_gpu_at_hand(ridge, tmp_path):
    env = write_machine(tmp_path, "MI100")
    assert ridge.ok("--list-metrics", env=env) == ridge.ok("--list-metrics", "gfx908")


def test_specs_without_a_gpu_say_why(ridge, tmp_path):
    env = amd_machine.environment_of(tmp_path) | {"CUDA_VISIBLE_DEVICES": ""}
    assert "found no GPU" in ridge.fails(3, "--specs", env=env)


def test_mistyped_system_root(ridge, tmp_path):
    env = {"RIDGE_SYSROOT": str(tmp_path / "absent")}
    assert "is not a folder" in ridge.fails(2, "--specs", env=env)
