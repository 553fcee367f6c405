"""`analyze --binary`: compiled kernels joined to a synthetic workload's."""

import pytest
from hip_kernels import code_object, kernel, spilling, with_array
from support import notes, value
from synthetic import dispatch, write_workload

SPILLS = "_Z6spillsPfi"
ARRAY = "_Z5arrayPfi"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """The file, and clang's report of it."""
    path = tmp_path_factory.mktemp("join") / "app.co"
    source = spilling("spills") + with_array("array") + kernel("tiled", vgprs=64, lds=1000)
    source += "KERNEL halves(_Float16*, _Float16*, __bf16) {}"
    return path, code_object(path, source)


def launch_of(figures):
    """As rocprofv3 records it."""
    vgprs = -(-figures["vgprs"] // 4) * 4
    total = -(-(vgprs + figures["agprs"]) // 8) * 8
    return {
        "Arch_VGPR": vgprs,
        "Accum_VGPR": total - vgprs,
        "Scratch_Per_Workitem": figures["scratch_bytes"],
    }


def analyzed(ridge, folder, binary, name, sysinfo=None, **launch):
    write_workload(folder, [dispatch(name, SQ_WAVES=16384, **launch)], **(sysinfo or {}))
    return ridge.workload(folder, "--binary", binary)


def findings(workload):
    return {f["rule"]: f["evidence"] for f in workload["kernels"][0]["verdict"]["findings"]}


def binary_notes(workload):
    return {code: text for code, text in notes(workload).items() if "binary" in text}


@pytest.mark.parametrize("name", ["spills(float*, int) [clone .kd]", SPILLS + ".kd", "spills"])
def test_the_spill_finding_has_the_compilers_count(ridge, build, tmp_path, name):
    path, report = build
    workload = analyzed(ridge, tmp_path, path, name, **launch_of(report[SPILLS]))
    count = report[SPILLS]["vgpr_spills"]
    assert workload["kernels"][0]["compiled"]["vgpr_spills"] == count > 0
    assert f"counts {count} VGPR spills" in findings(workload)["registers.spills"]
    assert not binary_notes(workload)


def test_scratch_without_spills_is_no_spill_finding(ridge, build, tmp_path):
    path, report = build
    joined = findings(analyzed(ridge, tmp_path, path, ARRAY, **launch_of(report[ARRAY])))
    assert "registers.stack" in joined and "registers.spills" not in joined
    alone = findings(ridge.workload(tmp_path))
    assert "registers.spills" in alone and "registers.stack" not in alone


TILED = {"Arch_VGPR": 64, "LDS_Per_Workgroup": 1024}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"Arch_VGPR": 72}, "72 vector registers"),
        ({"LDS_Per_Workgroup": 512}, "512 bytes of LDS"),
        ({"Scratch_Per_Workitem": 16}, "16 bytes of scratch"),
        ({"Arch_VGPR": 32}, "32 vector registers"),
    ],
)
def test_another_build_is_noticed_and_not_used(ridge, build, tmp_path, change, reason):
    workload = analyzed(ridge, tmp_path, build[0], "tiled(float*, int)", **{**TILED, **change})
    assert reason in notes(workload)["binary_mismatch"]
    assert workload["kernels"][0]["compiled"] is None


def test_dynamic_lds_is_no_mismatch(ridge, build, tmp_path):
    launch = {**TILED, "LDS_Per_Workgroup": 8192}
    workload = analyzed(ridge, tmp_path, build[0], "tiled(float*, int)", **launch)
    assert workload["kernels"][0]["compiled"]["lds_bytes"] == 1000
    assert not binary_notes(workload)


def test_names_with_16_bit_floats_are_found(ridge, build, tmp_path):
    name = "halves(_Float16*, _Float16*, std::bfloat16_t)"  # As llvm-cxxfilt has it.
    workload = analyzed(ridge, tmp_path, build[0], name, Arch_VGPR=4, Accum_VGPR=4)
    assert workload["kernels"][0]["compiled"]["symbol"] == "_Z6halvesPDF16_S_DF16b"


def test_the_binary_corrects_the_halved_count_of_a_file_without_agprs(ridge, build, tmp_path):
    launch = {**TILED, "Arch_VGPR": 32, "Accum_VGPR": ""}
    workload = analyzed(ridge, tmp_path, build[0], "tiled", **launch)
    assert value(workload["kernels"][0], "launch.vgprs") == 64
    assert "tiled" in notes(workload)["registers_misread"]


def test_another_architecture_or_kernel(ridge, build, tmp_path):
    other = analyzed(ridge, tmp_path, build[0], "tiled", {"gpu_arch": "gfx950"}, **TILED)
    assert "gfx942, and the workload ran on gfx950" in notes(other)["binary_mismatch"]
    overload = analyzed(ridge, tmp_path, build[0], "tiled(double*)", **TILED)
    assert "tiled" in notes(overload)["binary_lacks_kernels"]
    assert "cannot read" in ridge.fails(3, "analyze", "-p", tmp_path, "--binary", "/bin/true")
