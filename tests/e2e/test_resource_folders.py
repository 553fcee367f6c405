"""`ridge resources` and `--binary` on a folder, such as a build's or a JIT compiler's cache."""

import shutil

import pytest
from hip_kernels import code_object, kernel, resources, spilling
from support import notes
from synthetic import dispatch, write_workload


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Three builds of one kernel, and clang's report of each."""
    folder = tmp_path_factory.mktemp("builds")
    sources = {
        "lean": kernel("k", vgprs=32),
        "fat": kernel("k", vgprs=200),
        "spills": spilling("k"),
    }
    return {
        name: (folder / name, code_object(folder / name, source)["_Z1kPfi"])
        for name, source in sources.items()
    }


@pytest.fixture
def folder_of(builds, tmp_path):
    def make(name, files):
        for file, build in files.items():
            (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(builds[build][0], tmp_path / name / file)
        return tmp_path / name

    return make


def test_each_kernel_names_its_file_and_other_files_are_passed_over(ridge, builds, folder_of):
    cache = folder_of("cache", {"A1/k.hsaco": "lean", "B2/k.hsaco": "fat"})
    (cache / "A1/k.json").write_text("{}")
    (cache / "lock").touch()
    shutil.copy("/bin/true", cache / "launcher.so")
    (cache / "latest.hsaco").symlink_to("B2/k.hsaco")
    (cache / "gone").symlink_to("nowhere")
    (cache / "loop").symlink_to(".")

    report = resources(ridge, cache)
    assert report["notes"] == []
    assert {k["file"]: k["vgprs"] for k in report["kernels"]} == {
        "A1/k.hsaco": builds["lean"][1]["vgprs"],
        "B2/k.hsaco": builds["fat"][1]["vgprs"],
    }
    assert "B2/k.hsaco" in ridge.ok("resources", cache, "--fail-on-spill")


def test_the_gate_names_the_file_that_spills(ridge, folder_of):
    result = ridge.run("resources", folder_of("f", {"a": "lean", "b": "spills"}), "--fail-on-spill")
    assert result.returncode == 1 and "1 of 2 kernels: k (gfx942, in b)" in result.stderr


@pytest.mark.parametrize("kept_bytes", [0, 2, 500])
def test_a_cut_file_is_named_and_passes_no_gate(ridge, builds, folder_of, kept_bytes):
    folder = folder_of("f", {"whole.co": "lean"})
    (folder / "cut.co").write_bytes(builds["spills"][0].read_bytes()[:kept_bytes])
    assert "cut.co" in notes(resources(ridge, folder))["code_not_read"]
    assert ridge.run("resources", folder, "--fail-on-spill").returncode == 3


def test_two_folders_are_paired_by_file(ridge, folder_of):
    before = folder_of("before", {"small.co": "lean", "large.co": "fat", "old.co": "spills"})
    after = folder_of("after", {"small.co": "fat", "large.co": "lean", "renamed.co": "spills"})
    report = resources(ridge, before, after)
    outcomes = {change["after"]["file"]: change["outcome"] for change in report["changes"]}
    assert (outcomes, report["unchanged"]) == ({"small.co": "worse", "large.co": "better"}, 1)


def test_a_profile_finds_its_kernel_in_a_folder(ridge, builds, folder_of, tmp_path):
    folder = folder_of("f", {"a/k.co": "fat", "b/k.co": "lean"})
    write_workload(tmp_path / "run", [dispatch("k(float*, int)", SQ_WAVES=16384, Arch_VGPR=200)])
    compiled = ridge.kernel(tmp_path / "run", "--binary", folder)["compiled"]
    assert compiled["vector_registers"] == builds["fat"][1]["vgprs"]
