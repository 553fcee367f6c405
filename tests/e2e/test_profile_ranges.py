"""A model's kernels are counted by replaying a range of its calls, on the stand-in NVIDIA GPU.

The stand-in aborts if a pass meets other memory than the first did, or if memory is restored across
an allocation.
"""

import random

import pytest
from nvidia_profiling import assert_measured, counted_share, open_machine
from pytest import approx

KERNELS = 14


@pytest.fixture
def machine(ridge, tmp_path):
    return open_machine(ridge, tmp_path)


def layer(name="cudnn_", between=""):
    """Kernel i has 100 + i blocks of 256 threads."""
    return f" {between} ".join(f"launch {name}{i} {100 + i} 256 1" for i in range(KERNELS))


def profile_once(machine, steps, **env):
    """Also checks that the program's result is the one that it has under a plain trace."""
    steps += " result"
    traced = machine.steps(steps, verb=["trace"], name="traced")
    result = machine.steps(steps, options=["--no-source"], **env)
    assert result.returncode == 0, result.stderr
    assert "run 2" not in result.stderr
    assert result.stdout.splitlines()[0] == traced.stdout.splitlines()[0]
    return machine.workload()


def test_four_steps_give_every_kernel_its_counters_and_its_own_time(machine):
    """A rotation would need a step for each pass."""
    workload = profile_once(machine, f"loop 4 {layer(between='fill 7')} copy 8 end")
    for i in range(KERNELS):
        assert_measured(workload, f"cudnn_{i}", (100 + i) * 256)
        assert workload.kernels[f"cudnn_{i}"]["dispatches"] == 4
        assert workload.kernels[f"cudnn_{i}"]["duration_ns"]["median"] == (100 + i) * 256
        # The stand-in's tracer adds two.
        assert workload.value(f"cudnn_{i}", "launch.vgprs") == 30
    assert "counted_by_rotation" not in workload.notes


def test_each_launch_is_replayed_with_the_arguments_that_it_had(machine):
    sizes = "work 2 launch nvjet_ 132 256 1 work 50 launch nvjet_ 132 256 2 work 1"
    workload = profile_once(machine, f"loop 5 {layer()} {sizes} end")
    assert_measured(workload, "nvjet_", 132 * 256 * (2 + 2 * 50) / 3)


def test_a_launch_is_replayed_after_its_limit_of_shared_memory_was_lowered(machine):
    norms = "shared 9000 launch cudnn_norm 64 256 1 shared 100 launch cudnn_norm 8 256 1 shared 0"
    workload = profile_once(machine, f"loop 4 {layer()} {norms} end")
    assert "collection_failed" not in workload.notes
    assert_measured(workload, "cudnn_norm", (64 + 8) / 2 * 256)


def test_what_the_host_writes_during_a_range_is_kept(machine):
    assert counted_share(profile_once(machine, f"loop 4 {layer(between='scribble')} end")) == 1


def test_a_prompt_that_comes_once_is_counted_with_the_steps_after_it(machine):
    prompt = f"work 20 loop 4 {layer('nvjet_')} end allocate"
    workload = profile_once(machine, f"{prompt} work 1 loop 5 {layer()} copy 8 end")
    assert_measured(workload, "nvjet_3", 20 * 103 * 256)
    assert_measured(workload, "cudnn_13", 113 * 256)


def test_the_users_kernels_among_a_librarys_are_counted_with_them(machine):
    own = " ".join(f"launch own{i} {200 + i} 256 1" for i in range(12))
    workload = profile_once(machine, f"loop 4 {layer()} {own} end")
    assert_measured(workload, "own11", 211 * 256)


def test_a_graphs_kernels_are_counted_as_a_range(machine):
    workload = profile_once(machine, f"capture loop 2 {layer()} end end loop 4 graph 1 copy 8 end")
    assert counted_share(workload) == 1
    assert "counted_by_rotation" not in workload.notes


@pytest.mark.parametrize(
    ("before", "between", "env"),
    [
        ("pin 2000000", "", {}),
        ("loop 20 pin 100000 end", "", {}),
        ("thread pin 8 end", "", {}),
        ("allocate-managed", "", {}),
        ("", "", {"STAND_IN_FULL": "1"}),
        ("", "", {"STAND_IN_FAILS": "cuptiCheckpointSave"}),
        ("", "allocate free", {}),
        ("", "copy 8", {}),
    ],
)
def test_a_model_is_rotated_where_no_range_can_be_replayed(machine, before, between, env):
    workload = profile_once(machine, f"{before} loop 40 {layer(between=between)} wait end", **env)
    assert counted_share(workload) == 1
    assert "counted_by_rotation" in workload.notes
    assert "collection_failed" not in workload.notes


def test_a_replay_that_fails_leaves_the_result_and_falls_back_on_rotation(machine):
    workload = profile_once(
        machine, f"loop 40 {layer()} copy 8 wait end", STAND_IN_FAILS="cuLaunchKernelEx"
    )
    assert "collection_failed" in workload.notes
    assert counted_share(workload) == 1


@pytest.mark.parametrize("ending", ["quit", "raise 15"])
def test_a_loop_that_only_waits_has_its_counters_before_the_program_dies(machine, ending):
    result = machine.steps(f"loop 8 {layer()} wait end {ending}")
    assert "run 2" not in result.stderr
    assert_measured(machine.workload(), "cudnn_5", 105 * 256)


def test_a_launch_that_fails_is_not_repeated(machine):
    workload = profile_once(machine, f"loop 5 {layer()} launch cudnn_0 1 2000 1 wait end")
    assert counted_share(workload) == 1


@pytest.mark.parametrize("seed", range(6))
def test_no_mix_of_calls_changes_the_result_or_misplaces_counters(machine, seed):
    rng = random.Random(seed)
    others = ["fill 3", "scribble", "wait", "thread fill 5 end"] * 6
    others += ["copy 8", "allocate", "free", "launch rare 1 2000 1"]
    steps = []
    for _ in range(8):
        for i in range(KERNELS):
            steps.append(f"launch cudnn_{i} {100 + i} 256 1")
            steps += rng.choices(others, k=rng.randrange(2))
    traced = machine.steps(" ".join([*steps, "result"]), verb=["trace"], name="traced")
    result = machine.steps(" ".join([*steps, "result"]), options=["--no-source"])
    assert result.stdout.splitlines()[0] == traced.stdout.splitlines()[0]
    workload = machine.workload()
    flops = {i: workload.value(f"cudnn_{i}", "vector.fp32_flops") for i in range(KERNELS)}
    counted = {i: value for i, value in flops.items() if value is not None}
    assert len(counted) > KERNELS / 2
    assert counted == {i: approx((100 + i) * 256) for i in counted}
