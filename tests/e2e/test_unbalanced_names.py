"""Short names of kernels whose full names were cut short, or lost brackets."""

from synthetic import dispatch, write_workload

TILE = "Tile<64, _Float16, (Spec)4, " + "Sequence, " * 9

SHORT_NAMES = {
    f"void gemm<Tile, 2>({TILE}Argument) (kd)": "gemm<Tile,2>",
    "void copy<float>(float*) (kd)": "copy<float>",
    f"void ck::reduce<{TILE}ck::": "reduce<Tile,_Float16,Spec,Sequence,…>",
    "void ns::fill<int, ns::Value<4>": "fill<int,Value<4>…>",
    "ns::scale(float*, ns::Opt": "scale",
}


def test_the_function_is_found_whatever_is_left_open(ridge, tmp_path):
    write_workload(tmp_path, [dispatch(name, SQ_WAVES=1) for name in SHORT_NAMES])
    kernels = ridge.workload(tmp_path, "-b", "wave.count")["kernels"]
    assert {kernel["name"]: kernel["short_name"] for kernel in kernels} == SHORT_NAMES


def test_the_case_of_omniperf_1(ridge, shared):
    kernel = ridge.kernel(shared / "cases/omniperf1-names", "-k", "tsmm")
    assert kernel["short_name"] == "kernel_tsmm_dl_v1r3<GridwiseTsmmDl_km_kn_mn,_Float16,…>"
