"""Vector registers that AMD's collectors misread."""

import pytest
from hip_kernels import code_object, kernel
from support import metric, notes, value
from synthetic import dispatch, write_workload
from test_perfetto_export import export, slices_in

MI350X = {"gpu_model": "MI350X", "gpu_arch": "gfx950", "cu_per_gpu": 256}
COUNTS = ("launch.vgprs", "launch.agprs", "occupancy.registers")


def counts(kernel):
    return tuple(value(kernel, key) for key in COUNTS)


def register_notes(workload):
    return {code for code in notes(workload) if code.startswith(("registers_", "binary_"))}


@pytest.fixture
def recorded(ridge, tmp_path):
    """Analyses kernels that were recorded with these VGPRs and AGPRs, the longest first."""

    def analyze(*launches, sysinfo=None, options=(), **columns):
        rows = [
            dispatch(f"k{i}", 1e6 - i, Arch_VGPR=vgprs, Accum_VGPR=agprs, **columns)
            for i, (vgprs, agprs) in enumerate(launches)
        ]
        return ridge.workload(write_workload(tmp_path, rows, **sysinfo or {}), "-b", "7", *options)

    return analyze


def test_halved_registers_of_a_real_trace_are_doubled(ridge, shared):
    workload = ridge.workload(shared / "cases/gfx950-half-registers", "-k", "*mqa*", "-b", "7")
    (mqa,) = workload["kernels"]
    assert counts(mqa) == (96, None, 96)
    assert metric(mqa, "occupancy.waves")["percent_of_peak"] == 62.5
    assert register_notes(workload) == {"registers_doubled"}


def test_flash_attention_was_recorded_with_half_its_registers(ridge, shared):
    folder = shared / "recordings/rocprofv3/flash-attention-trace-mi350x"
    kernels = ridge.workload(folder, "-b", "7")["kernels"]
    # The file has 124 and 256.
    assert {(248, None, 248), (256, 256, 512)} <= set(map(counts, kernels))


def test_one_count_within_a_granule_shows_that_all_are_halved(recorded):
    workload = recorded((48, 0), (20, 0), (160, 0), (256, 0), sysinfo=MI350X)
    assert list(map(counts, workload["kernels"])) == [
        (96, None, 96),
        (40, None, 40),
        (None, None, 320),
        (256, 256, 512),
    ]


@pytest.mark.parametrize(
    ("launches", "sysinfo", "registers", "codes"),
    [
        ([(48, 0)], MI350X | {"rocm_version": "7.0.1"}, 96, {"registers_doubled"}),
        ([(48, 0)], MI350X, 48, {"registers_unsure"}),
        # Only a collector that knows the chip records AGPRs.
        ([(48, 0), (20, 4)], MI350X, 48, set()),
        # Before ROCm 6.4 the AGPRs of every chip were recorded as 0.
        ([(48, 0), (20, 0)], {}, 48, set()),
    ],
)
def test_registers_are_doubled_only_on_proof(recorded, launches, sysinfo, registers, codes):
    workload = recorded(*launches, sysinfo=sysinfo)
    assert value(workload["kernels"][0], "occupancy.registers") == registers
    assert register_notes(workload) == codes


def test_wrapped_vgprs_are_taken_back_from_the_agprs(ridge, shared):
    workload = ridge.workload(shared / "cases/gfx942-vgpr-split", "-b", "7")
    assert counts(workload["kernels"][0]) == (256, 256, 512)
    assert register_notes(workload) == {"registers_moved"}


def test_no_real_kernel_has_more_than_256_of_a_kind(ridge, shared):
    folder = shared / "recordings/tuning/gemm-tiled-mi325x"
    found = set(map(counts, ridge.workload(folder, "-b", "7")["kernels"]))
    # The file has 128 and 352, and 80 and 128.
    assert {(256, 224, 480), (None, None, 208)} <= found
    assert max(count or 0 for kernel in found for count in kernel[:2]) == 256


@pytest.mark.parametrize(
    ("launches", "right", "codes"),
    [
        ([(100, 300)], (228, 172, 400), {"registers_moved"}),
        ([(4, 132)], (None, None, 136), {"registers_unsplit"}),
        ([(4, 124)], (4, 124, 128), set()),
        # A collector that wraps never records more than 128 VGPRs.
        ([(4, 132), (200, 0)], (4, 132, 136), set()),
        ([(300, 4)], (None, None, None), {"registers_impossible"}),
        ([(100, 396)], (None, None, None), {"registers_impossible"}),
    ],
)
def test_a_split_is_repaired_or_left_out(recorded, launches, right, codes):
    workload = recorded(*launches)
    assert counts(workload["kernels"][0]) == right
    assert register_notes(workload) == codes


def test_comparisons_and_traces_have_the_repaired_counts(ridge, tmp_path):
    before, after = (
        write_workload(tmp_path / name, [dispatch(Arch_VGPR=vgprs, Accum_VGPR=agprs)] * 5)
        for name, vgprs, agprs in [("before", 64, 0), ("after", 128, 352)]
    )
    text = ridge.ok("compare", before, after)
    assert "256" in text and "224" in text and "352" not in text
    arguments = slices_in(export(ridge, after, tmp_path))[0].arguments
    assert (arguments["VGPR_Count"], arguments["Accum_VGPR_Count"]) == (256, 224)


@pytest.mark.parametrize(
    ("arch", "vgprs", "agprs", "launch", "allocated", "codes"),
    [
        ("gfx950", 70, 21, (48, 0), 96, {"registers_misread"}),
        ("gfx942", 131, 4, (4, 132), 136, {"registers_misread"}),
        ("gfx942", 30, 136, (32, 136), 168, set()),
    ],
)
def test_the_binary_settles_what_the_recording_cannot(
    recorded, tmp_path_factory, arch, vgprs, agprs, launch, allocated, codes
):
    path = tmp_path_factory.mktemp("binary") / "app.co"
    (report,) = code_object(path, kernel("k0", vgprs=vgprs, agprs=agprs), arch).values()
    sysinfo = MI350X if arch == "gfx950" else {}
    workload = recorded(launch, sysinfo=sysinfo, options=("--binary", path))
    (analysed,) = workload["kernels"]
    assert counts(analysed) == (report["vgprs"], report["agprs"], allocated)
    assert value(analysed, "occupancy.waves") == 4 * report["waves"]
    assert analysed["compiled"] is not None
    assert register_notes(workload) == codes


def test_a_larger_workgroup_than_the_build_states_is_no_other_build(recorded, tmp_path_factory):
    """The runtime launches its copy kernel, which is built for 256 work-items, with 512."""
    path = tmp_path_factory.mktemp("binary") / "app.co"
    code_object(path, kernel("k0", vgprs=16, bounds=256))
    workload = recorded((16, 0), options=("--binary", path), Workgroup_Size=512)
    assert workload["kernels"][0]["compiled"]["max_workgroup_size"] == 256
    assert register_notes(workload) == set()
