"""However a run is changed, the gate does not accept it if it takes clearly longer."""

import json
import random
from collections import Counter

import pytest
from synthetic import dispatch, write_workload

LIMIT = 1.03
SEEDS = range(6)
RUNS_PER_SEED = 30


def random_program(rng):
    """The dispatches of a loop, without noise. Some shapes do several sizes of work."""
    step = []
    for number in range(rng.choice([1, 3, 12, 60])):
        ns = 10 ** rng.uniform(3.7, 6)
        for _ in range(rng.choice([1, 1, 2, 4])):
            grid = rng.choice([2**20, 2**20, 2**22])
            step.append(dispatch(f"k{number}", ns * rng.choice([1, 1, 8]), Grid_Size=grid))
    gpus = range(rng.choice([1, 1, 4]))
    return [one | {"GPU_ID": g} for _ in range(rng.randint(6, 15)) for one in step for g in gpus]


def scaled(one, factor, **columns):
    return one | {"ns": one["ns"] * factor, **columns}


def of_one_kernel(change):
    """Replaces each dispatch of one kernel with the dispatches that `change` makes of it."""

    def apply(rng, dispatches):
        name = rng.choice(dispatches)["Kernel_Name"]
        replace = change(rng)
        return [
            new for x in dispatches for new in (replace(x) if x["Kernel_Name"] == name else [x])
        ]

    apply.__name__ = change.__name__
    return apply


@of_one_kernel
def tail(rng):
    share, factor = rng.uniform(0.02, 0.3), rng.uniform(2, 40)
    return lambda x: [scaled(x, factor if rng.random() < share else 1)]


@of_one_kernel
def count(rng):
    times, factor = rng.randint(2, 10), rng.uniform(0.5, 1)
    return lambda x: [scaled(x, factor)] * times


@of_one_kernel
def shape(rng):
    factor, grid = rng.uniform(0.5, 3), rng.choice([0.25, 0.5, 3])
    return lambda x: [scaled(x, factor, Grid_Size=int(x["Grid_Size"] * grid))]


@of_one_kernel
def split(rng):
    parts, cost = rng.randint(2, 4), rng.uniform(1, 2.5)
    return lambda x: [scaled(x, cost / parts, Grid_Size=x["Grid_Size"] // parts)] * parts


@of_one_kernel
def split_into_new_kernels(rng):
    cost = rng.uniform(0.5, 1.5)
    return lambda x: [scaled(x, cost, Kernel_Name=x["Kernel_Name"] + part) for part in "ab"]


@of_one_kernel
def faster(rng):
    factor = rng.uniform(0.5, 1)
    return lambda x: [scaled(x, factor)]


def one_gpu(rng, dispatches):
    gpu, factor = rng.choice(dispatches)["GPU_ID"], rng.uniform(1, 1.2)
    return [scaled(x, factor if x["GPU_ID"] == gpu else 1) for x in dispatches]


def small_kernels(rng, dispatches):
    typical = sorted(x["ns"] for x in dispatches)[len(dispatches) // 2]
    factor = rng.uniform(1, 4)
    return [scaled(x, factor if x["ns"] <= typical else 1) for x in dispatches]


def many_new_small_kernels(rng, dispatches):
    each = sum(x["ns"] for x in dispatches) * rng.uniform(0, 0.2) / 100
    return dispatches + [dispatch(f"new{i}", max(each, 1000), GPU_ID=0) for i in range(100)]


def one_dispatch(rng, dispatches):
    at, factor = rng.choice([0, rng.randrange(len(dispatches))]), 10 ** rng.uniform(0, 3)
    return [scaled(x, factor if i == at else 1) for i, x in enumerate(dispatches)]


CHANGES = [tail, count, shape, split, split_into_new_kernels, faster]
CHANGES += [one_gpu, small_kernels, many_new_small_kernels, one_dispatch]


def with_noise(rng, dispatches):
    level = rng.uniform(0.997, 1.003)
    return [scaled(x, level * rng.lognormvariate(0, 0.005)) for x in dispatches]


def time_by_gpu(dispatches):
    times = Counter()
    for one in dispatches:
        times[one["GPU_ID"]] += round(one["ns"])
    return times


def gate(ridge, folder, before, after):
    paths = write_workload(folder / "a", before), write_workload(folder / "b", after)
    result = ridge.run("compare", *paths, "--fail-if-slower", 3, "--output-format", "json")
    return json.loads(result.stdout)["decision"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_slower_run_is_never_accepted(ridge, tmp_path, seed):
    rng = random.Random(seed)
    slower = 0
    for number in range(RUNS_PER_SEED):
        program = changed = random_program(rng)
        changes = [CHANGES[number % len(CHANGES)], *rng.sample(CHANGES, rng.randint(0, 2))]
        for change in changes:
            changed = change(rng, changed)
        before, after = with_noise(rng, program), with_noise(rng, changed)
        old, new = time_by_gpu(before), time_by_gpu(after)
        if new.total() > LIMIT * old.total() or max(new.values()) > 1.04 * max(old.values()):
            slower += 1
            names = [change.__name__ for change in changes]
            assert gate(ridge, tmp_path, before, after) != "accept", (number, names)
    assert slower >= RUNS_PER_SEED / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_an_unchanged_or_faster_run_is_accepted(ridge, tmp_path, seed):
    rng = random.Random(seed)
    for number in range(6):
        program = random_program(rng)
        changed = faster(rng, program) if number % 2 else program
        before, after = with_noise(rng, program), with_noise(rng, changed)
        assert gate(ridge, tmp_path, before, after) == "accept", number
