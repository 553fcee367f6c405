"""Which kernels `ridge profile` lists on the stand-in NVIDIA GPU, and that nothing else changes."""

import json
import random
import shutil

import pytest
from cuda_kernels import compile_cuda, sass_by_cuobjdump, with_nvdisasm
from nvidia_profiling import BYTES_PER_UNIT, open_machine

NAMES = [f"k{i}" for i in range(12)]
SOURCE = "".join(f'extern "C" __global__ void {name}(int* p) {{ ++*p; }}\n' for name in NAMES)
SOURCE += """#include <cstdio>
__device__ __noinline__ void say(int i) { printf("%d", i); }
extern "C" __global__ void prints(int* p) { say(*p); }
extern "C" __global__ void allocates(int** p) { *p = new int; }
extern "C" __global__ void cublas_allocates(int** p) { *p = new int; }
"""
# These use up the replays that a program gets at its start.
PRELUDE = " ".join(f"launch {name} 1000 256 1" for name in NAMES[:8])


@pytest.fixture(scope="module")
def cubin(tmp_path_factory):
    path = tmp_path_factory.mktemp("cubin") / "kernels.cubin"
    compile_cuda(path, SOURCE, "-cubin", "-arch=sm_90", "-lineinfo")
    return path


@pytest.fixture
def machine(ridge, tmp_path, cubin):
    machine = open_machine(ridge, tmp_path)
    machine.env |= with_nvdisasm() | {"STAND_IN_CUBIN": str(cubin)}
    return machine


def listings(machine):
    folder = machine.folder / "workloads/run"
    if not (folder / "H100/instructions.csv.zst").exists():
        return {}
    text = machine.ridge.ok("source", "-p", folder, "--all", "--output-format", "json")
    return {kernel["name"]: kernel for kernel in json.loads(text)["kernels"]}


def lanes(listing):
    """The stand-in's second instruction has a lane for each unit of work."""
    return listing["instructions"][1]["lanes"]


def test_a_kernel_launched_once_has_its_instructions_counts_and_stalls(machine, cubin):
    result = machine.steps("launch k3 1000 256 1 result")
    assert "result 256000\n" in result.stdout
    assert "run 2" not in result.stderr
    assert "listing_missing" not in machine.workload().notes
    listing = listings(machine)["k3"]
    first, second, *rest = instructions = listing["instructions"]
    shown = [(one["offset"], one["text"]) for one in instructions]
    assert shown == sass_by_cuobjdump(cubin)["k3"][: len(shown)]
    assert "EXIT" in dict(shown).values()
    assert (first["percent"], first["issued"], first["stalls"]) == (25, first["samples"], {})
    assert (second["percent"], second["issued"]) == (75, 0)
    assert second["stalls"] == {"long_scoreboard": second["samples"]}
    counts = [second[key] for key in ("hits", "lanes", "sectors", "ideal_sectors", "lds_cycles")]
    assert counts == [8000, 256_000, 128_000, 32_000, None]
    assert {(one["samples"], one["hits"]) for one in rest} == {(0, 0)}


def test_the_workload_keeps_the_source_as_it_was(machine):
    cubin = machine.folder / "gone/kernels.cubin"
    cubin.parent.mkdir()
    compile_cuda(cubin, SOURCE, "-cubin", "-arch=sm_90", "-lineinfo")
    machine.record("launch k3 1000 256 1", STAND_IN_CUBIN=str(cubin))
    shutil.rmtree(cubin.parent)
    (line,) = listings(machine)["k3"]["lines"]
    assert (line["line"], line["text"]) == (4, SOURCE.splitlines()[3])


def test_a_short_kernel_is_sampled_in_several_rehearsals_and_counted_in_one(machine):
    machine.record("launch k0 1 32 1")
    listing = listings(machine)["k0"]
    assert listing["samples"] > 100
    assert lanes(listing) == 32


def test_a_late_kernel_is_listed_only_if_it_takes_time(machine):
    workload = machine.record(f"{PRELUDE} loop 20 launch k8 1000 256 1 launch k9 1 32 1 end")
    assert set(listings(machine)) & {"k8", "k9"} == {"k8"}
    assert "listing_missing" not in workload.notes


def test_kernels_that_first_run_after_another_was_sampled_are_sampled_too(machine):
    workload = machine.record(PRELUDE, options=("--replay", "kernel"))
    assert "listing_missing" not in workload.notes
    assert [one["basis"] for one in listings(machine).values()] == ["pc_samples"] * 8


def test_a_kernel_is_listed_again_for_much_more_work_than_its_warm_up(machine):
    machine.record("launch k0 1 32 1 launch k0 4000 256 20")
    assert lanes(listings(machine)["k0"]) == 4000 * 256


@pytest.mark.parametrize("options", [("-k", "k8"), ("--replay", "kernel")])
def test_a_kernel_that_came_too_late_is_named_with_the_way_to_list_it(machine, options):
    steps = f"{PRELUDE} launch k8 1500 256 1"
    note = machine.record(steps).notes["listing_missing"]
    assert "k8" in note
    assert options[0] in note
    assert "listing_missing" not in machine.record(steps, options=(*options, "--overwrite")).notes
    assert "k8" in listings(machine)


def test_a_kernel_that_is_counted_in_a_second_run_is_listed_there(machine):
    machine.record(f"{PRELUDE} launch k8 9000 256 1")
    assert lanes(listings(machine)["k8"]) == 9000 * 256


def test_a_kernel_in_a_graph_is_listed(machine):
    machine.record("capture launch k0 1000 256 1 end graph 3")
    assert lanes(listings(machine)["k0"]) == 1000 * 256


def test_a_kernel_in_a_graph_that_cannot_be_unrolled_is_named_as_unlisted(machine):
    assert (
        "CUDA graphs"
        in machine.record("capture launch k0 1 32 1 callback end graph 50").notes["listing_missing"]
    )


def test_the_dispatch_that_is_chosen_is_the_one_listed(machine):
    machine.record("loop 5 launch k0 100 256 1 more 1 end", options=("--dispatch", "3"))
    assert lanes(listings(machine)["k0"]) == 3 * 100 * 256


@pytest.mark.parametrize(
    "options", [("--no-source",), ("--iteration-multiplexing",), ("--replay", "application")]
)
def test_some_flags_make_no_rehearsal(machine, options):
    """A checkpoint that was tried would leave a note."""
    failing = {"STAND_IN_FAILS": "cuptiCheckpointSave"}
    workload = machine.record("launch k0 1000 256 40", options=options, **failing)
    assert workload.value("k0", "memory.read_bytes") == 256_000 * BYTES_PER_UNIT
    assert "listing_missing" not in workload.notes
    assert listings(machine) == {}


@pytest.mark.parametrize(
    ("options", "runs"),
    [(("--pc-sampling",), 1), (("-b", "21"), 2), (("--pc-sampling", "--replay", "application"), 0)],
)
def test_the_flags_for_pc_samples_give_them(machine, options, runs):
    result = machine.steps("launch k0 1000 256 40", options=options)
    assert result.returncode == 0, result.stderr
    assert runs == 0 or result.stderr.count("ridge: run ") == runs
    text = machine.ridge.ok("analyze", "-p", machine.folder / "workloads/run", "-b", "21")
    assert "long_scoreboard" in text
    assert machine.workload().kernels["k0"]["duration_ns"]["total"] == 40 * 256_000


def test_an_interval_of_sampling_is_refused(machine):
    options = ("--pc-sampling", "--pc-sampling-interval", "1024")
    machine.assert_refused(machine.steps("launch k0 1 32 1", options=options), "interval", status=2)


@pytest.mark.parametrize(
    ("function", "has_samples", "has_counts"),
    [
        ("cuptiPCSamplingEnable", False, False),
        ("cuptiPCSamplingStart", False, False),
        ("cuptiPCSamplingGetData", False, True),
        ("cuptiSassMetricsEnable", True, False),
        ("cuptiSassMetricsFlushData", True, False),
        ("cuptiCheckpointSave", False, False),
        ("cuptiGetCubinCrc", False, False),
    ],
)
def test_a_failure_of_cupti_costs_only_its_part(machine, function, has_samples, has_counts):
    result = machine.steps("launch k0 1000 256 5 result", STAND_IN_FAILS=function)
    assert f"result {5 * 256_000}\n" in result.stdout
    workload = machine.workload()
    assert function in workload.notes["listing_missing"]
    assert workload.value("k0", "memory.read_bytes") == 256_000 * BYTES_PER_UNIT
    assert workload.kernels["k0"]["duration_ns"]["total"] == 5 * 256_000
    second = listings(machine)["k0"]["instructions"][1] if has_samples or has_counts else {}
    assert (bool(second.get("samples")), bool(second.get("hits"))) == (has_samples, has_counts)


def test_memory_that_was_not_restored_is_told_and_not_risked_again(machine):
    steps = "launch k0 1000 256 1 launch k1 1000 256 1 result"
    result = machine.steps(steps, STAND_IN_FAILS="cuptiCheckpointRestore")
    assert f"result {3 * 256_000}\n" in result.stdout
    assert "results may be wrong" in machine.workload().notes["memory_not_restored"]


def test_code_that_cannot_be_disassembled_costs_no_counter(machine, cubin):
    cut = machine.folder / "cut.cubin"
    cut.write_bytes(cubin.read_bytes()[:500])
    workload = machine.record("launch k0 1000 256 1", STAND_IN_CUBIN=str(cut))
    assert "cannot disassemble" in workload.notes["listing_missing"]
    assert workload.value("k0", "memory.read_bytes") == 256_000 * BYTES_PER_UNIT


def test_with_little_memory_free_only_chosen_kernels_are_listed(machine):
    steps = "launch k0 1000 256 1"
    assert "-k" in machine.record(steps, STAND_IN_FULL="1").notes["listing_missing"]
    assert listings(machine) == {}
    machine.record(steps, options=("-k", "k0", "--overwrite"), STAND_IN_FULL="1")
    assert list(listings(machine)) == ["k0"]


@pytest.mark.parametrize("flags", [(), ("-rdc=true", "-dlink")])
def test_a_kernel_whose_effects_would_last_is_not_rehearsed(machine, flags):
    cubin = machine.folder / "kernels.cubin"
    compile_cuda(cubin, SOURCE, "-cubin", "-arch=sm_90", *flags)
    steps = " ".join(f"launch {name} 1000 256 1" for name in ("prints", "allocates", "k0"))
    workload = machine.record(steps, options=("--replay", "kernel"), STAND_IN_CUBIN=str(cubin))
    assert "printf" in workload.notes["listing_missing"]
    assert list(listings(machine)) == ["k0"]


@pytest.mark.parametrize("options", [(), ("--no-source",)])
def test_a_kernel_that_allocates_is_rotated_and_never_replayed(machine, options):
    machine.record("launch allocates 1000 256 1 launch prints 1000 256 1", options=options)
    manifest = json.loads((machine.folder / "workloads/run/H100/manifest.json").read_text())
    assert sum(p["rows"] for p in manifest["passes"] if p["name"] == "kernel replay") == 1
    workload = machine.record("launch allocates 1000 256 40", options=(*options, "--overwrite"))
    assert "dispatches for 1 kernel," in workload.notes["counted_by_rotation"]
    assert workload.value("allocates", "wave.count") == 8000


def test_a_kernel_that_allocates_neither_opens_nor_joins_a_range(machine):
    others = " ".join(f"launch cudnn_{i} 1000 256 1" for i in range(13))
    steps = f"loop 40 launch cublas_allocates 1000 256 1 {others} wait end"
    workload = machine.record(steps, options=["--no-source"])
    assert (
        "dispatches for 1 kernel, and taken by replay for 13"
        in workload.notes["counted_by_rotation"]
    )


@pytest.mark.parametrize(
    ("pinning", "options", "reason"),
    [
        ("pin 512", (), None),
        ("pin 2000000", (), "with pinned buffers"),
        ("pin 2000000", ("-k", "k0"), None),
        ("thread pin 512 end", ("-k", "k0"), "a worker thread has pinned memory"),
    ],
)
def test_pinned_memory_that_others_may_fill_is_not_restored(machine, pinning, options, reason):
    workload = machine.record(f"{pinning} launch k0 1000 256 1", options=options)
    assert workload.value("k0", "wave.count") == 8000
    assert list(listings(machine)) == ([] if reason else ["k0"])
    assert reason is None or reason in workload.notes["listing_missing"]


def test_samples_of_warps_that_have_exited_go_to_the_exit(machine, cubin):
    (end,) = (offset for offset, text in sass_by_cuobjdump(cubin)["k0"] if text == "EXIT")
    machine.record("launch k0 1000 256 1", STAND_IN_WAITS_AT=f"k0 {end + 16}")
    last = listings(machine)["k0"]["instructions"][-1]
    assert (last["text"], last["percent"]) == ("EXIT", 75)


def test_samples_outside_a_kernel_cost_only_its_listing(machine):
    workload = machine.record(PRELUDE, options=("--replay", "kernel"), STAND_IN_WAITS_AT="k3 9000")
    assert "nvdisasm does not show" in workload.notes["listing_missing"]
    assert set(listings(machine)) == set(NAMES[:8]) - {"k3"}


def test_a_program_that_is_killed_keeps_its_listings(machine):
    assert machine.steps("launch k0 1000 256 3 raise 9").returncode == 3
    assert lanes(listings(machine)["k0"]) == 256_000


@pytest.mark.parametrize("seed", range(6))
def test_rehearsals_change_no_result_time_or_count(machine, seed):
    draw = random.Random(seed)
    blocks = {name: draw.choice([40, 300, 2000, 9000]) for name in draw.sample(NAMES, 10)}
    body = " ".join(f"launch {name} {count} 256 1" for name, count in blocks.items())
    rounds = draw.randrange(40, 70)
    result = machine.steps(f"loop {rounds} {body} end result")
    assert f"result {rounds * 256 * sum(blocks.values())}\n" in result.stdout
    workload, listed = machine.workload(), listings(machine)
    for name, count in blocks.items():
        kernel = workload.kernels[name]
        assert kernel["dispatches"] == rounds
        assert kernel["duration_ns"]["min"] == kernel["duration_ns"]["max"] == 256 * count
        assert workload.value(name, "vector.fp32_flops") == 256 * count
        if count > 0.05 * sum(blocks.values()):
            assert lanes(listed[name]) == 256 * count
            assert listed[name]["samples"] > 0
