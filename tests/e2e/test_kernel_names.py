"""Short names of the kernels of Kokkos and RAJA, and nicknames. The names are synthetic."""

import json
import re

import pytest
from amd_profiling import Bench, kernel_dispatch
from synthetic import dispatch, write_workload


def kokkos(functor, policy="Kokkos::RangePolicy<Kokkos::HIP>", pattern="For"):
    driver = f"Kokkos::Impl::Parallel{pattern}<{functor}, {policy}, Kokkos::HIP>"
    return f"void Kokkos::Impl::hip_parallel_launch_local_memory<{driver}, 1024u, 1u>({driver})"


def raja(body):
    index = "RAJA::hip::IndexGlobal<(RAJA::named_dim)0, 256, 0>"
    return (
        "void RAJA::policy::hip::impl::forall_hip_kernel<RAJA::policy::hip::hip_exec<"
        f"RAJA::iteration_mapping::Direct, {index}, true>, "
        f"RAJA::Iterators::numeric_iterator<long, long, long*>, {body}, unsigned long, 256ul>"
        f"({body}, long)"
    )


SHORT_NAMES = {
    kokkos("main::{lambda(int)#2}"): "main#2",
    kokkos("main::$_2"): "main#3",
    kokkos("flow::Solver<double>::step(int) const::'lambda0'(int)"): "Solver::step#2",
    kokkos("void smooth<float>(float*)::[lambda(int) (instance 4)]"): "smooth#4<float>",
    kokkos("(anonymous namespace)::Axpy<double>"): "Axpy<double>",
    kokkos(
        "md::Pair<Kokkos::HIP>", "Kokkos::RangePolicy<Kokkos::HIP, md::TagForce<1, 0> >"
    ): "Pair<TagForce<1,0>,HIP>",
    kokkos(
        "Kokkos::Impl::CombinedFunctorReducer<norm(int)::{lambda(int, double&)#1}, "
        "Kokkos::Impl::FunctorAnalysis<int>::Reducer, void>",
        pattern="Reduce",
    ): "norm#1 reduce",
    kokkos(
        "each_cell<Kokkos::HIP, Hydro::fluxes()::{lambda(int, int)#3}>(int)::{lambda(int)#1}"
    ): "Hydro::fluxes#3",
    kokkos("Kokkos::Impl::ViewFill<Kokkos::View<int*>, 1>"): "ViewFill<View<int*>,1>",
    raja("void app::Daxpy::run<256ul>(app::Variant)::{lambda(long)#1}"): "Daxpy::run#1<256ul>",
    raja("heat::step()::{lambda()#1}::operator()() const::{lambda(long)#4}"): "heat::step#1#4",
    raja("RAJA::internal::LoopData<camp::tuple<int>, Stencil>"): "Stencil",
    "void Kokkos::Impl::init_locks<4>(int*)": "init_locks<4>",
}
STEP, NORM = kokkos("main::{lambda(int)#1}"), kokkos("main::{lambda(int)#2}")


def workload_of(folder, *names):
    """The first is the longest."""
    rows = [dispatch(name, 10**6 - 1000 * i, SQ_WAVES=i + 1) for i, name in enumerate(names)]
    return write_workload(folder, rows)


def short_names(ridge, folder, *flags, **options):
    (workload,) = ridge.json("-p", folder, "-b", "wave.count", *flags, **options)["workloads"]
    return [kernel["short_name"] for kernel in workload["kernels"]]


def test_a_launcher_is_named_after_the_code_that_it_runs(ridge, tmp_path):
    folder = workload_of(tmp_path, *SHORT_NAMES)
    assert short_names(ridge, folder) == list(SHORT_NAMES.values())
    assert ridge.kernel(folder, "-k", "main#2")["name"] == NORM


def test_a_name_that_is_cut_anywhere_still_has_a_short_name(ridge, tmp_path):
    cut = {name[:end].strip() for name in SHORT_NAMES for end in range(1, len(name), 7)}
    found = short_names(ridge, workload_of(tmp_path, *cut))
    assert len(set(found)) == len(cut) and all(found)


def test_a_nickname_is_shown_and_selects(ridge, tmp_path):
    folder = workload_of(tmp_path, STEP, NORM, "fill_a", "fill_b")
    flags = ("--nickname", "norm=main#2", "set-up=fill_*", "unused=absent")
    assert short_names(ridge, folder, *flags) == ["main#1", "norm", "set-up", "set-up~2"]
    assert ridge.kernel(folder, *flags, "-k", "norm")["name"] == NORM
    assert "norm" in ridge.ok("explain", "wave.count", "-p", folder, *flags, "-k", "norm")


def test_kernels_with_one_nickname_are_compared(ridge, tmp_path):
    moved = kokkos("main::{lambda(int)#7}")
    runs = workload_of(tmp_path / "a", STEP, "fill"), workload_of(tmp_path / "b", moved, "fill")
    flags = ("--nickname", "step=main#1", "step=main#7", "--output-format", "json")
    pairs = json.loads(ridge.ok("compare", *runs, *flags))["pairs"]
    assert [(pair["before"], pair["after"]) for pair in pairs] == [(STEP, moved), ("fill", "fill")]


def test_a_nickname_of_several_kernels_pairs_none_by_their_times(ridge, tmp_path):
    names = ["fill_a", "fill_b"]
    runs = workload_of(tmp_path / "a", *names), workload_of(tmp_path / "b", *reversed(names))
    flags = ("--nickname", "set-up=fill_*", "--output-format", "json")
    pairs = json.loads(ridge.ok("compare", *runs, *flags))["pairs"]
    assert sorted((pair["before"], pair["after"]) for pair in pairs) == [(n, n) for n in names]


def test_a_file_of_nicknames_serves_profile_too(ridge, tmp_path):
    bench = Bench(ridge, tmp_path)
    bench.program([kernel_dispatch(STEP), kernel_dispatch(NORM, ns=200_000)])
    (tmp_path / "names").write_text("\ufeff# Loops of main\r\n\r\nnorm = (int)#2}\r\n")
    env = {"RIDGE_NICKNAMES": str(tmp_path / "names")}
    result = bench.attempt("-k", "norm", "-b", "wave.count", env=env)

    assert re.search(r"^ +0 +norm ", result.stdout, re.M), result.stderr
    kernels = bench.analysis("-b", "wave.count")["kernels"]
    assert [kernel["counted"]["method"] for kernel in kernels] == ["every_launch", "not_counted"]
    assert short_names(ridge, bench.workload, "--nickname", "mine=#2", env=env)[0] == "mine"


@pytest.mark.parametrize("nickname", ["norm", "=norm", "norm=", "hot=0", "1=norm"])
def test_a_bad_nickname_is_refused(ridge, tmp_path, nickname):
    folder = workload_of(tmp_path, STEP)
    assert f"'{nickname}'" in ridge.fails(2, "analyze", "-p", folder, "--nickname", nickname)
