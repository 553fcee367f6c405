"""Which dispatches `ridge profile` counts on the stand-in NVIDIA GPU, and what it makes of them."""

import json
import random
import re

import pytest
from nvidia_profiling import (
    BYTES_PER_UNIT,
    COUNTING_NS,
    assert_measured,
    counted_share,
    open_machine,
)
from pytest import approx

ROTATE = ("--iteration-multiplexing",)
# Enough kernels that each takes too little of the time to be replayed.
MANY = 50


@pytest.fixture
def machine(ridge, tmp_path):
    return open_machine(ridge, tmp_path)


def many_kernels(count=MANY):
    """Kernel i has 1000 + i blocks of 256 threads."""
    return " ".join(f"launch k{i} {1000 + i} 256 1" for i in range(count))


def replays(machine):
    manifest = json.loads((machine.folder / "workloads/run/H100/manifest.json").read_text())
    return sum(p["rows"] for p in manifest["passes"] if p["name"] == "kernel replay")


def test_a_repeated_kernel_is_replayed_once_and_has_its_undisturbed_time(machine):
    workload = machine.record("launch f 10 256 15")
    assert_measured(workload, "f", 2560)
    assert replays(machine) == 1
    assert workload.kernels["f"]["duration_ns"]["total"] == 15 * 2560
    assert workload.value("f", "memory.read_bandwidth") == BYTES_PER_UNIT
    assert "replay_overhead" not in workload.notes
    # The stand-in's tracer adds two.
    assert workload.value("f", "launch.vgprs") == 30


@pytest.mark.parametrize(
    ("blocks", "dispatches", "is_rotated"),
    [(100, 40, True), (100, 20, False), (1000, 40, False), (10, 40, False)],
)
def test_a_short_kernel_that_keeps_coming_is_counted_again_with_warm_caches(
    machine, blocks, dispatches, is_rotated
):
    """Only a dispatch that finds the L2 cold writes anything."""
    workload = machine.record(f"launch f {blocks} 256 {dispatches}", STAND_IN_COLD_REPLAY="1")
    assert_measured(workload, "f", blocks * 256)
    assert workload.value("f", "memory.write_bytes") == (0 if is_rotated else blocks * 256)
    assert workload.kernels["f"]["duration_ns"]["total"] == dispatches * blocks * 256
    assert "counters_missing" not in workload.notes


def test_a_slow_first_pass_of_a_replay_enters_no_ratio(machine):
    workload = machine.record("launch f 1000 256 1", STAND_IN_FIRST_PASS_NS="90000")
    time = 256_000 + COUNTING_NS
    assert workload.value("f", "gpu.duration") == time
    assert workload.value("f", "gpu.clock") == approx(1980)
    assert workload.value("f", "cu.utilization") == approx(100 * 256_000 / time)


def test_short_kernels_that_were_only_counted_are_timed_in_a_second_run(machine):
    result = machine.steps("launch short 10 256 1")
    assert "run 2: timing short kernels" in result.stderr
    workload = machine.workload()
    assert workload.kernels["short"]["dispatches"] == 1
    assert workload.kernels["short"]["duration_ns"]["total"] == 2560
    assert workload.value("short", "memory.read_bandwidth") == BYTES_PER_UNIT
    assert "replay_overhead" not in workload.notes


def test_a_program_that_cannot_run_twice_keeps_its_counted_times(machine):
    result = machine.profile(
        "sh",
        "-c",
        'mkdir once && "$0" launch short 10 256 1',
        machine.program,
        options=["--no-source"],
    )
    assert result.returncode == 0, result.stderr
    workload = machine.workload()
    assert workload.kernels["short"]["duration_ns"]["total"] == 2560 + COUNTING_NS
    assert list(workload.notes) == ["replay_overhead"]


def test_a_short_kernel_of_no_weight_is_not_worth_a_second_run(machine):
    assert "run 2" not in machine.steps("launch short 1 32 1 launch long 1000 256 1").stderr
    workload = machine.workload()
    assert workload.kernels["short"]["duration_ns"]["total"] == 32 + COUNTING_NS
    assert "1 kernel " in workload.notes["replay_overhead"]


def test_counters_go_to_the_dispatch_that_they_came_from(machine):
    machine.record("launch f 100 256 3 launch g 200 256 1 launch f 300 256 1")
    for dispatch, name, blocks in [(0, "f", 100), (3, "g", 200), (4, "f", 300)]:
        assert_measured(machine.workload("-d", str(dispatch)), name, blocks * 256)
    assert machine.workload("-d", "1").value("f", "memory.read_bytes") is None


def test_ever_new_shapes_have_a_bounded_cost(machine):
    workload = machine.record(
        " ".join(f"launch f {blocks} 1024 1 wait" for blocks in range(1, 101))
    )
    assert replays(machine) == 24
    assert "(f)" in workload.notes["launches_unlike"]


def test_a_long_loop_is_rotated(machine):
    workload = machine.record(f"loop 20 {many_kernels()} end")
    for i in range(MANY):
        assert_measured(workload, f"k{i}", (1000 + i) * 256)
        assert workload.kernels[f"k{i}"]["duration_ns"]["total"] == 20 * (1000 + i) * 256
    assert "dispatches for 42 kernels" in workload.notes["counted_by_rotation"]
    assert "by replay for 8." in workload.notes["counted_by_rotation"]
    assert "counters_missing" not in workload.notes


def test_an_inner_loop_does_not_starve_the_outer(machine):
    inner = "loop 3 " + " ".join(f"launch inner{i} 100 256 1" for i in range(5)) + " end"
    workload = machine.record(f"loop 22 {many_kernels()} {inner} end")
    assert "counters_missing" not in workload.notes


SHORT_LOOP = f"loop 2 {many_kernels()} launch hot 9000 256 1 end"


def test_a_loop_that_ends_early_is_run_again_for_the_kernels_that_matter(machine):
    result = machine.steps(SHORT_LOOP)
    assert re.search(r"run 2: counting \d+ kernels that came too seldom", result.stderr)
    workload = machine.workload()
    assert_measured(workload, "k49", 1049 * 256)
    assert workload.kernels["k49"]["duration_ns"]["total"] == 2 * 1049 * 256
    assert 0.95 <= counted_share(workload) < 1
    assert "counters_missing" not in workload.notes


def test_a_loop_that_ends_early_and_cannot_run_twice_has_its_hot_kernel_and_names_the_rest(machine):
    result = machine.profile("sh", "-c", f'mkdir once && "$0" {SHORT_LOOP}', machine.program)
    assert result.returncode == 0, result.stderr
    workload = machine.workload()
    assert_measured(workload, "hot", 9000 * 256)
    assert workload.value("k49", "memory.read_bytes") is None
    assert "42 kernels" in workload.notes["counters_missing"]
    assert "k49" in workload.notes["counters_missing"]


def model(layers, steps):
    """Libraries' kernels, with one shape of GEMM on three sizes of work."""
    set_up = " ".join(f"launch cublas_fill{i} 100 256 3" for i in range(10))
    small = " ".join(f"launch cudnn_{i} {100 + i} 256 1" for i in range(14))
    layer = f"work 1 {small} work 2 launch nvjet_ 132 256 1 work 1 launch cudnn_act 200 256 1"
    layer += " work 5 launch nvjet_ 132 256 1"
    head = "work 1 launch cudnn_norm 300 256 1 work 30 launch nvjet_ 132 256 1"
    return f"{set_up} loop {steps} loop {layers} {layer} end {head} wait end"


@pytest.mark.parametrize(("layers", "steps"), [(4, 10), (32, 2)])
def test_a_model_that_fills_the_memory_is_rotated_in_one_run_with_few_replays(
    machine, layers, steps
):
    result = machine.steps(model(layers, steps), options=["--no-source"], STAND_IN_FULL="1")
    assert "run 2" not in result.stderr
    workload = machine.workload()
    assert counted_share(workload) >= 0.95
    mean_work = (layers * (2 + 5) + 30) / (2 * layers + 1)
    assert_measured(workload, "nvjet_", 132 * 256 * mean_work)
    assert re.search(r"by replay for [01]\.", workload.notes["counted_by_rotation"])
    assert not workload.has_value("cublas_fill0", "memory.read_bytes")


def test_a_library_kernel_that_is_launched_once_is_counted_in_a_second_run(machine):
    assert_measured(machine.record("launch nvjet_ 1000 256 1"), "nvjet_", 256_000)


def test_a_kernel_whose_shape_grows_with_each_step_is_counted(machine):
    steps = (f"launch cudnn_attention {1000 + i} 256 4 launch nvjet_ 132 256 4" for i in range(40))
    result = machine.steps(" ".join(steps))
    assert "run 2" not in result.stderr
    workload = machine.workload()
    assert 256_000 <= workload.value("cudnn_attention", "vector.fp32_flops") <= 1040 * 256
    assert "launches_unlike" not in workload.notes


def test_sites_of_one_shape_that_differ_a_little_do_not_share_a_rotation(machine):
    """Bytes and FLOPs come from different passes."""
    sites = "work 4 launch f 8 256 1 launch between 1 32 1 work 5 launch f 8 256 1"
    workload = machine.record(f"loop 25 work 1 {many_kernels()} {sites} end")
    read = workload.value("f", "memory.read_bytes")
    assert read == approx(workload.value("f", "vector.fp32_flops") * BYTES_PER_UNIT)


def test_a_kernel_is_counted_after_a_warm_up_in_no_fixed_order(machine):
    draw = random.Random(0)
    warm_up = " ".join(
        f"launch cublas_{draw.randrange(9)} 1 32 1 launch nvjet_ 1 32 1" for _ in range(400)
    )
    result = machine.steps(f"{warm_up} launch nvjet_ 4000 256 40")
    assert "run 2" not in result.stderr
    assert machine.workload().metric("nvjet_", "vector.fp32_flops")["max"] == 4000 * 256


def test_work_that_grows_after_its_rotation_is_counted_again(machine):
    step = f"work 1 {many_kernels(20)} work {{}} launch f 100 256 1"
    early, late = (f"loop {times} {step.format(work)} end" for times, work in [(30, 1), (40, 10)])
    # The last turns are read once the counters have been idle for a while.
    read = "until [ $(wc -c < $RIDGE_RECORD_FOLDER/progress) -ge 21 ]; do sleep 0.1; done"
    machine.profile(
        machine.program, *early.split(), "shell", f"timeout 20 sh -c '{read}'", *late.split()
    )
    assert_measured(machine.workload(), "f", 25_600 * (30 + 10 * 40) / 70)


def test_a_counted_warm_up_does_not_stand_for_the_real_work(machine):
    workload = machine.record(f"launch f 1 32 1 {many_kernels(7)} launch f 90000 256 1")
    assert workload.metric("f", "vector.fp32_flops")["max"] == 90_000 * 256


def test_no_further_run_follows_one_that_failed(machine):
    script = 'mkdir once && "$0" launch short 100 256 1 launch nvjet_ 1000 256 1'
    result = machine.profile("sh", "-c", script, machine.program)
    assert ("run 2" in result.stderr, "run 3" in result.stderr) == (True, False)


def test_progress_is_shown_unless_asked_not_to(machine):
    command = [
        "sh",
        "-c",
        '"$0" launch f 1000 256 2 launch g 1000 256 2; sleep 2.2',
        machine.program,
    ]
    assert "counted 2 kernel shapes so far" in machine.profile(*command).stderr
    assert "counted" not in machine.profile(*command, options=["-q", "--overwrite"]).stderr


@pytest.mark.parametrize(
    ("steps", "options"),
    [
        (many_kernels().replace(" 256 1", " 256 1 wait"), ()),
        (many_kernels(), ("--replay", "kernel")),
    ],
    ids=["the program waits for each", "on request"],
)
def test_kernels_launched_once_are_all_replayed(machine, steps, options):
    workload = machine.record(steps, options=options)
    assert_measured(workload, "k49", 1049 * 256)
    assert "counters_missing" not in workload.notes


def test_one_shape_on_two_sizes_of_work_gives_their_mean(machine):
    twins = "work 1 launch a 1 32 1 launch f 100 256 1 launch b 1 32 1 work 3 launch f 100 256 1"
    workload = machine.record(f"loop 22 work 1 {many_kernels()} {twins} end")
    assert_measured(workload, "f", 2 * 25_600)


def test_a_slow_first_dispatch_does_not_outweigh_the_rest(machine):
    workload = machine.record("work 10 launch f 100 256 1 work 1 launch f 100 256 99")
    assert_measured(workload, "f", 25_600 * (10 + 99) / 100)


def test_two_sizes_weigh_as_much_as_they_come(machine):
    workload = machine.record("work 1 launch f 100 256 14 work 4 launch f 100 256 8")
    assert_measured(workload, "f", 25_600 * (14 + 4 * 8) / 22)
    assert "launches_unlike" not in workload.notes


def test_says_when_the_counted_dispatches_are_not_typical(machine):
    workload = machine.record("launch f 100 256 5 work 9 launch f 100 256 5")
    assert_measured(workload, "f", 25_600)
    assert "(f)" in workload.notes["launches_unlike"]


def test_dispatches_that_differ_are_replayed_instead_of_rotated(machine):
    body = f"work 1 {many_kernels()} work 1 launch f 100 256 1"
    workload = machine.record(
        f"loop 10 {body} work 1 {many_kernels()} work 2 launch f 100 256 1 end"
    )
    units = workload.value("f", "vector.fp32_flops")
    assert 25_600 <= units <= 2 * 25_600
    assert_measured(workload, "f", units)


def test_forced_rotation_gives_every_counter(machine):
    workload = machine.record("launch f 100 256 20 launch g 200 256 20", options=ROTATE)
    assert_measured(workload, "f", 25_600)
    assert_measured(workload, "g", 51_200)
    # Only a dispatch that finds the L2 cold writes anything.
    assert [workload.value(name, "memory.write_bytes") for name in "fg"] == [0, 0]
    assert "by replay for 0." in workload.notes["counted_by_rotation"]


def test_a_disturbed_turn_is_taken_again(machine):
    steps = "work 10 launch f 10 256 6 work 12 launch f 10 256 1 work 10 launch f 10 256 14"
    workload = machine.record(steps, options=ROTATE)
    assert_measured(workload, "f", 25_600)
    assert "counters_missing" not in workload.notes


@pytest.mark.parametrize("seed", range(6))
def test_rotation_never_blends_unlike_dispatches(machine, seed):
    """Bytes and FLOPs come from different passes."""
    generator = random.Random(seed)
    dispatches = (f"work {generator.choice([1, 1, 2, 5])} launch f 1000 256 1" for _ in range(30))
    workload = machine.record(" ".join(dispatches), options=ROTATE)
    assert "(f)" in workload.notes["launches_unsteady"]
    if workload.has_value("f", "memory.read_bytes"):
        read = workload.value("f", "memory.read_bytes")
        assert workload.value("f", "vector.fp32_flops") in (None, read / BYTES_PER_UNIT)


def test_application_replay_runs_once_for_each_pass(machine):
    script = 'echo >> runs; "$0" launch f 100 256 1 launch g 1 32 20'
    options = ("--replay", "application")
    assert machine.profile("sh", "-c", script, machine.program, options=options).returncode == 0
    workload = machine.workload()
    assert_measured(workload, "f", 25_600)
    assert workload.kernels["f"]["duration_ns"]["total"] == 25_600
    assert workload.kernels["g"]["dispatches"] == 20
    assert workload.value("f", "vector.fp32_flops_rate") == 1
    passes = list(machine.folder.glob("workloads/run/H100/pass_*"))
    assert len((machine.folder / "runs").read_text()) == 1 + len(passes) > 2


def test_kernels_are_chosen_by_their_demangled_names(machine):
    steps = f"{many_kernels()} launch _Z4copyPd 10 32 1"
    workload = machine.record(steps, options=("-k", "copy(double"))
    assert_measured(workload, "copy(double*)", 320)
    assert workload.value("k0", "memory.read_bytes") is None
    assert workload.kernels["k0"]["duration_ns"]["total"] == 256_000
    assert "counters_missing" not in workload.notes


def test_dispatches_are_chosen_by_their_numbers(machine):
    steps = "loop 9 launch f 100 256 1 more 1 end"
    workload = machine.record(steps, options=("--dispatch", "3", "--dispatch", "7"))
    assert replays(machine) == 2
    # The third stands for the first four, and the seventh for the other five.
    assert_measured(workload, "f", 25_600 * (3 * 4 + 7 * 5) / 9)


def test_every_chosen_dispatch_is_counted_however_many(machine):
    machine.record("launch f 1 32 50", options=("--dispatch", "1-40"))
    assert replays(machine) == 40
